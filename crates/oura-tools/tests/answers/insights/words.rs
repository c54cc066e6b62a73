//! Words that would mislead: each reason that a reply gives is the true one.

use jiff::civil::date;
use oura_sim::ExportFormat;
use oura_testing::history::{
    chance, daily, day, hrv_wearer, night, noise, over, sleep, wearer, with, workout,
};
use oura_testing::{Rig, assert_says, data, finding, notes, summary};
use serde_json::{Value, json};

use super::recovery::warming;

/// The simulated wearer's export, from 1 March to 15 June 2026, without the files that `keep`
/// refuses.
pub fn exported(format: ExportFormat, keep: fn(&str) -> bool) -> Rig {
    let rig = Rig::signed_out();
    let folder = rig.home().join("export");
    rig.wearer
        .clone()
        .since(date(2026, 3, 1))
        .write_export(&folder, format)
        .unwrap();
    let files = walk(&folder)
        .into_iter()
        .filter(|path| !keep(path.file_name().unwrap().to_str().unwrap()));
    files.for_each(|path| std::fs::remove_file(path).unwrap());
    rig.import_files(&["export"]);
    rig
}

fn walk(folder: &std::path::Path) -> Vec<std::path::PathBuf> {
    let paths = folder
        .read_dir()
        .unwrap()
        .map(|entry| entry.unwrap().path());
    paths
        .flat_map(|path| {
            if path.is_dir() {
                walk(&path)
            } else {
                vec![path]
            }
        })
        .collect()
}

#[test]
fn a_warmth_that_lasts_is_told_with_its_date_and_not_as_an_easier_day_each_morning() {
    let rig = warming(
        110,
        |index| if index >= 90 { (0.5, 0.0) } else { (0.0, 0.0) },
    );
    let tools = rig.tools();
    let mut summaries = Vec::new();
    for index in 97..108 {
        let reply = tools.call("get_recovery_status", json!({"date": day(index)}));
        assert_says(
            summary(&reply),
            &["your temperature has been 0.", "since 6 April 2025"],
        );
        summaries.push(summary(&reply).to_owned());
    }
    insta::assert_snapshot!("lasting_warmth", summaries.join("\n\n"));
}

#[test]
fn two_warm_spells_that_ended_are_two_spells_and_no_shift() {
    let rig = warming(360, |index| {
        (
            if matches!(index, 100..125 | 160..200) {
                0.45
            } else {
                0.0
            },
            0.0,
        )
    });
    let reply = rig.call(
        "analyze_trend",
        over(0, 359, json!({"metrics": "temperature"})),
    );
    insta::assert_snapshot!(summary(&reply));
    insta::assert_snapshot!("two_spells", summary(&reply));
    let episodes = rig.call("find_episodes", over(0, 359, json!({})));
    let starts = Vec::from_iter(
        episodes["episodes"]
            .as_array()
            .unwrap()
            .iter()
            .map(|each| each["start_date"].clone()),
    );
    assert_eq!(starts, [json!(day(100)), json!(day(160))]);
}

#[test]
fn what_the_workouts_were_is_named() {
    let rig = hrv_wearer(100, |_| Some(0.0));
    let late = |index| {
        with(
            workout(index, 20.0, 21.0),
            json!({"activity": if index % 4 == 0 { "running" } else { "walking" }}),
        )
    };
    rig.sim.serve(
        "workout",
        (0..80)
            .step_by(2)
            .map(late)
            .chain([workout(91, 9.0, 10.0)])
            .collect(),
    );
    let reply = rig.call(
        "analyze_effect",
        over(0, 99, json!({"factor": "late_workout", "metrics": "hrv"})),
    );
    insta::assert_snapshot!(summary(&reply));
}

#[test]
fn four_nights_on_and_four_off_have_no_social_jetlag_and_no_mean_bedtime() {
    let is_off = |index: i64| index / 4 % 2 == 0;
    let bed = |index: i64| if is_off(index) { -0.5 } else { 7.5 } + noise(6, index) / 3.0;
    let rig = wearer((0..360).map(|index| sleep(index, bed(index), bed(index) + 7.0)));
    let tools = rig.tools();
    for first in (0..330).step_by(30) {
        let reply = tools.call("analyze_sleep_pattern", over(first, first + 29, json!({})));
        let told = [
            &reply["social_jetlag_min"],
            &reply["usual"]["bedtime"],
            &reply["chronotype_midsleep"],
        ];
        assert!(told.iter().all(|figure| figure.is_null()), "{reply}");
        assert_says(
            reply["findings"][0]["reason"].as_str().unwrap(),
            &["give your days off as dates"],
        );
    }
    for tool in ["get_metrics", "review_period"] {
        assert_says(
            summary(&tools.call(tool, over(0, 29, json!({"metrics": "bedtime"})))),
            &["bedtime was either about 23:"],
        );
    }
    let days_off = Vec::from_iter(
        (0..32)
            .step_by(8)
            .map(|first| format!("{}..{}", day(first), day(first + 3))),
    );
    let reply = tools.call(
        "analyze_sleep_pattern",
        over(0, 31, json!({"free_days": days_off})),
    );
    assert!(
        reply["free_days"]["bedtime"]
            .as_str()
            .unwrap()
            .starts_with("23:")
            && reply["workdays"]["nights"] == 16,
        "{reply}"
    );
    assert_eq!(reply["args"]["free_days"], json!(days_off));
}

#[test]
fn a_lack_is_given_its_true_reason() {
    let rig = wearer((0..30).map(|index| night(index, json!({"sleep_phase_5_min": null}))));
    rig.sim
        .serve("daily_readiness", vec![daily(30, json!({"score": 81}))]);
    insta::assert_snapshot!(summary(
        &rig.call("analyze_sleep_pattern", over(0, 29, json!({})))
    ));
    assert_says(
        summary(&rig.call("analyze_trend", over(0, 29, json!({"metrics": "wakings"})))),
        &["no stages or pulse through"],
    );
    let recovery = rig.call("get_recovery_status", json!({"date": day(30)}));
    insta::assert_snapshot!(summary(&recovery));
    assert_eq!(finding(&recovery, "readiness_score")["value"], 81);

    let trends = exported(ExportFormat::Trends, |_| true);
    let tools = trends.tools();
    for (tool, arguments) in [
        ("compare_periods", json!({})),
        ("find_drivers", json!({"metric": "hrv"})),
    ] {
        let reply = tools.call(tool, arguments);

        insta::assert_snapshot!(format!("{tool}_of_a_trends_file"), summary(&reply));
    }
    assert_says(
        summary(&tools.call("analyze_nights", json!({}))),
        &["neither stages nor a pulse"],
    );
    assert_eq!(
        tools.call("get_metrics", json!({"metrics": "nap_min"}))["stats"]["nap_min"]["count"],
        0
    );
}

#[test]
fn without_samples_a_nights_pulse_comes_from_its_own_series() {
    let rig = exported(ExportFormat::Hub, |name| !name.starts_with("heartrate"));
    let night = json!({"night": "2026-06-10"});
    let reply = rig.call("get_heart_rate", night.clone());
    let period = rig.call(
        "get_sleep_periods",
        json!({"start_date": "2026-06-10", "end_date": "2026-06-10", "include_time_series": true}),
    );
    let main = data(&period)
        .iter()
        .find(|each| each["type"] == "long_sleep")
        .unwrap();
    let series = main["heart_rate"]["items"]
        .as_array()
        .unwrap()
        .iter()
        .filter_map(Value::as_f64);
    assert_eq!(
        Vec::from_iter(data(&reply).iter().filter_map(|row| row["bpm"].as_f64())),
        Vec::from_iter(series)
    );
    assert_says(&notes(&reply), &["the night's own five-minute series"]);
    let hours = rig.call("get_heart_rate", with(night, json!({"aggregate": "hour"})));
    assert!(
        hours["sample_count"] == reply["count"]
            && data(&hours)[0]["sources"]["night_series"].is_number()
    );
}

#[test]
fn on_an_export_a_default_range_ends_with_it_and_the_days_before_the_ring_are_left_out() {
    let rig = exported(ExportFormat::Hub, |name| !name.starts_with("heartrate"));
    let tools = rig.tools();
    let questions = [
        ("get_metrics", json!({"metrics": "hrv"})),
        ("analyze_trend", json!({"metrics": "hrv"})),
        ("analyze_effect", json!({"factor": "alcohol"})),
        ("analyze_effect", json!({"since": "2026-05-01"})),
        ("analyze_effect", json!({"days": "2026-06-01..2026-06-10"})),
        ("find_drivers", json!({"metric": "hrv"})),
        ("compare_periods", json!({})),
        ("review_period", json!({})),
        ("find_episodes", json!({})),
        ("analyze_nights", json!({})),
        ("analyze_sleep_pattern", json!({"start_date": "2026-05-01"})),
    ];
    for (tool, arguments) in questions {
        let reply = tools.call(tool, arguments);
        assert_eq!(reply["args"]["end_date"], "2026-06-15", "{tool}");
        assert_says(summary(&reply), &["June 2026"]);
        assert_says(&notes(&reply), &["export, which ends on 15 June 2026"]);
        assert!(
            reply["nights_asked"].as_i64() <= Some(107)
                && reply["nights_present"].as_i64() > Some(10),
            "{reply}"
        );
    }
    let calendar = tools.picture(json!({"kind": "calendar", "metrics": "hrv"}));
    assert_eq!(calendar.readouts().len(), 106);
    assert_eq!(
        tools.call("get_recovery_status", json!({}))["status"],
        "cannot_tell"
    );
    assert_eq!(tools.call("get_daily_sleep", json!({}))["count"], 0);
}

#[test]
fn a_finding_that_only_the_number_of_tests_holds_back_is_marked_in_its_fields() {
    let noisy = |topic, index| 50.0 + 3.0 * noise(topic, index);
    let rig = wearer((0..200).map(|index| {
        let fields = json!({
            "average_hrv": noisy(0, index) + 2.2 * f64::from(chance(7, index - 1) < 0.25), "lowest_heart_rate": noisy(1, index),
            "average_heart_rate": noisy(2, index), "average_breath": noisy(3, index), "efficiency": noisy(4, index),
        });
        night(index, fields)
    }));
    let days = Vec::from_iter((0..199).filter(|index| chance(7, *index) < 0.25).map(day));
    let reply = rig.call(
        "analyze_effect",
        over(
            0,
            199,
            json!({"days": days, "metrics": "hrv,rhr,pulse,breaths,efficiency"}),
        ),
    );
    let hrv = finding(&reply, "hrv_ms");
    assert!(
        hrv["verdict"] == "within_noise"
            && hrv["borderline"] == true
            && hrv["interval"][0].as_f64() > Some(0.0),
        "{hrv}"
    );
    insta::assert_snapshot!(summary(&reply));
}

#[test]
fn a_figure_is_told_with_the_days_that_it_is_of() {
    let rig = oura_testing::demo::demo();
    let tools = rig.tools();
    let may = json!({"start_date": "2026-05-01", "end_date": "2026-05-31"});
    let said = [
        ("review_period", json!({"metrics": "training_load"})),
        ("get_metrics", json!({"metrics": "journal:coffees"})),
        (
            "analyze_effect",
            json!({"days": "2026-05-06,2026-05-20", "breakdown": "around"}),
        ),
    ]
    .map(|(tool, more)| summary(&tools.call(tool, with(may.clone(), more))).to_owned());
    insta::assert_snapshot!(said.join("\n"));
}
