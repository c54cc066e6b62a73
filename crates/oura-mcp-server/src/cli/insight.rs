//! An insight for a person or a spreadsheet: the summary, a table, any other figures, and the notes.

use serde_json::{Map, Value};

use super::grid::{Grid, text};
use super::{Failure, spreadsheet, table, terminal};

/// The fields that the summary, the table and the notes already give.
const SHOWN_OTHERWISE: [&str; 14] = [
    "tool",
    "tables",
    "history",
    "args",
    "source",
    "summary",
    "findings",
    "notes",
    "columns",
    "rows",
    "counts",
    "stats",
    "truncated",
    "tested",
];
/// The fields of a finding that a terminal has room for, in order.
const FINDING_COLUMNS: [&str; 12] =
    ["factor", "metric", "verdict", "estimate", "low", "high", "unit", "per", "n", "value", "mean", "n_with"];

fn items<'a>(reply: &'a Value, field: &str) -> &'a [Value] {
    reply[field].as_array().map_or(&[], Vec::as_slice)
}

/// The reply's own table, if it needs nothing added.
fn plain_table(reply: &Value) -> Option<Grid<'_>> {
    let is_plain = reply["rows"].is_array() && reply["counts"].is_null();
    is_plain.then(|| Grid::of_arrays(items(reply, "columns"), items(reply, "rows")))
}

/// The rows of a table with their counts, or the findings, each as a flat record.
fn records(reply: &Value) -> Vec<Value> {
    let columns: Vec<String> = items(reply, "columns").iter().map(text).collect();
    let row = |(index, row): (usize, &Value)| {
        let cells = columns.iter().cloned().zip(row.as_array().into_iter().flatten().cloned());
        let counts = reply["counts"][index].as_array().into_iter().flatten().cloned();
        cells.chain(columns.iter().skip(1).map(|name| format!("n_{name}")).zip(counts)).collect()
    };
    let finding = |finding: &Value| {
        let fields = finding.as_object().into_iter().flatten().flat_map(|(name, value)| match name.as_str() {
            "interval" => vec![("low".to_owned(), value[0].clone()), ("high".to_owned(), value[1].clone())],
            // Its keys are dates, which differ from finding to finding.
            "line" => vec![(name.clone(), value.to_string().into())],
            _ => vec![(name.clone(), value.clone())],
        });
        fields.collect()
    };
    let counted = items(reply, "rows").iter().take(items(reply, "counts").len());
    counted.enumerate().map(row).chain(items(reply, "findings").iter().map(finding)).collect()
}

fn figures(reply: &Value) -> Map<String, Value> {
    let fields = reply.as_object().into_iter().flatten().filter(|(name, _)| !SHOWN_OTHERWISE.contains(&name.as_str()));
    fields.map(|(name, value)| (name.clone(), value.clone())).collect()
}

pub(super) fn print_csv(reply: &Value) -> Result<(), Failure> {
    [&reply["summary"]].into_iter().chain(items(reply, "notes")).for_each(|remark| terminal::warn(&text(remark)));
    let mut records = records(reply);
    // A sleep pattern is its figures, and its one finding only one of them.
    if let ([Value::Object(only)], true) = (&mut records[..], reply["tool"] == "analyze_sleep_pattern") {
        only.extend(figures(reply));
    }
    // What is said of the night as a whole goes on each of its rows.
    if reply["tool"] == "get_recovery_status" {
        let night = [("date".to_owned(), reply["args"]["date"].clone())].into_iter().chain(figures(reply));
        let night: Map<String, Value> = night.collect();
        records.iter_mut().filter_map(Value::as_object_mut).for_each(|record| record.extend(night.clone()));
    }
    terminal::write(&spreadsheet::csv(&plain_table(reply).unwrap_or_else(|| Grid::new(&records))))
}

pub(super) fn print_table(reply: &Value) -> Result<(), Failure> {
    let mut records = records(reply);
    if reply["findings"].is_array() {
        let pick = |record: &Value| {
            FINDING_COLUMNS.iter().filter_map(|name| Some((*name, record.get(name)?.clone()))).collect()
        };
        records = records.iter().map(pick).collect();
    }
    let mut figures = figures(reply);
    for finding in items(reply, "findings") {
        let name = text(finding.get("factor").unwrap_or(&finding["metric"]));
        let point = |point: &Value| format!("{} to {} at {}", point["before"], point["after"], text(&point["date"]));
        let points: Vec<String> = items(finding, "change_points").iter().map(point).collect();
        figures.extend((!points.is_empty()).then(|| (format!("{name} shifts"), points.join("; ").into())));
        figures.extend(finding.get("reason").map(|reason| (name, reason.clone())));
    }
    let range = ["start_date", "end_date"]
        .into_iter()
        .filter_map(|name| Some((name.to_owned(), reply["args"].get(name)?.clone())));
    figures = range.chain(figures).collect();
    let notes: Vec<String> = items(reply, "notes").iter().map(text).collect();
    let parts = [
        table::prose(&[text(&reply["summary"])]),
        table::in_order(&plain_table(reply).unwrap_or_else(|| Grid::new(&records))),
        table::record(&Grid::new(&[Value::Object(figures)])),
        table::prose(&notes),
    ];
    terminal::say(&parts.into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join("\n\n"))
}
