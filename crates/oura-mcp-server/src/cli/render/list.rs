//! A list that was read to its end, reply by reply, as one table or one CSV.

use oura_tools::reply::{ListReply, Pick};
use serde_json::Value;

use super::grid::Grid;
use super::sheet::Sheet;
use super::table;
use crate::cli::{Failure, terminal};

pub struct WholeList {
    records: Records,
    notes: Vec<String>,
    /// A sentence for each route that failed.
    unavailable: Vec<(String, String)>,
}

enum Records {
    Table(&'static [Pick], Vec<Value>),
    Csv(Box<Sheet>),
}

impl WholeList {
    pub fn for_terminal() -> Self {
        Self::of(Records::Table(&[], Vec::new()))
    }

    pub fn for_spreadsheet() -> Self {
        Self::of(Records::Csv(Box::new(Sheet::new())))
    }

    fn of(records: Records) -> Self {
        Self {
            records,
            notes: Vec::new(),
            unavailable: Vec::new(),
        }
    }

    pub fn add(&mut self, mut reply: ListReply) {
        for note in reply.lasting_notes() {
            if !self.notes.contains(note) {
                self.notes.push(note.clone());
            }
        }
        for (route, reason) in reply
            .fields
            .unavailable
            .into_iter()
            .flat_map(|routes| routes.0)
        {
            if !self.unavailable.iter().any(|(known, _)| *known == route) {
                self.unavailable.push((route, reason));
            }
        }
        match &mut self.records {
            Records::Table(columns, records) => {
                *columns = reply.terminal_columns;
                records.append(&mut reply.data);
            }
            Records::Csv(sheet) => sheet.add(&reply.data),
        }
    }

    pub fn print(self) -> Result<(), Failure> {
        let unavailable = self
            .unavailable
            .iter()
            .map(|(route, reason)| format!("{route} is unavailable. {reason}"));
        let mut remarks = self.notes.into_iter().chain(unavailable);
        match self.records {
            Records::Table(columns, records) => {
                terminal::say(&table::rows(columns, &Grid::new(&records)))?;
                remarks.try_for_each(|remark| terminal::say(&remark))
            }
            Records::Csv(sheet) => {
                remarks.for_each(|remark| terminal::warn(&remark));
                sheet.print()
            }
        }
    }
}
