//! `analyze_cycle`: the lengths of a menstrual cycle, the phase now, and what differs between its
//! phases.

use jiff::civil::Date;
use oura_analysis::{CycleBasis, OneCycle};
use oura_study::{CycleQuestion, CycleStudy};
use oura_words::cycle::with_cycles_cut;
use serde::Serialize;

use super::arguments::{END_OR_EXPORT, YEAR_BACK};
use super::ask::ask;
use super::effect::fields::{adjusted_findings, adjusted_for};
use super::findings::NightCounts;
use super::request::Request;
use crate::reply::{Block, Body, DateRange, Insight};
use crate::request::{ArgumentError, Kind, Param};
use crate::tool::Tool;

/// A year's. More would not fit a small reply.
const MOST_SHOWN: usize = 14;

pub static TOOL: Tool = Tool {
    name: "analyze_cycle",
    title: "Menstrual cycle",
    description: "Only if asked: menstrual cycle lengths, the phase now, and Oura's readings in the warm (luteal) phase against \
        the cool one. Not contraception.",
    params: &[
        YEAR_BACK,
        END_OR_EXPORT,
        Param::new("metrics", Kind::List, "What the phases do to these"),
    ],
    run: |call| ask(call, read, reply),
};

#[derive(Serialize)]
struct CycleReply {
    #[serde(flatten)]
    nights: NightCounts,
    basis: &'static str,
    /// These two are of the range's last day, and null where they are not known.
    phase: Option<&'static str>,
    cycle_day: Option<i64>,
    last_period_start: Option<Date>,
    cycle_count: usize,
    median_length_days: Option<f64>,
    cycles: Vec<CycleFields>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    adjusted_for: Vec<String>,
}

#[derive(Serialize)]
struct CycleFields {
    #[serde(flatten)]
    days: DateRange,
    length_days: i64,
    /// Whether it was read from the temperature, though other cycles were recorded.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    estimated: bool,
}

fn read(request: &mut Request) -> Result<CycleQuestion, ArgumentError> {
    Ok(CycleQuestion {
        metrics: request.metrics(&CycleQuestion::default_metrics())?,
        range: request.range(365)?,
    })
}

fn reply(request: &Request, question: &CycleQuestion, study: &CycleStudy) -> Insight {
    let basis = study.phases.basis();
    let left_out = if request.has_budget() {
        study.cycles.len().saturating_sub(MOST_SHOWN)
    } else {
        0
    };
    let cycles = study.cycles[left_out..].iter().map(|cycle| CycleFields {
        days: cycle.days.into(),
        length_days: cycle.days.count(),
        estimated: !cycle.is_recorded && basis == CycleBasis::Both,
    });
    let effect = study.effect.as_ref();
    let figures = CycleReply {
        nights: study.nights.into(),
        basis: basis.name(),
        phase: study
            .is_warm_now()
            .map(|is_warm| if is_warm { "warm" } else { "cool" }),
        cycle_day: study.phases.day_of_cycle(),
        last_period_start: study.phases.last_start(),
        cycle_count: study.cycles.len(),
        median_length_days: OneCycle::median_length(&study.cycles),
        cycles: cycles.collect(),
        adjusted_for: effect
            .map(|effect| adjusted_for(&effect.effects))
            .unwrap_or_default(),
    };
    let body = match effect {
        Some(effect) => Body::findings(effect.tested, adjusted_findings(&effect.effects)),
        None => Body::findings(0, Vec::new()),
    };
    let mut told = oura_words::cycle::told(
        study,
        question.metrics != CycleQuestion::default_metrics(),
        request.calendar(),
    );
    if left_out > 0 {
        told = with_cycles_cut(told, MOST_SHOWN);
    }
    let rows = figures.cycles.iter().map(|cycle| {
        let DateRange {
            start_date,
            end_date,
        } = cycle.days;
        [
            start_date.to_string().into(),
            end_date.to_string().into(),
            cycle.length_days.into(),
            cycle.estimated.then_some("temperature").into(),
        ]
    });
    let blocks = vec![
        Block::table(["cycle from", "to", "days", "estimated from"], rows),
        Block::lines([("basis", figures.basis.to_owned())]),
    ];
    request.reply(told, &figures, body).showing(blocks)
}
