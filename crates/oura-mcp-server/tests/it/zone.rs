//! Whose day it is, on a machine that knows no zone.

use jiff::tz::{Offset, TimeZone};
use jiff::{Timestamp, ToSpan};
use oura_testing::documents::{beat, sleep};
use oura_testing::{Rig, column};
use serde_json::json;

use crate::rig::Executable;

/// On a machine in UTC, for a wearer whose date is not the machine's, and who has slept last night.
fn far_from_the_machine() -> (Rig, jiff::civil::Date) {
    let now = Timestamp::now();
    let hour = TimeZone::UTC.to_datetime(now).hour();
    // In either, the wearer's date will not change within the hour.
    let offset = Offset::constant(if hour < 11 { -12 } else { 13 });
    let today = offset.to_datetime(now).date();
    let [start, end] = [(today - 1.day(), 23), (today, 7)].map(|(day, hour)| {
        offset
            .to_timestamp(day.at(hour, 0, 0, 0))
            .unwrap()
            .display_with_offset(offset)
            .to_string()
    });
    let rig = Rig::new().with("OURA_MCP_TIMEZONE", "").with("TZ", "UTC");
    rig.sim.serve(
        "sleep",
        vec![sleep(
            "night",
            "long_sleep",
            &today.to_string(),
            &start,
            &end,
            27_000,
        )],
    );
    (rig, today)
}

#[cfg(unix)]
#[test]
fn the_latest_night_gives_the_zone_unless_one_is_set() {
    let (rig, today) = far_from_the_machine();
    let status = rig.server().call("get_recovery_status", json!({}));
    assert_eq!(
        [&status["args"]["date"], &status["nights_present"]],
        [&json!(today), &json!(1)]
    );
    let rig = rig.with("OURA_MCP_TIMEZONE", "UTC");
    assert_ne!(
        rig.server().call("get_recovery_status", json!({}))["args"]["date"],
        json!(today)
    );
}

#[cfg(unix)]
#[test]
fn a_datetime_without_an_offset_stays_utc() {
    let (rig, _) = far_from_the_machine();
    let times = [
        "2026-03-02T00:30:00Z",
        "2026-03-02T12:30:00Z",
        "2026-03-03T00:30:00Z",
    ];
    rig.sim.serve(
        "heartrate",
        times
            .iter()
            .zip([50, 60, 70])
            .map(|(time, bpm)| beat(time, bpm, "rest"))
            .collect(),
    );
    let hour =
        json!({"start_datetime": "2026-03-02T12:00:00", "end_datetime": "2026-03-02T13:00:00"});
    assert_eq!(
        column(&rig.server().call("get_heart_rate", hour), "bpm"),
        json!([60])
    );
}
