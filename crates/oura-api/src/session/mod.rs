//! The stored sign-in: its format, where it lives, and how it is renewed without being lost.

mod folder;
mod keeper;
mod keyring;
mod ledger;
mod record;
mod vault;

pub(crate) use keeper::Access;
pub use keeper::{Keeper, Status};
pub use ledger::Store;
pub use vault::{Saved, StoreChoice, Vault};

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum SessionError {
    #[error("Not signed in to Oura.")]
    SignedOut,
    #[error("Oura no longer accepts the stored sign-in ({0}).")]
    Rejected(String),
    #[error("The access token could not be renewed just now. {0}")]
    RefreshFailed(String),
    #[error("The sign-in changed while this call was running.")]
    Changed,
    #[error("The system keyring is unreachable ({0}).")]
    KeyringUnreachable(String),
    #[error("The system keyring did not answer within {0} seconds.")]
    KeyringTimedOut(u64),
    #[error("The stored sign-in cannot be read: {0}.")]
    Damaged(String),
    #[error("Cannot {action} {path}: {cause}.")]
    File { action: &'static str, path: String, cause: String },
    #[error("Another process has held the session lock for over a minute.")]
    Locked,
}

/// Unix seconds.
fn now() -> f64 {
    jiff::Timestamp::now().as_duration().as_secs_f64()
}

/// Tells values apart without revealing them.
fn fingerprint(value: &[u8]) -> String {
    use sha2::Digest;
    sha2::Sha256::digest(value).iter().take(8).map(|byte| format!("{byte:02x}")).collect()
}
