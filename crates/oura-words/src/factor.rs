//! A factor as it is spoken of.

use oura_analysis::metric::{Kind, SLEEP_24H};
use oura_analysis::{Predictor, Timing};
use oura_core::phrases::some_of;
use oura_core::sanitise::{activity_words, tag};

use crate::prose::joined;
use crate::spoken;

/// As the subject of a sentence: `"alcohol"`, "late workouts", "step count".
pub fn subject(factor: &Predictor) -> String {
    match factor {
        Predictor::Tags(group) => tag(&group.name),
        Predictor::Workout => "workouts".to_owned(),
        Predictor::LateWorkout => "late workouts".to_owned(),
        Predictor::HardWorkout => "hard workouts".to_owned(),
        Predictor::Activity(name) => activity_words(name),
        Predictor::Nap => "naps".to_owned(),
        Predictor::Sessions(sessions) => joined([
            &sessions
                .kind
                .as_deref()
                .map(activity_words)
                .unwrap_or_default(),
            "sessions",
        ]),
        Predictor::Travel(_) => "travel".to_owned(),
        Predictor::Metric(metric) | Predictor::Event(metric) => spoken::name(metric).to_owned(),
        Predictor::Luteal(_) => "the warm phase".to_owned(),
        Predictor::Days(_) => "those days".to_owned(),
    }
}

pub fn subjects<'a>(factors: impl IntoIterator<Item = &'a Predictor>, most: usize) -> String {
    some_of(factors.into_iter().map(subject), most)
}

/// What an estimate is given for: "after a workout", "for each 1,000 more steps the day before".
pub fn circumstance(factor: &Predictor) -> String {
    let Predictor::Metric(metric) = factor else {
        return side(factor, true);
    };
    let name = spoken::name(metric);
    let step = spoken::size(metric, metric.step);
    let rate = match metric.kind {
        Kind::TimeOfDay => format!("for each hour of later {name}"),
        Kind::Minutes if metric.step == 60.0 => format!("for each extra hour of {name}"),
        Kind::Minutes => format!("for each extra {step} of {name}"),
        Kind::Count if !metric.is_supplied() => {
            format!("for each extra {}", spoken::total(metric, metric.step))
        }
        Kind::Count if metric.adds_up() && metric.step == 1.0 => {
            format!("for each one more of {name}")
        }
        _ => format!("for each rise of {step} in {name}"),
    };
    joined([
        rate.as_str(),
        if metric.timing == Timing::Day {
            "the day before"
        } else {
            ""
        },
    ])
}

/// The nights with it, or for an amount those with more or less of it: "after a workout", "with a
/// later bedtime".
pub fn side(factor: &Predictor, is_more: bool) -> String {
    match factor {
        Predictor::Workout
        | Predictor::LateWorkout
        | Predictor::HardWorkout
        | Predictor::Nap
        | Predictor::Sessions(_) => {
            format!("after a {}", subject(factor).trim_end_matches('s'))
        }
        Predictor::Travel(_) => "while travelling".to_owned(),
        Predictor::Luteal(_) => "in the warm phase".to_owned(),
        Predictor::Event(metric) if metric.timing == Timing::Night => {
            format!("with {}", metric.label)
        }
        Predictor::Metric(metric) => {
            let opening = if metric.timing == Timing::Day {
                "after days with"
            } else {
                "with"
            };
            let direction = spoken::comparative(metric, if is_more { 1.0 } else { -1.0 });
            format!("{opening} {direction} {}", spoken::name(metric))
        }
        Predictor::Tags(_) | Predictor::Activity(_) | Predictor::Event(_) | Predictor::Days(_) => {
            format!("after {}", subject(factor))
        }
    }
}

/// `"beer" (12) and "wine" (3)`
pub fn tags_with_nights(tags: &[(String, usize)], most: usize) -> String {
    some_of(
        tags.iter()
            .map(|(name, nights)| format!("{} ({nights})", tag(name))),
        most,
    )
}

/// Which night a factor goes with.
pub fn pairing(factor: &Predictor) -> &'static str {
    match factor {
        Predictor::Tags(_) => "A tag goes with the night it falls in or precedes.",
        Predictor::Travel(_) | Predictor::Luteal(_) => "It goes with its own night.",
        Predictor::Metric(metric) if **metric == SLEEP_24H => {
            "It goes with its own date, whose naps may be a result of that night."
        }
        Predictor::Metric(metric) | Predictor::Event(metric) if metric.timing == Timing::Night => {
            "It goes with its own night and the day after."
        }
        _ => "A day goes with the next night and day.",
    }
}
