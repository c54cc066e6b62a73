//! Which days the history speaks for. It is worked out at each import, so that a call need not read
//! every day.

use jiff::civil::Date;
use oura_core::collection::{SESSION, WORKOUT};
use oura_core::{Collection, Days, shift};
use rusqlite::Connection;

use super::HistoryError;
use super::lines::damaged;

pub(super) fn rebuild(draft: &Connection) -> rusqlite::Result<()> {
    draft.execute_batch(
        "DELETE FROM stretches;
         INSERT INTO stretches SELECT route, iif(from_trends, 'trends', 'full'), min(day), max(day) FROM (
             SELECT route, from_trends, day,
                 julianday(day) - row_number() OVER (PARTITION BY route, from_trends ORDER BY day) AS run
             FROM days)
         GROUP BY route, from_trends, run;
         INSERT INTO stretches SELECT route, 'unfinished', day, day FROM days WHERE is_unfinished;
         INSERT INTO stretches SELECT route, 'records', min(day), max(day) FROM days WHERE octet_length(lines) GROUP BY route",
    )
}

/// The time after a last workout or session is unknown if it is over this many times as long as any
/// gap before, and longer than a holiday. A file that was filtered or cut at the end of a row shows
/// in no other way.
const SUSPECT_TAIL_RATIO: i64 = 2;
const HOLIDAY_DAYS: i64 = 14;

/// The table `stretches`: a route, a kind and days, oldest first.
pub struct Coverage(Vec<(String, String, Days)>);

impl Coverage {
    pub(super) fn read(connection: &Connection) -> Result<Self, HistoryError> {
        let read = |row: rusqlite::Result<(String, String, String, String)>| {
            let (route, kind, first, last) = row?;
            Ok((
                route,
                kind,
                Days {
                    first: first.parse().map_err(damaged)?,
                    last: last.parse().map_err(damaged)?,
                },
            ))
        };
        let mut select = connection
            .prepare("SELECT route, kind, first_day, last_day FROM stretches ORDER BY first_day")?;
        let stretches = select
            .query_map([], |row| row.try_into())?
            .map(read)
            .collect::<Result<_, HistoryError>>()?;
        let mut coverage = Self(stretches);
        for collection in [&WORKOUT, &SESSION] {
            coverage.drop_suspect_tail(collection, connection)?;
        }
        Ok(coverage)
    }

    fn drop_suspect_tail(
        &mut self,
        collection: &Collection,
        connection: &Connection,
    ) -> Result<(), HistoryError> {
        let Some(records) = self.records(collection) else {
            return Ok(());
        };
        let covered = self.covered(collection);
        let covered_between = |first: Date, last: Date| -> i64 {
            covered
                .iter()
                .map(|days| days.overlap(Days { first, last }).count())
                .sum()
        };
        let tail = covered_between(shift(records.last, 1), Date::MAX);
        if tail <= HOLIDAY_DAYS {
            return Ok(());
        }
        let mut select = connection
            .prepare("SELECT day FROM days WHERE route = ? AND lines != '' ORDER BY day")?;
        let (mut longest_gap, mut previous) = (0, Date::MIN);
        for day in select.query_map([collection.route], |row| row.get::<_, String>(0))? {
            let day: Date = day?.parse().map_err(damaged)?;
            longest_gap = longest_gap.max(covered_between(shift(previous, 1), day));
            previous = day;
        }
        if tail > SUSPECT_TAIL_RATIO * longest_gap {
            for (_, _, days) in self
                .0
                .iter_mut()
                .filter(|(route, ..)| route == collection.route)
            {
                days.last = days.last.min(records.last);
            }
            self.0.retain(|(.., days)| days.count() > 0);
        }
        Ok(())
    }

    fn of(&self, collection: &Collection, kinds: &[&str]) -> Vec<Days> {
        let own = self
            .0
            .iter()
            .filter(|(route, kind, _)| route == collection.route && kinds.contains(&kind.as_str()));
        own.map(|(.., days)| *days).collect()
    }

    /// The days that exports speak for. A day among them may still have no document.
    pub fn covered(&self, collection: &Collection) -> Vec<Days> {
        self.of(collection, &["full", "trends"])
    }

    /// Those of them that only a Trends file does.
    pub fn in_trends(&self, collection: &Collection) -> Vec<Days> {
        self.of(collection, &["trends"])
    }

    /// The others.
    pub fn in_full(&self, collection: &Collection) -> Vec<Days> {
        self.of(collection, &["full"])
    }

    /// Those of them that had not ended when their export was made.
    pub fn unfinished(&self, collection: &Collection) -> impl Iterator<Item = Date> {
        self.of(collection, &["unfinished"])
            .into_iter()
            .map(|days| days.first)
    }

    /// From the first day covered to the last; nothing, if no export had this collection.
    pub fn extent(&self, collection: &Collection) -> Option<Days> {
        self.covered(collection).into_iter().reduce(Days::hull)
    }

    /// From the first record to the last.
    pub fn records(&self, collection: &Collection) -> Option<Days> {
        self.of(collection, &["records"]).pop()
    }
}
