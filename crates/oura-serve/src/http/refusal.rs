//! Each way in which a request is turned away, with its status and what to do about it.

use axum::Extension;
use axum::http::{HeaderValue, StatusCode, header};
use axum::response::{IntoResponse, Response};

use super::auth::StoreError;
use super::limits;
use super::refusal_log::Refused;

/// None repeats anything from the request.
#[derive(Clone, Debug)]
pub(super) enum Refusal {
    Host,
    Origin,
    /// It came through a proxy, to a server that asks for no token.
    Proxied,
    /// Without a public address.
    StaticToken {
        is_generated: bool,
    },
    /// With one. Each holds the `WWW-Authenticate` header that leads a client to the consent page.
    NoToken(HeaderValue),
    BadToken(HeaderValue),
    Grants(StoreError),
    NotFound,
    TooLarge {
        limit: usize,
    },
    TooSlow,
    BrokenBody,
    Busy,
    OverShare,
}

impl Refusal {
    fn status_and_reason(&self) -> (StatusCode, &'static str) {
        match self {
            Self::Host => (
                StatusCode::MISDIRECTED_REQUEST,
                "a Host that is not allowed",
            ),
            Self::Origin => (StatusCode::FORBIDDEN, "an Origin that is not allowed"),
            Self::NoToken(_) => (StatusCode::UNAUTHORIZED, "no token"),
            Self::Proxied => (
                StatusCode::FORBIDDEN,
                "a proxy before a server without a token",
            ),
            Self::StaticToken { .. } | Self::BadToken(_) => {
                (StatusCode::UNAUTHORIZED, "no valid token")
            }
            Self::Grants(error) => (StatusCode::SERVICE_UNAVAILABLE, error.in_brief()),
            Self::NotFound => (StatusCode::NOT_FOUND, "an unknown path"),
            Self::TooLarge { .. } => (StatusCode::PAYLOAD_TOO_LARGE, "too large a body"),
            Self::TooSlow => (StatusCode::REQUEST_TIMEOUT, "too slow a body"),
            Self::BrokenBody => (StatusCode::BAD_REQUEST, "a broken body"),
            Self::Busy => (StatusCode::SERVICE_UNAVAILABLE, "too many calls"),
            Self::OverShare => (
                StatusCode::TOO_MANY_REQUESTS,
                "too many calls from one client",
            ),
        }
    }

    fn advice(&self) -> String {
        match self {
            Self::Host => "This Host header is not allowed. Behind a tunnel, start the server with --public-url. On a \
                 private network, name the host with --allowed-host or OURA_MCP_ALLOWED_HOSTS."
                .into(),
            Self::Origin => "This Origin is not allowed. Name it with --allowed-origin or OURA_MCP_ALLOWED_ORIGINS; \
                             `null` cannot be."
                .into(),
            Self::Proxied => {
                "This request came through a proxy or a tunnel, and the server asks for no token. Start the \
                server with --public-url for a chat client, or with --allowed-host for a client that can send a token. \
                If the proxy does the sign-in, add --no-auth."
                    .into()
            }
            Self::StaticToken { is_generated: true } => "Send the header `Authorization: Bearer TOKEN`. To see the \
                token, run `oura-mcp-server token` where the server runs."
                .into(),
            Self::StaticToken { is_generated: false } => {
                "Send the header `Authorization: Bearer TOKEN`, with the server's OURA_MCP_HTTP_TOKEN.".into()
            }
            Self::NoToken(_) => {
                "Add this address to your chat client as a connector, and it will ask to sign in.".into()
            }
            Self::BadToken(_) => "This token is wrong, has expired or was revoked. Renew it, or connect again.".into(),
            Self::Grants(_) => StoreError::FOR_CLIENTS.into(),
            Self::NotFound => "Not found. MCP is served at /mcp.".into(),
            Self::TooLarge { limit } => format!("Send a body of at most {limit} bytes."),
            Self::TooSlow => format!("Send the whole body within {} seconds.", limits::CLIENT_PATIENCE.as_secs()),
            Self::BrokenBody => "The body broke off. Send the request again.".into(),
            Self::Busy => format!("{} calls are running, which is the limit. Try again shortly.", limits::CALLS),
            Self::OverShare => {
                format!("This client has {} calls running, which is its limit. Try again shortly.", limits::CALLS_EACH)
            }
        }
    }
}

impl IntoResponse for Refusal {
    fn into_response(self) -> Response {
        let (status, reason) = self.status_and_reason();
        let mut response = (
            status,
            Extension(Refused(reason)),
            format!("{}\n", self.advice()),
        )
            .into_response();
        response.headers_mut().extend(match self {
            Self::StaticToken { .. } => {
                Some((header::WWW_AUTHENTICATE, HeaderValue::from_static("Bearer")))
            }
            Self::NoToken(challenge) | Self::BadToken(challenge) => {
                Some((header::WWW_AUTHENTICATE, challenge))
            }
            Self::Busy | Self::OverShare => {
                Some((header::RETRY_AFTER, HeaderValue::from_static("1")))
            }
            Self::TooLarge { .. } | Self::TooSlow => {
                Some((header::CONNECTION, HeaderValue::from_static("close")))
            }
            _ => None,
        });
        response
    }
}
