//! The second promise: what `9beca59` stored still works. Its own executable wrote the files in the
//! folder of that name, from invented data. `remote/storage.rs` tries its grant.

use oura_testing::documents::dates;
use oura_testing::{Rig, column};
use serde_json::{Value, json};

use crate::rig::Executable;

fn rows(rig: &Rig, metrics: &str) -> Value {
    let arguments =
        json!({"metrics": metrics, "start_date": "2026-03-01", "end_date": "2026-03-03"});
    rig.call("get_metrics", arguments)["rows"].take()
}

#[test]
fn its_history_opens_whole_and_takes_a_later_export() {
    let rig = Rig::signed_out();
    rig.write(
        ".oura-mcp-server/history.sqlite",
        include_bytes!("9beca59/history.sqlite"),
    );
    let check = || {
        let nights = json!([
            ["2026-03-01", 41, 54],
            ["2026-03-02", 47, 52],
            ["2026-03-03", 36, 57]
        ]);
        assert_eq!(rows(&rig, "hrv,rhr"), nights);
        let days = dates("2026-03-01", "2026-03-03");
        assert_eq!(
            column(&rig.call("get_workouts", days.clone()), "activity"),
            json!(["cycling"])
        );
        assert_eq!(
            column(&rig.call("get_enhanced_tags", days.clone()), "start_day"),
            json!(["2026-03-01"])
        );
        assert_eq!(
            rig.call("analyze_cycle", days)["last_period_start"],
            "2026-03-02"
        );
        assert_eq!(
            rig.call("query_sql", json!({"sql": "SELECT bpm FROM heart_rate"}))["rows"],
            json!([[71]])
        );
    };
    check();
    rig.import(&[rig.write(
        "sleepmodel.csv",
        "id;day;type;average_hrv\nnext;2026-03-04;long_sleep;44\n",
    )]);
    check();
}

#[test]
fn its_journal_link_keeps_its_options() {
    let rig = Rig::signed_out();
    let diary = rig
        .home()
        .join(rig.write("diary.csv", include_str!("9beca59/diary.csv")));
    let links = include_str!("9beca59/journal.json")
        .replace(r#""/home/owner/diary.csv""#, &json!(diary).to_string());
    rig.write(".oura-mcp-server/journal.json", links);
    assert_eq!(
        rows(&rig, "journal"),
        json!([
            ["2026-03-01", 2, 4],
            ["2026-03-02", 0, 3],
            ["2026-03-03", 3, 5]
        ])
    );

    rig.write(
        "diary.csv",
        include_str!("9beca59/diary.csv").replace("Private", "Renamed"),
    );
    rig.fail("get_metrics", json!({"metrics": "journal:renamed"}));
}

#[test]
fn its_experiment_code_gives_the_schedule_that_it_gave() {
    let plan: Value = include_str!("9beca59/experiment.json").parse().unwrap();
    let reply = Rig::new().call("analyze_experiment", json!({"code": plan["code"]}));
    for field in ["first_evening", "last_evening", "result_date"] {
        assert_eq!(reply[field], plan[field], "{reply}");
    }
    let experiment = oura_analysis::Experiment::parse(plan["code"].as_str().unwrap()).unwrap();
    for (arm, stretches) in plan["schedule"].as_object().unwrap() {
        for stretch in stretches.as_array().unwrap() {
            let (first, last) = stretch.as_str().unwrap().split_once("..").unwrap();
            for evening in (oura_core::Days {
                first: first.parse().unwrap(),
                last: last.parse().unwrap(),
            })
            .iter()
            {
                assert_eq!(
                    experiment
                        .assignment(evening.tomorrow().unwrap())
                        .unwrap()
                        .is_on,
                    arm == "on"
                );
            }
        }
    }
}
