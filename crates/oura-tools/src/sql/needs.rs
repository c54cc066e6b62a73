//! Which tables and columns a query reads, so that only those are loaded.

use oura_source::Clock;
use oura_source::compute::Job;

use super::QueryError;
use super::engine::{Database, Reads};
use super::tables::{DAYS, HEART_RATE, TABLES, Table};

/// What a query can see.
pub struct Needs {
    pub tables: Vec<&'static Table>,
    read: Reads,
    /// The words of the query, if it joins by the names of columns. SQLite does not report those as
    /// read.
    joining: Option<String>,
    /// Whether it may look samples up again and again.
    pub looks_up_samples: bool,
}

impl Needs {
    pub fn reads(&self, table: &Table, column: &str) -> bool {
        let is_shared = || {
            self.tables
                .iter()
                .any(|other| *other != table && other.column_names().any(|name| name == column))
        };
        let may_join = |sql: &String| {
            sql.contains(column) || (sql.contains("natural") && (*table != DAYS || is_shared()))
        };
        self.read
            .contains(&(table.name.to_owned(), column.to_owned()))
            || self.joining.as_ref().is_some_and(may_join)
    }

    /// Fails if `sql` is not one sound statement that only reads.
    pub fn of(sql: &str, clock: &Clock, job: &Job) -> Result<Self, QueryError> {
        let words = sql.to_ascii_lowercase();
        let named: Vec<&Table> = TABLES
            .into_iter()
            .filter(|table| words.contains(table.name))
            .collect();
        let read = Database::new(&named, clock)?.compile(sql, job)?;
        let mut tables = Vec::new();
        // A word may be an alias or in a string, so the test is whether the query does without the
        // table.
        for table in &named {
            let others: Vec<&Table> = named
                .iter()
                .copied()
                .filter(|other| other != table)
                .collect();
            match Database::new(&others, clock)?.compile(sql, job) {
                Ok(_) => {}
                Err(QueryError::Invalid(..)) => tables.push(*table),
                Err(other) => return Err(other),
            }
        }
        let looks_up_samples = tables.len() > 1
            || words.matches(HEART_RATE.name).count() > 1
            || words.matches("select").count() > 1;
        let joins_by_name = words.contains("using") || words.contains("natural");
        Ok(Self {
            tables,
            read,
            looks_up_samples,
            joining: joins_by_name.then_some(words),
        })
    }

    pub fn has(&self, table: &Table) -> bool {
        self.tables.contains(&table)
    }
}
