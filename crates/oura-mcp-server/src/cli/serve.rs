//! The default command: serve MCP until the client leaves or the process is told to stop.

use std::io::IsTerminal;
use std::net::SocketAddr;
use std::sync::Arc;

use super::serving::{HttpSettings, ServingFlags, Transport};
use super::stop::{self, Stop};
use super::{Failure, terminal};
use crate::http::{self, Listeners};
use crate::settings::{DataFlags, Settings, SourceKind};
use crate::tools::Toolbox;

pub(super) async fn run(serving: &ServingFlags, data: &DataFlags) -> Result<(), Failure> {
    let transport = serving.transport()?;
    let toolbox = Arc::new(Toolbox::new(Settings::resolve(data)?)?);
    let outcome = match transport {
        Transport::Stdio => over_stdio(serving, toolbox.clone()).await,
        Transport::Http => over_http(serving.http()?, toolbox.clone()).await,
    };
    stop::settle(toolbox.sources.keeper.as_deref()).await.and(outcome)
}

async fn over_stdio(serving: &ServingFlags, toolbox: Arc<Toolbox>) -> Result<(), Failure> {
    serving.port()?;
    if serving.mention_http() {
        terminal::warn("Serving over stdio: the flags for HTTP have no effect without --transport http.");
    } else if std::io::stdin().is_terminal() {
        terminal::warn("Waiting for an MCP client on standard input. For the commands, see --help.");
    }
    Stop::listen()?.unless_stopped(crate::mcp::serve_stdio(toolbox)).await.unwrap_or(Ok(())).map_err(Failure::Failed)
}

async fn over_http(HttpSettings { host, port, guard }: HttpSettings, toolbox: Arc<Toolbox>) -> Result<(), Failure> {
    let stop = Stop::listen_in_background()?;
    let listeners = Listeners::bind(&host, port).await.map_err(Failure::Failed)?;
    let beyond_loopback = listeners.addresses().any(|address| !address.ip().to_canonical().is_loopback());
    // An allowed host on a loopback address means a proxy or a tunnel, which exposes the server just as much.
    if guard.token.is_none() && (beyond_loopback || !guard.hosts.is_empty()) {
        let reach = if beyond_loopback { "listens beyond loopback" } else { "accepts hosts other than loopback" };
        terminal::warn(&format!(
            "WARNING: this server {reach}, and OURA_MCP_HTTP_TOKEN is not set.\n\
             WARNING: anyone who can reach it can read all of its health data. The Host check authenticates nobody."
        ));
    }
    if beyond_loopback && guard.hosts.is_empty() {
        terminal::warn("Only requests addressed to localhost are accepted. Add other names with --allowed-host.");
    }
    let addresses: Vec<String> = listeners.addresses().map(describe).collect();
    let source = match toolbox.sources.kind {
        SourceKind::Api if toolbox.sources.has_history() => "api (or, while signed out, export)",
        kind => kind.name(),
    };
    let with = if guard.token.is_some() { "with" } else { "without" };
    terminal::warn(&format!("Serving the {source} source, {with} a token, {}", addresses.join(" and ")));
    let stopped = async {
        stop.unless_stopped(std::future::pending::<()>()).await;
        terminal::warn("Stopping...");
    };
    http::serve(listeners, guard, toolbox, stopped).await;
    Ok(())
}

/// A client cannot use 0.0.0.0, which is not an allowed host.
fn describe(address: SocketAddr) -> String {
    match address.ip().is_unspecified() {
        true => format!("on {address}; this machine finds it at http://localhost:{}/mcp", address.port()),
        false => format!("at http://{address}/mcp"),
    }
}
