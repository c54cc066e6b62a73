//! `/authorize`: shows the consent page, and takes its form.
//!
//! The server keeps nothing between the two. The form repeats the request, which is checked again.

use std::sync::Arc;

use axum::Extension;
use axum::body::Bytes;
use axum::extract::{RawQuery, State};
use axum::http::{HeaderMap, StatusCode, header};
use axum::response::{IntoResponse, Redirect, Response};
use jiff::Timestamp;

use super::OAuthError;
use crate::http::auth::clients::Client;
use crate::http::auth::grant::Application;
use crate::http::auth::page::{Consent, Page, Setback};
use crate::http::auth::parameters::Parameters;
use crate::http::auth::secret::{Secret, random_text};
use crate::http::auth::{AUTHORIZE_PATH, Grant, Issuer, PairingCode, StoreError, mistyped};
use crate::http::occupancy::Occupancy;

/// The form must fit in a body even if every byte of it is escaped.
const MAX_STATE_BYTES: usize = 4096;

/// So much of what was typed is shown again.
const MAX_TYPED_CHARACTERS: usize = 64;

pub async fn ask(
    State(issuer): State<Arc<Issuer>>,
    RawQuery(query): RawQuery,
    headers: HeaderMap,
) -> Response {
    let query = Parameters::parse(query.unwrap_or_default().as_bytes());
    let request = match Request::read(&issuer, &query) {
        Ok(request) => request,
        Err(refusal) => return *refusal,
    };
    if query.required(mistyped::PARAMETER).is_err() {
        return request.consent_page(None);
    }
    let setback = Setback::Mistyped(mistyped::typed_before(&headers));
    (StatusCode::OK, request.consent_page(Some(setback))).into_response()
}

pub async fn decide(
    State(issuer): State<Arc<Issuer>>,
    Extension(connection): Extension<Occupancy>,
    headers: HeaderMap,
    body: Bytes,
) -> Response {
    let form = Parameters::parse(&body);
    let request = match Request::read(&issuer, &form) {
        Ok(request) => request,
        Err(refusal) => return *refusal,
    };
    if !matches!(form.optional("deny"), Ok(None)) {
        return request.deny().await;
    }
    // The server may have been restarted with other data since it showed the page.
    if form
        .required("data")
        .is_ok_and(|shown| shown != issuer.served.name())
    {
        return request.consent_page(Some(Setback::OtherData));
    }
    let typed = form.required("pairing_code").unwrap_or_default();
    // Only the form can say so: the page never shows it ticked, whatever its address has.
    let may_log = issuer.offers_log
        && form
            .required("allow_log")
            .is_ok_and(|tick| !["no", "false", "0", "off"].contains(&tick));
    match request.approve(typed, may_log).await {
        Ok(Some(code)) => {
            connection.note_proof();
            request.way_back.with(&[("code", &code)])
        }
        Ok(None) => request.ask_again(typed.chars().take(MAX_TYPED_CHARACTERS).collect(), &headers),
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
        (
            Page::HEADERS,
            Redirect::to(&self.client.redirect.with_query(&parameters)),
        )
            .into_response()
    }

    fn with_error(&self, error: &OAuthError) -> Response {
        let redirect = self.with(&[
            ("error", error.code()),
            ("error_description", &error.description()),
        ]);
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
        let client = issuer
            .clients
            .find(client_id, redirect_uri)
            .map_err(|error| Page::Refusal(error).into_response())?;
        let mut way_back = WayBack {
            issuer,
            client,
            state: None,
        };
        way_back.state = read_state(parameters).map_err(|error| way_back.with_error(&error))?;
        let challenge = read_challenge(parameters).map_err(|error| way_back.with_error(&error))?;
        parameters
            .check_resource(issuer.address())
            .map_err(|error| way_back.with_error(&error))?;
        Ok(Self {
            way_back,
            challenge,
        })
    }

    /// The parameters that make this request.
    fn parameters(&self) -> Vec<(&'static str, String)> {
        let WayBack {
            issuer,
            client,
            state,
        } = &self.way_back;
        let mut parameters = vec![
            ("response_type", "code".to_owned()),
            ("client_id", client.id.clone()),
            ("redirect_uri", client.redirect.as_str().to_owned()),
            ("code_challenge", self.challenge.clone().into()),
            ("code_challenge_method", "S256".to_owned()),
            ("resource", issuer.address().resource()),
        ];
        parameters.extend(state.map(|state| ("state", state.to_owned())));
        parameters
    }

    fn application(&self) -> Application {
        let WayBack {
            issuer,
            client,
            state,
        } = &self.way_back;
        Application {
            client: client.clone(),
            code_challenge: self.challenge.clone(),
            state: state.map(str::to_owned),
            resource: issuer.address().resource(),
            data: issuer.served,
            may_log: false,
        }
    }

    fn consent_page(&self, setback: Option<Setback>) -> Response {
        let WayBack { issuer, client, .. } = &self.way_back;
        let server = issuer.address().authority();
        Page::Consent(Consent {
            server,
            client,
            data: issuer.served,
            offers_log: issuer.offers_log,
            fields: self.parameters(),
            setback,
        })
        .into_response()
    }

    fn ask_again(&self, typed: String, headers: &HeaderMap) -> Response {
        if !mistyped::is_navigation(headers) {
            return self.consent_page(Some(Setback::Mistyped(Some(typed))));
        }
        let mut query = url::form_urlencoded::Serializer::new(String::new());
        query
            .extend_pairs(self.parameters())
            .append_pair(mistyped::PARAMETER, "yes");
        let cookie = [(
            header::SET_COOKIE,
            mistyped::cookie(&typed, self.way_back.issuer.address()),
        )];
        (
            Page::HEADERS,
            cookie,
            Redirect::to(&format!("{AUTHORIZE_PATH}?{}", query.finish())),
        )
            .into_response()
    }

    /// The authorization code, if the pairing code is right.
    async fn approve(&self, typed: &str, may_log: bool) -> Result<Option<String>, StoreError> {
        let Some(typed) = PairingCode::read(typed) else {
            return Ok(None);
        };
        let code = random_text::<32>()?;
        let application = Application {
            may_log,
            ..self.application()
        };
        let grant = Grant::new(&application, &typed, &code, Timestamp::now())?;
        Ok(self
            .way_back
            .issuer
            .apply(move |grants| grants.approve(&typed, &grant))
            .await?
            .then_some(code))
    }

    async fn deny(&self) -> Response {
        let application = self.application();
        match self
            .way_back
            .issuer
            .apply(move |grants| grants.deny(&application))
            .await
        {
            Ok(()) => self.way_back.with_error(&OAuthError::Denied),
            Err(error) => self.consent_page(Some(Setback::Store(error))),
        }
    }
}

fn read_state(parameters: &Parameters) -> Result<Option<&str>, OAuthError> {
    match parameters.optional("state")? {
        // A browser would change a line break on its way through the form.
        Some(state) if state.len() > MAX_STATE_BYTES || state.contains(char::is_control) => {
            Err(OAuthError::Malformed(
                "The state must be at most 4096 bytes, without control characters.",
            ))
        }
        state => Ok(state),
    }
}

fn read_challenge(parameters: &Parameters) -> Result<Secret, OAuthError> {
    if parameters.required("response_type")? != "code" {
        return Err(OAuthError::ResponseType);
    }
    let challenge = parameters
        .optional("code_challenge")?
        .and_then(Secret::parse);
    match (challenge, parameters.optional("code_challenge_method")?) {
        (Some(challenge), Some("S256")) => Ok(challenge),
        _ => Err(OAuthError::Malformed(
            "Use PKCE: a code_challenge of 43 characters, and code_challenge_method=S256.",
        )),
    }
}
