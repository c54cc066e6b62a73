//! The uncertainty of a comparison or a trend, with a second opinion where it spans months.

use oura_core::Days;

use super::{Blocks, Fit, weekday_columns, widening_for, wider};
use crate::{Estimate, Point};

/// Over fewer days, the daily model is well calibrated alone.
const LEAST_DAYS: i64 = 60;

/// An estimate that is a weighted sum of the values, and the model that is to judge it.
pub(crate) struct Contrast<'a> {
    pub points: &'a [Point],
    pub weights: &'a [f64],
    /// The days that it is about.
    pub tested: Days,
    /// Each is 1 for days that share a mean apart from the rest.
    pub steps: Vec<Vec<f64>>,
    pub regressor: Vec<f64>,
    /// Whether the values are the wearer's own record.
    pub is_supplied: bool,
}

impl Contrast<'_> {
    /// By days or by blocks, whichever gives the wider interval.
    pub fn estimate(&self) -> Option<Estimate> {
        let sum = |values: &[f64]| {
            self.weights
                .iter()
                .zip(values)
                .map(|(weight, value)| weight * value)
                .sum::<f64>()
        };
        let estimate = sum(&self
            .points
            .iter()
            .map(|(_, value)| *value)
            .collect::<Vec<_>>());
        let weekdays = weekday_columns(self.points);
        let shares: Vec<f64> = weekdays.iter().map(|weekday| sum(weekday)).collect();
        let fit = Fit::new(
            self.points,
            weekdays.into_iter().chain(self.steps.clone()).collect(),
            self.regressor.clone(),
        )?;
        // The estimate stays plain, so that anyone can check it. More weekends on one side widen
        // its interval.
        let bias = shares
            .iter()
            .enumerate()
            .map(|(index, share)| share * fit.mean_coefficient(index))
            .sum();
        let widening = widening_for(self.points);
        let weights: Vec<f64> = self
            .weights
            .iter()
            .map(|weight| weight * widening)
            .collect();
        let daily = fit.weighted_sum(estimate, &weights, bias)?;
        let by_blocks = || {
            let blocks = Blocks::new(self.points, self.is_supplied)?;
            let fit = blocks.fit(&self.steps, Some(&self.regressor))?;
            fit.weighted_sum(estimate, &blocks.sums(&weights), bias)
        };
        Some(wider(
            daily,
            if self.tested.count() >= LEAST_DAYS {
                by_blocks()
            } else {
                None
            },
        ))
    }
}
