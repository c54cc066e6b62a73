//! The Hub's files that no tool uses, and its file of cycle phases.

use serde_json::json;

use super::{march, scores};
use crate::rig::Rig;

/// A period begins on 3 March, and Oura calls the days from the 17th luteal. The temperature shows nothing.
fn write_export(rig: &Rig) {
    let phase =
        |day: u8| format!("c{day};{};2024-03-{day:02};{}\n", if day < 17 { "follicular" } else { "luteal" }, day - 2);
    let phases = String::from_iter((5..=31).map(phase));
    let temperatures = String::from_iter((1..=20).map(|day| format!("2024-03-{day:02};80;0.0\n")));
    for (name, content) in [
        ("dailysleep.csv", scores("a", 1..=20, 70)),
        ("dailyreadiness.csv", format!("day;score;temperature_deviation\n{temperatures}")),
        ("dailycyclephases.csv", format!("id;cycle_phase;day;day_of_cycle\n{phases}")),
        ("sleepstorysession.csv", "id;day;duration;story_id\ns;2024-03-02;600;7\n".to_owned()),
        ("behaviorcoachingsession.csv", "id;activity_type;period\n".to_owned()),
        ("somethingnew.csv", "id;day;score\nn;2024-03-02;1\n".to_owned()),
    ] {
        rig.write(&format!("export/App Data/{name}"), content);
    }
}

#[test]
fn files_that_no_tool_uses_are_no_fault_and_the_phases_stay_closed_unasked() {
    let rig = Rig::signed_out();
    write_export(&rig);
    let ended = rig.run(&["import", "export"]);
    assert_eq!((ended.status, ended.stderr.lines().count()), (Some(0), 2), "a line for each file read: {ended:?}");
    let unused = Vec::from_iter(ended.stdout.lines().filter(|line| line.contains("session") || line.contains("new.")));
    assert_eq!(unused.len(), 1, "{unused:?}");
    rig.fail("get_sessions", march());
    assert_eq!(rig.call("analyze_cycle", march())["last_period_start"], json!(null));
}

#[test]
fn on_request_ouras_phases_give_the_start_of_a_period_and_stand() {
    let rig = Rig::signed_out();
    write_export(&rig);
    rig.import(&["--cycle", "export"]);
    let on = |day: &str| rig.call("analyze_cycle", json!({"end_date": day}));
    let reply = on("2024-03-20");
    assert_eq!([&reply["last_period_start"], &reply["cycle_day"]], [&json!("2024-03-03"), &json!(18)]);
    assert_eq!([&on("2024-03-16")["phase"], &on("2024-03-17")["phase"]], ["cool", "warm"]);
    assert_eq!(reply["findings"][0]["n_with"], 4);
}
