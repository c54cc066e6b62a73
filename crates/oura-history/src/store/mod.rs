//! The imported history: one SQLite file that holds exports, and never anything from the API.
//!
//! The file is never changed in place. An import edits a copy and renames it over the old one. So
//! it is all or nothing however it ends, and a reader needs no lock and no right to write, unless
//! it is the first to meet an older format.

mod check;
mod combine;
mod coverage;
mod draft;
mod error;
mod import;
mod import_scope;
mod lines;
mod merge;
mod pairing;
mod precedence;
mod schema;
mod snapshot;
mod stage;
mod stamp;
mod tally;
mod wearer;

use std::path::PathBuf;
use std::sync::{Arc, Weak};

use oura_core::private_folder::PrivateFolder;
use oura_core::{Collection, collection as oura};
use parking_lot::Mutex;

pub use coverage::Coverage;
pub use error::HistoryError;
pub use import::{Event, ImportError, ImportMode, Report};
pub use snapshot::{CycleRecords, Snapshot};
pub use stamp::Stamp;
pub use tally::{Affected, Tally};
pub use wearer::{WEARER_FIELDS, are_sleeps_of_two_people};

const HISTORY_FILE: &str = "history.sqlite";

/// An export does not speak for a longer gap, so that one stray date cannot make it replace years.
pub const LONGEST_GAP_DAYS: i64 = 31;

#[derive(Clone)]
pub struct History {
    folder: PrivateFolder,
    /// The snapshot that calls are reading, while any is.
    shared: Arc<Mutex<Weak<Snapshot>>>,
}

impl History {
    /// Touches nothing.
    pub fn in_folder(folder: PathBuf) -> Self {
        Self {
            folder: PrivateFolder(folder),
            shared: Arc::default(),
        }
    }

    pub fn file(&self) -> PathBuf {
        self.folder.path(HISTORY_FILE)
    }

    pub fn exists(&self) -> bool {
        self.file().exists()
    }
}

/// Whether most days have none of it. A day without one then means "none", but only if an export
/// covered that day.
pub fn is_occasional(collection: &Collection) -> bool {
    [
        &oura::WORKOUT,
        &oura::SESSION,
        &oura::ENHANCED_TAG,
        &oura::REST_MODE_PERIOD,
        &oura::VO2_MAX,
        &oura::SLEEP_TIME,
    ]
    .contains(&collection)
        || *collection == crate::formats::PERIOD_START
}
