//! `pair`, `connections` and `disconnect`. They share only a file with the server, which need not
//! be running.

use clap::Args;
use jiff::Timestamp;
use jiff::tz::TimeZone;
use oura_core::phrases::counted;
use oura_serve::http::auth::{
    Grant, GrantId, GrantStore, PAIRING_LIFE, PairingCode, ServedData, StoreError,
};
use oura_source::Clock;
use oura_words::advice::{Command, TERMS_NOTICE};
use oura_words::package::Package;

use super::Failure;
use super::render::table::{draw, plain};
use super::terminal::{say, warn};
use crate::settings::{self, DataFlags};

#[derive(Args)]
#[group(required = true, multiple = false)]
pub(super) struct DisconnectOptions {
    /// The connection's ID, as `connections` lists it
    id: Option<String>,
    /// End every connection, and withdraw a pairing code that is waiting
    #[arg(long)]
    all: bool,
}

impl From<StoreError> for Failure {
    fn from(error: StoreError) -> Self {
        Self::Failed(error.to_string())
    }
}

pub(super) fn pair() -> Result<(), Failure> {
    let store = settings::account()?.folder().map(GrantStore::in_folder)?;
    let code = PairingCode::random().map_err(StoreError::from)?;
    let public_url = store.offer(&code)?;
    say(&format!(
        "{TERMS_NOTICE}\n\n\
         A client that you approve can read all of your data on this server. The answers go to that\n\
         client's provider, such as Anthropic or OpenAI, and are kept under the provider's own terms.\n\n\
         Your pairing code is\n\n    {}\n\n\
         It works once, for {} minutes, and replaces any earlier code. Type it only on the page that\n\
         opens when you press Connect yourself, and give it to nobody.",
        code.reveal(),
        PAIRING_LIFE.as_mins(),
    ))?;
    warn_if_not_served(&store);
    match public_url {
        Some(address) if store.has_running_server() => {
            say(&format!("The address for your client is {address}/mcp"))
        }
        _ => Ok(()),
    }
}

/// In the wrong folder a code would not work, and an empty list would be a false comfort.
fn warn_if_not_served(store: &GrantStore) {
    if !store.has_running_server() {
        let cure = match Package::current() {
            Some(Package::Container) => "run this in its container (docker exec)",
            _ => "run this as its user and with its OURA_MCP_SESSION_DIR, or in its container",
        };
        let folder = store.folder().display();
        warn(&format!(
            "No server with --public-url is using {folder}. If yours is running, {cure}."
        ));
    }
}

pub(super) fn list(flags: &DataFlags) -> Result<(), Failure> {
    let settings = flags.resolve()?;
    let Clock { now, zone, .. } = Clock::read(settings.zone.as_ref());
    let store = settings
        .source
        .account
        .folder()
        .map(GrantStore::in_folder)?;
    let grants = store.read()?;
    warn_if_not_served(&store);
    let standing: Vec<&Grant> = grants.standing(now).collect();
    if standing.is_empty() {
        return say(&format!(
            "No client is connected. To approve one, run `{}`.",
            Command("pair")
        ));
    }
    let mut table = plain();
    table.set_header(["ID", "Client", "Reads", "Approved", "Last used", "Address"]);
    for grant in standing {
        let last_use = grant
            .last_used_at
            .map_or("not yet".to_owned(), |time| to_the_minute(time, &zone));
        let approval = to_the_minute(grant.approved_at, &zone);
        let reads = match grant.data {
            Some(ServedData::Demo) if grant.may_log => "the demo, and logs",
            Some(ServedData::Owner) if grant.may_log => "your data, and logs",
            Some(ServedData::Demo) => "the demo",
            Some(ServedData::Owner) => "your data",
            None => "what is served next",
        };
        table.add_row([
            grant.id.to_string(),
            describe(grant),
            reads.to_owned(),
            approval,
            last_use,
            grant.resource.clone(),
        ]);
    }
    say(&format!(
        "{}\n\nTo end one, run `{}`.",
        draw(table),
        Command("disconnect ID")
    ))
}

fn to_the_minute(time: Timestamp, zone: &TimeZone) -> String {
    zone.to_datetime(time)
        .strftime("%Y-%m-%d %H:%M")
        .to_string()
}

fn describe(grant: &Grant) -> String {
    format!("{} ({})", grant.client_name, grant.destination())
}

pub(super) fn disconnect(options: DisconnectOptions) -> Result<(), Failure> {
    let store = settings::account()?.folder().map(GrantStore::in_folder)?;
    warn_if_not_served(&store);
    match options.id {
        Some(id) => disconnect_one(&store, &id),
        None => disconnect_all(&store),
    }
}

fn disconnect_one(store: &GrantStore, typed: &str) -> Result<(), Failure> {
    let ended = match GrantId::parse(typed.trim()) {
        Some(id) if store.exists() => store
            .change(|grants| grants.disconnect(&id))
            .map_err(not_disconnected)?,
        _ => None,
    };
    match ended {
        Some(grant) => say(&format!(
            "Disconnected {}. It can read nothing more.",
            describe(&grant)
        )),
        None => Err(Failure::Failed(format!(
            "No connection has that ID. `{}` lists them.",
            Command("connections")
        ))),
    }
}

fn disconnect_all(store: &GrantStore) -> Result<(), Failure> {
    if !store.exists() {
        return say("No client has been paired in this session folder.");
    }
    match store.disconnect_all().map_err(not_disconnected)? {
        Some(ended) => say(&format!(
            "Disconnected {}, and withdrew any pairing code.",
            counted(ended, "client")
        ))?,
        None => say(
            "The list of connections was damaged, and is now empty. Every client is disconnected.",
        )?,
    }
    say("If the server has an OURA_MCP_HTTP_TOKEN, that works until you change it.")
}

/// Comes before a change after which the folder may hold another person's data. `why` is a clause.
pub(super) fn end_approvals(store: &GrantStore, why: &str) -> Result<(), Failure> {
    match store.end_grants() {
        Ok(0) => Ok(()),
        Ok(ended) => say(&format!(
            "Disconnected {}, as {why}. To approve one again, run `{}`.",
            counted(ended, "client"),
            Command("pair")
        )),
        Err(error) => Err(not_disconnected(error)),
    }
}

fn not_disconnected(error: StoreError) -> Failure {
    Failure::Failed(format!(
        "Nothing was disconnected. To end all access now, stop the server. {error}"
    ))
}
