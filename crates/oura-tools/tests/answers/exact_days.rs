//! A range gives exactly the documents of its days, however Oura reads the bounds.

use jiff::civil::{Date, date};
use jiff::{Timestamp, ToSpan};
use oura_sim::Bounds;
use oura_testing::documents::{dates, day, sleep};
use oura_testing::{Rig, column};
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::{Config, RngAlgorithm, TestRng, TestRunner};
use serde_json::{Value, json};

const BOUNDS: [Bounds; 4] = [
    Bounds::UtcInstant,
    Bounds::Inclusive,
    Bounds::EndExclusive,
    Bounds::StartExclusive,
];
const ZONES: [&str; 8] = [
    "UTC",
    "Europe/Istanbul",
    "America/Los_Angeles",
    "Asia/Kathmandu",
    "Pacific/Kiritimati",
    "Pacific/Pago_Pago",
    "Australia/Lord_Howe",
    "America/Santiago",
];
const DAY_TOOLS: [(&str, &str); 14] = [
    ("get_sleep_periods", "sleep"),
    ("get_workouts", "workout"),
    ("get_enhanced_tags", "enhanced_tag"),
    ("get_daily_activity", "daily_activity"),
    ("get_daily_sleep", "daily_sleep"),
    ("get_daily_readiness", "daily_readiness"),
    ("get_daily_resilience", "daily_resilience"),
    ("get_daily_spo2", "daily_spo2"),
    ("get_daily_stress", "daily_stress"),
    ("get_daily_cardiovascular_age", "daily_cardiovascular_age"),
    ("get_sleep_time", "sleep_time"),
    ("get_vo2_max", "vO2_max"),
    ("get_rest_mode_periods", "rest_mode_period"),
    ("get_sessions", "session"),
];

const WITH_SERIES: [&str; 3] = ["sleep", "daily_activity", "session"];

/// A zone, a reading of the bounds, whether the newest comes first, and a reply budget.
type World = (&'static str, Bounds, bool, u32);

fn worlds() -> impl Strategy<Value = World> {
    // The first reading is the likeliest, and the only one that depends on the zone.
    let bounds = prop_oneof![Just(BOUNDS[0]), select(&BOUNDS[..])];
    (
        select(&ZONES[..]),
        bounds,
        any::<bool>(),
        prop_oneof![1..1500u32, 1500..30_000u32],
    )
}

fn rig((zone, bounds, newest_first, budget): World, page_size: usize) -> Rig {
    let rig = Rig::in_zone(zone).with("OURA_MCP_MAX_REPLY_TOKENS", budget);
    rig.sim.change(|oura| {
        (oura.bounds, oura.newest_first, oura.omit_last_token) =
            (bounds, newest_first, newest_first);
        (oura.page_size, oura.sample_page_size) = (page_size, page_size);
    });
    rig
}

fn check<S: Strategy>(cases: u32, strategy: S, test: impl Fn(S::Value)) {
    let config = Config {
        cases,
        failure_persistence: None,
        max_shrink_iters: 20,
        ..Config::default()
    };
    let mut runner =
        TestRunner::new_with_rng(config, TestRng::deterministic_rng(RngAlgorithm::ChaCha));
    let outcome = runner.run(&strategy, |value| {
        test(value);
        Ok(())
    });
    outcome.unwrap();
}

fn sorted(documents: &[Value]) -> Vec<String> {
    let mut texts: Vec<String> = documents.iter().map(Value::to_string).collect();
    texts.sort();
    texts
}

fn assert_exact(rig: &Rig, (tool, route): (&str, &str), first: Date, last: Date) {
    let everything = rig
        .wearer
        .documents(route, first - 20.days(), last + 20.days());
    let read = |document: &Value, field: &str| {
        document[field]
            .as_str()
            .map(|text| text.parse::<Date>().unwrap())
    };
    let start = |document: &Value| {
        read(document, "day")
            .or(read(document, "start_day"))
            .unwrap()
    };
    let overlaps = |document: &&Value| {
        start(document) <= last && first <= read(document, "end_day").unwrap_or(start(document))
    };
    let expected: Vec<Value> = everything.iter().filter(overlaps).cloned().collect();
    rig.sim.serve(route, everything);

    let mut arguments = dates(&first.to_string(), &last.to_string());
    if WITH_SERIES.contains(&route) {
        arguments["include_time_series"] = true.into();
    }
    let rows = rig.all_rows(tool, arguments);
    assert_eq!(
        sorted(&rows),
        sorted(&expected),
        "{tool} from {first} to {last}"
    );
    assert!(rows.is_sorted_by_key(start));
}

#[test]
fn any_range_of_days_gives_exactly_its_documents_once_each() {
    let lengths = prop_oneof![0..3i64, 0..30i64, 85..110i64];
    check(
        64,
        (
            worlds(),
            1..60usize,
            select(&DAY_TOOLS[..]),
            0..300i64,
            lengths,
        ),
        |(world, page_size, tool, offset, length)| {
            let rig = rig(world, page_size);
            let first = date(2025, 8, 1) + offset.days();
            assert_exact(
                &rig,
                tool,
                first,
                first
                    + if WITH_SERIES.contains(&tool.1) {
                        length.min(20)
                    } else {
                        length
                    }
                    .days(),
            );
            // Every case also tries the edges of the three routes that Oura filters by a time of
            // night or evening.
            DAY_TOOLS[..3]
                .iter()
                .for_each(|tool| assert_exact(&rig, *tool, first, first + (length % 3).days()));
        },
    );
}

#[test]
fn any_window_of_time_gives_exactly_its_samples_once_each() {
    let ends = (any::<prop::sample::Index>(), any::<prop::sample::Index>());
    check(
        24,
        (worlds(), 100..600usize, 0..280i64, ends),
        |((zone, bounds, newest_first, budget), page_size, offset, (a, b))| {
            let rig = rig((zone, bounds, newest_first, budget + 6000), page_size);
            let begin =
                "2025-08-20T00:00:00Z".parse::<Timestamp>().unwrap() + (offset * 24).hours();
            let everything = rig.wearer.samples("heartrate", begin, begin + 60.hours());
            let time = |row: &Value| {
                row["timestamp"]
                    .as_str()
                    .unwrap()
                    .parse::<Timestamp>()
                    .unwrap()
            };
            // Both ends lie exactly on a sample, where the readings of the bounds differ.
            let (a, b) = (time(a.get(&everything)), time(b.get(&everything)));
            let (start, end) = (a.min(b), a.max(b));
            let expected: Vec<Value> = everything
                .iter()
                .filter(|row| (start..=end).contains(&time(row)))
                .cloned()
                .collect();
            rig.sim.serve("heartrate", everything);

            let mut arguments = json!({"start_datetime": start, "end_datetime": end});
            let rows = rig.all_rows("get_heart_rate", arguments.clone());
            assert_eq!(sorted(&rows), sorted(&expected));
            assert!(rows.is_sorted_by_key(time));

            arguments["aggregate"] = "hour".into();
            let hours = rig
                .with("OURA_MCP_MAX_REPLY_TOKENS", budget / 8 + 700)
                .all_rows("get_heart_rate", arguments);
            let starts: Vec<Timestamp> = hours
                .iter()
                .map(|row| row["start"].as_str().unwrap().parse().unwrap())
                .collect();
            assert!(starts.is_sorted_by(|a, b| a < b), "a bucket was split");
            assert_eq!(
                hours
                    .iter()
                    .map(|row| row["samples"].as_u64().unwrap())
                    .sum::<u64>(),
                expected.len() as u64
            );
        },
    );
}

#[test]
fn one_day_keeps_its_night_near_midnight_and_its_evening_workout() {
    for (bounds, offset) in BOUNDS
        .into_iter()
        .flat_map(|bounds| [(bounds, "+03:00"), (bounds, "-08:00")])
    {
        let rig = Rig::new();
        rig.sim.change(|oura| oura.bounds = bounds);
        let at = |day: u8, time: &str| format!("2026-03-{day}T{time}:00{offset}");
        let night = |day: u8| {
            sleep(
                &day.to_string(),
                "long_sleep",
                &format!("2026-03-{day}"),
                &at(day - 1, "23:55"),
                &at(day, "07:00"),
                25_000,
            )
        };
        let workout = |day: u8| json!({"id": day.to_string(), "day": format!("2026-03-{day}"), "start_datetime": at(day, "21:30")});
        rig.sim.serve("sleep", (12..=18).map(night).collect());
        rig.sim.serve("workout", (12..=18).map(workout).collect());
        for tool in ["get_sleep_periods", "get_workouts"] {
            assert_eq!(
                column(&rig.call(tool, day("2026-03-15")), "id"),
                json!(["15"]),
                "{tool} {bounds:?} {offset}"
            );
        }
    }
}

#[test]
fn a_document_belongs_to_its_day_and_not_to_its_timestamp() {
    let rig = Rig::new();
    let document = |day: &str, stamped: &str| json!({"id": day, "day": day, "timestamp": format!("{stamped}T04:00:00-08:00")});
    rig.sim.serve(
        "daily_activity",
        vec![
            document("2026-03-15", "2026-03-16"),
            document("2026-03-14", "2026-03-15"),
        ],
    );
    assert_eq!(
        column(&rig.call("get_daily_activity", day("2026-03-15")), "id"),
        json!(["2026-03-15"])
    );
}

#[test]
fn a_span_belongs_to_every_range_that_it_overlaps() {
    let rig = Rig::new();
    let span = |id: &str, start: &str, end: Option<&str>| json!({"id": id, "start_day": start, "end_day": end, "start_time": format!("{start}T20:00:00-08:00")});
    let spans = vec![
        span("years without an end", "2021-01-01", None),
        span("months", "2025-06-01", Some("2026-03-15")),
        span("ended", "2026-03-01", Some("2026-03-14")),
        span("that day", "2026-03-15", None),
        span("later", "2026-03-16", Some("2026-03-20")),
    ];
    rig.sim.serve("enhanced_tag", spans.clone());
    rig.sim.serve("rest_mode_period", spans);
    assert_eq!(
        column(&rig.call("get_enhanced_tags", day("2026-03-15")), "id"),
        json!(["months", "that day"])
    );
    let rests = rig.call("get_rest_mode_periods", day("2026-03-15"));
    assert_eq!(
        column(&rests, "id"),
        json!(["years without an end", "months", "that day"])
    );
}

#[test]
fn unknown_fields_and_odd_numbers_pass_through_unchanged() {
    let rig = Rig::new();
    let text = r#"{"zeta":[{"new":null}],"day":"2026-03-15","vo2_max":38.0,"ratio":0.30000000000000004,"kind":"unheard of"}"#;
    rig.sim
        .serve("vO2_max", vec![serde_json::from_str(text).unwrap()]);
    rig.sim.change(|oura| oura.gzip = true);
    assert_eq!(
        rig.call("get_vo2_max", day("2026-03-15"))["data"][0].to_string(),
        text
    );
}

#[test]
fn series_are_left_out_and_named_unless_asked_for() {
    let rig = Rig::new();
    let tools = rig.tools();
    let reply = tools.call("get_daily_activity", day("2026-03-04"));
    assert_eq!(reply["omitted_time_series"], json!(["class_5_min", "met"]));
    assert_eq!(
        (
            reply["data"][0].get("met"),
            &reply["data"][0]["omitted_time_series"]
        ),
        (None, &json!(["class_5_min", "met"]))
    );
    let sleep = tools.call("get_sleep_periods", day("2026-03-04"));
    let names = [
        "heart_rate",
        "hrv",
        "movement_30_sec",
        "sleep_phase_30_sec",
        "sleep_phase_5_min",
    ];
    assert_eq!(sleep["omitted_time_series"], json!(names));

    let whole = tools.call(
        "get_document",
        json!({"data_type": "daily_activity", "document_id": reply["data"][0]["id"]}),
    );
    assert_eq!(
        whole,
        rig.wearer
            .documents("daily_activity", date(2026, 3, 4), date(2026, 3, 4))[0]
    );
}
