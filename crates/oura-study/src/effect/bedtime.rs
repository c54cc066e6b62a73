//! The effect at the same bedtime, for a factor that goes with going to bed later or earlier.
//!
//! Bedtime may be how a habit acts, or it may be the real cause. So it stays out of the estimate,
//! and this is told beside it.

use oura_analysis::metric::{BEDTIME, MIDSLEEP};
use oura_analysis::{Adjusted, Design, Metric, Predictor, judge_together};

use super::Effects;
use crate::habits::Habits;

/// How many hours later the factor makes bedtime. Nothing, unless it moves it.
pub(super) fn later_by(design: &Design, habits: &Habits) -> Option<f64> {
    let mut all = design.covariates.iter().chain([&design.factor]);
    if all.any(|habit| {
        matches!(habit.predictor, Predictor::DaySleep)
            || habit.predictor.metric().is_some_and(Metric::is_clock)
    }) {
        return None;
    }
    let bedtimes = habits.loaded.series(&BEDTIME, habits.range);
    let found = Adjusted::all(&[design.question(&BEDTIME, &bedtimes, habits.range)]).pop()?;
    let estimate = found.effect.finding.estimate.ok()?;
    estimate.is_clear_alone().then_some(estimate.value)
}

/// Gives each outcome of the first night its estimate at the same bedtime.
pub(super) fn hold_still(effects: &mut Effects, habits: &Habits) {
    let mut design = Design::clone(&effects.first);
    design
        .covariates
        .insert(0, habits.measure(Predictor::Metric(&BEDTIME)));
    let outcomes = effects.outcomes.iter_mut();
    let mut outcomes = Vec::from_iter(outcomes.filter(|outcome| {
        outcome.lag() == 1 && !outcome.adjusted.is_of_a_pair() && *outcome.metric != MIDSLEEP
    }));
    let values = Vec::from_iter(
        outcomes
            .iter()
            .map(|outcome| habits.loaded.series(outcome.metric, habits.range)),
    );
    let questions = outcomes
        .iter()
        .zip(&values)
        .map(|(outcome, values)| design.question(outcome.metric, values, habits.range));
    let found = Adjusted::all(&Vec::from_iter(questions));
    for (outcome, adjusted) in outcomes.iter_mut().zip(found) {
        let finding = adjusted.effect.finding;
        outcome.at_same_bedtime =
            (adjusted.allowed_for.contains(&0) && finding.estimate.is_ok()).then_some(finding);
    }
    judge_together(
        outcomes
            .into_iter()
            .filter_map(|outcome| outcome.at_same_bedtime.as_mut()),
    );
}
