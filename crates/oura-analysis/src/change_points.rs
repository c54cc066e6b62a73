//! The days on which a metric moved to a new level and stayed there.
//!
//! PELT proposes them. Slow wander fools it at any penalty that leaves it some power, so the noise
//! model then has to confirm that each is more abrupt than this wearer's wander, allowing for all
//! the places where one was looked for.
//!
//! PELT proposes splits of the weekday-adjusted values into stretches of 14 or more. Its penalty is
//! 2 ln n times the long-run variance, taken from the median difference between neighbouring weeks.
//! Drift still fools it, so each proposal must pass three more tests on the 150 values either side:
//!
//! - As a step in the noise model, its p-value is under 0.05 divided by a third of n.
//! - The same holds with a slope in the model, so that a steady climb is not cut into steps.
//! - The medians of the four weeks on either side differ by half the step or more, so that a fever
//!   is not one. In a smooth metric, the step must also be 3 SD of the values around it.
//!
//! Two proposals in a row are also tried as a stretch apart, against a limit 1,000 times lower.
//! Each metric is searched on its own, with no allowance for the number of metrics.

use std::collections::BTreeSet;

use jiff::civil::Date;
use oura_core::days_between;

use crate::Point;
use crate::finding::LEVEL;
use crate::stats::{Fit, column, is_smooth, less_weekday_means, mean, median, pelt, robust_sd};

pub(crate) const SHORTEST_STRETCH: usize = 14;
/// Bounds the work. The needless proposals that this forces on a steady history are not confirmed.
const LONGEST_STRETCH: usize = 550;
/// How many values on either side a proposal is judged by. Bounding this keeps the work linear in
/// the range.
const REACH: usize = 150;
/// In standard deviations of the values around it.
const LEAST_SMOOTH_STEP: f64 = 3.0;
/// Neighbouring places give much the same test, so this many count as one try. Calibration set both
/// figures.
const PLACES_IN_A_TRY: f64 = 3.0;
/// A stretch can end in many places too, and a chance excursion looks much like one.
const TRIES_FOR_A_STRETCH: f64 = 1000.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ChangePoint {
    /// The first day with a value at the new level.
    pub date: Date,
    /// The mean since the change point before, or the start.
    pub before: f64,
    /// The mean until the next one, or the end.
    pub after: f64,
}

/// `points` must be oldest first.
pub fn change_points(points: &[Point]) -> Vec<ChangePoint> {
    if points.len() < 2 * SHORTEST_STRETCH {
        return Vec::new();
    }
    let values = less_weekday_means(points);
    let proposed = pelt(
        &values,
        SHORTEST_STRETCH,
        LONGEST_STRETCH,
        2.0 * long_run_variance(&values) * (values.len() as f64).ln(),
    );
    let levelled: Vec<Point> = points
        .iter()
        .zip(values)
        .map(|((day, _), value)| (*day, value))
        .collect();
    let edges: Vec<usize> = [0]
        .into_iter()
        .chain(confirm(&levelled, &proposed))
        .chain([points.len()])
        .collect();
    let level = |start: usize, end: usize| {
        mean(
            &points[start..end]
                .iter()
                .map(|point| point.1)
                .collect::<Vec<_>>(),
        )
    };
    let at = |edges: &[usize]| {
        Some(ChangePoint {
            date: points[edges[1]].0,
            before: level(edges[0], edges[1])?,
            after: level(edges[1], edges[2])?,
        })
    };
    edges.windows(3).filter_map(at).collect()
}

/// From the differences between one week's mean and the next. Their median is not moved by the
/// steps being sought.
fn long_run_variance(values: &[f64]) -> f64 {
    let difference =
        |fortnight: &[f64]| fortnight[7..].iter().sum::<f64>() - fortnight[..7].iter().sum::<f64>();
    let spread =
        robust_sd(&values.windows(14).map(difference).collect::<Vec<_>>(), 0.0).unwrap_or_default();
    let variance = values.iter().map(|value| value * value).sum::<f64>() / values.len() as f64;
    // The floor is for metrics that stand still for weeks.
    (spread * spread / 14.0).max(0.01 * variance)
}

/// Tries each proposal as a lasting step, and each two in a row as a stretch apart, the most
/// convincing first.
fn confirm(points: &[Point], proposed: &[usize]) -> BTreeSet<usize> {
    let mut confirmed = BTreeSet::new();
    let stretches = proposed
        .windows(2)
        .filter(|pair| pair[1] - pair[0] <= REACH);
    let first_look = |edges| (chance(points, edges, &confirmed, false), edges);
    let mut claims: Vec<(f64, &[usize])> = proposed
        .chunks(1)
        .chain(stretches)
        .map(first_look)
        .collect();
    claims.sort_by(|a, b| a.0.total_cmp(&b.0));
    let limit = LEVEL / (points.len() as f64 / PLACES_IN_A_TRY);
    for (_, edges) in claims.into_iter().take_while(|(alone, _)| *alone < 1.0) {
        // A steady climb also differs before and after any day, so a step has to stand out from a
        // slope as well.
        let holds = |with_slope| chance(points, edges, &confirmed, with_slope) < limit;
        if !edges.iter().any(|edge| confirmed.contains(edge)) && holds(false) && holds(true) {
            confirmed.extend(edges);
        }
    }
    confirmed
}

/// The p-value of a step at one edge, or of a stretch between two, given the steps already `known`.
fn chance(points: &[Point], edges: &[usize], known: &BTreeSet<usize>, with_slope: bool) -> f64 {
    let window = edges[0].saturating_sub(REACH)..(edges[edges.len() - 1] + REACH).min(points.len());
    let between = |start: usize, end: usize| {
        window
            .clone()
            .map(|index| (start..end).contains(&index).into())
            .collect()
    };
    let starts = [0]
        .into_iter()
        .chain(known.range(window.start + 1..window.end).copied());
    let mut controls: Vec<Vec<f64>> = starts.map(|start| between(start, usize::MAX)).collect();
    let regressor: Vec<f64> = between(edges[0], edges.get(1).copied().unwrap_or(usize::MAX));
    let near = &points[window.clone()];
    controls.extend(with_slope.then(|| column(near, |day| days_between(near[0].0, day) as f64)));
    let Some(effect) = Fit::new(near, controls, regressor.clone()).and_then(|fit| fit.effect())
    else {
        return 1.0;
    };
    // The onset of a fever is as abrupt as any step. A step is still there, at half its size or
    // more, weeks later.
    let lasts =
        |(edge, sign): (&usize, f64)| sign * lasting_change(points, *edge) / effect.centre() >= 0.5;
    // In a smoothed metric the least jump is abrupt, and yet is nothing beside its drift.
    let rest: Vec<f64> = near
        .iter()
        .zip(regressor)
        .map(|((_, value), step)| value - step * effect.centre())
        .collect();
    let scatter = median(&rest)
        .and_then(|centre| robust_sd(&rest, centre))
        .unwrap_or_default();
    let is_large = !is_smooth(near) || effect.centre().abs() >= LEAST_SMOOTH_STEP * scatter;
    match is_large && edges.iter().zip([1.0, -1.0]).all(lasts) {
        true => {
            effect.p_value()
                * if edges.len() > 1 {
                    TRIES_FOR_A_STRETCH
                } else {
                    1.0
                }
        }
        false => 1.0,
    }
}

/// The median of the four weeks from `edge` on, less that of the four before.
fn lasting_change(points: &[Point], edge: usize) -> f64 {
    let level = |points: &[Point]| {
        median(&points.iter().map(|(_, value)| *value).collect::<Vec<_>>()).unwrap_or_default()
    };
    let (before, after) = points.split_at(edge);
    level(&after[..after.len().min(2 * SHORTEST_STRETCH)])
        - level(&before[edge.saturating_sub(2 * SHORTEST_STRETCH)..])
}
