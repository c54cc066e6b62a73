//! The dose and the lag draw the estimates that `analyze_effect` gives.

use oura_testing::assert_says;
use oura_testing::demo::demo;
use oura_testing::history::with;
use serde_json::{Value, json};

use super::{BAND, NAVY, marks};

fn three_years(arguments: Value) -> Value {
    with(
        json!({"start_date": "2023-06-16", "end_date": "2026-06-14"}),
        arguments,
    )
}

#[test]
fn each_dot_stands_where_its_estimate_is_and_only_a_best_range_is_shaded() {
    let rig = demo();
    let tools = rig.tools();
    let question = three_years(json!({"factor": "bedtime", "metrics": "efficiency"}));
    let reply = tools.call(
        "analyze_effect",
        with(question.clone(), json!({"breakdown": "dose"})),
    );
    let picture = tools.picture(with(question, json!({"kind": "dose"})));
    assert_says(&picture.caption, &[reply["summary"].as_str().unwrap()]);

    let bins = reply["findings"][0]["bins"].as_array().unwrap();
    let estimates = Vec::from_iter(bins.iter().map(|bin| bin["estimate"].as_f64().unwrap()));
    // Each interval is followed by its dot.
    let heights = Vec::from_iter(
        marks(&picture, NAVY)
            .iter()
            .skip(1)
            .step_by(2)
            .map(|dot| f64::from(dot[0].1)),
    );
    assert_eq!(heights.len(), 5);
    let per_point = (heights[4] - heights[0]) / (estimates[4] - estimates[0]);
    assert!(per_point < 0.0);
    for (height, estimate) in heights.iter().zip(&estimates) {
        assert!((height - heights[0] - per_point * (estimate - estimates[0])).abs() < 1.0);
    }
    let best = &reply["findings"][0]["best_range"][1];
    assert_eq!(
        marks(&picture, BAND).len(),
        1 + bins.iter().position(|bin| bin["to"] == *best).unwrap()
    );

    let flat = tools.picture(three_years(
        json!({"kind": "dose", "factor": "bedtime", "metrics": "breaths"}),
    ));
    assert!(marks(&flat, BAND).is_empty() && marks(&flat, NAVY).is_empty());
    assert_says(&flat.labels(), &["No amount is clearly best"]);
}

#[test]
fn a_night_that_may_be_chance_is_hollow_and_the_picture_says_what_was_allowed_for() {
    let picture = demo().tools().picture(three_years(
        json!({"kind": "lag", "factor": "alcohol", "metrics": "hrv"}),
    ));
    assert_eq!(marks(&picture, NAVY).len(), 4);
    assert_says(&picture.labels(), &["Lasts two nights"]);
    assert_eq!(
        picture.caption.matches("The estimates allow for").count(),
        1
    );
}
