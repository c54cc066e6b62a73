//! `analyze_sleep_pattern`, against published vectors and sums done by hand.

use oura_testing::history::{daily, night, over, sleep, time, wearer, with};
use oura_testing::{assert_found, assert_near, assert_says, finding, notes, summary};
use serde_json::{Value, json};

fn pattern(days: i64, times: impl Fn(i64) -> (f64, f64)) -> Value {
    wearer((0..days).map(|index| sleep(index, times(index).0, times(index).1)))
        .call("analyze_sleep_pattern", over(0, days - 1, json!({})))
}

#[test]
fn regularity_matches_the_published_vectors() {
    let odd = |index: i64| (index % 2) as f64;
    assert_eq!(pattern(14, |_| (-1.0, 7.0))["regularity_index"], 100);
    assert_eq!(
        pattern(14, |index| (-1.0, 7.0 + odd(index)))["regularity_index"],
        91.67
    );
    assert_eq!(
        pattern(14, |index| (-1.0 + odd(index), 7.0 + odd(index)))["regularity_index"],
        83.33
    );
    assert_eq!(pattern(6, |_| (-1.0, 7.0))["regularity_index"], 100);
    let short = pattern(5, |_| (-1.0, 7.0));
    assert!(short["regularity_index"].is_null());
    assert_says(&notes(&short), &["at least 1 more"]);
}

#[test]
fn naps_and_waking_in_bed_count_and_unworn_time_does_not() {
    let index_of = |rig: &oura_testing::Rig| {
        rig.call("analyze_sleep_pattern", over(0, 13, json!({})))["regularity_index"].clone()
    };
    let nights = || (0..14).map(|index| sleep(index, -1.0, 7.0));
    let naps = |kind: &'static str| {
        (0..14)
            .step_by(2)
            .map(move |index| with(sleep(index, 14.0, 15.0), json!({"type": kind})))
    };
    assert_eq!(index_of(&wearer(nights().chain(naps("rest")))), 100);
    assert_eq!(
        index_of(&wearer(nights().filter(|night| night["id"] != "6 -1"))),
        100
    );
    let restless = json!({"sleep_phase_30_sec": format!("{}{}", "4".repeat(120), "1".repeat(840))});
    let alternating = nights().enumerate().map(|(index, night)| {
        if index % 2 == 0 {
            with(night, restless.clone())
        } else {
            night
        }
    });
    assert_eq!(index_of(&wearer(alternating)), 91.67);

    let rig = wearer(nights().chain(naps("sleep")));
    assert_eq!(index_of(&rig), 91.67);
    // On the days between, the ring is off at that hour, so nobody knows whether there was a nap.
    let off_at_two =
        json!({"class_5_min": format!("{}{}{}", "2".repeat(120), "0".repeat(12), "2".repeat(156))});
    rig.sim.serve(
        "daily_activity",
        (1..14)
            .step_by(2)
            .map(|index| daily(index, off_at_two.clone()))
            .collect(),
    );
    assert_eq!(index_of(&rig), 100);
}

#[test]
fn chronotype_jetlag_and_debt_follow_their_definitions() {
    let reply = pattern(28, |index| {
        if index % 7 >= 5 {
            (0.5, 7.5)
        } else {
            (-0.5, 5.5)
        }
    });
    // 04:00 less half of (7 h - 44/7 h).
    assert_eq!(reply["chronotype_midsleep"], "03:39");
    assert_eq!(
        [&reply["social_jetlag_min"], &reply["sleep_debt_min"]],
        [90, 10 * 120 + 4 * 60]
    );
    assert_found(finding(&reply, "social_jetlag_min"), "up", 90.0);
    assert_eq!(
        [
            &reply["workdays"]["bedtime"],
            &reply["free_days"]["wake_time"],
            &reply["usual"]["bedtime"]
        ],
        ["23:30", "07:30", "23:47"]
    );
    insta::assert_snapshot!(summary(&reply));
}

#[test]
fn free_days_and_the_need_can_be_set_and_missing_days_owe_nothing() {
    let rig = wearer(
        (0..28)
            .filter(|index| *index != 20)
            .map(|index| match index % 7 {
                0 | 1 => sleep(index, -3.5, 5.5),
                _ => sleep(index, -3.0, 2.5),
            }),
    );
    let reply = rig.call(
        "analyze_sleep_pattern",
        over(
            0,
            27,
            json!({"free_days": "Tues, mon", "sleep_need_hours": "6.5"}),
        ),
    );
    assert_eq!(reply["args"]["free_days"], json!(["Monday", "Tuesday"]));
    // 01:00 less half of (9 h - 6.5 h), and 01:00 against 23:45.
    assert_eq!(
        [&reply["chronotype_midsleep"], &reply["social_jetlag_min"]],
        [&json!("23:45"), &json!(75)]
    );
    assert_eq!(
        [&reply["sleep_debt_min"], &reply["sleep_debt_days"]],
        [9 * 60 - 4 * 150, 13]
    );
    assert_says(
        &rig.fail("analyze_sleep_pattern", json!({"free_days": [6, 7]})),
        &["names of weekdays"],
    );
    assert_says(
        &rig.fail("analyze_sleep_pattern", json!({"sleep_need_hours": 480})),
        &["from 3 to 14"],
    );
    let retired = rig.call(
        "analyze_sleep_pattern",
        over(0, 27, json!({"free_days": "mo,tu,we,th,fr,sa,su"})),
    );
    assert!(retired["chronotype_midsleep"].is_string() && retired["social_jetlag_min"].is_null());
}

#[test]
fn times_are_local_and_skip_travel_but_not_a_change_of_the_clocks() {
    let local = |index, bed: f64, offset| {
        with(
            sleep(index, bed, bed + 8.0),
            json!({"bedtime_start": time(index, bed, offset), "bedtime_end": time(index, bed + 8.0, offset)}),
        )
    };
    // New York changed its clocks on day 62.
    let nights = (48..76).map(|index| match index {
        68..72 => local(index, 3.0, "+09:00"),
        ..62 => local(index, -1.0, "-05:00"),
        _ => local(index, -1.0, "-04:00"),
    });
    for zone in ["America/New_York", "UTC"] {
        let reply = wearer(nights.clone())
            .with("OURA_MCP_TIMEZONE", zone)
            .call("analyze_sleep_pattern", over(48, 75, json!({})));
        assert_eq!(
            [&reply["usual"]["nights"], &reply["usual"]["bedtime"]],
            [&json!(24), &json!("23:00")],
            "{zone}"
        );
        assert_near(&reply["social_jetlag_min"], 0.0, 0.0);
        assert_says(&notes(&reply), &["4 nights of travel"]);
    }
}

#[test]
fn a_long_holiday_is_not_taken_for_home() {
    let abroad = |index| json!({"bedtime_start": time(index, 2.0, "+07:00"), "bedtime_end": time(index, 10.0, "+07:00")});
    let home = |index| json!({"bedtime_start": time(index, -1.0, "+02:00"), "bedtime_end": time(index, 7.0, "+02:00")});
    let rig = wearer((0..70).map(|index| {
        night(
            index,
            if index < 47 {
                home(index)
            } else {
                abroad(index)
            },
        )
    }));
    let rig = rig.with("OURA_MCP_TIMEZONE", "Europe/Helsinki");
    let usual =
        |first| rig.call("analyze_sleep_pattern", over(first, 69, json!({})))["usual"].take();
    assert_eq!(
        [&usual(42)["nights"], &usual(42)["bedtime"]],
        [&json!(5), &json!("23:00")]
    );
    assert_eq!(
        [&usual(50)["nights"], &usual(50)["bedtime"]],
        [&json!(20), &json!("02:00")]
    );
}

#[test]
fn nights_without_stages_give_no_regularity() {
    let rig = wearer((0..28).map(|index| night(index, json!({"sleep_phase_5_min": null}))));
    let reply = rig.call("analyze_sleep_pattern", over(0, 27, json!({})));
    assert!(
        reply["regularity_index"].is_null() && reply["chronotype_midsleep"] == "03:00",
        "{reply}"
    );
}

#[test]
fn a_very_short_night_is_owed_if_the_ring_was_on_and_otherwise_pointed_out() {
    let short = |index| with(sleep(index, 3.0, 5.0), json!({"type": "sleep"}));
    let rig = wearer((0..14).map(|index| {
        if index == 9 {
            short(index)
        } else {
            sleep(index, 0.0, 7.0)
        }
    }));
    let ask = || rig.call("analyze_sleep_pattern", over(0, 13, json!({})));
    let unsure = ask();
    assert_eq!(
        [&unsure["sleep_debt_min"], &unsure["regularity_index"]],
        [13 * 60, 100]
    );
    insta::assert_snapshot!(summary(&unsure));
    insta::assert_snapshot!(notes(&unsure));

    rig.sim.serve(
        "daily_activity",
        (0..14)
            .map(|index| daily(index, json!({"class_5_min": "2".repeat(288)})))
            .collect(),
    );
    let worn = ask();
    assert_eq!(worn["sleep_debt_min"], 13 * 60 + 6 * 60);
    assert_near(
        &worn["regularity_index"],
        100.0 - 200.0 * 10.0 / (13.0 * 24.0),
        0.01,
    );
}

#[test]
fn a_shift_worker_is_given_no_usual_night() {
    let reply = pattern(28, |index| {
        if index / 7 % 2 == 0 {
            (-1.0, 7.0)
        } else {
            (8.0, 15.0)
        }
    });
    assert_says(summary(&reply), &["either about 23:00 or about 08:00"]);
    assert!(reply["chronotype_midsleep"].is_null());
}
