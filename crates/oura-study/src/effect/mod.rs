//! What follows a factor: one against some metrics, by amount, by night, or many against one.

mod adjust;
mod around;
mod bedtime;
mod caveats;
mod dose;
mod fitting;
mod lags;
mod outcome;
mod screen;
mod survey;

use oura_analysis::metric::{
    HRV, LOWEST_HR, READINESS_SCORE, SLEEP_LATENCY, SLEEP_SCORE, TOTAL_SLEEP,
};
use oura_analysis::{Metric, Pair, Predictor, Series};
use oura_core::Days;
use oura_source::compute::Job;

use crate::Question;
use crate::caveat::Caveat;
use crate::circumstances::{equipment_and_travel, scattered};
use crate::coverage::{Nights, coverage, journal_caveats, thin};
use crate::error::{FactorError, StudyError};
use crate::habits::{Asked, Habits};
use crate::loaded::Loaded;
use crate::plan::Plan;
pub use adjust::Adjust;
pub use around::{AroundQuestion, AroundStudy};
pub use dose::{DoseQuestion, DoseStudy};
use fitting::Fitting;
pub use lags::{LagQuestion, LagStudy};
pub use outcome::{Effects, Outcome};
pub use screen::{Driver, ScreenQuestion, ScreenStudy};
pub use survey::{Survey, Surveyed};

/// A factor and its outcomes, before anything is read.
pub struct EffectQuestion {
    pub asked: Asked,
    pub adjust: Adjust,
    pub metrics: Vec<&'static Metric>,
    pub range: Days,
    /// Which night or day after the factor, from 1.
    pub lag: Option<usize>,
    tells_bedtime: bool,
}

pub struct EffectStudy {
    pub effects: Effects,
    pub range: Days,
    pub nights: Nights,
    pub tested: usize,
    /// The habits that were named to be allowed for.
    pub listed: Vec<Predictor>,
    /// How many hours later the factor makes bedtime, if it does move it.
    pub bedtime_later_by: Option<f64>,
    pub caveats: Vec<Caveat>,
}

impl EffectQuestion {
    pub fn default_metrics() -> Vec<&'static Metric> {
        vec![
            &READINESS_SCORE,
            &SLEEP_SCORE,
            &HRV,
            &LOWEST_HR,
            &TOTAL_SLEEP,
            &SLEEP_LATENCY,
        ]
    }

    pub fn new(asked: Asked, adjust: Adjust, metrics: Vec<&'static Metric>, range: Days) -> Self {
        Self {
            asked,
            adjust,
            metrics,
            range,
            lag: None,
            tells_bedtime: true,
        }
    }

    /// For an answer that has no room for the effect at the same bedtime.
    pub(crate) fn without_bedtime(self) -> Self {
        Self {
            tells_bedtime: false,
            ..self
        }
    }

    /// Those of the metrics that are not the factor itself.
    fn metrics_beside(&self, factor: &Predictor) -> Result<Vec<&'static Metric>, FactorError> {
        let mut metrics = self.metrics.clone();
        metrics.retain(|metric| Some(*metric) != factor.metric());
        match factor.metric() {
            Some(itself) if metrics.is_empty() => Err(FactorError::IsTheMetric(itself)),
            _ => Ok(metrics),
        }
    }

    fn study_of(
        &self,
        predictor: Predictor,
        habits: &Habits,
        job: &Job,
    ) -> Result<EffectStudy, StudyError> {
        let Habits { loaded, range, .. } = *habits;
        loaded.require(predictor.needs())?;
        let metrics = self.metrics_beside(&predictor)?;
        loaded.require_any(&metrics)?;
        let offered = self.adjust.habits(habits)?;
        let fitting = Fitting {
            habits,
            candidates: &self.adjust.candidates(&offered, habits),
            metrics: &metrics,
            lag: self.lag,
        };
        let (mut all, tested) = fitting.of(&[predictor], job)?;
        let mut effects = all.remove(0);

        job.checkpoint()?;
        let tells_bedtime =
            self.tells_bedtime && tested > 0 && !matches!(self.adjust, Adjust::None);
        let bedtime_later_by = tells_bedtime
            .then(|| bedtime::later_by(&effects.first, habits))
            .flatten();
        if bedtime_later_by.is_some() {
            bedtime::hold_still(&mut effects, habits);
        }

        let mut caveats = caveats::of_factor(&self.asked, &effects, habits);
        if tested > 0 {
            caveats.extend(self.adjust.unread(loaded));
        }
        let (nights, of_the_nights) = coverage(loaded, &metrics, range);
        caveats.extend(of_the_nights);
        if let Some(metric) = effects.factor.metric() {
            caveats.extend(journal_caveats(&loaded.journal, &[metric]));
            caveats.extend(thin(loaded, &[metric], range, nights.present));
        }
        caveats.extend(caveats::of_tagging(&effects, habits, nights.days));
        caveats.extend(scattered(loaded, &metrics, range));
        caveats.extend(equipment_and_travel(loaded, &metrics, range));
        Ok(EffectStudy {
            effects,
            range,
            nights,
            tested,
            listed: self.adjust.listed(&offered),
            bedtime_later_by,
            caveats,
        })
    }
}

impl Question for EffectQuestion {
    type Study = EffectStudy;

    fn add_to(&self, plan: Plan) -> Plan {
        let plan = plan
            .metrics(&self.metrics, self.range)
            .circumstances(&self.metrics, self.range);
        self.adjust
            .add_to(self.asked.add_to(plan, self.range), self.range)
    }

    fn study(&self, loaded: &Loaded, job: &Job) -> Result<EffectStudy, StudyError> {
        let habits = Habits::new(loaded, self.range);
        self.study_of(habits.find(&self.asked)?, &habits, job)
    }
}

impl EffectStudy {
    /// The nights of `outcome`, each with its amount of the factor.
    pub fn pairs(&self, loaded: &Loaded, outcome: &Outcome) -> Vec<Pair> {
        outcome
            .design
            .factor
            .exposure
            .pairs(&self.values(loaded, outcome), self.range)
    }

    /// Those that its estimate is from.
    fn values(&self, loaded: &Loaded, outcome: &Outcome) -> Series {
        let pauses = &outcome.adjusted.pauses;
        loaded
            .series(outcome.metric, self.range)
            .only(|day| !pauses.iter().any(|pause| pause.contains(day)))
    }
}
