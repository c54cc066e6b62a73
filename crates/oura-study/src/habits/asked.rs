//! The words that name a factor, and what must be read to settle what one means.

use oura_analysis::{Metric, Predictor, Route, Session, Tagging, around_trips};
use oura_core::Days;

use super::{Habits, WORKOUTS};
use crate::plan::Plan;

/// A factor as it was asked for. What a word means is known only once the records are read.
#[derive(Clone)]
pub enum Asked {
    Known(Predictor),
    /// A tag if the owner has one such, and otherwise what the ring recorded.
    Word(String),
    Tag(String),
    /// What the ring recorded, even if a tag has that name.
    Recorded(String),
    Activity(String),
    /// A column of the journal.
    Column(String),
}

/// What a word can mean beside a tag and an activity.
pub(super) enum Meaning {
    Fixed(Predictor),
    Sessions(Option<&'static str>),
    Luteal,
}

pub(super) fn spelt(word: &str) -> String {
    word.trim().to_lowercase().replace([' ', '-'], "_")
}

pub(super) fn meaning(word: &str) -> Option<Meaning> {
    let word = spelt(word);
    let kind = |name: &str| Session::KINDS.iter().copied().find(|kind| *kind == name);
    Some(match word.as_str() {
        "workout" | "workouts" | "exercise" => Meaning::Fixed(Predictor::Workout),
        "late_workout" | "late_workouts" => Meaning::Fixed(Predictor::LateWorkout),
        "hard_workout" | "hard_workouts" => Meaning::Fixed(Predictor::HardWorkout),
        "nap" | "naps" | "napping" => Meaning::Fixed(Predictor::Nap),
        "weekend" | "weekends" => Meaning::Fixed(Predictor::Weekend),
        "day_sleep" | "day_sleeps" => Meaning::Fixed(Predictor::DaySleep),
        "luteal" | "luteal_phase" | "warm_phase" => Meaning::Luteal,
        "session" | "sessions" => Meaning::Sessions(None),
        "meditation" | "breathing" | "relaxation" => Meaning::Sessions(kind(&word)),
        _ => match word.strip_prefix("session:") {
            Some(name) => Meaning::Sessions(Some(kind(name.trim_start_matches('_'))?)),
            None => Meaning::Fixed(Predictor::Metric(Metric::named(&word)?)),
        },
    })
}

impl Asked {
    pub fn parse(text: &str) -> Self {
        let (prefix, rest) = text
            .split_once(':')
            .map_or((String::new(), ""), |(prefix, rest)| {
                (spelt(prefix), rest.trim())
            });
        match (prefix.as_str(), meaning(text)) {
            ("tag", _) => Self::Tag(rest.to_owned()),
            ("workout", _) => Self::Activity(rest.to_owned()),
            ("journal", _) => Self::Column(rest.to_owned()),
            ("ring", _) => Self::Recorded(rest.to_owned()),
            ("session", Some(_)) => Self::Recorded(text.to_owned()),
            // Oura has a tag named stress, and owners make one named exercise.
            _ if matches!(spelt(text).as_str(), "stress" | "exercise") => {
                Self::Word(text.to_owned())
            }
            (
                _,
                Some(Meaning::Fixed(
                    known @ (Predictor::Workout | Predictor::LateWorkout | Predictor::Metric(_)),
                )),
            ) => Self::Known(known),
            _ => Self::Word(text.to_owned()),
        }
    }

    /// The word that asked for it, if a column of the journal could have that name too.
    pub(crate) fn bare_word(&self) -> Option<String> {
        match self {
            Self::Word(word) => Some(word.clone()),
            Self::Known(known) => Some(known.name()),
            Self::Tag(_) | Self::Recorded(_) | Self::Activity(_) | Self::Column(_) => None,
        }
    }

    pub(crate) fn add_to(&self, plan: Plan, range: Days) -> Plan {
        let evenings = range.widened(1, 0);
        let recorded = |plan: Plan, word: &str| match meaning(word) {
            Some(Meaning::Fixed(fixed)) => plan.may_use(fixed.needs(), evenings),
            Some(Meaning::Sessions(_)) => {
                Habits::with_sessions(plan, range).may_use(WORKOUTS, evenings)
            }
            Some(Meaning::Luteal) => plan.phases(range),
            None => plan
                .may_use(WORKOUTS, evenings)
                .may_use([(Route::Sleep, &[][..])], around_trips(range)),
        };
        // A day without the ring is not known to be one without a workout.
        let may_be_workouts = match self {
            Self::Known(known) => known.is_of_workouts(),
            Self::Word(_) | Self::Recorded(_) | Self::Activity(_) => true,
            Self::Tag(_) | Self::Column(_) => false,
        };
        let plan = plan.may_use(
            may_be_workouts.then_some((Route::DailyActivity, &[][..])),
            evenings,
        );
        match self {
            Self::Known(known) => plan.need(known.needs(), evenings),
            Self::Word(word) => recorded(plan.tags(Tagging::reads(range), range), word),
            Self::Tag(_) => plan.tags(Tagging::reads(range), range),
            Self::Recorded(word) => recorded(plan, word),
            Self::Activity(_) => plan.need(WORKOUTS, evenings),
            Self::Column(_) => plan,
        }
    }
}
