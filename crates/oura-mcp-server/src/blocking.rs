//! Computing and disk work, kept off the threads that answer clients.

use oura_api::Error;

/// Runs work that would hold up other calls. Its panic becomes the caller's.
pub async fn off_thread<T: Send + 'static>(work: impl FnOnce() -> T + Send + 'static) -> Result<T, Error> {
    match tokio::task::spawn_blocking(work).await.map_err(tokio::task::JoinError::try_into_panic) {
        Ok(outcome) => Ok(outcome),
        Err(Ok(panic)) => std::panic::resume_unwind(panic),
        // The runtime is shutting down, and nobody is waiting for the answer.
        Err(Err(_)) => Err(Error::TimedOut),
    }
}
