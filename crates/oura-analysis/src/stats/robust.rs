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
    let levels = running_median(residuals)?;
    let errors = Vec::from_iter(
        residuals
            .iter()
            .zip(levels)
            .map(|(residual, level)| residual - level),
    );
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

/// The values are mirrored at both ends. Nothing, if they are too few for that.
fn running_median(values: &[f64]) -> Option<Vec<f64>> {
    let last = values.len().checked_sub(1).filter(|last| *last > REACH)?;
    let mirrored = |place: usize| values[last - last.abs_diff(place.abs_diff(REACH))];
    let rank = |window: &[f64], value: f64| window.iter().filter(|each| **each < value).count();
    let mut window = Vec::from_iter((0..2 * REACH).map(mirrored));
    window.sort_by(f64::total_cmp);
    let mut medians = Vec::with_capacity(values.len());
    for place in 0..=last {
        let entering = mirrored(place + 2 * REACH);
        window.insert(rank(&window, entering), entering);
        medians.push(window[REACH]);
        window.remove(rank(&window, mirrored(place)));
    }
    Some(medians)
}
