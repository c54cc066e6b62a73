//! A count of work done, for whoever is waiting on a long call.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

/// Pages read so far. Clones share one count.
#[derive(Clone, Debug, Default)]
pub struct Progress(Arc<AtomicU64>);

impl Progress {
    pub fn advance(&self) {
        self.0.fetch_add(1, Ordering::Relaxed);
    }

    pub fn pages(&self) -> u64 {
        self.0.load(Ordering::Relaxed)
    }
}
