//! The lengths of a menstrual cycle, the phase now, and what differs between its phases.

use oura_analysis::metric::{HRV, LOWEST_HR, READINESS_SCORE, TEMPERATURE, TOTAL_SLEEP};
use oura_analysis::{Metric, OneCycle, Phases, Predictor, Spread, period_starts};
use oura_core::Days;
use oura_source::compute::Job;

use crate::Question;
use crate::caveat::Caveat;
use crate::coverage::{Nights, coverage};
use crate::effect::{Adjust, EffectQuestion, EffectStudy};
use crate::error::StudyError;
use crate::habits::Asked;
use crate::loaded::{Loaded, Unread};
use crate::plan::Plan;

/// Seven tenths of the three months that a rhythm takes.
const LEAST_RHYTHM_NIGHTS: usize = 63;
/// Cycles differ by a few days anyway.
const LEAST_CHANGE_DAYS: f64 = 4.0;

pub struct CycleQuestion {
    pub metrics: Vec<&'static Metric>,
    pub range: Days,
}

pub struct CycleStudy {
    pub range: Days,
    pub nights: Nights,
    pub phases: Phases,
    pub cycles: Vec<OneCycle>,
    /// Why no night's phase is known, if none is.
    pub no_phases: Option<NoPhases>,
    /// The warm phase against the cool one. Nothing without phases, or without any metric.
    pub effect: Option<EffectStudy>,
    pub caveats: Vec<Caveat>,
}

/// What was looked for in vain.
#[derive(Clone, Copy, Debug)]
pub struct NoPhases {
    pub range: Days,
    pub has_periods: bool,
    pub temperature_unread: Option<Unread>,
    /// The nights of temperature, if they are too few to show a rhythm.
    pub too_few_nights: Option<usize>,
}

impl NoPhases {
    pub(crate) fn new(loaded: &Loaded, range: Days) -> Self {
        let nights = loaded.values(&TEMPERATURE, Phases::reads(range)).len();
        Self {
            range,
            has_periods: !period_starts(&loaded.records, Phases::reads(range)).is_empty(),
            temperature_unread: loaded.unread(TEMPERATURE.needs()),
            too_few_nights: (nights < LEAST_RHYTHM_NIGHTS).then_some(nights),
        }
    }
}

impl CycleQuestion {
    pub fn default_metrics() -> Vec<&'static Metric> {
        vec![
            &TEMPERATURE,
            &LOWEST_HR,
            &HRV,
            &READINESS_SCORE,
            &TOTAL_SLEEP,
        ]
    }

    fn effect_of(&self, asked: Asked) -> EffectQuestion {
        EffectQuestion::new(asked, Adjust::Auto, self.metrics.clone(), self.range).without_bedtime()
    }
}

impl Question for CycleQuestion {
    type Study = CycleStudy;

    fn add_to(&self, plan: Plan) -> Plan {
        let effect = self.effect_of(Asked::Recorded("luteal".to_owned()));
        effect.add_to(plan).metrics(&[&TEMPERATURE], self.range)
    }

    fn study(&self, loaded: &Loaded, job: &Job) -> Result<CycleStudy, StudyError> {
        let range = self.range;
        let phases = Phases::new(&loaded.records, range);
        let has_phases = phases.nights().extent(range).is_some();
        let mut effect = None;
        if has_phases && loaded.require_any(&self.metrics).is_ok() {
            let question = self.effect_of(Asked::Known(Predictor::Luteal(phases.clone())));
            effect = Some(question.study(loaded, job)?);
        }
        let (nights, caveats) = match &effect {
            Some(effect) => (effect.nights, effect.caveats.clone()),
            None => coverage(loaded, &[&TEMPERATURE], range),
        };
        Ok(CycleStudy {
            range,
            nights,
            cycles: phases.cycles(),
            phases,
            no_phases: (!has_phases).then(|| NoPhases::new(loaded, range)),
            effect,
            caveats,
        })
    }
}

impl CycleStudy {
    /// On the range's last day.
    pub fn is_warm_now(&self) -> Option<bool> {
        self.phases.is_warm(self.range.last)
    }

    /// The mean length of the first cycles and of the last, if it grew or shrank so that none of
    /// the one group is like any of the other.
    pub fn change_in_length(&self) -> Option<[f64; 2]> {
        let plausible = self
            .cycles
            .iter()
            .filter(|cycle| cycle.has_a_plausible_length());
        let lengths = Vec::from_iter(plausible.map(|cycle| cycle.days.count() as f64));
        if lengths.len() < 4 {
            return None;
        }
        let count = (lengths.len() / 4).max(2);
        let first = Spread::of(&lengths[..count])?;
        let last = Spread::of(&lengths[lengths.len() - count..])?;
        let are_apart = first.max < last.min || last.max < first.min;
        (are_apart && (last.mean - first.mean).abs() >= LEAST_CHANGE_DAYS)
            .then_some([first.mean, last.mean])
    }
}
