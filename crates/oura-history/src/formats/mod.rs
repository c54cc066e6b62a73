//! Reads the files of a member's own export into documents of the API's shape. It stores nothing.
//!
//! Oura documents none of these formats, and users save them again in spreadsheets. So whatever has
//! one reading is read, whatever has none is reported by its line, and whatever has two stops the
//! import.

mod content;
mod entry;
mod fault;
mod files;
mod json;
mod layouts;
mod limits;
mod losses;
mod names;
mod per_type;
mod private;
mod remarks;
mod rows;
pub(crate) mod table;
mod trends;

pub use content::{Content, Rank};
pub use entry::Entry;
pub use fault::{Fault, FileFault};
pub use files::{Found, Search};
pub use layouts::{CYCLE, CYCLE_PHASE, PERIOD_START};
pub use losses::Losses;
pub use names::{Name, TableName};
pub use remarks::Remarks;
pub use rows::{Reading, read};
