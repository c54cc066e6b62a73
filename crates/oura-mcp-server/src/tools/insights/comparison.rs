//! `compare_periods`: a range against a baseline.

use oura_analysis::metric::{
    ACTIVITY_SCORE, HRV, LOWEST_HR, READINESS_SCORE, SLEEP_SCORE, STEPS, STRESS_HIGH, TOTAL_SLEEP,
};
use oura_analysis::{Comparison, Days, Finding, Metric, days_between, shift, side_by_side};
use serde_json::Value;

use super::answer::Answer;
use super::findings::{self, rounded};
use super::load::Plan;
use super::wording::counted;
use super::{arguments, caveats};
use crate::call::Call;
use crate::reply::Reply;
use crate::request::{ArgumentError, parse_day};
use crate::tools::ToolError;

static DEFAULT: [&Metric; 8] =
    [&SLEEP_SCORE, &READINESS_SCORE, &ACTIVITY_SCORE, &HRV, &LOWEST_HR, &TOTAL_SLEEP, &STEPS, &STRESS_HIGH];

pub(super) async fn compare(call: &Call) -> Result<Reply, ToolError> {
    let mut answer = Answer::new(call);
    let metrics = arguments::metrics(&call.args, &DEFAULT)?;
    answer.metrics_arg(&metrics);
    let range = answer.range(14)?;
    let baseline = baseline(&mut answer, range)?;
    let (read, both) = (Comparison::reads(range, baseline), range.hull(baseline));
    let loaded = Plan::default().metrics(&metrics, read).circumstances(&metrics, both).load(call).await?;
    loaded.require_any(&metrics)?;

    caveats::coverage(&mut answer, &loaded, &metrics, range);
    answer.field("baseline_nights_asked", baseline.count());
    let present = caveats::present(&loaded, &metrics, baseline).len();
    answer.field("baseline_nights_present", present);
    if (present as i64) < baseline.count() && metrics.iter().any(|metric| metric.is_daily()) {
        answer.note(format!("The baseline has data on {present} of {}.", counted(baseline.count() as usize, "day")));
    }
    let equipment = caveats::equipment(&mut answer, &loaded, &metrics, both);
    caveats::travel(&mut answer, &loaded, &[range, baseline]);
    let compare = |metric: &&Metric| Comparison::new(&loaded.series(metric, read), range, baseline);
    let mut comparisons: Vec<Comparison> = side_by_side(&metrics, compare);
    findings::judge(&mut answer, comparisons.iter_mut().map(|comparison| &mut comparison.finding));
    let differs = comparisons.iter().any(|each| each.finding.verdict().is_clear());
    if differs && !equipment.is_empty() {
        answer.qualify("The ring or its algorithm changed in that time, which may account for it.");
    }
    if differs && in_different_seasons(range, baseline) {
        answer.note("The two periods fall in different seasons, which may account for a difference.");
    }

    let describe = |(metric, comparison): (&&Metric, &Comparison)| {
        let mut finding = findings::of_metric(metric, &comparison.finding, &loaded);
        finding["mean"] = rounded(metric, comparison.mean);
        finding["baseline_mean"] = rounded(metric, comparison.baseline_mean);
        finding["n_range"] = comparison.n_range.into();
        finding["n_baseline"] = comparison.n_baseline.into();
        finding
    };
    answer.field("findings", metrics.iter().zip(&comparisons).map(describe).collect::<Value>());
    let all: Vec<(&Metric, Finding)> = metrics.into_iter().zip(comparisons.iter().map(|each| each.finding)).collect();
    let told = findings::differences(&all).map(|told| format!("for {range}, against {baseline}, {told}"));
    Ok(answer.finish(&findings::summary(told.unwrap_or_default(), &all, &loaded)))
}

fn baseline(answer: &mut Answer, range: Days) -> Result<Days, ArgumentError> {
    let names = ["baseline_start_date", "baseline_end_date"];
    // A baseline that begins after the range cannot end the day before it.
    let end = match parse_day(&answer.call.args, names[0], &answer.call.clock)? {
        Some((start, _)) if start >= range.first => shift(start, range.count() - 1),
        _ => shift(range.first, -1),
    };
    if end < oura_api::EARLIEST_DAY && answer.call.args.text(names[1]).is_none() {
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

fn in_different_seasons(a: Days, b: Days) -> bool {
    let middle = |days: Days| shift(days.first, days.count() / 2);
    let apart = days_between(middle(a), middle(b)).rem_euclid(365);
    a.count().min(b.count()) < 330 && (60..=305).contains(&apart)
}
