//! A finding as fields and in words, the same in every analysis.

use oura_analysis::{Finding, LEAST_EVENTS, Metric, Shortfall, Verdict, Wanted};
use oura_core::phrases::counted;
use serde_json::Value;

use super::answer::Answer;
use super::load::Loaded;
use crate::reply::{self, number};
use crate::text::wording::{change, interval, level, noun, sentence, signed, signed_interval};

/// A value or a mean of `metric`.
pub fn rounded(metric: &Metric, value: Option<f64>) -> Value {
    value.map(|value| number(value, metric.places + 1)).into()
}

/// `places` is the fewest decimals. There are more where the interval is narrower than they can
/// show.
pub fn describe(
    metric: &'static str,
    unit: &'static str,
    places: i32,
    finding: &Finding,
) -> reply::Finding {
    let mut described = reply::Finding {
        metric,
        unit,
        verdict: finding.verdict().name(),
        n: finding.n,
        ..reply::Finding::default()
    };
    described.borderline = finding.is_borderline();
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
    let mut described = describe(
        metric.name,
        metric.unit_of_a_change(),
        metric.places,
        finding,
    );
    described.reason = reason(metric, finding, loaded).map(|reason| sentence(&reason));
    described.is_of_clock = metric.is_clock();
    if !loaded.has(metric) {
        described.more_nights_needed = None;
    }
    described
}

/// A second estimate within a finding.
pub fn secondary(metric: &Metric, finding: &Finding) -> reply::Estimate {
    let reply::Finding {
        estimate,
        interval,
        verdict,
        ..
    } = describe(metric.name, metric.unit, metric.places, finding);
    reply::Estimate {
        estimate,
        interval,
        verdict,
    }
}

/// The same for a line in a terminal: "−3.2 ms (−5.3 to −1.1 ms), down".
pub fn secondary_remark(metric: &Metric, finding: &Finding) -> Option<String> {
    let estimate = finding.estimate.ok()?;
    Some(format!(
        "{} ({}), {}",
        signed(metric, estimate.value),
        signed_interval(metric, &estimate),
        finding.verdict().name()
    ))
}

/// Why there is no estimate, and what would be enough.
pub fn reason(metric: &Metric, finding: &Finding, loaded: &Loaded) -> Option<String> {
    Some(match finding.estimate.err()? {
        _ if let Some(lack) = loaded.lack(metric.needs()) => lack.to_owned(),
        Shortfall::Few { .. } if loaded.found_none_of(metric) => none_recorded(metric).to_owned(),
        Shortfall::Few { of, more } => wanted(of, more, noun(metric)),
        Shortfall::Constant(value) if metric.is_event() => format!(
            "a yes or no is tested only with {LEAST_EVENTS} days of each, and too few of these were a {}",
            if value > 0.0 { "no" } else { "yes" }
        ),
        Shortfall::Constant(value) => {
            format!(
                "every value is {}, so there is no change to measure",
                level(metric, value)
            )
        }
        Shortfall::NoValue => "that night has no value".to_owned(),
    })
}

/// Why a metric that could be read has no value at all.
pub fn none_recorded(metric: &Metric) -> &'static str {
    if metric.is_supplied() {
        "the journal has no entry for these days"
    } else if metric.needs_series() {
        "the data has no stages or pulse through these nights"
    } else {
        "the data has no value for these days"
    }
}

pub fn wanted(of: Wanted, more: usize, noun: &str) -> String {
    let kind = match of {
        Wanted::Any => "with data",
        Wanted::InRange => "with data in the range",
        Wanted::InBaseline => "with data in the baseline",
        Wanted::WithFactor => "with the factor",
        Wanted::WithoutFactor => "without the factor",
        Wanted::UnusualFactor => "on which the factor is not at its usual value",
        Wanted::OffWeekday => {
            "on which the factor breaks its weekly pattern, to tell it from the weekday"
        }
        Wanted::Free => "before a free day",
        Wanted::Work => "before a workday",
    };
    format!(
        "it takes at least {} {kind}",
        counted(more, &format!("more {noun}"))
    )
}

/// How sure a finding is, in a few words.
pub fn certainty(finding: &Finding) -> &'static str {
    match finding.verdict() {
        Verdict::Up | Verdict::Down => "more than usual drift",
        Verdict::WithinNoise if finding.is_borderline() => "borderline",
        Verdict::WithinNoise => "may be drift",
        Verdict::CannotTell => "too few days to test",
    }
}

/// One difference for a reader who sees no fields: "3.2 ms lower (95% interval 1.1 to 5.3)".
pub fn in_words(metric: &Metric, finding: &Finding, loaded: &Loaded) -> String {
    let Ok(estimate) = finding.estimate else {
        return format!(
            "cannot tell: {}",
            reason(metric, finding, loaded).unwrap_or_default()
        );
    };
    let (size, interval) = (change(metric, estimate.value), interval(metric, &estimate));
    match finding.verdict() {
        Verdict::WithinNoise if finding.is_borderline() => {
            format!("{size}, borderline ({interval})")
        }
        Verdict::WithinNoise => format!("{size}, which may be chance ({interval})"),
        _ => format!("{size} ({interval})"),
    }
}

/// For the `shown` findings of `tested` that were judged together.
pub fn explain_verdicts(answer: &mut Answer, shown: impl Iterator<Item = Finding>, tested: usize) {
    let unclear: Vec<Finding> = shown
        .filter(|finding| finding.verdict() == Verdict::WithinNoise)
        .collect();
    if unclear.iter().any(Finding::is_borderline) {
        answer.note(format!(
            "A borderline interval misses 0, but verdicts allow for the {tested} things tested."
        ));
    }
    if !unclear.is_empty() {
        answer.note(
            "within_noise does not mean none: a change smaller than `detectable` is easily missed.",
        );
    }
}
