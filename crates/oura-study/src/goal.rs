//! How a limit that the owner has set for a metric was kept.

use oura_analysis::{Goal, Streaks};
use oura_core::Days;

use crate::{Lack, Loaded};

#[derive(Clone, Copy, Debug)]
pub struct KeptGoal {
    pub goal: Goal,
    pub streaks: Result<Streaks, Lack>,
}

impl KeptGoal {
    pub(crate) fn new(goal: Goal, loaded: &Loaded, range: Days) -> Self {
        let series = loaded.series(goal.metric, range);
        let streaks = Streaks::new(&series, range, loaded.clock.today(), |value| {
            goal.is_met_by(value)
        });
        Self {
            goal,
            streaks: if streaks.days > 0 {
                Ok(streaks)
            } else {
                Err(loaded.why_none(goal.metric))
            },
        }
    }
}
