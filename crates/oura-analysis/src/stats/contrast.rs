//! The uncertainty of a comparison or a trend, with a second opinion where it spans months.
//!
//! Fitted to days, the noise model learns mostly from what happens within weeks. Drift over many months can be far
//! larger than that suggests, and it is just what passes for a trend. Fitted to the means of blocks of days, the same
//! model sees nothing else.

use super::{Fit, is_smooth, less_weekday_means, weekday_columns};
use crate::{Days, Estimate, Point, days_between, shift};

const BLOCKS: i64 = 24;
/// From one block to the next. Higher ones would put most real trends down to drift.
const PERSISTENCE: &[f64] = &[0.3, 0.6, 0.8];
/// Averaging over weeks turns drift into something near a random walk.
const SMOOTH_PERSISTENCE: &[f64] = &[0.9, 0.98, 0.997];
/// It also gives drift a momentum that the model lacks. Calibration set this allowance for it.
const SMOOTH_WIDENING: f64 = 1.4;
/// Over fewer days, the daily model is well calibrated alone.
const LEAST_DAYS: i64 = 60;

/// An estimate that is a weighted sum of the values, and the model that is to judge it.
pub(crate) struct Contrast<'a> {
    pub points: &'a [Point],
    pub weights: &'a [f64],
    /// The days that it is about.
    pub tested: Days,
    /// 1 for the days that share a mean apart from the rest, if there is a rest.
    pub step: Option<Vec<f64>>,
    pub regressor: Vec<f64>,
}

impl Contrast<'_> {
    /// By days or by blocks, whichever gives the wider interval.
    pub fn estimate(&self) -> Option<Estimate> {
        let sum = |values: &[f64]| self.weights.iter().zip(values).map(|(weight, value)| weight * value).sum::<f64>();
        let estimate = sum(&self.points.iter().map(|(_, value)| *value).collect::<Vec<_>>());
        let weekdays = weekday_columns(self.points);
        let shares: Vec<f64> = weekdays.iter().map(|weekday| sum(weekday)).collect();
        let fit =
            Fit::new(self.points, weekdays.into_iter().chain(self.step.clone()).collect(), self.regressor.clone())?;
        // The estimate stays plain, so that anyone can check it. More weekends on one side widen its interval.
        let bias = shares.iter().enumerate().map(|(index, share)| share * fit.coefficient(index)).sum();
        let (persistences, widening) =
            if is_smooth(self.points) { (SMOOTH_PERSISTENCE, SMOOTH_WIDENING) } else { (PERSISTENCE, 1.0) };
        let weights: Vec<f64> = self.weights.iter().map(|weight| weight * widening).collect();
        let daily = fit.weighted_sum(estimate, &weights, bias)?;
        let blocks = (self.tested.count() >= LEAST_DAYS).then(|| self.by_blocks(&weights, persistences)).flatten();
        let coarse = blocks.and_then(|(fit, weights)| fit.weighted_sum(estimate, &weights, bias));
        let (daily, coarse) = (Estimate::from(daily), coarse.map(Estimate::from));
        Some(coarse.filter(|coarse| coarse.interval[1] > daily.interval[1]).unwrap_or(daily))
    }

    /// The model fitted to the means of blocks, and each block's weight.
    fn by_blocks(&self, weights: &[f64], persistences: &[f64]) -> Option<(Fit, Vec<f64>)> {
        let Self { points, step, regressor, .. } = self;
        let (first, last) = (points.first()?.0, points.last()?.0);
        let length = days_between(first, last) / BLOCKS + 1;
        let places: Vec<(i64, usize)> =
            points.iter().map(|(day, _)| days_between(first, *day) / length).zip(0..).collect();
        let blocks: Vec<&[(i64, usize)]> = places.chunk_by(|a, b| a.0 == b.0).collect();
        let sum = |block: &[(i64, usize)], values: &[f64]| block.iter().map(|(_, index)| values[*index]).sum::<f64>();
        let means =
            |values: &[f64]| blocks.iter().map(|block| sum(block, values) / block.len() as f64).collect::<Vec<_>>();

        // To the model, each block is a day.
        let days = blocks.iter().map(|block| shift(first, block[0].0));
        let coarse: Vec<Point> = days.zip(means(&less_weekday_means(points))).collect();
        let controls = [vec![1.0; blocks.len()]].into_iter().chain(step.as_deref().map(means)).collect();
        let weights: Vec<f64> = blocks.iter().map(|block| sum(block, weights)).collect();
        Some((Fit::on_grid(persistences, &coarse, controls, means(regressor))?, weights))
    }
}
