//! Tells a spell that ended from a lasting shift. Either can give a change point, but only one is
//! still there.
//!
//! A change point is the edge of a spell if the metric came back. The level on one side of it is
//! then near the median of the range, and the nine-day running median stays over halfway to the
//! other side for 10 to 120 days, with a week of data before and after. Other runs that go as far
//! are named with it, without a test of their own.

use jiff::civil::Date;
use oura_core::{Days, days_between, shift};

use crate::stats::median;
use crate::{ChangePoint, Series};

/// The days on either side whose median is a day's level.
const REACH_DAYS: i64 = 4;
/// A change point is dated to about this many days.
const NEAR_DAYS: i64 = 10;
const SHORTEST_DAYS: i64 = 10;
/// A level that held for longer is told as two shifts.
const LONGEST_DAYS: i64 = 120;

/// Weeks in which a metric was away from its usual level, and after which it came back.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Excursion {
    pub days: Days,
    pub mean: f64,
    /// The median of the whole range.
    pub usual: f64,
}

impl Excursion {
    /// Those that begin or end at one of `change_points`, and any others of their size, oldest
    /// first.
    pub fn all(series: &Series, range: Days, change_points: &[ChangePoint]) -> Vec<Self> {
        let mut all: Vec<Self> = Vec::new();
        for point in change_points {
            let alike = Self::of_the_size_of(point.date, series, range).unwrap_or_default();
            if alike.iter().any(|each| each.has_edge_at(point.date)) {
                let is_new = |each: &Self| {
                    all.iter()
                        .all(|known| known.days.overlap(each.days).count() == 0)
                };
                all.extend(Vec::from_iter(alike.into_iter().filter(is_new)));
            }
        }
        all.sort_by_key(|each| each.days.first);
        all
    }

    /// Whether a change point on `date` is its beginning or its end.
    pub fn has_edge_at(&self, date: Date) -> bool {
        [self.days.first, self.days.last]
            .iter()
            .any(|edge| days_between(*edge, date).abs() <= NEAR_DAYS)
    }

    /// The runs that go half as far from the usual level as the days on one side of `date` do.
    fn of_the_size_of(date: Date, series: &Series, range: Days) -> Option<Vec<Self>> {
        let (recorded, usual) = (series.extent(range)?, median(&series.values(range))?);
        let level = |days: Days| Some(median(&series.values(days.overlap(range)))? - usual);
        let before = level(Days::ending(shift(date, -1), 14))?;
        let after = level(Days::ending(shift(date, 13), 14))?;
        let (away, near) = if before.abs() > after.abs() {
            (before, after)
        } else {
            (after, before)
        };
        if near.abs() >= away.abs() / 2.0 {
            return None;
        }
        let is_away = |day: &Date| {
            level(Days::ending(*day, 1).widened(REACH_DAYS, REACH_DAYS))
                .is_some_and(|level| level / away > 0.5)
        };
        let days_away = Vec::from_iter(series.points(range).map(|(day, _)| day).filter(is_away));
        let mut excursions = Vec::new();
        for run in days_away.chunk_by(|a, b| days_between(*a, *b) <= REACH_DAYS) {
            let days = Days {
                first: run[0],
                last: run[run.len() - 1],
            };
            let mean = series.mean(days)?;
            let has_returned = [days.first, days.last]
                .iter()
                .all(|edge| recorded.widened(-7, -7).contains(*edge));
            if has_returned
                && (SHORTEST_DAYS..=LONGEST_DAYS).contains(&days.count())
                && (mean - usual) / away > 0.7
            {
                excursions.push(Self { days, mean, usual });
            }
        }
        Some(excursions)
    }
}
