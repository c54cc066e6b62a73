//! Which habits an effect allows for. They are chosen by how they go with the factor, and never by
//! the outcome.
//!
//! - The candidates are the 60 commonest of the tag groups, travel, workouts and late workouts that
//!   have eight nights or more, the journal's daytime amounts and events, and the day's steps. For
//!   one kind of workout, the other kinds are candidates too. A missing value is filled with the
//!   mean.
//! - Some are left out: those that share a tag or a workout with the factor, or name the same
//!   thing, as "coffees" and "caffeine" do; steps for a workout, and the reverse; the factor's own
//!   opposite, such as "no caffeine"; symptoms, such as "migraine"; and tags that tell how a night
//!   went, such as "hangover". Steps are also left out where the outcome is a measure of movement,
//!   and symptoms such as "cramps" where the factor is `luteal`.
//! - Of the rest, the eight that correlate most with the factor within weekdays are kept. The
//!   outcome has no say. Under 54 nights there are fewer: one for every five nights past 14.
//! - Sleep, pulse and scores of the same night are never covariates. A habit acts through them, so
//!   holding them still would erase its effect.
//! - Each change of ring or algorithm is a covariate too.

use jiff::civil::Date;
use oura_core::Days;

use super::filled;
use crate::factor::is_aftermath;
use crate::metric::STEPS;
use crate::stats::{Basis, correlation, sum_of_squares};
use crate::{
    Control, Controls, Design, LEAST_NIGHTS, Predictor, Regressor, Timing, is_about_the_cycle,
};

/// Each costs a little power.
const MOST_COVARIATES: usize = 8;

/// What a wearer did in the day, and might be allowed for. Nothing measured in the night is among
/// it: sleep and pulse are how a habit acts, and holding them still would erase its effect.
pub struct Candidates<'a> {
    habits: Vec<&'a Regressor>,
    /// Whether the caller has chosen them already.
    are_given: bool,
    controls: Controls,
}

impl<'a> Candidates<'a> {
    /// Only the commonest count. Choosing takes time with each, and some wearers have hundreds of
    /// tags.
    pub const MOST: usize = 60;

    /// Those among `habits` that can serve: tags and travel, workouts, the day's steps, and
    /// supplied habits of the daytime.
    pub fn among(habits: impl IntoIterator<Item = &'a Regressor>) -> Self {
        let can_serve = |habit: &&Regressor| match &habit.predictor {
            felt if felt.is_a_symptom() => false,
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
            controls: Controls::default(),
        }
    }

    /// All of `habits` and no others, for every factor but themselves.
    pub fn exactly(habits: impl IntoIterator<Item = &'a Regressor>) -> Self {
        Self {
            habits: habits.into_iter().collect(),
            are_given: true,
            controls: Controls::default(),
        }
    }

    pub fn with(self, controls: Controls) -> Self {
        Self { controls, ..self }
    }

    /// `factor` at `lag`, for an outcome that is recorded on `days` of `range`.
    pub fn design(&self, factor: &Regressor, lag: usize, days: &[Date], range: Days) -> Design {
        let pauses = factor.pauses(range);
        let known = factor.with_series(
            factor
                .exposure
                .series()
                .only(|day| !pauses.iter().any(|pause| pause.contains(day))),
        );
        let values = known.exposure.series().on(days.iter().copied());
        let (days, values): (Vec<Date>, Vec<f64>) = days
            .iter()
            .zip(values)
            .filter_map(|(day, value)| Some((*day, value?)))
            .unzip();
        let delay = lag as i64 - 1;
        let mut covariates = if delay == 0 {
            self.controls.precursors(&known, &days, &values)
        } else {
            // Fitted alone, a later night would take on the first one's effect of a habit in runs.
            let others = (0..Design::LONGEST_LAG as i64).filter(|other| *other != delay);
            others
                .map(|other| Control::OtherLag.with(known.shifted(other).exposure))
                .collect()
        };
        covariates.extend(self.controls.equipment.iter().cloned());
        let habits = self.choose(&known, &days, &values).into_iter();
        covariates.extend(habits.map(|habit| {
            if delay == 0 {
                habit.clone()
            } else {
                habit.shifted(delay)
            }
        }));
        Design {
            factor: known.shifted(delay),
            lag,
            covariates,
            pauses,
        }
    }

    /// Those that go most with `factor` on `days`, the likest first.
    fn choose(&self, factor: &Regressor, days: &[Date], values: &[f64]) -> Vec<&'a Regressor> {
        if self.are_given {
            let is_itself = |habit: &Regressor| {
                habit.predictor.overlaps(&factor.predictor)
                    && habit
                        .exposure
                        .series()
                        .on(days.iter().copied())
                        .eq(values.iter().copied().map(Some))
            };
            return self
                .habits
                .iter()
                .copied()
                .filter(|habit| !is_itself(habit))
                .collect();
        }
        // Drinks and lie-ins are how a weekend acts.
        if !factor.allows_for_weekdays() {
            return Vec::new();
        }
        let weekdays = Basis::of_weekdays(days);
        let own = weekdays.residuals(values);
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
            let Some(values) = filled(candidate.exposure.series(), days) else {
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
