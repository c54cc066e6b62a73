//! Measurements and tags as they are said in a sentence.

use std::fmt::Display;

use jiff::civil::Date;
pub use oura_analysis::metric::clock;
use oura_analysis::metric::{Kind, LOWEST_HR_AT};
use oura_analysis::{Estimate, Metric, Timing};
use oura_core::Days;
use oura_core::phrases::counted;
pub use oura_core::sanitise::{activity_words, tag, tag_name, tag_words};
use serde_json::Value;

use crate::reply::number;

pub fn capital(text: &str) -> String {
    let mut characters = text.chars();
    characters
        .next()
        .into_iter()
        .flat_map(char::to_uppercase)
        .chain(characters)
        .collect()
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
        true => format!(
            "{} to {}",
            first.strftime("%-d %b"),
            last.strftime("%-d %b %Y")
        ),
        false => format!(
            "{} to {}",
            first.strftime("%-d %b %Y"),
            last.strftime("%-d %b %Y")
        ),
    }
}

/// What one value of `metric` is of.
pub fn noun(metric: &Metric) -> &'static str {
    if metric.timing == Timing::Night {
        "night"
    } else {
        "day"
    }
}

/// Each text that is not empty as a sentence.
pub fn sentences(texts: impl IntoIterator<Item = String>) -> String {
    texts
        .into_iter()
        .filter(|text| !text.is_empty())
        .map(|text| sentence(&text))
        .collect::<Vec<_>>()
        .join(" ")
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
        Kind::Event => format!("{}% of {}s", number(value, metric.places), noun(metric)),
        Kind::Count if metric.is_supplied() => with_unit(bare_level(metric, value), metric.unit),
        Kind::Count | Kind::Score => number(value, metric.places).to_string(),
        Kind::Percentage => format!("{}%", number(value, metric.places)),
        _ => with_unit(bare_level(metric, value), metric.unit),
    }
}

/// The same for the value of one day, which for an event is "yes" or "no".
pub fn level_of_a_day(metric: &Metric, value: f64) -> String {
    match metric.kind {
        Kind::Event => if value > 0.0 { "yes" } else { "no" }.to_owned(),
        _ => level(metric, value),
    }
}

/// An event's values, as in "yes on 3 of 30 days".
pub fn yes_on(metric: &Metric, values: &[f64]) -> String {
    let yeses = values.iter().filter(|value| **value > 0.0).count();
    format!("yes on {yeses} of {}", counted(values.len(), noun(metric)))
}

/// A deviation has its sign, so that it is not taken for a temperature.
fn bare_level(metric: &Metric, value: f64) -> String {
    let figure = number(value, metric.places);
    match metric.kind {
        Kind::TimeOfDay | Kind::Minutes => level(metric, value),
        Kind::TemperatureDeviation if figure.as_f64() > Some(0.0) => format!("+{figure}"),
        _ => figure.to_string(),
    }
}

/// A value in a table that a person reads: 01:18, 7 h 05 or 48.2.
pub fn cell(metric: &Metric, value: Option<f64>) -> Value {
    let Some(value) = value else {
        return Value::Null;
    };
    match metric.kind {
        Kind::TimeOfDay => clock(value).into(),
        Kind::Minutes => hours_and_minutes(value).into(),
        Kind::Event => format!("{}%", number(value, metric.places)).into(),
        _ => number(value, metric.places),
    }
}

/// "7 h 05", "0 h 45"
pub fn hours_and_minutes(minutes: f64) -> String {
    let minutes = minutes.round() as i64;
    format!("{} h {:02}", minutes / 60, minutes % 60)
}

/// "12 days", "5 weeks", "7 months"
pub fn length_of(days: i64) -> String {
    match days {
        ..21 => counted(days as usize, "day"),
        21..75 => counted((days as f64 / 7.0).round() as usize, "week"),
        _ => counted((days as f64 / 30.4).round() as usize, "month"),
    }
}

fn with_unit(figure: impl Display, unit: &str) -> String {
    if unit.is_empty() {
        figure.to_string()
    } else {
        format!("{figure} {unit}")
    }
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
    format!("{} to {}", bare_level(metric, low), level(metric, high))
}

/// "42 against 33 ms"
pub fn against(metric: &Metric, [value, other]: [f64; 2]) -> String {
    format!(
        "{} against {}",
        bare_level(metric, value),
        level(metric, other)
    )
}

/// The size of a difference, without its unit. A small one gets a second digit, but at most one
/// decimal more than the metric is read to.
fn figure(metric: &Metric, difference: f64) -> Value {
    let (size, places) = if metric.is_clock() {
        (difference.abs() * 60.0, 0)
    } else {
        (difference.abs(), metric.places)
    };
    number(
        size,
        (1 - size.log10().floor().max(-3.0) as i32).clamp(places, places + 1),
    )
}

/// Whether a difference is large enough to show in the figures of `metric`, so that its sign means
/// something.
fn is_visible(metric: &Metric, difference: f64) -> bool {
    number(difference, metric.places) != 0
}

/// Whether two differences are seen to point opposite ways.
pub fn are_opposed(metric: &Metric, a: f64, b: f64) -> bool {
    a * b < 0.0 && is_visible(metric, a) && is_visible(metric, b)
}

/// "3.2 ms", "18 min", "1.5 percentage points"
pub fn amount(metric: &Metric, difference: f64) -> String {
    let figure = figure(metric, difference);
    let unit = if metric.is_clock() {
        "min"
    } else {
        metric.unit_of_a_change()
    };
    match unit {
        "percentage points" | "points" | "steps" | "years" if figure == 1 => {
            format!("1 {}", unit.trim_end_matches('s'))
        }
        _ => with_unit(figure, unit),
    }
}

fn sign(metric: &Metric, difference: f64) -> &'static str {
    match difference {
        _ if figure(metric, difference) == 0 => "",
        ..0.0 => "−",
        _ => "+",
    }
}

/// "−3.2 ms"
pub fn signed(metric: &Metric, difference: f64) -> String {
    format!("{}{}", sign(metric, difference), amount(metric, difference))
}

/// "−1.1 to +5.3 ms"
pub fn signed_interval(
    metric: &Metric,
    Estimate {
        interval: [low, high],
        ..
    }: &Estimate,
) -> String {
    format!(
        "{}{} to {}",
        sign(metric, *low),
        figure(metric, *low),
        signed(metric, *high)
    )
}

/// "3.2 ms lower", "18 min later"
pub fn change(metric: &Metric, difference: f64) -> String {
    let words = match metric.kind {
        _ if *metric == LOWEST_HR_AT => ["earlier", "later"],
        Kind::TimeOfDay => ["earlier", "later"],
        Kind::Minutes => ["shorter", "longer"],
        _ => ["lower", "higher"],
    };
    format!(
        "{} {}",
        amount(metric, difference),
        words[usize::from(difference > 0.0)]
    )
}

/// "95% interval 1.1 to 5.3", for the size of a difference. One that takes in 0 has its signs.
pub fn interval(metric: &Metric, estimate: &Estimate) -> String {
    let [low, high] = estimate.interval;
    if low * high <= 0.0 {
        return format!("95% interval {}", signed_interval(metric, estimate));
    }
    let [near, far] = if estimate.value < 0.0 {
        [high, low]
    } else {
        [low, high]
    }
    .map(|end| figure(metric, end));
    format!("95% interval {near} to {far}")
}
