//! Reading a reply, and checking what it holds.

use jiff::ToSpan;
use jiff::civil::Date;
use serde_json::Value;

pub fn data(reply: &Value) -> &[Value] {
    reply["data"]
        .as_array()
        .unwrap_or_else(|| panic!("no data in {reply}"))
}

/// One field of every row.
pub fn column(reply: &Value, field: &str) -> Value {
    data(reply).iter().map(|row| row[field].clone()).collect()
}

pub fn notes(reply: &Value) -> String {
    reply["notes"]
        .as_array()
        .into_iter()
        .flatten()
        .filter_map(Value::as_str)
        .collect::<Vec<_>>()
        .join("\n")
}

#[track_caller]
pub fn assert_says(text: &str, phrases: &[&str]) {
    for phrase in phrases {
        assert!(text.contains(phrase), "{phrase:?} is not in:\n{text}");
    }
}

/// Whether an insight has a caveat that matches a pattern, whether or not it had room to tell it.
#[macro_export]
macro_rules! has_caveat {
    ($insight:expr, $pattern:pat) => {
        $insight
            .caveats
            .iter()
            .any(|caveat| matches!(caveat, $pattern))
    };
}

pub fn findings(reply: &Value) -> &[Value] {
    reply["findings"]
        .as_array()
        .unwrap_or_else(|| panic!("no findings in {reply}"))
}

/// The finding for a metric or a factor.
#[track_caller]
pub fn finding<'a>(reply: &'a Value, name: &str) -> &'a Value {
    let found = findings(reply)
        .iter()
        .find(|each| each.get("factor").unwrap_or(&each["metric"]) == name);
    found.unwrap_or_else(|| panic!("nothing on {name} in {reply}"))
}

pub fn summary(reply: &Value) -> &str {
    reply["summary"].as_str().unwrap()
}

#[track_caller]
pub fn assert_near(value: &Value, expected: f64, tolerance: f64) {
    assert!(
        (value.as_f64().unwrap_or(f64::NAN) - expected).abs() <= tolerance,
        "{value} is not near {expected}"
    );
}

/// That the finding has the verdict, and that its interval holds the truth.
#[track_caller]
pub fn assert_found(finding: &Value, verdict: &str, truth: f64) {
    let [low, high] = [0, 1].map(|end| finding["interval"][end].as_f64().unwrap_or(f64::NAN));
    assert!(
        finding["verdict"] == verdict && low <= truth && truth <= high,
        "not {verdict} by {truth}: {finding}"
    );
}

/// That `with` has the phrase, and `without` lacks it. After a rewording the first half fails, so
/// the second never passes idly.
#[track_caller]
pub fn assert_only_first_says(with: &str, without: &str, phrase: &str) {
    assert_says(with, &[phrase]);
    assert!(!without.contains(phrase), "{phrase:?} is in:\n{without}");
}

/// Each of the simulator's secrets begins so.
pub fn assert_no_secret(text: &str) {
    assert!(!text.contains("sim-secret"), "a secret leaked: {text}");
}

/// Each day of the spans in an experiment's schedule.
pub fn evenings(spans: &Value) -> Vec<Date> {
    let days = |span: &Value| {
        let span = span.as_str().unwrap();
        let (first, last) = span.split_once("..").unwrap_or((span, span));
        let last: Date = last.parse().unwrap();
        first
            .parse::<Date>()
            .unwrap()
            .series(1.day())
            .take_while(move |day| *day <= last)
    };
    spans.as_array().unwrap().iter().flat_map(days).collect()
}
