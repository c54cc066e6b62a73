//! The HTTP server around MCP: who may connect, how much they may ask, and how it stops.

mod allowed;
mod connections;
mod guard;
mod limits;
mod listeners;
mod refusal;
mod routes;

pub use allowed::{AllowedHost, AllowedOrigin};
pub use connections::serve;
pub use guard::{Guard, Token};
pub use listeners::Listeners;
