//! A signal that has been out for a week or more, and since when. It is judged by the baseline from
//! before it began, since each later one follows it further.

use jiff::civil::Date;
use oura_core::{Days, shift};

use super::baseline::Baseline;
use super::strain::OUT_AT_Z;
use crate::stats::median;
use crate::{Metric, Series};

const LEAST_NIGHTS: usize = 7;
const SEARCHED_DAYS: i64 = 120;
const LEVEL_BEFORE_DAYS: i64 = 28;
/// It has ended, unless so many of the last nights are still out in their median.
const LATEST_NIGHTS: usize = 5;

#[derive(Clone, Copy, Debug)]
pub(super) struct Ongoing {
    pub since: Date,
    /// The median since then.
    pub recent: f64,
    /// The median of the baseline before.
    pub usual: f64,
}

impl Ongoing {
    /// As of the night that ended on `day`.
    pub fn new(
        metric: &'static Metric,
        direction: f64,
        series: &Series,
        day: Date,
    ) -> Option<Self> {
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
        let (_, onset, baseline) = best?;
        let since = sharpest_rise(series, onset, day, |value| {
            (direction * baseline.z(value)).min(2.0 * OUT_AT_Z)
        });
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
            since,
            recent: median(&values)?,
            usual: baseline.usual(),
        })
    }
}

/// A few high nights can come weeks before a step, and add up with it. Of the nights from `onset`
/// on, this is the one that best parts two levels of `strain`, by least squares.
fn sharpest_rise(series: &Series, onset: Date, day: Date, strain: impl Fn(f64) -> f64) -> Date {
    let around = Days {
        first: shift(onset, -LEVEL_BEFORE_DAYS),
        last: day,
    };
    let nights = Vec::from_iter(
        series
            .points(around)
            .map(|(night, value)| (night, strain(value))),
    );
    let total: f64 = nights.iter().map(|(_, strain)| strain).sum();
    let mut sum_before = 0.0;
    let mut best = (f64::MIN, onset);
    for (place, (night, strain)) in nights.iter().enumerate() {
        let remaining = nights.len() - place;
        if *night >= onset && place > 0 && remaining >= LEAST_NIGHTS {
            let rise = (total - sum_before) / remaining as f64 - sum_before / place as f64;
            let fit = rise * ((place * remaining) as f64).sqrt();
            if fit > best.0 {
                best = (fit, *night);
            }
        }
        sum_before += strain;
    }
    best.1
}
