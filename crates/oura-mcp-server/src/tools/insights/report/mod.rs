//! The report: what is read for it, and its sections in order. Each figure comes from the code of a tool.

mod page;
mod sleep;
mod tags;
mod trends;

use maud::html;
use oura_analysis::metric::{
    BREATHS, HRV, LOWEST_HR, READINESS_SCORE, SLEEP_EFFICIENCY, SLEEP_SCORE, SPO2, STEPS, TEMPERATURE, TOTAL_SLEEP,
};
use oura_analysis::{Days, Metric, Spread};
use oura_chart::Body;

use super::answer::Answer;
use super::chart::{calendar, timeline};
use super::load::Loaded;
use super::wording::{counted, level, listed, sentence};
use super::{caveats, effect, pattern};
use crate::reply::{Reply, Report};
use crate::tools::{Call, ToolError};
use page::Section;

const DEFAULT_DAYS: i64 = 90;
/// The metrics of each chart, which is as tall as a printed page allows.
static GROUPS: [&[&Metric]; 2] = [
    &[&TOTAL_SLEEP, &HRV, &LOWEST_HR, &READINESS_SCORE],
    &[&SLEEP_SCORE, &SLEEP_EFFICIENCY, &TEMPERATURE, &BREATHS, &SPO2, &STEPS],
];

pub(super) async fn write(call: &Call) -> Result<Reply, ToolError> {
    let mut answer = Answer::new(call);
    let end = call.source.export().map(|export| export.span().last).filter(|end| *end < call.clock.today());
    let range = answer.range_between(["start_date", "end_date"], end, DEFAULT_DAYS)?;
    let metrics = GROUPS.concat();
    let plan = pattern::plan(timeline::plan(&metrics, range), range).metrics(&effect::DEFAULT, range);
    let loaded = plan.load(call).await?.require_tags_for(call, range);
    loaded.require_any(&metrics)?;
    // Cures are for the owner, and can name this machine's folders.
    caveats::failures(&mut answer, &loaded);
    caveats::zone(&mut answer, &loaded, range);
    let notes = answer.take_notes();

    let (measured, lacking): (Vec<&Metric>, Vec<&Metric>) =
        metrics.iter().partition(|metric| loaded.series(metric, range).extent(range).is_some());
    let nights = caveats::present(&loaded, &metrics, range).len();
    let extent = format!("{range}, with data for {nights} of {}.", counted(range.count() as usize, "night"));
    let mut sections = Vec::new();
    if !measured.is_empty() {
        sections.push(trends::section(&mut answer, &loaded, &measured, range));
        sections.push(sleep::section(&mut answer, &loaded, range));
        sections.push(tags::section(&mut answer, &loaded, range));
    }
    sections.push(coverage(answer, &loaded, &lacking, range));
    let html = page::page(call, range, &headline(&loaded, range, nights), &sections);
    Ok(Reply::Report(Report { html, extent, notes, source: call.source.kind }))
}

fn headline(loaded: &Loaded, range: Days, nights: usize) -> String {
    let means = [&TOTAL_SLEEP, &HRV, &LOWEST_HR]
        .into_iter()
        .filter_map(|metric| Some((metric, Spread::of(&loaded.series(metric, range).values(range))?.mean)));
    let verb = |index: usize| match (index, nights) {
        (0, 1) => " was",
        (0, _) => " averaged",
        _ => "",
    };
    let means = means
        .enumerate()
        .map(|(index, (metric, mean))| format!("{}{} {}", metric.label, verb(index), level(metric, mean)));
    let means =
        Some(listed(means, "and")).filter(|means| !means.is_empty()).map(|means| format!(" {}", sentence(&means)));
    format!("There is data for {nights} of {}.{}", counted(range.count() as usize, "night"), means.unwrap_or_default())
}

/// It comes last, since it tells the caveats that the other sections have noted.
fn coverage(answer: Answer, loaded: &Loaded, lacking: &[&Metric], range: Days) -> Section {
    let nights = calendar::body(loaded, &TOTAL_SLEEP, range);
    let missing: Vec<_> = range.iter().filter(|day| nights.values.get(*day).is_none()).collect();
    let has_nights = (missing.len() as i64) < range.count();
    let named = |is_read: bool| {
        listed(lacking.iter().filter(|metric| loaded.has(metric) == is_read).map(|metric| metric.label), "or")
    };
    let lacking = [("The ring has no values of", named(true)), ("The source did not give", named(false))];
    let lacking =
        lacking.iter().filter(|(_, names)| !names.is_empty()).map(|(words, names)| format!("{words} {names}."));
    let (qualifiers, notes) = answer.caveats();
    let gaps = caveats::gaps(&missing, range).filter(|_| has_nights);
    let body = html! {
        ul { @for line in gaps.into_iter().chain(lacking).chain(qualifiers).chain(notes) { li { (page::dated(&line)) } } }
        @if has_nights {
            (page::figure(answer.call, Body::Calendar(nights), "Total sleep on each night, dated by the morning."))
        }
    };
    Section { title: "Coverage", summary: Vec::new(), body }
}
