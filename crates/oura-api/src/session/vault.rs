//! Keeps exactly one copy of the session: in the system keyring, or else in `session.json`.

use std::path::{Path, PathBuf};
use std::time::Duration;

use secrecy::zeroize::Zeroizing;

use super::folder::{Folder, Lock};
use super::keyring::{DEFAULT_USER, Keyring};
use super::ledger::{Ledger, Store};
use super::record::Session;
use super::{SessionError, fingerprint};
use crate::{Application, Scopes, Tokens};

const SESSION_FILE: &str = "session.json";
const LEDGER_FILE: &str = "store.json";

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum StoreChoice {
    /// The keyring if it works, and otherwise the file.
    #[default]
    Auto,
    Keyring,
    File,
}

/// How a sign-in was stored.
#[derive(Debug)]
pub struct Saved {
    pub store: Store,
    /// Why the keyring was passed over.
    pub keyring_failure: Option<SessionError>,
    pub scopes: Option<Scopes>,
}

pub(super) struct Stored {
    pub session: Session,
    pub store: Store,
    pub ledger: Ledger,
}

pub struct Vault {
    folder: Folder,
    choice: StoreChoice,
    keyring: Keyring,
}

impl Vault {
    /// A keyring call is given up after `patience`.
    pub fn new(folder: PathBuf, default_folder: Option<PathBuf>, choice: StoreChoice, patience: Duration) -> Self {
        let folder = Folder(folder);
        let identity = folder.identity();
        // The lock lives in the folder, so two folders must never share an entry.
        let user = match default_folder.is_some_and(|default| Folder(default).identity() == identity) {
            true => DEFAULT_USER.to_owned(),
            false => format!("{DEFAULT_USER}-{}", fingerprint(identity.as_os_str().as_encoded_bytes())),
        };
        Self { folder, choice, keyring: Keyring::new(user, patience) }
    }

    pub fn folder(&self) -> &Path {
        &self.folder.0
    }

    pub fn session_file(&self) -> PathBuf {
        self.folder.0.join(SESSION_FILE)
    }

    /// The token endpoint that worked last time.
    pub fn token_url(&self) -> Option<String> {
        self.ledger().token_url
    }

    /// Fails if a session could not be stored, which is better learnt before consent than after.
    pub fn check_writable(&self) -> Result<(), SessionError> {
        self.folder.try_lock().map(drop)
    }

    /// Stores a new sign-in in place of any other.
    pub async fn sign_in(&self, application: Application, tokens: &Tokens) -> Result<Saved, SessionError> {
        let lock = self.lock().await?;
        let session = Session::new(application, tokens);
        let wanted = if self.choice == StoreChoice::File { Store::File } else { Store::Keyring };
        let (store, keyring_failure) = self.save(&lock, &session, wanted).await?;
        if wanted == Store::File && self.ledger().store == Some(Store::Keyring) {
            // The file is read first, so an entry that cannot be removed does no harm.
            let _ = self.keyring.remove().await;
        }
        let ledger = Ledger { login: Some(session.fingerprint()), ..Ledger::default() };
        self.record_success(&lock, ledger, store, tokens)?;
        Ok(Saved { store, keyring_failure, scopes: session.scopes() })
    }

    /// Removes the session, and says whether there was one. It waits for a running refresh, which would write it back.
    pub async fn sign_out(&self) -> Result<bool, SessionError> {
        let lock = self.lock().await?;
        let recorded = self.ledger().store;
        let in_file = self.folder.remove(&lock, SESSION_FILE)?;
        let in_keyring = match self.choice == StoreChoice::File && recorded != Some(Store::Keyring) {
            true => Ok(false),
            false => self.keyring.remove().await,
        };
        match in_keyring {
            Ok(in_keyring) => self.folder.remove(&lock, LEDGER_FILE).map(|_| in_file || in_keyring),
            Err(error) if self.expects_keyring(recorded, &error) && !in_file => Err(error),
            // An old entry may lie in a keyring that is out of reach. It must not come back to life later.
            Err(_) if in_file => {
                self.write_ledger(&lock, &Ledger { store: Some(Store::File), ..Ledger::default() }).map(|()| true)
            }
            Err(_) => Ok(false),
        }
    }

    pub(super) async fn lock(&self) -> Result<Lock, SessionError> {
        self.folder.lock().await
    }

    /// The file comes first: choosing the keyring removes it, so a file that exists is the newer of the two.
    pub(super) async fn load(&self) -> Result<Stored, SessionError> {
        let file = if self.choice == StoreChoice::Keyring { None } else { self.folder.read(SESSION_FILE)? };
        let recorded = self.ledger().store;
        let (bytes, store) = match (file, self.choice, recorded) {
            (Some(bytes), ..) => (bytes, Store::File),
            (None, StoreChoice::File, _) | (None, StoreChoice::Auto, Some(Store::File)) => {
                return Err(SessionError::SignedOut);
            }
            (None, ..) => match self.keyring.read().await {
                Ok(Some(bytes)) => (bytes, Store::Keyring),
                Err(error) if self.expects_keyring(recorded, &error) => return Err(error),
                Ok(None) | Err(_) => return Err(SessionError::SignedOut),
            },
        };
        let session = Session::parse(&Zeroizing::new(bytes))?;
        // An entry that the Python server made is not on record yet.
        if store == Store::Keyring
            && recorded.is_none()
            && let Ok(Some(lock)) = self.folder.try_lock()
            && self.ledger().store.is_none()
        {
            let _ = self.write_ledger(&lock, &Ledger { store: Some(store), ..self.ledger() });
        }
        Ok(Stored { session, store, ledger: self.ledger() })
    }

    /// Writes to `wanted`, or to the file if the keyring fails and the user has not insisted on it.
    pub(super) async fn save(
        &self,
        lock: &Lock,
        session: &Session,
        wanted: Store,
    ) -> Result<(Store, Option<SessionError>), SessionError> {
        let keyring_failure = match wanted {
            Store::File => None,
            Store::Keyring => match self.keyring.write(session.to_bytes()).await {
                Ok(()) => return self.folder.remove(lock, SESSION_FILE).map(|_| (Store::Keyring, None)),
                Err(error) if self.choice == StoreChoice::Keyring => return Err(error),
                Err(error) => Some(error),
            },
        };
        self.folder.write(lock, SESSION_FILE, &session.to_bytes())?;
        if matches!(keyring_failure, Some(SessionError::KeyringUnreachable(_))) {
            let _ = self.keyring.remove().await;
        }
        Ok((Store::File, keyring_failure))
    }

    pub(super) fn record_success(
        &self,
        lock: &Lock,
        ledger: Ledger,
        store: Store,
        tokens: &Tokens,
    ) -> Result<(), SessionError> {
        let (token_url, token_seconds) = (Some(tokens.url.to_string()), Some(tokens.seconds));
        self.write_ledger(lock, &Ledger { store: Some(store), token_url, token_seconds, refresh: None, ..ledger })
    }

    pub(super) fn write_ledger(&self, lock: &Lock, ledger: &Ledger) -> Result<(), SessionError> {
        self.folder.write(lock, LEDGER_FILE, &serde_json::to_vec_pretty(ledger).unwrap_or_default())
    }

    fn ledger(&self) -> Ledger {
        let bytes = self.folder.read(LEDGER_FILE).ok().flatten();
        bytes.and_then(|bytes| serde_json::from_slice(&bytes).ok()).unwrap_or_default()
    }

    /// Whether a keyring failure may be hiding a session. On a machine that simply has no keyring it does not.
    fn expects_keyring(&self, recorded: Option<Store>, error: &SessionError) -> bool {
        self.choice == StoreChoice::Keyring
            || recorded == Some(Store::Keyring)
            || matches!(error, SessionError::KeyringTimedOut(_))
    }
}
