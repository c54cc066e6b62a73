//! How an outcome varies with the amount of a factor: the best bedtime, or one drink against three.
//!
//! The amounts are cut into bins. A curve would be smoother, but a parabola finds a peak on any
//! plateau.
//!
//! The amounts are cut at quantiles into K = 5 bins, or 4 under 150 days, at the roundest values
//! that leave eight nights in each. Counts are cut at 1, 2 and 3. An amount that is 0 on a bin's
//! worth of days has that as its first bin. Each bin but the first is a regressor. A curve would be
//! smoother, but a parabola finds a peak on any plateau.
//!
//! The best bin is set against each other one, by one-sided tests. The shapes of several metrics
//! are then judged together.
//!
//! - An optimum: An inner bin that beats both ends, each at p < 0.025 / (K − 2).
//! - Best at one end: Otherwise, beating the other end at p < 0.025 / (K − 1), or an inner bin at p
//!   < 0.01 / ((K − 1)(K − 2)).
//! - The best range: From the first to the last bin that it does not beat at p < 0.05 / (K − 1),
//!   and on to the good end. In a valley, only its own side.
//! - "No sign that more still is better": A slope across that range with p ≥ 0.15.

mod cuts;

use std::ops::RangeInclusive;

use crate::adjust::Columns;
use crate::finding::LEVEL;
use crate::metric::Better;
use crate::stats::{Fit, benjamini_hochberg, mean};
use crate::{EffectQuestion, Estimate, LEAST_NIGHTS, Predictor, Shortfall, Spread, Wanted};
use cuts::Cuts;

const LEAST_BINS: usize = 3;
/// It is lax, since to deny a slope that is there would mislead more than to hint at one that is
/// not.
const LEAN_LEVEL: f64 = 0.15;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shape {
    /// An inner bin is better than both ends.
    Optimum,
    BestAtLowEnd,
    BestAtHighEnd,
    NoDifference,
}

impl Shape {
    pub fn name(self) -> &'static str {
        match self {
            Self::Optimum => "optimum",
            Self::BestAtLowEnd => "best_at_low_end",
            Self::BestAtHighEnd => "best_at_high_end",
            Self::NoDifference => "no_difference",
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Bin {
    /// In the factor's own unit. An amount at a cut is in the bin above it. The outer edges, and
    /// those of a count or of "none", are the least and the most that occurred.
    pub from: f64,
    pub to: f64,
    pub n: usize,
    /// The plain mean of the outcome.
    pub mean: f64,
    /// Against the mean of all bins, or against "none". That bin has no estimate of its own.
    pub estimate: Option<Estimate>,
}

#[derive(Clone, Debug)]
pub struct Dose {
    pub bins: Vec<Bin>,
    pub is_count: bool,
    /// For a metric that is better neither way, "best" means highest.
    pub shape: Shape,
    /// From the first to the last bin that the best does not beat. Nothing, if there is no
    /// difference.
    pub best: Option<RangeInclusive<usize>>,
    /// Whether those bins show no lean towards the good end. A steady slope can be too gentle to
    /// part neighbouring bins.
    pub is_level: bool,
    /// Of its shape, allowing for the choice among its bins.
    p_value: f64,
}

impl Dose {
    /// The amounts are those of a metric, or the number of a night's tags. The question's factor is at
    /// `lag`.
    pub fn new(question: &EffectQuestion, lag: usize) -> Result<Self, Shortfall> {
        let pairs = question
            .factor
            .exposure
            .pairs(question.outcome, question.range);
        let delay = lag as i64 - 1;
        let (metric, amounts): (_, Vec<f64>) = match &question.factor.predictor {
            Predictor::Metric(metric) => (
                Some(*metric),
                pairs.iter().map(|pair| pair.amount * metric.step).collect(),
            ),
            Predictor::Tags(group) => (
                None,
                group
                    .counts()
                    .shifted(delay)
                    .on(pairs.iter().map(|pair| pair.day))
                    .flatten()
                    .collect(),
            ),
            _ => (None, pairs.iter().map(|pair| pair.amount).collect()),
        };
        Shortfall::unless_enough(pairs.len(), LEAST_BINS * LEAST_NIGHTS, Wanted::Any)?;
        let cuts = Cuts::new(&amounts, metric);
        let count = cuts.at.len() + 1;
        Shortfall::unless_enough(
            count * LEAST_NIGHTS,
            LEAST_BINS * LEAST_NIGHTS,
            Wanted::UnusualFactor,
        )?;

        let places = Vec::from_iter(amounts.iter().map(|amount| cuts.bin_of(*amount)));
        let dummies = (1..count)
            .map(|bin| {
                places
                    .iter()
                    .map(|place| f64::from(*place == bin))
                    .collect()
            })
            .collect();
        // An amount that matters only at one end would look wild.
        let regression = question
            .plain()
            .regression(&pairs, Columns::new(question, &pairs).after(dummies));
        let model = Fit::of_regression(&regression).ok_or(Shortfall::UNFIT)?;

        let within = |bin: usize, values: &[f64]| {
            Vec::from_iter(
                values
                    .iter()
                    .zip(&places)
                    .filter(|(_, place)| **place == bin)
                    .map(|(value, _)| *value),
            )
        };
        let share = |bin: usize| within(bin, &amounts).len() as f64 / pairs.len() as f64;
        let reference = Vec::from_iter((1..count).map(|bin| {
            if cuts.starts_with_none {
                0.0
            } else {
                share(bin)
            }
        }));
        let values = Vec::from_iter(pairs.iter().map(|pair| pair.value));
        let bin = |bin: usize| {
            let Spread { min, max, .. } = Spread::of(&within(bin, &amounts))?;
            let is_none = cuts.starts_with_none && bin == 0;
            let is_exact = cuts.is_count || is_none;
            let weights = Vec::from_iter(
                (1..count)
                    .zip(&reference)
                    .map(|(each, less)| f64::from(each == bin) - less),
            );
            Some(Bin {
                from: if is_exact || bin == 0 {
                    min
                } else {
                    cuts.at[bin - 1]
                },
                to: if is_exact || bin + 1 == count {
                    max
                } else {
                    cuts.at[bin]
                },
                n: within(bin, &values).len(),
                mean: mean(&within(bin, &values))?,
                estimate: if is_none {
                    None
                } else {
                    Some(model.sum_of_coefficients(&weights)?)
                },
            })
        };
        let bins: Vec<Bin> = (0..count)
            .map(bin)
            .collect::<Option<_>>()
            .ok_or(Shortfall::UNFIT)?;
        let (best_bin, p_values) = against_the_best(&bins, &model, question.metric.better);
        let (shape, best) = shape(best_bin, &p_values);
        let is_level = best
            .as_ref()
            .is_some_and(|best| is_level(best, shape, &model, question.metric.better));
        Ok(Self {
            bins,
            is_count: cuts.is_count,
            shape,
            best,
            is_level,
            p_value: p_value_of_a_shape(&p_values),
        })
    }

    /// Leaves a shape only to those that still have one once their number is allowed for.
    pub fn judge_together<'a>(all: impl IntoIterator<Item = &'a mut Self>) {
        let all = Vec::from_iter(all);
        let q_values = benjamini_hochberg(&Vec::from_iter(all.iter().map(|dose| dose.p_value)));
        for (dose, q_value) in all.into_iter().zip(q_values) {
            if q_value >= LEVEL {
                dose.shape = Shape::NoDifference;
                dose.best = None;
                dose.is_level = false;
            }
        }
    }
}

/// The least level at which [`shape`] would find any.
fn p_value_of_a_shape(p_values: &[f64]) -> f64 {
    let last = p_values.len() - 1;
    let others = last as f64;
    let inner = others - 1.0;
    let [low, high] = [p_values[0], p_values[last]];
    let middle = p_values[1..last].iter().copied().fold(1.0, f64::min);
    [
        2.0 * others * low.min(high),
        5.0 * others * inner * middle,
        2.0 * inner * low.max(high),
    ]
    .into_iter()
    .fold(1.0, f64::min)
}

fn sign_of(better: Better) -> f64 {
    if better == Better::Lower { -1.0 } else { 1.0 }
}

fn is_level(best: &RangeInclusive<usize>, shape: Shape, model: &Fit, better: Better) -> bool {
    let towards = sign_of(better)
        * if shape == Shape::BestAtLowEnd {
            -1.0
        } else {
            1.0
        };
    let middle = (best.start() + best.end()) as f64 / 2.0;
    // The weights add up to 0, so the first bin, which has no coefficient, needs none.
    let weight = |bin: usize| {
        if best.contains(&bin) {
            towards * (bin as f64 - middle)
        } else {
            0.0
        }
    };
    let weights = Vec::from_iter((1..=*best.end()).map(weight));
    best.start() < best.end()
        && model
            .p_value_above_zero(&weights)
            .is_some_and(|p_value| p_value >= LEAN_LEVEL)
}

/// The best bin, and for each bin the one-sided p-value against its being as good.
fn against_the_best(bins: &[Bin], model: &Fit, better: Better) -> (usize, Vec<f64>) {
    let sign = sign_of(better);
    let merit = |bin: &usize| sign * bins[*bin].estimate.map_or(0.0, |estimate| estimate.value);
    let last = bins.len() - 1;
    let best = (0..=last)
        .max_by(|a, b| merit(a).total_cmp(&merit(b)))
        .unwrap_or_default();
    let p_value = |other: usize| {
        let weights = Vec::from_iter(
            (1..=last).map(|bin| sign * (f64::from(bin == best) - f64::from(bin == other))),
        );
        if other == best {
            1.0
        } else {
            model.p_value_above_zero(&weights).unwrap_or(1.0)
        }
    };
    (best, (0..=last).map(p_value).collect())
}

fn shape(best: usize, p_values: &[f64]) -> (Shape, Option<RangeInclusive<usize>>) {
    let last = p_values.len() - 1;

    // The best was picked from several, so each level is shared out among the comparisons that
    // could have been made.
    let (others, inner) = (last as f64, (last - 1) as f64);
    let is_as_good = |bin: &usize| p_values[*bin] >= LEVEL / others;
    let from = (0..best).find(is_as_good).unwrap_or(best);
    let to = (best..=last).rfind(is_as_good).unwrap_or(best);
    let (low, high) = (p_values[0], p_values[last]);
    let has_worse_end = low.min(high) < LEVEL / (2.0 * others);
    let has_worse_middle = p_values[1..last]
        .iter()
        .any(|p_value| *p_value < LEVEL / (5.0 * others * inner));
    if low.max(high) < LEVEL / (2.0 * inner) {
        (Shape::Optimum, Some(from..=to))
    } else if !has_worse_end && !has_worse_middle {
        (Shape::NoDifference, None)
    } else if has_worse_end {
        if high < low {
            (Shape::BestAtLowEnd, Some(0..=to))
        } else {
            (Shape::BestAtHighEnd, Some(from..=last))
        }
    } else {
        // In a valley both ends are good, and one range can hold only the side that has the best
        // bin.
        let worst = (1..last)
            .min_by(|a, b| p_values[*a].total_cmp(&p_values[*b]))
            .unwrap_or(best);
        match best < worst {
            true => (
                Shape::BestAtLowEnd,
                Some(0..=(best..worst).take_while(is_as_good).last().unwrap_or(best)),
            ),
            false => (
                Shape::BestAtHighEnd,
                Some(
                    (worst..=best)
                        .rev()
                        .take_while(is_as_good)
                        .last()
                        .unwrap_or(best)..=last,
                ),
            ),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::metric::{BEDTIME, HRV, LOWEST_HR};
    use crate::stats::vectors::{NIGHTS, assert_estimate, day, nights, series};
    use crate::{Exposure, Finding, Metric, Regressor};

    /// With bedtimes of 22:00, 23:00, midnight and 01:00.
    fn dose(metric: &Metric, planted: [f64; 4]) -> Dose {
        let bedtimes = (0..NIGHTS)
            .map(|index| (day(index), (index / 2 % 4) as f64 - 2.0))
            .collect();
        let factor = Regressor {
            predictor: Predictor::Metric(&BEDTIME),
            exposure: Exposure::Amount(bedtimes),
        };
        Dose::new(
            &EffectQuestion::new(
                &factor,
                &[],
                metric,
                &series(|index| planted[index / 2 % 4]),
                nights(),
            ),
            1,
        )
        .unwrap()
    }

    #[test]
    fn a_peak_gives_the_known_estimates_and_is_an_optimum() {
        let found = dose(&HRV, [0.0, 5.0, 4.0, -1.0]);
        let known = [
            [-1.049, -2.194, 0.098],
            [1.967, 0.838, 3.092],
            [1.940, 0.701, 3.178],
            [-2.950, -4.204, -1.693],
        ];
        assert_eq!(found.bins.len(), known.len());
        for (bin, expected) in found.bins.iter().zip(known) {
            assert_estimate(
                &Finding {
                    n: bin.n,
                    estimate: Ok(bin.estimate.unwrap()),
                },
                expected,
            );
        }
        assert_eq!((found.shape, found.best), (Shape::Optimum, Some(1..=2)));
    }

    #[test]
    fn a_plateau_or_a_valley_has_no_optimum_and_best_follows_the_metric() {
        let shape = |metric, planted| {
            let Dose { shape, best, .. } = dose(metric, planted);
            (shape, best)
        };
        assert_eq!(
            shape(&HRV, [0.0, 0.0, 0.0, -8.0]),
            (Shape::BestAtLowEnd, Some(0..=2))
        );
        assert_eq!(
            shape(&LOWEST_HR, [0.0, 0.0, 0.0, -8.0]),
            (Shape::BestAtHighEnd, Some(3..=3))
        );
        assert_eq!(
            shape(&HRV, [0.0, -9.0, -9.0, 0.0]),
            (Shape::BestAtLowEnd, Some(0..=0))
        );
        assert_eq!(shape(&HRV, [0.0; 4]), (Shape::NoDifference, None));
    }

    #[test]
    fn a_gentle_slope_within_the_best_range_is_not_called_level() {
        assert!(dose(&HRV, [0.0, 1.5, 0.5, -8.0]).is_level);
        let sloping = dose(&HRV, [-8.0, 0.0, 0.5, 1.5]);
        assert_eq!((sloping.best, sloping.is_level), (Some(2..=3), false));
    }
}
