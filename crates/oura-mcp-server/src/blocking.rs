//! Computing and disk work, kept off the threads that answer clients.

use oura_api::Error;
use tokio::sync::Semaphore;

/// More at once would finish no sooner, and the allocator keeps memory for each thread that has ever drawn a chart.
static TURNS: Semaphore = Semaphore::const_new(4);

/// Runs work that would hold up other calls. Its panic becomes the caller's.
pub async fn off_thread<T: Send + 'static>(work: impl FnOnce() -> T + Send + 'static) -> Result<T, Error> {
    let turn = TURNS.acquire().await;
    // The work keeps its turn even if the caller is cancelled.
    off_thread_now(move || {
        let _turn = turn;
        work()
    })
    .await
}

/// The same without waiting for a turn: for a caller that has waited for its own, and has others waiting behind it.
pub async fn off_thread_now<T: Send + 'static>(work: impl FnOnce() -> T + Send + 'static) -> Result<T, Error> {
    match tokio::task::spawn_blocking(work).await.map_err(tokio::task::JoinError::try_into_panic) {
        Ok(outcome) => Ok(outcome),
        Err(Ok(panic)) => std::panic::resume_unwind(panic),
        // The runtime is shutting down, and nobody is waiting for the answer.
        Err(Err(_)) => Err(Error::TimedOut),
    }
}
