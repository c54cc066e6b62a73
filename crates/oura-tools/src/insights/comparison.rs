//! `compare_periods`: a range against a baseline.

use oura_analysis::metric::{
    ACTIVITY_SCORE, HRV, LOWEST_HR, READINESS_SCORE, SLEEP_SCORE, STEPS, STRESS_HIGH, TOTAL_SLEEP,
};
use oura_analysis::{Comparison, Metric, judge_together};
use oura_core::phrases::counted;
use oura_core::{Days, days_between, shift};
use oura_source::compute::Job;
use serde::Serialize;
use serde_json::Value;

use super::answer::Answer;
use super::arguments::{self, END_OR_EXPORT, start_date};
use super::caveats::{self, Nights};
use super::findings::{self, rounded};
use super::load::{Loaded, Plan};
use super::question::{Question, ask};
use super::summary::{Move, Telling};
use crate::reply::{self, Body, InTerminal, Reply};
use crate::request::{ArgumentError, Kind, Param, parse_day};
use crate::text::wording::cell;
use crate::{Tool, ToolError};

static DEFAULT: [&Metric; 8] = [
    &SLEEP_SCORE,
    &READINESS_SCORE,
    &ACTIVITY_SCORE,
    &HRV,
    &LOWEST_HR,
    &TOTAL_SLEEP,
    &STEPS,
    &STRESS_HIGH,
];

pub static TOOL: Tool = Tool {
    name: "compare_periods",
    title: "Two periods",
    description: "Oura metrics in a range minus a baseline period, and whether the difference is more than usual drift. For \
        something that began on a date, use analyze_effect with since.",
    params: &[
        Param::new(
            "metrics",
            Kind::List,
            "As in get_metrics. Default: the main eight",
        ),
        start_date("YYYY-MM-DD or like -30d. Default: 14 days up to end_date"),
        END_OR_EXPORT,
        Param::new(
            "baseline_start_date",
            Kind::Text,
            "Default: as long as the range",
        ),
        Param::new(
            "baseline_end_date",
            Kind::Text,
            "Default: the day before start_date",
        ),
    ],
    run: ask::<TwoPeriods>,
};

struct TwoPeriods {
    metrics: Vec<&'static Metric>,
    range: Days,
    baseline: Days,
}

#[derive(Serialize)]
struct Figures {
    #[serde(flatten)]
    nights: Nights,
    baseline_nights_asked: i64,
    baseline_nights_present: usize,
}

#[derive(Serialize)]
struct Means {
    mean: Value,
    baseline_mean: Value,
    n_range: usize,
    n_baseline: usize,
}

impl Question for TwoPeriods {
    fn read(answer: &mut Answer) -> Result<Self, ArgumentError> {
        let metrics = arguments::metrics(&answer.call, &DEFAULT)?;
        answer.metrics_arg(&metrics);
        let range = answer.range(14)?;
        Ok(Self {
            metrics,
            range,
            baseline: baseline(answer, range)?,
        })
    }

    fn plan(&self) -> Plan {
        let plan =
            Plan::default().metrics(&self.metrics, Comparison::reads(self.range, self.baseline));
        plan.circumstances(&self.metrics, self.range.hull(self.baseline))
    }

    fn answer(self, mut answer: Answer, loaded: &Loaded, job: &Job) -> Result<Reply, ToolError> {
        let Self {
            metrics,
            range,
            baseline,
        } = self;
        loaded.require_any(&metrics)?;
        let nights = caveats::coverage(&mut answer, loaded, &metrics, range);
        let present = caveats::present(loaded, &metrics, baseline).len();
        if (present as i64) < baseline.count() && metrics.iter().any(|metric| metric.is_daily()) {
            answer.note(format!(
                "The baseline has data on {present} of {}.",
                counted(baseline.count() as usize, "day")
            ));
        }
        caveats::qualify_if_scattered(&mut answer, loaded, &metrics, range.hull(baseline));
        answer.note_clock_notation(&metrics);

        let read = Comparison::reads(range, baseline);
        let mut comparisons = job.each(&metrics, |metric| {
            Comparison::new(&loaded.series(metric, read), range, baseline)
        })?;
        let tested = judge_together(
            comparisons
                .iter_mut()
                .map(|comparison| &mut comparison.finding),
        );
        let differs = comparisons
            .iter()
            .any(|each| each.finding.verdict().is_clear());
        caveats::equipment_between(&mut answer, loaded, &metrics, range.hull(baseline), differs);
        caveats::travel(&mut answer, loaded, &[range, baseline]);
        findings::explain_verdicts(
            &mut answer,
            comparisons.iter().map(|comparison| comparison.finding),
            tested,
        );
        if differs && in_different_seasons(range, baseline) {
            answer.note(
                "The two periods fall in different seasons, which may account for a difference.",
            );
        }

        let described = metrics
            .iter()
            .zip(&comparisons)
            .map(|(metric, comparison)| describe(metric, comparison, loaded));
        let body = Body::findings(tested, described.collect());
        let moves = Vec::from_iter(
            metrics
                .into_iter()
                .zip(&comparisons)
                .map(|(metric, each)| moved(metric, each)),
        );
        let summary = Telling::of_differences(format!("for {range}, against {baseline}"))
            .summary(&moves, loaded);
        let figures = Figures {
            nights,
            baseline_nights_asked: baseline.count(),
            baseline_nights_present: present,
        };
        Ok(answer.finish(&summary, &figures, body).into())
    }
}

pub fn moved(metric: &'static Metric, comparison: &Comparison) -> Move {
    Move::between(
        metric,
        comparison.finding,
        [comparison.mean, comparison.baseline_mean],
        "",
    )
}

fn describe(metric: &Metric, comparison: &Comparison, loaded: &Loaded) -> reply::Finding {
    let means = Means {
        mean: rounded(metric, comparison.mean),
        baseline_mean: rounded(metric, comparison.baseline_mean),
        n_range: comparison.n_range,
        n_baseline: comparison.n_baseline,
    };
    let cells = [
        ("mean", cell(metric, comparison.mean)),
        ("baseline_mean", cell(metric, comparison.baseline_mean)),
    ];
    findings::of_metric(metric, &comparison.finding, loaded).with(&means, InTerminal::cells(cells))
}

fn baseline(answer: &mut Answer, range: Days) -> Result<Days, ArgumentError> {
    let names = ["baseline_start_date", "baseline_end_date"];
    // A baseline that begins after the range cannot end the day before it.
    let end = match parse_day(&answer.call.args, names[0], &answer.call.clock)? {
        Some((start, _)) if start >= range.first => shift(start, range.count() - 1),
        _ => shift(range.first, -1),
    };
    if end < oura_core::EARLIEST_DAY && answer.call.args.text(names[1]).is_none() {
        let first = range.first;
        return Err(ArgumentError(format!(
            "No ring has data before {first} to compare with. Give a later `start_date`."
        )));
    }
    let baseline = answer.range_between(names, Some(end), range.count())?;
    match baseline.overlap(range) {
        shared if shared.count() > 0 => Err(ArgumentError(format!(
            "The baseline ({baseline}) and the range ({range}) share {shared}. Give periods that do not overlap."
        ))),
        _ => Ok(baseline),
    }
}

pub fn in_different_seasons(a: Days, b: Days) -> bool {
    let middle = |days: Days| shift(days.first, days.count() / 2);
    let apart = days_between(middle(a), middle(b)).rem_euclid(365);
    a.count().min(b.count()) < 330 && (60..=305).contains(&apart)
}
