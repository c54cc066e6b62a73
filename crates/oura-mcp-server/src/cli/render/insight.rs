//! An insight for a person or a spreadsheet: the summary, a table, any other figures, and the notes.

use std::ops::ControlFlow;

use serde_json::{Map, Value};

use super::grid::Grid;
use super::{spreadsheet, table};
use crate::cli::{Failure, terminal};
use crate::reply::{Body, Finding, Findings, Insight, Table, fields_of};

type Record = Map<String, Value>;

pub fn print_csv(insight: &Insight) -> Result<(), Failure> {
    terminal::warn(&insight.summary);
    insight.notes.iter().for_each(|note| terminal::warn(note));
    let csv = match &insight.body {
        Body::Table(rows) if rows.streamed > 0 => with_grid(rows, spreadsheet::rows),
        Body::Table(rows) => with_grid(rows, spreadsheet::csv),
        Body::Findings(Findings { findings, repeats_figures, .. }) => {
            let mut records: Vec<Record> = findings.iter().map(flat).collect();
            if *repeats_figures {
                let mut repeated = arguments(insight, &["date"]);
                repeated.extend(figures(insight));
                records.iter_mut().for_each(|record| record.extend(repeated.clone()));
            }
            spreadsheet::csv(&Grid::new(&Vec::from_iter(records.into_iter().map(Value::from))))
        }
    };
    terminal::write(&csv)
}

/// A `RowSink`. `print_csv` writes the rows that remain.
pub fn stream_csv(columns: &[String], rows: &[Vec<Value>], before: usize) -> Result<ControlFlow<()>, String> {
    let grid = Grid::of_rows(columns, rows);
    let csv = if before == 0 { spreadsheet::csv(&grid) } else { spreadsheet::rows(&grid) };
    terminal::try_write(&csv)
}

pub fn print_table(insight: &Insight) -> Result<(), Failure> {
    let mut remarks = arguments(insight, &["start_date", "end_date"]);
    remarks.extend(figures(insight));
    let rows = match &insight.body {
        Body::Table(rows) => {
            if let Some(date) = rows.next_start_date {
                remarks.insert("next_start_date".to_owned(), date.to_string().into());
            }
            with_grid(rows, table::in_order)
        }
        Body::Findings(Findings { findings, .. }) => {
            findings.iter().for_each(|finding| add_remarks(finding, &mut remarks));
            table::in_order(&Grid::new(&Vec::from_iter(findings.iter().map(brief))))
        }
    };
    let mut parts = vec![
        table::prose(std::slice::from_ref(&insight.summary)),
        rows,
        table::record(&Grid::new(&[remarks.into()])),
        table::prose(&insight.notes),
    ];
    parts.retain(|part| !part.is_empty());
    terminal::say(&parts.join("\n\n"))
}

/// Those of `names` that the tool takes.
fn arguments(insight: &Insight, names: &[&str]) -> Record {
    names.iter().filter_map(|name| Some(((*name).to_owned(), insight.args.get(*name)?.clone()))).collect()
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
    let counts = table.counts.iter().flatten().map(|row| row.iter().copied().map(Value::from).collect());
    let counts: Vec<Vec<Value>> = counts.collect();
    if table.counts.is_some() {
        grid.columns.extend(table.columns.iter().skip(1).map(|name| format!("n_{name}")));
        grid.rows.iter_mut().zip(&counts).for_each(|(row, counts)| row.extend(counts));
    }
    render(&grid)
}

/// Every field of a finding, each in a cell.
fn flat(finding: &Finding) -> Record {
    let mut record = Record::new();
    for (name, value) in fields_of(finding) {
        if name == "interval" {
            record.extend(bounds(finding).map(|(name, bound)| (name.to_owned(), bound)));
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

/// The fields of a finding that a terminal has room for.
fn brief(finding: &Finding) -> Value {
    let mut cells = Vec::new();
    if let Some(factor) = &finding.factor {
        cells.push(("factor", factor.as_str().into()));
    }
    cells.push(("metric", finding.metric.into()));
    cells.push(("verdict", finding.verdict.into()));
    cells.push(("estimate", finding.estimate.clone()));
    cells.extend(bounds(finding));
    cells.push(("unit", finding.unit.into()));
    if let Some(per) = &finding.per {
        cells.push(("per", per.as_str().into()));
    }
    cells.push(("n", finding.n.into()));
    cells.extend(finding.in_terminal.cells.iter().cloned());
    cells.into_iter().collect()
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
