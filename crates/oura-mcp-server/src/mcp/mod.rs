//! The Model Context Protocol: the only module that knows rmcp.

mod handler;
mod lenient;
mod progress;
mod stdio;

pub use stdio::serve_stdio;
