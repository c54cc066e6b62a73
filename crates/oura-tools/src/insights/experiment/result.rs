//! `analyze_experiment`: progress while an experiment runs, and its verdict at the end.

use jiff::civil::Date;
use oura_analysis::{CodeError, Experiment, Status};
use oura_core::sanitise::quoted;
use oura_core::{Days, shift};
use oura_source::journal::without_prefix;
use oura_study::{TrialQuestion, TrialStudy};
use oura_words::experiment::{on_or_off, told_trial};
use serde::Serialize;

use super::{Outline, Schedule, ScheduleFields, calendar};
use crate::insights::arguments;
use crate::insights::ask::ask;
use crate::insights::effect::fields::graded_finding;
use crate::insights::request::Request;
use crate::reply::{Block, Body, Insight};
use crate::request::{ArgumentError, Kind, Param};
use crate::tool::Tool;

/// How much of the schedule a reply repeats.
const COMING_DAYS: i64 = 14;

pub static TOOL: Tool = Tool {
    name: "analyze_experiment",
    title: "Result of an experiment",
    description: "An Oura experiment's progress and today's assignment, or its result. Do not peek with other tools.",
    params: &[Param::new("code", Kind::Text, "From plan_experiment").required()],
    run: |call| ask(call, read, reply),
};

#[derive(Serialize)]
struct TrialReply {
    status: &'static str,
    #[serde(flatten)]
    outline: Outline,
    progress: ProgressFields,
    /// This evening's assignment. Nothing, if it has none.
    today: Option<&'static str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    schedule: Option<ScheduleFields>,
    #[serde(skip_serializing_if = "Option::is_none")]
    stopped_on: Option<Date>,
    pairing: &'static str,
}

/// Of the nights that count.
#[derive(Serialize)]
struct ProgressFields {
    nights_planned: usize,
    nights_recorded: usize,
    nights_on: usize,
    nights_off: usize,
    nights_missed: usize,
}

fn read(request: &mut Request) -> Result<TrialQuestion, ArgumentError> {
    let call = request.call.clone();
    let today = call.clock.today();
    let code = call.args.text("code").unwrap_or_default();
    let mut lack = None;
    let parsed = Experiment::parse_with(code, |name| {
        arguments::column(&call.journal, without_prefix(name)?)
            .map_err(|error| lack = Some(error))
            .ok()
    });
    let experiment = parsed.map_err(|error| lack.unwrap_or_else(|| unreadable(code, error)))?;
    request.echo("code", experiment.code.as_str());
    request.uses_zone = true;
    if today >= experiment.mornings.first {
        request.days = Some(Days {
            last: experiment.mornings.last.min(today),
            ..experiment.mornings
        });
        request.explain_clocks(&[experiment.metric]);
    }
    Ok(TrialQuestion {
        known_to: call.known_to(experiment.metric),
        experiment,
    })
}

fn reply(request: &Request, _: &TrialQuestion, study: &TrialStudy) -> Insight {
    let TrialStudy {
        experiment,
        trial,
        outcome,
        ..
    } = study;
    let coming = coming(study);
    let schedule = Schedule::of(experiment, coming);
    let is_open = outcome.is_none();
    let figures = TrialReply {
        status: trial.status.name(),
        outline: Outline::of(experiment),
        progress: ProgressFields {
            nights_planned: study.nights_planned(),
            nights_recorded: study.nights_recorded(),
            nights_on: trial.recorded_on,
            nights_off: trial.recorded_off,
            nights_missed: trial.missed.len(),
        },
        today: study.is_on(study.today).filter(|_| is_open).map(on_or_off),
        schedule: is_open.then(|| schedule.fields()),
        stopped_on: trial
            .early
            .filter(|_| trial.status == Status::StoppedEarly)
            .map(|(morning, _)| morning),
        pairing: oura_words::experiment::PAIRING,
    };
    let mut blocks = vec![Block::lines([("status", trial.status.name().to_owned())])];
    let body = match outcome {
        Some(outcome) => Body::findings(
            outcome.size().iter().count(),
            vec![graded_finding(outcome, None)],
        ),
        None => {
            blocks.push(schedule.as_block());
            schedule.as_body()
        }
    };
    let insight = request
        .reply(
            told_trial(study, coming.last, request.calendar()),
            &figures,
            body,
        )
        .showing(blocks);
    Insight {
        calendar: Some(calendar::of(experiment, None)),
        ..insight
    }
}

/// The next two weeks of evenings, and any more that have the same assignment as their last.
fn coming(study: &TrialStudy) -> Days {
    let mut last = shift(
        study.experiment.evenings().first.max(study.today),
        COMING_DAYS - 1,
    );
    while study.is_on(last).is_some() && study.is_on(shift(last, 1)) == study.is_on(last) {
        last = shift(last, 1);
    }
    Days {
        first: study.today,
        last,
    }
}

fn unreadable(code: &str, error: CodeError) -> ArgumentError {
    let cure = "Copy it whole from the plan or from its calendar entries. If it is lost, plan_experiment makes a new one.";
    ArgumentError(match error {
        CodeError::Mistyped => format!(
            "The code {} has a typo: it fails its own check. {cure}",
            quoted(code)
        ),
        CodeError::Unknown => {
            format!(
                "The code {} is mistyped, or comes from a later version of oura-mcp-server. {cure}",
                quoted(code)
            )
        }
        _ => format!(
            "{} is not an experiment's code, which has five parts, as in x1-20260302-hrv_ms-2x7w0-0a1b. {cure}",
            quoted(code)
        ),
    })
}
