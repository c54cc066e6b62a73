//! What follows a factor: one against some metrics, by amount, by night, or many against one.

mod adjust;
mod bedtime;
mod caveats;
mod dose;
mod lags;
mod outcome;
mod screen;
mod survey;

use std::collections::BTreeSet;

use oura_analysis::metric::{
    BEDTIME, HRV, LOWEST_HR, READINESS_SCORE, SLEEP_LATENCY, SLEEP_SCORE, TOTAL_SLEEP,
};
use oura_analysis::{Adjusted, EffectQuestion as Fitting, Metric, Pair, Predictor, Regressor};
use oura_core::Days;
use oura_source::compute::{Job, Stopped};

use crate::Question;
use crate::caveat::Caveat;
use crate::circumstances::{equipment_and_travel, scattered};
use crate::coverage::{Nights, coverage, journal_caveats, thin};
use crate::error::{FactorError, StudyError};
use crate::habits::{Asked, Habits};
use crate::loaded::Loaded;
use crate::plan::Plan;
pub use adjust::Adjust;
pub use dose::{DoseQuestion, DoseStudy};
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
    tells_bedtime: bool,
}

pub struct EffectStudy {
    pub factor: Regressor,
    pub effects: Effects,
    pub range: Days,
    pub nights: Nights,
    pub tested: usize,
    /// The habits that were named to be allowed for.
    pub listed: Vec<Predictor>,
    /// How many hours later the factor makes bedtime, if it does move it.
    pub bedtime_later_by: Option<f64>,
    pub caveats: Vec<Caveat>,
    covariates: Vec<Regressor>,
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
        let outcomes = job.each(&metrics, |metric| (*metric, loaded.series(metric, range)))?;
        let factor = habits.measure(predictor);
        let offered = self.adjust.habits(habits)?;
        let recorded = outcomes.iter().flat_map(|(_, series)| series.points(range));
        let days = BTreeSet::from_iter(recorded.map(|(day, _)| day));
        let covariates = self
            .adjust
            .candidates(&offered)
            .choose(&factor, &Vec::from_iter(days));

        let mut fittings = Vec::from_iter(
            outcomes
                .iter()
                .map(|(metric, series)| Fitting::new(&factor, &covariates, metric, series, range)),
        );
        // Bedtime is fitted with the metrics, since it has the same nights and so costs little more.
        let bedtimes = loaded.series(&BEDTIME, range);
        if self.tells_bedtime
            && !matches!(self.adjust, Adjust::None)
            && bedtime::applies(&factor, &covariates)
        {
            fittings.push(Fitting::new(
                &factor,
                &covariates,
                &BEDTIME,
                &bedtimes,
                range,
            ));
        }
        job.checkpoint()?;
        let mut found = Adjusted::all(&fittings);
        let on_bedtime = found.split_off(metrics.len()).pop();
        let tested = Adjusted::judge_together(&mut found);
        let mut effects = Effects::new(
            habits,
            &factor.predictor,
            &covariates,
            metrics.iter().copied().zip(found),
        );
        job.checkpoint()?;
        let bedtime_later_by = on_bedtime.as_ref().and_then(bedtime::later_by);
        if bedtime_later_by.is_some() {
            let held = bedtime::held_still(&fittings[..metrics.len()], habits);
            for (outcome, finding) in effects.outcomes.iter_mut().zip(held) {
                outcome.at_same_bedtime = finding;
            }
        }

        let mut caveats = caveats::of_factor(&self.asked, &effects, habits);
        if tested > 0 {
            caveats.extend(self.adjust.unread(loaded));
        }
        let (nights, of_the_nights) = coverage(loaded, &metrics, range);
        caveats.extend(of_the_nights);
        if let Some(metric) = factor.predictor.metric() {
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
            covariates: covariates.into_iter().cloned().collect(),
            factor,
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
    /// The nights of `metric`, each with its amount of the factor.
    pub fn pairs(&self, loaded: &Loaded, metric: &Metric) -> Vec<Pair> {
        self.factor
            .exposure
            .pairs(&loaded.series(metric, self.range), self.range)
    }

    /// `compute` of each outcome, with what it was fitted from.
    fn break_down<T: Send>(
        &self,
        loaded: &Loaded,
        job: &Job,
        compute: impl Fn(&Fitting, &Outcome) -> T + Sync,
    ) -> Result<Vec<T>, Stopped> {
        let covariates = Vec::from_iter(&self.covariates);
        job.each(&self.effects.outcomes, |outcome| {
            let series = loaded.series(outcome.metric, self.range);
            compute(
                &Fitting::new(
                    &self.factor,
                    &covariates,
                    outcome.metric,
                    &series,
                    self.range,
                ),
                outcome,
            )
        })
    }
}
