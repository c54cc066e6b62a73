//! The wearer's linked journals as metrics. `oura-history` reads the files.

mod column;
mod files;
mod lookup;

use std::path::Path;
use std::sync::Arc;

use jiff::civil::Date;
use oura_analysis::{Metric, Records};
use oura_core::Days;
use oura_history::journal::{Fault, Link, LinksError, Notes, Reading};

pub use column::{Column, PREFIX, as_written};
pub use files::{Journals, today_of};
pub use lookup::{column_name, without_prefix};

/// A link, and what came of reading its file.
pub struct File {
    pub link: Link,
    pub reading: Result<Reading, Fault>,
}

impl File {
    /// Without its folders, which a model has no need of.
    pub fn name(&self) -> String {
        self.link
            .path
            .file_name()
            .unwrap_or_default()
            .to_string_lossy()
            .into_owned()
    }
}

/// Why a journal cannot be read.
#[derive(Clone, Debug)]
pub struct JournalFault {
    /// Nothing, if it is the list of links that cannot be read.
    pub file_name: Option<String>,
    /// As the reader gives it.
    pub cause: String,
    pub is_missing: bool,
}

/// All the journals together, as they stood when a call began.
#[derive(Clone, Default)]
pub struct Journal {
    pub files: Arc<[File]>,
    /// In the order of the files. No two have one name.
    pub columns: Vec<Arc<Column>>,
    pub links_error: Option<LinksError>,
    /// Whether the chat may add to the log.
    pub takes_entries: bool,
}

impl Journal {
    pub fn of(files: Vec<File>) -> Self {
        Self {
            columns: Column::all(&files).into_iter().map(Arc::new).collect(),
            files: files.into(),
            links_error: None,
            takes_entries: false,
        }
    }

    pub fn faults(&self) -> Vec<JournalFault> {
        let mut faults = Vec::new();
        if let Some(error) = &self.links_error {
            faults.push(JournalFault {
                file_name: None,
                cause: error.to_string(),
                is_missing: false,
            });
        }
        for file in self.files.iter() {
            if let Err(fault) = &file.reading {
                faults.push(JournalFault {
                    file_name: Some(file.name()),
                    cause: fault.to_string(),
                    is_missing: matches!(fault, Fault::Missing),
                });
            }
        }
        faults
    }

    pub fn only(&self, keep: impl Fn(&Column) -> bool) -> Self {
        Self {
            columns: self
                .columns
                .iter()
                .filter(|column| keep(column))
                .cloned()
                .collect(),
            ..self.clone()
        }
    }

    /// Those that have entries from the file at `path`.
    pub fn columns_from(&self, path: &Path) -> Vec<&Column> {
        let place = self.files.iter().position(|file| file.link.path == path);
        let columns = self.columns.iter().map(|column| &**column);
        columns
            .filter(|column| place.is_some_and(|place| column.files.contains(&place)))
            .collect()
    }

    pub fn column_of(&self, metric: &Metric) -> Option<&Column> {
        self.columns
            .iter()
            .find(|column| column.metric == metric)
            .map(|column| &**column)
    }

    /// From the first day of any column to the last.
    pub fn span(&self) -> Option<Days> {
        let noted = self
            .notes()
            .flat_map(|notes| &notes.texts)
            .map(|(day, _)| Days::single(*day));
        self.columns
            .iter()
            .filter_map(|column| column.span())
            .chain(noted)
            .reduce(Days::hull)
    }

    /// Those with any value in `days`. Of more than `most`, those with the fewest entries there
    /// give way.
    pub fn fullest(&self, days: Days, most: usize) -> Vec<&Column> {
        let counted = self
            .columns
            .iter()
            .enumerate()
            .map(|(place, column)| (column.entries(days), place));
        let mut counted = Vec::from_iter(counted.filter(|(entries, _)| *entries > 0));
        counted.sort_by_key(|(entries, _)| std::cmp::Reverse(*entries));
        counted.truncate(most);
        counted.sort_by_key(|(_, place)| *place);
        counted
            .into_iter()
            .map(|(_, place)| &*self.columns[place])
            .collect()
    }

    pub fn supply(&self, records: &mut Records) {
        for column in &self.columns {
            records.supply(column.metric.name, column.values.clone());
        }
    }

    /// The texts that the owner has asked to keep.
    pub fn notes(&self) -> impl Iterator<Item = &Notes> {
        let tables = self
            .files
            .iter()
            .flat_map(|file| &file.reading)
            .flat_map(|reading| &reading.tables);
        tables.flat_map(|table| &table.notes)
    }

    pub fn period_days(&self) -> Vec<Date> {
        self.columns
            .iter()
            .flat_map(|column| column.period_days())
            .collect()
    }
}
