//! Dates as people and models write them, and the range of days that two of them mean.

use jiff::Span;
use jiff::civil::Date;
use jiff::fmt::temporal::Pieces;
use oura_core::{Days, EARLIEST_DAY, shift};
use oura_source::Clock;

use super::{Args, ArgumentError, Resolved};

const DEFAULT_DAYS: i64 = 7;

/// The day that the likes of `-30d` mean, going back from `from`.
fn counted_back(text: &str, from: Date) -> Option<Date> {
    let (count, unit) = text.split_at_checked(text.len().saturating_sub(1))?;
    let count = i64::from(count.strip_prefix('-')?.parse::<u32>().ok()?);
    let span = match unit {
        "d" | "D" => Span::new().try_days(count),
        "w" | "W" => Span::new().try_weeks(count),
        "m" | "M" => Span::new().try_months(count),
        "y" | "Y" => Span::new().try_years(count),
        _ => return None,
    };
    Some(span.map_or(Date::MIN, |span| from.saturating_sub(span)))
}

/// A day, and whether it was counted from today.
pub(super) fn read_day(text: &str, today: Date) -> Option<(Date, bool)> {
    let relative = match text.to_ascii_lowercase().as_str() {
        "today" => Some(today),
        "yesterday" => Some(shift(today, -1)),
        _ => counted_back(text, today),
    };
    // A datetime means the date written in it, whatever its offset.
    relative
        .map(|day| (day, true))
        .or_else(|| Some((Pieces::parse(text).ok()?.date(), false)))
}

/// `text`, given for the argument `name`, as a day, and whether it was counted from today.
pub fn day_from(name: &str, text: &str, clock: &Clock) -> Result<(Date, bool), ArgumentError> {
    let expected =
        "a real date as YYYY-MM-DD, or today, yesterday or the like of -30d, -2w, -6m, -1y";
    // A night is dated by the morning on which it ends.
    if text.to_ascii_lowercase().replace(['_', '-'], " ") == "last night" {
        return Ok((clock.today(), true));
    }
    read_day(text, clock.today()).ok_or_else(|| unreadable(name, text, expected))
}

/// The argument `name` as a day, and whether it was counted from today.
pub fn parse_day(
    args: &Args,
    name: &str,
    clock: &Clock,
) -> Result<Option<(Date, bool)>, ArgumentError> {
    args.text(name)
        .map(|text| day_from(name, text, clock))
        .transpose()
}

/// The same, but the likes of `-30d` count back from `from`. Today and yesterday stay what they are.
pub fn parse_day_from(
    args: &Args,
    name: &str,
    clock: &Clock,
    from: Date,
) -> Result<Option<(Date, bool)>, ArgumentError> {
    match args.text(name).and_then(|text| counted_back(text, from)) {
        Some(day) => Ok(Some((day, true))),
        None => parse_day(args, name, clock),
    }
}

pub(super) fn unreadable(name: &str, text: &str, expected: &str) -> ArgumentError {
    let ArgumentError(message) = ArgumentError::invalid(name, text, expected);
    let day_or_month_first = text
        .split(['/', '.', '-'])
        .next()
        .is_some_and(|first| (1..=2).contains(&first.len()));
    match day_or_month_first && text.matches(['/', '.', '-']).count() == 2 {
        true => ArgumentError(format!(
            "{message} Without the year first, day and month are ambiguous."
        )),
        false => ArgumentError(message),
    }
}

/// The latest day that a range may reach. Tags can lie in the future, but not endlessly far.
pub(super) fn latest_day(clock: &Clock) -> Date {
    clock.today().saturating_add(Span::new().years(1))
}

/// `start_date` and `end_date`: by default the seven days that end today.
pub fn resolve_days(args: &Args, clock: &Clock) -> Result<Resolved<Days>, ArgumentError> {
    resolve_range(
        args,
        clock,
        ["start_date", "end_date"],
        clock.today(),
        None,
        DEFAULT_DAYS,
    )
}

/// The range between two arguments. It ends by default on `default_end` or else today, and has
/// `default_days` days.
pub fn resolve_range(
    args: &Args,
    clock: &Clock,
    [start_name, end_name]: [&str; 2],
    counts_back_from: Date,
    default_end: Option<Date>,
    default_days: i64,
) -> Result<Resolved<Days>, ArgumentError> {
    let start = parse_day_from(args, start_name, clock, counts_back_from)?;
    let end = parse_day_from(args, end_name, clock, counts_back_from)?;
    let (mut last, end_is_relative) =
        end.unwrap_or((default_end.unwrap_or(clock.today()), default_end.is_none()));
    let (mut notes, latest) = (Vec::new(), latest_day(clock));
    if last < EARLIEST_DAY {
        return Err(ArgumentError(format!(
            "`{end_name}` is {last}, but no ring has data before {EARLIEST_DAY}."
        )));
    }
    if last > latest {
        notes.push(format!(
            "{end_name} was moved in to {latest}, a year from today."
        ));
        last = latest;
    }
    let (mut first, start_is_relative) = start.unwrap_or((shift(last, 1 - default_days), false));
    if first > last {
        let end = match end {
            None if default_end.is_some() => format!("`{end_name}`, which is by default {last}"),
            None => format!(
                "`{end_name}`, which is by default today ({last} in {})",
                clock.zone_name()
            ),
            Some((given, _)) if given > latest => {
                format!("{latest}, the latest day that can be asked for")
            }
            Some(_) => format!("`{end_name}` ({last})"),
        };
        return Err(ArgumentError(format!(
            "`{start_name}` ({first}) is after {end}. Give an earlier start."
        )));
    }
    if first < EARLIEST_DAY {
        notes.push(format!(
            "{start_name} was moved in to {EARLIEST_DAY}: no ring has older data."
        ));
        first = EARLIEST_DAY;
    }
    Ok(Resolved {
        range: Days { first, last },
        used_zone: start_is_relative || end_is_relative,
        notes,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn days_are_read_in_every_accepted_spelling_and_no_other() {
        let check = |text: &str, expected: Option<&str>| {
            let day =
                read_day(text, jiff::civil::date(2026, 3, 31)).map(|(day, _)| day.to_string());
            assert_eq!(day.as_deref(), expected, "{text}");
        };
        for text in [
            "2026-09-01",
            "20260901",
            "2026-09-01T23:30:00-08:00",
            "2026-09-01T00:10:00Z",
            "2026-09-01 07:00",
        ] {
            check(text, Some("2026-09-01"));
        }
        check("Today", Some("2026-03-31"));
        check("yesterday", Some("2026-03-30"));
        check("-30d", Some("2026-03-01"));
        check("-2W", Some("2026-03-17"));
        check("-1m", Some("2026-02-28"));
        check("-3y", Some("2023-03-31"));
        for text in [
            "01/02/2026",
            "2026-02-30",
            "2026-09",
            "30d",
            "-d",
            "-1é",
            "é",
            "-1.5d",
            "2026-09-01x",
        ] {
            check(text, None);
        }
    }
}
