//! Says which days have no data, so that a gap is never taken for a zero, nor an old night for last
//! night.

use std::collections::BTreeSet;

use jiff::civil::Date;
use oura_core::Days;
use oura_source::SourceKind;

use crate::call::Call;

const MOST_RUNS_NAMED: usize = 8;

/// What every day should have, if the ring was worn and has synced.
#[derive(Clone, Copy, Debug)]
pub enum Expected {
    /// Made from the night, and synced only when the phone app is opened. The text names it.
    Nightly(&'static str),
    /// Grows through the day, and syncs in the background.
    Daily(&'static str),
    /// Rows of a time series, which can reach Oura days late.
    Samples(&'static str),
}

/// Notes on the days of `range` that are not among `filled`.
pub fn notes(call: &Call, expected: Expected, range: Days, filled: &BTreeSet<Date>) -> Vec<String> {
    let today = call.clock.today();
    let (Expected::Nightly(what) | Expected::Daily(what) | Expected::Samples(what)) = expected;
    let mut notes = Vec::new();
    // What lies outside an export is no gap in the wearer's data, and has a note of its own.
    let known = Days {
        first: range.first,
        last: range.last,
    }
    .overlap(call.source.known_days());
    let (is_cut, range) = (
        known.count() < range.iter().count() as i64,
        Days {
            first: known.first,
            last: known.last,
        },
    );
    let past: Vec<Date> = range.iter().take_while(|day| *day < today).collect();
    let missing: Vec<Date> = past
        .iter()
        .copied()
        .filter(|day| !filled.contains(day))
        .collect();
    if !missing.is_empty() {
        let of = match range.last < today {
            true if is_cut => "days in the export",
            true => "days",
            false => "days before today",
        };
        notes.push(format!(
            "No {what} for {} of {} {of} (missing, not zero): {}.",
            missing.len(),
            past.len(),
            runs(&missing)
        ));
    }
    if range.contains(today) && !filled.contains(&today) && !call.source.may_sync() {
        notes.push(format!("No {what} for today ({today}) in the export."));
    } else if range.contains(today) && !filled.contains(&today) {
        let cure = match expected {
            Expected::Nightly(_) => {
                " Opening the Oura app syncs it. No earlier night is last night."
            }
            Expected::Daily(_) | Expected::Samples(_) => "",
        };
        let cache_seconds = if call.source.kind == SourceKind::Api {
            call.cache_life.as_secs()
        } else {
            0
        };
        let cached = if cache_seconds > 0 {
            format!(" Answers are cached for {cache_seconds} s.")
        } else {
            String::new()
        };
        notes.push(format!(
            "No {what} for today ({today}): probably not synced yet.{cure}{cached}"
        ));
    } else if range.contains(today) && matches!(expected, Expected::Daily(_)) {
        notes.push(format!(
            "Today ({today}) is unfinished, so its totals will grow."
        ));
    }
    if range.first > today && range.first <= range.last && filled.is_empty() {
        notes.push(format!("These days are in the future: today is {today}."));
    }
    notes
}

fn runs(days: &[Date]) -> String {
    let runs = Days::runs(days.iter().copied());
    let named: Vec<String> = runs
        .iter()
        .take(MOST_RUNS_NAMED)
        .map(Days::to_string)
        .collect();
    let more: i64 = runs
        .iter()
        .skip(MOST_RUNS_NAMED)
        .map(|run| run.count())
        .sum();
    if more > 0 {
        format!("{} and {more} more", named.join(", "))
    } else {
        named.join(", ")
    }
}
