//! One period against another.

use crate::stats::{Fit, column, mean, weekday_columns};
use crate::{Days, Estimate, Finding, Point, Series, Shortfall, Wanted};

/// A few weeks say little about how far a wearer drifts by chance, so the noise is also learnt from earlier days.
pub(crate) const EARLIER_DAYS: i64 = 180;
const LEAST_IN_EACH: usize = 3;
const LEAST_IN_ALL: usize = 14;

#[derive(Clone, Copy, Debug)]
pub struct Comparison {
    /// `mean` less `baseline_mean`.
    pub finding: Finding,
    pub n_range: usize,
    pub n_baseline: usize,
    pub mean: Option<f64>,
    pub baseline_mean: Option<f64>,
}

impl Comparison {
    /// The days that a comparison of these two learns from.
    pub fn reads(range: Days, baseline: Days) -> Days {
        range.hull(baseline).widened(EARLIER_DAYS, 0)
    }

    /// The two must not overlap.
    pub fn new(series: &Series, range: Days, baseline: Days) -> Self {
        let (inside, outside) = (series.values(range), series.values(baseline));
        let finding = Finding { n: inside.len() + outside.len(), estimate: difference(series, range, baseline) };
        Self {
            finding,
            n_range: inside.len(),
            n_baseline: outside.len(),
            mean: mean(&inside),
            baseline_mean: mean(&outside),
        }
    }
}

fn difference(series: &Series, range: Days, baseline: Days) -> Result<Estimate, Shortfall> {
    let (inside, outside) = (series.values(range), series.values(baseline));
    let points: Vec<Point> = series.points(Comparison::reads(range, baseline)).collect();
    Shortfall::unless_enough(inside.len(), LEAST_IN_EACH, Wanted::InRange)?;
    Shortfall::unless_enough(outside.len(), LEAST_IN_EACH, Wanted::InBaseline)?;
    Shortfall::unless_enough(points.len(), LEAST_IN_ALL, Wanted::Any)?;
    Shortfall::unless_varied(&[&inside[..], &outside].concat())?;

    let weights = column(&points, |day| {
        f64::from(range.contains(day)) / inside.len() as f64 - f64::from(baseline.contains(day)) / outside.len() as f64
    });
    let sum = |values: &[f64]| weights.iter().zip(values).map(|(weight, value)| weight * value).sum::<f64>();
    let mut controls = weekday_columns(&points);
    let weekday_shares: Vec<f64> = controls.iter().map(|weekday| sum(weekday)).collect();
    if points.len() > inside.len() + outside.len() {
        controls.push(column(&points, |day| f64::from(range.contains(day) || baseline.contains(day))));
    }
    let fit = Fit::new(&points, controls, column(&points, |day| range.contains(day).into())).ok_or(Shortfall::UNFIT)?;
    // The estimate stays the plain difference, which anyone can check. More weekends in one period widen its interval.
    let bias = weekday_shares.iter().enumerate().map(|(index, share)| share * fit.coefficient(index)).sum();
    let estimate = sum(&points.iter().map(|(_, value)| *value).collect::<Vec<_>>());
    fit.weighted_sum(estimate, &weights, bias).map(Estimate::from).ok_or(Shortfall::UNFIT)
}
