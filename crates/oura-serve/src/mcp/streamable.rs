//! MCP over streamable HTTP, for requests that `http` has admitted and read.
//!
//! It keeps no sessions: each request stands alone, so a restart loses nothing and an abandoned
//! client costs nothing.

use std::sync::Arc;

use axum::body::{Body, Bytes};
use axum::http::header::{ACCEPT, HeaderValue};
use axum::http::request::Parts;
use axum::http::{Method, Request, Response, StatusCode};
use axum::response::{IntoResponse, Json};
use oura_tools::Toolbox;
use rmcp::model::ServerJsonRpcMessage;
use rmcp::transport::streamable_http_server::session::never::NeverSessionManager;
use rmcp::transport::streamable_http_server::{StreamableHttpServerConfig, StreamableHttpService};
use tokio_util::sync::CancellationToken;

use super::handler::Handler;
use super::lenient;

pub struct Streamable(StreamableHttpService<Handler, NeverSessionManager>);

impl Streamable {
    /// Once `stopping` is cancelled, running calls end with a tool error.
    pub fn new(toolbox: Arc<Toolbox>, stopping: CancellationToken) -> Self {
        let config = StreamableHttpServerConfig::default()
            .with_legacy_session_mode(false)
            // The answer still becomes an event stream if there is progress to report first.
            .with_json_response(true)
            // `http::layers` check Host and Origin, on every route.
            .disable_allowed_hosts();
        let handler = Handler { toolbox, stopping };
        Self(StreamableHttpService::new(
            move || Ok(handler.clone()),
            Arc::default(),
            config,
        ))
    }

    /// Dropping the future, or the response's body, cancels the call.
    pub async fn answer(&self, mut head: Parts, body: Bytes) -> Response<Body> {
        // rmcp wants both types named, which curl and its like do not do. Only a call that asks for
        // progress gets a stream.
        let takes_json = |accept: &HeaderValue| {
            accept.to_str().is_ok_and(|types| {
                ["*/*", "application/*", "application/json"]
                    .iter()
                    .any(|each| types.contains(each))
            })
        };
        if head.headers.get_all(ACCEPT).iter().all(takes_json) {
            head.headers.insert(
                ACCEPT,
                HeaderValue::from_static("application/json, text/event-stream"),
            );
        }
        if let (&Method::POST, Some(error)) = (&head.method, lenient::parse_error(&body)) {
            let refusal = ServerJsonRpcMessage::error(error, lenient::request_id(&body));
            return (StatusCode::BAD_REQUEST, Json(refusal)).into_response();
        }
        let body = lenient::mend_text(&body).map_or(body, Bytes::from);
        self.0
            .handle(Request::from_parts(head, Body::from(body)))
            .await
            .map(Body::new)
    }
}
