//! The report's first page: the study and the charts of `render_chart kind=brief`.

use maud::{Markup, html};
use oura_analysis::Phases;
use oura_chart::Body;
use oura_study::{BriefStudy, DiaryQuestion};
use oura_words::brief::key;
use oura_words::diary;

use super::Sources;
use super::page::{self, Section};
use crate::chart::brief::{small_charts, words};
use crate::chart::diary::table;
use crate::chart::timeline::shade_phases;
use crate::tool::ToolError;

pub(super) fn first_page(sources: Sources, study: &BriefStudy, phases: Option<&Phases>) -> Markup {
    let brief = words(study, sources.loaded, sources.calendar());
    let mut charts = small_charts(study, sources.loaded);
    if let Some((charts, phases)) = charts.as_mut().zip(phases) {
        shade_phases(charts, phases);
    }
    html! {
        p .lead { (sources.tell(&brief.told).headline) }
        @if !brief.lines.is_empty() { ul { @for line in &brief.lines { li { (line) } } } }
        @for doubt in &brief.doubts { p .small { (doubt) } }
        @if let Some(charts) = charts { (page::figure(&sources.request.call, Body::Timeline(charts), &key(study))) }
    }
}

pub(super) fn diary_section(
    sources: Sources,
    question: &DiaryQuestion,
) -> Result<Section, ToolError> {
    let study = sources.study(question)?;
    let body = html! {
        @if let Some(table) = table(&study) { (page::figure(&sources.request.call, Body::Diary(table), diary::key(&study))) }
    };
    let answer = sources
        .tell(&diary::told(&study, sources.calendar()))
        .summary;
    Ok(Section {
        title: diary::TITLE,
        answer,
        body,
    })
}
