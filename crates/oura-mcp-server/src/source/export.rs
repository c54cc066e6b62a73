//! The imported history as a source, and what a reply must say of its limits.

use std::collections::BTreeSet;
use std::sync::{Arc, Mutex, PoisonError};

use jiff::civil::Date;
use oura_analysis::{Beat, Days, days_between};
use oura_api::collection::{self, HEART_RATE, SLEEP};
use oura_api::{Collection, Dating, Documents, Error, TimeRange, Window};
use serde_json::{Map, Value, json};

use super::{SourceError, off_thread};
use crate::history::{History, HistoryError, Snapshot, is_occasional};
use crate::phrases::{counted, dates, some_of};
use crate::request::Clock;

/// Daily files of one export begin and end a day or two apart.
const RAGGED_DAYS: i64 = 2;

pub struct Export {
    snapshot: Arc<Snapshot>,
    /// The routes that this call has read.
    read: Mutex<BTreeSet<&'static str>>,
}

impl Export {
    pub(super) async fn open(history: &History, clock: &Clock) -> Result<Self, SourceError> {
        let (history, clock) = (history.clone(), clock.clone());
        Ok(Self { snapshot: Arc::new(off_thread(move || history.open(&clock)).await??), read: Mutex::default() })
    }

    /// From the first record to the last measurement.
    pub fn span(&self) -> Days {
        self.snapshot.span
    }

    /// The same, with any later tags.
    pub fn reach(&self) -> Days {
        self.snapshot.reach
    }

    /// The day during which the export was made, if it shows that.
    pub fn unfinished(&self) -> Option<Date> {
        self.snapshot.unfinished
    }

    /// The days on which the lack of a document means that there was none.
    pub fn covered(&self, collection: &Collection) -> Vec<Days> {
        self.snapshot.covered(collection).collect()
    }

    async fn with<T: Send + 'static>(
        &self,
        collection: &'static Collection,
        read: impl FnOnce(&Snapshot) -> Result<T, HistoryError> + Send + 'static,
    ) -> Result<T, SourceError> {
        self.snapshot.extent(collection).ok_or(SourceError::NotExported(collection.route))?;
        self.read.lock().unwrap_or_else(PoisonError::into_inner).insert(collection.route);
        let snapshot = self.snapshot.clone();
        Ok(off_thread(move || read(&snapshot)).await??)
    }

    pub(super) async fn list(
        &self,
        collection: &'static Collection,
        window: Window,
        fields: &[&'static str],
    ) -> Result<Documents, SourceError> {
        let fields = fields.to_vec();
        self.with(collection, move |snapshot| snapshot.list(collection, window, &fields)).await
    }

    pub(super) async fn beats(&self, range: TimeRange) -> Result<Vec<Beat>, SourceError> {
        self.with(&HEART_RATE, move |snapshot| snapshot.beats(range)).await
    }

    pub(super) async fn document(
        &self,
        collection: &'static Collection,
        id: &str,
    ) -> Result<Map<String, Value>, SourceError> {
        let id = id.to_owned();
        let document = self.with(collection, move |snapshot| snapshot.document(collection, &id)).await?;
        Ok(document.ok_or(Error::NotFound)?.view()?)
    }

    /// The `history` field of a reply.
    pub fn field(&self) -> Value {
        json!({"start_date": self.span().first.to_string(), "end_date": self.span().last.to_string()})
    }

    /// "2025-03-02, 90 days ago"
    pub fn ending(&self, today: Date) -> String {
        match (self.span().last, days_between(self.span().last, today)) {
            (last, ..=0) => last.to_string(),
            (last, days) => format!("{last}, {} ago", counted(days as usize, "day")),
        }
    }

    pub(super) fn caveat(&self, today: Date) -> String {
        format!("From the wearer's export, which ends on {}. Nothing later is known.", self.ending(today))
    }

    /// What the export lacks in `range`, of the routes that were read.
    pub(super) fn notes(&self, range: Days) -> Vec<String> {
        let (span, inside) = (self.span(), range.overlap(self.span()));
        let mut notes = Vec::new();
        if range.first > span.last {
            notes.push(format!(
                "All of these days are after it ends: ask for dates up to {}, or import a newer export.",
                span.last
            ));
        } else if range.first < span.first {
            notes.push(format!("The export begins on {}.", span.first));
        }
        let read = self.read.lock().unwrap_or_else(PoisonError::into_inner);
        let read =
            || collection::ALL.into_iter().filter(|each| read.contains(each.route) && each.dating != Dating::Undated);
        let uncovered = |collection: &Collection| {
            let covered = match is_occasional(collection) {
                true => self.covered(collection),
                false => vec![self.snapshot.extent(collection)?.widened(RAGGED_DAYS, RAGGED_DAYS)],
            };
            let mut days = inside.iter().filter(|day| !covered.iter().any(|days| days.contains(*day))).peekable();
            days.peek()?;
            Some(match is_occasional(collection) {
                true => format!("{} for {}", collection.route, dates(days)),
                false => format!("{} outside {}", collection.route, self.snapshot.extent(collection)?),
            })
        };
        let lacking = some_of(read().filter_map(uncovered), 4);
        notes.extend((!lacking.is_empty()).then(|| format!("The export has no {lacking}: unknown, not none.")));
        let trends = read().flat_map(|each| self.snapshot.in_trends(each)).map(|days| days.overlap(range));
        if let Some(days) = trends.filter(|days| days.count() > 0).reduce(Days::hull) {
            let sleep = if read().any(|each| *each == SLEEP) { " one sleep a day, no naps and" } else { "" };
            notes.push(format!("Data for {days} is from a Trends file, which has{sleep} no time series."));
        }
        notes
    }
}
