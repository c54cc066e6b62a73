//! Measurements as a table, an axis or a readout has them, with all the decimals worth reading.

use jiff::civil::Date;
use oura_analysis::metric::Kind;
pub use oura_analysis::metric::clock;
use oura_analysis::{Estimate, Metric, Timing};
use oura_core::Days;

use crate::prose::joined;

/// To `places` decimals, without any zeros at their end.
pub fn decimal(value: f64, places: i32) -> String {
    let scale = 10_f64.powi(places);
    // Adding 0 turns -0 into 0.
    ((value * scale).round() / scale + 0.0).to_string()
}

/// "Fri 25 Dec 2026"
pub fn short_date(day: Date) -> String {
    day.strftime("%a %-d %b %Y").to_string()
}

/// "27 Sep to 25 Dec 2026"
pub fn short_span(Days { first, last }: Days) -> String {
    if first == last {
        return short_date(first);
    }
    let opening = if first.year() == last.year() {
        "%-d %b"
    } else {
        "%-d %b %Y"
    };
    format!(
        "{} to {}",
        first.strftime(opening),
        last.strftime("%-d %b %Y")
    )
}

/// What one value of `metric` is of.
pub fn noun(metric: &Metric) -> &'static str {
    if metric.timing == Timing::Night {
        "night"
    } else {
        "day"
    }
}

/// "45 min", "7 h 05 min", "8 h"
pub fn duration(minutes: f64) -> String {
    match minutes.abs().round() as i64 {
        short @ ..90 => format!("{short} min"),
        long if long % 60 == 0 => format!("{} h", long / 60),
        long => format!("{} h {:02} min", long / 60, long % 60),
    }
}

/// "7 h 05", "0 h 45"
pub fn hours_and_minutes(minutes: f64) -> String {
    let minutes = minutes.round() as i64;
    format!("{} h {:02}", minutes / 60, minutes % 60)
}

/// "48.2 ms", "23:10", "7 h 05 min"
pub fn level(metric: &Metric, value: f64) -> String {
    with_unit(metric, &bare_level(metric, value, metric.places))
}

/// The same for the value of one day, which for an event is "yes" or "no".
pub fn level_of_a_day(metric: &Metric, value: f64) -> String {
    match metric.kind {
        Kind::Event => if value > 0.0 { "yes" } else { "no" }.to_owned(),
        _ => level(metric, value),
    }
}

/// A deviation has its sign, so that it is not taken for a temperature.
pub(crate) fn bare_level(metric: &Metric, value: f64, places: i32) -> String {
    let figure = decimal(value, places);
    match metric.kind {
        Kind::TimeOfDay => clock(value),
        Kind::Minutes => duration(value),
        Kind::TemperatureDeviation if value > 0.0 && figure != "0" => format!("+{figure}"),
        Kind::Event | Kind::Percentage => format!("{figure}%"),
        _ => figure,
    }
}

/// `figures` come from [`bare_level`].
pub(crate) fn with_unit(metric: &Metric, figures: &str) -> String {
    match metric.kind {
        Kind::TimeOfDay | Kind::Minutes | Kind::Score | Kind::Percentage => figures.to_owned(),
        Kind::Count if !metric.is_supplied() => figures.to_owned(),
        Kind::Event => format!("{figures} of {}s", noun(metric)),
        _ => joined([figures, metric.unit]),
    }
}

/// "38.6 to 66 ms", "22:17 to 00:35"
pub fn between(metric: &Metric, [low, high]: [f64; 2]) -> String {
    format!(
        "{} to {}",
        bare_level(metric, low, metric.places),
        level(metric, high)
    )
}

/// For a page or a picture: with true minus signs, and with no break between a number and its unit.
pub fn typeset(measurements: &str) -> String {
    let ends = measurements
        .split(" to ")
        .map(|end| end.replace('-', "−").replace(' ', "\u{a0}"));
    Vec::from_iter(ends).join(" to ")
}

/// "−3.2 ms", "+18 min"
pub fn signed(metric: &Metric, difference: f64) -> String {
    let unit = if metric.is_clock() {
        "min"
    } else {
        metric.unit_of_a_change()
    };
    joined([&bare_signed(metric, difference), unit])
}

/// "−1.1 to +5.3 ms"
pub fn signed_interval(metric: &Metric, estimate: &Estimate) -> String {
    let [low, high] = estimate.interval;
    format!("{} to {}", bare_signed(metric, low), signed(metric, high))
}

/// A small difference gets a second digit, but at most one decimal more than the metric has.
fn bare_signed(metric: &Metric, difference: f64) -> String {
    let (size, places) = if metric.is_clock() {
        (60.0 * difference.abs(), 0)
    } else {
        (difference.abs(), metric.places)
    };
    let figure = decimal(
        size,
        (1 - size.log10().floor().max(-3.0) as i32).clamp(places, places + 1),
    );
    let sign = match difference {
        _ if figure == "0" => "",
        ..0.0 => "−",
        _ => "+",
    };
    format!("{sign}{figure}")
}
