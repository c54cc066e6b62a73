//! Columns whitened under each kind of noise on the grid. That is most of the work of a fit, so fits on the same days
//! share it.

use nalgebra::DMatrix;

use super::gram::gram;
use super::kalman::{Filter, Noise};
use crate::{Point, days_between};

/// The level's correlation from one day to the next.
pub(super) const PERSISTENCE: [f64; 6] = [0.5, 0.8, 0.9, 0.95, 0.98, 0.99];
/// The level's share of the variance. The largest are for estimates that Oura smooths, such as vascular age.
const SHARE: [f64; 9] = [0.02, 0.1, 0.2, 0.35, 0.5, 0.7, 0.9, 0.97, 0.997];

/// For each of `points`, the days since the one before.
pub(super) fn gaps_of(points: &[Point]) -> Vec<i32> {
    let steps = points.windows(2).map(|pair| days_between(pair[0].0, pair[1].0) as i32);
    std::iter::once(1).chain(steps).collect()
}

pub(super) struct GridPoint {
    pub noise: Noise,
    /// Of the covariance of the values.
    pub log_determinant: f64,
    /// Of each pair of whitened columns.
    pub products: DMatrix<f64>,
}

pub(crate) struct Whitened {
    pub(super) gaps: Vec<i32>,
    /// The controls, and then the other columns less their means.
    pub(super) data: DMatrix<f64>,
    pub(super) control_count: usize,
    pub(super) grid: Vec<GridPoint>,
}

impl Whitened {
    /// Every column has a number for each of `points`, of which only the days are used. There must be some.
    pub fn new(points: &[Point], controls: &[Vec<f64>], others: &[&[f64]]) -> Self {
        Self::on_grid(&PERSISTENCE, points, controls, others)
    }

    pub(super) fn on_grid(persistences: &[f64], points: &[Point], controls: &[Vec<f64>], others: &[&[f64]]) -> Self {
        let mut cells = controls.concat();
        for column in others {
            let mean = column.iter().sum::<f64>() / column.len() as f64;
            cells.extend(column.iter().map(|value| value - mean));
        }
        let gaps = gaps_of(points);
        let data = DMatrix::from_vec(points.len(), controls.len() + others.len(), cells);
        let mut white = data.clone();
        let mut grid = Vec::new();
        for filter in persistences.iter().flat_map(|persistence| Filter::for_shares(*persistence, SHARE, &gaps)) {
            filter.whiten(&data, &mut white);
            grid.push(GridPoint {
                noise: filter.noise,
                log_determinant: filter.log_determinant,
                products: gram(&white),
            });
        }
        Self { gaps, data, control_count: controls.len(), grid }
    }
}
