//! `compare_periods`: a range against a baseline.

use oura_analysis::Metric;
use oura_analysis::metric::{
    ACTIVITY_SCORE, HRV, LOWEST_HR, READINESS_SCORE, SLEEP_SCORE, STEPS, STRESS_HIGH, TOTAL_SLEEP,
};
use oura_core::{Days, EARLIEST_DAY, shift};
use oura_study::{ComparedMetric, ComparisonQuestion, ComparisonStudy};
use serde::Serialize;
use serde_json::Value;

use super::arguments::{END_OR_EXPORT, start_date};
use super::ask::ask;
use super::findings::{self, NightCounts, Standing, cell, rounded};
use super::request::Request;
use crate::reply::{Body, Finding, InTerminal, Insight};
use crate::request::{ArgumentError, Kind, Param};
use crate::tool::Tool;

static DEFAULT: [&Metric; 8] = [
    &SLEEP_SCORE,
    &READINESS_SCORE,
    &ACTIVITY_SCORE,
    &HRV,
    &LOWEST_HR,
    &TOTAL_SLEEP,
    &STEPS,
    &STRESS_HIGH,
];

pub static TOOL: Tool = Tool {
    name: "compare_periods",
    title: "Two periods",
    description: "How Oura metrics differ between two periods, and how unusual that is.",
    params: &[
        Param::new("metrics", Kind::List, "Default: eight"),
        start_date("Default: 14 days"),
        END_OR_EXPORT,
        Param::new(
            "baseline_start_date",
            Kind::Text,
            "Default: as long as the range",
        ),
        Param::new("baseline_end_date", Kind::Text, "Default: just before it"),
    ],
    run: |call| ask(call, read, reply),
};

#[derive(Serialize)]
struct ComparisonReply {
    #[serde(flatten)]
    nights: NightCounts,
    baseline_nights_asked: i64,
    baseline_nights_present: usize,
}

#[derive(Serialize)]
struct Means {
    mean: Value,
    baseline_mean: Value,
    n_range: usize,
    n_baseline: usize,
    #[serde(flatten)]
    standing: Standing,
}

fn read(request: &mut Request) -> Result<ComparisonQuestion, ArgumentError> {
    let metrics = request.metrics(&DEFAULT)?;
    let range = request.range(14)?;
    Ok(ComparisonQuestion {
        metrics,
        range,
        baseline: read_baseline(request, range)?,
    })
}

fn read_baseline(request: &mut Request, range: Days) -> Result<Days, ArgumentError> {
    let names = ["baseline_start_date", "baseline_end_date"];
    // A baseline that begins after the range cannot end the day before it.
    let end = match request.day(names[0])? {
        Some(start) if start >= range.first => shift(start, range.count() - 1),
        _ => shift(range.first, -1),
    };
    if end < EARLIEST_DAY && request.day(names[1])?.is_none() {
        return Err(ArgumentError(format!(
            "No ring has data before {} to compare with. Give a later `start_date`.",
            range.first
        )));
    }
    let baseline = request.range_between(names, Some(end), range.count())?;
    match baseline.overlap(range) {
        shared if shared.count() > 0 => Err(ArgumentError(format!(
            "The baseline ({baseline}) and the range ({range}) share {shared}. Give periods that do not overlap."
        ))),
        _ => Ok(baseline),
    }
}

fn reply(request: &Request, _: &ComparisonQuestion, study: &ComparisonStudy) -> Insight {
    let figures = ComparisonReply {
        nights: study.nights.into(),
        baseline_nights_asked: study.baseline.days.count(),
        baseline_nights_present: study.baseline.present,
    };
    let body = Body::findings(study.tested, study.metrics.iter().map(describe).collect());
    request.reply(
        oura_words::comparison::told(study, request.calendar()),
        &figures,
        body,
    )
}

fn describe(compared: &ComparedMetric) -> Finding {
    let ComparedMetric {
        metric, comparison, ..
    } = *compared;
    let means = Means {
        mean: rounded(metric, comparison.mean),
        baseline_mean: rounded(metric, comparison.baseline_mean),
        n_range: comparison.n_range,
        n_baseline: comparison.n_baseline,
        standing: Standing::new(compared.change, compared.precedent),
    };
    let cells = [
        ("mean", cell(metric, comparison.mean)),
        ("baseline_mean", cell(metric, comparison.baseline_mean)),
    ];
    findings::describe(compared.result()).with(&means, InTerminal::cells(cells))
}
