//! The tools that answer a question. `history` makes wearers whose truth is known.

mod adjusted;
mod breakdown;
mod caveats;
mod clocks;
mod command_line;
mod comparison;
mod cycle;
pub mod demo;
mod drivers;
mod edges;
pub mod effect;
mod episodes;
mod experiment;
mod guide;
mod habits;
pub mod history;
mod metrics;
mod nights;
mod one_rule;
mod pattern;
mod recovery;
mod requests;
mod review;
mod since;
mod trend;
mod words;

use serde_json::Value;

pub fn findings(reply: &Value) -> &[Value] {
    reply["findings"].as_array().unwrap_or_else(|| panic!("no findings in {reply}"))
}

/// The finding for a metric or a factor.
#[track_caller]
pub fn finding<'a>(reply: &'a Value, name: &str) -> &'a Value {
    let found = findings(reply).iter().find(|each| each.get("factor").unwrap_or(&each["metric"]) == name);
    found.unwrap_or_else(|| panic!("nothing on {name} in {reply}"))
}

pub fn summary(reply: &Value) -> &str {
    reply["summary"].as_str().unwrap()
}

#[track_caller]
pub fn assert_near(value: &Value, expected: f64, tolerance: f64) {
    assert!((value.as_f64().unwrap_or(f64::NAN) - expected).abs() <= tolerance, "{value} is not near {expected}");
}

/// That the finding has the verdict, and that its interval holds the truth.
#[track_caller]
pub fn assert_found(finding: &Value, verdict: &str, truth: f64) {
    let [low, high] = [0, 1].map(|end| finding["interval"][end].as_f64().unwrap_or(f64::NAN));
    assert!(finding["verdict"] == verdict && low <= truth && truth <= high, "not {verdict} by {truth}: {finding}");
}
