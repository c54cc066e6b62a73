//! A signal of strain that has been out for a week or more, and the one date on which it began.
//!
//! A baseline follows strain that goes on for weeks. So a signal is also reported if its medians
//! over the last 7 and 21 days are both out against the year that ended six weeks ago, which takes
//! 90 nights. It is reported with a first night if, by the baseline from before that night, its
//! median is out over the seven or more nights since and over the last five. That night gives way
//! to a trend's change point near it, so that all tools have one date. A shift sets the status for
//! 28 days, and is a clause after that.

use jiff::civil::Date;
use oura_core::{Days, days_between};

use super::baseline::Baseline;
use super::ongoing::Ongoing;
use super::strain::SIGNALS;
use super::{HISTORY_DAYS, Recovery, in_phase};
use crate::change_points::{SHORTEST_STRETCH, change_points};
use crate::metric::Metric;
use crate::records::Records;
use crate::series::Series;
use crate::stats::median;

/// From this age on, a shift is the owner's new level, and no longer the state of a night.
const FRESH_DAYS: i64 = 28;
/// How far the first night that looks out can lie from the step that a trend finds.
const MOST_DAYS_FROM_STEP: i64 = 45;
/// A fresh shift may come on top of an older step, and so keeps close to its own date.
const MOST_DAYS_BEFORE_FRESH: i64 = 10;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct LastingShift {
    pub metric: &'static Metric,
    /// Nothing, where it came on too slowly to have a first night.
    pub since: Option<Date>,
    /// The medians since then and before.
    pub recent: f64,
    pub earlier: f64,
}

impl LastingShift {
    /// As of the night that ended on `day`, whose recovery is given.
    pub fn all(records: &Records, day: Date, recovery: &Recovery) -> Vec<Self> {
        let mut all = Vec::new();
        for (metric, direction) in SIGNALS {
            let series = in_phase(records, metric, day, recovery.cycle.as_ref());
            let over_the_year = recovery.strain.iter().flat_map(|strain| &strain.lasting);
            let found = match Ongoing::new(metric, direction, &series, day) {
                Some(ongoing) => Some(Self {
                    metric,
                    since: Some(ongoing.since),
                    recent: ongoing.recent,
                    earlier: ongoing.usual,
                }),
                None => over_the_year
                    .filter(|lasting| lasting.metric == metric)
                    .map(|lasting| Self {
                        metric,
                        since: None,
                        recent: lasting.recent,
                        earlier: lasting.earlier,
                    })
                    .next(),
            };
            if let Some(found) = found {
                let step = found.step(records, direction, day);
                all.push(
                    step.and_then(|step| found.dated(step, &series, day))
                        .unwrap_or(found),
                );
            }
        }
        all
    }

    /// Whether it decides the status of the night that ended on `day`.
    pub fn is_fresh(&self, day: Date) -> bool {
        self.since
            .is_none_or(|since| days_between(since, day) < FRESH_DAYS)
    }

    /// Its date among the change points that a trend over the past year has.
    fn step(&self, records: &Records, direction: f64, day: Date) -> Option<Date> {
        let year = Days::ending(day, HISTORY_DAYS);
        let mut points = change_points(&Vec::from_iter(
            self.metric.series(records, year).points(year),
        ));
        let least = (self.recent - self.earlier).abs() / 2.0;
        points.retain(|point| direction * (point.after - point.before) >= least);
        let Some(since) = self.since else {
            return points.last().map(|point| point.date);
        };
        // A change point leaves a whole stretch after it, and so would come too early.
        if self
            .metric
            .series(records, year)
            .values(Days {
                first: since,
                last: day,
            })
            .len()
            < SHORTEST_STRETCH
        {
            return None;
        }
        let before = if self.is_fresh(day) {
            MOST_DAYS_BEFORE_FRESH
        } else {
            MOST_DAYS_FROM_STEP
        };
        let near = Days::single(since).widened(before, MOST_DAYS_FROM_STEP);
        let dates = points
            .iter()
            .map(|point| point.date)
            .filter(|date| near.contains(*date));
        dates.min_by_key(|date| days_between(since, *date).abs())
    }

    fn dated(&self, since: Date, series: &Series, day: Date) -> Option<Self> {
        Some(Self {
            metric: self.metric,
            since: Some(since),
            recent: median(&series.values(Days {
                first: since,
                last: day,
            }))?,
            earlier: Baseline::before(self.metric, series, since)?.usual(),
        })
    }
}
