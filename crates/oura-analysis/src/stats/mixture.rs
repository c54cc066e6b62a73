//! What is known of an effect: t distributions, one for each kind of noise, weighted by how well
//! that kind fits.

use statrs::distribution::{Continuous, ContinuousCDF, Normal, StudentsT};

/// From here on, a corrected normal distribution is within a millionth of the t distribution, and
/// far faster.
const NEARLY_NORMAL_FREEDOM: f64 = 300.0;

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

    /// With the same spread about another centre.
    pub fn moved_to(self, centre: f64) -> Option<Self> {
        let (distance, freedom) = (centre - self.centre(), self.0.first()?.1.freedom());
        Self::new(
            self.0
                .iter()
                .map(|(weight, part)| (*weight, part.location() + distance, part.scale())),
            freedom,
        )
    }

    pub fn centre(&self) -> f64 {
        self.average(StudentsT::location)
    }

    /// Its standard deviation, if each part is taken as normal.
    pub fn standard_error(&self) -> f64 {
        let centre = self.centre();
        self.average(|part| part.scale().powi(2) + (part.location() - centre).powi(2))
            .sqrt()
    }

    /// Two-sided, against no effect.
    pub fn p_value(&self) -> f64 {
        // The smaller tail is computed as itself, since 1 less the other would lose its digits.
        let tail = if self.centre() > 0.0 {
            self.average(|part| part.cdf(0.0))
        } else {
            self.average(|part| part.sf(0.0))
        };
        2.0 * tail.min(1.0 - tail)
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
        let edges = |side: f64| {
            self.0
                .iter()
                .map(move |(_, part)| part.location() + side * 13.0 * part.scale())
        };
        let (mut low, mut high) = (
            edges(-1.0).fold(f64::MAX, f64::min),
            edges(1.0).fold(f64::MIN, f64::max),
        );
        let narrowest = self
            .0
            .iter()
            .map(|(_, part)| part.scale())
            .fold(f64::MAX, f64::min);
        let (tolerance, side) = (narrowest * 1e-4, (share - 0.5).signum());
        let mut guess = self.centre() + side * 2.0 * self.average(StudentsT::scale);
        // Newton's method takes about three steps, where halving alone takes over twenty.
        for _ in 0..60 {
            let excess = self.average(|part| central_cdf(part, guess)) - share;
            *(if excess < 0.0 { &mut low } else { &mut high }) = guess;
            let step = excess / self.average(|part| central_pdf(part, guess));
            if step.abs() < tolerance {
                return guess - step;
            }
            guess = Some(guess - step)
                .filter(|next| (low..high).contains(next))
                .unwrap_or(low.midpoint(high));
        }
        guess
    }
}

/// Abramowitz and Stegun, 26.7.8. Far out in a tail its error is small only in absolute terms.
fn central_cdf(part: &StudentsT, value: f64) -> f64 {
    let (t, freedom) = ((value - part.location()) / part.scale(), part.freedom());
    if freedom < NEARLY_NORMAL_FREEDOM {
        return part.cdf(value);
    }
    Normal::standard().cdf(t * (1.0 - 0.25 / freedom) / (1.0 + t * t / (2.0 * freedom)).sqrt())
}

/// Near enough for a step of Newton's method.
fn central_pdf(part: &StudentsT, value: f64) -> f64 {
    if part.freedom() < NEARLY_NORMAL_FREEDOM {
        return part.pdf(value);
    }
    Normal::standard().pdf((value - part.location()) / part.scale()) / part.scale()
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

    #[test]
    fn the_interval_holds_95_percent_however_unlike_the_parts_are() {
        for freedom in [1.0, 4.0, 100.0, 300.0, 5000.0] {
            let mixture = Mixture::new(
                [(0.9, 0.0, 0.01), (0.07, 50.0, 1.0), (0.03, -9.0, 300.0)],
                freedom,
            )
            .unwrap();
            let [low, high] = mixture
                .interval()
                .map(|end| mixture.average(|part| part.cdf(end)));
            assert!(
                (low - 0.025).abs() < 1e-5 && (high - 0.975).abs() < 1e-5,
                "{freedom}: {low} {high}"
            );
        }
    }
}
