//! One period against another.

use oura_core::Days;

use crate::stats::{Contrast, column, mean};
use crate::{Estimate, Finding, Point, Series, Shortfall, Wanted};

/// A few weeks say little about how far a wearer drifts by chance, so the noise is also learnt from
/// earlier days.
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
        let finding = Finding {
            n: inside.len() + outside.len(),
            estimate: difference(series, range, baseline),
        };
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
    Shortfall::unless_varied(series, &[&inside[..], &outside].concat())?;

    let weights = column(&points, |day| {
        f64::from(range.contains(day)) / inside.len() as f64
            - f64::from(baseline.contains(day)) / outside.len() as f64
    });
    let has_others = points.len() > inside.len() + outside.len();
    let step = has_others.then(|| {
        column(&points, |day| {
            f64::from(range.contains(day) || baseline.contains(day))
        })
    });
    let regressor = column(&points, |day| range.contains(day).into());
    let contrast = Contrast {
        points: &points,
        weights: &weights,
        tested: range.hull(baseline),
        steps: Vec::from_iter(step),
        regressor,
        is_supplied: series.is_supplied,
    };
    contrast.estimate().ok_or(Shortfall::UNFIT)
}
