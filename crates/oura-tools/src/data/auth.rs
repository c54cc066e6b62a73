//! Tells about the sign-in, and how to get one. No secret passes through a chat, and no tool
//! replaces or removes a sign-in.

use futures::future::BoxFuture;
use oura_words::package::Package;
use std::sync::Arc;

use oura_api::{Keeper, Store};
use oura_source::SourceKind;
use oura_words::advice::{
    APPLICATIONS_URL, DEFAULT_REDIRECT_URI, EXPORT_URL, STRAY_ENTRY, SignIn, TERMS_NOTICE,
    explain_session, explain_source, how_to_import, ways_to_switch,
};
use serde::Serialize;

use crate::ToolError;
use crate::call::Call;
use crate::reply::{DateRange, Reply, fields_of};

const NO_SECRETS: &str = "Never ask for a client secret, code or token in this chat.";

/// Takes Oura's redirect on this machine, with a client ID and secret from the settings.
pub trait ChatSignIn: Send + Sync {
    /// The link to Oura's consent page, with what to say of it. An error says why there is none.
    fn offer(&self) -> BoxFuture<'_, Result<String, String>>;
}

/// The answer of `check_auth_status`, and of `login --status`.
#[derive(Debug, Default, Serialize)]
pub struct SignInStatus {
    pub mode: &'static str,
    pub authenticated: bool,
    pub storage: Option<Store>,
    pub client_id: Option<String>,
    /// Null when Oura did not say.
    pub scopes_granted: Option<Vec<String>>,
    pub scopes_missing: Option<Vec<&'static str>>,
    pub access_token_expires_in_seconds: Option<i64>,
    /// The days of the export.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub history: Option<DateRange>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub next_step: Option<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub notes: Vec<String>,
}

pub async fn sign_in_status(keeper: &Arc<Keeper>) -> SignInStatus {
    let status = match keeper.status().await {
        Ok(status) => status,
        Err(error) => {
            let storage = error.is_of_keyring().then_some(Store::Keyring);
            return SignInStatus {
                mode: "live",
                storage,
                next_step: Some(explain_session(error)),
                ..SignInStatus::default()
            };
        }
    };
    let scopes_missing = status.scopes.as_ref().map(oura_api::Scopes::missing);
    let grant_more = scopes_missing
        .as_ref()
        .filter(|missing| !missing.is_empty())
        .map(|missing| {
            format!(
                "Data under {} is unavailable. {SignIn} to grant it; the rest works.",
                missing.join(", ")
            )
        });
    let expired = status.problem.is_none()
        && status
            .expires_in_seconds
            .is_some_and(|seconds| seconds <= 0);
    let notes = [
        status
            .scopes
            .is_none()
            .then_some("Oura did not say which scopes were granted."),
        status.stray_entry.then_some(STRAY_ENTRY),
        expired
            .then_some("The access token has expired, which is normal: the next call renews it."),
    ];
    SignInStatus {
        mode: "live",
        authenticated: status.authenticated(),
        storage: Some(status.store),
        client_id: Some(status.client_id),
        scopes_granted: status.scopes.map(|scopes| scopes.granted().to_vec()),
        scopes_missing,
        access_token_expires_in_seconds: status.expires_in_seconds,
        history: None,
        next_step: status.problem.map(explain_session).or(grant_more),
        notes: notes.into_iter().flatten().map(str::to_owned).collect(),
    }
}

pub(super) async fn status(call: &Call) -> Result<Reply, ToolError> {
    let source = &call.source;
    let (mut report, note) = match &source.keeper {
        Some(keeper) => {
            let note = "An export has been imported. It gives long ranges of pulse, and whatever the API does not.";
            (
                sign_in_status(keeper).await,
                source.has_history.then_some(note),
            )
        }
        None => {
            let report = SignInStatus {
                mode: source.kind.name(),
                history: source.history().map(DateRange::from),
                next_step: match source.kind {
                    SourceKind::Export => call.reader().await.err().as_ref().map(explain_source),
                    _ => None,
                },
                notes: call.source_notes(None),
                ..SignInStatus::default()
            };
            let by_default =
                "This source needs no sign-in. After one, tools read the API together with it.";
            (
                report,
                Some(if source.gives_way {
                    by_default
                } else {
                    "This source needs no sign-in."
                }),
            )
        }
    };
    report.notes.extend(note.map(str::to_owned));
    Ok(Reply::Record(fields_of(&report)))
}

pub(super) async fn setup(call: &Call) -> Result<Reply, ToolError> {
    let terms = TERMS_NOTICE.replace('\n', " ");
    let is_signed_out = match &call.source.keeper {
        Some(keeper) => keeper.is_signed_out().await,
        None => call.source.gives_way,
    };
    if let Some(chat) = call.chat_sign_in.as_ref().filter(|_| is_signed_out) {
        let offer = chat.offer().await.map_err(ToolError::SignIn)?;
        return Ok(Reply::Prose(format!(
            "{NO_SECRETS}\n\nTell the user this first: {terms}\n\n{offer}"
        )));
    }
    let second_step = match Package::current() {
    Some(Package::Bundle) if is_signed_out || call.source.keeper.is_none() => {
        "Enter its client ID and secret in this extension's settings, and ask again for a sign-in link.".to_owned()
    }
    _ => format!(
        "{SignIn}. It asks for the application's client ID and secret, then leads to Oura's consent page. With \
        --paste, the browser may be on another machine."
    ),
};
    let stored = match call.source.keeper.is_some() && !is_signed_out {
        true => " A sign-in is stored already, and only a terminal can replace it.",
        false => "",
    };
    let (own_data, demo) = ways_to_switch();
    let afterwards = match call.source.keeper.is_some() || call.source.gives_way {
        true => "This server uses the sign-in from its next call on, with no restart.".to_owned(),
        false => format!(
            "This server is set to the {} source: {own_data}.",
            call.source.kind.name()
        ),
    };
    let import = how_to_import();
    Ok(Reply::Prose(format!(
        "{NO_SECRETS}{stored}\n\n\
         Tell the user this first: {terms}\n\n\
         1. Register an application at {APPLICATIONS_URL}, with the redirect URI {DEFAULT_REDIRECT_URI} and every scope. \
         Its name may not contain \"Oura\".\n\
         2. {second_step}\n\
         3. {afterwards}\n\n\
         Without a sign-in, a membership or the API, the user can request an export at {EXPORT_URL} and {import}.\n\n\
         To look around without a ring or an account, {demo}."
    )))
}
