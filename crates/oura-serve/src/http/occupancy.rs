//! What each open connection is doing, and so which of them makes way for a newcomer.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use tokio::sync::{OwnedSemaphorePermit, Semaphore};
use tokio::task::JoinHandle;

use super::limits;

/// Tells whether a connection has a request being answered, and whether it has ever shown a valid
/// code or token.
#[derive(Clone)]
pub struct Occupancy {
    place: Arc<Semaphore>,
    has_shown_proof: Arc<AtomicBool>,
}

impl Default for Occupancy {
    fn default() -> Self {
        Self {
            place: Arc::new(Semaphore::new(1)),
            has_shown_proof: Arc::default(),
        }
    }
}

impl Occupancy {
    /// The connection is occupied for as long as the result lives.
    pub(super) fn occupy(self) -> Option<OwnedSemaphorePermit> {
        self.place.try_acquire_owned().ok()
    }

    pub(super) fn note_proof(&self) {
        self.has_shown_proof.store(true, Ordering::Relaxed);
    }

    fn is_free(&self) -> bool {
        self.place.available_permits() > 0
    }

    fn is_stranger(&self) -> bool {
        !self.has_shown_proof.load(Ordering::Relaxed)
    }
}

/// Newcomers are taken in at most this far ahead of being served, or one could be closed before it
/// had been heard.
const LONGEST_LEAD: usize = 64;

#[derive(Default)]
pub(super) struct OpenConnections {
    /// Oldest first.
    open: Vec<(JoinHandle<()>, Occupancy)>,
    closed: usize,
}

impl OpenConnections {
    /// Past the limit, another is closed in its favour.
    pub async fn add(&mut self, task: JoinHandle<()>, occupancy: Occupancy) {
        self.forget_ended();
        if self.open.len() >= limits::CONNECTIONS {
            self.close_one().await;
        }
        self.open.push((task, occupancy));
    }

    /// Closes the oldest free connection. While strangers hold half of the places, it is one of
    /// theirs.
    pub async fn close_one(&mut self) {
        self.forget_ended();
        let strangers = self
            .open
            .iter()
            .filter(|(_, occupancy)| occupancy.is_stranger())
            .count();
        let is_flood = strangers >= limits::CONNECTIONS / 2;
        let may_close =
            |occupancy: &Occupancy| occupancy.is_free() && (occupancy.is_stranger() || !is_flood);
        let Some(oldest) = self
            .open
            .iter()
            .position(|(_, occupancy)| may_close(occupancy))
        else {
            return;
        };
        let (task, _) = self.open.remove(oldest);
        task.abort();
        self.closed = (self.closed + 1) % LONGEST_LEAD;
        if self.closed == 0 {
            // It ends only once the tasks that were queued before it have had a turn.
            let _ = task.await;
        }
    }

    fn forget_ended(&mut self) {
        self.open.retain(|(task, _)| !task.is_finished());
    }
}
