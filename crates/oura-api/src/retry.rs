//! What a failed response means, and whether it is worth asking again.

use std::time::Duration;

use oura_core::Unreadable;
use serde_json::Value;

use crate::http::{Response, clip};
use crate::{Error, scope};

const MAX_ATTEMPTS: u32 = 4;
/// A longer wait is reported at once: the caller has better things to do than sit it out.
const LONGEST_WAIT_SECONDS: u64 = 10;
const FIRST_PAUSE: Duration = Duration::from_millis(200);

/// The body of a success. `token` is blanked out of anything quoted from a failure.
pub(crate) fn body_of(response: Response, token: &str) -> Result<Vec<u8>, Error> {
    let Response {
        status,
        retry_after,
        body,
    } = response;
    if status == 200 {
        return Ok(body);
    }
    let detail = detail(&body).replace(token, "[token]");
    Err(match (status, named_scope(&detail)) {
        (401 | 403, Some(scope)) => Error::MissingScope(scope),
        (401, None) => Error::Unauthorized,
        (403, None) => Error::Forbidden,
        (404, _) => Error::NotFound,
        (429, _) => Error::RateLimited {
            wait_seconds: retry_after,
        },
        (408 | 500.., _) => Error::Server(status),
        _ => Error::Refused {
            status,
            detail: clip(&detail),
        },
    })
}

/// How long to pause after failed attempt number `attempt` (from 1), or nothing to give up.
pub(crate) fn pause(error: &Error, attempt: u32) -> Option<Duration> {
    // The jitter keeps requests that failed together from returning together.
    let jitter = 1.0 + f64::from(getrandom::u32().unwrap_or(0) % 256) / 1024.0;
    let backoff = (FIRST_PAUSE * 2u32.pow(attempt - 1)).mul_f64(jitter);
    match error {
        _ if attempt >= MAX_ATTEMPTS => None,
        Error::RateLimited {
            wait_seconds: Some(seconds),
        } => (*seconds <= LONGEST_WAIT_SECONDS).then(|| Duration::from_secs(*seconds).max(backoff)),
        // Two time-outs fit into a call, and leave time to answer with whatever else was read.
        Error::TimedOut => (attempt < 2).then_some(backoff),
        Error::RateLimited { .. }
        | Error::Server(_)
        | Error::Network(_)
        | Error::Unreadable(Unreadable { .. }) => Some(backoff),
        _ => None,
    }
}

/// Oura's `detail` is a sentence, or a list of validation errors.
fn detail(body: &[u8]) -> String {
    let body: Value = serde_json::from_slice(body).unwrap_or_default();
    let detail = &body["detail"];
    detail
        .as_str()
        .or(detail[0]["msg"].as_str())
        .unwrap_or("no reason given")
        .to_owned()
}

/// The scope in "Token is not authorized access stress scope."
fn named_scope(detail: &str) -> Option<String> {
    let (before, _) = detail.rsplit_once(" scope")?;
    let word = before
        .rsplit(' ')
        .next()?
        .trim_matches(|each: char| !each.is_ascii_alphanumeric());
    Some(scope::plain_name(word))
        .filter(|name| scope::SCOPES.contains(&name.as_str()) || detail.contains("not authorized"))
        .map(|name| clip(&name))
}
