//! The metrics: one number a day, read from documents.

mod custom;
mod kind;
mod margin;
mod row;
mod table;

use jiff::civil::Date;
use oura_core::Days;

use crate::irregular::disagree;
use crate::records::Daily;
use crate::stats::{SCATTERED_SD_MINUTES, circular_mean, later_by, median, two_usual_times};
use crate::{
    IrregularDay, Irregularity, Need, Records, Route, Series, SleepPeriod, Spo2Day, Spread,
    WorkoutAccount,
};
pub use custom::Definition;
use kind::Measured;
pub use kind::{Better, Kind, YES};
use margin::Margin;
pub use table::*;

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
    /// One field of a route's documents, as it stands. Of sleep, it is the night's.
    Number(Route, &'static [&'static str; 1]),
    /// The same, for a field in seconds and a metric in minutes.
    Seconds(Route, &'static [&'static str; 1]),
    /// Computed from these fields of the night.
    MainSleep(
        &'static [&'static str],
        fn(&SleepPeriod, Date) -> Option<f64>,
    ),
    /// Computed from these series of the night, which are read only when it is asked for.
    Course(&'static [&'static str], fn(&Records, Date) -> Option<f64>),
    AllSleep,
    OtherSleep,
    Naps,
    Daily(Route, &'static [&'static str], fn(&Daily) -> Option<f64>),
    Spo2(&'static [&'static str], fn(&Spo2Day) -> Option<f64>),
    Workouts,
    Supplied,
}

#[derive(Debug)]
pub struct Metric {
    pub name: &'static str,
    /// Other names for it, beside `name` without its unit.
    aliases: &'static [&'static str],
    /// As it reads in a sentence.
    pub label: &'static str,
    /// Only a label. `kind` says what the numbers are.
    pub unit: &'static str,
    pub kind: Kind,
    /// The decimals worth saying.
    pub places: i32,
    /// As a factor, its effect is given for this much more of it.
    pub step: f64,
    pub timing: Timing,
    pub better: Better,
    /// The metrics that it is computed from, or that measure the same thing.
    ingredients: &'static [&'static str],
    origin: Origin,
    measured: Measured,
    is_daily: bool,
    margin: Margin,
    adds_up: bool,
    remark: Option<&'static str>,
    /// Whether nights scatter around a usual value, so that a range of ordinary ones means
    /// something.
    pub(crate) has_usual_range: bool,
    /// The smallest spread that a baseline is taken to have, where the one that follows from `step`
    /// will not do.
    pub(crate) least_spread: Option<f64>,
    /// These two are those of a [`Definition`].
    pub is_habit: bool,
    /// Whether it is something that the owner feels, such as a migraine.
    pub is_outcome: bool,
    group: Option<&'static str>,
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
    /// The ring was off for much of the waking day.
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
        all().find(|metric| metric.names().any(|known| known == name))
    }

    /// Its name first.
    pub fn names(&self) -> impl Iterator<Item = &'static str> {
        let units = ["_ms", "_bpm", "_per_min", "_min", "_pct", "_h", "_c", "_y"];
        // `deep_sleep` means its minutes, and not its share.
        let is_share = self.name.ends_with("_sleep_pct");
        let bare = units
            .into_iter()
            .find_map(|unit| self.name.strip_suffix(unit))
            .filter(|_| !is_share);
        [self.name]
            .into_iter()
            .chain(bare)
            .chain(self.aliases.iter().copied())
    }

    /// Whether it is a time of day, for which more is later.
    pub fn is_clock(&self) -> bool {
        self.kind == Kind::TimeOfDay
    }

    /// Whether it is a yes or a no.
    pub fn is_event(&self) -> bool {
        self.kind == Kind::Event
    }

    /// Whether it was made from a [`Definition`], and so is not the ring's.
    pub fn is_supplied(&self) -> bool {
        matches!(self.origin, Origin::Supplied)
    }

    /// Whether these are times of day so far apart, as in shift work, that their mean may be one
    /// that never occurred.
    pub fn is_scattered(&self, values: &[f64]) -> bool {
        let sd = || Spread::of(values).and_then(|spread| spread.sd);
        self.is_clock()
            && (sd() > Some(SCATTERED_SD_MINUTES / 60.0) || two_usual_times(values).is_some())
    }

    /// For times of day that gather around two, those two, with the commoner first.
    pub fn two_usual_times(&self, values: &[f64]) -> Option<[f64; 2]> {
        if self.is_clock() {
            two_usual_times(values)
        } else {
            None
        }
    }

    /// From 80% to 85% is 5 percentage points, and not 5%.
    pub fn unit_of_a_change(&self) -> &'static str {
        if matches!(self.kind, Kind::Percentage | Kind::Event) {
            "percentage points"
        } else {
            self.unit
        }
    }

    /// The least and the most that it can be.
    pub fn bounds(&self) -> [f64; 2] {
        self.kind.bounds()
    }

    /// Whether a number in one of Oura's documents is a measurement of this. A score or an HRV of 0
    /// is none.
    pub fn is_measured(&self, number: f64) -> bool {
        self.measured.admits(number)
    }

    /// The route and the field that it copies, if it is not computed.
    pub fn field(&self) -> Option<(Route, &'static str)> {
        match self.origin {
            Origin::Number(route, [field]) | Origin::Seconds(route, [field]) => {
                Some((route, field))
            }
            _ => None,
        }
    }

    /// Its value, given the number in its `field`.
    pub fn value_of(&self, number: f64) -> Option<f64> {
        let value = if let Origin::Seconds(..) = self.origin {
            number / 60.0
        } else {
            number
        };
        self.is_measured(number).then_some(value)
    }

    /// Whether the two go together by construction, whatever the wearer does.
    pub fn is_linked_to(&self, other: &Self) -> bool {
        let is_of_one_group = self.group.is_some() && self.group == other.group;
        let is_made_of = |whole: &Self, part: &Self| whole.ingredients.contains(&part.name);
        self == other || is_of_one_group || is_made_of(self, other) || is_made_of(other, self)
    }

    /// Whether it is computed from `other` of the day before, as readiness is from activity.
    pub(crate) fn rates_day_before(&self, other: &Self) -> bool {
        self.timing == Timing::Night
            && other.timing == Timing::Day
            && self.ingredients.contains(&other.name)
    }

    /// Whether a day without a value is a gap. Oura estimates VO2 max only now and then.
    pub fn is_daily(&self) -> bool {
        self.is_daily
    }

    /// Whether it is something that the owner does, of which a week has a total.
    pub fn adds_up(&self) -> bool {
        self.adds_up
    }

    /// Whether most days have little or none of it, so that a day's mean is hard to picture.
    pub fn is_sporadic(&self) -> bool {
        self.adds_up && !self.has_usual_range && !self.is_supplied()
    }

    /// Whether a sum of its values means anything. Only its owner knows that of a journal's column.
    pub fn can_be_summed(&self) -> bool {
        let is_amount = matches!(self.kind, Kind::Minutes | Kind::Count);
        self.adds_up || is_amount || (self.is_supplied() && !self.is_clock())
    }

    /// What a wearer should know before comparing it with Oura's app.
    pub fn remark(&self) -> Option<&'static str> {
        self.remark
    }

    pub fn needs(&self) -> Vec<Need> {
        match self.origin {
            Origin::Number(route, field) | Origin::Seconds(route, field) => vec![(route, field)],
            Origin::MainSleep(fields, _) | Origin::Course(fields, _) => {
                vec![(Route::Sleep, fields)]
            }
            Origin::AllSleep | Origin::OtherSleep | Origin::Naps => vec![(Route::Sleep, &[])],
            Origin::Daily(route, fields, _) => vec![(route, fields)],
            Origin::Spo2(fields, _) => vec![(Route::DailySpo2, fields)],
            // Only a day on which the ring was worn can be said to have had no workout.
            Origin::Workouts => vec![(Route::Workout, &[]), (Route::DailyActivity, &[])],
            Origin::Supplied => Vec::new(),
        }
    }

    /// Whether it is made from the stages or the pulse through the night, which not every source
    /// has.
    pub fn needs_series(&self) -> bool {
        matches!(self.origin, Origin::Course(..))
    }

    pub fn reading(&self, records: &Records, day: Date) -> Option<Reading> {
        let value = self.value(records, day)?;
        Some(Reading {
            value,
            partial: self.partial(records, day),
        })
    }

    fn value(&self, records: &Records, day: Date) -> Option<f64> {
        match self.origin {
            Origin::Number(route, [field]) | Origin::Seconds(route, [field]) => match route {
                Route::Sleep => self.value_of(records.night(day)?.numbers.get(field)?),
                _ => records.daily(route, day, |daily| self.value_of(daily.numbers.get(field)?)),
            },
            Origin::MainSleep(_, read) => read(records.night(day)?, day),
            Origin::Course(_, read) => read(records, day),
            Origin::AllSleep => records.minutes_asleep(day),
            Origin::OtherSleep => records.minutes_outside_the_night(day),
            Origin::Naps => Some(records.naps(day)?.len() as f64),
            Origin::Daily(route, _, read) => records.daily(route, day, read),
            Origin::Spo2(_, read) => read(records.spo2.get(day)?),
            Origin::Workouts => workout_minutes(records, day),
            Origin::Supplied => records.supplied.get(self.name)?.get(day),
        }
    }

    fn partial(&self, records: &Records, day: Date) -> Option<Partial> {
        let route = match self.origin {
            Origin::Number(route, _) | Origin::Seconds(route, _) | Origin::Daily(route, ..) => {
                route
            }
            Origin::MainSleep(..)
            | Origin::Course(..)
            | Origin::AllSleep
            | Origin::OtherSleep
            | Origin::Naps => Route::Sleep,
            Origin::Spo2(..) => Route::DailySpo2,
            Origin::Workouts => Route::Workout,
            Origin::Supplied => return None,
        };
        let has_naps = matches!(
            self.origin,
            Origin::AllSleep | Origin::OtherSleep | Origin::Naps
        );
        let grows = (self.timing == Timing::Day && self.is_daily) || has_naps;
        if grows && (day >= records.unfinished || records.cut_short.contains(&(route, day))) {
            Some(Partial::Unfinished)
        } else if has_naps && !records.has_night(day) {
            Some(Partial::NoNight)
        } else if route == Route::DailyActivity && records.is_unworn(day) {
            Some(Partial::Unworn)
        } else {
            None
        }
    }

    /// Those of `days` on which its value is not simply that of one document.
    pub fn irregular_days(&self, records: &Records, days: Days) -> Vec<IrregularDay> {
        let of_dailies = |route, read: &dyn Fn(&Daily) -> Option<f64>| {
            let doubled = records.doubled_dailies(route, days);
            let disagreeing =
                doubled.filter(|(_, documents)| disagree(documents.iter().filter_map(read)));
            disagreeing
                .map(|(day, _)| (Irregularity::Disagreement(route), day))
                .collect()
        };
        match self.origin {
            Origin::Number(Route::Sleep, _)
            | Origin::Seconds(Route::Sleep, _)
            | Origin::MainSleep(..)
            | Origin::Course(..)
            | Origin::AllSleep
            | Origin::OtherSleep
            | Origin::Naps => {
                let accounts = records
                    .sleeps
                    .within(days)
                    .map(|(day, sleeps)| (day, sleeps.account()));
                accounts
                    .flat_map(|(day, account)| {
                        account.irregularities().map(move |kind| (kind, day))
                    })
                    .collect()
            }
            Origin::Number(route, [field]) | Origin::Seconds(route, [field]) => {
                of_dailies(route, &|daily| self.value_of(daily.numbers.get(field)?))
            }
            Origin::Daily(route, _, read) => of_dailies(route, &read),
            Origin::Spo2(..) => {
                let disagreeing = records
                    .spo2
                    .within(days)
                    .filter(|(_, spo2)| spo2.disagrees());
                disagreeing
                    .map(|(day, _)| (Irregularity::Disagreement(Route::DailySpo2), day))
                    .collect()
            }
            Origin::Workouts | Origin::Supplied => Vec::new(),
        }
    }

    /// The values that statistics may use.
    pub fn series(&self, records: &Records, days: Days) -> Series {
        if self.is_supplied() {
            let values = records
                .supplied
                .get(self.name)
                .into_iter()
                .flat_map(|values| values.points(days));
            let series = Series::from_iter(values);
            return match self.kind {
                Kind::TimeOfDay => unwrapped(&series),
                Kind::Event => series.of_an_event(),
                _ => series,
            }
            .supplied();
        }
        let whole = |day| {
            Some((
                day,
                self.reading(records, day)
                    .filter(|reading| reading.partial.is_none())?
                    .value,
            ))
        };
        let series: Series = days.iter().filter_map(whole).collect();
        if self.is_clock() {
            unwrapped(&series)
        } else {
            series
        }
    }
}

/// Oura dates a sleep that ends after 18:00 to the next day, which puts a day sleeper's times 24
/// hours apart. This brings each within 12 hours of the usual one.
fn unwrapped(times: &Series) -> Series {
    let hours = times.values(Days::ALL);
    let middle = median(&hours).unwrap_or_default();
    let usual = middle + later_by(circular_mean(&hours), middle);
    times
        .points(Days::ALL)
        .map(|(day, hour)| (day, hour - 24.0 * ((hour - usual) / 24.0).round()))
        .collect()
}

fn workout_minutes(records: &Records, day: Date) -> Option<f64> {
    if records.workouts.get(day).is_none() {
        let was_worn =
            records.daily(Route::DailyActivity, day, Some).is_some() && !records.is_unworn(day);
        return (was_worn && records.knows(Route::Workout, day)).then_some(0.0);
    }
    // A workout of unknown length makes the day's total unknown.
    WorkoutAccount::of_day(records, day, |_, _| true)
        .iter()
        .map(|(_, account)| account.minutes)
        .sum()
}
