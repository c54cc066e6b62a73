//! How charts look: a snapshot of each kind, and tidiness at every length, on every metric and
//! source.

use jiff::ToSpan;
use jiff::civil::date;
use oura_analysis::metric;
use oura_testing::history::{chance, day, hrv_wearer, night, over, wearer};
use oura_testing::{Rig, assert_says, each_kind};
use resvg::tiny_skia::{Pixmap, Transform};
use serde_json::json;

use super::{BLUE, NAVY, ORANGE, marks_from};

#[test]
fn each_kind_matches_its_snapshot() {
    let rig = Rig::in_zone("Europe/Helsinki");
    let tools = rig.tools();
    for arguments in each_kind("2026-01-12", "2026-03-15") {
        let (name, picture) = (
            arguments["kind"].as_str().unwrap().to_owned(),
            tools.picture(arguments),
        );
        insta::assert_snapshot!(name.clone(), picture.svg());
        insta::assert_snapshot!(name + "_caption", picture.caption);
    }
}

#[test]
fn the_png_shows_all_that_resvg_by_itself_draws_of_the_svg() {
    let rig = Rig::new();
    for arguments in each_kind("2026-01-12", "2026-03-15") {
        let picture = rig.picture(arguments.clone());
        let ours = Pixmap::decode_png(&picture.png).unwrap();
        let (mut plain, scale) = (
            Pixmap::new(ours.width(), ours.height()).unwrap(),
            ours.width() as f32 / 720.0,
        );
        resvg::render(
            &oura_chart::outline(picture.svg()).unwrap(),
            Transform::from_scale(scale, scale),
            &mut plain.as_mut(),
        );
        // Dots may lie up to half a pixel apart, and darken each other more.
        let dots = [BLUE, NAVY, ORANGE, 0x8b949e]
            .into_iter()
            .flat_map(|ink| marks_from(&picture, ink, 0.0));
        let mut is_dot = vec![false; ours.pixels().len()];
        for dot in dots.filter(|mark| mark.len() == 2 && (mark[1].0 - mark[0].0 - 0.1).abs() < 0.01)
        {
            let [x, y] = [dot[0].0, dot[0].1].map(|along| (along * scale) as usize);
            (y - 9..=y + 9)
                .for_each(|row| is_dot[row * ours.width() as usize + x - 9..][..19].fill(true));
        }
        let pairs = ours
            .pixels()
            .iter()
            .zip(plain.pixels())
            .zip(is_dot)
            .filter(|(_, is_dot)| !is_dot);
        let worst = pairs
            .map(|((a, b), _)| a.red().abs_diff(b.red()).max(a.blue().abs_diff(b.blue())))
            .max();
        assert!(worst <= Some(12), "{arguments}: {worst:?}");
    }
}

#[test]
fn no_label_overlaps_or_is_clipped_at_any_length() {
    let (rig, last) = (Rig::new(), date(2026, 6, 10));
    let tools = rig.tools();
    for days in [1, 2, 6, 14, 31, 47, 130, 372, 1096] {
        for arguments in each_kind(&(last - (days - 1).days()).to_string(), &last.to_string()) {
            assert_eq!(tools.picture(arguments).view.len(), 2);
        }
    }
    tools.picture(json!({"kind": "calendar", "metrics": "steps", "start_date": "2015-01-01"}));
}

#[test]
fn every_metric_has_its_unit_on_every_kind_of_axis() {
    let rig = Rig::new();
    let tools = rig.tools();
    let draw = |kind: &str, metrics: &[&str]| {
        let arguments = json!({"kind": kind, "metrics": metrics, "start_date": "2026-05-04", "end_date": "2026-06-07"});
        tools.picture(arguments).labels()
    };
    let all = Vec::from_iter(metric::all());
    for metrics in all.chunks(8) {
        let labels = draw(
            "timeline",
            &metrics.iter().map(|metric| metric.name).collect::<Vec<_>>(),
        );
        for metric in metrics
            .iter()
            .filter(|metric| metric.kind != metric::Kind::Count)
        {
            let below = labels
                .lines()
                .skip_while(|line| !line.eq_ignore_ascii_case(metric.label))
                .nth(1)
                .unwrap();
            assert!(
                below.starts_with(metric.unit) || ["hours", "local time"].contains(&below),
                "{}",
                metric.name
            );
        }
    }
    for pair in all.windows(2).step_by(2) {
        draw("scatter", &[pair[0].name, pair[1].name]);
        assert_says(&draw("calendar", &[pair[0].name]), &["In "]);
    }
}

#[test]
fn sparse_constant_and_absurd_values_still_make_a_tidy_chart() {
    let sparse = hrv_wearer(200, |index| (chance(1, index) < 0.15).then_some(0.0));
    let constant = wearer((0..200).map(|index| night(index, json!({"average_hrv": 50}))));
    let absurd = hrv_wearer(200, |index| Some(if index == 150 { 9e11 } else { 0.0 }));
    for rig in [sparse, constant, absurd] {
        let tools = rig.tools();
        for arguments in each_kind(&day(100).to_string(), &day(199).to_string()) {
            tools.picture(arguments);
        }
        tools.picture(over(
            140,
            160,
            json!({"kind": "calendar", "metrics": "hrv"}),
        ));
        tools.picture(over(
            100,
            199,
            json!({"kind": "scatter", "metrics": "hrv,total_sleep"}),
        ));
    }
}

#[test]
fn without_data_each_kind_says_so_in_the_picture_and_in_the_caption() {
    let rig = wearer([]);
    let mut captions = Vec::new();
    for arguments in each_kind("2026-03-02", "2026-03-08") {
        let picture = rig.picture(arguments);
        assert!(
            picture.labels().contains("\nNo ") && picture.readouts().is_empty(),
            "{}",
            picture.labels()
        );
        captions.push(picture.caption);
    }
    insta::assert_snapshot!(captions.join("\n\n"));
}

#[test]
fn data_that_is_not_the_wearers_is_marked_in_the_picture_and_in_the_caption() {
    let cases = [
        ("demo", "DEMO DATA", "Demo data"),
        ("sandbox", "SANDBOX DATA", "Oura's sandbox"),
    ];
    for (source, mark, caveat) in cases {
        let rig = Rig::signed_out().with("OURA_MCP_SOURCE", source);
        for arguments in each_kind("-9d", "-2d") {
            let picture = rig.picture(arguments);
            assert!(
                picture.labels().starts_with(mark) && picture.caption.contains(caveat),
                "{}",
                picture.caption
            );
        }
    }
    assert!(
        Rig::new()
            .picture(json!({"kind": "night", "date": "2026-03-10"}))
            .labels()
            .starts_with("The night")
    );
}
