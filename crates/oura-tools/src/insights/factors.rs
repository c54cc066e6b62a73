//! What `analyze_effect` and `find_drivers` both say about a factor.

use oura_analysis::metric::{Kind, NAP_TIME};
use oura_analysis::{Activity, Effect, LATE_HOUR, Metric, Predictor, TagGroup, Tagging, Timing};
use oura_core::Days;
use oura_core::phrases::{counted, listed, some_of};
use serde::Serialize;
use serde_json::Value;

use super::answer::Answer;
use super::caveats::Nights;
use super::findings::{self, rounded};
use super::load::Loaded;
use crate::reply::{Finding, InTerminal};
use crate::text::wording::{activity_words, amount, cell, tag, tag_name};

/// The figures of a reply about factors.
#[derive(Serialize)]
pub struct Paired {
    #[serde(flatten)]
    pub nights: Nights,
    pub adjusted_for: Vec<String>,
    /// Which night a factor goes with.
    pub pairing: &'static str,
}

/// The fields of a finding that count and average the nights with and without.
pub const SIDES: [&str; 4] = ["n_with", "n_without", "mean_with", "mean_without"];

#[derive(Serialize)]
struct Sides {
    n_with: usize,
    n_without: usize,
    mean_with: Value,
    mean_without: Value,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    by_construction: bool,
}

pub fn describe(metric: &Metric, factor: &Predictor, effect: &Effect, loaded: &Loaded) -> Finding {
    let mut finding = findings::of_metric(metric, &effect.finding, loaded);
    if let Predictor::Metric(of) = factor {
        finding.per = Some(
            format!("{} {}", of.step, of.unit_of_a_change())
                .trim_end()
                .to_owned(),
        );
    }
    with_sides(finding, metric, effect, factor.is_linked_to(metric))
}

/// Adds the nights with and without, and their means.
pub fn with_sides(
    finding: Finding,
    metric: &Metric,
    effect: &Effect,
    by_construction: bool,
) -> Finding {
    let sides = Sides {
        n_with: effect.n_with,
        n_without: effect.n_without,
        mean_with: rounded(metric, effect.mean_with),
        mean_without: rounded(metric, effect.mean_without),
        by_construction,
    };
    let cells = [
        ("n_with", effect.n_with.into()),
        ("mean_with", cell(metric, effect.mean_with)),
        ("mean_without", cell(metric, effect.mean_without)),
    ];
    finding.with(&sides, InTerminal::cells(cells))
}

/// What follows the size of an effect: " per hour", or nothing for an event.
pub fn per(factor: &Predictor) -> String {
    match factor {
        Predictor::Metric(of) if of.is_clock() => " per hour".to_owned(),
        Predictor::Metric(of) if of.unit.is_empty() => format!(" for each {} more", of.step),
        Predictor::Metric(of) => format!(" per {}", amount(of, of.step)),
        _ => String::new(),
    }
}

/// What asks for it as `factor`.
pub fn argument(factor: &Predictor) -> String {
    // The name of a column has only letters and digits, and would not find it if it were cut.
    if factor.metric().is_some() {
        factor.name()
    } else {
        tag_name(&factor.name())
    }
}

/// As the subject of a sentence: `"alcohol"`, "late workouts", "step count".
pub fn subject(factor: &Predictor) -> String {
    match factor {
        Predictor::Tags(group) => tag(&group.name),
        Predictor::Workout => "workouts".to_owned(),
        Predictor::LateWorkout => "late workouts".to_owned(),
        Predictor::HardWorkout => "hard workouts".to_owned(),
        Predictor::Activity(name) => activity_words(name),
        Predictor::Nap => "naps".to_owned(),
        Predictor::Sessions(sessions) => match &sessions.kind {
            Some(kind) => format!("{} sessions", activity_words(kind)),
            None => "sessions".to_owned(),
        },
        Predictor::Metric(metric) | Predictor::Event(metric) => metric.label.to_owned(),
        Predictor::Luteal(_) => "the warm phase of the cycle".to_owned(),
        Predictor::Days(_) => "the listed days".to_owned(),
        _ => argument(factor),
    }
}

/// The nights that count as with the factor: "after a workout", "with bedtime later than its
/// median".
pub fn nights_with(factor: &Predictor) -> String {
    match factor {
        Predictor::Metric(metric) if metric.is_clock() => {
            format!("with {} later than its median", metric.label)
        }
        Predictor::Metric(metric) if metric.timing == Timing::Day => {
            format!("after days with {} above its median", metric.label)
        }
        Predictor::Metric(metric) => format!("with {} above its median", metric.label),
        _ => circumstance(factor),
    }
}

/// A sentence on what the workouts of `factor` were, if it is made of workouts and they have names.
pub fn workout_mix(factor: &Predictor, loaded: &Loaded, range: Days) -> Option<String> {
    let kind = match factor {
        Predictor::Workout | Predictor::LateWorkout | Predictor::HardWorkout => subject(factor),
        _ => return None,
    };
    let activities = Activity::behind(factor, &loaded.records, range);
    activities.iter().find(|activity| activity.is_named())?;
    let total = counted(
        activities.iter().map(|activity| activity.workouts).sum(),
        kind.trim_end_matches('s'),
    );
    if let [only] = &activities[..] {
        return Some(format!(
            "The {total} were all {}.",
            activity_words(&only.name)
        ));
    }
    let (commonest, others) = activities.split_at(if activities.len() > 4 {
        3
    } else {
        activities.len()
    });
    let mut named = Vec::from_iter(
        commonest
            .iter()
            .map(|each| format!("{} ({})", activity_words(&each.name), each.workouts)),
    );
    if !others.is_empty() {
        named.push(format!(
            "other kinds ({})",
            others.iter().map(|each| each.workouts).sum::<usize>()
        ));
    }
    Some(format!("The {total} were {}.", listed(named, "and")))
}

/// "after a workout", "for each 1000 steps more the day before"
pub fn circumstance(factor: &Predictor) -> String {
    match factor {
        Predictor::Workout
        | Predictor::LateWorkout
        | Predictor::HardWorkout
        | Predictor::Nap
        | Predictor::Sessions(_) => {
            format!("after a {}", subject(factor).trim_end_matches('s'))
        }
        Predictor::Travel(_) => "while travelling".to_owned(),
        Predictor::Luteal(_) => "in the warm phase of the cycle".to_owned(),
        Predictor::Event(metric) if metric.timing == Timing::Night => {
            format!("on nights with {}", metric.label)
        }
        Predictor::Metric(metric) if metric.is_clock() => {
            format!("for each hour later in {}", metric.label)
        }
        Predictor::Metric(metric) => {
            let when = if metric.timing == Timing::Day {
                " the day before"
            } else {
                ""
            };
            match metric.kind {
                Kind::Count if !metric.is_supplied() => {
                    format!("for each {} more {}{when}", metric.step, metric.unit)
                }
                _ => format!(
                    "for each rise of {} in {}{when}",
                    amount(metric, metric.step),
                    metric.label
                ),
            }
        }
        _ => format!("after {}", subject(factor)),
    }
}

/// What counts as `factor`, where its name does not say.
pub fn definition(factor: &Predictor) -> Option<String> {
    Some(match factor {
        Predictor::LateWorkout => format!("A late workout ends at {LATE_HOUR}:00 or after."),
        Predictor::HardWorkout => {
            "A hard workout is one whose intensity Oura gives as hard.".to_owned()
        }
        Predictor::Nap => {
            "A nap is 15 minutes of sleep or more, at least two hours from the night.".to_owned()
        }
        Predictor::Metric(metric) if **metric == NAP_TIME => {
            "Nap time is all sleep outside the night, however short.".to_owned()
        }
        Predictor::Sessions(sessions) if sessions.kind.is_none() => {
            "A session is meditation, breathing or rest in Oura's app.".to_owned()
        }
        Predictor::Luteal(phases) => super::phases::how_phases_are_known(phases),
        Predictor::Travel(travel) => {
            let tags = travel
                .tags
                .as_ref()
                .map(|tags| format!(", or tagged {}", members(tags)))
                .unwrap_or_default();
            format!(
                "Travel is a night in another time zone ({}){tags}.",
                travel.away.len()
            )
        }
        _ => return None,
    })
}

/// Says so, if the wearer was tagging for only part of `range`.
pub fn tagging_span(answer: &mut Answer, tagging: &Tagging, range: Days) {
    let Some((&first, &last)) = tagging.active.first().zip(tagging.active.last()) else {
        return;
    };
    let (span, active) = (Days { first, last }, tagging.active.len());
    if (active as i64) < range.count() {
        let pauses = if (active as i64) < span.count() {
            ", less long pauses"
        } else {
            ""
        };
        answer.note(format!(
            "Tags are tested only while the wearer was tagging: {span}{pauses} ({}).",
            counted(active, "night")
        ));
    }
}

/// Names the tags that often come with those of `group` and were not allowed for, and gives the one
/// that does so most.
pub fn companions(
    answer: &mut Answer,
    tagging: &Tagging,
    group: &TagGroup,
    handled: &[String],
) -> Option<String> {
    let mut companions = tagging.companions(group);
    companions.retain(|companion| !handled.contains(&tag_name(&companion.name)));
    if !companions.is_empty() {
        let others = some_of(
            companions
                .iter()
                .map(|other| format!("{} on {}", tag(&other.name), other.shared_nights)),
            3,
        );
        answer.note(format!(
            "Of {} with {}, there was also {others}. Their effects cannot be told apart here.",
            counted(group.nights.len(), "night"),
            tag(&group.name)
        ));
    }
    companions.first().map(|companion| tag(&companion.name))
}

/// `"beer" (12) and "wine" (3)`
pub fn tags_with_nights<'a>(
    tags: impl IntoIterator<Item = (&'a str, usize)>,
    most: usize,
) -> String {
    some_of(
        tags.into_iter()
            .map(|(name, nights)| format!("{} ({nights})", tag(name))),
        most,
    )
}

pub fn members(group: &TagGroup) -> String {
    tags_with_nights(
        group
            .members
            .iter()
            .map(|(name, nights)| (name.as_str(), *nights)),
        6,
    )
}
