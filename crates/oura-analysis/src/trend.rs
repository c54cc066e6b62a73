//! A metric's steady change over a range.

use jiff::civil::Date;
use oura_core::{Days, days_between, shift};

use crate::comparison::EARLIER_DAYS;
use crate::stats::{Basis, Contrast, column, mean};
use crate::{
    ChangePoint, Estimate, Finding, Point, Series, Shortfall, Spread, Wanted, change_points,
};

const LEAST_VALUES: usize = 14;
/// A range this long shows its own noise well enough.
const SELF_SUFFICIENT_DAYS: i64 = 360;
const PER_DAYS: f64 = 30.0;

#[derive(Clone, Debug)]
pub struct Trend {
    /// The change in 30 days.
    pub finding: Finding,
    /// The fitted line on the first and the last day that has a value.
    pub line: Option<[Point; 2]>,
    /// Whether the line ends beyond every value, as it can where the change was not steady. Its
    /// ends then mean nothing.
    pub overshoots: bool,
    pub change_points: Vec<ChangePoint>,
    pub fifths: Option<Fifths>,
}

impl Trend {
    /// The days that a trend over `range` learns from.
    pub fn reads(range: Days) -> Days {
        range.widened(
            if range.count() < SELF_SUFFICIENT_DAYS {
                EARLIER_DAYS
            } else {
                0
            },
            0,
        )
    }

    /// The readings may jump on each of `new_equipment`, and that is no part of the trend.
    pub fn new(series: &Series, range: Days, new_equipment: &[Date]) -> Self {
        let points: Vec<Point> = series.points(range).collect();
        let finding = Finding {
            n: points.len(),
            estimate: slope(series, range, new_equipment),
        };
        let line = finding
            .estimate
            .ok()
            .and_then(|slope| line(&points, slope.value));
        let seen =
            Spread::of(&series.values(range)).map(|spread| spread.min - 1e-6..=spread.max + 1e-6);
        let overshoots = line
            .zip(seen)
            .is_some_and(|(line, seen)| line.iter().any(|(_, end)| !seen.contains(end)));
        // A chance cluster of a rare event looks just like a shift.
        let change_points = if series.is_event {
            Vec::new()
        } else {
            change_points(&points)
        };
        Self {
            finding,
            line,
            overshoots,
            change_points,
            fifths: Fifths::new(series, range),
        }
    }

    /// The slope and its interval, over all the days from the first value to the last.
    pub fn change(&self) -> Option<Estimate> {
        let (mut estimate, [start, end]) = (self.finding.estimate.ok()?, self.line?);
        let periods = days_between(start.0, end.0) as f64 / PER_DAYS;
        estimate.value *= periods;
        estimate.interval = estimate.interval.map(|end| end * periods);
        Some(estimate)
    }
}

/// The recorded means of the first and the last fifth of a range.
#[derive(Clone, Copy, Debug)]
pub struct Fifths {
    /// The range, less any long stretch without a value at either end.
    pub span: Days,
    /// The days in each fifth.
    pub length: i64,
    pub first_mean: f64,
    pub last_mean: f64,
}

impl Fifths {
    /// Nothing, without values on two days.
    fn new(series: &Series, range: Days) -> Option<Self> {
        let recorded = series.extent(range).filter(|days| days.count() > 1)?;
        let slack = (recorded.count() / 10).min(14);
        let span = Days {
            first: if days_between(range.first, recorded.first) > slack {
                recorded.first
            } else {
                range.first
            },
            last: if days_between(recorded.last, range.last) > slack {
                recorded.last
            } else {
                range.last
            },
        };
        let length = (span.count() / 5).max(1);
        let first_mean = series.mean(Days {
            last: shift(span.first, length - 1),
            ..span
        })?;
        Some(Self {
            span,
            length,
            first_mean,
            last_mean: series.mean(Days::ending(span.last, length))?,
        })
    }
}

fn line(points: &[Point], slope: f64) -> Option<[Point; 2]> {
    let (first, last) = (points.first()?.0, points.last()?.0);
    let rise = |day| slope * days_between(first, day) as f64 / PER_DAYS;
    let start = mean(
        &points
            .iter()
            .map(|(day, value)| value - rise(*day))
            .collect::<Vec<_>>(),
    )?;
    Some([(first, start), (last, start + rise(last))])
}

/// The least-squares slope with a mean for each weekday, which is the line that the eye would draw.
fn slope(series: &Series, range: Days, new_equipment: &[Date]) -> Result<Estimate, Shortfall> {
    let values = series.values(range);
    Shortfall::unless_enough(values.len(), LEAST_VALUES, Wanted::InRange)?;
    Shortfall::unless_varied(series, &values)?;
    let points: Vec<Point> = series.points(Trend::reads(range)).collect();
    let earlier = points.len() - values.len();
    let time = |day| days_between(range.first, day).max(0) as f64 / PER_DAYS;

    let inside = &points[earlier..];
    let mut basis = Basis::of_weekdays(&Vec::from_iter(inside.iter().map(|(day, _)| *day)));
    let mut steps =
        Vec::from_iter((earlier > 0).then(|| column(&points, |day| range.contains(day).into())));
    for change in new_equipment {
        let step = column(&points, |day| (day >= *change).into());
        if basis.add(&step[earlier..]) {
            steps.push(step);
        }
    }
    let times = basis.residuals(&column(inside, time));
    let squares: f64 = times.iter().map(|time| time * time).sum();
    let weights: Vec<f64> = std::iter::repeat_n(0.0, earlier)
        .chain(times.iter().map(|time| time / squares))
        .collect();
    let tested = series.extent(range).unwrap_or(range);
    let contrast = Contrast {
        points: &points,
        weights: &weights,
        tested,
        steps,
        regressor: column(&points, time),
        is_supplied: series.is_supplied,
    };
    contrast.estimate().ok_or(Shortfall::UNFIT)
}
#[cfg(test)]
mod tests {
    use super::*;
    use crate::stats::vectors::{assert_estimate, day, nights, series};

    #[test]
    fn the_jump_of_a_new_ring_is_no_part_of_the_trend() {
        let jumping = series(|index| 5.0 * f64::from(index >= 42));
        assert_estimate(
            &Trend::new(&jumping, nights(), &[]).finding,
            [2.091, -2.145, 6.328],
        );
        assert_estimate(
            &Trend::new(&jumping, nights(), &[day(42)]).finding,
            [-1.898, -4.993, 1.198],
        );
    }
}
