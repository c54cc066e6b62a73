//! The outcome at each amount of a factor.

use std::ops::RangeInclusive;

use oura_analysis::metric::{Better, HRV, NAP_TIME, SLEEP_SCORE, WORKOUT_TIME};
use oura_analysis::{Dose, LEAST_NIGHTS, Metric, Predictor};
use oura_core::Days;
use oura_source::compute::Job;

use super::outcome::Outcome;
use super::{EffectQuestion, EffectStudy};
use crate::Question;
use crate::error::{FactorError, StudyError};
use crate::habits::{Asked, Habits};
use crate::loaded::Loaded;
use crate::plan::Plan;

pub struct DoseQuestion(pub EffectQuestion);

pub struct DoseStudy {
    pub effect: EffectStudy,
    /// For each of its outcomes. Nothing, without an estimate or without enough different amounts.
    pub doses: Vec<Option<Dose>>,
}

impl DoseQuestion {
    /// With more, the reply would not be small.
    pub fn default_metrics() -> Vec<&'static Metric> {
        vec![&SLEEP_SCORE, &HRV]
    }

    pub fn new(mut question: EffectQuestion) -> Self {
        // Its minutes take more data than the workouts do, so they must be planned for.
        if let Asked::Known(Predictor::Workout) = question.asked {
            question.asked = Asked::Known(Predictor::Metric(&WORKOUT_TIME));
        }
        Self(question.without_bedtime())
    }
}

impl Question for DoseQuestion {
    type Study = DoseStudy;

    fn add_to(&self, plan: Plan) -> Plan {
        self.0.add_to(plan)
    }

    fn study(&self, loaded: &Loaded, job: &Job) -> Result<DoseStudy, StudyError> {
        let habits = Habits::new(loaded, self.0.range);
        let factor = as_amount(habits.find(&self.0.asked)?)?;
        let effect = self.0.study_of(factor, &habits, job)?;
        let mut doses = job.each(&effect.effects.outcomes, |outcome| {
            outcome.size()?;
            Dose::new(
                &outcome.design.question(
                    outcome.metric,
                    &effect.values(loaded, outcome),
                    effect.range,
                ),
                outcome.lag(),
            )
            .ok()
        })?;
        Dose::judge_together(doses.iter_mut().flatten());
        Ok(DoseStudy { effect, doses })
    }
}

impl DoseStudy {
    pub fn each(&self) -> impl Iterator<Item = (&Outcome, Option<&Dose>)> {
        self.effect
            .effects
            .outcomes
            .iter()
            .zip(self.doses.iter().map(Option::as_ref))
    }

    /// The bins that can be called the best. A metric that is better neither way has none.
    pub fn best_bins(metric: &Metric, dose: &Dose) -> Option<RangeInclusive<usize>> {
        dose.best
            .clone()
            .filter(|_| metric.better != Better::Neither)
    }
}

/// What measures how much of `factor` there was.
fn as_amount(factor: Predictor) -> Result<Predictor, FactorError> {
    let repeated_nights = match &factor {
        Predictor::Metric(_) => return Ok(factor),
        Predictor::Nap => return Ok(Predictor::Metric(&NAP_TIME)),
        Predictor::Tags(group) => group
            .counts()
            .points(Days::ALL)
            .filter(|(_, count)| *count > 1.0)
            .count(),
        _ => 0,
    };
    if repeated_nights >= LEAST_NIGHTS {
        Ok(factor)
    } else {
        Err(FactorError::HasNoAmount {
            factor: Box::new(factor),
            repeated_nights,
        })
    }
}
