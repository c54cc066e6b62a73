//! How many nights an effect lasts.

use std::cmp::Reverse;

use oura_analysis::{Lags, Metric, Predictor};
use oura_core::phrases::{listed, some_of};
use oura_study::{Lack, LagStudy, Outcome};

use crate::factor::{circumstance, side, subjects};
use crate::grades::{TOO_EARLY, adverb, predicate};
use crate::lacks::reason;
use crate::measures::noun;
use crate::prose::{self, joined, so_many, word_count};
use crate::told::Told;
use crate::{effect, spoken};

const ORDINALS: [&str; 3] = ["first", "second", "third"];

pub fn told(study: &LagStudy) -> Told {
    let effect = &study.effect;
    let mut moved = Vec::from_iter(
        study
            .each()
            .filter(|(_, lags)| lags.nights.iter().any(|night| night.verdict().is_clear())),
    );
    moved.sort_by(|a, b| {
        b.0.graded()
            .in_margins()
            .total_cmp(&a.0.graded().in_margins())
    });
    moved.sort_by_key(|(_, lags)| Reverse(lags.lasts()));
    let Some(((outcome, lags), others)) = moved.split_first() else {
        let has_later_nights = study
            .lags
            .iter()
            .any(|lags| lags.nights[1].estimate.is_ok());
        let shortfall = study.each().find_map(|(outcome, lags)| {
            Some((
                outcome.size().and(Some(outcome.metric))?,
                lags.nights[1].estimate.err()?,
            ))
        });
        return match shortfall.filter(|_| !has_later_nights) {
            Some((metric, shortfall)) => Told::new([format!(
                "how long the change {} lasts cannot be told",
                side(&effect.effects.factor, true)
            )])
            .must_say([reason(metric, Lack::Short(shortfall))])
            .may_say(effect::in_one_line(&effect.effects))
            .about(effect.nights.days)
            .with_caveats(&effect.caveats),
            None => effect::told_with(
                effect,
                has_later_nights
                    .then(|| "neither of the two nights after that stands out".to_owned()),
            ),
        };
    };
    let metric = outcome.metric;
    let side = side(&effect.effects.factor, true);
    let clear = Vec::from_iter(
        lags.nights
            .iter()
            .zip(ORDINALS)
            .filter(|(night, _)| night.verdict().is_clear()),
    );
    let mut sizes = Vec::new();
    let mut grade_before = None;
    for (night, ordinal) in clear {
        let grade = outcome.grading(*night).grade();
        let sureness = if grade_before.replace(grade) == Some(grade) {
            ""
        } else {
            adverb(grade)
        };
        let size = spoken::difference(
            metric,
            night.estimate.map_or(0.0, |estimate| estimate.value),
        );
        sizes.push(joined([sureness, &size, "on the", ordinal]));
    }
    let rate = if let Predictor::Metric(_) = effect.effects.factor {
        format!(
            ", {}",
            circumstance(&effect.effects.factor).trim_end_matches(" the day before")
        )
    } else {
        String::new()
    };
    let figures = format!(
        "your {} is {}{rate}",
        spoken::name(metric),
        listed(sizes, "and")
    );
    let opening = format!("the change {side} {}", how_long(metric, lags));
    let told = match word_count(&opening) + word_count(&figures) <= prose::MOST_HEADLINE_WORDS {
        true => Told::new([format!("{opening}: {figures}")]),
        false => Told::new([opening]).must_say([figures]),
    };
    let others = Vec::from_iter(others.iter().map(|(outcome, lags)| {
        format!(
            "for {} it {}",
            spoken::name(outcome.metric),
            how_long(outcome.metric, lags)
        )
    }));
    let twins = effect.effects.twins();
    told.may_say(next_night(outcome, lags))
        .must_say((!others.is_empty()).then(|| some_of(others, 3)))
        .must_say(
            (!twins.is_empty())
                .then(|| format!("it cannot be told apart from {}", subjects(twins, 2))),
        )
        .about(effect.nights.days)
        .with_caveats(&effect.caveats)
}

/// "lasts two nights", "comes on the second night"
pub fn how_long(metric: &Metric, lags: &Lags) -> String {
    let noun = noun(metric);
    let first_clear = lags
        .nights
        .iter()
        .position(|night| night.verdict().is_clear());
    match (lags.lasts(), first_clear) {
        (0, Some(place)) => format!("comes on the {} {noun}", ORDINALS[place]),
        (0, None) => format!("stands out on no {noun}"),
        (3.., _) => format!("lasts three {noun}s at least"),
        (lasts, _) => format!("lasts {}", so_many(lasts, noun)),
    }
}

/// The night after the last that stands out.
fn next_night(outcome: &Outcome, lags: &Lags) -> Option<String> {
    let place = Some(lags.lasts()).filter(|lasts| *lasts > 0)?;
    let graded = outcome.grading(*lags.nights.get(place)?);
    let when = format!("on the {} {}", ORDINALS[place], noun(outcome.metric));
    match predicate(outcome.metric, &graded) {
        _ if graded.grade().is_clear() => None,
        Some(predicate) => Some(format!("{when} it {predicate}")),
        None => Some(format!("{when} it is {TOO_EARLY}")),
    }
}
