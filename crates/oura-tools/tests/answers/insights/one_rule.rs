//! A number that several tools give has one rule, so they agree, and on the right value.

use oura_testing::history::{
    daily, day, hrv_wearer, night, noise, over, sleep, tag, wearer, with, workout,
};
use oura_testing::{Rig, assert_near, data, finding};
use serde_json::{Value, json};

fn rows(rig: &Rig, last: i64, sql: &str) -> Value {
    rig.call("query_sql", over(0, last, json!({"sql": sql})))["rows"].take()
}

fn metric(rig: &Rig, last: i64, name: &str) -> Value {
    let reply = rig.call("get_metrics", over(0, last, json!({"metrics": name})));
    reply["rows"]
        .as_array()
        .unwrap()
        .iter()
        .map(|row| row[1].clone())
        .collect()
}

fn activity(index: i64, steps: u32, hours_off: f64, hours_at_rest: f64) -> Value {
    let [off, rest] = [hours_off, hours_at_rest].map(|hours| hours * 3600.0);
    daily(
        index,
        json!({"steps": steps, "non_wear_time": off, "resting_time": rest, "sedentary_time": 86_400.0 - off - rest}),
    )
}

#[test]
fn a_workout_that_the_ring_and_an_app_both_report_counts_once() {
    let rig = hrv_wearer(7, |_| Some(0.0));
    rig.sim.serve(
        "daily_activity",
        (0..7)
            .map(|index| activity(index, 9000, 0.0, 8.0))
            .collect(),
    );
    let twice = |index| [workout(index, 7.0, 8.0), workout(index, 7.05, 7.95)];
    let runs = [0, 2, 4]
        .into_iter()
        .flat_map(twice)
        .chain([workout(4, 8.0, 8.5)]);
    rig.sim.serve(
        "workout",
        runs.map(|run| with(run, json!({"activity": "running"})))
            .collect(),
    );
    let review = rig.call("review_period", over(0, 6, json!({})));
    assert_eq!(
        review["workouts"],
        json!([{"activity": "running", "count": 4, "minutes": 210}])
    );
    assert_eq!(review["workout_count"], 4);
    assert_eq!(
        metric(&rig, 6, "workout_min"),
        json!([60, 0, 60, 0, 90, 0, 0])
    );
    assert_eq!(
        rows(&rig, 6, "SELECT count(*), sum(counted_min) FROM workouts"),
        json!([[4, 210]])
    );
}

#[test]
fn a_workout_at_midnight_counts_once_though_its_records_have_two_days() {
    let rig = hrv_wearer(7, |_| Some(0.0));
    rig.sim.serve(
        "daily_activity",
        (0..7)
            .map(|index| activity(index, 9000, 0.0, 8.0))
            .collect(),
    );
    rig.sim.serve(
        "workout",
        vec![workout(0, 23.75, 24.75), workout(1, 0.0, 0.75)],
    );
    assert_eq!(metric(&rig, 1, "workout_min"), json!([60, 0]));
    for (first, count) in [(0, 1), (1, 0)] {
        assert_eq!(
            rig.call("review_period", over(first, 6, json!({})))["workout_count"],
            count
        );
        let counted = rig.call(
            "query_sql",
            over(first, 6, json!({"sql": "SELECT count(*) FROM workouts"})),
        );
        assert_eq!(counted["rows"], json!([[count]]));
    }
}

#[test]
fn no_hour_of_sleep_counts_under_two_days() {
    let rig = wearer([sleep(0, 9.0, 17.0), sleep(1, -13.5, -5.5)]);
    assert_eq!(metric(&rig, 1, "sleep_24h"), json!([480, 90]));
    let alone = rig.call("get_metrics", over(1, 1, json!({"metrics": "sleep_24h"})));
    assert_eq!(alone["rows"], json!([[day(1), 90]]));
    let summary = rig.call("get_daily_summary", over(0, 1, json!({})));
    let totals = Vec::from_iter(
        data(&summary)
            .iter()
            .map(|row| row["total_sleep_24h_seconds"].as_f64()),
    );
    assert_eq!(totals, [Some(480.0 * 60.0), Some(90.0 * 60.0)], "{summary}");
}

#[test]
fn a_day_with_the_ring_off_while_awake_is_unknown_and_a_day_in_bed_is_not() {
    let rig = wearer([]);
    let days = [
        (9000, 0.5, 8.0),
        (40, 11.5, 8.0),
        (9000, 9.0, 0.0),
        (300, 0.0, 20.0),
        (300, 7.5, 8.5),
    ];
    rig.sim.serve(
        "daily_activity",
        (0..)
            .zip(days)
            .map(|(index, day)| activity(index, day.0, day.1, day.2))
            .collect(),
    );
    let stats =
        rig.call("get_metrics", over(0, 4, json!({"metrics": "steps"})))["stats"]["steps"].take();
    assert_eq!([&stats["count"], &stats["mean"]], [3, 6100]);
    assert_eq!(
        rows(&rig, 4, "SELECT count(steps), avg(steps) FROM days"),
        json!([[3, 6100]])
    );
}

#[test]
fn wakings_come_from_the_finest_stages() {
    let hour = format!("{}4444{}", "2".repeat(58), "2".repeat(58));
    let fine = json!({"sleep_phase_30_sec": hour.repeat(5) + &"2".repeat(360)});
    let coarse = json!({"sleep_phase_5_min": format!("{}4{}", "2".repeat(40), "2".repeat(55))});
    let rig = wearer([night(0, fine), night(1, coarse)]);
    assert_eq!(
        [metric(&rig, 1, "wakings"), metric(&rig, 1, "waso")],
        [json!([5, 1]), json!([10, 5])]
    );
}

#[test]
fn a_night_without_hrv_is_still_a_night() {
    let of_night = |index: i64| {
        let ill = f64::from((40..44).contains(&index));
        let (pulse, breaths) = (
            55.0 + noise(0, index) + 10.0 * ill,
            14.0 + 0.2 * noise(1, index) + 2.0 * ill,
        );
        let hrv = (index >= 60).then_some(50);
        night(
            index,
            json!({"average_heart_rate": pulse, "average_breath": breaths, "average_hrv": hrv}),
        )
    };
    let rig = wearer((0..80).map(of_night));
    let reply = rig.call("find_episodes", over(0, 79, json!({})));
    assert_eq!([&reply["nights_asked"], &reply["nights_present"]], [80, 80]);
    assert_eq!(reply["episodes"][0]["start_date"], json!(day(40)));
    assert_eq!(
        rig.call("get_recovery_status", json!({"date": day(41)}))["baseline"]["nights"],
        38
    );
}

#[test]
fn the_main_sleep_is_of_the_night_even_if_a_sleep_by_day_is_longer_than_either_part() {
    let rig = wearer([
        sleep(0, -1.0, 2.5),
        sleep(0, 3.0, 6.5),
        sleep(0, 12.0, 16.0),
    ]);
    assert_eq!(metric(&rig, 0, "total_sleep"), json!([420]));
    assert_eq!(
        rows(&rig, 0, "SELECT id FROM sleep_periods WHERE is_main"),
        json!([["0 -1"]])
    );
    let summary = rig.call("get_daily_summary", over(0, 0, json!({})));
    assert_eq!(
        data(&summary)[0]["main_sleep"]["bedtime_start"],
        "2025-01-05T23:00:00+00:00",
        "{summary}"
    );
}

#[test]
fn a_screen_and_an_effect_take_the_same_nights_for_a_tag() {
    let name = |index: i64| [Some("work"), None, Some("late work"), None, None][index as usize % 5];
    let rig = hrv_wearer(150, |index| {
        Some(if index > 0 && name(index - 1).is_some() {
            -8.0
        } else {
            0.0
        })
    });
    rig.sim.serve(
        "enhanced_tag",
        (0..149)
            .filter_map(|index| Some(tag(index, 20.0, name(index)?)))
            .collect(),
    );
    let screen = rig.call("find_drivers", over(0, 149, json!({"metric": "hrv"})));
    for factor in ["work", "late work"] {
        let effect = rig.call(
            "analyze_effect",
            over(0, 149, json!({"factor": factor, "metrics": "hrv"})),
        );
        for field in ["n_with", "n_without", "mean_with"] {
            assert_eq!(
                finding(&screen, factor)[field],
                effect["findings"][0][field],
                "{factor} {field}"
            );
        }
    }
}

#[test]
fn a_night_without_its_latency_has_no_midsleep() {
    let midsleep = |latency: fn(i64) -> Option<u32>| {
        let rig = wearer((0..28).map(|index| night(index, json!({"latency": latency(index)}))));
        rig.call("analyze_sleep_pattern", over(0, 27, json!({})))["workdays"]["midsleep"].take()
    };
    assert_eq!(midsleep(|index| (index % 2 == 0).then_some(3600)), "03:30");
    assert_eq!(midsleep(|_| None), json!(null));
}

#[test]
fn the_median_of_an_amount_is_that_of_the_days_that_are_compared() {
    // Over all days most have the highest efficiency, and over those with HRV a third do.
    let efficiency = |index: i64| {
        if index < 90 {
            [80, 85, 95][index as usize % 3]
        } else {
            95
        }
    };
    let of_night = |index| {
        let hrv = (index < 90).then(|| 50.0 + noise(0, index));
        night(
            index,
            json!({"efficiency": efficiency(index), "average_hrv": hrv}),
        )
    };
    let rig = wearer((0..200).map(of_night));
    let ask = |last| {
        rig.call(
            "analyze_effect",
            over(0, last, json!({"factor": "efficiency", "metrics": "hrv"})),
        )
    };
    let (all, compared) = (ask(199), ask(89));
    assert_eq!(
        [
            &all["findings"][0]["n_with"],
            &all["findings"][0]["n_without"]
        ],
        [30, 60]
    );
    let of_the_median = |reply: &Value| {
        format!("{}{}", reply["summary"], reply["notes"])
            .matches("median")
            .count()
    };
    assert_eq!(of_the_median(&all), of_the_median(&compared));
}

#[test]
fn a_change_in_a_percentage_or_an_event_is_in_percentage_points() {
    let of_night = |index| {
        night(
            index,
            json!({"efficiency": 80.0 + noise(0, index) + 5.0 * f64::from(index >= 40)}),
        )
    };
    let rig = wearer((0..80).map(of_night));
    let headaches = oura_testing::history::sheet("Headache", 0..80, |index| {
        ["yes", "no", "no"][index as usize % 3].to_owned()
    });
    rig.link_journal(rig.write("diary.csv", headaches));
    let reply = rig.call(
        "compare_periods",
        over(40, 79, json!({"metrics": "efficiency,headache"})),
    );
    assert_near(&reply["findings"][0]["estimate"], 5.0, 0.7);
    assert_eq!(
        [&reply["findings"][0]["unit"], &reply["findings"][1]["unit"]],
        ["percentage points"; 2]
    );
    assert_eq!(
        rig.call("get_metrics", over(0, 9, json!({"metrics": "efficiency"})))["stats"]["sleep_efficiency_pct"]
            ["unit"],
        "%"
    );
}
