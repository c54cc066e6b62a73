//! The report's journal: its symptoms counted and set against what came before, and its habits
//! against the nights after them.

use maud::{Markup, html};
use oura_analysis::{Metric, Predictor};
use oura_core::Days;
use oura_core::phrases::some_of;
use oura_study::{Adjust, Counted, ScreenQuestion, Survey, TrendQuestion};
use oura_words::brief::count_line;
use oura_words::prose::{capital, sentence};

use super::effects::findings;
use super::page::Section;
use super::{Sources, trends};
use crate::call::Call;
use crate::insights::arguments::{self, require_journal};
use crate::request::ArgumentError;
use crate::tool::ToolError;

const MOST_COLUMNS: usize = 12;
const MOST_SCREENED: usize = 4;

/// What may set off a symptom.
pub(super) fn screen(metric: &'static Metric, range: Days) -> ScreenQuestion {
    ScreenQuestion {
        metric,
        adjust: Adjust::Auto,
        range,
    }
}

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
    let (symptoms, habits): (Vec<&Metric>, Vec<_>) =
        metrics.iter().partition(|metric| metric.is_outcome);
    let factors = habits.into_iter().map(Predictor::of_metric).collect();
    let survey = Survey::of(loaded, sources.job, factors, range)
        .map_err(|error| sources.request.refusal(error))?;
    let symptoms = symptoms
        .into_iter()
        .enumerate()
        .map(|(place, metric)| symptom(sources, metric, range, place < MOST_SCREENED));
    let symptoms = symptoms.collect::<Result<Vec<_>, _>>()?;
    let study = sources.study(&TrendQuestion { metrics, range })?;
    let body = html! {
        (trends::table(loaded, &study))
        @for symptom in symptoms { (symptom) }
        (findings(sources, &survey))
        (trends::charts(sources, &study, &[], None))
        @if !rest.is_empty() { p .small { "Not shown, having fewer entries: " bdi { (rest) } "." } }
    };
    let unread = if has_unread {
        " Some could not be read, and count as unknown."
    } else {
        ""
    };
    Ok(Some(Section {
        title: "Journal",
        answer: format!("These are entries in a journal, and not the ring's.{unread}"),
        body,
    }))
}

fn symptom(
    sources: Sources,
    metric: &'static Metric,
    range: Days,
    is_screened: bool,
) -> Result<Markup, ToolError> {
    let counted = Counted::new(sources.loaded, metric, range, None);
    let screened = is_screened
        .then(|| sources.study(&screen(metric, range)))
        .transpose()?;
    let screened = screened.filter(|study| study.tested > 0);
    Ok(html! {
        @if counted.is_some() || screened.is_some() {
            article {
                h3 { bdi { (capital(metric.label)) } }
                @if let Some(counted) = counted { p { (sentence(&count_line(&counted, None))) } }
                @if let Some(study) = screened { p { (sources.tell(&oura_words::screen::told(&study, &[])).summary) } }
            }
        }
    })
}
