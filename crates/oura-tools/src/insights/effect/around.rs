//! `analyze_effect` with `breakdown=around`: the week before an event and the week after it.

use oura_study::{AroundQuestion, AroundStudy};
use serde::Serialize;
use serde_json::Value;

use super::fields::graded_finding;
use super::{read_question, reply_with};
use crate::insights::arguments;
use crate::insights::findings::{cell, rounded};
use crate::insights::request::Request;
use crate::reply::{Block, Body, Insight, fields_of};
use crate::request::ArgumentError;

#[derive(Serialize)]
struct AroundFields {
    events: usize,
    usual: Value,
    days_around: Vec<DayFields>,
}

#[derive(Clone, Serialize)]
struct DayFields {
    offset: i64,
    mean: Value,
    n: usize,
    usual: Value,
}

#[derive(Serialize)]
struct CsvRow {
    metric: &'static str,
    unit: &'static str,
    #[serde(flatten)]
    day: DayFields,
}

pub(super) fn read(request: &mut Request) -> Result<AroundQuestion, ArgumentError> {
    request.echo("breakdown", "around");
    let metrics = request.metrics(&AroundQuestion::default_metrics())?;
    let asked = arguments::factor(&request.call)?;
    read_question(request, asked, metrics).map(AroundQuestion::new)
}

pub(super) fn reply(request: &Request, question: &AroundQuestion, study: &AroundStudy) -> Insight {
    let mut findings = Vec::new();
    let mut csv_rows = Vec::new();
    let mut table = Vec::new();
    for (outcome, around) in study.each() {
        let metric = outcome.metric;
        let mut days_around = Vec::new();
        for day in &around.days {
            let fields = DayFields {
                offset: day.offset,
                mean: rounded(metric, day.mean),
                n: day.n,
                usual: rounded(metric, day.usual),
            };
            csv_rows.push(fields_of(&CsvRow {
                metric: metric.name,
                unit: metric.unit,
                day: fields.clone(),
            }));
            table.push([
                metric.name.into(),
                day.offset.into(),
                cell(metric, day.mean),
                cell(metric, day.usual),
                day.n.into(),
            ]);
            days_around.push(fields);
        }
        let mut finding = graded_finding(outcome, None);
        finding.add(&AroundFields {
            events: study.onsets.len(),
            usual: rounded(metric, around.usual),
            days_around,
        });
        findings.push(finding);
    }
    let body = Body::broken_down(study.effect.tested, findings, csv_rows);
    let told = oura_words::around::told(study, request.calendar());
    reply_with(request, &question.0, &study.effect, told, body).showing(vec![Block::table(
        ["metric", "day", "mean", "usual", "n"],
        table,
    )])
}
