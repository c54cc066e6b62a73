//! Finds a file's header under any title, and with it the separator and the place of each column.

use std::collections::BTreeMap;
use std::io::{BufRead, Read};

use super::column::Column;
use super::splitter::{Record, Splitter};
use super::{Shape, squashed};
use crate::formats::{Fault, limits};

pub const SEPARATORS: [u8; 4] = *b";,\t|";

/// Columns that a file has, in the API's order, each with its places. Nearly always there is one.
pub type Picks = Vec<(&'static Column, Vec<usize>)>;

/// A line that may be a header, cut at one separator.
pub struct Heading {
    /// It has no picks yet.
    header: Header,
    titles: Vec<String>,
    /// By the squashed title.
    places: BTreeMap<String, Vec<usize>>,
}

pub struct Header {
    pub width: usize,
    pub picks: Picks,
    /// The names that no column has.
    pub unread: Vec<String>,
    /// Whether the file ends with it, and no line end.
    pub is_open_ended: bool,
    pub splitter: Splitter,
    /// For the cells of a line that is wrapped in quotes.
    inner: Splitter,
    /// Set if a spreadsheet has cut the lines at another separator, and saved the pieces as cells.
    outer: Option<(u8, Splitter)>,
}

impl Heading {
    fn read(line: &[u8], number: u64, separator: u8) -> Result<Self, Fault> {
        let is_open_ended = !line.ends_with(b"\n");
        let line = line.strip_suffix(b"\n").unwrap_or(line);
        let outer = line
            .last()
            .filter(|last| SEPARATORS.contains(last) && **last != separator);
        let mut pieces = line
            .split(|byte| *byte == separator)
            .skip(1)
            .filter(|piece| !piece.is_empty())
            .peekable();
        let is_spaced = pieces.peek().is_some() && pieces.all(|piece| piece[0] == b' ');
        let mut header = Header {
            width: 0,
            picks: Vec::new(),
            unread: Vec::new(),
            is_open_ended,
            splitter: Splitter::new(separator, is_spaced),
            inner: Splitter::new(separator, is_spaced),
            outer: outer.map(|outer| (*outer, Splitter::new(*outer, false))),
        };
        let record = header.inner.split(line)?;
        let record = header.unwrapped(&record)?.unwrap_or(record);
        header.width = record.width();
        header.splitter.line = number + 1;
        let titles: Vec<String> = (0..record.width())
            .map(|place| record.cell(place).trim().to_owned())
            .collect();
        let mut places: BTreeMap<String, Vec<usize>> = BTreeMap::new();
        for (place, title) in titles.iter().enumerate() {
            places.entry(squashed(title)).or_default().push(place);
        }
        Ok(Self {
            header,
            titles,
            places,
        })
    }

    /// The number of its titles that are not blank.
    pub fn count(&self) -> usize {
        self.titles.iter().filter(|title| !title.is_empty()).count()
    }

    pub fn picks(&self, columns: impl IntoIterator<Item = &'static Column>) -> Picks {
        let pick = |column: &'static Column| {
            let mut places: Vec<usize> = column
                .names()
                .filter_map(|name| self.places.get(&name))
                .flatten()
                .copied()
                .collect();
            places.sort_unstable();
            places.dedup();
            (!places.is_empty()).then_some((column, places))
        };
        columns.into_iter().filter_map(pick).collect()
    }

    pub fn into_header(self, shape: Shape) -> Header {
        let picks = self.picks(shape.all_columns());
        let is_read = |place: usize| picks.iter().any(|(_, places)| places.contains(&place));
        let unread = self
            .titles
            .into_iter()
            .enumerate()
            .filter(|(place, title)| !is_read(*place) && !title.is_empty());
        let unread = unread.map(|(_, title)| title).collect();
        Header {
            picks,
            unread,
            ..self.header
        }
    }
}

impl Header {
    /// Consumes `input` up to the first line that `judge` takes for a header, given the ways in
    /// which it can be cut.
    pub fn find<T>(
        input: &mut impl BufRead,
        mut judge: impl FnMut(Vec<Heading>) -> Result<Option<T>, Fault>,
    ) -> Result<Option<T>, Fault> {
        let mut is_blank = true;
        for number in 1..=limits::TITLE_LINES as u64 + 1 {
            let mut line = Vec::new();
            if input
                .take(limits::ROW_BYTES as u64)
                .read_until(b'\n', &mut line)?
                == 0
                && is_blank
            {
                return Err(Fault::Empty);
            }
            is_blank &= line.trim_ascii().is_empty();
            // A title that is past a limit is no header either.
            let separators = SEPARATORS
                .into_iter()
                .filter(|separator| line.contains(separator));
            let headings =
                separators.filter_map(|separator| Heading::read(&line, number, separator).ok());
            if let Some(found) = judge(headings.collect())? {
                return Ok(Some(found));
            }
        }
        Ok(None)
    }

    /// The column of a row's last cell, if it is one that is read.
    pub fn last_column(&self) -> Option<&'static Column> {
        self.picks
            .iter()
            .find(|(_, places)| places.contains(&(self.width - 1)))
            .map(|(column, _)| *column)
    }

    pub fn has(&self, field: &str) -> bool {
        self.picks.iter().any(|(column, _)| column.field == field)
    }

    /// The cells that `record` was meant to have, if it is a whole line within quotes.
    pub fn unwrapped(&mut self, record: &Record) -> Result<Option<Record>, Fault> {
        let mut inner = if let Some((separator, outer)) = &mut self.outer {
            let pieces = outer.split(&record.raw)?;
            let pieces: Vec<&[u8]> = (0..pieces.filled())
                .map(|place| pieces.bytes(place))
                .collect();
            self.inner.split(&pieces.join(&*separator))?
        } else if record.raw.starts_with(b"\"") && record.filled() == 1 {
            self.inner.split(record.bytes(0))?
        } else if let ([b'"', bare @ .., b'"'], true) =
            (&record.raw[..], record.width() < self.width)
        {
            // Its own quotes were not doubled.
            match self.inner.split(bare)? {
                inner if inner.width() == self.width => inner,
                _ => return Ok(None),
            }
        } else {
            return Ok(None);
        };
        (inner.lines, inner.ending) = (record.lines, record.ending);
        Ok(Some(inner))
    }
}
