//! A week's training load against the four weeks before it.

use jiff::civil::Date;
use oura_core::{Days, days_between, shift};

use crate::series::Series;
use crate::stats::mean;

const LEAST_IN_WEEK: usize = 5;
const LEAST_IN_MONTH: usize = 20;
const HISTORY_DAYS: i64 = 365;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct LoadRatio {
    pub week: Days,
    pub ratio: f64,
}

impl LoadRatio {
    /// The days that the ratio of the week up to `last` rests on.
    pub fn reads(last: Date) -> Days {
        Days::ending(last, 7 + 28)
    }

    /// The same for all that [`Self::steepest_in`] looks at.
    pub fn reads_history(last: Date) -> Days {
        Self::reads(last).widened(HISTORY_DAYS, 0)
    }

    /// A day without a value counts as an average one of its period. Nothing, if there are many
    /// such, or if the four weeks had no load.
    pub fn new(load: &Series, last: Date) -> Option<Self> {
        let week = Days::ending(last, 7);
        let recent = load.values(week);
        let before = load.values(Days::ending(shift(last, -7), 28));
        if recent.len() < LEAST_IN_WEEK || before.len() < LEAST_IN_MONTH {
            return None;
        }
        let usual = mean(&before).filter(|usual| *usual > 0.0)?;
        Some(Self {
            week,
            ratio: mean(&recent)? / usual,
        })
    }

    /// For how many days back, up to a year, no earlier week had so high a ratio.
    pub fn steepest_in(&self, load: &Series) -> i64 {
        let earlier = Days::ending(shift(self.week.first, -1), HISTORY_DAYS - 7);
        let ratios = earlier.iter().rev().filter_map(|day| Self::new(load, day));
        let lower = ratios.take_while(|other| other.ratio < self.ratio);
        lower.last().map_or(0, |oldest| {
            days_between(oldest.week.last, self.week.last) + 1
        })
    }
}

#[cfg(test)]
mod tests {
    use jiff::civil::date;

    use super::*;

    #[test]
    fn a_doubled_week_has_a_ratio_of_two_though_days_are_missing() {
        let last = date(2026, 6, 14);
        let load = |missing: i64| -> Series {
            let recorded = (missing..500)
                .map(|back| (shift(last, -back), if back < 7 { 400.0 } else { 200.0 }));
            recorded.collect()
        };
        let found = LoadRatio::new(&load(2), last).unwrap();
        assert_eq!((found.ratio, found.steepest_in(&load(2))), (2.0, 365));
        assert_eq!(LoadRatio::new(&load(3), last), None);
    }
}
