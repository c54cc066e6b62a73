//! `find_episodes`.

use oura_testing::demo::demo;
use oura_testing::history::{day, hrv_wearer, over, tag};
use oura_testing::{assert_near, assert_says, notes, summary};
use serde_json::{Value, json};

use super::recovery::warming;

fn of_kind<'a>(reply: &'a Value, kind: &str) -> Vec<&'a Value> {
    reply["episodes"]
        .as_array()
        .unwrap()
        .iter()
        .filter(|each| each["kind"] == kind)
        .collect()
}

#[test]
fn a_fever_is_a_spell_with_its_peak_and_one_bad_night_is_not() {
    let fever = [0.8, 1.5, 1.2, 0.9];
    let rise = |index: i64| match index {
        100 => (1.0, 10.0),
        150..154 => (
            fever[index as usize - 150],
            10.0 * fever[index as usize - 150],
        ),
        _ => (0.0, 0.0),
    };
    let rig = warming(200, rise);
    rig.sim
        .serve("enhanced_tag", vec![tag(150, 12.0, "tag_generic_sick")]);
    let reply = rig.call("find_episodes", over(70, 199, json!({})));
    let [spell] = of_kind(&reply, "strain")[..] else {
        panic!("{reply}")
    };
    let told = [
        "start_date",
        "end_date",
        "peak_date",
        "nights_to_usual",
        "tags",
    ]
    .map(|name| &spell[name]);
    assert_eq!(
        json!(told),
        json!([day(150), day(153), day(151), 4, ["sick"]])
    );
    assert_near(&spell["out"]["temperature_deviation_c"], 1.5, 0.25);
    assert_eq!(reply["heaviest_single_nights"][0], json!(day(100)));
    insta::assert_snapshot!(summary(&reply));

    let cut = rig.call("find_episodes", over(152, 199, json!({})));
    assert_eq!(of_kind(&cut, "strain"), [spell]);
    let unfinished = warming(154, rise).call("find_episodes", over(70, 153, json!({})));
    assert!(of_kind(&unfinished, "strain")[0]["nights_to_usual"].is_null());
}

#[test]
fn the_demos_illnesses_trips_and_rest_modes_are_found_and_agree_with_recovery() {
    let rig = demo();
    let tools = rig.tools();
    let reply = tools.call(
        "find_episodes",
        json!({"start_date": "2025-06-15", "end_date": "2026-06-14"}),
    );
    let [rest] = of_kind(&reply, "rest_mode")[..] else {
        panic!("{reply}")
    };
    assert_eq!(
        Vec::from_iter(of_kind(&reply, "trip").iter().map(|trip| &trip["end_date"])),
        ["2025-11-09", "2026-04-27"]
    );
    assert_eq!(
        Vec::from_iter(
            of_kind(&reply, "trip")
                .iter()
                .map(|trip| trip["hours_ahead"].as_f64().unwrap())
        ),
        [-4.0, 5.75]
    );
    let spells = of_kind(&reply, "strain");
    assert!(
        spells
            .iter()
            .any(|spell| spell["peak_date"] == rest["peak_date"]),
        "{reply}"
    );
    let dates = spells
        .iter()
        .map(|spell| &spell["peak_date"])
        .chain(reply["heaviest_single_nights"].as_array().unwrap());
    for date in dates {
        assert_eq!(
            tools.call("get_recovery_status", json!({"date": date}))["status"],
            "strain"
        );
    }
}

#[test]
fn what_cannot_be_judged_or_read_is_never_called_none() {
    let rig = hrv_wearer(10, |_| Some(0.0));
    rig.sim.add_fault(oura_sim::Fault::always(
        "rest_mode_period",
        oura_sim::Failure::Status(400),
    ));
    let reply = rig.call("find_episodes", over(0, 9, json!({})));
    assert!(reply["counts"]["rest_mode"].is_null() && reply["counts"]["strain"].is_null());
    assert_says(
        &format!("{}{}", summary(&reply), notes(&reply)),
        &["Strain cannot be judged", "lacks rest mode"],
    );

    let without_nights = rig.call("find_episodes", over(20, 29, json!({})));
    assert!(
        without_nights["counts"]["trip"].is_null(),
        "{without_nights}"
    );
    insta::assert_snapshot!(
        "not_judged",
        [summary(&reply), summary(&without_nights)].join("\n\n")
    );
}
