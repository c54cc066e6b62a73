//! The HTTP server around MCP: who may connect, how much they may ask, and how it stops.

mod access;
mod allowed;
pub mod auth;
mod connections;
mod layers;
mod limits;
mod listeners;
mod occupancy;
mod refusal;
mod refusal_log;
mod routes;
mod token_file;

pub use access::{Access, CLAUDE_ORIGIN, Token};
pub use allowed::{AllowedHost, AllowedOrigin};
pub use connections::serve;
pub use listeners::Listeners;
pub use occupancy::Occupancy;
pub use routes::router;
pub use token_file::{TokenFile, TokenFileError};
