//! The amount of a factor at which an outcome changes at once, as a crash does past so many steps.

use crate::stats::{correlation, mean};
use crate::{Goal, LEAST_NIGHTS, Metric, Pair};

/// In the factor's own steps. A finer cut is taken only where it parts the days better.
const GRAINS: [f64; 3] = [1.0, 0.5, 0.25];
/// The best of many cuts explains a little more than a line by chance.
const LEAST_GAIN_OVER_A_LINE: f64 = 1.15;

/// It describes an effect that a test has found, and is no test itself.
#[derive(Clone, Copy, Debug)]
pub struct Threshold {
    /// The side on which the outcome is higher.
    pub goal: Goal,
    /// The plain means of the outcome on that side and on the other.
    pub mean_with: f64,
    pub mean_without: f64,
}

struct Cut {
    at: f64,
    /// The outcome's sum of squares between the two sides.
    explained: f64,
    mean_below: f64,
    mean_above: f64,
}

impl Threshold {
    /// Nothing, if a straight line describes `pairs` about as well.
    pub fn find(factor: &'static Metric, pairs: &[Pair]) -> Option<Self> {
        let mut sorted = pairs.to_vec();
        sorted.sort_by(|a, b| a.amount.total_cmp(&b.amount));
        let mut best: Option<Cut> = None;
        for cut in GRAINS.into_iter().flat_map(|grain| cuts(&sorted, grain)) {
            if best
                .as_ref()
                .is_none_or(|best| cut.explained > 1.01 * best.explained)
            {
                best = Some(cut);
            }
        }
        let cut = best.filter(|cut| {
            Some(cut.explained)
                > explained_by_a_line(pairs).map(|line| LEAST_GAIN_OVER_A_LINE * line)
        })?;
        let is_floor = cut.mean_above > cut.mean_below;
        Some(Self {
            goal: Goal {
                metric: factor,
                is_floor,
                is_inclusive: !is_floor,
                limit: (cut.at * factor.step * 1e6).round() / 1e6,
            },
            mean_with: cut.mean_above.max(cut.mean_below),
            mean_without: cut.mean_above.min(cut.mean_below),
        })
    }
}

/// Each multiple of `grain` that leaves enough days at or below it, and enough above.
fn cuts(sorted: &[Pair], grain: f64) -> Vec<Cut> {
    let total: f64 = sorted.iter().map(|pair| pair.value).sum();
    let mut sum_below = 0.0;
    let mut all = Vec::new();
    for (place, neighbours) in sorted.windows(2).enumerate() {
        sum_below += neighbours[0].value;
        let below = place + 1;
        let above = sorted.len() - below;
        let at = (neighbours[0].amount / grain - 1e-9).ceil() * grain;
        if at < neighbours[1].amount - 1e-9 && below.min(above) >= LEAST_NIGHTS {
            let mean_below = sum_below / below as f64;
            let mean_above = (total - sum_below) / above as f64;
            let explained =
                (mean_above - mean_below).powi(2) * (below * above) as f64 / sorted.len() as f64;
            all.push(Cut {
                at,
                explained,
                mean_below,
                mean_above,
            });
        }
    }
    all
}

fn explained_by_a_line(pairs: &[Pair]) -> Option<f64> {
    let amounts = centred(pairs.iter().map(|pair| pair.amount).collect())?;
    let values = centred(pairs.iter().map(|pair| pair.value).collect())?;
    Some(correlation(&amounts, &values).powi(2) * crate::stats::sum_of_squares(&values))
}

fn centred(values: Vec<f64>) -> Option<Vec<f64>> {
    let middle = mean(&values)?;
    Some(values.into_iter().map(|value| value - middle).collect())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::metric::STEPS;
    use crate::stats::vectors::day;

    fn found(outcome: impl Fn(f64) -> f64) -> Option<String> {
        let pairs = (0..100).map(|index| {
            let amount = 2.03 + index as f64 * 0.07;
            Pair {
                day: day(index),
                value: outcome(amount),
                amount,
                is_with: false,
            }
        });
        Threshold::find(&STEPS, &Vec::from_iter(pairs)).map(|threshold| threshold.goal.name())
    }

    #[test]
    fn a_step_has_a_threshold_on_its_higher_side_and_a_line_has_none() {
        assert_eq!(
            found(|thousands| f64::from(thousands > 6.0)).unwrap(),
            "steps>6000"
        );
        assert_eq!(
            found(|thousands| f64::from(thousands < 3.5)).unwrap(),
            "steps<=3500"
        );
        assert_eq!(found(|thousands| thousands), None);
    }
}
