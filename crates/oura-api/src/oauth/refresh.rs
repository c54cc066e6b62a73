//! One refresh across the token endpoints, and whether its failure is the end of the session.

use secrecy::{ExposeSecret, SecretString};
use serde::{Deserialize, Serialize};
use url::Url;

use super::{Application, Refusal, TokenError, Tokens, token};
use crate::Http;

const LONGEST_WAIT_SECONDS: u64 = 3600;

/// A failure that may pass.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Setback {
    pub cause: String,
    /// Whether an endpoint refused the token, so that the session may be dead after all.
    pub refused: bool,
    /// Seconds for which Oura asked to be left alone.
    pub wait_seconds: Option<u64>,
    /// The endpoint that may or may not have spent the token.
    pub(crate) unanswered: Option<String>,
}

impl Setback {
    pub(crate) fn new(cause: &str) -> Self {
        Self {
            cause: cause.to_owned(),
            ..Self::default()
        }
    }
}

pub(crate) enum RefreshError {
    Rejected(Refusal),
    Failed(Setback),
}

/// Spends `token` at the first of `urls` that takes it. `proven` is an endpoint known to serve this
/// application.
pub(crate) async fn refresh(
    http: &Http,
    urls: &[Url],
    proven: Option<&str>,
    application: &Application,
    token: &SecretString,
) -> Result<Tokens, RefreshError> {
    let grant = [
        ("grant_type", "refresh_token"),
        ("refresh_token", token.expose_secret()),
    ];
    let mut answers = Vec::new();
    for url in urls {
        let error = match token::request(http, url, application, &grant).await {
            Ok(tokens) => return Ok(tokens),
            Err(error) => error,
        };
        // A token that may be spent would count as reused at the other endpoint, and a limit is not
        // ours to get round.
        let stop = matches!(
            error,
            TokenError::Inconclusive(_) | TokenError::RateLimited(_)
        );
        answers.push((url, error));
        if stop {
            break;
        }
    }
    // The wrong endpoint refuses even a good token, so where the right one is known only its word
    // counts.
    let proven = answers
        .iter()
        .find(|(url, error)| Some(url.as_str()) == proven && !disowns(error));
    let judges = proven.map_or(&answers[..], std::slice::from_ref);
    let refusals = || {
        judges.iter().filter_map(|(_, error)| {
            if let TokenError::Refused(why) = error {
                Some(why)
            } else {
                None
            }
        })
    };
    let verdict = [Refusal::Grant, Refusal::Client]
        .into_iter()
        .find(|verdict| refusals().any(|why| why == verdict));
    let all_refused = refusals().count() == judges.len();
    if let Some(verdict) = verdict.clone().filter(|_| all_refused) {
        return Err(RefreshError::Rejected(verdict));
    }
    let causes: Vec<String> = judges.iter().map(|(_, error)| error.to_string()).collect();
    let mut setback = Setback {
        cause: causes.join(" "),
        refused: all_refused || verdict.is_some(),
        ..Setback::default()
    };
    match answers.last() {
        Some((url, TokenError::Inconclusive(_))) => setback.unanswered = Some(url.to_string()),
        Some((_, TokenError::RateLimited(wait))) => {
            setback.wait_seconds = wait.map(|wait| wait.min(LONGEST_WAIT_SECONDS))
        }
        _ => {}
    }
    Err(RefreshError::Failed(setback))
}

/// The form is the one that this endpoint took before, so it can only mean that Oura has moved the
/// application.
fn disowns(error: &TokenError) -> bool {
    matches!(error, TokenError::Refused(Refusal::Other(code)) if code == "invalid_request")
}
