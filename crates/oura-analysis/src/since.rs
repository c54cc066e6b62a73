//! What followed a date on which something began: a drug, a habit or a change in life.
//!
//! A change can come at once or build up, and no one test sees both. So there are two, which are
//! judged together.
//!
//! - The step: The coefficient of a step at the date, over the 120 days before and all days since.
//!   Learnt from those days.
//! - The latest: The mean of the four weeks up to the last value, less that of the 120 days before.
//!   Learnt only from the 240 days before the date. Otherwise a change would widen its own
//!   interval, and the level would swallow a slow climb.
//!
//! From 90 days on, each test is also fitted to the means of blocks, and takes the wider interval.
//! So is the latest of a smooth metric from the start. People often start something after a bad
//! stretch. That stretch stays in, because the wandering level expects the rebound from it.
//! Anything else that began on the date looks the same.

use jiff::civil::Date;
use oura_core::{Days, shift};

use crate::stats::{Blocks, Fit, column, mean, weekday_columns, widening_for, wider};
use crate::{Estimate, Finding, Point, Series, Shortfall, Verdict, Wanted};

const LEAST_BEFORE: usize = 21;
const LEAST_SINCE: usize = 14;
const LATEST_DAYS: i64 = 28;
const LEAST_LATEST: usize = 7;
/// How far back the noise is learnt for the latest weeks.
const LEARNING_DAYS: i64 = 240;
/// After so many days, drift over months counts too. In the wearer's own records, it always does.
const LONG_DAYS: i64 = 90;

/// ```
/// use jiff::civil::date;
/// use oura_analysis::{Series, Since, Verdict};
/// use oura_core::Days;
///
/// let (began, last) = (date(2026, 5, 1), date(2026, 6, 14));
/// let before = Since::days_before(began);
/// let pulse = |(day, index): (_, u32)| (day, f64::from(55 + index * index % 5 + if day > began { 6 } else { 0 }));
/// let series: Series = Since::reads(before, last).iter().zip(0..).map(pulse).collect();
/// assert_eq!(Since::new(&series, before, last).verdict(), Verdict::Up);
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Since {
    /// The change at the date, allowing for weekdays and drift.
    pub step: Finding,
    /// `mean_latest` less `mean_before`.
    pub latest: Finding,
    /// The four weeks that end on the last value, or all the days since if those are fewer.
    pub latest_days: Days,
    pub n_before: usize,
    pub n_since: usize,
    pub mean_before: Option<f64>,
    pub mean_since: Option<f64>,
    pub mean_latest: Option<f64>,
}

impl Since {
    /// The days that count as before `date`. The night that ends on its morning is the last of
    /// them.
    pub fn days_before(date: Date) -> Days {
        Days::ending(date, 120)
    }

    /// The days that it learns from.
    pub fn reads(before: Days, last: Date) -> Days {
        Days {
            last,
            ..before.hull(Days::ending(before.last, LEARNING_DAYS))
        }
    }

    /// Sets the days after `before`, up to `last`, against it.
    pub fn new(series: &Series, before: Days, last: Date) -> Self {
        let asked = Days {
            first: shift(before.last, 1),
            last,
        };
        let since = Days {
            last: series.extent(asked).map_or(last, |days| days.last),
            ..asked
        };
        let latest_days = Days::ending(since.last, LATEST_DAYS).overlap(since);
        let [earlier, later, latest] = [before, since, latest_days].map(|days| series.values(days));
        let is_long = since.count() >= LONG_DAYS || series.is_supplied;
        let enough = || {
            Shortfall::unless_enough(earlier.len(), LEAST_BEFORE, Wanted::InBaseline)?;
            Shortfall::unless_enough(later.len(), LEAST_SINCE, Wanted::InRange)?;
            Shortfall::unless_varied(series, &[&earlier[..], &later].concat())
        };
        let step_estimate =
            enough().and_then(|()| step(series, before, since, is_long).ok_or(Shortfall::UNFIT));
        let latest_estimate = enough().and_then(|()| {
            Shortfall::unless_enough(latest.len(), LEAST_LATEST, Wanted::InRange)?;
            Shortfall::unless_varied(series, &earlier)?;
            latest_less_before(series, before, latest_days, is_long).ok_or(Shortfall::UNFIT)
        });
        Self {
            step: Finding {
                n: earlier.len() + later.len(),
                estimate: step_estimate,
            },
            latest: Finding {
                n: earlier.len() + latest.len(),
                estimate: latest_estimate,
            },
            latest_days,
            n_before: earlier.len(),
            n_since: later.len(),
            mean_before: mean(&earlier),
            mean_since: mean(&later),
            mean_latest: mean(&latest),
        }
    }

    /// Both tests, for [`judge_together`](crate::judge_together).
    pub fn findings(&mut self) -> [&mut Finding; 2] {
        [&mut self.step, &mut self.latest]
    }

    /// The test with the stronger evidence.
    pub fn stronger(&self) -> Finding {
        let p_value = |finding: &Finding| {
            finding
                .estimate
                .map_or(f64::INFINITY, |estimate| estimate.p_value)
        };
        if p_value(&self.latest) < p_value(&self.step) {
            self.latest
        } else {
            self.step
        }
    }

    /// Up or down if either test says so.
    pub fn verdict(&self) -> Verdict {
        self.stronger().verdict()
    }
}

/// A bad stretch just before the date stays in. The wandering level expects the rebound from it.
fn step(series: &Series, before: Days, since: Days, is_long: bool) -> Option<Estimate> {
    let points: Vec<Point> = series.points(before.hull(since)).collect();
    let regressor = column(&points, |day| since.contains(day).into());
    let daily = Fit::new(&points, weekday_columns(&points), regressor.clone())?.effect()?;
    let by_blocks = || {
        Blocks::new(&points, series.is_supplied)?
            .fit(&[], Some(&regressor))?
            .effect()?
            .moved_to(daily.centre())
    };
    let coarse = if is_long { by_blocks() } else { None };
    Some(wider(daily, coarse))
}

/// The noise is learnt only from before the date. Otherwise a change would widen its own interval,
/// and the level would swallow a slow climb.
fn latest_less_before(
    series: &Series,
    before: Days,
    latest: Days,
    is_long: bool,
) -> Option<Estimate> {
    let learnt: Vec<Point> = series.points(Since::reads(before, before.last)).collect();
    let points: Vec<Point> = series.points(before).chain(series.points(latest)).collect();
    let counts = [before, latest].map(|days| series.points(days).count() as f64);
    let weights = column(&points, |day| {
        if latest.contains(day) {
            1.0 / counts[1]
        } else {
            -1.0 / counts[0]
        }
    });
    let estimate = points
        .iter()
        .zip(&weights)
        .map(|((_, value), weight)| value * weight)
        .sum();

    let fit = Fit::with_regressors(&learnt, weekday_columns(&learnt), Vec::new())?;
    let mut weekdays = Vec::from_iter(
        learnt
            .iter()
            .map(|(day, _)| day.weekday().to_monday_zero_offset()),
    );
    weekdays.sort_unstable();
    weekdays.dedup();
    let weekday_mean = |day: Date| {
        weekdays
            .binary_search(&day.weekday().to_monday_zero_offset())
            .map(|index| fit.mean_coefficient(index))
    };
    let bias = points
        .iter()
        .zip(&weights)
        .map(|((day, _), weight)| weight * weekday_mean(*day).unwrap_or(0.0))
        .sum();

    let widening = widening_for(&learnt);
    let weights: Vec<f64> = weights.iter().map(|weight| weight * widening).collect();
    let daily = fit.weighted_sum_of(&points, estimate, &weights, bias)?;
    let by_blocks = || {
        let blocks = Blocks::new(&learnt, series.is_supplied)?;
        let compared = blocks.of_others(&points);
        blocks.fit(&[], None)?.weighted_sum_of(
            &compared.as_points(),
            estimate,
            &compared.sums(&weights),
            bias,
        )
    };
    Some(wider(
        daily,
        if is_long || widening > 1.0 {
            by_blocks()
        } else {
            None
        },
    ))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::stats::vectors::{assert_estimate, day, series};

    #[test]
    fn a_step_of_four_gives_the_known_estimates() {
        let stepped = series(|index| 4.0 * f64::from(index >= 56));
        let since = Since::new(&stepped, Since::days_before(day(55)), day(83));
        assert_estimate(&since.step, [3.555, 0.738, 6.770]);
        assert_estimate(&since.latest, [3.286, 1.043, 5.528]);
    }

    #[test]
    fn it_takes_two_weeks_since_and_three_before() {
        let lack = |date, last| {
            Since::new(&series(|_| 0.0), Since::days_before(day(date)), day(last))
                .step
                .estimate
        };
        assert_eq!(
            lack(55, 65),
            Err(Shortfall::Few {
                of: Wanted::InRange,
                more: 4
            })
        );
        assert_eq!(
            lack(10, 83),
            Err(Shortfall::Few {
                of: Wanted::InBaseline,
                more: 10
            })
        );
    }
}
