//! The dose and the lag: the breakdowns of `analyze_effect`, as estimates side by side.

use oura_analysis::{Bin, Dose, Finding, Lags, Metric};
use oura_chart::{Body, Breakdown, BreakdownPanel, Part};
use oura_core::phrases::counted;
use oura_source::compute::Job;

use super::effect::require_factor;
use super::{ChartQuestion, Figure, MOST_METRICS, words};
use crate::ToolError;
use crate::insights::answer::Answer;
use crate::insights::effect::dose::{self, DoseQuestion, DoseStudy};
use crate::insights::effect::lags::{self, LagQuestion};
use crate::insights::load::{Loaded, Plan};
use crate::insights::question::Question;
use crate::insights::{factors, findings};
use crate::request::ArgumentError;
use crate::text::wording::{capital, level, noun, signed, signed_interval};

const TOO_FEW: Body = Body::Blank("No breakdown, for lack of data");

/// "HRV. Night 1: −10 ms (−12 to −8 ms). Night 2: ..."
fn caption(panel: &BreakdownPanel) -> Option<String> {
    let parts = Vec::from_iter(
        panel
            .parts
            .iter()
            .map(|part| part.readout.replace('\n', ", ")),
    );
    (!parts.is_empty()).then(|| format!("{}. {}.", capital(panel.metric.label), parts.join(". ")))
}

pub(super) struct DoseChart(DoseQuestion);

impl ChartQuestion for DoseChart {
    fn read(answer: &mut Answer) -> Result<Self, ArgumentError> {
        require_factor(&answer.call)?;
        let metrics = super::metrics(&answer.call, &dose::DEFAULT, 1..=MOST_METRICS, "`metrics`")?;
        DoseQuestion::new(answer, metrics).map(Self)
    }

    fn plan(&self) -> Plan {
        self.0.plan()
    }

    fn figure(self, answer: &mut Answer, loaded: &Loaded, job: &Job) -> Result<Figure, ToolError> {
        let found = self.0.study(answer, loaded, job)?;
        found.study.explain_factor(answer);
        let (title, names) = (format!("By {}", found.measure()), found.study.names());
        let Some(reference) = found.reference() else {
            return Ok(Figure {
                names,
                ..Figure::blank(title, TOO_FEW, found.summary())
            });
        };
        let panel = |(metric, _, dose): (_, _, &Result<Dose, _>)| match dose {
            Ok(dose) => BreakdownPanel::new(
                metric,
                capital(&found.verdict(metric, dose)),
                bins(&found, metric, dose),
            ),
            Err(_) => BreakdownPanel::new(metric, String::new(), Vec::new()),
        };
        let panels = Vec::from_iter(found.each().map(panel));
        let figures = [found.summary()]
            .into_iter()
            .chain(panels.iter().filter_map(caption))
            .collect();
        let is_shaded = panels
            .iter()
            .flat_map(|panel| &panel.parts)
            .any(|part| part.is_shaded);
        let shading = "The shaded bands are as good as the best one, as far as the data can tell.";
        let is_hollow = panels
            .iter()
            .flat_map(|panel| &panel.parts)
            .any(|part| !part.is_filled);
        let keys = [
            (is_shaded, shading),
            (is_hollow, "Hollow dots may differ only by chance."),
        ];
        let method = found.study.method(&words(
            keys.into_iter()
                .filter(|(applies, _)| *applies)
                .map(|(_, key)| key.to_owned()),
        ));
        let finding = format!("Each band against {reference}, allowing for weekdays and drift.");
        let footnote = found.study.effects.adjustment();
        Ok(Figure {
            title,
            finding,
            body: Body::Breakdown(Breakdown::new(panels)),
            method,
            footnote,
            figures,
            names,
        })
    }
}

fn bins(found: &DoseStudy, metric: &Metric, dose: &Dose) -> Vec<Part> {
    let part = |(place, bin): (usize, &Bin)| {
        let (band, nights) = (
            found.band(dose, place..=place),
            counted(bin.n, noun(metric)),
        );
        let size = bin.estimate.map(|estimate| {
            format!(
                "\n{} ({})",
                signed(metric, estimate.value),
                signed_interval(metric, &estimate)
            )
        });
        let readout = format!(
            "{}: {nights}\nmean {}{}",
            capital(&band),
            level(metric, bin.mean),
            size.unwrap_or_default()
        );
        let mut part = Part::new(bin.estimate, readout);
        part.count = nights;
        part.is_shaded = found.is_best(metric, dose, place) == Some(true);
        part.is_filled = dose.best.is_some();
        let (from, is_last) = (found.short_level(bin.from), place + 1 == dose.bins.len());
        if dose.is_count || bin.estimate.is_none() {
            part.label = match (bin.from == bin.to, is_last) {
                (true, _) => from,
                (false, true) => from + "+",
                (false, false) => format!("{from} to {}", found.short_level(bin.to)),
            };
        } else if !is_last {
            part.upper_edge = found.short_level(bin.to);
        }
        part
    };
    dose.bins.iter().enumerate().map(part).collect()
}

pub(super) struct LagChart(LagQuestion);

impl ChartQuestion for LagChart {
    fn read(answer: &mut Answer) -> Result<Self, ArgumentError> {
        require_factor(&answer.call)?;
        let metrics = super::metrics(&answer.call, &lags::DEFAULT, 1..=MOST_METRICS, "`metrics`")?;
        LagQuestion::new(answer, metrics).map(Self)
    }

    fn plan(&self) -> Plan {
        self.0.plan()
    }

    fn figure(self, answer: &mut Answer, loaded: &Loaded, job: &Job) -> Result<Figure, ToolError> {
        let found = self.0.study(answer, loaded, job)?;
        let study = &found.study;
        study.explain_factor(answer);
        let (title, names) = (
            format!(
                "How long it lasts: {}",
                factors::subject(&study.effects.factor)
            ),
            study.names(),
        );
        let panels = Vec::from_iter(found.each().map(|(metric, _, lags)| nights(metric, lags)));
        if panels.iter().all(|panel| panel.parts.is_empty()) {
            return Ok(Figure {
                names,
                ..Figure::blank(title, TOO_FEW, found.summary())
            });
        }
        let figures = [found.summary()]
            .into_iter()
            .chain(panels.iter().filter_map(caption))
            .collect();
        let finding = format!(
            "The change {}, on each of three nights.",
            factors::circumstance(&study.effects.factor)
        );
        let method = study.method("The three are fitted together. A hollow dot may be chance.");
        let footnote = found.study.effects.adjustment();
        Ok(Figure {
            title,
            finding,
            body: Body::Breakdown(Breakdown::new(panels)),
            method,
            footnote,
            figures,
            names,
        })
    }
}

fn nights(metric: &'static Metric, lags: &Lags) -> BreakdownPanel {
    let part = |(place, night): (usize, &Finding)| {
        let (estimate, label) = (
            night.estimate.ok()?,
            format!("{} {}", capital(noun(metric)), place + 1),
        );
        let (size, interval) = (
            signed(metric, estimate.value),
            signed_interval(metric, &estimate),
        );
        let mut part = Part::new(
            Some(estimate),
            format!(
                "{label}: {size} ({interval})\n{}",
                findings::certainty(night)
            ),
        );
        (part.label, part.is_filled) = (label, night.verdict().is_clear());
        Some(part)
    };
    let parts = Vec::from_iter(lags.nights.iter().enumerate().filter_map(part));
    let remark = if parts.is_empty() {
        String::new()
    } else {
        capital(&lags::how_long(metric, lags))
    };
    BreakdownPanel::new(metric, remark, parts)
}
