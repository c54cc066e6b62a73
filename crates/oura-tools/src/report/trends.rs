//! The report's trends: a table of every metric, and their timelines.

use maud::{Markup, html};
use oura_analysis::{Metric, Phases, Spread};
use oura_chart::Body;
use oura_core::Days;
use oura_core::phrases::{counted, listed};
use oura_source::compute::{Job, Stopped};

use super::GROUPS;
use super::page::{BORDERLINE, Section, figure};
use crate::chart::timeline;
use crate::insights::answer::Answer;
use crate::insights::findings;
use crate::insights::load::Loaded;
use crate::insights::trend::{Course, Trends};
use crate::text::wording::{between, capital, level, noun, signed, signed_interval, typeset};

pub(super) fn section(
    answer: &mut Answer,
    loaded: &Loaded,
    job: &Job,
    metrics: &[&'static Metric],
    range: Days,
    phases: Option<&Phases>,
) -> Result<Section, Stopped> {
    let trends = Trends::new(answer, loaded, job, metrics, range)?;
    let groups = GROUPS
        .iter()
        .map(|group| Vec::from_iter(group.iter().copied().filter(|each| metrics.contains(each))));
    let groups: Vec<Vec<&Metric>> = groups.filter(|group| !group.is_empty()).collect();
    let chart = |(index, group): (usize, &Vec<&Metric>)| {
        let tags = if index == 0 {
            timeline::tags(loaded, range)
        } else {
            Vec::new()
        };
        let mut body = timeline::body(answer, loaded, &trends, group, &tags, range);
        let shading = phases
            .map(|phases| format!(" {}", timeline::shade_phases(&mut body, phases, range)))
            .unwrap_or_default();
        let band = if index == 0 && body.panels.iter().any(|panel| !panel.usual.is_empty()) {
            timeline::BAND
        } else {
            ""
        };
        let lanes = if tags.is_empty() {
            ""
        } else {
            " The commonest tags are marked at the morning after."
        };
        let names = capital(&listed(group.iter().map(|metric| metric.label), "and"));
        figure(
            &answer.call,
            Body::Timeline(body),
            &format!("{names}. {band}{lanes}{shading}"),
        )
    };
    let body = html! {
        (table(&trends, loaded, range))
        @for figure in groups.iter().enumerate().map(chart) { (figure) }
    };
    job.checkpoint()?;
    Ok(Section {
        title: "Trends",
        summary: vec![trends.summary(loaded)],
        body,
    })
}

pub(super) fn table(trends: &Trends, loaded: &Loaded, range: Days) -> Markup {
    html! {
        table {
            thead { tr { th { "Measure" } th { "Mean" span { "lowest to highest" } } th { "From the first fifth to the last" span { "its trend, with a 95% interval" } } } }
            tbody { @for course in &trends.each { (row(loaded, course, range)) } }
        }
        p .small { "A trend in bold is more than usual drift explains. The others may be drift, or may be real." }
        @if trends.each.iter().any(|course| course.trend.finding.is_borderline()) { p .small { (BORDERLINE) } }
    }
}

fn row(loaded: &Loaded, Course { metric, trend, .. }: &Course, range: Days) -> Markup {
    let (values, finding) = (loaded.values(metric, range), &trend.finding);
    let Some(Spread { mean, min, max, .. }) = Spread::of(&values) else {
        return html! {};
    };
    html! {
        tr {
            th scope="row" { bdi { (capital(metric.label)) } span { (counted(values.len(), noun(metric))) } }
            td { (typeset(&level(metric, mean))) @if values.len() > 1 && !metric.is_event() { span { (typeset(&between(metric, [min, max]))) } } }
            td {
                @if let Some(fifths) = trend.fifths { div { (typeset(&between(metric, [fifths.first_mean, fifths.last_mean]))) } }
                @if let Some(change) = trend.change() {
                    @let size = format!("Trend {}", signed(metric, change.value));
                    span {
                        @if finding.verdict().is_clear() { strong { (size) } } @else { (size) }
                        @if finding.is_borderline() { "*" }
                        " (" (signed_interval(metric, &change)) ")"
                    }
                } @else {
                    span { "No trend can be told: " (findings::reason(metric, finding, loaded).unwrap_or_default()) }
                }
            }
        }
    }
}
