//! One night, on its own clock.

use oura_testing::history::{day, night, sleep, time, wearer, with};
use oura_testing::{Picture, Rig, assert_says};
use serde_json::{Value, json};

use super::{NAVY, ORANGE, column, marks, read_off};

fn draw(rig: &Rig, index: i64) -> Picture {
    rig.picture(json!({"kind": "night", "date": day(index)}))
}

fn hours(picture: &Picture) -> Vec<String> {
    picture
        .labels()
        .lines()
        .filter(|line| line.len() == 5 && line.ends_with(":00"))
        .map(String::from)
        .collect()
}

#[test]
fn stages_and_samples_lie_at_their_times_and_what_was_not_measured_is_a_gap() {
    let samples = |items: Value| json!({"interval": 300.0, "items": items, "timestamp": time(1, -1.0, "+05:45")});
    let mut pulse = vec![json!(55); 48];
    (pulse[3], pulse[10], pulse[11], pulse[30]) = (json!(60), json!(null), json!(0), json!(255));
    let rig = wearer([night(
        1,
        json!({
            "bedtime_start": time(1, -1.0, "+05:45"), "bedtime_end": time(1, 3.0, "+05:45"), "heart_rate": samples(pulse.into()),
            "hrv": samples(json!([null, 40])), "sleep_phase_5_min": format!("44{}{}{}", "1".repeat(10), "2".repeat(30), "3".repeat(6)),
            "deep_sleep_duration": 3000, "awake_time": 600, "lowest_heart_rate": 51, "average_hrv": 42,
        }),
    )]);
    let picture = draw(&rig, 1);
    assert_eq!(
        hours(&picture)[..5],
        ["23:00", "00:00", "01:00", "02:00", "03:00"]
    );
    assert_says(
        &picture.labels(),
        &[
            "Deep\n50 min",
            "REM\nunknown",
            "Lowest 51 bpm",
            "UTC+05:45",
            "Not measured",
        ],
    );
    assert_eq!(
        picture.readouts()[1],
        "23:05 to 23:10\nStage: awake\nPulse: 55 bpm\nHRV: 40 ms"
    );
    assert_eq!(
        picture.readouts()[11],
        "23:55 to 00:00\nStage: deep\nPulse: not measured\nHRV: not measured"
    );

    let extent = |mark: &[(f32, f32)], last: usize, inset: f32| {
        [mark[0].0 + inset, mark[last].0 - inset].map(|x| column(&picture, x))
    };
    let navy = marks(&picture, NAVY);
    assert_eq!(
        [
            extent(&marks(&picture, ORANGE)[0], 1, 1.0),
            extent(&navy[0], 1, 1.0)
        ],
        [[0, 1], [2, 11]]
    );
    let lines: Vec<_> = navy[1..]
        .iter()
        .map(|line| extent(line, line.len() - 1, 0.0))
        .collect();
    assert_eq!(lines, [[0, 9], [12, 29], [31, 47], [1, 1]]);
    assert!((read_off(&picture, [("56", 56.0), ("60", 60.0)], navy[1][3].1) - 60.0).abs() < 0.1);
}

#[test]
fn the_axis_follows_a_change_of_clocks_at_home_and_keeps_to_bedtime_abroad() {
    let times = json!({"day": "2025-10-26", "bedtime_start": "2025-10-26T01:00:00+03:00", "bedtime_end": "2025-10-26T06:00:00+02:00"});
    let (rig, asked) = (
        wearer([with(sleep(0, 0.0, 6.0), times)]),
        json!({"kind": "night", "date": "2025-10-26"}),
    );
    let abroad = rig.picture(asked.clone());
    assert_eq!(
        hours(&abroad),
        [
            "01:00", "02:00", "03:00", "04:00", "05:00", "06:00", "07:00"
        ]
    );
    insta::assert_snapshot!(abroad.caption);
    let home = rig
        .with("OURA_MCP_TIMEZONE", "Europe/Helsinki")
        .picture(asked);
    assert_eq!(
        hours(&home),
        [
            "01:00", "02:00", "03:00", "03:00", "04:00", "05:00", "06:00"
        ]
    );
    assert_says(&home.caption, &["the clocks changed"]);
}

#[test]
fn only_the_main_sleep_of_that_date_is_ever_drawn() {
    let nap = |index| with(sleep(index, 13.0, 14.0), json!({"type": "sleep"}));
    let rig = wearer([sleep(0, -1.0, 7.0), nap(0), nap(1)]);
    insta::assert_snapshot!(draw(&rig, 0).caption);
    let napped = draw(&rig, 1);
    insta::assert_snapshot!(napped.caption);
    assert!(napped.readouts().is_empty());
    assert_says(
        &rig.picture(json!({"kind": "night"})).caption,
        &["has probably not synced yet"],
    );
}

#[test]
fn a_night_without_times_or_with_broken_series_shows_its_totals() {
    let totals = json!({"deep_sleep_duration": 3600, "light_sleep_duration": 14_400, "sleep_phase_5_min": null});
    let broken = [
        json!({"bedtime_start": null, "bedtime_end": null}),
        json!({"bedtime_end": time(2, 7.0, "+00:00")}),
        json!({"heart_rate": "none", "hrv": {"interval": -300, "items": [40, 41]}}),
    ];
    let untimed = "times are missing or implausible";
    for (fields, why) in
        broken
            .into_iter()
            .zip([untimed, untimed, "no stages, pulse or HRV over time"])
    {
        let picture = draw(&wearer([with(night(0, totals.clone()), fields)]), 0);
        assert_says(
            &picture.labels(),
            &[
                "Their order is not known",
                "Light\n4 h\n",
                "No readings through the night",
            ],
        );
        assert_says(&picture.caption, &["deep sleep 60 min", why]);
        assert_eq!(picture.caption.contains("between 23:00"), why != untimed);
    }
}
