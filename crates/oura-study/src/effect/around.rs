//! The week before an event and the week after it.

use jiff::civil::Date;
use oura_analysis::metric::{HRV, LOWEST_HR, TOTAL_SLEEP};
use oura_analysis::{Around, Metric, Predictor};
use oura_source::compute::Job;

use super::{EffectQuestion, EffectStudy, Outcome};
use crate::habits::Habits;
use crate::{FactorError, Loaded, Plan, Question, StudyError};

pub struct AroundQuestion(pub EffectQuestion);

pub struct AroundStudy {
    pub effect: EffectStudy,
    /// The date of each event.
    pub onsets: Vec<Date>,
    /// For each of its outcomes.
    pub around: Vec<Around>,
}

impl AroundQuestion {
    /// With more, the reply would not be small.
    pub fn default_metrics() -> Vec<&'static Metric> {
        vec![&HRV, &LOWEST_HR, &TOTAL_SLEEP]
    }

    pub fn new(question: EffectQuestion) -> Self {
        Self(question.without_bedtime())
    }
}

impl Question for AroundQuestion {
    type Study = AroundStudy;

    fn add_to(&self, plan: Plan) -> Plan {
        self.0
            .add_to(plan.metrics(&self.0.metrics, Around::reads(self.0.range)))
    }

    fn study(&self, loaded: &Loaded, job: &Job) -> Result<AroundStudy, StudyError> {
        let range = self.0.range;
        let habits = Habits::new(loaded, range);
        let factor = habits.measure(habits.find(&self.0.asked)?);
        if let Predictor::Metric(amount) = factor.predictor {
            return Err(FactorError::IsNoEvent(amount).into());
        }
        let effect = self.0.study_of(factor.predictor.clone(), &habits, job)?;
        let around = job.each(&effect.effects.outcomes, |outcome| {
            Around::new(
                &loaded.series(outcome.metric, Around::reads(range)),
                &factor,
                range,
            )
        })?;
        Ok(AroundStudy {
            effect,
            onsets: factor.onsets(range),
            around,
        })
    }
}

impl AroundStudy {
    pub fn each(&self) -> impl Iterator<Item = (&Outcome, &Around)> {
        self.effect.effects.outcomes.iter().zip(&self.around)
    }
}
