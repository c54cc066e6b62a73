//! The imported history as a source.

use std::collections::BTreeSet;
use std::sync::Arc;

use oura_core::{Collection, Dating, Days, collection};
use oura_history::{Coverage, History, Snapshot};
use parking_lot::Mutex;

use super::SourceError;
use crate::{Clock, compute};

pub struct Export {
    pub(super) snapshot: Arc<Snapshot>,
    history: History,
    /// The routes that this call has read.
    read: Mutex<BTreeSet<&'static str>>,
}

impl Export {
    pub(super) async fn open(history: &History, clock: &Clock) -> Result<Self, SourceError> {
        let (opening, clock) = (history.clone(), clock.clone());
        Ok(Self {
            snapshot: compute::light(move || opening.open_shared(&clock.zone)).await??,
            history: history.clone(),
            read: Mutex::default(),
        })
    }

    /// Reads the whole file, and fails if any of it is damaged.
    pub async fn check(&self) -> Result<(), SourceError> {
        let history = self.history.clone();
        Ok(compute::light(move || history.check()).await??)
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
        let read = self.read.lock();
        collection::ALL
            .into_iter()
            .filter(|each| read.contains(each.route) && each.dating != Dating::Undated)
            .collect()
    }

    /// Fails if no export had `collection`. Otherwise the reply's notes will say what is lacking of
    /// it.
    pub(super) fn begin_reading(&self, collection: &'static Collection) -> Result<(), SourceError> {
        self.coverage()
            .extent(collection)
            .ok_or(SourceError::NotExported(collection.route))?;
        self.read.lock().insert(collection.route);
        Ok(())
    }
}
