//! The report's cycle: that of `analyze_cycle`. It is there only when asked for, since the page is
//! handed to others.

use maud::html;

use super::effects;
use super::page::Section;
use crate::insights::cycle::CycleStudy;
use crate::insights::load::Loaded;
use crate::insights::phases::how_phases_are_known;
use crate::text::wording::span;

pub(super) fn section(found: &CycleStudy, loaded: &Loaded) -> Section {
    let body = html! {
        @if !found.cycles.is_empty() {
            table {
                thead { tr { th { "Cycle" } th { "Days" } th { "Known from" } } }
                tbody {
                    @for cycle in &found.cycles {
                        tr {
                            th scope="row" { (span(cycle.days)) }
                            td { (cycle.days.count()) }
                            td { @if cycle.is_recorded { "Recorded periods" } @else { "Temperature" } }
                        }
                    }
                }
            }
        }
        @if let Some(study) = &found.study {
            article {
                h3 { "In the warm phase " span { "against the cool one" } }
                (effects::table(&study.effects, loaded))
                p .small { (how_phases_are_known(&found.phases)) }
            }
        } @else {
            p { "The phases of these days could not be compared." }
        }
    };
    Section {
        title: "Menstrual cycle",
        summary: vec![found.summary()],
        body,
    }
}
