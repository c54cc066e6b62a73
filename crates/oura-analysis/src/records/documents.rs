//! Typed views of Oura's documents. Any field can be null, or left out by a request for others.

use std::collections::BTreeMap;

use oura_core::Moment;
use serde::Deserialize;
use serde_json::value::RawValue;
use serde_json::{Result, Value};

use super::fields::{Fields, Numbers};
use crate::Route;

const DAY_SECONDS: f64 = 24.0 * 3600.0;
/// So many waking hours with the ring on make a day, as is usual in studies of activity.
const ENOUGH_WORN_SECONDS: f64 = 10.0 * 3600.0;

/// Any of the documents that come once a day.
#[derive(Clone, Debug)]
pub(crate) struct Daily {
    /// It stays text, since only two months of it are ever looked at.
    contributors: Option<Box<RawValue>>,
    pub class_5_min: Option<String>,
    /// When `class_5_min` begins. It stays text because other routes have the field too, and
    /// nothing rests on theirs.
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

    /// Of an activity document: whether the ring was off for over a third of the hours not spent
    /// resting, and on for under ten. A day in bed with the ring on is a true one. Without the time
    /// at rest, half of the whole day decides.
    pub fn is_unworn(&self) -> Option<bool> {
        let off = self.numbers.get("non_wear_time")?;
        let Some(resting) = self.numbers.get("resting_time") else {
            return Some(off > DAY_SECONDS / 2.0);
        };
        let worn_awake = DAY_SECONDS - off - resting;
        Some(2.0 * off > worn_awake && worn_awake < ENOUGH_WORN_SECONDS)
    }

    /// One of the two times in a stress document. That of a day without the ring holds two zeros
    /// and no summary.
    pub fn stress_minutes(&self, field: &str) -> Option<f64> {
        let has_time = ["stress_high", "recovery_high"]
            .iter()
            .any(|time| self.numbers.get(time) > Some(0.0));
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
