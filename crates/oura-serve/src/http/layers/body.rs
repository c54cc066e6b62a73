//! The limits on a body's size and time. A route gets the body whole.

use axum::body::{Body, HttpBody};
use axum::extract::Request;
use axum::middleware::Next;
use axum::response::Response;
use futures::TryStreamExt;
use tokio::time::timeout;

use super::is_for_mcp;
use crate::http::limits;
use crate::http::refusal::Refusal;

pub(super) async fn read_within_limits(request: Request, next: Next) -> Result<Response, Refusal> {
    let limit = if is_for_mcp(&request) {
        limits::MCP_BODY_BYTES
    } else {
        limits::OTHER_BODY_BYTES
    };
    let (head, body) = request.into_parts();
    if body.size_hint().lower() > limit as u64 {
        return Err(Refusal::TooLarge { limit });
    }
    let body = timeout(limits::CLIENT_PATIENCE, read(body, limit))
        .await
        .map_err(|_| Refusal::TooSlow)??;
    Ok(next.run(Request::from_parts(head, Body::from(body))).await)
}

/// Each chunk is copied as it comes. Were they collected, a body sent byte by byte would take many
/// times its size.
async fn read(body: Body, limit: usize) -> Result<Vec<u8>, Refusal> {
    let (mut chunks, mut bytes) = (body.into_data_stream(), Vec::new());
    while let Some(chunk) = chunks.try_next().await.map_err(|_| Refusal::BrokenBody)? {
        if bytes.len() + chunk.len() > limit {
            return Err(Refusal::TooLarge { limit });
        }
        bytes.extend_from_slice(&chunk);
    }
    Ok(bytes)
}
