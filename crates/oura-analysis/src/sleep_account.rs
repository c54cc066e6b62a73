//! The one account of a day's sleep: how much of each period counts, and which periods make up the
//! night.
//!
//! Oura can list one sleep twice, even under two days, one inside another, or a night in two parts.

use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::ops::Range;

use crate::{SleepDay, SleepPeriod};

/// Long sleeps that are closer than this are one night.
const LONGEST_BREAK_SECONDS: i64 = 2 * 3600;
/// A period that mostly overlaps others, and adds less than this to them, is a second recording of
/// the same sleep.
const LEAST_OWN_SECONDS: i64 = 3600;
/// A shorter sleep beside the night is a fragment, and not worth naming.
const LEAST_NAMED_SECONDS: f64 = 15.0 * 60.0;

/// Each place is an index into the `periods` of the [`SleepDay`] that it was made from.
#[derive(Clone, Debug, Default)]
pub struct SleepAccount {
    /// For each period, the share of it that counts: 0 if it is no sleep or repeats another, and
    /// under 1 if it overlaps one in part.
    pub shares: Vec<f64>,
    /// The places of the night's parts, in the order of time. Most nights have one.
    pub night: Vec<usize>,
    /// The place of the main sleep, which is the night's longest part. Oura's `period` field does
    /// not identify it.
    pub main: Option<usize>,
    /// The same or, on a day without a night, the place of the longest other sleep.
    pub main_or_longest: Option<usize>,
    /// The places of the shorter sleeps that begin or end within two hours of the night.
    pub adjoining: Vec<usize>,
    /// Whether any sleep would have been counted twice.
    pub has_overlap: bool,
    /// Nights and naps together. Nothing if none was measured, or if the length of a long sleep is
    /// unknown.
    pub total_seconds: Option<f64>,
}

/// From going to bed to getting up, in Unix seconds.
#[derive(Clone, Copy)]
struct Span {
    start: i64,
    end: i64,
}

impl Span {
    fn of(period: &SleepPeriod) -> Option<Self> {
        let (start, end) = period.bedtimes()?;
        (start < end).then(|| Self {
            start: start.as_second(),
            end: end.as_second(),
        })
    }

    fn is_near(self, other: Self) -> bool {
        (self.start - other.end).max(other.start - self.end) < LONGEST_BREAK_SECONDS
    }

    fn hull(self, other: Self) -> Self {
        Self {
            start: self.start.min(other.start),
            end: self.end.max(other.end),
        }
    }
}

/// The time that has been counted, as spans that are in order and do not overlap.
#[derive(Default)]
struct Counted(Vec<Span>);

impl Counted {
    fn touched(&self, span: Span) -> Range<usize> {
        self.0.partition_point(|own| own.end <= span.start)
            ..self.0.partition_point(|own| own.start < span.end)
    }

    fn seconds_of(&self, span: Span) -> i64 {
        self.0[self.touched(span)]
            .iter()
            .map(|own| own.end.min(span.end) - own.start.max(span.start))
            .sum()
    }

    /// Counts what is left of `span`, and gives that as a share of it.
    fn take_share(&mut self, span: Span) -> f64 {
        let shared = self.seconds_of(span);
        let own = span.end - span.start - shared;
        if own < shared.min(LEAST_OWN_SECONDS) {
            return 0.0;
        }
        self.add(span);
        own as f64 / (own + shared) as f64
    }

    fn add(&mut self, span: Span) {
        let touched = self.touched(span);
        let joined = self.0[touched.clone()]
            .iter()
            .copied()
            .fold(span, Span::hull);
        self.0.splice(touched, [joined]);
    }
}

impl SleepAccount {
    pub fn new(day: &SleepDay) -> Self {
        let periods = &day.periods;
        let all = Vec::from_iter(day.before.iter().chain(periods).chain(&day.after));
        let own = day.before.len()..day.before.len() + periods.len();
        let spans = Vec::from_iter(all.iter().map(|period| Span::of(period)));
        let mut account = Self {
            shares: vec![0.0; periods.len()],
            ..Self::default()
        };
        let of_other_days = account.share_out(&all, &spans, own.clone());
        account.find_night(periods, &spans[own], &of_other_days);
        account.main = longest(periods, account.night.iter().copied());
        let standing = (0..periods.len())
            .filter(|place| periods[*place].stands() && !of_other_days.contains(place));
        account.main_or_longest = account.main.or_else(|| longest(periods, standing));

        let counted = || {
            periods
                .iter()
                .zip(&account.shares)
                .filter(|(_, share)| **share > 0.0)
        };
        if counted().all(|(period, _)| period.seconds_asleep().is_some() || !period.is_long_sleep())
        {
            let seconds =
                counted().filter_map(|(period, share)| Some(period.seconds_asleep()? * share));
            account.total_seconds = seconds.reduce(|a, b| a + b);
        }
        account
    }

    /// Long sleeps come first, and longer ones before shorter. Each counts for the time that is
    /// left.
    ///
    /// The day's periods are those at `own` in `all`. It gives the places of those that mostly
    /// repeat another day's.
    fn share_out(
        &mut self,
        all: &[&SleepPeriod],
        spans: &[Option<Span>],
        own: Range<usize>,
    ) -> Vec<usize> {
        let mut order: Vec<usize> = (0..all.len())
            .filter(|index| all[*index].counts_as_sleep())
            .collect();
        order.sort_by_key(|index| Reverse((all[*index].is_long_sleep(), all[*index].length())));
        let mut counted = Counted::default();
        let mut counted_on_other_days = Counted::default();
        let mut lengths = BTreeSet::new();
        let mut of_other_days = Vec::new();
        for index in order {
            if !own.contains(&index) {
                if let Some(span) = spans[index].filter(|span| counted.take_share(*span) > 0.0) {
                    counted_on_other_days.add(span);
                }
                continue;
            }
            let place = index - own.start;
            let is_new_length = lengths.insert((all[index].is_long_sleep(), all[index].length()));
            // Without times, only its length can show that a sleep is listed twice.
            self.shares[place] =
                spans[index].map_or(f64::from(is_new_length), |span| counted.take_share(span));
            self.has_overlap |= self.shares[place] < 1.0;
            if spans[index].is_some_and(|span| {
                2 * counted_on_other_days.seconds_of(span) > span.end - span.start
            }) {
                of_other_days.push(place);
            }
        }
        of_other_days
    }

    /// Of the runs of long sleeps with only short breaks, the night is the one with the most sleep.
    fn find_night(
        &mut self,
        periods: &[SleepPeriod],
        spans: &[Option<Span>],
        of_other_days: &[usize],
    ) {
        let counted = (0..periods.len())
            .filter(|place| self.shares[*place] > 0.0 && !of_other_days.contains(place));
        let (mut long, short): (Vec<usize>, Vec<usize>) =
            counted.partition(|place| periods[*place].is_long_sleep());
        long.sort_by_key(|place| spans[*place].map(|span| span.start));
        let mut runs: Vec<(Option<Span>, Vec<usize>)> = Vec::new();
        for place in long {
            match (runs.last_mut(), spans[place]) {
                (Some((Some(run), parts)), Some(span)) if run.is_near(span) => {
                    *run = run.hull(span);
                    parts.push(place);
                }
                _ => runs.push((spans[place], vec![place])),
            }
        }
        let length = |parts: &[usize]| {
            parts
                .iter()
                .fold((0_i64, 0_i64), |(asleep, in_bed), place| {
                    let (own_asleep, own_in_bed) = periods[*place].length();
                    (
                        asleep.saturating_add((own_asleep as f64 * self.shares[*place]) as i64),
                        in_bed.saturating_add(own_in_bed),
                    )
                })
        };
        // Reversed so that the earlier of two equals wins.
        let Some((night, parts)) = runs
            .into_iter()
            .rev()
            .max_by_key(|(_, parts)| length(parts))
        else {
            return;
        };
        let adjoins = |place: &usize| {
            let seconds =
                periods[*place].seconds_asleep().unwrap_or_default() * self.shares[*place];
            seconds >= LEAST_NAMED_SECONDS
                && night
                    .zip(spans[*place])
                    .is_some_and(|(night, span)| night.is_near(span))
        };
        self.adjoining = short.into_iter().filter(adjoins).collect();
        self.night = parts;
    }
}

/// Of two equals, the earlier.
fn longest(
    periods: &[SleepPeriod],
    places: impl DoubleEndedIterator<Item = usize>,
) -> Option<usize> {
    places.rev().max_by_key(|place| periods[*place].length())
}

#[cfg(test)]
mod tests {
    use rand::{RngExt, SeedableRng};

    use super::*;

    const LONG: &str = "long_sleep";

    /// Each period is a type and its minutes from midnight, and is asleep throughout.
    fn sleeps(periods: &[(&str, i64, i64)]) -> Vec<SleepPeriod> {
        let time = |minutes: i64| {
            Some(
                jiff::Timestamp::from_second(1_770_000_000 + 60 * minutes)
                    .unwrap()
                    .to_string(),
            )
        };
        let period = |(kind, start, end): &(&str, i64, i64)| {
            let document = serde_json::json!({
                "type": kind,
                "bedtime_start": time(*start),
                "bedtime_end": time(*end),
                "total_sleep_duration": 60 * (end - start),
            });
            SleepPeriod::read(&document.to_string()).unwrap()
        };
        periods.iter().map(period).collect()
    }

    fn account(periods: &[(&str, i64, i64)]) -> SleepAccount {
        SleepAccount::new(&SleepDay {
            periods: sleeps(periods),
            ..SleepDay::default()
        })
    }

    #[test]
    fn time_that_two_days_share_counts_once() {
        let both = |first: &[(&str, i64, i64)], second: &[(&str, i64, i64)]| {
            let days = [
                SleepDay {
                    before: Vec::new(),
                    periods: sleeps(first),
                    after: sleeps(second),
                },
                SleepDay {
                    before: sleeps(first),
                    periods: sleeps(second),
                    after: Vec::new(),
                },
            ];
            days.map(|day| SleepAccount::new(&day))
                .map(|day| (day.main, day.total_seconds.map(|seconds| seconds / 60.0)))
        };
        assert_eq!(
            both(&[(LONG, 0, 480)], &[(LONG, 0, 480)]),
            [(Some(0), Some(480.0)), (None, None)]
        );
        assert_eq!(
            both(&[(LONG, 0, 480)], &[(LONG, 90, 570)]),
            [(Some(0), Some(480.0)), (None, Some(90.0))]
        );
        assert_eq!(
            both(&[(LONG, 0, 480)], &[(LONG, 360, 840)]),
            [(Some(0), Some(480.0)), (Some(0), Some(360.0))]
        );
        assert_eq!(
            both(&[("sleep", 10, 40)], &[(LONG, 0, 480)]),
            [(None, None), (Some(0), Some(480.0))]
        );
    }

    #[track_caller]
    fn check(periods: &[(&str, i64, i64)], night: &[usize], minutes: f64, has_overlap: bool) {
        let account = account(periods);
        let found = (account.total_seconds.unwrap() / 60.0).round();
        assert_eq!(
            (&account.night[..], found, account.has_overlap),
            (night, minutes, has_overlap)
        );
    }

    #[test]
    fn time_that_two_periods_share_counts_once() {
        check(&[(LONG, 0, 420), (LONG, 0, 420)], &[0], 420.0, true);
        check(&[(LONG, 0, 420), (LONG, 1, 430)], &[1], 429.0, true);
        check(&[(LONG, 0, 420), ("sleep", 60, 100)], &[0], 420.0, true);
        check(&[(LONG, 0, 420), ("sleep", 410, 470)], &[0], 470.0, true);
        check(&[(LONG, 0, 420), (LONG, 200, 560)], &[0, 1], 560.0, true);
        check(&[("sleep", 800, 840), ("sleep", 800, 840)], &[], 40.0, true);
        check(
            &[(LONG, 0, 420), ("deleted", 0, 500), ("sleep", 420, 440)],
            &[0],
            440.0,
            false,
        );
    }

    #[test]
    fn long_sleeps_under_two_hours_apart_are_one_night() {
        check(&[(LONG, 0, 200), (LONG, 319, 540)], &[0, 1], 421.0, false);
        check(&[(LONG, 0, 200), (LONG, 320, 540)], &[1], 420.0, false);
        check(
            &[(LONG, 0, 190), (LONG, 220, 410), (LONG, 780, 1020)],
            &[0, 1],
            620.0,
            false,
        );
        assert_eq!(
            account(&[
                ("sleep", -90, -80),
                (LONG, 0, 200),
                ("sleep", 260, 400),
                ("sleep", 800, 860)
            ])
            .adjoining,
            [2]
        );
    }

    #[test]
    fn no_day_holds_more_sleep_than_time_or_less_than_its_longest_sleep() {
        let mut random = rand_pcg::Pcg64::seed_from_u64(16);
        for _ in 0..2000 {
            let mut period = || {
                let (start, length) = (random.random_range(0..900), random.random_range(1..540));
                (
                    if length < 180 { "sleep" } else { LONG },
                    start,
                    start + length,
                )
            };
            let periods = [period(), period(), period(), period()];
            let in_bed = (0..1440).filter(|minute| {
                periods
                    .iter()
                    .any(|(_, start, end)| (start..end).contains(&minute))
            });
            let longest = periods
                .iter()
                .map(|(_, start, end)| end - start)
                .max()
                .unwrap();
            let minutes = (account(&periods).total_seconds.unwrap() / 60.0).round() as i64;
            assert!(
                (longest..=in_bed.count() as i64).contains(&minutes),
                "{periods:?}"
            );
        }
    }
}
