//! A randomised trial on the wearer: `plan` makes one, and `result` follows and judges it. Its code
//! is all that joins them.

mod calendar;
pub mod plan;
pub mod result;

use jiff::civil::Date;
use oura_analysis::{Experiment, Timing};
use oura_core::{Days, shift};
use serde::Serialize;
use serde_json::Value;

use super::arguments::as_spans;
use crate::reply::{Block, Body};
use crate::text::wording::span;

const PAIRING: &str = "An evening goes with the night after it and the next day.";

/// What both tools say of an experiment.
#[derive(Serialize)]
struct Outline {
    code: String,
    metric: &'static str,
    first_evening: Date,
    last_evening: Date,
    /// The first day on which there can be a verdict.
    result_date: Date,
}

impl Outline {
    fn of(experiment: &Experiment) -> Self {
        let Days { first, last } = experiment.evenings();
        let (code, metric) = (experiment.code.clone(), experiment.metric.name);
        Self {
            code,
            metric,
            first_evening: first,
            last_evening: last,
            result_date: result_date(experiment),
        }
    }
}

/// A measure of the daytime is whole only on the next day.
fn result_date(experiment: &Experiment) -> Date {
    shift(
        experiment.mornings.last,
        (experiment.metric.timing == Timing::Day).into(),
    )
}

fn on_or_off(is_on: bool) -> &'static str {
    if is_on { "on" } else { "off" }
}

/// Evenings, each with whether the wearer is to keep to the habit.
struct Schedule(Vec<(Date, bool)>);

#[derive(Serialize)]
struct ScheduleFields {
    /// Dates, and spans as A..B.
    on: Value,
    off: Value,
}

#[derive(Serialize)]
struct Evening {
    evening: Date,
    assignment: &'static str,
}

impl Schedule {
    /// Those of the experiment's evenings that are among `days`.
    fn of(experiment: &Experiment, days: Days) -> Self {
        let evenings = experiment
            .assignments()
            .map(|night| (shift(night.morning, -1), night.is_on));
        Self(
            evenings
                .filter(|(evening, _)| days.contains(*evening))
                .collect(),
        )
    }

    fn fields(&self) -> ScheduleFields {
        let those = |side: bool| {
            self.0
                .iter()
                .filter(|(_, is_on)| *is_on == side)
                .map(|(evening, _)| *evening)
                .collect()
        };
        ScheduleFields {
            on: as_spans(&those(true)),
            off: as_spans(&those(false)),
        }
    }

    fn as_body(&self) -> Body {
        Body::records(&Vec::from_iter(self.0.iter().map(|&(evening, is_on)| {
            Evening {
                evening,
                assignment: on_or_off(is_on),
            }
        })))
    }

    fn for_people(&self) -> Block {
        let row = |run: &[(Date, bool)]| {
            [
                span(Days {
                    first: run[0].0,
                    last: run[run.len() - 1].0,
                })
                .into(),
                on_or_off(run[0].1).into(),
            ]
        };
        Block::table(
            ["evenings", "habit"],
            self.0.chunk_by(|a, b| a.1 == b.1).map(row),
        )
    }
}
