//! `analyze_effect`: what follows a tag, a workout, a metric or listed dates.

pub mod dose;
pub mod lags;

use oura_analysis::Metric;
use oura_analysis::metric::{
    HRV, LOWEST_HR, READINESS_SCORE, SLEEP_LATENCY, SLEEP_SCORE, TOTAL_SLEEP,
};
use oura_source::compute::Job;

use super::adjusting::ADJUST;
use super::answer::Answer;
use super::arguments::{self, END_OR_EXPORT, YEAR_BACK};
use super::load::{Loaded, Plan};
use super::question::{Question, ask};
use super::since::SinceQuestion;
use super::study::{Study, StudyQuestion, asked};
use crate::reply::Reply;
use crate::request::{ArgumentError, Kind, Param};
use crate::{Tool, ToolError};

pub static TOOL: Tool = Tool {
    name: "analyze_effect",
    title: "Effect of a tag or habit",
    description: "How the Oura night after a tag, workout, metric or listed dates differs, allowing for weekdays, drift and \
        other habits. Give factor, days or since. Associations, not causes.",
    params: &[
        Param::new(
            "factor",
            Kind::Text,
            "A tag such as alcohol; workout, late_workout, hard_workout or an activity such as running; nap, session, \
             travel, luteal; a metric or journal:NAME",
        ),
        Param::new(
            "days",
            Kind::List,
            "Dates on which it happened (not the mornings after), or spans as A..B",
        ),
        Param::new(
            "since",
            Kind::Text,
            "The date on which a drug, habit or life change began",
        ),
        Param::new(
            "metrics",
            Kind::List,
            "Outcomes, as in get_metrics. Default: the main ones",
        ),
        Param::new(
            "breakdown",
            Kind::Choice(|| vec!["dose".to_owned(), "lag".to_owned()]),
            "dose: by amount, as for the best bedtime. lag: how many nights it lasts",
        ),
        ADJUST,
        YEAR_BACK,
        END_OR_EXPORT,
    ],
    run: |call| match (call.args.text("since"), call.args.text("breakdown")) {
        (Some(_), _) => ask::<SinceQuestion>(call),
        (None, Some("dose")) => ask::<dose::DoseQuestion>(call),
        (None, Some(_)) => ask::<lags::LagQuestion>(call),
        (None, None) => ask::<StudyQuestion>(call),
    },
};

pub static DEFAULT: [&Metric; 6] = [
    &READINESS_SCORE,
    &SLEEP_SCORE,
    &HRV,
    &LOWEST_HR,
    &TOTAL_SLEEP,
    &SLEEP_LATENCY,
];

impl Question for StudyQuestion {
    fn read(answer: &mut Answer) -> Result<Self, ArgumentError> {
        let (asked, metrics) = (
            asked(&answer.call)?,
            arguments::metrics(&answer.call, &DEFAULT)?,
        );
        Self::new(answer, asked, metrics)
    }

    fn plan(&self) -> Plan {
        self.reads()
    }

    fn answer(self, mut answer: Answer, loaded: &Loaded, job: &Job) -> Result<Reply, ToolError> {
        let study = Study::new(&mut answer, self, loaded, job)?;
        study.explain(&mut answer, study.effects.findings(), study.tested);
        Ok(answer
            .finish(&study.summary(), &study.figures(), study.body())
            .into())
    }
}
