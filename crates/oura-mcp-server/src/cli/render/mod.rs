//! Replies as tables for a terminal, and as CSV for a spreadsheet.

pub mod grid;
pub mod insight;
pub mod list;
mod sheet;
pub mod spreadsheet;
pub mod table;
