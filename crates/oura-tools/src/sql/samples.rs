//! Fills the table `heart_rate`. It can have millions of rows, so only the columns that a query
//! reads are stored.

use jiff::Timestamp;
use jiff::tz::{Offset, TimeZone};
use oura_analysis::Pulse;
use oura_source::compute::Job;
use rusqlite::{Connection, Statement};

use super::QueryError;
use super::engine::Database;
use super::needs::Needs;
use super::tables::HEART_RATE;

/// A statement for each row would take longer than the rows do.
const ROWS_AT_ONCE: usize = 32;
const TIMES: [&str; 3] = ["day", "time_local", "time_utc"];
const DAY_SECONDS: i64 = 86_400;

/// The same table for a query that reads all three times, in half the memory.
const WITH_COMPUTED_TIMES: &str = "
    DROP TABLE heart_rate;
    CREATE TABLE heart_rate (
        day TEXT AS (substr(time_local, 1, 10)), time_local TEXT AS (local_time(time_utc)), time_utc TEXT, bpm REAL, source TEXT
    );";

struct Sample<'a> {
    second: i64,
    bpm: f64,
    source: &'a str,
}

impl Database {
    pub fn insert_samples(
        &mut self,
        pulse: &[Pulse],
        needs: &Needs,
        zone: &TimeZone,
        job: &Job,
    ) -> Result<(), QueryError> {
        let transaction = self.0.transaction()?;
        let mut stored: Vec<&str> = HEART_RATE
            .column_names()
            .filter(|name| needs.reads(&HEART_RATE, name))
            .collect();
        let times: Vec<&str> = TIMES
            .into_iter()
            .filter(|name| stored.contains(name))
            .collect();
        if times == TIMES {
            transaction.execute_batch(WITH_COMPUTED_TIMES)?;
            stored.retain(|name| !["day", "time_local"].contains(name));
        } else if stored.is_empty() {
            stored.push("bpm");
        }
        // SQLite makes its own indexes for joins on equal values, but not for subqueries or the
        // samples between two times. They come before the rows, which are in order and so need no
        // sorting.
        for column in times.into_iter().filter(|_| needs.looks_up_samples) {
            transaction.execute_batch(&format!(
                "CREATE INDEX by_{column} ON heart_rate ({column})"
            ))?;
        }

        let mut full_batch = Insert::new(&transaction, &stored, ROWS_AT_ONCE, zone)?;
        let mut batch = Vec::with_capacity(ROWS_AT_ONCE);
        for run in pulse.iter().flat_map(Pulse::runs) {
            for (second, bpm) in run.samples() {
                batch.push(Sample {
                    second,
                    bpm,
                    source: run.source,
                });
                if batch.len() == ROWS_AT_ONCE {
                    job.checkpoint()?;
                    full_batch.execute(&batch)?;
                    batch.clear();
                }
            }
        }
        if !batch.is_empty() {
            Insert::new(&transaction, &stored, batch.len(), zone)?.execute(&batch)?;
        }
        drop(full_batch);
        Ok(transaction.commit()?)
    }
}

/// A statement that inserts a fixed number of rows.
struct Insert<'a> {
    statement: Statement<'a>,
    columns: &'a [&'a str],
    /// What each parameter holds. A day or a source is mostly the same as last time, and binding it
    /// would copy it.
    bound: Vec<Option<String>>,
    local: WallClock,
    utc: WallClock,
}

impl<'a> Insert<'a> {
    fn new(
        connection: &'a Connection,
        columns: &'a [&'a str],
        rows: usize,
        zone: &TimeZone,
    ) -> rusqlite::Result<Self> {
        let values = vec![format!("({})", vec!["?"; columns.len()].join(",")); rows].join(",");
        // Without OR FAIL, SQLite would keep a journal with which to undo each statement.
        let sql = format!(
            "INSERT OR FAIL INTO heart_rate ({}) VALUES {values}",
            columns.join(",")
        );
        Ok(Self {
            statement: connection.prepare(&sql)?,
            columns,
            bound: vec![None; rows * columns.len()],
            local: WallClock::new(zone),
            utc: WallClock::new(&TimeZone::UTC),
        })
    }

    fn execute(&mut self, samples: &[Sample]) -> rusqlite::Result<()> {
        for (column, name) in self.columns.iter().enumerate() {
            for (row, sample) in samples.iter().enumerate() {
                let place = row * self.columns.len() + column;
                let text = match *name {
                    "day" => self.local.date(sample.second),
                    "time_local" => self.local.date_and_time(sample.second),
                    "time_utc" => self.utc.date_and_time(sample.second),
                    "source" => sample.source,
                    _ => {
                        self.statement.raw_bind_parameter(place + 1, sample.bpm)?;
                        continue;
                    }
                };
                if self.bound[place].as_deref() != Some(text) {
                    self.statement.raw_bind_parameter(place + 1, text)?;
                    text.clone_into(self.bound[place].get_or_insert_default());
                }
            }
        }
        self.statement.raw_execute().map(drop)
    }
}

/// Writes Unix seconds as a zone's clock showed them. It asks the zone once a day, and not once a
/// sample.
struct WallClock {
    zone: TimeZone,
    /// The seconds that have the date in `text` and this `offset`.
    valid: std::ops::Range<i64>,
    offset: Offset,
    text: String,
}

impl WallClock {
    fn new(zone: &TimeZone) -> Self {
        Self {
            zone: zone.clone(),
            valid: 0..0,
            offset: Offset::UTC,
            text: String::new(),
        }
    }

    fn date(&mut self, second: i64) -> &str {
        if !self.valid.contains(&second) {
            let instant = Timestamp::from_second(second).unwrap_or_default();
            self.offset = self.zone.to_offset(instant);
            let midnight = second + DAY_SECONDS - self.second_of_day(second);
            let change = self
                .zone
                .following(instant)
                .next()
                .map_or(midnight, |change| change.timestamp().as_second());
            self.valid = second..midnight.min(change);
            self.text = self.offset.to_datetime(instant).date().to_string();
        }
        &self.text[..10]
    }

    fn date_and_time(&mut self, second: i64) -> &str {
        self.date(second);
        self.text.truncate(10);
        let time = self.second_of_day(second);
        for (separator, number) in [(' ', time / 3_600), (':', time / 60 % 60), (':', time % 60)] {
            let [tens, ones] =
                [number / 10, number % 10].map(|digit| char::from(b'0' + digit as u8));
            self.text.extend([separator, tens, ones]);
        }
        &self.text
    }

    fn second_of_day(&self, second: i64) -> i64 {
        (second + i64::from(self.offset.seconds())).rem_euclid(DAY_SECONDS)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_clock_agrees_with_its_zone_over_a_year() {
        for zone in ["America/Santiago", "Australia/Lord_Howe", "Asia/Kathmandu"] {
            let zone = TimeZone::get(zone).unwrap();
            let mut clock = WallClock::new(&zone);
            for second in (1_735_689_600..1_767_225_600).step_by(1_747) {
                let expected = zone
                    .to_datetime(Timestamp::from_second(second).unwrap())
                    .to_string()
                    .replace('T', " ");
                assert_eq!(clock.date(second), &expected[..10]);
                assert_eq!(clock.date_and_time(second), expected);
            }
        }
    }
}
