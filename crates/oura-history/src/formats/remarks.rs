//! What could not be read in one file, by line. A fault that repeats is shown a few times and then counted.

use std::collections::{BTreeMap, BTreeSet};

use jiff::civil::Date;

use crate::phrases::{counted, quoted, some_of};

const EXAMPLES: usize = 10;

/// Something wrong with a cell or a row.
pub struct Flaw {
    /// The cell's column and text.
    pub cell: Option<(&'static str, String)>,
    pub cause: &'static str,
}

impl Flaw {
    pub fn of_row(cause: &'static str) -> Self {
        Self { cell: None, cause }
    }

    pub fn of_cell(column: &'static str, text: &str, cause: &'static str) -> Self {
        Self { cell: Some((column, text.trim().chars().take(70).collect())), cause }
    }

    pub fn describe(&self, [first, last]: [u64; 2]) -> String {
        let lines = if first == last { format!("line {first}") } else { format!("line {first} (to {last})") };
        match &self.cell {
            Some((column, text)) if text.is_empty() => format!("At {lines}, `{column}` {}.", self.cause),
            Some((column, text)) => format!("At {lines}, `{column}` is {}, which {}.", quoted(text), self.cause),
            None => format!("At {lines}, {}.", self.cause),
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Outcome {
    RowSkipped,
    CellEmptied,
    Kept,
}

/// Where the skipped rows of a file belonged.
#[derive(Clone, Default)]
pub struct Losses {
    pub days: BTreeSet<Date>,
    /// The number of rows whose day is not known.
    pub undated: usize,
}

#[derive(Default)]
pub struct Remarks {
    pub losses: Losses,
    pub lines_skipped: u64,
    /// The count of each kind of flaw.
    kinds: BTreeMap<(Outcome, &'static str, &'static str), usize>,
    /// In the order of their lines.
    examples: Vec<(String, Outcome)>,
    pub(super) unread_columns: Vec<String>,
}

impl Remarks {
    pub(super) fn add(&mut self, lines: [u64; 2], flaw: &Flaw, outcome: Outcome) {
        self.lines_skipped += if outcome == Outcome::RowSkipped { lines[1] - lines[0] + 1 } else { 0 };
        let count = self.kinds.entry((outcome, flaw.cell.as_ref().map_or("", |cell| cell.0), flaw.cause)).or_default();
        *count += 1;
        if *count <= EXAMPLES {
            self.examples.push((flaw.describe(lines), outcome));
        }
    }

    pub(super) fn first_skipped(&self) -> Option<&str> {
        self.examples.iter().find(|(_, outcome)| *outcome == Outcome::RowSkipped).map(|(text, _)| text.as_str())
    }

    pub fn lines(&self) -> Vec<String> {
        let examples = self.examples.iter().map(|(text, outcome)| match outcome {
            Outcome::RowSkipped => format!("{text} The row was skipped."),
            Outcome::CellEmptied => format!("{text} That value is left empty."),
            Outcome::Kept => text.clone(),
        });
        let more =
            self.kinds.iter().filter(|(_, count)| **count > EXAMPLES).map(|((outcome, column, cause), count)| {
                let subject = if column.is_empty() { String::new() } else { format!("`{column}` ") };
                let skipped = if *outcome == Outcome::RowSkipped { ", also skipped" } else { "" };
                format!("In {}{skipped}, {subject}{cause}.", counted(count - EXAMPLES, "more row"))
            });
        let unread = some_of(self.unread_columns.iter().map(|name| quoted(name)), 8);
        let unread = (!unread.is_empty()).then(|| format!("No tool has a use for the column {unread}."));
        examples.chain(more).chain(unread).collect()
    }
}
