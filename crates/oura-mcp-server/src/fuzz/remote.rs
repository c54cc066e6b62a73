//! What a stranger can send to the authorization server, its stored list, and the settings that
//! name it.

use std::sync::{Arc, LazyLock};

use axum::Router;
use axum::body::{Body, to_bytes};
use axum::http::{Request, StatusCode, header};
use base64::Engine;
use base64::prelude::BASE64_URL_SAFE_NO_PAD;
use jiff::Timestamp;
use oura_serve::http::auth::{
    Clients, ExtraClient, GrantStore, Issuer, PairingCode, PublicAddress, ServedData,
};
use oura_serve::http::{Access, Occupancy, router};
use oura_serve::mcp::Streamable;
use oura_tools::Toolbox;
use tempfile::TempDir;
use tower::ServiceExt;
use url::{Host, Url};

use super::scene::{self, RUNTIME};
use super::{headed, verdict};

const ORIGIN: &str = "https://oura.example";
const CLAUDE: &str = "https://claude.ai/oauth/mcp-oauth-client-metadata";
const STORED: &str = r#"{"version": 1, "key": "AAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA",
  "public_url": "https://oura.example",
  "pairing": {"digest": "AAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA", "made_at": "2026-06-15T03:00:00Z"},
  "grants": [{"id": "0123456789ab", "client_name": "Claude", "resource": "https://oura.example/mcp",
    "client_id": "https://claude.ai/oauth/mcp-oauth-client-metadata",
    "redirect_uri": "https://claude.ai/api/mcp/auth_callback", "approved_at": "2026-06-15T03:00:00Z",
    "last_used_at": "9999-01-01T00:00:00Z", "code_digest": "AAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA",
    "code_challenge": "AAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA", "generation": 2,
    "retirements": [{"generation": 1, "at": "2026-06-15T04:00:00Z"}]}]}"#;

/// A server with one grant and a pairing code, and its file as it was written.
static SERVER: LazyLock<(TempDir, Router, Vec<u8>)> = LazyLock::new(|| {
    let folder = TempDir::new().unwrap();
    let (store, file) = (
        GrantStore::in_folder(folder.path().into()),
        folder.path().join("grants.json"),
    );
    std::fs::write(&file, STORED).unwrap();
    store.offer(&PairingCode::random().unwrap()).unwrap();
    let issuer = Issuer::start(
        PublicAddress::parse(ORIGIN).unwrap(),
        Clients::default(),
        ServedData::Owner,
        store,
    )
    .unwrap();
    let toolbox = Arc::new(Toolbox::new(scene::export_settings(folder.path())).unwrap());
    let mcp = Streamable::new(toolbox, Default::default());
    (
        folder,
        router(Access::default().with_issuer(issuer), mcp, Arc::default()),
        std::fs::read(file).unwrap(),
    )
});

/// The method, the target and perhaps a bearer token on the first line, then the body. `{TEXT}`
/// stands for the base64 of the text, as a registered client's ID has it. A request is accepted if
/// it reaches a route.
pub(super) fn check_request(input: &[u8]) -> bool {
    let input = with_braces_encoded(input);
    let Some((head, body)) = headed(&input) else {
        return false;
    };
    let mut words = head.splitn(3, ' ');
    let mut request = Request::builder()
        .method(words.next().unwrap_or_default())
        .uri(words.next().unwrap_or_default());
    if let Some(token) = words.next() {
        request = request.header(header::AUTHORIZATION, format!("Bearer {token}"));
    }
    let request = request
        .header(header::HOST, "oura.example")
        .extension(Occupancy::default());
    let Ok(request) = request.body(Body::from(body.to_vec())) else {
        return false;
    };
    let is_for_mcp = request.uri().path().trim_end_matches('/') == "/mcp";

    let (folder, router, stored) = &*SERVER;
    let (head, body) = RUNTIME
        .block_on(router.clone().oneshot(request))
        .unwrap()
        .into_parts();
    let body =
        String::from_utf8(RUNTIME.block_on(to_bytes(body, 1 << 20)).unwrap().into()).unwrap();
    assert!(!head.status.is_server_error(), "{}: {body}", head.status);
    assert!(
        !is_for_mcp || head.status.is_client_error(),
        "a stranger reached /mcp"
    );
    assert!(
        !body.contains("\"access_token\":"),
        "a stranger got a token"
    );
    assert!(
        std::fs::read(folder.path().join("grants.json")).unwrap() == *stored,
        "a stranger changed the file"
    );
    if body.starts_with("<!DOCTYPE") {
        assert!(!body.contains("<script") && !body.contains("<b>"), "{body}");
    }
    if let Some(location) = head.headers.get(header::LOCATION) {
        assert_safe_refusal(&Url::parse(location.to_str().unwrap()).unwrap());
    }
    head.status != StatusCode::NOT_FOUND
}

/// As a browser reads it, the address is on the device or a known client's, and it carries an
/// error.
fn assert_safe_refusal(location: &Url) {
    let is_safe = match (location.scheme(), location.host()) {
        ("http", Some(Host::Ipv4(address))) => address.is_loopback(),
        ("http", Some(Host::Ipv6(address))) => address.is_loopback(),
        ("http", Some(Host::Domain(name))) => name == "localhost",
        (
            "https",
            Some(Host::Domain("claude.ai" | "chatgpt.com" | "vscode.dev" | "www.cursor.com")),
        ) => true,
        (scheme, _) => scheme == "cursor",
    };
    let has = |name: &str| location.query_pairs().any(|(each, _)| each == name);
    assert!(
        is_safe && has("error") && has("iss") && location.fragment().is_none(),
        "{location}"
    );
}

fn with_braces_encoded(input: &[u8]) -> Vec<u8> {
    let text = String::from_utf8_lossy(input);
    let parts = text
        .split_once(".{")
        .and_then(|(before, rest)| Some((before, rest.split_once('}')?)));
    match parts {
        Some((before, (inner, after))) => {
            format!("{before}.{}{after}", BASE64_URL_SAFE_NO_PAD.encode(inner)).into()
        }
        None => input.to_vec(),
    }
}

pub(super) fn requests() -> Vec<Vec<u8>> {
    let bits = "A".repeat(43);
    let rest = format!(
        "response_type=code&code_challenge={bits}&code_challenge_method=S256&state=%3Cb%3E"
    );
    let claude = format!("client_id={CLAUDE}&redirect_uri=https://claude.ai/api/mcp/auth_callback");
    let registered = "client_id=registered-1.AAAAAAAAAAAA.{http://[::1]:1/a?b cursor://anysphere.cursor-mcp/oauth/callback}";
    let seeds = [
        format!("GET /authorize?{claude}&{rest}&resource={ORIGIN}/mcp\n"),
        format!("POST /authorize\n{claude}&{rest}&pairing_code=abcd-efgh-jkmn"),
        format!("POST /authorize\n{registered}&redirect_uri=http://[::1]:2/a?b&{rest}&deny=yes"),
        format!("POST /token\ngrant_type=authorization_code&{claude}&code={bits}&code_verifier={bits}"),
        format!(
            "POST /token\ngrant_type=refresh_token&{claude}&refresh_token=oura-mcp-refresh-1.0123456789ab.2.{bits}"
        ),
        format!("POST /revoke\ntoken=oura-mcp-access-1.0123456789ab.1.{bits}&client_id={CLAUDE}"),
        format!("POST /mcp oura-mcp-access-1.0123456789ab.9000000000000000.{bits}\n{{}}"),
        "POST /register\n{\"redirect_uris\": [\"http://localhost:7777/oauth/callback\", \"https://a.example/\"]}"
            .into(),
        "GET /.well-known/oauth-authorization-server\n".into(),
    ];
    seeds.map(Into::into).into()
}

/// `file`, `address` or `client` on the first line, then the content of `grants.json` or the value
/// of a flag.
pub(super) fn check_setup(input: &[u8]) -> bool {
    let Some((kind, content)) = headed(input) else {
        return false;
    };
    let text = String::from_utf8_lossy(content);
    match kind {
        "file" => check_file(content),
        "client" => ExtraClient::parse(&text).is_some(),
        "address" => PublicAddress::parse(&text).is_some_and(|address| {
            let origin = Url::parse(&address.resource())
                .unwrap()
                .origin()
                .ascii_serialization();
            assert!(
                origin == address.origin()
                    && origin
                        .bytes()
                        .all(|byte| byte.is_ascii_graphic() && byte != b'"')
            );
            true
        }),
        _ => false,
    }
}

fn check_file(content: &[u8]) -> bool {
    static FOLDER: LazyLock<TempDir> = LazyLock::new(|| TempDir::new().unwrap());
    std::fs::write(FOLDER.path().join("grants.json"), content).unwrap();
    match GrantStore::in_folder(FOLDER.path().into()).read() {
        Ok(grants) => {
            grants
                .standing(Timestamp::now())
                .for_each(|grant| drop(grant.destination()));
            assert!(
                *grants == serde_json::from_slice(&serde_json::to_vec(&*grants).unwrap()).unwrap()
            );
            true
        }
        Err(error) => {
            verdict::assert_plain(&error.to_string());
            false
        }
    }
}

pub(super) fn setups() -> Vec<Vec<u8>> {
    let file = format!("file\n{STORED}");
    let seeds = [
        &file,
        "address\nhttps://Oura.example:8443/",
        "address\nhttp://[::1]:80",
        "client\napp=https://a.example/b?c=d",
    ];
    seeds.map(Into::into).into()
}
