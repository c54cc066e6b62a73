//! How a row of the table is written: what every metric has, and what some add.

use super::margin::Margin;
use super::{Better, Kind, Measured, Metric, Origin, Timing};

pub(super) type Names = &'static [&'static str];

/// A kind, a unit, the decimals worth saying, and the step for which an effect is given.
pub(super) struct Scale(pub Kind, pub &'static str, pub i32, pub f64);

pub(super) const fn metric(
    name: &'static str,
    label: &'static str,
    scale: Scale,
    timing: Timing,
    origin: Origin,
) -> Metric {
    let Scale(kind, unit, places, step) = scale;
    Metric {
        name,
        aliases: &[],
        label,
        unit,
        kind,
        places,
        step,
        timing,
        better: Better::Neither,
        ingredients: &[],
        origin,
        measured: Measured::Always,
        is_daily: true,
        margin: Margin::HalfSpread,
        adds_up: false,
        remark: None,
        has_usual_range: true,
        least_spread: None,
        is_habit: false,
        is_outcome: false,
        group: None,
    }
}

impl Metric {
    pub(super) const fn or(self, aliases: Names) -> Self {
        Self { aliases, ..self }
    }

    pub(super) const fn better(self, better: Better) -> Self {
        Self { better, ..self }
    }

    pub(super) const fn made_of(self, ingredients: Names) -> Self {
        Self {
            ingredients,
            ..self
        }
    }

    pub(super) const fn measured(self, measured: Measured) -> Self {
        Self { measured, ..self }
    }

    pub(super) const fn remarking(self, remark: &'static str) -> Self {
        Self {
            remark: Some(remark),
            ..self
        }
    }

    pub(super) const fn with_margin(self, margin: Margin) -> Self {
        Self { margin, ..self }
    }

    pub(super) const fn adding_up(self) -> Self {
        Self {
            adds_up: true,
            ..self
        }
    }

    pub(super) const fn occasional(self) -> Self {
        Self {
            is_daily: false,
            ..self
        }
    }

    pub(super) const fn without_usual_range(self) -> Self {
        Self {
            has_usual_range: false,
            ..self
        }
    }

    pub(super) const fn least_spread(self, spread: f64) -> Self {
        Self {
            least_spread: Some(spread),
            ..self
        }
    }
}
