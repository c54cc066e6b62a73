//! An adjusted effect as fields, the same in every tool that has one.

use oura_analysis::{Metric, Predictor};
use oura_study::{Effects, Outcome, factor_argument};
use oura_words::factor::subjects;
use serde::Serialize;
use serde_json::Value;

use crate::insights::findings::{
    self, NightCounts, cell, margin, rounded, secondary, secondary_remark,
};
use crate::reply::{Finding, InTerminal, Insight, number};

/// The fields of a finding that count and average the nights with and without.
pub const SIDES: [&str; 4] = ["n_with", "n_without", "mean_with", "mean_without"];

/// The figures of a reply about factors.
#[derive(Serialize)]
pub struct Paired {
    #[serde(flatten)]
    pub nights: NightCounts,
    pub adjusted_for: Vec<String>,
    /// Which night a factor goes with.
    pub pairing: &'static str,
}

#[derive(Serialize)]
struct GradedFields {
    grade: &'static str,
    margin: Option<Value>,
    /// For an amount: the steps of it that the estimate is scaled to, against the margin.
    #[serde(skip_serializing_if = "Option::is_none")]
    contrast: Option<Value>,
    n_with: usize,
    n_without: usize,
    mean_with: Value,
    mean_without: Value,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    by_construction: bool,
}

#[derive(Serialize)]
struct ThresholdFields {
    /// What asks for it as a factor.
    factor: String,
    mean_with: Value,
    mean_without: Value,
}

#[derive(Serialize)]
struct AdjustedFields {
    lag: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    threshold: Option<ThresholdFields>,
    unadjusted: crate::reply::Estimate,
    /// The habits that cannot be told from the factor, and whose effect is part of the estimate.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    together_with: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    at_same_bedtime: Option<crate::reply::Estimate>,
}

pub fn adjusted_for(effects: &Effects) -> Vec<String> {
    effects
        .allowed_for()
        .into_iter()
        .map(factor_argument)
        .collect()
}

/// Puts in `args` the habits that were named to be allowed for.
pub fn with_listed(insight: Insight, listed: &[Predictor]) -> Insight {
    if listed.is_empty() {
        insight
    } else {
        insight.with_arg(
            "adjust",
            Value::from_iter(listed.iter().map(factor_argument)),
        )
    }
}

/// `amount` is the factor, if that is one.
pub fn graded_finding(outcome: &Outcome, amount: Option<&Metric>) -> Finding {
    let metric = outcome.metric;
    let effect = &outcome.adjusted.effect;
    let fields = GradedFields {
        grade: outcome.grade().name(),
        margin: outcome.margin.map(|size| margin(metric, size)),
        contrast: amount.map(|_| number(effect.contrast, 2)),
        n_with: effect.n_with,
        n_without: effect.n_without,
        mean_with: rounded(metric, effect.mean_with),
        mean_without: rounded(metric, effect.mean_without),
        by_construction: outcome.is_linked,
    };
    let cells = [
        ("n_with", effect.n_with.into()),
        ("mean_with", cell(metric, effect.mean_with)),
        ("mean_without", cell(metric, effect.mean_without)),
    ];
    Finding {
        per: amount.map(|of| {
            format!("{} {}", of.step, of.unit_of_a_change())
                .trim_end()
                .to_owned()
        }),
        sureness: oura_words::grades::label(metric, &outcome.graded()),
        ..findings::describe(outcome.result()).with(&fields, InTerminal::cells(cells))
    }
}

pub fn effect_finding(effects: &Effects, outcome: &Outcome) -> Finding {
    let metric = outcome.metric;
    let amount = if let Predictor::Metric(amount) = effects.factor {
        Some(amount)
    } else {
        None
    };
    let twins = outcome.twins();
    let mut finding = graded_finding(outcome, amount);
    finding.add(&AdjustedFields {
        lag: outcome.lag(),
        threshold: outcome.threshold.map(|threshold| ThresholdFields {
            factor: threshold.goal.name(),
            mean_with: rounded(metric, Some(threshold.mean_with)),
            mean_without: rounded(metric, Some(threshold.mean_without)),
        }),
        unadjusted: secondary(metric, &outcome.adjusted.unadjusted),
        together_with: twins.iter().copied().map(factor_argument).collect(),
        at_same_bedtime: outcome.at_same_bedtime.map(|held| secondary(metric, &held)),
    });
    let remarks = [
        (
            "lag",
            (outcome.lag() > 1).then(|| outcome.lag().to_string()),
        ),
        (
            "together with",
            (!twins.is_empty()).then(|| subjects(twins, usize::MAX)),
        ),
        (
            "unadjusted",
            secondary_remark(metric, &outcome.adjusted.unadjusted)
                .filter(|_| outcome.adjusted.has_changed()),
        ),
        (
            "at same bedtime",
            outcome
                .at_same_bedtime
                .and_then(|held| secondary_remark(metric, &held)),
        ),
    ];
    finding.in_terminal.remarks.extend(
        remarks
            .into_iter()
            .filter_map(|(subject, remark)| Some((subject, remark?))),
    );
    finding
}

pub fn all_findings(effects: &Effects) -> Vec<Finding> {
    effects
        .outcomes
        .iter()
        .map(|outcome| effect_finding(effects, outcome))
        .collect()
}

/// For a reply that has no room for the unadjusted estimates.
pub fn adjusted_findings(effects: &Effects) -> Vec<Finding> {
    all_findings(effects)
        .into_iter()
        .map(|finding| finding.without("unadjusted"))
        .collect()
}
