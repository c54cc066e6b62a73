//! Runs one query that somebody else wrote. SQLite itself refuses all but reading: the text is never judged.

use std::collections::BTreeSet;
use std::sync::{Arc, Mutex, PoisonError};

use jiff::civil::Date;
use rusqlite::config::DbConfig;
use rusqlite::hooks::{AuthAction, AuthContext, Authorization};
use rusqlite::limits::Limit;
use rusqlite::types::ValueRef;
use rusqlite::{Connection, Error, ErrorCode, Statement};
use serde_json::Value;

use super::rows::Row;
use super::tables::{DAYS, HEART_RATE, SCHEMA_URI};
use super::{TABLES, Table, functions};
use crate::reply::{number, tokens};

/// For all of SQLite in this process. Five years of heart rate, with every column, take a third of it.
const MEMORY_MIB: usize = 256;
const SQL_BYTES: i32 = 20_000;
/// Of one text or row. Time is checked between steps, and one step on a longer text could take minutes.
const VALUE_BYTES: i32 = 100_000;
/// What a result may come to when no token budget cuts it first, counting each cell as `CELL_BYTES` and its text.
const RESULT_BYTES: usize = 1 << 30;
const CELL_BYTES: usize = 100;
const STEPS_BETWEEN_CHECKS: i32 = 100;

#[derive(Debug, thiserror::Error)]
pub enum QueryError {
    #[error(
        "Only reading is allowed: give one SELECT (or WITH, or PRAGMA table_info). Nothing can be changed, attached or \
         loaded."
    )]
    NotReading,
    #[error("Give one statement at a time.")]
    Several,
    #[error("SQLite refuses the query: {0}. {1}")]
    Invalid(String, String),
    #[error("The query was stopped, as it took too long. Check that each join has a condition, or shorten the range.")]
    TooSlow,
    #[error("The query needs over {MEMORY_MIB} MiB of memory. Shorten the range, or sort and join less.")]
    TooMuchMemory,
    #[error("A text or a row passes {VALUE_BYTES} bytes, or the query {SQL_BYTES}. Shorten it.")]
    TooLong,
    #[error("The result is too large to give whole. Shorten the range, or add a LIMIT.")]
    TooLarge,
    #[error("Not even the first row fits in a reply. Select fewer or shorter columns.")]
    NoRoom,
}

impl From<Error> for QueryError {
    fn from(error: Error) -> Self {
        let (code, message) = match error {
            Error::MultipleStatement => return Self::Several,
            Error::SqlInputError { error, msg, .. } => (Some(error.code), msg),
            Error::InvalidParameterCount(..) => (None, "it has a parameter; write the value in its place".to_owned()),
            other => (other.sqlite_error_code(), other.to_string()),
        };
        match code {
            Some(ErrorCode::AuthorizationForStatementDenied | ErrorCode::ReadOnly) => Self::NotReading,
            _ if message.starts_with("not authorized") => Self::NotReading,
            Some(ErrorCode::OperationInterrupted) => Self::TooSlow,
            Some(ErrorCode::OutOfMemory) => Self::TooMuchMemory,
            Some(ErrorCode::TooBig) => Self::TooLong,
            _ => {
                let hint = match message.starts_with("no such table") {
                    true => format!("The tables are {}.", TABLES.map(|table| table.name).join(", ")),
                    false => format!("For the columns, run SELECT sql FROM sqlite_schema, or read {SCHEMA_URI}."),
                };
                Self::Invalid(
                    message.chars().take(200).map(|each| if each.is_control() { ' ' } else { each }).collect(),
                    hint,
                )
            }
        }
    }
}

/// What a query can see.
pub struct Needs {
    pub tables: Vec<&'static Table>,
    /// Pairs of a table and a column.
    read: BTreeSet<(String, String)>,
    /// The words of the query, if it joins by the names of columns. SQLite does not report those as read.
    joining: Option<String>,
    /// Whether it may look samples up again and again.
    looks_up_samples: bool,
}

impl Needs {
    pub fn reads(&self, table: &Table, column: &str) -> bool {
        let is_shared =
            || self.tables.iter().any(|other| *other != table && other.column_names().any(|name| name == column));
        let may_join =
            |sql: &String| sql.contains(column) || (sql.contains("natural") && (*table != DAYS || is_shared()));
        self.read.contains(&(table.name.to_owned(), column.to_owned())) || self.joining.as_ref().is_some_and(may_join)
    }

    /// Fails if `sql` is not one sound statement that only reads.
    pub fn of(sql: &str, today: Date) -> Result<Self, QueryError> {
        let (mut database, words) = (Database::new(&TABLES, today)?, sql.to_ascii_lowercase());
        let read = database.restrict()?;
        database.prepare(sql)?;
        let read = std::mem::take(&mut *read.lock().unwrap_or_else(PoisonError::into_inner));
        let mut tables = Vec::new();
        // A word may be an alias or in a string, so the test is whether the query does without the table.
        for table in TABLES.into_iter().filter(|table| words.contains(table.name)) {
            let others: Vec<&Table> = TABLES.into_iter().filter(|other| *other != table).collect();
            tables.extend(Database::new(&others, today)?.prepare(sql).is_err().then_some(table));
        }
        let looks_up_samples =
            tables.len() > 1 || words.matches(HEART_RATE.name).count() > 1 || words.matches("select").count() > 1;
        Ok(Self {
            tables,
            read,
            looks_up_samples,
            joining: (words.contains("using") || words.contains("natural")).then_some(words),
        })
    }
}

/// How much a result may take.
pub struct Room {
    pub tokens: usize,
    /// Asked again and again while the query runs.
    pub is_out_of_time: Box<dyn FnMut() -> bool + Send>,
}

pub struct Outcome {
    pub columns: Vec<String>,
    pub rows: Vec<Value>,
    pub is_truncated: bool,
}

type Reads = Arc<Mutex<BTreeSet<(String, String)>>>;

pub struct Database(Connection);

impl Database {
    pub fn new(tables: &[&Table], today: Date) -> Result<Self, QueryError> {
        let connection = Connection::open_in_memory()?;
        // Without `temp_store`, a large sort would spill API data to a file.
        connection
            .execute_batch(&format!("PRAGMA temp_store = MEMORY; PRAGMA hard_heap_limit = {}", MEMORY_MIB << 20))?;
        // Otherwise an unknown "column" is a string, whose average is 0.
        connection.set_db_config(DbConfig::SQLITE_DBCONFIG_DQS_DML, false)?;
        tables.iter().try_for_each(|table| connection.execute_batch(&table.definition()))?;
        functions::add(&connection, today)?;
        Ok(Self(connection))
    }

    pub fn insert(&mut self, table: &Table, rows: impl IntoIterator<Item = Row>) -> Result<(), QueryError> {
        let (places, transaction) = (vec!["?"; table.columns().count()].join(", "), self.0.transaction()?);
        let mut insert = transaction.prepare(&format!("INSERT INTO {} VALUES ({places})", table.name))?;
        rows.into_iter().try_for_each(|row| insert.execute(rusqlite::params_from_iter(row)).map(drop))?;
        drop(insert);
        Ok(transaction.commit()?)
    }

    /// SQLite makes its own indexes for joins on equal values, but not for subqueries or the samples between two times.
    /// This comes before the rows, which are in order and so need no sorting.
    pub fn index_samples(&self, needs: &Needs) -> Result<(), QueryError> {
        let is_wanted = |column: &&str| needs.looks_up_samples && needs.reads(&HEART_RATE, column);
        for column in ["day", "time_local", "time_utc"].into_iter().filter(is_wanted) {
            self.0.execute_batch(&format!("CREATE INDEX by_{column} ON heart_rate ({column})"))?;
        }
        Ok(())
    }

    /// From here on nothing but reading compiles. Gives the columns that statements read.
    fn restrict(&mut self) -> Result<Reads, Error> {
        self.0.pragma_update(None, "query_only", true)?;
        for (limit, most) in [
            (Limit::SQLITE_LIMIT_ATTACHED, 0),
            (Limit::SQLITE_LIMIT_SQL_LENGTH, SQL_BYTES),
            (Limit::SQLITE_LIMIT_LENGTH, VALUE_BYTES),
            (Limit::SQLITE_LIMIT_COLUMN, 200),
            (Limit::SQLITE_LIMIT_EXPR_DEPTH, 200),
            (Limit::SQLITE_LIMIT_PARSER_DEPTH, 300),
            (Limit::SQLITE_LIMIT_COMPOUND_SELECT, 200),
            (Limit::SQLITE_LIMIT_VDBE_OP, 100_000),
            (Limit::SQLITE_LIMIT_LIKE_PATTERN_LENGTH, 200),
        ] {
            self.0.set_limit(limit, most)?;
        }
        let reads = Reads::default();
        let noted = reads.clone();
        self.0.authorizer(Some(move |context: AuthContext<'_>| {
            let is_allowed = match context.action {
                AuthAction::Read { table_name, column_name } => {
                    let mut noted = noted.lock().unwrap_or_else(PoisonError::into_inner);
                    noted.insert((table_name.to_owned(), column_name.to_owned()));
                    true
                }
                AuthAction::Select | AuthAction::Recursive => true,
                AuthAction::Function { function_name } => {
                    !["load_extension", "fts3_tokenizer"].contains(&function_name)
                }
                AuthAction::Pragma { pragma_name, .. } => ["table_info", "table_xinfo", "table_list"]
                    .iter()
                    .any(|name| name.eq_ignore_ascii_case(pragma_name)),
                _ => false,
            };
            if is_allowed { Authorization::Allow } else { Authorization::Deny }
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
            _ if !statement.readonly() || statement.column_count() == 0 => Err(QueryError::NotReading),
            0 => Ok(statement),
            count => Err(Error::InvalidParameterCount(0, count).into()),
        }
    }

    pub fn run(mut self, sql: &str, room: Room) -> Result<Outcome, QueryError> {
        self.restrict()?;
        self.0.progress_handler(STEPS_BETWEEN_CHECKS, Some(room.is_out_of_time))?;
        let mut statement = self.prepare(sql)?;
        let columns: Vec<String> = statement.column_names().map(str::to_owned).collect();
        let (mut cursor, mut rows, mut bytes) = (statement.query([])?, Vec::new(), 0);
        let mut spent = tokens(&columns.clone().into());
        if spent > room.tokens {
            return Err(QueryError::NoRoom);
        }
        while let Some(found) = cursor.next()? {
            let cells: Vec<Value> =
                (0..columns.len()).map(|place| found.get_ref(place).map_or(Value::Null, json)).collect();
            bytes += cells.iter().map(|cell| CELL_BYTES + cell.as_str().map_or(0, str::len)).sum::<usize>();
            let row = Value::from(cells);
            spent += if room.tokens == usize::MAX { 0 } else { tokens(&row) + 1 };
            if spent > room.tokens && rows.is_empty() {
                return Err(QueryError::NoRoom);
            } else if spent > room.tokens {
                return Ok(Outcome { columns, rows, is_truncated: true });
            } else if bytes > RESULT_BYTES {
                return Err(QueryError::TooLarge);
            }
            rows.push(row);
        }
        Ok(Outcome { columns, rows, is_truncated: false })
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
        ValueRef::Blob(bytes) => bytes.iter().map(|byte| format!("{byte:02X}")).collect::<String>().into(),
    }
}
