//! The session's entry in the system keyring, whose calls block and may wait for ever on a prompt.

use std::sync::Arc;
use std::time::Duration;

use keyring_core::api::CredentialStoreApi;
use keyring_core::{Entry, Error};
use secrecy::zeroize::Zeroizing;
use tokio::sync::{Mutex, oneshot};

use super::SessionError;
use crate::http::clip;

const SERVICE: &str = "com.mcp.oura-mcp-server";
pub(super) const DEFAULT_USER: &str = "oura-oauth-session";

pub(super) struct Keyring {
    user: String,
    pub patience: Duration,
    /// Held for as long as a call runs, even one that was given up on, so that prompts do not pile up.
    entry: Arc<Mutex<Option<Entry>>>,
}

impl Keyring {
    pub fn new(user: String, patience: Duration) -> Self {
        Self { user, patience, entry: Arc::default() }
    }

    pub async fn read(&self) -> Result<Option<Vec<u8>>, SessionError> {
        self.run(|entry| match entry.get_secret() {
            Err(Error::NoEntry) => Ok(None),
            other => other.map(|secret| Some(to_utf8(secret))),
        })
        .await
    }

    /// Reads back what it wrote, since some keyrings accept a write and keep nothing.
    pub async fn write(&self, secret: Zeroizing<Vec<u8>>) -> Result<(), SessionError> {
        let kept = self.run(move |entry| entry.set_secret(&secret).and_then(|()| Ok(entry.get_secret()? == *secret)));
        kept.await?
            .then_some(())
            .ok_or_else(|| SessionError::KeyringUnreachable("it did not keep the entry".to_owned()))
    }

    /// Says whether there was an entry.
    pub async fn remove(&self) -> Result<bool, SessionError> {
        self.run(|entry| match entry.delete_credential() {
            Err(Error::NoEntry) => Ok(false),
            other => other.map(|()| true),
        })
        .await
    }

    /// Runs on a thread of its own, which unlike one of the runtime's cannot hold up the end of the process.
    async fn run<T: Send + 'static>(
        &self,
        action: impl Fn(&Entry) -> Result<T, Error> + Send + 'static,
    ) -> Result<T, SessionError> {
        let outcome = tokio::time::timeout(self.patience, async {
            let mut slot = self.entry.clone().lock_owned().await;
            let (sender, receiver) = oneshot::channel();
            let user = self.user.clone();
            let thread = std::thread::Builder::new().spawn(move || {
                // A connection that was kept may have died with its daemon, so a failure gets one fresh try.
                let reused =
                    slot.as_ref().map(&action).filter(|outcome| !matches!(outcome, Err(Error::PlatformFailure(_))));
                let failed = |error| SessionError::KeyringUnreachable(describe(error));
                let _ = sender.send(match reused {
                    Some(outcome) => outcome.map_err(failed),
                    None => (open(&user).map_err(|error| SessionError::NoKeyring(describe(error))))
                        .and_then(|entry| action(slot.insert(entry)).map_err(failed)),
                });
            });
            thread.map_err(|error| SessionError::KeyringUnreachable(error.to_string()))?;
            receiver.await.unwrap_or_else(|_| Err(SessionError::KeyringUnreachable("its library crashed".to_owned())))
        });
        outcome.await.map_err(|_| SessionError::KeyringTimedOut(self.patience.as_secs().max(1)))?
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

/// Python's `keyring` writes UTF-16 on Windows.
fn to_utf8(secret: Vec<u8>) -> Vec<u8> {
    if !secret.starts_with(b"{\0") {
        return secret;
    }
    let units: Vec<u16> = secret.as_chunks().0.iter().map(|pair| u16::from_le_bytes(*pair)).collect();
    String::from_utf16_lossy(&units).into_bytes()
}

#[cfg(target_os = "macos")]
fn open(user: &str) -> Result<Entry, Error> {
    apple_native_keyring_store::keychain::Store::new()?.build(SERVICE, user, None)
}

#[cfg(windows)]
fn open(user: &str) -> Result<Entry, Error> {
    // Python's `keyring` names a credential after its service alone, and the default entry must be that one.
    let target = if user == DEFAULT_USER { SERVICE.to_owned() } else { format!("{user}@{SERVICE}") };
    // `Local` keeps the session from roaming to a machine where its single-use token would be spent again.
    let modifiers = [("target", target.as_str()), ("persistence", "Local")].into();
    windows_native_keyring_store::Store::new()?.build(SERVICE, user, Some(&modifiers))
}

#[cfg(all(unix, not(target_os = "macos")))]
fn open(user: &str) -> Result<Entry, Error> {
    zbus_secret_service_keyring_store::Store::new()?.build(SERVICE, user, None)
}

#[cfg(test)]
mod tests {
    #[test]
    fn an_entry_in_utf_16_is_read() {
        let text = r#"{"name":"é"}"#;
        assert_eq!(super::to_utf8(text.encode_utf16().flat_map(u16::to_le_bytes).collect()), text.as_bytes());
    }
}
