//! OAuth's errors, each with its code and what to do about it. None repeats anything from the
//! request.

use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use axum::{Extension, Json};
use serde_json::json;

use crate::http::auth::StoreError;
use crate::http::auth::grants::GrantError;
use crate::http::refusal_log::Refused;

#[derive(Debug)]
pub(in crate::http::auth) enum OAuthError {
    Missing(&'static str),
    Repeated(&'static str),
    /// With what it must be.
    Malformed(&'static str),
    OtherResource,
    ResponseType,
    Denied,
    GrantType,
    Grant(GrantError),
    Metadata,
    NoRedirect,
    Store(StoreError),
}

impl OAuthError {
    pub fn code(&self) -> &'static str {
        match self {
            Self::Missing(_) | Self::Repeated(_) | Self::Malformed(_) => "invalid_request",
            Self::OtherResource => "invalid_target",
            Self::ResponseType => "unsupported_response_type",
            Self::Denied => "access_denied",
            Self::GrantType => "unsupported_grant_type",
            Self::Grant(_) => "invalid_grant",
            Self::Metadata => "invalid_client_metadata",
            Self::NoRedirect => "invalid_redirect_uri",
            // Not `invalid_grant`, on which a client would throw away tokens that are still good.
            Self::Store(_) => "temporarily_unavailable",
        }
    }

    pub fn description(&self) -> String {
        let fixed = match self {
            Self::Missing(name) => {
                return format!("Send {name}, encoded as application/x-www-form-urlencoded.");
            }
            Self::Repeated(name) => return format!("Send {name} only once."),
            Self::Malformed(rule) => rule,
            Self::OtherResource => {
                "The resource is not this server. Use the address that its metadata gives."
            }
            Self::ResponseType => "Use response_type=code.",
            Self::Denied => "The owner did not allow it.",
            Self::GrantType => "Use the grant_type authorization_code or refresh_token.",
            Self::Grant(GrantError::Unknown) => {
                "It is wrong, has expired or was revoked. Connect again."
            }
            Self::Grant(GrantError::OtherClient) => "It was issued to another client_id.",
            Self::Grant(GrantError::OtherRedirect) => {
                "The code was issued for another redirect_uri."
            }
            Self::Grant(GrantError::WrongVerifier) => {
                "The code_verifier does not match the code_challenge."
            }
            Self::Grant(GrantError::Reused) => {
                "It had been used before, so its grant is revoked. Connect again."
            }
            Self::Metadata => "Send the client's metadata as a JSON object.",
            Self::NoRedirect => {
                "None of the redirect_uris is on loopback or of a known client. The owner can add one with --oauth-client."
            }
            Self::Store(_) => StoreError::FOR_CLIENTS,
        };
        fixed.to_owned()
    }

    pub fn refused(&self) -> Extension<Refused> {
        Extension(Refused(match self {
            Self::Store(error) => error.in_brief(),
            _ => self.code(),
        }))
    }
}

impl From<StoreError> for OAuthError {
    fn from(error: StoreError) -> Self {
        Self::Store(error)
    }
}

impl From<GrantError> for OAuthError {
    fn from(error: GrantError) -> Self {
        Self::Grant(error)
    }
}

impl IntoResponse for OAuthError {
    fn into_response(self) -> Response {
        let status = match self {
            Self::Store(_) => StatusCode::SERVICE_UNAVAILABLE,
            _ => StatusCode::BAD_REQUEST,
        };
        let body = json!({"error": self.code(), "error_description": self.description()});
        (status, self.refused(), Json(body)).into_response()
    }
}
