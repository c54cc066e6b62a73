//! `review_period`: how a week, a month or a year went.

use jiff::civil::Date;
use oura_analysis::{Activity, Review};
use oura_core::Days;
use oura_core::phrases::listed;
use oura_core::sanitise::{activity_words, tag_words};
use oura_study::{KeptGoal, ReviewQuestion, ReviewStudy, ReviewedMetric};
use oura_words::measures::{hours_and_minutes, level};
use serde::Serialize;
use serde_json::Value;

use super::arguments::{END_OR_EXPORT, start_date};
use super::ask::ask;
use super::findings::{NightCounts, Standing, cell, rounded};
use super::goals;
use super::request::Request;
use crate::reply::{Block, Body, DateRange, Insight, Named, number};
use crate::request::{ArgumentError, Kind, Param};
use crate::tool::Tool;

const MOST_UNUSUAL_DAYS: usize = 3;
const MOST_ACTIVITIES: usize = 5;
const MOST_TAGS: usize = 6;

pub static TOOL: Tool = Tool {
    name: "review_period",
    title: "Review of a period",
    description: "\"How was my week, month or year?\" What moved in Oura against the period before, with ranks, best and \
        worst days, goals, workouts and tags. For \"am I ramping up too fast?\", metrics=training_load.",
    params: &[
        start_date("Default: 30 days"),
        END_OR_EXPORT,
        Param::new("metrics", Kind::List, "Default: six"),
        Param::new(
            "goals",
            Kind::List,
            "Such as total_sleep_min>=420 or bedtime<=23:00",
        ),
    ],
    run: |call| ask(call, read, reply),
};

#[derive(Serialize)]
struct ReviewReply {
    #[serde(flatten)]
    nights: NightCounts,
    previous: DateRange,
    metrics: Vec<MetricFields>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    goals: Vec<GoalFields>,
    /// These four are null where they are not known.
    load_ratio: Option<Value>,
    workout_count: Option<usize>,
    workouts: Option<Vec<WorkoutFields>>,
    /// The commonest, each with its nights.
    tags: Option<Named<usize>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    journal: Option<Named<String>>,
}

#[derive(Serialize)]
struct MetricFields {
    metric: &'static str,
    better: &'static str,
    n: usize,
    mean: Value,
    previous_mean: Value,
    /// Of `mean` less `previous_mean`.
    verdict: &'static str,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    borderline: bool,
    #[serde(flatten)]
    standing: Standing,
    year_before_mean: Value,
    rank: Option<usize>,
    of: Option<usize>,
    highest: Option<Extreme>,
    lowest: Option<Extreme>,
    unusual_count: Option<usize>,
    /// The furthest few.
    unusual_days: Vec<Date>,
}

#[derive(Serialize)]
struct Extreme {
    day: Date,
    value: Value,
}

#[derive(Serialize)]
struct GoalFields {
    goal: String,
    /// The days with a value.
    n: usize,
    days_met: Option<usize>,
    longest_streak: Option<i64>,
    longest_streak_end: Option<Date>,
    current_streak: Option<i64>,
}

#[derive(Serialize)]
struct WorkoutFields {
    activity: String,
    count: usize,
    minutes: Option<Value>,
}

fn read(request: &mut Request) -> Result<ReviewQuestion, ArgumentError> {
    let range = request.range(30)?;
    let metrics = request.metrics(&ReviewQuestion::default_metrics())?;
    let goals = goals::read_all(request)?;
    Ok(ReviewQuestion::new(
        &request.call.access(),
        metrics,
        goals,
        range,
    ))
}

fn reply(request: &Request, _: &ReviewQuestion, study: &ReviewStudy) -> Insight {
    let journal = Named::from_iter(
        study
            .journal_means
            .iter()
            .map(|(metric, mean)| (metric.name, level(metric, *mean))),
    );
    let workouts = study.workouts.as_ref();
    let figures = ReviewReply {
        nights: study.nights.into(),
        previous: Review::previous(study.range).into(),
        metrics: study.metrics.iter().map(describe_metric).collect(),
        goals: study.goals.iter().map(describe_goal).collect(),
        load_ratio: study.load.map(|(load, _)| number(load.ratio, 2)),
        workout_count: workouts.map(|all| all.iter().map(|activity| activity.workouts).sum()),
        workouts: workouts.map(|all| {
            all.iter()
                .take(MOST_ACTIVITIES)
                .map(describe_workouts)
                .collect()
        }),
        tags: study.tags.as_ref().map(|tags| {
            tags.iter()
                .take(MOST_TAGS)
                .map(|(name, nights)| (tag_words(name), *nights))
                .collect()
        }),
        journal: (!journal.0.is_empty()).then_some(journal),
    };
    let told = oura_words::review::told(study, request.calendar());
    request
        .reply(told, &figures, Body::records(&figures.metrics))
        .showing(blocks(study, &figures))
}

fn describe_metric(ReviewedMetric { compared, review }: &ReviewedMetric) -> MetricFields {
    let metric = compared.metric;
    let comparison = &compared.comparison;
    let [highest, lowest] = [review.highest, review.lowest].map(|point| {
        let (day, value) = point.filter(|_| !metric.is_event())?;
        Some(Extreme {
            day,
            value: rounded(metric, Some(value)),
        })
    });
    MetricFields {
        metric: metric.name,
        better: metric.better.name(),
        n: comparison.n_range,
        mean: rounded(metric, comparison.mean),
        previous_mean: rounded(metric, comparison.baseline_mean),
        verdict: comparison.finding.verdict().name(),
        borderline: comparison.finding.is_borderline(),
        standing: Standing::new(compared.change, compared.precedent),
        year_before_mean: rounded(metric, review.year_before_mean),
        rank: review.rank.map(|(rank, _)| rank),
        of: review.rank.map(|(_, of)| of),
        highest,
        lowest,
        unusual_count: review.unusual.as_ref().map(Vec::len),
        unusual_days: review
            .unusual
            .iter()
            .flatten()
            .take(MOST_UNUSUAL_DAYS)
            .map(|(day, _)| *day)
            .collect(),
    }
}

fn describe_goal(kept: &KeptGoal) -> GoalFields {
    let streaks = kept.streaks.ok();
    GoalFields {
        goal: kept.goal.name(),
        n: streaks.map_or(0, |streaks| streaks.days),
        days_met: streaks.map(|streaks| streaks.days_met),
        longest_streak: streaks.map(|streaks| streaks.longest.map_or(0, Days::count)),
        longest_streak_end: streaks.and_then(|streaks| Some(streaks.longest?.last)),
        current_streak: streaks.map(|streaks| streaks.current.map_or(0, Days::count)),
    }
}

fn describe_workouts(activity: &Activity) -> WorkoutFields {
    WorkoutFields {
        activity: activity_words(&activity.name),
        count: activity.workouts,
        minutes: activity.minutes.map(|minutes| number(minutes, 0)),
    }
}

fn blocks(study: &ReviewStudy, figures: &ReviewReply) -> Vec<Block> {
    let headings = [
        "metric",
        "mean",
        "previous",
        "year_before",
        "rank",
        "highest",
        "lowest",
        "unusual_days",
    ];
    let goals = figures.goals.iter().map(|goal| {
        [
            goal.goal.as_str().into(),
            goal.days_met.into(),
            goal.n.into(),
            goal.longest_streak.into(),
            goal.current_streak.into(),
        ]
    });
    let workouts = study
        .workouts
        .iter()
        .flatten()
        .take(MOST_ACTIVITIES)
        .map(|each| {
            let time = each
                .minutes
                .map(|minutes| format!(" ({})", hours_and_minutes(minutes)));
            format!(
                "{} {}{}",
                each.workouts,
                activity_words(&each.name),
                time.unwrap_or_default()
            )
        });
    let tags = figures
        .tags
        .iter()
        .flat_map(|tags| &tags.0)
        .map(|(name, nights)| format!("{name} ({nights})"));
    let journal = figures
        .journal
        .iter()
        .flat_map(|means| &means.0)
        .map(|(name, mean)| format!("{name} {mean}"));
    vec![
        Block::table(headings, study.metrics.iter().map(metric_row)),
        Block::table(
            ["goal", "days_met", "of", "longest_streak", "current_streak"],
            goals,
        ),
        Block::lines([
            (
                "load ratio",
                figures
                    .load_ratio
                    .as_ref()
                    .map(Value::to_string)
                    .unwrap_or_default(),
            ),
            ("workouts", listed(workouts, "and")),
            ("tagged nights", listed(tags, "and")),
            ("journal", listed(journal, "and")),
        ]),
    ]
}

fn metric_row(ReviewedMetric { compared, review }: &ReviewedMetric) -> [Value; 8] {
    let metric = compared.metric;
    let [highest, lowest] = [review.highest, review.lowest].map(|point| {
        let (day, value) = point.filter(|_| !metric.is_event())?;
        Some(format!(
            "{} on {}",
            cell(metric, Some(value)).to_string().trim_matches('"'),
            day.strftime("%-d %b")
        ))
    });
    [
        metric.label.into(),
        cell(metric, compared.comparison.mean),
        cell(metric, compared.comparison.baseline_mean),
        cell(metric, review.year_before_mean),
        review
            .rank
            .map(|(rank, of)| format!("{rank} of {of}"))
            .into(),
        highest.into(),
        lowest.into(),
        review.unusual.as_ref().map(Vec::len).into(),
    ]
}
