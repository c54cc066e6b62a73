//! Notices a tunnel or a proxy in front of a server that asks for no token.

use std::io::Write;
use std::sync::{Arc, Once};

use axum::extract::{Request, State};

use crate::http::Access;

const PROXY_HEADERS: [&str; 8] = [
    "forwarded",
    "via",
    "x-forwarded-for",
    "x-forwarded-host",
    "x-forwarded-proto",
    "x-real-ip",
    "cf-connecting-ip",
    "tailscale-funnel-request",
];

const WARNING: &str = "WARNING: a request came through a proxy or a tunnel, and this server asks for no token. Anyone \
    who can reach that proxy can read all of its health data. Use --public-url, or set OURA_MCP_HTTP_TOKEN.";

pub(super) async fn warn_if_unprotected(State(access): State<Arc<Access>>, request: Request) -> Request {
    static WARNED: Once = Once::new();
    if !access.needs_token() && PROXY_HEADERS.iter().any(|name| request.headers().contains_key(*name)) {
        // It must be seen with the log off.
        WARNED.call_once(|| drop(writeln!(std::io::stderr(), "{WARNING}")));
    }
    request
}
