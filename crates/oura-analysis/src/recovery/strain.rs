//! The four signals of strain: which are out, for how long, and how often that has happened before.

use jiff::civil::Date;

use super::baseline::{Baseline, baseline_days};
use super::{Cycle, HISTORY_DAYS};
use crate::metric::{BREATHS, HRV, SLEEP_HR, TEMPERATURE};
use crate::{Days, Metric, Series, shift};

/// Each with the direction in which strain moves it.
static SIGNALS: [(&Metric, f64); 4] = [(&SLEEP_HR, 1.0), (&TEMPERATURE, 1.0), (&BREATHS, 1.0), (&HRV, -1.0)];
const OUT_AT_Z: f64 = 2.0;

#[derive(Clone, Copy, Debug)]
pub struct Signal {
    pub metric: &'static Metric,
    /// Robust standard deviations from the baseline.
    pub z: f64,
    /// In a row, up to this one.
    pub nights: usize,
    /// Whether it is ordinary for the warm part of the wearer's `Cycle`, which this night is in.
    pub recurring: bool,
}

#[derive(Clone, Debug)]
pub struct Strain {
    /// The signals that have both a value and a baseline.
    pub judged: Vec<&'static Metric>,
    pub out: Vec<Signal>,
    /// The nights that could be judged in the year before this spell.
    pub earlier_nights: usize,
    /// Those of them with at least as many signals out, and the last such.
    pub earlier_alike: usize,
    pub last_alike: Option<Date>,
}

impl Strain {
    pub(super) fn new(series: impl Fn(&Metric) -> Series, day: Date, cycle: Option<&Cycle>) -> Option<Self> {
        let history = Days::ending(day, HISTORY_DAYS);
        let (mut judged, mut out, mut all) = (Vec::new(), Vec::new(), Vec::new());
        for (metric, direction) in SIGNALS {
            let series = series(metric);
            let strain = |day, usual: &[f64]| Some(direction * Baseline::new(metric, usual)?.z(series.get(day)?));
            let against_own = |day| Some((day, strain(day, &series.values(baseline_days(day)))?));
            let strains: Series = history.iter().filter_map(against_own).collect();
            judged.extend(strains.get(day).map(|_| metric));
            if let Some(z) = strains.get(day).filter(|z| *z >= OUT_AT_Z) {
                let nights = history.iter().rev().take_while(|day| strains.get(*day) >= Some(OUT_AT_Z)).count();
                let warm = cycle.filter(|cycle| cycle.is_warm_now).map(|cycle| cycle.earlier_warm_values(&series));
                let recurring = warm.and_then(|warm| strain(day, &warm)).is_some_and(|z| z < OUT_AT_Z + 0.5);
                out.push(Signal { metric, z: direction * z, nights, recurring });
            }
            all.push(strains);
        }
        let spell = out.iter().map(|signal| signal.nights).max().unwrap_or(1);
        let counts = Days { last: shift(day, -(spell as i64)), ..history }.iter().filter_map(|day| {
            let strains = || all.iter().filter_map(|strains| strains.get(day));
            strains().next().map(|_| (day, strains().filter(|z| *z >= OUT_AT_Z).count()))
        });
        let counts: Vec<(Date, usize)> = counts.collect();
        let alike: Vec<Date> = counts.iter().filter(|(_, count)| *count >= out.len()).map(|(day, _)| *day).collect();
        let (earlier_nights, earlier_alike, last_alike) = (counts.len(), alike.len(), alike.last().copied());
        (!judged.is_empty()).then_some(Self { judged, out, earlier_nights, earlier_alike, last_alike })
    }
}
