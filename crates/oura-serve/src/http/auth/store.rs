//! `grants.json`, which the server and the commands share. It is changed under a lock, and replaced
//! whole.

use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

use jiff::Timestamp;
use oura_core::private_folder::{Lock, PrivateFolder, refuse_to_take_over};
use oura_history::FileIdentity;
use parking_lot::Mutex;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::PairingCode;
use super::grants::Grants;

const FILE: &str = "grants.json";
const LOCK_FILE: &str = "grants.lock";
/// One server holds it for as long as it runs, and keeps its own address in the file.
const SERVING_LOCK_FILE: &str = "serving.lock";
const VERSION: u32 = 2;
/// Claude waits ten seconds for a token.
const LOCK_TIMEOUT: Duration = Duration::from_secs(5);

#[derive(Clone, Debug, thiserror::Error)]
pub enum StoreError {
    #[error(
        "The list of connections, {FILE} in the session folder, cannot be read or written ({0}). Check that folder's \
         owner and free space."
    )]
    Unusable(String),
    #[error(
        "The list of connections, {FILE} in the session folder, is damaged, so nobody is let in by it. Run \
         `oura-mcp-server disconnect --all` to start it afresh, and pair each client again."
    )]
    Damaged,
    #[error(
        "The list of connections was written by a later version of oura-mcp-server. Upgrade to use it."
    )]
    TooNew,
}

impl StoreError {
    /// All that is said over HTTP.
    pub(in crate::http) const FOR_CLIENTS: &str = "The server cannot use its list of connections. Its owner can run `oura-mcp-server doctor` to see why.";

    /// For the log.
    pub(in crate::http) fn in_brief(&self) -> &'static str {
        match self {
            Self::Unusable(_) => "a grants.json that cannot be read or written",
            Self::Damaged => "a damaged grants.json",
            Self::TooNew => "a grants.json of a later version",
        }
    }
}

impl From<io::Error> for StoreError {
    fn from(error: io::Error) -> Self {
        Self::Unusable(error.to_string())
    }
}

impl From<getrandom::Error> for StoreError {
    fn from(error: getrandom::Error) -> Self {
        Self::Unusable(format!("the system gave no random numbers: {error}"))
    }
}

#[derive(Serialize, Deserialize)]
struct Stored<T> {
    version: u32,
    #[serde(flatten)]
    content: T,
}

pub struct GrantStore {
    folder: PrivateFolder,
    last_read: Mutex<Option<(FileIdentity, Arc<Grants>)>>,
}

impl GrantStore {
    /// Touches nothing.
    pub fn in_folder(folder: PathBuf) -> Self {
        Self {
            folder: PrivateFolder(folder),
            last_read: Mutex::default(),
        }
    }

    pub fn folder(&self) -> &Path {
        &self.folder.0
    }

    pub fn exists(&self) -> bool {
        self.folder.path(FILE).exists()
    }

    /// As the file stands now. It is parsed again only if it may have changed.
    pub fn read(&self) -> Result<Arc<Grants>, StoreError> {
        let last_read = || self.last_read.lock();
        let identity =
            FileIdentity::of(&self.folder.path(FILE)).filter(|identity| !identity.is_fresh());
        if let Some((known, grants)) = &*last_read()
            && identity.as_ref() == Some(known)
        {
            return Ok(grants.clone());
        }
        let grants = Arc::new(self.load()?);
        *last_read() = identity.map(|identity| (identity, grants.clone()));
        Ok(grants)
    }

    /// The edit is on the disk before this returns. On an error, the file is as it was.
    pub fn change<T>(&self, edit: impl FnOnce(&mut Grants) -> T) -> Result<T, StoreError> {
        let lock = self.lock()?;
        let mut grants = self.load()?;
        let outcome = edit(&mut grants);
        self.save(&lock, grants)?;
        Ok(outcome)
    }

    /// Makes this the pairing code, and gives the stored public address.
    pub fn offer(&self, code: &PairingCode) -> Result<Option<String>, StoreError> {
        if !self.exists() {
            refuse_to_take_over(&self.folder.0)?;
        }
        self.change(|grants| {
            grants.offer(code, Timestamp::now());
            grants.public_url.clone()
        })
    }

    /// Ends every grant and the pairing code, under a new key, so that a stolen copy of the file is
    /// of no more use. It says how many grants there were, or nothing if the file was damaged.
    pub fn disconnect_all(&self) -> Result<Option<usize>, StoreError> {
        let (lock, mut fresh) = (self.lock()?, Grants::new()?);
        let ended = match self.load() {
            Ok(old) => {
                fresh.public_url.clone_from(&old.public_url);
                Some(old.standing(Timestamp::now()).count())
            }
            Err(StoreError::Damaged) => None,
            Err(error) => return Err(error),
        };
        // On a full disk it can still be removed, and a missing file lets nobody in.
        if self.save(&lock, fresh).is_err() {
            self.folder.remove(&lock, FILE)?;
        }
        Ok(ended)
    }

    /// Ends every grant, for when the folder is about to hold somebody else's data, and says how
    /// many there were.
    pub fn end_grants(&self) -> Result<usize, StoreError> {
        if !self.exists() {
            return Ok(0);
        }
        match self.change(|grants| grants.disconnect_every_client(Timestamp::now())) {
            // Such a file lets nobody in.
            Err(StoreError::Damaged) => Ok(0),
            outcome => outcome,
        }
    }

    /// Until the result is dropped, other processes can tell that a server is running.
    pub(super) fn announce_server(&self) -> Option<Lock> {
        self.folder.try_lock(SERVING_LOCK_FILE).ok()?
    }

    pub fn has_running_server(&self) -> bool {
        self.folder.path(SERVING_LOCK_FILE).exists()
            && matches!(self.folder.try_lock(SERVING_LOCK_FILE), Ok(None))
    }

    fn load(&self) -> Result<Grants, StoreError> {
        match std::fs::read(self.folder.path(FILE)) {
            Ok(bytes) => parse(&bytes),
            Err(error) if error.kind() == ErrorKind::NotFound => Ok(Grants::new()?),
            Err(error) => Err(error.into()),
        }
    }

    fn save(&self, lock: &Lock, mut grants: Grants) -> Result<(), StoreError> {
        grants.forget_lapsed(Timestamp::now());
        let json = serde_json::to_vec_pretty(&Stored {
            version: VERSION,
            content: grants,
        })
        .map_err(io::Error::from)?;
        Ok(self.folder.write(lock, FILE, &json)?)
    }

    fn lock(&self) -> Result<Lock, StoreError> {
        refuse_to_take_over(&self.folder.path(FILE))?;
        self.folder.create()?;
        let started = Instant::now();
        let lock = self
            .folder
            .lock_while(LOCK_FILE, || started.elapsed() < LOCK_TIMEOUT)?;
        lock.ok_or_else(|| StoreError::Unusable("another process keeps it locked".to_owned()))
    }
}

fn parse(bytes: &[u8]) -> Result<Grants, StoreError> {
    let Stored {
        version,
        mut content,
    } = serde_json::from_slice(bytes).map_err(|_| StoreError::Damaged)?;
    match version {
        0 => return Err(StoreError::Damaged),
        1 => migrate_from_version_1(&mut content).ok_or(StoreError::Damaged)?,
        VERSION => {}
        _ => return Err(StoreError::TooNew),
    }
    serde_json::from_value(content).map_err(|_| StoreError::Damaged)
}

/// A grant had one authorization code, which was used once the grant had been.
fn migrate_from_version_1(content: &mut Value) -> Option<()> {
    for grant in content.get_mut("grants")?.as_array_mut()? {
        let is_used = !grant["last_used_at"].is_null();
        let code = json!({"digest": grant["code_digest"], "issued_at": grant["approved_at"], "is_used": is_used});
        grant
            .as_object_mut()?
            .insert("codes".to_owned(), json!([code]));
    }
    Some(())
}
