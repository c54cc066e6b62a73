//! Allowing for the number of things tested.

/// Benjamini-Hochberg adjusted p-values, in the order given.
pub(crate) fn benjamini_hochberg(p_values: &[f64]) -> Vec<f64> {
    let mut order: Vec<usize> = (0..p_values.len()).collect();
    order.sort_by(|a, b| p_values[*a].total_cmp(&p_values[*b]));
    let (mut adjusted, mut least) = (vec![1.0; p_values.len()], 1.0_f64);
    for (rank, index) in order.into_iter().enumerate().rev() {
        least = least.min(p_values[index] * p_values.len() as f64 / (rank + 1) as f64);
        adjusted[index] = least;
    }
    adjusted
}

#[cfg(test)]
mod tests {
    use super::*;

    fn check(p_values: &[f64], expected: &[f64]) {
        let rounded: Vec<f64> = benjamini_hochberg(p_values)
            .iter()
            .map(|q| (q * 1e6).round() / 1e6)
            .collect();
        assert_eq!(rounded, expected);
    }

    #[test]
    fn adjusted_values_keep_their_places() {
        check(&[0.01, 0.02, 0.03, 0.20], &[0.04, 0.04, 0.04, 0.20]);
        check(
            &[0.9, 0.001, 0.04, 0.041],
            &[0.9, 0.004, 0.054667, 0.054667],
        );
        check(&[], &[]);
    }
}
