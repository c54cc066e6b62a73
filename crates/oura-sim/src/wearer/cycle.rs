//! The menstrual cycle of a wearer who has one: 26 to 32 days, of which the last 13 are warm.

use jiff::civil::Date;

use super::Wearer;
use super::dice::{Dice, day_number};

const MEAN_DAYS: i64 = 29;
const WARM_DAYS: i64 = 13;

impl Wearer {
    /// The days until the next period begins, which is 0 on its first day.
    fn days_to_period(&self, day: Date) -> Option<i64> {
        let number = day_number(day);
        let start =
            |cycle: i64| cycle * MEAN_DAYS + Dice::new(self.seed, "period", cycle).between(0, 3);
        let starts = (number.div_euclid(MEAN_DAYS)..).map(start);
        self.has_cycle
            .then(|| starts.map(|start| start - number).find(|days| *days >= 0))?
    }

    pub(super) fn begins_a_period(&self, day: Date) -> bool {
        self.days_to_period(day) == Some(0)
    }

    /// Whether the night that ends on `day` is in the warm phase.
    pub(super) fn is_luteal(&self, day: Date) -> bool {
        self.days_to_period(day)
            .is_some_and(|days| (1..=WARM_DAYS).contains(&days))
    }
}
