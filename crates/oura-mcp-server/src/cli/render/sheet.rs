//! The records of any number of replies as one CSV. The header must know every column, so they wait
//! in memory, as compressed lines of JSON. A million parsed records would take gigabytes, and API
//! data may not go to a file.

use std::io::{BufRead, BufReader, Write};

use flate2::Compression;
use flate2::read::DeflateDecoder;
use flate2::write::DeflateEncoder;
use serde_json::Value;

use super::grid::{Columns, Grid};
use super::spreadsheet;
use crate::cli::{Failure, terminal};

const ROWS_AT_ONCE: usize = 1_000;

pub struct Sheet {
    columns: Columns,
    lines: DeflateEncoder<Vec<u8>>,
}

impl Sheet {
    pub fn new() -> Self {
        Self {
            columns: Columns::default(),
            lines: DeflateEncoder::new(Vec::new(), Compression::fast()),
        }
    }

    pub fn add(&mut self, records: &[Value]) {
        let mut lines = Vec::new();
        // Writing to memory cannot fail.
        for record in records {
            self.columns.learn(record);
            let _ = writeln!(lines, "{record}");
        }
        let _ = self.lines.write_all(&lines);
    }

    pub fn print(self) -> Result<(), Failure> {
        let compressed = self.lines.finish().unwrap_or_default();
        let mut lines = BufReader::new(DeflateDecoder::new(&compressed[..]))
            .lines()
            .map_while(Result::ok)
            .peekable();
        if lines.peek().is_none() {
            terminal::warn("No records.");
        }
        let names = self.columns.names();
        terminal::write(&spreadsheet::header(&names))?;
        while lines.peek().is_some() {
            let records = lines
                .by_ref()
                .take(ROWS_AT_ONCE)
                .map(|line| serde_json::from_str(&line).unwrap_or_default());
            terminal::write(&spreadsheet::rows(&Grid::with_columns(
                names.clone(),
                &Vec::from_iter(records),
            )))?;
        }
        Ok(())
    }
}
