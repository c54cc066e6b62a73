//! What an insight asks of Oura, and what it does when some of that fails.

use std::collections::BTreeSet;

use oura_sim::{Failure, Fault};
use oura_study::Caveat;
use oura_testing::history::{hrv_wearer, over};
use oura_testing::{Rig, assert_says, finding, has_caveat, notes, summary};
use serde_json::{Value, json};

fn routes(tool: &str, arguments: Value) -> String {
    let rig = hrv_wearer(0, |_| None);
    rig.call(tool, over(0, 30, arguments));
    let seen = rig.sim.seen("usercollection");
    for field in seen
        .iter()
        .flat_map(|seen| seen.params["fields"].split(','))
    {
        let is_series = ["hrv", "heart_rate", "met", "movement_30_sec"].contains(&field)
            || field.contains("5_min");
        assert!(
            !is_series || tool == "analyze_sleep_pattern",
            "{tool} asks for {field}"
        );
    }
    let routes: BTreeSet<&str> = seen
        .iter()
        .map(|seen| seen.path.rsplit('/').next().unwrap())
        .collect();
    let windows: BTreeSet<_> = seen
        .iter()
        .map(|seen| (&seen.path, seen.params.get("start_date")))
        .collect();
    assert_eq!(windows.len(), seen.len());
    routes.into_iter().collect::<Vec<_>>().join(" ")
}

#[test]
fn only_the_routes_and_fields_of_the_question_are_fetched_and_each_once() {
    assert_eq!(
        routes("get_metrics", json!({"metrics": "hrv,rhr"})),
        "sleep"
    );
    assert_eq!(
        routes("get_metrics", json!({"metrics": "steps"})),
        "daily_activity"
    );
    assert_eq!(
        routes("analyze_trend", json!({"metrics": "steps"})),
        "daily_activity ring_configuration"
    );
    assert_eq!(
        routes("compare_periods", json!({"metrics": "hrv"})),
        "ring_configuration sleep"
    );
    assert_eq!(
        routes(
            "analyze_effect",
            json!({"factor": "workout", "metrics": "hrv", "adjust": "none"})
        ),
        "daily_activity ring_configuration sleep workout"
    );
    assert_eq!(
        routes(
            "analyze_effect",
            json!({"factor": "workout", "metrics": "hrv"})
        ),
        "daily_activity daily_readiness daily_sleep enhanced_tag ring_configuration sleep workout"
    );
    assert_eq!(
        routes("analyze_sleep_pattern", json!({})),
        "daily_activity sleep"
    );
}

#[test]
fn a_missing_scope_costs_only_what_needs_it() {
    let rig = Rig::new();
    rig.sim.change(|oura| {
        oura.withheld_scopes = ["spo2", "tag", "workout", "ring_configuration"]
            .map(String::from)
            .into()
    });
    rig.write_session(&rig.sim.session());
    let tools = rig.tools();
    let trend = tools.call(
        "analyze_trend",
        over(0, 99, json!({"metrics": "hrv,spo2,workout_min"})),
    );
    assert!(finding(&trend, "hrv_ms")["estimate"].is_number());
    // Without the workouts, every day would read as one with none.
    for metric in ["spo2_pct", "workout_min"] {
        assert_eq!(
            [
                &finding(&trend, metric)["verdict"],
                &finding(&trend, metric)["n"]
            ],
            [&json!("cannot_tell"), &json!(0)]
        );
    }
    assert_says(&notes(&trend), &["lacks blood oxygen"]);
    assert_says(
        &notes(&trend),
        &[
            "`spo2` scope",
            "change of ring could not be checked",
            "login",
        ],
    );

    let drivers = tools.call("find_drivers", over(0, 99, json!({"metric": "hrv"})));
    assert_eq!(drivers["tested"], 8);
    insta::assert_snapshot!(summary(&drivers));
    insta::assert_snapshot!(notes(&drivers));
    let screen = tools.insight("find_drivers", over(0, 99, json!({"metric": "hrv"})));
    assert!(!has_caveat!(screen, Caveat::NoTags { .. }));
    assert!(tools.call("get_recovery_status", json!({"date": "2026-03-04"}))["tags"].is_null());
    assert_says(
        &tools.fail("analyze_effect", json!({"factor": "alcohol"})),
        &["`tag` scope"],
    );
    assert_says(
        &tools.fail("analyze_effect", json!({"factor": "workout"})),
        &["`workout` scope"],
    );
    assert_says(
        &tools.fail("get_metrics", json!({"metrics": "spo2"})),
        &["`spo2` scope"],
    );
    assert_says(
        &tools.fail("analyze_effect", json!({"factor": "workout:running"})),
        &["`workout` scope"],
    );
    let nap = tools.call(
        "analyze_effect",
        over(0, 300, json!({"factor": "ring:nap", "metrics": "hrv"})),
    );
    insta::assert_snapshot!(notes(&nap));
    assert_eq!(nap["adjusted_for"], json!(["steps", "travel"]));
    assert_eq!(rig.refreshes(), 0);
}

#[test]
fn allowing_for_other_habits_takes_one_wave_of_requests_for_a_year_and_two_for_three() {
    for (days, waves) in [(365, 1), (1096, 2)] {
        for (tool, arguments) in [
            ("analyze_effect", json!({"factor": "workout"})),
            ("analyze_effect", json!({"factor": "meditation"})),
            ("find_drivers", json!({"metric": "hrv"})),
            ("find_drivers", json!({"metric": "sleep_score"})),
        ] {
            let rig = hrv_wearer(0, |_| None);
            rig.call(tool, over(400 - days, 399, arguments));
            assert!(
                rig.sim.seen("usercollection").len() <= waves * oura_api::MAX_REQUESTS,
                "{tool} over {days} days"
            );
        }
    }
}

#[test]
fn a_range_is_analysed_whole_or_not_at_all() {
    let rig = hrv_wearer(500, |_| Some(0.0)).with("OURA_MCP_MAX_REPLY_TOKENS", 100);
    rig.sim
        .change(|oura| (oura.page_size, oura.newest_first) = (50, true));
    let arguments = over(0, 499, json!({"metrics": "hrv"}));
    assert_eq!(
        finding(&rig.call("analyze_trend", arguments.clone()), "hrv_ms")["n"],
        500
    );
    rig.sim
        .add_fault(Fault::always("usercollection/sleep", Failure::Status(500)).after(8));
    assert_says(&rig.fail("analyze_trend", arguments), &["500"]);
}

#[test]
fn signed_out_every_insight_says_to_sign_in_and_in_the_sandbox_that_it_means_nothing() {
    let questions = [
        ("get_metrics", json!({"metrics": "hrv,vo2_max"})),
        ("get_recovery_status", json!({})),
        ("analyze_trend", json!({"metrics": "sleep_score"})),
        ("compare_periods", json!({})),
        ("analyze_effect", json!({"factor": "workout"})),
        ("find_drivers", json!({"metric": "hrv"})),
        ("analyze_sleep_pattern", json!({})),
    ];
    let (signed_out, sandbox) = (
        Rig::signed_out(),
        Rig::signed_out().with("OURA_MCP_SOURCE", "sandbox"),
    );
    for (tool, arguments) in questions {
        assert_says(&signed_out.fail(tool, arguments.clone()), &["login"]);
        assert_says(&notes(&sandbox.call(tool, arguments)), &["mean nothing"]);
    }
}
