//! Requests to a token endpoint. None is ever repeated here, because codes and refresh tokens work
//! only once.

use std::time::Duration;

use secrecy::{ExposeSecret, SecretString};
use serde_json::Value;
use url::Url;

use super::{Application, error_code};
use crate::{Http, http};

/// Generous, because giving up on a refresh that Oura has acted on loses the session.
const PATIENCE: Duration = Duration::from_secs(55);
/// Assumed when Oura does not say. It is the shorter of the two lifetimes seen, and a 401 corrects
/// it anyway.
const DEFAULT_SECONDS: f64 = 86_400.0;

#[derive(Clone, Debug)]
pub struct Tokens {
    pub(crate) access: SecretString,
    pub(crate) refresh: Option<SecretString>,
    pub(crate) seconds: f64,
    pub(crate) scope: Option<String>,
    pub(crate) token_type: Option<String>,
    /// The endpoint that gave them.
    pub(crate) url: Url,
    grants_nothing: bool,
}

impl Tokens {
    /// Whether Oura named the granted scopes, and there are none. It does so for scopes in a
    /// spelling that it does not take.
    pub fn grants_nothing(&self) -> bool {
        self.grants_nothing
    }
}

/// Why an endpoint said no.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Refusal {
    #[error("invalid_client")]
    Client,
    #[error("redirect URI mismatch")]
    Redirect,
    #[error("invalid_grant")]
    Grant,
    #[error("{0}")]
    Other(String),
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum TokenError {
    #[error("Oura refused: {0}.")]
    Refused(Refusal),
    /// The request was not delivered or not acted on, so nothing was spent.
    #[error("{0}")]
    Unreachable(String),
    /// With the seconds to wait, if Oura named them.
    #[error("Oura's rate limit has been reached (429).")]
    RateLimited(Option<u64>),
    /// There is no telling whether Oura acted on the request.
    #[error("{0}")]
    Inconclusive(String),
}

pub(super) async fn request(
    http: &Http,
    url: &Url,
    application: &Application,
    grant: &[(&str, &str)],
) -> Result<Tokens, TokenError> {
    let failed = |failure: http::Failure| match failure.delivered {
        true => TokenError::Inconclusive(failure.error.to_string()),
        false => TokenError::Unreachable(failure.error.to_string()),
    };
    let credentials = [
        ("client_id", application.id.as_str()),
        ("client_secret", application.secret.expose_secret()),
    ];
    let post = http
        .client(url)
        .map_err(failed)?
        .post(url.clone())
        .form(&[grant, &credentials].concat());
    let started = std::time::Instant::now();
    let response = http::send(post.timeout(PATIENCE), PATIENCE).await;
    let status = response.as_ref().ok().map(|response| response.status);
    tracing::info!(route = "token", status, took = ?started.elapsed(), "request");
    let response = response.map_err(failed)?;
    let body: Value = serde_json::from_slice(&response.body).unwrap_or_default();
    let text = |name: &str| body[name].as_str().filter(|text| !text.is_empty());
    // The standard wording for any bad code lists the redirect URI among its possible causes, next
    // to "expired".
    let words = [text("error"), text("error_description")]
        .map(Option::unwrap_or_default)
        .join(" ");
    let sent_redirect = grant.iter().any(|(name, _)| *name == "redirect_uri");
    let blames_redirect = sent_redirect && mentions_redirect(&words) && !words.contains("expired");
    match (response.status, text("access_token")) {
        (200, Some(access)) => Ok(Tokens {
            access: access.into(),
            refresh: text("refresh_token").map(Into::into),
            seconds: body["expires_in"]
                .as_f64()
                .or_else(|| text("expires_in")?.parse().ok())
                .unwrap_or(DEFAULT_SECONDS),
            scope: text("scope").map(str::to_owned),
            grants_nothing: body.get("scope").is_some_and(|scope| scope == ""),
            token_type: text("token_type").map(str::to_owned),
            url: url.clone(),
        }),
        (200, None) => Err(TokenError::Inconclusive(
            "Oura's answer holds no token.".to_owned(),
        )),
        (400 | 401, _)
            if matches!(
                text("error"),
                Some("temporarily_unavailable" | "server_error")
            ) =>
        {
            Err(TokenError::Unreachable(
                "Oura's token endpoint is unavailable.".to_owned(),
            ))
        }
        (status @ (400 | 401), _) => Err(TokenError::Refused(match text("error") {
            _ if blames_redirect => Refusal::Redirect,
            Some("invalid_client" | "unauthorized_client") => Refusal::Client,
            Some("invalid_grant") => Refusal::Grant,
            other => Refusal::Other(
                other
                    .and_then(error_code)
                    .unwrap_or_else(|| format!("status {status}")),
            ),
        })),
        (429, _) => Err(TokenError::RateLimited(response.retry_after)),
        // A firewall's block or a missing page is no verdict on the sign-in, and spends nothing.
        (status @ 300..=499, _) => Err(TokenError::Unreachable(format!(
            "Oura's token endpoint answered {status}."
        ))),
        (status, _) => Err(TokenError::Inconclusive(format!(
            "Oura's token endpoint answered {status}."
        ))),
    }
}

pub(super) fn mentions_redirect(text: &str) -> bool {
    text.to_ascii_lowercase().contains("redirect")
}
