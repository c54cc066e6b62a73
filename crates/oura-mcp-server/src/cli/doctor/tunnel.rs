//! Walks through the public address as a hosted client would, up to the pairing code. It approves
//! nothing.

use std::error::Error;
use std::time::{Duration, Instant};

use oura_serve::http::CLAUDE_ORIGIN;
use oura_serve::http::auth::{
    AUTHORIZE_PATH, PublicAddress, REGISTER_PATH, RESOURCE_METADATA_PATH, SERVER_METADATA_PATH,
    TOKEN_PATH,
};
use reqwest::header::{CONTENT_TYPE, ORIGIN, USER_AGENT, WWW_AUTHENTICATE};
use reqwest::{Client, RequestBuilder, StatusCode};
use serde_json::{Value, json};

use super::finding::Finding;
use super::finding::Grade::{Failure, Fine, Skipped, Warning};

const SIGN_IN: &str = "public sign-in";
const OUR_AGENT: &str = concat!("oura-mcp-server/", env!("CARGO_PKG_VERSION"));
const CLAUDE_AGENT: &str = "Claude-User";
/// As long as Claude waits for a token.
const TIMEOUT: Duration = Duration::from_secs(10);
const SLOW: Duration = Duration::from_secs(3);
/// Each of our replies fits, and whatever else answers need not be read to its end.
const MAX_BODY_BYTES: usize = 64 << 10;

const OPEN_TO_ALL: &str = "It asks for no token, so ANYONE can read your data. Stop the server now, and start it with --public-url.";

pub(super) async fn examine(address: &PublicAddress) -> Vec<Finding> {
    let (subject, as_claude) = (SIGN_IN, "as Claude-User");
    let client = match client(address) {
        Ok(client) => client,
        Err(error) => return vec![Failure.of(subject, explain_silence(&error, "it", address))],
    };
    let visit = |agent| Visit {
        client: &client,
        address,
        agent,
    };
    let ours = match visit(OUR_AGENT).walk().await {
        Ok(token_time) if token_time < SLOW => {
            Fine.of(subject, "Discovery, the challenge, registration, the consent page and /token all answer.")
        }
        Ok(token_time) => Warning.of(
            subject,
            format!(
                "Everything answers, but /token took {} seconds, and Claude waits ten. Look for a slow tunnel, or a machine \
                 that sleeps.",
                token_time.as_secs()
            ),
        ),
        Err(fault) => return vec![Failure.of(subject, fault), Skipped.of(as_claude, "Cure the line above first.")],
    };
    let claudes = match visit(CLAUDE_AGENT).walk().await {
        Ok(_) => Fine.of(
            as_claude,
            "Claude's user agent and Origin get the same answers.",
        ),
        Err(fault) => Failure.of(as_claude, fault),
    };
    vec![ours, claudes]
}

/// For an address that was public earlier. Its tunnel may still be open, to a server that now asks
/// for no token.
pub(super) async fn examine_former(address: &PublicAddress) -> Option<Finding> {
    let client = client(address).ok()?;
    let visit = Visit {
        client: &client,
        address,
        agent: OUR_AGENT,
    };
    let reply = visit
        .send(visit.ping(), "/mcp", StatusCode::OK)
        .await
        .ok()?;
    let fault = format!("The address that was last served is still open. {OPEN_TO_ALL}");
    reply
        .has("jsonrpc", "2.0")
        .then(|| Failure.of(SIGN_IN, fault))
}

fn client(address: &PublicAddress) -> reqwest::Result<Client> {
    let mut builder = Client::builder()
        .redirect(reqwest::redirect::Policy::none())
        .timeout(TIMEOUT);
    if address.is_loopback() {
        builder = builder.no_proxy();
    }
    // Plain HTTP must work on a machine without certificates.
    if address.origin().starts_with("http:") {
        builder = builder.tls_certs_only([]);
    }
    builder.build()
}

struct Reply {
    challenge: String,
    body: String,
}

impl Reply {
    fn field(&self, name: &str) -> Option<String> {
        Some(
            serde_json::from_str::<Value>(&self.body).ok()?[name]
                .as_str()?
                .to_owned(),
        )
    }

    fn has(&self, field: &str, value: &str) -> bool {
        self.field(field).as_deref() == Some(value)
    }
}

struct Visit<'a> {
    client: &'a Client,
    address: &'a PublicAddress,
    agent: &'static str,
}

impl Visit<'_> {
    /// Gives the time that `/token` took, or else the first fault with its cure.
    async fn walk(&self) -> Result<Duration, String> {
        self.check_challenge().await?;
        for (path, field, value) in [
            (RESOURCE_METADATA_PATH, "resource", self.address.resource()),
            (
                SERVER_METADATA_PATH,
                "issuer",
                self.address.origin().to_owned(),
            ),
        ] {
            let reply = self
                .send(self.client.get(self.address.at(path)), path, StatusCode::OK)
                .await?;
            require(reply.has(field, &value), || answered_by_another(path))?;
        }

        self.check_consent().await?;

        let renewal = [
            ("grant_type", "refresh_token"),
            ("refresh_token", "doctor"),
            ("client_id", "doctor"),
        ];
        let started = Instant::now();
        let reply = self
            .send(
                self.post(TOKEN_PATH).form(&renewal),
                TOKEN_PATH,
                StatusCode::BAD_REQUEST,
            )
            .await?;
        require(reply.has("error", "invalid_grant"), || {
            answered_by_another(TOKEN_PATH)
        })?;
        Ok(started.elapsed())
    }

    /// The error of a made-up token shows that headers pass in both directions.
    async fn check_challenge(&self) -> Result<(), String> {
        let Reply { challenge, .. } = self
            .send(self.ping(), "/mcp", StatusCode::UNAUTHORIZED)
            .await?;
        let fault = if challenge.is_empty() {
            "The WWW-Authenticate header is lost on its way out. Make the proxy pass it on."
        } else if !challenge.contains("resource_metadata=") {
            "What answers does not offer OAuth. Start the server with --public-url, and put no other login before it."
        } else if !challenge.contains(&self.address.at(RESOURCE_METADATA_PATH)) {
            "The server was started with another --public-url. Start it with exactly this one."
        } else if !challenge.contains("invalid_token") {
            "The Authorization header is lost on its way in. Make the proxy pass it on."
        } else {
            return Ok(());
        };
        Err(fault.to_owned())
    }

    /// Registers, opens the consent page, and sends its form without a code.
    async fn check_consent(&self) -> Result<(), String> {
        let redirect = "http://127.0.0.1/callback";
        let metadata = json!({"redirect_uris": [redirect]}).to_string();
        let registration = self
            .post(REGISTER_PATH)
            .header(CONTENT_TYPE, "application/json")
            .body(metadata);
        let registered = self
            .send(registration, REGISTER_PATH, StatusCode::CREATED)
            .await?;
        let client_id = registered
            .field("client_id")
            .ok_or_else(|| answered_by_another(REGISTER_PATH))?;
        let form = [
            ("response_type", "code"),
            ("client_id", &client_id),
            ("redirect_uri", redirect),
            ("code_challenge", &"A".repeat(43)),
            ("code_challenge_method", "S256"),
        ];
        let query = url::form_urlencoded::Serializer::new(String::new())
            .extend_pairs(form)
            .finish();
        let opening = self
            .client
            .get(format!("{}?{query}", self.address.at(AUTHORIZE_PATH)));
        let sending = self
            .post(AUTHORIZE_PATH)
            .header(ORIGIN, self.address.origin())
            .form(&form);
        for (request, status) in [
            (opening, StatusCode::OK),
            (sending, StatusCode::BAD_REQUEST),
        ] {
            let page = self.send(request, AUTHORIZE_PATH, status).await?;
            require(page.body.contains("pairing_code"), || {
                answered_by_another(AUTHORIZE_PATH)
            })?;
        }
        Ok(())
    }

    fn ping(&self) -> RequestBuilder {
        let ping = r#"{"jsonrpc": "2.0", "id": 1, "method": "ping"}"#;
        let request = self
            .post("/mcp")
            .bearer_auth("doctor")
            .header(CONTENT_TYPE, "application/json")
            .body(ping);
        if self.agent == CLAUDE_AGENT {
            request.header(ORIGIN, CLAUDE_ORIGIN)
        } else {
            request
        }
    }

    fn post(&self, path: &str) -> RequestBuilder {
        self.client.post(self.address.at(path))
    }

    async fn send(
        &self,
        request: RequestBuilder,
        path: &str,
        expected: StatusCode,
    ) -> Result<Reply, String> {
        let silence = |error| explain_silence(&error, path, self.address);
        let mut response = request
            .header(USER_AGENT, self.agent)
            .send()
            .await
            .map_err(silence)?;
        let (status, mut body) = (response.status(), Vec::new());
        while body.len() < MAX_BODY_BYTES
            && let Some(chunk) = response.chunk().await.map_err(silence)?
        {
            body.extend_from_slice(&chunk);
        }
        let challenge = response
            .headers()
            .get(WWW_AUTHENTICATE)
            .and_then(|value| value.to_str().ok());
        let reply = Reply {
            challenge: challenge.unwrap_or_default().to_owned(),
            body: String::from_utf8_lossy(&body).into(),
        };
        if status == expected {
            Ok(reply)
        } else {
            Err(explain_status(status, path, &reply, self.agent))
        }
    }
}

fn require(holds: bool, fault: impl FnOnce() -> String) -> Result<(), String> {
    if holds { Ok(()) } else { Err(fault()) }
}

fn answered_by_another(path: &str) -> String {
    format!(
        "Something other than this server answers {path}. Point the tunnel at the server's port, for every path."
    )
}

fn explain_status(status: StatusCode, path: &str, reply: &Reply, agent: &str) -> String {
    let cure = match status.as_u16() {
        200 if reply.has("jsonrpc", "2.0") => OPEN_TO_ALL,
        300..=399 => {
            "That is a redirect, on which clients drop their token. Use the final address as --public-url, and put no \
             other login before the server."
        }
        401 | 403 | 429 if agent == CLAUDE_AGENT => {
            "Something in front of the server turns Claude's user agent or Origin away. In Cloudflare, turn off the blocking of \
             AI bots for this name."
        }
        401 | 403 | 429 => {
            "The request is turned away. Start the server with --public-url, and look for a firewall rule or a login in \
             front of it."
        }
        421 => {
            "The server does not know this name. Start it with exactly this --public-url, and do not use --allowed-host."
        }
        502..=504 | 520..=530 => {
            "The tunnel cannot reach the server. Start the server, and check the tunnel's port."
        }
        _ => {
            "Point the tunnel at the server's port, for every path, and start the server with --public-url."
        }
    };
    format!("{path} answers with status {}. {cure}", status.as_u16())
}

fn explain_silence(error: &reqwest::Error, path: &str, address: &PublicAddress) -> String {
    if error.is_timeout() {
        return format!(
            "No answer came from {path} in ten seconds, which is as long as Claude waits. Check the tunnel."
        );
    }
    let innermost = std::iter::successors(error.source(), |&cause| cause.source()).last();
    let cause = innermost.map(ToString::to_string).unwrap_or_default();
    // An error about a certificate lists the names that it is good for.
    if cause.contains("certificate") {
        return "Its certificate is not trusted, or is for another name. Hosted clients need one from a public \
                authority, and a new one can take a minute."
            .to_owned();
    }
    format!(
        "It cannot be reached ({}). Start the tunnel and the server.",
        cause.replace(address.host(), "its name")
    )
}
