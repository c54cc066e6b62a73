//! How many nights an effect lasts.

use oura_analysis::metric::{HRV, READINESS_SCORE, SLEEP_SCORE};
use oura_analysis::{Lags, Metric, judge_together};
use oura_source::compute::Job;

use super::outcome::Outcome;
use super::{EffectQuestion, EffectStudy};
use crate::Question;
use crate::error::StudyError;
use crate::loaded::Loaded;
use crate::plan::Plan;

pub struct LagQuestion(pub EffectQuestion);

pub struct LagStudy {
    pub effect: EffectStudy,
    /// For each of its outcomes.
    pub lags: Vec<Lags>,
}

impl LagQuestion {
    /// With more, the reply would not be small.
    pub fn default_metrics() -> Vec<&'static Metric> {
        vec![&READINESS_SCORE, &SLEEP_SCORE, &HRV]
    }

    pub fn new(question: EffectQuestion) -> Self {
        Self(question.without_bedtime())
    }
}

impl Question for LagQuestion {
    type Study = LagStudy;

    fn add_to(&self, plan: Plan) -> Plan {
        self.0.add_to(plan)
    }

    fn study(&self, loaded: &Loaded, job: &Job) -> Result<LagStudy, StudyError> {
        let effect = self.0.study(loaded, job)?;
        let mut lags = job.each(&effect.effects.outcomes, |outcome| {
            Lags::new(&effect.effects.first.question(
                outcome.metric,
                &effect.values(loaded, outcome),
                effect.range,
            ))
        })?;
        judge_together(lags.iter_mut().flat_map(|lags| &mut lags.nights));
        Ok(LagStudy { effect, lags })
    }
}

impl LagStudy {
    pub fn each(&self) -> impl Iterator<Item = (&Outcome, &Lags)> {
        self.effect.effects.outcomes.iter().zip(&self.lags)
    }
}
