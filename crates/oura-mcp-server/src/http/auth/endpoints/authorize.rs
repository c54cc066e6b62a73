//! `/authorize`: shows the consent page, and takes its form.
//!
//! Nothing is kept between the two, in the server or in a cookie. The form repeats the request, which is checked again.

use std::sync::Arc;

use axum::Extension;
use axum::body::Bytes;
use axum::extract::{RawQuery, State};
use axum::response::{IntoResponse, Redirect, Response};
use jiff::Timestamp;

use super::OAuthError;
use crate::http::auth::clients::Client;
use crate::http::auth::page::{Consent, Page, Setback};
use crate::http::auth::parameters::Parameters;
use crate::http::auth::secret::{Secret, random_text};
use crate::http::auth::{Grant, Issuer, PairingCode, StoreError};
use crate::http::occupancy::Occupancy;

/// The form must fit in a body even if every byte of it is escaped.
const MAX_STATE_BYTES: usize = 4096;

pub async fn ask(State(issuer): State<Arc<Issuer>>, RawQuery(query): RawQuery) -> Response {
    let query = Parameters::parse(query.unwrap_or_default().as_bytes());
    match Request::read(&issuer, &query) {
        Ok(request) => request.consent_page(None),
        Err(refusal) => *refusal,
    }
}

pub async fn decide(
    State(issuer): State<Arc<Issuer>>,
    Extension(connection): Extension<Occupancy>,
    body: Bytes,
) -> Response {
    let form = Parameters::parse(&body);
    let request = match Request::read(&issuer, &form) {
        Ok(request) => request,
        Err(refusal) => return *refusal,
    };
    if !matches!(form.optional("deny"), Ok(None)) {
        return request.way_back.with_error(&OAuthError::Denied);
    }
    let Some(typed) = form.required("pairing_code").ok().and_then(PairingCode::read) else {
        return request.consent_page(Some(Setback::MalformedCode));
    };
    match request.approve(typed).await {
        Ok(Some(code)) => {
            connection.note_proof();
            request.way_back.with(&[("code", &code)])
        }
        Ok(None) => request.consent_page(Some(Setback::WrongCode)),
        Err(error) => request.consent_page(Some(Setback::Store(error))),
    }
}

/// A client whose redirect is its own, and may therefore be told the outcome.
struct WayBack<'a> {
    issuer: &'a Arc<Issuer>,
    client: Client,
    state: Option<&'a str>,
}

impl WayBack<'_> {
    /// A 303, since after a 307 the browser would post the pairing code to the client.
    fn with(&self, outcome: &[(&str, &str)]) -> Response {
        let mut parameters = outcome.to_vec();
        if let Some(state) = self.state {
            parameters.push(("state", state));
        }
        parameters.push(("iss", self.issuer.address().origin()));
        (Page::HEADERS, Redirect::to(&self.client.redirect.with_query(&parameters))).into_response()
    }

    fn with_error(&self, error: &OAuthError) -> Response {
        let redirect = self.with(&[("error", error.code()), ("error_description", &error.description())]);
        (error.refused(), redirect).into_response()
    }
}

struct Request<'a> {
    way_back: WayBack<'a>,
    challenge: Secret,
}

impl<'a> Request<'a> {
    fn read(issuer: &'a Arc<Issuer>, parameters: &'a Parameters) -> Result<Self, Box<Response>> {
        let client_id = parameters.required("client_id").unwrap_or_default();
        let redirect_uri = parameters.required("redirect_uri").unwrap_or_default();
        // Here the redirect is not known to be the client's, so the browser is sent nowhere.
        let client =
            issuer.clients.find(client_id, redirect_uri).map_err(|error| Page::Refusal(error).into_response())?;
        let mut way_back = WayBack { issuer, client, state: None };
        way_back.state = read_state(parameters).map_err(|error| way_back.with_error(&error))?;
        let challenge = read_challenge(parameters).map_err(|error| way_back.with_error(&error))?;
        parameters.check_resource(issuer.address()).map_err(|error| way_back.with_error(&error))?;
        Ok(Self { way_back, challenge })
    }

    fn consent_page(&self, setback: Option<Setback>) -> Response {
        let WayBack { issuer, client, state } = &self.way_back;
        let (challenge, resource) = (String::from(self.challenge.clone()), issuer.address().resource());
        let mut fields = vec![
            ("response_type", "code"),
            ("client_id", &client.id),
            ("redirect_uri", client.redirect.as_str()),
            ("code_challenge", &challenge),
            ("code_challenge_method", "S256"),
            ("resource", &resource),
        ];
        if let Some(state) = state {
            fields.push(("state", state));
        }
        Page::Consent(Consent { server: issuer.address().authority(), client, fields, setback }).into_response()
    }

    /// The authorization code, if the pairing code is right.
    async fn approve(&self, typed: PairingCode) -> Result<Option<String>, StoreError> {
        let WayBack { issuer, client, .. } = &self.way_back;
        let code = random_text::<32>()?;
        let grant = Grant::new(client, issuer.address().resource(), &code, self.challenge.clone(), Timestamp::now())?;
        Ok(issuer.apply(move |grants| grants.approve(&typed, &grant)).await?.then_some(code))
    }
}

fn read_state(parameters: &Parameters) -> Result<Option<&str>, OAuthError> {
    match parameters.optional("state")? {
        // A browser would change a line break on its way through the form.
        Some(state) if state.len() > MAX_STATE_BYTES || state.contains(char::is_control) => {
            Err(OAuthError::Malformed("The state must be at most 4096 bytes, without control characters."))
        }
        state => Ok(state),
    }
}

fn read_challenge(parameters: &Parameters) -> Result<Secret, OAuthError> {
    if parameters.required("response_type")? != "code" {
        return Err(OAuthError::ResponseType);
    }
    let challenge = parameters.optional("code_challenge")?.and_then(Secret::parse);
    match (challenge, parameters.optional("code_challenge_method")?) {
        (Some(challenge), Some("S256")) => Ok(challenge),
        _ => Err(OAuthError::Malformed("Use PKCE: a code_challenge of 43 characters, and code_challenge_method=S256.")),
    }
}
