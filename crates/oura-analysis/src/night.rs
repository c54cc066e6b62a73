//! A night as it unfolded: when it lay, its stages, and the pulse and HRV within it.

use std::ops::Range;

use jiff::Timestamp;
use jiff::civil::Date;
use jiff::tz::TimeZone;
use oura_core::Moment;
use serde::Deserialize;
use serde_json::value::RawValue;

use crate::{Need, Records, Route, SleepPeriod, measured_pulse};

/// A period that claims to be longer has a wrong time at one end.
const LONGEST_SECONDS: f64 = 36.0 * 3600.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stage {
    Awake,
    Rem,
    Light,
    Deep,
}

impl Stage {
    /// From the shallowest.
    pub const ALL: [Self; 4] = [Self::Awake, Self::Rem, Self::Light, Self::Deep];

    pub fn name(self) -> &'static str {
        match self {
            Self::Awake => "awake",
            Self::Rem => "rem",
            Self::Light => "light",
            Self::Deep => "deep",
        }
    }

    pub(crate) fn from_digit(digit: u8) -> Option<Self> {
        Self::ALL
            .get(usize::from(b'4'.checked_sub(digit)?))
            .copied()
    }
}

/// A value that holds between two times, in seconds from going to bed.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Stretch<T> {
    pub from: f64,
    pub to: f64,
    pub value: T,
}

/// Each list is in order, and skips what was not measured, such as the break in a night of two
/// parts.
#[derive(Clone, Debug)]
pub struct Night {
    pub start: Moment,
    pub end: Moment,
    pub stages: Vec<Stretch<Stage>>,
    pub pulse: Vec<Stretch<f64>>,
    pub hrv: Vec<Stretch<f64>>,
}

#[derive(Deserialize)]
struct Samples {
    interval: f64,
    items: Vec<Option<f64>>,
    timestamp: Option<Moment>,
}

/// Where one period lies in its night, in seconds from going to bed.
struct Part {
    night_start: Moment,
    began: f64,
    /// Only this is taken of it, since it may overlap the part before.
    within: Range<f64>,
}

impl Part {
    fn stretch<T>(&self, from: f64, to: f64, value: T) -> Option<Stretch<T>> {
        let [from, to] =
            [from, to].map(|seconds| seconds.max(self.within.start).min(self.within.end));
        (from < to).then_some(Stretch { from, to, value })
    }

    fn stages(&self, digits: &str, step: i64) -> Vec<Stretch<Stage>> {
        let (mut stages, mut from) = (Vec::new(), self.began);
        for run in digits.as_bytes().chunk_by(|a, b| a == b) {
            let to = from + (run.len() as i64 * step) as f64;
            stages
                .extend(Stage::from_digit(run[0]).and_then(|stage| self.stretch(from, to, stage)));
            from = to;
        }
        stages
    }

    fn samples(
        &self,
        series: Option<&RawValue>,
        is_measured: fn(f64) -> bool,
    ) -> Vec<Stretch<f64>> {
        let Some(Ok(Samples {
            interval,
            items,
            timestamp,
        })) = series.map(|json| serde_json::from_str(json.get()))
        else {
            return Vec::new();
        };
        let first = timestamp.map_or(self.began, |first| seconds_between(self.night_start, first));
        let sample = |(index, item): (usize, Option<f64>)| {
            let [from, to] = [index, index + 1].map(|index| first + index as f64 * interval);
            self.stretch(from, to, item.filter(|value| is_measured(*value))?)
        };
        items.into_iter().enumerate().filter_map(sample).collect()
    }
}

impl Night {
    pub const NEEDS: [Need; 1] = [(
        Route::Sleep,
        &[
            "sleep_phase_30_sec",
            "sleep_phase_5_min",
            "heart_rate",
            "hrv",
        ],
    )];

    /// The one that ended on `day`, if its times are known.
    pub fn new(records: &Records, day: Date) -> Option<Self> {
        Self::read(records, day, SleepPeriod::phases, true)
    }

    /// The same, with stages in steps of five minutes, as the pulse has them.
    pub fn in_five_minute_steps(records: &Records, day: Date) -> Option<Self> {
        Self::read(
            records,
            day,
            |part| Some((part.sleep_phase_5_min.as_deref()?, 300)).or(part.phases()),
            true,
        )
    }

    pub(crate) fn pulse_only(records: &Records, day: Date) -> Option<Self> {
        Self::read(records, day, |_| None, false)
    }

    pub(crate) fn without_stages(records: &Records, day: Date) -> Option<Self> {
        Self::read(records, day, |_| None, true)
    }

    fn read(
        records: &Records,
        day: Date,
        phases: fn(&SleepPeriod) -> Option<(&str, i64)>,
        with_hrv: bool,
    ) -> Option<Self> {
        let (start, end) = bedtimes(records.night(day)?)?;
        let mut night = Self {
            start,
            end,
            stages: Vec::new(),
            pulse: Vec::new(),
            hrv: Vec::new(),
        };
        let mut reached = 0.0;
        for part in records.sleeps.get(day)?.night_parts() {
            let Some((from, to)) = part.bedtime_start.zip(part.bedtime_end) else {
                continue;
            };
            let [began, ended] = [from, to].map(|moment| seconds_between(start, moment));
            let place = Part {
                night_start: start,
                began,
                within: began.max(reached)..ended.max(reached),
            };
            night.stages.extend(
                phases(part)
                    .map(|(digits, step)| place.stages(digits, step))
                    .unwrap_or_default(),
            );
            night
                .pulse
                .extend(place.samples(part.heart_rate.as_deref(), measured_pulse));
            if with_hrv {
                night
                    .hrv
                    .extend(place.samples(part.hrv.as_deref(), |ms| ms > 0.0 && ms < 1e12));
            }
            reached = place.within.end;
        }
        Some(night)
    }

    pub fn seconds(&self) -> f64 {
        seconds_between(self.start, self.end)
    }

    /// The moment so long after going to bed.
    pub fn instant(&self, seconds: f64) -> Timestamp {
        Timestamp::from_second(self.start.instant.as_second() + seconds as i64)
            .unwrap_or(self.end.instant)
    }

    /// The clock on the wall. Where it changed in the night, only the wearer's zone can say when.
    /// If `home` does not explain the change, this stays the clock at bedtime.
    pub fn zone(&self, home: &TimeZone) -> TimeZone {
        let is_home = [self.start, self.end]
            .iter()
            .all(|moment| home.to_offset(moment.instant) == moment.offset);
        if is_home {
            home.clone()
        } else {
            TimeZone::fixed(self.start.offset)
        }
    }
}

/// A night or a nap, in hours from its day's midnight on the clock where the wearer was.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct InBed {
    pub bedtime: f64,
    pub waking: f64,
    pub is_main: bool,
    pub minutes_asleep: Option<f64>,
}

impl InBed {
    /// Those dated `day` whose times are known, in the order of time. A night of several parts is
    /// one.
    pub fn all(records: &Records, day: Date) -> Vec<Self> {
        let Some(sleeps) = records.sleeps.get(day) else {
            return Vec::new();
        };
        let night = sleeps
            .night()
            .and_then(|night| Self::new(night, day, 1.0, true));
        let others = sleeps
            .others()
            .filter_map(|(_, sleep, share)| Self::new(sleep, day, share, false));
        let mut all: Vec<Self> = night.into_iter().chain(others).collect();
        all.sort_by(|a, b| a.bedtime.total_cmp(&b.bedtime));
        all
    }

    /// The periods that make up the night of `day`.
    pub fn night_parts(records: &Records, day: Date) -> Vec<Self> {
        let parts = records
            .sleeps
            .get(day)
            .into_iter()
            .flat_map(|sleeps| sleeps.night_parts());
        parts
            .filter_map(|part| Self::new(part, day, 1.0, true))
            .collect()
    }

    /// The shorter sleeps that are close to the night of `day`, and yet no part of it.
    pub fn adjoining(records: &Records, day: Date) -> Vec<Self> {
        let Some(sleeps) = records.sleeps.get(day) else {
            return Vec::new();
        };
        let adjoining = sleeps
            .others()
            .filter(|(place, ..)| sleeps.account().adjoining.contains(place));
        adjoining
            .filter_map(|(_, sleep, share)| Self::new(sleep, day, share, false))
            .collect()
    }

    fn new(sleep: &SleepPeriod, day: Date, share: f64, is_main: bool) -> Option<Self> {
        let (start, end) = bedtimes(sleep)?;
        let minutes_asleep = sleep.minutes_asleep().map(|minutes| minutes * share);
        Some(Self {
            bedtime: start.hours_from(day),
            waking: end.hours_from(day),
            is_main,
            minutes_asleep,
        })
    }
}

fn bedtimes(sleep: &SleepPeriod) -> Option<(Moment, Moment)> {
    let (start, end) = sleep.bedtime_start.zip(sleep.bedtime_end)?;
    (1.0..=LONGEST_SECONDS)
        .contains(&seconds_between(start, end))
        .then_some((start, end))
}

pub(crate) fn seconds_between(from: Moment, to: Moment) -> f64 {
    (to.instant.as_second() - from.instant.as_second()) as f64
}
