//! Typed views of Oura's documents. Any field can be null, or left out by a request for others.

use std::collections::BTreeMap;

use jiff::civil::Date;
use serde::Deserialize;
use serde_json::value::RawValue;
use serde_json::{Result, Value};

use super::Moment;
use super::fields::{Fields, Numbers};
use crate::{Route, SleepPeriod};

const DAY_SECONDS: f64 = 24.0 * 3600.0;
/// So many waking hours with the ring on make a day, as is usual in studies of activity.
const ENOUGH_WORN_SECONDS: f64 = 10.0 * 3600.0;

#[derive(Clone, Debug)]
pub(crate) struct Sleep {
    pub bedtime_start: Option<Moment>,
    pub bedtime_end: Option<Moment>,
    pub sleep_algorithm_version: Option<String>,
    pub sleep_phase_30_sec: Option<String>,
    pub sleep_phase_5_min: Option<String>,
    /// These two stay text, since few questions need them.
    pub heart_rate: Option<Box<RawValue>>,
    pub hrv: Option<Box<RawValue>>,
    pub numbers: Numbers,
}

impl Sleep {
    /// What chooses the main sleep among periods, and all that was measured.
    pub fn read(json: &str) -> Result<(SleepPeriod, Self)> {
        let mut fields = Fields::of(json)?;
        let kind = fields.take("type")?;
        let start: Option<String> = fields.take("bedtime_start")?;
        let end: Option<String> = fields.take("bedtime_end")?;
        let moment =
            |text: &Option<String>| text.as_deref().map(Moment::parse).transpose().map_err(serde::de::Error::custom);
        let sleep = Self {
            bedtime_start: moment(&start)?,
            bedtime_end: moment(&end)?,
            sleep_algorithm_version: fields.take("sleep_algorithm_version")?,
            sleep_phase_30_sec: fields.take("sleep_phase_30_sec")?,
            sleep_phase_5_min: fields.take("sleep_phase_5_min")?,
            heart_rate: fields.take("heart_rate")?,
            hrv: fields.take("hrv")?,
            numbers: fields.into_numbers(Route::Sleep)?,
        };
        let total_sleep_duration = sleep.numbers.get("total_sleep_duration");
        let time_in_bed = sleep.numbers.get("time_in_bed");
        Ok((SleepPeriod { kind, bedtime_start: start, bedtime_end: end, total_sleep_duration, time_in_bed }, sleep))
    }

    pub fn minutes_asleep(&self) -> Option<f64> {
        Some(self.numbers.get("total_sleep_duration")? / 60.0)
    }

    /// The share of the total sleep that the stage in `field` took.
    pub fn percent_of_sleep(&self, field: &str) -> Option<f64> {
        let total = self.numbers.get("total_sleep_duration").filter(|seconds| *seconds > 0.0)?;
        Some(100.0 * self.numbers.get(field)? / total)
    }

    /// From falling asleep to getting up.
    pub fn hours_from_onset(&self) -> Option<f64> {
        let in_bed = self.bedtime_end?.instant.duration_since(self.bedtime_start?.instant).as_secs_f64();
        Some((in_bed - self.numbers.get("latency")?).max(0.0) / 3600.0)
    }

    /// Halfway through those hours, from the midnight that begins `day`.
    pub fn midsleep(&self, day: Date) -> Option<f64> {
        Some(self.bedtime_end?.hours_from(day) - self.hours_from_onset()? / 2.0)
    }

    /// The finest string of stages, and the seconds that each stands for.
    pub fn phases(&self) -> Option<(&str, i64)> {
        let strings = [(&self.sleep_phase_30_sec, 30), (&self.sleep_phase_5_min, 300)];
        strings.into_iter().find_map(|(phases, step)| Some((phases.as_deref().filter(|text| !text.is_empty())?, step)))
    }
}

/// Any of the documents that come once a day.
#[derive(Clone, Debug)]
pub(crate) struct Daily {
    /// It stays text, since only two months of it are ever looked at.
    contributors: Option<Box<RawValue>>,
    pub class_5_min: Option<String>,
    /// When `class_5_min` begins. It stays text because other routes have the field too, and nothing rests on theirs.
    pub timestamp: Option<String>,
    day_summary: Option<String>,
    pub numbers: Numbers,
}

impl Daily {
    pub fn read(route: Route, json: &str) -> Result<Self> {
        let mut fields = Fields::of(json)?;
        Ok(Self {
            contributors: fields.take("contributors")?,
            class_5_min: fields.take("class_5_min")?,
            timestamp: fields.take("timestamp")?,
            day_summary: fields.take("day_summary")?,
            numbers: fields.into_numbers(route)?,
        })
    }

    pub fn contributors(&self) -> Option<BTreeMap<String, Value>> {
        serde_json::from_str(self.contributors.as_ref()?.get()).ok()
    }

    /// Of an activity document: whether the ring was off for over a third of the hours not spent resting, and on for under ten.
    /// A day in bed with the ring on is a true one. Without the time at rest, half of the whole day decides.
    pub fn is_unworn(&self) -> Option<bool> {
        let off = self.numbers.get("non_wear_time")?;
        let Some(resting) = self.numbers.get("resting_time") else { return Some(off > DAY_SECONDS / 2.0) };
        let worn_awake = DAY_SECONDS - off - resting;
        Some(2.0 * off > worn_awake && worn_awake < ENOUGH_WORN_SECONDS)
    }

    /// One of the two times in a stress document. That of a day without the ring holds two zeros and no summary.
    pub fn stress_minutes(&self, field: &str) -> Option<f64> {
        let has_time = ["stress_high", "recovery_high"].iter().any(|time| self.numbers.get(time) > Some(0.0));
        let seconds = self.numbers.get(field)?;
        (self.day_summary.is_some() || has_time).then_some(seconds / 60.0)
    }
}

#[derive(Clone, Debug, Deserialize)]
pub(crate) struct Workout {
    pub activity: Option<String>,
    pub intensity: Option<String>,
    pub start_datetime: Option<Moment>,
    pub end_datetime: Option<Moment>,
}

#[derive(Deserialize)]
pub(super) struct Ring {
    pub set_up_at: Option<Moment>,
}
