//! The shape of a wearer's sleep: how regular it is, when it falls, and how much is owed.

mod regularity;
mod timing;
mod wear;

use oura_core::Days;

use crate::Records;
pub use regularity::{LEAST_PAIRED_DAYS, Regularity};
pub use timing::{FreeDays, Schedule, Times, WEEKEND};
use wear::saw_whole;

/// The need less the sleep, naps included, added up over recorded days. No formula for this has
/// been validated.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Debt {
    /// Negative for a surplus; nothing if no day was recorded.
    pub minutes: Option<f64>,
    pub days: Days,
    pub recorded: usize,
    /// Days left out because they have only short sleeps, and the ring may have missed the night.
    pub doubtful: usize,
}

impl Debt {
    pub const DAYS: i64 = 14;

    /// Over the last days of `range`.
    pub fn new(records: &Records, range: Days, need_hours: f64) -> Self {
        let days = Days::ending(range.last, Self::DAYS).overlap(range);
        // Last night counts, although a nap may still follow it.
        let slept = days
            .iter()
            .filter(|day| saw_whole(records, *day))
            .filter_map(|day| records.minutes_asleep(day));
        let slept: Vec<f64> = slept.collect();
        let doubtful = days
            .iter()
            .filter(|day| records.minutes_asleep(*day).is_some())
            .count()
            - slept.len();
        let minutes = slept
            .iter()
            .map(|minutes| need_hours * 60.0 - minutes)
            .reduce(|a, b| a + b);
        Self {
            minutes,
            days,
            recorded: slept.len(),
            doubtful,
        }
    }
}
