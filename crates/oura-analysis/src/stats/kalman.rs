//! The Kalman filter of the noise model. It turns values that share a wandering level into
//! independent ones.

use std::array::from_fn;

use nalgebra::DMatrix;

/// So many filters run side by side, since each step waits for the one before.
const LANES: usize = 3;

/// One kind of noise.
#[derive(Clone, Copy)]
pub(super) struct Noise {
    /// The level's correlation from one day to the next.
    pub persistence: f64,
    /// The level's share of the variance.
    pub share: f64,
}

/// The level's correlation across `gap` days.
fn phi(persistence: f64, gap: i32) -> f64 {
    if gap == 1 {
        persistence
    } else {
        persistence.powi(gap)
    }
}

impl Noise {
    /// The variance of a weighted sum of the values, where that of one value is 1.
    pub fn variance_of(self, gaps: &[i32], weights: &[f64]) -> f64 {
        let (mut earlier, mut total) = (0.0, 0.0);
        for (gap, weight) in gaps.iter().zip(weights) {
            earlier *= phi(self.persistence, *gap);
            total += weight * (weight + 2.0 * self.share * earlier);
            earlier += weight;
        }
        total
    }
}

/// The gains depend on the days alone, so one filter serves any number of variables.
pub(super) struct Filter {
    pub noise: Noise,
    steps: Vec<Step>,
    /// Of the covariance of the values.
    pub log_determinant: f64,
}

#[derive(Clone, Copy, Default)]
struct Step {
    /// How much of the day's prediction, and of its value, goes into the next prediction.
    kept: f64,
    taken: f64,
    /// One over the innovation's standard deviation.
    scale: f64,
}

impl Filter {
    /// One for each of `shares`. Each step waits for a division in the step before, so they are
    /// made side by side.
    pub fn for_shares<const N: usize>(
        persistence: f64,
        shares: [f64; N],
        gaps: &[i32],
    ) -> [Self; N] {
        let mut filters = shares.map(|share| Self {
            noise: Noise { persistence, share },
            steps: vec![Step::default(); gaps.len()],
            log_determinant: 0.0,
        });
        let mut state_variances = shares;
        let mut products = [1.0; N];
        for (row, gap) in gaps.iter().enumerate() {
            let next_phi = gaps.get(row + 1).map_or(0.0, |gap| phi(persistence, *gap));
            let phi = phi(persistence, *gap);
            let predicted: [f64; N] = from_fn(|each| {
                phi * phi * state_variances[each] + shares[each] * (1.0 - phi * phi)
            });
            let variances: [f64; N] = from_fn(|each| predicted[each] + 1.0 - shares[each]);
            let gains: [f64; N] = from_fn(|each| predicted[each] / variances[each]);
            let scales: [f64; N] = from_fn(|each| variances[each].sqrt().recip());
            state_variances = from_fn(|each| predicted[each] * (1.0 - gains[each]));
            for (each, filter) in filters.iter_mut().enumerate() {
                filter.steps[row] = Step {
                    kept: next_phi * (1.0 - gains[each]),
                    taken: next_phi * gains[each],
                    scale: scales[each],
                };
                // No variance is above 1, and a logarithm for each would cost as much as all the
                // rest.
                products[each] *= variances[each];
                if products[each] < 1e-200 {
                    filter.log_determinant += std::mem::replace(&mut products[each], 1.0).ln();
                }
            }
        }
        filters
            .iter_mut()
            .zip(products)
            .for_each(|(filter, product)| filter.log_determinant += product.ln());
        filters
    }

    /// Fills `white` with the standardised one-step prediction errors of `data`, which has a row
    /// for each variable and a column for each day. Laid out so, the variables of one day are
    /// filtered side by side.
    pub fn whiten(&self, data: &DMatrix<f64>, white: &mut DMatrix<f64>) {
        let variables = data.nrows();
        let days = data
            .as_slice()
            .chunks_exact(variables)
            .zip(white.as_mut_slice().chunks_exact_mut(variables));
        let mut predictions = vec![0.0; variables];
        for (step, (values, whitened)) in self.steps.iter().zip(days) {
            for ((value, white), prediction) in values.iter().zip(whitened).zip(&mut predictions) {
                *white = (value - *prediction) * step.scale;
                *prediction = step.kept * *prediction + step.taken * value;
            }
        }
    }

    /// `values` times the inverse of their covariance, with a column for each of `filters`. Their
    /// plain product with any other variable is that of the two whitened. Each filter runs forwards,
    /// and then its transpose backwards.
    pub fn solve(filters: &[&Self], values: &[f64]) -> DMatrix<f64> {
        let days = values.len();
        let mut solved = vec![0.0; days * filters.len()];
        for (filters, solved) in filters.chunks(LANES).zip(solved.chunks_mut(LANES * days)) {
            let mut predictions = [0.0; LANES];
            for (day, value) in values.iter().enumerate() {
                for (lane, (filter, prediction)) in filters.iter().zip(&mut predictions).enumerate()
                {
                    let step = filter.steps[day];
                    solved[lane * days + day] = (value - *prediction) * step.scale * step.scale;
                    *prediction = step.kept * *prediction + step.taken * value;
                }
            }
            let mut carried = [0.0; LANES];
            for day in (0..days).rev() {
                for (lane, (filter, later)) in filters.iter().zip(&mut carried).enumerate() {
                    let step = filter.steps[day];
                    let own = solved[lane * days + day];
                    solved[lane * days + day] = own - step.taken * *later;
                    *later = step.kept * *later + own;
                }
            }
        }
        DMatrix::from_vec(days, filters.len(), solved)
    }
}
