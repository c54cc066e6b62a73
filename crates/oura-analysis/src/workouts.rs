//! What a wearer's workouts were. Oura counts a walk that it detects as one, so "a workout" can mean little.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use jiff::civil::Date;

use crate::factor::{names_activity, night_after};
use crate::records::Workout;
use crate::{Days, Predictor, Records};

const UNNAMED: &str = "unnamed";

/// The workouts of one kind.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Activity {
    /// As Oura spells it, such as `strengthTraining`.
    pub name: String,
    pub workouts: usize,
    /// Nothing, if the length of any is unknown.
    pub minutes: Option<f64>,
}

impl Activity {
    /// Of the workouts dated in `days`, commonest first.
    pub fn all(records: &Records, days: Days) -> Vec<Self> {
        Self::tally(records.workouts.within(days).flat_map(|(_, workouts)| workouts))
    }

    /// Of the workouts that `predictor` sets against the nights of `range`. There are none for other predictors.
    pub fn behind(predictor: &Predictor, records: &Records, range: Days) -> Vec<Self> {
        let dated = records.workouts.within(Days::ALL).flat_map(|(day, all)| all.iter().map(move |each| (day, each)));
        let is_meant = |(day, workout): &(Date, &Workout)| {
            predictor.includes(workout) == Some(true) && range.contains(night_after(*day, workout.end_datetime))
        };
        Self::tally(dated.filter(is_meant).map(|(_, workout)| workout))
    }

    /// The one among `activities` that `asked` names best, such as `strengthTraining` for "strength training".
    pub fn find<'a>(activities: &'a [Self], asked: &str) -> Option<&'a Self> {
        let ranked = activities.iter().filter(|each| each.is_named());
        let ranked = ranked.filter_map(|each| Some((names_activity(asked, &each.name)?, each)));
        Some(ranked.min_by_key(|(rank, _)| *rank)?.1)
    }

    /// Whether Oura gave these workouts a kind.
    pub fn is_named(&self) -> bool {
        self.name != UNNAMED
    }

    fn tally<'a>(workouts: impl Iterator<Item = &'a Workout>) -> Vec<Self> {
        let mut by_name: BTreeMap<&str, Self> = BTreeMap::new();
        for workout in workouts {
            let name = workout.activity.as_deref().filter(|name| !name.is_empty()).unwrap_or(UNNAMED);
            let none_yet = || Self { name: name.to_owned(), workouts: 0, minutes: Some(0.0) };
            let activity = by_name.entry(name).or_insert_with(none_yet);
            let times = workout.start_datetime.zip(workout.end_datetime);
            let minutes = times.map(|(start, end)| end.instant.duration_since(start.instant).as_secs_f64() / 60.0);
            activity.workouts += 1;
            activity.minutes = activity.minutes.zip(minutes).map(|(total, own)| total + own.max(0.0));
        }
        let mut activities = Vec::from_iter(by_name.into_values());
        activities.sort_by_key(|activity| Reverse(activity.workouts));
        activities
    }
}
