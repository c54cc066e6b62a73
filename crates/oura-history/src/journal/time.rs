//! Times in cells: a time of day, a length of time, and the day that a timestamp belongs to.

use jiff::civil::{Date, Time};
use jiff::fmt::temporal::Pieces;
use jiff::tz::{Offset, TimeZone};
use oura_core::{EARLIEST_DAY, shift};

use super::kind::Scale;

/// What is logged before this hour belongs to the evening before.
const MORNING_HOUR: i8 = 4;
const DAY_MINUTES: f64 = 1440.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Clock {
    pub minutes: f64,
    /// Nothing for such as 1:30, which may be either.
    pub scale: Option<Scale>,
}

impl Clock {
    /// "23:30", "7:30 pm", "3 pm", "00:45:00", "7h30", "1 h 20 min". `text` is in lower case.
    pub fn parse(text: &str) -> Option<Self> {
        if !text.starts_with(|first: char| first.is_ascii_digit()) {
            return None;
        }
        let text = text
            .replace([' ', '\u{202f}'], "")
            .replace("a.m", "am")
            .replace("p.m", "pm");
        let text = text.trim_end_matches('.');
        for (ending, noon) in [("am", 0.0), ("pm", 720.0)] {
            if let Some(time) = text.strip_suffix(ending) {
                let minutes =
                    minutes_of(&time.replace('.', ":"), ':').filter(|minutes| *minutes < 780.0)?;
                return Some(Self {
                    minutes: minutes % 720.0 + noon,
                    scale: Some(Scale::TimeOfDay),
                });
            }
        }
        if let Some(time) = text.strip_suffix("uhr") {
            return Some(Self {
                minutes: minutes_of(&time.replace('.', ":"), ':')?,
                scale: Some(Scale::TimeOfDay),
            });
        } else if text.contains(':') {
            let minutes = minutes_of(text, ':')?;
            return Some(Self {
                minutes,
                scale: (minutes > DAY_MINUTES).then_some(Scale::Minutes),
            });
        }
        let without_unit = text.trim_end_matches(char::is_alphabetic);
        let minutes = minutes_of(without_unit, 'h').filter(|_| without_unit.contains('h'))?;
        // The French write a time of day as 23h30.
        Some(Self {
            minutes,
            scale: (without_unit != text || minutes < 720.0).then_some(Scale::Minutes),
        })
    }

    /// The time that follows the date in `text`.
    pub fn after_a_date(text: &str) -> Option<Self> {
        let colon = text.find(':')?;
        let start = text[..colon]
            .trim_end_matches(|each: char| each.is_ascii_digit())
            .len();
        let rest = text[start..].to_lowercase();
        let end = rest
            .find(|each: char| !each.is_ascii_digit() && each != ':')
            .unwrap_or(rest.len());
        let half = ["am", "pm"]
            .into_iter()
            .find(|half| rest[end..].replace('.', "").contains(half))
            .unwrap_or_default();
        let clock = Self::parse(&format!("{}{half}", &rest[..end]))
            .filter(|clock| clock.minutes < DAY_MINUTES)?;
        Some(Self {
            scale: Some(Scale::TimeOfDay),
            ..clock
        })
    }

    fn time(self) -> Option<Time> {
        let seconds = (self.minutes * 60.0) as i32;
        Time::new(
            (seconds / 3600).try_into().ok()?,
            (seconds / 60 % 60) as i8,
            (seconds % 60) as i8,
            0,
        )
        .ok()
    }
}

/// Hours, and after each `mark` minutes and seconds.
fn minutes_of(text: &str, mark: char) -> Option<f64> {
    let mut parts = text.split(mark);
    let hours = f64::from(parts.next()?.parse::<u8>().ok()?);
    let mut sixtieths = || {
        parts.next().map_or(Some(0.0), |part| {
            part.parse().ok().filter(|part| (0.0..60.0).contains(part))
        })
    };
    let total = 60.0 * hours + sixtieths()? + sixtieths()? / 60.0;
    parts.next().is_none().then_some(total)
}

/// What the time beside a row's date is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Stamp {
    /// It says nothing, as the time at which an entry was typed does.
    Ignored,
    /// By the owner's clock, unless it is marked as in UTC.
    Local,
    Utc,
    /// The start of a sleep, whose row is about the day before it.
    SleepOnset,
}

impl Stamp {
    /// The day of a row that has `written` and `clock`, and whether that is the evening before its
    /// own. `text` is its date's cell.
    pub fn day(self, written: Date, clock: Clock, text: &str, zone: &TimeZone) -> (Date, bool) {
        let Some(time) = clock.time().filter(|_| self != Self::Ignored) else {
            return (written, false);
        };
        if self == Self::SleepOnset {
            return (
                shift(written, -i64::from(time.hour() < 12)).max(EARLIEST_DAY),
                false,
            );
        }
        // Programs write a plain date as its midnight.
        if time == Time::midnight() && self == Self::Local {
            return (written, false);
        }
        // Any other offset is that of the clock on the wall, wherever the owner was.
        let offset = Pieces::parse(text)
            .ok()
            .and_then(|pieces| pieces.to_numeric_offset());
        let is_utc = self == Self::Utc
            || offset == Some(Offset::UTC)
            || text.ends_with("UTC")
            || text.ends_with("GMT");
        let instant = Offset::UTC
            .to_timestamp(written.to_datetime(time))
            .ok()
            .filter(|_| is_utc);
        let local = instant.map_or(written.to_datetime(time), |instant| {
            zone.to_datetime(instant)
        });
        let is_late = local.hour() < MORNING_HOUR && local.time() != Time::midnight();
        (
            shift(local.date(), -i64::from(is_late)).max(EARLIEST_DAY),
            is_late,
        )
    }
}
