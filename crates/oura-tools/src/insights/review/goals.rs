//! Goals such as `total_sleep_min>=420`: reading them, and how they were kept.

use jiff::civil::Date;
use oura_analysis::metric::{Kind, YES};
use oura_analysis::{Metric, Streaks};
use oura_core::Days;
use oura_core::phrases::counted;
use oura_source::journal::{Journal, as_written};

use crate::insights::answer::Answer;
use crate::insights::arguments;
use crate::insights::findings::none_recorded;
use crate::insights::load::Loaded;
use crate::request::ArgumentError;
use crate::text::wording::{level, noun};

const MOST_GOALS: usize = 12;
const EXPECTED: &str = "a metric, one of >=, <=, > or <, and a value, as in steps>=8000, total_sleep>=7h30 or bedtime<=23:00";

#[derive(Clone, Copy)]
pub struct Goal {
    pub metric: &'static Metric,
    is_floor: bool,
    is_inclusive: bool,
    limit: f64,
}

pub struct Kept {
    pub goal: Goal,
    /// As it was written.
    pub name: String,
    /// Or why there are none.
    pub streaks: Result<Streaks, &'static str>,
}

impl Goal {
    pub fn read_all(answer: &mut Answer) -> Result<Vec<Self>, ArgumentError> {
        let call = answer.call.clone();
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
            .map(|text| Self::read(&call.journal, text))
            .collect::<Result<Vec<_>, _>>()?;
        answer.arg(
            "goals",
            serde_json::Value::from_iter(goals.iter().map(Self::name)),
        );
        Ok(goals)
    }

    fn read(journal: &Journal, text: &str) -> Result<Self, ArgumentError> {
        let invalid = || ArgumentError::invalid("goals", text, EXPECTED);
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
                "The goal for {} could mean {limit} hours or {limit} minutes. Write {limit}h or {limit}min.",
                metric.name
            )));
        }
        Ok(Self {
            metric,
            is_floor: plain.contains('>'),
            is_inclusive: rest.starts_with('='),
            limit,
        })
    }

    fn name(&self) -> String {
        let limit = if self.metric.is_clock() {
            level(self.metric, self.limit)
        } else {
            self.limit.to_string()
        };
        format!(
            "{}{}{}{limit}",
            self.metric.name,
            if self.is_floor { ">" } else { "<" },
            if self.is_inclusive { "=" } else { "" }
        )
    }

    fn is_met_by(&self, value: f64) -> bool {
        let value = as_written(self.metric, value);
        // A time of day is set against the nearest occurrence of the limit, so 00:30 is later than
        // 23:00.
        let excess = if self.metric.is_clock() {
            (value - self.limit + 12.0).rem_euclid(24.0) - 12.0
        } else {
            value - self.limit
        };
        let excess = if self.is_floor { excess } else { -excess };
        if self.is_inclusive {
            excess > -1e-9
        } else {
            excess > 1e-9
        }
    }

    pub fn kept(&self, loaded: &Loaded, range: Days, today: Date) -> Kept {
        let streaks = Streaks::new(&loaded.series(self.metric, range), range, today, |value| {
            self.is_met_by(value)
        });
        let lack = || {
            loaded
                .lack(self.metric.needs())
                .unwrap_or(none_recorded(self.metric))
        };
        Kept {
            goal: *self,
            name: self.name(),
            streaks: if streaks.days > 0 {
                Ok(streaks)
            } else {
                Err(lack())
            },
        }
    }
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

impl Kept {
    pub fn in_words(&self) -> String {
        let Goal {
            metric,
            is_floor,
            is_inclusive,
            limit,
        } = self.goal;
        let limit = level(metric, limit);
        let bound = match (metric.is_clock(), is_floor, is_inclusive) {
            _ if metric.is_event() => match [0.0, YES].map(|value| self.goal.is_met_by(value)) {
                [false, true] => "a yes",
                [true, false] => "a no",
                _ => "within its goal",
            }
            .to_owned(),
            (true, true, _) => format!("after {limit}"),
            (true, false, _) => format!("by {limit}"),
            (false, true, true) => format!("{limit} or more"),
            (false, true, false) => format!("over {limit}"),
            (false, false, true) => format!("{limit} or less"),
            (false, false, false) => format!("under {limit}"),
        };
        match self.streaks {
            Err(lack) => format!("the goal for {} cannot be checked: {lack}", metric.label),
            Ok(Streaks {
                days,
                days_met,
                longest,
                ..
            }) => {
                let streak = longest
                    .map(|days| format!(", with a longest streak of {}", days.count()))
                    .unwrap_or_default();
                format!(
                    "{} was {bound} on {days_met} of {}{streak}",
                    metric.label,
                    counted(days, noun(metric))
                )
            }
        }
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
            assert_eq!(Goal::read(&Journal::default(), text).unwrap().name(), name);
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
            assert!(Goal::read(&Journal::default(), text).is_err(), "{text}");
        }
    }

    #[test]
    fn a_bedtime_after_midnight_is_later_than_one_before() {
        let goal = Goal::read(&Journal::default(), "bedtime<=23:00").unwrap();
        assert_eq!(
            [-1.5, -1.0, -0.5, 0.5].map(|hours| goal.is_met_by(hours)),
            [true, true, false, false]
        );
    }
}
