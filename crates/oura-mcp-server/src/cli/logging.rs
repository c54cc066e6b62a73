//! `--verbose` and `OURA_MCP_LOG`: what the program does, on standard error.
//!
//! An event may name a tool, a route, a status or a time taken. It may never hold a secret, an
//! argument's value, an error's message or anything of the wearer's, not even a date.

use clap::{Args, ValueEnum};
use tracing::level_filters::LevelFilter;
use tracing_subscriber::filter::Targets;
use tracing_subscriber::prelude::*;

use crate::settings::{Setting, SettingError};

/// Other crates make no such promise: rmcp logs whole requests.
const OUR_CRATES: [&str; 5] = [
    "oura_api",
    "oura_mcp_server",
    "oura_serve",
    "oura_source",
    "oura_tools",
];
/// Where approvals, revocations and refusals are logged.
const HTTP_MODULE: &str = "oura_serve::http";

#[derive(Args, Default)]
pub(super) struct LogFlags {
    /// Log requests, retries, renewals and timings to standard error [variable: OURA_MCP_LOG]
    #[arg(long, global = true)]
    verbose: bool,
}

#[derive(Clone, Copy, ValueEnum)]
enum Level {
    #[value(aliases = ["0", "false", "no"])]
    Off,
    Error,
    Warn,
    Info,
    #[value(aliases = ["1", "true", "yes", "on", "trace"])]
    Debug,
}

impl LogFlags {
    /// A public server logs who was let in and who was not, unless the log is set to `off`.
    pub fn start(&self, is_public_server: bool) -> Result<(), SettingError> {
        let setting = Setting::new("--verbose", self.verbose.then_some("debug"), "OURA_MCP_LOG");
        let level = match setting.map(|setting| setting.choice()).transpose()? {
            // For all but the HTTP module, which is added below.
            None if is_public_server => LevelFilter::OFF,
            None | Some(Level::Off) => return Ok(()),
            Some(Level::Error) => LevelFilter::ERROR,
            Some(Level::Warn) => LevelFilter::WARN,
            Some(Level::Info) => LevelFilter::INFO,
            Some(Level::Debug) => LevelFilter::DEBUG,
        };
        let lines = tracing_subscriber::fmt::layer()
            .with_writer(std::io::stderr)
            .with_target(false);
        let mut ours = Targets::new().with_targets(OUR_CRATES.map(|name| (name, level)));
        if is_public_server {
            ours = ours.with_target(HTTP_MODULE, level.max(LevelFilter::INFO));
        }
        // A client may well have closed standard error, which is no reason to stop.
        let _ = tracing_subscriber::registry()
            .with(lines.log_internal_errors(false))
            .with(ours)
            .try_init();
        Ok(())
    }
}
