//! Oura over HTTP: exact date ranges, paging, retries, OAuth, and a stored session that is not lost.
//!
//! It knows nothing of MCP or terminals. Errors give a cause; what to do about it is for the caller to say.

mod cache;
mod client;
pub mod collection;
mod document;
mod endpoints;
mod error;
mod http;
mod oauth;
mod pages;
/// For the crates of this project, and no part of the public interface.
#[doc(hidden)]
pub mod private_folder;
mod progress;
mod retry;
mod scope;
mod session;
mod window;

pub use client::{Client, Connection, MAX_REQUESTS};
pub use collection::{Collection, Dating};
pub use document::{Document, DocumentId, Documents, Position};
pub use endpoints::{EndpointError, Endpoints, Profile};
pub use error::Error;
pub use http::Http;
pub use oauth::{AccountMark, Application, Code, Consent, RedirectError, Refusal, Setback, TokenError, Tokens};
pub use progress::Progress;
pub use scope::{SCOPES, Scopes};
pub use session::{Keeper, Saved, SessionError, SignedOut, Status, Store, StoreChoice, Vault};
pub use window::{DayRange, EARLIEST_DAY, TimeRange, Window, add_days};
