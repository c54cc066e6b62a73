//! What is known about the session but is no part of it. It holds no secret, and lies in the folder as `store.json`.
//!
//! Losing it costs nothing but a few requests, so a missing or damaged ledger reads as an empty one.

use serde::{Deserialize, Serialize};

use super::record::Session;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Store {
    Keyring,
    File,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Ledger {
    /// Where the session was put. This is how "keyring unreachable" is told from "never signed in".
    pub store: Option<Store>,
    /// Differs for every sign-in, and stays through refreshes.
    pub login: Option<String>,
    /// The token endpoint that worked.
    pub token_url: Option<String>,
    /// The lifetime of the last access token.
    pub token_seconds: Option<f64>,
    /// The last refresh, unless it succeeded.
    pub refresh: Option<Attempt>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Attempt {
    /// The fingerprint of the session that it was made for.
    pub session: String,
    /// Unix seconds at which the outcome was recorded.
    pub at: f64,
    pub outcome: Outcome,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Outcome {
    /// Written before the request leaves, so it remains if the process is killed.
    Sent,
    Unreachable(String),
    Inconclusive(String),
    Rejected(String),
}

impl Ledger {
    /// The last refresh, if it concerns `session` and not one that has since been replaced.
    pub fn attempt_for(&self, session: &Session) -> Option<&Attempt> {
        self.refresh.as_ref().filter(|attempt| attempt.session == session.fingerprint())
    }
}
