//! Tells a request that has come through a tunnel or a proxy. It arrives from loopback, and may be
//! anybody's.

use axum::http::HeaderMap;

/// The starts of the names of headers that proxies add.
const PROXY_HEADERS: [&str; 16] = [
    "forwarded",
    "via",
    "cdn-loop",
    "x-forwarded",
    "x-original-",
    "x-real-ip",
    "x-client-ip",
    "x-cluster-client-ip",
    "true-client-ip",
    "x-envoy-",
    "x-amzn-trace-id",
    "cf-",
    "fastly-",
    "fly-",
    "ngrok-",
    "tailscale-",
];

pub(super) fn has_passed_a_proxy(headers: &HeaderMap) -> bool {
    headers.keys().any(|name| {
        PROXY_HEADERS
            .iter()
            .any(|start| name.as_str().starts_with(start))
    })
}
