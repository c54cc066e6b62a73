//! `/mcp` and `/healthz`, and the limits on one request.

use std::sync::Arc;

use axum::body::{Body, Bytes, HttpBody};
use axum::extract::{Request, State};
use axum::response::Response;
use axum::routing::{any, get};
use axum::{Extension, Router, middleware};
use http_body_util::{BodyExt, LengthLimitError, Limited};
use tokio::sync::Semaphore;

use super::connections::Occupancy;
use super::refusal::Refusal;
use super::{Guard, guard, limits};
use crate::mcp::Streamable;

struct Endpoint {
    guard: Arc<Guard>,
    calls: Arc<Semaphore>,
    mcp: Streamable,
}

pub(super) fn router(guard: Guard, mcp: Streamable) -> Router {
    let guard = Arc::new(guard);
    let endpoint = Endpoint { guard: guard.clone(), calls: Arc::new(Semaphore::new(limits::CALLS)), mcp };
    Router::new()
        .route("/mcp", any(answer))
        .route("/mcp/", any(answer))
        // Says that the process answers, and nothing of its version, source or sign-in.
        .route("/healthz", get("ok\n"))
        .fallback(async || Refusal::NotFound)
        .with_state(Arc::new(endpoint))
        .layer(middleware::from_fn_with_state(guard, guard::screen))
}

async fn answer(
    State(endpoint): State<Arc<Endpoint>>,
    Extension(connection): Extension<Occupancy>,
    request: Request,
) -> Result<Response, Refusal> {
    endpoint.guard.check_token(request.headers())?;
    let (head, body) = request.into_parts();
    // The body comes first, so that a slow sender holds no call's place.
    let body = read(body).await?;
    let place = (endpoint.calls.clone().try_acquire_owned().map_err(|_| Refusal::Busy)?, connection.occupy());
    let response = endpoint.mcp.answer(head, body).await;
    // A call that reports progress runs on after its response has begun, so the body keeps the place.
    Ok(response.map(|body| {
        Body::new(body.map_err(move |error| {
            let _held = &place;
            error
        }))
    }))
}

async fn read(body: Body) -> Result<Bytes, Refusal> {
    if body.size_hint().lower() > limits::BODY_BYTES as u64 {
        return Err(Refusal::TooLarge);
    }
    match tokio::time::timeout(limits::CLIENT_PATIENCE, Limited::new(body, limits::BODY_BYTES).collect()).await {
        Ok(Ok(body)) => Ok(body.to_bytes()),
        Ok(Err(error)) if error.is::<LengthLimitError>() => Err(Refusal::TooLarge),
        Ok(Err(_)) => Err(Refusal::BrokenBody),
        Err(_) => Err(Refusal::TooSlow),
    }
}
