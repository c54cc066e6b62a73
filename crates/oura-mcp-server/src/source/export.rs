//! The imported history as a source.

use std::collections::BTreeSet;
use std::sync::{Arc, Mutex, PoisonError};

use jiff::civil::Date;
use oura_analysis::{Beat, Days, days_between};
use oura_api::collection::{self, HEART_RATE};
use oura_api::{Collection, Dating, Documents, Error, TimeRange, Window};
use serde_json::{Map, Value, json};

use super::SourceError;
use crate::blocking::off_thread;
use crate::history::{Coverage, History, HistoryError, Snapshot};
use crate::phrases::counted;
use crate::request::Clock;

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

    pub fn coverage(&self) -> &Coverage {
        &self.snapshot.coverage
    }

    /// Those that have days.
    pub(super) fn routes_read(&self) -> Vec<&'static Collection> {
        let read = self.read.lock().unwrap_or_else(PoisonError::into_inner);
        collection::ALL.into_iter().filter(|each| read.contains(each.route) && each.dating != Dating::Undated).collect()
    }

    async fn with<T: Send + 'static>(
        &self,
        collection: &'static Collection,
        read: impl FnOnce(&Snapshot) -> Result<T, HistoryError> + Send + 'static,
    ) -> Result<T, SourceError> {
        self.coverage().extent(collection).ok_or(SourceError::NotExported(collection.route))?;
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
        format!("From the wearer's export, which ends on {}. No later measurement is known.", self.ending(today))
    }
}
