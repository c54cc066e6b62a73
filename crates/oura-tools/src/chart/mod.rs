//! `render_chart`: the table of kinds, and what every chart and caption has in common.

mod breakdown;
pub mod brief;
pub mod calendar;
mod curve;
pub mod diary;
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
use oura_analysis::Metric;
use oura_chart::{Body, Chart, can_draw};
use oura_core::Days;
use oura_core::phrases::listed;
use oura_study::{Adjust, Loaded, Question};
use oura_words::charts::{self, ChartWords};
use oura_words::measures::short_span;
use oura_words::prose::joined;
use oura_words::{Calendar, Form};

use crate::call::Call;
use crate::insights::arguments::{self, END_OR_EXPORT, start_date};
use crate::insights::ask::{plan_of, respond};
use crate::insights::request::Request;
use crate::reply::Reply;
use crate::request::{ArgumentError, Kind, Param};
use crate::tool::{Tool, ToolError};

/// More panels than this are too small to read in one picture.
const MOST_METRICS: usize = 8;
const NO_DATA: Body = Body::Blank(charts::NO_DATA);

pub static TOOL: Tool = Tool {
    name: "render_chart",
    title: "Chart",
    description: "A picture of Oura data, with a caption. Each kind takes only its own arguments:\n\
        timeline(metrics, since?)\n\
        night(date): stages and pulse\n\
        calendar(metrics: one): heat map\n\
        schedule: bedtimes and naps\n\
        effect, dose, lag or around: as analyze_effect\n\
        scatter(metrics: factor, outcome)\n\
        curve: as analyze_nights\n\
        brief(metrics?, since?): a page for a doctor\n\
        diary(metrics?): sleep diary\n\
        All but night take start_date and end_date.",
    params: &[
        Param::new(
            "kind",
            Kind::Choice(|| KINDS.iter().map(|kind| kind.name.to_owned()).collect()),
            "See above",
        )
        .required(),
        Param::new("metrics", Kind::List, "At most 8"),
        Param::new("date", Kind::Text, "The morning. Default: today"),
        Param::new("factor", Kind::Text, "As in analyze_effect"),
        Param::new("days", Kind::List, "Likewise"),
        Param::new("adjust", Kind::List, "Likewise").taking_none(),
        Param::new("lag", Kind::Whole { min: 1, max: 3 }, "Likewise"),
        Param::new("since", Kind::Text, "Likewise"),
        start_date("Default: by kind"),
        END_OR_EXPORT,
    ],
    run: |call| match refuse_strays(call) {
        Ok(()) => (kind(call).run)(call),
        Err(error) => Box::pin(async { Err(error.into()) }),
    },
};

struct ChartKind {
    name: &'static str,
    /// Beside `kind`.
    takes: &'static [&'static str],
    run: for<'a> fn(&'a Arc<Call>) -> BoxFuture<'a, Result<Reply, ToolError>>,
}

const OF_A_FACTOR: &[&str] = &[
    "factor",
    "days",
    "metrics",
    "adjust",
    "start_date",
    "end_date",
];

const AT_A_LAG: &[&str] = &[
    "factor",
    "days",
    "metrics",
    "lag",
    "adjust",
    "start_date",
    "end_date",
];

static KINDS: [ChartKind; 12] = [
    ChartKind {
        name: "timeline",
        takes: &["metrics", "since", "start_date", "end_date"],
        run: |call| draw(call, timeline::read, timeline::figure),
    },
    ChartKind {
        name: "night",
        takes: &["date"],
        run: |call| draw(call, night::read, night::figure),
    },
    ChartKind {
        name: "calendar",
        takes: &["metrics", "start_date", "end_date"],
        run: |call| draw(call, calendar::read, calendar::figure),
    },
    ChartKind {
        name: "schedule",
        takes: &["start_date", "end_date"],
        run: |call| draw(call, schedule::read, schedule::figure),
    },
    ChartKind {
        name: "effect",
        takes: AT_A_LAG,
        run: |call| draw(call, effect::read, effect::figure),
    },
    ChartKind {
        name: "scatter",
        takes: &["metrics", "adjust", "start_date", "end_date"],
        run: |call| draw(call, effect::read_scatter, effect::scatter),
    },
    ChartKind {
        name: "curve",
        takes: &["date", "factor", "start_date", "end_date"],
        run: |call| draw(call, crate::insights::nights::read, curve::figure),
    },
    ChartKind {
        name: "dose",
        takes: AT_A_LAG,
        run: |call| draw(call, breakdown::read_dose, breakdown::dose),
    },
    ChartKind {
        name: "lag",
        takes: OF_A_FACTOR,
        run: |call| draw(call, breakdown::read_lags, breakdown::lags),
    },
    ChartKind {
        name: "around",
        takes: OF_A_FACTOR,
        run: |call| draw(call, breakdown::read_around, breakdown::around),
    },
    ChartKind {
        name: "brief",
        takes: &["metrics", "since", "start_date", "end_date"],
        run: |call| draw(call, brief::read_pictured, brief::figure),
    },
    ChartKind {
        name: "diary",
        takes: &["metrics", "start_date", "end_date"],
        run: |call| draw(call, diary::read, diary::figure),
    },
];

/// What one kind has to show and to say.
struct Figure {
    words: ChartWords,
    body: Body,
    /// The days that are drawn.
    days: Days,
    /// The owner's own texts that are in the picture.
    names: Vec<String>,
}

/// The `run` of a kind, which draws the study of one question.
fn draw<Q: Question + Send + 'static>(
    call: &Arc<Call>,
    read: fn(&mut Request) -> Result<Q, ArgumentError>,
    figure: fn(&Q::Study, &Loaded, Calendar) -> Figure,
) -> BoxFuture<'_, Result<Reply, ToolError>> {
    respond(
        call,
        read,
        plan_of,
        move |request, question, loaded, job| {
            let study = request.study(question, loaded, job)?;
            job.checkpoint()?;
            let (chart, caption) =
                with_words(request, loaded, figure(&study, loaded, request.calendar()));
            job.checkpoint()?;
            Ok(Reply::Picture(forms::picture(
                &chart,
                caption,
                request.call.source.kind,
            )?))
        },
    )
}

fn kind(call: &Call) -> &'static ChartKind {
    // The argument was checked against these names.
    KINDS
        .iter()
        .find(|kind| call.args.text("kind") == Some(kind.name))
        .unwrap_or(&KINDS[0])
}

fn refuse_strays(call: &Call) -> Result<(), ArgumentError> {
    // Some clients fill every argument that they do not mean with "none".
    let is_adjust_unmeant = matches!(arguments::adjust(&call.args), Ok(Adjust::None));
    let strays = call.args.names().filter(|name| {
        *name != "kind"
            && !kind(call).takes.contains(name)
            && !(*name == "adjust" && is_adjust_unmeant)
    });
    match listed(strays.map(|name| format!("`{name}`")), "or") {
        none if none.is_empty() => Ok(()),
        strays => Err(misuse(call, &format!("does not take {strays}"))),
    }
}

/// `fault`, and what the kind takes.
fn misuse(call: &Call, fault: &str) -> ArgumentError {
    let ChartKind { name, takes, .. } = kind(call);
    ArgumentError(format!(
        "kind={name} {fault}. Its arguments are: {}.",
        takes.join(", ")
    ))
}

/// So many `metrics`, which `wanted` puts in words.
fn read_metrics(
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
fn with_words(
    request: &Request,
    loaded: &Loaded,
    Figure {
        mut words,
        body,
        days,
        mut names,
    }: Figure,
) -> (Chart, String) {
    let source = request.call.source.kind;
    let calendar = request.calendar();
    let column_names = Vec::from_iter(
        loaded
            .columns_used()
            .iter()
            .map(|column| column.metric.label.trim_matches('"').to_owned()),
    );
    names.extend(column_names.iter().cloned());
    let stand_ins = stand_ins(names, &column_names);
    for (name, stand_in) in stand_ins.iter().filter(|(name, _)| !is_readable(name)) {
        words = words.with_stand_in(name, stand_in);
    }
    words.told = request.with_its_caveats(words.told);
    let telling = words.told.tell(Form::Shown, calendar);
    let zone = request.uses_zone.then(|| request.call.clock.zone_name());
    let labels = Vec::from_iter(
        loaded
            .columns_used()
            .iter()
            .map(|column| column.metric.label),
    );
    let subtitle = format!("{}. {}", short_span(days), telling.headline);
    let chart = Chart {
        warning: charts::warning(source).to_owned(),
        description: joined([
            charts::warning(source),
            &format!("{}. {subtitle}", words.title),
        ]),
        footnote: words.footnote(&labels, source, calendar),
        title: words.title.clone(),
        subtitle: match body {
            // It opens with its finding itself.
            Body::Brief(..) => short_span(days),
            _ => subtitle,
        },
        body,
        stand_ins,
    };
    (chart, words.caption(&telling, days, zone.as_deref()))
}

/// Whether a name still reads as itself without the characters that the PNG's font lacks.
fn is_readable(name: &str) -> bool {
    let mut letters = name
        .chars()
        .filter(|each| each.is_alphanumeric())
        .peekable();
    letters.peek().is_some() && letters.all(can_draw)
}

/// What the PNG shows for each name that its font cannot draw: the name without its emoji, or else
/// a number that a note explains.
fn stand_ins(mut names: Vec<String>, column_names: &[String]) -> Vec<(String, String)> {
    let mut seen = BTreeSet::new();
    names.retain(|name| !name.chars().all(can_draw) && seen.insert(name.clone()));
    let mut stand_ins = Vec::new();
    let mut number = 0;
    for name in names {
        let stand_in = if is_readable(&name) {
            String::from_iter(name.chars().filter(|each| can_draw(*each)))
                .trim()
                .to_owned()
        } else {
            number += 1;
            format!(
                "{} {number}",
                if column_names.contains(&name) {
                    "column"
                } else {
                    "tag"
                }
            )
        };
        stand_ins.push((name, stand_in));
    }
    // One name may be part of another.
    stand_ins.sort_by_key(|(name, _)| Reverse(name.len()));
    stand_ins
}
