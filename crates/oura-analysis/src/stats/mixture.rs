//! What is known of an effect: t distributions, one for each kind of noise, weighted by how well that kind fits.

use statrs::distribution::{ContinuousCDF, StudentsT};

pub(crate) struct Mixture(Vec<(f64, StudentsT)>);

impl Mixture {
    /// From a weight, a centre and a standard error for each part. The weights must add up to 1.
    pub fn new(parts: impl IntoIterator<Item = (f64, f64, f64)>, freedom: f64) -> Option<Self> {
        let part = |(weight, centre, error): (f64, f64, f64)| {
            let distribution = StudentsT::new(centre, error, freedom).ok()?;
            (centre.is_finite() && error.is_finite()).then_some((weight, distribution))
        };
        parts.into_iter().map(part).collect::<Option<_>>().map(Self)
    }

    pub fn centre(&self) -> f64 {
        self.average(StudentsT::location)
    }

    /// Two-sided, against no effect.
    pub fn p_value(&self) -> f64 {
        (2.0 * self.average(|part| part.cdf(0.0)).min(self.average(|part| part.sf(0.0)))).min(1.0)
    }

    /// At 95%.
    pub fn interval(&self) -> [f64; 2] {
        [0.025, 0.975].map(|share| self.quantile(share))
    }

    fn average(&self, of: impl Fn(&StudentsT) -> f64) -> f64 {
        self.0.iter().map(|(weight, part)| weight * of(part)).sum()
    }

    fn quantile(&self, share: f64) -> f64 {
        // Even with one degree of freedom, 95% of a t distribution lies within 13 standard errors.
        let edges = |side: f64| self.0.iter().map(move |(_, part)| part.location() + side * 13.0 * part.scale());
        let (mut low, mut high) = (edges(-1.0).fold(f64::MAX, f64::min), edges(1.0).fold(f64::MIN, f64::max));
        for _ in 0..22 {
            let middle = low.midpoint(high);
            *(if self.average(|part| part.cdf(middle)) < share { &mut low } else { &mut high }) = middle;
        }
        low.midpoint(high)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn one_part_is_the_t_distribution_of_the_tables() {
        let mixture = Mixture::new([(1.0, 2.228_139, 1.0)], 10.0).unwrap();
        assert!((mixture.p_value() - 0.05).abs() < 1e-6);
        let [low, high] = mixture.interval();
        assert!(low.abs() < 1e-4 && (high - 4.456_278).abs() < 1e-4);
        assert!(Mixture::new([(1.0, f64::NAN, 1.0)], 10.0).is_none());
    }
}
