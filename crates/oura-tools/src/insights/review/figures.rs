//! The fields of a review, and its tables for a terminal.

use jiff::civil::Date;
use oura_analysis::{Activity, Metric, Point, Review, Tagging};
use oura_core::Days;
use oura_core::phrases::listed;
use serde::Serialize;
use serde_json::Value;

use super::Reviews;
use super::goals::Kept;
use crate::insights::caveats::Nights;
use crate::insights::findings::rounded;
use crate::reply::{Block, DateRange, Named, number};
use crate::text::wording::{activity_words, cell, hours_and_minutes, tag_words};

const MOST_UNUSUAL_DAYS: usize = 3;
const MOST_ACTIVITIES: usize = 5;
const MOST_TAGS: usize = 6;

#[derive(Serialize)]
pub struct Figures {
    #[serde(flatten)]
    nights: Nights,
    previous: DateRange,
    pub metrics: Vec<Reviewed>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    goals: Vec<GoalFigures>,
    /// These three are null where they are not known.
    workout_count: Option<usize>,
    workouts: Option<Vec<Workouts>>,
    /// The commonest, each with its nights.
    tags: Option<Named<usize>>,
    /// The means of the fullest columns that are not among `metrics`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub journal: Option<Named<String>>,
}

#[derive(Serialize)]
pub struct Reviewed {
    metric: &'static str,
    better: &'static str,
    n: usize,
    mean: Value,
    previous_mean: Value,
    /// Of `mean` less `previous_mean`.
    verdict: &'static str,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    borderline: bool,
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
struct GoalFigures {
    goal: String,
    /// The days with a value.
    n: usize,
    days_met: Option<usize>,
    longest_streak: Option<i64>,
    longest_streak_end: Option<Date>,
    current_streak: Option<i64>,
}

#[derive(Serialize)]
struct Workouts {
    activity: String,
    count: usize,
    minutes: Option<Value>,
}

impl Reviewed {
    fn new(metric: &Metric, review: &Review) -> Self {
        let extreme = |(day, value): Point| Extreme {
            day,
            value: rounded(metric, Some(value)),
        };
        let unusual = review.unusual.iter().flatten().take(MOST_UNUSUAL_DAYS);
        Self {
            metric: metric.name,
            better: metric.better.name(),
            n: review.comparison.n_range,
            mean: rounded(metric, review.comparison.mean),
            previous_mean: rounded(metric, review.comparison.baseline_mean),
            verdict: review.comparison.finding.verdict().name(),
            borderline: review.comparison.finding.is_borderline(),
            year_before_mean: rounded(metric, review.year_before_mean),
            rank: review.rank.map(|(rank, _)| rank),
            of: review.rank.map(|(_, of)| of),
            highest: review.highest.filter(|_| !metric.is_event()).map(extreme),
            lowest: review.lowest.filter(|_| !metric.is_event()).map(extreme),
            unusual_count: review.unusual.as_ref().map(Vec::len),
            unusual_days: unusual.map(|(day, _)| *day).collect(),
        }
    }
}

impl GoalFigures {
    fn new(Kept { name, streaks, .. }: &Kept) -> Self {
        let streaks = streaks.ok();
        Self {
            goal: name.clone(),
            n: streaks.map_or(0, |streaks| streaks.days),
            days_met: streaks.map(|streaks| streaks.days_met),
            longest_streak: streaks.map(|streaks| streaks.longest.map_or(0, Days::count)),
            longest_streak_end: streaks.and_then(|streaks| Some(streaks.longest?.last)),
            current_streak: streaks.map(|streaks| streaks.current.map_or(0, Days::count)),
        }
    }
}

impl Figures {
    pub fn new(
        nights: Nights,
        reviews: &Reviews,
        kept: &[Kept],
        workouts: Option<&[Activity]>,
        tagging: Option<&Tagging>,
    ) -> Self {
        let describe = |activity: &Activity| Workouts {
            activity: activity_words(&activity.name),
            count: activity.workouts,
            minutes: activity.minutes.map(|minutes| number(minutes, 0)),
        };
        Self {
            nights,
            previous: Review::previous(reviews.range).into(),
            metrics: reviews
                .each
                .iter()
                .map(|(metric, review)| Reviewed::new(metric, review))
                .collect(),
            goals: kept.iter().map(GoalFigures::new).collect(),
            journal: None,
            workout_count: workouts.map(|all| all.iter().map(|activity| activity.workouts).sum()),
            workouts: workouts.map(|all| all.iter().take(MOST_ACTIVITIES).map(describe).collect()),
            tags: tagging.map(|tags| {
                tags.names()
                    .take(MOST_TAGS)
                    .map(|(name, nights)| (tag_words(name), nights))
                    .collect()
            }),
        }
    }

    pub fn for_people(&self, reviews: &Reviews) -> Vec<Block> {
        let metric_row = |(metric, review): &(&Metric, Review)| {
            let extreme = |point: Option<Point>| {
                point.filter(|_| !metric.is_event()).map(|(day, value)| {
                    format!(
                        "{} on {}",
                        cell(metric, Some(value)).to_string().trim_matches('"'),
                        day.strftime("%-d %b")
                    )
                })
            };
            [
                metric.label.into(),
                cell(metric, review.comparison.mean),
                cell(metric, review.comparison.baseline_mean),
                cell(metric, review.year_before_mean),
                review
                    .rank
                    .map(|(rank, of)| format!("{rank} of {of}"))
                    .into(),
                extreme(review.highest).into(),
                extreme(review.lowest).into(),
                review.unusual.as_ref().map(Vec::len).into(),
            ]
        };
        let goal_row = |goal: &GoalFigures| {
            [
                goal.goal.as_str().into(),
                goal.days_met.into(),
                goal.n.into(),
                goal.longest_streak.into(),
                goal.current_streak.into(),
            ]
        };
        let workouts = self.workouts.iter().flatten().map(|each| {
            let time = each
                .minutes
                .as_ref()
                .and_then(Value::as_f64)
                .map(|minutes| format!(" ({})", hours_and_minutes(minutes)));
            format!(
                "{} {}{}",
                each.count,
                each.activity,
                time.unwrap_or_default()
            )
        });
        let tags = self
            .tags
            .iter()
            .flat_map(|tags| &tags.0)
            .map(|(name, nights)| format!("{name} ({nights})"));
        let journal = self
            .journal
            .iter()
            .flat_map(|means| &means.0)
            .map(|(name, mean)| format!("{name} {mean}"));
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
        vec![
            Block::table(headings, reviews.each.iter().map(metric_row)),
            Block::table(
                ["goal", "days_met", "of", "longest_streak", "current_streak"],
                self.goals.iter().map(goal_row),
            ),
            Block::lines([
                ("workouts", listed(workouts, "and")),
                ("tagged nights", listed(tags, "and")),
                ("journal", listed(journal, "and")),
            ]),
        ]
    }
}
