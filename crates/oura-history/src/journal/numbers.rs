//! A column's numbers: which mark is its decimal one, and which unit they are in.

use std::sync::OnceLock;

use oura_core::phrases::some_of;
use oura_core::sanitise::quoted;

use super::Decimal;
use super::entry::Entry;
use super::sheet::Sheet;
use crate::formats::table::cell::number::{Marks, Readings};

/// Spellings of one unit that do not differ just by a plural.
const SAME_UNITS: [&[&str]; 4] = [
    &["h", "hr", "hrs", "hour", "hours", "std"],
    &["min", "mins", "minute", "minutes", "minuten"],
    &["kg", "kgs", "kilo", "kilos"],
    &["lb", "lbs", "pound", "pounds"],
];
/// A column with more is no column of one measure.
const MOST_UNITS: usize = 20;

/// What the file as a whole says of its decimal mark.
pub(super) struct FileMarks<'a> {
    sheet: &'a Sheet,
    given: Option<Decimal>,
    /// Few files have a number that needs these.
    counted: OnceLock<Marks>,
}

impl<'a> FileMarks<'a> {
    pub fn new(sheet: &'a Sheet, given: Option<Decimal>) -> Self {
        Self {
            sheet,
            given,
            counted: OnceLock::new(),
        }
    }

    /// What the owner said comes first, then the other cells of the column, and then those of the
    /// file.
    pub fn choose(&self, column: &Marks, readings: Readings) -> Option<f64> {
        let of_file = || {
            let mut marks = Marks::default();
            for entry in self.sheet.values().map(Entry::of) {
                if let Entry::Number { readings, .. } = entry {
                    marks.count(readings);
                }
            }
            marks
        };
        match (self.given, readings) {
            (Some(Decimal::Point), _) => Marks::POINT.choose(readings),
            (Some(Decimal::Comma), _) => Marks::COMMA.choose(readings),
            _ if let Some(number) = column.choose(readings) => Some(number),
            _ if let Some(number) = self.counted.get_or_init(of_file).choose(readings) => {
                Some(number)
            }
            // Where commas part the cells, a point parts the decimals.
            (None, [Some(point), Some(comma)])
                if self.sheet.separator == Some(b',') && point.abs() < comma.abs() =>
            {
                Some(point)
            }
            _ => None,
        }
    }
}

/// "cup" and "Cups", "Tasse" and "Tassen", but not "m" and "ms".
pub(super) fn are_one_unit(a: &str, b: &str) -> bool {
    if a == b {
        return true;
    }
    let (a, b) = (a.to_lowercase(), b.to_lowercase());
    let is_plural = |long: &str, short: &str| {
        short.chars().count() >= 3
            && long
                .strip_prefix(short)
                .is_some_and(|ending| matches!(ending, "s" | "es" | "n" | "en" | "e"))
    };
    a == b
        || is_plural(&a, &b)
        || is_plural(&b, &a)
        || SAME_UNITS
            .iter()
            .any(|same| same.contains(&&*a) && same.contains(&&*b))
}

/// The unit that nearly all of a column's numbers are in, in its longest spelling; or why there is
/// none.
pub(super) fn common_unit<'a>(
    units: impl Iterator<Item = &'a str>,
) -> Result<Option<&'a str>, String> {
    let (mut counts, mut all): (Vec<(&str, usize)>, usize) = Default::default();
    for unit in units.inspect(|_| all += 1).filter(|unit| !unit.is_empty()) {
        match counts.iter().position(|(own, _)| are_one_unit(own, unit)) {
            Some(place) if unit.len() > counts[place].0.len() => {
                counts[place] = (unit, counts[place].1 + 1)
            }
            Some(place) => counts[place].1 += 1,
            None if counts.len() < MOST_UNITS => counts.push((unit, 1)),
            None => {}
        }
    }
    counts.sort_by_key(|(_, count)| std::cmp::Reverse(*count));
    let others: usize = counts.iter().skip(1).map(|(_, count)| count).sum();
    if 5 * others > all {
        let units = some_of(counts.iter().map(|(unit, _)| quoted(unit)), 4);
        return Err(format!(
            "its numbers are in different units, {units}, and none is converted. Write them all in one"
        ));
    }
    Ok(counts.first().map(|(unit, _)| *unit))
}
