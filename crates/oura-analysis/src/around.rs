//! The days around an event, such as a race or a migraine. It describes, and so works for just one.

use std::collections::BTreeSet;

use jiff::civil::Date;
use oura_core::{Days, shift};

use crate::stats::mean;
use crate::{Regressor, Series, Spread, Timing};

/// The days on either side.
const REACH: i64 = 7;
/// An event's usual value is from so many days on either side of it.
const USUAL_REACH: i64 = 60;
const LEAST_USUAL_DAYS: usize = 10;
/// In standard errors. Of fifteen days, one would pass the lower limit by chance as often as not.
const UNUSUAL_JUST_AFTER: f64 = 2.0;
const UNUSUAL_ELSEWHERE: f64 = 3.0;

#[derive(Clone, Debug)]
pub struct Around {
    /// From seven days before to seven after.
    pub days: Vec<DayAround>,
    /// The mean of the ordinary days near the events.
    pub usual: Option<f64>,
}

#[derive(Clone, Copy, Debug)]
pub struct DayAround {
    /// 0 is the event's own date, so the night after it is 1.
    pub offset: i64,
    pub n: usize,
    pub mean: Option<f64>,
    /// That of the events which have a value on this day.
    pub usual: Option<f64>,
    /// How far chance alone moves such a mean.
    error: Option<f64>,
}

impl Regressor {
    /// The date of each time that it began within `range`.
    pub fn onsets(&self, range: Days) -> Vec<Date> {
        let is_of_its_own_date = self
            .predictor
            .metric()
            .is_some_and(|metric| metric.timing == Timing::Night);
        let nights = self
            .exposure
            .series()
            .points(range)
            .filter(|(_, value)| *value > 0.0);
        let spells = Days::runs(nights.map(|(day, _)| day));
        spells
            .into_iter()
            .map(|spell| shift(spell.first, -i64::from(!is_of_its_own_date)))
            .collect()
    }
}

impl Around {
    /// The days that it needs, for events within `range`.
    pub fn reads(range: Days) -> Days {
        range.widened(REACH + 1, REACH)
    }

    pub fn new(outcome: &Series, factor: &Regressor, range: Days) -> Self {
        let onsets = factor.onsets(range);
        let ordinary = ordinary_days(outcome, factor, &onsets);
        let spread = Spread::of(&ordinary.values(Days::ALL)).and_then(|spread| spread.sd);
        let usuals = Vec::from_iter(onsets.iter().map(|onset| {
            let near = ordinary.values(Days::single(*onset).widened(USUAL_REACH, USUAL_REACH));
            mean(&near)
                .filter(|_| near.len() >= LEAST_USUAL_DAYS)
                .or_else(|| ordinary.mean(Days::ALL))
        }));
        let mut days = Vec::new();
        for offset in -REACH..=REACH {
            let recorded = onsets
                .iter()
                .zip(&usuals)
                .filter_map(|(onset, usual)| Some((outcome.get(shift(*onset, offset))?, *usual)));
            let (values, usuals): (Vec<f64>, Vec<Option<f64>>) = recorded.unzip();
            days.push(DayAround {
                offset,
                n: values.len(),
                mean: mean(&values),
                usual: mean(&Vec::from_iter(usuals.into_iter().flatten())),
                error: spread.map(|spread| spread / (values.len() as f64).sqrt()),
            });
        }
        Self {
            days,
            usual: mean(&Vec::from_iter(usuals.into_iter().flatten())),
        }
    }
}

impl DayAround {
    pub fn departure(&self) -> Option<f64> {
        Some(self.mean? - self.usual?)
    }

    /// Whether it is as far from usual as `margin`, and further than ordinary days go.
    pub fn stands_out(&self, margin: f64) -> bool {
        let limit = if (0..=3).contains(&self.offset) {
            UNUSUAL_JUST_AFTER
        } else {
            UNUSUAL_ELSEWHERE
        };
        self.departure()
            .zip(self.error)
            .is_some_and(|(departure, error)| departure.abs() > margin.max(limit * error).max(1e-6))
    }
}

/// The days without the factor that are far from any event. For a common event, not so far.
fn ordinary_days(outcome: &Series, factor: &Regressor, onsets: &[Date]) -> Series {
    let without = outcome.only(|day| {
        factor
            .exposure
            .series()
            .get(day)
            .is_none_or(|value| value == 0.0)
    });
    for (before, after) in [(REACH, REACH), (0, 3)] {
        let near = BTreeSet::from_iter(
            onsets
                .iter()
                .flat_map(|onset| Days::single(*onset).widened(before, after).iter()),
        );
        let far = without.only(|day| !near.contains(&day));
        if 4 * far.points(Days::ALL).count() >= outcome.points(Days::ALL).count() {
            return far;
        }
    }
    without
}
