//! Bins in words. A range is called the best only against bins that it clearly beats.

use std::ops::RangeInclusive;

use oura_analysis::metric::Better;
use oura_analysis::{Adjusted, Bin, Dose, Metric, Predictor, Shape, Timing};
use oura_core::phrases::listed;

use super::{DoseStudy, has_a_best};
use crate::insights::{factors, findings};
use crate::text::wording::{are_opposed, between, change, level, sentences};

pub(super) const TOO_FEW_AMOUNTS: &str =
    "there are too few different amounts to compare: it takes three, with 8 nights each";

impl DoseStudy<'_> {
    pub fn summary(&self) -> String {
        if self.doses.iter().all(Result::is_err) {
            let has_effect = self
                .each()
                .any(|(_, adjusted, _)| adjusted.effect.finding.estimate.is_ok());
            let why = if has_effect {
                TOO_FEW_AMOUNTS
            } else {
                "so nothing can be told of the amount"
            };
            return format!("{} {}", self.study.summary(), sentences([why.to_owned()]));
        }
        let told = |(metric, adjusted, dose): (_, &Adjusted, &Result<Dose, _>)| match dose {
            Ok(dose) => self.in_words(metric, adjusted, dose),
            Err(_) => {
                let reason = findings::reason(metric, &adjusted.effect.finding, self.study.loaded);
                format!(
                    "nothing can be told about {}: {}",
                    metric.label,
                    reason.as_deref().unwrap_or(TOO_FEW_AMOUNTS)
                )
            }
        };
        self.study.with_adjustment(sentences(self.each().map(told)))
    }

    /// What the bins' estimates are set against.
    pub fn reference(&self) -> Option<&'static str> {
        let dose = self.doses.iter().flatten().next()?;
        Some(if dose.bins[0].estimate.is_none() {
            "the nights with none"
        } else {
            "the mean of all nights"
        })
    }

    /// "bedtime", "step count the day before"
    pub fn measure(&self) -> String {
        match &self.study.effects.factor {
            Predictor::Metric(metric) if metric.timing == Timing::Day => {
                format!("{} the day before", metric.label)
            }
            Predictor::Metric(metric) => metric.label.to_owned(),
            tags => format!("the number of {} tags", factors::subject(tags)),
        }
    }

    fn level(&self, amount: f64) -> String {
        if let Predictor::Metric(metric) = self.study.effects.factor {
            level(metric, amount)
        } else {
            amount.to_string()
        }
    }

    /// For an axis.
    pub fn short_level(&self, amount: f64) -> String {
        self.level(amount)
            .replace(" h ", "h")
            .replace(" min", if amount < 100.0 { "\u{a0}min" } else { "" })
    }

    fn is_clock(&self) -> bool {
        matches!(self.study.effects.factor, Predictor::Metric(metric) if metric.is_clock())
    }

    /// "before 23:15", "from 7000 to 9000", "at 3 or more"
    pub fn band(&self, dose: &Dose, bins: RangeInclusive<usize>) -> String {
        let (first, last) = (dose.bins[*bins.start()], dose.bins[*bins.end()]);
        let (from, to) = (self.level(first.from), self.level(last.to));
        match (*bins.start() == 0, *bins.end() + 1 == dose.bins.len()) {
            _ if first.from == last.to => format!("at {from}"),
            (true, _) if self.is_clock() => format!("before {to}"),
            (true, _) if !dose.is_count => format!("under {to}"),
            (false, true) if self.is_clock() => format!("from {from} on"),
            (false, true) => format!("at {from} or more"),
            _ => format!("from {from} to {to}"),
        }
    }

    /// "best before 23:30, and worse after"
    pub fn verdict(&self, metric: &Metric, dose: &Dose) -> String {
        let Some(best) = dose.best.clone() else {
            return "no band stands out from usual drift".to_owned();
        };
        let [most, less] = if has_a_best(metric) {
            ["best", "worse"]
        } else {
            ["highest", "lower"]
        };
        let beyond = match (dose.shape, self.is_clock()) {
            (Shape::Optimum, _) => "at both ends",
            (Shape::BestAtLowEnd, true) => "after",
            (Shape::BestAtLowEnd, false) => "above",
            (_, true) => "before",
            (_, false) => "below",
        };
        format!("{most} {}, and {less} {beyond}", self.band(dose, best))
    }

    fn in_words(&self, metric: &Metric, adjusted: &Adjusted, dose: &Dose) -> String {
        let (label, measure) = (metric.label, self.measure());
        let Some(best) = dose.best.clone() else {
            return self.without_a_difference(metric, adjusted, dose);
        };
        let inside = &dose.bins[best.clone()];
        let (usual, usual_estimate) =
            (weighted(inside, |bin| bin.mean), weighted(inside, estimate));
        let sign = if metric.better == Better::Lower {
            -1.0
        } else {
            1.0
        };
        let outside = (0..dose.bins.len()).filter(|place| !best.contains(place));
        let worst = outside.min_by(|a, b| {
            (sign * estimate(&dose.bins[*a])).total_cmp(&(sign * estimate(&dose.bins[*b])))
        });
        let compared = if dose.shape == Shape::Optimum {
            vec![0, dose.bins.len() - 1]
        } else {
            Vec::from_iter(worst)
        };
        let other = |place: usize| {
            let (bin, band) = (&dose.bins[place], self.band(dose, place..=place));
            let gap = estimate(bin) - usual_estimate;
            let but = if are_opposed(metric, gap, bin.mean - usual) {
                "but "
            } else {
                ""
            };
            let is_far = (gap - (bin.mean - usual)).abs() > gap.abs() / 4.0;
            let why = if is_far {
                ", other things being equal"
            } else {
                ""
            };
            format!(
                "{} {band} ({but}an estimated {} there{why})",
                level(metric, bin.mean),
                change(metric, gap)
            )
        };
        let others = listed(compared.into_iter().map(other), "and");
        let is_linked = self.study.effects.factor.is_linked_to(metric);
        let linked = if is_linked {
            ". The two are linked by construction"
        } else {
            ""
        };
        let further = match (dose.shape == Shape::BestAtLowEnd, self.is_clock()) {
            (true, true) => "earlier",
            (true, false) => "less",
            (false, true) => "later",
            (false, false) => "more",
        };
        let flat = match dose.shape != Shape::Optimum && inside.len() > 1 && has_a_best(metric) {
            true if dose.is_level => format!(", with no sign that {further} still is better"),
            true => format!("; within that range, {further} may be better still"),
            false => String::new(),
        };
        format!(
            "with {measure} {}, {label} averaged {}, against {others}. So it was {}{flat}{linked}",
            self.band(dose, best),
            level(metric, usual),
            self.verdict(metric, dose)
        )
    }

    fn without_a_difference(&self, metric: &Metric, adjusted: &Adjusted, dose: &Dose) -> String {
        let means = || dose.bins.iter().map(|bin| bin.mean);
        let span = between(
            metric,
            [
                means().fold(f64::MAX, f64::min),
                means().fold(f64::MIN, f64::max),
            ],
        );
        let finding = adjusted.effect.finding;
        let overall = match finding.estimate {
            Ok(estimate) if finding.verdict().is_clear() => {
                let (size, circumstance) = (
                    change(metric, estimate.value),
                    factors::circumstance(&self.study.effects.factor),
                );
                format!(", though overall it was {size} {circumstance}")
            }
            _ => String::new(),
        };
        format!(
            "{} averaged {span} across {} bands of {}, and no band stood out from usual drift{overall}",
            metric.label,
            dose.bins.len(),
            self.measure()
        )
    }
}

fn estimate(bin: &Bin) -> f64 {
    bin.estimate.map_or(0.0, |estimate| estimate.value)
}

fn weighted(bins: &[Bin], of: fn(&Bin) -> f64) -> f64 {
    bins.iter().map(|bin| bin.n as f64 * of(bin)).sum::<f64>()
        / bins.iter().map(|bin| bin.n as f64).sum::<f64>()
}
