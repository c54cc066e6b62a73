//! The report's review: the period against earlier ones, as `review_period` gives it.

use maud::{Markup, html};
use oura_core::phrases::counted;
use oura_study::{ReviewQuestion, ReviewedMetric};
use oura_words::measures::{level, typeset};
use oura_words::prose::capital;

use super::Sources;
use super::page::Section;
use crate::tool::ToolError;

/// For a longer range, the days a year before are the period before.
const LONGEST_WITH_A_YEAR_BEFORE: i64 = 330;

/// Nothing, if there is no earlier period to set it against.
pub(super) fn section(
    sources: Sources,
    question: &ReviewQuestion,
) -> Result<Option<Section>, ToolError> {
    if question.metrics.is_empty() || sources.loaded.require_any(&question.metrics).is_err() {
        return Ok(None);
    }
    let study = sources.study(question)?;
    let rows = Vec::from_iter(
        study
            .metrics
            .iter()
            .filter(|each| each.compared.change.is_ok()),
    );
    let has_a_year_before = study.range.count() <= LONGEST_WITH_A_YEAR_BEFORE
        && rows
            .iter()
            .any(|each| each.review.year_before_mean.is_some());
    let body = html! {
        table {
            thead { tr {
                th { "Measure" } th { "Mean" } th { "The " (counted(study.range.count() as usize, "day")) " before" }
                @if has_a_year_before { th { "A year before" } }
            } }
            tbody { @for reviewed in &rows { (row(reviewed, has_a_year_before)) } }
        }
    };
    let answer = sources
        .tell(&oura_words::review::told(&study, sources.calendar()))
        .headline;
    Ok((!rows.is_empty()).then_some(Section {
        title: "Against earlier periods",
        answer,
        body,
    }))
}

fn row(ReviewedMetric { compared, review }: &ReviewedMetric, has_a_year_before: bool) -> Markup {
    let metric = compared.metric;
    let means = [
        compared.comparison.mean,
        compared.comparison.baseline_mean,
        review.year_before_mean,
    ];
    html! {
        tr {
            th scope="row" { bdi { (capital(metric.label)) } }
            @for mean in &means[..2 + usize::from(has_a_year_before)] {
                td { (mean.map_or("no data".to_owned(), |mean| typeset(&level(metric, mean)))) }
            }
        }
    }
}
