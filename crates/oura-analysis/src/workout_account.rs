//! The one account of workouts, in which one that was recorded twice counts once.

use std::ops::Range;

use jiff::civil::Date;
use oura_core::{Days, Moment};

use crate::Records;
use crate::records::Workout;

/// What a workout counts for. The ring can detect a workout that an app also reports.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct WorkoutAccount {
    /// Whether it is a second record of a longer one, which then has the minutes of both.
    pub is_repeat: bool,
    /// No minute is in two accounts. Nothing, if its length is unknown.
    pub minutes: Option<f64>,
}

impl WorkoutAccount {
    /// One for each start and end. Two workouts are the same if they share over half of the
    /// shorter.
    pub fn of_times(times: &[Option<(Moment, Moment)>]) -> Vec<Self> {
        let mut accounts = vec![
            Self {
                is_repeat: false,
                minutes: None
            };
            times.len()
        ];
        let mut spans: Vec<(usize, Range<i64>)> = Vec::new();
        for (place, time) in times.iter().enumerate() {
            spans.extend(
                time.map(|(start, end)| {
                    (place, start.instant.as_second()..end.instant.as_second())
                }),
            );
        }
        spans.sort_by_key(|(_, span)| span.start);
        let mut reached = i64::MIN;
        let mut standing: Option<(usize, Range<i64>)> = None;
        for (place, span) in spans {
            let minutes = (span.end - span.start.max(reached)).max(0) as f64 / 60.0;
            reached = reached.max(span.end);
            accounts[place].minutes = Some(minutes);
            let Some((other_place, other)) =
                standing.take().filter(|(_, other)| are_one(other, &span))
            else {
                standing = Some((place, span));
                continue;
            };
            let (kept, repeat) = if length(&span) > length(&other) {
                ((place, span), other_place)
            } else {
                ((other_place, other), place)
            };
            accounts[kept.0].minutes = accounts[other_place]
                .minutes
                .map(|earlier| earlier + minutes);
            accounts[repeat] = Self {
                is_repeat: true,
                minutes: Some(0.0),
            };
            standing = Some(kept);
        }
        accounts
    }

    /// The workouts of `day` that are meant. One near midnight can have its other record under the
    /// next day.
    pub(crate) fn of_day(
        records: &Records,
        day: Date,
        is_meant: impl Fn(Date, &Workout) -> bool,
    ) -> Vec<(&Workout, Self)> {
        let mut around = Vec::new();
        for (dated, workouts) in records.workouts.within(Days::ending(day, 1).widened(1, 1)) {
            around.extend(
                workouts
                    .iter()
                    .filter(|workout| is_meant(dated, workout))
                    .map(|workout| (dated, workout)),
            );
        }
        let accounts = Self::of(around.iter().map(|(_, workout)| *workout));
        let own = around
            .into_iter()
            .zip(accounts)
            .filter(|((dated, _), _)| *dated == day);
        own.map(|((_, workout), account)| (workout, account))
            .collect()
    }

    pub(crate) fn of<'a>(workouts: impl IntoIterator<Item = &'a Workout>) -> Vec<Self> {
        Self::of_times(&Vec::from_iter(
            workouts
                .into_iter()
                .map(|each| each.start_datetime.zip(each.end_datetime)),
        ))
    }
}

fn length(span: &Range<i64>) -> i64 {
    span.end - span.start
}

fn are_one(a: &Range<i64>, b: &Range<i64>) -> bool {
    let shared = a.end.min(b.end) - a.start.max(b.start);
    a == b || (shared > 0 && 2 * shared > length(a).min(length(b)))
}
