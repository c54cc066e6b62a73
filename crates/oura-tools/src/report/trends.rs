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

use super::Sources;
use super::page::{self, Section};
use crate::chart::timeline::{marks, panels, shade_phases, tag_groups};
use crate::tool::ToolError;

/// A taller chart would leave much of a printed page empty.
const PANELS: usize = 4;

pub(super) fn section(
    sources: Sources,
    metrics: Vec<&'static Metric>,
    range: Days,
    phases: Option<&Phases>,
) -> Result<Section, ToolError> {
    let study = sources.study(&TrendQuestion { metrics, range })?;
    let body = html! {
        (table(sources.loaded, &study))
        (charts(sources, &study, &tag_groups(sources.loaded, range), phases))
    };
    sources.job.checkpoint()?;
    let told = study
        .metrics
        .iter()
        .any(MetricTrend::is_long_enough)
        .then(|| oura_words::trend::told_without_spells(&study, sources.calendar()));
    let answer = told
        .map(|told| sources.tell(&told).summary)
        .unwrap_or_default();
    Ok(Section {
        title: "Trends",
        answer,
        body,
    })
}

/// The first of them marks `tags`.
pub(super) fn charts(
    sources: Sources,
    study: &TrendStudy,
    tags: &[TagGroup],
    phases: Option<&Phases>,
) -> Markup {
    html! {
        @for (place, drawn) in Vec::from_iter(&study.metrics).chunks(PANELS).enumerate() {
            (chart(sources, study, drawn, if place == 0 { tags } else { &[] }, phases))
        }
    }
}

fn chart(
    sources: Sources,
    study: &TrendStudy,
    drawn: &[&MetricTrend],
    tags: &[TagGroup],
    phases: Option<&Phases>,
) -> Markup {
    let mut timeline = panels(sources.loaded, study, drawn, tags);
    timeline.is_compact = true;
    for (panel, trend) in timeline.panels.iter_mut().zip(drawn) {
        // The episodes have the dates of the spells.
        panel
            .events
            .retain(|(day, _)| trend.spells.iter().all(|spell| spell.days.first != *day));
        panel
            .levels
            .retain(|(days, _)| trend.spells.iter().all(|spell| spell.days != *days));
        if !trend.is_long_enough() {
            panel.remark.clear();
        }
    }
    if let Some(phases) = phases {
        shade_phases(&mut timeline, phases);
    }
    let names = sentence(&listed(drawn.iter().map(|each| each.metric.label), "and"));
    let caption = joined([names, marks(&timeline, tags, phases).key()]);
    page::figure(&sources.request.call, Body::Timeline(timeline), &caption)
}

pub(super) fn table(loaded: &Loaded, study: &TrendStudy) -> Markup {
    let has_trends = study.metrics.iter().any(MetricTrend::is_long_enough);
    html! {
        table {
            thead { tr {
                th { "Measure" }
                th { "Mean" span { "lowest to highest" } }
                @if has_trends { th { "From the first fifth to the last" span { "its trend, with a 95% interval" } } }
            } }
            tbody { @for each in &study.metrics { (row(loaded, each, study.nights.days, has_trends)) } }
        }
        @if has_trends { p .small { "A trend in bold is beyond the usual ups and downs." } }
    }
}

fn row(loaded: &Loaded, each: &MetricTrend, range: Days, has_trends: bool) -> Markup {
    let MetricTrend { metric, trend, .. } = each;
    let Ok(overview) = Overview::new(loaded, metric, range) else {
        return html! {};
    };
    html! {
        tr {
            th scope="row" { bdi { (capital(metric.label)) }
                    @if overview.count as i64 * 10 < range.count() * 8 { span { "only " (counted(overview.count, noun(metric))) } } }
            td {
                (typeset(&level(metric, overview.mean)))
                @if overview.count > 1 && !metric.is_event() {
                    span { (typeset(&between(metric, [overview.lowest.1, overview.highest.1]))) }
                }
            }
            @if has_trends { td {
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
            } }
        }
    }
}
