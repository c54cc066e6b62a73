//! Oura failing: retries are bounded, errors are short, and nothing passes for an answer that is
//! not one.

use std::time::Duration;

use oura_sim::{Failure, Fault};
use oura_testing::documents::{dates, week};
use oura_testing::{Rig, assert_says};
use serde_json::json;

use crate::rig::Executable;

#[test]
fn one_failure_on_page_nine_costs_one_request() {
    let range = dates("2026-01-01", "2026-01-31");
    let expected = Rig::new().call("get_daily_stress", range.clone());
    for failure in [
        Failure::Status(500),
        Failure::Html(502),
        Failure::Html(200),
        Failure::Drop,
        Failure::RateLimit(0),
    ] {
        let rig = Rig::new();
        rig.sim.change(|oura| oura.page_size = 3);
        rig.sim
            .add_fault(Fault::once("daily_stress", failure.clone()).after(8));
        assert_eq!(
            rig.call("get_daily_stress", range.clone()),
            expected,
            "{failure:?}"
        );
        assert_eq!(rig.sim.seen("daily_stress").len(), 13 + 1, "{failure:?}");
    }
}

#[test]
fn a_lasting_failure_is_a_short_error_after_a_bounded_number_of_requests() {
    let ok = |body: &str| Failure::Reply(200, body.to_owned());
    let cases = [
        (Failure::Status(500), "failing (500)", 4),
        (Failure::Html(502), "failing (502)", 4),
        (Failure::Html(200), "unusable", 4),
        (ok("{}"), "unusable", 4),
        (ok("[[]]"), "unusable", 4),
        (ok(r#"{"data":null}"#), "unusable", 4),
        (ok(r#"{"data":[{"id":"a"}]}"#), "no readable date", 1),
        (ok(r#"{"data":[7]}"#), "not a JSON object", 1),
        (ok(r#"{"data":[],"next_token":"again"}"#), "loop", 2),
        (Failure::Loop, "loop", 2),
        (Failure::Drop, "could not be reached", 4),
        (Failure::Flood, "too large", 1),
        (Failure::RateLimit(60), "Wait 60 seconds", 1),
        (Failure::Status(404), "404", 1),
        (
            Failure::Reply(422, r#"{"detail":[{"msg":"bad date"}]}"#.to_owned()),
            "bad date",
            1,
        ),
        (
            Failure::Reply(400, json!({"detail": "x".repeat(9000)}).to_string()),
            "400",
            1,
        ),
    ];
    std::thread::scope(|scope| {
        for (failure, phrase, requests) in cases {
            scope.spawn(move || {
                let rig = Rig::new();
                rig.sim
                    .add_fault(Fault::always("daily_sleep", failure.clone()));
                let mut server = rig.server();
                let error = server.fail("get_daily_sleep", week());
                assert_says(&error, &[phrase]);
                assert!(!error.contains("<p>"), "{error}");
                assert_eq!(rig.sim.seen("daily_sleep").len(), requests, "{failure:?}");

                rig.sim.change(|oura| oura.faults.clear());
                assert_ne!(
                    server.call("get_daily_sleep", week())["count"],
                    0,
                    "the failure was cached"
                );
            });
        }
    });
}

#[test]
fn a_short_rate_limit_is_sat_out() {
    let rig = Rig::new();
    rig.sim
        .add_fault(Fault::once("daily_sleep", Failure::RateLimit(1)));
    assert_ne!(rig.call("get_daily_sleep", week())["count"], 0);
    let seen = rig.sim.seen("daily_sleep");
    assert!(seen.len() == 2 && seen[1].at - seen[0].at >= Duration::from_secs(1));
}

#[test]
fn a_silent_route_times_out_while_the_others_answer() {
    let rig = Rig::new().with("OURA_MCP_CALL_SECONDS", 9);
    rig.sim
        .add_fault(Fault::always("daily_stress", Failure::Stall));
    let reply = rig.call("get_daily_summary", week());
    assert_says(
        reply["unavailable"]["daily_stress"].as_str().unwrap(),
        &["did not answer in time"],
    );
    assert_eq!(reply["count"], 7);
}

#[test]
fn an_empty_object_is_no_document() {
    let rig = Rig::new();
    rig.sim.add_fault(Fault::always(
        "personal_info",
        Failure::Reply(200, "{}".to_owned()),
    ));
    assert_says(&rig.fail("get_personal_info", json!({})), &["unusable"]);
}

#[test]
fn a_token_that_oura_echoes_is_blanked_out() {
    let rig = Rig::new();
    let detail = format!(
        "bad header: Bearer {}",
        rig.session().unwrap()["access_token"].as_str().unwrap()
    );
    rig.sim.add_fault(Fault::always(
        "daily_sleep",
        Failure::Reply(400, json!({"detail": detail}).to_string()),
    ));
    assert_says(&rig.fail("get_daily_sleep", week()), &["Bearer [token]"]);
}
