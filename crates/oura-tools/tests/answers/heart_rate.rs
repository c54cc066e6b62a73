//! The two time series: local buckets, one night, and the newest sample.

use jiff::ToSpan;
use jiff::civil::date;
use oura_testing::documents::{beat, sleep, steady_beats};
use oura_testing::{Rig, assert_only_first_says, assert_says, column, notes};
use serde_json::{Value, json};

#[test]
fn ninety_days_give_each_local_day_once_across_clock_changes_and_odd_offsets() {
    for (zone, short_day) in [
        ("America/New_York", Some("2026-03-08")),
        ("Asia/Kathmandu", None),
    ] {
        let rig = Rig::in_zone(zone);
        rig.sim
            .serve("heartrate", steady_beats("2025-12-30T00:00:00Z", 94));
        let reply = rig.call(
            "get_heart_rate",
            json!({"start_datetime": "2026-01-01", "end_datetime": "2026-03-31", "aggregate": "day"}),
        );

        let days = || date(2026, 1, 1).series(1.day()).take(90);
        let starts: Value = days()
            .map(|day| day.in_tz(zone).unwrap().strftime("%FT%T%:z").to_string())
            .collect();
        let samples: Vec<u64> = days()
            .map(|day| {
                if Some(day.to_string().as_str()) == short_day {
                    276
                } else {
                    288
                }
            })
            .collect();
        assert_eq!(
            (column(&reply, "start"), column(&reply, "samples")),
            (starts, json!(samples))
        );
        assert_eq!(
            (&reply["sample_count"], &reply["timezone"]),
            (&json!(samples.iter().sum::<u64>()), &json!(zone))
        );
        assert_eq!(reply.get("notes"), None);
    }
}

#[test]
fn the_repeated_hour_of_a_clock_change_is_two_buckets() {
    let rig = Rig::in_zone("America/New_York");
    rig.sim
        .serve("heartrate", steady_beats("2025-11-01T00:00:00Z", 3));
    let reply = rig.call(
        "get_heart_rate",
        json!({"end_datetime": "2025-11-02", "aggregate": "hour"}),
    );
    assert_eq!(column(&reply, "samples"), json!(vec![12; 25]));
    assert_eq!(reply["data"][1]["start"], "2025-11-02T01:00:00-04:00");
    assert_eq!(reply["data"][2]["start"], "2025-11-02T01:00:00-05:00");
}

#[test]
fn dense_workout_samples_do_not_swamp_the_mean() {
    let rig = Rig::new();
    let rest = (0..11).map(|slot| {
        beat(
            &format!("2026-03-04T10:{:02}:00+00:00", slot * 5),
            60,
            "rest",
        )
    });
    let workout = (0..60).map(|step| {
        beat(
            &format!("2026-03-04T10:{}:{:02}.000Z", 55 + step / 12, step % 12 * 5),
            161,
            "workout",
        )
    });
    rig.sim.serve(
        "heartrate",
        rest.chain(workout)
            .chain([beat("2026-03-04T10:01:00Z", 0, "awake")])
            .collect(),
    );
    let reply = rig.call(
        "get_heart_rate",
        json!({"end_datetime": "2026-03-04", "aggregate": "hour"}),
    );
    let expected = json!({
        "start": "2026-03-04T10:00:00+00:00", "samples": 71, "min_bpm": 60, "avg_bpm": 68.4, "max_bpm": 161,
        "sources": {"rest": 11, "workout": 60},
    });
    assert_eq!(reply["data"], json!([expected]));
}

#[test]
fn a_night_is_the_main_sleep_from_its_real_bedtimes() {
    let rig = Rig::in_zone("Europe/Istanbul");
    let nap = |day: &str| {
        sleep(
            day,
            "sleep",
            day,
            &format!("{day}T14:00:00+03:00"),
            &format!("{day}T15:00:00+03:00"),
            3000,
        )
    };
    let night = sleep(
        "night",
        "long_sleep",
        "2025-08-25",
        "2025-08-24T23:00:00+03:00",
        "2025-08-25T06:58:30.5+03:00",
        27_000,
    );
    rig.sim
        .serve("sleep", vec![nap("2025-08-25"), night, nap("2025-08-26")]);
    rig.sim
        .serve("heartrate", steady_beats("2025-08-24T00:00:00Z", 4));
    let tools = rig.tools();

    let reply = tools.call(
        "get_heart_rate",
        json!({"night": "2025-08-25", "aggregate": "hour"}),
    );
    assert_eq!(
        (column(&reply, "samples"), &reply["data"][0]["start"]),
        (json!(vec![12; 8]), &json!("2025-08-24T23:00:00+03:00"))
    );
    assert_eq!(reply["args"]["end_datetime"], "2025-08-25T06:58:30+03:00");
    assert_eq!(
        tools.call("get_heart_rate", reply["args"].clone())["data"],
        reply["data"]
    );

    let napped = tools.call("get_heart_rate", json!({"night": "2025-08-26"}));
    assert_eq!(napped["count"], 0);
    assert_says(
        &notes(&napped),
        &["No main sleep", "50 min from 2025-08-26T14:00:00+03:00"],
    );
    let both = json!({"night": "2025-08-25", "start_datetime": "2025-08-01"});
    assert_says(
        &tools.fail("get_heart_rate", both),
        &["`night`", "`start_datetime`"],
    );
}

#[test]
fn a_time_without_an_offset_is_utc_and_a_bare_date_is_local() {
    let rig = Rig::in_zone("America/Los_Angeles");
    let naive = rig.call(
        "get_heart_rate",
        json!({"start_datetime": "2026-03-04T10:00:00", "end_datetime": "2026-03-04 11:00"}),
    );
    assert_eq!(
        naive["args"],
        json!({"start_datetime": "2026-03-04T02:00:00-08:00", "end_datetime": "2026-03-04T03:00:00-08:00"})
    );
    assert_says(&notes(&naive), &["read as UTC", "America/Los_Angeles"]);
    let bare = rig.call(
        "get_ring_battery_level",
        json!({"start_datetime": "2026-03-08", "end_datetime": "20260308"}),
    );
    assert_eq!(
        bare["args"],
        json!({"start_datetime": "2026-03-08T00:00:00-08:00", "end_datetime": "2026-03-08T23:59:59-07:00"})
    );
}

#[test]
fn latest_is_a_list_of_one_and_says_when_it_is_old() {
    let rig = Rig::new();
    let tools = rig.tools();
    let battery = tools.call("get_ring_battery_level", json!({}));
    assert_eq!(
        battery["data"],
        json!([rig.wearer.latest_sample("ring_battery_level")])
    );
    assert_says(&notes(&battery), &["hours old"]);
    assert_eq!(
        tools.call(
            "get_ring_battery_level",
            json!({"end_datetime": "2026-03-04"})
        )["count"],
        12
    );

    rig.sim
        .serve("heartrate", steady_beats("2026-01-01T00:00:00Z", 2));
    let window =
        json!({"latest": true, "start_datetime": "2025-12-01", "end_datetime": "2026-03-01"});
    for arguments in [json!({"latest": true}), window] {
        assert_eq!(
            column(&tools.call("get_heart_rate", arguments), "timestamp"),
            json!(["2026-01-02T23:55:00Z"])
        );
    }
    let within = tools.call(
        "get_heart_rate",
        json!({"latest": true, "end_datetime": "2026-01-01"}),
    );
    assert_eq!(
        column(&within, "timestamp"),
        json!(["2026-01-01T23:55:00Z"])
    );
}

#[test]
fn days_without_samples_and_days_that_are_cut_are_named() {
    let rig = Rig::in_zone("Asia/Tokyo");
    rig.sim.serve(
        "heartrate",
        [
            steady_beats("2026-03-01T15:00:00Z", 1),
            steady_beats("2026-03-04T15:00:00Z", 1),
        ]
        .concat(),
    );
    let window = |aggregate: &str| json!({"start_datetime": "2026-03-02T12:00+09:00", "end_datetime": "2026-03-05", "aggregate": aggregate});
    for aggregate in ["day", "hour", ""] {
        let said: Vec<String> = rig
            .pages("get_heart_rate", window(aggregate))
            .iter()
            .map(notes)
            .collect();
        assert_says(
            &said.concat(),
            &["No heart rate for 2 of ", "2026-03-03 to 2026-03-04."],
        );
        assert_eq!(
            said.concat().contains("Only part of 2026-03-02"),
            aggregate == "day"
        );
    }
    let empty = rig.call(
        "get_heart_rate",
        json!({"start_datetime": "2026-03-03T01:00+09:00", "end_datetime": "2026-03-03T02:00+09:00"}),
    );
    assert!(
        notes(&empty).starts_with("There are no samples")
            && empty["notes"].as_array().unwrap().len() == 1
    );
}

#[test]
fn a_night_that_was_recorded_but_is_no_main_sleep_is_not_called_unworn() {
    let rig = Rig::new();
    let mut periods = ["long_sleep", "rest"].map(|kind| {
        sleep(
            kind,
            kind,
            "2026-03-04",
            "2026-03-03T23:00:00Z",
            "2026-03-04T07:00:00Z",
            24_000,
        )
    });
    periods[0]["bedtime_end"] = Value::Null;
    rig.sim.serve("sleep", periods.to_vec());
    let said = notes(&rig.call("get_heart_rate", json!({"night": "2026-03-04"})));
    assert_says(&said, &["(unfinished)", "(rest)"]);
    assert_only_first_says(
        &notes(&rig.call("get_heart_rate", json!({"night": "2026-03-05"}))),
        &said,
        "not worn",
    );
}

#[test]
fn minutes_are_never_taken_for_months() {
    let rig = Rig::new();
    assert_says(
        &rig.fail("get_heart_rate", json!({"start_datetime": "-30m"})),
        &["`start_datetime`", "-30min"],
    );
    let args = rig.call("get_heart_rate", json!({"start_datetime": "-30min"}))["args"].take();
    let [start, end] = ["start_datetime", "end_datetime"].map(|name| {
        args[name]
            .as_str()
            .unwrap()
            .parse::<jiff::Timestamp>()
            .unwrap()
    });
    assert_eq!(end.duration_since(start).as_secs(), 1800);
}
