//! The report's episodes: those of `find_episodes`. A trend says nothing of a fever, and a doctor
//! would ask first.

use maud::{Markup, html};
use oura_core::phrases::{counted, listed};
use oura_core::sanitise::tag;
use oura_study::{EpisodeKind, EpisodesStudy, FoundEpisode};
use oura_words::episodes::furthest;
use oura_words::measures::short_span;
use oura_words::prose::capital;

use super::Sources;
use super::page::Section;

const MOST_SHOWN: usize = 20;

/// Nothing, if there were none.
pub(super) fn section(sources: Sources, study: &EpisodesStudy) -> Option<Section> {
    let (shown, rest) = study.most_telling(MOST_SHOWN);
    let told = oura_words::episodes::told(study, &rest, sources.calendar());
    let body = html! {
        table {
            thead { tr { th { "Episode" } th { "Furthest from usual" } } }
            tbody { @for found in &shown { (row(found)) } }
        }
        p .small {
            (oura_words::episodes::METHOD)
            @if !rest.is_empty() { " Lighter or older episodes that are not shown: " (rest.len()) "." }
        }
    };
    (!shown.is_empty()).then(|| Section {
        title: "Episodes",
        answer: sources.tell(&told).headline,
        body,
    })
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
                @if let Some(nights @ 1..) = found.nights_to_usual.filter(|_| found.kind != EpisodeKind::Strain) {
                    span { "It took " (counted(nights as usize, "night")) " to settle afterwards" }
                }
            }
        }
    }
}
