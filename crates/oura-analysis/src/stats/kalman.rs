//! The Kalman filter of the noise model. It turns values that share a wandering level into
//! independent ones.

use std::array::from_fn;

use nalgebra::DMatrix;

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
    phi: f64,
    gain: f64,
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
                    phi,
                    gain: gains[each],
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
        for (day, (step, (values, whitened))) in self.steps.iter().zip(days).enumerate() {
            let next_phi = self.steps.get(day + 1).map_or(0.0, |next| next.phi);
            let (kept, taken) = (next_phi * (1.0 - step.gain), next_phi * step.gain);
            for ((value, white), prediction) in values.iter().zip(whitened).zip(&mut predictions) {
                *white = (value - *prediction) * step.scale;
                *prediction = kept * *prediction + taken * value;
            }
        }
    }
}
