//! The Model Context Protocol: the only module that knows rmcp.

mod handler;
mod instructions;
mod lenient;
mod progress;
mod resources;
mod stdio;
mod streamable;
mod view;

pub use stdio::serve_stdio;
pub use streamable::Streamable;
