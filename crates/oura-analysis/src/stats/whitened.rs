//! Columns whitened under each kind of noise on the grid. That is most of the work of a fit, so
//! fits on the same days share it.

use std::sync::Arc;

use nalgebra::{DMatrix, DMatrixView, Dyn};
use oura_core::days_between;

use super::kalman::Filter;
use crate::{Point, side_by_side};

/// The level's correlation from one day to the next.
pub(super) const PERSISTENCE: [f64; 6] = [0.5, 0.8, 0.9, 0.95, 0.98, 0.99];
/// The level's share of the variance. The largest are for estimates that Oura smooths, such as
/// vascular age.
const SHARE: [f64; 9] = [0.02, 0.1, 0.2, 0.35, 0.5, 0.7, 0.9, 0.97, 0.997];
/// Under this many numbers, handing the work to other threads costs more than it saves.
const LEAST_CELLS_SIDE_BY_SIDE: usize = 12_000;

/// For each of `points`, the days since the one before.
pub(super) fn gaps_of(points: &[Point]) -> Vec<i32> {
    let steps = points
        .windows(2)
        .map(|pair| days_between(pair[0].0, pair[1].0) as i32);
    std::iter::once(1).chain(steps).collect()
}

/// The dot product of each pair of rows.
pub(super) fn gram(matrix: &DMatrix<f64>) -> DMatrix<f64> {
    let (rows, columns) = matrix.shape();
    matrix
        * DMatrixView::<f64, Dyn, Dyn>::from_slice_with_strides(
            matrix.as_slice(),
            columns,
            rows,
            rows,
            1,
        )
}

/// Those rows of `data`.
pub(super) fn of_places(data: &DMatrix<f64>, places: &[usize]) -> DMatrix<f64> {
    let mut cells = Vec::with_capacity(places.len() * data.ncols());
    for day in data.as_slice().chunks_exact(data.nrows()) {
        cells.extend(places.iter().map(|place| day[*place]));
    }
    DMatrix::from_vec(places.len(), data.ncols(), cells)
}

pub(super) struct GridPoint {
    pub filter: Arc<Filter>,
    /// Of each pair of whitened columns.
    pub products: DMatrix<f64>,
}

pub(crate) struct Whitened {
    pub(super) gaps: Vec<i32>,
    /// A row for each control, and then for each other column less its mean.
    pub(super) data: DMatrix<f64>,
    pub(super) control_count: usize,
    pub(super) grid: Vec<GridPoint>,
}

impl Whitened {
    /// Every column has a number for each of `points`, of which only the days are used. There must
    /// be some.
    pub fn new(points: &[Point], controls: &[Vec<f64>], others: &[&[f64]]) -> Self {
        Self::on_grid(&PERSISTENCE, points, controls, others)
    }

    pub(super) fn on_grid(
        persistences: &[f64],
        points: &[Point],
        controls: &[Vec<f64>],
        others: &[&[f64]],
    ) -> Self {
        let mut data = DMatrix::zeros(controls.len() + others.len(), points.len());
        let centred = others
            .iter()
            .map(|column| (*column, column.iter().sum::<f64>() / column.len() as f64));
        for (row, (values, mean)) in controls
            .iter()
            .map(|column| (column.as_slice(), 0.0))
            .chain(centred)
            .enumerate()
        {
            let rows = data.nrows();
            data.as_mut_slice()[row..]
                .iter_mut()
                .step_by(rows)
                .zip(values)
                .for_each(|(cell, value)| *cell = value - mean);
        }
        let gaps = gaps_of(points);
        let on_grid = |persistences: &&[f64]| {
            let mut white = data.clone();
            let mut grid = Vec::new();
            for filter in persistences
                .iter()
                .flat_map(|persistence| Filter::for_shares(*persistence, SHARE, &gaps))
            {
                filter.whiten(&data, &mut white);
                grid.push(GridPoint {
                    filter: Arc::new(filter),
                    products: gram(&white),
                });
            }
            grid
        };
        let parts = if data.len() < LEAST_CELLS_SIDE_BY_SIDE {
            1
        } else {
            2
        };
        let parts = Vec::from_iter(persistences.chunks(persistences.len().div_ceil(parts)));
        let grid = side_by_side(&parts, on_grid)
            .into_iter()
            .flatten()
            .collect();
        Self {
            gaps,
            data,
            control_count: controls.len(),
            grid,
        }
    }

    /// The rows of the controls, and of those among the other columns.
    pub(super) fn rows(&self, others: impl IntoIterator<Item = usize>) -> Vec<usize> {
        let others = others.into_iter().map(|place| self.control_count + place);
        (0..self.control_count).chain(others).collect()
    }

    /// The controls, those `regressors`, and last new `values`. Only the values take any work.
    pub fn with_values(&self, regressors: &[usize], values: &[f64]) -> Self {
        let mean = values.iter().sum::<f64>() / values.len() as f64;
        let centred = Vec::from_iter(values.iter().map(|value| value - mean));
        let known = self.rows(regressors.iter().copied());
        let last = known.len();
        // Any row will do for the last, which is written over.
        let rows = [&known[..], &[0]].concat();
        let mut data = of_places(&self.data, &rows);
        data.row_mut(last).copy_from_slice(&centred);

        let filters = Vec::from_iter(self.grid.iter().map(|point| &*point.filter));
        let with_values = &data * Filter::solve(&filters, &centred);
        let grid = self.grid.iter().zip(with_values.column_iter());
        let grid = grid.map(|(point, with_values)| GridPoint {
            filter: point.filter.clone(),
            products: DMatrix::from_fn(rows.len(), rows.len(), |row, column| {
                if row.max(column) == last {
                    with_values[row.min(column)]
                } else {
                    point.products[(rows[row], rows[column])]
                }
            }),
        });
        Self {
            gaps: self.gaps.clone(),
            data,
            control_count: self.control_count,
            grid: grid.collect(),
        }
    }
}
