//! The protections that every route inherits, one layer for each concern.

mod bearer;
mod body;
mod busy;
mod cors;
mod guard;
mod proxy;

use std::sync::Arc;

use axum::Router;
use axum::extract::{Request, State};
use axum::http::{HeaderMap, HeaderName};
use axum::middleware::{from_fn, from_fn_with_state, map_response_with_state};
use axum::response::Response;
use tower::ServiceBuilder;

use super::refusal_log::{RefusalLog, Refused};
use super::{Access, auth};
pub(super) use bearer::Caller;

pub(super) const MCP_PATHS: [&str; 2] = ["/mcp", "/mcp/"];

/// A request meets the layers from the first to the last. The token comes before the body, so a
/// stranger's body is never read at `/mcp`. The body comes before the count, so a slow sender holds
/// no place.
pub(super) fn protect(routes: Router, access: Access, refusals: Arc<RefusalLog>) -> Router {
    let access = Arc::new(access);
    routes.layer(
        ServiceBuilder::new()
            .layer(map_response_with_state(refusals, log_refusal))
            .layer(from_fn_with_state(
                access.clone(),
                guard::check_host_and_origin,
            ))
            .layer(from_fn_with_state(access.clone(), cors::let_page_read))
            .layer(from_fn_with_state(access, bearer::check_token))
            .layer(from_fn(body::read_within_limits))
            .layer(from_fn_with_state(Arc::default(), busy::hold_place)),
    )
}

async fn log_refusal(State(log): State<Arc<RefusalLog>>, response: Response) -> Response {
    if let Some(refused) = response.extensions().get::<Refused>() {
        log.record(*refused);
    }
    response
}

fn is_for_mcp(request: &Request) -> bool {
    MCP_PATHS.contains(&request.uri().path())
}

fn is_for_consent_page(access: &Access, request: &Request) -> bool {
    access.issuer.is_some() && request.uri().path() == auth::AUTHORIZE_PATH
}

/// A header that is sent once. Of two, a proxy and this server might each believe a different one.
fn only(headers: &HeaderMap, name: HeaderName) -> Option<&str> {
    let mut values = headers.get_all(name).iter();
    values
        .next()
        .filter(|_| values.next().is_none())?
        .to_str()
        .ok()
}
