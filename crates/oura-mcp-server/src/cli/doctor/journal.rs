//! The doctor's findings on linked journals. They give neither a file's name nor a word from it.

use oura_core::days_between;
use oura_core::phrases::counted;
use oura_source::journal::{File, Journals};
use oura_source::{Clock, SourceKind};
use oura_tools::ToolboxConfig;
use oura_words::advice::Command;

use super::finding::Finding;
use super::finding::Grade::{Fine, Warning};

/// There are none, where nothing is linked.
pub(super) async fn examine(settings: &ToolboxConfig, clock: &Clock) -> Vec<Finding> {
    if settings.source.kind() == SourceKind::Demo {
        return Vec::new();
    }
    let journal = Journals::new(&settings.source)
        .current(clock)
        .await
        .unwrap_or_default();
    let of_links = journal
        .links_error
        .iter()
        .map(|error| Warning.of("journal", error.to_string()));
    of_links
        .chain(
            journal
                .files
                .iter()
                .zip(1..)
                .map(|(file, number)| of_file(file, number, clock)),
        )
        .collect()
}

fn of_file(file: &File, number: usize, clock: &Clock) -> Finding {
    let (subject, list) = (format!("journal {number}"), Command("journal list"));
    let reading = match &file.reading {
        Ok(reading) => reading,
        Err(fault) => {
            return Warning.of(
                subject,
                format!("Its file {}. `{list}` has the cure.", fault.in_brief()),
            );
        }
    };
    let columns = || reading.tables.iter().flat_map(|table| &table.columns);
    let age = reading
        .tables
        .iter()
        .map(|table| days_between(table.span.last, clock.today()))
        .min()
        .unwrap_or_default();
    let state = format!(
        "It has {}, and ends {} ago.",
        counted(columns().count(), "column"),
        counted(age as usize, "day")
    );
    let is_flawed = columns().any(|column| column.unreadable > 0)
        || reading.tables.iter().any(|table| table.skipped_rows > 0)
        || !reading.unmatched.is_empty();
    match is_flawed {
        true => Warning.of(
            subject,
            format!("{state} Part of it cannot be read, and `{list}` says which."),
        ),
        false => Fine.of(subject, state),
    }
}
