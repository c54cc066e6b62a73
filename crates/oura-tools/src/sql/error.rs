//! Why a query gave nothing, and what to do about it.

use oura_source::compute::Stopped;
use rusqlite::{Error, ErrorCode};

use super::limits::{MEMORY_MIB, SQL_BYTES, VALUE_BYTES};
use super::tables::{SCHEMA_URI, TABLES};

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
    #[error(
        "The query was stopped, as it took too long. Check that each join has a condition, or shorten the range."
    )]
    TooSlow,
    #[error(
        "The query needs over {MEMORY_MIB} MiB of memory, which it shares with any that run beside it. Shorten the range, \
         sort and join less, or use heart_rate_hours in place of heart_rate."
    )]
    TooMuchMemory,
    #[error(
        "A text or a row passes {VALUE_BYTES} bytes (fewer in a query with very many steps, or with slow text functions such as \
         unhex), or the query {SQL_BYTES}. Shorten it."
    )]
    TooLong,
    #[error("The result is too large to give whole. Shorten the range, or add a LIMIT.")]
    TooLarge,
    #[error("Not even the first row fits in a reply. Select fewer or shorter columns.")]
    NoRoom,
    /// Of a result that streams.
    #[error("{0}")]
    Unfinished(String),
}

impl From<Stopped> for QueryError {
    fn from(_: Stopped) -> Self {
        Self::TooSlow
    }
}

impl From<Error> for QueryError {
    fn from(error: Error) -> Self {
        let (code, message) = match error {
            Error::MultipleStatement => return Self::Several,
            Error::SqlInputError { error, msg, .. } => (Some(error.code), msg),
            Error::InvalidParameterCount(..) => (
                None,
                "it has a parameter; write the value in its place".to_owned(),
            ),
            other => (other.sqlite_error_code(), other.to_string()),
        };
        match code {
            Some(ErrorCode::AuthorizationForStatementDenied | ErrorCode::ReadOnly) => {
                Self::NotReading
            }
            _ if message.starts_with("not authorized") => Self::NotReading,
            Some(ErrorCode::OperationInterrupted) => Self::TooSlow,
            Some(ErrorCode::OutOfMemory) => Self::TooMuchMemory,
            Some(ErrorCode::TooBig) => Self::TooLong,
            _ => {
                let hint = match message.starts_with("no such table") {
                    true => format!(
                        "The tables are {}.",
                        TABLES.map(|table| table.name).join(", ")
                    ),
                    false => format!(
                        "For the columns, run SELECT sql FROM sqlite_schema, or read {SCHEMA_URI}."
                    ),
                };
                Self::Invalid(
                    message
                        .chars()
                        .take(200)
                        .map(|each| if each.is_control() { ' ' } else { each })
                        .collect(),
                    hint,
                )
            }
        }
    }
}
