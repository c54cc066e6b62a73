//! What each open connection is doing, and so which of them makes way for a newcomer.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use tokio::sync::{OwnedSemaphorePermit, Semaphore};
use tokio::task::AbortHandle;

use super::limits;

/// Tells whether a connection has a request being answered, and whether it has ever shown a token.
#[derive(Clone)]
pub struct Occupancy {
    place: Arc<Semaphore>,
    has_shown_token: Arc<AtomicBool>,
}

impl Default for Occupancy {
    fn default() -> Self {
        Self { place: Arc::new(Semaphore::new(1)), has_shown_token: Arc::default() }
    }
}

impl Occupancy {
    /// The connection is occupied for as long as the result lives.
    pub(super) fn occupy(self) -> Option<OwnedSemaphorePermit> {
        self.place.try_acquire_owned().ok()
    }

    pub(super) fn note_valid_token(&self) {
        self.has_shown_token.store(true, Ordering::Relaxed);
    }

    fn is_free(&self) -> bool {
        self.place.available_permits() > 0
    }

    fn is_stranger(&self) -> bool {
        !self.has_shown_token.load(Ordering::Relaxed)
    }
}

/// The open connections, oldest first.
#[derive(Default)]
pub(super) struct OpenConnections(Vec<(AbortHandle, Occupancy)>);

impl OpenConnections {
    /// Past the limit, another is closed in its favour.
    pub fn add(&mut self, task: AbortHandle, occupancy: Occupancy) {
        self.forget_ended();
        if self.0.len() >= limits::CONNECTIONS {
            self.close_one();
        }
        self.0.push((task, occupancy));
    }

    /// Closes the oldest free connection. While strangers hold half of the places, it is one of theirs.
    pub fn close_one(&mut self) {
        self.forget_ended();
        let strangers = self.0.iter().filter(|(_, occupancy)| occupancy.is_stranger()).count();
        let is_flood = strangers >= limits::CONNECTIONS / 2;
        let may_close = |occupancy: &Occupancy| occupancy.is_free() && (occupancy.is_stranger() || !is_flood);
        if let Some(oldest) = self.0.iter().position(|(_, occupancy)| may_close(occupancy)) {
            self.0.remove(oldest).0.abort();
        }
    }

    fn forget_ended(&mut self) {
        self.0.retain(|(task, _)| !task.is_finished());
    }
}
