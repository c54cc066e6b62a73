//! The timeline: each metric by day, with the trends of `analyze_trend` and the baselines of
//! `get_recovery_status`.

use std::collections::BTreeMap;

use jiff::civil::Date;
use oura_analysis::{
    Phases, Series, TagGroup, Tagging, baseline_days, side_by_side, trips, usual_ranges,
};
use oura_chart::{Body, Lane, Panel, Timeline};
use oura_core::phrases::{counted, some_of};
use oura_core::sanitise::tag_words;
use oura_core::{Days, shift};
use oura_source::compute::Job;
use oura_study::{
    Loaded, MetricSince, MetricTrend, Overview, Plan, Question, SinceQuestion, SinceStudy,
    StudyError, TrendQuestion, TrendStudy,
};
use oura_words::Calendar;
use oura_words::charts::{self, TimelineMarks};
use oura_words::measures::{between, short_date};
use oura_words::prose::{capital, joined};

use super::{Figure, MOST_METRICS, NO_DATA, read_metrics};
use crate::insights::request::Request;
use crate::insights::since::read_dates;
use crate::request::ArgumentError;

/// A metric of whole numbers has a spread that jumps between two sizes, which unsmoothed looks like
/// torn paper.
const BAND_WINDOW: i64 = 31;
const MOST_LANES: usize = 5;
/// Over more days than this, a week's mean is too restless a line.
const LONGEST_WEEKLY_DAYS: i64 = 200;

pub(super) struct TimelineQuestion {
    trends: TrendQuestion,
    since: Option<SinceQuestion>,
}

pub(super) struct TimelineStudy {
    trends: TrendStudy,
    since: Option<SinceStudy>,
    phases: Phases,
}

impl Question for TimelineQuestion {
    type Study = TimelineStudy;

    fn add_to(&self, plan: Plan) -> Plan {
        let plan = add_to(plan, &self.trends).phases(self.trends.range);
        match &self.since {
            Some(since) => since.add_to(plan),
            None => plan,
        }
    }

    fn study(&self, loaded: &Loaded, job: &Job) -> Result<TimelineStudy, StudyError> {
        Ok(TimelineStudy {
            trends: self.trends.study(loaded, job)?,
            since: self
                .since
                .as_ref()
                .map(|since| since.study(loaded, job))
                .transpose()?,
            phases: Phases::new(&loaded.records, self.trends.range),
        })
    }
}

/// The trends, with the tags and the days that the usual ranges rest on.
pub fn add_to(plan: Plan, trends: &TrendQuestion) -> Plan {
    let range = trends.range;
    trends
        .add_to(plan)
        .metrics(&trends.metrics, with_baselines(range))
        .tags(Tagging::reads(range), range)
}

fn with_baselines(range: Days) -> Days {
    range.hull(baseline_days(range.first))
}

pub(super) fn read(request: &mut Request) -> Result<TimelineQuestion, ArgumentError> {
    let metrics = read_metrics(
        &request.call,
        &[],
        1..=MOST_METRICS,
        "`metrics`, such as hrv,total_sleep",
    )?;
    if request.call.args.text("since").is_none() {
        return Ok(TimelineQuestion {
            trends: TrendQuestion {
                metrics,
                range: request.range(90)?,
            },
            since: None,
        });
    }
    let since = read_dates(request, metrics.clone())?;
    Ok(TimelineQuestion {
        trends: TrendQuestion {
            metrics,
            range: since.range,
        },
        since: Some(since),
    })
}

pub(super) fn figure(study: &TimelineStudy, loaded: &Loaded, calendar: Calendar) -> Figure {
    let days = study.trends.nights.days;
    let tags = tag_groups(loaded, days);
    let mut timeline = panels(
        loaded,
        &study.trends,
        &Vec::from_iter(&study.trends.metrics),
        &tags,
    );
    shade_phases(&mut timeline, &study.phases);
    let told = match &study.since {
        Some(since) => {
            for (panel, each) in timeline.panels.iter_mut().zip(&since.metrics) {
                mark_since(panel, since, each, days);
            }
            oura_words::since::told(since, calendar)
        }
        None => oura_words::trend::told(&study.trends, calendar),
    };
    let details = timeline
        .panels
        .iter()
        .map(|panel| details(loaded, panel, days, calendar))
        .collect();
    let words = charts::of_timeline(
        &study.trends,
        told,
        &marks(&timeline, &tags, Some(&study.phases)),
        details,
    );
    let is_empty = timeline
        .panels
        .iter()
        .all(|panel| panel.values.extent(days).is_none());
    Figure {
        words,
        body: if is_empty {
            NO_DATA
        } else {
            Body::Timeline(timeline)
        },
        days,
        names: tags
            .iter()
            .take(MOST_LANES)
            .map(|group| tag_words(&group.name))
            .collect(),
    }
}

/// Commonest first; none if tags could not be read.
pub fn tag_groups(loaded: &Loaded, range: Days) -> Vec<TagGroup> {
    loaded
        .tagging(range)
        .map(|tagging| tagging.groups_as_asked())
        .unwrap_or_default()
}

pub fn marks(timeline: &Timeline, tags: &[TagGroup], phases: Option<&Phases>) -> TimelineMarks {
    TimelineMarks {
        has_usual_range: timeline.panels.iter().any(|panel| !panel.usual.is_empty()),
        tags: tags
            .iter()
            .map(|group| (group.name.clone(), group.nights.len()))
            .collect(),
        tags_marked: timeline.lanes.len(),
        shading: phases
            .filter(|_| !timeline.warm_spells.is_empty())
            .map(Phases::has_recorded_periods),
    }
}

/// A panel for each of `drawn`, which are among the metrics of `study`.
pub fn panels(
    loaded: &Loaded,
    study: &TrendStudy,
    drawn: &[&MetricTrend],
    tags: &[TagGroup],
) -> Timeline {
    let range = study.nights.days;
    let window = if range.count() <= LONGEST_WEEKLY_DAYS {
        7
    } else {
        31
    };
    let mut panels = side_by_side(drawn, |trend| panel(loaded, trend, range, window));
    let readouts = range
        .iter()
        .map(|day| day_readout(loaded, &panels, tags, day, window == 7))
        .collect();
    for panel in &mut panels {
        panel.usual = smoothed(&panel.usual);
    }
    let lanes = tags.iter().take(MOST_LANES).map(|group| Lane {
        label: format!(
            "{} ({})",
            tag_words(&group.name),
            counted(group.nights.len(), "night")
        ),
        nights: group.nights.clone(),
    });
    Timeline {
        range,
        window,
        is_compact: false,
        panels,
        lanes: lanes.collect(),
        changes: study.equipment.clone(),
        trips: trips(&loaded.records, range, &loaded.clock.zone),
        warm_spells: Vec::new(),
        warm_name: "",
        readouts,
    }
}

fn panel(loaded: &Loaded, trend: &MetricTrend, range: Days, window: i64) -> Panel {
    let metric = trend.metric;
    let series = loaded.series(metric, with_baselines(range));
    let overview = Overview::new(loaded, metric, range);
    let mut panel = Panel {
        metric,
        remark: charts::trend_remark(trend, overview),
        mean: Series::default(),
        values: series.points(range).collect(),
        usual: BTreeMap::new(),
        events: Vec::new(),
        levels: Vec::new(),
    };
    // Scattered times of day have neither a mean nor a usual range.
    if overview.is_ok() {
        panel.usual = usual_ranges(metric, &series, range);
        mark_shifts(&mut panel, trend, range);
        panel.mean = panel.tame_values(range).running_mean(window);
    }
    panel
}

fn day_readout(
    loaded: &Loaded,
    panels: &[Panel],
    tags: &[TagGroup],
    day: Date,
    with_usual: bool,
) -> String {
    let mut lines = vec![short_date(day)];
    for panel in panels {
        let usual = panel
            .usual
            .get(&day)
            .filter(|_| with_usual)
            .map(|usual| format!(" (usual {})", between(panel.metric, *usual)));
        lines.push(format!(
            "{}: {}{}",
            capital(panel.metric.label),
            charts::readout(loaded, panel.metric, day),
            usual.unwrap_or_default()
        ));
    }
    let tagged = some_of(
        tags.iter()
            .filter(|group| group.nights.contains(&day))
            .map(|group| tag_words(&group.name)),
        6,
    );
    lines.extend((!tagged.is_empty()).then(|| format!("Tags: {tagged}")));
    lines.join("\n")
}

pub fn shade_phases(timeline: &mut Timeline, phases: &Phases) {
    timeline.warm_spells = phases.warm_spells(timeline.range);
    timeline.warm_name = if phases.has_recorded_periods() {
        "Luteal phase"
    } else {
        "Warm phase"
    };
}

/// The shifts and the spells, and the means on either side of each shift.
fn mark_shifts(panel: &mut Panel, trend: &MetricTrend, range: Days) {
    let dates = Vec::from_iter(trend.trend.change_points.iter().map(|point| point.date));
    for (date, change) in trend.shifts() {
        let first = dates
            .iter()
            .copied()
            .rfind(|other| *other < date)
            .unwrap_or(range.first);
        let last = dates
            .iter()
            .find(|other| **other > date)
            .map_or(range.last, |next| shift(*next, -1));
        panel
            .events
            .push((date, date.strftime("Shift %-d %b").to_string()));
        panel.levels.push((
            Days {
                first,
                last: shift(date, -1),
            },
            change.from,
        ));
        panel.levels.push((Days { first: date, last }, change.to));
    }
    for spell in &trend.spells {
        panel.events.push((
            spell.days.first,
            spell.days.first.strftime("Spell from %-d %b").to_string(),
        ));
        panel.levels.push((spell.days, spell.mean));
    }
    panel.events.sort();
}

/// The date and the means on either side of it, in place of the trend.
pub(super) fn mark_since(panel: &mut Panel, study: &SinceStudy, each: &MetricSince, range: Days) {
    panel.events = vec![(
        study.after.first.min(range.last),
        study.date.strftime("Since %-d %b").to_string(),
    )];
    panel.levels.clear();
    if let Ok(change) = &each.change {
        let drawn = panel.values.extent(range).unwrap_or(range);
        panel.levels = vec![
            (study.before.overlap(drawn), change.from),
            (study.after.overlap(drawn), change.to),
        ];
        panel.remark = charts::since_remark(change);
    }
}

fn smoothed(usual: &BTreeMap<Date, [f64; 2]>) -> BTreeMap<Date, [f64; 2]> {
    let [low, high] = [0, 1].map(|side| {
        Series::from_iter(usual.iter().map(|(day, ends)| (*day, ends[side])))
            .running_mean(BAND_WINDOW)
    });
    usual
        .iter()
        .map(|(day, ends)| {
            (
                *day,
                [
                    low.get(*day).unwrap_or(ends[0]),
                    high.get(*day).unwrap_or(ends[1]),
                ],
            )
        })
        .collect()
}

fn details(loaded: &Loaded, panel: &Panel, range: Days, calendar: Calendar) -> String {
    let metric = panel.metric;
    let overview = Overview::new(loaded, metric, range);
    let latest = panel.values.points(range).next_back().map(|(day, value)| {
        let usual = usual_ranges(
            metric,
            &loaded.series(metric, with_baselines(range)),
            Days::single(day),
        );
        charts::latest_line(
            metric,
            (day, value),
            usual.get(&day).copied().filter(|_| overview.is_ok()),
            calendar,
        )
    });
    joined([
        charts::overview_line(metric, overview, calendar),
        latest.unwrap_or_default(),
    ])
}
