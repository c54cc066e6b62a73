//! A factor as it is spoken of.

use oura_analysis::metric::{Kind, SLEEP_24H};
use oura_analysis::{Control, Goal, Metric, Predictor, Timing};
use oura_core::phrases::some_of;
use oura_core::sanitise::{activity_words, tag};

use crate::measures::decimal;
use crate::prose::{joined, so_many};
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
        Predictor::Threshold(goal) => past_the_limit(goal),
        Predictor::Weekend => "weekends".to_owned(),
        Predictor::DaySleep => "sleeping by day".to_owned(),
        Predictor::Control(Control::NightBefore { .. }) => "the night before".to_owned(),
        Predictor::Control(Control::DayBefore | Control::OtherLag) => {
            "the days around it".to_owned()
        }
        Predictor::Control(Control::NewRing(_)) => "a new ring".to_owned(),
        Predictor::Control(Control::NewAlgorithm(_)) => "Oura's new sleep algorithm".to_owned(),
    }
}

/// "over 6,000 steps", "bedtime after 23:30", "total sleep under 6 h"
fn past_the_limit(goal: &Goal) -> String {
    let name = spoken::name(goal.metric);
    let limit = if goal.metric.is_event() {
        decimal(goal.limit, 1)
    } else {
        spoken::value(goal.metric, goal.limit)
    };
    let bound = match (goal.metric.is_clock(), goal.is_floor, goal.is_inclusive) {
        (true, true, _) => format!("after {limit}"),
        (true, false, _) => format!("by {limit}"),
        (false, true, true) => format!("of {limit} or more"),
        (false, true, false) => format!("over {limit}"),
        (false, false, true) => format!("of {limit} or less"),
        (false, false, false) => format!("under {limit}"),
    };
    format!("{name} {bound}")
}

/// "two days", for an effect that comes later than the night or day that its factor pairs with.
pub(crate) fn delay(factor: &Predictor, lag: usize) -> Option<String> {
    let days = lag - usize::from(factor.is_of_the_night());
    (lag > 1).then(|| {
        if days == 1 {
            "a day".to_owned()
        } else {
            so_many(days, "day")
        }
    })
}

/// [`circumstance`] at `lag`.
pub fn circumstance_at(factor: &Predictor, lag: usize) -> String {
    match (factor, delay(factor, lag)) {
        (Predictor::Metric(metric), Some(delay)) => format!("{} {delay} before", rate(metric)),
        (_, Some(_)) => side_at(factor, true, lag),
        (_, None) => circumstance(factor),
    }
}

/// [`side`] at `lag`: "two days after a workout".
pub fn side_at(factor: &Predictor, is_more: bool, lag: usize) -> String {
    let Some(delay) = delay(factor, lag) else {
        return side(factor, is_more);
    };
    match factor {
        Predictor::Metric(metric) => format!(
            "{delay} after {} {}",
            spoken::comparative(metric, if is_more { 1.0 } else { -1.0 }),
            spoken::name(metric)
        ),
        _ => format!("{delay} after {}", subject(factor)),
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
    joined([
        rate(metric).as_str(),
        if metric.timing == Timing::Day {
            "the day before"
        } else {
            ""
        },
    ])
}

fn rate(metric: &Metric) -> String {
    let name = spoken::name(metric);
    let step = spoken::size(metric, metric.step);
    match metric.kind {
        Kind::TimeOfDay => format!("for each hour of later {name}"),
        Kind::Minutes if metric.step == 60.0 => format!("for each extra hour of {name}"),
        Kind::Minutes => format!("for each extra {step} of {name}"),
        Kind::Count if !metric.is_supplied() => {
            format!("for each extra {}", spoken::total(metric, metric.step))
        }
        Kind::Count if metric.adds_up() && metric.step == 1.0 => {
            format!("for each extra one of your {name}")
        }
        _ => format!("for each rise of {step} in {name}"),
    }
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
        Predictor::Weekend => "at weekends".to_owned(),
        Predictor::DaySleep => "when you sleep by day".to_owned(),
        Predictor::Threshold(goal) if goal.metric.timing == Timing::Night => {
            format!("with {}", subject(factor))
        }
        Predictor::Threshold(_) => format!("after days with {}", subject(factor)),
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
        Predictor::Tags(_)
        | Predictor::Activity(_)
        | Predictor::Event(_)
        | Predictor::Days(_)
        | Predictor::Control(_) => {
            format!("after {}", subject(factor))
        }
    }
}

/// "it tends to follow nights with lower readiness"
pub(crate) fn tends_to_follow(metric: &Metric, is_higher: bool) -> String {
    format!(
        "tends to follow nights with {} {}",
        spoken::comparative(metric, if is_higher { 1.0 } else { -1.0 }),
        spoken::name(metric)
    )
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
        Predictor::Travel(_) | Predictor::Luteal(_) | Predictor::DaySleep => {
            "It goes with its own night."
        }
        Predictor::Weekend => "It is Saturday and Sunday, and the nights before them.",
        Predictor::Threshold(goal) => pairing(&Predictor::Metric(goal.metric)),
        Predictor::Metric(metric) if **metric == SLEEP_24H => {
            "It goes with its own date, whose naps may be a result of that night."
        }
        Predictor::Metric(metric) | Predictor::Event(metric) if metric.timing == Timing::Night => {
            "It goes with its own night and the day after."
        }
        _ => "A day goes with the next night and day.",
    }
}
