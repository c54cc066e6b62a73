//! The routes. Each of them, and every path without one, stands behind the same `layers`.

use std::sync::Arc;

use axum::body::Bytes;
use axum::extract::State;
use axum::http::request::Parts;
use axum::response::Response;
use axum::routing::{any, get};
use axum::{Extension, Router};

use super::layers::{self, Caller, MCP_PATHS};
use super::refusal::Refusal;
use super::refusal_log::RefusalLog;
use super::{Access, auth};
use crate::mcp::Streamable;

/// Each request must bear its connection's `Occupancy`.
pub fn router(access: Access, mcp: Streamable, refusals: Arc<RefusalLog>) -> Router {
    let [path, with_slash] = MCP_PATHS;
    let mut routes = Router::new()
        .route(path, any(answer))
        .route(with_slash, any(answer))
        // Says that the process answers, and nothing of its version, source or sign-in.
        .route("/healthz", get("ok\n"))
        .fallback(async || Refusal::NotFound)
        .with_state(Arc::new(mcp));
    if let Some(issuer) = &access.issuer {
        routes = routes.merge(auth::routes(issuer.clone()));
    }
    layers::protect(routes, access, refusals)
}

/// Only the token's layer names a `Caller`, so a request that has not passed it cannot get here.
async fn answer(
    State(mcp): State<Arc<Streamable>>,
    _: Extension<Caller>,
    head: Parts,
    body: Bytes,
) -> Response {
    mcp.answer(head, body).await
}
