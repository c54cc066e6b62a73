//! The two documents from which a client learns how to sign in (RFC 9728 and RFC 8414).

use std::sync::Arc;

use axum::Json;
use axum::extract::State;
use serde_json::{Value, json};

use super::GRANT_TYPES;
use crate::http::auth::{AUTHORIZE_PATH, Issuer, REGISTER_PATH, REVOKE_PATH, SCOPE, TOKEN_PATH};

pub async fn resource_metadata(State(issuer): State<Arc<Issuer>>) -> Json<Value> {
    let address = issuer.address();
    Json(json!({
        "resource": address.resource(),
        "authorization_servers": [address.origin()],
        "scopes_supported": [SCOPE],
    }))
}

pub async fn server_metadata(State(issuer): State<Arc<Issuer>>) -> Json<Value> {
    let address = issuer.address();
    Json(json!({
        "issuer": address.origin(),
        "authorization_endpoint": address.at(AUTHORIZE_PATH),
        "token_endpoint": address.at(TOKEN_PATH),
        "registration_endpoint": address.at(REGISTER_PATH),
        "revocation_endpoint": address.at(REVOKE_PATH),
        "response_types_supported": ["code"],
        "grant_types_supported": GRANT_TYPES,
        "code_challenge_methods_supported": ["S256"],
        "scopes_supported": [SCOPE, "offline_access"],
        // Offered `private_key_jwt`, ChatGPT would use it, and checking that would mean fetching
        // its keys.
        "token_endpoint_auth_methods_supported": ["none"],
        "revocation_endpoint_auth_methods_supported": ["none"],
        "client_id_metadata_document_supported": true,
        "authorization_response_iss_parameter_supported": true,
    }))
}
