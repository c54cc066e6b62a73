//! The filled cells of a CSV or of one sheet of a workbook, before anything is made of them.

use std::ops::Range;

use jiff::civil::{Date, date};
use oura_core::Days;
use unicode_normalization::UnicodeNormalization;

use super::{Fault, limits};
use crate::formats::table::cell::Misread;
use crate::formats::table::cell::date::Orders;

/// A longer text is a note, and is cut.
const LONGEST_TEXT: usize = 1000;

/// All but `Text` come only from a workbook.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Cell<T> {
    Text(T),
    Number(f64),
    /// As it is shown: 45 for 45%.
    Percentage(f64),
    Date(Date),
    /// A formula that was saved without its result.
    Uncomputed,
    /// Such as `#DIV/0!`.
    Error,
    /// A number in a cell that is merged over several days.
    Merged,
}

pub(super) type Value<'a> = Cell<&'a str>;

impl<T> Cell<T> {
    fn map<U>(self, convert: impl FnOnce(T) -> U) -> Cell<U> {
        match self {
            Self::Text(text) => Cell::Text(convert(text)),
            Self::Number(number) => Cell::Number(number),
            Self::Percentage(number) => Cell::Percentage(number),
            Self::Date(date) => Cell::Date(date),
            Self::Uncomputed => Cell::Uncomputed,
            Self::Error => Cell::Error,
            Self::Merged => Cell::Merged,
        }
    }
}

impl Value<'_> {
    /// As a heading or in a message.
    pub fn shown(self) -> String {
        match self {
            Self::Text(text) => text.to_owned(),
            Self::Number(number) => number.to_string(),
            Self::Percentage(number) => format!("{number}%"),
            Self::Date(date) => date.to_string(),
            Self::Uncomputed | Self::Error => "a formula".to_owned(),
            Self::Merged => "a merged cell".to_owned(),
        }
    }
}

pub(super) struct Row {
    /// As a spreadsheet counts it, from 1.
    pub number: u64,
    /// The cells that a CSV has in it, filled or not. It is 0 in a workbook.
    pub width: usize,
    cells: Range<usize>,
}

#[derive(Default)]
pub(super) struct Sheet {
    /// Nothing for a CSV.
    pub name: Option<String>,
    /// Only those that have a filled cell.
    pub rows: Vec<Row>,
    /// Whether the last row ends the file with no line end, and so may have been cut short.
    pub is_open_ended: bool,
    pub separator: Option<u8>,
    /// Each with its column, and with a text as its place in `texts`.
    cells: Vec<(u32, Cell<[u32; 2]>)>,
    texts: String,
}

impl Sheet {
    pub fn named(name: &str) -> Self {
        Self {
            name: Some(name.to_owned()),
            ..Self::default()
        }
    }

    /// Cells come row by row, and from left to right. A text is trimmed, and is given one spelling
    /// where Unicode has two.
    #[inline]
    pub fn push(&mut self, number: u64, column: usize, value: Value) -> Result<(), Fault> {
        if let Cell::Text(text) = value {
            limits::check_cell(text.len())?;
            limits::check(
                self.texts.len(),
                limits::TEXT_BYTES,
                "bytes of text in its cells",
            )?;
        }
        let cell = value.map(|text| self.keep(text));
        if matches!(cell, Cell::Text([start, end]) if start == end) {
            return Ok(());
        }
        if self.rows.last().is_none_or(|row| row.number != number) {
            self.rows.push(Row {
                number,
                width: 0,
                cells: self.cells.len()..self.cells.len(),
            });
        }
        self.cells.push((column as u32, cell));
        if let Some(row) = self.rows.last_mut() {
            row.cells.end = self.cells.len();
        }
        limits::check(column + 1, limits::COLUMNS, "columns")?;
        limits::check(self.rows.len(), limits::ROWS, "rows")?;
        limits::check(self.cells.len(), limits::CELLS, "filled cells")
    }

    fn keep(&mut self, text: &str) -> [u32; 2] {
        let start = self.texts.len();
        if text.len() <= LONGEST_TEXT && text.bytes().all(|byte| (b' '..=b'~').contains(&byte)) {
            self.texts.push_str(text.trim_ascii());
        } else {
            self.texts.push_str(normalised(text).trim());
        }
        [start as u32, self.texts.len() as u32]
    }

    fn value(&self, cell: Cell<[u32; 2]>) -> Value<'_> {
        cell.map(|[start, end]| &self.texts[start as usize..end as usize])
    }

    /// Each with its column.
    pub fn cells(&self, row: &Row) -> impl DoubleEndedIterator<Item = (usize, Value<'_>)> {
        self.cells[row.cells.clone()]
            .iter()
            .map(|(column, cell)| (*column as usize, self.value(*cell)))
    }

    #[inline]
    pub fn get(&self, row: &Row, column: usize) -> Option<Value<'_>> {
        let cells = &self.cells[row.cells.clone()];
        let has_no_gap_before = cells
            .get(column)
            .is_some_and(|(own, _)| *own as usize == column);
        let place = match has_no_gap_before {
            true => column,
            false => cells
                .binary_search_by_key(&(column as u32), |(own, _)| *own)
                .ok()?,
        };
        Some(self.value(cells[place].1))
    }

    /// Empty, unless the cell holds text.
    pub fn text(&self, row: &Row, column: usize) -> &str {
        match self.get(row, column) {
            Some(Cell::Text(text)) => text,
            _ => "",
        }
    }

    pub fn cell_count(&self) -> usize {
        self.cells.len()
    }

    /// `places` count all cells, in the order in which they came.
    pub fn mark_uncomputed(&mut self, places: &[usize]) {
        for place in places {
            self.cells[*place].1 = Cell::Uncomputed;
        }
    }

    /// With no cells yet.
    pub fn like(&self) -> Self {
        Self {
            name: self.name.clone(),
            separator: self.separator,
            ..Self::default()
        }
    }

    pub fn values(&self) -> impl Iterator<Item = Value<'_>> {
        self.cells.iter().map(|(_, cell)| self.value(*cell))
    }
}

fn normalised(text: &str) -> String {
    let is_seen = |each: &char| {
        !matches!(
            each,
            '\u{200b}' | '\u{200e}' | '\u{200f}' | '\u{fe0f}' | '\u{feff}'
        )
    };
    let spaced = |each: char| if each.is_whitespace() { ' ' } else { each };
    let plain = text
        .trim()
        .chars()
        .take(LONGEST_TEXT)
        .filter(is_seen)
        .nfkc()
        .take(LONGEST_TEXT)
        .map(spaced);
    oura_core::sanitise::visible(&String::from_iter(plain))
}

/// Whether it is a date under any order of day and month.
pub(super) fn is_date(value: Value) -> bool {
    let any_day = Days {
        first: date(1900, 1, 1),
        last: date(2099, 12, 31),
    };
    match value {
        Cell::Date(_) => true,
        Cell::Text(text)
            if text.len() >= 6 && text.contains(|each: char| each.is_ascii_digit()) =>
        {
            match Orders::new(any_day).read(text) {
                Ok(day) => any_day.contains(day),
                Err(misread) => matches!(misread, Misread::Ambiguous(_)),
            }
        }
        _ => false,
    }
}
