//! `analyze_effect` with `breakdown=dose`: the outcome at each amount of a factor.

pub mod words;

use oura_analysis::metric::{Better, HRV, NAP_TIME, SLEEP_SCORE, WORKOUT_TIME};
use oura_analysis::{
    Adjusted, Bin, Dose, Finding, LEAST_NIGHTS, Metric, Predictor, Shape, Shortfall,
};
use oura_core::Days;
use oura_source::compute::Job;
use serde::Serialize;
use serde_json::Value;

use crate::ToolError;
use crate::insights::answer::Answer;
use crate::insights::habits::Asked;
use crate::insights::load::{Loaded, Plan};
use crate::insights::question::Question;
use crate::insights::study::{Study, StudyQuestion, asked};
use crate::insights::{arguments, factors, findings};
use crate::reply::{Block, Body, Reply, fields_of, number};
use crate::request::ArgumentError;
use crate::text::wording::{cell, sentence, signed, signed_interval};

/// With more, the reply would not be small.
pub static DEFAULT: [&Metric; 2] = [&SLEEP_SCORE, &HRV];

pub struct DoseQuestion(StudyQuestion);

pub struct DoseStudy<'a> {
    pub study: Study<'a>,
    /// For each of its metrics.
    doses: Vec<Result<Dose, Shortfall>>,
}

#[derive(Serialize)]
struct Details {
    bins: Vec<BinFields>,
    /// Nothing where there are no bins, or where they differ but neither way is the better.
    shape: Option<&'static str>,
    best_range: Option<[Value; 2]>,
    #[serde(skip_serializing_if = "Option::is_none")]
    reason: Option<String>,
}

#[derive(Clone, Serialize)]
struct BinFields {
    from: Value,
    to: Value,
    n: usize,
    mean: Value,
    estimate: Value,
    interval: [Value; 2],
}

#[derive(Serialize)]
struct Row {
    metric: &'static str,
    unit: &'static str,
    from: Value,
    to: Value,
    n: usize,
    mean: Value,
    estimate: Value,
    low: Value,
    high: Value,
    shape: Option<&'static str>,
    is_in_best_range: Option<bool>,
}

impl DoseQuestion {
    pub fn new(answer: &mut Answer, metrics: Vec<&'static Metric>) -> Result<Self, ArgumentError> {
        let asked = match asked(&answer.call)? {
            // Its minutes take more data than the workouts do.
            Asked::Known(Predictor::Workout) => Asked::Known(Predictor::Metric(&WORKOUT_TIME)),
            asked => asked,
        };
        let mut question = StudyQuestion::new(answer, asked, metrics)?.without_bedtime();
        question.refine = as_amount;
        Ok(Self(question))
    }

    pub fn study<'a>(
        self,
        answer: &mut Answer,
        loaded: &'a Loaded,
        job: &Job,
    ) -> Result<DoseStudy<'a>, ToolError> {
        let study = Study::new(answer, self.0, loaded, job)?;
        let doses = study.break_down(job, |question, adjusted| {
            adjusted
                .effect
                .finding
                .estimate
                .and_then(|_| Dose::new(question))
        })?;
        Ok(DoseStudy { study, doses })
    }
}

/// What measures how much of `factor` there was.
fn as_amount(factor: Predictor) -> Result<Predictor, ArgumentError> {
    let lack = match &factor {
        Predictor::Metric(_) => return Ok(factor),
        Predictor::Nap => return Ok(Predictor::Metric(&NAP_TIME)),
        Predictor::Tags(group) => {
            let repeated = group.counts().points(Days::ALL).filter(|(_, count)| *count > 1.0).count();
            if repeated >= LEAST_NIGHTS {
                return Ok(factor);
            }
            format!(
                "is a yes or a no, and has no amounts to compare. For that it must be tagged once for each one that you \
                 have, with two or more on at least {LEAST_NIGHTS} nights (there are {repeated}). Tag it so from now on"
            )
        }
        Predictor::Event(_) => {
            "is a yes or a no, and has no amounts to compare. Write how many in the journal".to_owned()
        }
        _ => "has no amount. Give a metric such as bedtime, total_sleep, steps, workout_min or nap_min".to_owned(),
    };
    Err(ArgumentError(format!(
        "The factor {} {lack}, or leave out breakdown=dose.",
        factors::subject(&factor)
    )))
}

/// Whether some amounts can be called the best for it.
fn has_a_best(metric: &Metric) -> bool {
    metric.better != Better::Neither
}

impl DoseStudy<'_> {
    pub fn each(
        &self,
    ) -> impl Iterator<Item = (&'static Metric, &Adjusted, &Result<Dose, Shortfall>)> {
        self.study
            .effects
            .each
            .iter()
            .zip(&self.doses)
            .map(|((metric, adjusted), dose)| (*metric, adjusted, dose))
    }

    /// Whether the bin at `place` is in the best range. Nothing, if there is no such range.
    pub fn is_best(&self, metric: &Metric, dose: &Dose, place: usize) -> Option<bool> {
        Some(
            dose.best
                .as_ref()
                .filter(|_| has_a_best(metric))?
                .contains(&place),
        )
    }

    fn amount(&self, amount: f64) -> Value {
        number(
            amount,
            if let Predictor::Metric(metric) = self.study.effects.factor {
                metric.places + 1
            } else {
                0
            },
        )
    }

    fn bin_fields(&self, metric: &Metric, bin: &Bin) -> BinFields {
        let finding = bin.estimate.map(|estimate| {
            findings::secondary(
                metric,
                &Finding {
                    n: bin.n,
                    estimate: Ok(estimate),
                },
            )
        });
        // The bin that the others are set against differs from itself by exactly 0.
        let (estimate, interval) = finding.map_or((0.into(), None), |finding| {
            (finding.estimate, finding.interval)
        });
        let (from, to, mean) = (
            self.amount(bin.from),
            self.amount(bin.to),
            findings::rounded(metric, Some(bin.mean)),
        );
        BinFields {
            from,
            to,
            n: bin.n,
            mean,
            estimate,
            interval: interval.unwrap_or([0.into(), 0.into()]),
        }
    }

    fn details(
        &self,
        metric: &Metric,
        adjusted: &Adjusted,
        dose: &Result<Dose, Shortfall>,
    ) -> Details {
        let Ok(dose) = dose else {
            let reason = adjusted
                .effect
                .finding
                .estimate
                .is_ok()
                .then(|| sentence(words::TOO_FEW_AMOUNTS));
            return Details {
                bins: Vec::new(),
                shape: None,
                best_range: None,
                reason,
            };
        };
        let best = dose.best.as_ref().filter(|_| has_a_best(metric));
        Details {
            bins: dose
                .bins
                .iter()
                .map(|bin| self.bin_fields(metric, bin))
                .collect(),
            shape: (has_a_best(metric) || dose.shape == Shape::NoDifference)
                .then(|| dose.shape.name()),
            best_range: best.map(|best| {
                [dose.bins[*best.start()].from, dose.bins[*best.end()].to]
                    .map(|end| self.amount(end))
            }),
            reason: None,
        }
    }
}

impl Question for DoseQuestion {
    fn read(answer: &mut Answer) -> Result<Self, ArgumentError> {
        answer.arg("breakdown", "dose");
        let metrics = arguments::metrics(&answer.call, &DEFAULT)?;
        Self::new(answer, metrics)
    }

    fn plan(&self) -> Plan {
        self.0.reads()
    }

    fn answer(self, mut answer: Answer, loaded: &Loaded, job: &Job) -> Result<Reply, ToolError> {
        let found = self.study(&mut answer, loaded, job)?;
        let study = &found.study;
        study.explain(&mut answer, study.effects.findings(), study.tested);
        if let Predictor::Metric(factor) = study.effects.factor {
            answer.note_clock_notation(&[factor]);
        }
        answer.notes(
            found
                .reference()
                .map(|reference| format!("Each bin's estimate is against {reference}.")),
        );
        let (mut described, mut parts, mut table) = (study.findings(), Vec::new(), Vec::new());
        for (finding, (metric, adjusted, dose)) in described.iter_mut().zip(found.each()) {
            let details = found.details(metric, adjusted, dose);
            finding.add(&details);
            if dose.is_ok() {
                // The bins say more than two halves would.
                finding
                    .details
                    .retain(|field, _| !factors::SIDES.contains(&field.as_str()));
                finding.in_terminal.cells.clear();
            }
            let Ok(dose) = dose else { continue };
            for (place, (bin, fields)) in dose.bins.iter().zip(details.bins).enumerate() {
                let is_best = found.is_best(metric, dose, place);
                let BinFields {
                    from,
                    to,
                    n,
                    mean,
                    estimate,
                    interval: [low, high],
                } = fields;
                let (name, unit, shape) = (metric.name, metric.unit_of_a_change(), details.shape);
                parts.push(fields_of(&Row {
                    metric: name,
                    unit,
                    from,
                    to,
                    n,
                    mean,
                    estimate,
                    low,
                    high,
                    shape,
                    is_in_best_range: is_best,
                }));
                table.push([
                    name.into(),
                    found.band(dose, place..=place).into(),
                    n.into(),
                    cell(metric, Some(bin.mean)),
                    bin.estimate
                        .map(|estimate| signed(metric, estimate.value))
                        .into(),
                    bin.estimate
                        .map(|estimate| signed_interval(metric, &estimate))
                        .into(),
                    (is_best == Some(true)).then_some("best").into(),
                ]);
            }
        }
        let body = Body::broken_down(study.tested, described, parts);
        let blocks = vec![Block::table(
            [
                "metric", "amount", "n", "mean", "estimate", "interval", "range",
            ],
            table,
        )];
        Ok(answer
            .finish(&found.summary(), &study.figures(), body)
            .showing(blocks)
            .into())
    }
}
