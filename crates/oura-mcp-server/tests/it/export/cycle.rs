//! The Hub's files that no tool uses, and its file of cycle phases.

use oura_testing::history::{day, over};
use oura_testing::{Rig, assert_says};
use serde_json::json;

use super::{march, scores};
use crate::rig::Executable;

/// A period begins on 3 March, and Oura calls the days from the 17th luteal. The temperature shows
/// nothing.
fn write_export(rig: &Rig) {
    let phase = |day: u8| {
        format!(
            "c{day};{};2024-03-{day:02};{}\n",
            if day < 17 { "follicular" } else { "luteal" },
            day - 2
        )
    };
    let phases = String::from_iter((5..=31).map(phase));
    let temperatures = String::from_iter((1..=20).map(|day| format!("2024-03-{day:02};80;0.0\n")));
    for (name, content) in [
        ("dailysleep.csv", scores("a", 1..=20, 70)),
        (
            "dailyreadiness.csv",
            format!("day;score;temperature_deviation\n{temperatures}"),
        ),
        (
            "dailycyclephases.csv",
            format!("id;cycle_phase;day;day_of_cycle\n{phases}"),
        ),
        (
            "sleepstorysession.csv",
            "id;day;duration;story_id\ns;2024-03-02;600;7\n".to_owned(),
        ),
        (
            "behaviorcoachingsession.csv",
            "id;activity_type;period\n".to_owned(),
        ),
        (
            "somethingnew.csv",
            "id;day;score\nn;2024-03-02;1\n".to_owned(),
        ),
    ] {
        rig.write(&format!("export/App Data/{name}"), content);
    }
}

#[test]
fn files_that_no_tool_uses_are_no_fault_and_the_phases_stay_closed_unasked() {
    let rig = Rig::signed_out();
    write_export(&rig);
    let ended = rig.run(&["import", "export"]);
    assert_eq!(
        (ended.status, ended.stderr.lines().count()),
        (Some(0), 2),
        "a line for each file read: {ended:?}"
    );
    let unused = Vec::from_iter(
        ended
            .stdout
            .lines()
            .filter(|line| line.contains("session") || line.contains("new.")),
    );
    assert_eq!(unused.len(), 1, "{unused:?}");
    rig.fail("get_sessions", march());
    assert_eq!(
        rig.call("analyze_cycle", march())["last_period_start"],
        json!(null)
    );
}

#[test]
fn on_request_ouras_phases_give_the_start_of_a_period_and_stand() {
    let rig = Rig::signed_out();
    write_export(&rig);
    rig.import(&["--cycle", "export"]);
    let on = |day: &str| rig.call("analyze_cycle", json!({"end_date": day}));
    let reply = on("2024-03-20");
    assert_eq!(
        [&reply["last_period_start"], &reply["cycle_day"]],
        [&json!("2024-03-03"), &json!(18)]
    );
    assert_eq!(
        [&on("2024-03-16")["phase"], &on("2024-03-17")["phase"]],
        ["cool", "warm"]
    );
    assert_eq!(reply["findings"][0]["n_with"], 4);
}

#[test]
fn an_import_opens_the_file_of_period_starts_only_with_the_flag() {
    const DAYS: i64 = 300;
    let rig = Rig::signed_out();
    let scores = String::from_iter((0..DAYS).map(|index| format!("s{index};{};80\n", day(index))));
    let starts = (0..DAYS).step_by(28).map(|index| {
        format!(
            "p{index};{};True;heavy\ne{index};{};False;\n",
            day(index),
            day(index + 12)
        )
    });
    rig.write("export/dailysleep.csv", format!("id;day;score\n{scores}"));
    let periods = rig.write(
        "export/periodstartdsr.csv",
        format!(
            "id;day;is_start;menstrual_flow\n{}",
            String::from_iter(starts)
        ),
    );
    rig.write(
        "export/contraception.csv",
        "id;day;is_start\nc;2025-01-20;True\n",
    );
    let ask = || rig.call("analyze_cycle", over(0, DAYS - 1, json!({})));

    assert_says(
        &rig.import(&["export"]),
        &["Not opened", "periodstartdsr.csv"],
    );
    assert_says(&rig.refuse_import(&[periods]), &["never opened", "--cycle"]);
    assert_eq!(ask()["basis"], "none");
    assert_says(
        &rig.import(&["export", "--cycle"]),
        &["period_start", "(1 file): contraception.csv"],
    );
    rig.import(&["export"]);
    assert_eq!(ask()["cycle_count"], 10);
    assert_eq!(
        ask()["cycles"][1],
        json!({"start_date": day(28), "end_date": day(55), "length_days": 28})
    );
    assert!(!String::from_utf8_lossy(&rig.history().unwrap()).contains("heavy"));
}
