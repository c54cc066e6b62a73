//! The default command: serve MCP until the client leaves or the process is told to stop.

use std::io::IsTerminal;
use std::net::SocketAddr;
use std::sync::Arc;

use super::serving::{HttpSettings, ServingFlags, Transport};
use super::stop::{self, Stop};
use super::{Failure, terminal};
use crate::http::auth::Issuer;
use crate::http::{self, Access, Listeners};
use crate::settings::{Account, DataFlags, Settings, SourceKind};
use crate::text::advice::Command;
use crate::tools::Toolbox;

pub(super) async fn run(serving: &ServingFlags, data: &DataFlags) -> Result<(), Failure> {
    let transport = serving.transport()?;
    let settings = Settings::resolve(data)?;
    let account = settings.account.clone();
    let toolbox = Arc::new(Toolbox::new(settings)?);
    let outcome = match transport {
        Transport::Stdio => over_stdio(serving, toolbox.clone()).await,
        Transport::Http => over_http(serving.http()?, &account, toolbox.clone()).await,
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

async fn over_http(settings: HttpSettings, account: &Account, toolbox: Arc<Toolbox>) -> Result<(), Failure> {
    let HttpSettings { host, port, mut access, public } = settings;
    let stop = Stop::listen_in_background()?;
    let listeners = Listeners::bind(&host, port).await.map_err(Failure::Failed)?;
    if let Some((address, clients)) = public {
        stop::survive_file_size_limit();
        access = access.with_issuer(Issuer::start(address, clients, account.grant_store()?)?);
    }
    warn_of_exposure(&listeners, &access);
    announce(&listeners, &access, &toolbox);
    let stopped = async {
        stop.unless_stopped(std::future::pending::<()>()).await;
        terminal::warn("Stopping...");
    };
    http::serve(listeners, access, toolbox, stopped).await;
    Ok(())
}

fn warn_of_exposure(listeners: &Listeners, access: &Access) {
    let beyond_loopback = listeners.addresses().any(|address| !address.ip().to_canonical().is_loopback());
    // An allowed host on a loopback address means a proxy or a tunnel, which exposes the server just as much.
    if !access.needs_token() && (beyond_loopback || !access.hosts.is_empty()) {
        let reach = if beyond_loopback { "listens beyond loopback" } else { "accepts hosts other than loopback" };
        terminal::warn(&format!(
            "WARNING: this server {reach}, and OURA_MCP_HTTP_TOKEN is not set.\n\
             WARNING: anyone who can reach it can read all of its health data. The Host check authenticates nobody."
        ));
    }
    if beyond_loopback && access.hosts.is_empty() {
        terminal::warn("Only requests addressed to localhost are accepted. Add other names with --allowed-host.");
    }
}

fn announce(listeners: &Listeners, access: &Access, toolbox: &Toolbox) {
    let addresses: Vec<String> = listeners.addresses().map(describe).collect();
    let source = match toolbox.sources.kind {
        SourceKind::Api if toolbox.sources.has_history() => "api (or, while signed out, export)",
        kind => kind.name(),
    };
    let protection = match (&access.issuer, &access.token) {
        (Some(_), Some(_)) => "with OAuth and a token",
        (Some(_), None) => "with OAuth",
        (None, Some(_)) => "with a token",
        (None, None) => "without a token",
    };
    terminal::warn(&format!("Serving the {source} source, {protection}, {}", addresses.join(" and ")));
    if let Some(issuer) = &access.issuer {
        let (address, pair) = (issuer.address().resource(), Command("pair"));
        terminal::warn(&format!("Add {address} to your chat client. When it asks for a code, run `{pair}`."));
    }
}

/// A client cannot use 0.0.0.0, which is not an allowed host.
fn describe(address: SocketAddr) -> String {
    match address.ip().is_unspecified() {
        true => format!("on {address}; this machine finds it at http://localhost:{}/mcp", address.port()),
        false => format!("at http://{address}/mcp"),
    }
}
