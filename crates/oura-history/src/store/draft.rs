//! Every change to the history's files: under one lock, in private, and by renaming.

use std::fs::File;
use std::io;
use std::path::Path;
use std::time::{Duration, Instant};

use oura_core::private_folder;
use rusqlite::{Connection, OpenFlags};

use super::schema::{self, Migration};
use super::{HISTORY_FILE, History, HistoryError};

const LOCK_FILE: &str = "history.lock";
const STAGE_FILE: &str = "history.sqlite.stage";
const POLL: Duration = Duration::from_millis(50);

/// Proof of holding the lock. Dropping it removes the working files.
pub(super) struct Lock<'a> {
    history: &'a History,
    held: private_folder::Lock,
}

impl Drop for Lock<'_> {
    fn drop(&mut self) {
        let _ = self.remove_working_files();
    }
}

impl History {
    /// Nothing, if `keep_waiting` says no while another process has the lock.
    pub(super) fn lock(
        &self,
        keep_waiting: impl Fn() -> bool,
    ) -> Result<Option<Lock<'_>>, HistoryError> {
        self.folder.create()?;
        let held = self.folder.lock_while(LOCK_FILE, keep_waiting)?;
        Ok(held.map(|held| Lock {
            history: self,
            held,
        }))
    }

    /// Deletes the history and anything that a killed import left, and says whether there was any.
    /// It waits for an import that is running.
    pub fn forget(&self, waiting: impl Fn()) -> Result<bool, HistoryError> {
        if !self.folder.0.exists() {
            return Ok(false);
        }
        let lock = self.lock(|| {
            waiting();
            true
        })?;
        let Some(lock) = lock else { return Ok(false) };
        Ok(lock.remove_working_files()?
            | while_open(|| self.folder.remove(&lock.held, HISTORY_FILE))?)
    }

    /// Opens the file for reading, after bringing it up to date if an earlier version wrote it.
    pub(super) fn connect(&self, migrations: &[Migration]) -> Result<Connection, HistoryError> {
        let open =
            || match Connection::open_with_flags(self.file(), OpenFlags::SQLITE_OPEN_READ_ONLY) {
                Err(_) if !self.exists() => Err(HistoryError::Missing),
                // SQLite does not say why it could not open a file.
                Err(error) => {
                    Err(File::open(self.file()).map_or_else(HistoryError::from, |_| error.into()))
                }
                Ok(connection) => Ok(connection),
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
    /// Says whether there were any.
    fn remove_working_files(&self) -> io::Result<bool> {
        let folder = &self.history.folder;
        Ok(folder.remove_draft(&self.held, HISTORY_FILE)?
            | folder.remove(&self.held, STAGE_FILE)?)
    }

    /// An empty database for what has been read and not yet merged.
    pub fn stage(&self) -> Result<Connection, HistoryError> {
        let folder = &self.history.folder;
        folder.remove(&self.held, STAGE_FILE)?;
        folder.create_file(&self.held, STAGE_FILE)?;
        scratch(&folder.path(STAGE_FILE))
    }

    /// A copy of the history in the latest format, within a transaction.
    pub fn draft(&self, migrations: &[Migration]) -> Result<Connection, HistoryError> {
        self.begin_draft(self.history.exists(), migrations)
    }

    /// The same, with nothing in it.
    pub fn empty_draft(&self, migrations: &[Migration]) -> Result<Connection, HistoryError> {
        self.begin_draft(false, migrations)
    }

    fn begin_draft(
        &self,
        is_copy: bool,
        migrations: &[Migration],
    ) -> Result<Connection, HistoryError> {
        let folder = &self.history.folder;
        let mut file = folder.begin_draft(&self.held, HISTORY_FILE)?;
        if is_copy {
            io::copy(&mut File::open(self.history.file())?, &mut file)?;
        }
        drop(file);
        let draft = scratch(&folder.draft_path(HISTORY_FILE))?;
        schema::migrate(
            &draft,
            if is_copy {
                schema::version(&draft, migrations)?
            } else {
                0
            },
            migrations,
        )?;
        Ok(draft)
    }

    /// Puts the draft in the history's place.
    pub fn commit(&self, draft: Connection) -> Result<(), HistoryError> {
        draft.execute_batch("COMMIT")?;
        draft.close().map_err(|(_, error)| error)?;
        Ok(while_open(|| {
            self.history.folder.commit_draft(&self.held, HISTORY_FILE)
        })?)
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

/// Windows refuses to replace or remove a file that a server has open, which it has only for the
/// length of a call.
fn while_open<T>(change: impl Fn() -> io::Result<T>) -> io::Result<T> {
    let started = Instant::now();
    loop {
        match change() {
            Err(_) if cfg!(windows) && started.elapsed() < Duration::from_secs(60) => {
                std::thread::sleep(POLL)
            }
            outcome => return outcome,
        }
    }
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;

    #[test]
    fn an_earlier_format_is_migrated_whole_or_left_as_it_was() {
        let folder = tempfile::tempdir().unwrap();
        let history = History::in_folder(folder.path().into());
        let first: Migration =
            |draft| draft.execute_batch("CREATE TABLE a (b); INSERT INTO a VALUES (1)");
        let failing: Migration = |draft| draft.execute_batch("DELETE FROM a; nonsense");
        let second: Migration = |draft| draft.execute_batch("UPDATE a SET b = b + 10");
        let third: Migration = |draft| draft.execute_batch("UPDATE a SET b = b * 2");
        let lock = history.lock(|| false).unwrap().unwrap();
        lock.commit(lock.draft(&[first]).unwrap()).unwrap();
        drop(lock);
        let before = fs::read(history.file()).unwrap();

        assert!(history.connect(&[first, failing]).is_err());
        assert_eq!(fs::read(history.file()).unwrap(), before);

        for _ in 0..2 {
            let connection = history.connect(&[first, second, third]).unwrap();
            assert_eq!(
                connection.query_one("SELECT b FROM a", [], |row| row.get(0)),
                Ok(22)
            );
        }
        assert_eq!(
            history.connect(&[first]).err(),
            Some(HistoryError::TooNew(3))
        );
    }
}
