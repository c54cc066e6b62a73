//! An insight for a person or a spreadsheet: the summary, a table, any other figures, and the
//! notes.

use std::ops::ControlFlow;

use oura_analysis::Metric;
use oura_analysis::metric::Kind;
use oura_core::sanitise::tag_words;
use oura_source::journal::PREFIX;
use oura_tools::cell;
use oura_tools::reply::{
    Block, Body, Finding, Findings, Insight, Records, Table, fields_of, number,
};
use serde_json::{Map, Value};

use super::grid::Grid;
use super::{spreadsheet, table};
use crate::cli::{Failure, terminal};

type Record = Map<String, Value>;

pub fn print_csv(insight: &Insight) -> Result<(), Failure> {
    terminal::warn(&insight.summary);
    insight.notes.iter().for_each(|note| terminal::warn(note));
    let csv = match &insight.body {
        Body::Table(rows) if rows.streamed > 0 => with_grid(rows, spreadsheet::rows),
        Body::Table(rows) => with_grid(rows, spreadsheet::csv),
        Body::Figures(Records { rows }) => of_records(rows),
        Body::Findings(Findings { parts, .. }) if !parts.is_empty() => of_records(parts),
        Body::Findings(Findings {
            findings,
            repeats_figures,
            ..
        }) => {
            let mut records: Vec<Record> = findings.iter().map(flat).collect();
            if *repeats_figures {
                let mut repeated = arguments(insight, &["date"]);
                repeated.extend(figures(insight));
                records
                    .iter_mut()
                    .for_each(|record| record.extend(repeated.clone()));
            }
            of_records(&records)
        }
    };
    terminal::write(&csv)
}

fn of_records(records: &[Record]) -> Vec<u8> {
    spreadsheet::csv(&Grid::new(&Vec::from_iter(
        records.iter().cloned().map(Value::from),
    )))
}

/// A `RowSink`. `print_csv` writes the rows that remain.
pub fn stream_csv(
    columns: &[String],
    rows: &[Vec<Value>],
    before: usize,
) -> Result<ControlFlow<()>, String> {
    let grid = Grid::of_rows(columns, rows);
    let csv = if before == 0 {
        spreadsheet::csv(&grid)
    } else {
        spreadsheet::rows(&grid)
    };
    terminal::try_write(&csv)
}

pub fn print_table(insight: &Insight) -> Result<(), Failure> {
    let mut remarks = Record::new();
    if insight.blocks.is_empty() {
        remarks = arguments(insight, &["start_date", "end_date"]);
        remarks.extend(figures(insight));
    }
    let mut parts = vec![table::prose(std::slice::from_ref(&insight.summary))];
    match &insight.body {
        Body::Table(rows) => {
            if let Some(date) = rows.next_start_date {
                remarks.insert("next_start_date".to_owned(), date.to_string().into());
            }
            // A query's columns are the caller's own, whatever they are called.
            parts.push(if rows.stats.is_some() {
                of_metrics(rows)
            } else {
                with_grid(rows, table::in_order)
            });
        }
        Body::Findings(Findings { findings, .. }) => {
            findings
                .iter()
                .for_each(|finding| add_remarks(finding, &mut remarks));
            parts.push(of_rows(&Vec::from_iter(findings.iter().map(brief))));
        }
        Body::Figures(_) => {}
    }
    parts.push(table::record(&Grid::new(&[remarks.into()])));
    for block in &insight.blocks {
        parts.push(match block {
            Block::Table(rows) => of_rows(rows),
            Block::Lines(lines) => table::record(&Grid::new(&[lines.iter().cloned().collect()])),
        });
    }
    parts.push(table::prose(&insight.notes_in_terminal));
    parts.retain(|part| !part.is_empty());
    terminal::say(&parts.join("\n\n"))
}

/// Every column that has a value in any row. The rows have the same headings.
fn of_rows(rows: &[Vec<(String, Value)>]) -> String {
    let Some(first) = rows.first() else {
        return String::new();
    };
    let filled = Vec::from_iter(
        (0..first.len()).filter(|place| rows.iter().any(|row| !row[*place].1.is_null())),
    );
    let columns = filled.iter().map(|place| first[*place].0.clone()).collect();
    let rows = rows
        .iter()
        .map(|row| filled.iter().map(|place| &row[*place].1).collect())
        .collect();
    table::whole(&Grid { columns, rows })
}

/// With times of day and lengths of time as people say them, and with the days behind each mean.
fn of_metrics(table: &Table) -> String {
    let metrics = Vec::from_iter(table.columns.iter().skip(1).map(|name| Metric::named(name)));
    let mut columns = table.columns.clone();
    let mut rows = table.rows.clone();
    for (place, metric) in (1..).zip(&metrics) {
        let Some(metric) =
            metric.filter(|metric| matches!(metric.kind, Kind::TimeOfDay | Kind::Minutes))
        else {
            continue;
        };
        columns[place] = metric
            .name
            .trim_end_matches("_min")
            .trim_end_matches("_h")
            .to_owned();
        rows.iter_mut()
            .for_each(|row| row[place] = cell(metric, row[place].as_f64()));
    }
    if let Some(counts) = &table.counts {
        columns.extend(Vec::from_iter(
            columns.iter().skip(1).map(|name| format!("counts_{name}")),
        ));
        rows.iter_mut()
            .zip(counts)
            .for_each(|(row, counts)| row.extend(counts.iter().copied().map(Value::from)));
    }
    table::whole(&Grid::of_rows(&columns, &rows))
}

/// Those of `names` that the tool takes.
fn arguments(insight: &Insight, names: &[&str]) -> Record {
    names
        .iter()
        .filter_map(|name| Some(((*name).to_owned(), insight.args.get(*name)?.clone())))
        .collect()
}

fn figures(insight: &Insight) -> Record {
    let mut figures = Record::new();
    if let Some(zone) = &insight.timezone {
        figures.insert("timezone".to_owned(), zone.as_str().into());
    }
    figures.extend(insight.figures.clone());
    figures
}

/// Renders a table, with each row of means followed by the counts behind them.
fn with_grid<T>(table: &Table, render: impl FnOnce(&Grid) -> T) -> T {
    let mut grid = Grid::of_rows(&table.columns, &table.rows);
    let counts = table
        .counts
        .iter()
        .flatten()
        .map(|row| row.iter().copied().map(Value::from).collect());
    let counts: Vec<Vec<Value>> = counts.collect();
    if table.counts.is_some() {
        grid.columns
            .extend(table.columns.iter().skip(1).map(|name| format!("n_{name}")));
        grid.rows
            .iter_mut()
            .zip(&counts)
            .for_each(|(row, counts)| row.extend(counts));
    }
    render(&grid)
}

/// Every field of a finding, each in a cell.
fn flat(finding: &Finding) -> Record {
    let mut record = Record::new();
    for (name, value) in fields_of(finding) {
        if name == "interval" {
            record.extend(bounds(finding).map(|(name, bound)| (name.to_owned(), bound)));
        } else if let Some(interval) = value.get("interval") {
            let cells = [
                ("estimate", &value["estimate"]),
                ("low", &interval[0]),
                ("high", &interval[1]),
                ("verdict", &value["verdict"]),
            ];
            record.extend(cells.map(|(field, cell)| (format!("{name}_{field}"), cell.clone())));
        } else if value.is_object() {
            // Its keys are data, such as dates, and differ from finding to finding.
            record.insert(name, value.to_string().into());
        } else {
            record.insert(name, value);
        }
    }
    record
}

fn bounds(finding: &Finding) -> [(&'static str, Value); 2] {
    let [low, high] = finding.interval.clone().unwrap_or_default();
    [("low", low), ("high", high)]
}

/// The fields of a finding for a terminal: what was recorded, and then how sure it is.
fn brief(finding: &Finding) -> Vec<(String, Value)> {
    let size = |value: &Value| match value.as_f64() {
        Some(hours) if finding.is_of_clock => number(60.0 * hours, 0),
        _ => value.clone(),
    };
    // The factors of a screen all have one metric, which the summary names.
    let mut cells = vec![match &finding.factor {
        Some(factor) if Metric::named(factor).is_some() || factor.starts_with(PREFIX) => {
            ("factor", factor.as_str().into())
        }
        Some(factor) => ("factor", tag_words(factor).into()),
        None => ("metric", finding.metric.into()),
    }];
    cells.extend(finding.in_terminal.cells.iter().cloned());
    cells.push(("verdict", finding.sureness.as_str().into()));
    cells.push(("estimate", size(&finding.estimate)));
    cells.extend(bounds(finding).map(|(name, bound)| (name, size(&bound))));
    cells.push((
        "unit",
        if finding.is_of_clock {
            "min"
        } else {
            finding.unit
        }
        .into(),
    ));
    cells.push(("per", finding.per.clone().into()));
    cells.push(("n", finding.n.into()));
    cells
        .into_iter()
        .map(|(heading, cell)| (heading.to_owned(), cell))
        .collect()
}

fn add_remarks(finding: &Finding, remarks: &mut Record) {
    let name = finding.factor.as_deref().unwrap_or(finding.metric);
    for (subject, remark) in &finding.in_terminal.remarks {
        remarks.insert(format!("{name} {subject}"), remark.as_str().into());
    }
    if let Some(reason) = &finding.reason {
        remarks.insert(name.to_owned(), reason.as_str().into());
    }
}
