//! The session's files and the lock that all processes share, with errors that name the file.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};
use std::{fs, io};

pub(super) use oura_core::private_folder::Lock;
use oura_core::private_folder::PrivateFolder;

use super::SessionError;

const LOCK_FILE: &str = "session.lock";
/// Long enough for another process to wait out all three token endpoints and a keyring.
const LOCK_PATIENCE: Duration = Duration::from_secs(240);

#[derive(Clone, Debug)]
pub(super) struct Folder(PrivateFolder);

impl Folder {
    pub fn new(path: PathBuf) -> Self {
        Self(PrivateFolder(path))
    }

    pub async fn lock(&self) -> Result<Lock, SessionError> {
        let started = Instant::now();
        if let Some(lock) = self.try_lock()? {
            return Ok(lock);
        }
        let folder = self.0.clone();
        let waiting = move || folder.lock_while(LOCK_FILE, || started.elapsed() < LOCK_PATIENCE);
        let outcome = tokio::task::spawn_blocking(waiting)
            .await
            .map_err(|_| SessionError::Locked)?;
        outcome
            .map_err(failed("lock", &self.0.path(LOCK_FILE)))?
            .ok_or(SessionError::Locked)
    }

    pub fn try_lock(&self) -> Result<Option<Lock>, SessionError> {
        self.0.create().map_err(failed("create", self.path()))?;
        self.0
            .try_lock(LOCK_FILE)
            .map_err(failed("lock", &self.0.path(LOCK_FILE)))
    }

    pub fn path(&self) -> &Path {
        &self.0.0
    }

    pub fn read(&self, name: &str) -> Result<Option<Vec<u8>>, SessionError> {
        let path = self.0.path(name);
        match fs::read(&path) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
            other => other.map(Some).map_err(failed("read", &path)),
        }
    }

    pub fn write(&self, lock: &Lock, name: &str, content: &[u8]) -> Result<(), SessionError> {
        self.0
            .write(lock, name, content)
            .map_err(failed("write", &self.0.path(name)))
    }

    /// Says whether there was such a file.
    pub fn remove(&self, lock: &Lock, name: &str) -> Result<bool, SessionError> {
        let removed = self
            .0
            .remove_draft(lock, name)
            .and_then(|_| self.0.remove(lock, name));
        removed.map_err(failed("remove", &self.0.path(name)))
    }

    /// The same for every spelling of the path, whether or not the folder exists yet.
    pub fn identity(&self) -> PathBuf {
        let path = std::path::absolute(self.path()).unwrap_or_else(|_| self.path().to_owned());
        let resolved = path.ancestors().find_map(|known| {
            let rest = path.strip_prefix(known).ok()?;
            Some(
                known
                    .canonicalize()
                    .ok()?
                    .components()
                    .chain(rest.components())
                    .collect(),
            )
        });
        resolved.unwrap_or(path)
    }
}

fn failed(action: &'static str, path: &Path) -> impl FnOnce(io::Error) -> SessionError {
    let path = path.display().to_string();
    move |error| SessionError::File {
        action,
        path,
        cause: error.to_string(),
    }
}
