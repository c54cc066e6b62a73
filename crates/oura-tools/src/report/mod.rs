//! The report: what is read for it, and its sections in order. Each tells the study of a tool.

mod brief;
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
use oura_analysis::{FreeDays, Grouping, Metric};
use oura_chart::Body;
use oura_core::Days;
use oura_core::phrases::counted;
use oura_source::compute::Job;
use oura_study::{
    BriefQuestion, Caveat, CycleQuestion, DiaryQuestion, Disclosure, EpisodesQuestion, Loaded,
    PatternQuestion, Plan, Question, ReviewQuestion, ScheduleQuestion, Statistic, Survey,
    TableQuestion, TableStudy, TrendQuestion,
};
use oura_words::caveats::as_notes;
use oura_words::table::Rows;
use oura_words::{Calendar, Form, Telling, Told};

use crate::chart::calendar::heat_map;
use crate::chart::timeline;
use crate::insights::arguments::{END_OR_EXPORT, start_date};
use crate::insights::ask::{plan_of, respond};
use crate::insights::request::Request;
use crate::reply::{Reply, Report};
use crate::request::{ArgumentError, Kind, Param};
use crate::tool::{Tool, ToolError};
use page::Section;

/// What the `report` command runs. It is in no toolset, since a page is too long for a chat.
pub static TOOL: Tool = Tool {
    name: "report",
    title: "Report",
    description: "One self-contained HTML page.",
    params: &[
        start_date("Default: 90 days"),
        END_OR_EXPORT,
        Param::new("metrics", Kind::List, "Default: those that moved"),
        Param::new("since", Kind::Text, "The date on which something began"),
        Param::new("diary", Kind::Flag, "Default: false"),
        Param::new("cycle", Kind::Flag, "Default: false"),
        Param::new("private_tags", Kind::Flag, "Default: false"),
        Param::new("journal", Kind::Flag, "Default: false"),
        Param::new("columns", Kind::List, "Those of the journal. Default: all"),
    ],
    run: |call| respond(call, read, plan, finish),
};

/// The metrics whose trends are shown, unless some are asked for.
static USUAL: [&Metric; 10] = [
    &TOTAL_SLEEP,
    &HRV,
    &LOWEST_HR,
    &SLEEP_EFFICIENCY,
    &SLEEP_SCORE,
    &READINESS_SCORE,
    &TEMPERATURE,
    &BREATHS,
    &SPO2,
    &STEPS,
];
const MOST_DIARY_ENTRIES: usize = 6;

struct Reporting {
    range: Days,
    brief: BriefQuestion,
    diary: Option<DiaryQuestion>,
    /// The values of the ring's metrics that the page may draw.
    table: TableQuestion,
    /// Of every metric that the brief may show.
    review: ReviewQuestion,
    pattern: PatternQuestion,
    cycle: Option<CycleQuestion>,
    with_journal: bool,
    disclosure: Disclosure,
}

/// What each section is written from.
#[derive(Clone, Copy)]
struct Sources<'a> {
    request: &'a Request,
    loaded: &'a Loaded,
    job: &'a Job,
}

impl Sources<'_> {
    fn study<Q: Question>(&self, question: &Q) -> Result<Q::Study, ToolError> {
        self.request.study(question, self.loaded, self.job)
    }

    fn calendar(&self) -> Calendar {
        self.request.calendar()
    }

    fn tell(&self, told: &Told) -> Telling {
        told.tell(Form::Report, self.calendar())
    }
}

fn read(request: &mut Request) -> Result<Reporting, ArgumentError> {
    let brief = crate::chart::brief::read(request)?;
    let range = brief.range;
    let call = &request.call;
    let with_cycle = call.args.flag("cycle").unwrap_or(false);
    let (mut columns, of_the_ring): (Vec<&Metric>, Vec<_>) = brief
        .metrics
        .iter()
        .flatten()
        .partition(|metric| metric.is_supplied());
    if call.args.flag("journal").unwrap_or(false) {
        let named = journal::asked_columns(call, with_cycle)?;
        columns.extend(Vec::from_iter(
            named.into_iter().filter(|column| !columns.contains(column)),
        ));
    }
    let with_journal = call.args.flag("journal").unwrap_or(false) || !columns.is_empty();
    let diary = call.args.flag("diary").unwrap_or(false).then(|| {
        let range = Days::ending(range.last, DiaryQuestion::USUAL_DAYS).overlap(range);
        let named = call.journal.only(|column| columns.contains(&column.metric));
        let entries = named
            .fullest(range.widened(1, 0), MOST_DIARY_ENTRIES)
            .iter()
            .map(|column| column.metric)
            .collect();
        DiaryQuestion { range, entries }
    });
    Ok(Reporting {
        range,
        table: TableQuestion {
            metrics: if of_the_ring.is_empty() {
                USUAL.into()
            } else {
                of_the_ring
            },
            range,
            statistic: Statistic::Mean,
        },
        review: ReviewQuestion::new(&call.access(), brief.trends().metrics, Vec::new(), range),
        brief,
        diary,
        pattern: PatternQuestion {
            times: ScheduleQuestion {
                range,
                free: FreeDays::default(),
            },
            need_hours: None,
        },
        cycle: with_cycle.then(|| CycleQuestion {
            metrics: CycleQuestion::default_metrics(),
            range,
        }),
        with_journal,
        disclosure: Disclosure {
            cycle: with_cycle,
            private_tags: call.args.flag("private_tags").unwrap_or(false),
            columns,
        },
    })
}

fn plan(asked: &Reporting) -> Plan {
    let range = asked.range;
    let mut plan = timeline::add_to(
        asked.brief.add_to(plan_of(&asked.review)),
        &TrendQuestion {
            metrics: asked.table.metrics.clone(),
            range,
        },
    );
    for symptom in asked
        .disclosure
        .columns
        .iter()
        .filter(|column| column.is_outcome)
    {
        plan = journal::screen(symptom, range).add_to(plan);
    }
    if let Some(diary) = &asked.diary {
        plan = diary.add_to(plan);
    }
    plan = Survey::add_to(
        EpisodesQuestion { range }.add_to(asked.pattern.add_to(plan)),
        range,
    );
    if let Some(cycle) = &asked.cycle {
        plan = cycle.add_to(plan);
    }
    plan.disclosure = Some(asked.disclosure.clone());
    plan
}

fn finish(
    request: &Request,
    asked: &Reporting,
    loaded: &Loaded,
    job: &Job,
) -> Result<Reply, ToolError> {
    let call = &request.call;
    let sources = Sources {
        request,
        loaded,
        job,
    };
    let table = sources.study(&asked.table)?;
    let range = table.nights.days;
    let measured = table
        .columns
        .iter()
        .filter(|column| column.series.extent(range).is_some());
    let measured = Vec::from_iter(measured.map(|column| column.metric));
    let brief = sources.study(&asked.brief)?;
    let cycle = asked
        .cycle
        .as_ref()
        .filter(|_| !measured.is_empty())
        .map(|cycle| sources.study(cycle))
        .transpose()?;
    let phases = cycle.as_ref().map(|cycle| &cycle.phases);
    let first_page = brief::first_page(sources, &brief, phases);

    let mut sections = Vec::new();
    if let Some(diary) = &asked.diary {
        sections.push(brief::diary_section(sources, diary)?);
    }
    if !measured.is_empty() {
        if asked.brief.since.is_none() {
            let shown = brief.shown.iter().map(|each| each.metric).collect();
            sections.extend(review::section(
                sources,
                &ReviewQuestion::new(&call.access(), shown, Vec::new(), asked.range),
            )?);
        }
        if loaded.has(&HRV) {
            sections.extend(episodes::section(
                sources,
                &sources.study(&EpisodesQuestion { range })?,
            ));
        }
        sections.push(trends::section(sources, measured, range, phases)?);
        sections.extend(sleep::section(sources, &asked.pattern)?);
        sections.extend(tags::section(sources, range)?);
    }
    sections.extend(journal::section(sources, range)?);
    sections.extend(cycle.map(|cycle| cycle::section(sources, &cycle)));
    let rows = Rows {
        by: Grouping::Day,
        is_coarsened: false,
        next: None,
    };
    let told = request.with_its_caveats(oura_words::table::told(&table, rows, sources.calendar()));
    sections.extend(coverage(sources, &table, &told));
    let nights = loaded.values(&TOTAL_SLEEP, range).len();
    Ok(Reply::Report(Report {
        html: page::page(call, range, first_page, &sections),
        extent: format!(
            "{range}, with a main sleep on {nights} of {}.",
            counted(range.count() as usize, "night")
        ),
        contents: contents::describe(call, loaded, &asked.disclosure, range),
        notes: cures(&told, asked.with_journal, call.clock.today()),
        source: call.source.kind,
    }))
}

/// What the owner can mend. It is not for the page, as it can name this machine's folders.
fn cures(told: &Told, with_journal: bool, today: Date) -> Vec<String> {
    let mendable = told.caveats().iter().filter(|caveat| match caveat {
        Caveat::NotExported(_)
        | Caveat::Unread { .. }
        | Caveat::RingUnchecked(_)
        | Caveat::ZoneDisagrees { .. } => true,
        Caveat::JournalFault(_) => with_journal,
        _ => false,
    });
    as_notes(mendable.cloned(), today)
}

/// Nothing, if the data is whole.
fn coverage(sources: Sources, table: &TableStudy, told: &Told) -> Option<Section> {
    let range = table.nights.days;
    let nights = heat_map(sources.loaded, &TOTAL_SLEEP, range);
    let lines = told.all_caveats(sources.calendar());
    let body = html! {
        ul { @for line in &lines { li { (line) } } }
        @if nights.values.extent(range).is_some() {
            (page::figure(&sources.request.call, Body::Calendar(nights), "Total sleep on each night, dated by the morning."))
        }
    };
    (!lines.is_empty()).then_some(Section {
        title: "Coverage",
        answer: String::new(),
        body,
    })
}
