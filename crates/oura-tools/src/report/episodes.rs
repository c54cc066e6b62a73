//! The report's episodes: those of `find_episodes`. A trend says nothing of a fever, and a doctor
//! would ask first.

use maud::{Markup, html};
use oura_analysis::metric::HRV;
use oura_core::Days;
use oura_core::phrases::listed;
use oura_core::sanitise::tag;
use oura_study::{EpisodeKind, EpisodesQuestion, FoundEpisode};
use oura_words::episodes::furthest;
use oura_words::measures::short_span;
use oura_words::prose::capital;

use super::Sources;
use super::page::Section;
use crate::tool::ToolError;

const MOST_SHOWN: usize = 20;

/// Nothing, if the nights could not be read.
pub(super) fn section(sources: Sources, range: Days) -> Result<Option<Section>, ToolError> {
    if !sources.loaded.has(&HRV) {
        return Ok(None);
    }
    let study = sources.study(&EpisodesQuestion { range })?;
    let (shown, rest) = study.most_telling(MOST_SHOWN);
    let summary = sources
        .tell(&oura_words::episodes::told(
            &study,
            &rest,
            sources.calendar(),
        ))
        .summary;
    let body = html! {
        @if shown.is_empty() {
            p { (summary) }
        } @else {
            table {
                thead { tr { th { "Episode" } th { "Furthest from usual" } th { "Nights to usual" } } }
                tbody { @for found in &shown { (row(found)) } }
            }
            p .small {
                (oura_words::episodes::METHOD)
                @if !rest.is_empty() { " Lighter or older episodes that are not shown: " (rest.len()) "." }
            }
        }
        @if study.count(EpisodeKind::RestMode).is_none() { p .small { "The source did not give the periods of rest mode." } }
    };
    Ok(Some(Section {
        title: "Episodes",
        summary: vec![summary],
        body,
    }))
}

fn row(found: &FoundEpisode) -> Markup {
    let tags = listed(found.tags.iter().map(|name| tag(name)), "and");
    html! {
        tr {
            th scope="row" { (capital(&found.kind.name().replace('_', " "))) span { (short_span(found.episode.days)) } }
            td {
                @if found.episode.judged_nights == 0 {
                    "Not known"
                } @else if found.episode.out.is_empty() {
                    "No sign of strain"
                } @else {
                    (capital(&furthest(found, 4)))
                }
                @if !tags.is_empty() { span { "Tagged " bdi { (tags) } } }
            }
            td { (found.nights_to_usual.map_or("not known".to_owned(), |nights| nights.to_string())) }
        }
    }
}
