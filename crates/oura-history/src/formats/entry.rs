//! What each of Oura's formats makes of a row.

use jiff::Timestamp;
use jiff::civil::Date;
use oura_core::Collection;

use super::table::{Dated, Fields, Row};

/// A document, or a row of a time series.
pub struct Entry {
    pub collection: &'static Collection,
    /// Its `day` or `start_day`, or the UTC date of its `instant`. Nothing for a ring.
    pub day: Option<Date>,
    /// For a row of a time series.
    pub instant: Option<Timestamp>,
    pub fields: Fields,
    /// Whether one of its cells was missing or could not be read.
    pub is_flawed: bool,
}

/// What one of Oura's formats makes of the rows of its table.
pub(super) trait Format {
    fn add_entries(&mut self, dated: Dated, row: &mut Row, entries: &mut Vec<Entry>);

    /// Sentences on all the rows that it has seen.
    fn remarks(&self) -> Vec<String> {
        Vec::new()
    }
}
