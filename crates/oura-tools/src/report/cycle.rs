//! The report's cycle: that of `analyze_cycle`. It is there only when asked for, since the page is
//! handed to others.

use maud::html;
use oura_study::CycleStudy;
use oura_words::cycle::how_phases_are_known;
use oura_words::measures::short_span;
use oura_words::prose::sentence;

use super::page::Section;
use super::{Sources, effects};

pub(super) fn section(sources: Sources, study: &CycleStudy) -> Section {
    let body = html! {
        @if !study.cycles.is_empty() {
            table {
                thead { tr { th { "Cycle" } th { "Days" } th { "Known from" } } }
                tbody {
                    @for cycle in &study.cycles {
                        tr {
                            th scope="row" { (short_span(cycle.days)) }
                            td { (cycle.days.count()) }
                            td { @if cycle.is_recorded { "Recorded periods" } @else { "Temperature" } }
                        }
                    }
                }
            }
        }
        @if let Some(effect) = &study.effect {
            article {
                h3 { "In the warm phase " span { "against the cool one" } }
                (effects::table(&effect.effects))
                p .small { (sentence(&how_phases_are_known(&study.phases))) " This is not contraception." }
            }
        } @else {
            p { "The phases of these days could not be compared." }
        }
    };
    let summary = sources
        .tell(&oura_words::cycle::told(study, false, sources.calendar()))
        .summary;
    Section {
        title: "Menstrual cycle",
        answer: summary,
        body,
    }
}
