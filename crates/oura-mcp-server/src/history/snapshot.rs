//! The history as it stood when a call began. An import that ends meanwhile counts from the next call.

use std::sync::{Mutex, PoisonError};

use jiff::civil::Date;
use jiff::tz::Offset;
use oura_analysis::{Beat, Days, shift};
use oura_api::collection::{self, DAILY_ACTIVITY, SLEEP_TIME};
use oura_api::{Collection, Dating, Document, Documents, TimeRange, Window};
use rusqlite::{Connection, params};

use super::lines::{self, BULKY, damaged};
use super::schema::MIGRATIONS;
use super::{History, HistoryError};
use crate::request::{Clock, whole_second};

/// Consecutive days that one kind of export covers.
struct Run {
    route: String,
    from_trends: bool,
    days: Days,
}

pub struct Snapshot {
    connection: Mutex<Connection>,
    runs: Vec<Run>,
    /// From the first record to the last measurement.
    pub span: Days,
    /// The same, with any later tags.
    pub reach: Days,
    /// The last day of activity, if the export was made before it had ended.
    pub unfinished: Option<Date>,
}

impl History {
    pub fn open(&self, clock: &Clock) -> Result<Snapshot, HistoryError> {
        let connection = self.connect(MIGRATIONS)?;
        let runs =
            stretches(&connection, "SELECT route, from_trends, first_day, last_day FROM runs ORDER BY first_day")?;
        let extents = stretches(&connection, "SELECT route, 0, first_day, last_day FROM extents")?;
        let (span, reach) = (Days::ALL, Days::ALL);
        let mut snapshot = Snapshot { connection: Mutex::new(connection), runs, span, reach, unfinished: None };
        let (mut measured, mut all) = (Vec::new(), Vec::new());
        for collection in collection::ALL.into_iter().filter(|collection| collection.dating != Dating::Undated) {
            let Some(extent) = extents.iter().find(|extent| extent.route == collection.route) else { continue };
            let days = snapshot.local_days(collection, extent.days, clock)?;
            // Tags and advice can be for days to come.
            let looks_ahead = matches!(collection.dating, Dating::Span { .. }) || *collection == SLEEP_TIME;
            measured.extend((!looks_ahead).then_some(days));
            all.push(days);
        }
        snapshot.reach = all.into_iter().reduce(Days::hull).ok_or(HistoryError::Missing)?;
        let last = measured.iter().map(|days| days.last).max().unwrap_or(snapshot.reach.last);
        snapshot.span = Days { last, ..snapshot.reach };
        let last_activity = snapshot.extent(&DAILY_ACTIVITY).map(|days| days.last);
        if let Some(day) = last_activity.filter(|day| *day >= shift(last, -1)) {
            let activity = snapshot.days(&DAILY_ACTIVITY, Days::ending(day, 1), true)?;
            let mut documents = activity.iter().flat_map(|(_, lines)| lines.lines());
            snapshot.unfinished = documents.any(lines::is_part_of_a_day).then_some(day);
        }
        Ok(snapshot)
    }
}

fn stretches(connection: &Connection, sql: &str) -> Result<Vec<Run>, HistoryError> {
    let read = |row: rusqlite::Result<(String, bool, String, String)>| {
        let (route, from_trends, first, last) = row?;
        let days = Days { first: first.parse().map_err(damaged)?, last: last.parse().map_err(damaged)? };
        Ok(Run { route, from_trends, days })
    };
    connection.prepare(sql)?.query_map([], |row| row.try_into())?.map(read).collect()
}

impl Snapshot {
    /// A time series is stored by UTC days, so its first and last are looked at on the wearer's clock.
    fn local_days(&self, collection: &'static Collection, stored: Days, clock: &Clock) -> Result<Days, HistoryError> {
        let day = |utc: Date, pick: fn(&str) -> Option<&str>| -> Result<Date, HistoryError> {
            let stored = self.days(collection, Days::ending(utc, 1), false)?;
            let Some(line) = stored.first().and_then(|(_, lines)| pick(lines)) else { return Ok(utc) };
            Ok(clock.day_of(lines::document(collection, utc, line)?.position().instant()))
        };
        if collection.dating != Dating::Instant {
            return Ok(stored);
        }
        Ok(Days {
            first: day(stored.first, |all| all.lines().next())?,
            last: day(stored.last, |all| all.lines().last())?,
        })
    }

    /// The days that exports speak for, oldest first. A day among them may still have no document.
    pub fn covered(&self, collection: &Collection) -> impl Iterator<Item = Days> {
        self.runs.iter().filter(|run| run.route == collection.route).map(|run| run.days)
    }

    /// Those of them that only a Trends file does.
    pub fn in_trends(&self, collection: &Collection) -> impl Iterator<Item = Days> {
        self.runs.iter().filter(|run| run.route == collection.route && run.from_trends).map(|run| run.days)
    }

    /// Nothing, if no export had this collection.
    pub fn extent(&self, collection: &Collection) -> Option<Days> {
        self.covered(collection).reduce(Days::hull)
    }

    /// The stored lines of each day that has any.
    fn days(&self, collection: &Collection, days: Days, is_brief: bool) -> Result<Vec<(Date, String)>, HistoryError> {
        let column = if is_brief { "coalesce(brief, lines)" } else { "lines" };
        let connection = self.connection.lock().unwrap_or_else(PoisonError::into_inner);
        let sql = format!("SELECT day, {column} FROM days WHERE route = ? AND day BETWEEN ? AND ? ORDER BY day");
        let mut select = connection.prepare_cached(&sql)?;
        let mut rows = select.query(params![collection.route, days.first.to_string(), days.last.to_string()])?;
        let mut found = Vec::new();
        while let Some(row) = rows.next()? {
            let (day, lines): (String, String) = row.try_into()?;
            found.extend((!lines.is_empty()).then_some((day.parse().map_err(damaged)?, lines)));
        }
        Ok(found)
    }

    /// With `fields`, the documents have only those, and what places them in time.
    pub fn list(
        &self,
        collection: &'static Collection,
        window: Window,
        fields: &[&str],
    ) -> Result<Documents, HistoryError> {
        let Some(extent) = self.extent(collection) else { return Ok(Documents::default()) };
        let days = match (window, collection.dating) {
            (Window::Days(range), Dating::Span { .. }) => Days { last: range.last, ..extent },
            (Window::Days(range), _) => Days { first: range.first, last: range.last },
            (Window::Times(range), _) => utc_days(range),
            (Window::Latest, _) => Days::ending(extent.last, 1),
            (Window::All, _) => extent,
        };
        let is_projected = !fields.is_empty() && collection.dating != Dating::Instant;
        let stored = self.days(collection, days, is_projected && !fields.iter().any(|field| BULKY.contains(field)))?;
        let keep = |name: &str| {
            fields.contains(&name)
                || ["id", "day", "start_day", "end_day"].contains(&name)
                || collection.moment == Some(name)
        };
        let read = |day: Date, line: &str| match is_projected {
            true => lines::document(collection, day, &lines::projected(line, keep)?),
            false => lines::document(collection, day, line),
        };
        let documents = stored.iter().flat_map(|(day, all)| all.lines().map(|line| read(*day, line)));
        Ok(window.trim(collection, documents.collect::<Result<_, _>>()?))
    }

    /// The same samples as `list` gives, many times faster.
    pub fn beats(&self, range: TimeRange) -> Result<Vec<Beat>, HistoryError> {
        let stored = self.days(&collection::HEART_RATE, utc_days(range), false)?;
        let beats =
            stored.iter().flat_map(|(day, all)| all.lines().filter_map(|line| lines::beat(*day, line).transpose()));
        let mut beats: Vec<Beat> = beats.collect::<Result<_, _>>()?;
        beats.iter_mut().for_each(|beat| beat.instant = whole_second(beat.instant));
        beats.retain(|beat| (range.start..=range.end).contains(&beat.instant));
        Ok(beats)
    }

    pub fn document(&self, collection: &'static Collection, id: &str) -> Result<Option<Document>, HistoryError> {
        let has_id = |line: &&str| line.contains(id) && lines::id(line).is_some_and(|own| own == id);
        let Some(extent) = self.extent(collection) else { return Ok(None) };
        let briefs = self.days(collection, extent, true)?;
        let Some((day, _)) = briefs.iter().rfind(|(_, all)| all.lines().any(|line| has_id(&line))) else {
            return Ok(None);
        };
        let whole = self.days(collection, Days::ending(*day, 1), false)?;
        whole
            .iter()
            .flat_map(|(_, all)| all.lines())
            .find(has_id)
            .map(|line| lines::document(collection, *day, line))
            .transpose()
    }
}

fn utc_days(range: TimeRange) -> Days {
    let [first, last] = [range.start, range.end].map(|instant| Offset::UTC.to_datetime(instant).date());
    Days { first, last }
}
