//! Everything whose effect can be asked for, with its values night by night.

use std::collections::BTreeSet;

use jiff::civil::Date;
use oura_core::{Days, shift};

use super::{Sessions, TagGroup, Tagging, Travel, is_late, naps, night_after, words};
use crate::metric::{BEDTIME, SLEEP_24H, STEPS, TEMPERATURE, WORKOUT_TIME};
use crate::records::Workout;
use crate::{
    Control, Exposure, Goal, Metric, Need, Phases, Records, Route, Series, Timing, WEEKEND,
    is_about_the_cycle,
};

#[derive(Clone, Debug)]
pub enum Predictor {
    Tags(TagGroup),
    Workout,
    LateWorkout,
    /// One whose intensity Oura gives as hard.
    HardWorkout,
    /// The workouts of one kind, as Oura spells it.
    Activity(String),
    Nap,
    Sessions(Sessions),
    Travel(Travel),
    /// One that is no event. [`Predictor::of_metric`] takes either.
    Metric(&'static Metric),
    /// A metric that is a yes or a no.
    Event(&'static Metric),
    /// The warm phase of a menstrual cycle.
    Luteal(Phases),
    /// The days on which something happened.
    Days(BTreeSet<Date>),
    /// The days on which a metric was past a limit.
    Threshold(Goal),
    /// The nights before Saturday and Sunday.
    Weekend,
    /// A main sleep that was taken by day, as after a night shift.
    DaySleep,
    /// No habit, but allowed for as one is.
    Control(Control),
}

impl Predictor {
    pub fn of_metric(metric: &'static Metric) -> Self {
        if metric.is_event() {
            Self::Event(metric)
        } else {
            Self::Metric(metric)
        }
    }

    /// The metric that it is, whether an amount or an event.
    pub fn metric(&self) -> Option<&'static Metric> {
        match self {
            Self::Metric(metric) | Self::Event(metric) | Self::Threshold(Goal { metric, .. }) => {
                Some(metric)
            }
            _ => None,
        }
    }

    /// Whether it goes with its own night, and not with the night after it.
    pub fn is_of_the_night(&self) -> bool {
        matches!(
            self,
            Self::Travel(_) | Self::Luteal(_) | Self::Weekend | Self::DaySleep
        ) || self
            .metric()
            .is_some_and(|metric| metric.timing == Timing::Night)
    }

    /// Whether it is something that the owner feels, and not something that they do.
    pub fn is_a_symptom(&self) -> bool {
        match self {
            Self::Tags(group) => words::is_symptom(&group.name),
            other => other.metric().is_some_and(|metric| metric.is_outcome),
        }
    }

    /// The name of a tag or an activity is the wearer's own text.
    pub fn name(&self) -> String {
        match self {
            Self::Tags(group) => group.name.clone(),
            Self::Workout => "workout".to_owned(),
            Self::LateWorkout => "late_workout".to_owned(),
            Self::HardWorkout => "hard_workout".to_owned(),
            Self::Activity(name) => format!("workout:{name}"),
            Self::Nap => "nap".to_owned(),
            Self::Sessions(Sessions {
                kind: Some(kind), ..
            }) => format!("session:{kind}"),
            Self::Sessions(_) => "session".to_owned(),
            Self::Travel(_) => "travel".to_owned(),
            Self::Metric(metric) | Self::Event(metric) => metric.name.to_owned(),
            Self::Luteal(_) => "luteal".to_owned(),
            Self::Days(_) => "days".to_owned(),
            Self::Threshold(goal) => goal.name(),
            Self::Weekend => "weekend".to_owned(),
            Self::DaySleep => "day_sleep".to_owned(),
            Self::Control(control) => control.name().to_owned(),
        }
    }

    pub fn needs(&self) -> Vec<Need> {
        match self {
            Self::Tags(_) => Tagging::NEEDS.to_vec(),
            Self::Workout | Self::LateWorkout | Self::HardWorkout | Self::Activity(_) => {
                vec![(Route::Workout, &[])]
            }
            Self::Nap | Self::Travel(_) => vec![(Route::Sleep, &[])],
            Self::Metric(metric) | Self::Event(metric) => metric.needs(),
            Self::Threshold(goal) => goal.metric.needs(),
            Self::DaySleep => BEDTIME.needs(),
            Self::Sessions(_)
            | Self::Luteal(_)
            | Self::Days(_)
            | Self::Weekend
            | Self::Control(_) => Vec::new(),
        }
    }

    /// The tags that it is made of, wholly or in part.
    pub fn tags(&self) -> Option<&TagGroup> {
        match self {
            Self::Tags(group) => Some(group),
            Self::Travel(travel) => travel.tags.as_ref(),
            _ => None,
        }
    }

    pub fn is_of_workouts(&self) -> bool {
        matches!(
            self,
            Self::Workout | Self::LateWorkout | Self::HardWorkout | Self::Activity(_)
        )
    }

    /// Whether it goes with `outcome` by construction, as the two are paired. A day's steps are
    /// part of that day's burn, but are paired with the next day's.
    pub fn is_linked_to(&self, outcome: &Metric) -> bool {
        match self {
            Self::Metric(metric) | Self::Event(metric) => match metric.timing {
                Timing::Day => outcome.rates_day_before(metric),
                Timing::Night => outcome.timing == Timing::Night && metric.is_linked_to(outcome),
            },
            Self::Luteal(phases) => {
                (phases.follow_temperature() || phases.follow_oura()) && *outcome == TEMPERATURE
            }
            Self::Workout | Self::HardWorkout | Self::Activity(_) => {
                outcome.rates_day_before(&WORKOUT_TIME)
            }
            // Oura adds an evening's nap to the next day's sleep.
            Self::Nap => *outcome == SLEEP_24H,
            Self::Threshold(goal) => Self::Metric(goal.metric).is_linked_to(outcome),
            Self::DaySleep => outcome.is_clock() && !outcome.is_supplied(),
            _ => false,
        }
    }

    /// Whether the two share a tag or a workout, or measure one thing, so that neither can be held
    /// still while the other changes.
    pub fn overlaps(&self, other: &Self) -> bool {
        let is_movement = |each: &Self| {
            each.is_of_workouts() || matches!(each, Self::Metric(of) if of.is_linked_to(&STEPS))
        };
        match (self, other) {
            (Self::Threshold(goal), other) | (other, Self::Threshold(goal)) => {
                Self::Metric(goal.metric).overlaps(other)
            }
            (Self::Activity(own), Self::Activity(others)) => own == others,
            (Self::Luteal(_), other) | (other, Self::Luteal(_)) => {
                is_about_the_cycle(&other.name())
            }
            (Self::Metric(own) | Self::Event(own), Self::Metric(others) | Self::Event(others)) => {
                own.is_linked_to(others)
            }
            (Self::Metric(metric) | Self::Event(metric), Self::Tags(group))
            | (Self::Tags(group), Self::Metric(metric) | Self::Event(metric)) => {
                metric.is_supplied() && words::name_one_thing(metric.label, &group.name)
            }
            (Self::Travel(_), Self::Travel(_))
            | (Self::Nap, Self::Nap)
            | (Self::Sessions(_), Self::Sessions(_)) => true,
            _ => match self.tags().zip(other.tags()) {
                Some((own, others)) => {
                    own.shares_a_tag_with(others) || words::are_opposites(&own.name, &others.name)
                }
                None => is_movement(self) && is_movement(other),
            },
        }
    }

    /// Its values for the outcomes dated in `range`.
    pub fn exposure(&self, records: &Records, range: Days) -> Exposure {
        match self {
            Self::Tags(group) => Exposure::Event(group.series()),
            Self::Workout | Self::LateWorkout | Self::HardWorkout | Self::Activity(_) => {
                Exposure::Event(self.workout_series(records, range))
            }
            Self::Nap => Exposure::Event(naps::series(records, range)),
            Self::Sessions(sessions) => Exposure::Event(sessions.series(range)),
            Self::Travel(travel) => Exposure::Event(travel.series(records, range)),
            Self::Days(days) => Exposure::Event(
                range
                    .iter()
                    .map(|day| (day, days.contains(&shift(day, -1)).into()))
                    .collect(),
            ),
            Self::Metric(metric) => Exposure::Amount(in_steps(metric, records, range)),
            Self::Event(metric) => Exposure::Event(in_steps(metric, records, range)),
            Self::Luteal(phases) => Exposure::Event(phases.nights().points(range).collect()),
            Self::Threshold(goal) => Exposure::Event(
                in_steps(goal.metric, records, range)
                    .map(|(_, steps)| goal.is_met_by(steps * goal.metric.step).into()),
            ),
            Self::Weekend => Exposure::Event(
                range
                    .iter()
                    .map(|day| (day, WEEKEND.contains(&day.weekday()).into()))
                    .collect(),
            ),
            Self::DaySleep => Exposure::Event(sleeps_by_day(records, range)),
            Self::Control(_) => Exposure::Amount(Series::default()),
        }
    }

    /// Whether it takes in that workout. Nothing, if the workout lacks the field that would tell.
    pub(crate) fn includes(&self, workout: &Workout) -> Option<bool> {
        match self {
            Self::Workout => Some(true),
            Self::LateWorkout => workout.end_datetime.map(|_| is_late(workout)),
            Self::HardWorkout => workout
                .intensity
                .as_deref()
                .map(|intensity| intensity.eq_ignore_ascii_case("hard")),
            Self::Activity(name) => workout.activity.as_ref().map(|activity| activity == name),
            _ => Some(false),
        }
    }

    fn workout_series(&self, records: &Records, range: Days) -> Series {
        let (mut with, mut unknown) = (BTreeSet::new(), BTreeSet::new());
        for (day, workouts) in records.workouts.within(range.widened(2, 1)) {
            for workout in workouts {
                match self.includes(workout) {
                    Some(true) => with.insert(night_after(day, workout.end_datetime)),
                    None => unknown.insert(night_after(day, workout.end_datetime)),
                    Some(false) => continue,
                };
            }
        }
        let value = |day: Date| {
            let is_with = with.contains(&day);
            let eve = shift(day, -1);
            let may_be_missed = unknown.contains(&day) || records.is_unworn(eve);
            let is_known = records.knows(Route::Workout, eve) && (is_with || !may_be_missed);
            is_known.then_some((day, is_with.into()))
        };
        range.iter().filter_map(value).collect()
    }
}

/// 1 for a main sleep whose middle is from 09:00 to 20:00.
fn sleeps_by_day(records: &Records, range: Days) -> Series {
    let middles = records.nights(range).filter_map(|(day, night)| {
        Some((
            day,
            night
                .bedtime_start?
                .hours_from(day)
                .midpoint(night.bedtime_end?.hours_from(day)),
        ))
    });
    middles
        .map(|(day, hour)| (day, (9.0..20.0).contains(&hour.rem_euclid(24.0)).into()))
        .collect()
}

/// A metric's values in its own steps, each dated like the outcome that it pairs with.
fn in_steps(metric: &Metric, records: &Records, range: Days) -> Series {
    let lag = i64::from(metric.timing == Timing::Day);
    let series = metric.series(records, range.widened(lag, -lag));
    series
        .points(Days::ALL)
        .map(|(day, value)| (shift(day, lag), value / metric.step))
        .collect()
}

/// A predictor with its values.
#[derive(Clone, Debug)]
pub struct Regressor {
    pub predictor: Predictor,
    pub exposure: Exposure,
}

impl Regressor {
    pub fn new(predictor: Predictor, records: &Records, range: Days) -> Self {
        Self {
            exposure: predictor.exposure(records, range),
            predictor,
        }
    }

    /// With each value dated so many days later.
    pub(crate) fn shifted(&self, days: i64) -> Self {
        self.with_series(self.exposure.series().shifted(days))
    }

    pub(crate) fn with_series(&self, series: Series) -> Self {
        let exposure = if self.exposure.is_event() {
            Exposure::Event(series)
        } else {
            Exposure::Amount(series)
        };
        Self {
            predictor: self.predictor.clone(),
            exposure,
        }
    }

    /// Whether the model has a mean for each weekday. Those would leave nothing of the weekend.
    pub(crate) fn allows_for_weekdays(&self) -> bool {
        !matches!(self.predictor, Predictor::Weekend)
    }

    /// For values that come from no records.
    pub fn of_days(exposure: Exposure) -> Self {
        Self {
            predictor: Predictor::Days(BTreeSet::new()),
            exposure,
        }
    }

    /// On how many nights an event took place. Nothing for an amount.
    pub fn nights_with(&self) -> Option<usize> {
        let with = self
            .exposure
            .series()
            .points(Days::ALL)
            .filter(|(_, value)| *value > 0.0);
        self.exposure.is_event().then(|| with.count())
    }
}
