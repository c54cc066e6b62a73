//! The session's entry in the system keyring, whose calls block and may wait for ever on a prompt.

use std::sync::Arc;
use std::time::Duration;

use keyring_core::Error;
use secrecy::zeroize::Zeroizing;
use tokio::sync::{Mutex, oneshot};

use super::SessionError;
use super::credential::{Credential, SERVICE};
use crate::http::clip;

pub(super) struct Keyring {
    user: String,
    pub patience: Duration,
    /// Held for as long as a call runs, even one that was given up on, so that prompts do not pile
    /// up.
    entry: Arc<Mutex<Option<Credential>>>,
}

impl Keyring {
    pub fn new(user: String, patience: Duration) -> Self {
        Self {
            user,
            patience,
            entry: Arc::default(),
        }
    }

    pub async fn read(&self) -> Result<Option<Vec<u8>>, SessionError> {
        self.run(Credential::read).await
    }

    pub async fn write(&self, secret: Zeroizing<Vec<u8>>) -> Result<(), SessionError> {
        let kept = self.run(move |credential| credential.write(&secret));
        kept.await?
            .then_some(())
            .ok_or_else(|| SessionError::KeyringUnreachable("it did not keep the entry".to_owned()))
    }

    /// Says whether there was an entry.
    pub async fn remove(&self) -> Result<bool, SessionError> {
        self.run(Credential::remove).await
    }

    /// Runs on a thread of its own, which unlike one of the runtime's cannot hold up the end of the
    /// process.
    async fn run<T: Send + 'static>(
        &self,
        action: impl Fn(&Credential) -> Result<T, Error> + Send + 'static,
    ) -> Result<T, SessionError> {
        let outcome = tokio::time::timeout(self.patience, async {
            let mut slot = self.entry.clone().lock_owned().await;
            let (sender, receiver) = oneshot::channel();
            let user = self.user.clone();
            let thread = std::thread::Builder::new().spawn(move || {
                // A connection that was kept may have died with its daemon, so a failure gets one
                // fresh try.
                let reused = slot
                    .as_ref()
                    .map(&action)
                    .filter(|outcome| !matches!(outcome, Err(Error::PlatformFailure(_))));
                let failed = |error| SessionError::KeyringUnreachable(describe(error));
                let _ = sender.send(match reused {
                    Some(outcome) => outcome.map_err(failed),
                    None => (Credential::open(&user)
                        .map_err(|error| SessionError::NoKeyring(describe(error))))
                    .and_then(|entry| action(slot.insert(entry)).map_err(failed)),
                });
            });
            thread.map_err(|error| SessionError::KeyringUnreachable(error.to_string()))?;
            receiver.await.unwrap_or_else(|_| {
                Err(SessionError::KeyringUnreachable(
                    "its library crashed".to_owned(),
                ))
            })
        });
        outcome
            .await
            .map_err(|_| SessionError::KeyringTimedOut(self.patience.as_secs().max(1)))?
    }
}

/// Some of the library's errors carry the secret, and others every matching entry.
fn describe(error: Error) -> String {
    match error {
        Error::PlatformFailure(cause) | Error::NoStorageAccess(cause) => clip(&cause.to_string()),
        Error::TooLong(_, limit) => format!("it holds at most {limit} bytes"),
        Error::Ambiguous(_) => format!("it has several entries for {SERVICE}"),
        Error::NoEntry => "it did not keep the entry".to_owned(),
        _ => "its entry is unusable".to_owned(),
    }
}
