//! The token that the server makes for itself when other machines could reach it.

use oura_testing::{Rig, assert_says};
use serde_json::json;

use crate::rig::Executable;
use crate::rig::http::post;

const REACHABLE: [&[&str]; 2] = [&["--host", "0.0.0.0"], &["--allowed-host", "proxy.example"]];

fn header(rig: &Rig) -> String {
    let ended = rig.run(&["token"]);
    assert_eq!(
        (ended.status, ended.stdout.lines().count()),
        (Some(0), 1),
        "{ended:?}"
    );
    format!("Authorization: Bearer {}", ended.stdout.trim_end())
}

#[test]
fn a_server_that_others_could_reach_starts_and_needs_the_token_that_the_command_prints() {
    for flags in REACHABLE {
        let rig = Rig::new();
        let server = rig.http(flags);
        let refusal = server.ask(&post("ping", json!({}), &[]));
        assert_eq!(refusal.status, 401);
        let header = header(&rig);
        assert_eq!(
            [
                server.status(&[&header]),
                server.status(&[&format!("{header}x")])
            ],
            [200, 401]
        );
        let token = header.rsplit(' ').next().unwrap();
        for said in [server.process.warnings(), &refusal.body] {
            assert_says(said, &["oura-mcp-server token"]);
            assert!(!said.contains(token));
        }
        assert_eq!(
            rig.http(flags).status(&[&header]),
            200,
            "it outlives a restart"
        );
    }
}

#[test]
fn loopback_the_demo_and_no_auth_need_no_token_and_make_none() {
    for flags in [
        &[][..],
        &["--host", "localhost"],
        &["--allowed-host", "localhost:8080"],
        &["--host", "0.0.0.0", "--demo"],
        &["--host", "0.0.0.0", "--no-auth"],
    ] {
        let rig = Rig::signed_out();
        assert_eq!(rig.http(flags).status(&[]), 200, "{flags:?}");
        assert!(!rig.folder().exists());
    }
    let public = [
        "--transport",
        "http",
        "--no-auth",
        "--public-url",
        "https://oura.example",
    ];
    assert_eq!(Rig::signed_out().run(&public).status, Some(2));
}

#[test]
fn the_owners_own_token_takes_its_place() {
    let rig = Rig::signed_out();
    let generated = header(&rig);
    let server = rig.with("OURA_MCP_HTTP_TOKEN", "mine").http(REACHABLE[0]);
    assert_eq!(
        [
            server.status(&["Authorization: Bearer mine"]),
            server.status(&[&generated])
        ],
        [200, 401]
    );
}

#[test]
fn commands_at_once_agree_on_one_private_token_and_deleting_its_file_gives_another() {
    let rig = Rig::signed_out();
    let at_once = Vec::from_iter((0..6).map(|_| rig.spawn(&["token"])));
    let tokens = Vec::from_iter(at_once.into_iter().map(|process| process.finish().stdout));
    assert!(
        tokens[0].len() > 40 && tokens.iter().all(|token| *token == tokens[0]),
        "{tokens:?}"
    );
    let file = rig.folder().join("http-token.json");
    #[cfg(unix)]
    assert_eq!(
        std::os::unix::fs::MetadataExt::mode(&file.metadata().unwrap()) & 0o777,
        0o600
    );
    std::fs::remove_file(file).unwrap();
    assert_ne!(rig.run(&["token"]).stdout, tokens[0]);
}

#[test]
fn a_file_of_version_1_is_read_and_a_damaged_or_later_one_starts_no_server() {
    let rig = Rig::signed_out();
    let file = ".oura-mcp-server/http-token.json";
    let token = "AAECAwQFBgcICQoLDA0ODxAREhMUFRYXGBkaGxwdHh8";
    rig.write(file, format!(r#"{{"version": 1, "token": "{token}"}}"#));
    assert_eq!(
        rig.http(REACHABLE[0])
            .status(&[&format!("Authorization: Bearer {token}")]),
        200
    );
    for content in ["", r#"{"version": 1, "token": ""}"#, r#"{"version": 2}"#] {
        rig.write(file, content);
        for command in [
            &["token"][..],
            &["--transport", "http", "--port", "0", "--host", "0.0.0.0"],
        ] {
            let ended = rig.run(command);
            assert_eq!(
                (ended.status, ended.stdout.as_str()),
                (Some(1), ""),
                "{content}"
            );
        }
        assert_eq!(
            std::fs::read_to_string(rig.home().join(file)).unwrap(),
            content
        );
    }
}
