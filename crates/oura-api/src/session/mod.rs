//! The stored sign-in: its format, where it lives, and how it is renewed without being lost.

mod credential;
mod folder;
mod keeper;
mod keyring;
mod ledger;
mod record;
mod status;
mod vault;

pub(crate) use keeper::Access;
pub use keeper::Keeper;
pub use ledger::Store;
pub use status::Status;
pub use vault::{Saved, SignedOut, StoreChoice, Vault};

use crate::Setback;

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum SessionError {
    #[error("Not signed in to Oura.")]
    SignedOut,
    /// Signed out, unless the Python server left a session in a keyring that this process cannot
    /// see.
    #[error("Not signed in to Oura: there is no session file, and no system keyring to look in.")]
    NoneInSight,
    #[error("The sign-in is stored in the {0}, which this program is set not to use.")]
    Elsewhere(Store),
    #[error("Oura no longer accepts the stored sign-in ({0}).")]
    Rejected(String),
    #[error("The access token could not be renewed just now. {}", .0.cause)]
    RefreshFailed(Setback),
    /// This process has the only working tokens.
    #[error("The renewed sign-in could not be saved. {0}")]
    Unsaved(Box<SessionError>),
    #[error("A copy of this program renewed the sign-in, and could not save it.")]
    UnsavedElsewhere,
    #[error("The sign-in changed while this call was running.")]
    Changed,
    #[error("The system keyring is unreachable ({0}).")]
    KeyringUnreachable(String),
    /// No keyring service answers at all, as on most servers.
    #[error("The system keyring is unreachable ({0}).")]
    NoKeyring(String),
    #[error("The system keyring did not answer within {0} seconds.")]
    KeyringTimedOut(u64),
    #[error("The stored sign-in cannot be read: {0}.")]
    Damaged(String),
    #[error("Cannot {action} {path}: {cause}.")]
    File {
        action: &'static str,
        path: String,
        cause: String,
    },
    #[error("Another process has held the session lock for minutes.")]
    Locked,
}

impl SessionError {
    pub fn is_signed_out(&self) -> bool {
        matches!(self, Self::SignedOut | Self::NoneInSight)
    }

    pub fn is_of_keyring(&self) -> bool {
        matches!(
            self,
            Self::KeyringUnreachable(_) | Self::NoKeyring(_) | Self::KeyringTimedOut(_)
        )
    }
}

/// Unix seconds.
fn now() -> f64 {
    jiff::Timestamp::now().as_duration().as_secs_f64()
}

/// Tells values apart without revealing them.
pub(crate) fn fingerprint(value: &[u8]) -> String {
    use sha2::Digest;
    sha2::Sha256::digest(value)
        .iter()
        .take(8)
        .map(|byte| format!("{byte:02x}"))
        .collect()
}
