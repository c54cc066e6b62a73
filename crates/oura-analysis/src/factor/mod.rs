//! The things whose effect can be asked for, and the one rule that pairs them with outcomes.
//!
//! What happened in the daytime of D pairs with the night dated D+1, and with the daytime of D+1. What was measured in
//! the night dated D pairs with the rest of that night, and with the daytime of D.

mod tag;
mod tagging;
mod words;

use std::collections::BTreeSet;

use jiff::civil::Date;

pub(crate) use tag::Tag;
pub use tag::{tag_name, visible};
pub use tagging::{Companion, TagGroup, Tagging};

use crate::metric::WORKOUT_TIME;
use crate::records::Workout;
use crate::{Days, Exposure, Metric, Need, Records, Route, Timing, shift};

/// A workout that ends at this hour or after is late. Measuring from bedtime would make early nights look like its
/// effect.
pub const LATE_HOUR: i8 = 20;
/// Until this hour, the evening before is still going on.
const SMALL_HOURS_END: i8 = 4;

#[derive(Clone, Debug)]
pub enum Factor {
    Tags(TagGroup),
    Workout,
    LateWorkout,
    Metric(&'static Metric),
    /// The days on which something happened.
    Days(BTreeSet<Date>),
}

impl Factor {
    /// A tag's name is the wearer's own text.
    pub fn name(&self) -> &str {
        match self {
            Self::Tags(group) => &group.name,
            Self::Workout => "workout",
            Self::LateWorkout => "late_workout",
            Self::Metric(metric) => metric.name,
            Self::Days(_) => "days",
        }
    }

    pub fn needs(&self) -> Vec<Need> {
        match self {
            Self::Tags(_) => Tagging::NEEDS.to_vec(),
            Self::Workout | Self::LateWorkout => vec![(Route::Workout, &[])],
            Self::Metric(metric) => metric.needs(),
            Self::Days(_) => Vec::new(),
        }
    }

    /// Whether it goes with `outcome` by construction, as the two are paired. A day's steps are part of that day's burn,
    /// but are paired with the next day's.
    pub fn is_linked_to(&self, outcome: &Metric) -> bool {
        match self {
            Self::Metric(metric) if metric.timing == Timing::Day => outcome.rates_day_before(metric),
            Self::Metric(metric) => outcome.timing == Timing::Night && metric.is_linked_to(outcome),
            Self::Workout => outcome.rates_day_before(&WORKOUT_TIME),
            _ => false,
        }
    }

    /// Its values for the outcomes dated in `range`.
    pub fn exposure(&self, records: &Records, range: Days) -> Exposure {
        let event = |nights: BTreeSet<Date>, unknown: BTreeSet<Date>| {
            let is_covered = |day: Date| matches!(self, Self::Days(_)) || records.knows(Route::Workout, shift(day, -1));
            let is_known = |day: &Date| is_covered(*day) && (nights.contains(day) || !unknown.contains(day));
            Exposure::Event(range.iter().filter(is_known).map(|day| (day, nights.contains(&day).into())).collect())
        };
        let workouts =
            || records.workouts.within(Days::ALL).flat_map(|(day, all)| all.iter().map(move |workout| (day, workout)));
        match self {
            Self::Tags(group) => Exposure::Event(group.series()),
            Self::Workout => event(workouts().map(night_after).collect(), BTreeSet::new()),
            Self::LateWorkout => {
                let late = workouts().filter(|(_, workout)| is_late(workout));
                let untimed = workouts().filter(|(_, workout)| workout.end_datetime.is_none());
                event(late.map(night_after).collect(), untimed.map(night_after).collect())
            }
            Self::Days(days) => event(days.iter().map(|day| shift(*day, 1)).collect(), BTreeSet::new()),
            Self::Metric(metric) => {
                let lag = i64::from(metric.timing == Timing::Day);
                let series = metric.series(records, range.widened(lag, -lag));
                Exposure::Amount(
                    series.points(Days::ALL).map(|(day, value)| (shift(day, lag), value / metric.step)).collect(),
                )
            }
        }
    }
}

pub(crate) fn night_after((day, workout): (Date, &Workout)) -> Date {
    let in_small_hours = workout.end_datetime.map(|end| end.local()).filter(|end| end.hour() < SMALL_HOURS_END);
    in_small_hours.map_or(shift(day, 1), |end| end.date())
}

pub(crate) fn is_late(workout: &Workout) -> bool {
    workout.end_datetime.is_some_and(|end| !(SMALL_HOURS_END..LATE_HOUR).contains(&end.local().hour()))
}
