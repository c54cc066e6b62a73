//! Where the rows of a query go: into a reply as far as they fit, or through a sink as they come.

use std::ops::ControlFlow;
use std::sync::Arc;
use std::time::{Duration, Instant};

use oura_source::compute::Job;
use parking_lot::Mutex;
use serde_json::Value;

use super::QueryError;
use crate::reply::{RowSink, Size};

/// Once its tables are loaded.
pub(super) const QUERY_TIME: Duration = Duration::from_secs(10);
/// What a result may come to when no token budget cuts it first, counting each cell as `CELL_BYTES`
/// and its text.
const RESULT_BYTES: usize = 1 << 30;
const CELL_BYTES: usize = 100;
/// What gathers before it goes to a sink. A query that fails sooner has written nothing.
const BATCH_BYTES: usize = 1 << 20;

#[derive(Default)]
pub(super) struct Outcome {
    pub columns: Vec<String>,
    /// Those after the ones that were streamed.
    pub rows: Vec<Vec<Value>>,
    pub streamed: usize,
    pub is_truncated: bool,
    /// The sink wanted no more.
    pub is_closed: bool,
}

/// The time that a query has left. Waiting does not count, whether for its turn or for a sink,
/// which may be a person reading.
#[derive(Clone)]
pub(super) struct Stopwatch(Arc<Mutex<Instant>>);

impl Stopwatch {
    pub fn has_run_out(&self, job: &Job) -> bool {
        Instant::now() >= *self.0.lock() + job.waited()
    }

    fn paused<T>(&self, wait: impl FnOnce() -> T) -> T {
        let started = Instant::now();
        let outcome = wait();
        *self.0.lock() += started.elapsed();
        outcome
    }
}

pub(super) struct Collector {
    outcome: Outcome,
    /// Nothing if there is no budget.
    room: Option<Size>,
    bytes: usize,
    sink: Option<RowSink>,
    stopwatch: Stopwatch,
}

impl Collector {
    pub fn new(room: Option<Size>, sink: Option<RowSink>) -> Self {
        let stopwatch = Stopwatch(Arc::new(Mutex::new(Instant::now() + QUERY_TIME)));
        Self {
            outcome: Outcome::default(),
            room,
            bytes: 0,
            sink,
            stopwatch,
        }
    }

    pub fn stopwatch(&self) -> Stopwatch {
        self.stopwatch.clone()
    }

    pub fn begin(&mut self, columns: Vec<String>) -> Result<(), QueryError> {
        if !self.spend(|| Size::of(&columns)) {
            return Err(QueryError::NoRoom);
        }
        self.outcome.columns = columns;
        Ok(())
    }

    /// Breaks once the reply is full, or the sink has had enough.
    pub fn add(&mut self, row: Vec<Value>) -> Result<ControlFlow<()>, QueryError> {
        if !self.spend(|| Size::of_item(&row)) {
            self.outcome.is_truncated = true;
            return if self.outcome.rows.is_empty() {
                Err(QueryError::NoRoom)
            } else {
                Ok(ControlFlow::Break(()))
            };
        }
        self.bytes += row
            .iter()
            .map(|cell| CELL_BYTES + cell.as_str().map_or(0, str::len))
            .sum::<usize>();
        let Outcome {
            columns,
            rows,
            streamed,
            is_closed,
            ..
        } = &mut self.outcome;
        rows.push(row);
        match &self.sink {
            Some(sink) if self.bytes >= BATCH_BYTES => {
                let flow = self
                    .stopwatch
                    .paused(|| sink(columns, rows, *streamed))
                    .map_err(QueryError::Unfinished)?;
                *streamed += rows.len();
                *is_closed = flow.is_break();
                rows.clear();
                self.bytes = 0;
                Ok(flow)
            }
            None if self.bytes > RESULT_BYTES => Err(QueryError::TooLarge),
            _ => Ok(ControlFlow::Continue(())),
        }
    }

    /// Rows that have gone to a sink cannot be taken back, and must not pass for the whole result.
    pub fn explain(&self, error: QueryError) -> QueryError {
        match self.outcome.streamed {
            0 => error,
            rows => QueryError::Unfinished(format!(
                "The output is incomplete: it stops after {rows} rows. {error}"
            )),
        }
    }

    pub fn finish(self) -> Outcome {
        self.outcome
    }

    /// Whether there was room for so much.
    fn spend(&mut self, size: impl FnOnce() -> Size) -> bool {
        let Some(room) = self.room else { return true };
        let size = size();
        self.room = Some(room.saturating_sub(size));
        size.fits_in(room)
    }
}
