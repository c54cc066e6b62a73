//! A screen of every tag and habit against one metric, each taken alone, with false discoveries controlled.
//! [`Candidates::screen`](crate::Candidates::screen) lets each allow for the others.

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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::shift;
    use crate::stats::vectors::{NIGHTS, assert_estimate, companion, day, habit, nights, series};

    #[test]
    fn each_factor_is_taken_alone_and_the_strongest_comes_first() {
        let evenings = |is_on: fn(usize) -> f64| {
            Factor::Days((0..NIGHTS).filter(|index| is_on(*index) > 0.0).map(|index| shift(day(index), -1)).collect())
        };
        let (outcome, records) = (series(|index| -6.0 * habit(index)), Records::new(day(NIGHTS).into()));
        let drivers = screen(&outcome, vec![evenings(companion), evenings(habit)], &records, nights());
        assert_eq!([drivers[0].effect.n_with, drivers[1].effect.n_with], [20, 17]);
        assert_estimate(&drivers[1].effect.finding, [-4.095, -6.635, -1.567]);
    }
}
