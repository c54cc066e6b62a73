//! What could not be read in one file, by line. A fault that repeats is shown a few times and then
//! counted.

use std::collections::BTreeMap;

use oura_core::phrases::{counted, some_of};
use oura_core::sanitise::quoted;

use super::Losses;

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
        Self {
            cell: Some((column, text.trim().chars().take(70).collect())),
            cause,
        }
    }

    pub fn describe(&self, place: Place) -> String {
        match &self.cell {
            Some((column, text)) if text.is_empty() => {
                format!("At {place}, `{column}` {}.", self.cause)
            }
            Some((column, text)) => format!(
                "At {place}, `{column}` is {}, which {}.",
                quoted(text),
                self.cause
            ),
            None => format!("At {place}, {}.", self.cause),
        }
    }
}

/// Where a row stands in its file, counted from 1.
#[derive(Clone, Copy)]
pub enum Place {
    /// Its first line and its last.
    Lines([u64; 2]),
    /// Among the documents of a JSON file.
    Record(u64),
}

impl std::fmt::Display for Place {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match *self {
            Self::Lines([first, last]) if first == last => write!(formatter, "line {first}"),
            Self::Lines([first, last]) => write!(formatter, "line {first} (to {last})"),
            Self::Record(number) => write!(formatter, "record {number}"),
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Outcome {
    RowSkipped,
    CellEmptied,
    Kept,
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
    /// Sentences on the file as a whole.
    pub(super) general: Vec<String>,
    pub is_cut: bool,
}

impl Remarks {
    pub(super) fn add(&mut self, place: Place, flaw: &Flaw, outcome: Outcome) {
        if outcome == Outcome::RowSkipped {
            self.lines_skipped += if let Place::Lines([first, last]) = place {
                last - first + 1
            } else {
                1
            };
        }
        let count = self
            .kinds
            .entry((
                outcome,
                flaw.cell.as_ref().map_or("", |cell| cell.0),
                flaw.cause,
            ))
            .or_default();
        *count += 1;
        if *count <= EXAMPLES {
            self.examples.push((flaw.describe(place), outcome));
        }
    }

    pub(super) fn break_off(&mut self, place: Place) {
        self.is_cut = true;
        self.losses.lose_undated_rows();
        self.general.push(format!(
            "The file looks cut short at {place}. Whatever came after that is unknown, not none, and the history keeps \
             what it has. Download the file again, and import it."
        ));
    }

    pub(super) fn first_skipped(&self) -> Option<&str> {
        self.examples
            .iter()
            .find(|(_, outcome)| *outcome == Outcome::RowSkipped)
            .map(|(text, _)| text.as_str())
    }

    /// In rows and cells together.
    pub fn flaw_count(&self) -> usize {
        self.kinds.values().sum()
    }

    pub fn lines(&self) -> Vec<String> {
        let examples = self.examples.iter().map(|(text, outcome)| match outcome {
            Outcome::RowSkipped => format!("{text} The row was skipped."),
            Outcome::CellEmptied => format!("{text} That value is left empty."),
            Outcome::Kept => text.clone(),
        });
        let more = self
            .kinds
            .iter()
            .filter(|(_, count)| **count > EXAMPLES)
            .map(|((outcome, column, cause), count)| {
                let subject = if column.is_empty() {
                    String::new()
                } else {
                    format!("`{column}` ")
                };
                let skipped = if *outcome == Outcome::RowSkipped {
                    ", also skipped"
                } else {
                    ""
                };
                format!(
                    "In {}{skipped}, {subject}{cause}.",
                    counted(count - EXAMPLES, "more row")
                )
            });
        let unread = some_of(self.unread_columns.iter().map(|name| quoted(name)), 8);
        let unread =
            (!unread.is_empty()).then(|| format!("No tool has a use for the column {unread}."));
        examples
            .chain(more)
            .chain(self.general.iter().cloned())
            .chain(unread)
            .collect()
    }
}
