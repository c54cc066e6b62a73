//! What an experiment could detect, given how much this wearer's nights vary by themselves.
//!
//! - The plan: The noise is learnt from the last 90 days, with weekday means only. The n counted
//!   nights get weights of ±2/n. The standard error is 1.1 × √(the variance of that sum ÷ the share
//!   of nights worn). `detectable` is 2.8 of those, and `power` is Φ(effect ÷ error − 1.96).
//! - The verdict: The counted nights and the 90 days before, with weekday means, a mean for the
//!   experiment, and "on" as assigned. It takes four nights on and four off.
//! - Before the end: The same fit is shown only at p < 0.001, now or on any earlier morning. The
//!   look is repeated for each, since nothing is stored.

use jiff::civil::Date;
use oura_core::Days;
use statrs::distribution::{ContinuousCDF, Normal};

use super::Experiment;
use crate::stats::{Fit, weekday_columns};
use crate::{Point, Series, Shortfall, Wanted};

const LEAST_NIGHTS: usize = 21;
/// The noise of the coming weeks is known only roughly. Without this margin, promises of power fall
/// short.
const MARGIN: f64 = 1.1;

/// The noise of a wearer's recent nights.
pub struct UsualNoise {
    fit: Fit,
    /// Of the days since the first value, the share that have one.
    pub share_worn: f64,
    pub nights: usize,
}

impl UsualNoise {
    /// The days that it learns from, of which `last` is the last.
    pub fn reads(last: Date) -> Days {
        Days::ending(last, 90)
    }

    pub fn new(series: &Series, last: Date) -> Result<Self, Shortfall> {
        let points = Vec::from_iter(series.points(Self::reads(last)));
        Shortfall::unless_enough(points.len(), LEAST_NIGHTS, Wanted::Any)?;
        Shortfall::unless_varied(series, &series.values(Self::reads(last)))?;
        let fit = Fit::with_regressors(&points, weekday_columns(&points), Vec::new())
            .ok_or(Shortfall::UNFIT)?;
        // The last day's value may be still to come.
        let last = if series.get(last).is_some() {
            last
        } else {
            oura_core::shift(last, -1)
        };
        let share_worn = points.len() as f64
            / Days {
                first: points[0].0,
                last,
            }
            .count() as f64;
        Ok(Self {
            fit,
            share_worn,
            nights: points.len(),
        })
    }

    pub fn precision(&self, experiment: &Experiment) -> Precision {
        let counted = Vec::from_iter(experiment.assignments().filter(|night| night.is_counted));
        let weight = 2.0 / counted.len() as f64;
        let weights = Vec::from_iter(
            counted
                .iter()
                .map(|night| if night.is_on { weight } else { -weight }),
        );
        let points: Vec<Point> = counted.iter().map(|night| (night.morning, 0.0)).collect();
        Precision {
            standard_error: MARGIN
                * (self.fit.variance_of_sum(&points, &weights) / self.share_worn).sqrt(),
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Precision {
    pub standard_error: f64,
}

impl Precision {
    /// The effect that would be found four times in five.
    pub fn detectable(self) -> f64 {
        2.8 * self.standard_error
    }

    /// How often an effect of this size would be found, from 0 to 1.
    pub fn power(self, effect: f64) -> f64 {
        Normal::standard().cdf(effect.abs() / self.standard_error - 1.96)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::experiment::tests::CODE;
    use crate::stats::vectors::{day, series};

    #[test]
    fn eight_weeks_of_the_base_give_the_known_standard_error() {
        let precision = UsualNoise::new(&series(|_| 0.0), day(55))
            .unwrap()
            .precision(&Experiment::parse(CODE).unwrap());
        assert!(
            (precision.standard_error - 1.131).abs() < 0.0011,
            "{precision:?}"
        );
        assert!((precision.power(-precision.detectable()) - 0.8).abs() < 0.001);
        assert_eq!(
            UsualNoise::new(&series(|_| 0.0), day(9)).err(),
            Some(Shortfall::Few {
                of: Wanted::Any,
                more: 11
            })
        );
    }
}
