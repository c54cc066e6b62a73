//! Why a score moved: the contributors that are furthest from their usual ratings. Oura's weights
//! are not public.

use jiff::civil::Date;

use super::baseline::{LEAST_NIGHTS, baseline_days};
use crate::records::Daily;
use crate::stats::median;
use crate::{Records, Route};

const LEAST_MOVE: f64 = 5.0;
/// Under this, Oura's app asks the owner to pay attention.
const LEAST_GOOD_RATING: f64 = 70.0;

/// Ratings from 1 to 100, not measurements.
#[derive(Clone, Debug, PartialEq)]
pub struct Contributor {
    pub name: String,
    pub rating: f64,
    pub usual: f64,
}

/// Those of the score in `route` that moved on `day`, the furthest first.
pub fn contributors(records: &Records, route: Route, day: Date) -> Vec<Contributor> {
    let ratings = |day| records.daily(route, day, Daily::contributors);
    let baseline: Vec<_> = baseline_days(day).iter().filter_map(ratings).collect();
    let moved = ratings(day)
        .into_iter()
        .flatten()
        .filter_map(|(name, rating)| {
            let earlier: Vec<f64> = baseline
                .iter()
                .filter_map(|ratings| ratings.get(&name)?.as_f64())
                .collect();
            let (rating, usual) = (
                rating.as_f64()?,
                median(&earlier).filter(|_| earlier.len() >= LEAST_NIGHTS)?,
            );
            ((rating - usual).abs() >= LEAST_MOVE).then_some(Contributor {
                name,
                rating,
                usual,
            })
        });
    let mut moved: Vec<Contributor> = moved.collect();
    moved.sort_by(|a, b| {
        (b.rating - b.usual)
            .abs()
            .total_cmp(&(a.rating - a.usual).abs())
    });
    moved
}

/// Those that Oura rates poorly on `day`, each with its rating and the lowest first. They need no
/// baseline.
pub fn low_contributors(records: &Records, route: Route, day: Date) -> Vec<(String, f64)> {
    let ratings = records
        .daily(route, day, Daily::contributors)
        .unwrap_or_default();
    let mut low = Vec::from_iter(
        ratings
            .into_iter()
            .filter_map(|(name, rating)| Some((name, rating.as_f64()?))),
    );
    low.retain(|(_, rating)| (1.0..LEAST_GOOD_RATING).contains(rating));
    low.sort_by(|a, b| a.1.total_cmp(&b.1));
    low
}
