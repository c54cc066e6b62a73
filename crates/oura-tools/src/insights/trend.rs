//! `analyze_trend`: the steady change in each metric, and the days on which it shifted.

use jiff::civil::Date;
use oura_analysis::{ChangePoint, Excursion, Fifths, Metric, Trend, judge_together};
use oura_core::phrases::{counted, listed, some_of};
use oura_core::{Days, days_between};
use oura_source::compute::{Job, Stopped};
use serde::Serialize;
use serde_json::Value;

use super::answer::Answer;
use super::arguments::{self, END_OR_EXPORT, YEAR_BACK};
use super::caveats;
use super::findings::{self, rounded};
use super::load::{Loaded, Plan};
use super::question::{Question, ask};
use super::summary::{Move, Telling};
use crate::reply::{self, Body, Caveat, DateRange, InTerminal, Named, Reply};
use crate::request::{ArgumentError, Kind, Param};
use crate::text::wording::{amount, are_opposed, between, cell, length_of, level, sentences};
use crate::{Tool, ToolError};

pub static TOOL: Tool = Tool {
    name: "analyze_trend",
    title: "Trend",
    description: "How Oura metrics moved over a range, whether that is a trend, and dates of lasting shifts.",
    params: &[
        Param::new("metrics", Kind::List, "As in get_metrics").required(),
        YEAR_BACK,
        END_OR_EXPORT,
    ],
    run: ask::<Trending>,
};

/// A change point's date is this uncertain.
const NEAR_DAYS: i64 = 10;

/// How one metric moved over a range.
pub struct Course {
    pub metric: &'static Metric,
    pub trend: Trend,
    pub spells: Vec<Excursion>,
}

impl Course {
    fn new(metric: &'static Metric, loaded: &Loaded, range: Days) -> Self {
        let series = loaded.series(metric, Trend::reads(range));
        let trend = Trend::new(&series, range);
        let spells = Excursion::all(&series, range, &trend.change_points);
        Self {
            metric,
            spells,
            trend,
        }
    }

    fn is_of_spell(&self, point: &ChangePoint) -> bool {
        self.spells
            .iter()
            .any(|spell| spell.has_edge_at(point.date))
    }

    /// The change points that did not just begin or end a spell.
    pub fn shifts(&self) -> impl Iterator<Item = &ChangePoint> {
        self.trend
            .change_points
            .iter()
            .filter(|point| !self.is_of_spell(point))
    }
}

/// Trends that were judged together. A chart and the report tell the same ones as the tool.
pub struct Trends {
    pub each: Vec<Course>,
    /// The days on which the ring or its algorithm changed.
    pub equipment: Vec<Date>,
    tested: usize,
}

impl Trends {
    pub fn plan(metrics: &[&Metric], range: Days) -> Plan {
        Plan::default()
            .metrics(metrics, Trend::reads(range))
            .circumstances(metrics, range)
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
        let mut each = job.each(metrics, |metric| Course::new(metric, loaded, range))?;
        let tested = judge_together(each.iter_mut().map(|course| &mut course.trend.finding));
        let is_short = |trend: &Trend| {
            trend
                .line
                .is_some_and(|[from, to]| days_between(from.0, to.0) < 2 * 365 - 30)
        };
        if each
            .iter()
            .any(|Course { trend, .. }| trend.finding.verdict().is_clear() && is_short(trend))
        {
            answer.note_caveat(
                Caveat::Season,
                "The data spans under two years, so a trend cannot be told from the season.",
            );
        }
        Ok(Self {
            each,
            equipment,
            tested,
        })
    }

    pub fn summary(&self, loaded: &Loaded) -> String {
        let longest = self
            .each
            .iter()
            .filter_map(|course| course.trend.fifths)
            .max_by_key(|fifths| fifths.span.count());
        let opening = match longest {
            Some(fifths) if self.each.len() > 1 => {
                format!("from the first {} to the last", length_of(fifths.length))
            }
            _ => String::new(),
        };
        let common = longest
            .filter(|_| self.each.len() > 1)
            .map(|fifths| fifths.span);
        let moves = Vec::from_iter(self.each.iter().map(|course| moved(course, common)));
        let telling = Telling {
            opening,
            verb: "went",
            unsettled: "a steady trend is not established",
        };
        let breaks = sentences([self.shifts(), self.spells()]);
        [telling.summary(&moves, loaded), breaks]
            .join(" ")
            .trim_end()
            .to_owned()
    }

    fn shifts(&self) -> String {
        let shifts = self
            .each
            .iter()
            .flat_map(|course| course.shifts().map(|point| (course.metric, point)));
        let told = shifts.map(|(metric, point)| {
            let cause = if is_at(point, &self.equipment) {
                " (when the ring or its algorithm changed)"
            } else {
                ""
            };
            let (before, after) = (level(metric, point.before), level(metric, point.after));
            format!(
                "{} shifted from {before} to {after} around {}{cause}",
                metric.label, point.date
            )
        });
        some_of(told, 3)
    }

    fn spells(&self) -> String {
        let told = self
            .each
            .iter()
            .filter(|course| !course.spells.is_empty())
            .map(|Course { metric, spells, .. }| {
                let each = spells
                    .iter()
                    .map(|spell| format!("at {} from {}", level(metric, spell.mean), spell.days));
                let (count, usual) = (
                    counted(spells.len(), "spell"),
                    level(metric, spells[0].usual),
                );
                format!(
                    "{} had {count} away from its usual {usual} that ended, {}",
                    metric.label,
                    some_of(each, 3)
                )
            });
        listed(told.take(3), "and")
    }
}

/// The summary's opening names the length of a fifth, if the metrics have a `common` span.
fn moved(Course { metric, trend, .. }: &Course, common: Option<Days>) -> Move {
    let recorded = trend.fifths.map(
        |Fifths {
             span,
             length,
             first_mean,
             last_mean,
             ..
         }| match common {
            Some(common) if common.count() - span.count() <= 14 => {
                format!("from {}", between(metric, [first_mean, last_mean]))
            }
            Some(_) => format!(
                "from {} (over {span})",
                between(metric, [first_mean, last_mean])
            ),
            None => {
                let (first, last) = (level(metric, first_mean), level(metric, last_mean));
                format!(
                    "from about {first} in the first {} of {span} to {last} in the last",
                    length_of(length)
                )
            }
        },
    );
    let change = trend.change().map(|change| change.value);
    let is_contrary = trend.fifths.zip(change).is_some_and(|(ends, change)| {
        are_opposed(metric, ends.last_mean - ends.first_mean, change)
    });
    let size = change.map(|change| {
        let opening = if is_contrary {
            "but a line through all the days"
        } else {
            "its trend line"
        };
        format!(
            "{opening} {} {}",
            verb(metric, change),
            amount(metric, change)
        )
    });
    let days = trend
        .line
        .map_or(0, |[start, end]| days_between(start.0, end.0));
    let gap = trend
        .fifths
        .map_or(0.0, |ends| ends.last_mean - ends.first_mean);
    Move {
        metric,
        finding: trend.finding,
        recorded,
        gap,
        size,
        is_contrary,
        scale: days as f64 / 30.0,
        per: String::new(),
    }
}

struct Trending {
    metrics: Vec<&'static Metric>,
    range: Days,
}

impl Question for Trending {
    fn read(answer: &mut Answer) -> Result<Self, ArgumentError> {
        let metrics = arguments::metrics(&answer.call, &[])?;
        answer.metrics_arg(&metrics);
        Ok(Self {
            metrics,
            range: answer.range(365)?,
        })
    }

    fn plan(&self) -> Plan {
        Trends::plan(&self.metrics, self.range)
    }

    fn answer(self, mut answer: Answer, loaded: &Loaded, job: &Job) -> Result<Reply, ToolError> {
        loaded.require_any(&self.metrics)?;
        let nights = caveats::coverage(&mut answer, loaded, &self.metrics, self.range);
        caveats::qualify_if_scattered(&mut answer, loaded, &self.metrics, self.range);
        answer.note_clock_notation(&self.metrics);
        let trends = Trends::new(&mut answer, loaded, job, &self.metrics, self.range)?;
        findings::explain_verdicts(
            &mut answer,
            trends.each.iter().map(|course| course.trend.finding),
            trends.tested,
        );
        if trends
            .each
            .iter()
            .any(|course| !course.trend.change_points.is_empty())
        {
            answer.note(
                "A change point is an abrupt shift, dated to about a week. Its before and after are plain means.",
            );
        }
        let described = trends
            .each
            .iter()
            .map(|course| describe(course, loaded, &trends.equipment));
        Ok(answer
            .finish(
                &trends.summary(loaded),
                &nights,
                Body::findings(trends.tested, described.collect()),
            )
            .into())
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
    equipment
        .iter()
        .any(|day| days_between(*day, point.date).abs() <= NEAR_DAYS)
}

#[derive(Serialize)]
struct Details {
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

fn describe(course: &Course, loaded: &Loaded, equipment: &[Date]) -> reply::Finding {
    let Course {
        metric,
        trend,
        spells,
    } = course;
    let round = |value: f64| rounded(metric, Some(value));
    let shift = |point: &ChangePoint| Shift {
        date: point.date,
        before: round(point.before),
        after: round(point.after),
        at_ring_or_algorithm_change: is_at(point, equipment),
        edge_of_spell: course.is_of_spell(point),
    };
    let spell = |each: &Excursion| Spell {
        days: each.days.into(),
        mean: round(each.mean),
        usual: round(each.usual),
    };
    let line = trend.line.filter(|_| !trend.overshoots);
    let details = Details {
        first_mean: rounded(metric, trend.fifths.map(|fifths| fifths.first_mean)),
        last_mean: rounded(metric, trend.fifths.map(|fifths| fifths.last_mean)),
        change: rounded(metric, trend.change().map(|change| change.value)),
        change_interval: trend.change().map(|change| change.interval.map(round)),
        line: line.map(|ends| {
            ends.into_iter()
                .map(|(day, value)| (day, round(value)))
                .collect()
        }),
        change_points: trend.change_points.iter().map(shift).collect(),
        spells: spells.iter().map(spell).collect(),
    };
    let finding = findings::of_metric(metric, &trend.finding, loaded);
    reply::Finding {
        per: Some("30 days".to_owned()),
        ..finding.with(&details, in_terminal(course))
    }
}

fn in_terminal(Course { metric, trend, .. }: &Course) -> InTerminal {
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
    let told = |point: &ChangePoint| {
        format!(
            "{} at {}",
            between(metric, [point.before, point.after]),
            point.date
        )
    };
    if !trend.change_points.is_empty() {
        shown.remarks.push((
            "shifts",
            Vec::from_iter(trend.change_points.iter().map(told)).join("; "),
        ));
    }
    shown
}
