//! Runs one query that somebody else wrote. SQLite itself refuses all but reading: the text is
//! never judged.

use std::collections::BTreeSet;
use std::sync::Arc;

use oura_source::Clock;
use oura_source::compute::Job;
use parking_lot::Mutex;
use rusqlite::config::DbConfig;
use rusqlite::hooks::{AuthAction, AuthContext, Authorization};
use rusqlite::limits::Limit;
use rusqlite::types::ValueRef;
use rusqlite::{Connection, Error, OpenFlags, Statement};
use serde_json::Value;

use super::limits::{self, Cost, MEMORY_MIB};
use super::outcome::{Collector, Outcome};
use super::rows::Row;
use super::tables::Table;
use super::{QueryError, functions};
use crate::reply::number;

/// Pairs of a table and a column.
pub(super) type Reads = BTreeSet<(String, String)>;

pub(super) struct Database(pub(super) Connection);

impl Database {
    pub fn new(tables: &[&Table], clock: &Clock) -> Result<Self, QueryError> {
        // A sort cannot be stopped midway, and SQLite sorts in short runs only if it may keep them
        // in temporary files. Those of `memdb` are in memory, so no API data reaches the disk.
        let connection =
            Connection::open_with_flags_and_vfs(":memory:", OpenFlags::default(), "memdb")?;
        connection.execute_batch(&format!(
            "PRAGMA temp_store = FILE; PRAGMA journal_mode = OFF; PRAGMA hard_heap_limit = {}",
            MEMORY_MIB << 20
        ))?;
        // Otherwise an unknown "column" is a string, whose average is 0.
        connection.set_db_config(DbConfig::SQLITE_DBCONFIG_DQS_DML, false)?;
        tables
            .iter()
            .try_for_each(|table| connection.execute_batch(&table.definition()))?;
        functions::add(&connection, clock)?;
        Ok(Self(connection))
    }

    pub fn insert(&mut self, table: &Table, rows: &[Row]) -> Result<(), QueryError> {
        let places = vec!["?"; table.columns().count()].join(", ");
        let transaction = self.0.transaction()?;
        let mut insert =
            transaction.prepare(&format!("INSERT INTO {} VALUES ({places})", table.name))?;
        rows.iter()
            .try_for_each(|row| insert.execute(rusqlite::params_from_iter(row)).map(drop))?;
        drop(insert);
        Ok(transaction.commit()?)
    }

    /// Gives the columns that `sql` reads, without running it.
    pub fn compile(mut self, sql: &str, job: &Job) -> Result<Reads, QueryError> {
        let reads = self.restrict(job)?;
        self.prepare(sql)?;
        Ok(std::mem::take(&mut *reads.lock()))
    }

    pub fn run(
        mut self,
        sql: &str,
        mut collector: Collector,
        job: &Job,
    ) -> Result<Outcome, QueryError> {
        self.restrict(job)?;
        let is_only_listed = self.prepare(sql)?.is_explain() != 0;
        let cost = if is_only_listed {
            Cost::default()
        } else {
            Cost::of(&self.0, sql)?
        };
        let (stopwatch, job) = (collector.stopwatch(), job.clone());
        let is_to_stop = move || job.checkpoint().is_err() || stopwatch.has_run_out(&job);
        self.0
            .progress_handler(cost.steps_between_checks(), Some(is_to_stop))?;
        let mut statement = self.prepare(sql)?;
        self.0
            .set_limit(Limit::SQLITE_LIMIT_LENGTH, cost.longest_value())?;

        let width = statement.column_count();
        collector.begin(statement.column_names().map(str::to_owned).collect())?;
        let mut cursor = statement.query([])?;
        while let Some(found) = cursor
            .next()
            .map_err(|error| collector.explain(error.into()))?
        {
            let row = (0..width).map(|place| found.get_ref(place).map_or(Value::Null, json));
            if collector.add(row.collect())?.is_break() {
                break;
            }
        }
        Ok(collector.finish())
    }

    /// From here on nothing but reading compiles, and `job` can stop the compiling. Gives the
    /// columns that are read.
    fn restrict(&mut self, job: &Job) -> Result<Arc<Mutex<Reads>>, QueryError> {
        job.checkpoint()?;
        self.0.pragma_update(None, "query_only", true)?;
        limits::set(&self.0)?;
        let job = job.clone();
        self.0
            .progress_handler(100, Some(move || job.checkpoint().is_err()))?;
        let reads = Arc::<Mutex<Reads>>::default();
        let noted = reads.clone();
        self.0.authorizer(Some(move |context: AuthContext<'_>| {
            let is_allowed = match context.action {
                AuthAction::Read {
                    table_name,
                    column_name,
                } => {
                    let mut noted = noted.lock();
                    noted.insert((table_name.to_owned(), column_name.to_owned()));
                    true
                }
                AuthAction::Select | AuthAction::Recursive => true,
                AuthAction::Function { function_name } => {
                    !["load_extension", "fts3_tokenizer"].contains(&function_name)
                }
                AuthAction::Pragma { pragma_name, .. } => {
                    ["table_info", "table_xinfo", "table_list"]
                        .iter()
                        .any(|name| name.eq_ignore_ascii_case(pragma_name))
                }
                _ => false,
            };
            if is_allowed {
                Authorization::Allow
            } else {
                Authorization::Deny
            }
        }))?;
        Ok(reads)
    }

    fn prepare(&self, sql: &str) -> Result<Statement<'_>, QueryError> {
        // The authorizer hears of a VACUUM only once it runs.
        let statement = match self.0.prepare(sql) {
            Err(Error::Empty) => return Err(QueryError::NotReading),
            statement => statement?,
        };
        match statement.parameter_count() {
            _ if !statement.readonly() || statement.column_count() == 0 => {
                Err(QueryError::NotReading)
            }
            0 => Ok(statement),
            count => Err(Error::InvalidParameterCount(0, count).into()),
        }
    }
}

fn json(cell: ValueRef) -> Value {
    match cell {
        ValueRef::Null => Value::Null,
        ValueRef::Integer(whole) => whole.into(),
        // No reading of a ring has six decimals, and each further one costs tokens.
        ValueRef::Real(real) if real == 0.0 || (1e-3..1e9).contains(&real.abs()) => number(real, 6),
        ValueRef::Real(real) => real.into(),
        ValueRef::Text(text) => String::from_utf8_lossy(text).into(),
        ValueRef::Blob(bytes) => bytes
            .iter()
            .map(|byte| format!("{byte:02X}"))
            .collect::<String>()
            .into(),
    }
}
