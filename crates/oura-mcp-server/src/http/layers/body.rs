//! The limits on a body's size and time. A route gets the body whole.

use axum::body::{Body, HttpBody};
use axum::extract::Request;
use axum::middleware::Next;
use axum::response::Response;
use http_body_util::{BodyExt, LengthLimitError, Limited};

use super::is_for_mcp;
use crate::http::limits;
use crate::http::refusal::Refusal;

pub(super) async fn read_within_limits(request: Request, next: Next) -> Result<Response, Refusal> {
    let limit = if is_for_mcp(&request) { limits::MCP_BODY_BYTES } else { limits::OTHER_BODY_BYTES };
    let (head, body) = request.into_parts();
    if body.size_hint().lower() > limit as u64 {
        return Err(Refusal::TooLarge { limit });
    }
    let body = match tokio::time::timeout(limits::CLIENT_PATIENCE, Limited::new(body, limit).collect()).await {
        Ok(Ok(body)) => body.to_bytes(),
        Ok(Err(error)) if error.is::<LengthLimitError>() => return Err(Refusal::TooLarge { limit }),
        Ok(Err(_)) => return Err(Refusal::BrokenBody),
        Err(_) => return Err(Refusal::TooSlow),
    };
    Ok(next.run(Request::from_parts(head, Body::from(body))).await)
}
