//! One night against the wearer's own baseline. It describes, and never diagnoses.

mod baseline;
mod cycle;
mod episodes;
mod hrv_week;
mod lasting;
mod ongoing;
mod scores;
mod strain;

use jiff::civil::Date;
use oura_core::Days;

use crate::metric::{
    BREATHS, HRV, LOWEST_HR, READINESS_SCORE, SLEEP_HR, SLEEP_SCORE, TEMPERATURE, TOTAL_SLEEP,
};
use crate::{Metric, Need, Records, Route, Series, judge_together};
use baseline::BASELINE_DAYS;
pub use baseline::{Departure, baseline_days, usual_ranges};
pub use cycle::Cycle;
pub use episodes::{Episode, Peak, Signals};
pub use hrv_week::HrvWeek;
pub use lasting::LastingShift;
pub use scores::{Contributor, contributors, low_contributors};
pub use strain::{Lasting, Signal, Strain};

/// How far back "how often has this happened before" looks.
const HISTORY_DAYS: i64 = 365;

pub static RECOVERY_METRICS: [&Metric; 8] = [
    &READINESS_SCORE,
    &SLEEP_SCORE,
    &HRV,
    &SLEEP_HR,
    &LOWEST_HR,
    &TEMPERATURE,
    &BREATHS,
    &TOTAL_SLEEP,
];

#[derive(Clone, Debug)]
pub struct Recovery {
    /// One for each of `RECOVERY_METRICS`.
    pub departures: Vec<Departure>,
    /// Nothing if no signal has both a value and a baseline.
    pub strain: Option<Strain>,
    pub hrv_week: Option<HrvWeek>,
    pub cycle: Option<Cycle>,
}

impl Recovery {
    pub fn needs() -> Vec<Need> {
        let contributors = [Route::DailyReadiness, Route::DailySleep]
            .map(|route| -> Need { (route, &["contributors"]) });
        RECOVERY_METRICS
            .iter()
            .flat_map(|metric| metric.needs())
            .chain(contributors)
            .collect()
    }

    pub fn reads(day: Date) -> Days {
        Days::ending(day, HISTORY_DAYS + BASELINE_DAYS)
    }

    /// For the night that ended on `day`.
    pub fn new(records: &Records, day: Date) -> Self {
        let cycle = Cycle::find(records, day);
        let series = |metric: &Metric| in_phase(records, metric, day, cycle.as_ref());
        let mut departures: Vec<Departure> = RECOVERY_METRICS
            .iter()
            .map(|metric| Departure::new(metric, &series(metric), day))
            .collect();
        judge_together(
            departures
                .iter_mut()
                .map(|departure| &mut departure.finding),
        );
        let mut strain = Strain::new(series, day);
        if let (
            Some(strain),
            Some(Cycle {
                is_warm_now: true, ..
            }),
        ) = (&mut strain, &cycle)
        {
            strain.add_recurring(|metric| metric.series(records, Self::reads(day)), day);
        }
        let hrv_week = HrvWeek::new(&HRV.series(records, Self::reads(day)), day);
        Self {
            departures,
            strain,
            hrv_week,
            cycle,
        }
    }
}

/// The values that the night of `day` is judged by. With a cycle, they are all as in that night's
/// phase.
fn in_phase(records: &Records, metric: &Metric, day: Date, cycle: Option<&Cycle>) -> Series {
    let recorded = metric.series(records, Recovery::reads(day));
    match cycle {
        Some(cycle) => cycle.levelled(metric, recorded),
        None => recorded,
    }
}
