//! Tables for a terminal: the columns that matter most, as many as fit.

use comfy_table::{CellAlignment, ContentArrangement, Table, presets};
use oura_core::sanitise::inert;
use oura_tools::reply::{Pick, Shown};
use oura_words::measures::hours_and_minutes;
use serde_json::Value;
use unicode_width::UnicodeWidthStr;

use super::grid::{Grid, text};

const DEFAULT_WIDTH: usize = 100;
const GAP: usize = 2;
const LONGEST_CELL: usize = 60;

struct Column {
    heading: String,
    cells: Vec<String>,
    numeric: bool,
}

impl Column {
    fn new(grid: &Grid, place: usize, heading: String, shown: Shown) -> Self {
        let values = || grid.rows.iter().map(|row| row[place]);
        // Lengths of time, such as "7 h 05", line up as numbers do.
        let is_length = |value: &Value| {
            value
                .as_str()
                .is_some_and(|text| text.len() < 9 && text.contains(" h "))
        };
        let numeric =
            values().all(|value| value.is_number() || value.is_null() || is_length(value));
        Self {
            heading,
            cells: values().map(|value| cell(value, shown)).collect(),
            numeric,
        }
    }

    /// Broken at its underscores, a long name is no wider than its numbers.
    fn named(grid: &Grid, place: usize) -> Self {
        Self::new(
            grid,
            place,
            inert(&grid.columns[place]).replace(['_', '.'], "\n"),
            Shown::AsIs,
        )
    }

    fn width(&self) -> usize {
        let lines = self
            .heading
            .lines()
            .chain(self.cells.iter().map(String::as_str));
        lines.map(UnicodeWidthStr::width).max().unwrap_or(0) + GAP
    }
}

fn cell(value: &Value, shown: Shown) -> String {
    let whole = match (shown, value) {
        (Shown::UnlessNight, _) if value.is_null() || value == "long_sleep" => String::new(),
        (_, Value::Null) => "-".to_owned(),
        (Shown::Duration, Value::Number(seconds)) => {
            hours_and_minutes(seconds.as_f64().unwrap_or_default() / 60.0)
        }
        (Shown::Clock, Value::String(time)) => inert(time.get(11..16).unwrap_or(time)),
        _ => inert(&text(value)),
    };
    match whole.char_indices().nth(LONGEST_CELL) {
        Some((end, _)) => format!("{}...", &whole[..end]),
        None => whole,
    }
}

/// An empty table without rules, for `draw`.
pub fn plain() -> Table {
    let mut table = Table::new();
    table.load_style(presets::NOTHING);
    // A terminal that was never given a size, as in some containers, reports a width of 0.
    if table.width() == Some(0) {
        table.set_width(DEFAULT_WIDTH as u16);
    }
    table
}

pub fn draw(mut table: Table) -> String {
    for column in table.column_iter_mut() {
        column.set_padding((0, GAP as u16));
    }
    table.trim_fmt()
}

/// A row for each record.
pub fn rows(picks: &[Pick], grid: &Grid) -> String {
    if grid.rows.is_empty() {
        return "No records.".to_owned();
    }
    let place_of = |name: &str| grid.columns.iter().position(|column| column == name);
    let picked = picks.iter().filter_map(|(heading, name, shown)| {
        Some(Column::new(
            grid,
            place_of(name)?,
            (*heading).to_owned(),
            *shown,
        ))
    });
    let mut columns: Vec<Column> = picked
        .filter(|column| column.cells.iter().any(|cell| !cell.is_empty()))
        .collect();
    if columns.is_empty() {
        let mut places: Vec<usize> = (0..grid.columns.len()).collect();
        places.sort_by_key(|place| importance(&grid.columns[*place], place_of("day").is_some()));
        columns = places
            .into_iter()
            .map(|place| Column::named(grid, place))
            .collect();
    }
    fit(grid, columns)
}

/// A row for each record, with the columns as they come.
pub fn in_order(grid: &Grid) -> String {
    match grid.rows.is_empty() {
        true => String::new(),
        false => fit(
            grid,
            (0..grid.columns.len())
                .map(|place| Column::named(grid, place))
                .collect(),
        ),
    }
}

/// The same with every column. Those that do not fit go on in another table, beside the first
/// column again.
pub fn whole(grid: &Grid) -> String {
    if grid.rows.is_empty() {
        return String::new();
    }
    let mut columns =
        Vec::from_iter((0..grid.columns.len()).map(|place| Column::named(grid, place)));
    let mut tables = Vec::new();
    loop {
        let count = fitting(&columns).max(2).min(columns.len());
        tables.push(of_columns(&columns[..count], grid.rows.len()));
        if count == columns.len() {
            return tables.join("\n\n");
        }
        columns.drain(1..count);
    }
}

/// How many of `columns` the terminal has room for.
fn fitting(columns: &[Column]) -> usize {
    let mut room = plain().width().map_or(DEFAULT_WIDTH, usize::from) + GAP;
    columns
        .iter()
        .map_while(|column| room.checked_sub(column.width()).map(|left| room = left))
        .count()
}

fn of_columns(columns: &[Column], rows: usize) -> String {
    let mut table = plain();
    table.set_header(columns.iter().map(|column| &column.heading));
    table.add_rows((0..rows).map(|row| columns.iter().map(move |column| &column.cells[row])));
    for (drawn, _) in table
        .column_iter_mut()
        .zip(columns)
        .filter(|(_, column)| column.numeric)
    {
        drawn.set_cell_alignment(CellAlignment::Right);
    }
    draw(table)
}

fn fit(grid: &Grid, mut columns: Vec<Column>) -> String {
    columns.truncate(fitting(&columns).max(1));
    let table = of_columns(&columns, grid.rows.len());
    match grid.columns.len() - columns.len() {
        0 => table,
        hidden => {
            format!("{table}\n\nColumns not shown: {hidden}. For all, use --format csv or json.")
        }
    }
}

/// Lower comes first.
fn importance(column: &str, has_day: bool) -> u8 {
    match column {
        "timestamp" if has_day => 5,
        "day" | "start_day" | "start" => 0,
        "score" | "activity" | "type" | "tag_type_code" | "custom_name" | "comment" => 1,
        "id" | "timestamp_unix" => 5,
        "end_time" | "end_datetime" => 4,
        _ if column.contains('.') => 3,
        _ => 2,
    }
}

/// One record, with a line for each field.
pub fn record(grid: &Grid) -> String {
    in_lines(plain(), grid)
}

/// The same, wrapped even where there is no terminal to give a width.
pub fn definitions(grid: &Grid) -> String {
    let mut table = plain();
    table.set_width(table.width().unwrap_or(DEFAULT_WIDTH as u16));
    in_lines(table, grid)
}

fn in_lines(mut table: Table, grid: &Grid) -> String {
    let fields = grid
        .rows
        .iter()
        .flat_map(|row| grid.columns.iter().zip(row));
    table
        .set_content_arrangement(ContentArrangement::Dynamic)
        .add_rows(fields.map(|(name, value)| {
            let is_series = value.as_array().is_some_and(|items| items.len() > 20);
            [
                inert(name),
                if is_series || value.is_null() {
                    cell(value, Shown::AsIs)
                } else {
                    inert(&text(value))
                },
            ]
        }));
    draw(table)
}

/// Every column, with long cells wrapped.
pub fn wrapped(grid: &Grid) -> String {
    let mut table = plain();
    table
        .set_content_arrangement(ContentArrangement::Dynamic)
        .set_header(&grid.columns);
    table.add_rows(
        grid.rows
            .iter()
            .map(|row| row.iter().map(|value| inert(&text(value)))),
    );
    draw(table)
}

/// Paragraphs, wrapped at words.
pub fn prose(paragraphs: &[String]) -> String {
    let mut table = plain();
    table.set_width(table.width().unwrap_or(DEFAULT_WIDTH as u16));
    table
        .set_content_arrangement(ContentArrangement::Dynamic)
        .add_rows(paragraphs.iter().map(|text| [inert(text)]));
    draw(table)
}
