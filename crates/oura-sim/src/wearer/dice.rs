//! Randomness that depends only on a seed, a topic and a day.
//!
//! Any day can so be made without making the days before it, and it reads the same tomorrow.

use jiff::civil::{Date, date};
use rand::{RngExt, SeedableRng};
use rand_distr::StandardNormal;
use rand_pcg::Pcg64Mcg;

const EPOCH: Date = date(2000, 1, 1);

pub(super) struct Dice(Pcg64Mcg);

impl Dice {
    pub fn new(seed: u64, topic: &str, index: i64) -> Self {
        // FNV-1a, because the standard hasher may change between compilers and take the demo with
        // it.
        let bytes = topic
            .bytes()
            .chain(seed.to_le_bytes())
            .chain(index.to_le_bytes());
        let hash = bytes.fold(0xcbf2_9ce4_8422_2325, |hash, byte| {
            (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3)
        });
        Self(Pcg64Mcg::seed_from_u64(hash))
    }

    pub fn chance(&mut self, probability: f64) -> bool {
        self.0.random::<f64>() < probability
    }

    /// A whole number from `low` to `high`, both included.
    pub fn between(&mut self, low: i64, high: i64) -> i64 {
        self.0.random_range(low..=high)
    }

    pub fn normal(&mut self, mean: f64, sd: f64) -> f64 {
        mean + sd * self.0.sample::<f64, _>(StandardNormal)
    }

    pub fn pick<T: Copy, const N: usize>(&mut self, options: [T; N]) -> T {
        options[self.between(0, N as i64 - 1) as usize]
    }
}

/// A smooth drift with a standard deviation near 1, turning about every `days` days.
pub(super) fn wander(seed: u64, topic: &str, day: Date, days: i64) -> f64 {
    let number = day_number(day);
    let knot = |index| Dice::new(seed, topic, index).normal(0.0, 1.0);
    let angle = number.rem_euclid(days) as f64 / days as f64 * std::f64::consts::FRAC_PI_2;
    knot(number.div_euclid(days)) * angle.cos() + knot(number.div_euclid(days) + 1) * angle.sin()
}

pub(super) fn day_number(day: Date) -> i64 {
    day.duration_since(EPOCH).as_hours() / 24
}

pub(super) fn shift(day: Date, days: i64) -> Date {
    day.saturating_add(jiff::SignedDuration::from_hours(days * 24))
}

/// A UUID that ends in its day, so that a document can be found from its id alone.
pub(super) fn id(seed: u64, topic: &str, day: Date) -> String {
    let number = day_number(day);
    let mut dice = Dice::new(seed, topic, number);
    let mut hex = |digits: usize| format!("{:0digits$x}", dice.between(0, (1 << (4 * digits)) - 1));
    format!(
        "{}-{}-4{}-8{}-{}{:04x}",
        hex(8),
        hex(4),
        hex(3),
        hex(3),
        hex(8),
        number & 0xffff
    )
}

pub(super) fn day_of_id(id: &str) -> Option<Date> {
    let number = u16::from_str_radix(id.get(32..)?, 16).ok()?;
    Some(shift(EPOCH, number.into()))
}
