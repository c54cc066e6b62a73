//! `analyze_nights`, and the same nights in SQL.

use oura_testing::history::{chance, day, night, over, sleep, tag, time, wearer, with};
use oura_testing::{assert_near, assert_says, finding, summary};
use serde_json::{Value, json};

/// From 23:00 to 07:00, with a pulse of 50 in the half hour from sample `low` and 60 otherwise, and
/// awake from 03:00 to 03:10 if `wakes`.
fn course(index: i64, low: usize, wakes: bool) -> Value {
    let pulse = Vec::from_iter((0..96).map(|sample| {
        if (low..low + 6).contains(&sample) {
            50
        } else {
            60
        }
    }));
    let stages = format!(
        "44{}{}{}4",
        "2".repeat(46),
        if wakes { "44" } else { "33" },
        "1".repeat(45)
    );
    let series = |items: Value| json!({"interval": 300, "items": items, "timestamp": time(index, -1.0, "+00:00")});
    night(
        index,
        json!({"sleep_phase_5_min": stages, "heart_rate": series(json!(pulse)), "hrv": series(json!(vec![40; 96]))}),
    )
}

#[test]
fn wakings_are_a_share_of_the_nights_in_bed_at_that_hour() {
    let short = |index| with(sleep(index, -1.0, 2.0), json!({"heart_rate": null}));
    let rig = wearer((0..20).map(|index| {
        if index < 4 {
            short(index)
        } else {
            course(index, 21, index % 4 == 0)
        }
    }));
    let reply = rig.call("analyze_nights", over(0, 19, json!({})));
    let hours = reply["wakings_by_hour"].as_array().unwrap();
    assert_eq!(
        [&hours[0], &hours[4]],
        [
            &json!({"hour": 23, "nights": 20, "pct": 0}),
            &json!({"hour": 3, "nights": 16, "pct": 25})
        ]
    );
    assert_eq!(
        reply["low_point"],
        json!({"at_pct": 25, "time": "01:00", "bpm": 50, "middle_half_pct": [25, 25]})
    );
    assert_eq!(
        reply["pulse_bpm_by_tenth"],
        json!([60, 60, 54, 60, 60, 60, 60, 60, 60, 60])
    );
    insta::assert_snapshot!(summary(&reply));

    let one = rig.call("analyze_nights", json!({"date": day(16)}));
    assert_eq!(
        [
            &one["night"]["wakings"],
            &one["usual"]["nights_with_stages"]
        ],
        [&json!([{"time": "03:00", "minutes": 10}]), &json!(16)]
    );
    insta::assert_snapshot!(summary(
        &rig.call("analyze_nights", json!({"date": day(20)}))
    ));

    let sql = "SELECT time_local, minute, stage, bpm, hrv_ms FROM night_samples WHERE minute IN (0, 105, 240, 475, 480)";
    assert_eq!(
        rig.call("query_sql", over(16, 16, json!({"sql": sql})))["rows"],
        json!([
            ["2025-01-21 23:00:00", 0, "awake", 60, 40],
            ["2025-01-22 00:45:00", 105, "light", 50, 40],
            ["2025-01-22 03:00:00", 240, "awake", 60, 40],
            ["2025-01-22 06:55:00", 475, "awake", 60, 40],
        ])
    );
}

#[test]
fn a_factor_splits_the_nights_and_its_later_low_point_is_a_finding() {
    let drank = |index: i64| chance(3, index) < 0.3;
    let low =
        |index: i64| 20 + (chance(4, index) * 10.0) as usize + 48 * usize::from(drank(index - 1));
    let rig = wearer((0..120).map(|index| course(index, low(index), chance(5, index) < 0.5)));
    rig.sim.serve(
        "enhanced_tag",
        (-1..120)
            .filter(|index| drank(*index))
            .map(|index| tag(index, 20.0, "wine"))
            .collect(),
    );
    let reply = rig.call("analyze_nights", over(0, 119, json!({"factor": "alcohol"})));
    let low_point = finding(&reply, "lowest_hr_at_pct");
    assert_eq!(low_point["verdict"], "up");
    assert_near(&low_point["estimate"], 50.0, 2.0);
    assert_eq!(
        [
            &reply["with"]["low_point"]["at_pct"],
            &reply["with"]["nights_with_pulse"]
        ],
        [&low_point["mean_with"], &low_point["n_with"]]
    );
    assert_says(
        &rig.fail(
            "analyze_nights",
            json!({"factor": "alcohol", "date": "today"}),
        ),
        &["not both"],
    );
}

#[test]
fn the_break_in_a_night_of_two_parts_is_one_waking() {
    let rig = wearer([sleep(0, -1.0, 2.5), sleep(0, 3.25, 7.0)]);
    let reply = rig.call(
        "get_metrics",
        over(0, 0, json!({"metrics": "wakings,waso,nap_min,low_point"})),
    );
    assert_eq!(reply["rows"][0], json!([day(0), 1, 45, 0, null]));
}
