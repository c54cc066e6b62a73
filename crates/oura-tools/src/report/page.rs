//! The page around the sections. It has no script and fetches nothing, and `maud` escapes all that
//! goes into it.

use maud::{DOCTYPE, Markup, PreEscaped, html};
use oura_chart::{Body, Chart, Layout, font_faces};
use oura_core::Days;
use oura_words::charts::{credit, warning};
use oura_words::measures::{short_date, short_span};

use crate::call::Call;

const POLICY: &str = "default-src 'none'; style-src 'unsafe-inline'; img-src data:; font-src data:";

pub(super) struct Section {
    pub title: &'static str,
    /// Its part of the summary at the top.
    pub summary: Vec<String>,
    pub body: Markup,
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
    let (dates, warning) = (short_span(range), warning(call.source.kind));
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
                    p .dates {
                        time datetime=(range.first) { (range.first.strftime("%-d %b %Y")) }
                        " to "
                        time datetime=(range.last) { (range.last.strftime("%-d %b %Y")) }
                    }
                    p .small {
                        (credit(call.source.kind)) " Written on " (short_date(call.clock.today())) ", in the time zone "
                        (call.clock.zone_name()) "."
                    }
                }
                main {
                    section {
                        h2 { "Summary" }
                        p .lead { (headline) }
                        ul { @for line in sections.iter().flat_map(|section| &section.summary) { li { (line) } } }
                    }
                    @for Section { title, body, .. } in sections { section { h2 { (title) } (body) } }
                }
                footer {
                    h2 { "Method" }
                    p .small {
                        "Nightly values are the ring's own, from each day's main sleep; HRV is its mean RMSSD. Missing \
                         nights are left out, never filled in. Trends and tag effects come from a model that allows for \
                         weekdays and slow changes, with 95% intervals. A result is called clear only after allowing for \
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
