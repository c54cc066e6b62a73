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

/// Marks an HTTP request whose caller may use the tool that writes.
#[derive(Clone)]
pub(crate) struct MayLog;
