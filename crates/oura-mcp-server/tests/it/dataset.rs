//! What is read once serves later questions, and never changes an answer.

use oura_sim::{Failure, Fault};
use oura_testing::documents::beat;
use oura_testing::{Rig, assert_says, column, data, notes};
use serde_json::{Value, json};

use crate::rig::Executable;

fn heart_rate(start: &str, end: &str, aggregate: Option<&str>) -> (&'static str, Value) {
    (
        "get_heart_rate",
        json!({"start_datetime": start, "end_datetime": end, "aggregate": aggregate}),
    )
}

fn over(tool: &'static str, start: &str, end: &str, mut arguments: Value) -> (&'static str, Value) {
    (arguments["start_date"], arguments["end_date"]) = (start.into(), end.into());
    (tool, arguments)
}

#[test]
fn a_part_of_what_was_read_needs_no_request_and_a_wider_range_only_the_rest() {
    let rig = Rig::in_zone("Europe/Berlin");
    let mut server = rig.server();
    let mut requests = |(tool, arguments): (&str, Value)| {
        let before = rig.sim.seen("").len();
        server.call(tool, arguments);
        rig.sim.seen("").split_off(before)
    };
    assert!(!requests(heart_rate("2026-03-10", "2026-04-05", Some("day"))).is_empty());
    assert!(
        !requests(over(
            "analyze_trend",
            "2025-06-01",
            "2026-03-31",
            json!({"metrics": "hrv"})
        ))
        .is_empty()
    );
    assert!(!requests(("get_heart_rate", json!({"aggregate": "hour"}))).is_empty());
    std::thread::sleep(std::time::Duration::from_millis(1100));
    for question in [
        heart_rate("2026-03-10", "2026-04-05", Some("day")),
        heart_rate("2026-03-14T07:31:09", "2026-03-30T11:00:00", Some("hour")),
        heart_rate("2026-03-15T22:00:00", "2026-03-16T02:00:00", None),
        over(
            "query_sql",
            "2026-03-12",
            "2026-04-01",
            json!({"sql": "SELECT count(*) FROM heart_rate"}),
        ),
        over(
            "get_metrics",
            "2025-09-01",
            "2025-12-31",
            json!({"metrics": "rhr,deep_sleep_min"}),
        ),
        ("get_heart_rate", json!({"aggregate": "hour"})),
    ] {
        assert!(requests(question.clone()).is_empty(), "{question:?}");
    }
    assert_eq!(
        requests(heart_rate("2026-03-10", "2026-04-06", Some("day"))).len(),
        1
    );
}

#[test]
fn an_answer_does_not_depend_on_what_was_asked_before() {
    let questions = [
        over(
            "analyze_sleep_pattern",
            "2026-01-10",
            "2026-03-20",
            json!({}),
        ),
        over(
            "get_metrics",
            "2026-03-01",
            "2026-04-10",
            json!({"metrics": "hrv,steps,workout_min,bedtime_h"}),
        ),
        over(
            "analyze_effect",
            "2025-10-01",
            "2026-04-30",
            json!({"factor": "alcohol"}),
        ),
        over(
            "find_drivers",
            "2025-12-01",
            "2026-03-31",
            json!({"metric": "hrv"}),
        ),
        ("get_recovery_status", json!({"date": "2026-03-15"})),
        (
            "render_chart",
            json!({"kind": "night", "date": "2026-03-15"}),
        ),
        over(
            "analyze_trend",
            "2025-08-01",
            "2026-05-10",
            json!({"metrics": "rhr,readiness"}),
        ),
        heart_rate("2026-03-28T13:02:31", "2026-03-29T04:07:00", None),
        heart_rate("2026-03-26", "2026-03-31", Some("hour")),
        heart_rate("2026-03-20", "2026-04-02", Some("day")),
        heart_rate("2026-03-28T09:00:00", "2026-03-28T19:00:00", None),
    ];
    for source in ["api", "demo"] {
        let answers = |seconds: u32, order: &[usize]| {
            let rig = Rig::in_zone("Europe/Berlin").with("OURA_MCP_SOURCE", source);
            let rig = rig.with("OURA_MCP_CACHE_SECONDS", seconds);
            let (mut server, mut answers) = (rig.server(), vec![Value::Null; questions.len()]);
            for index in order {
                let (tool, arguments) = &questions[*index];
                answers[*index] = server
                    .request("tools/call", json!({"name": tool, "arguments": arguments}))["result"]
                    .take();
            }
            answers
        };
        let forwards = Vec::from_iter(0..questions.len());
        let alone = answers(0, &forwards);
        assert!(
            alone
                .iter()
                .all(|answer| answer["isError"] != true && answer["content"].is_array()),
            "{alone:?}"
        );
        assert_eq!(answers(300, &forwards), alone);
        assert_eq!(
            answers(300, &Vec::from_iter(forwards.iter().rev().copied())),
            alone
        );
    }
}

#[test]
fn nothing_is_kept_past_its_time_or_from_a_failure() {
    let rig = Rig::new().with("OURA_MCP_CACHE_SECONDS", 1);
    rig.sim.change(|oura| {
        oura.faults.push(Fault {
            times: Some(1),
            ..Fault::always("daily_sleep", Failure::Status(403))
        })
    });
    let mut server = rig.server();
    let (tool, arguments) = over(
        "get_metrics",
        "2026-03-02",
        "2026-03-02",
        json!({"metrics": "sleep_score"}),
    );
    server.fail(tool, arguments.clone());
    for score in [61, 62] {
        rig.sim.serve(
            "daily_sleep",
            vec![json!({"id": "a", "day": "2026-03-02", "score": score})],
        );
        assert_eq!(
            server.call(tool, arguments.clone())["rows"],
            json!([["2026-03-02", score]])
        );
        std::thread::sleep(std::time::Duration::from_millis(1100));
    }
}

#[test]
fn an_import_counts_from_the_next_call_although_the_file_keeps_its_size() {
    let rig = Rig::signed_out();
    let mut server = rig.server();
    for value in [61, 62] {
        let sleep = rig.write(
            "dailysleep.csv",
            format!("id;day;score\na;2024-03-02;{value}\n"),
        );
        let pulse = rig.write(
            "heartrate.csv",
            format!("timestamp;bpm;source\n2024-03-02T12:00:00Z;{value};rest\n"),
        );
        rig.import_files(&[sleep, pulse]);
        let days = json!({"start_date": "2024-03-02", "end_date": "2024-03-02"});
        let sql = "SELECT sleep_score, max_bpm FROM days JOIN heart_rate_days USING (day)";
        for _ in 0..2 {
            assert_eq!(
                server.call("query_sql", json!({"sql": sql}))["rows"],
                json!([[value, value]])
            );
            let listed = server.call("get_daily_sleep", days.clone());
            assert_eq!(
                (data(&listed).len(), column(&listed, "score")),
                (1, json!([value]))
            );
        }
    }
}

#[test]
fn what_was_read_before_a_sync_is_not_joined_with_what_is_read_after() {
    let (rig, today) = Rig::at_noon();
    let mut server = rig.server();
    let scores = |start: &str| {
        over(
            "get_metrics",
            start,
            "today",
            json!({"metrics": "sleep_score"}),
        )
    };
    let pulse = |start: &str| {
        (
            "get_heart_rate",
            json!({"start_datetime": start, "aggregate": "hour"}),
        )
    };
    let mut ask = |(tool, arguments): (&str, Value)| server.call(tool, arguments);
    let score = |back: i64| json!({"id": format!("s{back}"), "day": oura_core::shift(today, -back), "score": 70 + back});
    rig.sim.serve("daily_sleep", vec![score(1), score(2)]);
    rig.sim.serve("heartrate", Vec::new());
    ask(scores("-1d"));
    assert_eq!(ask(pulse("-3h"))["sample_count"], 0);

    let ago =
        |minutes| (jiff::Timestamp::now() - jiff::SignedDuration::from_mins(minutes)).to_string();
    rig.sim
        .serve("daily_sleep", vec![score(0), score(1), score(2)]);
    rig.sim.serve(
        "heartrate",
        [450, 330, 150, 30]
            .map(|minutes| beat(&ago(minutes), 60, "rest"))
            .into(),
    );
    assert_eq!(ask(scores("-2d"))["rows"][2], json!([today, 70]));
    assert_eq!(ask(pulse("-8h"))["sample_count"], 4);

    let days = ask((
        "query_sql",
        json!({"sql": "SELECT samples FROM heart_rate_days"}),
    ));
    assert_says(
        &notes(&days),
        &["Only part of today is in `heart_rate_days`"],
    );
}

#[test]
fn a_kept_sample_that_cannot_be_read_fails_only_the_questions_that_touch_it() {
    let rig = Rig::in_zone("UTC");
    let unreadable =
        json!({"timestamp": "2026-03-02T20:00:00+00:00", "bpm": "sixty", "source": "rest"});
    rig.sim.serve(
        "heartrate",
        vec![beat("2026-03-02T06:00:00+00:00", 55, "rest"), unreadable],
    );
    let mut server = rig.server();
    let (tool, whole_day) = heart_rate("2026-03-02", "2026-03-02", None);
    assert_eq!(data(&server.call(tool, whole_day)).len(), 2);
    let morning = server.call(
        tool,
        heart_rate("2026-03-02T05:00:00", "2026-03-02T08:00:00", Some("hour")).1,
    );
    assert_eq!(column(&morning, "max_bpm"), json!([55]));
    let evening = heart_rate("2026-03-02T19:00:00", "2026-03-02T21:00:00", Some("hour")).1;
    assert_says(&server.fail(tool, evening), &["unexpected type"]);
}

#[test]
fn a_field_that_cannot_be_read_fails_only_the_metrics_that_need_it() {
    let rig = Rig::new();
    let activity = json!({"id": "a", "day": "2026-03-02", "steps": 9000, "sedentary_time": "long", "non_wear_time": 0});
    rig.sim.serve("daily_activity", vec![activity]);
    let mut server = rig.server();
    let of = |metric: &str| {
        over(
            "get_metrics",
            "2026-03-02",
            "2026-03-02",
            json!({"metrics": metric}),
        )
        .1
    };
    assert_eq!(
        server.call("get_metrics", of("steps"))["rows"],
        json!([["2026-03-02", 9000]])
    );
    assert_says(
        &server.fail("get_metrics", of("sedentary_min")),
        &["unexpected type"],
    );
}
