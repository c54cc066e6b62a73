//! A finding as fields and in words, the same in every analysis.

use oura_analysis::{Finding, Metric, Shortfall, Verdict, Wanted};
use serde_json::Value;

use super::answer::Answer;
use super::load::Loaded;
use crate::reply::{self, number};
use crate::text::wording::{
    amount, change, counted, interval, level, listed, noun, sentence, sentences, signed_interval, some_of,
};

/// A value or a mean of `metric`.
pub fn rounded(metric: &Metric, value: Option<f64>) -> Value {
    value.map(|value| number(value, metric.places + 1)).into()
}

/// `places` is the fewest decimals. There are more where the interval is narrower than they can show.
pub fn describe(metric: &'static str, unit: &'static str, places: i32, finding: &Finding) -> reply::Finding {
    let mut described =
        reply::Finding { metric, unit, verdict: finding.verdict().name(), n: finding.n, ..reply::Finding::default() };
    match finding.estimate {
        Ok(estimate) => {
            let [low, high] = estimate.interval;
            let places = places.max(1 - ((high - low) / 2.0).log10().floor().max(-3.0) as i32);
            // An interval that misses 0 must not be rounded onto it.
            let hides_side = low * high > 0.0 && number(low.abs().min(high.abs()), places) == 0;
            let places = places + 2 * i32::from(hides_side);
            described.estimate = number(estimate.value, places);
            described.interval = Some([number(low, places), number(high, places)]);
            if finding.verdict() == Verdict::WithinNoise {
                described.detectable = Some(number(estimate.detectable(), places));
            }
        }
        Err(Shortfall::Few { more, .. }) => described.more_nights_needed = Some(more),
        Err(_) => {}
    }
    described
}

pub fn of_metric(metric: &Metric, finding: &Finding, loaded: &Loaded) -> reply::Finding {
    let mut described = describe(metric.name, metric.unit, metric.places, finding);
    described.reason = reason(metric, finding, loaded).map(|reason| sentence(&reason));
    if !loaded.has(metric) {
        described.more_nights_needed = None;
    }
    described
}

/// Why there is no estimate, and what would be enough.
pub fn reason(metric: &Metric, finding: &Finding, loaded: &Loaded) -> Option<String> {
    Some(match finding.estimate.err()? {
        _ if !loaded.has(metric) => "its data could not be read".to_owned(),
        Shortfall::Few { of, more } => wanted(of, more, noun(metric)),
        Shortfall::Constant(value) => {
            format!("every value is {}, so there is no change to measure", level(metric, value))
        }
        Shortfall::NoValue => "that night has no value".to_owned(),
    })
}

pub fn wanted(of: Wanted, more: usize, noun: &str) -> String {
    let kind = match of {
        Wanted::Any => "with data",
        Wanted::InRange => "with data in the range",
        Wanted::InBaseline => "with data in the baseline",
        Wanted::WithFactor => "with the factor",
        Wanted::WithoutFactor => "without the factor",
        Wanted::UnusualFactor => "on which the factor is not at its usual value",
        Wanted::OffWeekday => "on which the factor breaks its weekly pattern, to tell it from the weekday",
        Wanted::Free => "before a free day",
        Wanted::Work => "before a workday",
    };
    format!("it takes at least {} {kind}", counted(more, &format!("more {noun}")))
}

/// One difference for a reader who sees no fields: "3.2 ms lower (95% interval 1.1 to 5.3)".
pub fn in_words(metric: &Metric, finding: &Finding, loaded: &Loaded) -> String {
    match finding.estimate {
        Ok(estimate) if finding.verdict().is_clear() => {
            format!("{} {}", change(metric, estimate.value), interval(metric, &estimate))
        }
        Ok(estimate) if estimate.is_clear_alone() => {
            format!("not clear, given how many were tested (95% interval {})", signed_interval(metric, &estimate))
        }
        Ok(estimate) => format!("no clear difference (95% interval {})", signed_interval(metric, &estimate)),
        Err(_) => format!("cannot tell: {}", reason(metric, finding, loaded).unwrap_or_default()),
    }
}

/// For the `shown` findings of `tested` that were judged together.
pub fn explain_verdicts(answer: &mut Answer, shown: impl Iterator<Item = Finding>, tested: usize) {
    let unclear: Vec<Finding> = shown.filter(|finding| finding.verdict() == Verdict::WithinNoise).collect();
    if unclear.iter().any(|finding| finding.estimate.is_ok_and(|estimate| estimate.is_clear_alone())) {
        answer.note(format!(
            "Verdicts allow for the {tested} things tested and intervals do not, so an interval can miss 0 and still be \
             within_noise."
        ));
    }
    if !unclear.is_empty() {
        answer.note("within_noise does not mean none: a change smaller than `detectable` is easily missed.");
    }
}

/// "HRV was 3 ms lower and total sleep 20 min longer, with no clear difference in ..."; nothing without any estimate.
pub fn differences(findings: &[(&Metric, Finding)]) -> Option<String> {
    let clear = findings.iter().filter(|(_, finding)| finding.verdict().is_clear());
    let clear: Vec<_> = clear.filter_map(|(metric, finding)| Some((*metric, finding.estimate.ok()?))).collect();
    let said = clear.iter().enumerate().map(|(index, (metric, estimate))| {
        let size = match clear.len() {
            1 => format!("{} {}", change(metric, estimate.value), interval(metric, estimate)),
            _ => change(metric, estimate.value),
        };
        format!("{}{} {size}", metric.label, if index == 0 { " was" } else { "" })
    });
    match (some_of(said, 6), labels(findings, Verdict::WithinNoise)) {
        (said, Some(rest)) if said.is_empty() => {
            Some(format!("there was no clear difference in {rest}{}", missable(findings, "")))
        }
        (said, Some(rest)) => Some(format!("{said}, with no clear difference in {rest}")),
        (said, None) => Some(said).filter(|said| !said.is_empty()),
    }
}

/// For a single metric without a clear finding, how much could have gone unseen.
pub fn missable(findings: &[(&Metric, Finding)], per: &str) -> String {
    match findings {
        [(metric, Finding { estimate: Ok(estimate), .. })] => {
            format!(", though one under {}{per} could be missed", amount(metric, estimate.detectable()))
        }
        _ => String::new(),
    }
}

/// The metrics with that verdict, as "a, b or c".
pub fn labels(findings: &[(&Metric, Finding)], verdict: Verdict) -> Option<String> {
    let chosen = findings.iter().filter(|(_, finding)| finding.verdict() == verdict);
    let labels: Vec<&str> = chosen.map(|(metric, _)| metric.label).collect();
    match labels.len() {
        0 => None,
        1..=4 => Some(listed(labels, "or")),
        all if all == findings.len() => Some(format!("any of the {all} metrics")),
        many => Some(format!("{many} of the {} metrics", findings.len())),
    }
}

/// `told`, which may be empty, followed by a sentence on the metrics that have no estimate.
pub fn summary(told: String, findings: &[(&Metric, Finding)], loaded: &Loaded) -> String {
    let mut reasons: Vec<String> =
        findings.iter().filter_map(|(metric, finding)| reason(metric, finding, loaded)).collect();
    reasons.dedup();
    let untold = labels(findings, Verdict::CannotTell).map(|labels| match &reasons[..] {
        [only] => format!("nothing can be told about {labels}: {only}"),
        _ => format!("nothing can be told about {labels}; each finding says why"),
    });
    sentences([told, untold.unwrap_or_default()])
}
