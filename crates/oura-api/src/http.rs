//! The HTTP client, built on first use, and the reading of one bounded response.

use std::error::Error as _;
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use jiff::Timestamp;
use reqwest::header::RETRY_AFTER;
use url::Url;

use crate::Error;
use crate::endpoints::is_loopback;

const USER_AGENT: &str = concat!("oura-mcp-server/", env!("CARGO_PKG_VERSION"));
const CONNECT_TIMEOUT: Duration = Duration::from_secs(10);
/// Counted after decompression. A year of the largest documents is about 3 MiB.
const MAX_BODY_BYTES: usize = 32 << 20;

type Lazy = OnceLock<Result<reqwest::Client, String>>;

/// Clones share their connections.
#[derive(Clone, Debug, Default)]
pub struct Http {
    remote: Arc<Lazy>,
    loopback: Arc<Lazy>,
}

pub(crate) struct Response {
    pub status: u16,
    pub retry_after: Option<u64>,
    pub body: Vec<u8>,
}

pub(crate) struct Failure {
    pub error: Error,
    /// Whether the server may have acted on the request.
    pub delivered: bool,
}

impl Http {
    pub(crate) fn client(&self, url: &Url) -> Result<&reqwest::Client, Failure> {
        let plain_loopback = url.scheme() == "http" && is_loopback(url);
        let client = if plain_loopback {
            &self.loopback
        } else {
            &self.remote
        }
        .get_or_init(|| {
            // A redirect could carry a form with the secret to another host.
            let builder = reqwest::Client::builder()
                .user_agent(USER_AGENT)
                .redirect(reqwest::redirect::Policy::none())
                .connect_timeout(CONNECT_TIMEOUT);
            // Plain HTTP must not pass through a proxy, and has no use for the system's
            // certificates.
            let builder = if plain_loopback {
                builder.no_proxy().tls_certs_only([])
            } else {
                builder
            };
            builder.build().map_err(root_cause)
        });
        client.as_ref().map_err(|cause| Failure {
            error: Error::Network(cause.clone()),
            delivered: false,
        })
    }
}

/// Sends a request, giving up when the server is silent for as long as `patience`.
pub(crate) async fn send(
    request: reqwest::RequestBuilder,
    patience: Duration,
) -> Result<Response, Failure> {
    let mut response = within(patience, request.send()).await?;
    let status = response.status().as_u16();
    let retry_after = response
        .headers()
        .get(RETRY_AFTER)
        .and_then(|value| seconds_to_wait(value.to_str().ok()?));
    let mut body = Vec::new();
    while let Some(chunk) = within(patience, response.chunk()).await? {
        if body.len() + chunk.len() > MAX_BODY_BYTES {
            return Err(Failure {
                error: Error::TooLarge,
                delivered: true,
            });
        }
        body.extend_from_slice(&chunk);
    }
    Ok(Response {
        status,
        retry_after,
        body,
    })
}

async fn within<T>(
    patience: Duration,
    step: impl Future<Output = reqwest::Result<T>>,
) -> Result<T, Failure> {
    match tokio::time::timeout(patience, step).await {
        Ok(Ok(value)) => Ok(value),
        Ok(Err(error)) => Err(Failure {
            delivered: !error.is_connect(),
            error: Error::Network(root_cause(error)),
        }),
        Err(_) => Err(Failure {
            error: Error::TimedOut,
            delivered: true,
        }),
    }
}

/// The innermost cause, which unlike the outer ones says what happened and holds no address.
fn root_cause(error: reqwest::Error) -> String {
    let error = error.without_url();
    let innermost = std::iter::successors(error.source(), |&cause| cause.source()).last();
    clip(&innermost.map_or_else(|| error.to_string(), ToString::to_string))
}

/// Another program's words, made fit for one line of an error.
pub(crate) fn clip(text: &str) -> String {
    text.chars()
        .map(|each| if each.is_control() { ' ' } else { each })
        .take(150)
        .collect()
}

/// `Retry-After` is a number of seconds or an HTTP date.
fn seconds_to_wait(value: &str) -> Option<u64> {
    let seconds = value.trim().parse::<f64>().ok().or_else(|| {
        let until = jiff::fmt::rfc2822::parse(value).ok()?;
        Some(
            until
                .timestamp()
                .duration_since(Timestamp::now())
                .as_secs_f64(),
        )
    })?;
    Some(seconds.ceil() as u64)
}
