//! What is asked of Oura: how much at once, what is remembered, and what the sandbox needs.

use oura_testing::documents::{dates, steady_beats, week};
use oura_testing::{Rig, assert_says, column, data, notes};
use serde_json::json;

use crate::rig::Executable;

#[test]
fn windows_are_fetched_side_by_side_and_never_more_than_ten() {
    let rig = Rig::new();
    rig.sim
        .serve("heartrate", steady_beats("2026-01-01T00:00:00Z", 1));
    rig.sim.change(|oura| oura.latency_ms = 400);
    let mut server = rig.server();
    let quarter =
        json!({"start_datetime": "2026-01-01", "end_datetime": "2026-03-31", "aggregate": "day"});
    for id in [
        server.begin("get_heart_rate", quarter),
        server.begin("get_daily_summary", week()),
    ] {
        server.outcome(id).unwrap();
    }
    let seen = rig.sim.seen("");
    assert_eq!(seen.iter().map(|seen| seen.in_flight).max(), Some(10));
    assert!(seen.iter().all(|seen| {
        seen.user_agent
            .as_ref()
            .unwrap()
            .starts_with("oura-mcp-server/")
    }));
}

#[test]
fn identical_requests_are_shared_and_remembered_unless_the_cache_is_off() {
    for (seconds, requests) in [(300, 1), (0, 4)] {
        let rig = Rig::new().with("OURA_MCP_CACHE_SECONDS", seconds);
        rig.sim.change(|oura| oura.latency_ms = 200);
        let mut server = rig.server();
        let together = [(); 3]
            .map(|()| server.begin("get_daily_sleep", week()))
            .map(|id| server.outcome(id).unwrap());
        assert_eq!(together, [(); 3].map(|()| together[0].clone()));
        assert_eq!(server.call("get_daily_sleep", week()), together[0]);
        assert_eq!(rig.sim.seen("daily_sleep").len(), requests);
    }
}

#[test]
fn cancelling_one_call_does_not_fail_another_that_shares_its_request() {
    let rig = Rig::new();
    rig.sim.change(|oura| oura.latency_ms = 500);
    let mut server = rig.server();
    let first = server.begin("get_daily_sleep", week());
    assert!(rig.sim.wait_for("daily_sleep"));
    let second = server.begin("get_daily_sleep", week());
    server.notify("notifications/cancelled", json!({"requestId": first}));
    assert_ne!(server.outcome(second).unwrap()["count"], 0);
}

#[test]
fn reading_data_writes_nothing_to_disk() {
    let rig = Rig::new().with("TMPDIR", ".");
    assert_eq!(rig.server().call("get_daily_summary", week())["count"], 7);
    let names = |folder| {
        std::fs::read_dir(folder)
            .unwrap()
            .map(|entry| entry.unwrap().file_name())
            .collect::<Vec<_>>()
    };
    assert_eq!(names(rig.home().to_owned()), [".oura-mcp-server"]);
    assert_eq!(names(rig.folder()), ["session.json"]);
}

#[test]
fn a_long_call_reports_growing_progress_when_asked_to() {
    let rig = Rig::new();
    rig.sim
        .change(|oura| (oura.latency_ms, oura.page_size) = (150, 2));
    let mut server = rig.server();
    let params =
        json!({"name": "get_daily_sleep", "arguments": week(), "_meta": {"progressToken": "mine"}});
    server.request("tools/call", params);
    assert!(
        server
            .inbox
            .iter()
            .all(|note| note["method"] == "notifications/progress"
                && note["params"]["progressToken"] == "mine")
    );
    let figures: Vec<f64> = server
        .inbox
        .drain(..)
        .map(|note| note["params"]["progress"].as_f64().unwrap())
        .collect();
    assert!(
        figures.len() > 1 && figures.is_sorted_by(|a, b| a < b),
        "{figures:?}"
    );

    server.call("get_daily_readiness", week());
    assert!(server.inbox.is_empty());
}

#[test]
fn the_sandbox_needs_no_sign_in_and_its_oddities_are_handled() {
    let rig = Rig::signed_out().with("OURA_MCP_SANDBOX", "Yes");
    let mut server = rig.server();
    let reply = server.call("get_daily_sleep", dates("2026-03-02", "2026-03-04"));
    assert_eq!(
        (column(&reply, "day"), &reply["source"]),
        (
            json!(["2026-03-02", "2026-03-03", "2026-03-04"]),
            &json!("sandbox")
        )
    );
    assert_says(&notes(&reply), &["sandbox"]);
    assert_eq!(
        column(&server.call("get_vo2_max", week()), "day"),
        json!(vec!["2021-01-01"; 7])
    );
    assert_eq!(server.call("get_daily_summary", week())["count"], 7);
    assert_eq!(server.call("get_ring_battery_level", json!({}))["count"], 1);
    assert_eq!(
        server.call("get_heart_rate", json!({"aggregate": "day"}))["count"],
        1
    );
    assert_eq!(
        server.call("check_auth_status", json!({}))["mode"],
        "sandbox"
    );
    assert_says(
        &server.fail("get_personal_info", json!({})),
        &["sandbox has no"],
    );
    let by_id = json!({"data_type": "daily_sleep", "document_id": data(&reply)[0]["id"]});
    assert_says(&server.fail("get_document", by_id), &["sandbox has no"]);
    assert!(
        rig.sim
            .seen("")
            .iter()
            .all(|seen| seen.path.starts_with("/v2/sandbox/"))
    );

    let whole = server.call(
        "get_daily_cardiovascular_age",
        dates("2026-01-01", "2026-01-20"),
    );
    let cut = Rig::signed_out()
        .with("OURA_MCP_SOURCE", "sandbox")
        .with("OURA_MCP_MAX_REPLY_TOKENS", 500);
    assert_eq!(
        cut.all_rows(
            "get_daily_cardiovascular_age",
            dates("2026-01-01", "2026-01-20")
        ),
        data(&whole)
    );
}
