//! One record as the values of its columns, and its day.

use std::borrow::Cow;

use jiff::Timestamp;
use jiff::civil::Date;
use jiff::tz::Offset;
use oura_api::Dating;
use serde_json::Value;

use super::Table;
use super::cell::{Kind, Misread};
use super::splitter::{Ending, Record};
use crate::formats::remarks::{Flaw, Outcome};
use crate::formats::{Fault, limits};

/// A row that has one of these and cannot read it would mislead: a sleep without an end counts as unfinished.
const ESSENTIAL: [&str; 7] =
    ["bedtime_start", "bedtime_end", "start_datetime", "end_datetime", "start_time", "end_day", "bpm"];

pub type Fields = Vec<(&'static str, Value)>;

/// The values of a row, and why any are missing.
pub struct Row {
    pub fields: Fields,
    pub flaws: Vec<(Flaw, Outcome)>,
}

impl Row {
    pub fn fatal_flaw(&self) -> Option<&Flaw> {
        self.flaws.iter().find(|(_, outcome)| *outcome == Outcome::RowSkipped).map(|(flaw, _)| flaw)
    }
}

/// Where a row lies in time.
#[derive(Clone, Copy)]
pub struct Dated {
    /// For a time series, the UTC date. Nothing in an undated table.
    pub day: Option<Date>,
    /// For a time series.
    pub instant: Option<Timestamp>,
}

pub enum Stop {
    Row(Flaw),
    File(Fault),
}

impl Table<'_> {
    /// A row with another number of cells than the header is taken only if just one placing of them reads without flaw.
    pub(super) fn align(&self, record: &Record) -> Result<Row, Stop> {
        let (width, cells) = (self.header.width, record.width());
        let refuse = |cause| Err(Stop::Row(Flaw::of_row(cause)));
        if record.ending == Ending::OpenQuote && record.lines[1] > record.lines[0] {
            return Err(Stop::File(Fault::OpenQuote(record.lines[0])));
        } else if record.ending == Ending::OpenQuote {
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
        let (mut row, remark) = match (lacking_last, clean(width - cells)?) {
            (Some(row), None) => (row, "the last cells are missing, and were taken as empty"),
            (None, Some(row)) => (row, "the first cells are missing, and were taken as empty"),
            _ => return refuse("there are fewer cells than the header has, and which are missing cannot be told"),
        };
        row.flaws.push((Flaw::of_row(remark), Outcome::Kept));
        Ok(row)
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
                    Err(Misread::Unreadable(cause)) if column.field == self.shape.key => {
                        return Err(Stop::Row(flaw(cause)));
                    }
                    Err(Misread::Unreadable(cause)) => {
                        let outcome =
                            if ESSENTIAL.contains(&column.field) { Outcome::RowSkipped } else { Outcome::CellEmptied };
                        row.flaws.push((flaw(cause), outcome));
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

    pub(super) fn date(&self, row: &Row) -> Result<Dated, Stop> {
        let key = row.fields.iter().find(|(field, _)| *field == self.shape.key).and_then(|(_, value)| value.as_str());
        let flaw = |cause| Stop::Row(Flaw::of_cell(self.shape.key, key.unwrap_or_default(), cause));
        let key = key.ok_or_else(|| flaw("is empty"))?;
        let (day, instant) = match self.shape.dating {
            Dating::Undated => return Ok(Dated { day: None, instant: None }),
            Dating::Instant => {
                let instant = key.parse::<Timestamp>().ok();
                (instant.map(|instant| Offset::UTC.to_datetime(instant).date()), instant)
            }
            _ => (key.parse().ok(), None),
        };
        match day.filter(|day| self.spelling.is_possible(*day)) {
            Some(day) => Ok(Dated { day: Some(day), instant }),
            None => Err(flaw("is before any ring was made, or in the future")),
        }
    }
}
