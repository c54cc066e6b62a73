//! `analyze_trend`: slopes, steps, and telling the two apart.

use oura_study::Caveat;
use oura_testing::history::{day, hrv_wearer, over};
use oura_testing::{assert_found, assert_near, finding, notes, summary};
use serde_json::{Value, json};

fn trend(days: i64, shift: impl Fn(i64) -> Option<f64>) -> Value {
    hrv_wearer(days, shift).call(
        "analyze_trend",
        over(0, days - 1, json!({"metrics": "hrv"})),
    )
}

/// The days of the change points.
fn shifts(reply: &Value) -> Vec<i32> {
    let points = finding(reply, "hrv_ms")["change_points"]
        .as_array()
        .unwrap()
        .iter();
    points
        .map(|point| {
            (point["date"]
                .as_str()
                .unwrap()
                .parse::<jiff::civil::Date>()
                .unwrap()
                - day(0))
            .get_days()
        })
        .collect()
}

#[test]
fn a_steady_climb_is_a_slope_per_30_days_and_no_step() {
    let reply = trend(360, |index| {
        (!(100..160).contains(&index)).then_some(index as f64 / 30.0)
    });
    assert_found(finding(&reply, "hrv_ms"), "up", 1.0);
    assert_near(&finding(&reply, "hrv_ms")["line"]["2025-12-31"], 72.0, 0.7);
    assert_eq!(shifts(&reply), [0; 0]);
    insta::assert_snapshot!(summary(&reply));
    let hrv = finding(&reply, "hrv_ms");
    assert_near(&hrv["first_mean"], 61.2, 0.7);
    assert_near(&hrv["last_mean"], 70.8, 0.7);
    assert_near(
        &hrv["change"],
        hrv["estimate"].as_f64().unwrap() * 359.0 / 30.0,
        0.07,
    );
    assert_near(
        &hrv["change_interval"][1],
        hrv["interval"][1].as_f64().unwrap() * 359.0 / 30.0,
        0.07,
    );
    insta::assert_snapshot!(notes(&reply));
}

#[test]
fn a_flat_history_has_no_trend_and_a_fever_is_no_shift() {
    let reply = trend(360, |index| {
        Some(if (200..205).contains(&index) {
            -25.0
        } else {
            0.0
        })
    });
    assert_found(finding(&reply, "hrv_ms"), "within_noise", 0.0);
    assert_eq!(shifts(&reply), [0; 0]);
    insta::assert_snapshot!(summary(&reply));
}

#[test]
fn only_a_clear_trend_in_under_two_years_may_be_the_season() {
    let caveats = |rise: f64| {
        let rig = hrv_wearer(360, |index| Some(rise * index as f64 / 360.0));
        rig.insight("analyze_trend", over(0, 359, json!({"metrics": "hrv"})))
            .caveats
    };
    assert!(matches!(caveats(15.0)[..], [Caveat::Season]));
    assert!(caveats(0.0).is_empty());
}

#[test]
fn steps_are_dated_and_sized() {
    let reply = trend(360, |index| Some(if index >= 150 { -14.0 } else { 0.0 }));
    assert_eq!(shifts(&reply), [150]);
    assert_near(
        &finding(&reply, "hrv_ms")["change_points"][0]["before"],
        60.0,
        0.6,
    );
    assert_near(
        &finding(&reply, "hrv_ms")["change_points"][0]["after"],
        46.0,
        0.6,
    );
    insta::assert_snapshot!(summary(&reply));
    assert_eq!(
        shifts(&trend(360, |index| Some(if (120..170).contains(&index) {
            10.0
        } else {
            0.0
        }))),
        [120, 170]
    );
    assert_eq!(
        shifts(&trend(500, |index| Some(10.0 * (index / 125) as f64))),
        [125, 250, 375]
    );
}

#[test]
fn a_trend_in_part_of_the_range_says_which_part() {
    let reply = trend(360, |index| (index >= 240).then_some(index as f64 / 5.0));
    insta::assert_snapshot!(summary(&reply));
}

#[test]
fn a_line_that_ends_beyond_every_value_is_not_quoted() {
    let reply = trend(360, |index| Some((index as f64 / 120.0).powi(4)));
    insta::assert_snapshot!(summary(&reply));
    assert!(finding(&reply, "hrv_ms")["line"].is_null());
}
