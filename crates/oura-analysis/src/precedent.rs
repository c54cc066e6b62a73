//! How unusual a difference between two periods is for one owner. It describes, and is no test.

use jiff::civil::Date;
use oura_core::{Days, days_between};

use crate::metric::Metric;
use crate::series::Series;

const FURTHEST_DAYS: i64 = 3 * 365;
/// Pairs that end later than this are mostly the same days as the one in question.
const NEAREST_DAYS: i64 = 28;
const LEAST_HISTORY_DAYS: usize = 200;
const LEAST_PAIRS: usize = 28;

/// The same two periods, moved back a day at a time.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Precedent {
    /// The share of the earlier pairs whose means were at least as far apart, either way.
    pub percent_as_large: f64,
    /// The later period of the latest such pair that was over before the one in question began.
    pub last_as_large: Option<Days>,
    /// From the first value that was looked at to the end of the later period.
    pub history: Days,
}

impl Precedent {
    pub fn reads(range: Days, baseline: Days) -> Days {
        range.hull(baseline).widened(FURTHEST_DAYS, 0)
    }

    /// Nothing, without enough history. A period counts if half of its days have a value, or any
    /// of them for a metric that is not daily.
    pub fn new(metric: &Metric, series: &Series, range: Days, baseline: Days) -> Option<Self> {
        let read = Self::reads(range, baseline);
        let history = series.extent(read)?;
        if (history.count() as usize) < LEAST_HISTORY_DAYS {
            return None;
        }
        let own = (series.mean(range)? - series.mean(baseline)?).abs();
        let totals = RunningTotals::new(series, read);
        let range_places = totals.places(range);
        let baseline_places = totals.places(baseline);
        let mut pairs = 0;
        let mut as_large = Vec::new();
        for back in NEAREST_DAYS..=FURTHEST_DAYS {
            let mean =
                |places: [i64; 2]| totals.mean(places.map(|place| place - back), metric.is_daily());
            if let Some((inside, outside)) = mean(range_places).zip(mean(baseline_places)) {
                pairs += 1;
                if (inside - outside).abs() >= own - 1e-9 {
                    as_large.push(back);
                }
            }
        }
        let later = if range.last > baseline.last {
            range
        } else {
            baseline
        };
        let last_back = as_large.iter().find(|back| **back >= later.count());
        (pairs >= LEAST_PAIRS).then(|| Self {
            percent_as_large: 100.0 * as_large.len() as f64 / pairs as f64,
            last_as_large: last_back.map(|back| later.widened(*back, -back)),
            history: Days {
                last: later.last,
                ..history
            },
        })
    }
}

/// The sum and the count of the values before each day, so that any period's mean is one step.
struct RunningTotals {
    first: Date,
    before: Vec<(f64, i64)>,
}

impl RunningTotals {
    fn new(series: &Series, days: Days) -> Self {
        let mut before = vec![(0.0, 0)];
        let mut sum = 0.0;
        let mut count = 0;
        for value in series.on(days.iter()) {
            sum += value.unwrap_or(0.0);
            count += i64::from(value.is_some());
            before.push((sum, count));
        }
        Self {
            first: days.first,
            before,
        }
    }

    /// Of its first day, and of the day after its last.
    fn places(&self, days: Days) -> [i64; 2] {
        let start = days_between(self.first, days.first);
        [start, start + days.count()]
    }

    fn mean(&self, [start, end]: [i64; 2], needs_half: bool) -> Option<f64> {
        let before = self.before.get(usize::try_from(start).ok()?)?;
        let after = self.before.get(usize::try_from(end).ok()?)?;
        let count = after.1 - before.1;
        let is_enough = count > 0 && (!needs_half || 2 * count >= end - start);
        is_enough.then(|| (after.0 - before.0) / count as f64)
    }
}

#[cfg(test)]
mod tests {
    use jiff::civil::date;
    use oura_core::shift;

    use super::*;
    use crate::metric::HRV;

    const LAST: Date = date(2026, 6, 14);

    /// Of the last fortnight against the one before. `value` takes the days before the last.
    fn precedent(days: i64, value: impl Fn(i64) -> f64) -> Option<Precedent> {
        let series = (0..days)
            .map(|back| (shift(LAST, -back), value(back)))
            .collect();
        Precedent::new(
            &HRV,
            &series,
            Days::ending(LAST, 14),
            Days::ending(shift(LAST, -14), 14),
        )
    }

    #[test]
    fn a_change_that_never_happened_before_has_no_precedent() {
        let step = |back| if back < 14 { 40.0 } else { 50.0 };
        let found = precedent(400, step).unwrap();
        assert_eq!((found.percent_as_large, found.last_as_large), (0.0, None));
        assert_eq!(precedent(199, step), None);
    }

    #[test]
    fn an_earlier_change_of_that_size_is_counted_and_dated() {
        let found = precedent(400, |back| match back {
            ..14 => 40.0,
            14..114 => 50.0,
            _ => 60.0,
        })
        .unwrap();
        assert_eq!(
            found.last_as_large,
            Some(Days::ending(shift(LAST, -100), 14))
        );
        // The pairs end from 28 to 379 days back, where half of the earlier fortnight is recorded.
        assert_eq!(found.percent_as_large, 100.0 / 352.0);
    }
}
