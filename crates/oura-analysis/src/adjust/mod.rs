//! A factor's effect with other habits held still, so that a harmless one is not blamed for the
//! company that it keeps.

mod columns;
mod controls;
mod covariates;
mod design;
mod suspect;

use oura_core::Days;

use crate::effect::{amounts, outcomes, supported};
use crate::stats::Fit;
use crate::{
    Effect, Estimate, Finding, Metric, Pair, Predictor, Regression, Regressor, Series, Shortfall,
    Wanted,
};
pub(crate) use columns::{Columns, filled};
pub use controls::{Control, Controls};
pub use covariates::Candidates;
pub use design::Design;

/// The questions between two checkpoints. Those of one batch share much of their work.
const BATCH: usize = 32;
/// With fewer spells of a factor, its lags cannot be told apart.
const LEAST_SPELLS: usize = 4;

/// One factor against one metric, and what is to be allowed for.
#[derive(Clone, Copy)]
pub struct EffectQuestion<'a> {
    pub factor: &'a Regressor,
    /// The most important first, since few nights have room for only some.
    pub covariates: &'a [Regressor],
    pub metric: &'a Metric,
    pub outcome: &'a Series,
    pub range: Days,
    /// The place of a covariate whose effect is to be told together with the factor's.
    twin: Option<usize>,
    is_robust: bool,
}

impl<'a> EffectQuestion<'a> {
    pub fn new(
        factor: &'a Regressor,
        covariates: &'a [Regressor],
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
            twin: None,
            is_robust: !outcome.is_event,
        }
    }

    /// Without the second fit that pulls wild nights in.
    pub(crate) fn plain(self) -> Self {
        Self {
            is_robust: false,
            ..self
        }
    }

    pub(crate) fn with_covariates(self, covariates: &'a [Regressor]) -> Self {
        Self { covariates, ..self }
    }

    pub(crate) fn regression(&self, pairs: &[Pair], regressors: Vec<Vec<f64>>) -> Regression {
        let mut regression = Regression::new(outcomes(pairs), regressors);
        if self.is_robust {
            regression = regression.robust();
        }
        if self.factor.allows_for_weekdays() {
            regression
        } else {
            regression.without_weekdays()
        }
    }

    /// Fails for an event that came in too few spells to tell one lag from another.
    pub(crate) fn has_spells(&self) -> Result<(), Shortfall> {
        if !self.factor.exposure.is_event() {
            return Ok(());
        }
        let nights = Vec::from_iter(
            self.factor
                .exposure
                .series()
                .points(self.range)
                .map(|(_, value)| value > 0.0),
        );
        let spells = nights.chunk_by(|a, b| a == b).filter(|run| run[0]).count();
        Shortfall::unless_enough(spells, LEAST_SPELLS, Wanted::Spells)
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
    /// A habit whose unrecorded nights might have made the finding. If they still might, it is among
    /// `twins`.
    pub suspect: Option<usize>,
    /// The nights that are left out, since the suspect was probably not being recorded.
    pub pauses: Vec<Days>,
}

impl Adjusted {
    /// One for each question, all judged together, and the number tested. It stops where `checkpoint`
    /// fails.
    pub fn judged<E>(
        questions: &[EffectQuestion],
        checkpoint: impl Fn() -> Result<(), E>,
    ) -> Result<(Vec<Self>, usize), E> {
        let mut all = Vec::new();
        for batch in questions.chunks(BATCH) {
            checkpoint()?;
            all.extend(Self::all(batch));
        }
        Self::judge_together(&mut all);
        let clear = Vec::from_iter(
            (0..all.len()).filter(|place| all[*place].effect.finding.verdict().is_clear()),
        );
        for batch in clear.chunks(BATCH) {
            checkpoint()?;
            let rechecked = crate::side_by_side(batch, |place| {
                suspect::rechecked(&questions[*place], &all[*place])
            });
            for (place, rechecked) in batch.iter().zip(rechecked) {
                if let Some(rechecked) = rechecked {
                    all[*place] = rechecked;
                }
            }
        }
        let tested = Self::judge_together(&mut all);
        Ok((all, tested))
    }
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
                          pairs,
                          regressions,
                          slopes,
                      }| {
            let own = Vec::from_iter(fits.by_ref().take(regressions.len()));
            let Some((alone, full)) = own.first().zip(own.last()) else {
                return adjusted;
            };
            let estimate = |fit: &Option<(Estimate, _)>| {
                supported(
                    fit.as_ref().map(|(estimate, _)| *estimate),
                    adjusted.effect.contrast,
                    &pairs,
                )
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
            suspect: None,
            pauses: Vec::new(),
        }
    }

    /// Whether it is of the factor and its suspect together.
    pub fn is_of_a_pair(&self) -> bool {
        self.suspect
            .is_some_and(|suspect| self.twins.contains(&suspect))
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
    fn judge_together<'a>(all: impl IntoIterator<Item = &'a mut Self>) -> usize {
        let (mut adjusted, mut unadjusted) = (Vec::new(), Vec::new());
        for each in all {
            adjusted.push(&mut each.effect.finding);
            unadjusted.push(&mut each.unadjusted);
        }
        crate::judge_together(unadjusted);
        crate::judge_together(adjusted)
    }

    fn prepare(question: &EffectQuestion) -> Prepared {
        let (mut effect, mut pairs) =
            Effect::unfitted(question.outcome, question.factor, question.range);
        let is_delayed = question
            .covariates
            .iter()
            .any(|each| matches!(each.predictor, Predictor::Control(Control::OtherLag)));
        if is_delayed
            && pairs.is_some()
            && let Err(shortfall) = question.has_spells()
        {
            effect.finding.estimate = Err(shortfall);
            pairs = None;
        }
        let mut adjusted = Self::alone(effect);
        let Some(pairs) = pairs else {
            return Prepared {
                adjusted,
                pairs: Vec::new(),
                regressions: Vec::new(),
                slopes: Vec::new(),
            };
        };
        let mut regressions = vec![question.regression(&pairs, vec![amounts(&pairs)])];
        let mut columns = Columns::new(question, &pairs);
        let mut own = vec![amounts(&pairs)];
        // With each twin less the factor in the model, the factor's coefficient is the sum of its
        // own and theirs.
        own.extend(columns.twins_less(&own[0]));
        let regressors = columns.after(own);
        if regressors.len() > 1 {
            regressions.push(question.regression(&pairs, regressors));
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
            pairs,
            regressions,
            slopes,
        }
    }
}

/// All but the estimates.
struct Prepared {
    adjusted: Adjusted,
    pairs: Vec<Pair>,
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

    fn adjusted(factor: impl Fn(usize) -> f64, covariates: &[Regressor]) -> Adjusted {
        let outcome = series(|index| -6.0 * habit(index));
        Adjusted::all(&[
            EffectQuestion::new(&event(factor), covariates, &HRV, &outcome, nights()).plain(),
        ])
        .remove(0)
    }

    #[test]
    fn the_companion_is_cleared_and_the_habit_is_not() {
        let innocent = adjusted(companion, &[event(habit)]);
        assert_estimate(&innocent.unadjusted, [-4.095, -6.635, -1.567]);
        assert_estimate(&innocent.effect.finding, [-0.263, -2.704, 2.177]);
        assert_eq!(
            (innocent.has_changed(), innocent.confounder),
            (true, Some(0))
        );
        assert!(!adjusted(habit, &[event(companion)]).has_changed());
        assert_estimate(
            &adjusted(habit, &[event(companion)]).effect.finding,
            [-6.774, -9.036, -4.510],
        );
    }

    #[test]
    fn covariates_that_say_nothing_new_are_left_out() {
        let (fridays, never) = (event(|index| f64::from(index % 7 == 4)), event(|_| 0.0));
        let found = adjusted(companion, &[fridays, event(habit), never, event(habit)]);
        assert_eq!(found.allowed_for, [1]);
        assert_estimate(&found.effect.finding, [-0.263, -2.704, 2.177]);
    }

    #[test]
    fn habits_that_hardly_ever_part_are_told_together() {
        let alone = adjusted(habit, &[]).effect.finding;
        let same = adjusted(habit, &[event(habit)]);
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
            &adjusted(nearly, &[event(habit)]).effect.finding,
            [sum.value, sum.interval[0], sum.interval[1]],
        );
    }

    #[test]
    fn what_is_done_on_every_other_night_is_what_the_factor_is_set_against() {
        let found = adjusted(habit, &[event(|index| 1.0 - habit(index))]);
        assert_eq!(
            (found.effect.finding, found.opposites),
            (found.unadjusted, vec![0])
        );
    }
}
