//! A finding as fields and as cells, the same in every analysis.

use oura_analysis::metric::Kind;
use oura_analysis::{Metric, Precedent, Shortfall, Verdict};
use oura_study::{Change, Lack, MetricFinding, Nights};
use oura_words::grades::verdict_label;
use oura_words::lacks;
use oura_words::measures::{self, hours_and_minutes, signed, signed_interval};
use oura_words::prose::sentence;
use serde::Serialize;
use serde_json::Value;

use crate::reply::{self, number};

#[derive(Clone, Copy, Serialize)]
pub struct NightCounts {
    nights_asked: i64,
    nights_present: usize,
}

impl From<Nights> for NightCounts {
    fn from(nights: Nights) -> Self {
        Self {
            nights_asked: nights.days.count(),
            nights_present: nights.present,
        }
    }
}

/// The fields that say how large a change is, and how unusual.
#[derive(Serialize)]
pub struct Standing {
    margin: Value,
    as_large_pct: Option<Value>,
}

impl Standing {
    pub fn new(change: Result<Change, Lack>, precedent: Option<Precedent>) -> Self {
        Self {
            margin: change.map_or(Value::Null, |change| margin(change.metric, change.margin)),
            // Only a change that has never been matched has 0.
            as_large_pct: precedent.map(|precedent| match precedent.percent_as_large {
                0.0 => 0.into(),
                percent => number(percent.max(1.0), 0),
            }),
        }
    }
}

/// A value or a mean of `metric`.
pub fn rounded(metric: &Metric, value: Option<f64>) -> Value {
    value.map(|value| number(value, metric.places + 1)).into()
}

pub fn margin(metric: &Metric, margin: f64) -> Value {
    number(margin, metric.places + i32::from(margin < 1.0))
}

/// A value in a table that a person reads: 01:18, 7 h 05 or 48.2.
pub fn cell(metric: &Metric, value: Option<f64>) -> Value {
    let Some(value) = value else {
        return Value::Null;
    };
    match metric.kind {
        Kind::TimeOfDay => measures::clock(value).into(),
        Kind::Minutes => hours_and_minutes(value).into(),
        Kind::Event => format!("{}%", number(value, metric.places)).into(),
        _ => number(value, metric.places),
    }
}

/// `places` is the fewest decimals. There are more where the interval is narrower than they can
/// show.
pub fn describe_plain(
    metric: &'static str,
    unit: &'static str,
    places: i32,
    finding: &oura_analysis::Finding,
) -> reply::Finding {
    let verdict = finding.verdict();
    let mut described = reply::Finding {
        metric,
        unit,
        verdict: verdict.name(),
        borderline: finding.is_borderline(),
        n: finding.n,
        sureness: verdict_label(verdict).to_owned(),
        ..reply::Finding::default()
    };
    match finding.estimate {
        Ok(estimate) => {
            let [low, high] = estimate.interval;
            let places = places.max(1 - ((high - low) / 2.0).log10().floor().max(-3.0) as i32);
            // An interval that misses 0 must not be rounded onto it.
            let hides_side = low * high > 0.0 && number(low.abs().min(high.abs()), places) == 0;
            let places = places + 2 * i32::from(hides_side);
            described.estimate = number(estimate.value, places);
            described.interval = Some([number(low, places), number(high, places)]);
            described.detectable =
                (verdict == Verdict::WithinNoise).then(|| number(estimate.detectable(), places));
        }
        Err(Shortfall::Few { more, .. }) => described.more_nights_needed = Some(more),
        Err(_) => {}
    }
    described
}

pub fn describe(
    MetricFinding {
        metric,
        finding,
        lack,
    }: MetricFinding,
) -> reply::Finding {
    let mut described = describe_plain(
        metric.name,
        metric.unit_of_a_change(),
        metric.places,
        &finding,
    );
    described.reason = lack.map(|lack| sentence(&lacks::reason(metric, lack)));
    described.is_of_clock = metric.is_clock();
    if let Some(Lack::Unread(_)) = lack {
        described.more_nights_needed = None;
    }
    described
}

/// A second estimate within a finding.
pub fn secondary(metric: &Metric, finding: &oura_analysis::Finding) -> reply::Estimate {
    let reply::Finding {
        estimate,
        interval,
        verdict,
        ..
    } = describe_plain(metric.name, metric.unit, metric.places, finding);
    reply::Estimate {
        estimate,
        interval,
        verdict,
    }
}

/// The same for a line in a terminal: "−3.2 ms (−5.3 to −1.1 ms)".
pub fn secondary_remark(metric: &Metric, finding: &oura_analysis::Finding) -> Option<String> {
    let estimate = finding.estimate.ok()?;
    Some(format!(
        "{} ({})",
        signed(metric, estimate.value),
        signed_interval(metric, &estimate)
    ))
}
