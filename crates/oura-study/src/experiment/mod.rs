//! A randomised trial on the owner: its plan, and its progress and result.

mod plan;
mod trial;

use jiff::civil::Date;
use oura_analysis::{Experiment, Timing};
use oura_core::shift;

pub use plan::{MOST_WEEKS, PlanQuestion, PlanStudy};
pub use trial::{TrialQuestion, TrialStudy};

/// The first day on which there can be a verdict. A measure of the daytime is whole only on the
/// next day.
pub fn result_date(experiment: &Experiment) -> Date {
    shift(
        experiment.mornings.last,
        (experiment.metric.timing == Timing::Day).into(),
    )
}

/// Each evening, with whether the owner is to keep to the habit.
pub fn evenings(experiment: &Experiment) -> impl Iterator<Item = (Date, bool)> {
    experiment
        .assignments()
        .map(|night| (shift(night.morning, -1), night.is_on))
}
