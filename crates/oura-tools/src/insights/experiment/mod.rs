//! A randomised trial on the owner: `plan` makes one, and `result` follows and judges it. Its code
//! is all that joins them.

mod calendar;
pub mod plan;
pub mod result;

use jiff::civil::Date;
use oura_analysis::Experiment;
use oura_core::Days;
use oura_study::{evenings, result_date};
use oura_words::experiment::on_or_off;
use oura_words::measures::short_span;
use serde::Serialize;
use serde_json::Value;

use super::arguments::as_spans;
use crate::reply::{Block, Body};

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
        Self {
            code: experiment.code.clone(),
            metric: experiment.metric.name,
            first_evening: experiment.evenings().first,
            last_evening: experiment.evenings().last,
            result_date: result_date(experiment),
        }
    }
}

/// Evenings, each with whether the owner is to keep to the habit.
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
        Self(
            evenings(experiment)
                .filter(|(evening, _)| days.contains(*evening))
                .collect(),
        )
    }

    fn fields(&self) -> ScheduleFields {
        let [on, off] = [true, false].map(|side| {
            as_spans(
                &self
                    .0
                    .iter()
                    .filter(|(_, is_on)| *is_on == side)
                    .map(|(evening, _)| *evening)
                    .collect(),
            )
        });
        ScheduleFields { on, off }
    }

    fn as_body(&self) -> Body {
        let evenings = self.0.iter().map(|&(evening, is_on)| Evening {
            evening,
            assignment: on_or_off(is_on),
        });
        Body::records(&Vec::from_iter(evenings))
    }

    fn as_block(&self) -> Block {
        let rows = self.0.chunk_by(|a, b| a.1 == b.1).map(|run| {
            [
                short_span(Days {
                    first: run[0].0,
                    last: run[run.len() - 1].0,
                })
                .into(),
                on_or_off(run[0].1).into(),
            ]
        });
        Block::table(["evenings", "habit"], rows)
    }
}
