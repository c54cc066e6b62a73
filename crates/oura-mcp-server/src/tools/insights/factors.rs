//! What `analyze_effect` and `find_drivers` both say about a factor.

use oura_analysis::{Days, Effect, Factor, LATE_HOUR, Metric, TagGroup, Tagging, Timing};
use serde_json::Value;

use super::answer::Answer;
use super::findings::{self, rounded};
use super::load::Loaded;
use super::wording::{amount, counted, some_of, tag};

pub(super) fn describe(metric: &Metric, factor: &Factor, effect: &Effect, loaded: &Loaded) -> Value {
    let mut finding = findings::of_metric(metric, &effect.finding, loaded);
    if let Factor::Metric(of) = factor {
        finding["per"] = format!("{} {}", of.step, of.unit).into();
    }
    finding["n_with"] = effect.n_with.into();
    finding["n_without"] = effect.n_without.into();
    finding["mean_with"] = rounded(metric, effect.mean_with);
    finding["mean_without"] = rounded(metric, effect.mean_without);
    finding
}

/// "after a workout", "for each 1000 steps more the day before"
pub(super) fn circumstance(factor: &Factor) -> String {
    match factor {
        Factor::Tags(group) => format!("after {}", tag(&group.name)),
        Factor::Workout => "after a workout".to_owned(),
        Factor::LateWorkout => "after a late workout".to_owned(),
        Factor::Days(_) => "after the listed days".to_owned(),
        Factor::Metric(metric) if metric.is_clock() => format!("for each hour later in {}", metric.label),
        Factor::Metric(metric) => {
            let when = if metric.timing == Timing::Day { " the day before" } else { "" };
            match metric.unit {
                "steps" => format!("for each {} more steps{when}", metric.step),
                _ => format!("for each rise of {} in {}{when}", amount(metric, metric.step), metric.label),
            }
        }
    }
}

pub(super) fn late_workout_rule() -> String {
    format!("A late workout ends at {LATE_HOUR}:00 or after.")
}

/// Says so, if the wearer was tagging for only part of `range`.
pub(super) fn tagging_span(answer: &mut Answer, tagging: &Tagging, range: Days) {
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
pub(super) fn companions(answer: &mut Answer, tagging: &Tagging, group: &TagGroup) -> Option<String> {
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
pub(super) fn tags_with_nights<'a>(tags: impl IntoIterator<Item = (&'a str, usize)>, most: usize) -> String {
    some_of(tags.into_iter().map(|(name, nights)| format!("{} ({nights})", tag(name))), most)
}

pub(super) fn members(group: &TagGroup) -> String {
    tags_with_nights(group.members.iter().map(|(name, nights)| (name.as_str(), *nights)), 6)
}
