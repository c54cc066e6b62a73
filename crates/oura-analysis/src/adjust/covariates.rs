//! Which habits an effect allows for. They are chosen by how they go with the factor, and never by
//! the outcome.

use jiff::civil::Date;
use oura_core::Days;

use super::{Adjusted, EffectQuestion, filled};
use crate::factor::is_aftermath;
use crate::metric::STEPS;
use crate::stats::{Basis, correlation, sum_of_squares};
use crate::{
    LEAST_NIGHTS, Metric, Predictor, Regressor, Series, Timing, is_about_the_cycle, side_by_side,
};

/// Each costs a little power.
const MOST_COVARIATES: usize = 8;

/// What a wearer did in the day, and might be allowed for. Nothing measured in the night is among
/// it: sleep and pulse are how a habit acts, and holding them still would erase its effect.
pub struct Candidates<'a> {
    habits: Vec<&'a Regressor>,
    /// Whether the caller has chosen them already.
    are_given: bool,
}

impl<'a> Candidates<'a> {
    /// Only the commonest count. Choosing takes time with each, and some wearers have hundreds of
    /// tags.
    pub const MOST: usize = 60;

    /// Those among `habits` that can serve: tags and travel, workouts, the day's steps, and
    /// supplied habits of the daytime.
    pub fn among(habits: impl IntoIterator<Item = &'a Regressor>) -> Self {
        let can_serve = |habit: &&Regressor| match &habit.predictor {
            Predictor::Tags(group) => !group.is_aftermath(),
            Predictor::Travel(_)
            | Predictor::Workout
            | Predictor::LateWorkout
            | Predictor::Activity(_) => true,
            Predictor::Metric(metric) | Predictor::Event(metric) => {
                **metric == STEPS
                    || (metric.is_habit
                        && metric.timing == Timing::Day
                        && !is_aftermath(metric.label))
            }
            _ => false,
        };
        let counted = habits
            .into_iter()
            .filter(can_serve)
            .map(|habit| (habit.nights_with().unwrap_or(usize::MAX), habit));
        let mut common = Vec::from_iter(counted.filter(|(nights, _)| *nights >= LEAST_NIGHTS));
        common.sort_by_key(|(nights, _)| std::cmp::Reverse(*nights));
        Self {
            habits: common
                .into_iter()
                .take(Self::MOST)
                .map(|(_, habit)| habit)
                .collect(),
            are_given: false,
        }
    }

    /// All of `habits` and no others, for every factor but themselves.
    pub fn exactly(habits: impl IntoIterator<Item = &'a Regressor>) -> Self {
        Self {
            habits: habits.into_iter().collect(),
            are_given: true,
        }
    }

    /// Each of `factors` against one metric, with the covariates that were chosen for it.
    pub fn screen(
        &self,
        factors: &[&Regressor],
        metric: &Metric,
        outcome: &Series,
        range: Days,
    ) -> Vec<(Vec<&'a Regressor>, Adjusted)> {
        let days = Vec::from_iter(outcome.points(range).map(|(day, _)| day));
        let chosen = side_by_side(factors, |factor| self.choose(factor, &days));
        let questions = factors.iter().zip(&chosen);
        let questions = questions.map(|(factor, covariates)| {
            EffectQuestion::new(factor, covariates, metric, outcome, range)
        });
        let adjusted = Adjusted::all(&Vec::from_iter(questions));
        chosen.into_iter().zip(adjusted).collect()
    }

    /// Those that go most with `factor` on `days`, the likest first.
    pub fn choose(&self, factor: &Regressor, days: &[Date]) -> Vec<&'a Regressor> {
        if self.are_given {
            let is_itself = |habit: &Regressor| {
                habit.predictor.overlaps(&factor.predictor)
                    && habit.exposure.series() == factor.exposure.series()
            };
            return self
                .habits
                .iter()
                .copied()
                .filter(|habit| !is_itself(habit))
                .collect();
        }
        let values = factor.exposure.series().on(days.iter().copied());
        let (days, values): (Vec<Date>, Vec<f64>) = days
            .iter()
            .zip(values)
            .filter_map(|(day, value)| Some((*day, value?)))
            .unzip();
        let weekdays = Basis::of_weekdays(&days);
        let own = weekdays.residuals(&values);
        let is_activity = |each: &Regressor| matches!(each.predictor, Predictor::Activity(_));
        let mut ranked = Vec::new();
        for candidate in &self.habits {
            // One kind of workout is told from the others. Anything else is told from workouts as a
            // whole.
            if candidate.predictor.overlaps(&factor.predictor)
                || (is_activity(candidate) && !is_activity(factor))
            {
                continue;
            }
            // Cramps and the like follow from the phase, and holding them still would take from its
            // effect.
            if matches!(factor.predictor, Predictor::Luteal(_))
                && follows_the_cycle(&candidate.predictor)
            {
                continue;
            }
            let Some(values) = filled(candidate.exposure.series(), &days) else {
                continue;
            };
            let residuals = weekdays.residuals(&values);
            if sum_of_squares(&residuals) > 1e-9 {
                ranked.push((correlation(&own, &residuals).abs(), *candidate));
            }
        }
        ranked.sort_by(|a, b| b.0.total_cmp(&a.0));
        ranked
            .into_iter()
            .take(MOST_COVARIATES)
            .map(|(_, candidate)| candidate)
            .collect()
    }
}

fn follows_the_cycle(predictor: &Predictor) -> bool {
    match predictor {
        Predictor::Tags(group) => is_about_the_cycle(&group.name),
        other => other
            .metric()
            .is_some_and(|metric| is_about_the_cycle(metric.label)),
    }
}
