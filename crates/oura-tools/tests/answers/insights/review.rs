//! `review_period`.

use oura_testing::history::{day, night, over, sleep, tag, wearer, with, workout};
use oura_testing::{Rig, assert_says, summary};
use serde_json::json;

#[test]
fn a_period_is_set_against_the_one_before_the_year_before_and_all_of_its_length() {
    // Each ten days have an HRV of their own. Those from 100 have only four nights, and so no rank.
    let hrv =
        |index: i64| 40 + index / 10 + i64::from(index == 385) * 20 - i64::from(index == 382) * 10;
    let rig = wearer(
        (0..410)
            .filter(|index| !(100..106).contains(index))
            .map(|index| night(index, json!({"average_hrv": hrv(index)}))),
    );
    let run = |index| {
        with(
            workout(index, 10.0, 10.5),
            json!({"activity": "strengthTraining"}),
        )
    };
    rig.sim.serve(
        "workout",
        vec![run(379), run(380), run(389), workout(384, 9.0, 10.0)],
    );
    rig.sim.serve(
        "enhanced_tag",
        vec![
            tag(381, 20.0, "tag_sleep_latemeal"),
            tag(383, 20.0, "tag_sleep_latemeal"),
        ],
    );
    let reply = rig.call("review_period", over(380, 389, json!({"metrics": "hrv"})));
    let figures = [
        "mean",
        "previous_mean",
        "year_before_mean",
        "rank",
        "of",
        "highest",
        "lowest",
    ];
    assert_eq!(
        json!(figures.map(|name| &reply["metrics"][0][name])),
        json!([79, 77, 41.5, 2, 40, {"day": day(385), "value": 98}, {"day": day(382), "value": 68}])
    );
    assert_eq!(reply["metrics"][0]["unusual_days"], json!([day(385)]));
    assert_eq!(
        reply["workouts"][0],
        json!({"activity": "strength training", "count": 2, "minutes": 60})
    );
    assert_eq!(
        [&reply["workout_count"], &reply["tags"]],
        [&json!(3), &json!({"late meal": 2})]
    );
    let latest = rig.call("review_period", over(400, 409, json!({"metrics": "hrv"})));
    insta::assert_snapshot!(summary(&latest));
}

#[test]
fn a_missing_day_ends_a_streak() {
    let hours = [8.0, 8.0, 8.0, 6.0, 7.0, 8.0, 8.0, 0.0, 8.0, 7.5];
    let rig = wearer(
        (0..)
            .zip(hours)
            .filter(|(_, hours)| *hours > 0.0)
            .map(|(index, hours)| sleep(index, 7.0 - hours, 7.0)),
    );
    let reply = rig.call(
        "review_period",
        over(
            0,
            9,
            json!({"goals": ["total_sleep_min>=420", "bedtime<23:30", "steps>1"]}),
        ),
    );
    let kept = |place: usize| {
        json!(
            ["n", "days_met", "longest_streak", "current_streak"]
                .map(|name| &reply["goals"][place][name])
        )
    };
    assert_eq!(
        [kept(0), kept(1), kept(2)],
        [
            json!([9, 8, 3, 2]),
            json!([9, 6, 3, 0]),
            json!([0, null, null, null])
        ]
    );
    insta::assert_snapshot!(summary(&reply));
    assert_says(
        &rig.fail("review_period", json!({"goals": "sleep>=7"})),
        &["Write 7h or 7min"],
    );
}

#[test]
fn a_night_that_has_not_synced_yet_ends_no_streak() {
    let (rig, today) = Rig::at_noon();
    let last = oura_core::days_between(day(0), today);
    rig.sim.serve(
        "sleep",
        (last - 5..last)
            .map(|index| sleep(index, -1.0, 7.0))
            .collect(),
    );
    let reply = rig.call(
        "review_period",
        json!({"metrics": "sleep", "goals": "sleep>=7h"}),
    );
    assert_eq!(reply["goals"][0]["current_streak"], 5);
}
