//! Values with their wild nights pulled in, for a second fit that has more power.
//!
//! Wild nights cost power, so effects and lags are fitted twice. The first fit's residuals, less
//! their running median of 15, are held within 1.5 robust SD, and divided by the share that lay
//! within it. The model is then fitted to the values so changed, and the means stay plain. Doses,
//! experiments, yes-or-no columns and metrics that are mostly one value are fitted once. An
//! estimate beyond the range of the values is refused.

use super::median;

/// The level at a night is the median of so many values on either side, and its own.
const REACH: usize = 7;
/// In robust standard deviations.
const LIMIT: f64 = 1.5;
const SD_PER_MAD: f64 = 1.4826;

/// Whether most values differ from the middle one. Naps and yes-or-no columns do not, and all that
/// there is to know of them lies in their wild values.
pub(crate) fn has_a_spread(values: &[f64]) -> bool {
    let Some(middle) = median(values) else {
        return false;
    };
    2 * values.iter().filter(|value| **value == middle).count() < values.len()
}

/// `residuals` are what a first fit left of `values`. Nothing, if they have no spread.
pub(crate) fn tamed(values: &[f64], residuals: &[f64]) -> Option<Vec<f64>> {
    let last = residuals
        .len()
        .checked_sub(1)
        .filter(|last| *last > REACH)?;
    let mirrored = |place: usize| last - last.abs_diff(place.abs_diff(REACH));
    let mut errors = Vec::with_capacity(residuals.len());
    for (place, residual) in residuals.iter().enumerate() {
        let mut around: [f64; 2 * REACH + 1] =
            std::array::from_fn(|step| residuals[mirrored(place + step)]);
        errors.push(residual - *around.select_nth_unstable_by(REACH, f64::total_cmp).1);
    }
    let limit =
        LIMIT * SD_PER_MAD * median(&Vec::from_iter(errors.iter().map(|error| error.abs())))?;
    // Without this division the noise would seem smaller than it is, and 12% of findings be false.
    let inside =
        errors.iter().filter(|error| error.abs() <= limit).count() as f64 / errors.len() as f64;
    let pulled_in = values
        .iter()
        .zip(&errors)
        .map(|(value, error)| value - error + error.clamp(-limit, limit) / inside);
    (limit > 1e-9).then(|| pulled_in.collect())
}
