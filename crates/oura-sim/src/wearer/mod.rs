//! A seeded wearer whose life is written out as Oura's documents.
//!
//! `life` decides what happens on a day and what it does to the body. The other modules only
//! describe that, which is why the collections agree with one another.

mod activity;
mod cycle;
mod dice;
mod events;
mod journal;
mod life;
mod ring;
mod samples;
mod scores;
mod sleep;
#[cfg(test)]
mod tests;
mod untidy;

use jiff::civil::Date;
use jiff::tz::TimeZone;
use jiff::{Timestamp, ToSpan, ZonedDateTime};
use serde_json::{Value, json};

use dice::{Dice, day_number, shift};

const DEMO_SEED: u64 = 11;
const SECOND_DEMO_SEED: u64 = 12;

/// One invented person, with three years of history up to a given moment.
#[derive(Clone, Debug)]
pub struct Wearer {
    seed: u64,
    home: TimeZone,
    now: Timestamp,
    first_day: Date,
    today: Date,
    has_series: bool,
    even_pulse: Option<u16>,
    has_cycle: bool,
    is_untidy: bool,
}

impl Wearer {
    /// The wearer behind `--demo`.
    pub fn demo(home: TimeZone, now: Timestamp) -> Self {
        Self::new(DEMO_SEED, home, now)
    }

    /// The wearer behind `--demo-wearer cycle`.
    pub fn second_demo(home: TimeZone, now: Timestamp) -> Self {
        Self::new(SECOND_DEMO_SEED, home, now).with_cycle()
    }

    /// The wearer behind `--demo-wearer untidy`.
    pub fn untidy_demo(home: TimeZone, now: Timestamp) -> Self {
        Self {
            is_untidy: true,
            ..Self::demo(home, now)
        }
    }

    pub fn new(seed: u64, home: TimeZone, now: Timestamp) -> Self {
        let today = home.to_datetime(now).date();
        Self {
            seed,
            home,
            now,
            first_day: today.saturating_sub(3.years()),
            today,
            has_series: true,
            even_pulse: None,
            has_cycle: false,
            is_untidy: false,
        }
    }

    /// The same person, with a history that begins on that day.
    pub fn since(self, first_day: Date) -> Self {
        Self { first_day, ..self }
    }

    /// The same person with a menstrual cycle, who tags the first day of each period.
    pub fn with_cycle(self) -> Self {
        Self {
            has_cycle: true,
            ..self
        }
    }

    /// The fields that take longest to make.
    pub const SERIES: [&str; 3] = ["met", "heart_rate", "hrv"];

    /// With null for those in sleep and activity, for a caller who will not read them.
    pub fn without_series(self) -> Self {
        Self {
            has_series: false,
            ..self
        }
    }

    /// With so many evenly spaced heart-rate samples on every day, or with `None` the ring's uneven
    /// density.
    pub fn with_even_pulse(self, samples: Option<u16>) -> Self {
        Self {
            even_pulse: samples,
            ..self
        }
    }

    /// Without the series, unless a request for `fields` needs them. No fields means all.
    pub fn for_fields(&self, fields: &[&str]) -> Self {
        let is_wanted =
            fields.is_empty() || fields.iter().any(|field| Self::SERIES.contains(field));
        if is_wanted {
            self.clone()
        } else {
            self.clone().without_series()
        }
    }

    pub fn first_day(&self) -> Date {
        self.first_day
    }

    pub fn today(&self) -> Date {
        self.today
    }

    /// The documents that the days from `first` to `last` gave rise to, oldest first.
    ///
    /// An evening nap or a drink after midnight is dated the next day, and an illness is listed
    /// under the day it began, so ask for a margin and filter.
    pub fn documents(&self, route: &str, first: Date, last: Date) -> Vec<Value> {
        if route == "ring_configuration" {
            return self.rings();
        }
        self.days(first, last)
            .flat_map(|day| self.documents_of(route, day))
            .collect()
    }

    /// The rows of `heartrate` or `ring_battery_level` from `start` to `end`, both included, oldest
    /// first.
    pub fn samples(&self, route: &str, start: Timestamp, end: Timestamp) -> Vec<Value> {
        match route {
            "heartrate" => self
                .pulses(start, end)
                .into_iter()
                .map(Value::from)
                .collect(),
            "ring_battery_level" => {
                self.battery(self.days_around(start, end), start..=end.min(self.now))
            }
            _ => Vec::new(),
        }
    }

    pub(crate) fn pulses(&self, start: Timestamp, end: Timestamp) -> Vec<samples::Pulse> {
        self.heart_rate(self.days_around(start, end), start..=end.min(self.now))
    }

    fn days_around(&self, start: Timestamp, end: Timestamp) -> impl Iterator<Item = Date> {
        let date = |instant| TimeZone::UTC.to_datetime(instant).date();
        self.days(shift(date(start), -2), shift(date(end.min(self.now)), 2))
    }

    /// The newest row of `heartrate` or `ring_battery_level`.
    pub fn latest_sample(&self, route: &str) -> Option<Value> {
        // Longer than the ring is ever left off.
        let start = self.now.checked_sub(240.hours()).ok()?;
        self.samples(route, start, self.now).pop()
    }

    pub fn document(&self, route: &str, id: &str) -> Option<Value> {
        let day = dice::day_of_id(id)?;
        self.documents(route, day, day)
            .into_iter()
            .find(|document| document["id"] == id)
    }

    pub fn personal_info(&self) -> Value {
        json!({
            "id": self.id("person", jiff::civil::date(2020, 1, 1)),
            "age": 38,
            "weight": 74.5,
            "height": 1.78,
            "biological_sex": if self.has_cycle { "female" } else { "male" },
            "email": "demo@example.com",
        })
    }

    fn documents_of(&self, route: &str, day: Date) -> Vec<Value> {
        let one = |document: Option<Value>| document.into_iter().collect();
        match route {
            "sleep" => self.sleep_documents(day),
            "daily_sleep" => one(self.daily_sleep(day)),
            "daily_readiness" => one(self.daily_readiness(day)),
            "daily_resilience" => one(self.daily_resilience(day)),
            "daily_spo2" => one(self.daily_spo2(day)),
            "daily_stress" => one(self.daily_stress(day)),
            "daily_cardiovascular_age" => one(self.cardiovascular_age(day)),
            "vO2_max" => one(self.vo2_max(day)),
            "sleep_time" => one(self.sleep_time(day)),
            "daily_activity" => one(self.daily_activity(day)),
            "workout" => one(self.workout_document(day)),
            "session" => one(self.session_document(day)),
            "enhanced_tag" => self.tags(day),
            "rest_mode_period" => one(self.rest_mode(day)),
            _ => Vec::new(),
        }
    }

    fn days(&self, first: Date, last: Date) -> impl Iterator<Item = Date> {
        // Abroad, the wearer can be a day ahead of home.
        let last = last.min(shift(self.today, 1));
        first
            .max(self.first_day)
            .series(1.day())
            .take_while(move |day| *day <= last)
    }

    fn dice(&self, topic: &str, day: Date) -> Dice {
        Dice::new(self.seed, topic, day_number(day))
    }

    fn id(&self, topic: &str, day: Date) -> String {
        dice::id(self.seed, topic, day)
    }

    fn has_happened(&self, moment: &ZonedDateTime) -> bool {
        moment.timestamp() <= self.now
    }
}

fn after(moment: &ZonedDateTime, seconds: i64) -> ZonedDateTime {
    moment.saturating_add(jiff::SignedDuration::from_secs(seconds))
}

/// A moment as Oura writes it, with the wearer's offset.
fn stamp(moment: &ZonedDateTime) -> String {
    moment.strftime("%Y-%m-%dT%H:%M:%S%:z").to_string()
}

/// Oura's `{interval, items, timestamp}` object, whose time carries milliseconds.
fn series(start: &ZonedDateTime, interval: f64, items: impl Into<Value>) -> Value {
    let timestamp = start.strftime("%Y-%m-%dT%H:%M:%S.000%:z").to_string();
    json!({"interval": interval, "items": items.into(), "timestamp": timestamp})
}

fn rounded(value: f64, places: i32) -> f64 {
    let scale = 10f64.powi(places);
    // Adding zero turns -0.0 into 0.0.
    (value * scale).round() / scale + 0.0
}

/// A score or contributor, from 1 to 100.
fn rating(value: f64) -> i64 {
    value.round().clamp(1.0, 100.0) as i64
}
