//! The Kalman filter of the noise model. It turns values that share a wandering level into independent ones.

use std::array::from_fn;

use nalgebra::DMatrix;

/// Each row of a column waits for the row before, and meanwhile the processor can work on other columns.
const COLUMNS_AT_ONCE: usize = 4;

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
    if gap == 1 { persistence } else { persistence.powi(gap) }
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

/// The gains depend on the days alone, so one filter serves any number of columns.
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
    /// One for each of `shares`. Each step waits for a division in the step before, so they are made side by side.
    pub fn for_shares<const N: usize>(persistence: f64, shares: [f64; N], gaps: &[i32]) -> [Self; N] {
        let mut filters = shares.map(|share| Self {
            noise: Noise { persistence, share },
            steps: vec![Step::default(); gaps.len()],
            log_determinant: 0.0,
        });
        let mut state_variances = shares;
        let mut products = [1.0; N];
        for (row, gap) in gaps.iter().enumerate() {
            let phi = phi(persistence, *gap);
            let predicted: [f64; N] =
                from_fn(|each| phi * phi * state_variances[each] + shares[each] * (1.0 - phi * phi));
            let variances: [f64; N] = from_fn(|each| predicted[each] + 1.0 - shares[each]);
            let gains: [f64; N] = from_fn(|each| predicted[each] / variances[each]);
            let scales: [f64; N] = from_fn(|each| variances[each].sqrt().recip());
            state_variances = from_fn(|each| predicted[each] * (1.0 - gains[each]));
            for (each, filter) in filters.iter_mut().enumerate() {
                filter.steps[row] = Step { phi, gain: gains[each], scale: scales[each] };
                // No variance is above 1, and a logarithm for each would cost as much as all the rest.
                products[each] *= variances[each];
                if products[each] < 1e-200 {
                    filter.log_determinant += std::mem::replace(&mut products[each], 1.0).ln();
                }
            }
        }
        filters.iter_mut().zip(products).for_each(|(filter, product)| filter.log_determinant += product.ln());
        filters
    }

    /// Fills `white` with the standardised one-step prediction errors of each column of `data`.
    pub fn whiten(&self, data: &DMatrix<f64>, white: &mut DMatrix<f64>) {
        let group = COLUMNS_AT_ONCE * self.steps.len();
        for (data, white) in data.as_slice().chunks(group).zip(white.as_mut_slice().chunks_mut(group)) {
            match data.len() / self.steps.len() {
                1 => self.whiten_columns::<1>(data, white),
                2 => self.whiten_columns::<2>(data, white),
                3 => self.whiten_columns::<3>(data, white),
                _ => self.whiten_columns::<COLUMNS_AT_ONCE>(data, white),
            }
        }
    }

    fn whiten_columns<const N: usize>(&self, data: &[f64], white: &mut [f64]) {
        let rows = self.steps.len();
        let columns: [&[f64]; N] = from_fn(|column| &data[column * rows..][..rows]);
        let mut white_columns = white.chunks_exact_mut(rows);
        let white_columns: [&mut [f64]; N] = from_fn(|_| &mut white_columns.next().unwrap_or_default()[..rows]);
        let mut predictions = [0.0; N];
        for (row, step) in self.steps.iter().enumerate() {
            let next_phi = self.steps.get(row + 1).map_or(0.0, |next| next.phi);
            let (kept, taken) = (next_phi * (1.0 - step.gain), next_phi * step.gain);
            for column in 0..N {
                let value = columns[column][row];
                let innovation = value - predictions[column];
                white_columns[column][row] = innovation * step.scale;
                predictions[column] = kept * predictions[column] + taken * value;
            }
        }
    }
}
