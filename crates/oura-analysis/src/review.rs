//! How a period went: against the one before, the same days a year earlier, and all others of its
//! length.

use jiff::civil::Date;
use oura_core::{Days, days_between, shift};

use crate::{Comparison, Metric, Point, Series, usual_ranges};

#[derive(Clone, Debug)]
pub struct Review {
    /// Against [`Review::previous`].
    pub comparison: Comparison,
    pub year_before_mean: Option<f64>,
    /// Its place by mean, where 1 is the highest, and the number of periods. Nothing if it has too
    /// few values itself.
    pub rank: Option<(usize, usize)>,
    /// Of equal values, the first.
    pub highest: Option<Point>,
    pub lowest: Option<Point>,
    /// The days outside their usual range, the furthest first. Nothing if no day has such a range.
    pub unusual: Option<Vec<Point>>,
}

impl Review {
    /// As many days, just before.
    pub fn previous(range: Days) -> Days {
        Days::ending(shift(range.first, -1), range.count())
    }

    /// The same dates a year earlier. Nothing for a range of over a year, which would overlap them.
    pub fn year_before(range: Days) -> Option<Days> {
        let [first, last] =
            [range.first, range.last].map(|day| day.saturating_sub(jiff::Span::new().years(1)));
        (last < range.first).then_some(Days { first, last })
    }

    /// The period is ranked in `history`.
    pub fn new(metric: &Metric, series: &Series, range: Days, history: Days) -> Self {
        Self {
            comparison: Comparison::new(series, range, Self::previous(range)),
            year_before_mean: Self::year_before(range).and_then(|days| series.mean(days)),
            rank: rank(metric, series, range, history),
            highest: series
                .points(range)
                .reduce(|best, point| if point.1 > best.1 { point } else { best }),
            lowest: series
                .points(range)
                .reduce(|best, point| if point.1 < best.1 { point } else { best }),
            unusual: unusual(metric, series, range),
        }
    }
}

/// The periods lie end to end, before and after `range`. One counts if half of its days have a
/// value.
fn rank(metric: &Metric, series: &Series, range: Days, history: Days) -> Option<(usize, usize)> {
    let history = series.extent(history)?;
    let length = range.count();
    let mean = |days: Days| {
        let days = days.overlap(history);
        let is_enough = !metric.is_daily() || 2 * series.points(days).count() as i64 >= length;
        series.mean(days).filter(|_| is_enough)
    };
    let own = mean(range)?;
    let [first, last] =
        [history.first, history.last].map(|day| days_between(range.first, day).div_euclid(length));
    let means = Vec::from_iter(
        (first..=last).filter_map(|step| mean(range.widened(-step * length, step * length))),
    );
    Some((
        1 + means.iter().filter(|other| **other > own + 1e-9).count(),
        means.len(),
    ))
}

fn unusual(metric: &Metric, series: &Series, range: Days) -> Option<Vec<Point>> {
    let ranges = usual_ranges(metric, series, series.extent(range)?);
    if ranges.is_empty() {
        return None;
    }
    let mut outside = Vec::new();
    for (day, [low, high]) in ranges {
        if let Some(value) = series.get(day)
            && !(low..=high).contains(&value)
        {
            outside.push(((low - value).max(value - high) / (high - low), (day, value)));
        }
    }
    outside.sort_by(|a, b| b.0.total_cmp(&a.0));
    Some(outside.into_iter().map(|(_, point)| point).collect())
}

/// How often a goal was met. A day without a value meets none, and ends a streak.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Streaks {
    /// The days with a value.
    pub days: usize,
    pub days_met: usize,
    /// Of equal ones, the latest.
    pub longest: Option<Days>,
    /// The one that reaches the end of the range.
    pub current: Option<Days>,
}

impl Streaks {
    /// A range may end on `today`, whose value is often still to come. That alone ends no streak.
    pub fn new(series: &Series, range: Days, today: Date, is_met: impl Fn(f64) -> bool) -> Self {
        let streaks = Days::runs(
            series
                .points(range)
                .filter(|(_, value)| is_met(*value))
                .map(|(day, _)| day),
        );
        let is_awaited = range.last == today && series.get(today).is_none();
        let end = shift(range.last, -i64::from(is_awaited));
        Self {
            days: series.points(range).count(),
            days_met: streaks.iter().map(|streak| streak.count() as usize).sum(),
            longest: streaks.iter().copied().max_by_key(|streak| streak.count()),
            current: streaks.last().copied().filter(|streak| streak.last == end),
        }
    }
}
