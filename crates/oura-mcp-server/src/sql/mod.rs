//! SQL over the wearer's data, from any source. Each query gets a database of its own, in memory, that holds only what
//! it names. So API data never reaches the disk, and no query ever meets the history's file.

mod engine;
mod functions;
mod rows;
mod tables;

pub use engine::{Database, Needs, Outcome, QueryError, Room};
pub use rows::{Row, of_beats, of_days, of_documents};
pub use tables::{DAYS, HEART_RATE, SCHEMA_URI, TABLES, Table, schema};
