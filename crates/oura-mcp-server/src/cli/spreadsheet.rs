//! CSV in which no text can become a formula.

use serde_json::Value;

use super::grid::{Grid, text};
use super::terminal;

pub(super) fn csv(grid: &Grid) -> Vec<u8> {
    if grid.columns.is_empty() {
        return Vec::new();
    }
    let mut writer = csv::Writer::from_writer(Vec::new());
    // Writing to memory cannot fail, and every row is as long as the header.
    let _ = writer.write_record(grid.columns.iter().map(|name| defuse(name)));
    for row in &grid.rows {
        let _ = writer.write_record(row.iter().map(|value| match value {
            Value::Null | Value::Bool(_) | Value::Number(_) => text(value),
            _ => defuse(&text(value)),
        }));
    }
    writer.into_inner().unwrap_or_default()
}

/// Puts an apostrophe before a sign that starts a formula: at the start of the cell, and wherever a spreadsheet that
/// expects another separator would start one. CSV often goes to a terminal too, so its controls are spelt out.
fn defuse(text: &str) -> String {
    let piece = |piece: &str| {
        let start = piece.trim_start_matches(|each: char| each.is_whitespace() || each == '"');
        let guard = if start.starts_with(['=', '+', '-', '@']) { "'" } else { "" };
        let body = piece.trim_end_matches(['\t', '\r', '\n']);
        format!("{guard}{}{}", terminal::inert(body), &piece[body.len()..])
    };
    text.split_inclusive([';', '\t', '\r', '\n']).map(piece).collect()
}
