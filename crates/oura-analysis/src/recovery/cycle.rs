//! The warm phase of a cycle, in a baseline. Left in, it looks like strain, and widens the baseline
//! so that it hides an illness in the cool phase.
//!
//! Each signal's median on warm nights less that on cool ones is taken out, so that every night
//! counts as in the phase of the night in question. So is that of the lowest pulse and of
//! readiness. A difference that points away from strain is left in. It takes two whole warm spells,
//! and a rise of 0.15 °C. The week's HRV and a timeline's usual range do not allow for the phase.

use jiff::civil::Date;
use oura_core::{Days, days_between};

use super::strain::SIGNALS;
use crate::metric::{HRV, LOWEST_HR, READINESS_SCORE, TEMPERATURE};
use crate::stats::{mean, median};
use crate::{Metric, Phases, Records, Series};

/// With the days that they rest on, these are as many as a recovery reads.
const PHASED_DAYS: i64 = 335;
const LEAST_SPELLS: usize = 2;
/// Phases that follow the calendar alone are of use only if the temperature bears them out.
const LEAST_RISE_C: f64 = 0.15;
const LEAST_NIGHTS_IN_A_PHASE: usize = 14;

#[derive(Clone, Debug)]
pub struct Cycle {
    pub every_days: f64,
    pub lasting_days: f64,
    pub rise_c: f64,
    /// The regular warm spells, oldest first.
    pub spells: Vec<Days>,
    /// Whether the night in question is in such a spell.
    pub is_warm_now: bool,
    phases: Phases,
}

impl Cycle {
    /// The days whose phases bear on the night that ended on `day`.
    pub fn phased_days(day: Date) -> Days {
        Days::ending(day, PHASED_DAYS)
    }

    /// Nothing, unless the phase of the night that ended on `day` is known.
    pub(super) fn find(records: &Records, day: Date) -> Option<Self> {
        let phases = Phases::new(records, Self::phased_days(day));
        let is_warm_now = phases.is_warm(day)?;
        let known = Days::runs(phases.nights().points(Days::ALL).map(|(day, _)| day)).pop()?;
        let spells = phases.warm_spells(known);
        let whole = Vec::from_iter(
            spells
                .iter()
                .filter(|spell| known.first < spell.first && spell.last < day),
        );
        let rise_c = warm_less_cool(&phases, &TEMPERATURE.series(records, known), |value| value)?;
        if whole.len() < LEAST_SPELLS || rise_c < LEAST_RISE_C {
            return None;
        }
        let every_days = mean(&Vec::from_iter(
            whole
                .windows(2)
                .map(|two| days_between(two[0].first, two[1].first) as f64),
        ))?;
        let lasting_days = mean(&Vec::from_iter(
            whole.iter().map(|spell| spell.count() as f64),
        ))?;
        Some(Self {
            every_days,
            lasting_days,
            rise_c,
            spells,
            is_warm_now,
            phases,
        })
    }

    /// Whether the wearer records periods, so that it may be called a menstrual cycle.
    pub fn is_recorded(&self) -> bool {
        self.phases.has_recorded_periods()
    }

    /// `series`, as it would have been with every night in the phase of the night in question.
    pub(super) fn levelled(&self, metric: &Metric, series: Series) -> Series {
        levelled(&self.phases, metric, series, self.is_warm_now)
    }
}

fn warm_less_cool(phases: &Phases, series: &Series, scale: impl Fn(f64) -> f64) -> Option<f64> {
    let middle = |is_warm: bool| {
        let own = series
            .points(phases.settled())
            .filter(|(day, _)| phases.is_warm(*day) == Some(is_warm));
        let values = Vec::from_iter(own.map(|(_, value)| scale(value)));
        if values.len() >= LEAST_NIGHTS_IN_A_PHASE {
            median(&values)
        } else {
            None
        }
    };
    Some(middle(true)? - middle(false)?)
}

/// `series`, with every night moved into one phase. A metric that the warm phase does not move
/// towards strain stays as it is. A night of unknown phase is taken to lie halfway.
pub(super) fn levelled(phases: &Phases, metric: &Metric, series: Series, to_warm: bool) -> Series {
    let mut moved = SIGNALS
        .into_iter()
        .chain([(&LOWEST_HR, 1.0), (&READINESS_SCORE, -1.0)]);
    let Some((_, direction)) = moved.find(|(own, _)| *own == metric) else {
        return series;
    };
    // HRV varies by ratios.
    let is_logarithmic = *metric == HRV;
    let difference = warm_less_cool(phases, &series, |value| {
        if is_logarithmic { value.ln() } else { value }
    });
    let Some(difference) = difference.filter(|difference| direction * difference > 0.0) else {
        return series;
    };
    let level = |(day, value): (Date, f64)| {
        let change = difference * (f64::from(to_warm) - phases.nights().get(day).unwrap_or(0.5));
        if is_logarithmic {
            value * change.exp()
        } else {
            value + change
        }
    };
    series.map(level)
}
