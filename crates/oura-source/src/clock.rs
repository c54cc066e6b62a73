//! The moment of a call, and the wearer's zone.

use jiff::Timestamp;
use jiff::civil::Date;
use jiff::tz::{Offset, TimeZone};
use oura_core::{Days, TimeRange, shift};

#[derive(Clone, Debug)]
pub struct Clock {
    /// In whole seconds.
    pub now: Timestamp,
    pub zone: TimeZone,
}

impl Clock {
    /// Without a `zone`, the machine's; on a machine that has none, UTC.
    pub fn read(zone: Option<&TimeZone>) -> Self {
        let zone = zone
            .cloned()
            .unwrap_or_else(|| TimeZone::try_system().unwrap_or(TimeZone::UTC));
        Self {
            now: whole_second(Timestamp::now()),
            zone,
        }
    }

    /// Whether its zone is UTC all year, as that of a server or a container is wherever it stands.
    pub fn is_placeless(&self) -> bool {
        self.zone.to_offset(self.now) == Offset::UTC
            && self.zone.following(self.now).next().is_none()
    }

    pub fn today(&self) -> Date {
        self.day_of(self.now)
    }

    pub fn day_of(&self, instant: Timestamp) -> Date {
        self.zone.to_datetime(instant).date()
    }

    pub fn days_touched(&self, range: TimeRange) -> Days {
        Days {
            first: self.day_of(range.start),
            last: self.day_of(range.end),
        }
    }

    pub fn zone_name(&self) -> String {
        let by_offset = || {
            format!(
                "UTC{}",
                self.now
                    .to_zoned_datetime(self.zone.clone())
                    .strftime("%:z")
            )
        };
        self.zone.iana_name().map_or_else(by_offset, str::to_owned)
    }

    /// From the first second of the first day to the last second of the last, on the wearer's
    /// clock.
    pub fn whole_days(&self, days: Days) -> TimeRange {
        let midnight = |day: Date| {
            let beyond = if day.year() > 0 {
                Timestamp::MAX
            } else {
                Timestamp::MIN
            };
            self.zone.to_timestamp(day.at(0, 0, 0, 0)).unwrap_or(beyond)
        };
        TimeRange {
            start: midnight(days.first),
            end: add_seconds(midnight(shift(days.last, 1)), -1),
        }
    }

    /// An instant with the wearer's offset.
    pub fn local(&self, instant: Timestamp) -> String {
        instant
            .display_with_offset(self.zone.to_offset(instant))
            .to_string()
    }
}

pub fn whole_second(instant: Timestamp) -> Timestamp {
    add_seconds(instant, 0)
}

pub fn add_seconds(instant: Timestamp, seconds: i64) -> Timestamp {
    Timestamp::from_second(instant.as_second().saturating_add(seconds)).unwrap_or(instant)
}
