//! One factor's adjusted effects, each with its grade.

use std::collections::BTreeSet;

use oura_analysis::{Adjusted, Effect, Finding, Grade, Graded, Metric, Predictor, Regressor};
use oura_core::Days;

use crate::habits::Habits;
use crate::loaded::{Lack, Loaded, MetricFinding};

#[derive(Clone, Debug)]
pub struct Effects {
    pub factor: Predictor,
    pub outcomes: Vec<Outcome>,
    /// The habits that were offered to the model. An outcome knows them by their places.
    covariates: Vec<Predictor>,
}

/// What a factor goes with in one metric.
#[derive(Clone, Debug)]
pub struct Outcome {
    pub metric: &'static Metric,
    pub adjusted: Adjusted,
    pub margin: Option<f64>,
    /// Whether the metric is partly made from the factor, or the factor from it.
    pub is_linked: bool,
    /// With bedtime held still too, for a factor that moves it.
    pub at_same_bedtime: Option<Finding>,
    lack: Option<Lack>,
}

impl Effects {
    pub(crate) fn new(
        habits: &Habits,
        factor: &Predictor,
        covariates: &[&Regressor],
        found: impl IntoIterator<Item = (&'static Metric, Adjusted)>,
    ) -> Self {
        let Habits { loaded, range, .. } = *habits;
        let outcomes = found.into_iter().map(|(metric, adjusted)| Outcome {
            metric,
            margin: metric.margin(&loaded.values(metric, range)),
            is_linked: factor.is_linked_to(metric),
            at_same_bedtime: None,
            lack: loaded.lack(metric, &adjusted.effect.finding, range),
            adjusted,
        });
        Self {
            factor: factor.clone(),
            outcomes: outcomes.collect(),
            covariates: covariates
                .iter()
                .map(|each| each.predictor.clone())
                .collect(),
        }
    }

    pub fn has_a_finding(&self) -> bool {
        self.outcomes
            .iter()
            .any(|outcome| outcome.grade().is_clear())
    }

    pub fn has_an_estimate(&self) -> bool {
        self.outcomes.iter().any(|outcome| outcome.size().is_some())
    }

    pub fn allowed_for(&self) -> Vec<&Predictor> {
        self.covariates_with(|adjusted| &adjusted.allowed_for)
    }

    /// The habits that cannot be told from the factor, and whose effect is part of its estimate.
    pub fn twins(&self) -> Vec<&Predictor> {
        self.covariates_with(|adjusted| &adjusted.twins)
    }

    pub fn twins_of(&self, outcome: &Outcome) -> Vec<&Predictor> {
        outcome
            .adjusted
            .twins
            .iter()
            .map(|place| &self.covariates[*place])
            .collect()
    }

    /// The habits of nearly every night without the factor.
    pub fn opposites(&self) -> Vec<&Predictor> {
        self.covariates_with(|adjusted| &adjusted.opposites)
    }

    /// The habit that accounts for most of what adjusting changed in `outcome`.
    pub fn confounder_of(&self, outcome: &Outcome) -> Option<&Predictor> {
        let place = outcome
            .adjusted
            .confounder
            .filter(|_| outcome.adjusted.has_changed())?;
        Some(&self.covariates[place])
    }

    /// The factor, and all that was offered beside it.
    pub fn all_habits(&self) -> impl Iterator<Item = &Predictor> {
        self.covariates.iter().chain([&self.factor])
    }

    /// The most nights with the factor, and without it, that any outcome has.
    pub fn sides(&self) -> (usize, usize) {
        let effects = self.outcomes.iter().map(|outcome| outcome.adjusted.effect);
        effects
            .map(|effect| (effect.n_with, effect.n_without))
            .max_by_key(|(with, without)| with + without)
            .unwrap_or_default()
    }

    /// Those that have that role for any outcome.
    fn covariates_with(&self, role: fn(&Adjusted) -> &[usize]) -> Vec<&Predictor> {
        let places = BTreeSet::from_iter(
            self.outcomes
                .iter()
                .flat_map(|outcome| role(&outcome.adjusted)),
        );
        places
            .into_iter()
            .map(|place| &self.covariates[*place])
            .collect()
    }
}

impl Outcome {
    /// For an effect that needed no adjusting, as an experiment's.
    pub(crate) fn plain(
        loaded: &Loaded,
        metric: &'static Metric,
        effect: Effect,
        days: Days,
    ) -> Self {
        Self {
            metric,
            adjusted: Adjusted::alone(effect),
            margin: metric.margin(&loaded.values(metric, days)),
            is_linked: false,
            at_same_bedtime: None,
            lack: loaded.lack(metric, &effect.finding, days),
        }
    }

    pub fn finding(&self) -> Finding {
        self.adjusted.effect.finding
    }

    pub fn result(&self) -> MetricFinding {
        MetricFinding {
            metric: self.metric,
            finding: self.finding(),
            lack: self.lack,
        }
    }

    /// The estimate, for one step of a factor that is an amount.
    pub fn size(&self) -> Option<f64> {
        Some(self.finding().estimate.ok()?.value)
    }

    /// Its own finding or one of its variants, against its margin.
    pub fn grading(&self, finding: Finding) -> Graded {
        Graded {
            finding,
            margin: self.margin,
            contrast: self.adjusted.effect.contrast,
        }
    }

    pub fn graded(&self) -> Graded {
        self.grading(self.finding())
    }

    pub fn grade(&self) -> Grade {
        self.graded().grade()
    }

    /// With the factor, and without it.
    pub fn means(&self) -> Option<[f64; 2]> {
        let effect = &self.adjusted.effect;
        Some([effect.mean_with?, effect.mean_without?])
    }

    /// Whether the plain means point the other way than the estimate.
    pub fn is_contrary(&self) -> bool {
        self.means()
            .zip(self.size())
            .is_some_and(|([with, without], size)| (with - without) * size < 0.0)
    }

    /// Whether the gap between the plain means tells much the same as the estimate.
    pub fn means_agree(&self) -> bool {
        let (Some([with, without]), Ok(estimate)) = (self.means(), self.finding().estimate) else {
            return false;
        };
        let scaled = estimate.value * self.adjusted.effect.contrast;
        // Rates are rougher than means, and far easier to take in than percentage points.
        let slack = if self.metric.is_event() {
            2.0 / 3.0
        } else {
            1.0 / 3.0
        };
        (with - without - scaled).abs() <= slack * scaled.abs()
    }

    /// Whether it would be a finding if no other habit were allowed for, and is none as it is.
    pub fn is_explained_away(&self) -> bool {
        self.adjusted.has_changed()
            && self.adjusted.unadjusted.verdict().is_clear()
            && !self.grade().is_clear()
    }
}
