//! What a wearer's workouts were. Oura counts a walk that it detects as one, so "a workout" can mean little.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::ops::Range;

use jiff::civil::Date;

use crate::factor::{names_activity, night_after};
use crate::records::Workout;
use crate::{Days, Moment, Predictor, Records};

const UNNAMED: &str = "unnamed";

/// What a workout counts for. The ring can detect a workout that an app also reports.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct WorkoutAccount {
    /// Whether it is a second record of a longer one, which then has the minutes of both.
    pub is_repeat: bool,
    /// No minute is in two accounts. Nothing, if its length is unknown.
    pub minutes: Option<f64>,
}

impl WorkoutAccount {
    /// One for each start and end. Two workouts are the same if they share over half of the shorter.
    pub fn of_times(times: &[Option<(Moment, Moment)>]) -> Vec<Self> {
        let mut accounts = vec![Self { is_repeat: false, minutes: None }; times.len()];
        let mut spans: Vec<(usize, Range<i64>)> = Vec::new();
        for (place, time) in times.iter().enumerate() {
            spans.extend(time.map(|(start, end)| (place, start.instant.as_second()..end.instant.as_second())));
        }
        spans.sort_by_key(|(_, span)| span.start);
        let mut reached = i64::MIN;
        let mut standing: Option<(usize, Range<i64>)> = None;
        for (place, span) in spans {
            let minutes = (span.end - span.start.max(reached)).max(0) as f64 / 60.0;
            reached = reached.max(span.end);
            accounts[place].minutes = Some(minutes);
            let Some((other_place, other)) = standing.take().filter(|(_, other)| are_one(other, &span)) else {
                standing = Some((place, span));
                continue;
            };
            let (kept, repeat) = if length(&span) > length(&other) {
                ((place, span), other_place)
            } else {
                ((other_place, other), place)
            };
            accounts[kept.0].minutes = accounts[other_place].minutes.map(|earlier| earlier + minutes);
            accounts[repeat] = Self { is_repeat: true, minutes: Some(0.0) };
            standing = Some(kept);
        }
        accounts
    }

    /// The workouts of `day` that are meant. One near midnight can have its other record under the next day.
    pub(crate) fn of_day(
        records: &Records,
        day: Date,
        is_meant: impl Fn(Date, &Workout) -> bool,
    ) -> Vec<(&Workout, Self)> {
        let mut around = Vec::new();
        for (dated, workouts) in records.workouts.within(Days::ending(day, 1).widened(1, 1)) {
            around.extend(workouts.iter().filter(|workout| is_meant(dated, workout)).map(|workout| (dated, workout)));
        }
        let accounts = Self::of(around.iter().map(|(_, workout)| *workout));
        let own = around.into_iter().zip(accounts).filter(|((dated, _), _)| *dated == day);
        own.map(|((_, workout), account)| (workout, account)).collect()
    }

    fn of<'a>(workouts: impl IntoIterator<Item = &'a Workout>) -> Vec<Self> {
        Self::of_times(&Vec::from_iter(workouts.into_iter().map(|each| each.start_datetime.zip(each.end_datetime))))
    }
}

fn name_of(workout: &Workout) -> &str {
    workout.activity.as_deref().filter(|name| !name.is_empty()).unwrap_or(UNNAMED)
}

fn length(span: &Range<i64>) -> i64 {
    span.end - span.start
}

fn are_one(a: &Range<i64>, b: &Range<i64>) -> bool {
    let shared = a.end.min(b.end) - a.start.max(b.start);
    a == b || (shared > 0 && 2 * shared > length(a).min(length(b)))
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

    /// Of the workouts that `predictor` sets against the nights of `range`. There are none for other predictors.
    pub fn behind(predictor: &Predictor, records: &Records, range: Days) -> Vec<Self> {
        Self::tally(records, range.widened(2, 1), |day, workout| {
            predictor.includes(workout) == Some(true) && range.contains(night_after(day, workout.end_datetime))
        })
    }

    /// Each kind that bears on the nights of `range`, counted apart from the others. So a workout that the ring and an
    /// app name differently is found under both names.
    pub fn kinds(records: &Records, range: Days) -> Vec<Self> {
        let mut by_name: BTreeMap<&str, Vec<&Workout>> = BTreeMap::new();
        for (day, workouts) in records.workouts.within(range.widened(2, 1)) {
            for workout in workouts.iter().filter(|workout| range.contains(night_after(day, workout.end_datetime))) {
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

    fn tally(records: &Records, days: Days, is_meant: impl Fn(Date, &Workout) -> bool) -> Vec<Self> {
        let mut by_name: BTreeMap<&str, Self> = BTreeMap::new();
        for (day, _) in records.workouts.within(days) {
            let meant = WorkoutAccount::of_day(records, day, &is_meant);
            for (workout, account) in meant.into_iter().filter(|(_, account)| !account.is_repeat) {
                let name = name_of(workout);
                let none_yet = || Self { name: name.to_owned(), workouts: 0, minutes: Some(0.0) };
                let activity = by_name.entry(name).or_insert_with(none_yet);
                activity.workouts += 1;
                activity.minutes = activity.minutes.zip(account.minutes).map(|(total, own)| total + own);
            }
        }
        let mut activities = Vec::from_iter(by_name.into_values());
        activities.sort_by_key(|activity| Reverse(activity.workouts));
        activities
    }
}
