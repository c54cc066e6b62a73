//! CSV in which no text can become a formula.

use csv::{QuoteStyle, WriterBuilder};
use oura_core::sanitise::defused;
use serde_json::Value;

use super::grid::{Grid, text};

pub fn csv(grid: &Grid) -> Vec<u8> {
    let mut csv = header(&grid.columns);
    csv.append(&mut rows(grid));
    csv
}

pub fn header(columns: &[String]) -> Vec<u8> {
    lines(
        (!columns.is_empty()).then(|| columns.iter().map(|name| defused(name))),
        QuoteStyle::Necessary,
    )
}

pub fn rows(grid: &Grid) -> Vec<u8> {
    let cell = |value: &&Value| match value {
        Value::Null | Value::Bool(_) | Value::Number(_) => text(value),
        _ => defused(&text(value)),
    };
    // Where the comma marks decimals a line is one cell, and `-1,5+A1` a formula. With quotes in
    // it, it is none.
    let has_sign = grid.rows.iter().any(|row| {
        row.first()
            .and_then(|first| first.as_f64())
            .is_some_and(f64::is_sign_negative)
    });
    let style = if has_sign {
        QuoteStyle::NonNumeric
    } else {
        QuoteStyle::Necessary
    };
    lines(
        grid.rows
            .iter()
            .filter(|row| !row.is_empty())
            .map(|row| row.iter().map(cell)),
        style,
    )
}

fn lines(
    rows: impl IntoIterator<Item = impl Iterator<Item = String>>,
    style: QuoteStyle,
) -> Vec<u8> {
    let mut writer = WriterBuilder::new()
        .quote_style(style)
        .from_writer(Vec::new());
    // Writing to memory cannot fail, and all rows are of one length.
    rows.into_iter()
        .for_each(|row| drop(writer.write_record(row)));
    writer.into_inner().unwrap_or_default()
}
