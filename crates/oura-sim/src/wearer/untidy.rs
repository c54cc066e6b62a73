//! What a real life adds to the wearer's: sleep that rebounds, a pill after short nights, forgotten
//! tags, a ring that reads higher, and a crash that comes two days late.

use jiff::civil::{Date, date};

use super::Wearer;
use super::dice::shift;

const CRASH_STEPS: i64 = 12_000;

impl Wearer {
    /// The day on which the second ring was set up.
    pub(super) fn ring_changed(&self) -> Date {
        date(self.today.year() - 1, 6, 14)
    }

    /// In milliseconds.
    pub(super) fn hrv_of_the_new_ring(&self, day: Date) -> f64 {
        if self.is_untidy && day > self.ring_changed() {
            8.0
        } else {
            0.0
        }
    }

    /// The hours by which the night that ends on `day` is cut short or drawn out by chance.
    fn upset(&self, day: Date) -> f64 {
        self.dice("upset", day).normal(0.0, 0.8)
    }

    /// The same, less most of that of the night before.
    pub(super) fn lie_in(&self, day: Date) -> f64 {
        if self.is_untidy {
            self.upset(day) - 0.7 * self.upset(shift(day, -1))
        } else {
            0.0
        }
    }

    /// It does nothing, but the night after a short one is longer anyway.
    pub(super) fn takes_melatonin(&self, day: Date) -> bool {
        let chance = if self.bedtime(day).minutes < 7 * 60 + 15 {
            0.7
        } else {
            0.04
        };
        self.is_ordinary(day) && self.dice("melatonin", day).chance(chance)
    }

    pub(super) fn forgets_to_tag_a_drink(&self, day: Date) -> bool {
        self.is_untidy && self.dice("forgot to tag", day).chance(0.5)
    }

    /// Nothing, for a wearer who keeps no such column.
    pub(super) fn crashes(&self, day: Date) -> Option<bool> {
        if !self.is_untidy {
            return None;
        }
        let earlier = shift(day, -2);
        let activity = self
            .clone()
            .without_series()
            .documents("daily_activity", earlier, earlier);
        let is_overdone = activity
            .iter()
            .any(|document| document["steps"].as_i64() > Some(CRASH_STEPS));
        Some(
            self.dice("crash", day)
                .chance(if is_overdone { 0.92 } else { 0.03 }),
        )
    }
}
