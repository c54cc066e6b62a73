//! A schedule in random order, sized to how much the owner's nights vary.

use jiff::civil::Date;
use oura_analysis::{Blocks, Experiment, Metric, Precision, UsualNoise};
use oura_core::shift;
use oura_source::compute::Job;

use crate::Question;
use crate::caveat::Caveat;
use crate::circumstances::scattered;
use crate::error::StudyError;
use crate::loaded::{Lack, Loaded};
use crate::plan::Plan;

pub const MOST_WEEKS: i64 = 26;
/// Fewer pairs leave too few nights for any verdict, once one or two are missed.
const LEAST_PAIRS: i64 = 3;
const WANTED_POWER: f64 = 0.8;

pub struct PlanQuestion {
    pub metric: &'static Metric,
    pub weeks: Option<i64>,
    /// The change to find.
    pub effect: Option<f64>,
    pub lingers: bool,
    pub first_evening: Date,
    /// The last day that the owner's variation is learnt from.
    pub known_to: Date,
    pub seed: u16,
}

pub struct PlanStudy {
    pub experiment: Experiment,
    pub weeks: i64,
    pub effect: Option<f64>,
    /// For `effect`. It may be more than the longest plan.
    pub weeks_needed: Option<i64>,
    pub precision: Result<Precision, Lack>,
    pub caveats: Vec<Caveat>,
}

impl PlanQuestion {
    pub fn is_long_enough(weeks: i64, lingers: bool) -> bool {
        Blocks::within(weeks, lingers).pairs >= LEAST_PAIRS
    }

    fn experiment(&self, weeks: i64) -> Experiment {
        Experiment::draw(
            self.metric,
            shift(self.first_evening, 1),
            Blocks::within(weeks, self.lingers),
            self.seed,
        )
    }

    fn weeks_needed(&self, noise: &UsualNoise, effect: f64) -> i64 {
        for weeks in 2..=MOST_WEEKS {
            if Self::is_long_enough(weeks, self.lingers)
                && noise.precision(&self.experiment(weeks)).power(effect) >= WANTED_POWER
            {
                return weeks;
            }
        }
        // Precision grows with the square root of the length.
        let shortfall = noise.precision(&self.experiment(MOST_WEEKS)).detectable() / effect;
        ((MOST_WEEKS as f64 * shortfall * shortfall).ceil() as i64).clamp(MOST_WEEKS + 1, 99_999)
    }
}

impl Question for PlanQuestion {
    type Study = PlanStudy;

    fn add_to(&self, plan: Plan) -> Plan {
        plan.metrics(&[self.metric], UsualNoise::reads(self.known_to))
    }

    fn study(&self, loaded: &Loaded, _: &Job) -> Result<PlanStudy, StudyError> {
        let metric = self.metric;
        loaded.require(metric.needs())?;
        let learnt = UsualNoise::reads(self.known_to);
        let noise = UsualNoise::new(&loaded.series(metric, learnt), self.known_to);
        let weeks_needed = noise
            .as_ref()
            .ok()
            .zip(self.effect)
            .map(|(noise, effect)| self.weeks_needed(noise, effect));
        let usual_weeks = if self.lingers { 8 } else { 4 };
        let weeks = self
            .weeks
            .or(weeks_needed)
            .unwrap_or(usual_weeks)
            .min(MOST_WEEKS);
        let experiment = self.experiment(weeks);
        Ok(PlanStudy {
            precision: noise
                .map(|noise| noise.precision(&experiment))
                .map_err(Lack::Short),
            experiment,
            weeks,
            effect: self.effect,
            weeks_needed,
            caveats: Vec::from_iter(scattered(loaded, &[metric], learnt)),
        })
    }
}
