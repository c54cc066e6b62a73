//! Exchanging, renewing and revoking, and all who may not.

use oura_testing::{Rig, assert_says};

use super::{CHATGPT, CLAUDE, Form, HOST, Owner, Tokens, VERIFIER};
use crate::rig::Executable;
use crate::rig::http::{post, request};

#[test]
fn a_code_is_bound_to_its_client_redirect_challenge_and_address() {
    let rig = Rig::signed_out();
    let server = rig.public(&[]);
    let client = (
        "https://claude.ai/oauth/claude-code-client-metadata",
        "http://localhost:5000/callback",
    );
    let code = rig.approve(&server, client);
    assert_eq!(code.len(), 43);
    let good = || Form::exchange(client, &code);
    let wrong_ones = [
        (good().with("client_id", CLAUDE.0), "invalid_grant"),
        (
            good().with("redirect_uri", "http://localhost:5001/callback"),
            "invalid_grant",
        ),
        (
            good().with("code_verifier", &VERIFIER.to_lowercase()),
            "invalid_grant",
        ),
        (
            good().with("code_verifier", super::CHALLENGE),
            "invalid_grant",
        ),
        (good().with("code", &code[1..]), "invalid_grant"),
        (
            good().and("resource", "https://other.example/mcp"),
            "invalid_target",
        ),
        (good().without("code_verifier"), "invalid_request"),
        (good().without("client_id"), "invalid_request"),
        (good().without("grant_type"), "invalid_request"),
        (good().and("code", &code), "invalid_request"),
        (
            good().with("grant_type", "client_credentials"),
            "unsupported_grant_type",
        ),
    ];
    let refuse_all = || {
        for (form, error) in &wrong_ones {
            assert_eq!(
                server.submit("/token", form).error(),
                *error,
                "{}",
                form.encoded()
            );
        }
    };
    refuse_all();
    let tokens = server.submit("/token", &good()).tokens();
    refuse_all();
    assert_eq!(
        server.ping(&tokens.access).status,
        200,
        "only a valid replay revokes"
    );

    assert_eq!(server.submit("/token", &good()).error(), "invalid_grant");
    assert_eq!(
        (
            server.ping(&tokens.access).status,
            &*server.renew(client, &tokens).error()
        ),
        (401, "invalid_grant")
    );

    let late = rig.approve(&server, CLAUDE);
    rig.age("/grants/0/codes/0/issued_at", 3);
    assert_eq!(
        server
            .submit("/token", &Form::exchange(CLAUDE, &late))
            .error(),
        "invalid_grant"
    );
    let as_json = server.ask(&request(
        "POST /token",
        &[HOST],
        r#"{"grant_type": "refresh_token"}"#,
    ));
    assert_says(&as_json.body, &["invalid_request", "x-www-form-urlencoded"]);
}

#[test]
fn a_token_serves_only_its_own_purpose_and_client() {
    let rig = Rig::signed_out();
    let server = rig.public(&[]);
    let (tokens, other) = (rig.connect(&server, CLAUDE), rig.connect(&server, CHATGPT));
    let parts = |token: &str| token.split('.').map(str::to_owned).collect::<Vec<_>>();
    let [label, grant, expiry, signature] = &parts(&tokens.access)[..] else {
        panic!()
    };
    for forged in [
        tokens.refresh.clone(),
        tokens.refresh.replace("refresh", "access"),
        format!("{label}.{}.{expiry}.{signature}", parts(&other.access)[1]),
        format!("{label}.{grant}.{expiry}9.{signature}"),
        format!("{label}.{grant}.+{expiry}.{signature}"),
        format!("{label}.{grant}.{expiry}.{}", parts(&other.access)[3]),
        format!("{label}.{grant}.{expiry}."),
    ] {
        assert_eq!(server.ping(&forged).status, 401, "{forged}");
    }
    assert_eq!(
        server
            .ask(&request(
                &format!("POST /mcp?access_token={}", tokens.access),
                &[HOST],
                ""
            ))
            .status,
        401
    );
    assert_eq!(
        server
            .ask(&post(
                "ping",
                serde_json::json!({}),
                &[HOST, &tokens.header(), &tokens.header()]
            ))
            .status,
        401
    );

    for form in [
        Form::renewal(CLAUDE, &tokens.access),
        Form::renewal(CLAUDE, &tokens.refresh.replace(".1.", ".2.")),
        Form::renewal(CHATGPT, &tokens.refresh),
    ] {
        assert_eq!(server.submit("/token", &form).error(), "invalid_grant");
    }
    let elsewhere = Form::renewal(CLAUDE, &tokens.refresh).and("resource", "https://other.example");
    assert_eq!(
        server.submit("/token", &elsewhere).error(),
        "invalid_target"
    );
    assert_eq!(
        server
            .ping(&server.renew(CLAUDE, &tokens).tokens().access)
            .status,
        200
    );
}

#[test]
fn nothing_issued_for_one_address_or_by_one_server_works_at_another() {
    let rig = Rig::signed_out();
    let server = rig.public(&[]);
    let (tokens, code) = (rig.connect(&server, CLAUDE), rig.approve(&server, CLAUDE));
    let moved = rig.http(&[
        "--public-url",
        "https://moved.example",
        "--allowed-host",
        "oura.example",
    ]);
    let another_owner = Rig::signed_out();
    for other in [moved, another_owner.public(&[])] {
        assert_eq!(other.ping(&tokens.access).status, 401);
        assert_eq!(other.renew(CLAUDE, &tokens).error(), "invalid_grant");
        assert_eq!(
            other
                .submit("/token", &Form::exchange(CLAUDE, &code))
                .error(),
            "invalid_grant"
        );
        assert_eq!(
            other
                .submit("/revoke", &Form::of(&[("token", &tokens.access)]))
                .status,
            200
        );
    }
    assert_eq!(server.ping(&tokens.access).status, 200);
}

#[test]
fn ten_renewals_at_once_agree_and_a_late_one_revokes() {
    let rig = Rig::signed_out();
    let servers = [rig.public(&[]), rig.public(&[])];
    let first = rig.connect(&servers[0], CLAUDE);
    let renewal = Form::renewal(CLAUDE, &first.refresh).posted_to("/token");
    let at_once: Vec<_> = (0..10)
        .map(|index| servers[index % 2].begin(&renewal))
        .collect();
    let renewed: Vec<Tokens> = at_once
        .into_iter()
        .map(|mut each| each.receive().tokens())
        .collect();
    let server = &servers[0];
    for tokens in &renewed {
        assert!(
            tokens.refresh == renewed[0].refresh
                && tokens.refresh != first.refresh
                && tokens.access != first.access
        );
        assert_eq!(server.ping(&tokens.access).status, 200);
    }

    let current = server.renew(CLAUDE, &renewed[0]).tokens();
    rig.age("/grants/0/retirements/0/at", 59);
    assert_eq!(
        server.renew(CLAUDE, &first).tokens().refresh,
        current.refresh
    );
    rig.age("/grants/0/retirements/0/at", 2);
    assert_eq!(server.renew(CHATGPT, &first).error(), "invalid_grant");
    assert_eq!(
        server.ping(&current.access).status,
        200,
        "another client cannot have it revoked"
    );
    assert_eq!(
        [
            server.renew(CLAUDE, &first).error(),
            server.renew(CLAUDE, &current).error()
        ],
        ["invalid_grant"; 2]
    );
    assert_eq!(server.ping(&current.access).status, 401);
}

#[test]
fn either_token_revokes_its_own_grant() {
    let rig = Rig::signed_out();
    let server = rig.public(&[]);
    let bystander = rig.connect(&server, CLAUDE);
    let revoke = |token: &str, client: &str| {
        server.submit(
            "/revoke",
            &Form::of(&[("token", token), ("client_id", client)]),
        )
    };
    for (is_access, client) in [(true, CLAUDE.0), (false, CLAUDE.0), (false, "")] {
        let tokens = rig.connect(&server, CLAUDE);
        let token = if is_access {
            &tokens.access
        } else {
            &tokens.refresh
        };
        assert_eq!(
            (
                &*revoke(token, CHATGPT.0).error(),
                server.ping(&tokens.access).status
            ),
            ("invalid_grant", 200)
        );
        assert_eq!(
            [revoke(token, client).status, revoke(token, client).status],
            [200, 200]
        );
        assert_eq!(
            (
                server.ping(&tokens.access).status,
                &*server.renew(CLAUDE, &tokens).error()
            ),
            (401, "invalid_grant")
        );
    }
    assert_eq!(
        (
            revoke("unknown", CLAUDE.0).status,
            &*revoke("", CLAUDE.0).error()
        ),
        (200, "invalid_request")
    );
    assert_eq!(server.ping(&bystander.access).status, 200);
}

#[test]
fn a_client_that_the_owner_added_is_shut_out_once_it_is_taken_away() {
    let rig = Rig::signed_out();
    let redirect = "https://app.example/back";
    let server = rig.public(&["--oauth-client", &format!("my-app={redirect}")]);
    let registered = server.register(&[redirect]).json(201);
    for client in [
        ("my-app", redirect),
        (registered["client_id"].as_str().unwrap(), redirect),
    ] {
        let tokens = server.renew(client, &rig.connect(&server, client)).tokens();
        let without = rig.public(&[]);
        assert_eq!(without.renew(client, &tokens).error(), "invalid_grant");
        assert_eq!(without.open(&Form::authorization(client)).status, 400);
    }
}
