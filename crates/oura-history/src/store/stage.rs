//! Holds what has been read until every file has been, sorted by day and on disk, so that memory
//! stays flat.

use std::collections::{BTreeMap, BTreeSet};

use jiff::civil::Date;
use oura_core::Collection;
use rusqlite::{Connection, params};

use super::{HistoryError, lines};
use crate::formats::Entry;

const TELLING_DAYS: usize = 3;
const BUFFER_BYTES: usize = 8 << 20;
/// One day of one collection. A day of heart rate at a sample every five seconds is 0.4 MiB.
pub(super) const DAY_BYTES: usize = 8 << 20;

/// What one file holds of one collection.
pub(super) struct Batch {
    id: i64,
    pub collection: &'static Collection,
    pub days: BTreeMap<Date, Size>,
    pub flawed: BTreeSet<Date>,
    /// The fields in which any document has a value.
    filled: Vec<&'static str>,
}

#[derive(Clone, Copy, Default)]
pub(super) struct Size {
    pub rows: u32,
    bytes: u32,
}

impl Batch {
    /// Whether the field is empty on every one of several days. Such a column was cleared, or never
    /// filled in.
    pub fn is_blank(&self, field: &str) -> bool {
        self.days.len() >= TELLING_DAYS && !self.filled.contains(&field)
    }
}

pub(super) struct Stage {
    connection: Connection,
    batches: i64,
    buffer: BTreeMap<(i64, Date), Vec<u8>>,
    buffered: usize,
}

impl Stage {
    pub fn new(connection: Connection) -> Result<Self, HistoryError> {
        connection.execute_batch(
            "CREATE TABLE pieces (batch, day, lines); CREATE INDEX by_day ON pieces (batch, day)",
        )?;
        Ok(Self {
            connection,
            batches: 0,
            buffer: BTreeMap::new(),
            buffered: 0,
        })
    }

    pub fn batch(&mut self, collection: &'static Collection) -> Batch {
        self.batches += 1;
        Batch {
            id: self.batches,
            collection,
            days: BTreeMap::new(),
            flawed: BTreeSet::new(),
            filled: Vec::new(),
        }
    }

    /// Gives the bytes that the entry's day now has.
    pub fn add(&mut self, batch: &mut Batch, entry: Entry) -> Result<usize, HistoryError> {
        let day = entry.day.unwrap_or(lines::UNDATED);
        batch.flawed.extend(entry.is_flawed.then_some(day));
        for (field, value) in entry.fields.iter().filter(|_| entry.instant.is_none()) {
            if !value.is_null() && !batch.filled.contains(field) {
                batch.filled.push(field);
            }
        }
        let piece = self.buffer.entry((batch.id, day)).or_default();
        let before = piece.len();
        lines::write(entry, piece);
        let (added, size) = (piece.len() - before, batch.days.entry(day).or_default());
        size.rows += 1;
        size.bytes += added as u32;
        self.buffered += added;
        if self.buffered > BUFFER_BYTES {
            self.flush()?;
        }
        Ok(size.bytes as usize)
    }

    pub fn flush(&mut self) -> Result<(), HistoryError> {
        let mut insert = self
            .connection
            .prepare_cached("INSERT INTO pieces VALUES (?, ?, ?)")?;
        for ((batch, day), lines) in std::mem::take(&mut self.buffer) {
            insert.execute(params![batch, day.to_string(), lines])?;
        }
        self.buffered = 0;
        Ok(())
    }

    /// In the order of the file. Everything must have been flushed.
    pub fn lines(&self, batch: &Batch, day: Date) -> Result<String, HistoryError> {
        let mut select = self.connection.prepare_cached(
            "SELECT lines FROM pieces WHERE batch = ? AND day = ? ORDER BY rowid",
        )?;
        let pieces = select.query_map(params![batch.id, day.to_string()], |row| {
            row.get::<_, Vec<u8>>(0)
        })?;
        String::from_utf8(pieces.collect::<Result<Vec<_>, _>>()?.concat()).map_err(lines::damaged)
    }
}
