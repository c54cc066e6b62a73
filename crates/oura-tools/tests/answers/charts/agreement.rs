//! A picture shows the values that are there, where they belong, and says what the analysis tools
//! say.

use oura_testing::history::{
    chance, daily, day, hrv_wearer, night, over, sleep, tag, wearer, with,
};
use oura_testing::{Rig, assert_says};
use serde_json::{Value, json};

use super::{BLUE, NAVY, ORANGE, column, marks, pixel, read_off};

fn summary(reply: &Value) -> &str {
    reply["summary"].as_str().unwrap()
}

#[test]
fn a_timeline_has_a_dot_at_each_value_and_a_line_that_breaks_at_a_long_gap() {
    let hrv = |index: i64| 41 + index * 7 % 18;
    let nights = (0..30).filter(|index| ![9, 19, 20, 21, 28].contains(index));
    let rig = wearer(
        nights
            .clone()
            .map(|index| night(index, json!({"average_hrv": hrv(index)}))),
    );
    rig.sim.serve(
        "enhanced_tag",
        vec![tag(3, 20.0, "wine"), tag(12, 0.5, "beer")],
    );
    let picture = rig.picture(over(0, 29, json!({"kind": "timeline", "metrics": "hrv"})));

    let value = |y| read_off(&picture, [("40", 40.0), ("60", 60.0)], y);
    let mut dots: Vec<_> = marks(&picture, BLUE)
        .iter()
        .map(|dot| {
            (
                column(&picture, dot[0].0) as i64,
                value(dot[0].1).round() as i64,
            )
        })
        .collect();
    dots.sort_unstable();
    assert_eq!(
        dots,
        nights.map(|index| (index, hrv(index))).collect::<Vec<_>>()
    );
    let lines = marks(&picture, NAVY);
    let ends: Vec<_> = lines
        .iter()
        .map(|line| [line[0], line[line.len() - 1]].map(|(x, _)| column(&picture, x)))
        .collect();
    assert_eq!(ends, [[0, 18], [22, 29]]);
    assert!((value(lines[0][4].1) - (1..=7).map(hrv).sum::<i64>() as f32 / 7.0).abs() < 0.1);
    let tags: Vec<usize> = marks(&picture, ORANGE)
        .iter()
        .map(|mark| column(&picture, mark[0].0))
        .collect();
    assert_eq!(tags, [4, 12]);
    assert_eq!(
        picture.readouts()[4],
        "Fri 10 Jan 2025\nHRV: 51 ms\nTags: alcohol"
    );
    assert_eq!(picture.readouts()[9], "Wed 15 Jan 2025\nHRV: no data");
    assert_says(&picture.caption, &["no data for 5 of 30 days"]);
    // The PNG has dots of its own making.
    let lone = marks(&picture, BLUE)
        .into_iter()
        .find(|dot| column(&picture, dot[0].0) == 0)
        .unwrap()[0];
    assert_eq!(
        [
            pixel(&picture, lone),
            pixel(&picture, (lone.0, lone.1 + 6.0))
        ],
        [BLUE, 0xffffff]
    );
}

#[test]
fn a_timeline_tells_the_means_trends_and_baselines_of_the_tools() {
    let rig = Rig::new();
    let tools = rig.tools();
    let asked = json!({"metrics": ["hrv", "sleep_hr"], "start_date": "2023-09-01", "end_date": "2026-06-10"});
    let picture = tools.picture(with(asked.clone(), json!({"kind": "timeline"})));
    let trend = tools.call("analyze_trend", asked.clone());
    assert_says(
        &picture.caption,
        &[summary(&trend).split_inclusive(". ").next().unwrap()],
    );
    let table = tools.call("get_metrics", with(asked, json!({"by": "year"})));
    let mean = summary(&table)
        .split("averaged ")
        .nth(1)
        .unwrap()
        .split(" ms")
        .next()
        .unwrap();
    assert_says(&picture.labels(), &[&format!("Mean {mean} ms")]);

    let recovery = tools.call("get_recovery_status", json!({"date": "2026-06-10"}));
    let hrv = recovery["findings"]
        .as_array()
        .unwrap()
        .iter()
        .find(|each| each["metric"] == "hrv_ms")
        .unwrap();
    let usual = picture
        .caption
        .split("against a usual ")
        .nth(1)
        .unwrap()
        .split(" ms")
        .next()
        .unwrap()
        .split(" to ");
    for (told, end) in usual.map(|end| end.parse::<f64>().unwrap()).zip([1, 0]) {
        let expected = hrv["value"].as_f64().unwrap() - hrv["interval"][end].as_f64().unwrap();
        assert!((told - expected).abs() < 0.11, "{told} against {hrv}");
    }
}

#[test]
fn a_day_that_statistics_leave_out_is_not_drawn_either() {
    let rig = wearer([]);
    let steps = |index, off: i64| {
        daily(
            index,
            json!({"steps": 5000 + index, "non_wear_time": off * 3600}),
        )
    };
    rig.sim.serve(
        "daily_activity",
        vec![steps(0, 0), steps(1, 13), steps(2, 0)],
    );
    let picture = rig.picture(over(0, 2, json!({"kind": "timeline", "metrics": "steps"})));
    assert_eq!(
        marks(&picture, BLUE)
            .iter()
            .map(|dot| column(&picture, dot[0].0))
            .collect::<Vec<_>>(),
        [0, 2]
    );
    assert_says(
        picture.readouts()[1],
        &["5001 with the ring mostly off, and not drawn"],
    );
    assert_says(
        &picture.labels(),
        &["partly recorded days count as no data"],
    );
}

#[test]
fn a_calendar_puts_each_day_under_its_weekday_darker_for_more_and_leaves_a_missing_one_empty() {
    let rig = wearer(
        (0..120)
            .filter(|index| *index != 10)
            .map(|index| night(index, json!({"average_hrv": 30 + index}))),
    );
    for (last, weeks_run_across) in [(20, false), (119, true)] {
        let picture = rig.picture(over(2, last, json!({"kind": "calendar", "metrics": "hrv"})));
        let (areas, along) = (picture.areas(), usize::from(weeks_run_across));
        // It begins on a Wednesday, so the sixth day is a Monday.
        assert!(areas[0][along] == areas[7][along] && areas[5][along] < areas[0][along]);
        assert!(
            areas[0][1 - along] == areas[4][1 - along] && areas[5][1 - along] > areas[4][1 - along]
        );
        let shade = |area: &[f32; 4]| pixel(&picture, (area[0] + 4.0, area[1] + 4.0));
        assert_eq!(
            (shade(&areas[8]), picture.readouts()[8]),
            (0xffffff, "Thu 16 Jan 2025\nHRV: no data")
        );
        let shades: Vec<u32> = areas.iter().step_by(9).map(shade).collect();
        assert!(
            shades.is_sorted_by(|a, b| a >= b)
                && shades[0] < 0xffffff
                && shades[shades.len() - 1] < 0x200000
        );
    }
}

#[test]
fn a_schedule_has_a_bar_for_each_night_and_nap_but_none_for_a_rejected_one() {
    let other = |kind: &str, from: f64| with(sleep(1, from, from + 1.0), json!({"type": kind}));
    let rig = wearer([
        sleep(0, -1.5, 6.0),
        sleep(1, 0.5, 8.0),
        other("sleep", 14.0),
        other("rest", 11.0),
        sleep(5, 1.0, 9.0),
    ]);
    let picture = rig.picture(over(0, 6, json!({"kind": "schedule"})));
    let hour = |y| (read_off(&picture, [("00:00", 0.0), ("06:00", 6.0)], y) * 10.0).round() / 10.0;
    let bars = |ink| -> Vec<_> {
        marks(&picture, ink)
            .iter()
            .map(|bar| (column(&picture, bar[0].0), hour(bar[0].1), hour(bar[2].1)))
            .collect()
    };
    assert_eq!(bars(0x7dbbea), [(0, -1.5, 6.0), (1, 0.5, 8.0)]);
    assert_eq!(
        [bars(NAVY), bars(ORANGE)],
        [[(5, 1.0, 9.0)], [(1, 14.0, 15.0)]]
    );
    let readout = "Tue 7 Jan 2025\nNight: 00:30 to 08:00, 7 h 30 min asleep\nOther sleep: 14:00 to 15:00, 60 min asleep";
    assert_eq!(
        picture.readouts()[1..3],
        [readout, "Wed 8 Jan 2025\nNo night"]
    );
}

#[test]
fn a_schedule_has_the_usual_times_of_the_sleep_pattern_through_travel() {
    let (rig, range) = (
        Rig::in_zone("Europe/Helsinki"),
        json!({"start_date": "2026-04-01", "end_date": "2026-05-15"}),
    );
    let pattern = rig.call("analyze_sleep_pattern", range.clone());
    let picture = rig.picture(with(range, json!({"kind": "schedule"})));
    let [bedtime, waking] =
        ["bedtime", "wake_time"].map(|name| pattern["usual"][name].as_str().unwrap());
    assert_says(&picture.labels(), &[&format!("\n{bedtime}\n{waking}\n")]);
    let jetlag = format!("{} min later", pattern["social_jetlag_min"]);
    assert_says(
        &picture.caption,
        &[&format!("from {bedtime} to {waking}"), &jetlag],
    );
}

#[test]
fn an_effect_draws_the_nights_and_the_findings_of_the_tool() {
    let drank = |index: i64| chance(2, index) < 0.25;
    let rig = hrv_wearer(150, |index| {
        Some(if drank(index - 1) { -10.0 } else { 0.0 })
    });
    rig.sim.serve(
        "enhanced_tag",
        (0..150)
            .filter(|index| drank(*index))
            .map(|index| tag(index, 20.0, "wine"))
            .collect(),
    );
    let asked = over(0, 149, json!({"factor": "alcohol", "metrics": ["hrv"]}));
    let (reply, picture) = (
        rig.call("analyze_effect", asked.clone()),
        rig.picture(with(asked, json!({"kind": "effect"}))),
    );
    let finding = &reply["findings"][0];
    assert_says(&picture.caption, &[summary(&reply)]);
    assert_eq!(
        [marks(&picture, ORANGE).len(), marks(&picture, BLUE).len()],
        [&finding["n_with"], &finding["n_without"]].map(|n| n.as_u64().unwrap() as usize)
    );
    assert_says(
        &picture.labels(),
        &[
            &format!("With ({})", finding["n_with"]),
            &format!("Without ({})", finding["n_without"]),
        ],
    );

    // The interval's ends, read off its own axis.
    let labels = oura_testing::labels(picture.svg());
    let at = |wanted: &str| {
        labels
            .iter()
            .rfind(|(text, _)| text == wanted)
            .map(|(_, area)| area.left().midpoint(area.right()))
            .unwrap()
    };
    for ((x, _), end) in marks(&picture, NAVY)[0]
        .iter()
        .zip(finding["interval"].as_array().unwrap())
    {
        let value = -10.0 * (x - at("0")) / (at("−10") - at("0"));
        assert!(
            (f64::from(value) - end.as_f64().unwrap()).abs() < 0.2,
            "{value} against {finding}"
        );
    }

    let days = json!({"days": [format!("{}..{}", day(60), day(62))], "metrics": ["hrv"]});
    let few = rig.picture(with(days.clone(), json!({"kind": "effect"})));
    assert_says(&few.caption, &[summary(&rig.call("analyze_effect", days))]);
    assert!(
        marks(&few, NAVY).is_empty() && few.labels().contains("it takes at least 5 more nights")
    );
}

#[test]
fn a_scatter_pairs_a_day_with_the_night_after_and_has_the_slope_of_the_tool() {
    let steps = |index: i64| (4000.0 + 8000.0 * chance(3, index)).round();
    let rig = hrv_wearer(90, |index| Some(steps(index - 1) / 500.0));
    rig.sim.serve(
        "daily_activity",
        (0..90)
            .map(|index| daily(index, json!({"steps": steps(index)})))
            .collect(),
    );
    let reply = rig.call(
        "analyze_effect",
        over(0, 89, json!({"factor": "steps", "metrics": "hrv"})),
    );
    let picture = rig.picture(over(
        0,
        89,
        json!({"kind": "scatter", "metrics": "steps,hrv"}),
    ));
    assert_says(&picture.caption, &[summary(&reply), "89 dots"]);
    assert_says(
        picture.readouts()[0],
        &[
            "Tue 7 Jan 2025",
            &format!("Step count the day before: {}", steps(0)),
        ],
    );

    let [from, to] = marks(&picture, NAVY)[0][..] else {
        panic!("no line")
    };
    let value = |y| f64::from(read_off(&picture, [("70", 70.0), ("80", 80.0)], y));
    let width =
        (0..89).map(steps).fold(0.0, f64::max) - (0..89).map(steps).fold(f64::MAX, f64::min);
    let slope = (value(to.1) - value(from.1)) / width * 1000.0;
    assert!(
        (slope - reply["findings"][0]["estimate"].as_f64().unwrap()).abs() < 0.03,
        "{slope} against {reply}"
    );

    let unrelated = hrv_wearer(90, |_| Some(0.0));
    unrelated.sim.serve(
        "daily_activity",
        (0..90)
            .map(|index| daily(index, json!({"steps": steps(index)})))
            .collect(),
    );
    let picture = unrelated.picture(over(
        0,
        89,
        json!({"kind": "scatter", "metrics": "steps,hrv"}),
    ));
    assert!(marks(&picture, NAVY).is_empty() && picture.labels().contains("within noise"));
}

#[test]
fn a_route_that_fails_is_named_and_the_rest_is_drawn() {
    let rig = Rig::new();
    for path in ["enhanced_tag", "daily_activity"] {
        rig.sim.add_fault(
            serde_json::from_value(json!({"path": path, "failure": {"status": 400}})).unwrap(),
        );
    }
    let asked = json!({"kind": "timeline", "metrics": "hrv,steps", "end_date": "2026-03-08"});
    let picture = rig.picture(asked.clone());
    assert_says(
        &picture.caption,
        &[
            "HRV: mean",
            "Step count: the data could not be read",
            "lacks activity",
            "tags",
        ],
    );
    assert_says(&picture.labels(), &["The data could not be read"]);
    assert_says(
        &rig.fail("render_chart", with(asked, json!({"metrics": "steps"}))),
        &["400"],
    );
}

#[test]
fn a_shift_workers_bedtime_gets_no_mean_line_or_usual_range() {
    let rig = wearer((0..84).map(|index| {
        if index / 7 % 2 == 0 {
            sleep(index, -1.0, 7.0)
        } else {
            sleep(index, 8.0, 15.0)
        }
    }));
    let picture = rig.picture(over(
        28,
        83,
        json!({"kind": "timeline", "metrics": "bedtime"}),
    ));
    assert!(marks(&picture, NAVY).is_empty());
    insta::assert_snapshot!("shift_worker", picture.caption);
    assert_says(&picture.labels(), &["Too scattered for a mean"]);
    for (arguments, phrase) in [
        (
            json!({"kind": "calendar"}),
            "either about 23:00 or about 08:00",
        ),
        (
            json!({"kind": "effect", "factor": "workout"}),
            "as in shift work",
        ),
    ] {
        assert_says(
            &rig.picture(over(28, 83, with(arguments, json!({"metrics": "bedtime"}))))
                .caption,
            &[phrase],
        );
    }
}

#[test]
fn naps_that_are_not_known_are_not_none_and_their_sleep_is_not_zero() {
    let rig = wearer([
        sleep(0, -1.0, 7.0),
        with(
            sleep(0, 13.0, 14.0),
            json!({"type": "sleep", "total_sleep_duration": null}),
        ),
    ]);
    assert_says(
        &rig.picture(over(0, 1, json!({"kind": "schedule"}))).caption,
        &["You took no naps."],
    );

    let rig = Rig::signed_out();
    rig.wearer
        .clone()
        .since(jiff::civil::date(2026, 6, 1))
        .write_export(&rig.home().join("trends"), oura_sim::ExportFormat::Trends)
        .unwrap();
    rig.import_files(&["trends"]);
    insta::assert_snapshot!(
        rig.picture(json!({"kind": "schedule", "end_date": "2026-06-14"}))
            .caption
    );
}
