//! Documents for a wearer whose every night a test decides. Days are counted from Monday, 6 January
//! 2025.

use jiff::ToSpan;
use jiff::civil::{Date, date};
use serde_json::{Value, json};

use crate::Rig;

pub fn day(index: i64) -> Date {
    date(2025, 1, 6) + index.days()
}

/// `arguments`, for the days from `first` to `last`.
pub fn over(first: i64, last: i64, arguments: Value) -> Value {
    with(
        json!({"start_date": day(first), "end_date": day(last)}),
        arguments,
    )
}

pub fn with(mut document: Value, fields: Value) -> Value {
    fields
        .as_object()
        .unwrap()
        .iter()
        .for_each(|(name, value)| document[name] = value.clone());
    document
}

/// From 0 to 1, and the same whenever it is asked.
pub fn chance(topic: u64, index: i64) -> f64 {
    let mix = |bits: u64| (bits ^ (bits >> 31)).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    (mix(mix(mix(topic << 32 ^ (index + 1000) as u64))) >> 11) as f64 / (1_u64 << 53) as f64
}

/// About normal, with a standard deviation of 1.
pub fn noise(topic: u64, index: i64) -> f64 {
    (0..12)
        .map(|part| chance(1000 + topic * 12 + part, index))
        .sum::<f64>()
        - 6.0
}

/// `hours` from the midnight that begins day `index`, at `offset`.
pub fn time(index: i64, hours: f64, offset: &str) -> String {
    format!(
        "{}{offset}",
        day(index).at(0, 0, 0, 0) + ((hours * 3600.0).round() as i64).seconds()
    )
}

/// Asleep throughout, from `bed` to `wake` in UTC.
pub fn sleep(index: i64, bed: f64, wake: f64) -> Value {
    let seconds = (wake - bed) * 3600.0;
    json!({
        "id": format!("{index} {bed}"), "day": day(index), "type": "long_sleep", "bedtime_start": time(index, bed, "+00:00"),
        "bedtime_end": time(index, wake, "+00:00"), "total_sleep_duration": seconds, "time_in_bed": seconds, "latency": 0,
        "sleep_phase_5_min": "2".repeat((seconds / 300.0).round() as usize), "sleep_algorithm_version": "v2",
    })
}

pub fn night(index: i64, fields: Value) -> Value {
    with(sleep(index, -1.0, 7.0), fields)
}

pub fn daily(index: i64, fields: Value) -> Value {
    with(
        json!({"id": format!("{index}"), "day": day(index), "timestamp": time(index, 4.0, "+00:00")}),
        fields,
    )
}

/// With one of Oura's codes, or else a custom name.
pub fn tag(index: i64, hours: f64, name: &str) -> Value {
    let (code, custom) = if name.starts_with("tag_") {
        (name, None)
    } else {
        ("custom", Some(name))
    };
    json!({
        "id": format!("{index} {hours} {name}"), "tag_type_code": code, "custom_name": custom, "start_day": day(index),
        "start_time": time(index, hours, "+00:00"), "end_day": null, "end_time": null,
    })
}

pub fn workout(index: i64, from: f64, to: f64) -> Value {
    let [start, end] = [from, to].map(|hours| time(index, hours, "+00:00"));
    json!({"id": format!("{index} {from}"), "day": day(index), "start_datetime": start, "end_datetime": end})
}

/// A wearer with these sleep periods, and nothing else.
pub fn wearer(sleeps: impl IntoIterator<Item = Value>) -> Rig {
    let rig = Rig::new();
    oura_core::collection::ALL
        .iter()
        .for_each(|collection| rig.sim.serve(collection.route, Vec::new()));
    rig.sim.serve("sleep", sleeps.into_iter().collect());
    rig
}

/// A wearer whose HRV is 60 ms with noise of 3, plus `shift`; a night without one is missing.
pub fn hrv_wearer(days: i64, shift: impl Fn(i64) -> Option<f64>) -> Rig {
    let hrv = |index| {
        Some(night(
            index,
            json!({"average_hrv": 60.0 + 3.0 * noise(0, index) + shift(index)?}),
        ))
    };
    wearer((0..days).filter_map(hrv))
}

/// A CSV with a row for each of `days`, whose cells after the date are `cells` of its index.
pub fn sheet(headings: &str, days: std::ops::Range<i64>, cells: impl Fn(i64) -> String) -> String {
    format!(
        "Date,{headings}\n{}",
        String::from_iter(days.map(|index| format!("{},{}\n", day(index), cells(index))))
    )
}
