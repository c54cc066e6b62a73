//! The wearer's tags stay text, whatever is in them.

use oura_testing::history::{hrv_wearer, over, tag};
use oura_testing::{Rig, assert_says};
use serde_json::json;

pub const MARKUP: &str = "</text><script>x(\"&amp;\")</script>";

/// Each name is on every fifth night.
pub fn tagged(names: &[&str]) -> Rig {
    let rig = hrv_wearer(70, |index| Some(if index % 5 == 1 { -15.0 } else { 0.0 }));
    rig.sim.serve(
        "enhanced_tag",
        (0..70)
            .filter_map(|index| Some(tag(index, 20.0, names.get(index as usize % 5)?)))
            .collect(),
    );
    rig
}

#[test]
fn markup_control_characters_and_great_length_do_no_harm() {
    let long = "W".repeat(500);
    let rig = tagged(&[MARKUP, "a\u{0}b\u{202e}c\u{ffff}d\ne", &long]);
    let timeline = rig.picture(over(0, 69, json!({"kind": "timeline", "metrics": "hrv"})));
    assert_says(
        &timeline.labels(),
        &[
            &format!("{MARKUP} (14 nights)"),
            "a b c d e (14 nights)",
            "WW...",
        ],
    );
    assert!(!timeline.svg().contains("<script") && !timeline.caption.contains('\u{202e}'));
    assert_says(timeline.readouts()[1], &[MARKUP]);
    for factor in [MARKUP, &long] {
        let effect = rig.picture(over(
            0,
            69,
            json!({"kind": "effect", "factor": factor, "metrics": "hrv"}),
        ));
        assert!(effect.labels().contains(&factor[..15]) && !effect.svg().contains("<script"));
    }
}

#[test]
fn a_name_that_the_font_lacks_is_numbered_in_the_png_alone() {
    let draw = |names: &[&str]| {
        tagged(names).picture(over(0, 69, json!({"kind": "timeline", "metrics": "hrv"})))
    };
    let (foreign, plain) = (draw(&["飲酒"]), draw(&["tag 1"]));
    assert!(foreign.png == plain.png && foreign.labels().contains("飲酒 (14 nights)"));
    assert_says(
        &foreign.caption,
        &["cannot draw \"飲酒\", and calls it tag 1."],
    );

    let (emoji, plain) = (draw(&["Čaj чай 🍵"]), draw(&["Čaj чай"]));
    assert!(emoji.png == plain.png);
    assert_eq!(emoji.caption.replace(" 🍵", ""), plain.caption);
}
