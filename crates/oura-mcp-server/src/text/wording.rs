//! Measurements and tags as they are said in a sentence.

use std::fmt::Display;

use jiff::civil::Date;
use oura_analysis::metric::Kind;
pub use oura_analysis::metric::clock;
use oura_analysis::{Days, Estimate, Metric, Timing};

pub use super::sanitise::{tag, tag_name};
use crate::reply::number;
pub use crate::text::phrases::{counted, dates, listed, some_of};

pub fn capital(text: &str) -> String {
    let mut characters = text.chars();
    characters.next().into_iter().flat_map(char::to_uppercase).chain(characters).collect()
}

pub fn sentence(text: &str) -> String {
    capital(text) + "."
}

/// "Fri 25 Dec 2026"
pub fn day(day: Date) -> String {
    day.strftime("%a %-d %b %Y").to_string()
}

/// "27 Sep to 25 Dec 2026"
pub fn span(Days { first, last }: Days) -> String {
    match first.year() == last.year() {
        _ if first == last => day(first),
        true => format!("{} to {}", first.strftime("%-d %b"), last.strftime("%-d %b %Y")),
        false => format!("{} to {}", first.strftime("%-d %b %Y"), last.strftime("%-d %b %Y")),
    }
}

/// What one value of `metric` is of.
pub fn noun(metric: &Metric) -> &'static str {
    if metric.timing == Timing::Night { "night" } else { "day" }
}

/// Each text that is not empty as a sentence.
pub fn sentences(texts: [String; 2]) -> String {
    texts.iter().filter(|text| !text.is_empty()).map(|text| sentence(text)).collect::<Vec<_>>().join(" ")
}

pub fn duration(minutes: f64) -> String {
    match minutes.abs().round() as i64 {
        short @ ..100 => format!("{short} min"),
        long => format!("{} h {:02} min", long / 60, long % 60),
    }
}

/// A value: "48.2 ms", "23:10", "7 h 05 min".
pub fn level(metric: &Metric, value: f64) -> String {
    match metric.kind {
        Kind::TimeOfDay => clock(value),
        Kind::Minutes => duration(value),
        Kind::Count | Kind::Score => number(value, metric.places).to_string(),
        Kind::Percentage => format!("{}%", number(value, metric.places)),
        _ => with_unit(number(value, metric.places), metric.unit),
    }
}

fn with_unit(figure: impl Display, unit: &str) -> String {
    if unit.is_empty() { figure.to_string() } else { format!("{figure} {unit}") }
}

/// For a page or a picture: with true minus signs, and with no break between a number and its unit.
pub fn typeset(measurements: &str) -> String {
    measurements
        .split(" to ")
        .map(|each| each.replace('-', "−").replace(' ', "\u{a0}"))
        .collect::<Vec<_>>()
        .join(" to ")
}

/// "38.6 to 66 ms", "22:17 to 00:35"
pub fn between(metric: &Metric, [low, high]: [f64; 2]) -> String {
    let low = if matches!(metric.kind, Kind::TimeOfDay | Kind::Minutes) {
        level(metric, low)
    } else {
        number(low, metric.places).to_string()
    };
    format!("{low} to {}", level(metric, high))
}

/// The size of a difference, without its unit. A small one gets two significant digits.
fn figure(metric: &Metric, difference: f64) -> serde_json::Value {
    let (size, places) =
        if metric.is_clock() { (difference.abs() * 60.0, 0) } else { (difference.abs(), metric.places) };
    number(size, places.max(1 - size.log10().floor().max(-3.0) as i32))
}

/// "3.2 ms", "18 min", "1.5 percentage points"
pub fn amount(metric: &Metric, difference: f64) -> String {
    let figure = figure(metric, difference);
    let unit = match metric.kind {
        Kind::TimeOfDay => "min",
        Kind::Percentage => "percentage points",
        _ => metric.unit,
    };
    match unit {
        "percentage points" | "points" | "steps" | "years" if figure == 1 => {
            format!("1 {}", unit.trim_end_matches('s'))
        }
        _ => with_unit(figure, unit),
    }
}

fn sign(difference: f64) -> &'static str {
    if difference < 0.0 { "−" } else { "+" }
}

/// "−3.2 ms"
pub fn signed(metric: &Metric, difference: f64) -> String {
    format!("{}{}", sign(difference), amount(metric, difference))
}

/// "−1.1 to +5.3 ms"
pub fn signed_interval(metric: &Metric, Estimate { interval: [low, high], .. }: &Estimate) -> String {
    format!("{}{} to {}", sign(*low), figure(metric, *low), signed(metric, *high))
}

/// "3.2 ms lower", "18 min later"
pub fn change(metric: &Metric, difference: f64) -> String {
    let words = match metric.kind {
        Kind::TimeOfDay => ["earlier", "later"],
        Kind::Minutes => ["shorter", "longer"],
        _ => ["lower", "higher"],
    };
    format!("{} {}", amount(metric, difference), words[usize::from(difference > 0.0)])
}

/// "(95% interval 1.1 to 5.3)", for the size of a difference whose interval lies on one side of 0.
pub fn interval(metric: &Metric, estimate: &Estimate) -> String {
    let [low, high] = estimate.interval;
    let [near, far] = if estimate.value < 0.0 { [high, low] } else { [low, high] }.map(|end| figure(metric, end));
    format!("(95% interval {near} to {far})")
}
