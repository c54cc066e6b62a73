//! Holds what has been read until every file has been, sorted by day and on disk, so that memory stays flat.

use std::collections::{BTreeMap, BTreeSet};

use jiff::civil::Date;
use oura_api::Collection;
use rusqlite::{Connection, params};

use super::{HistoryError, lines};
use crate::formats::Entry;

const BUFFER_BYTES: usize = 8 << 20;
/// One day of one collection. A day of heart rate at a sample every five seconds is 0.4 MiB.
pub(super) const DAY_BYTES: usize = 8 << 20;

/// What one file holds of one collection.
pub(super) struct Batch {
    id: i64,
    pub collection: &'static Collection,
    /// With the bytes of each.
    pub days: BTreeMap<Date, usize>,
    pub flawed: BTreeSet<Date>,
}

pub(super) struct Stage {
    connection: Connection,
    batches: i64,
    buffer: BTreeMap<(i64, Date), Vec<u8>>,
    buffered: usize,
}

impl Stage {
    pub fn new(connection: Connection) -> Result<Self, HistoryError> {
        connection
            .execute_batch("CREATE TABLE pieces (batch, day, lines); CREATE INDEX by_day ON pieces (batch, day)")?;
        Ok(Self { connection, batches: 0, buffer: BTreeMap::new(), buffered: 0 })
    }

    pub fn batch(&mut self, collection: &'static Collection) -> Batch {
        self.batches += 1;
        Batch { id: self.batches, collection, days: BTreeMap::new(), flawed: BTreeSet::new() }
    }

    /// Gives the bytes that the entry's day now has.
    pub fn add(&mut self, batch: &mut Batch, entry: Entry) -> Result<usize, HistoryError> {
        let day = entry.day.unwrap_or(lines::UNDATED);
        batch.flawed.extend(entry.is_flawed.then_some(day));
        let piece = self.buffer.entry((batch.id, day)).or_default();
        let before = piece.len();
        lines::write(entry, piece);
        let (added, bytes) = (piece.len() - before, batch.days.entry(day).or_default());
        (*bytes, self.buffered) = (*bytes + added, self.buffered + added);
        if self.buffered > BUFFER_BYTES {
            self.flush()?;
        }
        Ok(*bytes)
    }

    pub fn flush(&mut self) -> Result<(), HistoryError> {
        let mut insert = self.connection.prepare_cached("INSERT INTO pieces VALUES (?, ?, ?)")?;
        for ((batch, day), lines) in std::mem::take(&mut self.buffer) {
            insert.execute(params![batch, day.to_string(), lines])?;
        }
        self.buffered = 0;
        Ok(())
    }

    /// In the order of the file. Everything must have been flushed.
    pub fn lines(&self, batch: &Batch, day: Date) -> Result<String, HistoryError> {
        let mut select =
            self.connection.prepare_cached("SELECT lines FROM pieces WHERE batch = ? AND day = ? ORDER BY rowid")?;
        let pieces = select.query_map(params![batch.id, day.to_string()], |row| row.get::<_, Vec<u8>>(0))?;
        String::from_utf8(pieces.collect::<Result<Vec<_>, _>>()?.concat()).map_err(lines::damaged)
    }
}
