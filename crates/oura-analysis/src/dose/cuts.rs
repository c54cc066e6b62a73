//! Where the amounts of a factor are cut into bins.

use crate::metric::Kind;
use crate::stats::{median, quantile};
use crate::{LEAST_NIGHTS, Metric};

/// Under this many days, there is one bin less.
const DAYS_FOR_FIVE_BINS: usize = 150;
/// An amount that has been divided and multiplied again may fall short of a round value by this
/// much.
const SLACK: f64 = 1e-6;

/// Each cut is the least amount of a bin.
pub(super) struct Cuts {
    pub at: Vec<f64>,
    /// Whether the first bin is "none", so that the others are set against it.
    pub starts_with_none: bool,
    pub is_count: bool,
}

impl Cuts {
    /// Without a metric, the amounts are numbers of tags.
    pub fn new(amounts: &[f64], metric: Option<&Metric>) -> Self {
        let bins = if amounts.len() < DAYS_FOR_FIVE_BINS {
            4
        } else {
            5
        };
        let nones = amounts.iter().filter(|amount| **amount == 0.0).count();
        let can_be_none =
            nones >= LEAST_NIGHTS && metric.is_none_or(|metric| metric.bounds()[0] == 0.0);
        let is_small_count = |metric: &Metric| {
            metric.kind == Kind::Count && can_be_none && median(amounts) < Some(3.0)
        };
        match metric {
            Some(metric) if !is_small_count(metric) => {
                let starts_with_none = can_be_none && nones * bins >= amounts.len();
                let mut at = Vec::new();
                if starts_with_none {
                    let some =
                        Vec::from_iter(amounts.iter().copied().filter(|amount| *amount > 0.0));
                    at.extend(some.iter().copied().reduce(f64::min));
                    at.extend(at_quantiles(
                        &some,
                        (bins - 1).min(some.len() / LEAST_NIGHTS),
                        metric,
                    ));
                } else {
                    at = at_quantiles(amounts, bins, metric);
                }
                let is_count =
                    metric.kind == Kind::Count && metric.is_supplied() && metric.step == 1.0;
                Self {
                    at: with_enough_nights(amounts, at),
                    starts_with_none,
                    is_count,
                }
            }
            _ => Self {
                at: with_enough_nights(amounts, vec![1.0, 2.0, 3.0]),
                starts_with_none: can_be_none,
                is_count: true,
            },
        }
    }

    pub fn bin_of(&self, amount: f64) -> usize {
        self.at.partition_point(|cut| *cut <= amount + SLACK)
    }
}

fn below(amounts: &[f64], cut: f64) -> usize {
    amounts
        .iter()
        .filter(|amount| **amount + SLACK < cut)
        .count()
}

/// The roundest cuts that give `bins` of much the same size, or else as many bins as there can be.
fn at_quantiles(amounts: &[f64], bins: usize, metric: &Metric) -> Vec<f64> {
    let units = match metric.kind {
        Kind::TimeOfDay => vec![0.25, 10.0 / 60.0, 5.0 / 60.0],
        Kind::Minutes => vec![15.0, 5.0, 1.0],
        _ => [1.0, 0.5, 0.1, 0.05, 0.01]
            .map(|share| share * 10_f64.powf(metric.step.log10().floor()))
            .into(),
    };
    let mut best = Vec::new();
    for unit in units {
        let cut_near = |bin: usize| {
            let share = bin as f64 / bins as f64;
            let floor = (quantile(amounts, share)? / unit + SLACK).floor();
            let miss =
                |cut: &f64| (below(amounts, *cut) as f64 - share * amounts.len() as f64).abs();
            [floor * unit, (floor + 1.0) * unit]
                .into_iter()
                .min_by(|a, b| miss(a).total_cmp(&miss(b)))
        };
        let cuts = with_enough_nights(amounts, (1..bins).filter_map(cut_near).collect());
        if cuts.len() > best.len() {
            best = cuts;
        }
    }
    best
}

/// Those of `cuts` that leave enough nights in every bin.
fn with_enough_nights(amounts: &[f64], mut cuts: Vec<f64>) -> Vec<f64> {
    let mut reached = 0;
    cuts.retain(|cut| {
        let count = below(amounts, *cut);
        let is_kept = count >= reached + LEAST_NIGHTS && amounts.len() - count >= LEAST_NIGHTS;
        reached = if is_kept { count } else { reached };
        is_kept
    });
    cuts
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::metric::{BEDTIME, STEPS, WORKOUT_TIME};

    #[test]
    fn cuts_are_round_and_leave_eight_nights_in_each_bin() {
        let spread = |count: i32, from: f64, to: f64| {
            Vec::from_iter(
                (0..count).map(|index| from + (to - from) * f64::from(index) / f64::from(count)),
            )
        };
        assert_eq!(
            Cuts::new(&spread(200, -2.0, 0.6), Some(&BEDTIME)).at,
            [-1.5, -1.0, -0.5, 0.0]
        );
        assert_eq!(
            Cuts::new(&spread(100, 3100.0, 15_000.0), Some(&STEPS)).at,
            [6000.0, 9000.0, 12_000.0]
        );
        assert_eq!(
            Cuts::new(&spread(200, 7000.0, 9400.0), Some(&STEPS)).at,
            [7500.0, 8000.0, 8500.0, 9000.0]
        );

        let workouts = Cuts::new(
            &[vec![0.0; 120], spread(80, 15.0, 75.0)].concat(),
            Some(&WORKOUT_TIME),
        );
        assert_eq!(
            (&workouts.at, workouts.starts_with_none),
            (&vec![15.0, 30.0, 45.0, 60.0], true)
        );
        let drinks = [vec![0.0; 60], vec![1.0; 20], vec![2.0; 9], vec![5.0; 7]].concat();
        assert_eq!(Cuts::new(&drinks, None).at, [1.0, 2.0]);
    }
}
