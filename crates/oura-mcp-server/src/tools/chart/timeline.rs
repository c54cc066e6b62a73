//! The timeline: each metric by day, with the trends of `analyze_trend` and the baselines of `get_recovery_status`.

use std::collections::BTreeMap;

use jiff::civil::Date;
use oura_analysis::{
    Days, Metric, Series, Spread, TagGroup, Tagging, Trend, Verdict, baseline_days, days_between, side_by_side,
    usual_ranges,
};
use oura_chart::{Body, Lane, Panel, Timeline};

use super::{ChartQuestion, Figure, MOST_METRICS, NO_DATA, words};
use crate::compute::Job;
use crate::request::ArgumentError;
use crate::text::wording::{self, amount, between, capital, counted, level, listed, some_of, tag_name};
use crate::tools::ToolError;
use crate::tools::insights::answer::Answer;
use crate::tools::insights::load::{Loaded, Plan};
use crate::tools::insights::trend::{self, Trends};
use crate::tools::insights::{caveats, factors};

const MOST_LANES: usize = 5;
/// Over more days than this, a week's mean is too restless a line.
const LONGEST_WEEKLY_DAYS: i64 = 200;
pub const BAND: &str = "The usual range is where 19 in 20 ordinary values would fall, going by the two months before.";

pub fn plan(metrics: &[&Metric], range: Days) -> Plan {
    Trends::plan(metrics, range).metrics(metrics, reads(range)).tags(Tagging::reads(range), range)
}

/// With the days that its usual ranges rest on.
pub fn reads(range: Days) -> Days {
    range.hull(baseline_days(range.first))
}

/// Commonest first; none if tags could not be read.
pub fn tags(loaded: &Loaded, range: Days) -> Vec<TagGroup> {
    loaded.require(Tagging::NEEDS).map(|()| Tagging::new(&loaded.records, range).groups()).unwrap_or_default()
}

pub(super) struct TimelineChart {
    metrics: Vec<&'static Metric>,
    range: Days,
}

impl ChartQuestion for TimelineChart {
    fn read(answer: &mut Answer) -> Result<Self, ArgumentError> {
        let metrics = super::metrics(&answer.call, &[], 1..=MOST_METRICS, "`metrics`, such as hrv,total_sleep")?;
        Ok(Self { metrics, range: answer.range(90)? })
    }

    fn plan(&self) -> Plan {
        plan(&self.metrics, self.range)
    }

    fn figure(self, answer: &mut Answer, loaded: &Loaded, job: &Job) -> Result<Figure, ToolError> {
        let Self { metrics, range } = self;
        loaded.require_any(&metrics)?;
        caveats::coverage(answer, loaded, &metrics, range);
        caveats::scattered(loaded, &metrics, range).into_iter().for_each(|sentence| answer.qualify(sentence));
        let (trends, tags) = (Trends::new(answer, loaded, job, &metrics, range)?, tags(loaded, range));
        job.checkpoint()?;
        let timeline = body(loaded, &trends, &metrics, &tags, range);

        let title = capital(&some_of(metrics.iter().map(|metric| metric.label), 4));
        if timeline.panels.iter().all(|panel| panel.values.extent(range).is_none()) {
            return Ok(Figure::blank(title, NO_DATA, "There is no value to draw.".to_owned()));
        }
        let mut figures: Vec<String> = timeline.panels.iter().map(|panel| describe(loaded, panel, range)).collect();
        figures.push(match trends.has_estimate() {
            true => trends.summary(loaded),
            false => "There are too few values, or too little change in them, to tell a trend.".to_owned(),
        });
        if !tags.is_empty() {
            let names = tags.iter().take(MOST_LANES).map(|group| (group.name.as_str(), group.nights.len()));
            figures.push(format!("Tags marked, with their nights: {}.", factors::tags_with_nights(names, MOST_LANES)));
        }
        let has_band = timeline.panels.iter().any(|panel| !panel.usual.is_empty());
        let lanes = match tags.len() {
            0 => String::new(),
            1..=MOST_LANES => "A tag is marked at the morning after.".to_owned(),
            all => format!("The {MOST_LANES} commonest of {all} tags are marked, each at the morning after."),
        };
        let method =
            words([if has_band { BAND } else { "" }.to_owned(), lanes, super::partial_days(loaded, &metrics, range)]);
        let names = tags.iter().take(MOST_LANES).map(|group| tag_name(&group.name)).collect();
        Ok(Figure { title, finding: String::new(), body: Body::Timeline(timeline), method, figures, names })
    }
}

/// A panel for each of `metrics`, which are among those of `trends`.
pub fn body(loaded: &Loaded, trends: &Trends, metrics: &[&Metric], tags: &[TagGroup], range: Days) -> Timeline {
    let window = if range.count() <= LONGEST_WEEKLY_DAYS { 7 } else { 31 };
    let drawn: Vec<_> = trends.each.iter().filter(|(metric, _)| metrics.contains(metric)).collect();
    let panels = side_by_side(&drawn, |(metric, trend)| {
        let series = loaded.series(metric, reads(range));
        let values: Series = series.points(range).collect();
        let has_middle = has_middle(loaded, metric, range);
        let usual = if has_middle { usual_ranges(metric, &series, range) } else { BTreeMap::new() };
        let usual = if window == 7 { usual } else { smoothed(&usual, window) };
        let mean = if has_middle { values.running_mean(window) } else { Series::default() };
        Panel { metric, remark: remark(loaded, metric, trend, range), mean, values, usual }
    });
    let readout = |day| {
        let value = |panel: &Panel| {
            let usual = panel.usual.get(&day).filter(|_| window == 7).map(|usual| between(panel.metric, *usual));
            let usual = usual.map(|usual| format!(" (usual {usual})")).unwrap_or_default();
            format!("{}: {}{usual}", capital(panel.metric.label), super::reading(loaded, panel.metric, day))
        };
        let tagged = tags.iter().filter(|group| group.nights.contains(&day)).map(|group| tag_name(&group.name));
        let tagged = Some(some_of(tagged, 6)).filter(|names| !names.is_empty()).map(|names| format!("Tags: {names}"));
        [wording::day(day)].into_iter().chain(panels.iter().map(value)).chain(tagged).collect::<Vec<_>>().join("\n")
    };
    let lane = |group: &TagGroup| Lane {
        label: format!("{} ({})", tag_name(&group.name), counted(group.nights.len(), "night")),
        nights: group.nights.clone(),
    };
    let (lanes, readouts) = (tags.iter().take(MOST_LANES).map(lane).collect(), range.iter().map(readout).collect());
    Timeline { range, window, panels, lanes, changes: trends.equipment.clone(), readouts }
}

/// Whether a mean and a usual range would say anything.
fn has_middle(loaded: &Loaded, metric: &Metric, range: Days) -> bool {
    let values = loaded.values(metric, range);
    !values.is_empty() && !metric.is_scattered(&values)
}

/// A metric of whole numbers has a spread that jumps between two sizes, which over a year looks like torn paper.
fn smoothed(usual: &BTreeMap<Date, [f64; 2]>, window: i64) -> BTreeMap<Date, [f64; 2]> {
    let edge = |side: usize| Series::from_iter(usual.iter().map(|(day, ends)| (*day, ends[side]))).running_mean(window);
    let [low, high] = [0, 1].map(edge);
    usual
        .iter()
        .map(|(day, ends)| (*day, [low.get(*day).unwrap_or(ends[0]), high.get(*day).unwrap_or(ends[1])]))
        .collect()
}

/// "Mean 48.2 ms; rose 0.3 ms in each 30 days"
fn remark(loaded: &Loaded, metric: &Metric, trend: &Trend, range: Days) -> String {
    let values = loaded.values(metric, range);
    let Some(Spread { mean, .. }) = Spread::of(&values) else { return capital(super::lack(loaded, metric)) };
    let mean = match level(metric, mean).replace('-', "−") {
        _ if !has_middle(loaded, metric, range) => "too scattered for a mean".to_owned(),
        mean if values.len() > 1 => format!("mean {mean}"),
        value => value,
    };
    let steady = trend.finding.estimate.ok().map(|estimate| match trend.finding.verdict() {
        Verdict::WithinNoise => "no clear trend".to_owned(),
        _ => format!("{} {} in each 30 days", trend::verb(metric, estimate.value), amount(metric, estimate.value)),
    });
    let end = trend.line.map(|[_, (day, _)]| day).filter(|day| days_between(*day, range.last) > 14);
    let steady =
        steady.map(|words| words + &end.map(|day| day.strftime(" up to %-d %b %Y").to_string()).unwrap_or_default());
    let shifts = listed(trend.change_points.iter().map(|point| point.date.strftime("%-d %b %Y")), "and");
    let shifts = (!shifts.is_empty()).then(|| format!("shifted around {shifts}"));
    capital(&[mean].into_iter().chain(steady).chain(shifts).collect::<Vec<_>>().join("; "))
}

fn describe(loaded: &Loaded, Panel { metric, values, .. }: &Panel, range: Days) -> String {
    let latest = values.points(range).next_back().map(|(day, value)| {
        let usual = usual_ranges(metric, &loaded.series(metric, reads(range)), Days::ending(day, 1));
        let usual = usual
            .get(&day)
            .filter(|_| has_middle(loaded, metric, range))
            .map(|usual| format!(", against a usual {}", between(metric, *usual)));
        format!("Latest: {} on {day}{}.", level(metric, value), usual.unwrap_or_default())
    });
    words([super::describe(loaded, metric, range), latest.unwrap_or_default()])
}
