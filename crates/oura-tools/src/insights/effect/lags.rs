//! `analyze_effect` with `breakdown=lag`: how many nights an effect lasts.

use oura_analysis::metric::{Better, HRV, READINESS_SCORE, SLEEP_SCORE};
use oura_analysis::{Adjusted, Finding, Lags, Metric, Verdict, judge_together};
use oura_core::phrases::listed;
use oura_source::compute::Job;
use serde::Serialize;
use serde_json::Value;

use crate::ToolError;
use crate::insights::answer::Answer;
use crate::insights::load::{Loaded, Plan};
use crate::insights::question::Question;
use crate::insights::study::{Study, StudyQuestion, asked};
use crate::insights::{arguments, factors, findings};
use crate::reply::{self, Block, Body, Caveat, Reply, fields_of};
use crate::request::ArgumentError;
use crate::text::wording::{amount, change, noun, sentences, signed, signed_interval};

/// With more, the reply would not be small.
pub static DEFAULT: [&Metric; 3] = [&READINESS_SCORE, &SLEEP_SCORE, &HRV];
pub const ORDINALS: [&str; 3] = ["first", "second", "third"];

pub struct LagQuestion(StudyQuestion);

pub struct LagStudy<'a> {
    pub study: Study<'a>,
    /// For each of its metrics.
    pub lags: Vec<Lags>,
    tested: usize,
}

#[derive(Serialize)]
struct Details {
    lags: Vec<Night>,
    /// How many stand out in a row from the first.
    lasts_nights: Option<usize>,
}

#[derive(Serialize)]
struct Night {
    night: usize,
    #[serde(flatten)]
    estimate: reply::Estimate,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    borderline: bool,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    by_construction: bool,
}

#[derive(Serialize)]
struct Row {
    metric: &'static str,
    unit: &'static str,
    night: usize,
    estimate: Value,
    low: Value,
    high: Value,
    verdict: &'static str,
}

impl LagQuestion {
    pub fn new(answer: &mut Answer, metrics: Vec<&'static Metric>) -> Result<Self, ArgumentError> {
        let asked = asked(&answer.call)?;
        Ok(Self(
            StudyQuestion::new(answer, asked, metrics)?.without_bedtime(),
        ))
    }

    pub fn study<'a>(
        self,
        answer: &mut Answer,
        loaded: &'a Loaded,
        job: &Job,
    ) -> Result<LagStudy<'a>, ToolError> {
        let study = Study::new(answer, self.0, loaded, job)?;
        let mut lags = study.break_down(job, |question, _| Lags::new(question))?;
        let tested = judge_together(lags.iter_mut().flat_map(|lags| &mut lags.nights));
        judge_together(
            lags.iter_mut()
                .filter_map(|lags| lags.night_before.as_mut()),
        );
        let found = LagStudy {
            study,
            lags,
            tested,
        };
        if let Some(note) = found.night_before() {
            answer.note_caveat(Caveat::ReverseLink, note);
        }
        Ok(found)
    }
}

impl LagStudy<'_> {
    pub fn each(&self) -> impl Iterator<Item = (&'static Metric, &Adjusted, &Lags)> {
        self.study
            .effects
            .each
            .iter()
            .zip(&self.lags)
            .map(|((metric, adjusted), lags)| (*metric, adjusted, lags))
    }

    pub fn summary(&self) -> String {
        let Study {
            effects, loaded, ..
        } = &self.study;
        if self.tested == 0 {
            return self.study.summary() + " So nothing can be told of how long it lasts.";
        }
        let per = factors::per(&effects.factor);
        let (mut said, mut unmoved, mut untold) = (Vec::new(), Vec::new(), Vec::new());
        for (metric, adjusted, lags) in self.each() {
            let recorded = effects.moved(metric, adjusted).recorded.unwrap_or_default();
            if lags.nights[0].estimate.is_err() {
                let reason = findings::reason(metric, &lags.nights[0], loaded).unwrap_or_default();
                untold.push(format!(
                    "nothing can be told about {}: {reason}",
                    metric.label
                ));
            } else if lags
                .nights
                .iter()
                .any(|night| night.verdict().is_clear() || night.is_borderline())
            {
                let (sizes, verdict) = (sizes(metric, lags, &per), how_long(metric, lags));
                said.push(format!(
                    "{} averaged {recorded}: an estimated {sizes}, so {verdict}",
                    metric.label
                ));
            } else {
                unmoved.push(format!("{} averaged {recorded}", metric.label));
            }
        }
        if !unmoved.is_empty() {
            said.push(format!(
                "{}, and usual drift could explain each of the three nights",
                listed(unmoved, "and")
            ));
        }
        if let Some(first) = said.first_mut() {
            *first = format!("{}, {first}", effects.opening());
        }
        self.study
            .with_adjustment(sentences(said.into_iter().chain(untold)))
    }

    /// A sentence, if the wearer tends to do this after a night that was unusual already.
    fn night_before(&self) -> Option<String> {
        let stands_out = |(metric, _, lags): (&'static Metric, _, &Lags)| {
            Some((
                metric,
                lags.night_before
                    .filter(|night| night.verdict().is_clear())?
                    .estimate
                    .ok()?
                    .value,
            ))
        };
        let (metric, size) = self.each().find_map(stands_out)?;
        let night = match (metric.better, size > 0.0) {
            (Better::Higher, false) | (Better::Lower, true) => "a bad night",
            (Better::Higher, true) | (Better::Lower, false) => "a good night",
            _ => "an unusual night",
        };
        let (size, per) = (
            change(metric, size),
            factors::per(&self.study.effects.factor),
        );
        Some(format!(
            "This tends to come after {night}: {} was already {size}{per} the night before, so part of the link may run the \
             other way.",
            metric.label
        ))
    }
}

/// "10 ms lower on the first night, 4 ms lower on the second and 0.3 ms higher on the third"
fn sizes(metric: &Metric, lags: &Lags, per: &str) -> String {
    let size = |(place, night): (usize, &Finding)| {
        let (per, noun) = if place == 0 {
            (per, format!(" {}", noun(metric)))
        } else {
            ("", String::new())
        };
        let doubt = if night.is_borderline() {
            " (borderline)"
        } else {
            ""
        };
        Some(format!(
            "{}{per} on the {}{noun}{doubt}",
            change(metric, night.estimate.ok()?.value),
            ORDINALS[place]
        ))
    };
    listed(lags.nights.iter().enumerate().filter_map(size), "and")
}

/// "it lasts to night 2"
pub fn how_long(metric: &Metric, lags: &Lags) -> String {
    let (noun, lasts) = (noun(metric), lags.lasts());
    let later = (lasts..ORDINALS.len()).find(|place| lags.nights[*place].verdict().is_clear());
    let (Some(next), None) = (lags.nights.get(lasts), later) else {
        return match later {
            None => format!("it lasts to {noun} {lasts} at least, the last that was tested"),
            Some(later) if lasts == 0 => {
                format!(
                    "only a later {noun} stands out, the {}, which may be chance or a delay",
                    ORDINALS[later]
                )
            }
            Some(later) if lags.nights[later].verdict() == lags.nights[0].verdict() => {
                format!(
                    "it lasts to {noun} {lasts}, and shows again on the {}",
                    ORDINALS[later]
                )
            }
            Some(later) => format!(
                "it lasts to {noun} {lasts}, and turns the other way on the {}",
                ORDINALS[later]
            ),
        };
    };
    match next.estimate {
        Ok(next) if lasts > 0 => {
            let length = if lasts == 1 {
                format!("it is clear only on {noun} 1")
            } else {
                format!("it lasts to {noun} {lasts}")
            };
            format!(
                "{length}, though a later change under {} is easily missed",
                amount(metric, next.detectable())
            )
        }
        _ => format!("no {noun} is beyond what usual drift explains"),
    }
}

impl Question for LagQuestion {
    fn read(answer: &mut Answer) -> Result<Self, ArgumentError> {
        answer.arg("breakdown", "lag");
        let metrics = arguments::metrics(&answer.call, &DEFAULT)?;
        Self::new(answer, metrics)
    }

    fn plan(&self) -> Plan {
        self.0.reads()
    }

    fn answer(self, mut answer: Answer, loaded: &Loaded, job: &Job) -> Result<Reply, ToolError> {
        let found = self.study(&mut answer, loaded, job)?;
        let study = &found.study;
        study.explain(
            &mut answer,
            found.lags.iter().flat_map(|lags| lags.nights),
            found.tested,
        );
        let (mut described, mut parts, mut table) = (study.findings(), Vec::new(), Vec::new());
        for (finding, (metric, _, lags)) in described.iter_mut().zip(found.each()) {
            let mut nights = Vec::new();
            for (place, own) in lags.nights.iter().enumerate() {
                let (night, estimate) = (place + 1, findings::secondary(metric, own));
                let [low, high] = estimate.interval.clone().unwrap_or_default();
                let (name, unit, verdict) =
                    (metric.name, metric.unit_of_a_change(), estimate.verdict);
                parts.push(fields_of(&Row {
                    metric: name,
                    unit,
                    night,
                    estimate: estimate.estimate.clone(),
                    low,
                    high,
                    verdict,
                }));
                if let Ok(size) = own.estimate {
                    let (value, interval) =
                        (signed(metric, size.value), signed_interval(metric, &size));
                    table.push([
                        name.into(),
                        night.into(),
                        value.into(),
                        interval.into(),
                        findings::certainty(own).into(),
                    ]);
                }
                let by_construction = Lags::is_linked(&study.effects.factor, metric, place);
                nights.push(Night {
                    night,
                    estimate,
                    borderline: own.is_borderline(),
                    by_construction,
                });
            }
            let lasts_nights =
                (lags.nights[0].verdict() != Verdict::CannotTell).then(|| lags.lasts());
            finding.add(&Details {
                lags: nights,
                lasts_nights,
            });
        }
        let body = Body::broken_down(study.tested, described, parts);
        let blocks = vec![Block::table(
            ["metric", "night", "estimate", "interval", "verdict"],
            table,
        )];
        Ok(answer
            .finish(&found.summary(), &study.figures(), body)
            .showing(blocks)
            .into())
    }
}
