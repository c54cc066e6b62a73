//! `analyze_cycle`: the lengths of a menstrual cycle, the phase now, and what differs between its
//! phases.

mod words;

use jiff::civil::Date;
use oura_analysis::metric::{HRV, LOWEST_HR, READINESS_SCORE, TEMPERATURE, TOTAL_SLEEP};
use oura_analysis::{CycleBasis, Metric, OneCycle, Phases, Predictor};
use oura_core::Days;
use oura_source::compute::Job;
use serde::Serialize;

use super::answer::Answer;
use super::arguments::{self, END_OR_EXPORT, YEAR_BACK};
use super::caveats::{self, Nights};
use super::findings;
use super::habits::Asked;
use super::load::{Loaded, Plan};
use super::question::{Question, ask};
use super::study::{Study, StudyQuestion};
use crate::insights::phases::how_phases_are_known;
use crate::reply::{Block, Body, DateRange, Reply};
use crate::request::{ArgumentError, Kind, Param};
use crate::{Tool, ToolError};

pub static TOOL: Tool = Tool {
    name: "analyze_cycle",
    title: "Menstrual cycle",
    description: "Only if asked: menstrual cycle lengths, the phase now, and Oura's readings in the warm (luteal) phase against the cool one. \
        Not contraception; no fertile days.",
    params: &[
        YEAR_BACK,
        END_OR_EXPORT,
        Param::new(
            "metrics",
            Kind::List,
            "As in get_metrics. Default: the main five",
        ),
    ],
    run: ask::<CycleQuestion>,
};

static DEFAULT: [&Metric; 5] = [
    &TEMPERATURE,
    &LOWEST_HR,
    &HRV,
    &READINESS_SCORE,
    &TOTAL_SLEEP,
];
/// A year's. More would not fit a small reply.
const MOST_SHOWN: usize = 14;

pub struct CycleQuestion {
    study: StudyQuestion,
    metrics: Vec<&'static Metric>,
}

/// The report tells the same one as the tool.
pub struct CycleStudy<'a> {
    pub phases: Phases,
    pub cycles: Vec<OneCycle>,
    /// Nothing, if no night's phase is known.
    pub study: Option<Study<'a>>,
    range: Days,
    nights: Nights,
    loaded: &'a Loaded,
}

#[derive(Serialize)]
struct Figures {
    #[serde(flatten)]
    nights: Nights,
    basis: &'static str,
    /// These two are of the range's last day, and null where they are not known.
    phase: Option<&'static str>,
    cycle_day: Option<i64>,
    last_period_start: Option<Date>,
    cycle_count: usize,
    median_length_days: Option<f64>,
    cycles: Vec<Described>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    adjusted_for: Vec<String>,
}

#[derive(Serialize)]
struct Described {
    #[serde(flatten)]
    days: DateRange,
    length_days: i64,
    /// Whether it was read from the temperature, though other cycles were recorded.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    estimated: bool,
}

impl CycleQuestion {
    /// With the default metrics.
    pub fn about(range: Days) -> Self {
        Self::new(range, DEFAULT.to_vec())
    }

    fn new(range: Days, metrics: Vec<&'static Metric>) -> Self {
        let study =
            StudyQuestion::over(range, Asked::Recorded("luteal".to_owned()), metrics.clone());
        Self {
            study: study.without_bedtime(),
            metrics,
        }
    }

    pub fn study<'a>(
        self,
        answer: &mut Answer,
        loaded: &'a Loaded,
        job: &Job,
    ) -> Result<CycleStudy<'a>, ToolError> {
        let range = self.study.range();
        let phases = Phases::new(&loaded.records, range);
        let (nights, study) = if phases.nights().extent(range).is_some()
            && loaded.require_any(&self.metrics).is_ok()
        {
            let study = Study::new(
                answer,
                self.study.about(Predictor::Luteal(phases.clone())),
                loaded,
                job,
            )?;
            (study.nights, Some(study))
        } else {
            (
                caveats::coverage(answer, loaded, &[&TEMPERATURE], range),
                None,
            )
        };
        Ok(CycleStudy {
            cycles: phases.cycles(),
            phases,
            study,
            range,
            nights,
            loaded,
        })
    }
}

impl Question for CycleQuestion {
    fn read(answer: &mut Answer) -> Result<Self, ArgumentError> {
        let metrics = arguments::metrics(&answer.call, &DEFAULT)?;
        answer.metrics_arg(&metrics);
        Ok(Self::new(answer.range(365)?, metrics))
    }

    fn plan(&self) -> Plan {
        self.study
            .reads()
            .metrics(&[&TEMPERATURE], self.study.range())
    }

    fn answer(self, mut answer: Answer, loaded: &Loaded, job: &Job) -> Result<Reply, ToolError> {
        let found = self.study(&mut answer, loaded, job)?;
        let mut body = Body::findings(0, Vec::new());
        if let Some(study) = &found.study {
            findings::explain_verdicts(&mut answer, study.effects.findings(), study.tested);
            answer.note("Each finding is the warm phase (with) less the cool one (without).");
            answer.note(how_phases_are_known(&found.phases));
            body = Body::findings(
                study.tested,
                study
                    .findings()
                    .into_iter()
                    .map(|finding| finding.without("unadjusted"))
                    .collect(),
            );
        }
        let most = if answer.has_budget() {
            MOST_SHOWN
        } else {
            usize::MAX
        };
        if found.cycles.len() > most {
            answer.note(format!(
                "`cycles` has only the latest {most}. For others, give an earlier end_date."
            ));
        }
        let figures = found.figures(most);
        let row = |cycle: &Described| {
            let Described {
                days,
                length_days,
                estimated,
            } = cycle;
            let basis = estimated.then_some("temperature");
            [
                days.start_date.to_string().into(),
                days.end_date.to_string().into(),
                (*length_days).into(),
                basis.into(),
            ]
        };
        let blocks = vec![
            Block::table(
                ["cycle from", "to", "days", "estimated from"],
                figures.cycles.iter().map(row),
            ),
            Block::lines([("basis", figures.basis.to_owned())]),
        ];
        Ok(answer
            .finish(&found.summary(), &figures, body)
            .showing(blocks)
            .into())
    }
}

impl CycleStudy<'_> {
    fn phase_now(&self) -> Option<&'static str> {
        Some(if self.phases.is_warm(self.range.last)? {
            "warm"
        } else {
            "cool"
        })
    }

    fn figures(&self, most: usize) -> Figures {
        let basis = self.phases.basis();
        let describe = |cycle: &OneCycle| Described {
            days: cycle.days.into(),
            length_days: cycle.days.count(),
            estimated: !cycle.is_recorded && basis == CycleBasis::Both,
        };
        Figures {
            nights: self.nights,
            basis: basis.name(),
            phase: self.phase_now(),
            cycle_day: self.phases.day_of_cycle(),
            last_period_start: self.phases.last_start(),
            cycle_count: self.cycles.len(),
            median_length_days: OneCycle::median_length(&self.cycles),
            cycles: self.cycles[self.cycles.len().saturating_sub(most)..]
                .iter()
                .map(describe)
                .collect(),
            adjusted_for: self
                .study
                .as_ref()
                .map(|study| study.effects.adjusted_for())
                .unwrap_or_default(),
        }
    }
}
