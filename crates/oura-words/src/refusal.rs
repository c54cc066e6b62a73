//! Why a factor cannot be studied, and what would work instead.

use jiff::civil::Date;
use oura_analysis::{LEAST_NIGHTS, Predictor};
use oura_core::phrases::{listed, some_of};
use oura_core::sanitise::{activity_words, quoted, tag};
use oura_source::journal::Journal;
use oura_study::{FactorError, UnknownFactor};

use crate::calendar::Calendar;
use crate::factor::{subject, tags_with_nights};
use crate::lacks::unread_reason;
use crate::prose::sentence;
use crate::spelling::{is_one_slip_from, nearest_metric};
use crate::{cycle, journal, log};

/// A client may cut a longer error short.
const LONGEST_ERROR: usize = 490;

pub fn of_factor(error: &FactorError, journal: &Journal, today: Date) -> String {
    match error {
        FactorError::Unknown(unknown) => {
            journal::why_not(journal, &unknown.word).unwrap_or_else(|| {
                let mut messages = (2..=20)
                    .rev()
                    .map(|most| unknown_factor(unknown, journal, most));
                messages
                    .find(|message| message.chars().count() < LONGEST_ERROR)
                    .unwrap_or_else(|| unknown_factor(unknown, journal, 1))
            })
        }
        FactorError::NoColumn(name) => journal::no_column(journal, name),
        FactorError::NoPhases(no_phases) => cycle::refusal(no_phases, Calendar::new(today)),
        FactorError::IsTheMetric(metric) => format!(
            "`{}` is the factor, so `metrics` must name another.",
            metric.name
        ),
        FactorError::IsNoEvent(amount) => format!(
            "breakdown=around needs something that happens on some days, and {} is an amount. Give a limit, as in factor=\"steps>15000\", or dates as `days`.",
            amount.name
        ),
        FactorError::HasNoAmount {
            factor,
            repeated_nights,
        } => {
            let lack = match **factor {
                Predictor::Tags(_) => format!(
                    "is a yes or a no, and has no amounts to compare. For that it must be tagged once for each one that you have, \
                     with two or more on at least {LEAST_NIGHTS} nights (there are {repeated_nights}). Tag it so from now on"
                ),
                Predictor::Event(_) => "is a yes or a no, and has no amounts to compare. Write how many in the journal".to_owned(),
                _ => "has no amount. Give a metric such as bedtime, total_sleep, steps, workout_min or nap_min".to_owned(),
            };
            format!(
                "The factor {} {lack}, or leave out breakdown=dose.",
                subject(factor)
            )
        }
    }
}

/// It lists up to `most` of each kind of thing that this owner has.
fn unknown_factor(unknown: &UnknownFactor, journal: &Journal, most: usize) -> String {
    let word = quoted(&unknown.word);
    let range = unknown.range;
    let mut said = vec![match (&unknown.tags, unknown.tag_span) {
        _ if unknown.is_workout => format!("No workout matches {word} in {range}."),
        (None, _) => format!("Your export has no tags for {range}, so {word} cannot be looked up."),
        (Some(_), Some(span)) => format!(
            "No tag matches {word} in {range}, as far as the export shows (its tags span {span})."
        ),
        (Some(_), None) => format!("No tag matches {word} in {range}."),
    }];
    said.extend(
        unknown
            .workouts_unread
            .map(|unread| format!("It may be a workout, but {}.", unread_reason(unread))),
    );
    let tags = unknown.tags.as_deref().unwrap_or_default();
    let meant = tags.iter().find(|(name, _)| {
        unknown.word.len() > 3
            && is_one_slip_from(&unknown.word.to_lowercase(), &name.to_lowercase())
    });
    said.extend(meant.map(|(name, _)| format!("Did you mean {}?", tag(name))));
    said.extend(
        unknown
            .is_travel
            .then(|| "No night shows another time zone either.".to_owned()),
    );
    said.extend(
        (unknown.tags == Some(Vec::new()) && !unknown.is_workout)
            .then(|| "You have no tags in that range.".to_owned()),
    );
    let activities = unknown
        .activities
        .iter()
        .map(|each| format!("{} ({})", activity_words(&each.name), each.workouts));
    let recorded = unknown
        .recorded
        .iter()
        .map(|(name, nights)| format!("{name} ({nights})"));
    for (heading, list) in [
        ("Your tags, with their nights", tags_with_nights(tags, most)),
        ("Workouts", some_of(activities, most)),
        ("From the ring", listed(recorded, "and")),
        ("The journal", journal::column_names(journal, most)),
    ] {
        said.extend((!list.is_empty()).then(|| format!("{heading}: {list}.")));
    }
    said.push(what_would_work(&unknown.word));
    said.extend((!unknown.is_workout).then(|| sentence(&log::how_to_start(journal.takes_entries))));
    said.join(" ")
}

fn what_would_work(word: &str) -> String {
    let word = word.to_lowercase();
    if word.contains("weekend") || word.contains("weekday") {
        "For weekends, use factor=weekend, or get_metrics with by=weekday.".to_owned()
    } else if word.contains("shift") {
        "For shifts, give their dates as `days`, or use factor=day_sleep.".to_owned()
    } else {
        let example = nearest_metric(&word).map_or("bedtime", |metric| metric.name);
        format!(
            "Or give its dates as `days`, an earlier start_date, or a metric such as `{example}`."
        )
    }
}
