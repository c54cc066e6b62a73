//! The `login` command: sign in, show the sign-in, or remove it.

mod approvals;
mod chat;
mod flow;
mod input;
mod listener;

use std::sync::Arc;
use std::time::Duration;

use clap::Args;
use oura_api::{Http, Keeper, SignedOut, Store};
use oura_serve::http::auth::GrantStore;
use oura_tools::{SignInStatus, sign_in_status};
use oura_words::advice::DEFAULT_REDIRECT_URI;

use super::Failure;
use super::pairing::end_approvals;
use super::stop::{self, Stop};
use super::terminal::say;
use crate::settings::{self, Setting, SettingError};

pub(super) use chat::in_the_chat;

#[derive(Args)]
#[command(after_help = "With OURA_CLIENT_ID and OURA_CLIENT_SECRET set, it asks no questions.")]
pub(super) struct Options {
    /// Paste the address that the browser ends on, for when the browser is on another machine
    #[arg(long)]
    paste: bool,
    /// Show the stored sign-in's scopes and expiry; exits with 1 if there is none that works
    #[arg(long, conflicts_with_all = ["paste", "logout"])]
    status: bool,
    /// Remove the stored sign-in
    #[arg(long, conflicts_with = "paste")]
    logout: bool,
    /// The application's redirect URI, exactly as registered
    /// [default: http://localhost:8765/callback] [env: OURA_MCP_REDIRECT_URI]
    #[arg(long, value_name = "URI")]
    redirect_uri: Option<String>,
    /// Print the consent address without opening a browser
    #[arg(long)]
    no_browser: bool,
    /// Try Oura's newer sign-in addresses first, for an application that its usual consent page
    /// does not know
    #[arg(long)]
    newer_addresses: bool,
    /// Try Oura's newest consent page first, likewise
    #[arg(long, conflicts_with = "newer_addresses")]
    newest_page: bool,
    /// How long to wait for consent
    #[arg(long, value_name = "SECONDS", default_value_t = 600, value_parser = clap::value_parser!(u64).range(1..=86_400))]
    timeout: u64,
}

pub(super) async fn run(options: Options) -> Result<(), Failure> {
    let (account, http) = (settings::account()?, Http::default());
    let keeper = account.keeper(http.clone())?;
    if options.status {
        return status(&keeper).await;
    }
    if options.logout {
        // Neither step waits for the other to succeed.
        let disconnected = end_approvals(
            &account.folder().map(GrantStore::in_folder)?,
            "an approval ends with a logout",
        );
        let SignedOut {
            removed,
            stray_entry,
        } = keeper.vault().sign_out().await?;
        say(match removed {
            true => {
                "Signed out: the stored sign-in is removed. To end the grant as well, revoke it in your Oura account."
            }
            false => "There was no stored sign-in.",
        })?;
        disconnected?;
        return stray_entry.map_or(Ok(()), |cause| {
            Err(Failure::Failed(format!(
                "{cause} It may hold an earlier session: log out again once it can be reached."
            )))
        });
    }
    let flow = flow::Flow {
        account,
        http,
        redirect_uri: redirect_uri(options.redirect_uri.as_deref())?,
        prefers_newest_page: options.newest_page,
        paste: options.paste,
        opens_browser: !options.no_browser,
        prefers_newer_addresses: options.newer_addresses,
        timeout: Duration::from_secs(options.timeout),
    };
    flow.sign_in(&keeper).await
}

fn redirect_uri(flag: Option<&str>) -> Result<String, SettingError> {
    let Some(setting) = Setting::new("--redirect-uri", flag, "OURA_MCP_REDIRECT_URI") else {
        return Ok(DEFAULT_REDIRECT_URI.to_owned());
    };
    match url::Url::parse(&setting.value).is_ok_and(|url| matches!(url.scheme(), "http" | "https"))
    {
        true => Ok(setting.value),
        false => Err(setting.invalid(&format!("an address such as {DEFAULT_REDIRECT_URI}"))),
    }
}

async fn status(keeper: &Arc<Keeper>) -> Result<(), Failure> {
    let report = Stop::listen()?.unless_stopped(sign_in_status(keeper)).await;
    stop::settle(Some(keeper)).await?;
    let report: SignInStatus = report.ok_or(Failure::Reported)?;
    let list = |names: Vec<&str>| {
        if names.is_empty() {
            "none".to_owned()
        } else {
            names.join(" ")
        }
    };
    let expiry = |seconds: i64| match seconds {
        ..=0 => "has expired".to_owned(),
        1..120 => "is about to expire".to_owned(),
        120..7200 => format!("expires in {} minutes", seconds / 60),
        7200..172_800 => format!("expires in {} hours", seconds / 3600),
        _ => format!("expires in {} days", seconds / 86_400),
    };
    let lines = [
        report
            .authenticated
            .then(|| "Signed in to Oura.".to_owned()),
        report.client_id.map(|id| format!("Client ID:       {id}")),
        report
            .storage
            .map(|store| format!("Stored in:       {}", place(store, keeper.vault()))),
        report.scopes_granted.map(|scopes| {
            format!(
                "Scopes granted:  {}",
                list(scopes.iter().map(String::as_str).collect())
            )
        }),
        report
            .scopes_missing
            .map(|scopes| format!("Scopes missing:  {}", list(scopes))),
        report
            .access_token_expires_in_seconds
            .map(|seconds| format!("Access token:    {}", expiry(seconds))),
        report.next_step,
    ];
    lines
        .iter()
        .flatten()
        .chain(&report.notes)
        .map(String::as_str)
        .try_for_each(say)?;
    if report.authenticated {
        Ok(())
    } else {
        Err(Failure::Reported)
    }
}

fn place(store: Store, vault: &oura_api::Vault) -> String {
    match store {
        Store::Keyring => "the system keyring".to_owned(),
        Store::File => format!("the file {}", vault.session_file().display()),
    }
}
