//! `render_chart`: the table of kinds, and what every chart and caption has in common.

mod breakdown;
pub mod calendar;
mod curve;
mod effect;
mod forms;
mod night;
pub mod schedule;
pub mod timeline;

use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::ops::RangeInclusive;
use std::sync::Arc;

use futures::future::BoxFuture;
use oura_analysis::{Metric, Partial, Spread};
use oura_chart::{Body, Chart, can_draw};
use oura_core::Days;
use oura_core::phrases::{counted, listed};
use oura_source::SourceKind;
use oura_source::compute::Job;

use crate::call::Call;
use crate::insights::adjusting::{ADJUST, Adjust};
use crate::insights::answer::Answer;
use crate::insights::arguments::{self, END_OR_EXPORT, start_date};
use crate::insights::caveats;
use crate::insights::load::{Loaded, Plan};
use crate::insights::metrics::without_a_mean;
use crate::insights::question::{Question, ask};
use crate::reply::Reply;
use crate::request::{self, ArgumentError, Param};
use crate::text::wording::{self, capital, level, noun};
use crate::{Tool, ToolError};

/// More panels than this are too small to read in one picture.
const MOST_METRICS: usize = 8;
const NO_DATA: Body = Body::Blank("No data for these days");

pub static TOOL: Tool = Tool {
    name: "render_chart",
    title: "Chart",
    description: "A picture of Oura data, and a caption with its figures to pass on. Each kind takes only its own arguments:\n\
        timeline(metrics, since?): by day, with the usual range and tags\n\
        night(date): stages, pulse and HRV\n\
        calendar(metrics: one): heat map\n\
        schedule: bedtimes and naps\n\
        effect, dose or lag(factor or days, metrics?, adjust?): as analyze_effect\n\
        scatter(metrics: the factor, then the outcome)\n\
        curve(date? or factor?): as analyze_nights\n\
        All but night take start_date and end_date.",
    params: &[
        Param::new(
            "kind",
            request::Kind::Choice(kinds),
            "One of timeline, night, calendar, schedule, effect, scatter, curve, dose, lag",
        )
        .required(),
        Param::new(
            "metrics",
            request::Kind::List,
            "As in get_metrics; at most 8",
        ),
        Param::new(
            "date",
            request::Kind::Text,
            "The morning the night ended. Default: today",
        ),
        Param::new("factor", request::Kind::Text, "As in analyze_effect"),
        Param::new("days", request::Kind::List, "As in analyze_effect"),
        ADJUST,
        Param::new("since", request::Kind::Text, "As in analyze_effect"),
        start_date(
            "YYYY-MM-DD or like -3y. Default: 90 days for timeline and curve, 28 for schedule, else a year",
        ),
        END_OR_EXPORT,
    ],
    run: |call| (kind(call).run)(call),
};

struct Kind {
    name: &'static str,
    /// Beside `kind`.
    takes: &'static [&'static str],
    run: for<'a> fn(&'a Arc<Call>) -> BoxFuture<'a, Result<Reply, ToolError>>,
}

const METRICS_AND_RANGE: &[&str] = &["metrics", "start_date", "end_date"];
const OF_A_FACTOR: &[&str] = &[
    "factor",
    "days",
    "metrics",
    "adjust",
    "start_date",
    "end_date",
];

static KINDS: [Kind; 9] = [
    Kind {
        name: "timeline",
        takes: &["metrics", "since", "start_date", "end_date"],
        run: ask::<Drawn<timeline::TimelineChart>>,
    },
    Kind {
        name: "night",
        takes: &["date"],
        run: ask::<Drawn<night::NightChart>>,
    },
    Kind {
        name: "calendar",
        takes: METRICS_AND_RANGE,
        run: ask::<Drawn<calendar::CalendarChart>>,
    },
    Kind {
        name: "schedule",
        takes: &["start_date", "end_date"],
        run: ask::<Drawn<schedule::ScheduleChart>>,
    },
    Kind {
        name: "effect",
        takes: OF_A_FACTOR,
        run: ask::<Drawn<effect::EffectChart>>,
    },
    Kind {
        name: "scatter",
        takes: &["metrics", "adjust", "start_date", "end_date"],
        run: ask::<Drawn<effect::ScatterChart>>,
    },
    Kind {
        name: "curve",
        takes: &["date", "factor", "start_date", "end_date"],
        run: ask::<Drawn<curve::CurveChart>>,
    },
    Kind {
        name: "dose",
        takes: OF_A_FACTOR,
        run: ask::<Drawn<breakdown::DoseChart>>,
    },
    Kind {
        name: "lag",
        takes: OF_A_FACTOR,
        run: ask::<Drawn<breakdown::LagChart>>,
    },
];

/// A kind of chart. It is a `Question` whose last step gives a figure.
trait ChartQuestion: Sized + Send + 'static {
    fn read(answer: &mut Answer) -> Result<Self, ArgumentError>;

    fn plan(&self) -> Plan;

    fn figure(self, answer: &mut Answer, loaded: &Loaded, job: &Job) -> Result<Figure, ToolError>;
}

struct Drawn<C>(C);

impl<C: ChartQuestion> Question for Drawn<C> {
    fn read(answer: &mut Answer) -> Result<Self, ArgumentError> {
        let takes = kind(&answer.call).takes;
        let args = &answer.call.args;
        // Some clients fill every argument that they do not mean with "none".
        let is_unmeant =
            |name: &str| name == ADJUST.name && matches!(Adjust::read(args), Ok(Adjust::None));
        let strays = args
            .names()
            .filter(|name| *name != "kind" && !takes.contains(name) && !is_unmeant(name));
        let strays = listed(strays.map(|name| format!("`{name}`")), "or");
        if !strays.is_empty() {
            return Err(misuse(&answer.call, &format!("does not take {strays}")));
        }
        C::read(answer).map(Self)
    }

    fn plan(&self) -> Plan {
        self.0.plan()
    }

    fn answer(self, mut answer: Answer, loaded: &Loaded, job: &Job) -> Result<Reply, ToolError> {
        let mut figure = self.0.figure(&mut answer, loaded, job)?;
        let columns = loaded.columns_used();
        figure.names.extend(
            columns
                .iter()
                .map(|column| column.metric.label.trim_matches('"').to_owned()),
        );
        let named = columns.iter().map(|column| column.metric.label);
        let told = format!("{} {}", figure.title, figure.figures.join(" ")).to_lowercase();
        let drawn = Vec::from_iter(named.filter(|label| told.contains(&label.to_lowercase())));
        if !drawn.is_empty() {
            figure.footnote = words([
                figure.footnote,
                format!("From the wearer's journal: {}.", listed(drawn, "and")),
            ]);
        }
        let source = answer.call.source.kind;
        let (chart, caption) = with_words(answer, figure);
        job.checkpoint()?;
        Ok(Reply::Picture(forms::picture(&chart, caption, source)?))
    }
}

/// What one kind has to show and to say.
struct Figure {
    title: String,
    /// It follows the dates under the title.
    finding: String,
    body: Body,
    /// How to read the picture.
    method: String,
    /// What else the picture must say, which the caption has among its figures.
    footnote: String,
    /// The figures, in sentences for the caption.
    figures: Vec<String>,
    /// The wearer's own texts that are in the picture.
    names: Vec<String>,
}

impl Figure {
    fn blank(title: String, body: Body, figures: String) -> Self {
        let (finding, method, footnote, names) = Default::default();
        Self {
            title,
            finding,
            body,
            method,
            footnote,
            figures: vec![figures],
            names,
        }
    }
}

fn kinds() -> Vec<String> {
    KINDS.iter().map(|kind| kind.name.to_owned()).collect()
}

fn kind(call: &Call) -> &'static Kind {
    // The argument was checked against `kinds`.
    KINDS
        .iter()
        .find(|kind| call.args.text("kind") == Some(kind.name))
        .unwrap_or(&KINDS[0])
}

/// `fault`, and what the kind takes.
fn misuse(call: &Call, fault: &str) -> ArgumentError {
    let Kind { name, takes, .. } = kind(call);
    ArgumentError(format!(
        "kind={name} {fault}. Its arguments are: {}.",
        takes.join(", ")
    ))
}

/// Notes what is missing, and gives the days to draw: `range`, less any before the wearer's data
/// begins.
fn drawn_days(answer: &mut Answer, loaded: &Loaded, metrics: &[&Metric], range: Days) -> Days {
    let days = caveats::coverage(answer, loaded, metrics, range).days;
    answer.days = Some(days);
    days
}

/// So many `metrics`, which `wanted` puts in words.
fn metrics(
    call: &Call,
    default: &[&'static Metric],
    count: RangeInclusive<usize>,
    wanted: &str,
) -> Result<Vec<&'static Metric>, ArgumentError> {
    let metrics = arguments::metrics(call, default)?;
    match metrics.len() {
        given if count.contains(&given) => Ok(metrics),
        given if given > MOST_METRICS && *count.end() == MOST_METRICS => Err(misuse(
            call,
            &format!("draws at most {MOST_METRICS} `metrics`, not {given}: make several charts"),
        )),
        _ => Err(misuse(call, &format!("needs {wanted}"))),
    }
}

/// The whole chart, and its caption.
fn with_words(mut answer: Answer, figure: Figure) -> (Chart, String) {
    let Figure {
        title,
        finding,
        body,
        method,
        footnote,
        figures,
        names,
    } = figure;
    let call = answer.call.clone();
    let stand_ins = stand_ins(names, &mut answer);
    let (days, (qualifiers, notes)) = (answer.days.unwrap_or(Days::ALL), answer.caveats());
    let zone = if answer.uses_zone {
        format!(" ({})", call.clock.zone_name())
    } else {
        String::new()
    };
    let opening = words([format!("Chart: {title}, {days}{zone}."), method.clone()]);
    let notes = (!notes.is_empty()).then(|| format!("Notes: {}", notes.join(" ")));
    let lines = [opening]
        .into_iter()
        .chain(figures)
        .chain([words(qualifiers.clone())])
        .chain(notes);
    let caption = lines
        .filter(|line| !line.is_empty())
        .collect::<Vec<_>>()
        .join("\n");

    let dates = wording::span(days);
    let subtitle = if finding.is_empty() {
        dates
    } else {
        format!("{dates}. {finding}")
    };
    let chart = Chart {
        warning: warning(call.source.kind).to_owned(),
        description: words([
            warning(call.source.kind).to_owned(),
            format!("{title}. {subtitle}"),
        ]),
        footnote: words(
            [method, footnote]
                .into_iter()
                .chain(qualifiers)
                .chain([credit(call.source.kind).to_owned()]),
        ),
        title,
        subtitle,
        body,
        stand_ins,
    };
    (chart, caption)
}

/// Those that are not empty, with spaces between.
fn words(texts: impl IntoIterator<Item = String>) -> String {
    texts
        .into_iter()
        .filter(|text| !text.is_empty())
        .collect::<Vec<_>>()
        .join(" ")
}

/// Empty for the wearer's own data.
pub fn warning(source: SourceKind) -> &'static str {
    match source {
        SourceKind::Demo => "Demo data: an invented wearer",
        SourceKind::Sandbox => "Sandbox data: made-up values",
        SourceKind::Api | SourceKind::Export => "",
    }
}

pub fn credit(source: SourceKind) -> &'static str {
    match source {
        SourceKind::Api => "Source: Oura ring.",
        SourceKind::Export => "Source: Oura ring, from the wearer's export.",
        SourceKind::Sandbox => "Source: Oura's sandbox.",
        SourceKind::Demo => "Source: the built-in demo.",
    }
}

/// What the PNG shows for each name that its font cannot draw: the name without its emoji, or else
/// a number that a note explains.
fn stand_ins(mut names: Vec<String>, answer: &mut Answer) -> Vec<(String, String)> {
    let mut seen = BTreeSet::new();
    names.retain(|name| !name.chars().all(can_draw) && seen.insert(name.clone()));
    let journal = answer.call.journal.clone();
    let mut number = 0;
    let stand_in = |name: String| {
        let kept: String = name.chars().filter(|each| can_draw(*each)).collect();
        let is_readable = kept.contains(char::is_alphanumeric)
            && !name.contains(|each: char| each.is_alphanumeric() && !can_draw(each));
        if is_readable {
            return (name, kept.trim().to_owned());
        }
        number += 1;
        let is_a_column = journal
            .columns
            .iter()
            .any(|column| column.metric.label.trim_matches('"') == name);
        let stand_in = format!("{} {number}", if is_a_column { "column" } else { "tag" });
        answer.note(format!(
            "The PNG's font cannot draw {}, and calls it {stand_in}.",
            wording::tag(&name)
        ));
        (name, stand_in)
    };
    let mut stand_ins: Vec<(String, String)> = names.into_iter().map(stand_in).collect();
    // One name may be part of another.
    stand_ins.sort_by_key(|(name, _)| Reverse(name.len()));
    stand_ins
}

/// "HRV: mean 48.2 ms over 88 nights, from 31 ms (2026-10-03) to 70 ms (2026-11-20)."
fn describe(loaded: &Loaded, metric: &Metric, range: Days) -> String {
    let series = loaded.series(metric, range);
    let (name, values) = (capital(metric.label), series.values(range));
    let Some(Spread { mean, min, max, .. }) = Spread::of(&values) else {
        return format!("{name}: {}.", lack(loaded, metric));
    };
    let [low, high] = [min, max].map(|end| {
        let day = series
            .points(range)
            .rfind(|(_, value)| *value == end)
            .map_or(range.last, |(day, _)| day);
        format!("{} ({day})", level(metric, end))
    });
    match values.len() {
        _ if metric.is_event() => format!("{name}: {}.", wording::yes_on(metric, &values)),
        1 => format!("{name}: one value, {low}."),
        count if metric.is_scattered(&values) => {
            format!(
                "{}, over {}.",
                capital(&without_a_mean(metric, &values)),
                counted(count, noun(metric))
            )
        }
        count => {
            format!(
                "{name}: mean {} over {}, from {low} to {high}.",
                level(metric, mean),
                counted(count, noun(metric))
            )
        }
    }
}

/// Why a value is missing.
fn lack(loaded: &Loaded, metric: &Metric) -> &'static str {
    loaded.lack(metric.needs()).unwrap_or("no data")
}

/// A day's value for a readout, or why none is drawn.
fn reading(loaded: &Loaded, metric: &Metric, day: jiff::civil::Date) -> String {
    let Some(reading) = loaded.reading(metric, day) else {
        return lack(loaded, metric).to_owned();
    };
    let doubt = match reading.partial {
        None => "",
        Some(Partial::Unfinished) => " so far, and not drawn",
        Some(Partial::Unworn) => " with the ring mostly off, and not drawn",
        Some(Partial::NoNight) => " without a night, and not drawn",
    };
    format!("{}{doubt}", wording::level_of_a_day(metric, reading.value))
}

/// A sentence, if the ring recorded only part of some day, which then looks like a missing one.
pub fn partial_days(loaded: &Loaded, metrics: &[&Metric], range: Days) -> String {
    let kinds = [Partial::Unfinished, Partial::Unworn, Partial::NoNight];
    let has_any = kinds
        .into_iter()
        .any(|kind| !caveats::partly(loaded, metrics, range, kind).is_empty());
    if has_any {
        "Unfinished or partly recorded days count as no data."
    } else {
        ""
    }
    .to_owned()
}
