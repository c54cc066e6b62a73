//! What a study says about its factor and its nights, beside the estimates.

use oura_analysis::{LEAST_NIGHTS, Metric, Predictor, TagGroup, Tagging};
use oura_core::Days;
use oura_core::phrases::some_of;

use crate::insights::answer::Answer;
use crate::insights::caveats::{self, Nights};
use crate::insights::effects::Effects;
use crate::insights::habits::{Asked, Habits};
use crate::insights::load::Loaded;
use crate::insights::{arguments, factors, journal};
use crate::text::wording;

pub(super) fn note_circumstances(
    answer: &mut Answer,
    loaded: &Loaded,
    factor: &Predictor,
    metrics: &[&Metric],
    range: Days,
) -> Nights {
    let nights = caveats::coverage(answer, loaded, metrics, range);
    if let Some(factor) = factor.metric() {
        journal::note_what_is_unread(answer, &[factor]);
        caveats::thin(answer, loaded, &[factor], range, nights.nights_present);
    }
    caveats::qualify_if_scattered(answer, loaded, metrics, range);
    if let Some(sentence) = factors::workout_mix(factor, loaded, range) {
        answer.qualify(sentence);
    }
    caveats::equipment(answer, loaded, metrics, range);
    caveats::travel(answer, loaded, &[range]);
    nights
}

/// Puts the factor in `args`, and says which tags it is.
pub(super) fn name_factor(answer: &mut Answer, asked: &Asked, factor: &Predictor, habits: &Habits) {
    match (factor, asked) {
        _ if !answer.call.takes("factor") => {}
        (Predictor::Days(days), _) => answer.arg("days", arguments::as_spans(days)),
        (Predictor::Tags(_), _) | (_, Asked::Recorded(_)) => {
            answer.arg("factor", answer.call.clone().args.text("factor"))
        }
        _ => answer.arg("factor", factors::argument(factor)),
    }
    let namesake = answer
        .call
        .args
        .text("factor")
        .and_then(|word| habits.loaded.journal.named(word));
    if let Some(column) = namesake.filter(|column| factor.metric() != Some(column.metric)) {
        answer.note(format!(
            "The journal has a column of that name too. For that, give the factor as {}.",
            column.metric.name
        ));
    }
    if let Some(column) = factor
        .metric()
        .and_then(|metric| habits.loaded.journal.column_of(metric))
        && let Some(span) = column.span().filter(|_| column.read.is_blank_none)
    {
        answer.note(format!(
            "A day of {span} without an entry for {} counts as {}.",
            column.metric.name,
            column.blank_name()
        ));
    }
    let Predictor::Tags(group) = factor else {
        return;
    };
    answer.note(format!(
        "Tags matched, with their nights: {}.",
        factors::members(group)
    ));
    if let Asked::Word(word) = asked
        && let Ok(Some(recorded)) = habits.recorded(word)
        && let Some(nights @ LEAST_NIGHTS..) = habits.measure(recorded).nights_with()
    {
        let argument = wording::tag_name(word);
        answer.note(format!(
            "Oura itself recorded that before {nights} nights. For those, give the factor as ring:{argument}."
        ));
    }
}

/// There is then no day above the median, and the halves are cut just under it.
pub(super) fn note_a_median_at_the_top(answer: &mut Answer, effects: &Effects) {
    let highest = effects
        .each
        .iter()
        .find_map(|(_, adjusted)| adjusted.effect.median_at_the_top);
    if let (Predictor::Metric(metric), Some(highest)) = (&effects.factor, highest) {
        let top = wording::level(metric, highest * metric.step);
        answer.qualify(format!(
            "Most days had {} at its highest, {top}, and those count as above its median.",
            metric.label
        ));
    }
}

pub(super) fn explain_tags(
    answer: &mut Answer,
    tagging: &Tagging,
    group: &TagGroup,
    effects: &Effects,
    range: Days,
) {
    factors::tagging_span(answer, tagging, range);
    if group.members.len() > 1 {
        let members = some_of(group.members.iter().map(|(name, _)| wording::tag(name)), 4);
        answer.qualify(format!("This takes {members} as one."));
    }
    if let Some(other) = factors::companions(answer, tagging, group, &effects.handled()) {
        answer.qualify(format!("It often came with {other}."));
    }
    let (untagged, outside) = (
        tagging.active.len() - group.nights.len(),
        range.count() as usize - tagging.active.len(),
    );
    if untagged < LEAST_NIGHTS && outside >= LEAST_NIGHTS {
        answer
            .qualify("To set it against the time without any tags, give its dates as `days`, or use compare_periods.");
    }
}

pub(super) fn note_partial_tagging(answer: &mut Answer, tagging: &Tagging, range: Days) {
    let (active, all) = (tagging.active.len(), range.count() as usize);
    if active * 10 < all * 9 {
        answer.note(format!(
            "Tags could be allowed for only while the wearer was tagging: {active} of {all} nights."
        ));
    }
}
