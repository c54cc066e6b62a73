//! The dose and the lag: the breakdowns of `analyze_effect`, as estimates side by side.

use oura_analysis::{Around, Dose, Lags, Metric, Predictor};
use oura_chart::{Body, Breakdown, BreakdownPanel, Part};
use oura_core::phrases::counted;
use oura_study::{
    AroundQuestion, AroundStudy, DoseQuestion, DoseStudy, EffectStudy, LagQuestion, LagStudy,
    Loaded, Outcome,
};
use oura_words::Calendar;
use oura_words::charts::{self, ChartWords};
use oura_words::dose::{band, short_amount, verdict};
use oura_words::lags::how_long;
use oura_words::measures::{level, noun, signed, signed_interval, typeset};
use oura_words::prose::capital;

use super::Figure;
use super::effect::{own_words, read_with};
use crate::insights::request::Request;
use crate::request::ArgumentError;

pub(super) fn read_dose(request: &mut Request) -> Result<DoseQuestion, ArgumentError> {
    read_with(request, &DoseQuestion::default_metrics()).map(DoseQuestion::new)
}

pub(super) fn read_lags(request: &mut Request) -> Result<LagQuestion, ArgumentError> {
    read_with(request, &LagQuestion::default_metrics()).map(LagQuestion::new)
}

pub(super) fn read_around(request: &mut Request) -> Result<AroundQuestion, ArgumentError> {
    read_with(request, &AroundQuestion::default_metrics()).map(AroundQuestion::new)
}

pub(super) fn around(study: &AroundStudy, _: &Loaded, calendar: Calendar) -> Figure {
    let panels = Vec::from_iter(
        study
            .each()
            .map(|(outcome, around)| days_around(outcome, around)),
    );
    let details = panels
        .iter()
        .filter(|panel| !panel.parts.is_empty())
        .map(|panel| {
            let unusual = Vec::from_iter(
                panel
                    .parts
                    .iter()
                    .filter(|part| part.is_filled)
                    .map(|part| part.readout.replace('\n', ", ")),
            );
            format!(
                "{}. {}.",
                capital(panel.metric.label),
                [vec![panel.remark.clone()], unusual].concat().join(". ")
            )
        });
    of_panels(
        &study.effect,
        charts::of_around(study, details.collect(), calendar),
        panels,
    )
}

fn days_around(outcome: &Outcome, around: &Around) -> BreakdownPanel {
    let metric = outcome.metric;
    let Some(usual) = around
        .usual
        .filter(|_| around.days.iter().any(|day| day.n > 0))
    else {
        return BreakdownPanel::new(metric, String::new(), Vec::new());
    };
    let parts = around.days.iter().map(|day| {
        let mean = day
            .mean
            .map_or("no data".to_owned(), |mean| level(metric, mean));
        Part {
            value: day.departure().map(|size| (size * 100.0).round() / 100.0),
            readout: format!(
                "{}\n{mean}",
                capital(&oura_words::around::when(metric, day.offset))
            ),
            label: typeset(&day.offset.to_string()),
            is_filled: outcome.margin.is_some_and(|margin| day.stands_out(margin)),
            ..Part::default()
        }
    });
    BreakdownPanel::new(
        metric,
        format!("Usually {}", level(metric, usual)),
        parts.collect(),
    )
}

pub(super) fn dose(study: &DoseStudy, _: &Loaded, _: Calendar) -> Figure {
    let factor = &study.effect.effects.factor;
    let panels = Vec::from_iter(study.each().map(|(outcome, dose)| match dose {
        Some(dose) => BreakdownPanel::new(
            outcome.metric,
            capital(&verdict(factor, outcome.metric, dose)),
            bins(factor, outcome.metric, dose),
        ),
        None => BreakdownPanel::new(outcome.metric, String::new(), Vec::new()),
    }));
    of_panels(
        &study.effect,
        charts::of_dose(study, details(&panels)),
        panels,
    )
}

pub(super) fn lags(study: &LagStudy, _: &Loaded, _: Calendar) -> Figure {
    let panels = Vec::from_iter(study.each().map(|(outcome, lags)| nights(outcome, lags)));
    of_panels(
        &study.effect,
        charts::of_lags(study, details(&panels)),
        panels,
    )
}

fn of_panels(study: &EffectStudy, words: ChartWords, panels: Vec<BreakdownPanel>) -> Figure {
    let is_empty = panels.iter().all(|panel| panel.parts.is_empty());
    let body = if is_empty {
        Body::Blank("No breakdown, for lack of data")
    } else {
        Body::Breakdown(Breakdown::new(panels))
    };
    Figure {
        words,
        body,
        days: study.range,
        names: own_words(&study.effects),
    }
}

/// "HRV. Night 1: −10 ms (−12 to −8 ms). Night 2: ..."
fn details(panels: &[BreakdownPanel]) -> Vec<String> {
    let lines = panels
        .iter()
        .filter(|panel| !panel.parts.is_empty())
        .map(|panel| {
            let parts = Vec::from_iter(
                panel
                    .parts
                    .iter()
                    .map(|part| part.readout.replace('\n', ", ")),
            );
            format!("{}. {}.", capital(panel.metric.label), parts.join(". "))
        });
    lines.collect()
}

fn bins(factor: &Predictor, metric: &Metric, dose: &Dose) -> Vec<Part> {
    let mut parts = Vec::new();
    for (place, bin) in dose.bins.iter().enumerate() {
        let nights = counted(bin.n, noun(metric));
        let size = bin.estimate.map(|estimate| {
            format!(
                "\n{} ({})",
                signed(metric, estimate.value),
                signed_interval(metric, &estimate)
            )
        });
        let readout = format!(
            "{}: {nights}\nmean {}{}",
            capital(&band(factor, dose, place..=place)),
            level(metric, bin.mean),
            size.unwrap_or_default()
        );
        let mut part = Part::new(bin.estimate, readout);
        part.count = nights;
        part.is_shaded =
            DoseStudy::best_bins(metric, dose).is_some_and(|best| best.contains(&place));
        part.is_filled = dose.best.is_some();
        let from = short_amount(factor, bin.from);
        let is_last = place + 1 == dose.bins.len();
        if dose.is_count || bin.estimate.is_none() {
            part.label = match (bin.from == bin.to, is_last) {
                (true, _) => from,
                (false, true) => from + "+",
                (false, false) => format!("{from} to {}", short_amount(factor, bin.to)),
            };
        } else if !is_last {
            part.upper_edge = short_amount(factor, bin.to);
        }
        parts.push(part);
    }
    parts
}

fn nights(outcome: &Outcome, lags: &Lags) -> BreakdownPanel {
    let metric = outcome.metric;
    let mut parts = Vec::new();
    for (place, night) in lags.nights.iter().enumerate() {
        let Ok(estimate) = night.estimate else {
            continue;
        };
        let label = format!("{} {}", capital(noun(metric)), place + 1);
        let sureness = oura_words::grades::label(metric, &outcome.grading(*night));
        let readout = format!(
            "{label}: {} ({})\n{sureness}",
            signed(metric, estimate.value),
            signed_interval(metric, &estimate)
        );
        let mut part = Part::new(Some(estimate), readout);
        part.label = label;
        part.is_filled = night.verdict().is_clear();
        parts.push(part);
    }
    let remark = if parts.is_empty() {
        String::new()
    } else {
        capital(&how_long(metric, lags))
    };
    BreakdownPanel::new(metric, remark, parts)
}
