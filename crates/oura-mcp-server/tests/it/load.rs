//! Heavy work stops when it should, and keeps nothing else waiting. Each test asserts an order of
//! events, and the benchmark has the times.

use std::process::Stdio;

use oura_testing::documents::week;
use oura_testing::{Rig, assert_says};
use serde_json::{Value, json};

use crate::rig::{Executable, Server};

const ENDLESS: &str =
    "WITH RECURSIVE c(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM c) SELECT count(*) FROM c";

fn has_answered(server: &Server, id: u64) -> bool {
    server.inbox.iter().any(|message| message["id"] == id)
}

/// A query that computes `step` 4,096 times without one jump, on the longest texts that it may
/// have.
fn straight_line(texts: &str, step: &str) -> String {
    let mut sql = format!(
        "WITH t(a, b) AS MATERIALIZED (SELECT {texts}), s0(x) AS NOT MATERIALIZED (SELECT {step} FROM t)"
    );
    for level in 1..=6 {
        sql += &format!(
            ", s{level}(x) AS NOT MATERIALIZED (SELECT x + x + x + x FROM s{})",
            level - 1
        );
    }
    sql + " SELECT x FROM s6"
}

#[test]
fn a_query_that_sqlite_could_not_interrupt_gets_only_short_texts() {
    let mut server = Rig::signed_out().server();
    let texts = |length: usize| {
        format!(
            "replace(hex(zeroblob({length})), '0', 'a'), replace(hex(zeroblob({length} / 2)), '0', 'a') || 'b'"
        )
    };
    for step in [
        "instr(a, b)",
        "length(replace(a, b, ''))",
        "a LIKE '%aaaaaaaab'",
        "length(unhex(a, b))",
        "length(json_quote(a))",
    ] {
        let refusal = server.fail(
            "query_sql",
            json!({"sql": straight_line(&texts(30_000), step)}),
        );
        assert_says(&refusal, &["very many steps"]);
        assert_eq!(
            server.call("query_sql", json!({"sql": straight_line(&texts(10), step)}))["truncated"],
            false
        );
    }
    let ordinary = format!(
        "WITH t(a, b) AS (SELECT {}) SELECT instr(a, 'b') + (a LIKE '%b%'), length(a) FROM t",
        texts(45_000)
    );
    assert_eq!(
        server.call("query_sql", json!({"sql": ordinary}))["rows"],
        json!([[0, 90_000]])
    );
}

#[test]
fn a_query_waits_neither_for_downloads_nor_for_other_queries() {
    let rig = Rig::new();
    rig.sim.change(|oura| oura.latency_ms = 8_000);
    let mut server = rig.server();
    let mut slow = vec![server.begin(
        "query_sql",
        json!({"sql": "SELECT count(*) FROM heart_rate"}),
    )];
    assert!(rig.sim.wait_for("heartrate"));
    slow.extend((0..6).map(|_| server.begin("query_sql", json!({"sql": ENDLESS}))));
    assert_eq!(
        server.call("query_sql", json!({"sql": "SELECT 1"}))["rows"],
        json!([[1]])
    );
    assert!(!slow.iter().any(|id| has_answered(&server, *id)));
}

#[test]
fn a_query_does_not_fail_for_the_memory_that_another_takes() {
    let mut server = Rig::signed_out().server();
    let sql = "WITH RECURSIVE c(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM c LIMIT 1500),
        sorted AS MATERIALIZED (SELECT zeroblob(90000) || n FROM c), slow(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM slow LIMIT 300000)
        SELECT (SELECT count(*) FROM sorted), (SELECT count(*) FROM slow)";
    for id in [(); 3].map(|()| server.begin("query_sql", json!({"sql": sql}))) {
        assert_eq!(
            server.outcome(id).unwrap()["rows"],
            json!([[1500, 300_000]])
        );
    }
}

#[test]
fn a_query_that_waits_for_memory_holds_up_no_other() {
    let rig = Rig::signed_out().with("OURA_MCP_LOG", "debug");
    let mut server = rig.server();
    let endless = server.begin("query_sql", json!({"sql": ENDLESS}));
    let greedy = ENDLESS.replace("count(*) FROM c", "zeroblob(90000) || n FROM c ORDER BY 1");
    let greedy = server.begin("query_sql", json!({"sql": greedy}));
    while !server
        .process
        .read_warning()
        .unwrap()
        .contains("out of memory")
    {}
    assert_eq!(
        server.call("query_sql", json!({"sql": "SELECT 1"}))["rows"],
        json!([[1]])
    );
    assert!(!has_answered(&server, endless));
    server.notify("notifications/cancelled", json!({"requestId": endless}));
    assert_says(&server.outcome(greedy).unwrap_err(), &["MiB of memory"]);
}

#[test]
fn csv_ends_when_its_reader_has_had_enough() {
    let rig = Rig::signed_out();
    let sql = format!("sql={}", ENDLESS.replace("count(*)", "n"));
    let mut command = rig.command(
        &crate::rig::executable(),
        &["call", "query_sql", &sql, "--format", "csv"],
    );
    let mut child = command
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    drop(child.stdout.take());
    let ended = child.wait_with_output().unwrap();
    assert!(ended.status.success());
    assert_says(
        &String::from_utf8(ended.stderr).unwrap(),
        &["no longer being read"],
    );
}

#[test]
fn comments_and_empty_statements_may_come_before_a_query() {
    let reply = Rig::signed_out().server().call(
        "query_sql",
        json!({"sql": "-- one\n; /* two; */ ;\nSELECT 1"}),
    );
    assert_eq!(reply["rows"], json!([[1]]));
}

/// Each on ten nights of 2025, so that all are tested.
fn many_tags(count: i64) -> Vec<Value> {
    let tag = |index: i64| {
        let day = oura_core::shift(
            jiff::civil::date(2025, 1, 1),
            (index / 10 * 7 + index % 10 * 31) % 365,
        );
        json!({"id": format!("t{index}"), "start_day": day, "tag_type_code": "custom", "custom_name": format!("habit{}x", index / 10)})
    };
    (0..10 * count).map(tag).collect()
}

#[test]
fn a_list_overtakes_heavy_analyses_and_they_stop_at_their_deadline() {
    let rig = Rig::new().with("OURA_MCP_CALL_SECONDS", 3);
    rig.sim.serve("enhanced_tag", many_tags(1_000));
    let mut server = rig.server();
    let drivers = json!({"metric": "hrv", "start_date": "2025-01-01", "end_date": "2025-12-31"});
    let heavy: Vec<u64> = (0..64)
        .map(|_| server.begin("find_drivers", drivers.clone()))
        .collect();
    assert!(rig.sim.wait_for("enhanced_tag"));
    assert_eq!(server.call("get_daily_sleep", week())["count"], 7);
    assert!(!heavy.iter().any(|id| has_answered(&server, *id)));

    let refusals: Vec<String> = heavy
        .into_iter()
        .filter_map(|id| server.outcome(id).err())
        .collect();
    assert!(
        !refusals.is_empty() && refusals.iter().all(|refusal| refusal.contains("time")),
        "{refusals:?}"
    );
}

#[test]
fn a_line_over_the_limit_is_refused_and_the_next_is_answered() {
    let mut server = Rig::signed_out().server();
    let zeros = "0,".repeat(600_000);
    let call = format!(
        r#""jsonrpc":"2.0","method":"tools/call","params":{{"id":7,"arguments":[{zeros}0]}}"#
    );
    server
        .process
        .write_line(&format!(r#"{{"id":900,{call}}}"#));
    server
        .process
        .write_line(&format!(r#"{{{call},"id":901}}"#));
    server.process.write_line(&zeros.repeat(15));
    for id in [900, 901] {
        let error = server.receive(id)["error"].take();
        assert_eq!(error["code"], -32600);
        assert_says(
            error["message"].as_str().unwrap(),
            &["at most 1048576 bytes"],
        );
    }
    assert_eq!(
        server.call("query_sql", json!({"sql": "SELECT 1"}))["rows"],
        json!([[1]])
    );
    let [without_id] = &server.inbox[..] else {
        panic!("{:?}", server.inbox)
    };
    assert_eq!(
        (&without_id["id"], &without_id["error"]["code"]),
        (&Value::Null, &json!(-32600))
    );
}
