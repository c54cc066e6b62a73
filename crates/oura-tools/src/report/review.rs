//! The report's review: the period against earlier ones, as `review_period` gives it.

use maud::{Markup, html};
use oura_study::{ReviewQuestion, ReviewedMetric};
use oura_words::measures::{level, typeset};
use oura_words::prose::capital;

use super::Sources;
use super::page::Section;
use crate::tool::ToolError;

/// Nothing, if none of its metrics could be read.
pub(super) fn section(
    sources: Sources,
    question: &ReviewQuestion,
) -> Result<Option<Section>, ToolError> {
    if sources.loaded.require_any(&question.metrics).is_err() {
        return Ok(None);
    }
    let study = sources.study(question)?;
    let body = html! {
        table {
            thead {
                tr {
                    th { "Measure" }
                    th { "Mean" span { "rank, where 1 is highest" } }
                    th { "The " (study.range.count()) " days before" }
                    th { "A year before" }
                }
            }
            tbody {
                @for reviewed in &study.metrics {
                    @if reviewed.compared.comparison.mean.is_some() { (row(reviewed)) }
                }
            }
        }
    };
    let summary = sources
        .tell(&oura_words::review::told(&study, sources.calendar()))
        .summary;
    Ok(Some(Section {
        title: "Against earlier periods",
        summary: vec![summary],
        body,
    }))
}

fn row(ReviewedMetric { compared, review }: &ReviewedMetric) -> Markup {
    let metric = compared.metric;
    let [mean, before, year_before] = [
        compared.comparison.mean,
        compared.comparison.baseline_mean,
        review.year_before_mean,
    ]
    .map(|mean| mean.map_or("no data".to_owned(), |mean| typeset(&level(metric, mean))));
    html! {
        tr {
            th scope="row" { (capital(metric.label)) }
            td { (mean) @if let Some((rank, of @ 2..)) = review.rank { span { (rank) " of " (of) } } }
            td { (before) }
            td { (year_before) }
        }
    }
}
