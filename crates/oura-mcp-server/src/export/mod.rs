//! Reads the files of a member's own export into documents of the API's shape. It stores nothing.
//!
//! Oura documents none of these formats, and users save them again in spreadsheets. So whatever has one reading is
//! read, whatever has none is reported by its line, and whatever has two stops the import.

mod cell;
mod columns;
mod fault;
mod files;
mod header;
mod limits;
mod names;
mod remarks;
mod row;
mod rows;
mod splitter;
mod text;
mod trends;

pub use fault::{Fault, FileFault};
pub use files::{Found, Search};
#[cfg(any(test, feature = "fuzz"))]
pub use names::Name;
pub use remarks::{Losses, Remarks};
pub use rows::{Entry, Rows};
