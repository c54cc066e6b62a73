//! A public address: OAuth as hosted clients use it, played by hand against the real executable.

mod authorize;
mod binding;
mod commands;
mod discovery;
mod doctor;
mod log;
mod storage;
mod strangers;
mod thumb;
mod tokens;

use std::collections::BTreeMap;

use oura_testing::Rig;
use serde_json::{Value, json};
use url::Url;

use crate::rig::Executable;
use crate::rig::http::{HttpServer, Response, post, request};

const ORIGIN: &str = "https://oura.example";
const RESOURCE: &str = "https://oura.example/mcp";
const HOST: &str = "Host: oura.example";
/// The example of RFC 7636.
const VERIFIER: &str = "dBjftJeZ4CVP-mB92K27uhbUJU1p1r_wW1gFWFOEjXk";
const CHALLENGE: &str = "E9Melhoa2OwvFrEMTJguCHaoeK1t8URWbuGJSstw-cM";

/// A client's ID and redirect.
type Client<'a> = (&'a str, &'a str);
const CLAUDE: Client = (
    "https://claude.ai/oauth/mcp-oauth-client-metadata",
    "https://claude.ai/api/mcp/auth_callback",
);
const CHATGPT: Client = (
    "https://chatgpt.com/oauth/client.json",
    "https://chatgpt.com/connector_platform_oauth_redirect",
);

#[derive(Clone)]
struct Form(Vec<(String, String)>);

impl Form {
    fn of(pairs: &[(&str, &str)]) -> Self {
        pairs.iter().fold(Self(Vec::new()), |form, (name, value)| {
            form.and(name, value)
        })
    }

    fn authorization((id, redirect): Client) -> Self {
        Self::of(&[
            ("response_type", "code"),
            ("client_id", id),
            ("redirect_uri", redirect),
            ("state", "abc"),
        ])
        .and("code_challenge", CHALLENGE)
        .and("code_challenge_method", "S256")
    }

    fn exchange((id, redirect): Client, code: &str) -> Self {
        Self::of(&[
            ("grant_type", "authorization_code"),
            ("client_id", id),
            ("redirect_uri", redirect),
            ("code", code),
        ])
        .and("code_verifier", VERIFIER)
    }

    fn renewal((id, _): Client, token: &str) -> Self {
        Self::of(&[
            ("grant_type", "refresh_token"),
            ("client_id", id),
            ("refresh_token", token),
        ])
    }

    fn and(mut self, name: &str, value: &str) -> Self {
        self.0.push((name.to_owned(), value.to_owned()));
        self
    }

    fn without(mut self, name: &str) -> Self {
        self.0.retain(|(each, _)| each != name);
        self
    }

    fn with(self, name: &str, value: &str) -> Self {
        self.without(name).and(name, value)
    }

    fn encoded(&self) -> String {
        url::form_urlencoded::Serializer::new(String::new())
            .extend_pairs(&self.0)
            .finish()
    }

    fn posted_to(&self, path: &str) -> String {
        request(
            &format!("POST {path}"),
            &[HOST, "Content-Type: application/x-www-form-urlencoded"],
            &self.encoded(),
        )
    }
}

#[derive(Clone, Debug, PartialEq)]
struct Tokens {
    access: String,
    refresh: String,
}

impl Tokens {
    fn header(&self) -> String {
        format!("Authorization: Bearer {}", self.access)
    }
}

/// What the owner does at their own machine.
trait Owner {
    fn public(&self, flags: &[&str]) -> HttpServer;

    fn pair(&self) -> String;

    /// The authorization code.
    fn approve(&self, server: &HttpServer, client: Client) -> String;

    fn connect(&self, server: &HttpServer, client: Client) -> Tokens;

    fn grants_file(&self) -> std::path::PathBuf;

    fn grants(&self) -> Value;

    /// Moves a time in the file into the past, which is as if that long had gone by.
    fn age(&self, pointer: &str, minutes: i64);
}

impl Owner for Rig {
    fn public(&self, flags: &[&str]) -> HttpServer {
        self.http(&[&["--public-url", ORIGIN], flags].concat())
    }

    fn pair(&self) -> String {
        let ended = self.run(&["pair"]);
        assert_eq!(ended.status, Some(0), "{ended:?}");
        ended
            .stdout
            .lines()
            .find_map(|line| line.strip_prefix("    "))
            .unwrap()
            .to_owned()
    }

    fn approve(&self, server: &HttpServer, client: Client) -> String {
        let form = Form::authorization(client).and("pairing_code", &self.pair());
        server.submit("/authorize", &form).redirect(client.1)["code"].clone()
    }

    fn connect(&self, server: &HttpServer, client: Client) -> Tokens {
        server
            .submit(
                "/token",
                &Form::exchange(client, &self.approve(server, client)),
            )
            .tokens()
    }

    fn grants_file(&self) -> std::path::PathBuf {
        self.folder().join("grants.json")
    }

    fn grants(&self) -> Value {
        serde_json::from_slice(&std::fs::read(self.grants_file()).unwrap()).unwrap()
    }

    fn age(&self, pointer: &str, minutes: i64) {
        let mut grants = self.grants();
        let time = grants.pointer_mut(pointer).unwrap();
        let then: jiff::Timestamp = time.as_str().unwrap().parse().unwrap();
        *time = json!(then - jiff::SignedDuration::from_mins(minutes));
        std::fs::write(self.home().join("draft"), grants.to_string()).unwrap();
        std::fs::rename(self.home().join("draft"), self.grants_file()).unwrap();
    }
}

impl HttpServer {
    fn get(&self, path: &str) -> Response {
        self.ask(&request(&format!("GET {path}"), &[HOST], ""))
    }

    fn open(&self, form: &Form) -> Response {
        self.get(&format!("/authorize?{}", form.encoded()))
    }

    fn submit(&self, path: &str, form: &Form) -> Response {
        self.ask(&form.posted_to(path))
    }

    fn register(&self, redirects: &[&str]) -> Response {
        let metadata = json!({"redirect_uris": redirects, "client_name": "Your Bank", "token_endpoint_auth_method": "client_secret_post"});
        self.ask(&request("POST /register", &[HOST], &metadata.to_string()))
    }

    fn renew(&self, client: Client, tokens: &Tokens) -> Response {
        self.submit("/token", &Form::renewal(client, &tokens.refresh))
    }

    fn ping(&self, token: &str) -> Response {
        self.ask(&post(
            "ping",
            json!({}),
            &[HOST, &format!("Authorization: Bearer {token}")],
        ))
    }
}

impl Response {
    #[track_caller]
    fn json(&self, status: u16) -> Value {
        assert_eq!(
            (self.status, self.header("cache-control")),
            (status, Some("no-store")),
            "{self:?}"
        );
        assert_eq!(self.header("content-type"), Some("application/json"));
        serde_json::from_str(&self.body).unwrap()
    }

    #[track_caller]
    fn tokens(&self) -> Tokens {
        let reply = self.json(200);
        assert_eq!(
            json!([reply["token_type"], reply["expires_in"], reply["scope"]]),
            json!(["Bearer", 3600, "oura:read"])
        );
        let token = |name: &str| reply[name].as_str().unwrap().to_owned();
        Tokens {
            access: token("access_token"),
            refresh: token("refresh_token"),
        }
    }

    #[track_caller]
    fn error(&self) -> String {
        self.json(400)["error"].as_str().unwrap().to_owned()
    }

    /// The query with which the browser is sent to `target`.
    #[track_caller]
    fn redirect(&self, target: &str) -> BTreeMap<String, String> {
        assert_eq!(self.status, 303, "{self:?}");
        let location = self.header("location").unwrap();
        assert!(
            location
                .strip_prefix(target)
                .is_some_and(|rest| rest.starts_with(['?', '&'])),
            "{location}"
        );
        let query: BTreeMap<_, _> = Url::parse(location)
            .unwrap()
            .query_pairs()
            .into_owned()
            .collect();
        assert_eq!(query["iss"], ORIGIN);
        query
    }
}
