//! The rows of one file, as entries of Oura's collections.

use std::io::Read;

use jiff::Timestamp;
use jiff::civil::Date;
use oura_api::Collection;

use super::names::Content;
use super::table::{Dated, Fields, Row, Table};
use super::{Fault, Remarks, trends};

/// A document, or a row of a time series.
pub struct Entry {
    pub collection: &'static Collection,
    /// Its `day` or `start_day`, or the UTC date of its `instant`. Nothing for a ring.
    pub day: Option<Date>,
    /// For a row of a time series.
    pub instant: Option<Timestamp>,
    pub fields: Fields,
    /// Whether one of its cells could not be read.
    pub is_flawed: bool,
}

/// What one of Oura's formats makes of the rows of its table.
pub(super) trait Format {
    fn add_entries(&self, dated: Dated, row: &mut Row, entries: &mut Vec<Entry>);
}

pub struct Rows<'a> {
    table: Table<'a>,
    format: Box<dyn Format>,
}

impl<'a> Rows<'a> {
    pub fn open(input: impl Read + 'a, content: Content, today: Date) -> Result<Self, Fault> {
        match content {
            Content::Route(layout) => {
                let mut table = Table::open(input, layout.shape(), today)?;
                table.look_ahead()?;
                Ok(Self { table, format: Box::new(layout) })
            }
            Content::Trends => Self::of_trends(Table::open(input, trends::SHAPE, today)?),
            Content::Unknown => match Table::open(input, trends::SHAPE, today) {
                Ok(table) if trends::is_recognised(&table.header) => Self::of_trends(table),
                Ok(_) | Err(Fault::NoHeader(_) | Fault::NotText | Fault::Empty) => Err(Fault::NotAnExport),
                Err(fault) => Err(fault),
            },
        }
    }

    fn of_trends(mut table: Table<'a>) -> Result<Self, Fault> {
        table.header.unread.retain(|name| !trends::is_left_out(name));
        table.look_ahead()?;
        let mut format = trends::Trends::default();
        table.first_rows().for_each(|row| format.learn(&row));
        Ok(Self { table, format: Box::new(format) })
    }

    /// Adds the entries of the next row to `entries`, and says whether there was a row.
    pub fn next_into(&mut self, entries: &mut Vec<Entry>) -> Result<bool, Fault> {
        self.table.next(|dated, row| self.format.add_entries(dated, row, entries))
    }

    /// Fails if there were rows, and not one could be read.
    pub fn finish(self) -> Result<Remarks, Fault> {
        self.table.finish()
    }
}
