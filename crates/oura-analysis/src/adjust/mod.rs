//! A factor's effect with other habits held still, so that a harmless one is not blamed for the
//! company that it keeps.

mod columns;
mod covariates;

use oura_core::Days;

use crate::effect::{amounts, outcomes};
use crate::stats::Fit;
use crate::{Effect, Estimate, Finding, Metric, Regression, Regressor, Series, Shortfall};
pub(crate) use columns::{Columns, filled};
pub use covariates::Candidates;

/// One factor against one metric, and what is to be allowed for.
#[derive(Clone, Copy)]
pub struct EffectQuestion<'a> {
    pub factor: &'a Regressor,
    /// The most important first, since few nights have room for only some.
    pub covariates: &'a [&'a Regressor],
    pub metric: &'a Metric,
    pub outcome: &'a Series,
    pub range: Days,
}

impl<'a> EffectQuestion<'a> {
    pub fn new(
        factor: &'a Regressor,
        covariates: &'a [&'a Regressor],
        metric: &'a Metric,
        outcome: &'a Series,
        range: Days,
    ) -> Self {
        Self {
            factor,
            covariates,
            metric,
            outcome,
            range,
        }
    }
}

/// Each list has places among the question's covariates.
#[derive(Clone, Debug)]
pub struct Adjusted {
    /// If the factor has `twins`, this is of them and it together.
    pub effect: Effect,
    /// With only weekdays and drift allowed for.
    pub unadjusted: Finding,
    pub allowed_for: Vec<usize>,
    /// The one that accounts for most of a large gap between the two estimates.
    pub confounder: Option<usize>,
    /// Those that come with the factor so nearly always that neither's own effect can be told.
    pub twins: Vec<usize>,
    /// Those that come on nearly every night without the factor. They are what it is set against.
    pub opposites: Vec<usize>,
}

impl Adjusted {
    /// One for each question. Asking many at once is faster than asking each.
    pub fn all(questions: &[EffectQuestion]) -> Vec<Self> {
        let prepared = crate::side_by_side(questions, Self::prepare);
        let regressions = Vec::from_iter(prepared.iter().flat_map(|each| &each.regressions));
        let mut fits = Fit::of_regressions(&regressions, |model| {
            Some((model.coefficient(0)?, model.regressor_coefficients()))
        })
        .into_iter();
        let finish = |Prepared {
                          mut adjusted,
                          regressions,
                          slopes,
                      }| {
            let own = Vec::from_iter(fits.by_ref().take(regressions.len()));
            let Some((alone, full)) = own.first().zip(own.last()) else {
                return adjusted;
            };
            let estimate = |fit: &Option<(Estimate, _)>| {
                fit.as_ref()
                    .map(|(estimate, _)| *estimate)
                    .ok_or(Shortfall::UNFIT)
            };
            adjusted.unadjusted.estimate = estimate(alone);
            adjusted.effect.finding.estimate = estimate(full);
            if let (Some((alone, _)), Some((full, coefficients))) = (alone, full) {
                let place = confounder(
                    alone.value,
                    full.value,
                    &coefficients[coefficients.len() - slopes.len()..],
                    &slopes,
                );
                adjusted.confounder = place.map(|place| adjusted.allowed_for[place]);
            }
            adjusted
        };
        prepared.into_iter().map(finish).collect()
    }

    /// With no other habit allowed for.
    pub fn alone(effect: Effect) -> Self {
        Self {
            effect,
            unadjusted: effect.finding,
            allowed_for: Vec::new(),
            confounder: None,
            twins: Vec::new(),
            opposites: Vec::new(),
        }
    }

    /// Whether adjusting changed the verdict, or the size of a finding by more than its
    /// uncertainty.
    pub fn has_changed(&self) -> bool {
        let (Ok(alone), Ok(own)) = (self.unadjusted.estimate, self.effect.finding.estimate) else {
            return false;
        };
        let (verdict, [low, high]) = (self.effect.finding.verdict(), own.interval);
        let is_resized = verdict.is_clear() && !(low..=high).contains(&alone.value);
        !self.allowed_for.is_empty() && (verdict != self.unadjusted.verdict() || is_resized)
    }

    /// Judges the adjusted estimates together, and likewise the unadjusted ones. It gives the
    /// number tested.
    pub fn judge_together<'a>(all: impl IntoIterator<Item = &'a mut Self>) -> usize {
        let (mut adjusted, mut unadjusted) = (Vec::new(), Vec::new());
        for each in all {
            adjusted.push(&mut each.effect.finding);
            unadjusted.push(&mut each.unadjusted);
        }
        crate::judge_together(unadjusted);
        crate::judge_together(adjusted)
    }

    fn prepare(question: &EffectQuestion) -> Prepared {
        let (effect, pairs) =
            Effect::unfitted(question.outcome, &question.factor.exposure, question.range);
        let mut adjusted = Self::alone(effect);
        let Some(pairs) = pairs else {
            return Prepared {
                adjusted,
                regressions: Vec::new(),
                slopes: Vec::new(),
            };
        };

        let mut regressions = vec![Regression::new(outcomes(&pairs), vec![amounts(&pairs)])];
        let mut columns = Columns::new(question, &pairs);
        let mut own = vec![amounts(&pairs)];
        // With each twin less the factor in the model, the factor's coefficient is the sum of its
        // own and theirs.
        own.extend(columns.twins_less(&own[0]));
        let regressors = columns.after(own);
        if regressors.len() > 1 {
            regressions.push(Regression::new(outcomes(&pairs), regressors));
        }
        adjusted.allowed_for = columns.places();
        adjusted.twins = columns.twins.iter().map(|twin| twin.place).collect();
        let slopes = columns
            .covariates
            .iter()
            .map(|covariate| covariate.slope)
            .collect();
        adjusted.opposites = columns.opposites;
        Prepared {
            adjusted,
            regressions,
            slopes,
        }
    }
}

/// All but the estimates.
struct Prepared {
    adjusted: Adjusted,
    /// That of the factor alone, and then any with covariates.
    regressions: Vec<Regression>,
    /// Of each covariate on the factor.
    slopes: Vec<f64>,
}

/// Leaving out a covariate adds its coefficient times its slope to the factor's. This gives the
/// place of the one that adds most, if that is a third of either estimate and half of the gap
/// between them.
fn confounder(alone: f64, adjusted: f64, coefficients: &[f64], slopes: &[f64]) -> Option<usize> {
    let gap = alone - adjusted;
    let biases = coefficients
        .iter()
        .zip(slopes)
        .map(|(coefficient, slope)| coefficient * slope * gap.signum());
    let (place, bias) = biases.enumerate().max_by(|a, b| a.1.total_cmp(&b.1))?;
    (bias >= gap.abs() / 2.0 && bias.min(gap.abs()) >= alone.abs().max(adjusted.abs()) / 3.0)
        .then_some(place)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::metric::HRV;
    use crate::stats::vectors::{assert_estimate, companion, event, habit, nights, series};

    fn adjusted(factor: impl Fn(usize) -> f64, covariates: &[&Regressor]) -> Adjusted {
        let outcome = series(|index| -6.0 * habit(index));
        Adjusted::all(&[EffectQuestion::new(
            &event(factor),
            covariates,
            &HRV,
            &outcome,
            nights(),
        )])
        .remove(0)
    }

    #[test]
    fn the_companion_is_cleared_and_the_habit_is_not() {
        let innocent = adjusted(companion, &[&event(habit)]);
        assert_estimate(&innocent.unadjusted, [-4.095, -6.635, -1.567]);
        assert_estimate(&innocent.effect.finding, [-0.263, -2.704, 2.177]);
        assert_eq!(
            (innocent.has_changed(), innocent.confounder),
            (true, Some(0))
        );
        assert!(!adjusted(habit, &[&event(companion)]).has_changed());
        assert_estimate(
            &adjusted(habit, &[&event(companion)]).effect.finding,
            [-6.774, -9.036, -4.510],
        );
    }

    #[test]
    fn covariates_that_say_nothing_new_are_left_out() {
        let (fridays, never) = (event(|index| f64::from(index % 7 == 4)), event(|_| 0.0));
        let found = adjusted(companion, &[&fridays, &event(habit), &never, &event(habit)]);
        assert_eq!(found.allowed_for, [1]);
        assert_estimate(&found.effect.finding, [-0.263, -2.704, 2.177]);
    }

    #[test]
    fn habits_that_hardly_ever_part_are_told_together() {
        let alone = adjusted(habit, &[]).effect.finding;
        let same = adjusted(habit, &[&event(habit)]);
        assert_eq!((same.effect.finding, same.twins), (alone, vec![0]));

        let nearly = |index: usize| if index == 1 { 0.0 } else { habit(index) };
        let points = series(|index| -6.0 * habit(index))
            .points(nights())
            .collect();
        let both = vec![(0..84).map(nearly).collect(), (0..84).map(habit).collect()];
        let sum = Fit::of_regression(&Regression::new(points, both))
            .unwrap()
            .sum_of_coefficients(&[1.0, 1.0])
            .unwrap();
        assert_estimate(
            &adjusted(nearly, &[&event(habit)]).effect.finding,
            [sum.value, sum.interval[0], sum.interval[1]],
        );
    }

    #[test]
    fn what_is_done_on_every_other_night_is_what_the_factor_is_set_against() {
        let found = adjusted(habit, &[&event(|index| 1.0 - habit(index))]);
        assert_eq!(
            (found.effect.finding, found.opposites),
            (found.unadjusted, vec![0])
        );
    }
}
