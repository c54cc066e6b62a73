//! Sleep periods: nights, naps and fragments, each built from 30-second stages so that its totals
//! add up.

use std::ops::Range;

use jiff::ZonedDateTime;
use jiff::civil::Date;
use serde_json::{Value, json};

use super::dice::{Dice, shift};
use super::life::{Body, is_weekend};
use super::{Wearer, after, rounded, series, stamp};

pub(super) const DEEP: u8 = b'1';
pub(super) const LIGHT: u8 = b'2';
pub(super) const REM: u8 = b'3';
pub(super) const AWAKE: u8 = b'4';

/// Oura calls no sleep of under three hours a long one.
const SHORTEST_LONG_SLEEP_EPOCHS: usize = 3 * 120;

#[derive(Clone)]
pub(super) struct Period {
    pub kind: &'static str,
    pub start: ZonedDateTime,
    /// One stage for every 30 seconds.
    pub stages: Vec<u8>,
    /// One reading for every five minutes; none at all in a fragment.
    pub pulse: Vec<Option<f64>>,
    hrv: Vec<Option<f64>>,
}

impl Period {
    fn new(
        kind: &'static str,
        start: ZonedDateTime,
        stages: Vec<u8>,
        body: Option<&Body>,
        dice: &mut Dice,
    ) -> Self {
        let (mut pulse, mut hrv) = (Vec::new(), Vec::new());
        if let Some(body) = body {
            let readings = stages.len().div_ceil(10);
            for index in 0..readings {
                // The pulse sinks towards its low point, and HRV rises as it does. Their means stay
                // where they are.
                let elapsed = index as f64 / readings as f64;
                let side = if elapsed < body.low_point {
                    body.low_point
                } else {
                    1.0 - body.low_point
                };
                let dip =
                    ((elapsed - body.low_point) / side * std::f64::consts::FRAC_PI_2).cos() - 0.64;
                let read = index > 0 && !dice.chance(0.02);
                pulse.push(read.then(|| dice.normal(body.pulse - 6.0 * dip, 1.1).round()));
                hrv.push(
                    read.then(|| (body.hrv * dice.normal(0.25 * dip - 0.015, 0.15).exp()).round()),
                );
            }
        }
        Self {
            kind,
            start,
            stages,
            pulse,
            hrv,
        }
    }

    /// The ring's record of only these epochs, which begin at a multiple of five minutes.
    fn part(&self, kind: &'static str, epochs: Range<usize>) -> Self {
        let readings = epochs.start / 10..epochs.end.div_ceil(10);
        Self {
            kind,
            start: after(&self.start, epochs.start as i64 * 30),
            stages: self.stages[epochs].to_vec(),
            pulse: self.pulse[readings.clone()].to_vec(),
            hrv: self.hrv[readings].to_vec(),
        }
    }

    pub fn end(&self) -> ZonedDateTime {
        after(&self.start, self.in_bed())
    }

    pub fn in_bed(&self) -> i64 {
        self.stages.len() as i64 * 30
    }

    pub fn seconds(&self, stage: u8) -> i64 {
        self.stages.iter().filter(|each| **each == stage).count() as i64 * 30
    }

    pub fn asleep(&self) -> i64 {
        self.in_bed() - self.seconds(AWAKE)
    }

    pub fn latency(&self) -> i64 {
        self.stages
            .iter()
            .take_while(|stage| **stage == AWAKE)
            .count() as i64
            * 30
    }

    pub fn efficiency(&self) -> f64 {
        100.0 * self.asleep() as f64 / self.in_bed() as f64
    }
}

impl Wearer {
    /// The night that ends on `day`, even if it is not over yet.
    pub(super) fn night_in_progress(&self, day: Date) -> Option<Period> {
        if !self.wears_ring_at_night(day) {
            return None;
        }
        let bedtime = self.bedtime(day);
        let mut dice = self.dice("night", day);
        let epochs = bedtime.minutes as usize * 2;
        let rem_share = if self.habits(shift(day, -1)).alcohol {
            0.8
        } else {
            1.0
        };
        let mut stages = vec![AWAKE; bedtime.latency_minutes as usize * 2];
        let mut cycle = 0.0_f64;
        while stages.len() < epochs {
            // Deep sleep fills the early cycles and REM the late ones.
            let minutes = [
                (LIGHT, dice.normal(24.0, 6.0)),
                (DEEP, dice.normal(36.0 * 0.58_f64.powf(cycle), 6.0)),
                (LIGHT, dice.normal(24.0, 6.0)),
                (REM, rem_share * dice.normal(11.0 + 5.5 * cycle, 5.0)),
                (
                    AWAKE,
                    dice.normal(1.4, 0.7).exp() + 8.0 * self.sickness(day) + bedtime.unrest(),
                ),
            ];
            for (stage, length) in minutes {
                stages.extend(std::iter::repeat_n(stage, (length * 2.0).max(0.0) as usize));
            }
            cycle += 1.0;
        }
        stages.truncate(epochs - 6);
        stages.resize(epochs, AWAKE);
        if let Some(up) = self.break_in_night(day, epochs) {
            stages[up].fill(AWAKE);
        }
        Some(Period::new(
            "long_sleep",
            bedtime.start,
            stages,
            Some(&self.body(day)),
            &mut dice,
        ))
    }

    /// The epochs for which the wearer gets up in the night, which happens about five times a year.
    fn break_in_night(&self, day: Date, epochs: usize) -> Option<Range<usize>> {
        let mut dice = self.dice("break", day);
        let start = SHORTEST_LONG_SLEEP_EPOCHS + 10 * dice.between(2, 8) as usize;
        let end = start + 10 * dice.between(5, 10) as usize;
        (dice.chance(0.015) && end + SHORTEST_LONG_SLEEP_EPOCHS <= epochs).then_some(start..end)
    }

    /// The periods in which the ring records that night. A break makes two of it.
    fn recordings(&self, day: Date, night: &Period) -> Vec<Period> {
        match self.break_in_night(day, night.stages.len()) {
            Some(up) => vec![
                night.part(night.kind, 0..up.start),
                night.part(night.kind, up.end..night.stages.len()),
            ],
            None => vec![night.clone()],
        }
    }

    /// Now and then Oura lists some of a night a second time: nearly all of it, a short sleep
    /// within it, or its last minutes with a lie-in after them.
    fn second_recording(&self, day: Date, night: &Period) -> Option<Period> {
        let mut dice = self.dice("second recording", day);
        let epochs = night.stages.len();
        if !dice.chance(0.02) {
            return None;
        }
        Some(match dice.pick(["duplicate", "inside", "overlap"]) {
            "duplicate" => night.part("long_sleep", 10..epochs - 20),
            "inside" => night.part("sleep", 120..200),
            _ => {
                let start = after(&night.end(), -5 * 60);
                Period::new("sleep", start, vec![LIGHT; 26], None, &mut dice)
            }
        })
    }

    /// The night that ends on `day`, once it is over.
    pub(super) fn night(&self, day: Date) -> Option<Period> {
        self.night_in_progress(day)
            .filter(|night| self.has_happened(&night.end()))
    }

    /// Naps and fragments that begin on `day`.
    pub(super) fn short_sleeps(&self, day: Date) -> Vec<Period> {
        if !self.wears_ring(day) || self.flies(day) {
            return Vec::new();
        }
        let mut dice = self.dice("naps", day);
        let body = self.body(day);
        let mut periods = Vec::new();
        let mut add = |kind, minute, awake: usize, asleep: i64, body, dice: &mut Dice| {
            let stages = [
                vec![AWAKE; awake * 2],
                vec![LIGHT; asleep as usize * 2],
                vec![AWAKE; 2],
            ]
            .concat();
            periods.push(Period::new(
                kind,
                self.clock(day, minute),
                stages,
                body,
                dice,
            ));
        };
        if dice.chance(if is_weekend(day) { 0.12 } else { 0.02 } + self.sickness(day)) {
            add(
                "sleep",
                14 * 60 + dice.between(0, 60),
                6,
                dice.between(20, 60),
                Some(&body),
                &mut dice,
            );
        }
        if dice.chance(0.012) {
            add(
                "late_nap",
                18 * 60 + 50,
                5,
                dice.between(18, 35),
                Some(&body),
                &mut dice,
            );
        }
        if dice.chance(0.08) {
            let kind = dice.pick(["sleep", "sleep", "sleep", "sleep", "rest", "deleted"]);
            add(kind, 21 * 60 + 45, 9, dice.between(1, 9), None, &mut dice);
        }
        periods
    }

    pub(super) fn sleep_documents(&self, day: Date) -> Vec<Value> {
        let night = self.night(day);
        let mut periods = night
            .as_ref()
            .map(|night| self.recordings(day, night))
            .unwrap_or_default();
        if let [whole] = &periods[..] {
            periods.extend(self.second_recording(day, whole));
        }
        let periods = periods.into_iter().chain(self.short_sleeps(day));
        let finished = periods
            .enumerate()
            .filter(|(_, period)| self.has_happened(&period.end()));
        finished
            .map(|(index, period)| self.sleep_document(day, index, &period, night.as_ref()))
            .collect()
    }

    fn sleep_document(
        &self,
        day: Date,
        index: usize,
        period: &Period,
        night: Option<&Period>,
    ) -> Value {
        let mut dice = self.dice("movement", day);
        let is_night = period.kind == "long_sleep";
        let measured = !period.pulse.is_empty();
        let end = period.end();
        let movement: String = (period.stages.iter())
            .map(|stage| match *stage {
                AWAKE => dice.pick(['1', '2', '2', '3', '4']),
                _ if dice.chance(0.06) => '2',
                _ => '1',
            })
            .collect();
        let restless = movement
            .as_bytes()
            .windows(2)
            .filter(|pair| pair[0] == b'1' && pair[1] != b'1')
            .count();
        let five_minutes: String = period
            .stages
            .chunks(10)
            .map(|chunk| char::from(chunk[chunk.len() / 2]))
            .collect();
        let readings = |items: &[Option<f64>]| {
            (measured && self.has_series).then(|| series(&period.start, 300.0, items))
        };
        json!({
            "id": self.id(&format!("sleep {index}"), day),
            "average_breath": measured.then(|| (self.body(day).breath * 8.0).round() / 8.0),
            // Oura writes 0, not null, for a pulse that it did not measure.
            "average_heart_rate": mean(&period.pulse).map_or(0.0, |pulse| rounded(pulse, 2)),
            "average_hrv": mean(&period.hrv).map(|hrv| hrv.round() as i64),
            "awake_time": period.seconds(AWAKE),
            "bedtime_end": stamp(&end),
            "bedtime_start": stamp(&period.start),
            // The sleep day turns over at 18:00.
            "day": if end.hour() >= 18 { shift(day, 1) } else { day }.to_string(),
            "deep_sleep_duration": period.seconds(DEEP),
            "efficiency": period.efficiency().round() as i64,
            "heart_rate": readings(&period.pulse),
            "hrv": readings(&period.hrv),
            "latency": period.latency(),
            "light_sleep_duration": period.seconds(LIGHT),
            "low_battery_alert": false,
            "lowest_heart_rate": period.pulse.iter().flatten().map(|pulse| *pulse as i64).min(),
            "movement_30_sec": movement,
            "period": index,
            "readiness": night.filter(|_| is_night).map(|night| self.readiness(day, night)),
            "readiness_score_delta": measured.then_some(0),
            "rem_sleep_duration": period.seconds(REM),
            "restless_periods": restless,
            "sleep_algorithm_version": "v2",
            "sleep_phase_30_sec": String::from_utf8_lossy(&period.stages),
            "sleep_phase_5_min": five_minutes,
            "sleep_score_delta": measured.then_some(0),
            "time_in_bed": period.in_bed(),
            "total_sleep_duration": period.asleep(),
            "type": period.kind,
        })
    }
}

fn mean(readings: &[Option<f64>]) -> Option<f64> {
    let count = readings.iter().flatten().count();
    (count > 0).then(|| readings.iter().flatten().sum::<f64>() / count as f64)
}
