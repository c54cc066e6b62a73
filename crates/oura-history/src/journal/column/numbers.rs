//! A column of numbers, as readings or as amounts.

use oura_analysis::Series;
use oura_core::Days;
use oura_core::phrases::some_of;
use oura_core::sanitise::quoted;

use super::days::{OfDay, by_day};
use super::{Column, MOST_EXAMPLES, Reader, Role};
use crate::formats::table::cell::number::Marks;
use crate::journal::entry::Entry;
use crate::journal::kind::{Absent, Kind, shown_by};
use crate::journal::names::is_unit;
use crate::journal::numbers::{FileMarks, are_one_unit, common_unit};
use crate::journal::things::Item;

/// A value looks like a slip if it lies this many times the width of the middle four fifths outside
/// them.
const SLIP_WIDTHS: f64 = 6.0;

impl Reader<'_> {
    /// Without a `known` kind, it has the one that its heading and its cells show.
    pub(super) fn numbers(
        mut self,
        known: Option<Kind>,
        file_marks: &FileMarks,
    ) -> Result<Column, String> {
        let (mut marks, mut units) = (Marks::default(), Vec::new());
        for entry in &self.entries {
            if let Entry::Number { readings, unit } = entry {
                marks.count(*readings);
                units.push(*unit);
            }
        }
        let of_cells = common_unit(units.into_iter())?;
        let of_heading = self.thing.unit.as_deref().or(self
            .thing
            .name
            .bracketed
            .as_deref()
            .filter(|text| is_unit(text)));
        let with_unit = self
            .entries
            .iter()
            .filter(|entry| matches!(entry, Entry::Number { unit, .. } if !unit.is_empty()));
        let is_mostly_bare = 2 * with_unit.count() < self.entries.len();
        let unit = if is_mostly_bare {
            of_heading.or(of_cells)
        } else {
            of_cells
        }
        .unwrap_or_default();
        let is_zero = |entry: &Entry| matches!(entry, Entry::Number { readings, .. } if readings.contains(&Some(0.0)));
        let has_a_zero = self.entries.iter().any(is_zero);
        let is_signed = self.entries.iter().any(|entry| {
            matches!(
                entry,
                Entry::Number {
                    readings: [Some(..0.0), _],
                    ..
                }
            )
        });
        let shown = || {
            if is_signed {
                Some(Kind::READING)
            } else {
                shown_by(&self.thing.name, unit, self.shape.is_a_log, has_a_zero)
            }
        };
        let decided = known.or_else(shown);
        let kind = decided.unwrap_or(Kind::READING);
        let role = kind.role;
        self.column.role = role;
        self.column.scale = kind.scale;
        self.column.unit = unit.to_owned();
        self.column.is_blank_none = kind.absent != Absent::Unknown;

        let mut values = Vec::from_iter(self.thing.doubtful_days.iter().map(|day| (*day, None)));
        let bare_range = self
            .range_of_bare_numbers()
            .filter(|_| is_mostly_bare && of_heading.is_none());
        // Each mark counts once, where a column has no numbers that a "yes" could fall short of.
        let counts_marks = self
            .entries
            .iter()
            .all(|entry| !matches!(entry, Entry::Number { .. }) || entry.as_flag(true).is_some());
        let factor = kind.unit.map_or(1.0, |(_, factor)| factor);
        let mut is_unit_used = of_heading.is_some();
        for (place, item) in self.thing.items.iter().enumerate() {
            let value = match self.entries[place] {
                Entry::Blank => continue,
                Entry::Number {
                    readings,
                    unit: own,
                } => {
                    let number = file_marks
                        .choose(&marks, readings)
                        .ok_or_else(|| two_readings(item))?;
                    let is_plausible =
                        || bare_range.is_none_or(|[low, high]| (low..=high).contains(&number));
                    let is_of_column =
                        own.is_empty() || (are_one_unit(own, unit) && is_plausible());
                    is_unit_used |= is_of_column && !own.is_empty();
                    is_of_column
                        .then_some(number * factor)
                        .ok_or("seems to be in another unit than the rest")
                }
                entry
                    if entry.as_flag(true) == Some(false)
                        && (role == Role::Amount || has_a_zero) =>
                {
                    Ok(0.0)
                }
                Entry::None => {
                    Err("may mean 0 or that nothing was entered (write 0, or give --amount)")
                }
                entry if role == Role::Amount && entry.as_flag(true).is_some() && counts_marks => {
                    Ok(1.0)
                }
                _ => Err("is not a number"),
            };
            values.push((
                item.day,
                value.inspect_err(|cause| self.refuse(place, cause)).ok(),
            ));
        }
        if !is_unit_used {
            self.column.unit.clear();
        }
        if let Some((unit, _)) = kind.unit {
            self.column.unit = unit.to_owned();
        }
        let is_averaged = known.is_none() && role == Role::Reading && has_differing_rows(&values);
        if is_averaged && self.shape.is_mixed {
            return Err("the rows of a day are of different things, which must not be averaged. If they add up, give --total; if they are of one thing, give --reading".to_owned());
        } else if is_averaged {
            self.column.remarks.push("The rows of a day are averaged. If another column says what each is of, head that one name, and this one value.".to_owned());
        }
        let series = by_day(
            values,
            self.days_of_none(kind.absent).into_iter(),
            |entries| kind.combine.of(entries),
        );
        let known_days = series.points(Days::ALL).count();
        let has_blanks = self
            .dated
            .span
            .kept
            .iter()
            .map(|days| days.count() as usize)
            .sum::<usize>()
            > known_days + known_days / 10;
        self.column.is_undecided =
            decided.is_none() && (is_averaged || (has_blanks && !has_a_zero));
        self.remark_on_slips(&series);
        if kind == Kind::AMOUNT
            && self.thing.kind.is_none()
            && series
                .points(Days::ALL)
                .all(|(_, total)| total == 0.0 || total == 1.0)
        {
            (self.column.role, self.column.unit) = (Role::Event, String::new());
        }
        Ok(self.finish(series))
    }

    /// Where a number with a unit must lie, to be in the unit of those without: "158 lb" is not,
    /// among weights near 72.
    fn range_of_bare_numbers(&self) -> Option<[f64; 2]> {
        let bare = self.entries.iter().filter_map(|entry| match entry {
            Entry::Number {
                readings: [point, comma],
                unit: "",
            } => point.or(*comma),
            _ => None,
        });
        let (low, high) = (bare.clone().reduce(f64::min)?, bare.reduce(f64::max)?);
        let margin = (high - low).max(high.abs() / 4.0).max(2.0);
        Some([low - margin, high + margin])
    }

    /// Such as 741 among weights near 74. Only the owner can tell, so it stays.
    fn remark_on_slips(&mut self, series: &Series) {
        let mut values = series.values(Days::ALL);
        let tenth = values.len() / 10;
        if tenth == 0 {
            return;
        }
        let [low, high] = [tenth, values.len() - 1 - tenth]
            .map(|place| *values.select_nth_unstable_by(place, f64::total_cmp).1);
        let margin = SLIP_WIDTHS * (high - low);
        let is_far = |value: f64| margin > 0.0 && !(low - margin..=high + margin).contains(&value);
        let far = series.points(Days::ALL).filter(|(_, value)| is_far(*value));
        let far = some_of(
            far.map(|(day, value)| format!("{value} on {day}")),
            MOST_EXAMPLES,
        );
        if !far.is_empty() {
            self.column
                .remarks
                .push(format!("Far from the rest, and read as written: {far}."));
        }
    }
}

/// Whether over a fifth of its days have rows with different values.
fn has_differing_rows(entries: &[OfDay]) -> bool {
    let of_days = || entries.chunk_by(|a, b| a.0 == b.0);
    5 * of_days()
        .filter(|all| all.iter().any(|(_, value)| *value != all[0].1))
        .count()
        > of_days().count()
}

fn two_readings(item: &Item) -> String {
    format!(
        "{} in row {} may have decimals or thousands, and no other number shows which. Say which mark parts the decimals, \
         with --decimal point or --decimal comma",
        quoted(&item.value.shown()),
        item.row.number
    )
}
