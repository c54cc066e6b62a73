//! Dynamic client registration (RFC 7591). Only the redirects are read, and nothing is stored.

use std::sync::Arc;

use axum::Json;
use axum::body::Bytes;
use axum::extract::State;
use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use serde_json::{Map, Value, json};

use super::{GRANT_TYPES, OAuthError};
use crate::http::auth::{Issuer, StoreError};

pub(in crate::http::auth) async fn register(
    State(issuer): State<Arc<Issuer>>,
    body: Bytes,
) -> Result<Response, OAuthError> {
    let metadata: Map<String, Value> =
        serde_json::from_slice(&body).map_err(|_| OAuthError::Metadata)?;
    let listed = metadata
        .get("redirect_uris")
        .and_then(Value::as_array)
        .ok_or(OAuthError::NoRedirect)?;
    let asked: Vec<&str> = listed.iter().filter_map(Value::as_str).collect();
    let registration = issuer
        .clients
        .register(&asked)
        .map_err(StoreError::from)?
        .ok_or(OAuthError::NoRedirect)?;
    let reply = json!({
        "client_id": registration.client_id,
        "redirect_uris": registration.redirects,
        "grant_types": GRANT_TYPES,
        "response_types": ["code"],
        "token_endpoint_auth_method": "none",
    });
    Ok((StatusCode::CREATED, Json(reply)).into_response())
}
