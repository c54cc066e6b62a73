//! A column of numbers, as readings or as amounts.

use oura_analysis::Series;
use oura_core::Days;
use oura_core::phrases::{counted, some_of};
use oura_core::sanitise::quoted;

use super::days::{OfDay, by_day, mean_of_the_known};
use super::{Column, MOST_EXAMPLES, Reader, Role};
use crate::formats::table::cell::number::Marks;
use crate::journal::entry::Entry;
use crate::journal::names::is_unit;
use crate::journal::numbers::{FileMarks, are_one_unit, common_unit};
use crate::journal::things::Item;

/// A value looks like a slip if it lies this many times the width of the middle four fifths outside
/// them.
const SLIP_WIDTHS: f64 = 6.0;

impl Reader<'_> {
    pub(super) fn numbers(mut self, role: Role, file_marks: &FileMarks) -> Result<Column, String> {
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
        (self.column.role, self.column.unit) = (role, unit.to_owned());
        self.column.is_blank_none = role == Role::Amount;

        let mut values = Vec::from_iter(self.thing.doubtful_days.iter().map(|day| (*day, None)));
        let bare_range = self
            .range_of_bare_numbers()
            .filter(|_| is_mostly_bare && of_heading.is_none());
        // Each mark counts once, where a column has no numbers that a "yes" could fall short of.
        let counts_marks = self
            .entries
            .iter()
            .all(|entry| !matches!(entry, Entry::Number { .. }) || entry.as_flag(true).is_some());
        let is_zero = |entry: &Entry| matches!(entry, Entry::Number { readings, .. } if readings.contains(&Some(0.0)));
        let has_a_zero = self.entries.iter().any(is_zero);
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
                        .then_some(number)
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
        let series = match role {
            Role::Amount => by_day(values, self.kept_days(), |all| {
                all.iter().map(|(_, value)| *value).sum()
            }),
            _ => {
                self.remark_on_averages(&values);
                by_day(values, std::iter::empty(), mean_of_the_known)
            }
        };
        self.remark_on_slips(&series);
        if role == Role::Amount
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

    /// Dates with several rows are often a sign that the rows are of different things.
    fn remark_on_averages(&mut self, entries: &[OfDay]) {
        let of_days = || entries.chunk_by(|a, b| a.0 == b.0);
        let averaged = of_days()
            .filter(|all| all.iter().any(|(_, value)| *value != all[0].1))
            .count();
        if 5 * averaged > of_days().count() {
            self.column.remarks.push(format!(
                "Several rows are averaged on {}. If another column says what each row is of, head that one name, and \
                 this one value.",
                counted(averaged, "day")
            ));
        }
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

fn two_readings(item: &Item) -> String {
    format!(
        "{} in row {} may have decimals or thousands, and no other number shows which. Say which mark parts the decimals, \
         with --decimal point or --decimal comma",
        quoted(&item.value.shown()),
        item.row.number
    )
}
