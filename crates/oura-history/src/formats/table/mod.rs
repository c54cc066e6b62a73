//! The one reader of tables: from bytes to dated rows of typed values, whatever the format. Its
//! memory does not grow with the file.

mod align;
pub mod cell;
mod column;
mod ending;
mod header;
mod row;
pub mod splitter;
pub mod text;

use std::collections::VecDeque;
use std::io::BufRead;

use jiff::civil::Date;
use jiff::fmt::temporal::Pieces;

use super::Fault;
use super::remarks::{Outcome, Place, Remarks};
use cell::Spelling;
pub use column::{Column, squashed};
pub use ending::LastCells;
pub use header::{Header, Heading, SEPARATORS};
pub use row::{Dated, Fields, Row, RowReader, Shape, Stop};
use splitter::{Ending, Record};

/// How far a file is read ahead to learn its spelling: over ten years of days.
const AHEAD_ROWS: usize = 4_000;
const AHEAD_BYTES: usize = 4 << 20;

pub struct Table<'a> {
    input: Box<dyn BufRead + 'a>,
    pub header: Header,
    reader: RowReader,
    last_cells: LastCells,
    ahead: VecDeque<Record>,
    record: Record,
    has_rows: bool,
    /// How many of the rows that were taken had fewer cells than the header.
    short_rows: usize,
    /// Set if the file looks cut short, should the latest row be its last.
    cut_at: Option<Place>,
    remarks: Remarks,
}

impl<'a> Table<'a> {
    /// `input` has been read as far as the header.
    pub fn new(input: impl BufRead + 'a, header: Header, shape: Shape, today: Date) -> Self {
        let is_header_cut = header.is_open_ended && header.last_column().is_none();
        let header_line = header.splitter.line - 1;
        Self {
            input: Box::new(input),
            header,
            reader: RowReader {
                shape,
                spelling: Spelling::new(shape.possible_days(today)),
            },
            last_cells: LastCells::default(),
            ahead: VecDeque::new(),
            record: Record::default(),
            has_rows: false,
            short_rows: 0,
            cut_at: is_header_cut.then_some(Place::Lines([header_line; 2])),
            remarks: Remarks::default(),
        }
    }

    /// Learns from the first rows how the file spells dates and numbers. This comes before any row
    /// is read.
    pub fn look_ahead(&mut self) -> Result<(), Fault> {
        let mut bytes = 0;
        while self.ahead.len() < AHEAD_ROWS && bytes < AHEAD_BYTES && self.advance()? {
            bytes += self.record.raw.len() + 8 * self.record.width();
            for (column, places) in self
                .header
                .picks
                .iter()
                .filter(|_| self.record.width() == self.header.width)
            {
                self.reader
                    .spelling
                    .learn(column.kind, self.record.cell(places[0]));
            }
            if self.record.ending == Ending::LineEnd {
                self.last_cells
                    .learn(self.record.cell(self.header.width - 1));
            }
            self.ahead.push_back(self.record.clone());
        }
        Ok(())
    }

    /// The readable rows among those that `look_ahead` saw. They are still to come.
    pub fn first_rows(&self) -> impl Iterator<Item = Row> {
        self.ahead
            .iter()
            .filter_map(|record| self.align(record).ok())
    }

    /// Moves to the next record that is neither blank nor the header again.
    fn advance(&mut self) -> Result<bool, Fault> {
        while self
            .header
            .splitter
            .next(&mut self.input, &mut self.record)?
        {
            if let Some(unwrapped) = self.header.unwrapped(&self.record)? {
                self.record = unwrapped;
            }
            let is_title = |(column, places): &(&Column, Vec<usize>)| {
                let cell = self.record.cell(places[0]);
                cell.len() < 64
                    && !cell.starts_with(char::is_numeric)
                    && column.is_named(&squashed(cell))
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
        let place = Place::Lines(self.record.lines);
        let is_short = self.record.width() < self.header.width;
        let mut looks_cut = self.breaks_off_in(&self.record);
        match self
            .align(&self.record)
            .and_then(|row| Ok((self.reader.date(&row)?, row)))
        {
            Ok((_, ref row)) if let Some(flaw) = row.fatal_flaw() => {
                self.lose_record();
                self.remarks.add(place, flaw, Outcome::RowSkipped);
            }
            Ok((dated, mut row)) => {
                looks_cut |= row.lacks_last_cells && self.short_rows == 0;
                self.short_rows += usize::from(is_short);
                self.has_rows = true;
                if let Some(day) = dated.day {
                    self.remarks.losses.note_readable_row(day);
                    self.remarks.losses.open_end = self
                        .open_column(&self.record)
                        .map(|column| (day, column.field));
                }
                take(dated, &mut row);
                row.flaws
                    .iter()
                    .for_each(|(flaw, outcome)| self.remarks.add(place, flaw, *outcome));
            }
            Err(Stop::Row(flaw)) if self.is_aside(&self.record) => {
                self.remarks.add(place, &flaw, Outcome::RowSkipped);
                return Ok(true);
            }
            Err(Stop::Row(flaw)) => {
                looks_cut |= is_short;
                self.lose_record();
                self.remarks.add(place, &flaw, Outcome::RowSkipped);
            }
            Err(Stop::File(fault)) => return Err(fault),
        }
        self.cut_at = looks_cut.then_some(place);
        Ok(true)
    }

    /// Notes the days that the record, which is skipped, may have been about: any that one of its
    /// cells names.
    fn lose_record(&mut self) {
        let (record, spelling) = (&self.record, &self.reader.spelling);
        let day_in = |place: usize| {
            let cell = record.cell(place);
            let in_own_spelling = || {
                spelling
                    .read(cell::Kind::Day, cell)
                    .ok()?
                    .as_str()?
                    .parse()
                    .ok()
            };
            let day = cell
                .trim()
                .get(..10)
                .and_then(|start| Pieces::parse(start).ok())
                .map(|pieces| pieces.date());
            day.or_else(in_own_spelling)
                .filter(|day| spelling.is_possible(*day))
        };
        let days: Vec<Date> = (0..record.width()).filter_map(day_in).collect();
        // A misplaced quote makes one record of several rows.
        if days.is_empty() || record.lines[1] > record.lines[0] {
            self.remarks.losses.lose_undated_rows();
        }
        days.into_iter()
            .for_each(|day| self.remarks.losses.lose_row_of(day));
    }

    /// Fails if there were rows, and not one could be read.
    pub fn finish(mut self) -> Result<Remarks, Fault> {
        self.remarks.unread_columns = self.header.unread;
        if let Some(place) = self.cut_at {
            self.remarks.break_off(place);
        }
        match self.remarks.first_skipped() {
            Some(first) if !self.has_rows => Err(Fault::NoRows(first.to_owned())),
            _ => Ok(self.remarks),
        }
    }
}
