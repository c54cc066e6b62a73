//! The one reader of tables: from bytes to dated rows of typed values, whatever the format. Its memory does not grow
//! with the file.

pub mod cell;
mod column;
mod header;
mod row;
mod splitter;
mod text;

use std::collections::VecDeque;
use std::io::{BufRead, Read};

use jiff::ToSpan;
use jiff::civil::Date;
use oura_analysis::{Days, shift};
use oura_api::{Dating, EARLIEST_DAY};

use super::Fault;
use super::names::squashed;
use super::remarks::{Outcome, Remarks};
use cell::Spelling;
pub use column::Column;
pub use header::Header;
use row::Stop;
pub use row::{Dated, Fields, Row};
use splitter::Record;

/// How far a file is read ahead to learn its spelling: over ten years of days.
const AHEAD_ROWS: usize = 4_000;
const AHEAD_BYTES: usize = 4 << 20;

/// What a format expects of its table.
#[derive(Clone, Copy)]
pub struct Shape {
    pub columns: &'static [Column],
    /// The field without which a row is nothing.
    pub key: &'static str,
    /// How that field places a row in time.
    pub dating: Dating,
}

pub struct Table<'a> {
    input: Box<dyn BufRead + 'a>,
    pub header: Header,
    shape: Shape,
    spelling: Spelling,
    ahead: VecDeque<Record>,
    record: Record,
    has_rows: bool,
    remarks: Remarks,
}

impl<'a> Table<'a> {
    /// Reads as far as the header.
    pub fn open(input: impl Read + 'a, shape: Shape, today: Date) -> Result<Self, Fault> {
        let mut input = Box::new(text::lines(input)?);
        let header = Header::find(&mut input, shape.columns, shape.key)?;
        // A tag can be a plan, and abroad the wearer can be a day ahead.
        let has_plans = matches!(shape.dating, Dating::Span { .. });
        let last = if has_plans { today.saturating_add(10.years()) } else { shift(today, 2) };
        Ok(Self {
            input,
            header,
            shape,
            spelling: Spelling::new(Days { first: EARLIEST_DAY, last }),
            ahead: VecDeque::new(),
            record: Record::default(),
            has_rows: false,
            remarks: Remarks::default(),
        })
    }

    /// Learns from the first rows how the file spells dates and numbers. This comes before any row is read.
    pub fn look_ahead(&mut self) -> Result<(), Fault> {
        let mut bytes = 0;
        while self.ahead.len() < AHEAD_ROWS && bytes < AHEAD_BYTES && self.advance()? {
            bytes += self.record.raw.len() + 8 * self.record.width();
            for (column, places) in self.header.picks.iter().filter(|_| self.record.width() == self.header.width) {
                self.spelling.learn(column.kind, &self.record.cell(places[0]));
            }
            self.ahead.push_back(self.record.clone());
        }
        Ok(())
    }

    /// The readable rows among those that `look_ahead` saw. They are still to come.
    pub fn first_rows(&self) -> impl Iterator<Item = Row> {
        self.ahead.iter().filter_map(|record| self.align(record).ok())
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

    /// Gives the next row to `take`, or remarks on why it cannot. Says whether there was a row.
    ///
    /// `take` may add flaws of its own to the row.
    pub fn next(&mut self, take: impl FnOnce(Dated, &mut Row)) -> Result<bool, Fault> {
        if let Some(record) = self.ahead.pop_front() {
            self.record = record;
        } else if !self.advance()? {
            return Ok(false);
        }
        let lines = self.record.lines;
        match self.align(&self.record).and_then(|row| Ok((self.date(&row)?, row))) {
            Ok((dated, ref row)) if let Some(flaw) = row.fatal_flaw() => {
                self.remarks.losses.days.extend(dated.day);
                self.remarks.add(lines, flaw, Outcome::RowSkipped);
            }
            Ok((dated, mut row)) => {
                self.has_rows = true;
                take(dated, &mut row);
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
    pub fn finish(mut self) -> Result<Remarks, Fault> {
        self.remarks.unread_columns = self.header.unread;
        match self.remarks.first_skipped() {
            Some(first) if !self.has_rows => Err(Fault::NoRows(first.to_owned())),
            _ => Ok(self.remarks),
        }
    }
}
