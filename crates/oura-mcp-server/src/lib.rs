//! The product: Oura's data as MCP tools and as a command line. `ARCHITECTURE.md` is the map.

mod cli;
#[cfg(any(test, feature = "fuzz"))]
#[doc(hidden)]
pub mod fuzz;
mod settings;

pub use cli::{run, run_login};
