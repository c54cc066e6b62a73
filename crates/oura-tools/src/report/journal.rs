//! The report's journal: how its fullest columns moved, and what the nights after them were like.

use maud::html;
use oura_analysis::{Metric, Predictor};
use oura_core::Days;
use oura_core::phrases::some_of;
use oura_study::{Survey, Surveyed, TrendQuestion};
use oura_words::factor::subjects;

use super::effects::{self, article, summaries};
use super::page::Section;
use super::{Sources, trends};
use crate::call::Call;
use crate::insights::arguments::{self, require_journal};
use crate::request::ArgumentError;
use crate::tool::ToolError;

const MOST_COLUMNS: usize = 12;
/// A chart is as tall as a printed page allows.
const PANELS: usize = 6;

/// The columns that the call names. If it names none, it means all, but those about the cycle only
/// `with_cycle`.
pub(super) fn asked_columns(
    call: &Call,
    with_cycle: bool,
) -> Result<Vec<&'static Metric>, ArgumentError> {
    let journal = &call.journal;
    let Some(names) = call.args.list("columns") else {
        if journal.faults().is_empty() {
            require_journal(journal)?;
        }
        let shown = journal
            .columns
            .iter()
            .filter(|column| with_cycle || !column.is_about_the_cycle());
        return Ok(shown.map(|column| column.metric).collect());
    };
    let mut asked = Vec::new();
    for name in names {
        let words = journal.words_of(name);
        if words.is_empty() {
            asked.push(arguments::column(journal, name)?);
        }
        asked.extend(words.iter().map(|column| column.metric));
    }
    Ok(asked)
}

/// Nothing, if the journal has no entry in `range`.
pub(super) fn section(sources: Sources, range: Days) -> Result<Option<Section>, ToolError> {
    let loaded = sources.loaded;
    let metrics = Vec::from_iter(
        loaded
            .journal
            .fullest(range, MOST_COLUMNS)
            .iter()
            .map(|column| column.metric),
    );
    if metrics.is_empty() {
        return Ok(None);
    }
    let all = loaded.journal.fullest(range, usize::MAX);
    let rest = some_of(
        all.iter()
            .filter(|column| !metrics.contains(&column.metric))
            .map(|column| column.metric.label),
        12,
    );
    let has_unread = all
        .iter()
        .any(|column| column.read.unreadable + column.skipped_rows > 0);
    let factors = metrics.iter().copied().map(Predictor::of_metric).collect();
    let survey = Survey::of(loaded, sources.job, factors, range)
        .map_err(|error| sources.request.refusal(error))?;
    let study = sources.study(&TrendQuestion { metrics, range })?;
    let (notable, others): (Vec<&Surveyed>, Vec<&Surveyed>) = survey
        .factors
        .iter()
        .partition(|each| each.effects.has_a_finding());
    let (quiet, untold): (Vec<&Surveyed>, Vec<&Surveyed>) = others
        .into_iter()
        .partition(|each| each.effects.has_an_estimate());
    let [quiet, untold] = [quiet, untold]
        .map(|those| subjects(those.iter().map(|each| &each.effects.factor), usize::MAX));
    let body = html! {
        p { "These are entries in a journal, and not the ring's." @if has_unread { " Some could not be read, and count as unknown." } }
        (trends::table(loaded, &study))
        @for drawn in Vec::from_iter(&study.metrics).chunks(PANELS) { (trends::chart(sources, &study, drawn, &[], None)) }
        @if !notable.is_empty() { p { "Each column was also set against the nights that followed. " (effects::KEY) } }
        @for surveyed in notable { (article(sources, surveyed)) }
        @if !quiet.is_empty() { p .small { "The nights show no clear difference after " bdi { (quiet) } "." } }
        @if !untold.is_empty() { p .small { "There were too few days to test " bdi { (untold) } "." } }
        @if !rest.is_empty() { p .small { "Not shown, having fewer entries: " bdi { (rest) } "." } }
    };
    let mut summary = vec![
        sources
            .tell(&oura_words::trend::told(&study, sources.calendar()))
            .summary,
    ];
    summary.extend(summaries(sources, &survey));
    Ok(Some(Section {
        title: "Journal",
        summary,
        body,
    }))
}
