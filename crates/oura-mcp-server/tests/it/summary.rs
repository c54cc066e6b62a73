//! The daily summary, missing days, and the rings.

use jiff::ToSpan;
use oura_sim::{Failure, Fault};
use oura_testing::documents::{dates, day, sleep, week};
use oura_testing::{Rig, assert_only_first_says, assert_says, column, data, notes};
use serde_json::{Value, json};

use crate::rig::Executable;

fn row(rig: &Rig, periods: Vec<Value>) -> Value {
    rig.sim.serve("sleep", periods);
    rig.call("get_daily_summary", day("2026-03-04"))["data"][0].take()
}

fn period(id: &str, kind: &str, seconds: u32) -> Value {
    let [start, end] = match kind {
        "sleep" => ["2026-03-04T10:00:00+00:00", "2026-03-04T15:00:00+00:00"],
        "late_nap" => ["2026-03-03T19:00:00+00:00", "2026-03-03T19:30:00+00:00"],
        _ => ["2026-03-03T23:00:00+00:00", "2026-03-04T07:00:00+00:00"],
    };
    sleep(id, kind, "2026-03-04", start, end, seconds)
}

#[test]
fn a_row_copies_each_field_from_its_document() {
    let rig = Rig::new();
    let row = rig.call("get_daily_summary", day("2026-03-04"))["data"][0].take();
    let date = jiff::civil::date(2026, 3, 4);
    for (name, route, field) in [
        ("/sleep_score", "daily_sleep", "/score"),
        ("/readiness_score", "daily_readiness", "/score"),
        (
            "/temperature_deviation_c",
            "daily_readiness",
            "/temperature_deviation",
        ),
        ("/activity_score", "daily_activity", "/score"),
        ("/steps", "daily_activity", "/steps"),
        ("/active_calories", "daily_activity", "/active_calories"),
        ("/total_calories", "daily_activity", "/total_calories"),
        ("/stress_high_seconds", "daily_stress", "/stress_high"),
        ("/recovery_high_seconds", "daily_stress", "/recovery_high"),
        ("/stress_summary", "daily_stress", "/day_summary"),
        ("/spo2_average", "daily_spo2", "/spo2_percentage/average"),
        (
            "/breathing_disturbance_index",
            "daily_spo2",
            "/breathing_disturbance_index",
        ),
        ("/resilience_level", "daily_resilience", "/level"),
        ("/main_sleep/id", "sleep", "/id"),
        ("/main_sleep/bedtime_start", "sleep", "/bedtime_start"),
        ("/main_sleep/bedtime_end", "sleep", "/bedtime_end"),
        (
            "/main_sleep/total_sleep_seconds",
            "sleep",
            "/total_sleep_duration",
        ),
        ("/main_sleep/time_in_bed_seconds", "sleep", "/time_in_bed"),
        (
            "/main_sleep/deep_sleep_seconds",
            "sleep",
            "/deep_sleep_duration",
        ),
        (
            "/main_sleep/rem_sleep_seconds",
            "sleep",
            "/rem_sleep_duration",
        ),
        ("/main_sleep/efficiency", "sleep", "/efficiency"),
        ("/main_sleep/average_hrv", "sleep", "/average_hrv"),
        (
            "/main_sleep/lowest_heart_rate",
            "sleep",
            "/lowest_heart_rate",
        ),
        (
            "/main_sleep/average_heart_rate",
            "sleep",
            "/average_heart_rate",
        ),
    ] {
        let document = rig.wearer.documents(route, date, date).remove(0);
        let expected = document
            .pointer(field)
            .filter(|value| !value.is_null())
            .unwrap();
        assert_eq!(row.pointer(name), Some(expected), "{name}");
    }
}

#[test]
fn the_main_sleep_is_the_longest_long_sleep_and_the_total_adds_the_naps() {
    let rig = Rig::new();
    let mut unfinished = period("unfinished", "long_sleep", 50_000);
    unfinished["bedtime_end"] = Value::Null;
    let others = [
        period("a", "sleep", 1200),
        period("b", "late_nap", 600),
        period("c", "rest", 40_000),
        period("d", "deleted", 40_000),
        unfinished,
    ];

    let one = row(
        &rig,
        [&others[..], &[period("night", "long_sleep", 20_000)]].concat(),
    );
    assert_eq!(
        (&one["main_sleep"]["id"], &one["total_sleep_24h_seconds"]),
        (&json!("night"), &json!(21_800))
    );
    let two = row(
        &rig,
        vec![
            period("a", "long_sleep", 12_000),
            period("b", "long_sleep", 15_000),
            period("c", "sleep", 16_000),
        ],
    );
    assert_eq!(two["main_sleep"]["id"], "b");
    let none = row(&rig, others.to_vec());
    assert_eq!(
        (&none["main_sleep"]["id"], &none["main_sleep"]["type"]),
        (&json!("a"), &json!("sleep"))
    );
    assert_eq!(row(&rig, others[2..].to_vec())["main_sleep"], Value::Null);
}

#[test]
fn the_pulse_is_the_measured_one_and_never_a_rating_or_a_zero() {
    let rig = Rig::new();
    let mut night = period("night", "long_sleep", 20_000);
    night["readiness"] = json!({"contributors": {"resting_heart_rate": 100}});
    (night["lowest_heart_rate"], night["average_heart_rate"]) = (json!(48), json!(0.0));
    let sleep = row(&rig, vec![night])["main_sleep"].take();
    assert_eq!(
        (&sleep["lowest_heart_rate"], &sleep["average_heart_rate"]),
        (&json!(48), &Value::Null)
    );

    for tool in rig.server().tools() {
        let description = tool["description"].as_str().unwrap();
        let has_contributors = ["sleep", "readiness", "activity", "resilience"]
            .map(|kind| format!("get_daily_{kind}"));
        if has_contributors.iter().any(|name| tool["name"] == *name)
            || tool["name"] == "get_sleep_periods"
        {
            assert_says(description, &["ontributors are", "ratings"]);
        }
    }
}

#[test]
fn missing_spo2_is_null_and_two_readings_are_averaged() {
    let rig = Rig::new();
    let spo2 = |id: &str, day: &str, average: Value| json!({"id": id, "day": day, "spo2_percentage": {"average": average}});
    let readings = [
        ("a", "02", json!(0.0)),
        ("b", "03", json!(96.0)),
        ("c", "03", json!(97.0)),
        ("d", "03", Value::Null),
    ];
    rig.sim.serve(
        "daily_spo2",
        readings
            .map(|(id, day, average)| spo2(id, &format!("2026-03-{day}"), average))
            .to_vec(),
    );
    assert_eq!(
        column(
            &rig.call("get_daily_summary", dates("2026-03-02", "2026-03-04")),
            "spo2_average"
        ),
        json!([null, 96.5, null])
    );
}

#[test]
fn missing_nights_are_counted_and_never_zero() {
    let rig = Rig::new();
    let night = |day: u8| {
        sleep(
            &day.to_string(),
            "long_sleep",
            &format!("2026-03-0{day}"),
            &format!("2026-03-0{day}T00:00:00Z"),
            &format!("2026-03-0{day}T07:00:00Z"),
            25_000,
        )
    };
    rig.sim.serve("sleep", [2, 3, 6, 8].map(night).to_vec());
    for tool in ["get_daily_summary", "get_sleep_periods"] {
        assert_says(
            &notes(&rig.call(tool, week())),
            &[
                "No main sleep for 3 of 7 days",
                "2026-03-04 to 2026-03-05, 2026-03-07",
            ],
        );
    }
    let totals = column(
        &rig.call("get_daily_summary", week()),
        "total_sleep_24h_seconds",
    );
    assert_eq!(
        totals,
        json!([25_000, 25_000, null, null, 25_000, null, 25_000])
    );
}

#[test]
fn last_night_is_dated_today_and_the_night_before_never_stands_in() {
    let (rig, today) = Rig::at_noon();
    let night = |day: jiff::civil::Date| {
        sleep(
            &day.to_string(),
            "long_sleep",
            &day.to_string(),
            &format!("{}T23:00:00Z", day - 1.day()),
            &format!("{day}T07:00:00Z"),
            27_000,
        )
    };
    rig.sim.serve("sleep", vec![night(today - 1.day())]);
    let asked = [
        ("get_sleep_periods", day("today")),
        ("get_daily_summary", day("today")),
        ("get_heart_rate", json!({"night": "today"})),
    ];
    for (tool, arguments) in asked {
        let reply = rig.call(tool, arguments);
        assert_eq!(reply["count"], 0, "{tool}");
        assert_says(&notes(&reply), &["not synced", &today.to_string()]);
    }
    rig.sim
        .serve("sleep", vec![night(today - 1.day()), night(today)]);
    assert_eq!(
        column(&rig.call("get_sleep_periods", day("today")), "id"),
        json!([today])
    );
}

#[test]
fn a_reply_that_depends_on_the_zone_names_it_and_notes_a_disagreement() {
    let (rig, today) = Rig::at_noon();
    rig.sim.serve(
        "workout",
        vec![json!({"id": "a", "day": today, "start_datetime": format!("{today}T07:00:00+05:45")})],
    );
    let relative = rig.call("get_workouts", json!({}));
    assert_says(relative["timezone"].as_str().unwrap(), &["Etc/GMT"]);
    assert_says(&notes(&relative), &["+05:45", "OURA_MCP_TIMEZONE"]);
    let absolute = rig.call("get_workouts", day(&today.to_string()));
    assert_eq!(
        (absolute.get("timezone"), absolute.get("notes")),
        (None, None)
    );
}

#[test]
fn a_failing_route_costs_only_its_own_fields() {
    let rig = Rig::new();
    rig.sim
        .add_fault(Fault::always("daily_activity", Failure::Status(500)));
    let reply = rig.call("get_daily_summary", week());
    assert_eq!(
        reply["unavailable"]
            .as_object()
            .unwrap()
            .keys()
            .collect::<Vec<_>>(),
        ["daily_activity"]
    );
    assert!(
        data(&reply).iter().all(|row| row["steps"].is_null())
            && reply["data"][2]["sleep_score"].is_number()
    );
}

#[test]
fn a_lapsed_membership_fails_once_and_offers_the_export() {
    let rig = Rig::new();
    rig.sim.change(|oura| oura.membership_lapsed = true);
    let error = rig.fail("get_daily_summary", week());
    assert_says(&error, &["lapsed", "membership", "export"]);
    assert_eq!((error.matches("403").count(), rig.refreshes()), (1, 0));
}

#[test]
fn the_newest_ring_is_current_and_a_change_of_ring_is_a_caveat() {
    let rig = Rig::new();
    let ring = |id: &str, set_up_at: Value| json!({"id": id, "set_up_at": set_up_at});
    for unknown in [Value::Null, json!("1970-01-01T00:00:00+00:00")] {
        rig.sim.serve(
            "ring_configuration",
            vec![
                ring("new", json!("2024-03-09T10:00:00+00:00")),
                ring("old", unknown),
            ],
        );
        let reply = rig.call("get_ring_configuration", json!({}));
        assert_eq!(
            (column(&reply, "id"), &reply["current_id"]),
            (json!(["old", "new"]), &json!("new"))
        );
        assert_says(&notes(&reply), &["2024-03-09", "change of ring"]);
    }
    rig.sim.serve(
        "ring_configuration",
        vec![ring("a", Value::Null), ring("b", Value::Null)],
    );
    assert_eq!(
        rig.call("get_ring_configuration", json!({}))["current_id"],
        Value::Null
    );
}

#[test]
fn without_the_sleep_periods_the_scores_say_which_nights_are_missing() {
    let (rig, today) = Rig::at_noon();
    let document =
        |back: i64| json!({"id": back.to_string(), "day": today - back.days(), "score": 80});
    rig.sim
        .serve("daily_activity", [0, 1, 2].map(document).to_vec());
    rig.sim.serve("daily_sleep", vec![document(1)]);
    rig.sim
        .add_fault(Fault::always("usercollection/sleep", Failure::Status(400)));
    let reply = rig.call("get_daily_summary", dates("-2d", "today"));
    assert_says(
        &notes(&reply),
        &["1 of 2 days", &(today - 2.days()).to_string(), "not synced"],
    );

    rig.sim
        .add_fault(Fault::always("daily_sleep", Failure::Status(400)));
    let unreadable = rig.call("get_daily_summary", dates("-2d", "today"));
    assert_only_first_says(&notes(&reply), &notes(&unreadable), "No main sleep");
}

#[test]
fn a_document_without_its_reading_counts_as_missing() {
    let rig = Rig::new();
    for (route, field, missing, present) in [
        (
            "daily_spo2",
            "spo2_percentage",
            json!({"average": 0.0}),
            json!({"average": 97.0}),
        ),
        ("daily_sleep", "score", Value::Null, json!(80)),
    ] {
        rig.sim.serve(
            route,
            vec![
                json!({"day": "2026-03-02", field: missing}),
                json!({"day": "2026-03-03", field: present}),
            ],
        );
        let reply = rig.call(&format!("get_{route}"), dates("2026-03-02", "2026-03-03"));
        assert_eq!(reply["count"], 2);
        assert_says(
            &notes(&reply),
            &["1 of 2 days (missing, not zero): 2026-03-02."],
        );
    }
}

#[test]
fn a_score_or_an_hrv_of_zero_is_missing_everywhere_but_in_ouras_own_documents() {
    let rig = Rig::new();
    let mut night = sleep(
        "a",
        "long_sleep",
        "2026-03-04",
        "2026-03-03T23:00:00Z",
        "2026-03-04T07:00:00Z",
        24_000,
    );
    night["average_hrv"] = json!(0);
    rig.sim.serve("sleep", vec![night]);
    rig.sim.serve(
        "daily_sleep",
        vec![json!({"id": "b", "day": "2026-03-04", "score": 0})],
    );
    rig.sim.serve(
        "daily_activity",
        vec![json!({"id": "c", "day": "2026-03-04", "score": 0, "steps": 0})],
    );
    let mut server = rig.server();
    let mut ask = |tool: &str, mut arguments: Value| {
        (arguments["start_date"], arguments["end_date"]) =
            (json!("2026-03-04"), json!("2026-03-04"));
        server.call(tool, arguments)
    };

    let row = ask("get_daily_summary", json!({}))["data"][0].take();
    let expected = json!([null, null, null, 0]);
    assert_eq!(
        json!([
            row["sleep_score"],
            row["main_sleep"]["average_hrv"],
            row["activity_score"],
            row["steps"]
        ]),
        expected
    );
    let table = ask(
        "get_metrics",
        json!({"metrics": "sleep_score,hrv,activity_score,steps"}),
    );
    assert_eq!(json!(table["rows"][0].as_array().unwrap()[1..]), expected);
    let sql = "SELECT sleep_score, s.hrv_ms, activity_score, steps FROM days JOIN sleep_periods s USING (day)";
    assert_eq!(ask("query_sql", json!({"sql": sql}))["rows"][0], expected);
    let listed = ask("get_daily_sleep", json!({}));
    assert_eq!(listed["data"][0]["score"], 0);
    assert_says(&notes(&listed), &["No sleep score for 1 of 1"]);
}
