//! The one noise model behind effects, comparisons, trends and change points.
//!
//! value = effects x regressors + controls + level + white noise. The level wanders as a stationary
//! AR(1) in calendar days. How slowly it wanders, and how much, is poorly known from one person's
//! data, so the model is fitted at each point of a grid and the results are weighted by restricted
//! likelihood.
//!
//! The level is a stationary AR(1) in calendar days, and a Kalman filter steps it over gaps. One
//! person's data says little about its persistence or its share of the variance. So the model is
//! fitted on a 6 × 9 grid of the two (0.5 to 0.99, and 0.02 to 0.997), and the resulting t
//! distributions are averaged by restricted likelihood.
//!
//! Where the days that decide an estimate vary more than the rest, the interval is widened to the
//! HC2 sandwich error at the best point of the grid. It is never narrowed. This keeps one feverish
//! night among eight tagged ones from becoming a finding. With several regressors, an estimate is a
//! weighted sum of their coefficients, and is widened by that sum's own error.

use jiff::civil::Date;
use nalgebra::{Cholesky, DMatrix, DVector, Dyn};

use super::Mixture;
use super::basis::dot;
use super::kalman::{Filter, Noise};
use super::whitened::{GridPoint, PERSISTENCE, Whitened, gaps_of, gram, of_places};
use crate::Point;

/// With fewer degrees of freedom, the size of the noise is a guess.
const LEAST_FREEDOM: usize = 4;

pub(crate) fn column(points: &[Point], of: impl Fn(Date) -> f64) -> Vec<f64> {
    points.iter().map(|(day, _)| of(*day)).collect()
}

/// A mean for each weekday that occurs.
pub(crate) fn weekday_columns(points: &[Point]) -> Vec<Vec<f64>> {
    let weekdays = column(points, |day| day.weekday().to_monday_zero_offset().into());
    let of = |weekday: i8| {
        weekdays
            .iter()
            .map(|each| f64::from(*each == f64::from(weekday)))
            .collect::<Vec<_>>()
    };
    (0..7)
        .map(of)
        .filter(|column| column.contains(&1.0))
        .collect()
}

/// Generalised least squares under one kind of noise.
struct Solution {
    noise: Noise,
    log_likelihood: f64,
    /// Of the controls, and then of the regressors.
    coefficients: DVector<f64>,
    factor: Cholesky<f64, Dyn>,
    /// Of one value.
    variance: f64,
}

impl Solution {
    /// `places` are the columns of the controls, the regressors and the values, in that order.
    fn new(point: &GridPoint, places: &[usize], freedom: f64) -> Option<Self> {
        let Filter {
            noise,
            log_determinant,
            ..
        } = *point.filter;
        let terms = places.len() - 1;
        let product = |row: usize, column: usize| point.products[(places[row], places[column])];
        let normal = DMatrix::from_fn(terms, terms, product);
        let sizes = normal.diagonal();
        let factor = normal.cholesky()?;
        if factor
            .l_dirty()
            .diagonal()
            .iter()
            .zip(&sizes)
            .any(|(left, size)| left * left < 1e-9 * size)
        {
            return None;
        }
        let (with_values, total) = (
            DVector::from_fn(terms, |row, _| product(row, terms)),
            product(terms, terms),
        );
        let coefficients = factor.solve(&with_values);
        // The floor lets values without any noise have an answer too.
        let unexplained = (total - coefficients.dot(&with_values)).max(1e-12 * total);
        let log_likelihood =
            -0.5 * (log_determinant + factor.ln_determinant() + freedom * unexplained.ln());
        let variance = unexplained / freedom;
        log_likelihood.is_finite().then_some(Self {
            noise,
            log_likelihood,
            coefficients,
            factor,
            variance,
        })
    }

    /// The sum of the regressors' coefficients times `contrast`.
    fn estimate(&self, contrast: &DVector<f64>) -> f64 {
        self.coefficients
            .rows(self.coefficients.len() - contrast.len(), contrast.len())
            .dot(contrast)
    }

    fn variance_of(&self, contrast: &DVector<f64>) -> f64 {
        let (first, count) = (self.coefficients.len() - contrast.len(), contrast.len());
        let corner = self.factor.l_dirty().view((first, first), (count, count));
        self.variance
            * corner
                .solve_lower_triangular_unchecked(contrast)
                .norm_squared()
    }

    /// The covariance of the last `regressors` coefficients as their own days show it: the HC2
    /// sandwich.
    fn sandwich(&self, gaps: &[i32], data: DMatrix<f64>, regressors: usize) -> DMatrix<f64> {
        let [filter] = Filter::for_shares(self.noise.persistence, [self.noise.share], gaps);
        let mut white = data.clone();
        filter.whiten(&data, &mut white);
        let terms = self.coefficients.len();
        let influences = self.factor.inverse() * white.rows(0, terms);
        let mut scores = Vec::with_capacity(regressors * gaps.len());
        for (day, influence) in white
            .as_slice()
            .chunks_exact(terms + 1)
            .zip(influences.as_slice().chunks_exact(terms))
        {
            let residual = day[terms] - dot(&day[..terms], self.coefficients.as_slice());
            let leverage = dot(&day[..terms], influence);
            let scale = residual / (1.0 - leverage).max(1e-6).sqrt();
            scores.extend(
                influence[terms - regressors..]
                    .iter()
                    .map(|influence| influence * scale),
            );
        }
        if regressors == 0 {
            DMatrix::zeros(0, 0)
        } else {
            gram(&DMatrix::from_vec(regressors, gaps.len(), scores))
        }
    }
}

/// What the controls and regressors leave of the values, under the likeliest kind of noise. The
/// places are as in [`Fit::of_columns`].
pub(crate) fn residuals(
    whitened: &Whitened,
    regressors: &[usize],
    values: usize,
) -> Option<Vec<f64>> {
    let (places, freedom) = places_and_freedom(whitened, regressors, values)?;
    let solutions = whitened
        .grid
        .iter()
        .map(|point| Solution::new(point, &places, freedom));
    let best = solutions
        .collect::<Option<Vec<_>>>()?
        .into_iter()
        .max_by(|a, b| a.log_likelihood.total_cmp(&b.log_likelihood))?;
    let terms = places.len() - 1;
    let data = of_places(&whitened.data, &places);
    let days = data.as_slice().chunks_exact(terms + 1);
    Some(
        days.map(|day| day[terms] - dot(&day[..terms], best.coefficients.as_slice()))
            .collect(),
    )
}

/// The rows of the controls, the regressors and the values, and the degrees of freedom they leave.
fn places_and_freedom(
    whitened: &Whitened,
    regressors: &[usize],
    values: usize,
) -> Option<(Vec<usize>, f64)> {
    let places = whitened.rows(regressors.iter().copied().chain([values]));
    let freedom = whitened.gaps.len().checked_sub(places.len() - 1)?;
    (freedom >= LEAST_FREEDOM).then_some((places, freedom as f64))
}

pub(crate) struct Fit {
    gaps: Vec<i32>,
    /// Each with its weight, the likeliest first.
    solutions: Vec<(f64, Solution)>,
    freedom: f64,
    /// Of the regressors, at the likeliest point of the grid.
    sandwich: DMatrix<f64>,
}

impl Fit {
    /// The controls must be able to add up to a constant. Nothing, if the values are too few or all
    /// the same, or the regressor cannot be told from the controls.
    pub fn new(points: &[Point], controls: Vec<Vec<f64>>, regressor: Vec<f64>) -> Option<Self> {
        Self::with_regressors(points, controls, vec![regressor])
    }

    /// The same with any number of regressors, or with none, to learn only the noise.
    pub fn with_regressors(
        points: &[Point],
        controls: Vec<Vec<f64>>,
        regressors: Vec<Vec<f64>>,
    ) -> Option<Self> {
        Self::on_grid(&PERSISTENCE, points, controls, regressors)
    }

    /// For points that are further apart than their dates say, and so have other `persistences`.
    pub(super) fn on_grid(
        persistences: &[f64],
        points: &[Point],
        controls: Vec<Vec<f64>>,
        regressors: Vec<Vec<f64>>,
    ) -> Option<Self> {
        if points.is_empty() {
            return None;
        }
        let values = Vec::from_iter(points.iter().map(|(_, value)| *value));
        let others = Vec::from_iter(regressors.iter().chain([&values]).map(Vec::as_slice));
        let whitened = Whitened::on_grid(persistences, points, &controls, &others);
        Self::of_columns(
            &whitened,
            &Vec::from_iter(0..regressors.len()),
            regressors.len(),
        )
    }

    /// With all the controls of `whitened`. `regressors` and `values` are places among its other
    /// columns.
    pub fn of_columns(whitened: &Whitened, regressors: &[usize], values: usize) -> Option<Self> {
        let Whitened {
            gaps, data, grid, ..
        } = whitened;
        let (places, freedom) = places_and_freedom(whitened, regressors, values)?;
        let mut solutions: Vec<Solution> = grid
            .iter()
            .map(|point| Solution::new(point, &places, freedom))
            .collect::<Option<_>>()?;
        solutions.sort_by(|a, b| b.log_likelihood.total_cmp(&a.log_likelihood));
        let best = solutions.first()?;
        let highest = best.log_likelihood;
        let sandwich = best.sandwich(gaps, of_places(data, &places), regressors.len());
        let weighted = solutions
            .into_iter()
            .map(|solution| ((solution.log_likelihood - highest).exp(), solution));
        let mut solutions: Vec<(f64, Solution)> =
            weighted.filter(|(weight, _)| *weight > 1e-9).collect();
        let total: f64 = solutions.iter().map(|(weight, _)| weight).sum();
        solutions
            .iter_mut()
            .for_each(|(weight, _)| *weight /= total);
        Some(Self {
            gaps: gaps.clone(),
            solutions,
            freedom,
            sandwich,
        })
    }

    pub fn regressor_count(&self) -> usize {
        self.sandwich.nrows()
    }

    /// The last regressor's coefficient.
    pub fn effect(&self) -> Option<Mixture> {
        self.contrast(&self.last_regressor())
    }

    /// The sum of the regressors' coefficients, each times its weight in `contrast`.
    pub fn contrast(&self, contrast: &[f64]) -> Option<Mixture> {
        let widening = self.widening(contrast);
        let contrast = DVector::from_column_slice(contrast);
        self.mixture(|solution| {
            (
                solution.estimate(&contrast),
                widening * solution.variance_of(&contrast),
            )
        })
    }

    /// The uncertainty of a plainer `estimate`, such as a difference of two means: the sum of the
    /// values times `weights`. `bias` is how far the controls alone would move it.
    pub fn weighted_sum(&self, estimate: f64, weights: &[f64], bias: f64) -> Option<Mixture> {
        self.sum_across(&self.gaps, estimate, weights, bias)
    }

    /// The same for other `points` than the noise was learnt from.
    pub fn weighted_sum_of(
        &self,
        points: &[Point],
        estimate: f64,
        weights: &[f64],
        bias: f64,
    ) -> Option<Mixture> {
        self.sum_across(&gaps_of(points), estimate, weights, bias)
    }

    /// The variance that this noise would give the sum of `weights` times the values of `points`.
    pub fn variance_of_sum(&self, points: &[Point], weights: &[f64]) -> f64 {
        let gaps = gaps_of(points);
        let variance =
            |solution: &Solution| solution.variance * solution.noise.variance_of(&gaps, weights);
        self.solutions
            .iter()
            .map(|(weight, solution)| weight * variance(solution))
            .sum()
    }

    /// The first coefficients are those of the controls, in their order.
    pub fn mean_coefficient(&self, index: usize) -> f64 {
        self.solutions
            .iter()
            .map(|(weight, solution)| weight * solution.coefficients[index])
            .sum()
    }

    pub fn regressor_coefficients(&self) -> Vec<f64> {
        let terms = self.solutions[0].1.coefficients.len();
        (terms - self.sandwich.nrows()..terms)
            .map(|index| self.mean_coefficient(index))
            .collect()
    }

    fn sum_across(
        &self,
        gaps: &[i32],
        estimate: f64,
        weights: &[f64],
        bias: f64,
    ) -> Option<Mixture> {
        let widening = self.widening(&self.last_regressor());
        let variance =
            |solution: &Solution| solution.variance * solution.noise.variance_of(gaps, weights);
        self.mixture(|solution| (estimate, widening * variance(solution) + bias * bias))
    }

    fn last_regressor(&self) -> Vec<f64> {
        let count = self.sandwich.nrows();
        (1..=count).map(|place| f64::from(place == count)).collect()
    }

    /// At least 1. It keeps one wild night, or weekends that vary more, from passing for an effect.
    fn widening(&self, contrast: &[f64]) -> f64 {
        if contrast.is_empty() {
            return 1.0;
        }
        let contrast = DVector::from_column_slice(contrast);
        let (_, best) = &self.solutions[0];
        (contrast.dot(&(&self.sandwich * &contrast)) / best.variance_of(&contrast)).max(1.0)
    }

    fn mixture(&self, centre_and_variance: impl Fn(&Solution) -> (f64, f64)) -> Option<Mixture> {
        let part = |(weight, solution): &(f64, Solution)| {
            let (centre, variance) = centre_and_variance(solution);
            (*weight, centre, variance.sqrt())
        };
        Mixture::new(self.solutions.iter().map(part), self.freedom)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_filter_agrees_with_the_full_covariance_matrix_across_gaps() {
        let (noise, days, gaps) = (
            Noise {
                persistence: 0.9,
                share: 0.35,
            },
            [0, 1, 2, 9, 10, 40],
            [1, 1, 1, 7, 1, 30],
        );
        let covariance = DMatrix::from_fn(6, 6, |a, b| match i32::abs(days[a] - days[b]) {
            0 => 1.0,
            gap => 0.35 * 0.9_f64.powi(gap),
        });
        let factor = covariance.clone().cholesky().unwrap();
        let [_, filter] = Filter::for_shares(noise.persistence, [0.9, noise.share], &gaps);
        for columns in 1..=9 {
            let values = DMatrix::from_fn(6, columns, |row, column| {
                ((row * 7 + column * 3) % 5) as f64 - 1.5
            });
            let mut white = DMatrix::zeros(columns, 6);
            filter.whiten(&values.transpose(), &mut white);
            assert!((gram(&white) - &white * white.transpose()).norm() < 1e-12);
            assert!(
                (white.transpose() - factor.l().solve_lower_triangular(&values).unwrap()).norm()
                    < 1e-12
            );
        }
        assert!((filter.log_determinant - factor.ln_determinant()).abs() < 1e-12);
        let weights = DVector::from_column_slice(&[1.0, -2.0, 0.5, 3.0, 2.5, -1.0]);
        for solved in Filter::solve(&[&filter; 4], weights.as_slice()).column_iter() {
            assert!((solved - factor.solve(&weights)).norm() < 1e-12);
        }
        assert!(
            (noise.variance_of(&gaps, weights.as_slice()) - weights.dot(&(covariance * &weights)))
                .abs()
                < 1e-12
        );
    }
}
