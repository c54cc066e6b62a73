//! `get_recovery_status`: strain that is new, strain that recurs, and nights that are not there.

use oura_testing::history::{daily, day, night, noise, sleep, tag, wearer, with};
use oura_testing::{Rig, assert_near, assert_says, finding, notes, summary};
use serde_json::{Value, json};

/// `rise` gives each night's extra temperature and pulse; HRV falls as the pulse rises.
pub fn warming(days: i64, rise: impl Fn(i64) -> (f64, f64)) -> Rig {
    let rig = wearer((0..days).map(|index| {
        let (pulse, hrv) =
            (55.0 + rise(index).1 + noise(1, index), 60.0 * (noise(2, index) / 10.0 - rise(index).1 / 25.0).exp());
        night(
            index,
            json!({"average_heart_rate": pulse, "average_hrv": hrv, "average_breath": 14.0 + noise(3, index) / 5.0}),
        )
    }));
    let readiness = |index| {
        let contributors = json!({"resting_heart_rate": 90.0 - 5.0 * rise(index).1, "sleep_balance": 80, "new": null});
        let temperature = rise(index).0 + noise(4, index) / 10.0;
        daily(
            index,
            json!({"score": 82.0 - 2.0 * rise(index).1, "temperature_deviation": temperature, "contributors": contributors}),
        )
    };
    rig.sim
        .serve("daily_readiness", (0..days).map(readiness).collect());
    rig
}

fn on(rig: &Rig, index: i64) -> Value {
    rig.call("get_recovery_status", json!({"date": day(index)}))
}

#[test]
fn strain_is_listed_with_its_length_and_its_precedents_and_never_diagnosed() {
    let rig = warming(200, |index| {
        if index == 100 || (189..192).contains(&index) {
            (1.0, 10.0)
        } else {
            (0.0, 0.0)
        }
    });
    rig.sim.serve(
        "enhanced_tag",
        vec![
            tag(190, 21.0, "tag_sleep_alcohol"),
            tag(189, 21.0, "Other"),
            tag(191, 12.0, "Later"),
        ],
    );
    let reply = on(&rig, 191);
    let strain = &reply["strain"];
    let out: Vec<Value> = strain["out"]
        .as_array()
        .unwrap()
        .iter()
        .map(|each| json!([each["metric"], each["nights"]]))
        .collect();
    assert_eq!(
        json!(out),
        json!([
            ["sleep_hr_bpm", 3],
            ["temperature_deviation_c", 3],
            ["hrv_ms", 3]
        ])
    );
    assert_eq!(
        [
            &reply["status"],
            &strain["earlier_nights_alike"],
            &strain["last_alike"]
        ],
        [&json!("strain"), &json!(1), &json!(day(100))]
    );
    assert_eq!(finding(&reply, "sleep_hr_bpm")["verdict"], "up");
    assert_near(&finding(&reply, "sleep_hr_bpm")["usual"], 55.0, 0.4);
    assert_eq!(
        reply["readiness_contributors"],
        json!({"resting_heart_rate": {"rating": 40, "usual": 90}})
    );
    assert_eq!(
        [&reply["tags"], &reply["hrv_week"]["position"]],
        [&json!(["alcohol"]), &json!("below")]
    );

    insta::assert_snapshot!("strain", summary(&reply));

    let calm = on(&rig, 188);
    assert_eq!(calm["status"], "no_strain");
    assert_eq!(calm["notes"], json!([]));
}

#[test]
fn a_warm_spell_that_comes_every_month_is_named_as_that_but_hides_no_fever() {
    let monthly = |index: i64| {
        if index % 28 >= 16 {
            (0.3, 3.0)
        } else {
            (0.0, 0.0)
        }
    };
    let rig = warming(200, monthly);
    let tools = rig.tools();
    let status = |index| tools.call("get_recovery_status", json!({"date": day(index)}));
    let warm: Vec<Value> = (184..196).map(&status).collect();
    assert!(
        warm.iter()
            .filter(|reply| reply["status"] == "recurring_pattern")
            .count()
            >= 10,
        "{warm:?}"
    );
    assert!(
        warm.iter()
            .all(|reply| reply["status"] != "strain" && notes(reply).contains("warm phase"))
    );
    insta::assert_snapshot!(summary(&warm[6]));
    assert_says(&notes(&status(175)), &["cool phase"]);

    let feverish = warming(200, |index| {
        if index == 190 {
            (1.3, 12.0)
        } else {
            monthly(index)
        }
    });
    assert_eq!(on(&feverish, 190)["status"], "strain");
}

#[test]
fn the_week_is_set_against_the_sixty_days_before_it() {
    let hrv = |index: i64| match index {
        ..10 => 500.0,
        70.. => 45.0,
        _ => [40.0, 62.5][index as usize % 2],
    };
    let rig = wearer(
        (0..77)
            .filter(|index| *index != 73)
            .map(|index| night(index, json!({"average_hrv": hrv(index)}))),
    );
    // The geometric mean is 50, and the SD of the logarithms ln(1.25) x sqrt(60/59).
    let expected = json!({"mean_ms": 45, "nights": 6, "band_ms": [44.7, 56], "position": "within", "weeks_as_far_pct": null});
    assert_eq!(on(&rig, 76)["hrv_week"], expected);
}

#[test]
fn no_other_night_stands_in_for_a_missing_one() {
    let (rig, today) = Rig::at_noon();
    let index = i64::from((today - day(0)).get_days());
    let nap = with(
        sleep(index - 5, 14.0, 14.5),
        json!({"type": "sleep", "average_hrv": 30}),
    );
    let nights = (index - 60..index)
        .filter(|each| *each != index - 5)
        .map(|each| night(each, json!({"average_hrv": 57})));
    rig.sim.serve("sleep", nights.chain([nap]).collect());
    let unsynced = rig.call("get_recovery_status", json!({}));
    assert_eq!(
        [
            &unsynced["status"],
            &finding(&unsynced, "hrv_ms")["verdict"]
        ],
        ["cannot_tell"; 2]
    );
    assert_says(summary(&unsynced), &["not synced yet"]);
    assert!(finding(&unsynced, "hrv_ms")["value"].is_null());
    assert_says(
        summary(&on(&rig, index - 5)),
        &["only 30 min of shorter sleeps"],
    );
    assert_says(
        &rig.fail("get_recovery_status", json!({"date": day(index + 1)})),
        &["to today"],
    );
}

#[test]
fn a_new_wearer_is_told_how_many_nights_a_baseline_takes() {
    let reply = on(&warming(10, |_| (1.5, 0.0)), 9);
    assert_eq!(
        [
            &reply["status"],
            &finding(&reply, "hrv_ms")["more_nights_needed"]
        ],
        [&json!("cannot_tell"), &json!(8)]
    );
    insta::assert_snapshot!(summary(&reply));
}

#[test]
fn a_cycle_excuses_only_what_moves_with_it() {
    let rig = warming(200, |index| (if index % 28 >= 16 { 0.4 } else { 0.0 }, 0.0));
    rig.sim.change(|oura| {
        let night = &mut oura.documents.get_mut("sleep").unwrap()[190];
        (night["average_heart_rate"], night["average_breath"]) = (json!(57.6), json!(14.6));
    });
    let reply = on(&rig, 190);
    assert_eq!(reply["status"], "strain", "{reply}");
    insta::assert_snapshot!(notes(&reply));
}

#[test]
fn a_fever_is_not_likened_to_ordinary_odd_nights_nor_an_odd_night_called_usual() {
    let rig = warming(200, |index| (if index == 188 { 1.5 } else { 0.0 }, 0.0));
    let fever = on(&rig, 188);
    assert_eq!(
        [&fever["status"], &fever["strain"]["earlier_nights_alike"]],
        [&json!("strain"), &json!(0)]
    );
    let tools = rig.tools();
    let replies =
        (120..180).map(|index| tools.call("get_recovery_status", json!({"date": day(index)})));
    let calm: Vec<Value> = replies
        .filter(|reply| summary(reply).contains("was normal for you:"))
        .collect();
    let misses_zero = |each: &Value| {
        each["interval"][0].as_f64() > Some(0.0)
            || each["interval"][1].as_f64().is_some_and(|high| high < 0.0)
    };
    assert!(
        calm.len() > 30
            && !calm
                .iter()
                .flat_map(oura_testing::findings)
                .any(misses_zero)
    );
}

#[test]
fn a_lasting_shift_sets_the_status_for_four_weeks_and_is_still_told_after_them() {
    let rig = warming(
        400,
        |index| if index >= 350 { (0.4, 8.0) } else { (0.0, 0.0) },
    );
    for (index, is_strained) in [(375, true), (385, false), (399, false)] {
        let reply = on(&rig, index);
        assert_eq!(reply["status"] != "no_strain", is_strained, "{reply}");
        assert_near(&reply["strain"]["lasting"][0]["earlier"], 55.0, 0.3);
        assert_says(
            summary(&reply),
            &["pulse has been 8 bpm higher", "since 22 December 2025"],
        );
    }
    assert!(on(&rig, 349)["strain"]["lasting"].is_null());
}

#[test]
fn a_missing_night_does_not_make_a_fever_its_own_precedent() {
    let rig = warming(200, |index| {
        if (189..195).contains(&index) {
            (1.0, 10.0)
        } else {
            (0.0, 0.0)
        }
    });
    rig.sim.change(|oura| {
        ["sleep", "daily_readiness"]
            .iter()
            .for_each(|route| drop(oura.documents.get_mut(*route).unwrap().remove(193)))
    });
    let tags = ["A", "B", "C", "Wine"].map(|name| tag(193, 20.0, name));
    rig.sim.serve("enhanced_tag", tags.into());
    let reply = on(&rig, 194);
    assert_eq!(
        [
            &reply["strain"]["out"][0]["nights"],
            &reply["strain"]["earlier_nights_alike"]
        ],
        [5, 0]
    );
    assert_says(summary(&reply), &["after \"Wine\""]);
}
