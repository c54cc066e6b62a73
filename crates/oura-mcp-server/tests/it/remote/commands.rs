//! `pair`, `connections` and `disconnect`, beside a running server.

use oura_sim::{Failure, Fault};
use oura_testing::{Rig, assert_says};
use serde_json::json;

use super::{CHATGPT, CLAUDE, Form, HOST, Owner, RESOURCE};
use crate::rig::Executable;
use crate::rig::http::post;

fn id_of(rig: &Rig, name: &str) -> String {
    let listed = rig.run(&["connections"]).stdout;
    listed
        .lines()
        .find(|line| line.contains(name))
        .unwrap()
        .split(' ')
        .next()
        .unwrap()
        .to_owned()
}

#[test]
fn pair_tells_of_the_terms_the_provider_and_whether_a_server_is_there() {
    let rig = Rig::signed_out();
    let code = rig.pair();
    let groups: Vec<&str> = code.split('-').collect();
    assert_eq!(
        groups.iter().map(|group| group.len()).collect::<Vec<_>>(),
        [4, 4, 4]
    );
    assert!(
        groups
            .concat()
            .chars()
            .all(|each| "0123456789ABCDEFGHJKMNPQRSTVWXYZ".contains(each))
    );

    let server = rig.public(&[]);
    let made_before_the_start = Form::authorization(CLAUDE).and("pairing_code", &code);
    assert_eq!(
        server.submit("/authorize", &made_before_the_start).status,
        303
    );
    let ended = rig.run(&["pair"]);
    assert_says(
        &ended.stdout,
        &[
            "Oura's API agreement",
            "client's provider",
            "10 minutes",
            RESOURCE,
        ],
    );
    assert_eq!(ended.stderr, "");
    drop(server);
    for command in [&["pair"][..], &["connections"], &["disconnect", "--all"]] {
        assert_says(
            &rig.run(command).stderr,
            &[
                "No server with --public-url",
                ".oura-mcp-server",
                "SESSION_DIR",
            ],
        );
    }
}

#[test]
fn a_server_is_found_after_an_overlapping_restart_and_after_its_file_was_replaced() {
    let rig = Rig::signed_out();
    let old = rig.http(&["--public-url", "https://old.example"]);
    let _new = rig.public(&[]);
    assert_says(&rig.run(&["pair"]).stdout, &["https://old.example/mcp"]);
    drop(old);
    let is_found = |_| {
        std::thread::sleep(std::time::Duration::from_millis(100));
        rig.run(&["pair"]).stdout.contains(RESOURCE)
    };
    assert!((0..600).any(is_found));
    std::fs::remove_file(rig.grants_file()).unwrap();
    assert!((0..600).any(is_found));
}

#[test]
fn connections_are_listed_with_their_last_use_and_ended_one_by_one_or_all() {
    let rig = Rig::signed_out();
    assert_says(
        &rig.run(&["connections"]).stdout,
        &["No client is connected", "pair"],
    );
    assert_eq!(
        [&["disconnect"][..], &["disconnect", "a", "--all"]].map(|args| rig.run(args).status),
        [Some(2); 2]
    );
    assert_says(
        &rig.run(&["disconnect", "--all"]).stdout,
        &["No client has been paired"],
    );
    assert!(!rig.folder().exists());

    let server = rig.public(&[]);
    let (claude, chatgpt) = (rig.connect(&server, CLAUDE), rig.connect(&server, CHATGPT));
    rig.age("/grants/0/last_used_at", 3 * 24 * 60);
    let last_use =
        || rig.grants()["grants"][0]["last_used_at"].as_str().unwrap()[..16].replace('T', " ");
    let long_ago = last_use();
    assert_says(
        &rig.run(&["connections"]).stdout,
        &["Claude (claude.ai)", "ChatGPT (chatgpt.com)", &long_ago],
    );
    assert!(
        (0..10_000).any(|_| server.ping(&claude.access).status == 200 && last_use() > long_ago)
    );

    let unknown = rig.run(&["disconnect", "0123456789ab"]);
    assert!(unknown.status == Some(1) && unknown.stderr.contains("connections"));
    assert_says(
        &rig.run(&["disconnect", &id_of(&rig, "Claude").to_uppercase()])
            .stdout,
        &["Disconnected Claude"],
    );
    assert_eq!(
        [&claude, &chatgpt].map(|tokens| server.ping(&tokens.access).status),
        [401, 200]
    );
    assert_eq!(server.renew(CLAUDE, &claude).error(), "invalid_grant");

    let (code, pairing) = (rig.approve(&server, CLAUDE), rig.pair());
    assert_says(&rig.run(&["connections"]).stdout, &["not yet"]);
    let key = rig.grants()["key"].clone();
    assert_says(
        &rig.run(&["disconnect", "--all"]).stdout,
        &["Disconnected 2 clients"],
    );
    assert!(rig.grants()["key"] != key && rig.grants()["public_url"] == super::ORIGIN);
    assert_eq!(server.ping(&chatgpt.access).status, 401);
    assert_eq!(
        server
            .submit("/token", &Form::exchange(CLAUDE, &code))
            .error(),
        "invalid_grant"
    );
    assert_eq!(
        server
            .submit(
                "/authorize",
                &Form::authorization(CLAUDE).and("pairing_code", &pairing)
            )
            .status,
        400
    );
}

#[test]
fn disconnecting_ends_the_calls_that_are_running() {
    let rig = Rig::new().with("OURA_MCP_CALL_SECONDS", 3600);
    rig.sim
        .add_fault(Fault::always("daily_sleep", Failure::Stall));
    let server = rig.public(&[]);
    let tokens = rig.connect(&server, CLAUDE);
    let call = |params| server.begin(&post("tools/call", params, &[HOST, &tokens.header()]));
    let mut plain = call(json!({"name": "get_daily_sleep"}));
    assert!(rig.sim.wait_for("daily_sleep"));
    let mut streaming = call(json!({"name": "get_daily_sleep", "_meta": {"progressToken": 1}}));
    let mut head = streaming.receive_head();
    assert_eq!(head.header("content-type"), Some("text/event-stream"));

    rig.run(&["disconnect", &id_of(&rig, "Claude")]);
    assert_eq!(plain.receive().status, 401);
    streaming.receive_body(&mut head);
    assert!(!head.body.contains("result"), "{}", head.body);
}
