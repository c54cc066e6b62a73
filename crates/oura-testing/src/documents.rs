//! Small documents and arguments for tests that need one exact situation.

use serde_json::{Value, json};

pub fn dates(start: &str, end: &str) -> Value {
    json!({"start_date": start, "end_date": end})
}

pub fn day(day: &str) -> Value {
    dates(day, day)
}

/// A week in which the simulated wearer has data.
pub fn week() -> Value {
    dates("2026-03-02", "2026-03-08")
}

pub fn sleep(id: &str, kind: &str, day: &str, start: &str, end: &str, seconds: u32) -> Value {
    json!({
        "id": id, "type": kind, "day": day, "bedtime_start": start, "bedtime_end": end,
        "total_sleep_duration": seconds, "time_in_bed": seconds + 600,
    })
}

pub fn beat(timestamp: &str, bpm: u32, source: &str) -> Value {
    json!({"timestamp": timestamp, "bpm": bpm, "source": source})
}

/// A sample of 60 bpm every five minutes.
pub fn steady_beats(start: &str, days: usize) -> Vec<Value> {
    let start: jiff::Timestamp = start.parse().unwrap();
    let times = start.series(jiff::Span::new().minutes(5)).take(days * 288);
    times
        .map(|time| beat(&time.to_string(), 60, "rest"))
        .collect()
}
