//! A sign-in and an export as one history.

use jiff::civil::{Date, date};
use jiff::tz::TimeZone;
use oura_core::shift;
use oura_sim::Wearer;
use oura_testing::history::chance;
use oura_testing::{Rig, assert_says};
use serde_json::{Value, json};

const FIRST: Date = date(2025, 10, 1);
const LAST: Date = date(2025, 11, 20);
const ZONES: [&str; 4] = [
    "UTC",
    "America/Los_Angeles",
    "Asia/Kathmandu",
    "Pacific/Kiritimati",
];

fn wearer(zone: &str, first: Date, last: Date, hour: i8) -> Wearer {
    let home = TimeZone::get(zone).unwrap();
    let now = home.to_timestamp(last.at(hour, 30, 0, 0)).unwrap();
    Wearer::new(3, home, now).since(first)
}

/// Signed in to an account whose data begins on `first`.
fn signed_in(zone: &str, first: Date) -> Rig {
    let rig = Rig::as_wearer(wearer(zone, first, shift(LAST, 1), 12));
    rig.with("OURA_MCP_TIMEZONE", zone)
        .with("OURA_MCP_MAX_REPLY_TOKENS", 5_000_000)
}

fn with_export(rig: Rig, last: Date, hour: i8) -> Rig {
    wearer(rig.zone(), FIRST, last, hour)
        .write_export(rig.home(), Default::default())
        .unwrap();
    rig.import_files(&["App Data"]);
    rig
}

fn whole(mut arguments: Value) -> Value {
    (arguments["start_date"], arguments["end_date"]) = (json!(FIRST), json!(LAST));
    arguments
}

fn pulse() -> Value {
    json!({"start_datetime": FIRST, "end_datetime": LAST, "aggregate": "day"})
}

/// The figures of several answers, without what they say of their source.
fn answers(rig: &Rig) -> Vec<String> {
    let tools = rig.tools();
    let calls = [
        ("get_heart_rate", pulse(), "data"),
        ("get_daily_summary", whole(json!({})), "data"),
        ("get_enhanced_tags", whole(json!({})), "count"),
        (
            "get_metrics",
            whole(json!({"metrics": "hrv,steps,total_sleep,workout_min,naps"})),
            "rows",
        ),
        (
            "analyze_effect",
            whole(json!({"factor": "workout"})),
            "findings",
        ),
        (
            "query_sql",
            whole(json!({"sql": "SELECT day, count(*), sum(bpm) FROM heart_rate GROUP BY 1"})),
            "rows",
        ),
    ];
    // An export writes 54.0 as 54.
    let figures = calls.map(|(tool, arguments, field)| {
        tools.call(tool, arguments)[field]
            .to_string()
            .replace(".0,", ",")
            .replace(".0}", "}")
    });
    figures.into()
}

fn fail_with(rig: &Rig, path: &str, status: u16) {
    rig.sim.add_fault(
        serde_json::from_value(json!({"path": path, "failure": {"status": status}})).unwrap(),
    );
}

#[test]
fn together_they_answer_as_the_api_alone_wherever_the_export_ends_and_the_api_begins() {
    for (case, zone) in (0..6).zip(ZONES.into_iter().cycle()) {
        let end = shift(FIRST, 12 + (40.0 * chance(1, case)) as i64).min(LAST);
        let hour = (24.0 * chance(2, case)) as i8;
        let alone = answers(&signed_in(zone, FIRST));
        let together = with_export(signed_in(zone, FIRST), end, hour);
        let before = together.history();
        assert_eq!(answers(&together), alone, "{zone}, to {end} at {hour}");
        assert!(together.history() == before);
    }
}

#[test]
fn long_pulse_is_not_asked_of_the_api_and_the_reply_says_which_days_came_from_where() {
    let rig = with_export(signed_in("UTC", FIRST), shift(LAST, -7), 12);
    let reply = rig.call(
        "get_heart_rate",
        json!({"start_datetime": shift(FIRST, 5), "end_datetime": LAST, "aggregate": "day"}),
    );
    let expected = json!([
        {"source": "export", "start_date": shift(FIRST, 5), "end_date": shift(LAST, -8)},
        {"source": "api", "start_date": shift(LAST, -7), "end_date": LAST},
    ]);
    assert_eq!(reply["sources"], expected);
    let earliest = rig
        .sim
        .seen("heartrate")
        .iter()
        .map(|seen| seen.params["start_datetime"].clone())
        .min();
    assert!(earliest.unwrap().starts_with("2025-11-12T23:59:59"));
    insta::assert_snapshot!(reply["notes"][0].as_str().unwrap());

    for (rig, days) in [
        (rig, 5),
        (
            with_export(signed_in("UTC", FIRST), LAST, 12).with("OURA_MCP_SOURCE", "api"),
            30,
        ),
    ] {
        let reply = rig.call("get_heart_rate", json!({"start_datetime": shift(FIRST, 5), "end_datetime": shift(FIRST, 5 + days), "aggregate": "day"}));
        assert_eq!(
            json!([reply["source"], reply["sources"]]),
            json!(["api", null])
        );
    }
}

#[test]
fn the_export_has_the_days_before_the_api_begins_but_no_tag_that_was_deleted() {
    let metrics = || whole(json!({"metrics": "hrv,steps,workout_min"}));
    let alone = signed_in("UTC", FIRST);
    let late = with_export(signed_in("UTC", shift(FIRST, 25)), shift(LAST, -10), 12);
    let reply = late.call("get_metrics", metrics());
    let hrv = |reply: &Value| {
        let mut nights = Vec::from_iter(
            reply["rows"]
                .as_array()
                .unwrap()
                .iter()
                .map(|row| row[1].as_f64()),
        );
        // A wearer who begins later did not live the evenings before their first nights.
        nights.drain(25..28);
        nights
    };
    assert_eq!(hrv(&reply), hrv(&alone.call("get_metrics", metrics())));
    assert_eq!(
        json!([
            reply["sources"][0]["source"],
            reply["sources"][0]["start_date"],
            reply["sources"][1]["end_date"]
        ]),
        json!(["export", FIRST, LAST])
    );

    let tags = |rig: &Rig| {
        rig.call("get_enhanced_tags", whole(json!({})))["count"]
            .as_u64()
            .unwrap()
    };
    let rig = with_export(signed_in("UTC", FIRST), LAST, 12);
    assert!(tags(&rig) > 0);
    rig.sim.serve("enhanced_tag", Vec::new());
    assert_eq!(tags(&rig), 0);
}

#[test]
fn a_lapsed_member_gets_the_exports_answers_and_no_old_night_as_last_night() {
    let rig = with_export(signed_in("UTC", FIRST), LAST, 12);
    fail_with(&rig, "usercollection", 403);
    let review = rig.call("review_period", json!({}));
    assert_eq!(
        json!([review["source"], review["args"]["end_date"]]),
        json!(["export", LAST])
    );
    insta::assert_snapshot!(review["notes"][1].as_str().unwrap());
    assert_eq!(
        rig.call("get_daily_sleep", whole(json!({})))["source"],
        "export"
    );
    for tool in ["get_recovery_status", "get_daily_sleep"] {
        assert_says(&rig.fail(tool, json!({})), &["403", "ends on 2025-11-20"]);
    }
}

#[test]
fn a_route_that_is_refused_is_the_exports_and_unknown_after_its_end() {
    let rig = with_export(signed_in("UTC", FIRST), shift(LAST, -10), 12);
    fail_with(&rig, "workout", 400);
    let reply = rig.call("get_metrics", whole(json!({"metrics": "workout_min,hrv"})));
    let rows = reply["rows"].as_array().unwrap();
    assert!(rows[5..35].iter().all(|row| row[1].is_number()), "{reply}");
    assert!(
        rows[42..].iter().all(|row| row[1].is_null())
            && rows[42..].iter().any(|row| row[2].is_number())
    );
    assert_eq!(reply["sources"].as_array().unwrap().len(), 2);
}

#[test]
fn a_night_that_the_api_refuses_is_unknown_and_a_query_keeps_the_apis_days() {
    let rig = with_export(signed_in("UTC", FIRST), shift(LAST, -10), 12);
    fail_with(&rig, "tag", 403);
    fail_with(&rig, "enhanced_tag", 403);
    for columns in ["count(*)", "count(steps)"] {
        let sql = format!(
            "SELECT {columns} FROM days LEFT JOIN tags USING (day) WHERE day BETWEEN '2025-11-16' AND '{LAST}'"
        );
        assert_says(&rig.fail("query_sql", json!({"sql": sql})), &["403"]);
    }
    fail_with(&rig, "sleep", 400);
    let week = json!({"start_date": shift(LAST, -4), "end_date": LAST, "metrics": "hrv,steps"});
    insta::assert_snapshot!(format!(
        "{}\n{}",
        rig.call("get_recovery_status", json!({"date": LAST}))["summary"],
        rig.call("compare_periods", week)["notes"]
    ));
}

#[test]
fn a_page_that_ends_within_a_day_names_the_source_of_its_rows() {
    let rig = with_export(signed_in("UTC", FIRST), shift(LAST, -10), 12)
        .with("OURA_MCP_MAX_REPLY_TOKENS", 2000);
    let reply = rig.call(
        "get_heart_rate",
        json!({"start_datetime": shift(FIRST, 5), "end_datetime": LAST}),
    );
    assert_eq!(
        json!([reply["truncated"], reply["source"]]),
        json!([true, "export"])
    );
}

#[test]
fn another_persons_export_lends_nothing() {
    let first = shift(FIRST, 15);
    let rig = signed_in("UTC", first);
    let alone = answers(&rig);
    Wearer::new(4, TimeZone::UTC, "2025-11-15T12:00:00Z".parse().unwrap())
        .since(FIRST)
        .write_export(rig.home(), Default::default())
        .unwrap();
    rig.import_files(&["App Data"]);
    assert_eq!(answers(&rig), alone);
    let reply = rig.call("get_heart_rate", pulse());
    assert_eq!(
        json!([reply["source"], reply["sources"]]),
        json!(["api", null])
    );
    insta::assert_snapshot!(reply["notes"][0].as_str().unwrap());

    fail_with(&rig, "workout", 400);
    assert_says(&rig.fail("get_workouts", whole(json!({}))), &["400"]);
}
