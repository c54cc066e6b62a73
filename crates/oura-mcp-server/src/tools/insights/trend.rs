//! `analyze_trend`: the steady change in each metric, and the days on which it shifted.

use jiff::civil::Date;
use oura_analysis::{ChangePoint, Days, Finding, Metric, Trend, Verdict, days_between, judge_together};
use serde::Serialize;
use serde_json::Value;

use super::answer::Answer;
use super::arguments::{self, YEAR_BACK};
use super::caveats;
use super::findings::{self, rounded};
use super::load::{Loaded, Plan};
use super::question::{Question, ask};
use crate::compute::{Job, Stopped};
use crate::reply::{self, Body, Details, InTerminal, Named, Reply};
use crate::request::{ArgumentError, Kind, Param};
use crate::text::wording::{amount, interval, level, some_of};
use crate::tools::{END_DATE, Tool, ToolError};

pub static TOOL: Tool = Tool {
    name: "analyze_trend",
    title: "Trend",
    description: "Whether metrics are rising or falling: change per 30 days, and dates of lasting shifts.",
    params: &[Param::new("metrics", Kind::List, "As in get_metrics").required(), YEAR_BACK, END_DATE],
    run: ask::<Trending>,
};

/// A change point's date is this uncertain.
const NEAR_DAYS: i64 = 10;

/// Trends that were judged together. A chart and the report tell the same ones as the tool.
pub struct Trends {
    pub each: Vec<(&'static Metric, Trend)>,
    /// The days on which the ring or its algorithm changed.
    pub equipment: Vec<Date>,
    range: Days,
    tested: usize,
}

impl Trends {
    pub fn plan(metrics: &[&Metric], range: Days) -> Plan {
        Plan::default().metrics(metrics, Trend::reads(range)).circumstances(metrics, range)
    }

    /// Also notes what else may have moved the readings.
    pub fn new(
        answer: &mut Answer,
        loaded: &Loaded,
        job: &Job,
        metrics: &[&'static Metric],
        range: Days,
    ) -> Result<Self, Stopped> {
        let equipment = caveats::equipment(answer, loaded, metrics, range);
        caveats::travel(answer, loaded, &[range]);
        let mut trends = job.each(metrics, |metric| Trend::new(&loaded.series(metric, Trend::reads(range)), range))?;
        let tested = judge_together(trends.iter_mut().map(|trend| &mut trend.finding));
        let is_short = |trend: &Trend| trend.line.is_some_and(|[from, to]| days_between(from.0, to.0) < 2 * 365 - 30);
        if trends.iter().any(|trend| trend.finding.verdict().is_clear() && is_short(trend)) {
            answer.note("The data spans under two years, so a trend cannot be told from the season.");
        }
        Ok(Self { each: metrics.iter().copied().zip(trends).collect(), equipment, range, tested })
    }

    pub fn has_estimate(&self) -> bool {
        self.tested > 0
    }

    pub fn summary(&self, loaded: &Loaded) -> String {
        summary(&self.each, self.range, loaded, &self.equipment)
    }
}

struct Trending {
    metrics: Vec<&'static Metric>,
    range: Days,
}

impl Question for Trending {
    fn read(answer: &mut Answer) -> Result<Self, ArgumentError> {
        let metrics = arguments::metrics(&answer.call.args, &[])?;
        answer.metrics_arg(&metrics);
        Ok(Self { metrics, range: answer.range(365)? })
    }

    fn plan(&self) -> Plan {
        Trends::plan(&self.metrics, self.range)
    }

    fn answer(self, mut answer: Answer, loaded: &Loaded, job: &Job) -> Result<Reply, ToolError> {
        loaded.require_any(&self.metrics)?;
        let nights = caveats::coverage(&mut answer, loaded, &self.metrics, self.range);
        let trends = Trends::new(&mut answer, loaded, job, &self.metrics, self.range)?;
        findings::explain_verdicts(&mut answer, trends.each.iter().map(|(_, trend)| trend.finding), trends.tested);
        if trends.each.iter().any(|(_, trend)| !trend.change_points.is_empty()) {
            answer.note(
                "A change point is an abrupt, lasting shift, dated to about a week. Its before and after are plain means.",
            );
        }
        let described = trends.each.iter().map(|(metric, trend)| describe(metric, trend, loaded, &trends.equipment));
        Ok(answer.finish(&trends.summary(loaded), &nights, Body::findings(trends.tested, described.collect())).into())
    }
}

/// "rose", "got earlier"
pub fn verb(metric: &Metric, slope: f64) -> &'static str {
    match (metric.is_clock(), slope > 0.0) {
        (true, true) => "got later",
        (true, false) => "got earlier",
        (false, true) => "rose",
        (false, false) => "fell",
    }
}

fn is_at(point: &ChangePoint, equipment: &[Date]) -> bool {
    equipment.iter().any(|day| days_between(*day, point.date).abs() <= NEAR_DAYS)
}

#[derive(Serialize)]
struct Course {
    /// The fitted value on the first day and on the last.
    #[serde(skip_serializing_if = "Option::is_none")]
    line: Option<Named<Value>>,
    change_points: Vec<Shift>,
}

#[derive(Serialize)]
struct Shift {
    date: Date,
    before: Value,
    after: Value,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    at_ring_or_algorithm_change: bool,
}

impl Details for Course {
    fn in_terminal(&self) -> InTerminal {
        if self.change_points.is_empty() {
            return InTerminal::default();
        }
        let shifts =
            self.change_points.iter().map(|shift| format!("{} to {} at {}", shift.before, shift.after, shift.date));
        InTerminal { cells: Vec::new(), remarks: vec![("shifts", Vec::from_iter(shifts).join("; "))] }
    }
}

fn describe(metric: &Metric, trend: &Trend, loaded: &Loaded, equipment: &[Date]) -> reply::Finding {
    let shift = |point: &ChangePoint| Shift {
        date: point.date,
        before: rounded(metric, Some(point.before)),
        after: rounded(metric, Some(point.after)),
        at_ring_or_algorithm_change: is_at(point, equipment),
    };
    let line = trend.line.filter(|_| !trend.overshoots);
    let course = Course {
        line: line.map(|ends| ends.into_iter().map(|(day, value)| (day, rounded(metric, Some(value)))).collect()),
        change_points: trend.change_points.iter().map(shift).collect(),
    };
    let finding = findings::of_metric(metric, &trend.finding, loaded);
    reply::Finding { per: Some("30 days".to_owned()), ..finding.with(&course) }
}

fn summary(trends: &[(&Metric, Trend)], range: Days, loaded: &Loaded, equipment: &[Date]) -> String {
    let all: Vec<(&Metric, Finding)> = trends.iter().map(|(metric, trend)| (*metric, trend.finding)).collect();
    let moved = trends.iter().filter(|(_, trend)| trend.finding.verdict().is_clear()).filter_map(|(metric, trend)| {
        let (estimate, [start, end]) = (trend.finding.estimate.ok()?, trend.line?);
        let ends =
            (!trend.overshoots).then(|| format!(" from about {} to {}", level(metric, start.1), level(metric, end.1)));
        let ends = ends.unwrap_or_default();
        let verb = verb(metric, estimate.value);
        let is_part = days_between(start.0, end.0) < range.count() - 14;
        let when = if is_part { format!(" between {} and {}", start.0, end.0) } else { String::new() };
        let (rate, doubt) = (amount(metric, estimate.value), interval(metric, &estimate));
        Some(format!("{} {verb}{ends}{when}, by {rate} in each 30 days {doubt}", metric.label))
    });
    let steady = findings::labels(&all, Verdict::WithinNoise)
        .map(|labels| format!("there is no clear trend in {labels}{}", findings::missable(&all, " in 30 days")));
    let shifts = trends.iter().flat_map(|(metric, trend)| {
        trend.change_points.iter().map(|point| {
            let cause = if is_at(point, equipment) { " (when the ring or its algorithm changed)" } else { "" };
            let (before, after) = (level(metric, point.before), level(metric, point.after));
            format!("{} shifted from {before} to {after} around {}{cause}", metric.label, point.date)
        })
    });
    let shifts = Some(some_of(shifts, 3)).filter(|shifts| !shifts.is_empty());
    let moved: Vec<String> = moved.collect();
    let more = moved.len().checked_sub(5).filter(|more| *more > 0).map(|more| format!("{more} more moved too"));
    let told = moved.into_iter().take(5).chain(more).chain(steady).chain(shifts).collect::<Vec<_>>().join("; ");
    findings::summary(told, &all, loaded)
}
