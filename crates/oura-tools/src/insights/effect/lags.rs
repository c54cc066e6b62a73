//! `analyze_effect` with `breakdown=lag`: how many nights an effect lasts.

use oura_analysis::Lags;
use oura_study::{LagQuestion, LagStudy};
use oura_words::measures::{signed, signed_interval};
use serde::Serialize;
use serde_json::Value;

use super::fields::effect_finding;
use super::{read_question, reply_with};
use crate::insights::arguments;
use crate::insights::findings::secondary;
use crate::insights::request::Request;
use crate::reply::{Block, Body, Insight, fields_of};
use crate::request::ArgumentError;

#[derive(Serialize)]
struct LagFields {
    lags: Vec<NightFields>,
    /// How many stand out in a row from the first.
    lasts_nights: Option<usize>,
}

#[derive(Serialize)]
struct NightFields {
    night: usize,
    #[serde(flatten)]
    estimate: crate::reply::Estimate,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    borderline: bool,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    by_construction: bool,
}

#[derive(Serialize)]
struct CsvRow {
    metric: &'static str,
    unit: &'static str,
    night: usize,
    estimate: Value,
    low: Value,
    high: Value,
    verdict: &'static str,
}

pub(super) fn read(request: &mut Request) -> Result<LagQuestion, ArgumentError> {
    request.echo("breakdown", "lag");
    let metrics = request.metrics(&LagQuestion::default_metrics())?;
    let asked = arguments::factor(&request.call)?;
    read_question(request, asked, metrics).map(LagQuestion::new)
}

pub(super) fn reply(request: &Request, question: &LagQuestion, study: &LagStudy) -> Insight {
    let effects = &study.effect.effects;
    let mut findings = Vec::new();
    let mut csv_rows = Vec::new();
    let mut table = Vec::new();
    for (outcome, lags) in study.each() {
        let metric = outcome.metric;
        let mut nights = Vec::new();
        for (place, own) in lags.nights.iter().enumerate() {
            let night = place + 1;
            let estimate = secondary(metric, own);
            let [low, high] = estimate.interval.clone().unwrap_or_default();
            csv_rows.push(fields_of(&CsvRow {
                metric: metric.name,
                unit: metric.unit_of_a_change(),
                night,
                estimate: estimate.estimate.clone(),
                low,
                high,
                verdict: estimate.verdict,
            }));
            if let Ok(size) = own.estimate {
                let sureness = oura_words::grades::label(metric, &outcome.grading(*own));
                table.push([
                    metric.name.into(),
                    night.into(),
                    signed(metric, size.value).into(),
                    signed_interval(metric, &size).into(),
                    sureness.into(),
                ]);
            }
            nights.push(NightFields {
                night,
                estimate,
                borderline: own.is_borderline(),
                by_construction: Lags::is_linked(&effects.factor, metric, place),
            });
        }
        let mut finding = effect_finding(effects, outcome);
        finding.add(&LagFields {
            lags: nights,
            lasts_nights: lags.nights[0].estimate.is_ok().then(|| lags.lasts()),
        });
        findings.push(finding);
    }
    let body = Body::broken_down(study.effect.tested, findings, csv_rows);
    let blocks = vec![Block::table(
        ["metric", "night", "estimate", "interval", "verdict"],
        table,
    )];
    reply_with(
        request,
        &question.0,
        &study.effect,
        oura_words::lags::told(study),
        body,
    )
    .showing(blocks)
}
