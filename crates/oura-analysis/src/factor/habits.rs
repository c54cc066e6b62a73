//! The habits that a screen tests beside the tags.

use crate::metric::{
    BEDTIME, MIDSLEEP, RECOVERY_HIGH, SEDENTARY, SLEEP_LATENCY, STEPS, STRESS_HIGH, TOTAL_SLEEP,
    WAKE_TIME,
};
use crate::{Metric, Predictor};

/// What a wearer can change without a tag to show it. The second list is what `outcome` is made of,
/// or follows from.
pub fn habits(outcome: &Metric) -> (Vec<Predictor>, Vec<Predictor>) {
    let metrics = [
        &BEDTIME,
        &TOTAL_SLEEP,
        &STEPS,
        &SEDENTARY,
        &STRESS_HIGH,
        &RECOVERY_HIGH,
    ];
    // How long a night lasts cannot drive how it began, and is settled by when it ends.
    let starts_or_ends_night = [&BEDTIME, &WAKE_TIME, &SLEEP_LATENCY, &MIDSLEEP].contains(&outcome);
    let metrics = metrics
        .into_iter()
        .filter(|metric| *metric != outcome && !(starts_or_ends_night && **metric == TOTAL_SLEEP));
    let all = [Predictor::Workout, Predictor::LateWorkout]
        .into_iter()
        .chain(metrics.map(Predictor::Metric));
    all.partition(|factor| !factor.is_linked_to(outcome))
}
