//! Typed views of Oura's documents. Any field can be null, or left out by a request for others.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde_json::Value;
use serde_json::value::RawValue;

use super::Moment;

#[derive(Clone, Debug, Deserialize)]
pub(crate) struct Sleep {
    pub bedtime_start: Option<Moment>,
    pub bedtime_end: Option<Moment>,
    pub average_hrv: Option<f64>,
    pub lowest_heart_rate: Option<f64>,
    pub average_heart_rate: Option<f64>,
    pub average_breath: Option<f64>,
    pub total_sleep_duration: Option<f64>,
    pub deep_sleep_duration: Option<f64>,
    pub rem_sleep_duration: Option<f64>,
    pub light_sleep_duration: Option<f64>,
    pub awake_time: Option<f64>,
    pub latency: Option<f64>,
    pub efficiency: Option<f64>,
    pub sleep_algorithm_version: Option<String>,
    pub sleep_phase_30_sec: Option<String>,
    pub sleep_phase_5_min: Option<String>,
    /// These two stay text, since few questions need them.
    pub heart_rate: Option<Box<RawValue>>,
    pub hrv: Option<Box<RawValue>>,
}

impl Sleep {
    /// The finest string of stages, and the seconds that each stands for.
    pub fn phases(&self) -> Option<(&str, i64)> {
        let strings = [(&self.sleep_phase_30_sec, 30), (&self.sleep_phase_5_min, 300)];
        strings.into_iter().find_map(|(phases, step)| Some((phases.as_deref().filter(|text| !text.is_empty())?, step)))
    }
}

/// Any of the documents that come once a day.
#[derive(Clone, Debug, Deserialize)]
pub(crate) struct Daily {
    pub score: Option<f64>,
    pub contributors: Option<BTreeMap<String, Value>>,
    pub temperature_deviation: Option<f64>,
    pub steps: Option<f64>,
    pub active_calories: Option<f64>,
    pub total_calories: Option<f64>,
    pub sedentary_time: Option<f64>,
    pub non_wear_time: Option<f64>,
    pub class_5_min: Option<String>,
    /// When `class_5_min` begins. It stays text because other routes have the field too, and nothing rests on theirs.
    pub timestamp: Option<String>,
    pub stress_high: Option<f64>,
    pub recovery_high: Option<f64>,
    pub day_summary: Option<String>,
    pub vo2_max: Option<f64>,
    pub vascular_age: Option<f64>,
}

impl Daily {
    /// A stress document for a day without the ring holds two zeros and no summary.
    pub fn measured_stress(&self) -> bool {
        self.day_summary.is_some() || [self.stress_high, self.recovery_high].iter().flatten().any(|time| *time > 0.0)
    }
}

#[derive(Clone, Debug, Deserialize)]
pub(crate) struct Workout {
    pub start_datetime: Option<Moment>,
    pub end_datetime: Option<Moment>,
}

#[derive(Deserialize)]
pub(super) struct Ring {
    pub set_up_at: Option<Moment>,
}
