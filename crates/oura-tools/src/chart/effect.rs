//! The effect and the scatter: two views of a study by `analyze_effect`.

use oura_analysis::{Adjusted, Finding, Metric, Pair, Predictor, Timing, Verdict};
use oura_chart::{Body, EffectRow, Effects, Scatter};
use oura_core::phrases::counted;
use oura_source::compute::Job;

use super::{ChartQuestion, Figure, MOST_METRICS, NO_DATA, misuse, words};
use crate::ToolError;
use crate::call::Call;
use crate::insights::answer::Answer;
use crate::insights::habits::Asked;
use crate::insights::load::{Loaded, Plan};
use crate::insights::study::{self, Study, StudyQuestion};
use crate::insights::{effect, factors, findings};
use crate::request::ArgumentError;
use crate::text::wording::{
    self, capital, level, level_of_a_day, noun, sentence, signed, signed_interval,
};

impl Study<'_> {
    fn pairs(&self, metric: &Metric) -> Vec<Pair> {
        self.factor
            .exposure
            .pairs(&self.loaded.series(metric, self.range), self.range)
    }

    /// The wearer's own texts that its picture has.
    pub(super) fn names(&self) -> Vec<String> {
        self.effects.own_words()
    }

    /// How to read its picture, beginning with `adjusted`.
    pub(super) fn method(&self, adjusted: &str) -> String {
        let verdicts = || self.effects.findings().map(|finding| finding.verdict());
        if verdicts().all(|verdict| verdict == Verdict::CannotTell) {
            return String::new();
        }
        let is_linked = self
            .effects
            .each
            .iter()
            .any(|(metric, _)| self.effects.factor.is_linked_to(metric));
        let sentences = [
            (true, adjusted),
            (true, "An association is not a cause."),
            (
                verdicts().any(|verdict| verdict == Verdict::WithinNoise),
                "What may be chance may also be real.",
            ),
            (
                matches!(self.effects.factor, Predictor::Tags(_)),
                "Untagged does not mean absent.",
            ),
            (is_linked, "Some of these go together by construction."),
        ];
        words(
            sentences
                .into_iter()
                .filter(|(applies, _)| *applies)
                .map(|(_, sentence)| sentence.to_owned()),
        )
    }
}

pub(super) fn require_factor(call: &Call) -> Result<(), ArgumentError> {
    match call.args.text("factor").is_some() == call.args.list("days").is_some() {
        true => Err(misuse(
            call,
            "needs either `factor` (a tag such as alcohol, workout or a metric) or `days`",
        )),
        false => Ok(()),
    }
}

pub(super) struct EffectChart(StudyQuestion);

impl ChartQuestion for EffectChart {
    fn read(answer: &mut Answer) -> Result<Self, ArgumentError> {
        let call = &answer.call.clone();
        require_factor(call)?;
        let metrics = super::metrics(call, &effect::DEFAULT, 1..=MOST_METRICS, "`metrics`")?;
        StudyQuestion::new(answer, study::asked(call)?, metrics).map(Self)
    }

    fn plan(&self) -> Plan {
        self.0.reads()
    }

    fn figure(self, answer: &mut Answer, loaded: &Loaded, job: &Job) -> Result<Figure, ToolError> {
        let study = Study::new(answer, self.0, loaded, job)?;
        study.explain_factor(answer);

        let circumstance = factors::circumstance(&study.effects.factor);
        let (title, sides, estimate) = match study.effects.factor {
            Predictor::Metric(metric) => (
                format!("What goes with {}", metric.label),
                ["Above median", "The rest"],
                "Change",
            ),
            _ => (capital(&circumstance), ["With", "Without"], "Difference"),
        };
        let rows: Vec<EffectRow> = study
            .effects
            .each
            .iter()
            .map(|(metric, adjusted)| row(&study, metric, adjusted, sides))
            .collect();
        if rows.iter().all(|row| row.pairs.is_empty()) {
            return Ok(Figure::blank(title, NO_DATA, study.summary()));
        }
        let lines = rows.iter().map(
            |EffectRow {
                 metric,
                 remark,
                 readouts: [with, without, _],
                 ..
             }| { format!("{}. {with}. {without}. {remark}.", capital(metric.label)) },
        );
        let figures = [study.summary()]
            .into_iter()
            .chain(lines)
            .chain([study.pairing().to_owned()])
            .collect();
        let finding = match study.effects.factor {
            Predictor::Metric(metric) => {
                format!(
                    "Dots are split at the median {}. Changes are {circumstance}.",
                    metric.label
                )
            }
            Predictor::Travel(_) => {
                "The nights away and their days, against the others.".to_owned()
            }
            Predictor::Luteal(_) => {
                "The warm nights and their days, against the cool ones.".to_owned()
            }
            Predictor::Event(metric) if metric.timing == Timing::Night => {
                "Those nights and their days, against the others.".to_owned()
            }
            _ => "The night and day that follow, against the others.".to_owned(),
        };
        let each = if rows.iter().all(|row| row.metric.timing == Timing::Night) {
            "Each night"
        } else {
            "Each day"
        };
        let names = study.names();
        let method = study
            .method("Estimates allow for weekdays and slow drift, so they can differ from the gap between the means.");
        Ok(Figure {
            title,
            finding,
            body: Body::Effects(Effects {
                each,
                sides,
                estimate,
                rows,
            }),
            method,
            footnote: study.effects.adjustment(),
            figures,
            names,
        })
    }
}

fn row(study: &Study, metric: &'static Metric, adjusted: &Adjusted, sides: [&str; 2]) -> EffectRow {
    let effect = adjusted.effect;
    let side = |name: &str, count: usize, mean: Option<f64>| {
        let mean = mean
            .map(|mean| format!(", mean {}", level(metric, mean)))
            .unwrap_or_default();
        format!("{name}: {}{mean}", counted(count, noun(metric)))
    };
    let estimate = effect.finding.estimate.map(|estimate| {
        format!(
            "Estimate {}\n95% interval {}",
            signed(metric, estimate.value),
            signed_interval(metric, &estimate)
        )
    });
    EffectRow {
        metric,
        remark: capital(&study.effects.in_words(metric, adjusted, study.loaded)),
        pairs: study.pairs(metric),
        effect,
        readouts: [
            side(sides[0], effect.n_with, effect.mean_with),
            side(sides[1], effect.n_without, effect.mean_without),
            estimate.unwrap_or_default(),
        ],
    }
}

pub(super) struct ScatterChart {
    factor: &'static Metric,
    outcome: &'static Metric,
    study: StudyQuestion,
}

impl ChartQuestion for ScatterChart {
    fn read(answer: &mut Answer) -> Result<Self, ArgumentError> {
        let wanted = "two different `metrics`, the factor and then the outcome, such as steps,hrv";
        let metrics = super::metrics(&answer.call, &[], 2..=2, wanted)?;
        let (factor, outcome) = (metrics[0], metrics[1]);
        Ok(Self {
            factor,
            outcome,
            study: StudyQuestion::new(
                answer,
                Asked::Known(Predictor::of_metric(factor)),
                vec![outcome],
            )?,
        })
    }

    fn plan(&self) -> Plan {
        self.study.reads()
    }

    fn figure(self, answer: &mut Answer, loaded: &Loaded, job: &Job) -> Result<Figure, ToolError> {
        let Self {
            factor,
            outcome,
            study,
        } = self;
        let study = Study::new(answer, study, loaded, job)?;
        study.explain_factor(answer);

        let lag = match (factor.timing, outcome.timing) {
            (Timing::Day, _) => "the day before",
            (Timing::Night, Timing::Day) => "the night before",
            (Timing::Night, Timing::Night) => "",
        };
        let (pairs, across) = (
            study.pairs(outcome),
            words([factor.label, lag].map(str::to_owned)),
        );
        let title = format!("{} against {across}", capital(outcome.label));
        if pairs.is_empty() {
            return Ok(Figure::blank(title, NO_DATA, study.summary()));
        }
        let points: Vec<(f64, f64)> = pairs
            .iter()
            .map(|pair| (pair.amount * factor.step, pair.value))
            .collect();
        let readout = |(pair, (x, y)): (&Pair, &(f64, f64))| {
            let (day, up, across) = (
                wording::day(pair.day),
                capital(outcome.label),
                capital(&across),
            );
            format!(
                "{day}\n{up}: {}\n{across}: {}",
                level_of_a_day(outcome, *y),
                level_of_a_day(factor, *x)
            )
        };
        let readouts = pairs.iter().zip(&points).map(readout).collect();
        let slope = study.effects.each[0]
            .1
            .effect
            .finding
            .estimate
            .map(|estimate| {
                format!(
                    ", and a slope of {} (95% interval {})",
                    signed(outcome, estimate.value),
                    signed_interval(outcome, &estimate)
                )
            });
        let drawn = format!(
            "The chart has {}{}.",
            counted(pairs.len(), "dot"),
            slope.unwrap_or_default()
        );
        let figures = vec![words([study.summary(), drawn, study.pairing().to_owned()])];
        let body = Body::Scatter(Scatter {
            metrics: [factor, outcome],
            lag,
            points,
            finding: study.effects.each[0].1.effect.finding,
            readouts,
        });
        let finding = match study.effects.each[0].1.effect.finding {
            finding @ Finding {
                estimate: Ok(_), ..
            } => {
                let slope = findings::in_words(outcome, &finding, study.loaded);
                sentence(&format!(
                    "{}, {} was {slope}",
                    factors::circumstance(&study.effects.factor),
                    outcome.label
                ))
            }
            untold => sentence(&findings::in_words(outcome, &untold, study.loaded)),
        };
        let method = study.method(
            "The slope allows for weekdays and slow drift, so it need not follow the dots.",
        );
        Ok(Figure {
            title,
            finding,
            body,
            method,
            footnote: study.effects.adjustment(),
            figures,
            names: study.names(),
        })
    }
}
