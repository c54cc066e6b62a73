//! Queries run side by side. But SQLite has one limit on memory for the whole process, and a query
//! must not fail because of another. So one that runs out of memory in company tries again once the
//! others have ended. No new query waits for it.

use std::collections::BTreeSet;
use std::sync::{Arc, LazyLock};

use tokio::sync::watch;

use super::QueryError;

/// A later try can have company too, from a query that came after it.
const MOST_TRIES: usize = 3;

static LINE: LazyLock<watch::Sender<Line>> = LazyLock::new(watch::Sender::default);

#[derive(Default)]
struct Line {
    last_number: u64,
    /// Of the tries that run or wait.
    numbers: BTreeSet<u64>,
}

/// Whatever holds SQLite's memory holds one of these, also after its caller has gone.
pub(super) type Turn = Arc<Ticket>;

pub(super) struct Ticket(u64);

impl Ticket {
    fn draw() -> Self {
        let mut number = 0;
        LINE.send_modify(|line| {
            line.last_number += 1;
            number = line.last_number;
            line.numbers.insert(number);
        });
        Self(number)
    }

    fn is_first(&self, line: &Line) -> bool {
        line.numbers.first() == Some(&self.0)
    }
}

impl Drop for Ticket {
    fn drop(&mut self) {
        LINE.send_modify(|line| {
            line.numbers.remove(&self.0);
        });
    }
}

pub(super) async fn take<T, F>(work: impl Fn(Turn) -> F) -> Result<T, QueryError>
where
    F: Future<Output = Result<T, QueryError>>,
{
    for tries in 0..MOST_TRIES {
        let ticket = Ticket::draw();
        if tries > 0 {
            // It fails only without a sender, and this one is never dropped.
            let _ = LINE
                .subscribe()
                .wait_for(|line| ticket.is_first(line))
                .await;
        }
        let (number, began_first) = (ticket.0, ticket.is_first(&LINE.borrow()));
        let outcome = work(Arc::new(ticket)).await;
        let was_alone = began_first && LINE.borrow().last_number == number;
        if was_alone || !matches!(outcome, Err(QueryError::TooMuchMemory)) {
            return outcome;
        }
        tracing::debug!("a query ran out of memory beside others");
    }
    Err(QueryError::TooMuchMemory)
}
