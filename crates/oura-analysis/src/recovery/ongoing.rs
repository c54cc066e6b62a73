//! A signal that has been out for a week or more, and since when. It is judged by the baseline from
//! before it began, since each later one follows it further.

use jiff::civil::Date;
use oura_core::Days;

use super::baseline::Baseline;
use super::strain::{OUT_AT_Z, SIGNALS};
use super::{Cycle, in_phase};
use crate::stats::median;
use crate::{Metric, Records, Series};

const LEAST_NIGHTS: usize = 7;
const SEARCHED_DAYS: i64 = 120;
/// It has ended, unless so many of the last nights are still out in their median.
const LATEST_NIGHTS: usize = 5;

#[derive(Clone, Copy, Debug)]
pub struct Ongoing {
    pub metric: &'static Metric,
    pub since: Date,
    /// Those recorded since then, and their median.
    pub nights: usize,
    pub recent: f64,
    /// The median of the baseline before.
    pub usual: f64,
}

impl Ongoing {
    /// As of the night that ended on `day`, given the cycle of that night's
    /// [`Recovery`](super::Recovery).
    pub fn all(records: &Records, day: Date, cycle: Option<&Cycle>) -> Vec<Self> {
        let of = |(metric, direction): &(&'static Metric, f64)| {
            Self::new(
                metric,
                *direction,
                &in_phase(records, metric, day, cycle),
                day,
            )
        };
        SIGNALS.iter().filter_map(of).collect()
    }

    fn new(metric: &'static Metric, direction: f64, series: &Series, day: Date) -> Option<Self> {
        // It began on the night from which the most strain has added up, beyond half of what counts
        // as out.
        let mut best: Option<(f64, Date, Baseline)> = None;
        for (onset, value) in series.points(Days::ending(day, SEARCHED_DAYS)) {
            let Some(baseline) = Baseline::before(metric, series, onset) else {
                continue;
            };
            if direction * baseline.z(value) < OUT_AT_Z {
                continue;
            }
            let since = series.points(Days {
                first: onset,
                last: day,
            });
            let excess = since
                .map(|(_, value)| {
                    (direction * baseline.z(value)).min(2.0 * OUT_AT_Z) - OUT_AT_Z / 2.0
                })
                .sum();
            if best.as_ref().is_none_or(|(most, ..)| excess > *most) {
                best = Some((excess, onset, baseline));
            }
        }
        let (_, since, baseline) = best?;
        let values = series.values(Days {
            first: since,
            last: day,
        });
        let is_out = |values: &[f64]| {
            median(values).is_some_and(|middle| direction * baseline.z(middle) >= OUT_AT_Z)
        };
        let is_fresh = series
            .points(Days::ending(day, 2 * LATEST_NIGHTS as i64))
            .count()
            >= LATEST_NIGHTS;
        if values.len() < LEAST_NIGHTS
            || !is_fresh
            || !is_out(&values)
            || !is_out(&values[values.len() - LATEST_NIGHTS..])
        {
            return None;
        }
        Some(Self {
            metric,
            since,
            nights: values.len(),
            recent: median(&values)?,
            usual: baseline.usual(),
        })
    }
}
