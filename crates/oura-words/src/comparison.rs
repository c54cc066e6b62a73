//! A range against a baseline.

use oura_analysis::{Metric, Review};
use oura_study::{ComparedMetric, ComparisonStudy, Lack};

use crate::calendar::{Calendar, period_noun};
use crate::changes::{
    BEYOND_USUAL, Move, Tense, by_how_much, how_unusual, it_or_name, lacking, largest_first, means,
    steady_line, told_moves, told_steady, totals_line,
};
use crate::lacks::{nothing_told, with_lacks};
use crate::prose::as_many_as_fit;
use crate::spoken;
use crate::told::Told;

pub fn told(study: &ComparisonStudy, calendar: Calendar) -> Told {
    let when = calendar.during(study.range);
    let baseline = study.baseline.days;
    let is_just_before = baseline == Review::previous(study.range);
    let than = if is_just_before {
        format!("the {} before", period_noun(baseline))
    } else {
        calendar.during(baseline)
    };
    let changes = Vec::from_iter(study.metrics.iter().filter_map(|each| each.change.ok()));
    let lacking = lacking(study.metrics.iter().map(|each| (each.metric, each.change)));
    if changes.is_empty() {
        return without_a_change(&study.metrics, &when).with_caveats(&study.caveats);
    }
    let moves = largest_first(changes.iter().map(|change| Move {
        change: *change,
        when: when.clone(),
    }));
    let told = match told_moves(&moves, &Tense::Was(than.clone())) {
        Some(told) => with_standing(told, &study.metrics, &moves, calendar),
        None => told_steady(&changes, &when, &than).may_say(small_but_clear(&study.metrics)),
    };
    let lead = moves.first().map(|lead| lead.change.metric);
    with_lacks(with_totals(told, &study.metrics, lead), &lacking).with_caveats(&study.caveats)
}

/// Adds how unusual the largest move is, and what did not move.
fn with_standing(told: Told, all: &[ComparedMetric], moves: &[Move], calendar: Calendar) -> Told {
    let lines = all
        .iter()
        .find(|each| each.metric == moves[0].change.metric)
        .map(|compared| standing(compared, moves.len(), calendar));
    told.may_say(lines.unwrap_or_default())
        .may_say(steady_line(&steady(all)))
}

/// The totals of what adds up, and otherwise how unusual its change is.
pub(crate) fn standing(compared: &ComparedMetric, moves: usize, calendar: Calendar) -> Vec<String> {
    match (totals_line(compared, None), compared.change) {
        (Some(totals), _) => vec![totals],
        (None, Ok(change)) => how_unusual(
            &change,
            &it_or_name(change.metric, moves),
            compared.precedent,
            compared.comparison.finding.verdict().is_clear(),
            calendar,
        ),
        (None, Err(_)) => Vec::new(),
    }
}

/// Adds the totals of a metric that does not `lead`: the only one, or a distance in the journal,
/// whose mean is only that of the days with an entry.
pub(crate) fn with_totals(told: Told, all: &[ComparedMetric], lead: Option<&Metric>) -> Told {
    let others = all
        .iter()
        .filter(|each| Some(each.metric) != lead && (all.len() == 1 || each.metric.is_supplied()));
    told.may_say(others.filter_map(|each| totals_line(each, None)).take(1))
}

pub(crate) fn steady(all: &[ComparedMetric]) -> Vec<&'static Metric> {
    let steady = all
        .iter()
        .filter(|each| each.change.is_ok_and(|change| !change.has_moved()));
    steady.map(|each| each.metric).collect()
}

/// A change under its margin that the test finds all the same, as it can over long periods.
pub(crate) fn small_but_clear(all: &[ComparedMetric]) -> Option<String> {
    let clear = all
        .iter()
        .find(|each| each.comparison.finding.verdict().is_clear() && !each.metric.adds_up())?;
    let size = by_how_much(&clear.change.ok()?);
    Some(format!(
        "your {} was {size}, which is small but {BEYOND_USUAL}",
        spoken::name(clear.metric)
    ))
}

/// For a range that has values, though there is nothing to compare them with, or none at all.
pub(crate) fn without_a_change(all: &[ComparedMetric], when: &str) -> Told {
    let alone = all
        .iter()
        .filter(|each| matches!(each.change, Err(Lack::NothingToCompare)));
    let known = Vec::from_iter(alone.filter_map(|each| Some((each.metric, each.comparison.mean?))));
    if known.is_empty() {
        return nothing_told(
            &lacking(all.iter().map(|each| (each.metric, each.change))),
            when,
        );
    }
    let (headline, _) = as_many_as_fit(&known, 3, |shown| format!("your {} {when}", means(shown)));
    Told::new([headline]).must_say(["there is no data to compare that with".to_owned()])
}
