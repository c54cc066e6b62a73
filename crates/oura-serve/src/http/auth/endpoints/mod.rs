//! The routes of the authorization server.

pub(super) mod authorize;
pub(super) mod discovery;
mod error;
pub(super) mod register;
pub(super) mod token;

pub(super) use error::OAuthError;

const GRANT_TYPES: [&str; 2] = ["authorization_code", "refresh_token"];
