//! Life on the internet: floods, shares, and what the log says.

use oura_sim::{Failure, Fault};
use oura_testing::Rig;
use serde_json::json;

use super::{CHATGPT, CLAUDE, Form, HOST, Owner};
use crate::rig::Executable;
use crate::rig::http::{Connection, allow_many_files, post};

#[test]
fn strangers_wait_for_no_lock_and_write_nothing() {
    let rig = Rig::signed_out();
    let server = rig.public(&[]);
    let tokens = rig.connect(&server, CLAUDE);
    rig.pair();
    let modified = || rig.grants_file().metadata().unwrap().modified().unwrap();
    let before = modified();
    let lock = std::fs::File::open(rig.folder().join("grants.lock")).unwrap();
    lock.lock().unwrap();

    let forged = tokens.refresh.replace(".1.", ".7.");
    let statuses = [
        server.register(&["http://localhost/"]),
        server.submit(
            "/authorize",
            &Form::authorization(CLAUDE).and("pairing_code", "AAAA-AAAA-AAAA"),
        ),
        server.submit("/token", &Form::exchange(CLAUDE, "wrong")),
        server.submit("/token", &Form::renewal(CLAUDE, &forged)),
        server.submit("/revoke", &Form::of(&[("token", &forged)])),
        server.ping(&forged),
        server.ping(&tokens.access),
    ];
    assert_eq!(
        statuses.map(|response| response.status),
        [201, 400, 400, 400, 200, 401, 200]
    );
    assert_eq!(modified(), before);
}

#[test]
fn one_client_cannot_take_every_place() {
    allow_many_files();
    let rig = Rig::new().with("OURA_MCP_CALL_SECONDS", 3600);
    rig.sim
        .add_fault(Fault::always("daily_sleep", Failure::Stall));
    let server = rig.public(&[]);
    let (greedy, other) = (rig.connect(&server, CLAUDE), rig.connect(&server, CHATGPT));
    let stalled = json!({"name": "get_daily_sleep", "_meta": {"progressToken": 1}});
    let stalled = post("tools/call", stalled, &[HOST, &greedy.header()]);
    let mut running: Vec<Connection> = (0..64).map(|_| server.begin(&stalled)).collect();
    assert!(
        running
            .iter_mut()
            .all(|call| call.receive_head().status == 200)
    );

    let refused = server.ping(&server.renew(CLAUDE, &greedy).tokens().access);
    assert_eq!(
        (refused.status, refused.header("retry-after")),
        (429, Some("1"))
    );
    assert_eq!(server.ping(&other.access).status, 200);
    drop(running);
    assert!((0..10_000).any(|_| server.ping(&greedy.access).status == 200));
}

#[test]
fn a_flood_of_connections_closes_neither_the_owners_idle_ones_nor_a_renewal() {
    allow_many_files();
    let rig = Rig::signed_out();
    let server = rig.public(&[]);
    let tokens = rig.connect(&server, CLAUDE);
    let ping = post("ping", json!({}), &[HOST, &tokens.header()]);
    let approval = Form::authorization(CLAUDE)
        .and("pairing_code", &rig.pair())
        .posted_to("/authorize");
    let mut idle = [
        &ping,
        &approval,
        &Form::renewal(CLAUDE, &tokens.refresh).posted_to("/token"),
    ]
    .map(|each| server.begin(each));
    let [_, _, renewed] = idle.each_mut().map(Connection::receive);
    let lock = std::fs::File::open(rig.folder().join("grants.lock")).unwrap();
    lock.lock().unwrap();
    let mut renewal =
        server.begin(&Form::renewal(CLAUDE, &renewed.tokens().refresh).posted_to("/token"));
    assert_eq!(server.get("/healthz").status, 200);

    let mut flood: Vec<Connection> = Vec::new();
    for _ in 0..8 {
        flood.extend((0..70).map(|_| server.connect()));
        // Its answer shows that all before it have been taken in.
        assert_eq!(server.get("/healthz").status, 200);
    }
    drop(lock);
    renewal.receive().tokens();
    for mut connection in idle {
        connection.send(&ping).unwrap();
        assert_eq!(connection.receive().status, 200);
    }
    assert_eq!(flood.remove(0).until_closed(), "");
}

#[cfg(unix)]
#[test]
fn the_log_has_each_approval_and_revocation_a_count_of_refusals_and_no_secret() {
    let rig = Rig::signed_out();
    let server = rig.public(&[]);
    let code = rig.approve(&server, CLAUDE);
    let tokens = server
        .submit("/token", &Form::exchange(CLAUDE, &code))
        .tokens();
    server.submit("/token", &Form::exchange(CLAUDE, &code));
    let given_up = rig.connect(&server, CHATGPT);
    server.submit("/revoke", &Form::of(&[("token", &given_up.refresh)]));
    rig.connect(&server, CLAUDE);
    rig.run(&["disconnect", "--all"]);
    for _ in 0..200 {
        server.ping("sim-secret");
        server.submit(
            "/authorize",
            &Form::authorization(CLAUDE).and("pairing_code", "ZZZZ-ZZZZ-ZZZZ"),
        );
    }
    server.process.signal(rustix::process::Signal::TERM);
    let log = server.process.wait().stderr;
    let phrases = [
        "client=\"ChatGPT\"",
        "used twice",
        "gave it up",
        "was disconnected",
        "199 for no valid token",
    ];
    oura_testing::assert_says(&log, &phrases);
    assert_eq!(
        [
            log.matches("approved a").count(),
            log.matches("revoked a").count()
        ],
        [3, 3],
        "{log}"
    );
    assert!(log.lines().count() <= 13 && !log.contains("ZZZZ"), "{log}");
    assert!(
        [&code, &tokens.access, &tokens.refresh]
            .iter()
            .all(|secret| !log.contains(&secret[secret.len() - 20..]))
    );
}
