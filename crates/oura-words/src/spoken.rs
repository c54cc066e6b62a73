//! Figures as a person says them: "48 ms", "7 h 10 min", "a third higher".

use oura_analysis::Metric;
use oura_analysis::metric::{HRV, Kind, LOWEST_HR_AT, TEMPERATURE, YES};
use oura_core::phrases::{counted, listed};
use oura_study::Change;

use crate::measures::{bare_level, decimal, duration, level_of_a_day, noun, with_unit};
use crate::prose::joined;

/// A ratio this near to one of these is said so.
const FRACTIONS: [(f64, &str); 6] = [
    (0.1, "a tenth"),
    (0.2, "a fifth"),
    (0.25, "a quarter"),
    (1.0 / 3.0, "a third"),
    (0.5, "half"),
    (2.0 / 3.0, "two thirds"),
];

/// What follows "your".
pub fn name(metric: &Metric) -> &'static str {
    if *metric == TEMPERATURE {
        "temperature"
    } else if *metric == LOWEST_HR_AT {
        "pulse's low point"
    } else {
        metric.label
    }
}

pub(crate) fn names<'a>(
    metrics: impl IntoIterator<Item = &'a Metric>,
    conjunction: &str,
) -> String {
    listed(metrics.into_iter().map(name), conjunction)
}

fn places(metric: &Metric) -> i32 {
    match metric.step {
        _ if metric.is_supplied() => metric.places,
        5.0.. => 0,
        _ => metric.places.min(1),
    }
}

/// "61,204"
pub(crate) fn grouped(value: f64, places: i32) -> String {
    if value.abs() < 999.5 || places > 0 {
        return decimal(value, places);
    }
    let digits = decimal(value.abs(), 0);
    let groups = Vec::from_iter(
        digits
            .as_bytes()
            .rchunks(3)
            .rev()
            .map(String::from_utf8_lossy),
    );
    format!("{}{}", if value < 0.0 { "-" } else { "" }, groups.join(","))
}

/// To three digits at most, which is all that a mean of thousands is worth.
fn rounded_off(value: f64) -> f64 {
    let scale = 10_f64.powi((value.abs().max(1.0).log10().floor() as i32 - 2).max(0));
    if scale > 1.0 {
        (value / scale).round() * scale
    } else {
        value
    }
}

fn bare(metric: &Metric, value: f64, places: i32) -> String {
    match metric.kind {
        Kind::Count | Kind::Quantity | Kind::Signed => grouped(value, places),
        _ => bare_level(metric, value, places),
    }
}

/// The value of one day.
pub fn value(metric: &Metric, value: f64) -> String {
    match metric.kind {
        Kind::Event => level_of_a_day(metric, value),
        _ => with_unit(metric, &bare(metric, value, places(metric))),
    }
}

/// A mean of days. That of something sporadic is given for a week, since 3 min of naps a day is
/// nobody's day.
pub fn mean(metric: &Metric, mean: f64) -> String {
    with_period(metric, &bare_mean(metric, mean, places(metric)))
}

fn bare_mean(metric: &Metric, mean: f64, places: i32) -> String {
    let mean = if metric.is_sporadic() {
        7.0 * mean
    } else {
        mean
    };
    bare(
        metric,
        if metric.kind == Kind::Minutes {
            mean
        } else {
            rounded_off(mean)
        },
        places,
    )
}

fn with_period(metric: &Metric, figures: &str) -> String {
    joined([
        with_unit(metric, figures).as_str(),
        if metric.is_sporadic() { "a week" } else { "" },
    ])
}

/// "from 42 to 34 ms"
pub(crate) fn from_to(change: &Change) -> String {
    let [from, to] = ends(change);
    format!(
        "from {}",
        with_period(change.metric, &format!("{from} to {to}"))
    )
}

/// "34 against 42 ms"
pub(crate) fn against(change: &Change) -> String {
    let [from, to] = ends(change);
    with_period(change.metric, &format!("{to} against {from}"))
}

/// With a decimal more where the rounded ends would belie a change of only a few units.
fn ends(change: &Change) -> [String; 2] {
    let metric = change.metric;
    let scale = 10_f64.powi(places(metric));
    let gap = (change.to * scale).round() - (change.from * scale).round();
    let is_belied = gap != (change.size() * scale).round() && gap.abs() <= 3.0;
    let places = places(metric) + i32::from(is_belied && change.has_moved());
    [change.from, change.to].map(|end| bare_mean(metric, end, places))
}

/// The size of a difference: "3 bpm", "18 min", "1.4 °C".
pub fn size(metric: &Metric, difference: f64) -> String {
    let size = difference.abs();
    let places = places(metric) + i32::from(size * 10_f64.powi(places(metric)) < 1.5);
    size_to(metric, size, places)
}

fn size_to(metric: &Metric, size: f64, places: i32) -> String {
    let figure = grouped(rounded_off(size), places);
    match (metric.kind, metric.unit_of_a_change()) {
        _ if *metric == LOWEST_HR_AT => format!("{figure}% of the night"),
        (Kind::TimeOfDay, _) => duration(60.0 * size),
        // The names of these say what is counted.
        (Kind::Count, "wakings" | "naps") => figure,
        (Kind::Minutes, _) if size >= 10.0 => duration(size),
        (_, unit @ ("percentage points" | "points" | "steps" | "years")) if figure == "1" => {
            format!("1 {}", unit.trim_end_matches('s'))
        }
        (_, unit) => joined([&figure, unit]),
    }
}

/// The size of a change in a mean, on the scale of [`mean`].
pub(crate) fn size_of(change: &Change) -> String {
    match change.metric.is_sporadic() {
        true => format!("{} a week", size(change.metric, 7.0 * change.size())),
        false => size(change.metric, change.size()),
    }
}

/// A margin, rounded up, so that "under" it stays true.
pub fn margin(metric: &Metric, margin: f64) -> String {
    if metric.is_clock() {
        return duration((60.0 * margin).ceil());
    }
    let magnitude = margin.max(1e-6).log10().floor() as i32;
    let rounded_up =
        |places: i32| (margin * 10_f64.powi(places) - 1e-9).ceil() / 10_f64.powi(places);
    let places = if rounded_up(-magnitude) <= 1.07 * margin {
        -magnitude
    } else {
        1 - magnitude
    };
    size_to(metric, rounded_up(places), places.max(0))
}

/// "higher", "later", "more common"
pub fn comparative(metric: &Metric, difference: f64) -> &'static str {
    let words = match metric.kind {
        _ if *metric == LOWEST_HR_AT => ["earlier", "later"],
        Kind::TimeOfDay => ["earlier", "later"],
        Kind::Minutes => ["shorter", "longer"],
        Kind::Event => ["less common", "more common"],
        _ => ["lower", "higher"],
    };
    words[usize::from(difference > 0.0)]
}

/// "highest", "latest", "longest"
pub(crate) fn superlative(metric: &Metric, is_high: bool) -> &'static str {
    let words = match metric.kind {
        Kind::TimeOfDay => ["earliest", "latest"],
        Kind::Minutes => ["shortest", "longest"],
        _ => ["lowest", "highest"],
    };
    words[usize::from(is_high)]
}

/// "9 ms lower"
pub fn difference(metric: &Metric, difference: f64) -> String {
    format!(
        "{} {}",
        size(metric, difference),
        comparative(metric, difference)
    )
}

/// "rose", "got earlier"
pub(crate) fn verb(change: &Change) -> &'static str {
    let words = if change.metric.is_clock() {
        ["got earlier", "got later"]
    } else {
        ["fell", "rose"]
    };
    words[usize::from(change.size() > 0.0)]
}

/// How many times as much a change came to, for the metrics that people think of so.
pub(crate) fn ratio(change: &Change) -> Option<f64> {
    let is_proportional =
        *change.metric == HRV || (change.metric.adds_up() && !change.metric.is_event());
    (is_proportional && change.from > 0.0 && change.to > 0.0).then(|| change.to / change.from)
}

/// How far `ratio` is from 1: "a third", "15%".
pub(crate) fn fraction(ratio: f64) -> String {
    let share = (ratio - 1.0).abs();
    let nearest = FRACTIONS
        .iter()
        .min_by(|a, b| (a.0 - share).abs().total_cmp(&(b.0 - share).abs()));
    match nearest {
        Some((fraction, words)) if (share / fraction - 1.0).abs() <= 0.125 => (*words).to_owned(),
        _ => format!("{:.0}%", 100.0 * share),
    }
}

/// A sum over days: "61,204 steps", "5 h 10 min", "59 km".
pub fn total(metric: &Metric, total: f64) -> String {
    match metric.kind {
        Kind::Minutes => duration(total),
        Kind::Event => counted((total / YES).round() as usize, noun(metric)),
        Kind::Count if total == 1.0 => joined(["1", metric.unit.trim_end_matches('s')]),
        _ => {
            let places = if total.abs() < 100.0 {
                places(metric)
            } else {
                0
            };
            let is_a_rating = metric.unit.starts_with("out of");
            let unit = if is_a_rating { "points" } else { metric.unit };
            joined([grouped(total, places).as_str(), unit])
        }
    }
}

#[cfg(test)]
mod tests {
    use oura_analysis::metric::{LOWEST_HR, STEPS, TOTAL_SLEEP, WORKOUT_TIME};

    use super::*;

    #[test]
    fn figures_are_rounded_as_people_round_them() {
        assert_eq!(mean(&HRV, 48.24), "48 ms");
        assert_eq!(mean(&STEPS, 8828.9), "8,830");
        assert_eq!(total(&STEPS, 1_061_204.0), "1,061,204 steps");
        assert_eq!(mean(&WORKOUT_TIME, 20.0), "2 h 20 min a week");
        assert_eq!(size(&TOTAL_SLEEP, -197.0), "3 h 17 min");
        assert_eq!(
            [37.0 / 27.0, 0.8, 1.15].map(fraction),
            ["a third", "a fifth", "15%"]
        );
    }

    #[test]
    fn rounding_never_belies_a_change_or_shrinks_a_margin() {
        let change = Change {
            metric: &LOWEST_HR,
            from: 53.4,
            to: 55.6,
            margin: 2.0,
        };
        assert_eq!(
            [size_of(&change), against(&change)],
            ["2 bpm", "55.6 against 53.4 bpm"]
        );
        assert_eq!([4.9, 4.12].map(|ms| margin(&HRV, ms)), ["5 ms", "4.2 ms"]);
        assert_eq!(margin(&TOTAL_SLEEP, 30.0), "30 min");
    }
}
