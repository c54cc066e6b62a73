//! Sheets that have no column of whole dates, made into ones that have.

use std::collections::BTreeMap;

use jiff::civil::date;
use oura_core::Days;

use super::layout::date_counts;
use super::names::name_of;
use super::sheet::{Cell, Sheet, Value, is_date};
use super::{Fault, limits};
use crate::formats::table::cell::date::Orders;

/// It has every day and month.
const LEAP_YEAR: i16 = 2024;

/// `year` is that of the first date, if the dates have none.
pub(super) fn with_a_column_of_dates(sheet: Sheet, year: Option<i16>) -> Result<Sheet, Fault> {
    let down = date_counts(&sheet).into_values().max().unwrap_or_default();
    let top = sheet.rows.iter().take(limits::TITLE_ROWS + 1);
    let across = top
        .map(|row| {
            sheet
                .cells(row)
                .filter(|(_, value)| is_date(*value))
                .count()
        })
        .max()
        .unwrap_or_default();
    if across > 2 && across > down && down <= 1 {
        return transposed(&sheet);
    }
    match column_without_years(&sheet).filter(|_| down == 0) {
        Some(column) => with_years(&sheet, column, year),
        None => Ok(sheet),
    }
}

fn transposed(sheet: &Sheet) -> Result<Sheet, Fault> {
    let is_of_dates = |row: &_| {
        sheet
            .cells(row)
            .filter(|(_, value)| is_date(*value))
            .count()
            > 2
    };
    let mut columns: BTreeMap<usize, Vec<(usize, Value)>> = BTreeMap::new();
    for (place, row) in sheet
        .rows
        .iter()
        .skip_while(|row| !is_of_dates(row))
        .enumerate()
    {
        limits::check(
            place + 1,
            limits::COLUMNS,
            "rows under dates that run across",
        )?;
        for (column, value) in sheet.cells(row) {
            columns.entry(column).or_default().push((place, value));
        }
    }
    let mut turned = sheet.like();
    for (column, cells) in columns {
        for (place, value) in cells {
            turned.push(column as u64 + 1, place, value)?;
        }
    }
    Ok(turned)
}

/// "1-Sep" or "1/9", with `year`.
fn completed(text: &str, year: &str) -> String {
    let text = text.trim_end_matches('.');
    let mark = text
        .chars()
        .find(|each| "/.-".contains(*each))
        .filter(|_| !text.contains(char::is_alphabetic));
    format!("{text}{}{year}", mark.unwrap_or(' '))
}

/// A column under a date's heading, whose first cell is a date once it has a year.
fn column_without_years(sheet: &Sheet) -> Option<usize> {
    let rows = &sheet.rows[..sheet.rows.len().min(limits::TITLE_ROWS + 2)];
    rows.windows(2).find_map(|pair| {
        let mut headed = sheet
            .cells(&pair[0])
            .filter(|(_, heading)| super::layout::heads_dates(*heading));
        headed
            .find(|(column, _)| {
                is_date(Cell::Text(&completed(
                    sheet.text(&pair[1], *column),
                    "2024",
                )))
            })
            .map(|(column, _)| column)
    })
}

fn with_years(sheet: &Sheet, column: usize, first_year: Option<i16>) -> Result<Sheet, Fault> {
    let top = sheet
        .rows
        .iter()
        .take(limits::TITLE_ROWS + 1)
        .flat_map(|row| sheet.cells(row));
    let years = top
        .filter(|(_, heading)| name_of(&heading.shown()) == "year")
        .map(|(column, _)| column)
        .next();
    let mut year = first_year
        .or(years.map(|_| LEAP_YEAR))
        .ok_or(Fault::NoYear)?;
    let mut orders = Orders::new(Days {
        first: date(LEAP_YEAR, 1, 1),
        last: date(LEAP_YEAR, 12, 31),
    });
    let in_a_leap_year = Vec::from_iter(
        sheet
            .rows
            .iter()
            .map(|row| completed(sheet.text(row, column), &LEAP_YEAR.to_string())),
    );
    in_a_leap_year.iter().for_each(|text| orders.learn(text));
    let mut whole = sheet.like();
    let mut month_before = None;
    for (row, text) in sheet.rows.iter().zip(&in_a_leap_year) {
        // From December to January is a new year, whichever way the rows run.
        if let Ok(day) = orders.read(text)
            && let Some(before) = month_before.replace(day.month())
        {
            year = year.saturating_add(i16::from((before - day.month()) / 7));
        }
        let own = years
            .and_then(|years| sheet.get(row, years))
            .map_or(year.to_string(), Value::shown);
        let dated = completed(sheet.text(row, column), &own);
        for (place, value) in sheet.cells(row) {
            let is_completed = place == column && is_date(Cell::Text(text));
            whole.push(
                row.number,
                place,
                if is_completed {
                    Cell::Text(&dated)
                } else {
                    value
                },
            )?;
        }
        if let Some(last) = whole.rows.last_mut() {
            last.width = row.width;
        }
    }
    Ok(whole)
}
