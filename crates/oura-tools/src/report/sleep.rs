//! The report's sleep pattern: the schedule, the usual times and how regular they are.

use maud::{Markup, html};
use oura_analysis::Times;
use oura_analysis::metric::BEDTIME;
use oura_chart::Body;
use oura_core::phrases::counted;
use oura_study::PatternQuestion;
use oura_words::charts::SCHEDULE_KEY;
use oura_words::measures::{clock, duration};

use super::Sources;
use super::page::{self, Section};
use crate::chart::schedule::bars;
use crate::tool::ToolError;

/// Nothing, without the times of any night.
pub(super) fn section(
    sources: Sources,
    question: &PatternQuestion,
) -> Result<Option<Section>, ToolError> {
    if sources
        .loaded
        .values(&BEDTIME, question.times.range)
        .is_empty()
    {
        return Ok(None);
    }
    let study = sources.study(question)?;
    let schedule = &study.times.schedule;
    // The caveats on the nights are those of the whole page, which has them once.
    let telling = sources
        .tell(&oura_words::pattern::told(&study, sources.calendar()).without_caveats(|_| true));
    let kinds = [
        (
            if study.times.away.is_empty() {
                "All nights"
            } else {
                "Nights at home"
            },
            schedule.usual,
        ),
        ("Before weekdays", schedule.workdays),
        ("Before Sat and Sun", schedule.free_days),
    ];
    let body = html! {
        @if let Some(bars) = bars(&study.times, sources.loaded) { (page::figure(&sources.request.call, Body::Schedule(bars), SCHEDULE_KEY)) }
        @if schedule.usual.is_some() {
            table {
                thead { tr { th {} th { "Bedtime" } th { "Up" } th { "Asleep" } } }
                tbody { @for (name, times) in kinds { @if let Some(times) = times { (row(name, times)) } } }
            }
        }
        ul {
            @for line in oura_words::pattern::measures_explained(&study).iter().chain(&telling.notes) { li { (line) } }
        }
    };
    Ok(Some(Section {
        title: "Sleep pattern",
        answer: telling.summary,
        body,
    }))
}

fn row(name: &str, times: Times) -> Markup {
    html! {
        tr {
            th scope="row" { (name) span { (counted(times.nights, "night")) } }
            @for (hours, sd) in [(times.bedtime, times.bedtime_sd_minutes), (times.waking, times.waking_sd_minutes)] {
                td {
                    @if times.is_scattered() { "scattered" } @else { (clock(hours)) }
                    @if let Some(sd) = sd { span { "SD " (duration(sd)) } }
                }
            }
            td { (times.minutes_asleep.map_or("unknown".to_owned(), duration)) }
        }
    }
}
