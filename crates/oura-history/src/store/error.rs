//! Why the history cannot be read or written. Only damage calls for deleting it, so the causes are
//! kept apart.

use std::io;

/// The process's and the system's limit on open files, which have these numbers on Linux and macOS.
const TOO_MANY_OPEN_FILES: [i32; 2] = [23, 24];

/// The message gives the cause; `advice` has the cure.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum HistoryError {
    #[error("No export has been imported.")]
    Missing,
    #[error("The imported history is in format {0}, which a later version of this program wrote.")]
    TooNew(usize),
    #[error("The imported history is damaged ({0}).")]
    Damaged(String),
    /// The folder's rights, its room, or the disk itself.
    #[error("The imported history cannot be read or written ({0}).")]
    Disk(String),
    /// Memory, open files or a lock, any of which is soon free again.
    #[error("The imported history cannot be read just now ({0}).")]
    Busy(String),
    #[error("SQLite failed on the imported history ({0}).")]
    Other(String),
}

impl From<io::Error> for HistoryError {
    fn from(error: io::Error) -> Self {
        let has_no_handle = cfg!(unix)
            && error
                .raw_os_error()
                .is_some_and(|code| TOO_MANY_OPEN_FILES.contains(&code));
        if has_no_handle || error.kind() == io::ErrorKind::OutOfMemory {
            Self::Busy(error.to_string())
        } else {
            Self::Disk(error.to_string())
        }
    }
}

impl From<rusqlite::Error> for HistoryError {
    fn from(error: rusqlite::Error) -> Self {
        use rusqlite::Error::{
            FromSqlConversionFailure, IntegralValueOutOfRange, InvalidColumnType, Utf8Error,
        };
        use rusqlite::ErrorCode::{
            CannotOpen, DatabaseBusy, DatabaseCorrupt, DatabaseLocked, DiskFull, NotADatabase,
            OutOfMemory, PermissionDenied, ReadOnly, SystemIoFailure,
        };
        let cause = error.to_string();
        let has_wrong_value = matches!(
            error,
            FromSqlConversionFailure(..)
                | IntegralValueOutOfRange(..)
                | InvalidColumnType(..)
                | Utf8Error(..)
        );
        let lacks_table = cause.starts_with("no such table") || cause.starts_with("no such column");
        match error.sqlite_error_code() {
            _ if has_wrong_value || lacks_table => Self::Damaged(cause),
            Some(DatabaseCorrupt | NotADatabase) => Self::Damaged(cause),
            Some(CannotOpen | DiskFull | PermissionDenied | ReadOnly | SystemIoFailure) => {
                Self::Disk(cause)
            }
            Some(DatabaseBusy | DatabaseLocked | OutOfMemory) => Self::Busy(cause),
            _ => Self::Other(cause),
        }
    }
}

#[cfg(test)]
mod tests {
    use rusqlite::ffi;

    use super::*;

    #[test]
    fn only_damage_is_called_damage() {
        let of_code =
            |code| HistoryError::from(rusqlite::Error::SqliteFailure(ffi::Error::new(code), None));
        assert!(matches!(
            of_code(ffi::SQLITE_CORRUPT),
            HistoryError::Damaged(_)
        ));
        assert!(matches!(of_code(ffi::SQLITE_FULL), HistoryError::Disk(_)));
        assert!(matches!(of_code(ffi::SQLITE_NOMEM), HistoryError::Busy(_)));
        assert!(matches!(of_code(ffi::SQLITE_ERROR), HistoryError::Other(_)));
        assert!(matches!(
            rusqlite::Error::QueryReturnedNoRows.into(),
            HistoryError::Other(_)
        ));
        #[cfg(unix)]
        assert!(matches!(
            io::Error::from_raw_os_error(24).into(),
            HistoryError::Busy(_)
        ));
    }
}
