//! What a factor is, and what comes with it.

use oura_analysis::{Activity, Companion, LATE_HOUR, Predictor};
use oura_core::phrases::{listed, some_of};
use oura_core::sanitise::{activity_words, tag};
use oura_study::Covariate;

use crate::cycle;
use crate::factor::tags_with_nights;

/// What counts as `factor`, where its name does not say.
pub(super) fn definition(factor: &Predictor) -> Option<String> {
    Some(match factor {
        Predictor::LateWorkout => format!("a late workout ends at {LATE_HOUR}:00 or after"),
        Predictor::HardWorkout => "a hard workout is one that Oura calls hard".to_owned(),
        Predictor::Nap => {
            "a nap is 15 minutes of sleep or more, at least two hours from the night".to_owned()
        }
        Predictor::Sessions(sessions) if sessions.kind.is_none() => {
            "a session is meditation, breathing or rest in Oura's app".to_owned()
        }
        Predictor::DaySleep => {
            "a sleep by day is a main sleep with its middle from 09:00 to 20:00".to_owned()
        }
        Predictor::Luteal(phases) => cycle::how_phases_are_known(phases),
        Predictor::Travel(travel) => match &travel.tags {
            Some(tags) => format!(
                "travel is a night in another time zone, or one tagged {}",
                tags_with_nights(&tags.members, 2)
            ),
            None => "travel is a night in another time zone".to_owned(),
        },
        _ => return None,
    })
}

pub(super) fn companions(companions: &[Companion], may_explain: bool) -> String {
    let names = some_of(companions.iter().map(|companion| tag(&companion.name)), 2);
    let ending = if may_explain {
        "which may be the real reason"
    } else {
        "which was not allowed for"
    };
    format!("it often came with {names}, {ending}")
}

/// Oura counts a walk that it detects as a workout, so "a workout" can mean little.
pub(super) fn workout_mix(activities: &[Activity]) -> String {
    if let [only] = activities {
        return format!("the workouts were all {}", activity_words(&only.name));
    }
    let kinds = activities
        .iter()
        .map(|each| format!("{} ({})", activity_words(&each.name), each.workouts));
    format!("the workouts were {}", some_of(kinds, 3))
}

pub(crate) fn covariates(habits: &[Covariate]) -> String {
    let names = habits.iter().map(|habit| match habit {
        Covariate::Tags => "tags",
        Covariate::Workouts => "workouts",
        Covariate::Sessions => "sessions",
        Covariate::Metric(label) => label,
    });
    listed(names, "or")
}
