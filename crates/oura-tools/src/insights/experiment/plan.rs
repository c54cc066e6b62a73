//! `plan_experiment`: a schedule in random order, sized to how much the owner's nights vary.

use jiff::civil::Date;
use oura_analysis::metric::VASCULAR_AGE;
use oura_analysis::{Metric, Shortfall, UsualNoise};
use oura_core::{Days, shift};
use oura_source::compute::Job;
use oura_study::{Lack, Loaded, MOST_WEEKS, PlanQuestion};
use oura_words::experiment::told_plan;
use serde::Serialize;
use serde_json::Value;

use super::{Outline, Schedule, ScheduleFields, calendar};
use crate::call::Call;
use crate::insights::ask::{plan_of, respond};
use crate::insights::request::Request;
use crate::reply::{Block, Insight, Reply, number};
use crate::request::{ArgumentError, Kind, Param, parse_day};
use crate::tool::{Tool, ToolError};

const LATEST_START_DAYS: i64 = 366;

pub static TOOL: Tool = Tool {
    name: "plan_experiment",
    title: "Plan an experiment",
    description: "Tests whether a habit causes a change in an Oura metric: evenings on and off in random order. Plan once; \
        nothing is stored, so the user must keep the code. Never for prescribed medication.",
    params: &[
        Param::new("metric", Kind::Text, "The one outcome").required(),
        Param::new(
            "weeks",
            Kind::Whole {
                min: 2,
                max: MOST_WEEKS,
            },
            "Default: as effect needs",
        ),
        Param::new(
            "effect",
            Kind::Number {
                min: -100_000.0,
                max: 100_000.0,
            },
            "The change to find, in the metric's unit",
        ),
        Param::new("lingers", Kind::Flag, "If it may act for two nights"),
        Param::new(
            "start_date",
            Kind::Text,
            "The first evening. Default: today",
        ),
        Param::new("habit", Kind::Text, "Its name"),
    ],
    run: |call| respond(call, read, |asked| plan_of(&asked.question), finish),
};

struct Planning {
    question: PlanQuestion,
    /// The owner's own text.
    habit: Option<String>,
}

#[derive(Serialize)]
struct PlanReply {
    #[serde(flatten)]
    outline: Outline,
    weeks: i64,
    unit: &'static str,
    detectable: Option<Value>,
    #[serde(skip_serializing_if = "Option::is_none")]
    power: Option<Value>,
    #[serde(skip_serializing_if = "Option::is_none")]
    weeks_needed: Option<i64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    more_nights_needed: Option<usize>,
    schedule: ScheduleFields,
    pairing: &'static str,
}

fn read(request: &mut Request) -> Result<Planning, ArgumentError> {
    let call = request.call.clone();
    let metric = request.metric()?;
    if !metric.is_supplied() && (!metric.is_daily() || *metric == VASCULAR_AGE) {
        return Err(ArgumentError(format!(
            "Oura estimates {} over weeks, so a few days of a habit cannot move it. Choose a nightly metric, or keep the \
             habit up and ask analyze_effect with `since`.",
            metric.label
        )));
    }
    let weeks = call.args.whole("weeks");
    let lingers = call.args.flag("lingers").unwrap_or(false);
    if weeks.is_some_and(|weeks| !PlanQuestion::is_long_enough(weeks, lingers)) {
        return Err(ArgumentError(
            "A habit that lingers needs longer blocks, so `weeks` must be 4 or more.".to_owned(),
        ));
    }
    let effect = effect(&call, metric)?;
    let first_evening = first_evening(&call)?;
    let known_to = call.known_to(metric);
    request.days = Some(UsualNoise::reads(known_to));
    request.uses_zone = true;
    request.echo("lingers", lingers);
    request.echo("start_date", first_evening.to_string());
    if let Some(effect) = effect {
        request.echo("effect", number(effect, 4));
    }
    let seed = getrandom::u32().map_err(|error| {
        ArgumentError(format!(
            "This machine gave no random number ({error}). Try again."
        ))
    })?;
    Ok(Planning {
        question: PlanQuestion {
            metric,
            weeks,
            effect,
            lingers,
            first_evening,
            known_to,
            seed: seed as u16,
        },
        habit: call.args.text("habit").map(oura_core::sanitise::tag_name),
    })
}

fn finish(
    request: &Request,
    asked: &Planning,
    loaded: &Loaded,
    job: &Job,
) -> Result<Reply, ToolError> {
    let study = request.study(&asked.question, loaded, job)?;
    let experiment = &study.experiment;
    let metric = experiment.metric;
    let precision = study.precision.ok();
    let schedule = Schedule::of(experiment, Days::ALL);
    let figures = PlanReply {
        outline: Outline::of(experiment),
        weeks: study.weeks,
        unit: metric.unit_of_a_change(),
        detectable: precision.map(|precision| number(precision.detectable(), metric.places + 1)),
        power: precision
            .zip(study.effect)
            .map(|(precision, effect)| number(precision.power(effect), 2)),
        weeks_needed: study.weeks_needed,
        more_nights_needed: match study.precision {
            Err(Lack::Short(Shortfall::Few { more, .. })) => Some(more),
            _ => None,
        },
        schedule: schedule.fields(),
        pairing: oura_words::experiment::PAIRING,
    };
    let told = told_plan(
        &study,
        asked.habit.as_deref(),
        request.has_budget(),
        request.calendar(),
    );
    let blocks = vec![
        schedule.as_block(),
        Block::lines([("code", experiment.code.clone())]),
    ];
    let insight = request
        .reply(told, &figures, schedule.as_body())
        .with_arg("weeks", study.weeks)
        .showing(blocks);
    Ok(Insight {
        calendar: Some(calendar::of(experiment, asked.habit.as_deref())),
        ..insight
    }
    .into())
}

fn effect(call: &Call, metric: &Metric) -> Result<Option<f64>, ArgumentError> {
    match call.args.number("effect") {
        Some(0.0) => Err(ArgumentError(format!(
            "`effect` is 0. Give the smallest change that would matter, in {}.",
            metric.unit_of_a_change()
        ))),
        Some(effect) if metric.is_clock() && effect.abs() > 4.0 => Err(ArgumentError(format!(
            "`effect` is {effect}, but {} is in hours: 0.5 is 30 minutes.",
            metric.name
        ))),
        effect => Ok(effect),
    }
}

fn first_evening(call: &Call) -> Result<Date, ArgumentError> {
    let today = call.clock.today();
    let day = match call.args.text("start_date") {
        Some(text) if text.eq_ignore_ascii_case("tomorrow") => shift(today, 1),
        _ => parse_day(&call.args, "start_date", &call.clock)?.map_or(today, |(day, _)| day),
    };
    if day < today {
        return Err(ArgumentError(format!(
            "`start_date` is {day}, which is past: an experiment must be planned before it begins. Give today ({today}) or a \
             later day. For what has happened already, use analyze_effect."
        )));
    }
    if day > shift(today, LATEST_START_DAYS) {
        return Err(ArgumentError(format!(
            "`start_date` is {day}, but must be within a year of today ({today})."
        )));
    }
    Ok(day)
}
