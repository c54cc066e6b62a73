//! `compare_periods`: the plain difference, judged against the wearer's own drift.

use oura_testing::history::{day, hrv_wearer, noise, over, sleep, wearer};
use oura_testing::{assert_found, assert_near, assert_says, finding, notes, summary};
use serde_json::json;

#[test]
fn the_estimate_is_the_range_less_the_equal_span_before_it() {
    let rig = hrv_wearer(220, |index| {
        (index != 210).then_some(if index >= 206 { 8.0 } else { 0.0 })
    });
    let reply = rig.call("compare_periods", over(206, 219, json!({"metrics": "hrv"})));
    assert_eq!(
        [
            &reply["args"]["baseline_start_date"],
            &reply["args"]["baseline_end_date"]
        ],
        [&json!(day(192)), &json!(day(205))]
    );
    let hrv = finding(&reply, "hrv_ms");
    assert_found(hrv, "up", 8.0);
    assert_eq!(
        [&hrv["n"], &hrv["n_range"], &hrv["n_baseline"]],
        [27, 13, 14]
    );
    let mean = |first, last| {
        rig.call("get_metrics", over(first, last, json!({"metrics": "hrv"})))["stats"]["hrv_ms"]["mean"].clone()
    };
    assert_eq!(
        [&hrv["mean"], &hrv["baseline_mean"]],
        [&mean(206, 219), &mean(192, 205)]
    );
    assert_near(
        &hrv["estimate"],
        hrv["mean"].as_f64().unwrap() - hrv["baseline_mean"].as_f64().unwrap(),
        0.06,
    );
    insta::assert_snapshot!(summary(&reply));

    let backwards = rig.call(
        "compare_periods",
        over(
            20,
            33,
            json!({"metrics": "hrv", "baseline_start_date": day(206)}),
        ),
    );
    assert_eq!(backwards["args"]["baseline_end_date"], json!(day(219)));
    assert_found(finding(&backwards, "hrv_ms"), "down", -8.0);
    insta::assert_snapshot!(notes(&backwards));
}

#[test]
fn a_difference_that_this_wearer_often_shows_is_no_finding() {
    let drift = |index: i64| 5.0 * (index as f64 / 9.0).sin() + 4.0 * (index as f64 / 3.7).sin();
    let reply = hrv_wearer(220, |index| Some(drift(index)))
        .call("compare_periods", over(196, 209, json!({"metrics": "hrv"})));
    let hrv = finding(&reply, "hrv_ms");
    // Against the nightly noise alone, this would be over three standard errors.
    assert!(
        hrv["verdict"] == "within_noise" && hrv["estimate"].as_f64().unwrap().abs() > 3.5,
        "{hrv}"
    );
}

#[test]
fn a_long_weekend_against_midweek_is_not_a_change() {
    let rig = hrv_wearer(220, |index| Some(if index % 7 >= 5 { -12.0 } else { 0.0 }));
    let reply = rig.call("compare_periods", over(207, 209, json!({"metrics": "hrv"})));
    assert_found(finding(&reply, "hrv_ms"), "within_noise", 0.0);
    assert_near(&finding(&reply, "hrv_ms")["estimate"], -8.0, 4.0);
}

#[test]
fn periods_that_overlap_or_are_backwards_are_refused() {
    let rig = hrv_wearer(0, |_| None);
    let fail = |arguments| rig.fail("compare_periods", over(20, 33, arguments));
    assert_says(
        &fail(json!({"baseline_start_date": day(0), "baseline_end_date": day(21)})),
        &["share 2025-01-26 to 2025-01-27"],
    );
    assert_says(
        &fail(json!({"baseline_start_date": day(9), "baseline_end_date": day(2)})),
        &["`baseline_start_date`", "is after"],
    );
    assert_says(
        &fail(json!({"start_date": "2000-01-01"})),
        &["later `start_date`"],
    );
}

#[test]
fn a_day_sleepers_times_do_not_jump_when_their_sleep_is_dated_the_next_day() {
    // From day 206 they wake after 18:00, which Oura dates a day later.
    let bed = |index| if index < 206 { 9.0 } else { 10.5 - 24.0 } + noise(1, index) / 10.0;
    let rig = wearer((0..220).map(|index| sleep(index, bed(index), bed(index) + 8.0)));
    let reply = rig.call(
        "compare_periods",
        over(206, 219, json!({"metrics": "bedtime"})),
    );
    assert_found(finding(&reply, "bedtime_h"), "up", 1.5);
}
