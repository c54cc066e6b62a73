//! The format of the history file, and the steps from each version to the next.

use rusqlite::types::{Assign, FromSql, FromSqlResult, ValueRef};
use rusqlite::{Connection, ToSql};

use super::HistoryError;
use crate::formats::Rank;

/// "OURA", so that another program's database is never taken for ours.
const APPLICATION_ID: i32 = 0x4f55_5241;

/// Changes a draft, within its transaction.
pub(super) type Migration = fn(&Connection) -> rusqlite::Result<()>;

/// The step at index N leads from version N to N + 1. A released step is never edited.
pub(super) const MIGRATIONS: &[Migration] = &[|draft| draft.execute_batch(VERSION_1)];

const VERSION_1: &str = "
    CREATE TABLE days (
        route TEXT NOT NULL,
        day TEXT NOT NULL,            -- UTC for a time series; 1970-01-01 for rings
        from_trends INTEGER NOT NULL,
        is_unfinished INTEGER NOT NULL, -- 1 if the export was made before the day had ended
        export_end TEXT NOT NULL,     -- the last day of the export that this came from
        saved_us INTEGER NOT NULL,    -- when that export's file was saved
        brief TEXT,                   -- `lines` without their bulky fields, or null
        lines TEXT NOT NULL,          -- JSON Lines; empty for a day that an export covered and had nothing on
        PRIMARY KEY (route, day)
    );
    CREATE TABLE stretches (      -- derived from `days`
        route TEXT NOT NULL,
        kind TEXT NOT NULL,           -- full or trends: consecutive days; unfinished: one day; records: first to last
        first_day TEXT NOT NULL,
        last_day TEXT NOT NULL
    );";

/// A rank is stored in the column `from_trends`.
impl ToSql for Rank {
    fn to_sql(&self, from_trends: Assign) -> rusqlite::Result<()> {
        (*self == Self::Trends).to_sql(from_trends)
    }
}

impl FromSql for Rank {
    fn column_result(from_trends: ValueRef<'_>) -> FromSqlResult<Self> {
        Ok(if bool::column_result(from_trends)? {
            Self::Trends
        } else {
            Self::Full
        })
    }
}

/// The version of an existing file, which is no later than `migrations` lead to.
pub(super) fn version(
    connection: &Connection,
    migrations: &[Migration],
) -> Result<usize, HistoryError> {
    let read = |name| connection.pragma_query_value(None, name, |row| row.get::<_, i32>(0));
    match (
        read("application_id")?,
        usize::try_from(read("user_version")?),
    ) {
        (APPLICATION_ID, Ok(version)) if version > migrations.len() => {
            Err(HistoryError::TooNew(version))
        }
        (APPLICATION_ID, Ok(version @ 1..)) => Ok(version),
        _ => Err(HistoryError::Damaged(
            "it is not this program's database".to_owned(),
        )),
    }
}

pub(super) fn migrate(
    connection: &Connection,
    from: usize,
    migrations: &[Migration],
) -> Result<(), HistoryError> {
    migrations
        .iter()
        .skip(from)
        .try_for_each(|step| step(connection))?;
    connection.pragma_update(None, "application_id", APPLICATION_ID)?;
    Ok(connection.pragma_update(None, "user_version", migrations.len() as i64)?)
}
