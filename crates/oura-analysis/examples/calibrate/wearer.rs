//! Simulated nightly series that are as awkward as real ones, and unlike the model that is fitted
//! to them.

use jiff::civil::{Date, Weekday};
use oura_analysis::Series;
use oura_core::Days;
use rand::{RngExt, SeedableRng};
use rand_distr::{Distribution, StandardNormal};
use rand_pcg::Pcg64;

/// Change this after tuning anything on these cases, so that the table is not of the draws that it
/// was tuned on.
const SEED: u64 = 2;

pub struct Dice(Pcg64);

impl Dice {
    pub fn new(case: usize, draw: usize) -> Self {
        Self(Pcg64::seed_from_u64(
            SEED << 48 | (case as u64) << 32 | draw as u64,
        ))
    }

    pub fn normal(&mut self) -> f64 {
        StandardNormal.sample(&mut self.0)
    }

    pub fn between(&mut self, low: f64, high: f64) -> f64 {
        self.0.random_range(low..high)
    }

    pub fn chance(&mut self, probability: f64) -> bool {
        self.0.random_bool(probability)
    }

    /// A stationary AR(1) with a variance of 1.
    pub fn wander(&mut self, persistence: f64, days: Days) -> Vec<f64> {
        let mut level = self.normal();
        let mut step = |_| {
            level = persistence * level + (1.0 - persistence * persistence).sqrt() * self.normal();
            level
        };
        days.iter().map(&mut step).collect()
    }

    /// Days in spells that begin with probability `start` and last `length` days on average.
    fn spells(&mut self, start: f64, length: f64, days: Days) -> Vec<bool> {
        let mut on = self.chance(start / (start + 1.0 / length));
        let mut step = |_| {
            on = if on {
                !self.chance(1.0 / length)
            } else {
                self.chance(start)
            };
            on
        };
        days.iter().map(&mut step).collect()
    }
}

pub fn is_weekend(day: Date) -> bool {
    matches!(day.weekday(), Weekday::Saturday | Weekday::Sunday)
}

/// One metric of a new wearer, with a standard deviation near 1, and nothing in it to find.
///
/// Two levels wander, one over months and one over days, so that the autocorrelation is about 0.2
/// to 0.5 at a day and 0.1 to 0.4 at a fortnight. Weekends are shifted and noisier, the noise is
/// skewed, one night in 70 is wild, and nights go missing singly and for a week at a time.
pub fn metric(dice: &mut Dice, days: Days) -> Series {
    let (slow_share, quick_share) = (dice.between(0.15, 0.45), dice.between(0.05, 0.2));
    let (slow_persistence, quick_persistence) = (dice.between(0.95, 0.99), dice.between(0.4, 0.8));
    let (slow, quick) = (
        dice.wander(slow_persistence, days),
        dice.wander(quick_persistence, days),
    );
    let (weekend_shift, weekend_spread, skew) = (
        dice.between(-0.9, 0.9),
        dice.between(1.0, 1.5),
        dice.between(0.1, 0.6),
    );
    let (side, off) = (
        if dice.chance(0.5) { 1.0 } else { -1.0 },
        dice.spells(0.006, 7.0, days),
    );
    let night = |(index, day): (usize, Date)| {
        let log_normal = ((skew * dice.normal() - skew * skew / 2.0).exp() - 1.0)
            / (skew * skew).exp_m1().sqrt();
        let wild = if dice.chance(1.0 / 70.0) {
            dice.between(2.5, 5.0)
        } else {
            0.0
        };
        let (shift, spread) = if is_weekend(day) {
            (weekend_shift, weekend_spread)
        } else {
            (0.0, 1.0)
        };
        let noise = (1.0 - slow_share - quick_share).sqrt() * (spread * log_normal + wild) * side;
        let value =
            slow_share.sqrt() * slow[index] + quick_share.sqrt() * quick[index] + shift + noise;
        (!off[index] && !dice.chance(0.06)).then_some((day, value))
    };
    days.iter().enumerate().filter_map(night).collect()
}

/// Drift on every time scale from a day to a decade, so that the autocorrelation falls only as the
/// lag to the power -0.4.
pub fn long_memory(dice: &mut Dice, days: Days) -> Series {
    let scales = [0.3, 1.0, 4.0, 16.0, 64.0, 256.0, 1024.0, 4096.0_f64];
    let total: f64 = scales.iter().map(|scale| scale.powf(-0.4)).sum();
    let levels = scales.map(|scale| {
        (
            (scale.powf(-0.4) / total).sqrt(),
            dice.wander((-1.0 / scale).exp(), days),
        )
    });
    let value = |index: usize| {
        levels
            .iter()
            .map(|(size, level)| size * level[index])
            .sum::<f64>()
    };
    days.iter()
        .enumerate()
        .filter(|_| !dice.chance(0.08))
        .map(|(index, day)| (day, value(index)))
        .collect()
}

/// An estimate that is averaged over the last two to six weeks, as vascular age may be.
pub fn smoothed(dice: &mut Dice, days: Days) -> Series {
    let (memory, mut level) = (dice.between(7.0, 21.0), 0.0);
    let smooth = |(day, value): (Date, f64)| {
        level += (value - level) / memory;
        (day, level)
    };
    let raw = metric(dice, days.widened(100, 0));
    raw.points(Days::ALL)
        .map(smooth)
        .filter(|(day, _)| days.contains(*day))
        .collect()
}

/// On 45% of weekend nights and 8% of others: about 40 recorded nights in 240 days.
pub fn weekend_habit(dice: &mut Dice, days: Days) -> Series {
    days.iter()
        .map(|day| {
            (
                day,
                dice.chance(if is_weekend(day) { 0.45 } else { 0.08 })
                    .into(),
            )
        })
        .collect()
}

/// For about a week at a time, a quarter of the time.
pub fn habit_in_runs(dice: &mut Dice, days: Days) -> Series {
    days.iter()
        .zip(dice.spells(1.0 / 21.0, 7.0, days))
        .map(|(day, on)| (day, on.into()))
        .collect()
}

/// On one night in twenty.
pub fn rare_habit(dice: &mut Dice, days: Days) -> Series {
    days.iter()
        .map(|day| (day, dice.chance(0.05).into()))
        .collect()
}
