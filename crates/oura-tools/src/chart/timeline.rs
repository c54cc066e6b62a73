//! The timeline: each metric by day, with the trends of `analyze_trend` and the baselines of
//! `get_recovery_status`.

use std::collections::BTreeMap;

use jiff::civil::Date;
use oura_analysis::{
    Metric, Phases, Series, Since, Spread, TagGroup, Tagging, baseline_days, side_by_side, trips,
    usual_ranges,
};
use oura_chart::{Body, Lane, Panel, Timeline};
use oura_core::phrases::{counted, some_of};
use oura_core::{Days, days_between, shift};
use oura_source::compute::Job;

use super::{ChartQuestion, Figure, MOST_METRICS, NO_DATA, words};
use crate::ToolError;
use crate::insights::answer::Answer;
use crate::insights::load::{Loaded, Plan};
use crate::insights::since::{SinceQuestion, SinceStudy};
use crate::insights::trend::{Course, Trends};
use crate::insights::{caveats, factors, findings};
use crate::request::ArgumentError;
use crate::text::wording::{self, against, between, capital, level, tag_words};

/// A metric of whole numbers has a spread that jumps between two sizes, which unsmoothed looks like
/// torn paper.
const BAND_WINDOW: i64 = 31;
const MOST_LANES: usize = 5;
/// Over more days than this, a week's mean is too restless a line.
const LONGEST_WEEKLY_DAYS: i64 = 200;
pub const BAND: &str = "The usual range is where 19 in 20 ordinary values would fall, going by the two months before, and smoothed.";

pub fn plan(metrics: &[&Metric], range: Days) -> Plan {
    Trends::plan(metrics, range)
        .metrics(metrics, reads(range))
        .tags(Tagging::reads(range), range)
}

/// With the days that its usual ranges rest on.
pub fn reads(range: Days) -> Days {
    range.hull(baseline_days(range.first))
}

/// Commonest first; none if tags could not be read.
pub fn tags(loaded: &Loaded, range: Days) -> Vec<TagGroup> {
    loaded
        .require(Tagging::NEEDS)
        .map(|()| Tagging::new(&loaded.records, range).groups_as_asked())
        .unwrap_or_default()
}

pub(super) struct TimelineChart {
    metrics: Vec<&'static Metric>,
    range: Days,
    since: Option<SinceQuestion>,
}

impl ChartQuestion for TimelineChart {
    fn read(answer: &mut Answer) -> Result<Self, ArgumentError> {
        let metrics = super::metrics(
            &answer.call,
            &[],
            1..=MOST_METRICS,
            "`metrics`, such as hrv,total_sleep",
        )?;
        if answer.call.args.text("since").is_none() {
            return Ok(Self {
                metrics,
                range: answer.range(90)?,
                since: None,
            });
        }
        let since = SinceQuestion::new(answer, metrics.clone())?;
        Ok(Self {
            metrics,
            range: since.range,
            since: Some(since),
        })
    }

    fn plan(&self) -> Plan {
        let plan = plan(&self.metrics, self.range).phases(self.range);
        match &self.since {
            Some(since) => since.add_to(plan),
            None => plan,
        }
    }

    fn figure(self, answer: &mut Answer, loaded: &Loaded, job: &Job) -> Result<Figure, ToolError> {
        let Self {
            metrics,
            range,
            since,
        } = self;
        loaded.require_any(&metrics)?;
        let asked = range;
        let range = super::drawn_days(answer, loaded, &metrics, asked);
        caveats::qualify_if_scattered(answer, loaded, &metrics, range);
        let (trends, tags) = (
            Trends::new(answer, loaded, job, &metrics, asked)?,
            tags(loaded, range),
        );
        job.checkpoint()?;
        let mut timeline = body(answer, loaded, &trends, &metrics, &tags, range);
        let shading = shade_phases(&mut timeline, &Phases::new(&loaded.records, asked), range);
        let since = since
            .map(|question| SinceStudy::new(answer, &question, loaded, job))
            .transpose()?;
        if let Some(study) = &since {
            for (panel, (_, since)) in timeline.panels.iter_mut().zip(&study.each) {
                mark_since(panel, (study, since), range);
            }
        }

        let title = capital(&some_of(metrics.iter().map(|metric| metric.label), 4));
        if timeline
            .panels
            .iter()
            .all(|panel| panel.values.extent(range).is_none())
        {
            return Ok(Figure::blank(
                title,
                NO_DATA,
                "There is no value to draw.".to_owned(),
            ));
        }
        let mut figures: Vec<String> = timeline
            .panels
            .iter()
            .map(|panel| describe(loaded, panel, range))
            .collect();
        figures.push(since.map_or_else(|| trends.summary(loaded), |study| study.summary(loaded)));
        if !tags.is_empty() {
            let names = tags
                .iter()
                .take(MOST_LANES)
                .map(|group| (group.name.as_str(), group.nights.len()));
            figures.push(format!(
                "Tags marked, with their nights: {}.",
                factors::tags_with_nights(names, MOST_LANES)
            ));
        }
        let has_band = timeline.panels.iter().any(|panel| !panel.usual.is_empty());
        let lanes = match tags.len() {
            0 => String::new(),
            1..=MOST_LANES => "A tag is marked at the morning after.".to_owned(),
            all => format!(
                "The {MOST_LANES} commonest of {all} tags are marked, each at the morning after."
            ),
        };
        let method = words([
            if has_band { BAND } else { "" }.to_owned(),
            shading,
            lanes,
            super::partial_days(loaded, &metrics, range),
        ]);
        let names = tags
            .iter()
            .take(MOST_LANES)
            .map(|group| tag_words(&group.name))
            .collect();
        Ok(Figure {
            title,
            finding: String::new(),
            body: Body::Timeline(timeline),
            method,
            footnote: String::new(),
            figures,
            names,
        })
    }
}

/// A panel for each of `metrics`, which are among those of `trends`.
pub fn body(
    answer: &Answer,
    loaded: &Loaded,
    trends: &Trends,
    metrics: &[&Metric],
    tags: &[TagGroup],
    range: Days,
) -> Timeline {
    let window = if range.count() <= LONGEST_WEEKLY_DAYS {
        7
    } else {
        31
    };
    let drawn: Vec<_> = trends
        .each
        .iter()
        .filter(|course| metrics.contains(&course.metric))
        .collect();
    let mut panels = side_by_side(&drawn, |course| {
        let metric = course.metric;
        let series = loaded.series(metric, reads(range));
        let values: Series = series.points(range).collect();
        let has_middle = has_middle(loaded, metric, range);
        let usual = if has_middle {
            usual_ranges(metric, &series, range)
        } else {
            BTreeMap::new()
        };
        let mut panel = Panel {
            metric,
            remark: remark(loaded, course, range),
            mean: Series::default(),
            values,
            usual,
            events: Vec::new(),
            levels: Vec::new(),
        };
        mark_shifts(&mut panel, course, range);
        if has_middle {
            panel.mean = panel.tame_values(range).running_mean(window);
        }
        panel
    });
    let readout = |day| {
        let value = |panel: &Panel| {
            let usual = panel
                .usual
                .get(&day)
                .filter(|_| window == 7)
                .map(|usual| between(panel.metric, *usual));
            let usual = usual
                .map(|usual| format!(" (usual {usual})"))
                .unwrap_or_default();
            format!(
                "{}: {}{usual}",
                capital(panel.metric.label),
                super::reading(loaded, panel.metric, day)
            )
        };
        let tagged = tags
            .iter()
            .filter(|group| group.nights.contains(&day))
            .map(|group| tag_words(&group.name));
        let tagged = Some(some_of(tagged, 6))
            .filter(|names| !names.is_empty())
            .map(|names| format!("Tags: {names}"));
        [wording::day(day)]
            .into_iter()
            .chain(panels.iter().map(value))
            .chain(tagged)
            .collect::<Vec<_>>()
            .join("\n")
    };
    let lane = |group: &TagGroup| Lane {
        label: format!(
            "{} ({})",
            tag_words(&group.name),
            counted(group.nights.len(), "night")
        ),
        nights: group.nights.clone(),
    };
    let (lanes, readouts) = (
        tags.iter().take(MOST_LANES).map(lane).collect(),
        range.iter().map(readout).collect(),
    );
    panels
        .iter_mut()
        .for_each(|panel| panel.usual = smoothed(&panel.usual));
    Timeline {
        range,
        window,
        panels,
        lanes,
        changes: trends.equipment.clone(),
        trips: trips(&loaded.records, range, &answer.call.clock.zone),
        warm_spells: Vec::new(),
        warm_name: "",
        readouts,
    }
}

/// Gives a sentence on them, which is empty for a wearer without a cycle.
pub fn shade_phases(timeline: &mut Timeline, phases: &Phases, range: Days) -> String {
    timeline.warm_spells = phases.warm_spells(range);
    timeline.warm_name = if phases.has_recorded_periods() {
        "Luteal phase"
    } else {
        "Warm phase"
    };
    match (
        timeline.warm_spells.is_empty(),
        phases.has_recorded_periods(),
    ) {
        (true, _) => "",
        (false, true) => "The luteal phase of the cycle is shaded, to within a few days.",
        (false, false) => {
            "Shaded are the warm spells of a monthly rhythm in temperature, to within a few days."
        }
    }
    .to_owned()
}

/// The shifts and spells that the caption names, and the means on either side of each shift.
fn mark_shifts(panel: &mut Panel, course: &Course, range: Days) {
    let name = |kind: &str, day: Date| format!("{kind} {}", day.strftime("%-d %b"));
    let dates = Vec::from_iter(course.trend.change_points.iter().map(|point| point.date));
    for point in course.shifts() {
        let first = dates
            .iter()
            .copied()
            .rfind(|date| *date < point.date)
            .unwrap_or(range.first);
        let last = dates
            .iter()
            .find(|date| **date > point.date)
            .map_or(range.last, |next| shift(*next, -1));
        panel.events.push((point.date, name("Shift", point.date)));
        panel.levels.push((
            Days {
                first,
                last: shift(point.date, -1),
            },
            point.before,
        ));
        panel.levels.push((
            Days {
                first: point.date,
                last,
            },
            point.after,
        ));
    }
    for spell in &course.spells {
        panel
            .events
            .push((spell.days.first, name("Spell from", spell.days.first)));
        panel.levels.push((spell.days, spell.mean));
    }
    panel.events.sort();
}

/// The date and the means on either side of it, in place of the trend.
fn mark_since(panel: &mut Panel, (study, since): (&SinceStudy, &Since), range: Days) {
    panel.events = vec![(
        study.after.first.min(range.last),
        study.date.strftime("Since %-d %b").to_string(),
    )];
    let sides = [
        (study.before, since.mean_before),
        (study.after, since.mean_since),
    ];
    panel.levels = sides
        .into_iter()
        .filter_map(|(days, mean)| Some((days.overlap(range), mean?)))
        .collect();
    if let Some(means) = since.mean_since.zip(since.mean_before) {
        let figures = against(panel.metric, means.into()).replace('-', "−");
        panel.remark = format!(
            "Mean {figures} before ({})",
            findings::certainty(&since.stronger())
        );
    }
}

/// Whether a mean and a usual range would say anything.
fn has_middle(loaded: &Loaded, metric: &Metric, range: Days) -> bool {
    let values = loaded.values(metric, range);
    !values.is_empty() && !metric.is_scattered(&values)
}

fn smoothed(usual: &BTreeMap<Date, [f64; 2]>) -> BTreeMap<Date, [f64; 2]> {
    let edge = |side: usize| {
        Series::from_iter(usual.iter().map(|(day, ends)| (*day, ends[side])))
            .running_mean(BAND_WINDOW)
    };
    let [low, high] = [0, 1].map(edge);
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

/// "Mean 48.2 ms; went from 44 to 51 ms (more than usual drift)"
fn remark(loaded: &Loaded, Course { metric, trend, .. }: &Course, range: Days) -> String {
    let values = loaded.values(metric, range);
    let Some(Spread { mean, .. }) = Spread::of(&values) else {
        return capital(super::lack(loaded, metric));
    };
    if !has_middle(loaded, metric, range) {
        return "Too scattered for a mean".to_owned();
    }
    let mut remark = if values.len() > 1 {
        format!("Mean {}", level(metric, mean))
    } else {
        level(metric, mean)
    };
    if let Some(fifths) = trend.fifths.filter(|_| trend.finding.estimate.is_ok()) {
        remark += &format!(
            "; went from {}",
            between(metric, [fifths.first_mean, fifths.last_mean])
        );
        if days_between(fifths.span.last, range.last) > 14 {
            remark += &fifths.span.last.strftime(" by %-d %b %Y").to_string();
        }
        remark += &format!(" ({})", findings::certainty(&trend.finding));
    }
    remark.replace('-', "−")
}

fn describe(loaded: &Loaded, Panel { metric, values, .. }: &Panel, range: Days) -> String {
    let latest = values.points(range).next_back().map(|(day, value)| {
        let usual = usual_ranges(
            metric,
            &loaded.series(metric, reads(range)),
            Days::ending(day, 1),
        );
        let usual = usual
            .get(&day)
            .filter(|_| has_middle(loaded, metric, range))
            .map(|usual| format!(", against a usual {}", between(metric, *usual)));
        format!(
            "Latest: {} on {day}{}.",
            wording::level_of_a_day(metric, value),
            usual.unwrap_or_default()
        )
    });
    words([
        super::describe(loaded, metric, range),
        latest.unwrap_or_default(),
    ])
}
