//! Centres and spreads. Each is nothing for no values.

use statrs::statistics::{Data, OrderStatistics, Statistics};

use crate::Point;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Spread {
    pub mean: f64,
    /// Nothing for a single value.
    pub sd: Option<f64>,
    pub min: f64,
    pub max: f64,
}

impl Spread {
    pub fn of(values: &[f64]) -> Option<Self> {
        Some(Self {
            mean: mean(values)?,
            sd: (values.len() > 1).then(|| values.std_dev()),
            min: Statistics::min(values),
            max: Statistics::max(values),
        })
    }
}

pub(crate) fn mean(values: &[f64]) -> Option<f64> {
    (!values.is_empty()).then(|| values.iter().sum::<f64>() / values.len() as f64)
}

pub(crate) fn quantile(values: &[f64], share: f64) -> Option<f64> {
    (!values.is_empty()).then(|| Data::new(values.to_vec()).quantile(share))
}

pub(crate) fn median(values: &[f64]) -> Option<f64> {
    (!values.is_empty()).then(|| OrderStatistics::median(&mut Data::new(values.to_vec())))
}

/// The median distance from `centre`, scaled to equal the standard deviation of normal values.
pub(crate) fn robust_sd(values: &[f64], centre: f64) -> Option<f64> {
    Some(
        1.4826
            * median(
                &values
                    .iter()
                    .map(|value| (value - centre).abs())
                    .collect::<Vec<_>>(),
            )?,
    )
}

pub(crate) fn is_constant(values: &[f64]) -> bool {
    values.iter().all(|value| (value - values[0]).abs() < 1e-9)
}

/// Whether neighbouring values are far more alike than those a week apart, as in an estimate that
/// is averaged over weeks. A trend or a step in a noisy metric does not make it so.
pub(crate) fn is_smooth(points: &[Point]) -> bool {
    let apart = |lag: usize| {
        points
            .iter()
            .zip(points.iter().skip(lag))
            .map(|(a, b)| (a.1 - b.1).powi(2))
            .sum::<f64>()
    };
    apart(1) < 0.4 * apart(7)
}

/// Whether the values stray from their straight line mostly by slow drift, as body weight does.
pub(crate) fn is_drifting(points: &[Point]) -> bool {
    let Some((first, _)) = points.first().filter(|_| points.len() >= 14) else {
        return false;
    };
    let times = Vec::from_iter(
        points
            .iter()
            .map(|(day, _)| oura_core::days_between(*first, *day) as f64),
    );
    let values = less_weekday_means(points);
    let slope = (&times).covariance(&values) / (&times).variance();
    let residuals = Vec::from_iter(
        values
            .iter()
            .zip(&times)
            .map(|(value, time)| value - slope * time),
    );
    let steps = Vec::from_iter(residuals.windows(2).map(|pair| pair[1] - pair[0]));
    steps.variance() / 2.0 < 0.5 * residuals.variance()
}

/// Each value's distance from the mean of its weekday.
pub(crate) fn less_weekday_means(points: &[Point]) -> Vec<f64> {
    let weekday = |point: &Point| point.0.weekday().to_monday_zero_offset() as usize;
    let mut totals = [(0.0, 0.0); 7];
    for point in points {
        let (sum, count) = &mut totals[weekday(point)];
        (*sum, *count) = (*sum + point.1, *count + 1.0);
    }
    points
        .iter()
        .map(|point| point.1 - totals[weekday(point)].0 / totals[weekday(point)].1)
        .collect()
}
