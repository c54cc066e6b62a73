//! The outcome at each amount of a factor. A range is called the best only against bins that it
//! clearly beats.

use std::ops::RangeInclusive;

use oura_analysis::metric::{Better, STEPS};
use oura_analysis::{Bin, Dose, Metric, Predictor, Shape, Timing};
use oura_core::phrases::some_of;
use oura_study::{DoseStudy, Outcome};

use crate::factor::{subject, subjects};
use crate::prose::{self, word_count};
use crate::told::Told;
use crate::{effect, spoken};

pub const TOO_FEW_AMOUNTS: &str =
    "there are too few different amounts to compare: it takes three, with 8 nights each";

pub fn told(study: &DoseStudy) -> Told {
    let effect = &study.effect;
    let factor = &effect.effects.factor;
    let shaped =
        Vec::from_iter(study.each().filter_map(|(outcome, dose)| {
            Some((outcome, dose.filter(|dose| dose.best.is_some())?))
        }));
    let flat = Vec::from_iter(
        study
            .each()
            .filter(|(_, dose)| dose.is_some_and(|dose| dose.best.is_none())),
    );
    let flat_names = some_of(
        flat.iter().map(|(outcome, _)| spoken::name(outcome.metric)),
        3,
    );
    let no_best = format!(
        "no {} is clearly best for your {flat_names}",
        amount_noun(factor)
    );
    // A threshold says it more exactly than bins can.
    if study.each().any(|(outcome, _)| outcome.threshold.is_some()) {
        return effect::told(effect);
    }
    let Some(((outcome, dose), others)) = shaped.split_first() else {
        let told = match (flat.is_empty(), effect.effects.has_a_finding()) {
            (true, _) => {
                return effect::told_with(
                    effect,
                    effect
                        .effects
                        .has_an_estimate()
                        .then(|| TOO_FEW_AMOUNTS.to_owned()),
                );
            }
            (false, true) => return effect::told_with(effect, Some(no_best)),
            (false, false) => Told::new([no_best]).must_say(effect::in_one_line(&effect.effects)),
        };
        return told.about(effect.nights.days).with_caveats(&effect.caveats);
    };
    let opening = best_clause(factor, outcome, dose);
    let figures = figures(factor, outcome.metric, dose);
    let told = match word_count(&opening) + word_count(&figures) <= prose::MOST_HEADLINE_WORDS {
        true => Told::new([format!("{opening}: {figures}")]),
        false => Told::new([opening]).must_say([format!("it is {figures}")]),
    };
    let others = Vec::from_iter(others.iter().map(|(outcome, dose)| {
        format!(
            "your {} is {}",
            spoken::name(outcome.metric),
            verdict(factor, outcome.metric, dose)
        )
    }));
    let twins = effect.effects.twins();
    told.may_say(within_the_range(factor, outcome.metric, dose))
        .must_say(
            (1..=others.len().min(3))
                .rev()
                .map(|count| some_of(&others, count)),
        )
        .may_say((!flat.is_empty()).then_some(no_best))
        .must_say(
            (!twins.is_empty())
                .then(|| format!("it cannot be told apart from {}", subjects(twins, 2))),
        )
        .about(effect.nights.days)
        .with_caveats(&effect.caveats)
}

fn is_clock(factor: &Predictor) -> bool {
    factor.metric().is_some_and(Metric::is_clock)
}

/// "bedtime", "step count the day before"
pub fn measure(factor: &Predictor) -> String {
    match factor {
        Predictor::Metric(metric) if metric.timing == Timing::Day => {
            format!("{} the day before", spoken::name(metric))
        }
        Predictor::Metric(metric) => spoken::name(metric).to_owned(),
        tags => format!("{} tags", subject(tags)),
    }
}

/// What follows "no" in "no bedtime is clearly best".
fn amount_noun(factor: &Predictor) -> String {
    match factor {
        Predictor::Metric(metric) if metric.is_clock() || **metric == STEPS => {
            spoken::name(metric).to_owned()
        }
        _ => format!("amount of {}", subject(factor)),
    }
}

fn amount(factor: &Predictor, amount: f64) -> String {
    factor.metric().map_or_else(
        || amount.to_string(),
        |metric| spoken::value(metric, amount),
    )
}

/// For an axis.
pub fn short_amount(factor: &Predictor, value: f64) -> String {
    amount(factor, value)
        .replace(" h ", "h")
        .replace(" h", "h")
        .replace(" min", if value < 100.0 { "\u{a0}min" } else { "" })
}

/// "before 23:15", "from 7,000 to 9,000", "at 3 or more"
pub fn band(factor: &Predictor, dose: &Dose, bins: RangeInclusive<usize>) -> String {
    let first = dose.bins[*bins.start()];
    let last = dose.bins[*bins.end()];
    let from = amount(factor, first.from);
    let to = amount(factor, last.to);
    match (*bins.start() == 0, *bins.end() + 1 == dose.bins.len()) {
        _ if first.from == last.to => format!("at {from}"),
        (true, _) if is_clock(factor) => format!("before {to}"),
        (true, _) if !dose.is_count => format!("under {to}"),
        (false, true) if is_clock(factor) => format!("from {from} on"),
        (false, true) => format!("at {from} or more"),
        _ => format!("from {from} to {to}"),
    }
}

/// "best before 23:30"
pub fn verdict(factor: &Predictor, metric: &Metric, dose: &Dose) -> String {
    match dose.best.clone() {
        Some(best) => format!("{} {}", best_word(metric), band(factor, dose, best)),
        None => "no amount is clearly best".to_owned(),
    }
}

fn best_word(metric: &Metric) -> &'static str {
    if metric.better == Better::Neither {
        "highest"
    } else {
        "best"
    }
}

fn best_clause(factor: &Predictor, outcome: &Outcome, dose: &Dose) -> String {
    let metric = outcome.metric;
    let band = dose
        .best
        .clone()
        .map(|best| band(factor, dose, best))
        .unwrap_or_default();
    let after = match crate::factor::delay(factor, outcome.lag()) {
        Some(delay) => format!("{delay} after {}", subject(factor)),
        None => format!("with {}", measure(factor)),
    };
    format!(
        "your {} is {} {after} {band}",
        spoken::name(metric),
        best_word(metric)
    )
}

/// The best range against the worst bin: by their plain means, unless those belie the estimates.
fn figures(factor: &Predictor, metric: &Metric, dose: &Dose) -> String {
    let Some(best) = dose.best.clone() else {
        return String::new();
    };
    let inside = &dose.bins[best.clone()];
    let mean = weighted(inside, |bin| bin.mean);
    let sign = if metric.better == Better::Lower {
        -1.0
    } else {
        1.0
    };
    let outside = (0..dose.bins.len()).filter(|place| !best.contains(place));
    let Some(worst) = outside.min_by(|a, b| {
        (sign * estimate(&dose.bins[*a])).total_cmp(&(sign * estimate(&dose.bins[*b])))
    }) else {
        return spoken::mean(metric, mean);
    };
    let bin = &dose.bins[worst];
    let band = band(factor, dose, worst..=worst);
    let gap = weighted(inside, estimate) - estimate(bin);
    if (gap - (mean - bin.mean)).abs() > gap.abs() / 3.0 {
        return format!(
            "{} than {band}, other things being equal",
            spoken::difference(metric, gap)
        );
    }
    format!(
        "{}, against {} {band}",
        spoken::mean(metric, mean),
        spoken::mean(metric, bin.mean)
    )
}

fn within_the_range(factor: &Predictor, metric: &Metric, dose: &Dose) -> Option<String> {
    let best = DoseStudy::best_bins(metric, dose)?;
    if dose.shape == Shape::Optimum {
        return Some("it is worse at both ends".to_owned());
    }
    let further = match (dose.shape == Shape::BestAtLowEnd, is_clock(factor)) {
        (true, true) => "earlier",
        (true, false) => "less",
        (false, true) => "later",
        (false, false) => "more",
    };
    let outlook = if dose.is_level {
        "shows no further gain"
    } else {
        "may be better still"
    };
    (best.start() < best.end()).then(|| format!("within that range, {further} {outlook}"))
}

fn estimate(bin: &Bin) -> f64 {
    bin.estimate.map_or(0.0, |estimate| estimate.value)
}

fn weighted(bins: &[Bin], of: fn(&Bin) -> f64) -> f64 {
    let nights: usize = bins.iter().map(|bin| bin.n).sum();
    bins.iter().map(|bin| bin.n as f64 * of(bin)).sum::<f64>() / nights as f64
}

/// What the bins' estimates are set against.
pub fn reference(study: &DoseStudy) -> Option<&'static str> {
    let dose = study.doses.iter().flatten().next()?;
    Some(if dose.bins[0].estimate.is_none() {
        "the nights with none"
    } else {
        "the average of all nights"
    })
}
