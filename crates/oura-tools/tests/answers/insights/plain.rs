//! What happened is told as a fact, and why with a grade.

use jiff::civil::date;
use oura_sim::ExportFormat;
use oura_study::Caveat;
use oura_testing::demo::demo;
use oura_testing::history::{daily, day, hrv_wearer, night, noise, over, sleep, tag, wearer, with};
use oura_testing::{assert_near, assert_says, finding, has_caveat, notes, summary};
use serde_json::{Value, json};

use super::recovery::warming;
use super::words::exported;

#[test]
fn the_shortest_night_leads() {
    let length = |index: i64| {
        if index == 229 {
            4.5
        } else {
            7.5 + noise(5, index) / 3.0
        }
    };
    let readings = |index| json!({"average_hrv": 50.0 + noise(1, index), "average_heart_rate": 55.0 + noise(2, index)});
    let rig = wearer(
        (0..230).map(|index| with(sleep(index, -1.0, length(index) - 1.0), readings(index))),
    );
    insta::assert_snapshot!(summary(
        &rig.call("get_recovery_status", json!({"date": day(229)}))
    ));
}

#[test]
fn a_lasting_shift_has_the_date_that_a_trend_gives_it_on_every_morning() {
    let rig = warming(
        330,
        |index| if index >= 300 { (0.0, 7.0) } else { (0.0, 0.0) },
    );
    let tools = rig.tools();
    let trend = tools.call(
        "analyze_trend",
        over(0, 329, json!({"metrics": "sleep_hr_bpm"})),
    );
    assert_eq!(
        trend["findings"][0]["change_points"][0]["date"],
        json!(day(300))
    );
    for index in 312..330 {
        let reply = tools.call("get_recovery_status", json!({"date": day(index)}));
        assert_eq!(
            reply["strain"]["lasting"][0]["since"],
            json!(day(300)),
            "{reply}"
        );
    }
}

#[test]
fn the_largest_move_leads_a_review_though_a_smaller_one_is_good_news() {
    let later = hrv_wearer(500, |index| Some(if index >= 410 { -12.0 } else { 0.0 }));
    later.sim.serve(
        "daily_sleep",
        (0..500)
            .map(|index| daily(index, json!({"score": if index >= 410 { 83 } else { 80 }})))
            .collect(),
    );
    insta::assert_snapshot!(summary(&later.call(
        "review_period",
        over(410, 499, json!({"metrics": "sleep_score,hrv"}))
    )));
}

#[test]
fn how_unusual_a_change_is_comes_from_the_owners_own_history() {
    let as_large = |days: i64, shift: fn(i64) -> f64| {
        let rig = hrv_wearer(days, |index| Some(shift(days - 1 - index)));
        let reply = rig.call(
            "compare_periods",
            over(days - 14, days - 1, json!({"metrics": "hrv"})),
        );
        finding(&reply, "hrv_ms")["as_large_pct"].clone()
    };
    let only_lately = |ago| if ago < 14 { 10.0 } else { 0.0 };
    assert_eq!(as_large(400, only_lately), 0);
    assert_eq!(as_large(150, only_lately), Value::Null);
    let in_waves = |ago| match ago {
        ..14 => 3.0,
        14..28 => 0.0,
        _ => 20.0 * ((ago / 14) % 2) as f64,
    };
    assert!(as_large(400, in_waves).as_i64() > Some(60));
}

#[test]
fn a_doubled_training_load_is_a_ratio() {
    let rig = hrv_wearer(120, |_| Some(0.0));
    let active = |index| {
        daily(
            index,
            json!({
                "steps": 8000, "medium_activity_met_minutes": if index >= 113 { 400 } else { 200 }, "high_activity_met_minutes": 0,
            }),
        )
    };
    rig.sim
        .serve("daily_activity", (0..120).map(active).collect());
    let review = rig.call("review_period", over(113, 119, json!({})));
    assert_eq!(review["load_ratio"], 2);
    insta::assert_snapshot!(summary(&review));
    assert_eq!(
        rig.call("get_recovery_status", json!({"date": day(120)}))["load_ratio"],
        2
    );
}

#[test]
fn a_cycle_that_grew_is_said_to_have() {
    let rig = hrv_wearer(300, |_| Some(0.0));
    let starts = [0, 28, 56, 84, 112, 147, 182, 217, 252];
    rig.sim.serve(
        "enhanced_tag",
        starts
            .map(|index| tag(index, 9.0, "tag_generic_period"))
            .into(),
    );
    assert_says(
        summary(&rig.call("analyze_cycle", over(0, 270, json!({})))),
        &["grew from 28 to 35 days"],
    );
}

#[test]
fn a_pulse_that_falls_all_night_has_no_dip() {
    let falling = |index| {
        let items = Vec::from_iter((0..96).map(|step| 66.0 - f64::from(step) / 8.0));
        let start = oura_testing::history::time(index, -1.0, "+00:00");
        night(
            index,
            json!({"heart_rate": {"interval": 300, "timestamp": start, "items": items}}),
        )
    };
    insta::assert_snapshot!(summary(
        &wearer((0..20).map(falling)).call("analyze_nights", over(0, 19, json!({})))
    ));
}

#[test]
fn naps_are_counted_one_way_and_what_adds_up_is_totalled() {
    let nap = |index, from, to| with(sleep(index, from, to), json!({"type": "sleep"}));
    // Ten minutes are too short for a nap, and a sleep that adjoins the night is none.
    let others = [
        nap(3, 14.0, 14.75),
        nap(10, 13.0, 14.25),
        nap(12, 14.0, 14.16),
        nap(20, 7.5, 8.5),
    ];
    let rig = wearer((0..28).map(|index| night(index, json!({}))).chain(others));
    rig.sim.serve(
        "daily_activity",
        (0..28)
            .map(|index| daily(index, json!({"steps": 1000})))
            .collect(),
    );
    let tools = rig.tools();
    let weeks = tools.call(
        "get_metrics",
        over(
            0,
            27,
            json!({"metrics": "naps,steps", "by": "week", "stat": "sum"}),
        ),
    );
    assert_eq!(
        weeks["rows"],
        json!([
            [day(0), 1, 7000],
            [day(7), 1, 7000],
            [day(14), 0, 7000],
            [day(21), 0, 7000]
        ])
    );
    insta::assert_snapshot!(summary(&weeks));
    let effect = tools.call(
        "analyze_effect",
        over(0, 27, json!({"factor": "nap", "metrics": "sleep"})),
    );
    assert_eq!(effect["findings"][0]["n_with"], 2);
    let query = tools.call(
        "query_sql",
        over(0, 27, json!({"sql": "SELECT sum(naps) FROM days"})),
    );
    assert_eq!(query["rows"], json!([[2]]));
    assert_says(
        &tools.fail("get_metrics", json!({"metrics": "hrv", "stat": "sum"})),
        &["means nothing"],
    );
}

#[test]
fn on_an_old_export_a_relative_start_counts_back_from_its_end() {
    let rig = exported(ExportFormat::Trends, |_| true);
    let tools = rig.tools();
    let reply = tools.call(
        "get_metrics",
        json!({"metrics": "hrv", "start_date": "-30d"}),
    );
    assert_eq!(
        [&reply["args"]["start_date"], &reply["args"]["end_date"]],
        ["2026-05-16", "2026-06-15"]
    );
    assert_says(
        &tools.report(json!({"start_date": "-30d"})),
        &["16 May 2026", "<svg"],
    );
}

#[test]
fn on_a_trends_file_a_refusal_says_what_would_work() {
    let rig = exported(ExportFormat::Trends, |_| true);
    insta::assert_snapshot!(rig.fail("analyze_effect", json!({"factor": "night_shift"})));
}

#[test]
fn an_effect_is_graded_by_its_size_and_by_how_much_data_there_is() {
    let graded = |days: i64, size: f64| {
        let rig = hrv_wearer(days, |index| {
            Some(if index % 4 == 1 { size } else { 0.0 } + 8.0 * noise(9, index))
        });
        rig.sim.serve(
            "enhanced_tag",
            (0..days)
                .step_by(4)
                .map(|index| tag(index, 20.0, "tea"))
                .collect(),
        );
        let reply = rig.call(
            "analyze_effect",
            over(0, days - 1, json!({"factor": "tea", "metrics": "hrv"})),
        );
        assert_near(&reply["findings"][0]["margin"], 6.0, 0.5);
        reply["findings"][0]["grade"].clone()
    };
    assert_eq!(graded(300, -9.0), "almost_certain");
    assert_eq!(graded(300, 0.0), "under_margin");
    assert_eq!(graded(36, 3.0), "unclear");
}

#[test]
fn a_screen_without_tags_says_so() {
    let screen = hrv_wearer(100, |_| Some(0.0))
        .insight("find_drivers", over(0, 99, json!({"metric": "hrv"})));
    assert!(has_caveat!(screen, Caveat::NoTags { .. }));
}

#[test]
fn the_wording_of_each_kind_of_answer() {
    let rig = demo();
    let tools = rig.tools();
    let year = json!({"start_date": date(2025, 6, 1), "end_date": date(2026, 5, 31)});
    let questions = [
        ("review_period", json!({"start_date": "2026-05-01"})),
        (
            "compare_periods",
            json!({"start_date": "2026-02-01", "end_date": "2026-02-14"}),
        ),
        ("analyze_trend", json!({"metrics": "hrv,rhr,sleep"})),
        ("get_metrics", json!({"metrics": "naps"})),
        ("get_metrics", json!({"metrics": "sleep", "by": "weekday"})),
        ("analyze_effect", json!({"factor": "alcohol"})),
        ("analyze_effect", json!({"factor": "sauna"})),
        ("analyze_effect", json!({"factor": "nap"})),
        ("analyze_effect", json!({"factor": "steps"})),
        ("find_drivers", json!({"metric": "journal:migraine"})),
        ("find_episodes", json!({})),
        ("analyze_sleep_pattern", json!({})),
        ("analyze_nights", json!({"factor": "alcohol"})),
    ];
    let answers = questions.map(|(tool, more)| {
        let reply = tools.call(tool, with(year.clone(), more.clone()));
        format!("{tool} {more}\n{}\n{}", summary(&reply), notes(&reply))
    });
    insta::assert_snapshot!(answers.join("\n\n"));
}
