//! A limit that the owner has set for a metric, and how it was kept.

use oura_analysis::{Metric, Streaks};
use oura_core::Days;
use oura_source::journal::as_written;

use crate::loaded::{Lack, Loaded};

#[derive(Clone, Copy, Debug)]
pub struct Goal {
    pub metric: &'static Metric,
    pub is_floor: bool,
    pub is_inclusive: bool,
    /// As a journal would have it, where an event is 1 or 0.
    pub limit: f64,
}

#[derive(Clone, Copy, Debug)]
pub struct KeptGoal {
    pub goal: Goal,
    pub streaks: Result<Streaks, Lack>,
}

impl Goal {
    pub fn is_met_by(&self, value: f64) -> bool {
        let mut excess = as_written(self.metric, value) - self.limit;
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

    pub(crate) fn kept(self, loaded: &Loaded, range: Days) -> KeptGoal {
        let series = loaded.series(self.metric, range);
        let streaks = Streaks::new(&series, range, loaded.clock.today(), |value| {
            self.is_met_by(value)
        });
        KeptGoal {
            goal: self,
            streaks: if streaks.days > 0 {
                Ok(streaks)
            } else {
                Err(loaded.why_none(self.metric))
            },
        }
    }
}
