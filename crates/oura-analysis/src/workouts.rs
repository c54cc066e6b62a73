//! What a wearer's workouts were. Oura counts a walk that it detects as one, so "a workout" can
//! mean little.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use jiff::civil::Date;
use oura_core::Days;

use crate::factor::{names_activity, night_after};
use crate::records::Workout;
use crate::{Predictor, Records, WorkoutAccount};

const UNNAMED: &str = "unnamed";

fn name_of(workout: &Workout) -> &str {
    workout
        .activity
        .as_deref()
        .filter(|name| !name.is_empty())
        .unwrap_or(UNNAMED)
}

/// The workouts of one kind.
#[derive(Clone, Debug, PartialEq)]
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
        Self::tally(records, days, |_, _| true)
    }

    /// Of the workouts that `predictor` sets against the nights of `range`. There are none for
    /// other predictors.
    pub fn behind(predictor: &Predictor, records: &Records, range: Days) -> Vec<Self> {
        Self::tally(records, range.widened(2, 1), |day, workout| {
            predictor.includes(workout) == Some(true)
                && range.contains(night_after(day, workout.end_datetime))
        })
    }

    /// Each kind that bears on the nights of `range`, counted apart from the others. So a workout
    /// that the ring and an app name differently is found under both names.
    pub fn kinds(records: &Records, range: Days) -> Vec<Self> {
        let mut by_name: BTreeMap<&str, Vec<&Workout>> = BTreeMap::new();
        for (day, workouts) in records.workouts.within(range.widened(2, 1)) {
            for workout in workouts
                .iter()
                .filter(|workout| range.contains(night_after(day, workout.end_datetime)))
            {
                by_name.entry(name_of(workout)).or_default().push(workout);
            }
        }
        let kind = |(name, workouts): (&str, Vec<&Workout>)| {
            let accounts = WorkoutAccount::of(workouts);
            Self {
                name: name.to_owned(),
                workouts: accounts.iter().filter(|account| !account.is_repeat).count(),
                minutes: accounts.iter().map(|account| account.minutes).sum(),
            }
        };
        let mut kinds = Vec::from_iter(by_name.into_iter().map(kind));
        kinds.sort_by_key(|activity| Reverse(activity.workouts));
        kinds
    }

    /// The one among `activities` that `asked` names best, such as `strengthTraining` for "strength
    /// training".
    pub fn find<'a>(activities: &'a [Self], asked: &str) -> Option<&'a Self> {
        let ranked = activities.iter().filter(|each| each.is_named());
        let ranked = ranked.filter_map(|each| Some((names_activity(asked, &each.name)?, each)));
        Some(ranked.min_by_key(|(rank, _)| *rank)?.1)
    }

    /// Whether Oura gave these workouts a kind.
    pub fn is_named(&self) -> bool {
        self.name != UNNAMED
    }

    fn tally(
        records: &Records,
        days: Days,
        is_meant: impl Fn(Date, &Workout) -> bool,
    ) -> Vec<Self> {
        let mut by_name: BTreeMap<&str, Self> = BTreeMap::new();
        for (day, _) in records.workouts.within(days) {
            let meant = WorkoutAccount::of_day(records, day, &is_meant);
            for (workout, account) in meant.into_iter().filter(|(_, account)| !account.is_repeat) {
                let name = name_of(workout);
                let none_yet = || Self {
                    name: name.to_owned(),
                    workouts: 0,
                    minutes: Some(0.0),
                };
                let activity = by_name.entry(name).or_insert_with(none_yet);
                activity.workouts += 1;
                activity.minutes = activity
                    .minutes
                    .zip(account.minutes)
                    .map(|(total, own)| total + own);
            }
        }
        let mut activities = Vec::from_iter(by_name.into_values());
        activities.sort_by_key(|activity| Reverse(activity.workouts));
        activities
    }
}
