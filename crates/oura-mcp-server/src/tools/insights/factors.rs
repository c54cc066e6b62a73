//! What `analyze_effect` and `find_drivers` both say about a factor.

use oura_analysis::metric::Kind;
use oura_analysis::{Activity, Days, Effect, Factor, LATE_HOUR, Metric, TagGroup, Tagging, Timing};
use serde::Serialize;
use serde_json::Value;

use super::answer::Answer;
use super::caveats::Nights;
use super::findings::{self, rounded};
use super::load::Loaded;
use super::summary::Move;
use crate::reply::{Finding, InTerminal};
use crate::text::wording::{activity_words, amount, cell, counted, listed, some_of, tag};

/// The figures of a reply about factors.
#[derive(Serialize)]
pub struct Paired {
    #[serde(flatten)]
    pub nights: Nights,
    /// Which night a factor goes with.
    pub pairing: &'static str,
}

#[derive(Serialize)]
struct Sides {
    n_with: usize,
    n_without: usize,
    mean_with: Value,
    mean_without: Value,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    by_construction: bool,
}

pub fn describe(metric: &Metric, factor: &Factor, effect: &Effect, loaded: &Loaded) -> Finding {
    let mut finding = findings::of_metric(metric, &effect.finding, loaded);
    if let Factor::Metric(of) = factor {
        finding.per = Some(format!("{} {}", of.step, of.unit));
    }
    let sides = Sides {
        n_with: effect.n_with,
        n_without: effect.n_without,
        mean_with: rounded(metric, effect.mean_with),
        mean_without: rounded(metric, effect.mean_without),
        by_construction: factor.is_linked_to(metric),
    };
    let cells = [
        ("n_with", effect.n_with.into()),
        ("mean_with", cell(metric, effect.mean_with)),
        ("mean_without", cell(metric, effect.mean_without)),
    ];
    finding.with(&sides, InTerminal::cells(cells))
}

pub fn moved(metric: &'static Metric, factor: &Factor, effect: &Effect) -> Move {
    let per = match factor {
        Factor::Metric(of) if of.is_clock() => " per hour".to_owned(),
        Factor::Metric(of) => format!(" per {}", amount(of, of.step)),
        _ => String::new(),
    };
    Move::between(metric, effect.finding, [effect.mean_with, effect.mean_without], &per).estimated()
}

/// The nights that count as with the factor: "after a workout", "with bedtime later than its median".
pub fn nights_with(factor: &Factor) -> String {
    match factor {
        Factor::Metric(metric) if metric.is_clock() => format!("with {} later than its median", metric.label),
        Factor::Metric(metric) if metric.timing == Timing::Day => {
            format!("after days with {} above its median", metric.label)
        }
        Factor::Metric(metric) => format!("with {} above its median", metric.label),
        _ => circumstance(factor),
    }
}

/// A sentence on what the workouts of `factor` were, if it is made of workouts and they have names.
pub fn workout_mix(factor: &Factor, loaded: &Loaded, range: Days) -> Option<String> {
    let activities = Activity::behind(factor, &loaded.records, range);
    activities.iter().find(|activity| activity.name != "unnamed")?;
    let kind = if let Factor::LateWorkout = factor { "late workout" } else { "workout" };
    let total = counted(activities.iter().map(|activity| activity.workouts).sum(), kind);
    let (commonest, others) = activities.split_at(if activities.len() > 4 { 3 } else { activities.len() });
    let mut named =
        Vec::from_iter(commonest.iter().map(|each| format!("{} ({})", activity_words(&each.name), each.workouts)));
    if !others.is_empty() {
        named.push(format!("other kinds ({})", others.iter().map(|each| each.workouts).sum::<usize>()));
    }
    Some(format!("The {total} were {}.", listed(named, "and")))
}

/// "after a workout", "for each 1000 steps more the day before"
pub fn circumstance(factor: &Factor) -> String {
    match factor {
        Factor::Tags(group) => format!("after {}", tag(&group.name)),
        Factor::Workout => "after a workout".to_owned(),
        Factor::LateWorkout => "after a late workout".to_owned(),
        Factor::Days(_) => "after the listed days".to_owned(),
        Factor::Metric(metric) if metric.is_clock() => format!("for each hour later in {}", metric.label),
        Factor::Metric(metric) => {
            let when = if metric.timing == Timing::Day { " the day before" } else { "" };
            match metric.kind {
                Kind::Count => format!("for each {} more {}{when}", metric.step, metric.unit),
                _ => format!("for each rise of {} in {}{when}", amount(metric, metric.step), metric.label),
            }
        }
    }
}

pub fn late_workout_rule() -> String {
    format!("A late workout ends at {LATE_HOUR}:00 or after.")
}

/// Says so, if the wearer was tagging for only part of `range`.
pub fn tagging_span(answer: &mut Answer, tagging: &Tagging, range: Days) {
    let Some((&first, &last)) = tagging.active.first().zip(tagging.active.last()) else { return };
    let (span, active) = (Days { first, last }, tagging.active.len());
    if (active as i64) < range.count() {
        let pauses = if (active as i64) < span.count() { ", less long pauses" } else { "" };
        answer.note(format!(
            "Tags are tested only while the wearer was tagging: {span}{pauses} ({}).",
            counted(active, "night")
        ));
    }
}

/// Names the tags that often come with those of `group`, and gives the one that does so most.
pub fn companions(answer: &mut Answer, tagging: &Tagging, group: &TagGroup) -> Option<String> {
    let companions = tagging.companions(group);
    if !companions.is_empty() {
        let others =
            some_of(companions.iter().map(|other| format!("{} on {}", tag(&other.name), other.shared_nights)), 3);
        answer.note(format!(
            "Of {} with {}, there was also {others}. Their effects cannot be told apart here.",
            counted(group.nights.len(), "night"),
            tag(&group.name)
        ));
    }
    companions.first().map(|companion| tag(&companion.name))
}

/// `"beer" (12) and "wine" (3)`
pub fn tags_with_nights<'a>(tags: impl IntoIterator<Item = (&'a str, usize)>, most: usize) -> String {
    some_of(tags.into_iter().map(|(name, nights)| format!("{} ({nights})", tag(name))), most)
}

pub fn members(group: &TagGroup) -> String {
    tags_with_nights(group.members.iter().map(|(name, nights)| (name.as_str(), *nights)), 6)
}
