//! Reads all of the history, to find damage that a call would meet only on the days that it
//! touches.

use serde::de::IgnoredAny;

use super::lines::damaged;
use super::schema::MIGRATIONS;
use super::{History, HistoryError};

impl History {
    /// SQLite checks its pages and indexes. It keeps no checksum of a text, so each document is
    /// parsed too.
    pub fn check(&self) -> Result<(), HistoryError> {
        let connection = self.connect(MIGRATIONS)?;
        let verdict: String =
            connection.query_row("PRAGMA integrity_check(1)", [], |row| row.get(0))?;
        if verdict != "ok" {
            return Err(damaged("SQLite's check of its pages fails"));
        }
        let mut select =
            connection.prepare("SELECT route, coalesce(brief, ''), lines FROM days")?;
        for row in select.query_map([], |row| <(String, String, String)>::try_from(row))? {
            let (route, brief, lines) = row?;
            if !brief
                .lines()
                .chain(lines.lines())
                .all(|line| serde_json::from_str::<IgnoredAny>(line).is_ok())
            {
                return Err(damaged(format!("a day of {route} cannot be read")));
            }
        }
        Ok(())
    }
}
