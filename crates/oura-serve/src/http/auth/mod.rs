//! The authorization server for one owner, who approves each client with a pairing code.
//! `docs/reference/oauth.md` has the rules.
//!
//! A stranger's request changes nothing: it takes no lock, writes no file, stays in no table and
//! causes no request.

mod address;
mod clients;
mod endpoints;
mod grant;
mod grants;
mod issuer;
mod mistyped;
mod page;
mod pairing;
mod parameters;
mod redirect;
mod roster;
mod secret;
mod store;
mod tokens;

use std::sync::Arc;

use axum::Router;
use axum::routing::{get, post};

pub use address::PublicAddress;
pub use clients::{Clients, ExtraClient};
pub use grant::{Grant, GrantId, ServedData};
pub use issuer::Issuer;
pub use pairing::{PAIRING_LIFE, PairingCode};
pub(super) use secret::Secret;
pub use store::{GrantStore, StoreError};

/// The one scope, which is granted whatever is asked.
const SCOPE: &str = "oura:read";

pub const RESOURCE_METADATA_PATH: &str = "/.well-known/oauth-protected-resource/mcp";
pub const SERVER_METADATA_PATH: &str = "/.well-known/oauth-authorization-server";
pub const AUTHORIZE_PATH: &str = "/authorize";
pub const TOKEN_PATH: &str = "/token";
pub const REGISTER_PATH: &str = "/register";
const REVOKE_PATH: &str = "/revoke";

pub(super) fn routes(issuer: Arc<Issuer>) -> Router {
    use endpoints::{authorize, discovery, register, token};

    Router::new()
        .route(RESOURCE_METADATA_PATH, get(discovery::resource_metadata))
        .route(
            "/.well-known/oauth-protected-resource",
            get(discovery::resource_metadata),
        )
        .route(SERVER_METADATA_PATH, get(discovery::server_metadata))
        .route(AUTHORIZE_PATH, get(authorize::ask).post(authorize::decide))
        .route(TOKEN_PATH, post(token::issue))
        .route(REGISTER_PATH, post(register::register))
        .route(REVOKE_PATH, post(token::revoke))
        .with_state(issuer)
}
