//! The private folder: atomic writes into it, and the lock that all processes share.

use std::fs::{self, File, OpenOptions, TryLockError};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use super::SessionError;

const LOCK_FILE: &str = "session.lock";
/// Long enough for another process to wait out both token endpoints and a keyring.
const LOCK_PATIENCE: Duration = Duration::from_secs(180);
const LOCK_POLL: Duration = Duration::from_millis(15);

/// Proof of holding the lock. The system releases it however the process ends.
pub(super) struct Lock {
    _file: File,
}

#[derive(Clone, Debug)]
pub(super) struct Folder(pub PathBuf);

impl Folder {
    pub async fn lock(&self) -> Result<Lock, SessionError> {
        let started = Instant::now();
        loop {
            match self.try_lock()? {
                Some(lock) => return Ok(lock),
                None if started.elapsed() > LOCK_PATIENCE => return Err(SessionError::Locked),
                None => tokio::time::sleep(LOCK_POLL).await,
            }
        }
    }

    pub fn try_lock(&self) -> Result<Option<Lock>, SessionError> {
        create_private_folder(&self.0).map_err(failed("create", &self.0))?;
        // The file is never removed: two processes could then lock two different files of the same name.
        let path = self.0.join(LOCK_FILE);
        let file = private_file().create(true).truncate(false).open(&path).map_err(failed("open", &path))?;
        match file.try_lock() {
            Ok(()) => Ok(Some(Lock { _file: file })),
            Err(TryLockError::WouldBlock) => Ok(None),
            Err(TryLockError::Error(error)) => Err(failed("lock", &path)(error)),
        }
    }

    pub fn read(&self, name: &str) -> Result<Option<Vec<u8>>, SessionError> {
        let path = self.0.join(name);
        match fs::read(&path) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
            other => other.map(Some).map_err(failed("read", &path)),
        }
    }

    /// A reader sees the old content or the new, even after a crash or a power cut.
    pub fn write(&self, _: &Lock, name: &str, content: &[u8]) -> Result<(), SessionError> {
        let (path, draft) = (self.0.join(name), self.draft(name));
        make_private(&self.0);
        let written = remove_if_present(&draft).and_then(|_| {
            let mut file = private_file().create_new(true).open(&draft)?;
            file.write_all(content)?;
            file.sync_all()?;
            drop(file);
            fs::rename(&draft, &path)
        });
        if written.is_err() {
            let _ = fs::remove_file(&draft);
        }
        // Makes the rename durable. Not every system can open or sync a folder.
        let _ = File::open(&self.0).and_then(|folder| folder.sync_all());
        written.map_err(failed("write", &path))
    }

    /// Says whether there was such a file.
    pub fn remove(&self, _: &Lock, name: &str) -> Result<bool, SessionError> {
        let path = self.0.join(name);
        remove_if_present(&self.draft(name)).and_then(|_| remove_if_present(&path)).map_err(failed("remove", &path))
    }

    /// One fixed name is safe under the lock, and a crash cannot leave secrets behind under names that nobody knows.
    fn draft(&self, name: &str) -> PathBuf {
        self.0.join(format!("{name}.new"))
    }

    /// The same for every spelling of the path, whether or not the folder exists yet.
    pub fn identity(&self) -> PathBuf {
        let path = std::path::absolute(&self.0).unwrap_or_else(|_| self.0.clone());
        let resolved = path.ancestors().find_map(|known| {
            let rest = path.strip_prefix(known).ok()?;
            Some(known.canonicalize().ok()?.components().chain(rest.components()).collect())
        });
        resolved.unwrap_or(path)
    }
}

fn failed(action: &'static str, path: &Path) -> impl FnOnce(io::Error) -> SessionError {
    let path = path.display().to_string();
    move |error| SessionError::File { action, path, cause: error.to_string() }
}

fn remove_if_present(path: &Path) -> io::Result<bool> {
    match fs::remove_file(path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(false),
        other => other.map(|()| true),
    }
}

fn private_file() -> OpenOptions {
    let mut options = OpenOptions::new();
    options.write(true);
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    options
}

/// On Windows, a folder in the user's profile inherits rights that admit only its owner.
fn create_private_folder(path: &Path) -> io::Result<()> {
    let mut builder = fs::DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    builder.recursive(true).create(path)
}

/// For a folder that was there already. A sticky one such as /tmp is meant to be shared, and a mounted one may not be
/// ours to change.
#[cfg(unix)]
fn make_private(path: &Path) {
    use std::os::unix::fs::PermissionsExt;

    let mode = fs::metadata(path).map_or(0, |metadata| metadata.permissions().mode());
    if mode & 0o077 != 0 && mode & 0o1000 == 0 {
        let _ = fs::set_permissions(path, fs::Permissions::from_mode(mode & 0o700));
    }
}

#[cfg(not(unix))]
fn make_private(_: &Path) {}
