//! The report: what is read for it, and its sections in order. Each estimate comes from the code of
//! a tool.

mod contents;
mod cycle;
mod effects;
mod episodes;
mod journal;
mod page;
mod review;
mod sleep;
mod tags;
mod trends;

use jiff::civil::Date;
use maud::html;
use oura_analysis::metric::{
    BREATHS, HRV, LOWEST_HR, READINESS_SCORE, SLEEP_EFFICIENCY, SLEEP_SCORE, SPO2, STEPS,
    TEMPERATURE, TOTAL_SLEEP,
};
use oura_analysis::{Metric, Route, Spread};
use oura_chart::Body;
use oura_core::Days;
use oura_core::phrases::{counted, listed};
use oura_source::compute::Job;

use crate::chart::{self, calendar, timeline};
use crate::insights::answer::Answer;
use crate::insights::arguments::{END_OR_EXPORT, start_date};
use crate::insights::cycle::CycleQuestion;
use crate::insights::episodes::Episodes;
use crate::insights::habits::Habits;
use crate::insights::load::{Disclosure, Loaded, Plan};
use crate::insights::question::{Question, ask};
use crate::insights::{caveats, effect, pattern, review as reviews};
use crate::reply::{Reply, Report};
use crate::request::{ArgumentError, Kind, Param};
use crate::text::journal::JournalAdvice;
use crate::text::wording::{level, sentences, typeset};
use crate::{Tool, ToolError};
use page::Section;

/// What the `report` command runs. It is in no toolset, since a page is too long for a chat.
pub static TOOL: Tool = Tool {
    name: "report",
    title: "Report",
    description: "One self-contained HTML page.",
    params: &[
        start_date("Default: 90 days up to end_date"),
        END_OR_EXPORT,
        Param::new("cycle", Kind::Flag, "Default: false"),
        Param::new("private_tags", Kind::Flag, "Default: false"),
        Param::new("journal", Kind::Flag, "Default: false"),
        Param::new("columns", Kind::List, "Those of the journal. Default: all"),
    ],
    run: ask::<Reporting>,
};

const DEFAULT_DAYS: i64 = 90;
/// The metrics of each chart, which is as tall as a printed page allows.
static GROUPS: [&[&Metric]; 2] = [
    &[&TOTAL_SLEEP, &HRV, &LOWEST_HR, &READINESS_SCORE],
    &[
        &SLEEP_SCORE,
        &SLEEP_EFFICIENCY,
        &TEMPERATURE,
        &BREATHS,
        &SPO2,
        &STEPS,
    ],
];

struct Reporting {
    range: Days,
    history: Days,
    with_journal: bool,
    disclosure: Disclosure,
}

impl Question for Reporting {
    fn read(answer: &mut Answer) -> Result<Self, ArgumentError> {
        let range = answer.range(DEFAULT_DAYS)?;
        let args = &answer.call.args;
        let with_journal = args.flag("journal").unwrap_or(false);
        let cycle = args.flag("cycle").unwrap_or(false);
        let disclosure = Disclosure {
            cycle,
            private_tags: args.flag("private_tags").unwrap_or(false),
            columns: if with_journal {
                journal::asked_columns(&answer.call, cycle)?
            } else {
                Vec::new()
            },
        };
        Ok(Self {
            range,
            history: reviews::history(answer, range),
            with_journal,
            disclosure,
        })
    }

    fn plan(&self) -> Plan {
        let timelines = timeline::plan(&GROUPS.concat(), self.range);
        let plan = pattern::plan(timelines, self.range).metrics(&effect::DEFAULT, self.range);
        let plan = Episodes::plan(Habits::with_covariates(plan, self.range), self.range);
        let mut plan = plan.metrics(&reviews::DEFAULT, self.history);
        if self.disclosure.cycle {
            plan = plan.phases(self.range);
        }
        plan.disclosure = Some(self.disclosure.clone());
        plan
    }

    fn answer(self, mut answer: Answer, loaded: &Loaded, job: &Job) -> Result<Reply, ToolError> {
        let Self {
            range: asked,
            history,
            with_journal,
            disclosure,
        } = self;
        let (call, metrics) = (answer.call.clone(), GROUPS.concat());
        loaded.require_any(&metrics)?;
        // Cures are for the owner, and can name this machine's folders.
        caveats::failures(&mut answer, loaded);
        caveats::zone(&mut answer, loaded, asked);
        let mut notes = answer.take_notes();
        answer.tells_of_journals = false;
        if with_journal {
            notes.extend(call.journal.faults());
        }
        let range = caveats::since_first_data(&mut answer, loaded, &metrics, asked);

        let (measured, lacking): (Vec<&Metric>, Vec<&Metric>) = metrics
            .iter()
            .partition(|metric| loaded.series(metric, range).extent(range).is_some());
        let nights = caveats::present(loaded, &[&TOTAL_SLEEP], range).len();
        let extent = format!(
            "{range}, with a main sleep on {nights} of {}.",
            counted(range.count() as usize, "night")
        );
        let mut sections = Vec::new();
        if !measured.is_empty() {
            let mut own = Answer::new(&call);
            let of_cycle = disclosure
                .cycle
                .then(|| CycleQuestion::about(asked).study(&mut own, loaded, job))
                .transpose()?;
            sections.push(review::section(loaded, job, asked, history)?);
            sections.push(episodes::section(&answer, loaded, range));
            sections.push(trends::section(
                &mut answer,
                loaded,
                job,
                &measured,
                range,
                of_cycle.as_ref().map(|found| &found.phases),
            )?);
            sections.push(sleep::section(&mut answer, loaded, range));
            sections.push(tags::section(&mut answer, loaded, job, range)?);
            sections.extend(journal::section(&answer, loaded, job, range)?);
            sections.extend(of_cycle.map(|found| cycle::section(&found, loaded)));
        }
        sections.push(coverage(answer, loaded, &lacking, range));
        let html = page::page(&call, range, &headline(loaded, range, nights), &sections);
        let contents = contents::describe(&call, loaded, &disclosure, range);
        Ok(Reply::Report(Report {
            html,
            extent,
            contents,
            notes,
            source: call.source.kind,
        }))
    }
}

fn headline(loaded: &Loaded, range: Days, nights: usize) -> String {
    let means = [&TOTAL_SLEEP, &HRV, &LOWEST_HR]
        .into_iter()
        .filter_map(|metric| {
            let values = loaded.values(metric, range);
            let own = if values.len() == nights {
                String::new()
            } else {
                format!(" ({})", counted(values.len(), "night"))
            };
            Some((
                metric.label,
                typeset(&level(metric, Spread::of(&values)?.mean)) + &own,
            ))
        });
    let verb = if nights == 1 { " was" } else { " averaged" };
    let means = means.enumerate().map(|(index, (name, mean))| {
        format!("{name}{} {mean}", if index == 0 { verb } else { "" })
    });
    let asked = counted(range.count() as usize, "night");
    let recorded = match loaded.has(&TOTAL_SLEEP) {
        true => format!("a main sleep was recorded on {nights} of {asked}"),
        false => "the source did not give the nights".to_owned(),
    };
    sentences([recorded, listed(means, "and")])
}

/// It comes last, since it tells the caveats that the other sections have noted.
fn coverage(answer: Answer, loaded: &Loaded, lacking: &[&Metric], range: Days) -> Section {
    let nights = calendar::body(loaded, &TOTAL_SLEEP, range);
    let is_missing =
        |day: &Date| *day < answer.call.clock.today() && nights.values.get(*day).is_none();
    let has_nights = nights.values.extent(range).is_some();
    let gaps = caveats::gaps(&range.iter().filter(is_missing).collect::<Vec<_>>(), range)
        .filter(|_| has_nights);
    let named = |opening: &str, is_read: bool| {
        let names = lacking
            .iter()
            .filter(|metric| loaded.has(metric) == is_read)
            .map(|metric| metric.label);
        Some(listed(names, "or"))
            .filter(|names| !names.is_empty())
            .map(|names| format!("{opening} {names}."))
    };
    let ring = loaded
        .require([(Route::Ring, &[][..])])
        .err()
        .map(|_| "Whether the ring was changed is not known.".to_owned());
    let partial = Some(chart::partial_days(loaded, &GROUPS.concat(), range))
        .filter(|words| !words.is_empty());
    let own = [
        gaps,
        partial,
        named("These days have no complete value of", true),
        named("The source did not give", false),
        ring,
    ];
    let (qualifiers, notes) = answer.caveats();
    let body = html! {
        ul { @for line in own.into_iter().flatten().chain(qualifiers).chain(notes) { li { (page::dated(&line)) } } }
        @if has_nights {
            (page::figure(&answer.call, Body::Calendar(nights), "Total sleep on each night, dated by the morning."))
        }
    };
    Section {
        title: "Coverage",
        summary: Vec::new(),
        body,
    }
}
