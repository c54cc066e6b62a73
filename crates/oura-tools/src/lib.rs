//! The tools that answer a ring owner. MCP and the `call` command both come through one
//! [`Toolbox`].
//!
//! A [`Tool`] has a name, a description, its parameters and a function. The toolbox checks the
//! arguments against those parameters ([`request`]), and runs the function with a [`call::Call`],
//! which holds all that it may use. The function gives a typed [`reply::Reply`] or a [`ToolError`].
//!
//! The tools of `data` list Oura's documents, those of `insights` answer a question, [`sql`] runs a
//! query and [`chart`] draws. [`report`] puts the same studies on one page.

pub mod call;
pub mod chart;
mod config;
mod data;
mod insights;
pub mod log;
pub mod reply;
pub mod report;
pub mod request;
pub mod sql;
mod tool;
mod toolbox;

pub use config::{ToolboxConfig, Toolset};
pub use data::auth::{ChatSignIn, SignInStatus, sign_in_status};
pub use insights::findings::cell;
use tool::END_DATE;
pub use tool::{Tool, ToolError};
pub use toolbox::{Toolbox, tools_of};
