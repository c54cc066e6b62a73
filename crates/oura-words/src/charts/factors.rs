//! The words of the pictures of what follows a factor.

use oura_analysis::{Metric, Predictor, Timing};
use oura_core::phrases::{counted, listed};
use oura_study::{AroundStudy, DoseStudy, EffectStudy, Effects, LagStudy};

use super::ChartWords;
use crate::calendar::Calendar;
use crate::factor::{circumstance, circumstance_at, subject, subjects};
use crate::measures::{signed, signed_interval};
use crate::prose::{capital, joined};
use crate::{dose, effect, lags};

/// What the estimates of a picture allow for, which its reader has no fields to learn.
pub fn allowance(effects: &Effects) -> String {
    if !effects.has_an_estimate() {
        return String::new();
    }
    let twins = effects.twins();
    let mut habits = effects.allowed_for();
    habits.retain(|habit| twins.iter().all(|twin| twin.name() != habit.name()));
    let habits = habits.into_iter().map(subject);
    let all = ["weekdays".to_owned(), "slow changes".to_owned()]
        .into_iter()
        .chain(habits);
    let twins = (!twins.is_empty()).then(|| {
        format!(
            "They include {}, which cannot be told apart from it.",
            subjects(twins, 3)
        )
    });
    joined(
        [format!("The estimates allow for {}.", listed(all, "and"))]
            .into_iter()
            .chain(twins),
    )
}

/// The names of the nights with a factor, and of the others.
pub fn sides(factor: &Predictor) -> [&'static str; 2] {
    if let Predictor::Metric(_) = factor {
        ["Above median", "The rest"]
    } else {
        ["With", "Without"]
    }
}

pub fn of_effect(study: &EffectStudy, details: Vec<String>) -> ChartWords {
    let factor = &study.effects.factor;
    let (title, scale) = match factor {
        Predictor::Metric(metric) => (
            format!("What goes with {}", metric.label),
            format!(
                "Changes are {}.",
                circumstance_at(factor, study.effects.lag())
            ),
        ),
        _ => (
            capital(&circumstance_at(factor, study.effects.lag())),
            String::new(),
        ),
    };
    ChartWords {
        title,
        told: effect::told(study),
        key: joined([scale, allowance(&study.effects)]),
        details,
    }
}

/// When the factor of a scatter was measured, seen from its outcome.
pub fn scatter_lag(factor: &Metric, outcome: &Metric) -> &'static str {
    match (factor.timing, outcome.timing) {
        (Timing::Day, _) => "the day before",
        (Timing::Night, Timing::Day) => "the night before",
        (Timing::Night, Timing::Night) => "",
    }
}

pub fn of_scatter(study: &EffectStudy, factor: &Metric, dots: usize) -> ChartWords {
    let outcome = &study.effects.outcomes[0];
    let metric = outcome.metric;
    let slope = outcome.finding().estimate.map(|estimate| {
        format!(
            ", and a slope of {} (95% interval {})",
            signed(metric, estimate.value),
            signed_interval(metric, &estimate)
        )
    });
    ChartWords {
        title: format!(
            "{} against {}",
            capital(metric.label),
            joined([factor.label, scatter_lag(factor, metric)])
        ),
        told: effect::told(study),
        key: allowance(&study.effects),
        details: vec![format!(
            "The chart has {}{}.",
            counted(dots, "dot"),
            slope.unwrap_or_default()
        )],
    }
}

pub fn of_dose(study: &DoseStudy, details: Vec<String>) -> ChartWords {
    let effects = &study.effect.effects;
    let doses = Vec::from_iter(
        study
            .each()
            .filter_map(|(outcome, dose)| Some((outcome.metric, dose?))),
    );
    let is_shaded = doses
        .iter()
        .any(|(metric, dose)| DoseStudy::best_bins(metric, dose).is_some());
    let is_hollow = doses.iter().any(|(_, dose)| dose.best.is_none());
    let keys = [
        dose::reference(study).map(|reference| format!("Each band is set against {reference}.")),
        is_shaded.then(|| {
            "The shaded bands are as good as the best one, as far as the data can tell.".to_owned()
        }),
        is_hollow.then(|| "Hollow dots do not clearly differ.".to_owned()),
        Some(allowance(effects)),
    ];
    ChartWords {
        title: format!("By {}", dose::measure(&effects.factor)),
        told: dose::told(study),
        key: joined(keys.into_iter().flatten()),
        details,
    }
}

pub fn of_around(study: &AroundStudy, details: Vec<String>, calendar: Calendar) -> ChartWords {
    ChartWords {
        title: format!("The days around {}", subject(&study.effect.effects.factor)),
        told: crate::around::told(study, calendar),
        key: "Each dot is the mean less the usual value, so many days from the event. The night after it is 1. A hollow dot is within the usual ups and downs.".to_owned(),
        details,
    }
}

pub fn of_lags(study: &LagStudy, details: Vec<String>) -> ChartWords {
    let effects = &study.effect.effects;
    let key = format!(
        "Each dot is the change {}, on one of three nights. A hollow one is not clear.",
        circumstance(&effects.factor)
    );
    ChartWords {
        title: format!("How long it lasts: {}", subject(&effects.factor)),
        told: lags::told(study),
        key: joined([key, allowance(effects)]),
        details,
    }
}
