//! `grants.json` through restarts, kills and damage.

use oura_testing::{Rig, assert_says};

use super::{CLAUDE, Form, ORIGIN, Owner, Tokens};
use crate::rig::Executable;

const START: [&str; 6] = ["--transport", "http", "--port", "0", "--public-url", ORIGIN];

#[test]
fn each_step_outlives_a_restart_in_a_private_file_without_tokens() {
    let rig = Rig::signed_out();
    let code = rig.approve(&rig.public(&[]), CLAUDE);
    let first = rig
        .public(&[])
        .submit("/token", &Form::exchange(CLAUDE, &code))
        .tokens();
    let second = rig.public(&[]).renew(CLAUDE, &first).tokens();
    let server = rig.public(&[]);
    assert_eq!(server.ping(&first.access).status, 200);
    assert_eq!(
        server.renew(CLAUDE, &first).tokens().refresh,
        second.refresh
    );

    let stored = rig.grants();
    assert_eq!(stored["version"], 2);
    for secret in [&code, &second.access, &second.refresh] {
        assert!(
            !stored
                .to_string()
                .contains(secret.rsplit('.').next().unwrap())
        );
    }
    #[cfg(unix)]
    assert_eq!(
        std::os::unix::fs::MetadataExt::mode(&rig.grants_file().metadata().unwrap()) & 0o777,
        0o600
    );
}

/// Its last use lies far ahead, so that it never lapses.
#[test]
fn a_file_and_a_refresh_token_of_version_1_still_work() {
    let rig = Rig::signed_out();
    std::fs::create_dir(rig.folder()).unwrap();
    std::fs::write(rig.grants_file(), include_str!("grants-1.json")).unwrap();
    assert_says(
        &rig.run(&["connections"]).stdout,
        &["0123456789ab", "Claude (claude.ai)", "2026-06-15 03:00"],
    );
    let server = rig.public(&[]);
    let refresh =
        "oura-mcp-refresh-1.0123456789ab.2.rpdtQA4MxCp-jPBQ_QK1KL2QOtqaouREKbKtM56rUQc".to_owned();
    let tokens = server
        .renew(
            CLAUDE,
            &Tokens {
                access: String::new(),
                refresh,
            },
        )
        .tokens();
    assert_eq!(server.ping(&tokens.access).status, 200);
}

#[test]
fn a_grant_that_9beca59_stored_works_and_is_bound_to_what_is_first_served() {
    let (demo, owner) = (&["--demo"][..], &[][..]);
    for (first, other) in [(demo, owner), (owner, demo)] {
        let rig = Rig::signed_out();
        let mut stored: serde_json::Value = include_str!("../promises/9beca59/grants.json")
            .parse()
            .unwrap();
        // Any grant lapses after 90 days without use.
        stored["grants"][0]["last_used_at"] = jiff::Timestamp::now().to_string().into();
        rig.write(".oura-mcp-server/grants.json", stored.to_string());
        rig.pair();
        drop(rig.public(first));

        let refresh = include_str!("../promises/9beca59/refresh-token.txt")
            .trim_end()
            .to_owned();
        let stored = Tokens {
            access: String::new(),
            refresh,
        };
        assert_eq!(
            rig.public(other).renew(CLAUDE, &stored).error(),
            "invalid_grant"
        );
        let server = rig.public(first);
        assert_eq!(
            server
                .ping(&server.renew(CLAUDE, &stored).tokens().access)
                .status,
            200
        );
    }
}

#[test]
fn a_kill_at_any_point_of_a_renewal_loses_no_connection() {
    let rig = Rig::signed_out();
    let mut tokens = rig.connect(&rig.public(&[]), CLAUDE);
    for round in 0..24 {
        let server = rig.public(&[]);
        let generation = rig.grants()["grants"][0]["generation"].clone();
        let _unread = server.begin(&Form::renewal(CLAUDE, &tokens.refresh).posted_to("/token"));
        // The last round kills just after the write, and the others ever later on the way to it.
        while round == 23 && rig.grants()["grants"][0]["generation"] == generation {}
        std::thread::sleep(std::time::Duration::from_micros(250 * (round % 23)));
        drop(server);

        let server = rig.public(&[]);
        tokens = server.renew(CLAUDE, &tokens).tokens();
        assert_eq!(server.ping(&tokens.access).status, 200);
        assert_eq!(
            rig.grants()["grants"][0]["generation"],
            generation.as_i64().unwrap() + 1
        );
    }
}

#[test]
fn a_damaged_file_lets_nobody_in_and_is_left_for_the_owner() {
    let rig = Rig::signed_out();
    let server = rig.public(&[]);
    let tokens = rig.connect(&server, CLAUDE);
    let whole = rig.grants().to_string();
    let without_key = whole.replace(rig.grants()["key"].as_str().unwrap(), "");
    for (content, cure) in [
        (r#"{"version": 3}"#, "Upgrade"),
        ("", "disconnect --all"),
        (&whole[..whole.len() / 2], "disconnect --all"),
        (r#"{"version": 1}"#, "disconnect --all"),
        (&without_key, "disconnect --all"),
    ] {
        std::fs::write(rig.grants_file(), content).unwrap();
        assert_eq!(
            [&tokens.access, "", "wrong"].map(|token| server.ping(token).status),
            [503, 401, 401]
        );
        assert_eq!(
            server.renew(CLAUDE, &tokens).json(503)["error"],
            "temporarily_unavailable"
        );
        let page = server.submit(
            "/authorize",
            &Form::authorization(CLAUDE).and("pairing_code", "AAAA-AAAA-AAAA"),
        );
        assert!(page.status == 503 && page.body.contains("doctor"));
        for command in [
            &START[..],
            &["pair"],
            &["connections"],
            &["disconnect", "0123456789ab"],
        ] {
            let ended = rig.run(command);
            assert_eq!(ended.status, Some(1), "{command:?}");
            assert_says(&ended.stderr, &[cure]);
        }
        assert_eq!(std::fs::read_to_string(rig.grants_file()).unwrap(), content);
    }
    std::fs::write(rig.grants_file(), whole).unwrap();
    assert_eq!(server.ping(&tokens.access).status, 200);

    std::fs::write(rig.grants_file(), "damaged").unwrap();
    assert_says(&rig.run(&["disconnect", "--all"]).stdout, &["was damaged"]);
    assert_eq!(server.ping(&tokens.access).status, 401);
    let tokens = rig.connect(&server, CLAUDE);
    std::fs::remove_file(rig.grants_file()).unwrap();
    assert_eq!(server.ping(&tokens.access).status, 401);
}

#[test]
fn what_cannot_be_saved_is_not_issued_and_can_be_tried_again() {
    let rig = Rig::signed_out();
    let server = rig.public(&[]);
    let (tokens, code, pairing) = (
        rig.connect(&server, CLAUDE),
        rig.approve(&server, CLAUDE),
        rig.pair(),
    );
    let approval = Form::authorization(CLAUDE).and("pairing_code", &pairing);
    let requests = [
        ("/token", Form::renewal(CLAUDE, &tokens.refresh)),
        ("/token", Form::exchange(CLAUDE, &code)),
        ("/authorize", approval),
        ("/revoke", Form::of(&[("token", &tokens.access)])),
    ];
    let statuses = || {
        requests
            .each_ref()
            .map(|(path, form)| server.submit(path, form).status)
    };
    // A folder in the draft's place stops every write, even by root.
    let obstacle = rig.folder().join("grants.json.new");
    std::fs::create_dir(&obstacle).unwrap();
    assert_eq!(statuses(), [503; 4]);
    assert_eq!(
        [&tokens.access, "wrong"].map(|token| server.ping(token).status),
        [200, 401]
    );
    for command in [&START[..], &["pair"], &["disconnect", "0123456789ab"]] {
        let ended = rig.run(command);
        assert!(
            ended.status == Some(1)
                && ended.stdout.is_empty()
                && ended.stderr.contains("free space"),
            "{ended:?}"
        );
    }
    assert_says(
        &rig.run(&["disconnect", "0123456789ab"]).stderr,
        &["Nothing was disconnected", "stop the server"],
    );
    std::fs::remove_dir(&obstacle).unwrap();
    assert_eq!(statuses(), [200, 200, 303, 200]);

    let tokens = rig.connect(&server, CLAUDE);
    std::fs::create_dir(obstacle).unwrap();
    assert_eq!(
        (
            rig.run(&["disconnect", "--all"]).status,
            server.ping(&tokens.access).status
        ),
        (Some(0), 401)
    );
}
