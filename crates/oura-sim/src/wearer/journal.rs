//! The spreadsheet that the wearer keeps. It follows from their days, and changes nothing that the
//! ring records.

use std::fmt::Write;

use jiff::ToSpan;
use jiff::civil::Date;

use super::Wearer;
use super::dice::{shift, wander};

/// A night with less time in bed makes a migraine likelier.
const SHORT_NIGHT_MINUTES: i64 = 7 * 60 + 20;

impl Wearer {
    /// The column of [`Wearer::journal`] that is an amount.
    pub const JOURNAL_AMOUNT: &str = "Coffees";

    /// A CSV with a row for each day of the last two years, up to yesterday.
    pub fn journal(&self) -> String {
        let mut csv = format!(
            "Date,Coffees,Mood,Migraine,Weight (kg),Notes{}\n",
            if self.is_untidy { ",Crash" } else { "" }
        );
        for day in self.days(self.today.saturating_sub(2.years()), shift(self.today, -1)) {
            let crash = self
                .crashes(day)
                .map_or("", |has_one| if has_one { ",x" } else { "," });
            // Writing to memory cannot fail.
            let _ = writeln!(csv, "{day},{}{crash}", self.journal_cells(day).join(","));
        }
        csv
    }

    fn journal_cells(&self, day: Date) -> [String; 5] {
        let mut dice = self.dice("journal", day);
        let in_bed = self.bedtime(day).minutes;
        // The third cup is the late one, which the wearer also tags.
        let coffees = if self.habits(day).late_caffeine {
            dice.between(3, 4)
        } else {
            dice.pick([0, 1, 1, 2, 2])
        };
        let has_migraine = dice.chance(if in_bed < SHORT_NIGHT_MINUTES {
            0.4
        } else {
            0.04
        });
        let spirits =
            0.3 * wander(self.seed, "spirits", day, 18) + 0.35 * (in_bed as f64 / 60.0 - 8.0);
        let setbacks = f64::from(has_migraine) + 1.5 * self.sickness(day);
        let mood = dice
            .normal(3.6 + spirits - setbacks, 0.6)
            .round()
            .clamp(1.0, 5.0);
        let weight = dice.normal(74.5 + 0.9 * wander(self.seed, "weight", day, 120), 0.3);
        let note = format!("Read {} pages", dice.between(10, 400));
        let written =
            |is_written: bool, text: String| if is_written { text } else { String::new() };
        [
            written(coffees > 0, coffees.to_string()),
            written(dice.chance(0.92), mood.to_string()),
            written(has_migraine, "x".to_owned()),
            written(dice.chance(0.8), format!("{weight:.1}")),
            written(dice.chance(0.05), note),
        ]
    }
}
