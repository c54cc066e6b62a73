//! What a factor turned out to be, and what came with it.

use oura_analysis::{Activity, LEAST_NIGHTS, Predictor, TagGroup, Tagging};
use oura_core::Days;
use oura_core::sanitise::tag_words;

use super::outcome::Effects;
use crate::caveat::Caveat;
use crate::habits::{Asked, Habits};

pub(super) fn of_factor(asked: &Asked, effects: &Effects, habits: &Habits) -> Vec<Caveat> {
    let factor = &effects.factor;
    let mut caveats = of_habit(effects, habits);
    let linked = effects
        .outcomes
        .iter()
        .filter(|outcome| outcome.is_linked && outcome.grade().is_clear());
    let linked = Vec::from_iter(linked.map(|outcome| outcome.metric));
    if !linked.is_empty() {
        caveats.push(Caveat::Linked {
            factor: factor.clone(),
            metrics: linked,
        });
    }
    let highest = effects
        .outcomes
        .iter()
        .find_map(|outcome| outcome.adjusted.effect.median_at_the_top);
    if let (Predictor::Metric(metric), Some(highest)) = (factor, highest) {
        caveats.push(Caveat::MedianAtTheTop {
            metric,
            value: highest * metric.step,
        });
    }
    let journal = &habits.loaded.journal;
    if let Some(column) = factor.metric().and_then(|metric| journal.column_of(metric))
        && column.read.is_blank_none
    {
        caveats.push(Caveat::BlankIsNone(column.metric));
    }
    if let Some(column) = asked.bare_word().and_then(|word| journal.named(&word))
        && factor.metric() != Some(column.metric)
    {
        caveats.push(Caveat::Namesake(column.metric));
    }
    if let (Predictor::Tags(_), Asked::Word(word)) = (factor, asked)
        && let Ok(Some(recorded)) = habits.recorded(word)
        && let Some(nights @ LEAST_NIGHTS..) = habits.measure(recorded).nights_with()
    {
        caveats.push(Caveat::AlsoRecorded {
            word: word.clone(),
            nights,
        });
    }
    caveats
}

/// Those that hold however the factor was asked for.
pub(super) fn of_habit(effects: &Effects, habits: &Habits) -> Vec<Caveat> {
    let mut caveats = Vec::new();
    match &effects.factor {
        Predictor::Tags(group) => {
            if group
                .members
                .iter()
                .any(|(member, _)| !tag_words(member).eq_ignore_ascii_case(&tag_words(&group.name)))
            {
                caveats.push(Caveat::TagsMerged(group.clone()));
            }
            caveats.extend(companions(group, effects, habits));
        }
        factor @ (Predictor::Workout | Predictor::LateWorkout | Predictor::HardWorkout) => {
            let activities = Activity::behind(factor, &habits.loaded.records, habits.range);
            if activities.iter().any(Activity::is_named) {
                caveats.push(Caveat::WorkoutMix(activities));
            }
        }
        _ => {}
    }
    if effects.has_an_estimate() {
        caveats.extend(
            effects
                .first
                .follows()
                .map(|(metric, is_higher)| Caveat::Follows { metric, is_higher }),
        );
    }
    let of_suspect = effects
        .outcomes
        .iter()
        .filter(|outcome| !outcome.adjusted.pauses.is_empty())
        .find_map(|outcome| Some((outcome.suspect()?, &outcome.adjusted.pauses)));
    for (habit, pauses) in [(&effects.factor, &effects.first.pauses)]
        .into_iter()
        .chain(of_suspect)
    {
        caveats.extend((!pauses.is_empty()).then(|| Caveat::Pauses {
            habit: habit.clone(),
            pauses: pauses.clone(),
        }));
    }
    caveats.push(Caveat::Definition(effects.factor.clone()));
    caveats
}

fn companions(group: &TagGroup, effects: &Effects, habits: &Habits) -> Option<Caveat> {
    let handled = [effects.allowed_for(), effects.twins()].concat();
    let mut companions = habits.tagging.as_ref()?.companions(group);
    companions.retain(|companion| handled.iter().all(|habit| habit.name() != companion.name));
    (!companions.is_empty()).then(|| Caveat::Companions {
        companions,
        may_explain: effects.has_a_finding(),
    })
}

/// For an answer about `days` that rests on tags, as its factor or among its covariates.
pub(super) fn of_tagging(effects: &Effects, habits: &Habits, days: Days) -> Vec<Caveat> {
    let mut caveats = Vec::new();
    let Some(tagging) = &habits.tagging else {
        return caveats;
    };
    if let Predictor::Tags(group) = &effects.factor {
        let untagged = tagging.active.len() - group.nights.len();
        let outside = habits.range.count() as usize - tagging.active.len();
        if untagged < LEAST_NIGHTS && outside >= LEAST_NIGHTS {
            caveats.push(Caveat::AlwaysTagged);
        }
    }
    if effects
        .all_habits()
        .any(|habit| matches!(habit, Predictor::Tags(_)))
    {
        caveats.extend(tagged_only(tagging, days));
    }
    caveats
}

/// Whether the owner was tagging on under nine tenths of `days`.
pub(super) fn tagged_only(tagging: &Tagging, days: Days) -> Option<Caveat> {
    let span = Days {
        first: *tagging.active.first()?,
        last: *tagging.active.last()?,
    };
    let nights = tagging.active.len();
    (10 * (nights as i64) < 9 * days.count()).then_some(Caveat::TaggedOnly { span, nights })
}
