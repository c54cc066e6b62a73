//! An experiment's progress while it runs, and its result at the end.

use jiff::civil::Date;
use oura_analysis::{Experiment, Trial};
use oura_core::shift;
use oura_source::compute::Job;

use crate::Question;
use crate::caveat::Caveat;
use crate::circumstances::equipment_and_travel;
use crate::coverage::unread;
use crate::effect::Outcome;
use crate::error::StudyError;
use crate::loaded::Loaded;
use crate::plan::Plan;

pub struct TrialQuestion {
    pub experiment: Experiment,
    /// The last day that the source can know of.
    pub known_to: Date,
}

pub struct TrialStudy {
    pub experiment: Experiment,
    pub trial: Trial,
    pub today: Date,
    pub known_to: Date,
    /// Only once it has finished or stopped.
    pub outcome: Option<Outcome>,
    pub caveats: Vec<Caveat>,
}

impl Question for TrialQuestion {
    type Study = TrialStudy;

    fn add_to(&self, plan: Plan) -> Plan {
        let experiment = &self.experiment;
        if self.known_to < experiment.mornings.first {
            return plan;
        }
        let metrics = [experiment.metric];
        plan.metrics(&metrics, Trial::reads(experiment))
            .circumstances(&metrics, experiment.mornings)
    }

    fn study(&self, loaded: &Loaded, _: &Job) -> Result<TrialStudy, StudyError> {
        let experiment = &self.experiment;
        let metric = experiment.metric;
        let today = loaded.clock.today();
        loaded.require(metric.needs())?;
        let read = Trial::reads(experiment);
        let trial = Trial::new(
            experiment,
            &loaded.series(metric, read),
            today,
            self.known_to,
        );
        let outcome = trial
            .effect
            .map(|effect| Outcome::plain(loaded, metric, effect, read));
        let mut caveats = Vec::new();
        if outcome.is_some() {
            caveats.extend(unread(loaded));
            caveats.extend(equipment_and_travel(loaded, &[metric], experiment.mornings));
        }
        Ok(TrialStudy {
            experiment: experiment.clone(),
            trial,
            today,
            known_to: self.known_to,
            outcome,
            caveats,
        })
    }
}

impl TrialStudy {
    /// Of the nights that count.
    pub fn nights_planned(&self) -> usize {
        self.experiment
            .assignments()
            .filter(|night| night.is_counted)
            .count()
    }

    pub fn nights_recorded(&self) -> usize {
        self.trial.recorded_on + self.trial.recorded_off
    }

    /// Whether the owner is to keep to the habit. Nothing, for an evening outside the experiment.
    pub fn is_on(&self, evening: Date) -> Option<bool> {
        Some(self.experiment.assignment(shift(evening, 1))?.is_on)
    }
}
