//! The consent page, and the page for a client that may not ask. Anybody can open them, so they
//! tell nothing of the owner.

use axum::Extension;
use axum::http::{HeaderName, StatusCode, header};
use axum::response::{Html, IntoResponse, Response};
use maud::{DOCTYPE, Markup, PreEscaped, html};

use super::clients::{Client, ClientError};
use super::{AUTHORIZE_PATH, PAIRING_LIFE, PairingCode, ServedData, StoreError};
use crate::http::refusal_log::Refused;

const STYLE: &str = include_str!("page.css");

/// Why the form is shown again.
pub(super) enum Setback {
    /// With what was typed, if that is known. It may also be a code that has expired, was used or
    /// was never made: a stranger must not learn whether one is waiting.
    Mistyped(Option<String>),
    /// The form is of a page that spoke of other data than the server has now.
    OtherData,
    Store(StoreError),
}

pub(super) struct Consent<'a> {
    pub server: &'a str,
    pub client: &'a Client,
    pub data: ServedData,
    pub offers_log: bool,
    /// The request, to come back with the form.
    pub fields: Vec<(&'static str, String)>,
    pub setback: Option<Setback>,
}

pub(super) enum Page<'a> {
    Consent(Consent<'a>),
    Refusal(ClientError),
}

impl Page<'_> {
    /// The policy has no `form-action`, which Chromium would apply to each of the client's own
    /// redirects as well.
    pub const HEADERS: [(HeaderName, &'static str); 2] = [
        (
            header::CONTENT_SECURITY_POLICY,
            "default-src 'none'; style-src 'unsafe-inline'; base-uri 'none'; frame-ancestors 'none'",
        ),
        (header::REFERRER_POLICY, "same-origin"),
    ];

    fn refusal(&self) -> Option<(StatusCode, &'static str)> {
        Some(match self {
            Self::Refusal(ClientError::UnknownClient) => {
                (StatusCode::BAD_REQUEST, "an unknown client")
            }
            Self::Refusal(ClientError::ForeignRedirect) => {
                (StatusCode::BAD_REQUEST, "an unknown redirect")
            }
            Self::Consent(consent) => match consent.setback.as_ref()? {
                Setback::Mistyped(_) => (StatusCode::BAD_REQUEST, "a wrong pairing code"),
                Setback::OtherData => (StatusCode::BAD_REQUEST, "a form that was for other data"),
                Setback::Store(error) => (StatusCode::SERVICE_UNAVAILABLE, error.in_brief()),
            },
        })
    }
}

impl IntoResponse for Page<'_> {
    fn into_response(self) -> Response {
        let page = match &self {
            Self::Consent(consent) => document(
                &format!("Allow access to {}?", subject(consent.data)),
                &consent_form(consent),
            ),
            Self::Refusal(error) => document("This app cannot connect", &explain_refusal(*error)),
        };
        let page = (Self::HEADERS, Html(page.into_string()));
        match self.refusal() {
            Some((status, reason)) => (status, Extension(Refused(reason)), page).into_response(),
            None => page.into_response(),
        }
    }
}

fn document(title: &str, content: &Markup) -> Markup {
    html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                meta name="robots" content="noindex";
                title { (title) }
                style { (PreEscaped(STYLE)) }
            }
            body { main { (content) } }
        }
    }
}

fn subject(data: ServedData) -> &'static str {
    match data {
        ServedData::Demo => "the demo",
        ServedData::Owner => "your Oura data",
    }
}

fn consent_form(
    Consent {
        server,
        client,
        data,
        offers_log,
        fields,
        setback,
    }: &Consent,
) -> Markup {
    let typed = if let Some(Setback::Mistyped(typed)) = setback {
        typed.as_deref()
    } else {
        None
    };
    html! {
        p.server { "oura-mcp-server at " (server) }
        h1 { (client.name) " asks to read " (subject(*data)) }
        @match data {
            ServedData::Demo => p { "It could read only invented data. To read anybody's real data, it must ask again." },
            ServedData::Owner => {
                p { "It could read all that this server holds, and change nothing" @if *offers_log { " unless you tick the box below" } ":" }
                ul {
                    li { "Sleep, heart, temperature, activity and cycle" }
                    li { "Your tags, comments and any linked journal" }
                    li { "Your profile, such as age, weight and email" }
                }
            }
        }
        p.caution {
            strong { "Continue only if you just pressed Connect yourself." }
            " If somebody sent you this link, they would get the access."
            @if client.redirect.is_loopback() {
                " The access goes to a program on this device, at " strong { (client.redirect.destination()) }
                ". Any program there could pose as the one that you started."
            } @else {
                " The access goes to " strong { (client.redirect.destination()) } "."
            }
        }
        form method="post" action=(AUTHORIZE_PATH) {
            @for (name, value) in fields {
                input type="hidden" name=(name) value=(value);
            }
            input type="hidden" name="data" value=(data.name());
            label for="pairing_code" { "Pairing code" }
            p.hint #hint { "To get one, run " code { "oura-mcp-server pair" } " on the computer that runs the server." }
            @if let Some(setback) = setback {
                p.problem #problem role="alert" { (explain_setback(setback)) }
            }
            input #pairing_code type="text" name="pairing_code" value=[typed] placeholder="XXXX-XXXX-XXXX" required
                autofocus[setback.is_some()]
                autocomplete="off" autocapitalize="characters" autocorrect="off" spellcheck="false"
                aria-invalid=[setback.as_ref().map(|_| "true")]
                aria-describedby=(if setback.is_some() { "problem hint" } else { "hint" });
            @if *offers_log {
                label.tick {
                    input type="checkbox" name="allow_log" value="yes";
                    "Also let it add to my log of habits and symptoms"
                }
            }
            div.buttons {
                button.allow type="submit" { "Allow" }
                button type="submit" name="deny" value="yes" formnovalidate { "Deny" }
            }
        }
        p.hint {
            "What it reads goes to the provider of its AI model. To end all access, run "
            code { "oura-mcp-server disconnect --all" } "."
        }
    }
}

fn explain_setback(setback: &Setback) -> Markup {
    html! {
        @match setback {
            Setback::Mistyped(Some(typed)) if PairingCode::read(typed).is_none() => {
                "That is not a whole pairing code. Type the 12 letters and digits that "
                code { "oura-mcp-server pair" } " prints."
            }
            Setback::Mistyped(_) => {
                "That code is wrong, has expired or was already used. A code works once, for " (PAIRING_LIFE.as_mins())
                " minutes. Correct it, or run " code { "oura-mcp-server pair" } " for a new one."
            }
            Setback::OtherData => {
                "Nothing was approved, because the server now has other data than when this page opened. Read the page \
                 again, and then type the code."
            }
            Setback::Store(_) => {
                "Nothing was changed, because the server cannot use its list of connections. Run "
                code { "oura-mcp-server doctor" } " to see why, and then try again."
            }
        }
    }
}

fn explain_refusal(error: ClientError) -> Markup {
    html! {
        p.server { "oura-mcp-server" }
        h1 { "This app cannot connect" }
        p.problem role="alert" {
            @match error {
                ClientError::UnknownClient => "This server does not know the app that sent you here.",
                ClientError::ForeignRedirect => "The app asked to send you on to an address that is not known to be its own.",
            }
            " Nothing was shared."
        }
        p { "If you did not just press Connect yourself, close this page." }
        p {
            "If you did, and you trust the app, start the server with " code { "--oauth-client ID=REDIRECT" }
            " and connect again. The two values are " code { "client_id" } " and " code { "redirect_uri" }
            " in this page's address, where " code { "%3A" } " stands for a colon and " code { "%2F" } " for a slash."
        }
    }
}
