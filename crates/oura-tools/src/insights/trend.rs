//! `analyze_trend`: how each metric moved over a range, and the days on which it shifted.

use jiff::civil::Date;
use oura_study::{MetricTrend, TrendQuestion, TrendStudy};
use oura_words::measures::between;
use serde::Serialize;
use serde_json::Value;

use super::arguments::{END_OR_EXPORT, YEAR_BACK};
use super::ask::ask;
use super::findings::{self, NightCounts, cell, rounded};
use super::request::Request;
use crate::reply::{Body, DateRange, Finding, InTerminal, Insight, Named};
use crate::request::{ArgumentError, Kind, Param};
use crate::tool::Tool;

pub static TOOL: Tool = Tool {
    name: "analyze_trend",
    title: "Trend",
    description: "\"Has my HRV improved?\" How Oura metrics moved over months or years, and the dates of lasting shifts.",
    params: &[
        Param::new("metrics", Kind::List, "As in get_metrics").required(),
        YEAR_BACK,
        END_OR_EXPORT,
    ],
    run: |call| ask(call, read, reply),
};

#[derive(Serialize)]
struct TrendFields {
    first_mean: Value,
    last_mean: Value,
    change: Value,
    change_interval: Option<[Value; 2]>,
    /// The fitted value on the first day and on the last.
    #[serde(skip_serializing_if = "Option::is_none")]
    line: Option<Named<Value>>,
    change_points: Vec<Shift>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    spells: Vec<Spell>,
}

#[derive(Serialize)]
struct Shift {
    date: Date,
    before: Value,
    after: Value,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    at_ring_or_algorithm_change: bool,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    edge_of_spell: bool,
}

#[derive(Serialize)]
struct Spell {
    #[serde(flatten)]
    days: DateRange,
    mean: Value,
    usual: Value,
}

fn read(request: &mut Request) -> Result<TrendQuestion, ArgumentError> {
    Ok(TrendQuestion {
        metrics: request.metrics(&[])?,
        range: request.range(365)?,
    })
}

fn reply(request: &Request, _: &TrendQuestion, study: &TrendStudy) -> Insight {
    let described = study.metrics.iter().map(|each| describe(study, each));
    let told = oura_words::trend::told(study, request.calendar());
    request.reply(
        told,
        &NightCounts::from(study.nights),
        Body::findings(study.tested, described.collect()),
    )
}

fn describe(study: &TrendStudy, each: &MetricTrend) -> Finding {
    let MetricTrend {
        metric,
        trend,
        spells,
        ..
    } = each;
    let round = |value: f64| rounded(metric, Some(value));
    let shifts = trend.change_points.iter().map(|point| Shift {
        date: point.date,
        before: round(point.before),
        after: round(point.after),
        at_ring_or_algorithm_change: study.is_at_equipment_change(point),
        edge_of_spell: each.is_of_spell(point),
    });
    let spells = spells.iter().map(|spell| Spell {
        days: spell.days.into(),
        mean: round(spell.mean),
        usual: round(spell.usual),
    });
    let line = trend.line.filter(|_| !trend.overshoots);
    let fields = TrendFields {
        first_mean: rounded(metric, trend.fifths.map(|fifths| fifths.first_mean)),
        last_mean: rounded(metric, trend.fifths.map(|fifths| fifths.last_mean)),
        change: rounded(metric, trend.change().map(|change| change.value)),
        change_interval: trend.change().map(|change| change.interval.map(round)),
        line: line.map(|ends| {
            ends.into_iter()
                .map(|(day, value)| (day, round(value)))
                .collect()
        }),
        change_points: shifts.collect(),
        spells: spells.collect(),
    };
    Finding {
        per: Some("30 days".to_owned()),
        ..findings::describe(each.result()).with(&fields, in_terminal(each))
    }
}

fn in_terminal(MetricTrend { metric, trend, .. }: &MetricTrend) -> InTerminal {
    let mut shown = InTerminal::cells([
        (
            "first_mean",
            cell(metric, trend.fifths.map(|fifths| fifths.first_mean)),
        ),
        (
            "last_mean",
            cell(metric, trend.fifths.map(|fifths| fifths.last_mean)),
        ),
    ]);
    let shifts = trend.change_points.iter().map(|point| {
        format!(
            "{} at {}",
            between(metric, [point.before, point.after]),
            point.date
        )
    });
    if !trend.change_points.is_empty() {
        shown
            .remarks
            .push(("shifts", Vec::from_iter(shifts).join("; ")));
    }
    shown
}
