//! Requests to end the process. They are caught, so that a running refresh can be saved first.

use oura_api::Keeper;

use super::{Failure, terminal};

/// Lets a running refresh finish, so that the sign-in survives the end of the process.
pub(super) async fn settle(keeper: Option<&Keeper>) -> Result<(), Failure> {
    let Some(keeper) = keeper else { return Ok(()) };
    if keeper.is_renewing() {
        terminal::warn("Finishing a renewal of the sign-in, which would be lost if this were killed now...");
    }
    Ok(keeper.close().await?)
}

pub(super) struct Stop {
    #[cfg(unix)]
    signals: [tokio::signal::unix::Signal; 3],
    #[cfg(windows)]
    signals: (tokio::signal::windows::CtrlC, tokio::signal::windows::CtrlBreak, tokio::signal::windows::CtrlClose),
}

impl Stop {
    /// From here on, no such request ends the process by itself.
    pub fn listen() -> Result<Self, Failure> {
        Self::register().map_err(|error| Failure::Failed(format!("Cannot listen for signals: {error}.")))
    }

    /// The outcome of `work`, or nothing if a request to stop came first.
    pub async fn unless_stopped<T>(mut self, work: impl Future<Output = T>) -> Option<T> {
        #[cfg(unix)]
        let [first, second, third] = &mut self.signals;
        #[cfg(windows)]
        let (first, second, third) = &mut self.signals;
        tokio::select! {
            outcome = work => Some(outcome),
            _ = first.recv() => None,
            _ = second.recv() => None,
            _ = third.recv() => None,
        }
    }

    #[cfg(unix)]
    fn register() -> std::io::Result<Self> {
        use tokio::signal::unix::{SignalKind, signal};
        Ok(Self {
            signals: [
                signal(SignalKind::terminate())?,
                signal(SignalKind::interrupt())?,
                signal(SignalKind::hangup())?,
            ],
        })
    }

    #[cfg(windows)]
    fn register() -> std::io::Result<Self> {
        use tokio::signal::windows::{ctrl_break, ctrl_c, ctrl_close};
        Ok(Self { signals: (ctrl_c()?, ctrl_break()?, ctrl_close()?) })
    }
}
