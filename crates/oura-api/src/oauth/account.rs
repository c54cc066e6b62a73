//! Tells one Oura account from another, so that a second sign-in can be known to be the same
//! person's.

use std::time::Duration;

use secrecy::ExposeSecret;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::Tokens;
use crate::session::fingerprint;
use crate::{Endpoints, Http, http};

/// A short digest of the account's ID, from which the ID cannot be had.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct AccountMark(String);

impl AccountMark {
    pub fn of(personal_info: &Map<String, Value>) -> Option<Self> {
        Some(Self(fingerprint(
            personal_info.get("id")?.as_str()?.as_bytes(),
        )))
    }

    /// Asks Oura once whose `tokens` these are, before they are stored. Nothing, if it does not
    /// say.
    pub async fn ask(
        http: &Http,
        endpoints: &Endpoints,
        tokens: &Tokens,
        patience: Duration,
    ) -> Option<Self> {
        let mut url = endpoints.api.clone();
        url.path_segments_mut().ok()?.pop_if_empty().extend([
            "v2",
            "usercollection",
            "personal_info",
        ]);
        let request = http
            .client(&url)
            .ok()?
            .get(url)
            .bearer_auth(tokens.access.expose_secret());
        let response = http::send(request, patience)
            .await
            .ok()
            .filter(|response| response.status == 200)?;
        Self::of(&serde_json::from_slice(&response.body).ok()?)
    }
}
