//! Requests to end the process. They are caught, so that a running refresh can be saved first.

use oura_api::Keeper;
use oura_tools::Toolbox;

use super::{Failure, terminal};

/// Lets a running refresh finish, so that the sign-in survives the end of the process.
pub(super) async fn settle(keeper: Option<&Keeper>) -> Result<(), Failure> {
    let Some(keeper) = keeper else { return Ok(()) };
    if keeper.is_renewing() {
        terminal::warn(
            "Finishing a renewal of the sign-in, which would be lost if this were killed now...",
        );
    }
    Ok(keeper.close().await?)
}

/// The outcome of `work` unless it was interrupted, and that of settling the sign-in afterwards.
pub(super) async fn run_and_settle<T>(
    toolbox: &Toolbox,
    work: impl Future<Output = Result<T, Failure>>,
) -> (Result<T, Failure>, Result<(), Failure>) {
    let interrupted = || Err(Failure::Failed("Interrupted.".to_owned()));
    let outcome = async {
        Stop::listen()?
            .unless_stopped(work)
            .await
            .unwrap_or_else(interrupted)
    }
    .await;
    (outcome, settle(toolbox.sources.keeper.as_deref()).await)
}

/// Makes a write past `ulimit -f` fail like one to a full disk, where it would otherwise end the
/// process.
pub(super) fn survive_file_size_limit() {
    #[cfg(unix)]
    let _ = tokio::signal::unix::signal(rustix::process::Signal::XFSZ.as_raw().into());
}

pub(super) struct Stop {
    #[cfg(unix)]
    signals: [tokio::signal::unix::Signal; 3],
    #[cfg(windows)]
    signals: (
        tokio::signal::windows::CtrlC,
        tokio::signal::windows::CtrlBreak,
        tokio::signal::windows::CtrlClose,
    ),
}

impl Stop {
    /// From here on, no such request ends the process by itself.
    pub fn listen() -> Result<Self, Failure> {
        Self::register(true).map_err(cannot_listen)
    }

    /// The same, except that a server which was started with `nohup` outlives its terminal.
    pub fn listen_in_background() -> Result<Self, Failure> {
        Self::register(!is_under_nohup()).map_err(cannot_listen)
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
    fn register(at_hang_up: bool) -> std::io::Result<Self> {
        use tokio::signal::unix::{SignalKind, signal};
        let third = if at_hang_up {
            SignalKind::hangup()
        } else {
            SignalKind::terminate()
        };
        Ok(Self {
            signals: [
                signal(SignalKind::terminate())?,
                signal(SignalKind::interrupt())?,
                signal(third)?,
            ],
        })
    }

    #[cfg(windows)]
    fn register(_at_hang_up: bool) -> std::io::Result<Self> {
        use tokio::signal::windows::{ctrl_break, ctrl_c, ctrl_close};
        Ok(Self {
            signals: (ctrl_c()?, ctrl_break()?, ctrl_close()?),
        })
    }
}

fn cannot_listen(error: std::io::Error) -> Failure {
    Failure::Failed(format!("Cannot listen for signals: {error}."))
}

/// Whether hang-ups were set to be ignored, which listening for them would undo. Only Linux tells
/// without `unsafe`.
fn is_under_nohup() -> bool {
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    let ignored = status
        .lines()
        .find_map(|line| u64::from_str_radix(line.strip_prefix("SigIgn:")?.trim(), 16).ok());
    ignored.is_some_and(|signals| signals & 1 != 0)
}
