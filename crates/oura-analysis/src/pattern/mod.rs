//! The shape of a wearer's sleep: how regular it is, when it falls, and how much is owed.

mod regularity;
mod timing;
mod wear;

use std::collections::BTreeSet;

use jiff::civil::Date;
use oura_core::Days;

use crate::{Need, Records, Route};
pub use regularity::{LEAST_PAIRED_DAYS, Regularity};
pub use timing::{FreeDays, Schedule, Times, WEEKEND};
use wear::saw_whole;

const DEBT_DAYS: i64 = 14;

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

#[derive(Clone, Debug)]
pub struct SleepPattern {
    pub regularity: Regularity,
    pub schedule: Schedule,
    pub debt: Debt,
}

impl SleepPattern {
    /// The second shows when the ring was off.
    pub const NEEDS: [Need; 2] = [
        (
            Route::Sleep,
            &["latency", "sleep_phase_30_sec", "sleep_phase_5_min"],
        ),
        (Route::DailyActivity, &["class_5_min", "timestamp"]),
    ];

    /// A night is free if the day that it ends on is among `free`. Nights `away` are left out of
    /// the schedule.
    pub fn new(
        records: &Records,
        range: Days,
        free: &FreeDays,
        need_hours: f64,
        away: &BTreeSet<Date>,
    ) -> Self {
        let days = Days::ending(range.last, DEBT_DAYS).overlap(range);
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
            regularity: Regularity::new(records, range),
            schedule: Schedule::new(records, range, free, away),
            debt: Debt {
                minutes,
                days,
                recorded: slept.len(),
                doubtful,
            },
        }
    }
}
