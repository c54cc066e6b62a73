//! How much, and for how long: `breakdown=dose` and `breakdown=lag`.

use oura_study::Caveat;
use oura_testing::history::{chance, hrv_wearer, noise, over, sleep, tag, wearer, with};
use oura_testing::{
    Rig, assert_found, assert_near, assert_only_first_says, assert_says, has_caveat, notes, summary,
};
use serde_json::{Value, json};

const DAYS: i64 = 300;

fn ask(rig: &Rig, factor: &str, breakdown: &str) -> Value {
    rig.call(
        "analyze_effect",
        over(
            0,
            DAYS - 1,
            json!({"factor": factor, "breakdown": breakdown, "metrics": "hrv"}),
        ),
    )
}

fn tags(name: &'static str, count: impl Fn(i64) -> usize) -> Vec<Value> {
    let of_day = |index| (0..count(index)).map(move |place| tag(index, 19.0 + place as f64, name));
    (-1..DAYS - 1).flat_map(of_day).collect()
}

/// Goes to bed from 22:00 to 00:30, and `curve` of that hour is added to HRV and to the breathing
/// rate.
fn sleeper(curve: impl Fn(f64) -> f64) -> Rig {
    wearer((0..DAYS).map(|index| {
        let bedtime = -2.0 + 2.5 * chance(2, index);
        let value = 60.0 + 3.0 * noise(0, index) + curve(bedtime);
        with(
            sleep(index, bedtime, 7.0),
            json!({"average_hrv": value, "average_breath": value}),
        )
    }))
}

#[test]
fn a_peak_is_an_optimum_with_a_range() {
    let reply = ask(
        &sleeper(|hour| -8.0 * (hour + 0.75).abs()),
        "bedtime",
        "dose",
    );
    let hrv = &reply["findings"][0];
    assert_eq!(
        [&hrv["shape"], &hrv["best_range"]],
        [&json!("optimum"), &json!([-1, -0.5])]
    );
    let bins = hrv["bins"].as_array().unwrap();
    assert_eq!(
        Vec::from_iter(bins[1..].iter().map(|bin| bin["from"].as_f64().unwrap())),
        [-1.5, -1.0, -0.5, 0.0]
    );
    assert_eq!(
        bins.iter()
            .map(|bin| bin["n"].as_i64().unwrap())
            .sum::<i64>(),
        DAYS
    );
    assert_near(&bins[0]["mean"], 52.0, 1.0);
    insta::assert_snapshot!(summary(&reply));
}

#[test]
fn a_plateau_has_no_optimum_and_a_flat_line_no_best() {
    let rig = sleeper(|hour| -10.0 * (hour + 0.5).max(0.0));
    let reply = ask(&rig, "bedtime", "dose");
    assert_eq!(
        [
            &reply["findings"][0]["shape"],
            &reply["findings"][0]["best_range"][1]
        ],
        [&json!("best_at_low_end"), &json!(-0.5)]
    );
    insta::assert_snapshot!(summary(&reply));

    // Neither a higher nor a lower breathing rate is the better.
    let neither = rig.call(
        "analyze_effect",
        over(
            0,
            DAYS - 1,
            json!({"factor": "bedtime", "breakdown": "dose", "metrics": "breaths"}),
        ),
    );
    assert!(
        neither["findings"][0]["shape"].is_null() && neither["findings"][0]["best_range"].is_null()
    );
    insta::assert_snapshot!(summary(&neither));
    assert_only_first_says(summary(&reply), summary(&neither), "best");

    let flat = ask(&sleeper(|_| 0.0), "bedtime", "dose");
    assert_eq!(
        [
            &flat["findings"][0]["shape"],
            &flat["findings"][0]["best_range"]
        ],
        [&json!("no_difference"), &json!(null)]
    );
    insta::assert_snapshot!(summary(&flat));
}

#[test]
fn several_tags_on_one_evening_are_a_count_against_none() {
    let drinks = |index| [0, 0, 0, 0, 1, 1, 2, 4][(8.0 * chance(1, index)) as usize];
    let rig = hrv_wearer(DAYS, |index| Some(-3.0 * drinks(index - 1) as f64));
    rig.sim
        .serve("enhanced_tag", tags("tag_generic_beer", drinks));
    let reply = ask(&rig, "alcohol", "dose");
    let bins = reply["findings"][0]["bins"].as_array().unwrap();
    assert_eq!(
        Vec::from_iter(bins.iter().map(|bin| bin["from"].as_i64().unwrap())),
        [0, 1, 2, 4]
    );
    for (bin, truth) in bins.iter().zip([0.0, -3.0, -6.0, -12.0]) {
        assert_near(&bin["estimate"], truth, 1.2);
    }
    insta::assert_snapshot!(notes(&reply));
}

#[test]
fn what_has_no_amounts_or_too_few_says_so() {
    let rig = hrv_wearer(DAYS, |_| Some(0.0));
    rig.sim.serve(
        "enhanced_tag",
        tags("Tea", |index| usize::from(index % 3 == 0)),
    );
    let fail = |factor: &str| {
        rig.fail(
            "analyze_effect",
            over(0, DAYS - 1, json!({"factor": factor, "breakdown": "dose"})),
        )
    };
    assert_says(
        &fail("tea"),
        &[
            "once for each one",
            "(there are 0)",
            "leave out breakdown=dose",
        ],
    );
    assert_says(&fail("late_workout"), &["has no amount", "workout_min"]);

    let two_times = wearer((0..DAYS).map(|index| {
        with(
            sleep(index, (index % 2) as f64, 7.0),
            json!({"average_hrv": 60.0 + noise(0, index)}),
        )
    }));
    let reply = ask(&two_times, "bedtime", "dose");
    assert_eq!(
        [
            &reply["findings"][0]["bins"],
            &reply["findings"][0]["shape"]
        ],
        [&json!([]), &json!(null)]
    );
    assert_says(summary(&reply), &["too few different amounts"]);
}

#[test]
fn an_effect_lasts_while_each_night_stands_out_and_a_companion_does_not_inherit_it() {
    let drank = |index| chance(4, index) < 0.2;
    let rig = hrv_wearer(DAYS, |index| {
        Some(-8.0 * f64::from(drank(index - 1)) - 4.0 * f64::from(drank(index - 2)))
    });
    let played = |index| usize::from(chance(2, index) < if drank(index) { 0.7 } else { 0.05 });
    rig.sim.serve(
        "enhanced_tag",
        [
            tags("tag_sleep_alcohol", |index| drank(index).into()),
            tags("Cards", played),
        ]
        .concat(),
    );
    let reply = ask(&rig, "alcohol", "lag");
    for (night, (verdict, truth)) in [("down", -8.0), ("down", -4.0), ("within_noise", 0.0)]
        .into_iter()
        .enumerate()
    {
        assert_eq!(reply["findings"][0]["lags"][night]["night"], night + 1);
        assert_found(&reply["findings"][0]["lags"][night], verdict, truth);
    }
    insta::assert_snapshot!(summary(&reply));
    let cards = ask(&rig, "cards", "lag");
    assert!(
        cards["findings"][0]["lags"]
            .as_array()
            .unwrap()
            .iter()
            .all(|night| night["verdict"] == "within_noise"),
        "{cards}"
    );
}

#[test]
fn a_habit_in_runs_does_not_seem_to_linger_and_one_that_answers_a_bad_night_is_noted() {
    let in_runs = |index: i64| chance(3, index.div_euclid(5)) < 0.35;
    let rig = hrv_wearer(DAYS, |index| Some(-8.0 * f64::from(in_runs(index - 1))));
    rig.sim
        .serve("enhanced_tag", tags("Shift", |index| in_runs(index).into()));
    let reply = ask(&rig, "shift", "lag");
    assert_eq!(reply["findings"][0]["lasts_nights"], 1);
    let question = over(
        0,
        DAYS - 1,
        json!({"factor": "shift", "breakdown": "lag", "metrics": "hrv"}),
    );
    assert!(!has_caveat!(
        rig.insight("analyze_effect", question),
        Caveat::Follows { .. }
    ));

    let rig = hrv_wearer(DAYS, |_| Some(0.0));
    rig.sim.serve(
        "enhanced_tag",
        tags("Coffee", |index| (noise(0, index) < -0.8).into()),
    );
    let question = over(
        0,
        DAYS - 1,
        json!({"factor": "coffee", "breakdown": "lag", "metrics": "hrv"}),
    );
    assert!(has_caveat!(
        rig.insight("analyze_effect", question),
        Caveat::Follows {
            is_higher: false,
            ..
        }
    ));
}
