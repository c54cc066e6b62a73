//! `find_drivers`: the real among many, and an account of all that was tried.

use oura_testing::history::{chance, hrv_wearer, over, tag};
use oura_testing::{assert_found, findings, summary};
use serde_json::json;

#[test]
fn one_real_tag_stands_out_from_forty_inert_ones() {
    let did = |topic: u64, index: i64| chance(topic, index) < 0.15;
    let rig = hrv_wearer(300, |index| Some(-5.0 * f64::from(did(1, index - 1))));
    let name = |topic: u64| {
        if topic == 1 {
            "tag_generic_wine".to_owned()
        } else {
            format!("Habit {topic}")
        }
    };
    let tags = (1..=41).flat_map(|topic| {
        (0..299)
            .filter(move |index| did(topic, *index))
            .map(move |index| tag(index, 18.0, &name(topic)))
    });
    rig.sim
        .serve("enhanced_tag", tags.chain([tag(9, 12.0, "Once")]).collect());

    let adjusted = rig.call("find_drivers", over(0, 299, json!({"metric": "hrv"})));
    assert_found(&findings(&adjusted)[0], "down", -5.0);
    assert!(
        findings(&adjusted)[1..]
            .iter()
            .all(|other| other["verdict"] == "within_noise"),
        "{adjusted}"
    );

    let reply = rig.call(
        "find_drivers",
        over(0, 299, json!({"metric": "hrv", "adjust": "none"})),
    );
    let [first, others @ ..] = findings(&reply) else {
        panic!("{reply}")
    };
    assert_eq!(
        [&first["factor"], &first["metric"], &reply["tested"]],
        [&json!("alcohol"), &json!("hrv_ms"), &json!(41)]
    );
    assert_found(first, "down", -5.0);
    assert!(
        others.len() == 2
            && others
                .iter()
                .all(|other| other["verdict"] == "within_noise"),
        "{reply}"
    );
    // Alone, the best of the inert ones would have passed.
    assert!(
        others[0]["interval"][0].as_f64().unwrap() * others[0]["interval"][1].as_f64().unwrap()
            > 0.0
    );
    insta::assert_snapshot!(summary(&reply));
    assert_eq!(
        reply["others"]["under_margin"].as_array().unwrap().len(),
        12
    );
}

#[test]
fn a_scores_own_ingredients_are_sized_apart_from_the_screen() {
    let range =
        json!({"metric": "sleep_score", "start_date": "2025-01-06", "end_date": "2025-07-25"});
    let reply = oura_testing::Rig::new().call("find_drivers", range);
    let factors = |list: &str| {
        Vec::from_iter(
            reply[list]
                .as_array()
                .unwrap()
                .iter()
                .map(|each| each["factor"].as_str().unwrap()),
        )
    };
    assert_eq!(factors("ingredients"), ["total_sleep_min", "bedtime_h"]);
    assert!(
        !factors("findings").contains(&"bedtime_h") && reply["ingredients"][1]["verdict"] == "down"
    );
    insta::assert_snapshot!(summary(&reply));
}
