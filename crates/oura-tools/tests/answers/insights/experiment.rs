//! Experiments: a plan that is kept nowhere, progress without peeking, and a verdict at the end.

use jiff::ToSpan;
use jiff::civil::Date;
use oura_analysis::metric::HRV;
use oura_analysis::{Blocks, Experiment};
use oura_core::days_between;
use oura_sim::ExportFormat;
use oura_testing::history::{day, night, noise};
use oura_testing::{
    Rig, assert_found, assert_near, assert_says, evenings, finding, notes, summary,
};
use serde_json::{Value, json};

/// A wearer whose HRV has noise of 3 on the `nights` up to today, plus `shift`. A night without one
/// is missing.
fn until_today(nights: i64, shift: impl Fn(Date, Date) -> Option<f64>) -> (Rig, Date) {
    let (rig, today) = Rig::at_noon();
    let last = days_between(day(0), today);
    let hrv = |index| {
        Some(night(
            index,
            json!({"average_hrv": 60.0 + 3.0 * noise(0, last - index) + shift(day(index), today)?}),
        ))
    };
    rig.sim.serve(
        "sleep",
        (last + 1 - nights..=last).filter_map(hrv).collect(),
    );
    (rig, today)
}

/// Of four weeks, whose first night ended so many days ago.
fn begun(today: Date, days_ago: i64) -> Experiment {
    Experiment::draw(&HRV, today - days_ago.days(), Blocks::within(4, false), 0)
}

fn is_on(experiment: &Experiment, morning: Date) -> bool {
    experiment
        .assignment(morning)
        .is_some_and(|night| night.is_on)
}

/// The order differs with the day on which the test runs. So the experiment's own nights have no
/// noise, which could happen to follow it.
fn follow(days_ago: i64, size: f64, missed: &[i64]) -> (Value, Experiment, Date) {
    let (rig, today) = until_today(150, |morning, today| {
        let (experiment, back) = (begun(today, days_ago), days_between(morning, today));
        let calm = if experiment.mornings.contains(morning) {
            (back % 2) as f64 - 3.0 * noise(0, back)
        } else {
            0.0
        };
        (!missed.contains(&back)).then(|| calm + size * f64::from(is_on(&experiment, morning)))
    });
    let experiment = begun(today, days_ago);
    (
        rig.call(
            "analyze_experiment",
            json!({"code": experiment.code.to_uppercase()}),
        ),
        experiment,
        today,
    )
}

#[test]
fn a_plan_is_sized_to_the_wearer_and_its_code_holds_its_schedule() {
    let (rig, today) = until_today(120, |_, _| Some(0.0));
    let tools = rig.tools();
    let plan = tools.call("plan_experiment", json!({"metric": "hrv"}));
    let experiment = Experiment::parse(plan["code"].as_str().unwrap()).unwrap();
    let (on, off) = (
        evenings(&plan["schedule"]["on"]),
        evenings(&plan["schedule"]["off"]),
    );
    assert_eq!((on.len(), off.len(), on[0].min(off[0])), (14, 14, today));
    assert!(
        on.iter()
            .all(|evening| is_on(&experiment, *evening + 1.day()))
    );
    // 2.8 times 1.1 times the error of the difference of two means of 14.
    assert_near(&plan["detectable"], 3.5, 0.6);
    assert_says(
        summary(&plan),
        &[
            &experiment.code,
            "14 of the 28 evenings",
            "prescribed medication",
        ],
    );

    let codes = Vec::from_iter(
        (0..8).map(|_| tools.call("plan_experiment", json!({"metric": "hrv"}))["code"].take()),
    );
    assert!(codes.iter().any(|code| *code != plan["code"]));
    let waiting = tools.call("analyze_experiment", json!({"code": experiment.code}));
    assert_eq!(
        [&waiting["status"], &waiting["today"]],
        ["not_started", if on[0] == today { "on" } else { "off" }]
    );
    assert_says(summary(&waiting), &["starts tonight"]);

    let sized = tools.call(
        "plan_experiment",
        json!({"metric": "hrv", "effect": -2, "start_date": "tomorrow"}),
    );
    assert!(
        sized["weeks"] == sized["weeks_needed"] && sized["power"].as_f64() >= Some(0.8),
        "{sized}"
    );
    assert_near(&sized["weeks"], 13.0, 4.0);
    let short = tools.call(
        "plan_experiment",
        json!({"metric": "hrv", "effect": 2, "weeks": 4, "lingers": true}),
    );
    assert!(
        short["power"].as_f64() < Some(0.4) && short["code"].as_str().unwrap().contains("-4x3w1-"),
        "{short}"
    );
    assert_says(summary(&short), &["To count on it takes"]);
    let hopeless = tools.call("plan_experiment", json!({"metric": "hrv", "effect": 0.5}));
    assert!(hopeless["weeks"] == 26 && hopeless["weeks_needed"].as_i64() > Some(100));
}

#[test]
fn too_little_history_gives_a_plan_without_a_size() {
    let plan = until_today(10, |_, _| Some(0.0))
        .0
        .call("plan_experiment", json!({"metric": "hrv", "effect": 3}));
    assert_eq!(
        [
            &plan["detectable"],
            &plan["more_nights_needed"],
            &plan["weeks"]
        ],
        [&json!(null), &json!(11), &json!(4)]
    );
    assert_says(summary(&plan), &["is not known"]);
}

#[test]
fn a_wrong_plan_or_code_says_what_to_do_before_any_request() {
    let (rig, today) = until_today(0, |_, _| None);
    let plan = |more: Value| {
        rig.fail(
            "plan_experiment",
            oura_testing::history::with(json!({"metric": "hrv"}), more),
        )
    };
    assert_says(
        &plan(json!({"start_date": "yesterday"})),
        &["is past", "analyze_effect"],
    );
    assert_says(
        &plan(json!({"start_date": "2099-01-01"})),
        &["within a year"],
    );
    assert_says(&plan(json!({"weeks": 3, "lingers": true})), &["4 or more"]);
    assert_says(&plan(json!({"effect": 0})), &["smallest change"]);
    assert_says(
        &plan(json!({"metric": "bedtime", "effect": 20})),
        &["in hours"],
    );
    assert_says(
        &plan(json!({"metric": "vo2_max"})),
        &["over weeks", "`since`"],
    );
    let follow = |code: &str| rig.fail("analyze_experiment", json!({"code": code}));
    assert_says(
        &follow("x1-20260302-readiness_score-2x7w0-0282"),
        &["has a typo", "Copy it whole"],
    );
    assert_says(&follow("magnesium"), &["five parts"]);
    let later = rig.call("analyze_experiment", json!({"code": begun(today, -4).code}));
    assert!(
        later["today"].is_null() && later["first_evening"] == json!(today + 3.days()),
        "{later}"
    );
    assert!(rig.sim.seen("usercollection").is_empty());
}

#[test]
fn while_it_runs_a_reply_has_progress_and_no_reading() {
    let (reply, experiment, today) = follow(12, 1.0, &[3, 4]);
    assert_eq!(
        [&reply["status"], &reply["today"]],
        [
            "running",
            if is_on(&experiment, today + 1.day()) {
                "on"
            } else {
                "off"
            }
        ]
    );
    assert_eq!(
        [
            &reply["progress"]["nights_recorded"],
            &reply["progress"]["nights_missed"]
        ],
        [11, 2]
    );
    assert!(reply.get("findings").is_none());
    // The same nights with another effect give the same reply, so it cannot hint at one.
    assert_eq!(follow(12, -1.0, &[3, 4]).0, reply);
    assert_says(summary(&reply), &["11 of 28 nights"]);
    assert!((14..=15).contains(
        &(evenings(&reply["schedule"]["on"]).len() + evenings(&reply["schedule"]["off"]).len())
    ));

    let (unsynced, ..) = follow(27, 1.0, &[0]);
    assert_eq!(
        [&unsynced["status"], &unsynced["progress"]["nights_missed"]],
        [&json!("running"), &json!(0)]
    );
    assert_says(
        summary(&unsynced),
        &["waiting for its last readings", "Sync the ring"],
    );
}

#[test]
fn at_the_end_there_is_a_verdict_and_before_it_only_on_overwhelming_evidence() {
    let (finished, ..) = follow(27, 6.0, &[]);
    assert_eq!(
        [&finished["status"], &finished["today"]],
        [&json!("finished"), &json!(null)]
    );
    assert_found(finding(&finished, "hrv_ms"), "up", 6.0);
    assert_says(
        summary(&finished),
        &["The habit almost certainly made your HRV"],
    );
    assert_says(&notes(&finished), &["not blind"]);

    let (nothing, ..) = follow(60, 0.0, &[]);
    assert_found(finding(&nothing, "hrv_ms"), "within_noise", 0.0);
    assert_says(summary(&nothing), &["if at all"]);

    let (early, _, today) = follow(15, 15.0, &[]);
    assert_eq!(
        [&early["status"], &early["stopped_on"]],
        [&json!("stopped_early"), &json!(today)]
    );
    assert_found(finding(&early, "hrv_ms"), "up", 15.0);

    let (abandoned, ..) = follow(30, 6.0, &Vec::from_iter(0..26));
    assert_eq!(
        [&abandoned["status"], &abandoned["findings"][0]["verdict"]],
        ["finished", "cannot_tell"]
    );
    assert_says(summary(&abandoned), &["Too few nights were recorded"]);
}

#[test]
fn an_export_that_ends_midway_gives_no_verdict() {
    let rig = Rig::signed_out();
    let wearer = Rig::new()
        .wearer
        .clone()
        .since(jiff::civil::date(2026, 4, 1));
    wearer
        .write_export(&rig.home().join("export"), ExportFormat::Hub)
        .unwrap();
    rig.import_files(&["export"]);
    let experiment = Experiment::draw(
        &HRV,
        jiff::civil::date(2026, 6, 1),
        Blocks::within(4, false),
        0,
    );
    let reply = rig.call("analyze_experiment", json!({"code": experiment.code}));
    assert!(
        reply["status"] == "running" && reply.get("findings").is_none(),
        "{reply}"
    );
    assert_says(
        summary(&reply),
        &["Import a newer export", "Your export ends on"],
    );
}
