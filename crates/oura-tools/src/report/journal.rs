//! The report's journal: how its fullest columns moved, and what the nights after them were like.

use maud::html;
use oura_analysis::{Adjusted, Candidates, Metric, Predictor};
use oura_chart::Body;
use oura_core::Days;
use oura_core::phrases::{counted, listed, some_of};
use oura_source::compute::{Job, Stopped};

use super::page::{BORDERLINE, Section, figure};
use super::{effects, trends};
use crate::call::Call;
use crate::chart::timeline;
use crate::insights::answer::Answer;
use crate::insights::effects::Effects;
use crate::insights::factors;
use crate::insights::habits::Habits;
use crate::insights::load::Loaded;
use crate::insights::trend::Trends;
use crate::request::ArgumentError;
use crate::text::journal::JournalAdvice;
use crate::text::wording::capital;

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
            journal.require_whole()?;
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
            asked.push(journal.require(name)?.metric);
        }
        asked.extend(words.iter().map(|column| column.metric));
    }
    Ok(asked)
}

/// Nothing, if the journal has no entry in `range`.
pub(super) fn section(
    answer: &Answer,
    loaded: &Loaded,
    job: &Job,
    range: Days,
) -> Result<Option<Section>, Stopped> {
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
    let trends = Trends::new(&mut Answer::new(&answer.call), loaded, job, &metrics, range)?;
    let habits = Habits::new(answer, loaded, range);
    let offered = habits.covariates();
    let candidates = Candidates::among(&offered);
    let mut tested = job.each(&metrics, |metric| {
        effects::of(Predictor::of_metric(metric), &habits, &candidates)
    })?;
    let tests = Adjusted::judge_together(
        tested
            .iter_mut()
            .flat_map(|each| &mut each.each)
            .map(|(_, found)| found),
    );
    let is_notable = |each: &Effects| {
        each.has_a_finding() || each.findings().any(|finding| finding.is_borderline())
    };
    let (notable, others): (Vec<Effects>, Vec<Effects>) = tested.into_iter().partition(is_notable);
    let (untold, quiet): (Vec<_>, Vec<_>) = others
        .iter()
        .partition(|each| each.findings().all(|finding| finding.estimate.is_err()));
    let names = |those: &[&Effects]| {
        listed(
            those.iter().map(|each| factors::subject(&each.factor)),
            "and",
        )
    };
    let all = loaded.journal.fullest(range, usize::MAX);
    let rest = some_of(
        all.iter()
            .filter(|column| !metrics.contains(&column.metric))
            .map(|column| column.metric.label),
        12,
    );
    let unread = all
        .iter()
        .any(|column| column.read.unreadable + column.skipped_rows > 0);

    let mut summary = vec![trends.summary(loaded)];
    let told = |each: &Effects| {
        format!("{} {}", each.figures(loaded), each.adjustment())
            .trim_end()
            .to_owned()
    };
    summary.extend(notable.iter().filter(|each| each.has_a_finding()).map(told));
    let body = html! {
        p { "These are the wearer's own entries, and not the ring's." @if unread { " Some could not be read, and count as unknown." } }
        (trends::table(&trends, loaded, range))
        @for group in metrics.chunks(PANELS) {
            @let body = timeline::body(answer, loaded, &trends, group, &[], range);
            (figure(&answer.call, Body::Timeline(body), &format!("{}.", listed(group.iter().map(|metric| metric.label), "and"))))
        }
        @if tests > 0 { p { "Each column was also set against the nights that followed. These are associations, not causes." } }
        @for each in &notable {
            @let (with, without) = effects::sides(each);
            article {
                h3 { bdi { (capital(&each.nights_with())) } " " span { (counted(with, "night")) " with, " (without) " without" } }
                (effects::table(each, loaded))
                @if let Predictor::Metric(_) = each.factor { p .small { "Differences are " bdi { (factors::circumstance(&each.factor)) } "." } }
                @if each.findings().any(|finding| finding.is_borderline()) { p .small { (BORDERLINE) } }
            }
        }
        @if !quiet.is_empty() { p .small { "The nights differed by no more than usual drift could explain after " bdi { (names(&quiet)) } "." } }
        @if !untold.is_empty() { p .small { "There were too few days to test " bdi { (names(&untold)) } "." } }
        @if !rest.is_empty() { p .small { "Not shown, having fewer entries: " bdi { (rest) } "." } }
    };
    Ok(Some(Section {
        title: "Journal",
        summary,
        body,
    }))
}
