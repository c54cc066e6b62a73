//! The report's episodes: those of `find_episodes`. A trend says nothing of a fever, and a doctor
//! would ask first.

use maud::{Markup, html};
use oura_core::Days;
use oura_core::phrases::listed;

use super::page::{Section, dated};
use crate::insights::answer::Answer;
use crate::insights::episodes::{Episodes, Found, Kind, NIGHTS_TO_USUAL};
use crate::insights::load::Loaded;
use crate::insights::recovery::NO_DIAGNOSIS;
use crate::text::wording::{capital, span, tag};

const MOST_SHOWN: usize = 20;

pub(super) fn section(answer: &Answer, loaded: &Loaded, range: Days) -> Section {
    // Its notes can hold a cure, which is for the owner and not for the page.
    let episodes = Episodes::new(&mut Answer::new(&answer.call), loaded, range);
    let (shown, rest) = episodes.most_telling(MOST_SHOWN);
    let mut summary = episodes.summary(range, loaded);
    if episodes.count(Kind::Strain) > 0 {
        summary = format!("{summary} {NO_DIAGNOSIS}");
    }
    let body = html! {
        @if shown.is_empty() { p { (dated(&summary)) } } @else {
            table {
                thead { tr { th { "Episode" } th { "Furthest from usual" } th { "Nights to usual" } } }
                tbody { @for found in &shown { (row(found, loaded)) } }
            }
            p .small {
                "A spell of strain is two nights or more on which pulse, temperature, breathing or HRV stood out. "
                (NIGHTS_TO_USUAL)
                @if !rest.is_empty() { " Lighter or older episodes that are not shown: " (rest.len()) "." }
            }
        }
        @if !episodes.knows(Kind::RestMode) { p .small { "The source did not give the periods of rest mode." } }
    };
    Section {
        title: "Episodes",
        summary: vec![summary],
        body,
    }
}

fn row(found: &Found, loaded: &Loaded) -> Markup {
    let tags = listed(found.tags(loaded).iter().map(|name| tag(name)), "and");
    html! {
        tr {
            th scope="row" { (capital(&found.kind.name().replace('_', " "))) span { (span(found.episode.days)) } }
            td {
                @if found.episode.judged_nights == 0 { "Not known" }
                @else if found.episode.out.is_empty() { "No signal was out" }
                @else { (capital(&found.furthest(4))) }
                @if !tags.is_empty() { span { "Tagged " bdi { (tags) } } }
            }
            td { (found.nights_to_usual.map_or("not known".to_owned(), |nights| nights.to_string())) }
        }
    }
}
