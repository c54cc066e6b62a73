//! The one writer of private files.
//!
//! A file is written as a draft beside its place and then renamed, so a reader sees the old content
//! or the new, even after a crash or a power cut. A draft has one fixed name. That is safe under a
//! [`Lock`], and a crash cannot leave secrets or health data behind under names that nobody knows.
//!
//! On Windows, a folder in the user's profile inherits rights that admit only its owner.

use std::fs::{self, File, OpenOptions, TryLockError};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

const LOCK_POLL: Duration = Duration::from_millis(10);

/// Proof of holding a lock. The system releases it however the process ends.
pub struct Lock {
    _file: File,
}

#[derive(Clone, Debug)]
pub struct PrivateFolder(pub PathBuf);

impl PrivateFolder {
    pub fn path(&self, name: &str) -> PathBuf {
        self.0.join(name)
    }

    pub fn draft_path(&self, name: &str) -> PathBuf {
        self.path(&draft_name(name))
    }

    /// Makes the folder, unless it exists.
    pub fn create(&self) -> io::Result<()> {
        let mut builder = fs::DirBuilder::new();
        #[cfg(unix)]
        std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
        builder.recursive(true).create(&self.0)
    }

    /// Nothing, while another process has the lock.
    ///
    /// The lock's file is never removed: two processes could then lock two different files of the
    /// same name.
    pub fn try_lock(&self, name: &str) -> io::Result<Option<Lock>> {
        let file = owner_only()
            .create(true)
            .truncate(false)
            .open(self.path(name))?;
        match file.try_lock() {
            Ok(()) => Ok(Some(Lock { _file: file })),
            Err(TryLockError::WouldBlock) => Ok(None),
            Err(TryLockError::Error(error)) => Err(error),
        }
    }

    /// Waits for as long as another process has the lock.
    pub fn lock(&self, name: &str) -> io::Result<Lock> {
        let file = owner_only()
            .create(true)
            .truncate(false)
            .open(self.path(name))?;
        file.lock()?;
        Ok(Lock { _file: file })
    }

    /// Nothing, once `keep_waiting` says no while another process has the lock.
    pub fn lock_while(
        &self,
        name: &str,
        keep_waiting: impl Fn() -> bool,
    ) -> io::Result<Option<Lock>> {
        loop {
            match self.try_lock(name)? {
                None if keep_waiting() => std::thread::sleep(LOCK_POLL),
                outcome => return Ok(outcome),
            }
        }
    }

    /// Replaces a file whole, or leaves it as it was.
    pub fn write(&self, lock: &Lock, name: &str, content: &[u8]) -> io::Result<()> {
        let drafted = self
            .begin_draft(lock, name)
            .and_then(|mut draft| draft.write_all(content));
        let written = drafted.and_then(|()| self.commit_draft(lock, name));
        if written.is_err() {
            let _ = self.remove_draft(lock, name);
        }
        written
    }

    /// An empty draft of a file, in place of any that a crash left.
    pub fn begin_draft(&self, lock: &Lock, name: &str) -> io::Result<File> {
        self.remove_draft(lock, name)?;
        self.create_file(lock, &draft_name(name))
    }

    /// An empty file, which must not exist yet.
    pub fn create_file(&self, _: &Lock, name: &str) -> io::Result<File> {
        self.shut_others_out();
        owner_only().create_new(true).open(self.path(name))
    }

    /// Puts a draft, which must be closed, in the place of its file.
    pub fn commit_draft(&self, _: &Lock, name: &str) -> io::Result<()> {
        owner_only().open(self.draft_path(name))?.sync_all()?;
        fs::rename(self.draft_path(name), self.path(name))?;
        // This makes the rename durable. Not every system can open or sync a folder.
        let _ = File::open(&self.0).and_then(|folder| folder.sync_all());
        Ok(())
    }

    /// Says whether there was a draft.
    pub fn remove_draft(&self, lock: &Lock, name: &str) -> io::Result<bool> {
        self.remove(lock, &draft_name(name))
    }

    /// Says whether there was such a file.
    pub fn remove(&self, _: &Lock, name: &str) -> io::Result<bool> {
        match fs::remove_file(self.path(name)) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(false),
            other => other.map(|()| true),
        }
    }

    /// For a folder that was there already. A sticky one such as /tmp is meant to be shared, and a
    /// mounted one may not be ours to change.
    #[cfg(unix)]
    fn shut_others_out(&self) {
        use std::os::unix::fs::PermissionsExt;

        let mode = fs::metadata(&self.0).map_or(0, |metadata| metadata.permissions().mode());
        if mode & 0o077 != 0 && mode & 0o1000 == 0 {
            let _ = fs::set_permissions(&self.0, fs::Permissions::from_mode(mode & 0o700));
        }
    }

    #[cfg(not(unix))]
    fn shut_others_out(&self) {}
}

/// What `sudo` wrote in another user's place would be root's, and that user's server could no
/// longer read it.
#[cfg(unix)]
pub fn refuse_to_take_over(path: &Path) -> io::Result<()> {
    match fs::metadata(path).map(|found| std::os::unix::fs::MetadataExt::uid(&found)) {
        Ok(owner) if owner != 0 && rustix::process::geteuid().is_root() => Err(io::Error::other(
            format!("it belongs to user {owner}, so run this as that user"),
        )),
        _ => Ok(()),
    }
}

#[cfg(not(unix))]
pub fn refuse_to_take_over(_: &Path) -> io::Result<()> {
    Ok(())
}

fn draft_name(name: &str) -> String {
    format!("{name}.new")
}

fn owner_only() -> OpenOptions {
    let mut options = OpenOptions::new();
    options.write(true);
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    options
}
