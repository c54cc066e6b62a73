//! The imported history: one SQLite file that holds exports, and never anything from the API.
//!
//! The file is never changed in place. An import edits a copy and renames it over the old one. So it is all or nothing
//! however it ends, and a reader needs no lock and no right to write, unless it is the first to meet an older format.

mod coverage;
mod draft;
mod import;
mod import_scope;
mod lines;
mod merge;
mod precedence;
mod schema;
mod snapshot;
mod stage;

use std::io;
use std::path::PathBuf;

use oura_api::private_folder::PrivateFolder;
use oura_api::{Collection, collection as oura};

pub use coverage::Coverage;
pub use import::{Event, ImportError, Report};
pub use snapshot::{FileIdentity, Snapshot};

const HISTORY_FILE: &str = "history.sqlite";

/// An export does not speak for a longer gap, so that one stray date cannot make it replace years.
pub const LONGEST_GAP_DAYS: i64 = 31;

/// The message gives the cause; `advice` has the cure.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum HistoryError {
    #[error("No export has been imported.")]
    Missing,
    #[error("The imported history is in format {0}, which a later version of this program wrote.")]
    TooNew(usize),
    #[error("The imported history is damaged ({0}).")]
    Damaged(String),
    #[error("The imported history cannot be read or written ({0}).")]
    Disk(String),
}

impl From<io::Error> for HistoryError {
    fn from(error: io::Error) -> Self {
        Self::Disk(error.to_string())
    }
}

impl From<rusqlite::Error> for HistoryError {
    fn from(error: rusqlite::Error) -> Self {
        use rusqlite::ErrorCode::{DatabaseCorrupt, NotADatabase, Unknown};
        match error.sqlite_error_code() {
            None | Some(DatabaseCorrupt | NotADatabase | Unknown) => Self::Damaged(error.to_string()),
            Some(_) => Self::Disk(error.to_string()),
        }
    }
}

#[derive(Clone, Debug)]
pub struct History {
    folder: PrivateFolder,
}

impl History {
    /// Touches nothing.
    pub fn in_folder(folder: PathBuf) -> Self {
        Self { folder: PrivateFolder(folder) }
    }

    pub fn file(&self) -> PathBuf {
        self.folder.path(HISTORY_FILE)
    }

    pub fn exists(&self) -> bool {
        self.file().exists()
    }
}

/// Whether most days have none of it. A day without one then means "none", but only if an export covered that day.
pub fn is_occasional(collection: &Collection) -> bool {
    [&oura::WORKOUT, &oura::SESSION, &oura::ENHANCED_TAG, &oura::REST_MODE_PERIOD, &oura::VO2_MAX, &oura::SLEEP_TIME]
        .contains(&collection)
}
