//! Each way in which a request is turned away, with its status and what to do about it.

use axum::http::{HeaderValue, StatusCode, header};
use axum::response::{IntoResponse, Response};

use super::limits;

/// None repeats anything from the request.
#[derive(Clone, Copy, Debug)]
pub(super) enum Refusal {
    Host,
    Origin,
    Token,
    NotFound,
    TooLarge,
    TooSlow,
    BrokenBody,
    Busy,
}

impl IntoResponse for Refusal {
    fn into_response(self) -> Response {
        let (status, text) = match self {
            Self::Host => (
                StatusCode::MISDIRECTED_REQUEST,
                "This Host header is not allowed. Name it with --allowed-host or OURA_MCP_ALLOWED_HOSTS.".into(),
            ),
            Self::Origin => (
                StatusCode::FORBIDDEN,
                "This Origin is not allowed. Name it with --allowed-origin or OURA_MCP_ALLOWED_ORIGINS; `null` cannot be.".into(),
            ),
            Self::Token => (
                StatusCode::UNAUTHORIZED,
                "Send the header `Authorization: Bearer TOKEN`, with the server's OURA_MCP_HTTP_TOKEN.".into(),
            ),
            Self::NotFound => (StatusCode::NOT_FOUND, "Not found. MCP is served at /mcp.".into()),
            Self::TooLarge => {
                (StatusCode::PAYLOAD_TOO_LARGE, format!("Send a body of at most {} bytes.", limits::BODY_BYTES))
            }
            Self::TooSlow => (
                StatusCode::REQUEST_TIMEOUT,
                format!("Send the whole body within {} seconds.", limits::CLIENT_PATIENCE.as_secs()),
            ),
            Self::BrokenBody => (StatusCode::BAD_REQUEST, "The body broke off. Send the request again.".into()),
            Self::Busy => (
                StatusCode::SERVICE_UNAVAILABLE,
                format!("{} calls are running, which is the limit. Try again shortly.", limits::CALLS),
            ),
        };
        tracing::warn!(status = status.as_u16(), "refused an HTTP request");
        let extra = match self {
            Self::Token => Some((header::WWW_AUTHENTICATE, "Bearer")),
            Self::Busy => Some((header::RETRY_AFTER, "1")),
            Self::TooLarge | Self::TooSlow => Some((header::CONNECTION, "close")),
            _ => None,
        };
        let mut response = (status, format!("{text}\n")).into_response();
        response.headers_mut().extend(extra.map(|(name, value)| (name, HeaderValue::from_static(value))));
        response
    }
}
