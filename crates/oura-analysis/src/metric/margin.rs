//! The size from which a change in a metric is worth telling.

use super::Metric;
use crate::stats::Spread;

/// A judgement, of about half a night's usual spread. It is not clinical.
#[derive(Clone, Copy, Debug)]
pub(super) enum Margin {
    Fixed(f64),
    ShareOfMean(f64),
    HalfSpread,
}

impl Metric {
    /// In its own unit, for an owner with these values. Nothing, if they are too few to tell.
    pub fn margin(&self, values: &[f64]) -> Option<f64> {
        match self.margin {
            Margin::Fixed(margin) => Some(margin),
            Margin::ShareOfMean(share) => Some(share * Spread::of(values)?.mean),
            Margin::HalfSpread => Some(Spread::of(values)?.sd? / 2.0),
        }
    }
}

#[cfg(test)]
mod tests {
    use crate::metric::{HRV, LOWEST_HR, READINESS_SCORE, SLEEP_LATENCY, STEPS, TOTAL_SLEEP};

    #[test]
    fn a_margin_is_fixed_or_follows_the_owners_own_values() {
        let values = [30.0, 40.0, 50.0];
        let metrics = [
            &READINESS_SCORE,
            &LOWEST_HR,
            &TOTAL_SLEEP,
            &SLEEP_LATENCY,
            &HRV,
            &STEPS,
        ];
        assert_eq!(
            metrics.map(|metric| metric.margin(&values)),
            [4.0, 2.0, 30.0, 5.0, 4.0, 5.0].map(Some)
        );
        assert_eq!(STEPS.margin(&[8000.0]), None);
    }
}
