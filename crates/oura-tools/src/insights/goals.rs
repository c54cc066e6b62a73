//! Goals such as `total_sleep_min>=420`, as they are read and written.

use oura_analysis::metric::Kind;
use oura_analysis::{Goal, Metric};
use oura_source::journal::Journal;
use serde_json::Value;

use super::arguments;
use super::request::Request;
use crate::request::ArgumentError;

const MOST_GOALS: usize = 12;
const EXPECTED: &str = "a metric, one of >=, <=, > or <, and a value, as in steps>=8000, total_sleep>=7h30 or bedtime<=23:00";

pub(super) fn read_all(request: &mut Request) -> Result<Vec<Goal>, ArgumentError> {
    let call = request.call.clone();
    let Some(texts) = call.args.list("goals") else {
        return Ok(Vec::new());
    };
    if texts.len() > MOST_GOALS {
        return Err(ArgumentError(format!(
            "`goals` has {} goals, but takes at most {MOST_GOALS}.",
            texts.len()
        )));
    }
    let goals = texts
        .into_iter()
        .map(|text| read_goal("goals", &call.journal, text))
        .collect::<Result<Vec<_>, _>>()?;
    request.echo("goals", Value::from_iter(goals.iter().map(Goal::name)));
    Ok(goals)
}

/// Nothing, unless `text` begins with a metric and a sign. A tag may have a sign too.
pub(super) fn read_threshold(journal: &Journal, text: &str) -> Option<Result<Goal, ArgumentError>> {
    let (name, _) = text.split_once(['>', '<', '≥', '≤'])?;
    arguments::metric(journal, name.trim())
        .ok()
        .map(|_| read_goal("factor", journal, text))
}

fn read_goal(argument: &str, journal: &Journal, text: &str) -> Result<Goal, ArgumentError> {
    let invalid = || ArgumentError::invalid(argument, text, EXPECTED);
    let plain = text.to_lowercase().replace('≥', ">=").replace('≤', "<=");
    let (name, rest) = plain.split_once(['>', '<']).ok_or_else(invalid)?;
    let metric = arguments::metric(journal, name.trim())?;
    let value = rest.trim_start_matches('=').replace(' ', "");
    let limit = read_value(metric, &value)
        .filter(|limit| limit.abs() < 1e9)
        .ok_or_else(invalid)?;
    let is_bare = value.parse::<f64>().is_ok();
    if is_bare
        && metric.kind == Kind::Minutes
        && metric.step >= 60.0
        && limit > 0.0
        && limit <= 14.0
        && !name.trim().ends_with("_min")
    {
        return Err(ArgumentError(format!(
            "The limit for {} could mean {limit} hours or {limit} minutes. Write {limit}h or {limit}min.",
            metric.name
        )));
    }
    Ok(Goal {
        metric,
        is_floor: plain.contains('>'),
        is_inclusive: rest.starts_with('='),
        limit,
    })
}

/// A number in the metric's unit; or 23:00 for a time of day; or 7h, 7h30, 7:30 or 450min for a
/// length of time.
fn read_value(metric: &Metric, text: &str) -> Option<f64> {
    let in_hours = |text: &str| {
        let (hours, minutes) = text.split_once([':', 'h'])?;
        let minutes = if minutes.is_empty() {
            0.0
        } else {
            minutes
                .parse::<f64>()
                .ok()
                .filter(|minutes| (0.0..60.0).contains(minutes))?
        };
        Some(hours.parse::<f64>().ok()? + minutes / 60.0)
    };
    match metric.kind {
        Kind::TimeOfDay => in_hours(text).or(text.parse().ok()),
        Kind::Minutes => {
            let text = text.strip_suffix("min").unwrap_or(text);
            in_hours(text)
                .map(|hours| (hours * 60.0).round())
                .or(text.parse().ok())
        }
        _ => text
            .strip_suffix(&metric.unit.to_lowercase())
            .unwrap_or(text)
            .parse()
            .ok(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn goals_are_read_as_people_write_them() {
        for (text, name) in [
            ("total_sleep_min>=420", "total_sleep_min>=420"),
            ("Sleep ≥ 7h", "total_sleep_min>=420"),
            ("sleep>7h30", "total_sleep_min>450"),
            ("sleep >= 7.5 h", "total_sleep_min>=450"),
            ("deep>=45min", "deep_sleep_min>=45"),
            ("bedtime<=23:00", "bedtime_h<=23:00"),
            ("bedtime<-0.5", "bedtime_h<23:30"),
            ("efficiency>=85%", "sleep_efficiency_pct>=85"),
            ("rhr<50bpm", "lowest_hr_bpm<50"),
        ] {
            assert_eq!(
                read_goal("goals", &Journal::default(), text)
                    .unwrap()
                    .name(),
                name
            );
        }
        for text in [
            "steps",
            "steps=5",
            "steps>=many",
            "steps>=NaN",
            "sleep>=7",
            "sleep>=7h75",
            "nothing>3",
        ] {
            assert!(
                read_goal("goals", &Journal::default(), text).is_err(),
                "{text}"
            );
        }
    }

    #[test]
    fn a_bedtime_after_midnight_is_later_than_one_before() {
        let goal = read_goal("goals", &Journal::default(), "bedtime<=23:00").unwrap();
        assert_eq!(
            [-1.5, -1.0, -0.5, 0.5].map(|hours| goal.is_met_by(hours)),
            [true, true, false, false]
        );
    }
}
