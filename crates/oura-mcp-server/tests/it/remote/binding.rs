//! An approval holds only for the data that it was given for.

use oura_testing::{Rig, assert_says};
use serde_json::json;

use super::{CLAUDE, Form, HOST, Owner};
use crate::login::{log_in, with_application};
use crate::rig::Executable;
use crate::rig::http::post;

const SCORES: &str = "id;day;score\na;2024-03-01;80\n";

#[test]
fn an_approval_for_the_demo_never_reads_the_owners_data_nor_the_reverse() {
    let (demo, owner) = (&["--demo"][..], &[][..]);
    for (approved, other, name) in [(demo, owner, "demo"), (owner, demo, "owner")] {
        let rig = Rig::new();
        let server = rig.public(approved);
        let page = server.open(&Form::authorization(CLAUDE)).body;
        assert_says(&page, &[&format!(r#"name="data" value="{name}""#)]);
        let (tokens, unspent) = (rig.connect(&server, CLAUDE), rig.approve(&server, CLAUDE));

        let server = rig.public(other);
        assert_eq!(server.ping(&tokens.access).status, 401);
        assert_eq!(server.renew(CLAUDE, &tokens).error(), "invalid_grant");
        assert_eq!(
            server
                .submit("/token", &Form::exchange(CLAUDE, &unspent))
                .error(),
            "invalid_grant"
        );
        let left_open = Form::authorization(CLAUDE)
            .and("data", name)
            .and("pairing_code", &rig.pair());
        assert_eq!(server.submit("/authorize", &left_open).status, 400);
        assert_eq!(rig.public(approved).ping(&tokens.access).status, 200);
    }
}

#[test]
fn whatever_may_put_another_persons_data_in_the_folder_ends_every_approval_and_says_so() {
    for command in [
        &["login", "--logout"][..],
        &["import", "--replace", "dailysleep.csv"],
        &["forget"],
    ] {
        let rig = Rig::new();
        rig.write("dailysleep.csv", SCORES);
        let server = rig.public(&[]);
        let tokens = rig.connect(&server, CLAUDE);
        rig.import_files(&["dailysleep.csv"]);
        rig.refuse_import(&[
            "--replace",
            rig.write("empty/dailysleep.csv", "id;day;score\n"),
        ]);
        assert_eq!(server.ping(&tokens.access).status, 200);

        let ended = rig.run(command);
        assert_eq!(
            (ended.status, server.ping(&tokens.access).status),
            (Some(0), 401),
            "{ended:?}"
        );
        assert_eq!(server.renew(CLAUDE, &tokens).error(), "invalid_grant");
        assert_says(&ended.stdout, &["1 client"]);
    }
}

#[test]
fn a_sign_in_ends_approvals_unless_it_is_of_the_same_account() {
    let first_by_the_python_server = with_application(Rig::new());
    let first_by_login = with_application(Rig::signed_out());
    log_in(&first_by_login);
    for rig in [first_by_the_python_server, first_by_login] {
        let server = rig.public(&[]);
        let tokens = rig.connect(&server, CLAUDE);
        assert_eq!(
            (log_in(&rig).status, server.ping(&tokens.access).status),
            (Some(0), 200)
        );
        rig.sim.revoke_grants();
        assert_eq!(
            (log_in(&rig).status, server.ping(&tokens.access).status),
            (Some(0), 200)
        );

        rig.sim
            .serve("personal_info", vec![json!({"id": "somebody else"})]);
        let ended = log_in(&rig);
        assert_eq!(
            (ended.status, server.ping(&tokens.access).status),
            (Some(0), 401)
        );
        assert_says(&ended.stdout, &["1 client"]);
    }
}

#[test]
fn a_first_sign_in_keeps_approvals_only_if_the_folder_held_nobodys_data() {
    for (has_history, status) in [(false, 200), (true, 401)] {
        let rig = with_application(Rig::signed_out());
        if has_history {
            rig.import_files(&[rig.write("dailysleep.csv", SCORES)]);
        }
        let server = rig.public(&[]);
        let tokens = rig.connect(&server, CLAUDE);
        assert_eq!(
            (log_in(&rig).status, server.ping(&tokens.access).status),
            (Some(0), status)
        );
    }
}

#[test]
fn the_origins_of_hosted_clients_pass_at_a_public_address_only_and_still_need_a_token() {
    let rig = Rig::signed_out();
    let (public, local) = (rig.public(&[]), rig.http(&[]));
    let header = rig.connect(&public, CLAUDE).header();
    let status = |headers: &[&str]| public.ask(&post("ping", json!({}), headers)).status;
    for origin in [
        "Origin: https://claude.ai",
        "Origin: https://claude.com",
        "Origin: https://chatgpt.com",
    ] {
        assert_eq!(
            [
                status(&[HOST, origin, &header]),
                status(&[HOST, origin]),
                local.status(&[origin])
            ],
            [200, 401, 403]
        );
    }
    assert_eq!(
        status(&[HOST, "Origin: https://claude.ai.evil.example", &header]),
        403
    );
}
