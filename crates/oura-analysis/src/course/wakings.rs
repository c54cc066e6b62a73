//! The wakings of a night, from its finest stages. Those of five minutes miss most short ones.

use jiff::civil::Date;

use crate::night::seconds_between;
use crate::{Records, Stage};

/// A time awake between two of sleep, in seconds from going to bed. The break in a night of two
/// parts is one.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Waking {
    pub from: f64,
    pub to: f64,
}

impl Waking {
    /// Those of the night that ended on `day`. Nothing, unless all of its stages are known and it
    /// has any sleep.
    pub fn all(records: &Records, day: Date) -> Option<Vec<Self>> {
        let bedtime = records.night(day)?.bedtime_start;
        let mut wakings = Vec::new();
        let mut asleep_until: Option<f64> = None;
        for part in records.sleeps.get(day)?.night_parts() {
            let (digits, step) = part.phases()?;
            let epoch = step as f64;
            let began = bedtime
                .zip(part.bedtime_start)
                .map_or(0.0, |(first, own)| seconds_between(first, own));
            for (index, digit) in digits.bytes().enumerate() {
                if Stage::from_digit(digit)? == Stage::Awake {
                    continue;
                }
                let start = began + index as f64 * epoch;
                if let Some(from) = asleep_until
                    && start - from >= epoch / 2.0
                {
                    wakings.push(Self { from, to: start });
                }
                asleep_until = Some(asleep_until.unwrap_or(f64::MIN).max(start + epoch));
            }
        }
        asleep_until.map(|_| wakings)
    }

    pub fn minutes_in(wakings: &[Self]) -> f64 {
        wakings.iter().fold(0.0, |total, waking| {
            total + (waking.to - waking.from) / 60.0
        })
    }
}
