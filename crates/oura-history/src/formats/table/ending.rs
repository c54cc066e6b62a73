//! Tells a file that was cut short from one that ends with a total, a note, or merely no line end.

use std::collections::BTreeSet;

use super::cell::Kind;
use super::row::ESSENTIAL;
use super::splitter::{Ending, Record};
use super::{Column, Table};

/// So many rows show what a column's cells are like.
const TELLING_ROWS: usize = 4;
/// Longer cells are series and objects, which show by themselves whether they are whole.
const LONGEST_SAMPLE: usize = 64;
/// An id is at least this long, and the name of an activity is not.
const SHORTEST_ID: usize = 24;

/// The last cells of the first rows.
#[derive(Default)]
pub struct LastCells {
    texts: BTreeSet<String>,
    count: usize,
}

fn whole_digits(number: &str) -> usize {
    number
        .trim_start_matches('-')
        .bytes()
        .take_while(u8::is_ascii_digit)
        .count()
}

impl LastCells {
    pub fn learn(&mut self, cell: &str) {
        if cell.len() <= LONGEST_SAMPLE {
            self.texts.insert(cell.trim().to_owned());
            self.count += 1;
        }
    }

    /// Whether `text`, which can be read, is more like the start of such a cell than like a whole
    /// one.
    fn looks_cut(&self, column: &Column, text: &str) -> bool {
        let is_unusual = self.count >= TELLING_ROWS && !self.texts.contains(text);
        let mut others = self
            .texts
            .iter()
            .filter(|other| !other.is_empty())
            .peekable();
        match column.kind {
            // 2025-03-1 would be read as the first of March.
            Kind::Day
                if text.len() == 9 && text.find('-') == Some(4) && text.rfind('-') == Some(7) =>
            {
                true
            }
            _ if !is_unusual || others.peek().is_none() => false,
            Kind::Word | Kind::Name => {
                others.clone().any(|other| other.starts_with(text))
                    || others.all(|other| other.len() >= SHORTEST_ID && other.len() > text.len())
            }
            _ if text.is_empty() => ESSENTIAL.contains(&column.field),
            Kind::Number(_) | Kind::Average => self.is_too_short_a_number(text),
            _ => false,
        }
    }

    /// Whether `text` is only digits, and fewer than any of those cells has before its decimals.
    pub fn is_too_short_a_number(&self, text: &str) -> bool {
        let fewest = self
            .texts
            .iter()
            .map(|other| whole_digits(other))
            .filter(|digits| *digits > 0)
            .min();
        self.count >= TELLING_ROWS
            && text.bytes().all(|byte| byte.is_ascii_digit())
            && fewest > Some(text.len())
    }
}

impl Table<'_> {
    /// The column of the record's last cell, if the file ends within or right after that cell.
    pub(super) fn open_column(&self, record: &Record) -> Option<&'static Column> {
        let is_open = record.ending == Ending::FileEnd && record.width() == self.header.width;
        if is_open {
            self.header.last_column()
        } else {
            None
        }
    }

    /// The same, if the cell can be read and yet looks cut.
    pub(super) fn cut_column(&self, record: &Record) -> Option<&'static Column> {
        let column = self
            .open_column(record)
            .filter(|_| !record.raw.ends_with(b"\""))?;
        self.last_cells
            .looks_cut(column, record.cell(record.width() - 1).trim())
            .then_some(column)
    }

    /// Whether the file ends with this record, and within one of its cells.
    pub(super) fn breaks_off_in(&self, record: &Record) -> bool {
        let is_unreadable = |column: &Column| {
            self.reader
                .spelling
                .read(column.kind, record.cell(record.width() - 1))
                .is_err()
        };
        record.ending == Ending::OpenQuote
            || self.cut_column(record).is_some()
            || self.open_column(record).is_some_and(is_unreadable)
    }

    /// Whether a record that cannot be read is a total or a note, and so no loss.
    pub(super) fn is_aside(&self, record: &Record) -> bool {
        let is_filled = |place: &usize| !record.bytes(*place).trim_ascii().is_empty();
        let Some(first) = (0..record.width()).find(is_filled) else {
            return true;
        };
        let text = record.cell(first);
        let is_sentence = text.trim().contains(' ');
        let may_be_cut = record.ending != Ending::LineEnd && record.width() < self.header.width;
        let is_label = text.trim().starts_with(char::is_alphabetic)
            && (is_sentence || !(may_be_cut || text.contains(char::is_numeric)));
        let times = self.header.picks.iter().filter(|(column, _)| {
            column.field == self.reader.shape.key
                || matches!(column.kind, Kind::Moment | Kind::MomentOrTime)
        });
        is_label
            && !times
                .flat_map(|(_, places)| places)
                .any(|place| *place != first && is_filled(place))
    }
}
