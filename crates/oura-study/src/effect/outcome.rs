//! One factor's adjusted effects, each with its grade.

use std::collections::BTreeSet;
use std::sync::Arc;

use oura_analysis::{
    Adjusted, Control, Design, Effect, Exposure, Finding, Grade, Graded, Lags, Metric, Predictor,
    Regressor, Series, Threshold, Verdict,
};
use oura_core::Days;

use crate::habits::Habits;
use crate::loaded::{Lack, Loaded, MetricFinding};

#[derive(Clone, Debug)]
pub struct Effects {
    pub factor: Predictor,
    pub outcomes: Vec<Outcome>,
    /// The factor on the night or day that it pairs with.
    pub first: Arc<Design>,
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
    /// For an amount against an outcome in the journal: where its effect sets in.
    pub threshold: Option<Threshold>,
    /// Whether its lag is the most telling of three.
    pub is_of_every_lag: bool,
    /// `adjusted` knows its covariates by their places.
    pub design: Arc<Design>,
    pub(super) lack: Option<Lack>,
}

impl Effects {
    /// The lag of all its outcomes, or 1 if they differ.
    pub fn lag(&self) -> usize {
        self.outcomes.iter().map(Outcome::lag).min().unwrap_or(1)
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
        let mut habits = self.covariates_with(|adjusted| &adjusted.allowed_for);
        habits.retain(|habit| !matches!(habit, Predictor::Control(_)));
        habits
    }

    /// The habits that cannot be told from the factor, and whose effect is part of its estimate.
    pub fn twins(&self) -> Vec<&Predictor> {
        self.covariates_with(|adjusted| &adjusted.twins)
    }

    /// Whether it is told with another habit only because that one may be missing on some nights.
    pub fn is_of_a_pair(&self) -> bool {
        self.outcomes
            .iter()
            .any(|outcome| outcome.adjusted.is_of_a_pair())
    }

    /// The habits of nearly every night without the factor.
    pub fn opposites(&self) -> Vec<&Predictor> {
        self.covariates_with(|adjusted| &adjusted.opposites)
    }

    /// The factor, and all that was offered beside it.
    pub fn all_habits(&self) -> impl Iterator<Item = &Predictor> {
        self.first
            .covariates
            .iter()
            .map(|each| &each.predictor)
            .chain([&self.factor])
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
        let mut all = Vec::from_iter(self.outcomes.iter().flat_map(|outcome| {
            role(&outcome.adjusted)
                .iter()
                .filter_map(|place| Some((*place, outcome.habit(*place)?)))
        }));
        all.sort_by_key(|(place, _)| *place);
        let mut seen = BTreeSet::new();
        all.into_iter()
            .map(|(_, habit)| habit)
            .filter(|habit| seen.insert(habit.name()))
            .collect()
    }
}

impl Outcome {
    pub(super) fn new(
        habits: &Habits,
        metric: &'static Metric,
        series: &Series,
        design: Arc<Design>,
        adjusted: Adjusted,
    ) -> Self {
        let Habits { loaded, range, .. } = *habits;
        let factor = &design.factor;
        let finding = adjusted.effect.finding;
        let threshold = match factor.predictor {
            Predictor::Metric(amount) if metric.is_supplied() && finding.verdict().is_clear() => {
                Threshold::find(amount, &factor.exposure.pairs(series, range))
            }
            _ => None,
        };
        Self {
            metric,
            margin: metric.margin(&series.values(range)),
            is_linked: Lags::is_linked(&factor.predictor, metric, design.lag - 1),
            at_same_bedtime: None,
            threshold: threshold
                .filter(|threshold| threshold.goal.is_floor == (finding.verdict() == Verdict::Up)),
            is_of_every_lag: false,
            lack: loaded.lack(metric, &finding, range),
            design,
            adjusted,
        }
    }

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
            threshold: None,
            is_of_every_lag: false,
            design: Arc::new(Design::alone(Regressor::of_days(Exposure::Event(
                Series::default(),
            )))),
            lack: loaded.lack(metric, &effect.finding, days),
        }
    }

    /// 1 for the night or day that the factor pairs with.
    pub fn lag(&self) -> usize {
        self.design.lag
    }

    /// The covariate at `place`, unless it is only the factor on other days.
    fn habit(&self, place: usize) -> Option<&Predictor> {
        let habit = &self.design.covariates[place].predictor;
        (!matches!(
            habit,
            Predictor::Control(Control::DayBefore | Control::OtherLag)
        ))
        .then_some(habit)
    }

    /// The habits whose effect is part of its estimate.
    pub fn twins(&self) -> Vec<&Predictor> {
        self.adjusted
            .twins
            .iter()
            .filter_map(|place| self.habit(*place))
            .collect()
    }

    /// The habit whose unrecorded nights were suspected of making the finding.
    pub fn suspect(&self) -> Option<&Predictor> {
        self.habit(self.adjusted.suspect?)
    }

    /// What accounts for most of what adjusting changed.
    pub fn confounder(&self) -> Option<&Predictor> {
        let mut covariates = self.design.covariates.iter().map(|each| &each.predictor);
        let night_before =
            covariates.find(|each| matches!(each, Predictor::Control(Control::NightBefore { .. })));
        let largest = self.adjusted.confounder.and_then(|place| self.habit(place));
        largest
            .or(self.suspect().filter(|_| !self.adjusted.pauses.is_empty()))
            .or(night_before)
            .filter(|_| self.adjusted.has_changed())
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

    /// Its size in a unit that all metrics and factors share. A threshold says more of it than a line.
    pub fn in_margins(&self) -> f64 {
        match self.threshold.zip(self.margin) {
            Some((threshold, margin)) => (threshold.mean_with - threshold.mean_without) / margin,
            None => self.graded().in_margins(),
        }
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
