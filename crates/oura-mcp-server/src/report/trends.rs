//! The report's trends: a table of every metric, and their timelines.

use maud::{Markup, html};
use oura_analysis::metric::Kind;
use oura_analysis::{Days, Metric, Spread, Trend};
use oura_chart::Body;

use super::GROUPS;
use super::page::{BORDERLINE, Section, figure, is_borderline};
use super::spells::spells;
use crate::compute::{Job, Stopped};
use crate::text::wording::{between, capital, counted, level, listed, noun, signed, signed_interval, typeset};
use crate::tools::chart::timeline;
use crate::tools::insights::answer::Answer;
use crate::tools::insights::findings;
use crate::tools::insights::load::Loaded;
use crate::tools::insights::trend::{self, Trends};

pub(super) fn section(
    answer: &mut Answer,
    loaded: &Loaded,
    job: &Job,
    metrics: &[&'static Metric],
    range: Days,
) -> Result<Section, Stopped> {
    let trends = Trends::new(answer, loaded, job, metrics, range)?;
    let groups = GROUPS.iter().map(|group| Vec::from_iter(group.iter().copied().filter(|each| metrics.contains(each))));
    let groups: Vec<Vec<&Metric>> = groups.filter(|group| !group.is_empty()).collect();
    let chart = |(index, group): (usize, &Vec<&Metric>)| {
        let tags = if index == 0 { timeline::tags(loaded, range) } else { Vec::new() };
        let body = timeline::body(loaded, &trends, group, &tags, range);
        let band =
            if index == 0 && body.panels.iter().any(|panel| !panel.usual.is_empty()) { timeline::BAND } else { "" };
        let lanes = if tags.is_empty() { "" } else { " The commonest tags are marked at the morning after." };
        let names = capital(&listed(group.iter().map(|metric| metric.label), "and"));
        figure(&answer.call, Body::Timeline(body), &format!("{names}. {band}{lanes}"))
    };
    let body = html! {
        table {
            thead { tr { th { "Measure" } th { "Mean" span { "lowest to highest" } } th { "Change in 30 days" span { "95% interval" } } } }
            tbody { @for (metric, trend) in &trends.each { (row(loaded, metric, trend, range)) } }
        }
        @if trends.each.iter().any(|(_, trend)| is_borderline(&trend.finding)) { p .small { (BORDERLINE) } }
        @for figure in groups.iter().enumerate().map(chart) { (figure) }
    };
    let summary = if trends.has_estimate() {
        trends.summary(loaded)
    } else {
        "There are too few days to tell a trend.".to_owned()
    };
    job.checkpoint()?;
    Ok(Section { title: "Trends", summary: [spells(loaded, range), vec![summary]].concat(), body })
}

fn row(loaded: &Loaded, metric: &Metric, Trend { finding, .. }: &Trend, range: Days) -> Markup {
    let values = loaded.values(metric, range);
    let Some(Spread { mean, min, max, .. }) = Spread::of(&values) else { return html! {} };
    let name = if metric.kind == Kind::TemperatureDeviation {
        "Temperature, from baseline".to_owned()
    } else {
        capital(metric.label)
    };
    html! {
        tr {
            th scope="row" { (name) span { (counted(values.len(), noun(metric))) } }
            td { (typeset(&level(metric, mean))) @if values.len() > 1 { span { (typeset(&between(metric, [min, max]))) } } }
            td {
                @match finding.estimate {
                    Ok(estimate) => {
                        @if finding.verdict().is_clear() {
                            strong { (capital(trend::verb(metric, estimate.value))) ": " (signed(metric, estimate.value)) }
                        } @else if is_borderline(finding) { "Borderline*" } @else { "No clear trend" }
                        span { (signed_interval(metric, &estimate)) }
                    }
                    Err(_) => { "Cannot tell" span { (findings::reason(metric, finding, loaded).unwrap_or_default()) } }
                }
            }
        }
    }
}
