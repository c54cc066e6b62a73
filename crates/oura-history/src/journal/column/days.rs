//! The entries of each day as one value.

use jiff::civil::Date;
use oura_analysis::Series;

use crate::journal::kind::Combine;

/// What was entered for one day, which is nothing where that could not be read.
pub type OfDay = (Date, Option<f64>);

/// `combine` of each day's entries, and 0 on those of `none_by_default` that have no entry.
pub fn by_day(
    mut entries: Vec<OfDay>,
    none_by_default: impl Iterator<Item = Date>,
    combine: impl Fn(&[OfDay]) -> Option<f64>,
) -> Series {
    entries.sort_by_key(|(day, _)| *day);
    let (mut defaults, mut points) = (none_by_default.peekable(), Vec::new());
    for of_day in entries.chunk_by(|a, b| a.0 == b.0) {
        let day = of_day[0].0;
        while let Some(default) = defaults.next_if(|default| *default <= day) {
            if default < day {
                points.push((default, 0.0));
            }
        }
        points.extend(combine(of_day).map(|value| (day, value)));
    }
    points
        .into_iter()
        .chain(defaults.map(|day| (day, 0.0)))
        .collect()
}

impl Combine {
    /// A sum with an unknown part is unknown.
    pub fn of(self, entries: &[OfDay]) -> Option<f64> {
        let known = entries.iter().filter_map(|(_, value)| *value);
        match self {
            Self::Sum => entries.iter().map(|(_, value)| *value).sum(),
            Self::Mean => Some(known.clone().reduce(|a, b| a + b)? / known.count() as f64),
            Self::Highest => known.reduce(f64::max),
            Self::Lowest => known.reduce(f64::min),
        }
    }
}

/// One yes settles it. A no does only if nothing of that day is unknown.
pub fn any_yes(entries: &[OfDay]) -> Option<f64> {
    let has = |value: Option<f64>| entries.iter().any(|(_, own)| *own == value);
    if has(Some(1.0)) {
        Some(1.0)
    } else {
        (!has(None)).then_some(0.0)
    }
}
