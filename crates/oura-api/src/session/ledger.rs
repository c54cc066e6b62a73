//! What is known about the session but is no part of it. It holds no secret, and lies in the folder
//! as `store.json`.
//!
//! Losing it costs nothing but a few requests, so a missing or damaged ledger reads as an empty
//! one.

use serde::{Deserialize, Serialize};

use super::now;
use super::record::Session;
use crate::{AccountMark, Setback, Tokens};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Store {
    Keyring,
    File,
}

impl std::fmt::Display for Store {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.write_str(if *self == Self::Keyring {
            "keyring"
        } else {
            "file"
        })
    }
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Ledger {
    /// Where the session was put. This is how "keyring unreachable" is told from "never signed in".
    pub store: Option<Store>,
    /// The keyring may hold an outdated entry that could not be removed. It must never be used.
    pub stray_entry: bool,
    /// Differs for every sign-in, and stays through refreshes.
    pub login: Option<String>,
    /// Whose sign-in it is, if Oura said.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub account: Option<AccountMark>,
    /// The token endpoint that worked.
    pub token_url: Option<String>,
    /// The lifetime of the last access token.
    pub token_seconds: Option<f64>,
    /// The last refresh, unless all went well.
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
    Failed(Setback),
    Rejected(String),
    /// It worked, but the new tokens are only in the memory of the process that got them.
    Unsaved,
    /// It gave this session, whose access token Oura then refused. Another refresh would be no more
    /// use.
    Futile,
}

impl Attempt {
    /// In seconds. A clock that was set back must not make a record last for ever.
    pub fn age(&self) -> f64 {
        (now() - self.at).abs()
    }

    /// `setback` with the part of its wait that is still to come, if any is.
    pub fn remaining(&self, setback: &Setback) -> Setback {
        let left = setback
            .wait_seconds
            .map(|wait| (wait as f64 - self.age()).ceil() as u64);
        Setback {
            wait_seconds: left.filter(|left| *left > 0),
            ..setback.clone()
        }
    }
}

impl Ledger {
    pub fn after_success(self, tokens: &Tokens) -> Self {
        Self {
            token_url: Some(tokens.url.to_string()),
            token_seconds: Some(tokens.seconds),
            refresh: None,
            ..self
        }
    }

    /// Whether the keyring is known or suspected to hold an entry.
    pub fn has_entry(&self) -> bool {
        self.store == Some(Store::Keyring) || self.stray_entry
    }

    /// The last refresh, if it concerns `session` and not one that has since been replaced.
    pub fn attempt_for(&self, session: &Session) -> Option<&Attempt> {
        self.refresh
            .as_ref()
            .filter(|attempt| attempt.session == session.fingerprint())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A ledger that stopped parsing would read as empty, and a stray entry or a spent token could
    /// be used again.
    #[test]
    fn every_stored_form_is_read() {
        let failed =
            r#"{"failed":{"cause":"x","refused":false,"wait_seconds":60,"unanswered":null}}"#;
        for outcome in [
            r#""sent""#,
            failed,
            r#"{"rejected":"invalid_grant"}"#,
            r#""unsaved""#,
            r#""futile""#,
        ] {
            let stored = format!(
                r#"{{"store":"file","stray_entry":true,"login":"ab","token_url":"https://example.com/","token_seconds":60.0,
                "refresh":{{"session":"cd","at":1.5,"outcome":{outcome}}}}}"#
            );
            let written =
                serde_json::to_string(&serde_json::from_str::<Ledger>(&stored).unwrap()).unwrap();
            assert_eq!(written, stored.split_whitespace().collect::<String>());
        }
    }
}
