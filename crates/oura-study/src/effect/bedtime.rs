//! The effect at the same bedtime, for a factor that goes with going to bed later or earlier.
//!
//! Bedtime may be how a habit acts, or it may be the real cause. So it stays out of the estimate,
//! and this is told beside it.

use oura_analysis::metric::{BEDTIME, MIDSLEEP};
use oura_analysis::{
    Adjusted, EffectQuestion as Fitting, Finding, Metric, Predictor, Regressor, judge_together,
};

use crate::habits::Habits;

pub(super) fn applies(factor: &Regressor, covariates: &[&Regressor]) -> bool {
    let mut habits = covariates.iter().copied().chain([factor]);
    !habits.any(|habit| habit.predictor.metric().is_some_and(Metric::is_clock))
}

/// In hours. Nothing, unless the factor moves bedtime.
pub(super) fn later_by(on_bedtime: &Adjusted) -> Option<f64> {
    let estimate = on_bedtime.effect.finding.estimate.ok()?;
    estimate.is_clear_alone().then_some(estimate.value)
}

/// For each of `fittings`. Nothing for a metric that has no estimate, or that is made of bedtime.
pub(super) fn held_still(fittings: &[Fitting], habits: &Habits) -> Vec<Option<Finding>> {
    let Some(first) = fittings.first() else {
        return Vec::new();
    };
    let bedtime = habits.measure(Predictor::Metric(&BEDTIME));
    let covariates = [&[&bedtime], first.covariates].concat();
    let fittings = Vec::from_iter(fittings.iter().map(|fitting| Fitting {
        covariates: &covariates,
        ..*fitting
    }));
    let mut findings = Vec::new();
    for (fitting, adjusted) in fittings.iter().zip(Adjusted::all(&fittings)) {
        let finding = adjusted.effect.finding;
        let is_held = adjusted.allowed_for.contains(&0) && *fitting.metric != MIDSLEEP;
        findings.push((is_held && finding.estimate.is_ok()).then_some(finding));
    }
    judge_together(findings.iter_mut().flatten());
    findings
}
