//! `analyze_effect` with `breakdown=dose`: the outcome at each amount of a factor.

use oura_analysis::{Dose, Metric, Predictor, Shape};
use oura_study::{Asked, DoseQuestion, DoseStudy};
use oura_words::dose::{TOO_FEW_AMOUNTS, band};
use oura_words::measures::{signed, signed_interval};
use oura_words::prose::sentence;
use serde::Serialize;
use serde_json::Value;

use super::fields::{SIDES, effect_finding};
use super::{read_question, reply_with};
use crate::insights::arguments;
use crate::insights::findings::{cell, rounded, secondary};
use crate::insights::request::Request;
use crate::reply::{Block, Body, Insight, fields_of, number};
use crate::request::ArgumentError;

#[derive(Serialize)]
struct DoseFields {
    bins: Vec<BinFields>,
    /// Nothing where there are no bins, or where they differ but neither way is the better.
    shape: Option<&'static str>,
    best_range: Option<[Value; 2]>,
    #[serde(skip_serializing_if = "Option::is_none")]
    reason: Option<String>,
}

#[derive(Serialize)]
struct BinFields {
    from: Value,
    to: Value,
    n: usize,
    mean: Value,
    estimate: Value,
    interval: [Value; 2],
}

#[derive(Serialize)]
struct CsvRow {
    metric: &'static str,
    unit: &'static str,
    from: Value,
    to: Value,
    n: usize,
    mean: Value,
    estimate: Value,
    low: Value,
    high: Value,
    shape: Option<&'static str>,
    is_in_best_range: Option<bool>,
}

pub(super) fn read(request: &mut Request) -> Result<DoseQuestion, ArgumentError> {
    request.echo("breakdown", "dose");
    let metrics = request.metrics(&DoseQuestion::default_metrics())?;
    let asked = arguments::factor(&request.call)?;
    if let Asked::Known(Predictor::Metric(amount)) = asked {
        request.explain_clocks(&[amount]);
    }
    read_question(request, asked, metrics).map(DoseQuestion::new)
}

pub(super) fn reply(request: &Request, question: &DoseQuestion, study: &DoseStudy) -> Insight {
    let effects = &study.effect.effects;
    let mut findings = Vec::new();
    let mut csv_rows = Vec::new();
    let mut table = Vec::new();
    for (outcome, dose) in study.each() {
        let metric = outcome.metric;
        let mut finding = effect_finding(effects, outcome);
        let Some(dose) = dose else {
            let reason = outcome.size().map(|_| sentence(TOO_FEW_AMOUNTS));
            finding.add(&DoseFields {
                bins: Vec::new(),
                shape: None,
                best_range: None,
                reason,
            });
            findings.push(finding);
            continue;
        };
        let fields = describe(&effects.factor, metric, dose);
        finding.add(&fields);
        // The bins say more than two halves would.
        finding
            .details
            .retain(|field, _| !SIDES.contains(&field.as_str()));
        finding.in_terminal.cells.clear();
        findings.push(finding);
        for (
            place,
            (
                bin,
                BinFields {
                    from,
                    to,
                    n,
                    mean,
                    estimate,
                    interval: [low, high],
                },
            ),
        ) in dose.bins.iter().zip(fields.bins).enumerate()
        {
            let is_best = DoseStudy::best_bins(metric, dose).map(|best| best.contains(&place));
            let unit = metric.unit_of_a_change();
            csv_rows.push(fields_of(&CsvRow {
                metric: metric.name,
                unit,
                from,
                to,
                n,
                mean,
                estimate,
                low,
                high,
                shape: fields.shape,
                is_in_best_range: is_best,
            }));
            table.push([
                metric.name.into(),
                band(&effects.factor, dose, place..=place).into(),
                n.into(),
                cell(metric, Some(bin.mean)),
                bin.estimate
                    .map(|estimate| signed(metric, estimate.value))
                    .into(),
                bin.estimate
                    .map(|estimate| signed_interval(metric, &estimate))
                    .into(),
                (is_best == Some(true)).then_some("best").into(),
            ]);
        }
    }
    let body = Body::broken_down(study.effect.tested, findings, csv_rows);
    let blocks = vec![Block::table(
        [
            "metric", "amount", "n", "mean", "estimate", "interval", "range",
        ],
        table,
    )];
    reply_with(
        request,
        &question.0,
        &study.effect,
        oura_words::dose::told(study),
        body,
    )
    .showing(blocks)
}

fn describe(factor: &Predictor, metric: &Metric, dose: &Dose) -> DoseFields {
    let places = factor.metric().map_or(0, |amount| amount.places + 1);
    let bins = dose.bins.iter().map(|bin| {
        let estimate = bin.estimate.map(|estimate| {
            secondary(
                metric,
                &oura_analysis::Finding {
                    n: bin.n,
                    estimate: Ok(estimate),
                },
            )
        });
        // The bin that the others are set against differs from itself by exactly 0.
        let (estimate, interval) =
            estimate.map_or((0.into(), None), |each| (each.estimate, each.interval));
        BinFields {
            from: number(bin.from, places),
            to: number(bin.to, places),
            n: bin.n,
            mean: rounded(metric, Some(bin.mean)),
            estimate,
            interval: interval.unwrap_or([0.into(), 0.into()]),
        }
    });
    let best = DoseStudy::best_bins(metric, dose);
    DoseFields {
        bins: bins.collect(),
        shape: (best.is_some() || dose.shape == Shape::NoDifference).then(|| dose.shape.name()),
        best_range: best.map(|best| {
            [dose.bins[*best.start()].from, dose.bins[*best.end()].to]
                .map(|end| number(end, places))
        }),
        reason: None,
    }
}
