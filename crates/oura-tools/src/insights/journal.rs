//! What answers say about the journal: what it holds, and what of it could not be read.

use std::collections::BTreeMap;

use oura_analysis::Metric;
use oura_core::Days;
use oura_core::phrases::{counted, listed, some_of};
use oura_source::journal::Journal;
use serde::Serialize;

use super::answer::Answer;
use crate::reply::{Block, DateRange};
use crate::text::advice::Command;

const MOST_LEFT_OUT: usize = 8;

/// One column, over all of its days.
#[derive(Serialize)]
pub struct Described {
    name: &'static str,
    kind: &'static str,
    /// What a day without an entry counts as.
    blank: &'static str,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    morning: bool,
    entries: usize,
    #[serde(flatten)]
    span: Option<DateRange>,
}

/// It also notes the columns that are left out.
pub fn contents(answer: &mut Answer) -> Vec<Described> {
    let journal = answer.call.journal.clone();
    let mut by_reason: BTreeMap<&str, Vec<&str>> = BTreeMap::new();
    for column in journal.left_out() {
        by_reason
            .entry(&column.reason)
            .or_default()
            .push(&column.name);
    }
    for (reason, names) in by_reason.into_iter().take(MOST_LEFT_OUT) {
        answer.note(format!(
            "The journal's {} is left out: {reason}.",
            some_of(names, MOST_LEFT_OUT)
        ));
    }
    let described = journal.columns.iter().map(|column| Described {
        name: column.metric.name,
        kind: column.kind_name(),
        blank: column.blank_name(),
        morning: column.read.is_morning,
        entries: column.entries(Days::ALL),
        span: column.span().map(DateRange::from),
    });
    described.collect()
}

pub fn for_people(contents: &[Described]) -> Block {
    let row = |each: &Described| {
        let ends = each
            .span
            .as_ref()
            .map(|span| format!("{} to {}", span.start_date, span.end_date));
        [
            each.name.into(),
            each.kind.into(),
            each.blank.into(),
            each.entries.into(),
            ends.into(),
        ]
    };
    Block::table(
        ["column", "kind", "blank", "entries", "days"],
        contents.iter().map(row),
    )
}

/// Notes the cells and rows that could not be read, and the blanks that may not mean none, of those
/// of `metrics` that are the journal's.
pub fn note_what_is_unread(answer: &mut Answer, metrics: &[&Metric]) {
    let journal = answer.call.journal.clone();
    let columns = Vec::from_iter(
        metrics
            .iter()
            .filter_map(|metric| journal.column_of(metric)),
    );
    let damaged = columns.iter().filter(|column| column.read.unreadable > 0);
    let cells = some_of(
        damaged.map(|column| {
            format!(
                "{} of {}",
                counted(column.read.unreadable, "cell"),
                column.metric.name
            )
        }),
        3,
    );
    let rows = columns
        .iter()
        .map(|column| column.skipped_rows)
        .max()
        .filter(|rows| *rows > 0)
        .map(|rows| counted(rows, "row"));
    let unread = listed(
        Some(cells)
            .filter(|cells| !cells.is_empty())
            .into_iter()
            .chain(rows),
        "and",
    );
    if !unread.is_empty() {
        answer.note(format!(
            "In the journal, {unread} could not be read: unknown, not zero. `{}` has the rows.",
            Command("journal list")
        ));
    }
    answer.notes(
        columns
            .iter()
            .filter_map(|column| column.doubtful_blanks())
            .take(2),
    );
    if !columns.is_empty() {
        answer.notes(unmatched_flags(&journal));
    }
}

/// A column that was renamed is no longer read as its flag said.
fn unmatched_flags(journal: &Journal) -> Option<String> {
    let readings = journal.files.iter().flat_map(|file| &file.reading);
    let (flag, _) = readings.flat_map(|reading| &reading.unmatched).next()?;
    Some(format!(
        "The journal no longer has a column that {flag} named. If that was renamed, it is now read otherwise: run `{}` again.",
        Command("journal add FILE")
    ))
}
