//! The consent page and the pairing code.

use base64::Engine;
use base64::prelude::BASE64_URL_SAFE_NO_PAD;
use oura_testing::{Rig, assert_says};

use super::{CHALLENGE, CHATGPT, CLAUDE, Form, Owner, RESOURCE};
use crate::rig::http::Response;

const CLAUDE_CODE: &str = "https://claude.ai/oauth/claude-code-client-metadata";
const ANTIGRAVITY: &str = "https://antigravity.google/oauth/client-metadata.json";
const CURSOR: &str = "https://cursor.com/oauth/mcp-client.json";
const GROK: &str = "https://grok.com/oauth/mcp-client.json";
const VS_CODE: &str = "https://vscode.dev/oauth/client-metadata.json";

#[track_caller]
fn assert_keeps_form(page: &Response, says: &str) {
    assert_eq!((page.status, page.header("location")), (400, None));
    assert_says(
        &page.body,
        &[
            says,
            "oura-mcp-server pair",
            r#"name="pairing_code""#,
            r#"name="state" value="abc""#,
        ],
    );
}

#[test]
fn each_known_client_is_named_approved_and_answered() {
    let rig = Rig::signed_out();
    let server = rig.public(&["--oauth-client", "my-app=https://app.example/back?to=x"]);
    let gemini = server
        .register(&["http://localhost:7777/oauth/callback"])
        .json(201);
    for (client, name, destination) in [
        (CLAUDE, "Claude", "claude.ai"),
        (CHATGPT, "ChatGPT", "chatgpt.com"),
        (
            (CLAUDE_CODE, "http://localhost:50123/callback"),
            "Claude Code",
            "localhost:50123",
        ),
        (
            (CLAUDE_CODE, "http://127.0.0.1:1/callback"),
            "Claude Code",
            "127.0.0.1:1",
        ),
        (
            (
                "https://chatgpt.com/oauth/codex/client.json",
                "http://127.0.0.1:2/callback",
            ),
            "Codex",
            "127.0.0.1:2",
        ),
        ((VS_CODE, "http://127.0.0.1:3/"), "VS Code", "127.0.0.1:3"),
        (
            (VS_CODE, "https://vscode.dev/redirect"),
            "VS Code",
            "vscode.dev",
        ),
        (
            (
                gemini["client_id"].as_str().unwrap(),
                "http://localhost:4/oauth/callback",
            ),
            "An unnamed app",
            "localhost:4",
        ),
        (
            ("my-app", "https://app.example/back?to=x"),
            "my-app",
            "app.example",
        ),
        (
            (
                "https://editor.example/client.json",
                "http://127.0.0.1:5/back",
            ),
            "An unnamed app",
            "127.0.0.1:5",
        ),
        (
            (CLAUDE.0, "http://localhost:6/callback"),
            "An unnamed app",
            "localhost:6",
        ),
        (
            (GROK, "https://grok.com/connectors-oauth-exchange-code/"),
            "Grok",
            "grok.com",
        ),
        (
            (CURSOR, "https://grok.com/connectors-oauth-exchange-code/"),
            "Grok Bot",
            "grok.com",
        ),
        (
            (CURSOR, "https://www.cursor.com/agents/mcp/oauth/callback"),
            "Cursor",
            "www.cursor.com",
        ),
        (
            (ANTIGRAVITY, "https://antigravity.google/oauth-callback"),
            "Antigravity",
            "antigravity.google",
        ),
    ] {
        let page = server.open(&Form::authorization(client)).body;
        assert_says(
            &page,
            &[
                &format!("<h1>{name} asks"),
                &format!("<strong>{destination}</strong>"),
            ],
        );
        assert_eq!(
            page.contains("a program on this device"),
            client.1.starts_with("http://"),
            "{name}"
        );
        assert_eq!(
            server.ping(&rig.connect(&server, client).access).status,
            200,
            "{name}"
        );
    }
}

#[test]
fn the_page_warns_and_has_no_script_cookie_or_frame() {
    let server = Rig::signed_out().public(&[]);
    let page =
        server.open(&Form::authorization(CLAUDE).with("state", r#""><script>alert(1)</script>"#));
    assert_says(
        &page.body,
        &[
            "only if you just pressed Connect yourself",
            "Sleep, heart",
            ">Deny<",
            "&lt;script&gt;",
        ],
    );
    assert!(!page.body.contains("<script"));
    let policy =
        "default-src 'none'; style-src 'unsafe-inline'; base-uri 'none'; frame-ancestors 'none'";
    for page in [page, server.get("/authorize")] {
        let headers = [
            "content-security-policy",
            "referrer-policy",
            "cache-control",
            "set-cookie",
        ];
        assert_eq!(
            headers.map(|name| page.header(name)),
            [Some(policy), Some("same-origin"), Some("no-store"), None]
        );
    }
}

#[test]
fn a_bad_client_or_redirect_gets_a_page_and_spends_no_code() {
    let rig = Rig::signed_out();
    let server = rig.public(&[]);
    let code = rig.pair();
    let forged = format!(
        "registered-1.AAAAAAAAAAAA.{}",
        BASE64_URL_SAFE_NO_PAD.encode("https://evil.example/")
    );
    let registered = server.register(&["http://localhost:1/a"]).json(201);
    let registered = registered["client_id"].as_str().unwrap();
    let clients = [
        ("https://evil.example/client.json", "https://evil.example/"),
        ("unknown", CLAUDE.1),
        (&forged, "https://evil.example/"),
        (registered, "http://localhost:1/b"),
        (registered, "http://127.0.0.1:1/a"),
        (registered, CLAUDE.1),
        (CLAUDE.0, CHATGPT.1),
        (CLAUDE.0, "https://claude.ai:8443/api/mcp/auth_callback"),
        (CLAUDE.0, "https://claude.ai/api/mcp/auth_callback/"),
        (CLAUDE.0, "https://claude.ai/api/mcp/auth_callback?next=x"),
        (CLAUDE.0, "https://CLAUDE.ai/api/mcp/auth_callback"),
        (
            "http://evil.example/client.json",
            "http://localhost/callback",
        ),
        (CLAUDE_CODE, "http://localhost:1@evil.example/callback"),
        (CLAUDE_CODE, "http://localhost.evil.example/callback"),
        (CLAUDE_CODE, "http://localhost:1/callback#x"),
    ];
    let good = || Form::authorization(CLAUDE);
    let others = [
        good().without("client_id"),
        good().without("redirect_uri"),
        good().and("redirect_uri", CLAUDE.1),
    ];
    for form in clients.map(Form::authorization).into_iter().chain(others) {
        let (approval, denial) = (
            form.clone().and("pairing_code", &code),
            form.clone().and("deny", "yes"),
        );
        for page in [
            server.open(&form),
            server.submit("/authorize", &approval),
            server.submit("/authorize", &denial),
        ] {
            assert_eq!(
                (page.status, page.header("location")),
                (400, None),
                "{}",
                form.encoded()
            );
            assert!(
                page.body.contains("--oauth-client")
                    && !page.body.contains("<form")
                    && !page.body.contains("evil")
            );
        }
    }
    assert!(
        server
            .submit("/authorize", &good().and("pairing_code", &code))
            .redirect(CLAUDE.1)
            .contains_key("code")
    );
}

#[test]
fn any_other_fault_goes_back_to_the_client_with_its_state_also_from_the_form() {
    let rig = Rig::signed_out();
    let server = rig.public(&[]);
    let code = rig.pair();
    let good = || Form::authorization(CLAUDE);
    for (form, error) in [
        (
            good().with("response_type", "token"),
            "unsupported_response_type",
        ),
        (good().without("response_type"), "invalid_request"),
        (good().without("code_challenge"), "invalid_request"),
        (good().with("code_challenge", "short"), "invalid_request"),
        (good().and("code_challenge", CHALLENGE), "invalid_request"),
        (good().without("code_challenge_method"), "invalid_request"),
        (
            good().with("code_challenge_method", "plain"),
            "invalid_request",
        ),
        (
            good().and("resource", "https://other.example/mcp"),
            "invalid_target",
        ),
        (
            good().and("resource", "https://oura.example.evil.example"),
            "invalid_target",
        ),
        (
            good().and("resource", "https://oura.example/MCP"),
            "invalid_target",
        ),
        (
            good()
                .and("resource", RESOURCE)
                .and("resource", "http://oura.example/mcp"),
            "invalid_target",
        ),
    ] {
        for response in [
            server.open(&form),
            server.submit("/authorize", &form.clone().and("pairing_code", &code)),
        ] {
            let query = response.redirect(CLAUDE.1);
            assert_eq!(
                (&*query["error"], &*query["state"], query.get("code")),
                (error, "abc", None)
            );
        }
    }
    for state in ["a\nb".to_owned(), "a".repeat(4097)] {
        assert_eq!(
            server
                .open(&good().with("state", &state))
                .redirect(CLAUDE.1)["error"],
            "invalid_request"
        );
    }
    let denied = server
        .submit(
            "/authorize",
            &good().and("pairing_code", &code).and("deny", "yes"),
        )
        .redirect(CLAUDE.1);
    assert_eq!(
        (&*denied["error"], &*denied["state"]),
        ("access_denied", "abc")
    );
    assert_eq!(rig.grants()["grants"], serde_json::json!([]));
}

#[test]
fn what_clients_really_send_is_accepted() {
    let rig = Rig::signed_out();
    let server = rig.public(&[]);
    let good = || Form::authorization(CLAUDE);
    for form in [
        good().and("resource", RESOURCE).and("resource", RESOURCE),
        good().and("resource", "https://OURA.example/mcp/"),
        good().and("resource", "https://oura.example/"),
        good().and("resource", "https://oura.example"),
        good()
            .and("scope", "admin openid")
            .and("prompt", "consent")
            .and("prompt", "login"),
        good().with("state", "ä &=+%#\"'<"),
        good().without("state"),
    ] {
        assert_eq!(server.open(&form).status, 200, "{}", form.encoded());
        let query = server
            .submit("/authorize", &form.clone().and("pairing_code", &rig.pair()))
            .redirect(CLAUDE.1);
        assert_eq!(
            query.get("state"),
            form.0
                .iter()
                .find(|(name, _)| name == "state")
                .map(|(_, state)| state)
        );
        server
            .submit("/token", &Form::exchange(CLAUDE, &query["code"]))
            .tokens();
    }
}

#[test]
fn a_pairing_code_works_once_and_wrong_guesses_never_burn_it() {
    let rig = Rig::signed_out();
    let server = rig.public(&[]);
    let enter = |code: &str| {
        server.submit(
            "/authorize",
            &Form::authorization(CLAUDE).and("pairing_code", code),
        )
    };
    let with_none_waiting = enter("AAAA-AAAA-AAAA");
    assert_keeps_form(&with_none_waiting, "wrong, has expired");

    let (replaced, code) = (rig.pair(), rig.pair());
    assert!(!rig.grants().to_string().contains(&code.replace('-', "")));
    assert_keeps_form(&enter(""), "12 letters and digits");
    assert_keeps_form(&enter(&code[1..]), "12 letters and digits");
    assert_eq!(
        enter(&replaced).body.replace(&replaced, "AAAA-AAAA-AAAA"),
        with_none_waiting.body
    );
    for guess in 0..300 {
        assert_eq!(enter(&format!("{guess:012}")).status, 400);
    }
    assert_eq!(
        server
            .open(&Form::authorization(CLAUDE).and("pairing_code", &code))
            .status,
        200,
        "a link approves nothing"
    );

    let typed = format!(" {} ", code.to_lowercase().replace('-', " "));
    let form = |state: u8| {
        Form::authorization(CLAUDE)
            .with("state", &state.to_string())
            .and("pairing_code", &typed)
    };
    let at_once: Vec<_> = (0..10)
        .map(|state| server.begin(&form(state).posted_to("/authorize")))
        .collect();
    assert_eq!(
        at_once
            .into_iter()
            .map(|mut each| each.receive())
            .filter(|each| each.status == 303)
            .count(),
        1
    );

    let late = rig.pair();
    rig.age("/pairing/made_at", 11);
    assert_keeps_form(&enter(&late), "wrong, has expired");
}
