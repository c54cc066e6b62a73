//! `analyze_effect` with `since`.

use oura_testing::history::{day, hrv_wearer, with};
use oura_testing::{Rig, assert_found, assert_near, assert_says, finding, summary};
use serde_json::{Value, json};

fn since(rig: &Rig, date: i64, last: i64) -> Value {
    rig.call(
        "analyze_effect",
        json!({"since": day(date), "end_date": day(last), "metrics": "hrv"}),
    )
}

#[test]
fn a_step_is_found_from_the_night_after_the_date_with_its_weeks() {
    let reply = since(
        &hrv_wearer(300, |index| Some(if index > 250 { -6.0 } else { 0.0 })),
        250,
        299,
    );
    let hrv = finding(&reply, "hrv_ms");
    assert_found(hrv, "down", -6.0);
    assert_found(&hrv["latest"], "down", -6.0);
    assert_eq!(
        [&reply["tested"], &hrv["n"], &reply["weeks_start_date"]],
        [&json!(2), &json!(169), &json!(day(251))]
    );
    let weeks = hrv["weeks"].as_array().unwrap();
    assert_eq!(weeks.len(), 7);
    weeks.iter().for_each(|mean| assert_near(mean, 54.0, 3.0));
    insta::assert_snapshot!(summary(&reply));
}

#[test]
fn a_slow_climb_is_found_by_the_latest_weeks() {
    let reply = since(
        &hrv_wearer(430, |index| Some((index - 249).max(0) as f64 / 18.0)),
        249,
        429,
    );
    let hrv = finding(&reply, "hrv_ms");
    assert_found(&hrv["latest"], "up", 9.25);
    assert!(
        hrv["verdict"] == "up" && hrv["detectable"].is_null(),
        "{hrv}"
    );
    insta::assert_snapshot!(summary(&reply));
}

#[test]
fn with_nothing_planted_or_too_few_nights_the_figures_are_still_given() {
    let rig = hrv_wearer(300, |_| Some(0.0));
    let (flat, early) = (since(&rig, 250, 299), since(&rig, 290, 299));
    assert_found(finding(&flat, "hrv_ms"), "within_noise", 0.0);
    insta::assert_snapshot!(summary(&flat));
    assert_eq!(finding(&early, "hrv_ms")["more_nights_needed"], 5);
    insta::assert_snapshot!(summary(&early));
}

#[test]
fn a_date_that_cannot_be_tested_says_what_to_give() {
    let tools = Rig::signed_out().with("OURA_MCP_SOURCE", "demo").tools();
    let fail = |arguments| tools.fail("analyze_effect", with(json!({"since": "-30d"}), arguments));
    assert_says(&fail(json!({"factor": "alcohol"})), &["only one of"]);
    assert_says(&fail(json!({"start_date": "-10d"})), &["no days before it"]);
    assert_says(
        &fail(json!({"end_date": "-40d"})),
        &["to the end of the range"],
    );
}
