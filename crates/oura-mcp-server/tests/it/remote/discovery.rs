//! The settings, the challenge, the two documents and registration.

use oura_testing::{Rig, assert_says};
use serde_json::json;

use super::{CLAUDE, Form, HOST, ORIGIN, Owner, RESOURCE};
use crate::rig::Executable;
use crate::rig::http::{post, request};

const CHALLENGE: &str = r#"Bearer resource_metadata="https://oura.example/.well-known/oauth-protected-resource/mcp", scope="oura:read""#;
const ROUTES: [&str; 8] = [
    "GET /.well-known/oauth-protected-resource",
    "GET /.well-known/oauth-protected-resource/mcp",
    "GET /.well-known/oauth-authorization-server",
    "GET /authorize",
    "POST /authorize",
    "POST /token",
    "POST /register",
    "POST /revoke",
];

#[test]
fn mcp_challenges_every_request_without_a_token_even_from_loopback() {
    let server = Rig::signed_out().public(&[]);
    for method in ["POST", "GET", "HEAD", "DELETE", "OPTIONS", "PUT"] {
        for (path, host) in [
            ("/mcp", HOST),
            ("/mcp/", HOST),
            ("/mcp?a=b", "Host: localhost"),
        ] {
            let asked = request(
                &format!("{method} {path}"),
                &[host, "X-Forwarded-Host: evil.example"],
                "",
            );
            let response = server.begin(&asked).receive_head();
            assert_eq!(
                (response.status, response.header("www-authenticate")),
                (401, Some(CHALLENGE)),
                "{asked}"
            );
        }
    }
    let wrong = server.ping("wrong");
    assert_eq!(wrong.status, 401);
    assert_eq!(
        wrong.header("www-authenticate").unwrap(),
        format!(r#"{CHALLENGE}, error="invalid_token""#)
    );
    for path in [
        "//mcp",
        "/MCP",
        "/%6dcp",
        "/mcp//",
        "/token/../mcp",
        "/mcp/x",
    ] {
        assert_eq!(
            server
                .ask(&request(&format!("POST {path}"), &[HOST], "{}"))
                .status,
            404,
            "{path}"
        );
    }
}

#[test]
fn the_documents_name_the_configured_address_whatever_the_request_says() {
    let server = Rig::signed_out()
        .with("OURA_MCP_PUBLIC_URL", "HTTPS://Oura.Example.:443/")
        .http(&[]);
    let get = |route| {
        server
            .ask(&request(route, &["X-Forwarded-Host: evil.example"], ""))
            .json(200)
    };
    let resource = json!({"resource": RESOURCE, "authorization_servers": [ORIGIN], "scopes_supported": ["oura:read"]});
    assert_eq!(
        [get(ROUTES[0]), get(ROUTES[1])],
        [resource.clone(), resource]
    );
    let expected = json!({
        "issuer": ORIGIN,
        "authorization_endpoint": "https://oura.example/authorize",
        "token_endpoint": "https://oura.example/token",
        "registration_endpoint": "https://oura.example/register",
        "revocation_endpoint": "https://oura.example/revoke",
        "response_types_supported": ["code"],
        "grant_types_supported": ["authorization_code", "refresh_token"],
        "code_challenge_methods_supported": ["S256"],
        "scopes_supported": ["oura:read", "offline_access"],
        "token_endpoint_auth_methods_supported": ["none"],
        "revocation_endpoint_auth_methods_supported": ["none"],
        "client_id_metadata_document_supported": true,
        "authorization_response_iss_parameter_supported": true,
    });
    assert_eq!(get(ROUTES[2]), expected);
    assert_eq!(
        server
            .ask(&request(ROUTES[2], &["Host: oura.example:443"], ""))
            .status,
        200
    );
}

#[test]
fn without_a_public_address_there_is_no_such_route_and_no_file() {
    let rig = Rig::signed_out();
    let server = rig.http(&[]);
    for route in ROUTES {
        assert_eq!(server.ask(&request(route, &[], "")).status, 404, "{route}");
    }
    assert_eq!(
        server
            .ask(&request("POST /authorize", &["Origin: null"], ""))
            .status,
        403
    );
    assert!(!rig.folder().exists());
}

#[test]
fn every_route_inherits_the_host_origin_and_size_checks() {
    let server = Rig::signed_out().public(&[]);
    for route in ROUTES {
        let status = |headers: &[&str]| server.ask(&request(route, headers, "")).status;
        assert_eq!(status(&["Host: evil.example"]), 421, "{route}");
        assert_eq!(
            status(&[HOST, "Origin: https://evil.example"]),
            403,
            "{route}"
        );
        assert_eq!(
            status(&[HOST, "Origin: null"]) == 403,
            route != "POST /authorize",
            "{route}"
        );
        assert_ne!(
            status(&[HOST, "Origin: https://oura.example"]),
            403,
            "{route}"
        );
        assert_eq!(
            server
                .ask(&request(route, &[HOST], &"x".repeat(32 * 1024 + 1)))
                .status,
            413,
            "{route}"
        );
    }
}

#[test]
fn an_allowed_page_can_read_all_but_the_consent_page() {
    let server = Rig::signed_out().public(&["--allowed-origin", "https://app.example"]);
    for route in ROUTES {
        let expected = (!route.ends_with("/authorize")).then_some("https://app.example");
        for route in [
            route.to_owned(),
            format!("OPTIONS {}", route.split_once(' ').unwrap().1),
        ] {
            let response = server.ask(&request(&route, &[HOST, "Origin: https://app.example"], ""));
            assert_eq!(
                response.header("access-control-allow-origin"),
                expected,
                "{route}"
            );
        }
    }
    let challenge = server.ask(&post(
        "ping",
        json!({}),
        &[HOST, "Origin: https://app.example"],
    ));
    assert_says(
        challenge.header("access-control-expose-headers").unwrap(),
        &["www-authenticate"],
    );
}

#[test]
fn a_setting_that_would_be_unsafe_or_useless_stops_the_start() {
    let refusal = |rig: Rig, flags: &[&str]| {
        let ended = rig.run(&[&["--transport", "http", "--port", "0"], flags].concat());
        assert_eq!(ended.status, Some(2), "{flags:?}");
        ended.stderr
    };
    let addresses = "oura.example http://oura.example https://oura.example/mcp https://oura.example?a \
                     https://oura.example#a https://me@oura.example ftp://oura.example https://a\"b https://";
    for address in addresses.split_whitespace() {
        assert_says(
            &refusal(Rig::signed_out(), &["--public-url", address]),
            &["--public-url", "without a path"],
        );
    }
    for client in [
        "app",
        "=https://a.example",
        "a=http://a.example/",
        "a=javascript:x",
        "a=https://a.example/#x",
    ] {
        let flags = ["--public-url", ORIGIN, "--oauth-client", client];
        assert_says(
            &refusal(Rig::signed_out(), &flags),
            &["--oauth-client", "ID=REDIRECT"],
        );
    }
    assert_says(
        &refusal(
            Rig::signed_out(),
            &["--oauth-client", "a=https://a.example/"],
        ),
        &["need --public-url"],
    );
    let short = Rig::signed_out().with(
        "OURA_MCP_HTTP_TOKEN",
        format!("sim-secret{}", "x".repeat(21)),
    );
    assert_says(&refusal(short, &["--public-url", ORIGIN]), &["at least 32"]);
}

#[test]
fn a_long_static_token_works_beside_oauth() {
    let token = "x".repeat(32);
    let rig = Rig::signed_out().with("OURA_MCP_HTTP_TOKEN", &token);
    let server = rig.public(&["--host", "0.0.0.0"]);
    let tokens = rig.connect(&server, CLAUDE);
    assert_eq!(
        [&token, &tokens.access, &token[1..]].map(|token| server.ping(token).status),
        [200, 200, 401]
    );
    assert_eq!(
        server.process.warnings().lines().count(),
        1,
        "{}",
        server.process.warnings()
    );
}

#[test]
fn registration_keeps_the_redirects_that_are_safe_and_stores_nothing() {
    let rig = Rig::signed_out();
    let server = rig.public(&[]);
    let before = rig.grants();
    let cursor = [
        "http://localhost:8787/callback",
        "https://www.cursor.com/agents/mcp/oauth/callback",
        "cursor://anysphere.cursor-mcp/oauth/callback",
    ];
    let too_long = format!("http://localhost/{}", "a".repeat(496));
    let unsafe_ones = [
        "https://evil.example/callback",
        "http://localhost.evil.example/",
        "http://localhost:80@evil.example/",
        "http://localhost\\@evil.example/",
        "http://localhost/#a",
        "http://localhost/a b",
        "https://localhost/",
        "javascript:alert(1)",
        "https://claude.ai/api/mcp/auth_callback/x",
        &too_long,
    ];
    let mut reply = server
        .register(&[&unsafe_ones[..], &cursor].concat())
        .json(201);
    let id = reply.as_object_mut().unwrap().remove("client_id").unwrap();
    let expected = json!({"redirect_uris": cursor, "grant_types": ["authorization_code", "refresh_token"],
        "response_types": ["code"], "token_endpoint_auth_method": "none"});
    assert_eq!(reply, expected);
    assert_ne!(server.register(&cursor).json(201)["client_id"], id);
    for redirect in cursor {
        let page = server.open(&Form::authorization((id.as_str().unwrap(), redirect)));
        assert!(
            page.status == 200 && !page.body.contains("Your Bank"),
            "{page:?}"
        );
    }

    let many: Vec<String> = (0..9)
        .map(|number| format!("http://[::1]/{number}"))
        .collect();
    let many: Vec<&str> = many.iter().map(String::as_str).collect();
    assert_eq!(
        server.register(&many).json(201)["redirect_uris"],
        json!(many[..5])
    );
    assert_eq!(
        [
            server.register(&unsafe_ones).error(),
            server.register(&[]).error()
        ],
        ["invalid_redirect_uri"; 2]
    );
    for (body, error) in [
        ("{}", "invalid_redirect_uri"),
        ("[]", "invalid_client_metadata"),
        ("a=b", "invalid_client_metadata"),
    ] {
        assert_eq!(
            server
                .ask(&request("POST /register", &[HOST], body))
                .error(),
            error
        );
    }
    assert_eq!(rig.grants(), before);
}
