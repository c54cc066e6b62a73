//! Histories at the edge of having anything in them get a plain answer from every tool.

use oura_testing::history::{chance, day, night, noise, over, tag, wearer};
use oura_testing::{Rig, assert_says, finding, findings, summary};
use serde_json::{Value, json};

/// Every tool's reply for days 0 to `last`, each checked for what any reply must hold.
fn ask_all(rig: &Rig, last: i64) -> [Value; 7] {
    rig.sim.serve(
        "enhanced_tag",
        (-1..last)
            .filter(|index| *index < 0 || chance(1, *index) < 0.3)
            .map(|index| tag(index, 20.0, "Tea"))
            .collect(),
    );
    let tools = rig.tools();
    let questions = [
        (
            "analyze_trend",
            over(0, last, json!({"metrics": "hrv,bedtime"})),
        ),
        ("compare_periods", over(last / 2, last, json!({}))),
        ("analyze_effect", over(0, last, json!({"factor": "tea"}))),
        ("find_drivers", over(0, last, json!({"metric": "hrv"}))),
        ("analyze_sleep_pattern", over(0, last, json!({}))),
        ("get_recovery_status", json!({"date": day(last)})),
        (
            "get_metrics",
            over(0, last, json!({"metrics": "hrv", "by": "month"})),
        ),
    ];
    questions.map(|(tool, arguments)| {
        let reply = tools.call(tool, arguments);
        let text = reply.to_string();
        assert!(
            !text.contains("NaN") && !text.contains("inf") && summary(&reply).len() > 20,
            "{reply}"
        );
        assert!(
            reply["nights_present"].as_u64() <= reply["nights_asked"].as_u64()
                && reply["nights_present"].is_u64()
        );
        for each in reply["findings"].as_array().into_iter().flatten() {
            assert!(each["unit"].is_string() && each["n"].is_u64(), "{each}");
            let [low, estimate, high] = [
                &each["interval"][0],
                &each["estimate"],
                &each["interval"][1],
            ]
            .map(Value::as_f64);
            match each["verdict"].as_str().unwrap() {
                "cannot_tell" => {
                    assert!(estimate.is_none() && each["reason"].is_string(), "{each}")
                }
                verdict => {
                    assert!(
                        low.is_some() && low <= estimate && estimate <= high,
                        "{each}"
                    );
                    assert_eq!(
                        verdict == "within_noise",
                        each["detectable"].is_number(),
                        "{each}"
                    );
                }
            }
        }
        reply
    })
}

fn nights(indices: impl IntoIterator<Item = i64>, hrv: impl Fn(i64) -> f64) -> Rig {
    wearer(
        indices
            .into_iter()
            .map(|index| night(index, json!({"average_hrv": hrv(index)}))),
    )
}

#[test]
fn no_night_or_one_night_cannot_be_told() {
    for (rig, last) in [
        (nights([], |_| 50.0), 90),
        (nights([90], |_| 50.0), 90),
        (nights([0], |_| 50.0), 0),
    ] {
        for reply in &ask_all(&rig, last)[..6] {
            assert!(
                !findings(reply).is_empty()
                    && findings(reply)
                        .iter()
                        .all(|each| each["verdict"] == "cannot_tell"),
                "{reply}"
            );
        }
    }
}

#[test]
fn a_constant_series_is_called_constant() {
    let [trend, comparison, effect, drivers, _, recovery, table] =
        ask_all(&nights(0..=200, |_| 50.0), 200);
    for reply in [&trend, &comparison, &effect] {
        assert_says(
            finding(reply, "hrv_ms")["reason"].as_str().unwrap(),
            &["Every value is 50 ms"],
        );
    }
    insta::assert_snapshot!(summary(&drivers));
    assert_eq!(
        [&recovery["status"], &table["stats"]["hrv_ms"]["sd"]],
        [&json!("no_strain"), &json!(0)]
    );
}

#[test]
fn values_without_any_noise_give_their_exact_answer() {
    let [_, _, effect, ..] = ask_all(
        &nights(0..=200, |index| {
            if index == 0 || chance(1, index - 1) < 0.3 {
                40.0
            } else {
                50.0
            }
        }),
        200,
    );
    assert_eq!(
        [
            &finding(&effect, "hrv_ms")["estimate"],
            &finding(&effect, "hrv_ms")["verdict"]
        ],
        [&json!(-10), &json!("down")]
    );
    let [line, ..] = ask_all(&nights(0..=200, |index| 30.0 + index as f64 / 10.0), 200);
    assert_eq!(
        [
            &finding(&line, "hrv_ms")["estimate"],
            &finding(&line, "hrv_ms")["change_points"]
        ],
        [&json!(3), &json!([])]
    );
    for reply in &ask_all(&nights(0..=200, |index| 50.0 + (index % 7) as f64), 200)[..4] {
        assert!(
            findings(reply)
                .iter()
                .all(|each| each["verdict"] != "up" && each["verdict"] != "down"),
            "{reply}"
        );
    }
}

#[test]
fn sparse_gappy_and_absurd_histories_get_well_formed_answers() {
    let noisy = |index| 50.0 + 5.0 * noise(0, index);
    ask_all(&nights((0..20).chain(480..=500), noisy), 500);
    ask_all(&nights((0..=497).step_by(7), noisy), 497);
    ask_all(
        &nights(0..=100, |index| {
            [1e300, -5.0, 1e-300, 1e11, 50.0][index as usize % 5]
        }),
        100,
    );
    for (seed, share) in [(5, 0.05), (6, 0.15), (7, 0.3), (8, 0.6)] {
        ask_all(
            &nights((0..=60).filter(|index| chance(seed, *index) < share), noisy),
            60,
        );
    }
}

#[test]
fn a_range_in_the_future_is_said_to_be_so() {
    let (rig, today) = Rig::at_noon();
    let [start, end] = [10, 40].map(|days| oura_core::shift(today, days));
    let reply = rig.call(
        "analyze_trend",
        json!({"metrics": "hrv", "start_date": start, "end_date": end}),
    );
    assert_eq!(finding(&reply, "hrv_ms")["verdict"], "cannot_tell");
    assert_says(&oura_testing::notes(&reply), &["in the future"]);
}
