//! Serves a toolbox over the Model Context Protocol. No other crate knows rmcp.
//!
//! [`mcp::serve_stdio`] serves one client on standard input and output. [`http::serve`] serves
//! many: every request passes the layers that enforce an [`http::Access`], and at a public address
//! an [`http::auth::Issuer`] signs clients in with OAuth. Both doors lead to the same handler,
//! which also offers the [`prompts`].

pub mod http;
pub mod mcp;
pub mod prompts;
