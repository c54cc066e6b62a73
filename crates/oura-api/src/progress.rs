//! A count of work done, for whoever is waiting on a long call.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

/// Clones share one count.
#[derive(Clone, Debug, Default)]
pub struct Progress(Arc<Counts>);

#[derive(Debug, Default)]
struct Counts {
    pages: AtomicU64,
    percent_imported: AtomicU64,
}

impl Progress {
    pub fn advance(&self) {
        self.0.pages.fetch_add(1, Ordering::Relaxed);
    }

    pub fn importing(&self, percent: u64) {
        self.0
            .percent_imported
            .fetch_max(percent.max(1), Ordering::Relaxed);
    }

    pub fn pages(&self) -> u64 {
        self.0.pages.load(Ordering::Relaxed)
    }

    /// It is 0 for a call that imports nothing.
    pub fn percent_imported(&self) -> u64 {
        self.0.percent_imported.load(Ordering::Relaxed)
    }
}
