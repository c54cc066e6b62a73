//! The effect and the scatter: two views of a study by `analyze_effect`.

use oura_analysis::{Metric, Predictor, Timing};
use oura_chart::{Body, EffectRow, Scatter};
use oura_core::phrases::counted;
use oura_study::{Asked, EffectQuestion, EffectStudy, Effects, Loaded, Outcome};
use oura_words::factor::subject;
use oura_words::grades::outcome_label;
use oura_words::measures::{level, level_of_a_day, noun, short_date, signed, signed_interval};
use oura_words::prose::{capital, joined};
use oura_words::{Calendar, charts};

use super::{Figure, MOST_METRICS, NO_DATA, misuse, read_metrics};
use crate::insights::arguments;
use crate::insights::effect::read_question;
use crate::insights::request::Request;
use crate::request::ArgumentError;

/// The names in its words that may be the owner's own text.
pub(super) fn own_words(effects: &Effects) -> Vec<String> {
    effects
        .all_habits()
        .map(|habit| subject(habit).trim_matches('"').to_owned())
        .collect()
}

pub(super) fn read_with(
    request: &mut Request,
    default: &[&'static Metric],
) -> Result<EffectQuestion, ArgumentError> {
    let call = request.call.clone();
    if call.args.text("factor").is_some() == call.args.list("days").is_some() {
        return Err(misuse(
            &call,
            "needs either `factor` (a tag such as alcohol, workout or a metric) or `days`",
        ));
    }
    let metrics = read_metrics(&call, default, 1..=MOST_METRICS, "`metrics`")?;
    read_question(request, arguments::factor(&call)?, metrics)
}

pub(super) fn read(request: &mut Request) -> Result<EffectQuestion, ArgumentError> {
    read_with(request, &EffectQuestion::default_metrics())
}

pub(super) fn figure(study: &EffectStudy, loaded: &Loaded, _: Calendar) -> Figure {
    let effects = &study.effects;
    let rows = Vec::from_iter(
        effects
            .outcomes
            .iter()
            .map(|outcome| row(study, loaded, outcome)),
    );
    let details = rows.iter().filter(|row| !row.pairs.is_empty()).map(|row| {
        let [with, without, _] = &row.readouts;
        format!(
            "{}. {with}. {without}. {}.",
            capital(row.metric.label),
            row.remark
        )
    });
    let words = charts::of_effect(study, details.collect());
    let body = match rows.iter().all(|row| row.pairs.is_empty()) {
        true => NO_DATA,
        false => Body::Effects(oura_chart::Effects {
            each: if rows.iter().all(|row| row.metric.timing == Timing::Night) {
                "Each night"
            } else {
                "Each day"
            },
            sides: charts::sides(&effects.factor),
            estimate: if let Predictor::Metric(_) = effects.factor {
                "Change"
            } else {
                "Difference"
            },
            rows,
        }),
    };
    Figure {
        words,
        body,
        days: study.range,
        names: own_words(effects),
    }
}

/// For an outcome whose lag is not that of the title.
fn delay_label(study: &EffectStudy, outcome: &Outcome) -> String {
    match outcome.lag() == study.effects.lag() {
        true => String::new(),
        false => format!("(day {})", outcome.lag()),
    }
}

fn row(study: &EffectStudy, loaded: &Loaded, outcome: &Outcome) -> EffectRow {
    let metric = outcome.metric;
    let effect = outcome.adjusted.effect;
    let [with, without] = charts::sides(&study.effects.factor);
    let estimate = effect.finding.estimate.map(|estimate| {
        format!(
            "Estimate {}\n95% interval {}",
            signed(metric, estimate.value),
            signed_interval(metric, &estimate)
        )
    });
    EffectRow {
        metric,
        remark: capital(&joined([
            outcome_label(outcome),
            delay_label(study, outcome),
        ])),
        pairs: study.pairs(loaded, outcome),
        effect,
        readouts: [
            side_readout(metric, with, effect.n_with, effect.mean_with),
            side_readout(metric, without, effect.n_without, effect.mean_without),
            estimate.unwrap_or_default(),
        ],
    }
}

fn side_readout(metric: &Metric, name: &str, count: usize, mean: Option<f64>) -> String {
    let mean = mean
        .map(|mean| format!(", mean {}", level(metric, mean)))
        .unwrap_or_default();
    format!("{name}: {}{mean}", counted(count, noun(metric)))
}

pub(super) fn read_scatter(request: &mut Request) -> Result<EffectQuestion, ArgumentError> {
    let wanted = "two different `metrics`, the factor and then the outcome, such as steps,hrv";
    let metrics = read_metrics(&request.call, &[], 2..=2, wanted)?;
    let mut question = read_question(
        request,
        Asked::Known(Predictor::of_metric(metrics[0])),
        vec![metrics[1]],
    )?;
    question.lag = Some(1);
    Ok(question)
}

pub(super) fn scatter(study: &EffectStudy, loaded: &Loaded, _: Calendar) -> Figure {
    let outcome = &study.effects.outcomes[0];
    let metric = outcome.metric;
    // It was read as a metric.
    let factor = study.effects.factor.metric().unwrap_or(metric);
    let lag = charts::scatter_lag(factor, metric);
    let pairs = study.pairs(loaded, outcome);
    let readouts = pairs.iter().map(|pair| {
        format!(
            "{}\n{}: {}\n{}: {}",
            short_date(pair.day),
            capital(metric.label),
            level_of_a_day(metric, pair.value),
            capital(&joined([factor.label, lag])),
            level_of_a_day(factor, pair.amount * factor.step)
        )
    });
    let scatter = Scatter {
        metrics: [factor, metric],
        lag,
        points: pairs
            .iter()
            .map(|pair| (pair.amount * factor.step, pair.value))
            .collect(),
        finding: outcome.finding(),
        readouts: readouts.collect(),
    };
    Figure {
        words: charts::of_scatter(study, factor, pairs.len()),
        body: if pairs.is_empty() {
            NO_DATA
        } else {
            Body::Scatter(scatter)
        },
        days: study.range,
        names: own_words(&study.effects),
    }
}
