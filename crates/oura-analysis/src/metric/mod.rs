//! The metrics: one number a day, read from documents.

mod table;

use jiff::civil::Date;

pub use table::*;

use crate::pattern::SCATTERED_SD_MINUTES;
use crate::records::{Daily, Sleep};
use crate::stats::{circular_mean, later_by, median};
use crate::{Days, Need, Records, Route, Series, Spo2Day, Spread};

/// A day on which the ring was off for longer has no true count of steps or calories.
const LONGEST_UNWORN_SECONDS: f64 = 12.0 * 3600.0;

/// When a metric dated D is measured. This decides how it pairs with others.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Timing {
    /// In the night that ends on the morning of D.
    Night,
    /// In the waking hours of D.
    Day,
}

#[derive(Debug)]
enum Origin {
    MainSleep(&'static [&'static str], fn(&Sleep, Date) -> Option<f64>),
    AllSleep,
    Daily(Route, &'static [&'static str], fn(&Daily) -> Option<f64>),
    Spo2(&'static [&'static str], fn(&Spo2Day) -> Option<f64>),
    Workouts,
}

#[derive(Debug)]
pub struct Metric {
    pub name: &'static str,
    /// Other names for it, beside `name` without its unit.
    aliases: &'static [&'static str],
    /// As it reads in a sentence.
    pub label: &'static str,
    pub unit: &'static str,
    /// The decimals worth saying.
    pub places: i32,
    /// As a factor, its effect is given for this much more of it.
    pub step: f64,
    pub timing: Timing,
    /// The metrics that it is computed from, or that measure the same thing.
    ingredients: &'static [&'static str],
    origin: Origin,
}

impl PartialEq for Metric {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name
    }
}

/// Why a value is shown in tables but left out of statistics.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Partial {
    Unfinished,
    /// The ring was off for over half of the day.
    Unworn,
    /// Only naps or fragments were recorded.
    NoNight,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Reading {
    pub value: f64,
    pub partial: Option<Partial>,
}

/// Hours from a midnight, before or after it, as a time of day: -0.5 is "23:30".
pub fn clock(hours: f64) -> String {
    let minutes = ((hours * 60.0).round() as i64).rem_euclid(24 * 60);
    format!("{:02}:{:02}", minutes / 60, minutes % 60)
}

impl Metric {
    /// By its name or a short form, in any letter case, with spaces or hyphens for underscores.
    pub fn named(name: &str) -> Option<&'static Self> {
        let name = name.trim().to_lowercase().replace([' ', '-'], "_");
        METRICS.into_iter().find(|metric| metric.names().any(|known| known == name))
    }

    /// Its name first.
    pub fn names(&self) -> impl Iterator<Item = &'static str> {
        let units = ["_ms", "_bpm", "_per_min", "_min", "_pct", "_h", "_c", "_y"];
        let bare = units.into_iter().find_map(|unit| self.name.strip_suffix(unit));
        [self.name].into_iter().chain(bare).chain(self.aliases.iter().copied())
    }

    /// Whether it is a time of day, for which more is later.
    pub fn is_clock(&self) -> bool {
        self.unit == "h"
    }

    /// Whether these are times of day so far apart, as in shift work, that their mean may be one that never occurred.
    pub fn is_scattered(&self, values: &[f64]) -> bool {
        self.is_clock() && Spread::of(values).and_then(|spread| spread.sd) > Some(SCATTERED_SD_MINUTES / 60.0)
    }

    /// The least and the most that it can be.
    pub fn bounds(&self) -> [f64; 2] {
        match self.unit {
            "h" | "°C" => [f64::MIN, f64::MAX],
            "points" | "%" => [0.0, 100.0],
            _ => [0.0, f64::MAX],
        }
    }

    /// Whether the two go together by construction, whatever the wearer does.
    pub fn is_linked_to(&self, other: &Self) -> bool {
        self == other || self.ingredients.contains(&other.name) || other.ingredients.contains(&self.name)
    }

    /// Whether a day without a value is a gap. Oura estimates VO2 max only now and then.
    pub fn is_daily(&self) -> bool {
        *self != VO2_MAX
    }

    pub fn needs(&self) -> Vec<Need> {
        match self.origin {
            Origin::MainSleep(fields, _) => vec![(Route::Sleep, fields)],
            Origin::AllSleep => vec![(Route::Sleep, &[])],
            Origin::Daily(route, fields, _) => vec![(route, fields)],
            Origin::Spo2(fields, _) => vec![(Route::DailySpo2, fields)],
            // Only a day on which the ring was worn can be said to have had no workout.
            Origin::Workouts => vec![(Route::Workout, &[]), (Route::DailyActivity, &[])],
        }
    }

    pub fn reading(&self, records: &Records, day: Date) -> Option<Reading> {
        let unworn =
            || records.daily(Route::DailyActivity, day, |daily| daily.non_wear_time) > Some(LONGEST_UNWORN_SECONDS);
        let (value, partial) = match self.origin {
            Origin::MainSleep(_, read) => (read(records.night(day)?, day)?, None),
            Origin::AllSleep => (records.minutes_asleep(day)?, (!records.has_night(day)).then_some(Partial::NoNight)),
            Origin::Daily(route, _, read) => (
                records.daily(route, day, read)?,
                (route == Route::DailyActivity && unworn()).then_some(Partial::Unworn),
            ),
            Origin::Spo2(_, read) => (read(records.spo2.get(&day)?)?, None),
            Origin::Workouts if records.workouts.contains_key(&day) => (workout_minutes(records, day)?, None),
            Origin::Workouts if !records.knows(Route::Workout, day) => return None,
            Origin::Workouts => (records.daily(Route::DailyActivity, day, |_| Some(0.0)).filter(|_| !unworn())?, None),
        };
        let grows = (self.timing == Timing::Day && self.is_daily()) || *self == SLEEP_24H;
        let route = match self.origin {
            Origin::Daily(route, ..) => route,
            Origin::Workouts => Route::Workout,
            _ => Route::Sleep,
        };
        let unfinished = grows && (day >= records.unfinished || records.cut_short.contains(&(route, day)));
        Some(Reading { value, partial: if unfinished { Some(Partial::Unfinished) } else { partial } })
    }

    /// The values that statistics may use.
    pub fn series(&self, records: &Records, days: Days) -> Series {
        let whole = |day| Some((day, self.reading(records, day).filter(|reading| reading.partial.is_none())?.value));
        let series: Series = days.iter().filter_map(whole).collect();
        if self.is_clock() { unwrapped(&series) } else { series }
    }
}

/// Oura dates a sleep that ends after 18:00 to the next day, which puts a day sleeper's times 24 hours apart. This
/// brings each within 12 hours of the usual one.
fn unwrapped(times: &Series) -> Series {
    let hours = times.values(Days::ALL);
    let middle = median(&hours).unwrap_or_default();
    let usual = middle + later_by(circular_mean(&hours), middle);
    times.points(Days::ALL).map(|(day, hour)| (day, hour - 24.0 * ((hour - usual) / 24.0).round())).collect()
}

/// A workout that the ring detected and an app also reported is counted once.
fn workout_minutes(records: &Records, day: Date) -> Option<f64> {
    let seconds = |workout: &crate::records::Workout| {
        Some((workout.start_datetime?.instant.as_second(), workout.end_datetime?.instant.as_second()))
    };
    let mut spans: Vec<(i64, i64)> = records.workouts.get(&day)?.iter().filter_map(seconds).collect();
    spans.sort_unstable();
    let (mut total, mut reached) = (0, spans.first()?.0);
    for (start, end) in spans {
        total += (end - start.max(reached)).max(0);
        reached = reached.max(end);
    }
    Some(total as f64 / 60.0)
}
