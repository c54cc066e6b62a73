//! Who gets in: the Host and Origin checks that keep other sites' pages out, CORS for those let in, and the token.

use std::sync::Arc;

use axum::extract::{Request, State};
use axum::http::{HeaderMap, HeaderName, HeaderValue, Method, StatusCode, header};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};
use sha2::{Digest, Sha256};
use subtle::ConstantTimeEq;

use super::refusal::Refusal;
use super::{AllowedHost, AllowedOrigin};

/// A bearer token. Only its digest is kept, so comparing takes the same time whatever the length of a guess.
pub struct Token([u8; 32]);

impl Token {
    /// Nothing, for text that a client could not send in a header.
    pub fn new(text: &str) -> Option<Self> {
        text.bytes().all(|byte| byte.is_ascii_graphic()).then(|| Self(Sha256::digest(text).into()))
    }

    fn is(&self, guess: &str) -> bool {
        self.0.ct_eq(&Sha256::digest(guess)).into()
    }
}

/// Loopback hosts and plain-HTTP loopback origins are allowed without being listed.
pub struct Guard {
    pub hosts: Vec<AllowedHost>,
    pub origins: Vec<AllowedOrigin>,
    pub token: Option<Token>,
}

impl Guard {
    pub(super) fn check_token(&self, headers: &HeaderMap) -> Result<(), Refusal> {
        let Some(token) = &self.token else { return Ok(()) };
        match only(headers, header::AUTHORIZATION).and_then(|value| value.split_once(' ')) {
            Some((scheme, guess)) if scheme.eq_ignore_ascii_case("bearer") && token.is(guess.trim()) => Ok(()),
            _ => Err(Refusal::Token),
        }
    }

    fn check_place(&self, request: &Request) -> Result<(), Refusal> {
        let headers = request.headers();
        let is_ours = |host: &str| AllowedHost::admits(&self.hosts, host);
        // A request written as if for a proxy names the host a second time.
        let target = request.uri().authority().map(|authority| authority.as_str());
        if !only(headers, header::HOST).is_some_and(is_ours) || !target.is_none_or(is_ours) {
            return Err(Refusal::Host);
        }
        // Only browsers send an Origin.
        let is_allowed = |origin| AllowedOrigin::admits(&self.origins, origin);
        if headers.contains_key(header::ORIGIN) && !only(headers, header::ORIGIN).is_some_and(is_allowed) {
            return Err(Refusal::Origin);
        }
        Ok(())
    }
}

/// Stands in front of every route, and of paths that have none.
pub(super) async fn screen(State(guard): State<Arc<Guard>>, request: Request, next: Next) -> Response {
    let mut response = match guard.check_place(&request) {
        Ok(()) => with_cors(request, next).await,
        Err(refusal) => refusal.into_response(),
    };
    response.headers_mut().extend(fixed([
        (header::VARY, "Origin"),
        (header::CACHE_CONTROL, "no-store"),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
    ]));
    response
}

/// For a request whose origin is allowed. Its page may read refusals too, or it could not tell a 401 from an outage.
async fn with_cors(request: Request, next: Next) -> Response {
    let Some(origin) = request.headers().get(header::ORIGIN).cloned() else { return next.run(request).await };
    // A browser sends no token with a preflight, so that is answered here.
    let mut response =
        if request.method() == Method::OPTIONS { preflight(request.headers()) } else { next.run(request).await };
    response.headers_mut().insert(header::ACCESS_CONTROL_ALLOW_ORIGIN, origin);
    response.headers_mut().extend(fixed([(header::ACCESS_CONTROL_EXPOSE_HEADERS, "WWW-Authenticate, Retry-After")]));
    response
}

fn preflight(asked: &HeaderMap) -> Response {
    let mut headers: HeaderMap =
        fixed([(header::ACCESS_CONTROL_ALLOW_METHODS, "GET, POST, DELETE"), (header::ACCESS_CONTROL_MAX_AGE, "600")])
            .collect();
    // MCP's own headers differ by revision and by tool, so there is no fixed list to give.
    for names in asked.get_all(header::ACCESS_CONTROL_REQUEST_HEADERS) {
        headers.append(header::ACCESS_CONTROL_ALLOW_HEADERS, names.clone());
    }
    // Some browsers ask this before a public page may reach a private address.
    if asked.contains_key("access-control-request-private-network") {
        headers.insert("access-control-allow-private-network", HeaderValue::from_static("true"));
    }
    (StatusCode::NO_CONTENT, headers).into_response()
}

fn fixed<const N: usize>(headers: [(HeaderName, &'static str); N]) -> impl Iterator<Item = (HeaderName, HeaderValue)> {
    headers.into_iter().map(|(name, value)| (name, HeaderValue::from_static(value)))
}

/// A header that is sent once. Of two, a proxy and this server might each believe a different one.
fn only(headers: &HeaderMap, name: HeaderName) -> Option<&str> {
    let mut values = headers.get_all(name).iter();
    values.next().filter(|_| values.next().is_none())?.to_str().ok()
}
