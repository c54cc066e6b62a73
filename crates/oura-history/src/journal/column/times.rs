//! A column of times of day, or of lengths of time.

use super::Reader;
use crate::journal::entry::Entry;
use crate::journal::kind::{Combine, Kind, Scale};
use crate::journal::sheet::Cell;
use crate::journal::time::Clock;

const OF_A_DAY: &[&str] = &[
    "bedtime",
    "bed",
    "wake",
    "woke",
    "waking",
    "up",
    "last",
    "first",
    "at",
    "start",
    "end",
    "light",
    "dinner",
    "lunch",
    "breakfast",
    "alarm",
    "when",
    "onset",
    "latest",
];
const OF_A_LENGTH: &[&str] = &[
    "duration", "length", "long", "screen", "spent", "total", "slept", "latency", "hour", "hr",
    "min", "minute", "dauer",
];
/// These are lengths only in a column that has no time past noon.
const LIKELY_LENGTHS: &[&str] = &[
    "time",
    "sleep",
    "nap",
    "exercise",
    "workout",
    "meditation",
    "reading",
    "work",
    "walk",
    "run",
];
/// A day's latest time may come after midnight, up to this hour.
const DAY_ENDS_HOUR: f64 = 4.0;

impl Reader<'_> {
    /// What its times are, by their own spelling, their heading or their size.
    pub(super) fn kind_of_times(&self) -> Result<Kind, String> {
        let name = &self.thing.name;
        let clocks = || {
            self.entries.iter().filter_map(|entry| {
                if let Entry::Time(clock) = entry {
                    Some(clock)
                } else {
                    None
                }
            })
        };
        let is_long = name.mentions(OF_A_LENGTH)
            || name.name.contains("time_in_")
            || name.name.contains("time_to_fall");
        let scale = match clocks().find_map(|clock| clock.scale) {
            Some(scale) if scale == Scale::TimeOfDay || !name.mentions(OF_A_DAY) || is_long => scale,
            _ if is_long => Scale::Minutes,
            _ if name.mentions(OF_A_DAY) || clocks().any(|clock| clock.minutes >= 13.0 * 60.0) => Scale::TimeOfDay,
            _ if name.mentions(LIKELY_LENGTHS) => Scale::Minutes,
            _ => return Err("its cells may be times of day or lengths of time. End its heading with \"at\" for the one, or \"duration\" for the other".to_owned()),
        };
        Ok(match scale {
            Scale::TimeOfDay if name.mentions(&["first"]) => {
                Kind::READING.on(scale).combined(Combine::Lowest)
            }
            Scale::TimeOfDay => Kind::READING.on(scale).combined(Combine::Highest),
            _ => Kind::TOTAL.on(scale),
        })
    }

    /// Turns its times into numbers on `scale`.
    pub(super) fn convert_times(&mut self, scale: Scale) {
        for entry in &mut self.entries {
            *entry = match (*entry, scale) {
                (Entry::Time(Clock { minutes, .. }), Scale::Minutes) => Entry::plain(minutes),
                (Entry::Time(Clock { minutes, .. }), _) => {
                    Entry::plain((minutes / 60.0 - DAY_ENDS_HOUR).rem_euclid(24.0) + DAY_ENDS_HOUR)
                }
                (
                    Entry::Number {
                        readings: [Some(number), _],
                        unit,
                    },
                    Scale::Minutes,
                ) if number == 0.0 || unit.starts_with("min") => Entry::plain(number),
                (
                    Entry::Number {
                        readings: [Some(number), _],
                        unit: "h",
                    },
                    Scale::Minutes,
                ) => Entry::plain(60.0 * number),
                (Entry::Number { .. }, _) => {
                    Entry::Unreadable("is a number among times (write it as 1:30)")
                }
                (other, _) => other,
            };
        }
    }

    /// Under the heading of a time of day, 2330 is one. But 14.30 may be 14:30 or 14:18.
    pub(super) fn convert_numbers_that_are_times(&mut self) -> Result<(), String> {
        let name = &self.thing.name;
        let is_of_a_day = name.mentions(&["bedtime", "wake", "woke", "alarm", "time", "at"])
            || name.name.starts_with("last_")
            || name.name.starts_with("first_");
        if !is_of_a_day || name.mentions(OF_A_LENGTH) {
            return Ok(());
        }
        let numbers = self
            .thing
            .items
            .iter()
            .zip(&self.entries)
            .filter(|(_, entry)| matches!(entry, Entry::Number { .. }));
        let texts = Vec::from_iter(numbers.map(|(item, _)| item.value.shown()));
        let military = |text: &str| {
            text.parse::<u32>()
                .ok()
                .filter(|time| time / 100 < 24 && time % 100 < 60)
        };
        let is_dotted = |text: &String| {
            text.split_once(['.', ',']).is_some_and(|(hours, minutes)| {
                minutes.len() == 2 && military(&format!("{hours}{minutes}")).is_some()
            })
        };
        if !texts.is_empty() && texts.iter().all(is_dotted) {
            return Err(
                "a number such as 14.30 may be a time or decimal hours. Write the times as 14:30"
                    .to_owned(),
            );
        } else if texts.iter().all(|text| military(text).is_some())
            && texts.iter().any(|text| military(text) >= Some(500))
            && name.mentions(OF_A_DAY)
        {
            for (item, entry) in self.thing.items.iter().zip(&mut self.entries) {
                if let (Cell::Text(_) | Cell::Number(_), Some(time)) =
                    (item.value, military(&item.value.shown()))
                {
                    *entry = Entry::Time(Clock {
                        minutes: f64::from(time / 100 * 60 + time % 100),
                        scale: Some(Scale::TimeOfDay),
                    });
                }
            }
        }
        Ok(())
    }
}
