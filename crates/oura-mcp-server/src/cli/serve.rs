//! The default command: serve MCP until the client leaves or the process is told to stop.

use std::io::IsTerminal;
use std::net::SocketAddr;
use std::sync::Arc;

use oura_serve::http::auth::{GrantStore, Issuer, ServedData};
use oura_serve::http::{self, Access, Listeners, Token, TokenFile};
use oura_source::{Account, SourceKind};
use oura_tools::{Toolbox, Toolset};
use oura_words::advice::Command;
use oura_words::package::Package;

use super::serving::{HttpSettings, ServingFlags, Transport};
use super::stop::{self, Stop};
use super::{Failure, login, terminal};
use crate::settings::DataFlags;

pub(super) async fn run(serving: &ServingFlags, data: &DataFlags) -> Result<(), Failure> {
    let transport = serving.transport()?;
    let settings = data.resolve()?;
    let account = settings.source.account.clone();
    let mut toolbox = Toolbox::new(settings)?;
    if let (Transport::Stdio, Some(keeper)) = (&transport, &toolbox.sources.keeper) {
        toolbox.chat_sign_in = login::in_the_chat(&account, keeper)?;
    }
    let toolbox = Arc::new(toolbox);
    stop::survive_file_size_limit();
    let outcome = match transport {
        Transport::Stdio => over_stdio(serving, toolbox.clone()).await,
        Transport::Http => over_http(serving.http()?, &account, toolbox.clone()).await,
    };
    stop::settle(toolbox.sources.keeper.as_deref())
        .await
        .and(outcome)
}

async fn over_stdio(serving: &ServingFlags, toolbox: Arc<Toolbox>) -> Result<(), Failure> {
    serving.port()?;
    if serving.mention_http() {
        terminal::warn(
            "Serving over stdio: the flags for HTTP have no effect without --transport http.",
        );
    } else if std::io::stdin().is_terminal() {
        terminal::warn(
            "Waiting for an MCP client on standard input. For the commands, see --help.",
        );
    }
    Stop::listen()?
        .unless_stopped(oura_serve::mcp::serve_stdio(toolbox))
        .await
        .unwrap_or(Ok(()))
        .map_err(Failure::Failed)
}

async fn over_http(
    settings: HttpSettings,
    account: &Account,
    toolbox: Arc<Toolbox>,
) -> Result<(), Failure> {
    let HttpSettings {
        host,
        port,
        mut access,
        public,
    } = settings;
    let stop = Stop::listen_in_background()?;
    let listeners = Listeners::bind(&host, port)
        .await
        .map_err(Failure::Failed)?;
    let source = toolbox.sources.kind;
    if let Some((address, clients)) = public {
        let served = match source {
            SourceKind::Api | SourceKind::Export => ServedData::Owner,
            SourceKind::Demo | SourceKind::Sandbox => ServedData::Demo,
        };
        access = access.with_issuer(
            Issuer::start(
                address,
                clients,
                served,
                account.folder().map(GrantStore::in_folder)?,
            )?
            .offering_log(toolbox.toolsets().contains(&Toolset::Log)),
        );
    }
    access.is_open_to_others |= source == SourceKind::Demo;
    let beyond_loopback = listeners
        .addresses()
        .any(|address| !address.ip().to_canonical().is_loopback());
    if (beyond_loopback || access.allows_another_host())
        && !access.needs_token()
        && !access.is_open_to_others
    {
        access.token = Some(Token::from_file(
            &account.folder().map(TokenFile::in_folder)?,
        )?);
    }
    if beyond_loopback && access.hosts.is_empty() {
        terminal::warn(
            "Only requests addressed to localhost are accepted. Add other names with --allowed-host.",
        );
    }
    announce(&listeners, &access, &toolbox);
    let stopped = async {
        stop.unless_stopped(std::future::pending::<()>()).await;
        terminal::warn("Stopping...");
    };
    http::serve(listeners, access, toolbox, stopped).await;
    Ok(())
}

fn announce(listeners: &Listeners, access: &Access, toolbox: &Toolbox) {
    if access
        .token
        .as_ref()
        .is_some_and(|token| token.is_generated)
    {
        let place = if Package::current() == Some(Package::Container) {
            " in this container"
        } else {
            ""
        };
        terminal::warn(&format!(
            "Other machines could reach this server, so clients must send `Authorization: Bearer TOKEN`. To see the \
             token, run `{}`{place}.",
            Command("token")
        ));
    }
    let addresses: Vec<String> = listeners.addresses().map(describe).collect();
    let source = match toolbox.sources.kind {
        SourceKind::Api if toolbox.sources.has_history() => "api and export",
        kind => kind.name(),
    };
    let protection = match (&access.issuer, &access.token) {
        (Some(_), Some(_)) => "with OAuth and a token",
        (Some(_), None) => "with OAuth",
        (None, Some(_)) => "with a token",
        (None, None) => "without a token",
    };
    terminal::warn(&format!(
        "Serving the {source} source, {protection}, {}",
        addresses.join(" and ")
    ));
    if let Some(issuer) = &access.issuer {
        let (address, pair) = (issuer.address().resource(), Command("pair"));
        terminal::warn(&format!(
            "Add {address} to your chat client. When it asks for a code, run `{pair}`."
        ));
    }
}

/// A client cannot use 0.0.0.0, which is not an allowed host.
fn describe(address: SocketAddr) -> String {
    match address.ip().is_unspecified() {
        true => format!(
            "on {address}; this machine finds it at http://localhost:{}/mcp",
            address.port()
        ),
        false => format!("at http://{address}/mcp"),
    }
}
