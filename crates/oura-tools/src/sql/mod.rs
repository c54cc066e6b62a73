//! SQL over the wearer's data, from any source. Each query gets a database of its own, in memory,
//! that holds only what it names. So API data never reaches the disk, and no query ever meets the
//! history's file.

mod contents;
mod dates;
mod engine;
mod error;
mod functions;
mod limits;
mod needs;
mod outcome;
mod query;
mod range;
mod rows;
mod samples;
mod tables;
mod turns;

pub use error::QueryError;
pub use query::TOOL;
pub use tables::{SCHEMA_URI, schema};
