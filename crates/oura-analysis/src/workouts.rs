//! What a wearer's workouts were. Oura counts a walk that it detects as one, so "a workout" can mean little.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use crate::factor::{is_late, night_after};
use crate::records::Workout;
use crate::{Days, Factor, Records};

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

    /// Of the workouts that `factor` sets against the nights of `range`. There are none for other factors.
    pub fn behind(factor: &Factor, records: &Records, range: Days) -> Vec<Self> {
        let is_meant = |workout: &Workout| match factor {
            Factor::Workout => true,
            Factor::LateWorkout => is_late(workout),
            _ => false,
        };
        let dated = records.workouts.within(Days::ALL).flat_map(|(day, all)| all.iter().map(move |each| (day, each)));
        let meant = dated.filter(|(day, workout)| is_meant(workout) && range.contains(night_after((*day, workout))));
        Self::tally(meant.map(|(_, workout)| workout))
    }

    fn tally<'a>(workouts: impl Iterator<Item = &'a Workout>) -> Vec<Self> {
        let mut by_name: BTreeMap<&str, Self> = BTreeMap::new();
        for workout in workouts {
            let name = workout.activity.as_deref().filter(|name| !name.is_empty()).unwrap_or("unnamed");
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
