//! A screen of every tag and habit against one metric, with false discoveries controlled.

use crate::metric::{
    BEDTIME, MIDSLEEP, RECOVERY_HIGH, SEDENTARY, SLEEP_LATENCY, STEPS, STRESS_HIGH, TOTAL_SLEEP, WAKE_TIME,
};
use crate::{Days, Effect, Factor, Finding, Metric, Records, Series, judge_together, side_by_side};

#[derive(Clone, Debug)]
pub struct Driver {
    pub factor: Factor,
    pub effect: Effect,
}

/// What a wearer can change without a tag to show it. The second list is what `outcome` is made of, or follows from.
pub fn habits(outcome: &Metric) -> (Vec<Factor>, Vec<Factor>) {
    let metrics = [&BEDTIME, &TOTAL_SLEEP, &STEPS, &SEDENTARY, &STRESS_HIGH, &RECOVERY_HIGH];
    // How long a night lasts cannot drive how it began, and is settled by when it ends.
    let starts_or_ends_night = [&BEDTIME, &WAKE_TIME, &SLEEP_LATENCY, &MIDSLEEP].contains(&outcome);
    let metrics =
        metrics.into_iter().filter(|metric| *metric != outcome && !(starts_or_ends_night && **metric == TOTAL_SLEEP));
    let all = [Factor::Workout, Factor::LateWorkout].into_iter().chain(metrics.map(Factor::Metric));
    all.partition(|factor| !factor.is_linked_to(outcome))
}

impl Driver {
    /// One factor, as if no other were tested.
    pub fn new(outcome: &Series, factor: &Factor, records: &Records, range: Days) -> Self {
        Self { factor: factor.clone(), effect: Effect::new(outcome, &factor.exposure(records, range), range) }
    }

    /// Judges `drivers` together, and puts the strongest evidence first and those that could not be tested last.
    pub fn rank(drivers: &mut [Self]) {
        judge_together(drivers.iter_mut().map(|driver| &mut driver.effect.finding));
        let p_value = |finding: &Finding| finding.estimate.map_or(f64::INFINITY, |estimate| estimate.p_value);
        drivers.sort_by(|a, b| p_value(&a.effect.finding).total_cmp(&p_value(&b.effect.finding)));
    }
}

/// Each factor on its own, the strongest evidence first and those that could not be tested last.
pub fn screen(outcome: &Series, factors: Vec<Factor>, records: &Records, range: Days) -> Vec<Driver> {
    let mut drivers = side_by_side(&factors, |factor| Driver::new(outcome, factor, records, range));
    Driver::rank(&mut drivers);
    drivers
}
