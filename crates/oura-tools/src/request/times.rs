//! Times as people and models write them, and the window that two of them mean.

use jiff::Timestamp;
use jiff::fmt::temporal::Pieces;
use jiff::tz::Offset;
use oura_core::{Days, EARLIEST_DAY, TimeRange};
use oura_source::{Clock, add_seconds, whole_second};

use super::days::{latest_day, read_day, unreadable};
use super::{Args, ArgumentError, Resolved};

const DEFAULT_SECONDS: i64 = 24 * 3600;

#[derive(Clone, Copy)]
enum Time {
    Exact(Timestamp),
    /// Written without an offset, and taken as UTC as the Python server did.
    AssumedUtc(Timestamp),
    WholeDay(TimeRange),
}

impl Time {
    fn span(self) -> TimeRange {
        match self {
            Self::Exact(instant) | Self::AssumedUtc(instant) => TimeRange {
                start: instant,
                end: instant,
            },
            Self::WholeDay(day) => day,
        }
    }
}

fn read_time(text: &str, clock: &Clock) -> Option<Time> {
    let word = text.to_ascii_lowercase();
    let back = |unit: &str, seconds: i64| {
        Some(
            seconds
                * i64::from(
                    word.strip_prefix('-')?
                        .strip_suffix(unit)?
                        .parse::<u16>()
                        .ok()?,
                ),
        )
    };
    // Among dates `m` is months, and among times it would be taken for minutes.
    if back("m", 0).is_some() {
        return None;
    }
    if let Some(seconds) = back("h", 3600)
        .or(back("min", 60))
        .or((word == "now").then_some(0))
    {
        return Some(Time::Exact(add_seconds(clock.now, -seconds)));
    }
    let Some((pieces, time)) = Pieces::parse(text)
        .ok()
        .and_then(|pieces| pieces.time().map(|time| (pieces, time)))
    else {
        return Some(Time::WholeDay(
            clock.whole_days(Days::single(read_day(text, clock.today())?.0)),
        ));
    };
    let civil = pieces.date().to_datetime(time);
    // The last hours of the year 9999 are out of range, and will be moved in anyway.
    let instant = |converted: Result<Timestamp, jiff::Error>| {
        whole_second(converted.unwrap_or(if civil.year() > 0 {
            Timestamp::MAX
        } else {
            Timestamp::MIN
        }))
    };
    Some(
        match (pieces.to_numeric_offset(), pieces.to_time_zone().ok()?) {
            (Some(offset), _) => Time::Exact(instant(offset.to_timestamp(civil))),
            (None, Some(zone)) => Time::Exact(instant(zone.to_timestamp(civil))),
            (None, None) => Time::AssumedUtc(instant(Offset::UTC.to_timestamp(civil))),
        },
    )
}

/// `start_datetime` and `end_datetime`: by default the last 24 hours.
pub fn resolve_times(args: &Args, clock: &Clock) -> Result<Resolved<TimeRange>, ArgumentError> {
    let expected = "an ISO 8601 time such as 2026-09-01T22:00:00+02:00, a date for that whole day, or the like of -30min, -6h, -90d";
    let parse = |name| {
        args.text(name)
            .map(|text| read_time(text, clock).ok_or_else(|| unreadable(name, text, expected)))
    };
    let (start, end) = (
        parse("start_datetime").transpose()?,
        parse("end_datetime").transpose()?,
    );
    let given = || start.into_iter().chain(end);
    let mut notes = Vec::new();
    let misread = given().any(
        |time| matches!(time, Time::AssumedUtc(at) if clock.zone.to_offset(at) != Offset::UTC),
    );
    if misread {
        notes.push(format!(
            "A time without an offset was read as UTC, but your zone is {}. For local time, add the offset.",
            clock.zone_name()
        ));
    }

    let limits = clock.whole_days(Days {
        first: EARLIEST_DAY,
        last: latest_day(clock),
    });
    let mut last = end.map_or(clock.now, |end| end.span().end);
    if last < limits.start {
        return Err(ArgumentError(format!(
            "`end_datetime` is before {EARLIEST_DAY}, and no ring has data that old."
        )));
    }
    if last > limits.end {
        notes.push(format!(
            "end_datetime was moved in to {}, a year from today.",
            latest_day(clock)
        ));
        last = limits.end;
    }
    let mut first = match (start, end) {
        (Some(start), _) => start.span().start,
        (None, Some(Time::WholeDay(day))) if day.end == last => day.start,
        (None, _) => add_seconds(last, -DEFAULT_SECONDS),
    };
    if first > last {
        let (first, last, default) = (
            clock.local(first),
            clock.local(last),
            if end.is_none() {
                ", by default now"
            } else {
                ""
            },
        );
        return Err(ArgumentError(format!(
            "`start_datetime` ({first}) is after `end_datetime` ({last}{default}). Give an earlier start."
        )));
    }
    if first < limits.start {
        notes.push(format!(
            "start_datetime was moved in to {EARLIEST_DAY}: no ring has older data."
        ));
        first = limits.start;
    }
    let used_zone = misread || given().any(|time| matches!(time, Time::WholeDay(_)));
    Ok(Resolved {
        range: TimeRange {
            start: first,
            end: last,
        },
        used_zone,
        notes,
    })
}
