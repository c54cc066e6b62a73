//! Cells of a workbook that are merged over several rows. Only the first of them holds what all of
//! them show.

use std::collections::BTreeMap;

use calamine::Dimensions;

use super::Fault;
use super::entry::Entry;
use super::sheet::{Cell, Sheet, Value, is_date};

/// A merged date dates each of its rows, and a merged mark or word holds on each. A number is of
/// one day, or else unknown, since it may be each day's or their sum.
pub(super) fn spread(sheet: Sheet, regions: &[Dimensions]) -> Result<Sheet, Fault> {
    // The last row of each, by its first row and column.
    let tall = regions
        .iter()
        .filter(|region| region.end.0 > region.start.0);
    let ends = BTreeMap::from_iter(tall.map(|region| {
        (
            (u64::from(region.start.0) + 1, region.start.1 as usize),
            u64::from(region.end.0) + 1,
        )
    }));
    if ends.is_empty() {
        return Ok(sheet);
    }
    let mut spread = Sheet::named(sheet.name.as_deref().unwrap_or_default());
    // By column: what is carried down, and to which row.
    let mut carried: BTreeMap<usize, (Value, u64)> = BTreeMap::new();
    for row in &sheet.rows {
        carried.retain(|_, (_, last)| *last >= row.number);
        let mut cells = BTreeMap::from_iter(sheet.cells(row));
        cells.extend(carried.iter().map(|(column, (value, _))| (*column, *value)));
        let end_of = |column: usize| ends.get(&(row.number, column)).copied();
        let date_end = |column: usize| {
            carried
                .get(&column)
                .map(|(_, last)| *last)
                .or(end_of(column))
        };
        let dates = cells.iter().filter(|(_, value)| is_date(**value));
        // A row without a date is a title or a header, whose merged cells are only for show.
        if let Some(day_end) = dates
            .map(|(column, _)| date_end(*column).unwrap_or(row.number))
            .max()
        {
            for (column, value) in &mut cells {
                let Some(last) = end_of(*column) else {
                    continue;
                };
                if matches!(Entry::of(*value), Entry::Number { .. }) {
                    if last <= day_end {
                        continue;
                    }
                    *value = Cell::Merged;
                }
                carried.insert(*column, (*value, last));
            }
        }
        for (column, value) in cells {
            spread.push(row.number, column, value)?;
        }
    }
    Ok(spread)
}
