//! Slips of type are forgiven, and anything else is an error that names the argument.

use jiff::ToSpan;
use oura_testing::documents::{dates, day};
use oura_testing::{Rig, assert_says, notes};
use serde_json::{Value, json};

use crate::rig::Executable;

#[test]
fn bad_arguments_are_named_and_cause_no_request() {
    let rig = Rig::new();
    let mut server = rig.server();
    let by_id = |id: &str| json!({"data_type": "sleep", "document_id": id});
    let mut cases: Vec<(&str, Value, &[&str])> = vec![
        (
            "get_daily_sleep",
            json!({"start": "2026-01-01"}),
            &["`start`", "start_date, end_date, next_token"],
        ),
        ("get_personal_info", json!({"id": 1}), &["`id`"]),
        (
            "get_daily_sleep",
            json!({"start_date": "01/02/2026"}),
            &["`start_date`", "ambiguous", "YYYY-MM-DD"],
        ),
        (
            "get_daily_sleep",
            json!({"end_date": "2026-02-30"}),
            &["`end_date`"],
        ),
        (
            "get_daily_sleep",
            json!({"start_date": ["2026-01-01"]}),
            &["`start_date`", "a string"],
        ),
        (
            "get_daily_sleep",
            json!({"start_date": "\u{1b}[2J".repeat(5000)}),
            &["`start_date`", "\\u{1b}"],
        ),
        (
            "get_daily_sleep",
            dates("2026-03-02", "2026-03-01"),
            &["`start_date`", "after `end_date`"],
        ),
        (
            "get_daily_sleep",
            day("0001-01-01"),
            &["`end_date`", "2015"],
        ),
        (
            "get_daily_sleep",
            day("9999-12-31"),
            &["`start_date`", "latest day"],
        ),
        (
            "get_sleep_periods",
            json!({"include_time_series": "perhaps"}),
            &["`include_time_series`", "true or false"],
        ),
        (
            "get_heart_rate",
            json!({"aggregate": "week"}),
            &["`aggregate`", "hour, day"],
        ),
        (
            "get_heart_rate",
            json!({"start_datetime": "noon"}),
            &["`start_datetime`"],
        ),
        (
            "get_heart_rate",
            json!({"start_datetime": "9999-12-31T23:59:59"}),
            &["`start_datetime`", "after"],
        ),
        (
            "get_heart_rate",
            json!({"end_datetime": "0001-01-01T00:00:00Z"}),
            &["`end_datetime`", "2015"],
        ),
        (
            "get_heart_rate",
            json!({"night": "9999-12-31"}),
            &["`night`"],
        ),
        (
            "get_document",
            json!({"data_type": "tag", "document_id": "a"}),
            &["`data_type`", "vo2_max"],
        ),
        (
            "get_document",
            json!({"data_type": "heartrate", "document_id": "a"}),
            &["`data_type`"],
        ),
        (
            "get_document",
            json!({"document_id": "a"}),
            &["`data_type` is required"],
        ),
        (
            "get_daily_slep",
            json!({}),
            &["Did you mean `get_daily_sleep`"],
        ),
    ];
    let ids = [
        "..",
        ".",
        "",
        "a/b",
        "../personal_info",
        "%2e%2e",
        "a?b=c",
        "a#b",
        "a\\b",
    ];
    cases.extend(ids.map(|id| ("get_document", by_id(id), &["`document_id`"][..])));
    for (tool, arguments, phrases) in cases {
        assert_says(&server.fail(tool, arguments), phrases);
    }
    assert_eq!(rig.sim.seen("").len(), 0);
    assert_says(
        &server.fail("get_document", by_id("unknown")),
        &["no such document"],
    );
}

#[test]
fn the_default_is_the_week_that_ends_today_and_every_kind_of_nothing_is_absent() {
    let (rig, today) = Rig::at_noon();
    let mut server = rig.server();
    let expected =
        json!({"start_date": today - 6.days(), "end_date": today, "include_time_series": false});
    for nothing in [Value::Null, json!(""), json!("null"), json!(" ")] {
        let each = json!({"start_date": nothing, "end_date": nothing, "next_token": nothing, "include_time_series": nothing});
        assert_eq!(server.call("get_sessions", each)["args"], expected);
        assert_eq!(server.call("get_sessions", nothing)["args"], expected);
    }
    let id = server.send("tools/call", json!({"name": "get_sessions"}));
    assert_eq!(server.outcome(id).unwrap()["args"], expected);
    assert_eq!(
        server.call("get_workouts", json!({"end_date": "2026-03-08"}))["args"],
        dates("2026-03-02", "2026-03-08")
    );
}

#[test]
fn values_of_the_wrong_type_are_coerced() {
    let rig = Rig::new();
    let mut server = rig.server();
    assert_eq!(
        server.call("get_heart_rate", json!({"latest": "True"}))["args"],
        json!({"latest": true})
    );
    assert_eq!(
        server.call(
            "get_workouts",
            json!({"start_date": 20_260_301, "end_date": " 2026-03-02T23:00:00-08:00"})
        )["args"],
        dates("2026-03-01", "2026-03-02")
    );
    assert_eq!(
        server.call("get_workouts", day("2026-03-01").to_string().into())["args"],
        day("2026-03-01")
    );
    let vo2 = server.call("get_vo2_max", dates("2026-03-01", "2026-03-31"))["data"][0].take();
    for data_type in ["vo2_max", "vO2_max"] {
        assert_eq!(
            server.call(
                "get_document",
                json!({"data_type": data_type, "document_id": vo2["id"]})
            ),
            vo2
        );
    }
}

#[test]
fn absurd_years_are_moved_in_with_a_note() {
    let (rig, today) = Rig::at_noon();
    let mut server = rig.server();
    let days = server.call("get_vo2_max", dates("0001-01-01", "9999-12-31"));
    assert_eq!(
        days["args"],
        json!({"start_date": "2015-01-01", "end_date": today + 1.year()})
    );
    assert_says(
        &notes(&days),
        &["start_date was moved in", "end_date was moved in"],
    );

    rig.sim.serve("heartrate", Vec::new());
    let times = server.call(
        "get_heart_rate",
        json!({"start_datetime": "0001-01-01T00:00:00", "end_datetime": "9999-12-31"}),
    );
    assert_says(
        times["args"]["start_datetime"].as_str().unwrap(),
        &["2015-01-01T00:00:00"],
    );
    assert_says(
        &notes(&times),
        &["start_datetime was moved in", "end_datetime was moved in"],
    );
}
