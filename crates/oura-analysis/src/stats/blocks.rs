//! The noise model fitted to the means of blocks of days: a second opinion on what spans months.
//!
//! Fitted to days, the model learns mostly from what happens within weeks. Drift over many months
//! can be far larger than that suggests, and it is just what passes for a trend. Fitted to blocks,
//! the same model sees nothing else.
//!
//! Drift over many months can be far larger than daily values suggest. So a trend or comparison
//! that spans 60 days or more is also fitted to the means of 24 blocks of days, and takes the wider
//! interval. A metric is *smooth*, as vascular age may be, if neighbouring values differ by under
//! 0.4 of the mean square between those seven apart. Its blocks are taken as near a random walk,
//! and its interval is 1.4 times as wide.
//!
//! A column of the journal can be far from this model, and gets three more rules:
//!
//! - If it *drifts*, as body weight does, its blocks are taken as near a random walk too. That is
//!   so if half the variance of its steps from one value to the next is under half of its variance
//!   about a straight line. The ring's metrics are not judged by this.
//! - Its tests since a date always have the fit to blocks as well.
//! - A yes or a no is fitted as 100 or 0, so that an estimate is in percentage points. It takes ten
//!   days of each, and has no change points.

use std::ops::Range;

use jiff::civil::Date;
use oura_core::{days_between, shift};

use super::{Fit, Mixture, is_drifting, is_smooth, less_weekday_means};
use crate::{Estimate, Point};

const BLOCKS: i64 = 24;
/// From one block to the next. Higher ones would put most real trends down to drift.
const PERSISTENCE: &[f64] = &[0.3, 0.6, 0.8];
/// Averaging over weeks turns drift into something near a random walk, and body weight is near one
/// by itself.
const SMOOTH_PERSISTENCE: &[f64] = &[0.9, 0.98, 0.997];
/// It also gives drift a momentum that the model lacks. Calibration set this allowance for it.
const SMOOTH_WIDENING: f64 = 1.4;

/// By how much the weights of a sum of these values are to be multiplied, for its interval.
pub(crate) fn widening_for(points: &[Point]) -> f64 {
    if is_smooth(points) {
        SMOOTH_WIDENING
    } else {
        1.0
    }
}

/// Of two opinions on one estimate, the one with the wider interval.
pub(crate) fn wider(daily: Mixture, by_blocks: Option<Mixture>) -> Estimate {
    let daily = Estimate::from(daily);
    let width = |estimate: &Estimate| estimate.interval[1] - estimate.interval[0];
    match by_blocks.map(Estimate::from) {
        Some(coarse) if width(&coarse) > width(&daily) => coarse,
        _ => daily,
    }
}

/// Points, cut into blocks of equal length in days.
pub(crate) struct Blocks<'a> {
    points: &'a [Point],
    first: Date,
    length: i64,
    /// Whether the values may be mostly drift, which those of the ring are not.
    may_drift: bool,
    /// The number of each block that has a point, and the places of its points.
    blocks: Vec<(i64, Range<usize>)>,
}

impl<'a> Blocks<'a> {
    pub fn new(points: &'a [Point], may_drift: bool) -> Option<Self> {
        let (first, last) = (points.first()?.0, points.last()?.0);
        Some(Self {
            may_drift,
            ..Self::cut(points, first, days_between(first, last) / BLOCKS + 1)
        })
    }

    /// Other points, cut at the same days.
    pub fn of_others<'b>(&self, points: &'b [Point]) -> Blocks<'b> {
        Blocks::cut(points, self.first, self.length)
    }

    fn cut(points: &'a [Point], first: Date, length: i64) -> Self {
        let mut blocks: Vec<(i64, Range<usize>)> = Vec::new();
        for (place, (day, _)) in points.iter().enumerate() {
            let number = days_between(first, *day).div_euclid(length);
            match blocks.last_mut() {
                Some((last, places)) if *last == number => places.end = place + 1,
                _ => blocks.push((number, place..place + 1)),
            }
        }
        Self {
            points,
            first,
            length,
            may_drift: false,
            blocks,
        }
    }

    /// `column` has a number for each point.
    pub fn sums(&self, column: &[f64]) -> Vec<f64> {
        self.blocks
            .iter()
            .map(|(_, places)| column[places.clone()].iter().sum())
            .collect()
    }

    fn means(&self, column: &[f64]) -> Vec<f64> {
        self.sums(column)
            .iter()
            .zip(&self.blocks)
            .map(|(sum, (_, places))| sum / places.len() as f64)
            .collect()
    }

    /// The mean of each block. To the model, each block is a day.
    pub fn as_points(&self) -> Vec<Point> {
        let days = self
            .blocks
            .iter()
            .map(|(number, _)| shift(self.first, *number));
        days.zip(self.means(&less_weekday_means(self.points)))
            .collect()
    }

    /// With a constant beside `steps`. Each column has a number for each point.
    pub fn fit(&self, steps: &[Vec<f64>], regressor: Option<&[f64]>) -> Option<Fit> {
        let persistences = if is_smooth(self.points) || (self.may_drift && is_drifting(self.points))
        {
            SMOOTH_PERSISTENCE
        } else {
            PERSISTENCE
        };
        let mut controls = vec![vec![1.0; self.blocks.len()]];
        controls.extend(steps.iter().map(|column| self.means(column)));
        let regressors = Vec::from_iter(regressor.map(|column| self.means(column)));
        Fit::on_grid(persistences, &self.as_points(), controls, regressors)
    }
}
