//! The `doctor` command: one line for each thing that can be wrong, with its cure.
//!
//! The report is meant for a public bug tracker. It holds no secret, client ID, user name, address
//! or measurement.

mod account;
mod data;
mod export;
mod finding;
mod journal;
mod probes;
mod remote;
mod tunnel;

use std::path::Path;
use std::sync::Arc;

use clap::Args;
use oura_api::{Error, Keeper, SCOPES};
use oura_core::collection::{HEART_RATE, SLEEP};
use oura_serve::http::auth::{GrantStore, PublicAddress};
use oura_source::{Clock, SourceKind, Sources};
use oura_study::Caveat;
use oura_tools::ToolboxConfig;
use oura_words::caveats::as_notes;

use super::serving::public_address;
use super::stop::{self, Stop};
use super::{Failure, terminal};
use crate::settings::{self, DataFlags};
use finding::{Finding, Grade};
use probes::Probes;

#[derive(Args)]
pub(super) struct Options {
    /// The public address to check [default: that of the running server] [env: OURA_MCP_PUBLIC_URL]
    #[arg(long, value_name = "URL")]
    public_url: Option<String>,
    #[command(flatten)]
    data: DataFlags,
}

/// The last two are the flags that stood before the command's name.
pub(super) async fn run(
    options: Options,
    data: DataFlags,
    public_url: Option<String>,
) -> Result<(), Failure> {
    let settings = options.data.or(data).resolve()?;
    let address = public_address(options.public_url.or(public_url).as_deref())?;
    let sources = Sources::new(&settings.source)?;
    let (system, processor) = (std::env::consts::OS, std::env::consts::ARCH);
    terminal::say(&format!(
        "oura-mcp-server {} on {system} {processor}",
        env!("CARGO_PKG_VERSION")
    ))?;
    let findings = Stop::listen()?
        .unless_stopped(examine(&settings, &sources, address))
        .await;
    let settled = stop::settle(sources.keeper.as_deref()).await;
    let findings = findings.ok_or_else(|| Failure::Failed("Interrupted.".to_owned()))?;
    findings
        .iter()
        .try_for_each(|finding| terminal::say(&anonymous(&finding.to_string())))?;
    match settled {
        Err(Failure::Failed(message)) => Err(Failure::Failed(anonymous(&message))),
        _ if findings
            .iter()
            .any(|finding| finding.grade == Grade::Failure) =>
        {
            Err(Failure::Reported)
        }
        settled => settled,
    }
}

async fn examine(
    settings: &ToolboxConfig,
    sources: &Sources,
    address: Option<PublicAddress>,
) -> Vec<Finding> {
    let clock = Clock::read(settings.zone.as_ref());
    let mut findings = examine_source(settings, sources, clock.clone()).await;
    findings.extend(journal::examine(settings, &clock).await);
    findings.extend(
        remote::examine(
            address,
            settings
                .source
                .account
                .folder()
                .map(GrantStore::in_folder)
                .ok(),
        )
        .await,
    );
    findings
}

async fn examine_source(settings: &ToolboxConfig, sources: &Sources, clock: Clock) -> Vec<Finding> {
    let source = sources.choose(&clock).await;
    if source.kind == SourceKind::Export {
        return export::examine(&source, &clock, settings.zone.is_some()).await;
    }
    let (mut findings, probes) = match source.keeper.as_ref().zip(source.client()) {
        Some((keeper, client)) => {
            let probes = Probes::run(client, &clock, settings.source.account.call_time).await;
            let reachability = reachability(settings, &clock, probes.as_ref().ok()).await;
            (
                examine_account(keeper, &probes, reachability).await,
                probes.ok(),
            )
        }
        // Invented data says nothing about the wearer's zone or ring, so none is read.
        None => {
            let caveat = as_notes(Caveat::of_source(&source, None), clock.today()).concat();
            let reachability = match source.kind {
                SourceKind::Demo => {
                    Grade::Skipped.of("reachability", "The demo needs no network and no sign-in.")
                }
                _ => reachability(settings, &clock, None).await,
            };
            (
                vec![
                    Grade::Warning.of(
                        "source",
                        format!("{caveat} To check your own account, add --source api."),
                    ),
                    reachability,
                ],
                None,
            )
        }
    };
    let read = |scope| probes.as_ref()?.of_scope(scope)?.as_ref().ok();
    findings.extend([
        data::zone(&clock, settings.zone.is_some(), read(SLEEP.scope)),
        data::newest_night(&clock, read(SLEEP.scope)),
        data::newest_pulse(&clock, read(HEART_RATE.scope)),
    ]);
    findings
}

async fn examine_account(
    keeper: &Arc<Keeper>,
    probes: &Result<Probes, Error>,
    reachability: Finding,
) -> Vec<Finding> {
    let status = match probes {
        // Asking a keyring that has just kept us waiting would only raise its prompt again.
        Err(Error::Session(error)) if error.is_of_keyring() => Err(error.clone()),
        _ => keeper.status().await,
    };
    let mut findings = vec![
        Grade::Fine.of("source", "Your own account, through Oura's API."),
        account::store(keeper.vault(), &status).await,
        account::sign_in(&status, probes),
        reachability,
        account::membership(probes.as_ref().ok()),
    ];
    findings.extend(
        SCOPES.map(|scope| account::scope(scope, probes.as_ref().ok(), status.as_ref().ok())),
    );
    findings
}

async fn reachability(settings: &ToolboxConfig, clock: &Clock, probes: Option<&Probes>) -> Finding {
    let errors: Vec<Option<&Error>> = probes.into_iter().flat_map(Probes::errors).collect();
    // After an error of the session the request may never have left, and a 403 may be a proxy's.
    let prove_nothing = errors
        .iter()
        .all(|error| matches!(error, Some(Error::Session(_) | Error::Forbidden)));
    match prove_nothing {
        true => {
            account::reachability_of_sandbox(probes::knock(&settings.source.account, clock).await)
        }
        false => account::reachability(&errors),
    }
}

/// Paths tend to hold the user's name.
fn anonymous(text: &str) -> String {
    let places = [
        (settings::chosen_folder(), "$OURA_MCP_SESSION_DIR"),
        (std::env::home_dir(), "~"),
    ];
    let is_telling = |path: &Path| path.parent().is_some() && path.is_absolute();
    places
        .into_iter()
        .fold(text.to_owned(), |text, (path, stand_in)| {
            match path.filter(|path| is_telling(path)) {
                Some(path) => {
                    text.replace(&*path.components().as_path().to_string_lossy(), stand_in)
                }
                None => text,
            }
        })
}
