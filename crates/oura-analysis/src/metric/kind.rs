//! What a metric's numbers are, and which of them are measurements at all.

use crate::measured_pulse;

/// Decides how a metric is bounded, averaged, worded and drawn. Its unit is only a label: hours
/// worked and a bedtime are both in `h`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// Hours from the day's midnight. They wrap at 24, and more is later.
    TimeOfDay,
    /// A length of time, in minutes.
    Minutes,
    /// Points from 0 to 100.
    Score,
    /// From 0 to 100. A difference is in percentage points.
    Percentage,
    /// Degrees Celsius from the wearer's baseline.
    TemperatureDeviation,
    /// A number of the things that the metric's label names.
    Count,
    /// Any other amount that is never negative.
    Quantity,
    /// Any other number.
    Signed,
    /// [`YES`] on a day with it and 0 on a day without, so that a mean is a percentage of days.
    Event,
}

/// The value of an [event](Kind::Event) that took place.
pub const YES: f64 = 100.0;

impl Kind {
    pub(super) fn bounds(self) -> [f64; 2] {
        match self {
            Self::TimeOfDay | Self::TemperatureDeviation | Self::Signed => [f64::MIN, f64::MAX],
            Self::Score | Self::Percentage | Self::Event => [0.0, 100.0],
            Self::Minutes | Self::Count | Self::Quantity => [0.0, f64::MAX],
        }
    }
}

/// Which way a metric is commonly taken to improve. It is a convention, and says nothing of one
/// wearer's health.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Better {
    Higher,
    Lower,
    Neither,
}

impl Better {
    pub fn name(self) -> &'static str {
        match self {
            Self::Higher => "higher",
            Self::Lower => "lower",
            Self::Neither => "neither",
        }
    }
}

/// Which numbers in a document are measurements. Oura writes the others where it measured nothing.
#[derive(Clone, Copy, Debug)]
pub(super) enum Measured {
    Always,
    AboveZero,
    AsPulse,
}

impl Measured {
    pub fn admits(self, value: f64) -> bool {
        match self {
            Self::Always => true,
            Self::AboveZero => value > 0.0,
            Self::AsPulse => measured_pulse(value),
        }
    }
}
