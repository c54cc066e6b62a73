//! The history as it stood when a call began. An import that ends meanwhile counts from the next
//! call.

use std::sync::Arc;

use jiff::civil::Date;
use jiff::tz::{Offset, TimeZone};
use oura_analysis::{Pulse, PulseBuilder, starts_by_day_of_cycle};
use oura_core::collection::{self, SLEEP_TIME};
use oura_core::{Collection, Dating, Days, Document, Documents, Position, TimeRange, Window};
use parking_lot::Mutex;
use rusqlite::{Connection, params};
use serde_json::Value;

use super::lines::{self, BULKY, Sample, damaged};
use super::schema::MIGRATIONS;
use super::{Coverage, History, HistoryError};
use crate::FileIdentity;
use crate::formats::{CYCLE_PHASE, PERIOD_START};

/// Years of text at once would each need fresh memory, which costs more than reading them.
const DAYS_AT_ONCE: i64 = 32;

pub struct Snapshot {
    connection: Mutex<Connection>,
    /// The one in which `span` and `reach` are counted.
    zone: TimeZone,
    pub coverage: Coverage,
    /// From the first record to the last measurement.
    pub span: Days,
    /// The same, with any later tags.
    pub reach: Days,
    /// Nothing if the file was replaced while it was being opened.
    pub identity: Option<FileIdentity>,
}

/// What Oura's own cycle feature recorded.
#[derive(Default)]
pub struct CycleRecords {
    pub period_starts: Vec<Date>,
    /// For each day to which Oura gives a phase.
    pub is_luteal: Vec<(Date, bool)>,
}

impl History {
    /// Calls that run at the same time share one snapshot, or hundreds of them would use up the
    /// open files that a process may have.
    pub fn open_shared(&self, zone: &TimeZone) -> Result<Arc<Snapshot>, HistoryError> {
        let mut shared = self.shared.lock();
        let is_current = |open: &Arc<Snapshot>| {
            open.zone == *zone
                && open.identity.is_some()
                && open.identity == FileIdentity::of(&self.file())
        };
        if let Some(open) = shared.upgrade().filter(is_current) {
            return Ok(open);
        }
        let opened = Arc::new(self.open(zone)?);
        *shared = Arc::downgrade(&opened);
        Ok(opened)
    }

    pub fn open(&self, zone: &TimeZone) -> Result<Snapshot, HistoryError> {
        let before = FileIdentity::of(&self.file());
        let connection = self.connect(MIGRATIONS)?;
        let identity =
            FileIdentity::of(&self.file()).filter(|after| Some(after) == before.as_ref());
        // Few pages are read twice, and fresh memory for each would cost more than reading it does.
        connection.pragma_update(None, "cache_size", 24)?;
        let coverage = Coverage::read(&connection)?;
        let snapshot = Snapshot {
            connection: Mutex::new(connection),
            zone: zone.clone(),
            coverage,
            span: Days::ALL,
            reach: Days::ALL,
            identity,
        };
        let (mut measured, mut all) = (Vec::new(), Vec::new());
        for collection in collection::ALL
            .into_iter()
            .filter(|collection| collection.dating != Dating::Undated)
        {
            let Some(days) = snapshot.coverage.records(collection) else {
                continue;
            };
            let days = snapshot.local_days(collection, days, zone)?;
            // Tags and advice can be for days to come.
            let looks_ahead =
                matches!(collection.dating, Dating::Span { .. }) || *collection == SLEEP_TIME;
            measured.extend((!looks_ahead).then_some(days.last));
            all.push(days);
        }
        let reach = all
            .into_iter()
            .reduce(Days::hull)
            .ok_or(HistoryError::Missing)?;
        Ok(Snapshot {
            span: Days {
                last: measured.into_iter().max().unwrap_or(reach.last),
                ..reach
            },
            reach,
            ..snapshot
        })
    }
}

impl Snapshot {
    /// A time series is stored by UTC days, so its first and last are looked at on the wearer's
    /// clock.
    fn local_days(
        &self,
        collection: &'static Collection,
        stored: Days,
        zone: &TimeZone,
    ) -> Result<Days, HistoryError> {
        let day = |utc: Date, pick: fn(&str) -> Option<&str>| -> Result<Date, HistoryError> {
            let stored = self.days(collection, Days::ending(utc, 1), false)?;
            let Some(line) = stored.first().and_then(|(_, lines)| pick(lines)) else {
                return Ok(utc);
            };
            Ok(zone
                .to_datetime(lines::document(collection, utc, line)?.position().instant())
                .date())
        };
        if collection.dating != Dating::Instant {
            return Ok(stored);
        }
        Ok(Days {
            first: day(stored.first, |all| all.lines().next())?,
            last: day(stored.last, |all| all.lines().last())?,
        })
    }

    /// The stored lines of each day that has any.
    fn days(
        &self,
        collection: &Collection,
        days: Days,
        is_brief: bool,
    ) -> Result<Vec<(Date, String)>, HistoryError> {
        let column = if is_brief {
            "coalesce(brief, lines)"
        } else {
            "lines"
        };
        let connection = self.connection.lock();
        let sql = format!(
            "SELECT day, {column} FROM days WHERE route = ? AND day BETWEEN ? AND ? ORDER BY day"
        );
        let mut select = connection.prepare_cached(&sql)?;
        let mut rows = select.query(params![
            collection.route,
            days.first.to_string(),
            days.last.to_string()
        ])?;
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
        let Some(extent) = self.coverage.extent(collection) else {
            return Ok(Documents::default());
        };
        let days = match (window, collection.dating) {
            (Window::Days(range), Dating::Span { .. }) => Days {
                last: range.last,
                ..extent
            },
            (Window::Days(range), _) => Days {
                first: range.first,
                last: range.last,
            },
            (Window::Times(range), _) => utc_days(range),
            (Window::Latest, _) => Days::ending(extent.last, 1),
            (Window::All, _) => extent,
        };
        let is_projected = !fields.is_empty() && collection.dating != Dating::Instant;
        let stored = self.days(
            collection,
            days,
            is_projected && !fields.iter().any(|field| BULKY.contains(field)),
        )?;
        let keep = |name: &str| {
            fields.contains(&name)
                || ["id", "day", "start_day", "end_day"].contains(&name)
                || collection.moment == Some(name)
        };
        let read = |day: Date, line: &str| match is_projected {
            true => lines::document(collection, day, &lines::projected(line, keep)?),
            false => lines::document(collection, day, line),
        };
        let documents = stored
            .iter()
            .flat_map(|(day, all)| all.lines().map(|line| read(*day, line)));
        let mut documents: Vec<Document> = documents.collect::<Result<_, _>>()?;
        if let (
            Window::Days(range),
            Dating::Span {
                open_ended: true, ..
            },
        ) = (window, collection.dating)
        {
            // A period that was still going on when its export was made is not known to have gone
            // on after that.
            let outdated = self.days_of_exports_before(collection, range.first)?;
            let has_ended = |document: &Document| {
                document
                    .view::<Value>()
                    .is_ok_and(|fields| fields["end_day"].is_string())
            };
            documents.retain(|document| {
                has_ended(document) || !outdated.contains(&document.day().to_string())
            });
        }
        Ok(window.trim(collection, documents))
    }

    /// It is empty unless an import was asked to read the cycle.
    pub fn cycle(&self) -> Result<CycleRecords, HistoryError> {
        let mut cycle = CycleRecords::default();
        for (day, fields) in self.cycle_documents(&PERIOD_START)? {
            cycle
                .period_starts
                .extend((fields["is_start"] == true).then_some(day));
        }
        // Phases after the last measurement are a forecast.
        let phases = self
            .cycle_documents(&CYCLE_PHASE)?
            .into_iter()
            .filter(|(day, _)| *day <= self.span.last);
        let mut days_of_cycle = Vec::new();
        for (day, fields) in phases {
            days_of_cycle.extend(fields["day_of_cycle"].as_f64().map(|count| (day, count)));
            match fields["cycle_phase"].as_str() {
                Some("luteal") => cycle.is_luteal.push((day, true)),
                Some("follicular" | "menstrual" | "menstruation" | "period") => {
                    cycle.is_luteal.push((day, false))
                }
                _ => {}
            }
        }
        cycle
            .period_starts
            .extend(starts_by_day_of_cycle(&days_of_cycle));
        Ok(cycle)
    }

    fn cycle_documents(&self, collection: &Collection) -> Result<Vec<(Date, Value)>, HistoryError> {
        let Some(extent) = self.coverage.records(collection) else {
            return Ok(Vec::new());
        };
        let mut documents = Vec::new();
        for (day, lines) in self.days(collection, extent, false)? {
            for line in lines.lines() {
                documents.push((day, serde_json::from_str(line).map_err(damaged)?));
            }
        }
        Ok(documents)
    }

    fn days_of_exports_before(
        &self,
        collection: &Collection,
        day: Date,
    ) -> rusqlite::Result<Vec<String>> {
        let connection = self.connection.lock();
        let mut select = connection
            .prepare("SELECT day FROM days WHERE route = ? AND export_end < ? AND lines != ''")?;
        select
            .query_map(params![collection.route, day.to_string()], |row| row.get(0))?
            .collect()
    }

    /// Whether `each_document` needs `whole` to give `field`.
    pub fn is_bulky(field: &str) -> bool {
        BULKY.contains(&field)
    }

    /// The day and the JSON of each document that `list` gives, without the cost of making a
    /// `Document` of it. Unless they are wanted `whole`, they may lack their bulky fields.
    pub fn each_document<E: From<HistoryError>>(
        &self,
        collection: &'static Collection,
        window: Window,
        whole: bool,
        mut take: impl FnMut(Date, &str) -> Result<(), E>,
    ) -> Result<(), E> {
        let (Window::Days(range), Dating::Day) = (window, collection.dating) else {
            return self
                .list(collection, window, &[])?
                .iter()
                .try_for_each(|each| take(each.day(), each.json()));
        };
        for Days { first, last } in range.split(std::iter::repeat(DAYS_AT_ONCE)) {
            for (day, lines) in self.days(collection, Days { first, last }, !whole)? {
                lines::oldest_first(collection, day, &lines)?
                    .into_iter()
                    .try_for_each(|line| take(day, line))?;
            }
        }
        Ok(())
    }

    /// Those of the samples that `list` gives which hold a pulse, many times faster.
    pub fn pulse(&self, range: TimeRange) -> Result<Pulse, HistoryError> {
        let seconds = range.start.as_second()..=range.end.as_second();
        let mut pulse = PulseBuilder::default();
        for (day, lines) in self.days(&collection::HEART_RATE, utc_days(range), false)? {
            let midnight = Position::of_day(day).instant().as_second();
            for sample in lines::samples(&lines) {
                let Sample(milliseconds, bpm, source) = sample?;
                let second = midnight + i64::from(milliseconds / 1000);
                if seconds.contains(&second) {
                    pulse.push(second, bpm, source.as_ref().map(|source| &*source.0));
                }
            }
        }
        Ok(pulse.finish())
    }

    pub fn document(
        &self,
        collection: &'static Collection,
        id: &str,
    ) -> Result<Option<Document>, HistoryError> {
        let has_id =
            |line: &&str| line.contains(id) && lines::id(line).is_some_and(|own| own == id);
        let Some(extent) = self.coverage.extent(collection) else {
            return Ok(None);
        };
        let briefs = self.days(collection, extent, true)?;
        let Some((day, _)) = briefs
            .iter()
            .rfind(|(_, all)| all.lines().any(|line| has_id(&line)))
        else {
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
    let [first, last] =
        [range.start, range.end].map(|instant| Offset::UTC.to_datetime(instant).date());
    Days { first, last }
}
