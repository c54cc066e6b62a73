//! Whichever route Oura refuses, an answer is whole or says what it lacks.

use std::collections::{BTreeMap, BTreeSet};

use oura_sim::{Failure, Fault};
use oura_testing::demo::second_demo;
use oura_testing::each_kind;
use oura_testing::history::with;
use serde_json::{Value, json};

const FIRST: &str = "2026-02-01";
const LAST: &str = "2026-05-31";
const ADMISSIONS: [&str; 4] = [
    "This lacks",
    "could not be checked for",
    "does not grant",
    "The sign-in lacks",
];

fn questions() -> Vec<(&'static str, Value)> {
    let effect = |arguments| ("analyze_effect", with(json!({"metrics": "hrv"}), arguments));
    let over_the_range = [
        ("get_metrics", json!({"metrics": "hrv,steps,workout_min"})),
        ("review_period", json!({"metrics": "hrv"})),
        ("compare_periods", json!({"metrics": "hrv,steps"})),
        ("analyze_trend", json!({"metrics": "hrv,steps"})),
        effect(json!({"factor": "alcohol"})),
        effect(json!({"factor": "alcohol", "adjust": "none"})),
        effect(json!({"factor": "alcohol", "adjust": "workout"})),
        effect(json!({"factor": "alcohol", "metrics": "steps"})),
        effect(json!({"factor": "workout", "adjust": "none"})),
        effect(json!({"factor": "running", "adjust": "none"})),
        effect(json!({"factor": "meditation"})),
        effect(json!({"factor": "travel", "metrics": "steps"})),
        effect(json!({"factor": "nap"})),
        effect(json!({"factor": "luteal"})),
        effect(json!({"factor": "workout", "breakdown": "lag"})),
        effect(json!({"factor": "steps", "breakdown": "dose"})),
        effect(json!({"factor": "alcohol", "breakdown": "around"})),
        ("find_drivers", json!({"metric": "hrv"})),
        ("find_drivers", json!({"metric": "steps"})),
        ("find_episodes", json!({})),
        ("analyze_sleep_pattern", json!({})),
        ("analyze_nights", json!({})),
        ("analyze_nights", json!({"factor": "alcohol"})),
        ("analyze_nights", json!({"factor": "workout"})),
        ("analyze_cycle", json!({})),
        (
            "query_sql",
            json!({"sql": "SELECT avg(hrv_ms), avg(steps) FROM days"}),
        ),
    ];
    let range = json!({"start_date": FIRST, "end_date": LAST});
    let mut all =
        Vec::from_iter(over_the_range.map(|(tool, more)| (tool, with(range.clone(), more))));
    all.extend([
        ("get_recovery_status", json!({"date": LAST})),
        ("analyze_nights", json!({"date": LAST})),
        effect(json!({"since": "2026-04-01", "end_date": LAST})),
        ("plan_experiment", json!({"metric": "hrv"})),
        (
            "analyze_experiment",
            json!({"code": "x1-20260302-readiness_score-2x7w0-0281"}),
        ),
    ]);
    // The charts of a factor draw the studies above.
    let charts = each_kind(FIRST, LAST).into_iter();
    let charts = charts.filter(|chart| chart["factor"].is_null());
    all.extend(charts.map(|chart| ("render_chart", chart)));
    all
}

#[test]
fn no_refused_route_changes_an_answer_in_silence() {
    // This wearer's temperatures show a cycle, which some answers read on the side.
    let rig = second_demo();
    let mut by_route: BTreeMap<String, Vec<_>> = BTreeMap::new();
    for (tool, arguments) in questions() {
        let earlier = rig.sim.seen("usercollection").len();
        let truth = rig.tools().outcome(tool, arguments.clone()).unwrap();
        let seen = rig.sim.seen("usercollection").split_off(earlier);
        for route in BTreeSet::from_iter(seen.into_iter().map(|seen| seen.path)) {
            let asked = by_route.entry(route).or_default();
            asked.push((tool, arguments.clone(), truth.clone()));
        }
    }
    assert!(by_route.len() >= 8, "{:?}", by_route.keys());

    let no_scope = r#"{"detail":"Token is not authorized access daily scope."}"#;
    for (route, asked) in by_route {
        let refusal = Fault::always(&route, Failure::Reply(403, no_scope.to_owned()));
        rig.sim.change(|oura| oura.faults = vec![refusal]);
        let tools = rig.tools();
        for (tool, arguments, truth) in asked {
            let (Ok(said) | Err(said)) = tools.outcome(tool, arguments.clone());
            assert!(
                said == truth || ADMISSIONS.iter().any(|words| said.contains(words)),
                "without {route}, {tool} {arguments} gives {said}"
            );
        }
    }
}
