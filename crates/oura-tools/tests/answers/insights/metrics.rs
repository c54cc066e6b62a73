//! `get_metrics`: the right number for each day, and honest means.

use oura_testing::history::{daily, day, night, over, sleep, time, wearer, with, workout};
use oura_testing::{Rig, assert_says, notes, summary};
use serde_json::{Value, json};

#[test]
fn every_metric_is_read_from_its_own_field_in_its_own_unit() {
    let main = json!({
        "bedtime_start": time(0, -0.5, "+05:45"), "bedtime_end": time(0, 7.25, "+04:45"), "average_hrv": 41,
        "lowest_heart_rate": 48, "average_heart_rate": 53.5, "average_breath": 14.25, "total_sleep_duration": 25200,
        "deep_sleep_duration": 3600, "rem_sleep_duration": 5430, "light_sleep_duration": 16170, "awake_time": 2700,
        "latency": 600, "efficiency": 90, "time_in_bed": 27900, "restless_periods": 180, "sleep_phase_5_min": "4422442142344",
        "heart_rate": {"interval": 300, "items": Vec::from_iter((0..105).map(|index| if (39..45).contains(&index) { 50 } else { 55 }))},
    });
    let other = |kind: &str, hour: f64| {
        with(
            sleep(0, hour, hour + 0.5),
            json!({"type": kind, "average_hrv": 99}),
        )
    };
    let rig = wearer([
        night(0, main),
        other("sleep", 13.0),
        other("rest", 14.0),
        other("deleted", 15.0),
        other("long_sleep", 9.0),
    ]);
    let serve = |route, fields| rig.sim.serve(route, vec![daily(0, fields)]);
    serve("daily_sleep", json!({"score": 81}));
    serve(
        "daily_readiness",
        json!({"score": 72, "temperature_deviation": -0.13, "contributors": {"resting_heart_rate": 100}}),
    );
    serve(
        "daily_activity",
        json!({
            "score": 63, "steps": 9001, "active_calories": 410, "total_calories": 2500.0, "sedentary_time": 30000,
            "high_activity_time": 900, "medium_activity_time": 2400, "equivalent_walking_distance": 7250,
            "high_activity_met_minutes": 120, "medium_activity_met_minutes": 150,
        }),
    );
    serve(
        "daily_stress",
        json!({"stress_high": 1800, "recovery_high": 0}),
    );
    serve(
        "daily_spo2",
        json!({"spo2_percentage": {"average": 97.25}, "breathing_disturbance_index": 4}),
    );
    serve("vO2_max", json!({"vo2_max": 44}));
    serve("daily_cardiovascular_age", json!({"vascular_age": 35}));
    rig.sim.serve(
        "workout",
        vec![
            workout(0, 10.0, 11.0),
            workout(0, 10.5, 11.25),
            workout(0, 18.0, 18.5),
        ],
    );

    let names = Vec::from_iter(oura_analysis::metric::all().map(|metric| metric.name));
    let expected = json!({
        "day": "2025-01-06", "sleep_score": 81, "readiness_score": 72, "activity_score": 63, "hrv_ms": 41,
        "lowest_hr_bpm": 48, "sleep_hr_bpm": 53.5, "breaths_per_min": 14.25, "total_sleep_min": 420, "deep_sleep_min": 60,
        "rem_sleep_min": 90.5, "light_sleep_min": 269.5, "awake_min": 45, "sleep_latency_min": 10,
        "sleep_efficiency_pct": 90, "bedtime_h": -0.5, "wake_time_h": 7.25, "sleep_24h_min": 480,
        "temperature_deviation_c": -0.13, "spo2_pct": 97.25, "breathing_disturbance_index": 4, "steps": 9001,
        "active_kcal": 410, "total_kcal": 2500, "sedentary_min": 500, "workout_min": 105, "stress_high_min": 30,
        "recovery_high_min": 0, "vo2_max": 44, "vascular_age_y": 35,
    });
    let others = json!({
        "time_in_bed_min": 465, "midsleep_h": 2.958,
        "restless_periods": 180, "deep_sleep_pct": 14.29, "rem_sleep_pct": 21.55, "wakings": 2, "awake_after_onset_min": 15,
        "lowest_hr_at_pct": 40, "nap_min": 60, "naps": 2, "high_activity_min": 15, "medium_activity_min": 40,
        "walking_equivalent_km": 7.25, "training_load_met_min": 270,
    });
    let expected = with(expected, others);
    let tools = rig.tools();
    let all = tools.call("get_metrics", over(0, 0, json!({"metrics": names})));
    let columns = all["columns"]
        .as_array()
        .unwrap()
        .iter()
        .map(|name| name.as_str().unwrap());
    assert_eq!(
        columns
            .zip(all["rows"][0].as_array().unwrap().clone())
            .collect::<Value>(),
        expected
    );
    // Alone, a metric gets only the fields that it asks for itself.
    for name in names {
        assert_eq!(
            tools.call("get_metrics", over(0, 0, json!({"metrics": name})))["rows"][0][1],
            expected[name],
            "{name}"
        );
    }
}

#[test]
fn what_was_not_measured_is_null_and_what_is_partial_stays_out_of_the_mean() {
    let nap = with(
        sleep(2, 14.0, 14.5),
        json!({"type": "sleep", "lowest_heart_rate": 70}),
    );
    let pulses = [(0, 50), (1, 255), (3, 0), (5, 54)]
        .map(|(index, bpm)| night(index, json!({"lowest_heart_rate": bpm})));
    let rig = wearer(pulses.into_iter().chain([nap]));
    let activity = [(0, 8000, 600), (1, 12, 84000), (2, 6000, 0)];
    rig.sim.serve(
        "daily_activity",
        activity
            .map(|(index, steps, off)| daily(index, json!({"steps": steps, "non_wear_time": off})))
            .into(),
    );
    rig.sim.serve(
        "daily_stress",
        vec![daily(
            0,
            json!({"stress_high": 0, "recovery_high": 0, "day_summary": null}),
        )],
    );
    rig.sim.serve("workout", vec![workout(2, 9.0, 10.0)]);

    let reply = rig.call(
        "get_metrics",
        over(
            0,
            5,
            json!({"metrics": "rhr,sleep_24h,steps,workout_min,stress"}),
        ),
    );
    let column = |place: usize| {
        reply["rows"]
            .as_array()
            .unwrap()
            .iter()
            .map(|row| row[place].clone())
            .collect::<Value>()
    };
    assert_eq!(column(1), json!([50, null, null, null, null, 54]));
    assert_eq!(column(2), json!([480, 480, 30, 480, null, 480]));
    assert_eq!(column(3), json!([8000, 12, 6000, null, null, null]));
    assert_eq!(column(4), json!([0, null, 60, null, null, null]));
    assert_eq!(column(5), json!([null, null, null, null, null, null]));
    assert_eq!(
        reply["stats"]["lowest_hr_bpm"],
        json!({"unit": "bpm", "count": 2, "mean": 52, "sd": 2.83, "min": 50, "max": 54})
    );
    assert_eq!(
        [
            &reply["stats"]["sleep_24h_min"]["mean"],
            &reply["stats"]["steps"]["mean"]
        ],
        [480, 7000]
    );
    assert_eq!([&reply["nights_asked"], &reply["nights_present"]], [6, 4]);
    insta::assert_snapshot!(notes(&reply));
}

#[test]
fn today_is_shown_and_marked_but_its_daytime_is_in_no_mean() {
    let (rig, today) = Rig::at_noon();
    let index = i64::from((today - day(0)).get_days());
    rig.sim.serve(
        "daily_activity",
        vec![
            daily(index - 1, json!({"steps": 9000})),
            daily(index, json!({"steps": 1000})),
        ],
    );
    let reply = rig.call(
        "get_metrics",
        json!({"metrics": "steps,hrv", "start_date": "yesterday", "end_date": day(index + 5)}),
    );
    assert_eq!(
        reply["rows"],
        json!([[day(index - 1), 9000, null], [today, 1000, null]])
    );
    assert_eq!(reply["stats"]["steps"]["mean"], 9000);
    assert_eq!(reply["timezone"], rig.zone());
    assert_says(
        &notes(&reply),
        &["after today are left out", "not synced yet"],
    );
}

#[test]
fn periods_are_means_with_their_counts_and_empty_ones_are_kept() {
    let rig = wearer(
        (0..7)
            .chain(14..28)
            .map(|index| night(index, json!({"average_hrv": 40 + index}))),
    );
    let tools = rig.tools();
    let by = |by: &str| {
        tools.call(
            "get_metrics",
            over(1, 27, json!({"metrics": ["hrv"], "by": by})),
        )
    };
    let weeks = by("week");
    assert_eq!(weeks["columns"], json!(["week", "hrv_ms"]));
    assert_eq!(
        weeks["rows"],
        json!([
            ["2025-01-06", 43.5],
            ["2025-01-13", null],
            ["2025-01-20", 57],
            ["2025-01-27", 64]
        ])
    );
    assert_eq!(weeks["counts"], json!([[6], [0], [7], [7]]));
    insta::assert_snapshot!(notes(&weeks));
    insta::assert_snapshot!(summary(&weeks));
    assert_eq!(
        by("month")["rows"],
        json!([["2025-01", 54.17], ["2025-02", 66.5]])
    );
    assert_eq!(by("year")["rows"], json!([["2025", 55.4]]));
    let weekdays = by("weekday");
    assert_eq!(
        [&weekdays["rows"][0], &weekdays["rows"][6]],
        [&json!(["Monday", 57.5]), &json!(["Sunday", 57.67])]
    );
}

#[test]
fn a_table_too_large_for_a_reply_is_coarsened_or_cut_and_says_so() {
    let rig = wearer((0..300).map(|index| night(index, json!({"average_hrv": 40 + index % 30}))));
    let rig = rig.with("OURA_MCP_MAX_REPLY_TOKENS", 2000);
    let coarse = rig.call("get_metrics", over(0, 299, json!({"metrics": "hrv"})));
    assert_eq!(
        [&coarse["args"]["by"], &coarse["truncated"]],
        [&json!("week"), &json!(false)]
    );
    insta::assert_snapshot!(notes(&coarse));

    let (mut arguments, mut days) = (
        over(0, 299, json!({"metrics": "hrv", "by": "day"})),
        Vec::new(),
    );
    while arguments["start_date"].is_string() {
        let reply = rig.call("get_metrics", arguments.clone());
        assert!(
            reply["rows"].as_array().unwrap().len() < 200
                && reply["truncated"] == reply["next_start_date"].is_string()
        );
        days.extend(
            reply["rows"]
                .as_array()
                .unwrap()
                .iter()
                .map(|row| row[0].clone()),
        );
        arguments["start_date"] = reply["next_start_date"].clone();
    }
    assert_eq!(
        days,
        (0..300).map(|index| json!(day(index))).collect::<Vec<_>>()
    );
}

#[test]
fn a_list_of_metrics_may_be_written_in_any_way_that_clients_do() {
    let rig = wearer([]);
    let tools = rig.tools();
    let forms = [
        json!(["hrv", "steps"]),
        json!("[\"hrv\", \"steps\"]"),
        json!("['HRV', 'steps']"),
        json!("hrv,steps"),
        json!(["hrv_ms, steps", "hrv", null]),
        json!("hrv steps"),
    ];
    for metrics in forms {
        assert_eq!(
            tools.call("get_metrics", json!({"metrics": metrics}))["args"]["metrics"],
            json!(["hrv_ms", "steps"])
        );
    }
    let fail = |metrics: Value| tools.fail("get_metrics", json!({"metrics": metrics}));
    assert_says(&fail(json!(["hvr"])), &["`hvr`", "Did you mean `hrv_ms`"]);
    assert_says(
        &fail(json!("deep_slep")),
        &["Did you mean `deep_sleep_min`"],
    );
    assert_says(&fail(json!([])), &["`metrics` is required"]);
    assert_says(&fail(json!({"hrv": true})), &["a list of strings"]);
}

#[test]
fn seasons_and_months_are_pooled_across_years() {
    // From 2024-01-07 to 2026-01-05.
    let rig = wearer(
        (-365..365).map(|index| night(index, json!({"average_hrv": 40 + day(index).month()}))),
    );
    let by = |by: &str| {
        rig.call(
            "get_metrics",
            over(-365, 364, json!({"metrics": "hrv", "by": by})),
        )
    };
    let (seasons, months) = (by("season"), by("month_of_year"));
    assert_eq!(
        seasons["rows"],
        json!([
            ["Dec-Feb", 45.11],
            ["Mar-May", 44],
            ["Jun-Aug", 47.01],
            ["Sep-Nov", 50]
        ])
    );
    assert_eq!(
        [&months["rows"][11], &months["counts"][11]],
        [&json!(["December", 52]), &json!([62])]
    );
    insta::assert_snapshot!(oura_testing::summary(&seasons));
}
