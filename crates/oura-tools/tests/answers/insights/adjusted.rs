//! Adjusted effects: a harmless habit is not blamed for its company, and a real effect is not
//! explained away.

use oura_testing::history::{
    chance, daily, hrv_wearer, noise, over, sleep, tag, wearer, with, workout,
};
use oura_testing::{Rig, assert_found, assert_says, finding, notes, summary};
use serde_json::{Value, json};

const DAYS: i64 = 300;

fn drank(index: i64) -> bool {
    chance(1, index) < 0.2
}

/// On `share` of the evenings with a drink, and on a few others.
fn played(index: i64, share: f64) -> bool {
    chance(2, index) < if drank(index) { share } else { 0.05 }
}

fn tags(name: &'static str, is_on: impl Fn(i64) -> bool) -> Vec<Value> {
    (-1..DAYS - 1)
        .filter(|index| is_on(*index))
        .map(|index| tag(index, 20.0, name))
        .collect()
}

/// A drink lowers HRV by 6, and `others` are the wearer's other tags.
fn drinker(others: Vec<Value>) -> Rig {
    let rig = hrv_wearer(DAYS, |index| Some(-6.0 * f64::from(drank(index - 1))));
    rig.sim.serve(
        "enhanced_tag",
        [tags("tag_sleep_alcohol", drank), others].concat(),
    );
    rig
}

fn ask(rig: &Rig, arguments: Value) -> Value {
    rig.call(
        "analyze_effect",
        with(over(0, DAYS - 1, json!({"metrics": "hrv"})), arguments),
    )
}

#[test]
fn a_companion_is_cleared_and_the_summary_names_the_cause() {
    let rig = drinker(tags("Cards", |index| played(index, 0.7)));
    let reply = ask(&rig, json!({"factor": "cards"}));
    let hrv = finding(&reply, "hrv_ms");
    assert_found(hrv, "within_noise", 0.0);
    assert_eq!(
        [&reply["adjusted_for"], &hrv["unadjusted"]["verdict"]],
        [&json!(["alcohol"]), &json!("down")]
    );
    insta::assert_snapshot!(summary(&reply));
    insta::assert_snapshot!(
        "cleared_companion",
        [summary(&reply), &notes(&reply)].join("\n\n")
    );

    let alone = ask(&rig, json!({"factor": "cards", "adjust": "None"}));
    assert_eq!(
        [&alone["findings"][0]["interval"], &alone["adjusted_for"]],
        [&hrv["unadjusted"]["interval"], &json!([])]
    );
    assert_says(summary(&alone), &["It often came with \"alcohol\""]);

    let cause = ask(&rig, json!({"factor": "alcohol"}));
    assert_found(finding(&cause, "hrv_ms"), "down", -6.0);
    assert_eq!(finding(&cause, "hrv_ms")["unadjusted"]["verdict"], "down");
    insta::assert_snapshot!(summary(&reply));

    let drivers = rig.call("find_drivers", over(0, DAYS - 1, json!({"metric": "hrv"})));
    assert_eq!(
        [
            &finding(&drivers, "Cards")["interval"],
            &finding(&drivers, "alcohol")["verdict"]
        ],
        [&hrv["interval"], &json!("down")]
    );
    insta::assert_snapshot!(summary(&drivers));
}

#[test]
fn an_effect_that_a_companion_hides_is_brought_out() {
    let helps = |index| played(index, 0.6);
    let rig = hrv_wearer(DAYS, |index| {
        Some(4.0 * f64::from(helps(index - 1)) - 6.0 * f64::from(drank(index - 1)))
    });
    rig.sim.serve(
        "enhanced_tag",
        [tags("tag_sleep_alcohol", drank), tags("Water", helps)].concat(),
    );
    let reply = ask(&rig, json!({"factor": "water"}));
    assert_found(finding(&reply, "hrv_ms"), "up", 4.0);
    insta::assert_snapshot!(summary(&reply));
}

#[test]
fn two_habits_that_hardly_ever_part_are_told_together_and_once() {
    let rig = drinker(tags("Cards", |index| drank(index) && index > 12));
    let reply = ask(&rig, json!({"factor": "cards"}));
    assert_found(finding(&reply, "hrv_ms"), "down", -6.0);
    assert_eq!(
        [
            &reply["findings"][0]["together_with"],
            &reply["adjusted_for"]
        ],
        [&json!(["alcohol"]), &json!([])]
    );
    insta::assert_snapshot!(summary(&reply));

    let drivers = rig.call("find_drivers", over(0, DAYS - 1, json!({"metric": "hrv"})));
    assert_eq!(
        summary(&drivers).matches("together with").count(),
        1,
        "{drivers}"
    );
    insta::assert_snapshot!(summary(&drivers));
}

#[test]
fn neither_a_habits_own_opposite_nor_its_aftermath_is_allowed_for() {
    let sober = tags("tag_generic_noalcohol", |index| {
        !drank(index) && chance(3, index) < 0.9
    });
    let hungover = tags("Hangover", |index| drank(index) && chance(4, index) < 0.5);
    let reply = ask(
        &drinker([sober, hungover].concat()),
        json!({"factor": "alcohol"}),
    );
    assert_eq!(reply["adjusted_for"], json!([]));
    assert_found(finding(&reply, "hrv_ms"), "down", -6.0);

    let reply = ask(
        &drinker(tags("Home", |index| !drank(index))),
        json!({"factor": "alcohol"}),
    );
    assert_found(finding(&reply, "hrv_ms"), "down", -6.0);
    insta::assert_snapshot!(summary(&reply));
}

#[test]
fn workouts_and_steps_are_allowed_for_but_never_for_each_other() {
    let trained = |index| chance(5, index) < 0.4;
    let steps = |index| 8000.0 + 3000.0 * f64::from(trained(index)) + 1000.0 * noise(3, index);
    let rig = hrv_wearer(DAYS, |index| Some(-steps(index - 1) / 500.0));
    rig.sim.serve(
        "workout",
        (-1..DAYS)
            .filter(|index| trained(*index))
            .map(|index| workout(index, 9.0, 10.0))
            .collect(),
    );
    let recorded = (-1..DAYS).filter(|index| index % 40 != 0);
    rig.sim.serve(
        "daily_activity",
        recorded
            .map(|index| daily(index, json!({"steps": steps(index)})))
            .collect(),
    );
    rig.sim.serve(
        "enhanced_tag",
        tags("Shake", |index| {
            chance(6, index) < if trained(index) { 0.6 } else { 0.1 }
        }),
    );

    let shake = ask(&rig, json!({"factor": "shake"}));
    assert_found(finding(&shake, "hrv_ms"), "within_noise", 0.0);
    assert_eq!(shake["adjusted_for"], json!(["workout", "steps"]));
    for factor in ["workout", "steps"] {
        assert_eq!(
            ask(&rig, json!({"factor": factor}))["adjusted_for"],
            json!(["Shake"])
        );
    }
    let listed = ask(
        &rig,
        json!({"factor": "workout", "adjust": ["steps", "workout"]}),
    );
    assert_found(finding(&listed, "hrv_ms"), "within_noise", 0.0);
    assert_eq!(
        [&listed["adjusted_for"], &listed["args"]["adjust"]],
        [&json!(["steps"]), &json!(["steps", "workout"])]
    );
}

#[test]
fn bedtime_stays_out_of_the_estimate_and_is_told_beside_it() {
    let bedtime = |index| -1.0 + 0.5 * noise(2, index) + f64::from(drank(index - 1));
    let hrv = |index| 60.0 + 3.0 * noise(0, index) - 5.0 * bedtime(index);
    let rig = wearer((0..DAYS).map(|index| {
        with(
            sleep(index, bedtime(index), 7.0),
            json!({"average_hrv": hrv(index)}),
        )
    }));
    rig.sim.serve("enhanced_tag", tags("Film", drank));
    let reply = ask(&rig, json!({"factor": "film"}));
    assert_found(finding(&reply, "hrv_ms"), "down", -5.0);
    assert_found(
        &reply["findings"][0]["at_same_bedtime"],
        "within_noise",
        0.0,
    );
    insta::assert_snapshot!(summary(&reply));
    let held = ask(&rig, json!({"factor": "film", "adjust": "bedtime"}));
    assert_eq!(
        held["findings"][0]["interval"],
        reply["findings"][0]["at_same_bedtime"]["interval"]
    );

    assert!(
        ask(&drinker(Vec::new()), json!({"factor": "alcohol"}))["findings"][0]
            .get("at_same_bedtime")
            .is_none()
    );
}

#[test]
fn tags_are_unknown_and_not_absent_before_the_wearer_began_to_tag() {
    let rig = drinker(Vec::new());
    rig.sim.serve(
        "enhanced_tag",
        tags("tag_sleep_alcohol", |index| drank(index) && index > 200),
    );
    rig.sim.serve(
        "workout",
        (0..DAYS)
            .step_by(3)
            .map(|index| workout(index, 9.0, 10.0))
            .collect(),
    );
    let reply = ask(&rig, json!({"factor": "workout"}));
    assert_eq!(reply["findings"][0]["n"], DAYS);
    insta::assert_snapshot!(notes(&reply));
}

#[test]
fn a_wrong_adjust_says_what_would_be_right() {
    let rig = drinker(Vec::new());
    let fail = |more: Value| {
        rig.fail(
            "analyze_effect",
            over(0, DAYS - 1, with(json!({"factor": "alcohol"}), more)),
        )
    };
    assert_says(
        &fail(json!({"adjust": "total_sleep"})),
        &[
            "`total_sleep_min`",
            "same night",
            "would hide a real effect",
        ],
    );
    assert_says(
        &fail(json!({"adjust": "none,workout"})),
        &["either auto, or none, or a list"],
    );
    assert_says(
        &fail(json!({"adjust": "pizza"})),
        &["No tag matches `pizza`", "\"alcohol\""],
    );
    assert_says(
        &rig.fail(
            "analyze_effect",
            json!({"since": "2025-05-01", "breakdown": "lag"}),
        ),
        &["no `breakdown`"],
    );
}
