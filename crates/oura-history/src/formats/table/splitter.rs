//! Cuts CSV into cells. It drives `csv_core` itself, since `csv` would hold a cell of any length in
//! memory.

use std::io::BufRead;

use csv_core::{ReadFieldResult, ReaderBuilder, Terminator};

use crate::formats::{Fault, limits};

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Ending {
    #[default]
    LineEnd,
    /// The file ends here, and so may have been cut short.
    FileEnd,
    OpenQuote,
}

#[derive(Clone, Default)]
pub struct Record {
    /// Its first line and its last, counted from 1.
    pub lines: [u64; 2],
    pub ending: Ending,
    /// As it stands in the file.
    pub raw: Vec<u8>,
    text: Vec<u8>,
    ends: Vec<usize>,
}

impl Record {
    pub fn width(&self) -> usize {
        self.ends.len()
    }

    /// Empty past the last cell.
    pub fn bytes(&self, place: usize) -> &[u8] {
        let start = place
            .checked_sub(1)
            .and_then(|before| self.ends.get(before))
            .unwrap_or(&0);
        self.ends
            .get(place)
            .map_or(&[], |end| &self.text[*start..*end])
    }

    /// A record is cut from text at ASCII characters, so each cell is text too.
    pub fn cell(&self, place: usize) -> &str {
        str::from_utf8(self.bytes(place)).unwrap_or_default()
    }

    /// The number of cells up to the last that is not blank.
    pub fn filled(&self) -> usize {
        (0..self.width())
            .rfind(|place| !self.bytes(*place).trim_ascii().is_empty())
            .map_or(0, |last| last + 1)
    }
}

pub struct Splitter {
    core: csv_core::Reader,
    /// Whether a space follows each separator.
    is_spaced: bool,
    /// The line that comes next.
    pub line: u64,
    scratch: Vec<u8>,
}

impl Splitter {
    pub fn new(separator: u8, is_spaced: bool) -> Self {
        let core = ReaderBuilder::new()
            .delimiter(separator)
            .terminator(Terminator::Any(b'\n'))
            .build();
        Self {
            core,
            is_spaced,
            line: 1,
            scratch: vec![0; 16 << 10],
        }
    }

    /// The first record of `text`.
    pub fn split(&mut self, mut text: &[u8]) -> Result<Record, Fault> {
        let mut record = Record::default();
        self.next(&mut text, &mut record).map(|_| record)
    }

    /// Fills `record`, and says whether there was one.
    pub fn next(&mut self, input: &mut impl BufRead, record: &mut Record) -> Result<bool, Fault> {
        while input.fill_buf()?.first() == Some(&b'\n') {
            let blank = input
                .fill_buf()?
                .iter()
                .take_while(|byte| **byte == b'\n')
                .count();
            input.consume(blank);
            self.line += blank as u64;
        }
        if input.fill_buf()?.is_empty() {
            return Ok(false);
        }
        record.raw.clear();
        record.text.clear();
        record.ends.clear();
        let mut after_separator = false;
        record.ending = loop {
            let buffer = input.fill_buf()?;
            let is_end = buffer.is_empty();
            if std::mem::take(&mut after_separator)
                && self.is_spaced
                && buffer.first() == Some(&b' ')
            {
                record.raw.push(b' ');
                input.consume(1);
                continue;
            }
            // A line end that does not end the record shows that a quote is open.
            let (result, read, written) = self
                .core
                .read_field(if is_end { b"\n" } else { buffer }, &mut self.scratch);
            record.text.extend_from_slice(&self.scratch[..written]);
            if !is_end {
                record.raw.extend_from_slice(&buffer[..read]);
                input.consume(read);
            }
            self.check(record)?;
            match result {
                ReadFieldResult::Field { record_end } => {
                    record.ends.push(record.text.len());
                    if record_end {
                        break if is_end {
                            Ending::FileEnd
                        } else {
                            Ending::LineEnd
                        };
                    }
                    after_separator = true;
                }
                _ if is_end => {
                    record.ends.push(record.text.len());
                    self.core.reset();
                    break Ending::OpenQuote;
                }
                _ => {}
            }
        };
        record.raw.pop_if(|last| *last == b'\n');
        let inner = record.raw.iter().filter(|byte| **byte == b'\n').count() as u64;
        record.lines = [self.line, self.line + inner];
        self.line += inner + 1;
        Ok(true)
    }

    fn check(&self, record: &Record) -> Result<(), Fault> {
        let excess = if record.text.len() - record.ends.last().unwrap_or(&0) > limits::CELL_BYTES {
            format!(
                "a cell of over {} MiB, or a quote that is never closed",
                limits::CELL_BYTES >> 20
            )
        } else if record.raw.len() > limits::ROW_BYTES {
            format!("a row of over {} MiB", limits::ROW_BYTES >> 20)
        } else if record.width() >= limits::COLUMNS {
            format!("over {} cells", limits::COLUMNS)
        } else {
            return Ok(());
        };
        Err(Fault::Limit(format!("line {} has {excess}", self.line)))
    }
}
