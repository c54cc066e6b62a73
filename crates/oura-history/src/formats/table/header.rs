//! Finds a file's header under any title, and with it the separator and the place of each column.

use std::io::{BufRead, Read};

use super::column::Column;
use super::splitter::{Record, Splitter};
use crate::formats::names::squashed;
use crate::formats::{Fault, limits};

const SEPARATORS: [u8; 4] = *b";,\t|";

pub struct Header {
    pub width: usize,
    /// The columns that the file has, in the API's order, each with its places. Nearly always there is one.
    pub picks: Vec<(&'static Column, Vec<usize>)>,
    /// The names that no column has.
    pub unread: Vec<String>,
    pub splitter: Splitter,
    /// For the cells of a line that is wrapped in quotes.
    inner: Splitter,
    /// Set if a spreadsheet has cut the lines at another separator, and saved the pieces as cells.
    outer: Option<(u8, Splitter)>,
}

impl Header {
    /// Consumes `input` up to the first line that names `key` and another of `columns`.
    pub fn find(input: &mut impl BufRead, columns: &'static [Column], key: &'static str) -> Result<Self, Fault> {
        refuse_other_formats(input.fill_buf()?)?;
        let mut is_blank = true;
        for number in 1..=limits::TITLE_LINES as u64 + 1 {
            let mut line = Vec::new();
            if input.take(limits::ROW_BYTES as u64).read_until(b'\n', &mut line)? == 0 && is_blank {
                return Err(Fault::Empty);
            }
            is_blank &= line.trim_ascii().is_empty();
            // A title that is past a limit is no header either.
            let readings = SEPARATORS.into_iter().filter(|separator| line.contains(separator));
            let readings = readings.filter_map(|separator| Self::read(&line, separator, columns).ok());
            let has_key = |header: &Self| header.picks.iter().any(|(column, _)| column.field == key);
            let best = readings.filter(has_key).max_by_key(|header| header.picks.len());
            if let Some(mut header) = best.filter(|header| header.picks.len() > 1) {
                header.splitter.line = number + 1;
                return Ok(header);
            }
        }
        Err(Fault::NoHeader(key))
    }

    fn read(line: &[u8], separator: u8, columns: &'static [Column]) -> Result<Self, Fault> {
        let line = line.strip_suffix(b"\n").unwrap_or(line);
        let outer = line.last().filter(|last| SEPARATORS.contains(last) && **last != separator);
        let mut pieces = line.split(|byte| *byte == separator).skip(1).filter(|piece| !piece.is_empty()).peekable();
        let is_spaced = pieces.peek().is_some() && pieces.all(|piece| piece[0] == b' ');
        let mut header = Self {
            width: 0,
            picks: Vec::new(),
            unread: Vec::new(),
            splitter: Splitter::new(separator, is_spaced),
            inner: Splitter::new(separator, is_spaced),
            outer: outer.map(|outer| (*outer, Splitter::new(*outer, false))),
        };
        let record = header.inner.split(line)?;
        let record = header.unwrapped(&record)?.unwrap_or(record);
        let names: Vec<String> = (0..record.width()).map(|place| squashed(&record.cell(place))).collect();
        let places = |column: &Column| (0..names.len()).filter(|place| column.is_named(&names[*place])).collect();
        header.picks = columns.iter().map(|column| (column, places(column))).collect();
        header.picks.retain(|(_, places)| !places.is_empty());
        let is_unread = |place: &usize| header.picks.iter().all(|(_, places)| !places.contains(place));
        let unread = (0..names.len()).filter(is_unread).map(|place| record.cell(place).trim().to_owned());
        header.unread = unread.filter(|name| !name.is_empty()).collect();
        header.width = record.width();
        Ok(header)
    }

    /// The cells that `record` was meant to have, if it is a whole line within quotes.
    pub fn unwrapped(&mut self, record: &Record) -> Result<Option<Record>, Fault> {
        let mut inner = if let Some((separator, outer)) = &mut self.outer {
            let pieces = outer.split(&record.raw)?;
            let pieces: Vec<&[u8]> = (0..pieces.filled()).map(|place| pieces.bytes(place)).collect();
            self.inner.split(&pieces.join(&*separator))?
        } else if record.raw.starts_with(b"\"") && record.filled() == 1 {
            self.inner.split(record.bytes(0))?
        } else if let ([b'"', bare @ .., b'"'], true) = (&record.raw[..], record.width() < self.width) {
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

/// `start` is the first bytes of a file.
fn refuse_other_formats(start: &[u8]) -> Result<(), Fault> {
    let text = String::from_utf8_lossy(start);
    let has_key = |key: &str| text.contains(&format!("\"{key}\""));
    if start.starts_with(b"PK\x03\x04") {
        Err(Fault::Workbook)
    } else if start.iter().take(16).any(|byte| *byte == 0) {
        Err(Fault::NotText)
    } else if !text.trim_start().starts_with('{') {
        Ok(())
    } else if has_key("data") || has_key("next_token") {
        Err(Fault::ApiResponse)
    } else if ["summary_date", "sleep", "activity", "readiness"].into_iter().any(has_key) {
        Err(Fault::JsonExport)
    } else {
        Err(Fault::NotAnExport)
    }
}
