//! Reads the files of a member's own export into documents of the API's shape. It stores nothing.
//!
//! Oura documents none of these formats, and users save them again in spreadsheets. So whatever has one reading is
//! read, whatever has none is reported by its line, and whatever has two stops the import.

mod fault;
mod files;
mod limits;
mod names;
mod per_type;
mod remarks;
mod rows;
mod table;
mod trends;

pub use fault::{Fault, FileFault};
pub use files::{Found, Search};
pub use names::{Name, Rank};
pub use remarks::{Losses, Remarks};
pub use rows::{Entry, Rows};
