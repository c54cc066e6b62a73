//! Oura's OAuth: the consent address and its answer, and the two form posts that get tokens.

mod account;
mod consent;
mod refresh;
mod token;

use secrecy::SecretString;

pub use account::AccountMark;
pub use consent::{Code, Consent, RedirectError};
pub use refresh::Setback;
pub(crate) use refresh::{RefreshError, refresh};
pub use token::{Refusal, TokenError, Tokens};

/// The API application that a user registered with Oura.
#[derive(Clone, Debug)]
pub struct Application {
    pub id: String,
    pub secret: SecretString,
}

/// An OAuth error code, or nothing if the text does not look like one. Free text could echo a
/// secret.
fn error_code(text: &str) -> Option<String> {
    let plain = text
        .bytes()
        .all(|byte| byte.is_ascii_lowercase() || byte == b'_');
    (plain && (1..=40).contains(&text.len())).then(|| text.to_owned())
}
