//! The records of any number of replies as one CSV. They wait as text, since the header must know every column and a
//! million parsed records would take gigabytes.

use serde_json::Value;

use super::grid::{Columns, Grid};
use super::{Failure, spreadsheet, terminal};

const ROWS_AT_ONCE: usize = 1_000;

#[derive(Default)]
pub(super) struct Sheet {
    columns: Columns,
    records: Vec<Box<str>>,
}

impl Sheet {
    pub fn add(&mut self, records: &[Value]) {
        records.iter().for_each(|record| self.columns.learn(record));
        self.records.extend(records.iter().map(|record| record.to_string().into()));
    }

    pub fn print(self) -> Result<(), Failure> {
        if self.records.is_empty() {
            terminal::warn("No records.");
        }
        let names = self.columns.names();
        terminal::write(&spreadsheet::header(&names))?;
        for texts in self.records.chunks(ROWS_AT_ONCE) {
            let records: Vec<Value> = texts.iter().map(|text| serde_json::from_str(text).unwrap_or_default()).collect();
            terminal::write(&spreadsheet::rows(&Grid::with_columns(names.clone(), &records)))?;
        }
        Ok(())
    }
}
