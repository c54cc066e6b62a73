//! A factor at one lag, with all that is to be allowed for.

use oura_core::Days;

use crate::{Control, EffectQuestion, Metric, Predictor, Regressor, Series};

#[derive(Clone, Debug)]
pub struct Design {
    /// Each value is dated like the outcome at this lag.
    pub factor: Regressor,
    /// 1 is the night or day that the factor pairs with, and 2 the one after.
    pub lag: usize,
    /// The most important first, since few nights have room for only some.
    pub covariates: Vec<Regressor>,
    /// The nights that are left out, since the factor was probably not being recorded.
    pub pauses: Vec<Days>,
}

impl Design {
    pub const LONGEST_LAG: usize = 3;

    /// With nothing to allow for.
    pub fn alone(factor: Regressor) -> Self {
        Self {
            factor,
            lag: 1,
            covariates: Vec::new(),
            pauses: Vec::new(),
        }
    }

    pub fn question<'a>(
        &'a self,
        metric: &'a Metric,
        outcome: &'a Series,
        range: Days,
    ) -> EffectQuestion<'a> {
        EffectQuestion::new(&self.factor, &self.covariates, metric, outcome, range)
    }

    /// The reading of the night before that best foretells the factor, and whether it is higher then.
    pub fn follows(&self) -> Option<(&'static Metric, bool)> {
        self.covariates
            .iter()
            .find_map(|covariate| match covariate.predictor {
                Predictor::Control(Control::NightBefore { metric, is_higher }) => {
                    Some((metric, is_higher))
                }
                _ => None,
            })
    }
}
