//! What is usual for a wearer, and how far one night lies from it. Medians keep a past fever from
//! moving either.

use std::collections::BTreeMap;

use jiff::civil::Date;
use oura_core::{Days, shift};

use crate::metric::{HRV, Kind};
use crate::stats::{Mixture, median, robust_sd};
use crate::{Estimate, Finding, Metric, Series, Shortfall, Wanted};

pub(super) const BASELINE_DAYS: i64 = 60;
/// The nights just before are left out, or a strain that builds up would become its own baseline.
const SKIPPED_DAYS: i64 = 3;
pub(super) const LEAST_NIGHTS: usize = 14;

pub fn baseline_days(day: Date) -> Days {
    Days::ending(shift(day, -SKIPPED_DAYS - 1), BASELINE_DAYS)
}

pub(super) struct Baseline {
    /// HRV varies by ratios, so it is judged by its logarithm.
    logarithmic: bool,
    centre: f64,
    spread: f64,
}

impl Baseline {
    pub fn new(metric: &Metric, values: &[f64]) -> Option<Self> {
        let logarithmic = *metric == HRV;
        let values: Vec<f64> = values
            .iter()
            .map(|value| if logarithmic { value.ln() } else { *value })
            .collect();
        let centre = median(&values).filter(|_| values.len() >= LEAST_NIGHTS)?;
        Some(Self {
            logarithmic,
            centre,
            spread: robust_sd(&values, centre)?.max(least_spread(metric)),
        })
    }

    /// The one that the night of `day` is set against.
    pub fn before(metric: &Metric, series: &Series, day: Date) -> Option<Self> {
        Self::new(metric, &series.values(baseline_days(day)))
    }

    pub fn usual(&self) -> f64 {
        self.unscaled(self.centre)
    }

    pub fn z(&self, value: f64) -> f64 {
        (if self.logarithmic { value.ln() } else { value } - self.centre) / self.spread
    }

    fn unscaled(&self, value: f64) -> f64 {
        if self.logarithmic { value.exp() } else { value }
    }
}

/// Readings are rounded, so a steady wearer's spread can come out as 0, and the smallest change as
/// enormous.
fn least_spread(metric: &Metric) -> f64 {
    metric.least_spread.unwrap_or(
        metric.step
            / if metric.kind == Kind::Minutes {
                4.0
            } else {
                5.0
            },
    )
}

/// Where a night `z` spreads from the centre may truly lie, given a baseline of `count` nights.
fn doubt(z: f64, count: usize) -> Option<Mixture> {
    // From n normal values, a median is as sure as a mean of 0.64 n, and its spread as an SD of
    // 0.37 n.
    let count = count as f64;
    Mixture::new(
        [(1.0, z, (1.0 + 1.0 / (0.64 * count)).sqrt())],
        0.37 * count,
    )
}

/// For each of `days` that has a baseline, the range that holds 95% of ordinary nights. A value
/// lies outside it just when the interval of its `Departure` misses 0.
///
/// Nothing for workout time, which is mostly 0, or for the estimates that Oura averages over weeks.
pub fn usual_ranges(metric: &Metric, series: &Series, days: Days) -> BTreeMap<Date, [f64; 2]> {
    let (mut reaches, [least, most]) = (BTreeMap::new(), metric.bounds());
    let range = |day| {
        let earlier = series.values(baseline_days(day));
        let baseline = Baseline::new(metric, &earlier)?;
        let reach = (*reaches
            .entry(earlier.len())
            .or_insert_with(|| Some(doubt(0.0, earlier.len())?.interval())))?;
        Some((
            day,
            reach.map(|z| {
                baseline
                    .unscaled(baseline.centre + z * baseline.spread)
                    .clamp(least, most)
            }),
        ))
    };
    days.iter()
        .filter(|_| metric.has_usual_range)
        .filter_map(range)
        .collect()
}

#[derive(Clone, Copy, Debug)]
pub struct Departure {
    pub metric: &'static Metric,
    pub value: Option<f64>,
    /// The baseline's median.
    pub usual: Option<f64>,
    /// `value` less `usual`. The interval is `value` less either end of the range that holds 95% of
    /// ordinary nights.
    pub finding: Finding,
}

impl Departure {
    pub(super) fn new(metric: &'static Metric, series: &Series, day: Date) -> Self {
        let (value, earlier) = (series.get(day), series.values(baseline_days(day)));
        let baseline = Baseline::new(metric, &earlier);
        let estimate = || {
            let value = value.ok_or(Shortfall::NoValue)?;
            Shortfall::unless_enough(earlier.len(), LEAST_NIGHTS, Wanted::InBaseline)?;
            let baseline = baseline.as_ref().ok_or(Shortfall::UNFIT)?;
            let z = baseline.z(value);
            let mut estimate = Estimate::from(doubt(z, earlier.len()).ok_or(Shortfall::UNFIT)?);
            let less_ordinary = |bound: f64| {
                value - baseline.unscaled(baseline.centre + (z - bound) * baseline.spread)
            };
            (estimate.value, estimate.interval) = (
                value - baseline.usual(),
                estimate.interval.map(less_ordinary),
            );
            Ok(estimate)
        };
        let finding = Finding {
            n: earlier.len(),
            estimate: estimate(),
        };
        Self {
            metric,
            value,
            usual: baseline.as_ref().map(Baseline::usual),
            finding,
        }
    }
}
