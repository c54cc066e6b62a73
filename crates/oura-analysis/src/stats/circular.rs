//! Times of day, as hours on a circle.

use std::f64::consts::TAU;

/// From 0 to 24.
pub(crate) fn circular_mean(hours: &[f64]) -> f64 {
    let total = |part: fn(f64) -> f64| hours.iter().map(|hour| part(hour / 24.0 * TAU)).sum::<f64>();
    (total(f64::sin).atan2(total(f64::cos)) / TAU * 24.0).rem_euclid(24.0)
}

/// From -12 to 12.
pub(crate) fn later_by(hour: f64, than: f64) -> f64 {
    (hour - than + 12.0).rem_euclid(24.0) - 12.0
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn times_average_across_midnight() {
        assert!((circular_mean(&[23.0, 2.0]) - 0.5).abs() < 1e-9);
        assert_eq!(later_by(0.5, 23.0), 1.5);
    }
}
