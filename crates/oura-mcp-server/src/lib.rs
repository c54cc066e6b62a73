//! The product: Oura's data as MCP tools and as a command line. `ARCHITECTURE.md` is the map.

mod advice;
mod blocking;
mod call;
mod cli;
mod export;
#[cfg(any(test, feature = "fuzz"))]
#[doc(hidden)]
pub mod fuzz;
mod history;
mod http;
mod mcp;
mod phrases;
mod prompts;
mod reply;
mod request;
mod settings;
mod source;
mod sql;
mod tools;

pub use cli::{run, run_login};
