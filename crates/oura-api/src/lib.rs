//! Oura over HTTP: exact date ranges, paging, retries, OAuth, and a stored session that is not
//! lost.
//!
//! A process has one [`Client`], and each call opens a [`Connection`] from it. The [`Keeper`]
//! supplies the access token and renews it, and the [`Vault`] stores the session in a keyring or a
//! file. A sign-in begins with a [`Consent`].
//!
//! It knows nothing of MCP or terminals. An [`Error`] gives a cause; what to do about it is for the
//! caller to say.

mod client;
mod endpoints;
mod error;
mod http;
mod oauth;
mod pages;
mod progress;
mod query;
mod retry;
mod scope;
mod session;

pub use client::{Client, Connection, MAX_REQUESTS};
pub use endpoints::{EndpointError, Endpoints, Profile};
pub use error::Error;
pub use http::Http;
pub use oauth::{
    AccountMark, Application, Code, Consent, RedirectError, Refusal, Setback, TokenError, Tokens,
};
pub use progress::Progress;
pub use scope::{SCOPES, Scopes};
pub use session::{Keeper, Saved, SessionError, SignedOut, Status, Store, StoreChoice, Vault};
