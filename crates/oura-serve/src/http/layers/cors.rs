//! CORS, for the pages that the `guard` has let in. Any program can serve a page on localhost, so
//! such a page may read a reply only if the owner has listed it or it must show a token. The
//! consent page is for a person, and no other page may read it.

use std::sync::{Arc, LazyLock};
use std::time::Duration;

use axum::extract::{Request, State};
use axum::http::{Method, StatusCode, header};
use axum::middleware::Next;
use axum::response::Response;
use tower::{Layer, ServiceExt};
use tower_http::cors::{AllowHeaders, AllowOrigin, CorsLayer};

use super::{is_for_consent_page, only};
use crate::http::{Access, AllowedOrigin};

static CORS: LazyLock<CorsLayer> = LazyLock::new(|| {
    CorsLayer::new()
        .allow_origin(AllowOrigin::mirror_request())
        .allow_methods([Method::GET, Method::POST, Method::DELETE])
        // MCP's own headers differ by revision and by tool, so there is no fixed list to give.
        .allow_headers(AllowHeaders::mirror_request())
        .allow_private_network(true)
        .expose_headers([header::WWW_AUTHENTICATE, header::RETRY_AFTER])
        .max_age(Duration::from_secs(600))
});

/// It stands before the token: a browser sends none with a preflight, and a page must be able to
/// read a 401.
pub(super) async fn let_page_read(
    State(access): State<Arc<Access>>,
    request: Request,
    next: Next,
) -> Response {
    let may_read = only(request.headers(), header::ORIGIN).is_some_and(|origin| {
        access.needs_token() || AllowedOrigin::lists(&access.origins, origin)
    });
    if !may_read || is_for_consent_page(&access, &request) {
        return next.run(request).await;
    }
    let is_preflight = request.method() == Method::OPTIONS;
    let Ok(mut response) = CORS.layer(next).oneshot(request).await;
    if is_preflight {
        *response.status_mut() = StatusCode::NO_CONTENT;
    }
    response
}
