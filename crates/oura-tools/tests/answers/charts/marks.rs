//! What a chart points out, and that one odd value or a whole-number metric does not spoil it.

use oura_testing::history::{day, hrv_wearer, night, noise, over, tag, wearer};
use oura_testing::{Rig, assert_says};
use serde_json::json;

use super::{BAND, BLUE, NAVY, ORANGE, RUST, column, marks};

#[test]
fn a_shift_that_the_caption_names_is_marked_and_so_is_a_date_that_was_asked_about() {
    let rig = hrv_wearer(360, |index| Some(if index >= 150 { -14.0 } else { 0.0 }));
    let upright = |picture: &oura_testing::Picture| {
        let lines = marks(picture, RUST)
            .into_iter()
            .filter(|line| line.len() == 2 && line[0].0 == line[1].0);
        Vec::from_iter(lines.map(|line| column(picture, line[0].0 + 0.5)))
    };
    let shifted = rig.picture(over(0, 359, json!({"kind": "timeline", "metrics": "hrv"})));
    assert_says(&shifted.labels(), &["Shift 5 Jun"]);
    assert_eq!(upright(&shifted), [150]);

    let asked = json!({"metrics": "hrv", "since": day(149), "end_date": day(200)});
    let reply = rig.call("analyze_effect", asked.clone());
    let since = rig.picture(oura_testing::history::with(
        asked,
        json!({"kind": "timeline"}),
    ));
    assert_says(
        &since.caption,
        &[reply["summary"]
            .as_str()
            .unwrap()
            .split(" Anything")
            .next()
            .unwrap()],
    );
    assert_says(&since.labels(), &["Mean 46 against 60 ms before"]);
    assert_eq!(upright(&since), [120]);
}

#[test]
fn one_wild_night_is_an_arrow_at_the_edge_and_the_line_reaches_the_last_day() {
    let rig = hrv_wearer(300, |index| {
        (![296, 298].contains(&index)).then_some(if index == 250 { 190.0 } else { 0.0 })
    });
    rig.sim
        .serve("enhanced_tag", vec![tag(260, 20.0, "tag_sleep_latemeal")]);
    for first in [0, 210] {
        let picture = rig.picture(over(
            first,
            299,
            json!({"kind": "timeline", "metrics": "hrv"}),
        ));
        let labels = picture.labels();
        let ticks = labels
            .lines()
            .filter_map(|label| label.parse::<f64>().ok())
            .filter(|tick| *tick < 2000.0);
        assert_eq!(ticks.filter(|tick| *tick > 80.0).count(), 1, "{labels}");
        assert_says(&labels, &["late meal (1 night)"]);
        assert_eq!(
            marks(&picture, BLUE)
                .iter()
                .filter(|mark| mark.len() == 3)
                .count(),
            1
        );
        let end = *marks(&picture, NAVY).last().unwrap().last().unwrap();
        assert_eq!(column(&picture, end.0) as i64, 299 - first);
    }
}

#[test]
fn the_usual_range_of_whole_numbers_does_not_jag() {
    let pulse = |index| (50.0 + 2.2 * noise(9, index)).round();
    let rig =
        wearer((0..200).map(|index| night(index, json!({"lowest_heart_rate": pulse(index)}))));
    let picture = rig.picture(over(
        110,
        199,
        json!({"kind": "timeline", "metrics": "rhr"}),
    ));
    let band = &marks(&picture, BAND)[0];
    let steps = band
        .windows(2)
        .filter(|pair| pair[0].0 != pair[1].0)
        .map(|pair| (pair[0].1 - pair[1].1).abs());
    assert!(steps.fold(0.0, f32::max) < 3.0);
}

#[test]
fn a_night_has_its_score_its_usual_course_and_the_low_point_of_the_tool() {
    let rig = Rig::new();
    let tools = rig.tools();
    let date = "2026-03-04";
    let picture = tools.picture(json!({"kind": "night", "date": date}));
    let score = &tools.call(
        "get_daily_sleep",
        json!({"start_date": date, "end_date": date}),
    )["data"][0]["score"];
    let nights = tools.call("analyze_nights", json!({"date": date}));
    let time = nights["night"]["low_point"]["time"].as_str().unwrap();
    assert_says(
        &picture.caption,
        &[
            &format!("score of {score}"),
            &format!("lowest around {time}"),
        ],
    );

    let curve = tools.picture(json!({"kind": "curve", "date": date}));
    assert_says(&curve.caption, &[nights["summary"].as_str().unwrap()]);
    assert_eq!(
        marks(&curve, ORANGE)
            .iter()
            .filter(|line| line.len() == 10)
            .count(),
        2
    );
}
