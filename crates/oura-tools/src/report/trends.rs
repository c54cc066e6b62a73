//! The report's trends: a table of every metric, and their timelines.

use maud::{Markup, html};
use oura_analysis::{Metric, Phases, TagGroup};
use oura_chart::Body;
use oura_core::Days;
use oura_core::phrases::{counted, listed};
use oura_study::{Loaded, MetricTrend, Overview, TrendQuestion, TrendStudy};
use oura_words::lacks;
use oura_words::measures::{between, level, noun, signed, signed_interval, typeset};
use oura_words::prose::{capital, joined, sentence};

use super::page::{self, Section};
use super::{GROUPS, Sources};
use crate::chart::timeline::{marks, panels, shade_phases, tag_groups};
use crate::tool::ToolError;

pub(super) fn section(
    sources: Sources,
    metrics: Vec<&'static Metric>,
    range: Days,
    phases: Option<&Phases>,
) -> Result<Section, ToolError> {
    let study = sources.study(&TrendQuestion { metrics, range })?;
    let mut figures = Vec::new();
    for group in GROUPS {
        let drawn = Vec::from_iter(
            study
                .metrics
                .iter()
                .filter(|each| group.contains(&each.metric)),
        );
        if !drawn.is_empty() {
            let tags = if figures.is_empty() {
                tag_groups(sources.loaded, range)
            } else {
                Vec::new()
            };
            figures.push(chart(sources, &study, &drawn, &tags, phases));
        }
    }
    sources.job.checkpoint()?;
    let body = html! { (table(sources.loaded, &study)) @for figure in figures { (figure) } };
    let summary = sources
        .tell(&oura_words::trend::told(&study, sources.calendar()))
        .summary;
    Ok(Section {
        title: "Trends",
        summary: vec![summary],
        body,
    })
}

pub(super) fn chart(
    sources: Sources,
    study: &TrendStudy,
    drawn: &[&MetricTrend],
    tags: &[TagGroup],
    phases: Option<&Phases>,
) -> Markup {
    let mut timeline = panels(sources.loaded, study, drawn, tags);
    if let Some(phases) = phases {
        shade_phases(&mut timeline, phases);
    }
    let names = sentence(&listed(drawn.iter().map(|each| each.metric.label), "and"));
    let caption = joined([names, marks(&timeline, tags, phases).key()]);
    page::figure(&sources.request.call, Body::Timeline(timeline), &caption)
}

pub(super) fn table(loaded: &Loaded, study: &TrendStudy) -> Markup {
    html! {
        table {
            thead {
                tr {
                    th { "Measure" }
                    th { "Mean" span { "lowest to highest" } }
                    th { "From the first fifth to the last" span { "its trend, with a 95% interval" } }
                }
            }
            tbody { @for each in &study.metrics { (row(loaded, each, study.nights.days)) } }
        }
        p .small { "A trend in bold is beyond the usual ups and downs." }
    }
}

fn row(loaded: &Loaded, each: &MetricTrend, range: Days) -> Markup {
    let MetricTrend { metric, trend, .. } = each;
    let Ok(overview) = Overview::new(loaded, metric, range) else {
        return html! {};
    };
    html! {
        tr {
            th scope="row" { bdi { (capital(metric.label)) } span { (counted(overview.count, noun(metric))) } }
            td {
                (typeset(&level(metric, overview.mean)))
                @if overview.count > 1 && !metric.is_event() {
                    span { (typeset(&between(metric, [overview.lowest.1, overview.highest.1]))) }
                }
            }
            td {
                @if let Ok(change) = each.change { div { (typeset(&between(metric, [change.from, change.to]))) } }
                @if let Some(change) = trend.change() {
                    @let size = format!("Trend {}", signed(metric, change.value));
                    span {
                        @if trend.finding.verdict().is_clear() { strong { (size) } } @else { (size) }
                        " (" (signed_interval(metric, &change)) ")"
                    }
                } @else if let Some(lack) = each.result().lack {
                    span { "No trend can be told: " (lacks::reason(metric, lack)) }
                }
            }
        }
    }
}
