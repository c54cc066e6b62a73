//! `analyze_effect`: pairing, matching, and knowing when not to answer.

use oura_testing::history::{
    chance, daily, day, hrv_wearer, night, noise, over, sleep, tag, wearer, with, workout,
};
use oura_testing::{Rig, assert_found, assert_near, assert_says, finding, notes, summary};
use serde_json::{Value, json};

pub const DAYS: i64 = 200;

/// Whether it happened on that day.
fn did(index: i64) -> bool {
    (0..DAYS - 1).contains(&index) && chance(1, index) < 0.2
}

pub fn days_done() -> impl Iterator<Item = i64> {
    (0..DAYS).filter(|index| did(*index))
}

/// HRV is 10 lower in the night after each such day.
pub fn affected() -> Rig {
    hrv_wearer(DAYS, |index| Some(-10.0 * f64::from(did(index - 1))))
}

fn ask(rig: &Rig, arguments: Value) -> Value {
    rig.call(
        "analyze_effect",
        with(over(0, DAYS - 1, json!({"metrics": "hrv"})), arguments),
    )
}

#[test]
fn a_drink_goes_with_the_night_after_it_whenever_it_was_stamped() {
    let rig = affected();
    for (days_later, hour) in [(0, 20.0), (0, 0.0), (1, 0.67), (0, 12.0)] {
        rig.sim.serve(
            "enhanced_tag",
            days_done()
                .map(|index| tag(index + days_later, hour, "tag_sleep_alcohol"))
                .collect(),
        );
        let reply = ask(&rig, json!({"factor": "Alcohol"}));
        let hrv = finding(&reply, "hrv_ms");
        assert_found(hrv, "down", -10.0);
        assert_eq!(hrv["n_with"], days_done().count());
        assert_near(&hrv["mean_with"], 50.0, 1.0);
        assert_near(&hrv["mean_without"], 60.0, 1.0);
        assert_says(summary(&reply), &["after \"Alcohol\"", "ms lower"]);
    }
}

#[test]
fn a_tag_whose_night_is_missing_is_dropped_and_not_moved() {
    let lost: Vec<i64> = days_done().step_by(3).map(|index| index + 1).collect();
    let rig = hrv_wearer(DAYS, |index| {
        (!lost.contains(&index)).then(|| -10.0 * f64::from(did(index - 1)))
    });
    for (days_later, hour) in [(0, 21.0), (1, 0.5)] {
        rig.sim.serve(
            "enhanced_tag",
            days_done()
                .map(|index| tag(index + days_later, hour, "tag_sleep_alcohol"))
                .collect(),
        );
        assert_eq!(
            finding(&ask(&rig, json!({"factor": "alcohol"})), "hrv_ms")["n_with"],
            days_done().count() - lost.len()
        );
    }
}

#[test]
fn a_family_is_one_factor_and_its_opposite_is_not_in_it() {
    let rig = affected();
    let names = ["tag_generic_beer", "Red wine", "tag_sleep_alcohol"];
    let drinks = days_done().map(|index| tag(index, 19.0, names[index as usize % 3]));
    let others = (0..DAYS)
        .filter(|index| !did(*index))
        .map(|index| tag(index, 19.0, "tag_generic_noalcohol"));
    rig.sim
        .serve("enhanced_tag", drinks.chain(others).collect());
    let reply = ask(&rig, json!({"factor": "alcohol"}));
    assert_eq!(finding(&reply, "hrv_ms")["n_with"], days_done().count());
    insta::assert_snapshot!(notes(&reply));

    let only_beer =
        finding(&ask(&rig, json!({"factor": "tag_generic_beer"})), "hrv_ms")["n_with"].clone();
    assert_eq!(
        only_beer,
        days_done().filter(|index| index % 3 == 0).count()
    );
}

#[test]
fn only_the_time_when_the_wearer_was_tagging_counts() {
    let rig = affected();
    let tagged: Vec<i64> = days_done().filter(|index| *index >= 100).collect();
    rig.sim.serve(
        "enhanced_tag",
        tagged
            .iter()
            .map(|index| tag(*index, 20.0, "tag_sleep_alcohol"))
            .collect(),
    );
    let reply = ask(&rig, json!({"factor": "alcohol"}));
    assert_found(finding(&reply, "hrv_ms"), "down", -10.0);
    assert_eq!(
        finding(&reply, "hrv_ms")["n"],
        tagged[tagged.len() - 1] - tagged[0] + 1
    );
    insta::assert_snapshot!(notes(&reply));

    // A lone tag long before does not make the months between a time of tagging.
    rig.sim.change(|oura| {
        oura.documents
            .get_mut("enhanced_tag")
            .unwrap()
            .push(tag(0, 12.0, "tag_sleep_sauna"))
    });
    let paused = ask(&rig, json!({"factor": "alcohol"}));
    assert_eq!(
        finding(&paused, "hrv_ms")["n"],
        tagged[tagged.len() - 1] - tagged[0] + 1
    );
    insta::assert_snapshot!(notes(&paused));
}

#[test]
fn tags_that_come_together_are_named() {
    let rig = affected();
    let drinks = days_done().map(|index| tag(index, 20.0, "tag_sleep_alcohol"));
    let meals = days_done()
        .skip(5)
        .map(|index| tag(index, 21.0, "tag_sleep_latemeal"));
    let daily_pill = (0..DAYS).map(|index| tag(index, 9.0, "Vitamins"));
    rig.sim.serve(
        "enhanced_tag",
        drinks.chain(meals).chain(daily_pill).collect(),
    );
    let reply = ask(&rig, json!({"factor": "late meal", "adjust": "none"}));
    assert_says(summary(&reply), &["often came with \"alcohol\""]);
    insta::assert_snapshot!(summary(&reply));
}

#[test]
fn too_few_nights_or_a_habit_tied_to_a_weekday_cannot_be_told() {
    let rig = affected();
    let rare = days_done().take(5).map(|index| tag(index, 20.0, "Rare"));
    let fridays = (4..DAYS)
        .step_by(7)
        .map(|index| tag(index, 20.0, "Friday club"));
    let always = (-1..DAYS).map(|index| tag(index, 20.0, "Always"));
    rig.sim
        .serve("enhanced_tag", rare.chain(fridays).chain(always).collect());
    for (factor, more, why) in [
        ("rare", 3, "with it"),
        ("club", 5, "weekday"),
        ("always", 8, "without it"),
    ] {
        let reply = ask(&rig, json!({"factor": factor}));
        let hrv = finding(&reply, "hrv_ms");
        assert_eq!(
            [
                &hrv["verdict"],
                &hrv["estimate"],
                &hrv["more_nights_needed"]
            ],
            [&json!("cannot_tell"), &json!(null), &json!(more)]
        );
        assert_says(summary(&reply), &[why, &format!("{more} more nights")]);
    }
}

#[test]
fn a_wearer_with_one_long_tag_is_told_how_else_to_ask() {
    let rig = affected();
    rig.sim.serve(
        "enhanced_tag",
        vec![with(
            tag(50, 0.0, "tag_generic_sick"),
            json!({"end_day": day(59)}),
        )],
    );
    insta::assert_snapshot!(summary(&ask(&rig, json!({"factor": "illness"}))));
}

#[test]
fn a_weekend_rhythm_is_not_credited_to_a_weekend_habit() {
    let is_weekend = |index: i64| index % 7 >= 5;
    let rig = hrv_wearer(DAYS, |index| Some(-8.0 * f64::from(is_weekend(index))));
    let habit = (0..DAYS)
        .filter(|index| chance(2, *index) < if is_weekend(index + 1) { 0.6 } else { 0.03 });
    rig.sim.serve(
        "enhanced_tag",
        habit
            .map(|index| tag(index, 17.0, "tag_sleep_sauna"))
            .collect(),
    );
    let reply = ask(&rig, json!({"factor": "sauna"}));
    let hrv = finding(&reply, "hrv_ms");
    assert_found(hrv, "within_noise", 0.0);
    assert!(hrv["mean_with"].as_f64().unwrap() < hrv["mean_without"].as_f64().unwrap() - 4.0);
    assert_near(&hrv["detectable"], 2.2, 0.7);
    insta::assert_snapshot!(summary(&reply));
}

#[test]
fn one_wild_night_among_a_few_tagged_ones_is_no_finding() {
    let tagged: Vec<i64> = (0..9).map(|index| 10 + index * 20).collect();
    // The other tagged nights are exactly usual.
    let rig = hrv_wearer(DAYS, |index| {
        Some(match index {
            51 => -40.0,
            _ if tagged.contains(&(index - 1)) => -3.0 * oura_testing::history::noise(0, index),
            _ => 0.0,
        })
    });
    rig.sim.serve(
        "enhanced_tag",
        tagged
            .iter()
            .map(|index| tag(*index, 17.0, "Yoga"))
            .collect(),
    );
    assert_found(
        finding(&ask(&rig, json!({"factor": "yoga"})), "hrv_ms"),
        "within_noise",
        0.0,
    );
}

#[test]
fn workouts_and_listed_days_go_with_the_next_night() {
    let rig = affected();
    let early = (0..DAYS)
        .filter(|index| !did(*index) && chance(3, *index) < 0.3)
        .map(|index| workout(index, 18.0, 19.9));
    let late = days_done().map(|index| {
        if index % 2 == 0 {
            workout(index, 19.5, 20.5)
        } else {
            workout(index + 1, 0.1, 0.9)
        }
    });
    rig.sim.serve("workout", early.chain(late).collect());
    assert_found(
        finding(&ask(&rig, json!({"factor": "late workout"})), "hrv_ms"),
        "down",
        -10.0,
    );
    assert!(
        finding(&ask(&rig, json!({"factor": "workout"})), "hrv_ms")["n_with"].as_u64() > Some(70)
    );

    let listed = ask(
        &rig,
        json!({"days": days_done().map(day).collect::<Vec<_>>()}),
    );
    assert_found(finding(&listed, "hrv_ms"), "down", -10.0);
    insta::assert_snapshot!(listed["pairing"].as_str().unwrap());
    let spans = rig.call(
        "analyze_effect",
        json!({"days": format!("{}..{}, {}", day(80), day(89), day(85)), "metrics": "hrv"}),
    );
    assert_eq!(
        spans["args"],
        json!({"start_date": day(20), "end_date": day(149), "days": ["2025-03-27..2025-04-05"], "metrics": ["hrv_ms"]})
    );
    assert_eq!(finding(&spans, "hrv_ms")["n_with"], 10);
    insta::assert_snapshot!(notes(&ask(&rig, json!({"days": [day(5), day(DAYS - 1)]}))));
}

#[test]
fn a_daytime_metric_pairs_with_the_next_date_and_a_nightly_one_with_its_own() {
    let (steps, bedtime) = (
        |index| 9000.0 + 2000.0 * noise(1, index),
        |index| -1.0 + noise(2, index) / 2.0,
    );
    let hrv = |index| 50.0 + steps(index - 1) / 1000.0 - 4.0 * bedtime(index) + noise(3, index);
    let rig = wearer((0..DAYS).map(|index| {
        with(
            sleep(index, bedtime(index), 7.0),
            json!({"average_hrv": hrv(index)}),
        )
    }));
    rig.sim.serve(
        "daily_activity",
        (-1..DAYS)
            .map(|index| daily(index, json!({"steps": steps(index)})))
            .collect(),
    );
    rig.sim.serve(
        "daily_readiness",
        (0..DAYS)
            .map(|index| daily(index, json!({"score": hrv(index) + noise(4, index)})))
            .collect(),
    );

    let by_steps = ask(&rig, json!({"factor": "steps"}));
    assert_found(finding(&by_steps, "hrv_ms"), "up", 1.0);
    assert_eq!(
        [
            &finding(&by_steps, "hrv_ms")["per"],
            &finding(&by_steps, "hrv_ms")["n"]
        ],
        [&json!("1000 steps"), &json!(DAYS)]
    );
    assert_found(
        finding(&ask(&rig, json!({"factor": "bedtime"})), "hrv_ms"),
        "down",
        -4.0,
    );

    let linked = ask(&rig, json!({"factor": "hrv", "metrics": "hrv,readiness"}));
    assert_eq!(
        [
            &linked["args"]["metrics"],
            &linked["findings"][0]["by_construction"]
        ],
        [&json!(["readiness_score"]), &json!(true)]
    );
    insta::assert_snapshot!(notes(&linked));
}

#[test]
fn stress_is_the_tag_if_the_wearer_has_it_and_otherwise_the_metric() {
    let rig = wearer((0..DAYS).map(|index| night(index, json!({"average_hrv": 50}))));
    assert_eq!(
        ask(&rig, json!({"factor": "stress"}))["args"]["factor"],
        "stress_high_min"
    );
    rig.sim.serve(
        "enhanced_tag",
        vec![tag(5, 12.0, "tag_sleep_stress"), tag(6, 12.0, "Steps")],
    );
    assert_eq!(
        ask(&rig, json!({"factor": "stress"}))["findings"][0]["n_with"],
        1
    );

    assert_eq!(
        ask(&rig, json!({"factor": "tag:steps"}))["findings"][0]["n_with"],
        1
    );
}

#[test]
fn a_wrong_factor_says_what_would_be_right() {
    let rig = affected();
    let fail = |arguments| rig.fail("analyze_effect", over(0, DAYS - 1, arguments));
    insta::assert_snapshot!(fail(json!({"factor": "caffeine"})));
    let many = (0..90).map(|index| tag(index, 9.0, &format!("{index} {}", "long name ".repeat(9))));
    let common = days_done().map(|index| tag(index, 9.0, "tag_generic_nocaffeine"));
    rig.sim.serve("enhanced_tag", many.chain(common).collect());
    assert_says(
        &fail(json!({"factor": "caffeine"})),
        &["No tag matches `caffeine`", "\"no caffeine\" (", " more."],
    );
    assert_says(&fail(json!({"factor": "stepz"})), &["such as `steps`"]);
    assert_says(&fail(json!({})), &["one of `factor`", "`days`"]);
    assert_says(
        &fail(json!({"factor": "workout", "days": "2025-02-01"})),
        &["only one of"],
    );
    assert_says(
        &fail(json!({"factor": "hrv", "metrics": "hrv"})),
        &["must name another"],
    );
    assert_says(&fail(json!({"days": "01/02/2025"})), &["ambiguous"]);
    assert_says(
        &fail(json!({"days": "2025-02-03..2025-02-01"})),
        &["earlier date first"],
    );
    assert_says(
        &fail(json!({"days": "0001-01-01..9999-12-31"})),
        &["to today"],
    );
}
