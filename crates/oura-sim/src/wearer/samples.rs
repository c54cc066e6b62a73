//! The two time series: heart rate at the ring's real, uneven density, and the battery.

use std::ops::RangeInclusive;

use jiff::Timestamp;
use jiff::civil::Date;
use serde_json::{Value, json};

use super::Wearer;
use super::dice::shift;

/// Unix seconds, beats a minute, source.
type Beat = (i64, f64, &'static str);

/// A heart-rate sample that has not become JSON yet.
pub(crate) struct Pulse {
    pub instant: Timestamp,
    bpm: f64,
    source: &'static str,
}

impl From<Pulse> for Value {
    fn from(
        Pulse {
            instant,
            bpm,
            source,
        }: Pulse,
    ) -> Self {
        let (unix, bpm) = (instant.as_millisecond(), bpm.round() as i64);
        json!({"timestamp": utc(instant), "timestamp_unix": unix, "bpm": bpm, "source": source})
    }
}

fn within(second: i64, window: &RangeInclusive<Timestamp>) -> Option<Timestamp> {
    Timestamp::from_second(second)
        .ok()
        .filter(|instant| window.contains(instant))
}

/// 00:00 UTC, in Unix seconds.
fn midnight(day: Date) -> i64 {
    day.duration_since(jiff::civil::date(1970, 1, 1)).as_secs()
}

fn utc(instant: Timestamp) -> String {
    instant
        .display_with_offset(jiff::tz::Offset::UTC)
        .to_string()
}

impl Wearer {
    pub(super) fn heart_rate(
        &self,
        days: impl Iterator<Item = Date>,
        window: RangeInclusive<Timestamp>,
    ) -> Vec<Pulse> {
        let of_day = |day| {
            self.even_pulse.map_or_else(
                || self.beats(day),
                |count| self.even_beats(day, count.into()),
            )
        };
        let mut beats: Vec<Beat> = days.flat_map(of_day).collect();
        beats.sort_by_key(|(second, ..)| *second);
        let pulse = |(second, bpm, source): Beat| {
            Some(Pulse {
                instant: within(second, &window)?,
                bpm,
                source,
            })
        };
        beats.into_iter().filter_map(pulse).collect()
    }

    fn even_beats(&self, day: Date, count: i64) -> Vec<Beat> {
        let (mut dice, level) = (self.dice("beats", day), self.body(day).pulse + 12.0);
        (0..count)
            .map(|slot| {
                (
                    midnight(day) + slot * 86_400 / count,
                    dice.normal(level, 6.0),
                    "awake",
                )
            })
            .collect()
    }

    /// From going to bed before `day` until going to bed after it.
    fn beats(&self, day: Date) -> Vec<Beat> {
        if !self.wears_ring(day) {
            return Vec::new();
        }
        let mut dice = self.dice("beats", day);
        let second = |moment: &jiff::ZonedDateTime| moment.timestamp().as_second();
        let mut beats = Vec::new();
        let mut busy = Vec::new();
        for period in self
            .night_in_progress(day)
            .into_iter()
            .chain(self.short_sleeps(day))
        {
            let times = (second(&period.start)..).step_by(300);
            beats.extend(
                times
                    .zip(&period.pulse)
                    .filter_map(|(time, pulse)| Some((time, (*pulse)?, "rest"))),
            );
            busy.push(second(&period.start)..=second(&period.end()));
        }
        let resting = self.body(day).pulse;
        if let Some(workout) = self.workout(day) {
            let times = second(&workout.start)..=second(&workout.end());
            for time in times.clone().step_by(5) {
                let warm = ((time - times.start()) as f64 / 300.0).min(1.0);
                beats.push((
                    time,
                    dice.normal(resting + 30.0 + warm * 8.0 * workout.met, 3.0),
                    "workout",
                ));
            }
            busy.push(times);
        }
        let waking =
            second(&self.bedtime(day).end()) + 60..second(&self.bedtime(shift(day, 1)).start) - 120;
        for slot in waking.step_by(600) {
            let (first, level) = (slot + dice.between(0, 60), dice.normal(resting + 19.0, 6.0));
            // By day the ring measures in bursts of three, and now and then two share a second.
            for time in [
                first,
                first + dice.between(0, 12),
                first + dice.between(13, 40),
            ] {
                let bpm = dice.normal(level, 1.5);
                if !busy.iter().any(|times| times.contains(&time)) {
                    beats.push((time, bpm, "awake"));
                }
            }
        }
        beats
    }

    /// A reading every two hours, with a charge every fifth day.
    pub(super) fn battery(
        &self,
        days: impl Iterator<Item = Date>,
        window: RangeInclusive<Timestamp>,
    ) -> Vec<Value> {
        let midnights = days.filter(|day| self.wears_ring(*day)).map(midnight);
        let row = |second: i64| {
            let step = (second / 7200).rem_euclid(60);
            Some(json!({
                "timestamp": utc(within(second, &window)?),
                "timestamp_unix": second * 1000,
                "charging": step == 59,
                "in_charger": step == 59,
                "level": 100 - step * 4 / 3,
            }))
        };
        midnights
            .flat_map(|midnight| (0..12).map(move |index| midnight + index * 7200 + 600))
            .filter_map(row)
            .collect()
    }
}
