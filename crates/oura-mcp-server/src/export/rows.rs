//! The rows of one file, as entries of Oura's collections. Memory does not grow with the file.

use std::collections::VecDeque;
use std::io::{BufRead, Read};

use jiff::civil::Date;
use jiff::{Timestamp, ToSpan};
use oura_analysis::{Days, shift};
use oura_api::{Collection, Dating, EARLIEST_DAY};

use super::cell::Spelling;
use super::columns::Column;
use super::header::Header;
use super::names::{Content, squashed};
use super::remarks::{Outcome, Remarks};
use super::row::{Fields, Row, Stop};
use super::splitter::Record;
use super::trends::{self, Trends};
use super::{Fault, text};

/// How far a file is read ahead to learn its spelling: over ten years of days.
const AHEAD_ROWS: usize = 4_000;
const AHEAD_BYTES: usize = 4 << 20;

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

pub struct Rows<'a> {
    input: Box<dyn BufRead + 'a>,
    pub(super) header: Header,
    pub(super) key: &'static str,
    /// Nothing for a Trends file.
    pub(super) collection: Option<&'static Collection>,
    pub(super) spelling: Spelling,
    trends: Trends,
    ahead: VecDeque<Record>,
    record: Record,
    has_rows: bool,
    remarks: Remarks,
}

impl<'a> Rows<'a> {
    pub fn open(input: impl Read + 'a, content: Content, today: Date) -> Result<Self, Fault> {
        let (mut input, collection) = (Box::new(text::lines(input)?), content.collection());
        let (columns, key) = match content {
            Content::Route(layout) => (layout.columns, layout.key()),
            Content::Trends | Content::Unknown => (trends::COLUMNS, trends::KEY),
        };
        let mut header = match (Header::find(&mut input, columns, key), content) {
            (Ok(header), Content::Unknown) if !trends::is_recognised(&header) => return Err(Fault::NotAnExport),
            (Err(Fault::NoHeader(_) | Fault::NotText | Fault::Empty), Content::Unknown) => {
                return Err(Fault::NotAnExport);
            }
            (header, _) => header?,
        };
        let mut remarks = Remarks::default();
        remarks.unread_columns = std::mem::take(&mut header.unread);
        remarks.unread_columns.retain(|name| collection.is_some() || !trends::is_left_out(name));
        // A tag can be a plan, and abroad the wearer can be a day ahead.
        let has_plans = collection.is_some_and(|collection| matches!(collection.dating, Dating::Span { .. }));
        let last = if has_plans { today.saturating_add(10.years()) } else { shift(today, 2) };
        let spelling = Spelling::new(Days { first: EARLIEST_DAY, last });
        let (trends, ahead, record) = Default::default();
        let mut rows =
            Self { input, header, key, collection, spelling, trends, ahead, record, has_rows: false, remarks };
        rows.look_ahead()?;
        Ok(rows)
    }

    fn look_ahead(&mut self) -> Result<(), Fault> {
        let mut bytes = 0;
        while self.ahead.len() < AHEAD_ROWS && bytes < AHEAD_BYTES && self.advance()? {
            bytes += self.record.raw.len() + 8 * self.record.width();
            for (column, places) in self.header.picks.iter().filter(|_| self.record.width() == self.header.width) {
                self.spelling.learn(column.kind, &self.record.cell(places[0]));
            }
            self.ahead.push_back(self.record.clone());
        }
        if self.collection.is_none() {
            let rows: Vec<Row> = self.ahead.iter().filter_map(|record| self.align(record).ok()).collect();
            rows.iter().for_each(|row| self.trends.learn(row));
        }
        Ok(())
    }

    /// Moves to the next record that is neither blank nor the header again.
    fn advance(&mut self) -> Result<bool, Fault> {
        while self.header.splitter.next(&mut self.input, &mut self.record)? {
            if let Some(unwrapped) = self.header.unwrapped(&self.record)? {
                self.record = unwrapped;
            }
            let is_title = |(column, places): &(&Column, Vec<usize>)| {
                let cell = self.record.cell(places[0]);
                cell.len() < 64 && !cell.starts_with(char::is_numeric) && column.is_named(&squashed(&cell))
            };
            if self.record.filled() > 0 && !self.header.picks.iter().all(is_title) {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Adds the entries of the next row to `entries`, and says whether there was a row.
    pub fn next(&mut self, entries: &mut Vec<Entry>) -> Result<bool, Fault> {
        if let Some(record) = self.ahead.pop_front() {
            self.record = record;
        } else if !self.advance()? {
            return Ok(false);
        }
        let lines = self.record.lines;
        match self.align(&self.record).and_then(|row| Ok((self.date(&row)?, row))) {
            Ok(((day, _), ref row)) if let Some(flaw) = row.fatal_flaw() => {
                self.remarks.losses.days.extend(day);
                self.remarks.add(lines, flaw, Outcome::RowSkipped);
            }
            Ok(((day, instant), mut row)) => {
                self.has_rows = true;
                match (self.collection, day) {
                    (Some(collection), _) => {
                        let is_flawed = row.flaws.iter().any(|(_, outcome)| *outcome == Outcome::CellEmptied);
                        entries.push(Entry { collection, day, instant, fields: row.fields, is_flawed });
                    }
                    (None, Some(day)) => entries.extend(self.trends.entries(day, &mut row)),
                    (None, None) => {}
                }
                row.flaws.iter().for_each(|(flaw, outcome)| self.remarks.add(lines, flaw, *outcome));
            }
            Err(Stop::Row(flaw)) => {
                self.remarks.losses.undated += 1;
                self.remarks.add(lines, &flaw, Outcome::RowSkipped);
            }
            Err(Stop::File(fault)) => return Err(fault),
        }
        Ok(true)
    }

    /// Fails if there were rows, and not one could be read.
    pub fn finish(self) -> Result<Remarks, Fault> {
        match self.remarks.first_skipped() {
            Some(first) if !self.has_rows => Err(Fault::NoRows(first.to_owned())),
            _ => Ok(self.remarks),
        }
    }
}
