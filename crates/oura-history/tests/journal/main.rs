//! The journal's reader, on sheets as people keep them. Every file is invented, and most dates are
//! in March 2026.

// Clippy's exemption for tests does not reach the functions that they share.
#![allow(clippy::unwrap_used, clippy::panic)]

mod apps;
mod columns;
mod kinds;
mod refusals;
mod shapes;
mod workbooks;

use jiff::civil::date;
use oura_core::Days;
use oura_history::journal::{self, Column, Options, Table, Today};

const TODAY: &Today = &Today::in_utc(date(2026, 6, 15));

fn amounts(columns: &[&str]) -> Options {
    Options {
        amount: columns.iter().map(|name| (*name).to_owned()).collect(),
        ..Options::default()
    }
}

#[track_caller]
fn read_with(bytes: impl AsRef<[u8]>, options: &Options) -> Table {
    journal::read(bytes.as_ref(), options, TODAY)
        .unwrap()
        .tables
        .remove(0)
}

#[track_caller]
fn read(bytes: impl AsRef<[u8]>) -> Table {
    read_with(bytes, &Options::default())
}

#[track_caller]
fn refusal(bytes: impl AsRef<[u8]>, options: &Options) -> String {
    journal::read(bytes.as_ref(), options, TODAY)
        .unwrap_err()
        .to_string()
}

#[track_caller]
fn column<'a>(table: &'a Table, name: &str) -> &'a Column {
    table
        .columns
        .iter()
        .find(|column| column.name == name)
        .unwrap_or_else(|| panic!("no {name} in {table:#?}"))
}

/// Its value on each day of the table's span, with `?` for unknown.
#[track_caller]
fn values(table: &Table, name: &str) -> String {
    let series = &column(table, name).values;
    Vec::from_iter(table.span.iter().map(|day| {
        series
            .get(day)
            .map_or("?".to_owned(), |value| value.to_string())
    }))
    .join(" ")
}

/// All that an analysis would see of it.
fn contents(table: &Table) -> Vec<String> {
    let describe = |column: &Column| {
        format!(
            "{} {:?} {:?}",
            column.name,
            column.role,
            Vec::from_iter(column.values.points(Days::ALL))
        )
    };
    let mut all = Vec::from_iter(table.columns.iter().map(describe));
    all.sort();
    all
}

#[track_caller]
fn left_out<'a>(table: &'a Table, name: &str) -> &'a str {
    &table
        .left_out
        .iter()
        .find(|column| column.name == name)
        .unwrap_or_else(|| panic!("{name} is read: {table:#?}"))
        .reason
}

/// A sheet of one column, `a`, with those cells from the first of March on.
fn of_cells(cells: &[&str]) -> String {
    let rows = cells
        .iter()
        .zip(1..)
        .map(|(cell, day)| format!("2026-03-{day:02};{cell};{day}\n"));
    format!("date;a;other\n{}", String::from_iter(rows))
}

#[track_caller]
fn assert_says(text: &str, phrases: &[&str]) {
    assert!(
        phrases.iter().all(|phrase| text.contains(phrase)),
        "not all of {phrases:?} are in: {text}"
    );
}
