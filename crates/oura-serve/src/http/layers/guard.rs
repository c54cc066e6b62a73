//! The Host and Origin checks, which keep other sites' pages out.

use std::sync::Arc;

use axum::extract::{Request, State};
use axum::http::{Method, header};
use axum::middleware::Next;
use axum::response::IntoResponse;

use super::{is_for_consent_page, only};
use crate::http::refusal::Refusal;
use crate::http::{Access, AllowedHost, AllowedOrigin};

pub(super) async fn check_host_and_origin(
    State(access): State<Arc<Access>>,
    request: Request,
    next: Next,
) -> impl IntoResponse {
    let response = if !has_our_host(&access, &request) {
        Refusal::Host.into_response()
    } else if !has_allowed_origin(&access, &request) {
        Refusal::Origin.into_response()
    } else {
        next.run(request).await
    };
    let headers = [
        (header::VARY, "Origin"),
        (header::CACHE_CONTROL, "no-store"),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
    ];
    (headers, response)
}

fn has_our_host(access: &Access, request: &Request) -> bool {
    let is_ours = |host: &str| AllowedHost::admits(&access.hosts, host);
    // A request written as if for a proxy names the host a second time.
    let target = request
        .uri()
        .authority()
        .map(|authority| authority.as_str());
    only(request.headers(), header::HOST).is_some_and(is_ours) && target.is_none_or(is_ours)
}

fn has_allowed_origin(access: &Access, request: &Request) -> bool {
    match only(request.headers(), header::ORIGIN) {
        // Some browsers withhold the origin of the consent form. Its pairing code is what no other
        // site can forge.
        Some("null") => request.method() == Method::POST && is_for_consent_page(access, request),
        Some(origin) => AllowedOrigin::admits(&access.origins, origin),
        // Only browsers send an Origin.
        None => !request.headers().contains_key(header::ORIGIN),
    }
}
