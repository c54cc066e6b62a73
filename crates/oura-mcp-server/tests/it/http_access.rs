//! Who gets in over HTTP: Host, Origin, CORS and the token.

use oura_testing::{Rig, assert_says};
use serde_json::json;

use crate::rig::Executable;
use crate::rig::http::{post, request};

const ROUTES: [&str; 6] = [
    "POST /mcp",
    "POST /mcp/",
    "GET /mcp",
    "OPTIONS /mcp",
    "GET /healthz",
    "GET /other",
];
const TOKEN: &str = "sim-secret-for-http";

#[test]
fn a_foreign_host_or_origin_is_refused_on_every_route_whatever_the_address() {
    for address in ["127.0.0.1", "0.0.0.0"] {
        let server = Rig::signed_out().http(&["--demo", "--host", address]);
        assert_eq!(server.status(&[]), 200);
        for route in ROUTES {
            for (header, status, cure) in [
                ("Host: evil.example", 421, "--allowed-host"),
                ("Origin: http://evil.example", 403, "--allowed-origin"),
            ] {
                let response = server.ask(&request(route, &[header], ""));
                assert_eq!(
                    (
                        response.status,
                        response.header("access-control-allow-origin")
                    ),
                    (status, None),
                    "{route}"
                );
                assert_says(&response.body, &[cure]);
            }
        }
    }
}

#[test]
fn a_host_matches_whole() {
    let flags = [
        "--no-auth",
        "--allowed-host",
        "Oura.example",
        "--allowed-host",
        "any.example:*,one.example:8443,[fd00::1]:*",
    ];
    let server = Rig::signed_out().http(&flags);
    let allowed = "localhost LOCALHOST:1 127.0.0.1:8000 [::1] [::1]:9 oura.example OURA.example any.example \
                   any.example:7 one.example:8443 [FD00:0::1]:8000";
    let refused = "oura.example:8000 one.example one.example:84430 any.example.evil.example any.example:7.evil.example \
                   sub.oura.example localhost.evil.example 127.0.0.1.evil.example localhost:80@evil.example \
                   evil.example@localhost localhost: localhost:99999 0.0.0.0:8000 2130706433 [::2] [::1]x";
    for (hosts, status) in [(allowed, 200), (refused, 421)] {
        for host in hosts.split_whitespace() {
            assert_eq!(server.status(&[&format!("Host: {host}")]), status, "{host}");
        }
    }
    for headers in [
        &["Host"][..],
        &["Host: "],
        &["Host: localhost", "Host: evil.example"],
    ] {
        assert_eq!(server.status(headers), 421, "{headers:?}");
    }
    assert_eq!(
        server.status(&["Host: evil.example", "X-Forwarded-Host: localhost"]),
        421
    );
    assert_eq!(
        server
            .ask(&request("GET http://evil.example/healthz", &[], ""))
            .status,
        421
    );
}

#[test]
fn an_origin_matches_exactly() {
    let origins = "https://App.example/, https://port.example:8443, https://full.example:443,app://desk,http://any.example:*";
    let server = Rig::signed_out()
        .with("OURA_MCP_ALLOWED_ORIGINS", origins)
        .http(&[]);
    let allowed = "http://localhost http://localhost:6274 http://127.0.0.1:3000 http://[::1]:3000 https://app.example \
                   https://port.example:8443 https://full.example app://desk http://any.example:5";
    let refused = "null * http://app.example https://app.example:8443 https://port.example https://sub.app.example \
                   https://app.example.evil.example https://app.example/path https://app.example@evil.example \
                   https://any.example https://localhost http://localhost.evil.example file://localhost app.example";
    for (origins, status) in [(allowed, 200), (refused, 403)] {
        for origin in origins.split_whitespace() {
            assert_eq!(
                server.status(&[&format!("Origin: {origin}")]),
                status,
                "{origin}"
            );
        }
    }
    assert_eq!(server.status(&["Origin: "]), 403);
    assert_eq!(
        server.status(&[
            "Origin: https://app.example",
            "Origin: https://evil.example"
        ]),
        403
    );
}

#[test]
fn a_flag_replaces_the_list_in_its_variable() {
    let rig = Rig::signed_out()
        .with("OURA_MCP_ALLOWED_HOSTS", "a.example, b.example,")
        .with("OURA_MCP_NO_AUTH", 1);
    let statuses = |flags| {
        let server = rig.http(flags);
        ["a", "b", "c"].map(|name| server.status(&[&format!("Host: {name}.example")]))
    };
    assert_eq!(statuses(&[]), [200, 200, 421]);
    assert_eq!(statuses(&["--allowed-host", "c.example"]), [421, 421, 200]);
}

#[test]
fn an_allowed_page_gets_its_preflight_without_the_token_and_can_read_every_answer() {
    let server = Rig::signed_out()
        .with("OURA_MCP_HTTP_TOKEN", TOKEN)
        .http(&["--allowed-origin", "https://app.example"]);
    let origin = "Origin: https://app.example";
    let names = "authorization,content-type,mcp-method,mcp-name,mcp-protocol-version";
    let asks = [
        origin,
        "Access-Control-Request-Method: POST",
        &format!("Access-Control-Request-Headers: {names}"),
    ];
    let preflight = server.ask(&request("OPTIONS /mcp", &asks, ""));
    assert_eq!(
        preflight.header("access-control-allow-headers"),
        Some(names)
    );
    assert_says(
        preflight.header("access-control-allow-methods").unwrap(),
        &["POST"],
    );

    let refused = server.ask(&post("ping", json!({}), &[origin]));
    let answered = server.ask(&post(
        "ping",
        json!({}),
        &[origin, &format!("Authorization: Bearer {TOKEN}")],
    ));
    for (response, status) in [(preflight, 204), (refused, 401), (answered, 200)] {
        assert_eq!(response.status, status);
        assert_eq!(
            response.header("access-control-allow-origin"),
            Some("https://app.example")
        );
        assert_eq!(
            (response.header("vary"), response.header("cache-control")),
            (Some("Origin"), Some("no-store"))
        );
    }
}

#[test]
fn with_a_token_set_mcp_needs_exactly_that_token() {
    let server = Rig::signed_out()
        .with("OURA_MCP_HTTP_TOKEN", TOKEN)
        .http(&[]);
    let status = |value: &str| server.status(&[&format!("Authorization: {value}")]);
    assert_eq!(
        [
            status(&format!("Bearer {TOKEN}")),
            status(&format!("bearer  {TOKEN}"))
        ],
        [200, 200]
    );
    let (shorter, upper) = (&TOKEN[..TOKEN.len() - 1], TOKEN.to_uppercase());
    for wrong in [
        "",
        "Bearer",
        TOKEN,
        &format!("Basic {TOKEN}"),
        &format!("Bearer {TOKEN}x"),
        &format!("Bearer {shorter}"),
        &format!("Bearer {upper}"),
    ] {
        assert_eq!(status(wrong), 401, "{wrong}");
    }
    for route in [
        "POST /mcp",
        "POST /mcp/",
        "GET /mcp",
        "DELETE /mcp",
        "OPTIONS /mcp",
        &format!("POST /mcp?access_token={TOKEN}"),
    ] {
        let response = server.ask(&request(route, &[], ""));
        assert_eq!(
            (response.status, response.header("www-authenticate")),
            (401, Some("Bearer")),
            "{route}"
        );
    }
    assert_eq!(
        server.status(&[
            "Host: evil.example",
            &format!("Authorization: Bearer {TOKEN}")
        ]),
        421
    );
}

#[test]
fn healthz_needs_no_token_and_says_the_same_whatever_the_state() {
    let signed_in = Rig::new().with("OURA_MCP_HTTP_TOKEN", TOKEN);
    for rig in [&signed_in, &Rig::signed_out()] {
        let response = rig.http(&[]).ask(&request("GET /healthz", &[], ""));
        assert_eq!(
            (
                response.status,
                response.body.as_str(),
                response.header("server")
            ),
            (200, "ok\n", None)
        );
        assert!(rig.sim.seen("").is_empty());
    }
}

#[test]
fn a_local_page_can_read_an_answer_only_if_it_is_listed_or_a_token_is_needed() {
    let page = "http://localhost:6274";
    let shared_with = |rig: Rig, flags: &[&str]| {
        let server = rig.http(flags);
        let origin = format!("Origin: {page}");
        let preflight = request(
            "OPTIONS /mcp",
            &[&origin, "Access-Control-Request-Method: POST"],
            "",
        );
        [preflight, post("ping", json!({}), &[&origin])]
            .map(|each| server.ask(&each).header("access-control-allow-origin") == Some(page))
    };
    assert_eq!(shared_with(Rig::signed_out(), &[]), [false; 2]);
    assert_eq!(
        shared_with(
            Rig::signed_out(),
            &["--allowed-origin", "http://localhost:1"]
        ),
        [false; 2]
    );
    assert_eq!(
        shared_with(Rig::signed_out(), &["--allowed-origin", page]),
        [true; 2]
    );
    assert_eq!(
        shared_with(Rig::signed_out().with("OURA_MCP_HTTP_TOKEN", TOKEN), &[]),
        [true; 2]
    );
}

#[test]
fn what_comes_through_a_proxy_is_refused_unless_a_token_guards_it_or_the_owner_says_so() {
    let (open, guarded) = (
        Rig::new().http(&[]),
        Rig::new().with("OURA_MCP_HTTP_TOKEN", TOKEN).http(&[]),
    );
    let unguarded = [
        Rig::new().http(&["--no-auth"]),
        Rig::new().http(&["--demo"]),
    ];
    for header in [
        "X-Forwarded-For: 203.0.113.7",
        "Forwarded: for=x",
        "X-Real-IP: 203.0.113.7",
        "Via: 1.1 Caddy",
        "CF-Connecting-IP: 203.0.113.7",
        "Tailscale-Funnel-Request: ?1",
    ] {
        let refusal = open.ask(&post("ping", json!({}), &[header]));
        assert_eq!(refusal.status, 403, "{header}");
        assert_says(&refusal.body, &["--public-url", "--no-auth"]);
        assert_eq!(
            open.ask(&request("GET /healthz", &[header], "")).status,
            200
        );
        assert_eq!(
            guarded.status(&[header, &format!("Authorization: Bearer {TOKEN}")]),
            200
        );
        assert_eq!(
            unguarded.each_ref().map(|server| server.status(&[header])),
            [200; 2]
        );
    }
    assert_eq!(open.status(&["User-Agent: curl"]), 200);
}
