//! Every change to the history's files: under one lock, in private, and by renaming.

use std::fs::{self, File, OpenOptions, TryLockError};
use std::io;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use rusqlite::{Connection, OpenFlags};

use super::{History, HistoryError, schema};

const LOCK_FILE: &str = "history.lock";
/// Fixed names are safe under the lock, and a kill cannot leave health data under names that nobody knows.
const DRAFT_FILE: &str = "history.sqlite.new";
const STAGE_FILE: &str = "history.sqlite.stage";
const POLL: Duration = Duration::from_millis(50);

/// Proof of holding the lock. Dropping it removes the working files.
pub(super) struct Lock<'a> {
    history: &'a History,
    _file: File,
}

impl Drop for Lock<'_> {
    fn drop(&mut self) {
        let _ = self.history.remove_working_files();
    }
}

impl History {
    /// Nothing, if `keep_waiting` says no while another process has the lock.
    pub(super) fn lock(&self, keep_waiting: impl Fn() -> bool) -> Result<Option<Lock<'_>>, HistoryError> {
        let mut folder = fs::DirBuilder::new();
        #[cfg(unix)]
        std::os::unix::fs::DirBuilderExt::mode(&mut folder, 0o700);
        folder.recursive(true).create(&self.folder)?;
        let file = private().create(true).truncate(false).open(self.folder.join(LOCK_FILE))?;
        loop {
            match file.try_lock() {
                Ok(()) => return Ok(Some(Lock { history: self, _file: file })),
                Err(TryLockError::WouldBlock) if keep_waiting() => std::thread::sleep(POLL),
                Err(TryLockError::WouldBlock) => return Ok(None),
                Err(TryLockError::Error(error)) => return Err(error.into()),
            }
        }
    }

    /// Says whether there were any.
    fn remove_working_files(&self) -> io::Result<bool> {
        Ok(remove(&self.folder.join(DRAFT_FILE))? | remove(&self.folder.join(STAGE_FILE))?)
    }

    /// Deletes the history and anything that a killed import left, and says whether there was any. It waits for an
    /// import that is running.
    pub fn forget(&self, waiting: impl Fn()) -> Result<bool, HistoryError> {
        if !self.folder.exists() {
            return Ok(false);
        }
        let _lock = self.lock(|| {
            waiting();
            true
        })?;
        Ok(self.remove_working_files()? | while_open(|| remove(&self.file()))?)
    }

    /// Opens the file for reading, after bringing it up to date if an earlier version wrote it.
    pub(super) fn connect(&self, migrations: &[&str]) -> Result<Connection, HistoryError> {
        let open = || match Connection::open_with_flags(self.file(), OpenFlags::SQLITE_OPEN_READ_ONLY) {
            Err(_) if !self.exists() => Err(HistoryError::Missing),
            connection => Ok(connection?),
        };
        let connection = open()?;
        if schema::version(&connection, migrations)? == migrations.len() {
            return Ok(connection);
        }
        drop(connection);
        if let Some(lock) = self.lock(|| true)?.filter(|_| self.exists()) {
            lock.commit(lock.draft(migrations)?)?;
        }
        open()
    }
}

impl Lock<'_> {
    fn create(&self, name: &str) -> io::Result<(PathBuf, File)> {
        let path = self.history.folder.join(name);
        remove(&path)?;
        private().create_new(true).open(&path).map(|file| (path, file))
    }

    /// An empty database for what has been read and not yet merged.
    pub fn stage(&self) -> Result<Connection, HistoryError> {
        scratch(&self.create(STAGE_FILE)?.0)
    }

    /// A copy of the history in the latest format, within a transaction.
    pub fn draft(&self, migrations: &[&str]) -> Result<Connection, HistoryError> {
        let (path, mut file) = self.create(DRAFT_FILE)?;
        let exists = self.history.exists();
        if exists {
            io::copy(&mut File::open(self.history.file())?, &mut file)?;
        }
        drop(file);
        let draft = scratch(&path)?;
        schema::migrate(&draft, if exists { schema::version(&draft, migrations)? } else { 0 }, migrations)?;
        Ok(draft)
    }

    /// Puts the draft in the history's place. A reader sees the old or the new, even after a power cut.
    pub fn commit(&self, draft: Connection) -> Result<(), HistoryError> {
        draft.execute_batch("COMMIT")?;
        draft.close().map_err(|(_, error)| error)?;
        let path = self.history.folder.join(DRAFT_FILE);
        private().open(&path)?.sync_all()?;
        while_open(|| fs::rename(&path, self.history.file()))?;
        // Not every system can open or sync a folder.
        let _ = File::open(&self.history.folder).and_then(|folder| folder.sync_all());
        Ok(())
    }
}

/// A file that is thrown away on failure needs no journal.
fn scratch(path: &Path) -> Result<Connection, HistoryError> {
    let connection = Connection::open_with_flags(path, OpenFlags::SQLITE_OPEN_READ_WRITE)?;
    connection.execute_batch(
        "PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF; PRAGMA temp_store = MEMORY; PRAGMA secure_delete = ON;
         BEGIN",
    )?;
    Ok(connection)
}

/// Windows refuses to replace or remove a file that a server has open, which it has only for the length of a call.
fn while_open<T>(change: impl Fn() -> io::Result<T>) -> io::Result<T> {
    let started = Instant::now();
    loop {
        match change() {
            Err(_) if cfg!(windows) && started.elapsed() < Duration::from_secs(60) => std::thread::sleep(POLL),
            outcome => return outcome,
        }
    }
}

fn remove(path: &Path) -> io::Result<bool> {
    fs::remove_file(path).map(|()| true).or_else(|error| match error.kind() {
        io::ErrorKind::NotFound => Ok(false),
        _ => Err(error),
    })
}

fn private() -> OpenOptions {
    let mut options = File::options();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    options.write(true).to_owned()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_earlier_format_is_migrated_whole_or_left_as_it_was() {
        let folder = tempfile::tempdir().unwrap();
        let history = History::in_folder(folder.path().into());
        let first = "CREATE TABLE a (b); INSERT INTO a VALUES (1)";
        let lock = history.lock(|| false).unwrap().unwrap();
        lock.commit(lock.draft(&[first]).unwrap()).unwrap();
        drop(lock);
        let before = fs::read(history.file()).unwrap();

        assert!(history.connect(&[first, "DELETE FROM a; nonsense"]).is_err());
        assert_eq!(fs::read(history.file()).unwrap(), before);

        for _ in 0..2 {
            let connection = history.connect(&[first, "UPDATE a SET b = b + 10", "UPDATE a SET b = b * 2"]).unwrap();
            assert_eq!(connection.query_one("SELECT b FROM a", [], |row| row.get(0)), Ok(22));
        }
        assert_eq!(history.connect(&[first]).err(), Some(HistoryError::TooNew(3)));
    }
}
