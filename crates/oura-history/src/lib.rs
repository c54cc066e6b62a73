//! A member's own Oura export: [`formats`] reads its files, and [`History`] stores what they hold.
//! [`journal`] reads their own spreadsheets with the same reader of tables.
//!
//! An import gives a [`Report`], and a call reads a [`Snapshot`]. Every later release opens the
//! file that this one writes.
//!
//! All of it is synchronous, and it knows nothing of MCP or terminals.
//!
//! ```
//! use jiff::{civil::date, tz::TimeZone};
//!
//! let folder = tempfile::tempdir()?;
//! let file = folder.path().join("dailysleep.csv");
//! std::fs::write(&file, "id;day;score\na;2024-03-01;81\n")?;
//!
//! let history = oura_history::History::in_folder(folder.path().join("history"));
//! history.import(&[file], date(2024, 3, 2), &|_event| true)?;
//! assert_eq!(history.open(&TimeZone::UTC)?.span.last, date(2024, 3, 1));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

pub mod formats;
mod identity;
pub mod journal;
mod store;

pub use identity::FileIdentity;
pub use store::{
    Affected, Coverage, CycleRecords, Event, History, HistoryError, ImportError, ImportMode,
    LONGEST_GAP_DAYS, Report, Snapshot, Stamp, Tally, WEARER_FIELDS, are_sleeps_of_two_people,
    is_occasional,
};
