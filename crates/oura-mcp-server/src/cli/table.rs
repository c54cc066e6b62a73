//! Tables for a terminal: the columns that matter most, as many as fit.

use comfy_table::{CellAlignment, ContentArrangement, Table, presets};
use serde_json::Value;

use super::grid::{Grid, text};
use super::terminal::inert;

const DEFAULT_WIDTH: usize = 100;
const GAP: usize = 2;
const LONGEST_CELL: usize = 60;

#[derive(Clone, Copy)]
enum Shown {
    AsIs,
    /// Seconds as h:mm.
    Duration,
    /// The hour and minute of a local time.
    Clock,
    /// A sleep's type, only where a nap stands in for a missing night.
    UnlessNight,
}

/// A heading, the column under it, and how its cells are shown.
type Pick = (&'static str, &'static str, Shown);

/// For documents that are too wide for a terminal, or hard to read as they are.
fn picks(tool: &str) -> &'static [Pick] {
    use Shown::{AsIs, Clock, Duration, UnlessNight};
    match tool {
        "get_daily_summary" => &[
            ("day", "day", AsIs),
            ("sleep\nscore", "sleep_score", AsIs),
            ("readiness\nscore", "readiness_score", AsIs),
            ("not a\nnight", "main_sleep.type", UnlessNight),
            ("to bed", "main_sleep.bedtime_start", Clock),
            ("up", "main_sleep.bedtime_end", Clock),
            ("asleep\nh:mm", "main_sleep.total_sleep_seconds", Duration),
            ("HRV\nms", "main_sleep.average_hrv", AsIs),
            ("lowest\nbpm", "main_sleep.lowest_heart_rate", AsIs),
            ("steps", "steps", AsIs),
            ("activity\nscore", "activity_score", AsIs),
            ("temp\n°C", "temperature_deviation_c", AsIs),
        ],
        "get_sleep_periods" => &[
            ("day", "day", AsIs),
            ("type", "type", AsIs),
            ("to bed", "bedtime_start", Clock),
            ("up", "bedtime_end", Clock),
            ("asleep\nh:mm", "total_sleep_duration", Duration),
            ("deep\nh:mm", "deep_sleep_duration", Duration),
            ("REM\nh:mm", "rem_sleep_duration", Duration),
            ("awake\nh:mm", "awake_time", Duration),
            ("HRV\nms", "average_hrv", AsIs),
            ("breaths\n/min", "average_breath", AsIs),
        ],
        "get_daily_activity" => &[
            ("day", "day", AsIs),
            ("score", "score", AsIs),
            ("steps", "steps", AsIs),
            ("active\nkcal", "active_calories", AsIs),
            ("total\nkcal", "total_calories", AsIs),
            ("high\nh:mm", "high_activity_time", Duration),
            ("medium\nh:mm", "medium_activity_time", Duration),
            ("low\nh:mm", "low_activity_time", Duration),
            ("inactive\nh:mm", "sedentary_time", Duration),
        ],
        "get_daily_stress" => &[
            ("day", "day", AsIs),
            ("high stress\nh:mm", "stress_high", Duration),
            ("high recovery\nh:mm", "recovery_high", Duration),
            ("summary", "day_summary", AsIs),
        ],
        "get_workouts" => &[
            ("day", "day", AsIs),
            ("activity", "activity", AsIs),
            ("from", "start_datetime", Clock),
            ("to", "end_datetime", Clock),
            ("intensity", "intensity", AsIs),
            ("kcal", "calories", AsIs),
            ("metres", "distance", AsIs),
            ("label", "label", AsIs),
        ],
        _ => &[],
    }
}

struct Column {
    heading: String,
    cells: Vec<String>,
    numeric: bool,
}

impl Column {
    fn new(grid: &Grid, place: usize, heading: String, shown: Shown) -> Self {
        let values = || grid.rows.iter().map(|row| row[place]);
        let numeric = values().all(|value| value.is_number() || value.is_null());
        Self { heading, cells: values().map(|value| cell(value, shown)).collect(), numeric }
    }

    /// Broken at its underscores, a long name is no wider than its numbers.
    fn named(grid: &Grid, place: usize) -> Self {
        Self::new(grid, place, inert(&grid.columns[place]).replace(['_', '.'], "\n"), Shown::AsIs)
    }

    fn width(&self) -> usize {
        let lines = self.heading.lines().chain(self.cells.iter().map(String::as_str));
        lines.map(|line| line.chars().count()).max().unwrap_or(0) + GAP
    }
}

fn cell(value: &Value, shown: Shown) -> String {
    let whole = match (shown, value) {
        (Shown::UnlessNight, _) if value.is_null() || value == "long_sleep" => String::new(),
        (_, Value::Null) => "-".to_owned(),
        (Shown::Duration, Value::Number(seconds)) => {
            let minutes = (seconds.as_f64().unwrap_or_default() / 60.0).round() as i64;
            format!("{}:{:02}", minutes / 60, minutes % 60)
        }
        (Shown::Clock, Value::String(time)) => inert(time.get(11..16).unwrap_or(time)),
        _ => inert(&text(value)),
    };
    match whole.char_indices().nth(LONGEST_CELL) {
        Some((end, _)) => format!("{}...", &whole[..end]),
        None => whole,
    }
}

fn plain() -> Table {
    let mut table = Table::new();
    table.load_style(presets::NOTHING);
    // A terminal that was never given a size, as in some containers, reports a width of 0.
    if table.width() == Some(0) {
        table.set_width(DEFAULT_WIDTH as u16);
    }
    table
}

fn draw(mut table: Table) -> String {
    for column in table.column_iter_mut() {
        column.set_padding((0, GAP as u16));
    }
    table.trim_fmt()
}

/// A row for each record.
pub(super) fn rows(tool: &str, grid: &Grid) -> String {
    if grid.rows.is_empty() {
        return "No records.".to_owned();
    }
    let place_of = |name: &str| grid.columns.iter().position(|column| column == name);
    let picked = picks(tool)
        .iter()
        .filter_map(|(heading, name, shown)| Some(Column::new(grid, place_of(name)?, (*heading).to_owned(), *shown)));
    let mut columns: Vec<Column> = picked.filter(|column| column.cells.iter().any(|cell| !cell.is_empty())).collect();
    if columns.is_empty() {
        let mut places: Vec<usize> = (0..grid.columns.len()).collect();
        places.sort_by_key(|place| importance(&grid.columns[*place], place_of("day").is_some()));
        columns = places.into_iter().map(|place| Column::named(grid, place)).collect();
    }
    fit(grid, columns)
}

/// A row for each record, with the columns as they come.
pub(super) fn in_order(grid: &Grid) -> String {
    match grid.rows.is_empty() {
        true => String::new(),
        false => fit(grid, (0..grid.columns.len()).map(|place| Column::named(grid, place)).collect()),
    }
}

fn fit(grid: &Grid, mut columns: Vec<Column>) -> String {
    let mut table = plain();
    let mut room = table.width().map_or(DEFAULT_WIDTH, usize::from) + GAP;
    let fitting = columns.iter().map_while(|column| room.checked_sub(column.width()).map(|left| room = left)).count();
    columns.truncate(fitting.max(1));
    table.set_header(columns.iter().map(|column| &column.heading));
    table.add_rows((0..grid.rows.len()).map(|row| columns.iter().map(move |column| &column.cells[row])));
    for (drawn, _) in table.column_iter_mut().zip(&columns).filter(|(_, column)| column.numeric) {
        drawn.set_cell_alignment(CellAlignment::Right);
    }
    match grid.columns.len() - columns.len() {
        0 => draw(table),
        hidden => format!("{}\n\nColumns not shown: {hidden}. For all, use --format csv or json.", draw(table)),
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
pub(super) fn record(grid: &Grid) -> String {
    let mut table = plain();
    let fields = grid.rows.iter().flat_map(|row| grid.columns.iter().zip(row));
    table.set_content_arrangement(ContentArrangement::Dynamic).add_rows(fields.map(|(name, value)| {
        let is_series = value.as_array().is_some_and(|items| items.len() > 20);
        [inert(name), if is_series || value.is_null() { cell(value, Shown::AsIs) } else { inert(&text(value)) }]
    }));
    draw(table)
}

/// Every column, with long cells wrapped.
pub(super) fn wrapped(grid: &Grid) -> String {
    let mut table = plain();
    table.set_content_arrangement(ContentArrangement::Dynamic).set_header(&grid.columns);
    table.add_rows(grid.rows.iter().map(|row| row.iter().map(|value| inert(&text(value)))));
    draw(table)
}

/// Paragraphs, wrapped at words.
pub(super) fn prose(paragraphs: &[String]) -> String {
    let mut table = plain();
    table.set_width(table.width().unwrap_or(DEFAULT_WIDTH as u16));
    table.set_content_arrangement(ContentArrangement::Dynamic).add_rows(paragraphs.iter().map(|text| [inert(text)]));
    draw(table)
}
