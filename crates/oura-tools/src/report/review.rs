//! The report's review: the period against earlier ones, as `review_period` gives it.

use maud::{Markup, html};
use oura_analysis::{Metric, Review};
use oura_core::Days;
use oura_source::compute::{Job, Stopped};

use super::page::Section;
use crate::insights::findings::certainty;
use crate::insights::load::Loaded;
use crate::insights::review::{DEFAULT, Reviews};
use crate::text::wording::{capital, level, typeset};

pub(super) fn section(
    loaded: &Loaded,
    job: &Job,
    range: Days,
    history: Days,
) -> Result<Section, Stopped> {
    let reviews = Reviews::new(loaded, job, &DEFAULT, range, history)?;
    let body = html! {
        table {
            thead {
                tr {
                    th { "Measure" }
                    th { "Mean" span { "rank, where 1 is highest" } }
                    th { "The " (range.count()) " days before" }
                    th { "A year before" }
                }
            }
            tbody { @for (metric, review) in &reviews.each { @if review.comparison.mean.is_some() { (row(metric, review)) } } }
        }
    };
    Ok(Section {
        title: "Against earlier periods",
        summary: vec![reviews.standing(loaded)],
        body,
    })
}

fn row(metric: &Metric, review: &Review) -> Markup {
    let mean =
        |mean: Option<f64>| mean.map_or("no data".to_owned(), |mean| typeset(&level(metric, mean)));
    let finding = review.comparison.finding;
    html! {
        tr {
            th scope="row" { (capital(metric.label)) }
            td { (mean(review.comparison.mean)) @if let Some((rank, of @ 2..)) = review.rank { span { (rank) " of " (of) } } }
            td { (mean(review.comparison.baseline_mean)) @if finding.estimate.is_ok() { span { (certainty(&finding)) } } }
            td { (mean(review.year_before_mean)) }
        }
    }
}
