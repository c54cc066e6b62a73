//! The four signals of strain: which are out, for how long, and how often that has happened before.

use jiff::civil::Date;
use oura_core::{Days, days_between, shift};

use super::HISTORY_DAYS;
use super::baseline::{BASELINE_DAYS, Baseline};
use crate::metric::{BREATHS, HRV, SLEEP_HR, TEMPERATURE};
use crate::stats::median;
use crate::{Metric, Series};

/// Each with the direction in which strain moves it.
pub(super) static SIGNALS: [(&Metric, f64); 4] = [
    (&SLEEP_HR, 1.0),
    (&TEMPERATURE, 1.0),
    (&BREATHS, 1.0),
    (&HRV, -1.0),
];
pub(super) const OUT_AT_Z: f64 = 2.0;
/// One signal this far out weighs as much as two.
const FAR_OUT_Z: f64 = 4.0;
/// Fewer nights are no picture of the year that a lasting shift is set against.
const LEAST_NIGHTS_OF_YEAR: usize = 90;
/// An earlier night is like this one only if its furthest signal went this share of the way. A
/// fever is not a late dinner.
const ALIKE_SHARE: f64 = 2.0 / 3.0;

/// Nights this shortly before a spell are its onset, and no precedent.
const SAME_SPELL_DAYS: i64 = 4;

/// A signal that has been out for so long that the baseline has begun to follow it.
#[derive(Clone, Copy, Debug)]
pub struct Lasting {
    pub metric: &'static Metric,
    /// The median of the last three weeks.
    pub recent: f64,
    /// That of the year up to six weeks ago.
    pub earlier: f64,
}

impl Lasting {
    fn new(metric: &'static Metric, direction: f64, series: &Series, day: Date) -> Option<Self> {
        let year = series.values(Days::ending(shift(day, -42), HISTORY_DAYS));
        if year.len() < LEAST_NIGHTS_OF_YEAR {
            return None;
        }
        let year = Baseline::new(metric, &year)?;
        let out_over = |days: i64| {
            let values = series.values(Days::ending(day, days));
            median(&values).filter(|median| {
                values.len() as i64 * 2 > days && direction * year.z(*median) >= OUT_AT_Z
            })
        };
        Some(Self {
            metric,
            recent: out_over(7).and(out_over(21))?,
            earlier: year.usual(),
        })
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Signal {
    pub metric: &'static Metric,
    /// Robust standard deviations from the baseline.
    pub z: f64,
    /// In a row, up to this one. A missing night or two does not break the row.
    pub nights: usize,
    /// Whether it is ordinary for the warm part of the wearer's `Cycle`, which this night is in.
    pub recurring: bool,
}

#[derive(Clone, Debug)]
pub struct Strain {
    /// The signals that have both a value and a baseline.
    pub judged: Vec<&'static Metric>,
    pub out: Vec<Signal>,
    pub lasting: Vec<Lasting>,
    /// The nights that could be judged in the year before this spell.
    pub earlier_nights: usize,
    /// Those of them with as many signals out and nearly as far, and the last such.
    pub earlier_alike: usize,
    pub last_alike: Option<Date>,
}

impl Strain {
    pub(super) fn new(series: impl Fn(&Metric) -> Series, day: Date) -> Option<Self> {
        let history = Days::ending(day, HISTORY_DAYS);
        let (mut judged, mut out, mut lasting, mut all) =
            (Vec::new(), Vec::new(), Vec::new(), Vec::new());
        let mut began = day;
        for (metric, direction) in SIGNALS {
            let series = series(metric);
            let strains = strains(metric, direction, &series, history);
            judged.extend(strains.get(day).map(|_| metric));
            if let Some(z) = strains.get(day).filter(|z| *z >= OUT_AT_Z) {
                let spell = spell(&strains, day);
                began = began.min(spell.last().copied().unwrap_or(day));
                out.push(Signal {
                    metric,
                    z: direction * z,
                    nights: spell.len(),
                    recurring: false,
                });
            }
            lasting.extend(Lasting::new(metric, direction, &series, day));
            all.push(strains);
        }
        let furthest = out.iter().map(|signal| signal.z.abs()).fold(0.0, f64::max);
        let earlier = Days {
            last: shift(began, -SAME_SPELL_DAYS),
            ..history
        }
        .iter()
        .filter_map(|day| {
            let strains = || all.iter().filter_map(|strains| strains.get(day));
            let is_as_far = strains().reduce(f64::max)? >= ALIKE_SHARE * furthest;
            Some((
                day,
                is_as_far && strains().filter(|z| *z >= OUT_AT_Z).count() >= out.len(),
            ))
        });
        let earlier: Vec<(Date, bool)> = earlier.collect();
        let alike: Vec<Date> = earlier
            .iter()
            .filter(|(_, is_alike)| *is_alike)
            .map(|(day, _)| *day)
            .collect();
        let (earlier_nights, earlier_alike, last_alike) =
            (earlier.len(), alike.len(), alike.last().copied());
        (!judged.is_empty()).then_some(Self {
            judged,
            out,
            lasting,
            earlier_nights,
            earlier_alike,
            last_alike,
        })
    }

    /// Adds the signals that are out only if the warm phase is not allowed for.
    pub(super) fn add_recurring(&mut self, recorded: impl Fn(&Metric) -> Series, day: Date) {
        for (metric, direction) in SIGNALS {
            let strains = strains(
                metric,
                direction,
                &recorded(metric),
                Days::ending(day, BASELINE_DAYS),
            );
            if let Some(z) = strains.get(day).filter(|z| *z >= OUT_AT_Z)
                && self.out.iter().all(|signal| signal.metric != metric)
            {
                self.out.push(Signal {
                    metric,
                    z: direction * z,
                    nights: spell(&strains, day).len(),
                    recurring: true,
                });
            }
        }
    }

    /// One for each signal that is out, and two for each that is far out. Two or more is strain.
    pub fn weight(&self) -> usize {
        self.out
            .iter()
            .filter(|signal| !signal.recurring)
            .map(|signal| weight_of(signal.z.abs()))
            .sum()
    }
}

/// What a signal adds to a night's weight, if it lies `z` on the side of strain.
pub(super) fn weight_of(z: f64) -> usize {
    usize::from(z >= OUT_AT_Z) + usize::from(z >= FAR_OUT_Z)
}

/// How far each night of `days` lies on the side of strain, from its own baseline.
pub(super) fn strains(metric: &Metric, direction: f64, series: &Series, days: Days) -> Series {
    let strain = |(day, value)| {
        Some((
            day,
            direction * Baseline::before(metric, series, day)?.z(value),
        ))
    };
    series.points(days).filter_map(strain).collect()
}

/// The nights on which a signal has been out up to `day`, latest first.
fn spell(strains: &Series, day: Date) -> Vec<Date> {
    let mut nights: Vec<Date> = Vec::new();
    for (night, z) in strains.points(Days::ending(day, HISTORY_DAYS)).rev() {
        if z < OUT_AT_Z
            || nights
                .last()
                .is_some_and(|later| days_between(night, *later) > 3)
        {
            break;
        }
        nights.push(night);
    }
    nights
}
