//! The page around the sections. It has no script and fetches nothing, and `maud` escapes all that
//! goes into it.

use maud::{DOCTYPE, Markup, PreEscaped, html};
use oura_chart::{Body, Chart, Layout, font_faces};
use oura_core::Days;
use oura_words::brief::TITLE;
use oura_words::charts::{credit, warning};
use oura_words::measures::{short_date, short_span};

use crate::call::Call;

const POLICY: &str = "default-src 'none'; style-src 'unsafe-inline'; img-src data:; font-src data:";

pub(super) struct Section {
    pub title: &'static str,
    /// What it finds, which stands first. It may be empty.
    pub answer: String,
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

pub(super) fn page(call: &Call, range: Days, brief: Markup, sections: &[Section]) -> String {
    let (dates, warning) = (short_span(range), warning(call.source.kind));
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta http-equiv="Content-Security-Policy" content=(POLICY);
                meta name="viewport" content="width=device-width, initial-scale=1";
                title { (TITLE) ", " (dates) @if !warning.is_empty() { " (" (warning) ")" } }
                // Or a browser would ask for one.
                link rel="icon" href="data:,";
                style { (PreEscaped(font_faces())) (PreEscaped(include_str!("page.css"))) }
            }
            body {
                main {
                    section #brief {
                        header {
                            @if !warning.is_empty() { p .warning { (warning) } }
                            h1 { (TITLE) }
                            p .dates {
                                time datetime=(range.first) { (range.first.strftime("%-d %b %Y")) } " to "
                                time datetime=(range.last) { (range.last.strftime("%-d %b %Y")) }
                                " " span .small { (credit(call.source.kind)) }
                            }
                        }
                        (brief)
                    }
                    @for Section { title, answer, body } in sections {
                        section { h2 { (title) } @if !answer.is_empty() { p { (answer) } } (body) }
                    }
                }
                footer {
                    h2 { "Method" }
                    p .small {
                        "Nightly values are the ring's own, from each day's main sleep; HRV is its mean RMSSD. Missing \
                         nights are left out, never filled in. Trends and tag effects come from a model that allows for \
                         weekdays and slow changes, with 95% intervals. A result is called clear only after allowing for \
                         the number tested in its section (Benjamini-Hochberg, 5%). A consumer ring is not a medical \
                         device, and nothing here is a diagnosis. Made with oura-mcp-server " (env!("CARGO_PKG_VERSION"))
                        ", which is not affiliated with Oura, on " (short_date(call.clock.today()))
                        ", in the time zone " (call.clock.zone_name()) "."
                    }
                }
            }
        }
    };
    page.into_string()
}
