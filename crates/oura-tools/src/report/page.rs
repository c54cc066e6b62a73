//! The page around the sections. It has no script and fetches nothing, and `maud` escapes all that
//! goes into it.

use jiff::civil::Date;
use maud::{DOCTYPE, Markup, PreEscaped, html};
use oura_chart::{Body, Chart, Layout, font_faces};
use oura_core::Days;

use crate::call::Call;
use crate::chart::{credit, warning};
use crate::text::wording;

const POLICY: &str = "default-src 'none'; style-src 'unsafe-inline'; img-src data:; font-src data:";

pub(super) const BORDERLINE: &str = "* Its interval misses 0, but among so many tests chance alone does that now and then, so it is not counted as clear.";

pub(super) struct Section {
    pub title: &'static str,
    /// Its part of the summary at the top.
    pub summary: Vec<String>,
    pub body: Markup,
}

/// `text` with its dates written out. A reader finds them easier so, and a line cannot break at
/// their hyphens.
pub(super) fn dated(text: &str) -> Markup {
    let split = |word: &str| {
        let start = word.find(|each: char| each.is_ascii_digit())?;
        Some((start, word.get(start..start + 10)?.parse::<Date>().ok()?))
    };
    // What is in quotes is the wearer's.
    let words = text
        .split_inclusive('"')
        .enumerate()
        .flat_map(|(index, part)| {
            part.split_inclusive(' ')
                .map(move |word| (word, split(word).filter(|_| index % 2 == 0)))
        });
    html! {
        @for (word, date) in words {
            @if let Some((start, date)) = date {
                (word[..start]) time datetime=(date) { (date.strftime("%-d %b %Y")) } (word[start + 10..])
            } @else { (word) }
        }
    }
}

/// In two layouts, of which the style sheet shows one.
pub(super) fn figure(call: &Call, body: Body, caption: &str) -> Markup {
    let warning = warning(call.source.kind).to_owned();
    let chart = Chart {
        warning,
        description: caption.to_owned(),
        ..Chart::bare(body)
    };
    let svg = |layout: Layout| {
        PreEscaped(
            chart
                .draw(Layout {
                    margin: 1.0,
                    ..layout
                })
                .svg,
        )
    };
    html! { figure { div .wide { (svg(Layout::WIDE)) } div .narrow { (svg(Layout::NARROW)) } figcaption { (caption) } } }
}

pub(super) fn page(call: &Call, range: Days, headline: &str, sections: &[Section]) -> String {
    let (dates, warning) = (wording::span(range), warning(call.source.kind));
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta http-equiv="Content-Security-Policy" content=(POLICY);
                meta name="viewport" content="width=device-width, initial-scale=1";
                title { "Sleep and recovery, " (dates) @if !warning.is_empty() { " (" (warning) ")" } }
                // Or a browser would ask for one.
                link rel="icon" href="data:,";
                style { (PreEscaped(font_faces())) (PreEscaped(include_str!("page.css"))) }
            }
            body {
                header {
                    @if !warning.is_empty() { p .warning { (warning) } }
                    h1 { "Sleep and recovery" }
                    p .dates { (dated(&range.to_string())) }
                    p .small {
                        (credit(call.source.kind)) " Written on " (wording::day(call.clock.today())) ", in the time zone "
                        (call.clock.zone_name()) "."
                    }
                }
                main {
                    section {
                        h2 { "Summary" }
                        p .lead { (headline) }
                        ul { @for line in sections.iter().flat_map(|section| &section.summary) { li { (dated(line)) } } }
                    }
                    @for Section { title, body, .. } in sections { section { h2 { (title) } (body) } }
                }
                footer {
                    h2 { "Method" }
                    p .small {
                        "Nightly values are the ring's own, from each day's main sleep; HRV is its mean RMSSD. Missing \
                         nights are left out, never filled in. Trends and tag effects come from a model that allows for \
                         weekdays and slow drift, with 95% intervals. A result is called clear only after allowing for \
                         the number tested in its section (Benjamini-Hochberg, 5%). A consumer ring is not a medical \
                         device, and nothing here is a diagnosis. Made with oura-mcp-server " (env!("CARGO_PKG_VERSION"))
                        ", which is not affiliated with Oura."
                    }
                }
            }
        }
    };
    page.into_string()
}
