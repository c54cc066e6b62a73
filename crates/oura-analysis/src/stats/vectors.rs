//! A small series on which the estimates are known from another implementation of the noise model.

use jiff::civil::{Date, date};
use oura_core::{Days, shift};

use crate::{Exposure, Finding, Regressor, Series};

pub(crate) const NIGHTS: usize = 84;

/// Night 0 is a Monday.
pub(crate) fn day(index: usize) -> Date {
    shift(date(2026, 1, 5), index as i64)
}

/// Whole numbers from 0 to 10, from a linear congruential generator.
pub(crate) fn noise() -> impl Iterator<Item = f64> {
    let next = |state: &u64| Some((state * 1_103_515_245 + 12_345) % (1 << 31));
    std::iter::successors(Some(1), next)
        .skip(1)
        .map(|state| (state / 65_536 % 11) as f64)
}

/// A wandering base, with `planted` added to each night.
pub(crate) fn series(planted: impl Fn(usize) -> f64) -> Series {
    let night = |(index, noise): (usize, f64)| {
        (
            day(index),
            70.0 + noise + (index / 12 % 3) as f64 + planted(index),
        )
    };
    noise().take(NIGHTS).enumerate().map(night).collect()
}

/// `expected` is the estimate and the ends of its interval, to three decimals.
#[track_caller]
pub(crate) fn assert_estimate(finding: &Finding, expected: [f64; 3]) {
    let estimate = finding.estimate.unwrap();
    let found = [estimate.value, estimate.interval[0], estimate.interval[1]];
    assert!(
        found
            .iter()
            .zip(expected)
            .all(|(found, expected)| (found - expected).abs() < 0.0011),
        "{found:?}"
    );
}

/// A habit on 20 of the nights.
pub(crate) fn habit(index: usize) -> f64 {
    f64::from(index * index % 13 < 3)
}

/// Another on 17, most of which are among those.
pub(crate) fn companion(index: usize) -> f64 {
    f64::from((habit(index) > 0.0 && !index.is_multiple_of(3)) || index % 17 == 4)
}

pub(crate) fn nights() -> Days {
    Days {
        first: day(0),
        last: day(NIGHTS - 1),
    }
}

pub(crate) fn event(is_on: impl Fn(usize) -> f64) -> Regressor {
    Regressor::of_days(Exposure::Event(
        (0..NIGHTS)
            .map(|index| (day(index), is_on(index)))
            .collect(),
    ))
}
