//! A limit for a metric, such as `steps>=8000`: a goal, or a factor.

use crate::Metric;
use crate::metric::YES;

#[derive(Clone, Copy, Debug)]
pub struct Goal {
    pub metric: &'static Metric,
    pub is_floor: bool,
    pub is_inclusive: bool,
    /// As a journal would have it, where an event is 1 or 0.
    pub limit: f64,
}

impl Goal {
    pub fn is_met_by(&self, value: f64) -> bool {
        let written = if self.metric.is_event() {
            value / YES
        } else {
            value
        };
        let mut excess = written - self.limit;
        // A time of day is set against the nearest occurrence of the limit, so 00:30 is later than
        // 23:00.
        if self.metric.is_clock() {
            excess = (excess + 12.0).rem_euclid(24.0) - 12.0;
        }
        if !self.is_floor {
            excess = -excess;
        }
        if self.is_inclusive {
            excess > -1e-9
        } else {
            excess > 1e-9
        }
    }

    /// As an argument would give it.
    pub fn name(&self) -> String {
        let minutes = (self.limit * 60.0).round().rem_euclid(1440.0) as u32;
        let limit = match self.metric.is_clock() {
            true => format!("{:02}:{:02}", minutes / 60, minutes % 60),
            false => self.limit.to_string(),
        };
        let side = if self.is_floor { ">" } else { "<" };
        format!(
            "{}{side}{}{limit}",
            self.metric.name,
            if self.is_inclusive { "=" } else { "" }
        )
    }
}
