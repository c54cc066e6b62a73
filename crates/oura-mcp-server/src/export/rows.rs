//! The rows of one file, as entries of Oura's collections. Memory does not grow with the file.

use std::borrow::Cow;
use std::collections::VecDeque;
use std::io::{BufRead, Read};

use jiff::civil::Date;
use jiff::tz::Offset;
use jiff::{Timestamp, ToSpan};
use oura_analysis::{Days, shift};
use oura_api::{Collection, Dating, EARLIEST_DAY};
use serde_json::Value;

use super::cell::{Kind, Misread, Spelling};
use super::columns::Column;
use super::header::Header;
use super::names::{Content, squashed};
use super::remarks::{Flaw, Outcome, Remarks};
use super::splitter::{Ending, Record};
use super::trends::{self, Trends};
use super::{Fault, limits, text};

/// How far a file is read ahead to learn its spelling: over ten years of days.
const AHEAD_ROWS: usize = 4_000;
const AHEAD_BYTES: usize = 4 << 20;
/// A row that has one of these and cannot read it would mislead: a sleep without an end counts as unfinished.
const ESSENTIAL: [&str; 7] =
    ["bedtime_start", "bedtime_end", "start_datetime", "end_datetime", "start_time", "end_day", "bpm"];

pub(super) type Fields = Vec<(&'static str, Value)>;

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

/// The values of a row, and why any are missing.
pub(super) struct Row {
    pub fields: Fields,
    pub flaws: Vec<(Flaw, Outcome)>,
}

enum Stop {
    Row(Flaw),
    File(Fault),
}

pub struct Rows<'a> {
    input: Box<dyn BufRead + 'a>,
    header: Header,
    key: &'static str,
    /// Nothing for a Trends file.
    collection: Option<&'static Collection>,
    spelling: Spelling,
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
            Err(Stop::Row(flaw)) => self.remarks.add(lines, &flaw, Outcome::RowSkipped),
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

    /// A row with another number of cells than the header is taken only if just one placing of them reads without flaw.
    fn align(&self, record: &Record) -> Result<Row, Stop> {
        let (width, cells) = (self.header.width, record.width());
        let refuse = |cause| Err(Stop::Row(Flaw::of_row(cause)));
        if record.ending == Ending::OpenQuote {
            return refuse("a quote opens and is never closed");
        } else if cells == width {
            return self.read(record, 0);
        } else if record.filled() > width {
            return refuse("there are more cells than the header has");
        }
        let clean = |missing| match self.read(record, missing) {
            Err(Stop::File(fault)) => Err(Stop::File(fault)),
            row => Ok(row.ok().filter(|row| row.flaws.is_empty() && self.date(row).is_ok())),
        };
        if cells > width {
            return clean(0)?.map_or(refuse("there are more cells than the header has"), Ok);
        }
        // The last cell of a file that was cut short would be a wrong number.
        let lacking_last = if record.ending == Ending::FileEnd { None } else { clean(0)? };
        match (lacking_last, clean(width - cells)?) {
            (Some(row), None) | (None, Some(row)) => Ok(row),
            _ => refuse("there are fewer cells than the header has, and which are missing cannot be told"),
        }
    }

    /// `missing` cells are taken to have been left out at the start.
    fn read(&self, record: &Record, missing: usize) -> Result<Row, Stop> {
        let mut row = Row { fields: Vec::with_capacity(self.header.picks.len()), flaws: Vec::new() };
        for (column, places) in &self.header.picks {
            let mut value = Value::Null;
            for cell in places.iter().filter_map(|place| Some(record.cell(place.checked_sub(missing)?))) {
                let flaw = |cause| Flaw::of_cell(column.title(), &cell, cause);
                let read = match self.spelling.read(column.kind, &cell) {
                    Ok(other) if !value.is_null() && !other.is_null() && other != value => {
                        Err(Misread::Unreadable("differs from another column of that name"))
                    }
                    read => read,
                };
                match read {
                    Ok(Value::Null) => {}
                    Ok(read) => value = read,
                    Err(Misread::Unreadable(cause))
                        if column.field == self.key || ESSENTIAL.contains(&column.field) =>
                    {
                        return Err(Stop::Row(flaw(cause)));
                    }
                    Err(Misread::Unreadable(cause)) => {
                        row.flaws.push((flaw(cause), Outcome::CellEmptied));
                        value = Value::Null;
                        break;
                    }
                    Err(Misread::Ambiguous(cause)) => {
                        return Err(Stop::File(Fault::Ambiguous(flaw(cause).describe(record.lines))));
                    }
                    Err(Misread::TooDeep) => {
                        let excess =
                            format!("line {} has a value nested over {} deep", record.lines[0], limits::NESTING);
                        return Err(Stop::File(Fault::Limit(excess)));
                    }
                }
                if matches!((column.kind, &cell), (Kind::Text, Cow::Owned(_))) {
                    let cause =
                        "is not UTF-8 and was read as Windows-1252; if it looks wrong, save the file as CSV UTF-8";
                    row.flaws.push((flaw(cause), Outcome::Kept));
                }
            }
            row.fields.push((column.field, value));
        }
        Ok(row)
    }

    fn date(&self, row: &Row) -> Result<(Option<Date>, Option<Timestamp>), Stop> {
        let key = row.fields.iter().find(|(field, _)| *field == self.key).and_then(|(_, value)| value.as_str());
        let flaw = |cause| Stop::Row(Flaw::of_cell(self.key, key.unwrap_or_default(), cause));
        let key = key.ok_or_else(|| flaw("is empty"))?;
        let (day, instant) = match self.collection.map(|collection| collection.dating) {
            Some(Dating::Undated) => return Ok((None, None)),
            Some(Dating::Instant) => {
                let instant = key.parse::<Timestamp>().ok();
                (instant.map(|instant| Offset::UTC.to_datetime(instant).date()), instant)
            }
            _ => (key.parse().ok(), None),
        };
        match day.filter(|day| self.spelling.is_possible(*day)) {
            Some(day) => Ok((Some(day), instant)),
            None => Err(flaw("is before any ring was made, or in the future")),
        }
    }
}
