//! The days that an export does not speak for, or speaks for only in part.

use std::collections::BTreeSet;

use jiff::civil::Date;
use oura_core::collection::{DAILY_ACTIVITY, DAILY_STRESS, REST_MODE_PERIOD, SLEEP};
use oura_core::{Collection, Days, days_between};
use oura_history::{LONGEST_GAP_DAYS, is_occasional};

use super::Export;

/// The files of one export begin and end a day or two apart.
const RAGGED_DAYS: i64 = 2;

/// What an export lacks of some days, in the routes that a call has read.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Limit {
    /// All of the days come after the export's end.
    AfterEnd,
    BeginsOn(Date),
    /// Routes, each with the days within the history that no export of it speaks for.
    Unknown(Vec<(&'static str, Vec<Days>)>),
    /// Routes whose files had not one row.
    NoRows(Vec<&'static str>),
    /// Days that had not ended when an export was made.
    Unfinished(Vec<Date>),
    /// Periods of rest mode are being listed, and one may have been on still.
    OpenRestMode,
    Trends {
        days: Vec<Date>,
        has_sleep: bool,
    },
}

fn holds(stretches: &[Days], day: Date) -> bool {
    stretches.iter().any(|days| days.contains(day))
}

impl Export {
    pub(super) fn limits(&self, range: Days) -> Vec<Limit> {
        let read = self.routes_read();
        let coverage = self.coverage();
        let mut limits = Vec::new();
        if range.first > self.reach().last {
            limits.push(Limit::AfterEnd);
        } else if range.first < self.span().first {
            limits.push(Limit::BeginsOn(self.span().first));
        }
        limits.extend(self.unknown_days(range));
        let bare = read.iter().filter(|each| coverage.records(each).is_none());
        let bare = Vec::from_iter(bare.map(|each| each.route));
        if !bare.is_empty() {
            limits.push(Limit::NoRows(bare));
        }
        let growing = read
            .iter()
            .filter(|each| [&DAILY_ACTIVITY, &DAILY_STRESS].contains(each));
        let unfinished = growing.flat_map(|each| coverage.unfinished(each));
        let unfinished = BTreeSet::from_iter(unfinished.filter(|day| range.contains(*day)));
        if !unfinished.is_empty() {
            limits.push(Limit::Unfinished(Vec::from_iter(unfinished)));
        }
        limits.extend(self.days_of_trends(range));
        if read == [&REST_MODE_PERIOD] {
            limits.push(Limit::OpenRestMode);
        }
        limits
    }

    fn unknown_days(&self, range: Days) -> Option<Limit> {
        let span = self.span();
        let ragged = if span.count() > 4 * RAGGED_DAYS {
            RAGGED_DAYS
        } else {
            0
        };
        let inside = range.overlap(span.widened(-ragged, -ragged));
        let uncovered = |collection: &&Collection| {
            let mut covered = self.coverage().covered(collection);
            // A daily file's short gaps are days without the ring, which the reply reports as such.
            if !is_occasional(collection) {
                let pairs = covered.windows(2).filter(|pair| {
                    days_between(pair[0].last, pair[1].first) <= LONGEST_GAP_DAYS + 1
                });
                let bridges: Vec<Days> = pairs.map(|pair| pair[0].hull(pair[1])).collect();
                covered = covered
                    .iter()
                    .map(|days| days.widened(RAGGED_DAYS, RAGGED_DAYS))
                    .chain(bridges)
                    .collect();
            }
            inside.iter().find(|day| !holds(&covered, *day))?;
            let exactly = if is_occasional(collection) {
                covered
            } else {
                self.coverage().covered(collection)
            };
            let runs = Days::runs(
                range
                    .overlap(span)
                    .iter()
                    .filter(|day| !holds(&exactly, *day)),
            );
            let longest = runs.iter().map(|run| run.count()).max()?;
            let telling = runs.into_iter().filter(|run| {
                is_occasional(collection) || run.count() >= longest.min(LONGEST_GAP_DAYS)
            });
            Some((collection.route, telling.collect()))
        };
        let unknown = Vec::from_iter(self.routes_read().iter().filter_map(uncovered));
        (!unknown.is_empty()).then_some(Limit::Unknown(unknown))
    }

    /// Whether any of `range` comes from a Trends file.
    fn is_of_trends(&self, collection: &Collection, range: Days) -> bool {
        self.coverage()
            .in_trends(collection)
            .iter()
            .any(|days| days.overlap(range).count() > 0)
    }

    fn days_of_trends(&self, range: Days) -> Option<Limit> {
        let read: Vec<_> = self
            .routes_read()
            .into_iter()
            .filter(|each| self.is_of_trends(each, range))
            .collect();
        let telling = read.iter().find(|each| ***each == SLEEP).or(read.first())?;
        let (hull, full) = (
            self.coverage()
                .in_trends(telling)
                .into_iter()
                .reduce(Days::hull)?,
            self.coverage().in_full(telling),
        );
        let days = hull.overlap(range).iter().filter(|day| !holds(&full, *day));
        Some(Limit::Trends {
            days: days.collect(),
            has_sleep: **telling == SLEEP,
        })
    }
}
