//! Some factors against some metrics, all judged together. An effect, a screen and the report are
//! each one of these.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;
use std::sync::Arc;

use oura_analysis::{Adjusted, Candidates, Design, Metric, Predictor};
use oura_source::compute::{Job, Stopped};

use super::{Effects, Outcome};
use crate::habits::Habits;

/// A later day is told in place of the first only from this p-value on: 5%, shared among three.
const LATER_LEVEL: f64 = 0.05 / Design::LONGEST_LAG as f64;

pub(super) struct Fitting<'a> {
    pub habits: &'a Habits<'a>,
    pub candidates: &'a Candidates<'a>,
    pub metrics: &'a [&'static Metric],
    /// Without one, an outcome in the journal is looked for at each.
    pub lag: Option<usize>,
}

impl Fitting<'_> {
    /// The effects of each factor, and the number of tests.
    pub fn of(&self, factors: &[Predictor], job: &Job) -> Result<(Vec<Effects>, usize), Stopped> {
        let Habits { loaded, range, .. } = *self.habits;
        let outcomes = job.each(self.metrics, |metric| loaded.series(metric, range))?;
        let recorded = outcomes.iter().flat_map(|series| series.points(range));
        let days = Vec::from_iter(BTreeSet::from_iter(recorded.map(|(day, _)| day)));
        let lags = BTreeSet::from_iter(
            self.metrics
                .iter()
                .flat_map(|metric| self.lags_of(metric))
                .chain([1]),
        );
        let designs = job.each(factors, |factor| {
            let factor = self.habits.measure(factor.clone());
            Vec::from_iter(
                lags.iter()
                    .map(|lag| Arc::new(self.candidates.design(&factor, *lag, &days, range))),
            )
        })?;

        let mut questions = Vec::new();
        for designs in &designs {
            for (metric, outcome) in self.metrics.iter().zip(&outcomes) {
                questions.extend(
                    self.designs_for(metric, designs)
                        .map(|design| design.question(metric, outcome, range)),
                );
            }
        }
        let (found, tested) = Adjusted::judged(&questions, || job.checkpoint())?;

        let mut found = found.into_iter();
        let mut all = Vec::new();
        for designs in &designs {
            let mut own = Vec::new();
            for (metric, series) in self.metrics.iter().zip(&outcomes) {
                let at_each_lag =
                    Vec::from_iter(self.designs_for(metric, designs).zip(found.by_ref()));
                let is_of_every_lag = at_each_lag.len() > 1
                    && at_each_lag
                        .iter()
                        .all(|(_, adjusted)| adjusted.effect.finding.estimate.is_ok());
                own.extend(most_telling(at_each_lag).map(|(design, adjusted)| Outcome {
                    is_of_every_lag,
                    ..Outcome::new(self.habits, metric, series, design.clone(), adjusted)
                }));
            }
            all.push(Effects {
                factor: designs[0].factor.predictor.clone(),
                first: designs[0].clone(),
                outcomes: own,
            });
        }
        Ok((all, tested))
    }

    fn lags_of(&self, metric: &Metric) -> RangeInclusive<usize> {
        match self.lag {
            Some(lag) => lag..=lag,
            None if metric.is_supplied() => 1..=Design::LONGEST_LAG,
            None => 1..=1,
        }
    }

    fn designs_for<'b>(
        &self,
        metric: &Metric,
        designs: &'b [Arc<Design>],
    ) -> impl Iterator<Item = &'b Arc<Design>> + use<'b> {
        let lags = self.lags_of(metric);
        designs
            .iter()
            .filter(move |design| lags.contains(&design.lag))
    }
}

/// The lag with the strongest evidence, or the first if none has any.
fn most_telling<T>(at_each_lag: Vec<(T, Adjusted)>) -> Option<(T, Adjusted)> {
    let evidence = |adjusted: &Adjusted| {
        let finding = adjusted.effect.finding;
        let telling = finding
            .estimate
            .ok()
            .filter(|estimate| finding.verdict().is_clear() || estimate.p_value < LATER_LEVEL);
        telling.map_or(0.0, |estimate| {
            estimate.value.abs() / estimate.standard_error()
        })
    };
    at_each_lag
        .into_iter()
        .rev()
        .max_by(|a, b| evidence(&a.1).total_cmp(&evidence(&b.1)))
}
