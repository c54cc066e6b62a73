//! The cells of a row as the values of its columns, and its day. A document of a JSON file is read
//! as a row too.

use jiff::civil::Date;
use jiff::tz::Offset;
use jiff::{Timestamp, ToSpan};
use oura_core::{Dating, Days, EARLIEST_DAY, shift};
use serde_json::Value;

use super::Column;
use super::cell::{Misread, Spelling};
use crate::formats::remarks::{Flaw, Outcome, Place};
use crate::formats::{Fault, limits};

/// A row that has one of these and cannot read it would mislead: a sleep without an end counts as
/// unfinished.
pub(super) const ESSENTIAL: [&str; 8] = [
    "bedtime_start",
    "bedtime_end",
    "start_datetime",
    "end_datetime",
    "start_time",
    "end_day",
    "bpm",
    "tags",
];

pub type Fields = Vec<(&'static str, Value)>;

/// What a format expects of its table.
#[derive(Clone, Copy)]
pub struct Shape {
    pub columns: &'static [Column],
    /// Those into which some files spread an object.
    pub flattened: &'static [Column],
    /// Those that some files add. They do not tell what a file is.
    pub extras: &'static [Column],
    /// The field without which a row is nothing.
    pub key: &'static str,
    /// How that field places a row in time.
    pub dating: Dating,
}

impl Shape {
    pub fn all_columns(self) -> impl Iterator<Item = &'static Column> + Clone {
        self.columns.iter().chain(self.flattened).chain(self.extras)
    }

    /// A tag can be a plan, and abroad the wearer can be a day ahead.
    pub fn possible_days(self, today: Date) -> Days {
        let has_plans = matches!(self.dating, Dating::Span { .. });
        Days {
            first: EARLIEST_DAY,
            last: if has_plans {
                today.saturating_add(10.years())
            } else {
                shift(today, 2)
            },
        }
    }
}

/// The values of a row, and why any are missing.
#[derive(Default)]
pub struct Row {
    pub fields: Fields,
    pub flaws: Vec<(Flaw, Outcome)>,
    /// Whether it ends before the header does.
    pub lacks_last_cells: bool,
}

impl Row {
    pub fn fatal_flaw(&self) -> Option<&Flaw> {
        self.flaws
            .iter()
            .find(|(_, outcome)| *outcome == Outcome::RowSkipped)
            .map(|(flaw, _)| flaw)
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

pub struct RowReader {
    pub shape: Shape,
    pub spelling: Spelling,
}

impl RowReader {
    /// Adds the value of `column` to `row`. It has several cells if the header has its name more
    /// than once.
    pub fn add_field<'a>(
        &self,
        row: &mut Row,
        column: &Column,
        cells: impl Iterator<Item = &'a str>,
        place: Place,
    ) -> Result<(), Stop> {
        let mut value = Value::Null;
        for cell in cells {
            match self.spelling.read(column.kind, cell) {
                Ok(Value::Null) => {}
                Ok(other) if !value.is_null() && other != value => {
                    return self.add_unreadable(
                        row,
                        column,
                        cell,
                        "differs from another column of that name",
                    );
                }
                Ok(read) => value = read,
                Err(Misread::Unreadable(cause)) => {
                    return self.add_unreadable(row, column, cell, cause);
                }
                Err(Misread::Ambiguous(cause)) => {
                    let flaw = Flaw::of_cell(column.title(), cell, cause);
                    return Err(Stop::File(Fault::Ambiguous(flaw.describe(place))));
                }
                Err(Misread::TooDeep) => {
                    let excess =
                        format!("{place} has a value nested over {} deep", limits::NESTING);
                    return Err(Stop::File(Fault::Limit(excess)));
                }
            }
        }
        row.fields.push((column.field, value));
        Ok(())
    }

    pub fn add_unreadable(
        &self,
        row: &mut Row,
        column: &Column,
        cell: &str,
        cause: &'static str,
    ) -> Result<(), Stop> {
        let flaw = Flaw::of_cell(column.title(), cell, cause);
        if column.field == self.shape.key {
            return Err(Stop::Row(flaw));
        }
        let outcome = if ESSENTIAL.contains(&column.field) {
            Outcome::RowSkipped
        } else {
            Outcome::CellEmptied
        };
        row.flaws.push((flaw, outcome));
        row.fields.push((column.field, Value::Null));
        Ok(())
    }

    pub fn date(&self, row: &Row) -> Result<Dated, Stop> {
        let key = row
            .fields
            .iter()
            .find(|(field, _)| *field == self.shape.key)
            .and_then(|(_, value)| value.as_str());
        let flaw = |cause| {
            Stop::Row(Flaw::of_cell(
                self.shape.key,
                key.unwrap_or_default(),
                cause,
            ))
        };
        let key = key.ok_or_else(|| flaw("is empty"))?;
        let (day, instant) = match self.shape.dating {
            Dating::Undated => {
                return Ok(Dated {
                    day: None,
                    instant: None,
                });
            }
            Dating::Instant => {
                let instant = key.parse::<Timestamp>().ok();
                (
                    instant.map(|instant| Offset::UTC.to_datetime(instant).date()),
                    instant,
                )
            }
            _ => (key.parse().ok(), None),
        };
        match day.filter(|day| self.spelling.is_possible(*day)) {
            Some(day) => Ok(Dated {
                day: Some(day),
                instant,
            }),
            None => Err(flaw("is before any ring was made, or in the future")),
        }
    }
}
