//! The arguments that only insights take: metrics, lists of dates, and weekdays.

use std::collections::BTreeSet;

use jiff::civil::{Date, Weekday};
use oura_analysis::metric::BEDTIME;
use oura_analysis::{Metric, Predictor, Timing, WEEKDAYS};
use oura_core::sanitise::quoted;
use oura_core::{Days, EARLIEST_DAY};
use oura_source::Clock;
use oura_source::journal::{Journal, without_prefix};
use oura_study::{Adjust, Asked};
use oura_words::journal::{column_names, no_column, why_unusable};
use oura_words::spelling::nearest_metric;
use serde_json::Value;

use super::experiment;
use crate::call::Call;
use crate::request::{Args, ArgumentError, Kind, Param, day_from};

const MOST_COLUMNS: usize = 100;

pub const YEAR_BACK: Param = start_date("Default: a year");
pub const END_OR_EXPORT: Param = Param::new("end_date", Kind::Text, "Default: today");
pub const ADJUST: Param = Param::new(
    "adjust",
    Kind::List,
    "auto (default), none, or factors to allow for",
)
.taking_none();
pub const LAG: Param = Param::new(
    "lag",
    Kind::Whole { min: 1, max: 3 },
    "Which night or day after",
);

const MOST_LISTED_HABITS: usize = 12;

pub const fn start_date(description: &'static str) -> Param {
    Param::new("start_date", Kind::Text, description)
}

/// One of the ring's, or else a column of the journal.
pub fn metric(journal: &Journal, name: &str) -> Result<&'static Metric, ArgumentError> {
    if let Some(metric) = Metric::named(name) {
        return Ok(metric);
    } else if without_prefix(name).is_some() || journal.find(name).is_some() {
        return column(journal, name);
    }
    let hint = nearest_metric(name)
        .map(|near| format!(" Did you mean `{}`?", near.name))
        .unwrap_or_default();
    if let Some(reason) = oura_words::journal::why_not(journal, name) {
        return Err(ArgumentError(reason + &hint));
    }
    let own = if journal.columns.is_empty() {
        String::new()
    } else {
        format!(" The journal has {}.", column_names(journal, 6))
    };
    Err(ArgumentError(format!(
        "There is no metric {}.{hint} The description of get_metrics lists them all; common ones are hrv_ms, \
         lowest_hr_bpm, total_sleep_min, sleep_score, readiness_score and steps.{own}",
        quoted(name)
    )))
}

pub fn column(journal: &Journal, name: &str) -> Result<&'static Metric, ArgumentError> {
    match journal.find(name) {
        Some(column) => Ok(column.metric),
        None => Err(ArgumentError(no_column(journal, name))),
    }
}

/// Fails if there is no journal, or one cannot be read.
pub fn require_journal(journal: &Journal) -> Result<(), ArgumentError> {
    why_unusable(journal).map_or(Ok(()), |reason| Err(ArgumentError(reason)))
}

pub fn is_whole_journal(name: &str) -> bool {
    name.eq_ignore_ascii_case("journal")
}

/// Each once, in the order given.
pub fn metrics(
    call: &Call,
    default: &[&'static Metric],
) -> Result<Vec<&'static Metric>, ArgumentError> {
    let Some(names) = call.args.list("metrics") else {
        return Ok(default.to_vec());
    };
    let mut metrics = Vec::new();
    for name in names {
        for metric in meant_by(&call.journal, name)? {
            if !metrics.contains(&metric) {
                metrics.push(metric);
            }
        }
    }
    if metrics.iter().filter(|metric| metric.is_supplied()).count() > MOST_COLUMNS {
        return Err(ArgumentError(format!(
            "One answer takes at most {MOST_COLUMNS} of the journal's columns. Name some, such as {}. query_sql lists them \
             all: SELECT DISTINCT name FROM journal.",
            column_names(&call.journal, 5)
        )));
    }
    Ok(metrics)
}

/// One item of `metrics` can stand for several.
fn meant_by(journal: &Journal, name: &str) -> Result<Vec<&'static Metric>, ArgumentError> {
    if is_whole_journal(name) {
        require_journal(journal)?;
        return Ok(journal.columns.iter().map(|column| column.metric).collect());
    }
    metric(journal, name)
        .map(|metric| vec![metric])
        .or_else(|error| {
            let words = journal.words_of(name);
            if !words.is_empty() {
                return Ok(words.iter().map(|column| column.metric).collect());
            }
            // A space is part of a name such as "deep sleep", or else it parts two names.
            name.split_whitespace()
                .map(|each| metric(journal, each))
                .collect::<Result<_, _>>()
                .map_err(|_| error)
        })
}

/// The last day of the columns that the call asks about, if it asks about nothing else.
pub fn end_of_the_journal(call: &Call) -> Option<Date> {
    let mut asked = metrics(call, &[]).ok()?;
    if let Some(name) = call
        .args
        .text("metric")
        .filter(|_| call.tool == experiment::plan::TOOL.name)
    {
        asked.push(metric(&call.journal, name).ok()?);
    }
    asked.first()?;
    if let Some(factor) = call.args.text("factor") {
        asked.push(metric(&call.journal, factor).ok()?);
    }
    let ends = asked
        .iter()
        .map(|metric| Some(call.journal.column_of(metric)?.span()?.last));
    ends.collect::<Option<Vec<Date>>>()?.into_iter().max()
}

/// Dates, and spans written `A..B` or `A to B`.
pub fn days(name: &str, items: &[&str], clock: &Clock) -> Result<BTreeSet<Date>, ArgumentError> {
    let possible = Days {
        first: EARLIEST_DAY,
        last: clock.today(),
    };
    let day = |text: &str| match day_from(name, text.trim(), clock)? {
        (day, _) if possible.contains(day) => Ok(day),
        _ => Err(ArgumentError::invalid(
            name,
            text,
            &format!("dates from {EARLIEST_DAY} to today"),
        )),
    };
    let span = |item: &&str| {
        let (first, last) = item
            .split_once("..")
            .or(item.split_once(" to "))
            .unwrap_or((item, item));
        let (first, last) = (day(first)?, day(last)?);
        let reversed = || ArgumentError::invalid(name, item, "a span with its earlier date first");
        if first <= last {
            Ok((first, last))
        } else {
            Err(reversed())
        }
    };
    let mut days: BTreeSet<Date> = BTreeSet::new();
    for (first, last) in items.iter().map(span).collect::<Result<BTreeSet<_>, _>>()? {
        // In order, spans that overlap cost nothing extra.
        days.extend(
            Days {
                first: days.last().map_or(first, |reached| first.max(*reached)),
                last,
            }
            .iter(),
        );
    }
    Ok(days)
}

/// As `days` reads them.
pub fn as_spans(days: &BTreeSet<Date>) -> Value {
    let span = |run: Days| {
        if run.count() == 1 {
            run.to_string()
        } else {
            format!("{}..{}", run.first, run.last)
        }
    };
    Days::runs(days.iter().copied())
        .into_iter()
        .map(span)
        .collect()
}

/// Monday first. Numbers are refused, since people count from different days.
pub fn weekdays(items: &[&str]) -> Result<Vec<Weekday>, ArgumentError> {
    let index = |item: &&str| {
        let word = item.to_lowercase();
        let is_meant =
            |name: &&str| word.len() >= 2 && format!("{}s", name.to_lowercase()).starts_with(&word);
        let expected = "names of weekdays, such as sat, sun, or else only dates";
        WEEKDAYS
            .iter()
            .position(is_meant)
            .ok_or_else(|| ArgumentError::invalid("free_days", item, expected))
    };
    let indices: BTreeSet<usize> = items.iter().map(index).collect::<Result<_, _>>()?;
    Ok(indices
        .into_iter()
        .map(|index| Weekday::Monday.wrapping_add(index as i64))
        .collect())
}

/// The call's `factor`, or its `days`.
pub fn factor(call: &Call) -> Result<Asked, ArgumentError> {
    match (call.args.text("factor"), call.args.list("days")) {
        (Some(name), None) => match super::goals::read_threshold(&call.journal, name) {
            Some(goal) => Ok(Asked::Known(Predictor::Threshold(goal?))),
            None => Ok(Asked::parse(name)),
        },
        (None, Some(items)) => Ok(Asked::Known(Predictor::Days(days(
            "days",
            &items,
            &call.clock,
        )?))),
        (given, _) => Err(ArgumentError(format!(
            "Give {} `factor` (a tag such as alcohol, workout, running, nap, travel or a metric), `days` (dates) or \
             `since` (the date on which something began).",
            if given.is_some() {
                "only one of"
            } else {
                "one of"
            }
        ))),
    }
}

pub fn adjust(args: &Args) -> Result<Adjust, ArgumentError> {
    let items = args.list("adjust").unwrap_or(vec!["auto"]);
    match (
        items.iter().find_map(|item| adjust_keyword(item)),
        items.len(),
    ) {
        (Some(only), 1) => Ok(only),
        (None, ..=MOST_LISTED_HABITS) => items
            .into_iter()
            .map(listed_habit)
            .collect::<Result<_, _>>()
            .map(Adjust::Listed),
        _ => Err(ArgumentError(format!(
            "`adjust` takes either auto, or none, or a list of at most {MOST_LISTED_HABITS} factors, such as alcohol,workout."
        ))),
    }
}

fn adjust_keyword(item: &str) -> Option<Adjust> {
    match item.to_lowercase().as_str() {
        "auto" | "on" | "yes" | "true" => Some(Adjust::Auto),
        "none" | "off" | "no" | "false" => Some(Adjust::None),
        _ => None,
    }
}

fn listed_habit(item: &str) -> Result<Asked, ArgumentError> {
    match Asked::parse(item) {
        Asked::Known(Predictor::Metric(metric))
            if metric.timing == Timing::Night && *metric != BEDTIME =>
        {
            Err(ArgumentError(format!(
                "`adjust` cannot take `{}`. It is measured in the same night, so a habit acts through it, and holding it \
             still would hide a real effect. Name tags, workouts, daytime metrics or bedtime.",
                metric.name
            )))
        }
        asked => Ok(asked),
    }
}
