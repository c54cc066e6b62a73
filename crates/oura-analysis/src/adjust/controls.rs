//! What an effect allows for beside habits: the night before, and a new ring.
//!
//! People take a pill after a bad night, and the next one is better anyway. So a habit that the
//! night before foretells is set against the days without it that followed such nights.
//!
//! A habit that follows a bad night would get the credit for the rebound. So readiness, sleep
//! score, HRV, total sleep and lowest pulse of the night before are tested as foretelling it,
//! within weekdays and given the habit a day earlier. Up to two with |t| of 3 or more join the
//! model, with the habit a day earlier.

use jiff::civil::Date;
use oura_core::Days;

use super::filled;
use crate::metric::{HRV, LOWEST_HR, READINESS_SCORE, SLEEP_SCORE, TOTAL_SLEEP};
use crate::stats::{Basis, correlation};
use crate::{Exposure, Metric, Predictor, Regressor, Series, Timing};

/// The t statistic from which a reading of the night before counts as foretelling the factor.
const LEAST_T: f64 = 3.0;
const MOST_PRECURSORS: usize = 2;
const WEEKDAYS: usize = 7;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Control {
    /// A reading of the night before the factor, and whether it is higher when the factor follows.
    NightBefore {
        metric: &'static Metric,
        is_higher: bool,
    },
    /// The factor itself, a day earlier.
    DayBefore,
    /// The factor at another lag than the one that is asked about.
    OtherLag,
    NewRing(Date),
    NewAlgorithm(Date),
}

impl Control {
    pub fn name(self) -> &'static str {
        match self {
            Self::NightBefore { .. } => "night_before",
            Self::DayBefore | Self::OtherLag => "other_days",
            Self::NewRing(_) => "new_ring",
            Self::NewAlgorithm(_) => "new_algorithm",
        }
    }

    /// A journal does not change with the ring, nor steps with the staging of sleep.
    pub fn bears_on(self, outcome: &Metric) -> bool {
        match self {
            Self::NewRing(_) => !outcome.is_supplied(),
            Self::NewAlgorithm(_) => !outcome.is_supplied() && outcome.timing == Timing::Night,
            _ => true,
        }
    }

    /// For new equipment.
    pub fn day(self) -> Option<Date> {
        match self {
            Self::NewRing(day) | Self::NewAlgorithm(day) => Some(day),
            _ => None,
        }
    }

    pub(super) fn with(self, exposure: Exposure) -> Regressor {
        Regressor {
            predictor: Predictor::Control(self),
            exposure,
        }
    }
}

#[derive(Default)]
pub struct Controls {
    /// Each is dated a day later than it was measured.
    nights_before: Vec<(&'static Metric, Series)>,
    pub(super) equipment: Vec<Regressor>,
}

impl Controls {
    /// The readings that may foretell a habit.
    pub const OF_THE_NIGHT: [&Metric; 5] = [
        &READINESS_SCORE,
        &SLEEP_SCORE,
        &HRV,
        &TOTAL_SLEEP,
        &LOWEST_HR,
    ];

    /// `nights` have those readings from the day before `range` on.
    pub fn new(
        nights: impl IntoIterator<Item = (&'static Metric, Series)>,
        equipment: &[Control],
        range: Days,
    ) -> Self {
        let steps = equipment.iter().map(|change| {
            let step = range
                .iter()
                .map(|day| (day, f64::from(Some(day) >= change.day())));
            change.with(Exposure::Event(step.collect()))
        });
        Self {
            nights_before: nights
                .into_iter()
                .map(|(metric, series)| (metric, series.shifted(1)))
                .collect(),
            equipment: steps.collect(),
        }
    }

    /// The readings that foretell `factor` on `days`, and with any of them the factor a day earlier.
    pub(super) fn precursors(
        &self,
        factor: &Regressor,
        days: &[Date],
        values: &[f64],
    ) -> Vec<Regressor> {
        if factor.predictor.is_of_the_night() || self.nights_before.is_empty() {
            return Vec::new();
        }
        let day_before = factor.shifted(1).exposure;
        let mut basis = Basis::of_weekdays(days);
        let mut columns = WEEKDAYS + usize::from(basis.add(&earlier_values(&day_before, days)));
        let candidates = Vec::from_iter(
            self.nights_before
                .iter()
                .filter_map(|(metric, series)| Some((*metric, series, filled(series, days)?))),
        );
        let mut chosen = Vec::new();
        while chosen.len() < MOST_PRECURSORS {
            let own = basis.residuals(values);
            let links = candidates
                .iter()
                .map(|candidate| (correlation(&own, &basis.residuals(&candidate.2)), candidate));
            let Some((link, (metric, series, column))) =
                links.max_by(|a, b| a.0.abs().total_cmp(&b.0.abs()))
            else {
                break;
            };
            if t_of(link, days.len().saturating_sub(columns + 1)).abs() < LEAST_T
                || !basis.add(column)
            {
                break;
            }
            columns += 1;
            chosen.push(
                Control::NightBefore {
                    metric,
                    is_higher: link > 0.0,
                }
                .with(Exposure::Amount((*series).clone())),
            );
        }
        if !chosen.is_empty() {
            let known = days.iter().copied().zip(earlier_values(&day_before, days));
            chosen.push(Control::DayBefore.with(factor.with_series(known.collect()).exposure));
        }
        chosen
    }
}

/// An unknown event counts as none, and an unknown amount as its mean.
fn earlier_values(day_before: &Exposure, days: &[Date]) -> Vec<f64> {
    match day_before {
        Exposure::Amount(series) if let Some(values) = filled(series, days) => values,
        _ => day_before
            .series()
            .on(days.iter().copied())
            .map(Option::unwrap_or_default)
            .collect(),
    }
}

fn t_of(correlation: f64, freedom: usize) -> f64 {
    correlation * (freedom as f64 / (1.0 - correlation * correlation).max(1e-12)).sqrt()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::stats::vectors::{NIGHTS, assert_estimate, day, event, nights, noise};
    use crate::{Adjusted, Candidates};

    #[test]
    fn a_habit_that_follows_bad_nights_is_not_given_their_rebound() {
        let shocks = Vec::from_iter(noise().take(NIGHTS + 1).map(|noise| noise - 5.0));
        let night = |index: usize| 70.0 + shocks[index + 1] - 0.7 * shocks[index];
        let outcome: Series = (0..NIGHTS)
            .map(|index| (day(index), night(index)))
            .collect();
        let pill = event(|index| f64::from(index > 0 && night(index - 1) < 68.0));
        let controls = Controls::new([(&HRV, outcome.clone())], &[], nights());
        let design = Candidates::among(&[]).with(controls).design(
            &pill,
            1,
            &Vec::from_iter(nights().iter()),
            nights(),
        );
        assert_eq!(design.follows(), Some((&HRV, false)));
        let found = Adjusted::all(&[design.question(&HRV, &outcome, nights()).plain()]).remove(0);
        assert_estimate(&found.unadjusted, [2.551, 0.847, 4.255]);
        assert_estimate(&found.effect.finding, [0.755, -1.647, 3.156]);
    }
}
