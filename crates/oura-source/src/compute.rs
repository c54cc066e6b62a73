//! Computing and disk work, kept off the threads that answer clients.
//!
//! All of it runs on the runtime's blocking pool, whose threads are started when they are needed.
//! Three queues share out the cores, so that light work never waits for heavy work:
//!
//! | Queue | Holds |
//! |---|---|
//! | `LISTS` | The reading of one part of a list |
//! | `NEW_JOBS` | Any other work, for its first slice of time |
//! | `LONG_JOBS` | Jobs that have used that up. They take turns, a slice each. |
//!
//! A job changes queues, and notices its deadline or its cancellation, at a [`Job::checkpoint`].

use std::sync::{Arc, LazyLock};
use std::time::{Duration, Instant};

use oura_analysis::side_by_side;
use parking_lot::Mutex;
use tokio::runtime::Handle;
use tokio::sync::{Semaphore, SemaphorePermit};
use tokio_util::sync::CancellationToken;

/// Longer than nearly any everyday question takes.
const SLICE: Duration = Duration::from_millis(20);
/// The items of [`Job::each`] between two checkpoints. Another job's fits wait for at most so many.
const BATCH: usize = 16;

static LISTS: LazyLock<Semaphore> = LazyLock::new(queue);
static NEW_JOBS: LazyLock<Semaphore> = LazyLock::new(queue);
static LONG_JOBS: LazyLock<Semaphore> = LazyLock::new(queue);

/// More threads would finish no sooner, and the allocator keeps memory for each one.
pub fn threads() -> usize {
    std::thread::available_parallelism().map_or(2, |cores| cores.get().clamp(2, 4))
}

fn queue() -> Semaphore {
    Semaphore::new(threads())
}

/// The work met its deadline, or nobody waits for it any more.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Stopped;

/// Runs the reading of one part of a list, which takes a few milliseconds at most.
pub async fn light<T: Send + 'static>(
    work: impl FnOnce() -> T + Send + 'static,
) -> Result<T, Stopped> {
    let turn = LISTS.acquire().await;
    // The work keeps its turn even if the caller is cancelled.
    unqueued(move || {
        let _turn = turn;
        work()
    })
    .await
}

/// Runs `work` until it ends, `deadline` passes, or this future is dropped. It must call the job's
/// checkpoint often.
pub async fn job<T: Send + 'static>(
    deadline: Option<Instant>,
    work: impl FnOnce(&Job) -> T + Send + 'static,
) -> Result<T, Stopped> {
    let cancelled = CancellationToken::new();
    let _cancel_when_dropped = cancelled.clone().drop_guard();
    let run = async {
        let queued = Instant::now();
        let permit = NEW_JOBS.acquire().await.ok();
        let started = Instant::now();
        let turn = Mutex::new(Turn {
            permit,
            started,
            waited: Duration::ZERO,
        });
        let job = Job(Arc::new(JobState {
            deadline,
            cancelled,
            turn,
            runtime: Handle::current(),
        }));
        let outcome = unqueued(move || work(&job)).await;
        tracing::debug!(waited = ?(started - queued), took = ?started.elapsed(), "computed");
        outcome
    };
    // The caller hears of the deadline at once, even if the next checkpoint is some way off.
    match deadline {
        Some(deadline) => tokio::time::timeout_at(deadline.into(), run)
            .await
            .unwrap_or(Err(Stopped)),
        None => run.await,
    }
}

/// Runs work that has the process to itself, as an import has. Its panic becomes the caller's.
pub async fn unqueued<T: Send + 'static>(
    work: impl FnOnce() -> T + Send + 'static,
) -> Result<T, Stopped> {
    match tokio::task::spawn_blocking(work)
        .await
        .map_err(tokio::task::JoinError::try_into_panic)
    {
        Ok(outcome) => Ok(outcome),
        Err(Ok(panic)) => std::panic::resume_unwind(panic),
        // The runtime is shutting down.
        Err(Err(_)) => Err(Stopped),
    }
}

/// What running work knows of its deadline and its caller. Clones are the same job.
#[derive(Clone)]
pub struct Job(Arc<JobState>);

struct JobState {
    deadline: Option<Instant>,
    cancelled: CancellationToken,
    turn: Mutex<Turn>,
    runtime: Handle,
}

struct Turn {
    permit: Option<SemaphorePermit<'static>>,
    started: Instant,
    /// For all its turns after the first.
    waited: Duration,
}

impl Job {
    /// Fails if the work is to stop. Otherwise it may first wait while other jobs have their turn.
    ///
    /// It is for the job's own thread, and not for the items of `each`.
    pub fn checkpoint(&self) -> Result<(), Stopped> {
        let JobState {
            deadline,
            cancelled,
            turn,
            runtime,
        } = &*self.0;
        let now = Instant::now();
        if cancelled.is_cancelled() || deadline.is_some_and(|deadline| now >= deadline) {
            return Err(Stopped);
        }
        let mut turn = turn.lock();
        if now - turn.started > SLICE {
            turn.permit = None;
            let permit = runtime
                .block_on(cancelled.run_until_cancelled(LONG_JOBS.acquire()))
                .ok_or(Stopped)?;
            let started = Instant::now();
            *turn = Turn {
                permit: permit.ok(),
                started,
                waited: turn.waited + (started - now),
            };
        }
        Ok(())
    }

    /// How long it has stood at checkpoints while other jobs had their turn.
    pub fn waited(&self) -> Duration {
        self.0.turn.lock().waited
    }

    /// `compute` of each item, side by side and in their order.
    pub fn each<T: Sync, R: Send>(
        &self,
        items: &[T],
        compute: impl Fn(&T) -> R + Sync,
    ) -> Result<Vec<R>, Stopped> {
        let mut results = Vec::with_capacity(items.len());
        for batch in items.chunks(BATCH) {
            self.checkpoint()?;
            results.extend(side_by_side(batch, &compute));
        }
        Ok(results)
    }
}

#[cfg(test)]
mod tests {
    use tokio::sync::mpsc::{UnboundedSender, unbounded_channel};

    use super::*;

    /// Works until it is stopped, and tells of its start and its end.
    fn endless(events: UnboundedSender<&'static str>) -> impl FnOnce(&Job) {
        move |job| {
            events.send("started").unwrap();
            while job.checkpoint().is_ok() {
                std::thread::sleep(Duration::from_millis(1));
            }
            events.send("stopped").unwrap();
        }
    }

    #[tokio::test]
    async fn endless_jobs_keep_nothing_waiting_and_stop_when_their_callers_leave() {
        let (sender, mut events) = unbounded_channel();
        let callers: Vec<_> = (0..3 * threads())
            .map(|_| tokio::spawn(job(None, endless(sender.clone()))))
            .collect();
        for _ in &callers {
            assert_eq!(events.recv().await, Some("started"));
        }
        assert_eq!(light(|| 1).await, Ok(1));
        let sleepy_square = |number: &u32| {
            std::thread::sleep(SLICE / 4);
            number * number
        };
        let work = move |job: &Job| {
            (
                job.each(&Vec::from_iter(0..40), sleepy_square),
                job.waited(),
            )
        };
        let (squares, waited) = job(None, work).await.unwrap();
        assert_eq!(
            squares,
            Ok(Vec::from_iter((0..40).map(|number| number * number)))
        );
        assert!(waited > Duration::ZERO);

        callers.iter().for_each(|caller| caller.abort());
        for _ in &callers {
            assert_eq!(events.recv().await, Some("stopped"));
        }
    }

    #[tokio::test]
    async fn a_deadline_ends_the_wait_and_the_work() {
        let (sender, mut events) = unbounded_channel();
        let work = endless(sender);
        let outcome = job(Some(Instant::now() + 5 * SLICE), |job| {
            work(job);
            job.checkpoint()
        });
        assert_eq!(outcome.await.flatten(), Err(Stopped));
        // On a busy machine it may never have started.
        while events.recv().await.is_some() {}
    }
}
