//! The stretches in which one habit was probably not being recorded, though others were.

use jiff::civil::Date;
use oura_core::{Days, days_between, shift};

use crate::stats::median;
use crate::{Predictor, Regressor};

/// With fewer gaps between its nights, a habit has no rhythm to break.
const LEAST_GAPS: usize = 8;
const LEAST_DAYS: f64 = 21.0;
const TIMES_THE_USUAL_GAP: f64 = 6.0;

impl Predictor {
    /// Whether it is known only if the owner remembers to record it.
    pub fn is_entered_by_hand(&self) -> bool {
        match self {
            Self::Tags(_) => true,
            Self::Event(metric) | Self::Metric(metric) => metric.is_habit,
            _ => false,
        }
    }
}

impl Regressor {
    /// The nights of `range` that are unknown, and not without it.
    pub fn pauses(&self, range: Days) -> Vec<Days> {
        if !self.predictor.is_entered_by_hand() || !self.exposure.is_event() {
            return Vec::new();
        }
        let series = self.exposure.series();
        let nights = series
            .points(range)
            .filter(|(_, value)| *value > 0.0)
            .map(|(day, _)| day);
        pauses(&Vec::from_iter(nights), range)
            .into_iter()
            .filter_map(|pause| series.extent(pause))
            .collect()
    }
}

fn pauses(nights: &[Date], range: Days) -> Vec<Days> {
    let gaps = nights
        .windows(2)
        .map(|pair| days_between(pair[0], pair[1]) as f64);
    let gaps = Vec::from_iter(gaps.filter(|gap| *gap > 1.0));
    let Some(usual) = median(&gaps).filter(|_| gaps.len() >= LEAST_GAPS) else {
        return Vec::new();
    };
    let limit = (TIMES_THE_USUAL_GAP * usual).max(LEAST_DAYS);
    let edges = [&[shift(range.first, -1)], nights, &[shift(range.last, 1)]].concat();
    let long = edges
        .windows(2)
        .filter(|pair| days_between(pair[0], pair[1]) as f64 > limit);
    long.map(|pair| Days {
        first: shift(pair[0], 1),
        last: shift(pair[1], -1),
    })
    .collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::stats::vectors::day;

    #[test]
    fn gaps_of_over_six_times_the_usual_are_unknown() {
        let nights = [0, 5, 6, 12, 19, 26, 33, 34, 40, 47, 54, 61, 130, 137, 144].map(day);
        let days = |first, last| Days {
            first: day(first),
            last: day(last),
        };
        assert_eq!(
            pauses(&nights, days(0, 199)),
            [days(62, 129), days(145, 199)]
        );
        assert_eq!(pauses(&nights[..8], days(0, 199)), []);
    }
}
