//! `analyze_effect`: what follows a tag, a workout, a metric or listed dates.

mod around;
mod dose;
pub mod fields;
mod lags;

use std::collections::BTreeSet;

use jiff::civil::Date;
use oura_analysis::{Metric, Predictor};
use oura_core::{Days, shift};
use oura_study::{Adjust, Asked, Caveat, EffectQuestion, EffectStudy, factor_argument};
use oura_words::Told;
use oura_words::factor::pairing;
use serde_json::Value;

use super::arguments::{self, ADJUST, END_OR_EXPORT, LAG, YEAR_BACK};
use super::ask::ask;
use super::request::Request;
use super::since;
use crate::reply::{Body, Insight};
use crate::request::{ArgumentError, Kind, Param};
use crate::tool::Tool;
use fields::{Paired, adjusted_for, with_listed};

/// By default, listed dates are set against this many days on either side.
const DAYS_AROUND: i64 = 60;

pub static TOOL: Tool = Tool {
    name: "analyze_effect",
    title: "Effect of a tag or habit",
    description: "\"What does X do to me?\" How Oura nights after a factor differ, allowing for weekdays and other habits. \
        Give factor, days or since. Say \"after\": it shows no cause. Name the metrics if the user does.",
    params: &[
        Param::new(
            "factor",
            Kind::Text,
            "A tag such as alcohol; workout, late_workout, hard_workout or an activity such as running; nap, session, \
             travel, weekend, day_sleep, luteal; a metric, journal:NAME or a limit such as steps>6000",
        ),
        Param::new(
            "days",
            Kind::List,
            "When it happened (not the mornings after): dates or A..B",
        ),
        Param::new(
            "since",
            Kind::Text,
            "When a drug or life change began. A date shows only large changes, as 4 bpm",
        ),
        Param::new("metrics", Kind::List, "Outcomes"),
        Param::new(
            "breakdown",
            Kind::Choice(|| ["dose", "lag", "around"].map(str::to_owned).into()),
            "dose: the best amount or bedtime. lag: how long it lasts. around: the week before and after an event",
        ),
        LAG,
        ADJUST,
        YEAR_BACK,
        END_OR_EXPORT,
    ],
    run: |call| match (call.args.text("since"), call.args.text("breakdown")) {
        (Some(_), _) => ask(call, since::read, since::reply),
        (None, Some("dose")) => ask(call, dose::read, dose::reply),
        (None, Some("around")) => ask(call, around::read, around::reply),
        (None, Some(_)) => ask(call, lags::read, lags::reply),
        (None, None) => ask(call, read, reply),
    },
};

fn read(request: &mut Request) -> Result<EffectQuestion, ArgumentError> {
    let asked = arguments::factor(&request.call)?;
    let metrics = request.metrics(&EffectQuestion::default_metrics())?;
    read_question(request, asked, metrics)
}

/// Reads `adjust` and the range.
pub fn read_question(
    request: &mut Request,
    asked: Asked,
    metrics: Vec<&'static Metric>,
) -> Result<EffectQuestion, ArgumentError> {
    let call = request.call.clone();
    let adjust = read_adjust(request)?;
    let range = match &asked {
        Asked::Known(Predictor::Days(days)) => {
            request.echo("days", arguments::as_spans(days));
            range_around(request, days)?
        }
        _ => {
            request.echo("factor", call.args.text("factor"));
            request.range(365)?
        }
    };
    let mut question = EffectQuestion::new(asked, adjust, metrics, range);
    if let Some(lag) = call.args.whole("lag") {
        if matches!(call.args.text("breakdown"), Some("lag" | "around")) {
            return Err(ArgumentError(
                "That breakdown covers every night after the factor, so leave out `lag`."
                    .to_owned(),
            ));
        }
        request.echo("lag", lag);
        question.lag = Some(lag as usize);
    }
    Ok(question)
}

pub(super) fn read_adjust(request: &mut Request) -> Result<Adjust, ArgumentError> {
    let adjust = arguments::adjust(&request.call.args)?;
    match adjust {
        Adjust::Auto if request.call.args.list("adjust").is_some() => {
            request.echo("adjust", "auto")
        }
        Adjust::None => request.echo("adjust", "none"),
        // What the words of a list mean is known only from the study.
        Adjust::Auto | Adjust::Listed(_) => {}
    }
    Ok(adjust)
}

fn range_around(request: &mut Request, days: &BTreeSet<Date>) -> Result<Days, ArgumentError> {
    let end = request.last_day()?;
    let listed = Days {
        first: days.first().copied().unwrap_or(end),
        last: days.last().copied().unwrap_or(end),
    };
    let mut around = listed.widened(DAYS_AROUND, DAYS_AROUND);
    around.last = around.last.min(end.max(listed.first));
    let range = match request.day("start_date")?.or(request.day("end_date")?) {
        Some(_) => request.range(365)?,
        None => request.range_to(Some(around.last), around.count())?,
    };
    let outside = Vec::from_iter(
        days.iter()
            .copied()
            .filter(|day| !range.contains(shift(*day, 1))),
    );
    if !outside.is_empty() {
        request.add_caveat(Caveat::OutsideTheRange(outside));
    }
    Ok(range)
}

fn reply(request: &Request, question: &EffectQuestion, study: &EffectStudy) -> Insight {
    let body = Body::findings(study.tested, fields::all_findings(&study.effects));
    reply_with(
        request,
        question,
        study,
        oura_words::effect::told(study),
        body,
    )
}

/// With the arguments as the study understood them.
fn reply_with(
    request: &Request,
    question: &EffectQuestion,
    study: &EffectStudy,
    told: Told,
    body: Body,
) -> Insight {
    let factor = &study.effects.factor;
    let figures = Paired {
        nights: study.nights.into(),
        adjusted_for: adjusted_for(&study.effects),
        pairing: pairing(factor),
    };
    let metrics = Value::from_iter(
        study
            .effects
            .outcomes
            .iter()
            .map(|outcome| outcome.metric.name),
    );
    let insight = with_listed(request.reply(told, &figures, body), &study.listed)
        .with_arg("metrics", metrics);
    match (factor, &question.asked) {
        (Predictor::Days(_) | Predictor::Tags(_), _) | (_, Asked::Recorded(_)) => insight,
        _ => insight.with_arg("factor", factor_argument(factor)),
    }
}
