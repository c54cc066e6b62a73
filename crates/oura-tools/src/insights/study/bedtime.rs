//! The effect at the same bedtime, for a factor that goes with going to bed later or earlier.
//!
//! Bedtime may be how a habit acts, or it may be the real cause. So it stays out of the estimate,
//! and this is told beside it.

use oura_analysis::metric::{BEDTIME, MIDSLEEP};
use oura_analysis::{
    Adjusted, EffectQuestion, Finding, Metric, Predictor, Regressor, judge_together,
};
use oura_core::phrases::some_of;
use serde::Serialize;

use crate::insights::effects::Effects;
use crate::insights::habits::Habits;
use crate::insights::{factors, findings};
use crate::reply;
use crate::text::wording::change;

pub struct SameBedtime {
    /// In hours.
    later_by: f64,
    /// For each metric. Nothing for one that has no estimate, or that is made of bedtime.
    findings: Vec<Option<Finding>>,
}

#[derive(Serialize)]
struct Details {
    at_same_bedtime: reply::Estimate,
}

impl SameBedtime {
    pub fn applies(factor: &Regressor, covariates: &[&Regressor]) -> bool {
        let is_clock = |each: &Regressor| matches!(each.predictor, Predictor::Metric(metric) if metric.is_clock());
        !is_clock(factor) && !covariates.iter().any(|covariate| is_clock(covariate))
    }

    /// Nothing, unless the factor moves bedtime, as `on_bedtime` tells.
    pub fn new(
        on_bedtime: &Adjusted,
        questions: &[EffectQuestion],
        habits: &Habits,
    ) -> Option<Self> {
        let moved = on_bedtime
            .effect
            .finding
            .estimate
            .ok()
            .filter(|estimate| estimate.is_clear_alone())?;
        let bedtime = habits.measure(Predictor::Metric(&BEDTIME));
        let covariates = [&[&bedtime], questions.first()?.covariates].concat();
        let questions = Vec::from_iter(questions.iter().map(|question| {
            EffectQuestion::new(
                question.factor,
                &covariates,
                question.metric,
                question.outcome,
                question.range,
            )
        }));
        let finding = |(question, adjusted): (&EffectQuestion, Adjusted)| {
            let is_told = adjusted.allowed_for.contains(&0) && *question.metric != MIDSLEEP;
            (is_told && adjusted.effect.finding.estimate.is_ok()).then_some(adjusted.effect.finding)
        };
        let mut findings =
            Vec::from_iter(questions.iter().zip(Adjusted::all(&questions)).map(finding));
        judge_together(findings.iter_mut().flatten());
        Some(Self {
            later_by: moved.value,
            findings,
        })
    }

    pub fn add_to(&self, finding: &mut reply::Finding, place: usize, metric: &Metric) {
        if let Some(own) = &self.findings[place] {
            finding.add(&Details {
                at_same_bedtime: findings::secondary(metric, own),
            });
            finding.in_terminal.remarks.extend(
                findings::secondary_remark(metric, own).map(|remark| ("at same bedtime", remark)),
            );
        }
    }

    /// Of the metrics that stand out either way. Those that no longer do come first.
    pub fn in_words(&self, effects: &Effects) -> Option<String> {
        let per = factors::per(&effects.factor);
        let mut told = Vec::new();
        for ((metric, adjusted), same) in effects.each.iter().zip(&self.findings) {
            let Some((same, estimate)) = same.and_then(|same| Some((same, same.estimate.ok()?)))
            else {
                continue;
            };
            let is_clear = same.verdict().is_clear();
            if is_clear || adjusted.effect.finding.verdict().is_clear() {
                let doubt = if is_clear {
                    String::new()
                } else {
                    format!(" ({})", findings::certainty(&same))
                };
                told.push((
                    is_clear,
                    metric.label,
                    format!("{}{per}{doubt}", change(metric, estimate.value)),
                ));
            }
        }
        told.first()?;
        told.sort_by_key(|(is_clear, ..)| *is_clear);
        let item = |(place, (_, label, size)): (usize, &(bool, &str, String))| {
            format!("{label} {}{size}", if place == 0 { "was " } else { "" })
        };
        let figures = some_of(told.iter().enumerate().map(item), 4);
        Some(format!(
            "bedtime was also {}{per}. At the same bedtime, {figures}",
            change(&BEDTIME, self.later_by)
        ))
    }
}
