//! The rows of the log, however a spreadsheet has saved them.

use std::collections::BTreeSet;

use jiff::Timestamp;
use jiff::civil::Date;
use oura_core::sanitise::undefused;
use oura_core::{Days, EARLIEST_DAY, shift};

use super::phrase::{implied_kind, is_of_a_night};
use crate::formats::table::cell::date::Orders;
use crate::journal::names::{is_unit, name_of};
use crate::journal::sheet::{Row, Sheet};
use crate::journal::{Fault, Today, csv, limits};

pub(super) const VERSION: u32 = 1;
pub(super) const HEADINGS: [&str; 10] = [
    "date",
    "end_date",
    "time",
    "name",
    "value",
    "unit",
    "kind",
    "note",
    "id",
    "logged_at",
];
/// The kinds of the rows that are no entries.
pub(super) const FORMAT: &str = "format";
pub(super) const UNDO: &str = "undo";
pub(super) const ONGOING: &str = "ongoing";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum EntryKind {
    /// A day without it is none.
    Habit,
    /// Likewise, and it is an outcome.
    Symptom,
    /// A day without it is unknown.
    Reading,
}

impl EntryKind {
    pub const ALL: [Self; 3] = [Self::Habit, Self::Symptom, Self::Reading];

    pub fn name(self) -> &'static str {
        match self {
            Self::Habit => "habit",
            Self::Symptom => "symptom",
            Self::Reading => "reading",
        }
    }

    pub fn named(name: &str) -> Option<Self> {
        Self::ALL
            .into_iter()
            .find(|kind| kind.name().eq_ignore_ascii_case(name))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum End {
    On(Date),
    /// Until a later entry of the same name.
    Ongoing,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Entry {
    pub name: String,
    pub value: Option<f64>,
    pub unit: String,
    pub kind: EntryKind,
    pub date: Date,
    pub end: End,
}

impl Entry {
    pub fn ends_an_ongoing_one(&self) -> bool {
        self.end == End::Ongoing || self.value == Some(0.0)
    }

    /// Neither none nor a bare yes.
    pub(super) fn has_an_amount(&self) -> bool {
        self.value.is_some_and(|value| value != 0.0)
    }

    /// The morning of the first night that it bears on, or tells of.
    pub fn night(&self) -> Date {
        shift(self.date, i64::from(!self.is_of_a_night()))
    }

    /// Whether it tells how the night went that ended on its date.
    pub fn is_of_a_night(&self) -> bool {
        is_of_a_night(&self.name)
    }

    /// Its name as a column has it.
    pub fn key(&self) -> String {
        name_of(&self.name)
    }

    /// Before any later entry ends it.
    pub fn days(&self, today: Date) -> Days {
        let last = match self.end {
            End::On(last) => last.min(today),
            End::Ongoing => today,
        };
        Days {
            first: self.date,
            last,
        }
    }
}

#[derive(Default)]
pub(super) struct Rows {
    /// Those that are not withdrawn, in the order in which they were logged, each with its call.
    pub entries: Vec<(String, Entry)>,
    /// Each with the name of its row.
    pub notes: Vec<(String, Date, String)>,
    /// The rows that could not be read: their numbers, their names, and their days if those could.
    pub unread: Vec<(u64, String, Option<Date>)>,
    pub ids: BTreeSet<String>,
    pub withdrawn: BTreeSet<String>,
    /// When each entry was made, whether or not it stands.
    pub times: Vec<Timestamp>,
    pub separator: Option<u8>,
    /// The column of each of the headings, and how many columns there are.
    pub columns: Option<([usize; 10], usize)>,
}

impl Rows {
    pub fn read(bytes: &[u8], today: &Today) -> Result<Self, Fault> {
        let sheet = match csv::read(bytes) {
            Err(Fault::Empty) => return Ok(Self::default()),
            sheet => sheet?,
        };
        let mut headers = sheet.rows.iter().enumerate().take(limits::TITLE_ROWS + 1);
        let (header, columns) = headers
            .find_map(|(place, row)| Some((place, columns_in(&sheet, row)?)))
            .ok_or_else(|| Fault::NotALog(HEADINGS.join(", ")))?;
        let cells = Vec::from_iter(
            sheet.rows[header + 1..]
                .iter()
                .map(|row| (row.number, columns.map(|column| sheet.text(row, column)))),
        );
        let mut rows = Self {
            separator: sheet.separator,
            columns: Some((columns, sheet.rows[header].width)),
            ..Self::default()
        };
        let mut orders = Orders::new(Days {
            first: EARLIEST_DAY,
            last: shift(today.date, 366),
        });
        for (_, [date, end, _, _, value, _, kind, _, id, _]) in &cells {
            orders.learn(date);
            orders.learn(end);
            if *kind == FORMAT && number(value).is_some_and(|version| version > VERSION.into()) {
                return Err(Fault::LaterLog);
            } else if *kind == UNDO && !id.is_empty() {
                rows.withdrawn.insert((*id).to_owned());
            }
        }
        let mut timed = Vec::new();
        for (row, [date, end, _, name, value, unit, kind, note, id, logged_at]) in cells {
            if [FORMAT, UNDO].contains(&kind) || [date, name] == ["", ""] {
                continue;
            }
            let time = logged_at.parse::<Timestamp>().ok();
            rows.times.extend(time);
            rows.ids.insert(id.to_owned());
            if rows.withdrawn.contains(id) {
                continue;
            }
            let (name, date) = (
                undefused(name),
                orders.read(date).ok().filter(|date| *date >= EARLIEST_DAY),
            );
            if let Some(date) = date.filter(|_| !note.is_empty()) {
                rows.notes.push((name_of(&name), date, undefused(note)));
            }
            if name.is_empty() && !note.is_empty() {
                continue;
            }
            match date.and_then(|date| entry(&orders, date, [end, &name, value, unit, kind])) {
                Some(entry) => timed.push((time.unwrap_or(Timestamp::MAX), id.to_owned(), entry)),
                None => rows.unread.push((row, name_of(&name), date)),
            }
        }
        // The owner may have sorted the rows, and a name keeps its first kind.
        timed.sort_by_key(|(time, ..)| *time);
        rows.entries = timed
            .into_iter()
            .map(|(_, id, entry)| (id, entry))
            .collect();
        Ok(rows)
    }
}

fn columns_in(sheet: &Sheet, row: &Row) -> Option<[usize; 10]> {
    let place = |heading: &str| {
        sheet
            .cells(row)
            .map(|(column, _)| column)
            .find(|column| name_of(sheet.text(row, *column)) == heading)
    };
    HEADINGS
        .map(place)
        .into_iter()
        .collect::<Option<Vec<usize>>>()?
        .try_into()
        .ok()
}

/// We write no mark between thousands, so a comma is a spreadsheet's mark for decimals.
fn number(text: &str) -> Option<f64> {
    text.replace(',', ".")
        .parse()
        .ok()
        .filter(|number: &f64| number.abs() < 1e11)
}

fn entry(orders: &Orders, date: Date, [end, name, value, unit, kind]: [&str; 5]) -> Option<Entry> {
    let end = match end {
        "" => End::On(date),
        _ if end.eq_ignore_ascii_case(ONGOING) => End::Ongoing,
        _ => End::On(orders.read(end).ok().filter(|last| *last >= date)?),
    };
    let value = if value.is_empty() {
        None
    } else {
        Some(number(value)?)
    };
    let kind = if kind.is_empty() {
        implied_kind(name, value, unit)
    } else {
        EntryKind::named(kind)?
    };
    let is_whole = !name_of(name).is_empty()
        && (unit.is_empty()
            || is_unit(unit)
            || unit.starts_with("out of ") && number(&unit[7..]).is_some());
    is_whole.then(|| Entry {
        name: name.to_owned(),
        value,
        unit: unit.to_owned(),
        kind,
        date,
        end,
    })
}
