//! Why a journal, or one of its columns, cannot be had, and what to do about it.

use oura_analysis::Metric;
use oura_core::Days;
use oura_core::phrases::some_of;
use oura_core::sanitise::quoted;
use oura_history::journal::LeftOut;
use oura_source::journal::{Journal, JournalFault, column_name};

use crate::advice::{Command, is_bundle};
use crate::calendar::Calendar;
use crate::log;
use crate::prose::{joined, sentence};
use crate::spelling::nearest;

pub fn fault(fault: &JournalFault) -> String {
    let Some(name) = &fault.file_name else {
        return fault.cause.clone();
    };
    let cure = fault
        .is_missing
        .then(|| format!(" `{}` drops the old link.", Command("journal remove FILE")));
    format!(
        "The journal {} {}{}",
        quoted(name),
        fault.cause,
        cure.unwrap_or_default()
    )
}

fn faults(journal: &Journal) -> Option<String> {
    let faults = journal.faults();
    (!faults.is_empty()).then(|| joined(faults.iter().map(fault)))
}

/// Nothing, if there is a journal and all of it can be read.
pub fn why_unusable(journal: &Journal) -> Option<String> {
    if journal.files.is_empty() && journal.links_error.is_none() {
        let how = match is_bundle() {
            true => "choose a spreadsheet in this extension's settings".to_owned(),
            false => format!("link a spreadsheet with `{}`", Command("journal add FILE")),
        };
        Some(format!(
            "No journal is linked: {how}. {}",
            sentence(&log::how_to_start(journal.takes_entries))
        ))
    } else if journal.columns.is_empty() {
        faults(journal).or_else(|| {
            Some(format!(
                "No column of your journal can be used: `{}` says why.",
                Command("journal list")
            ))
        })
    } else {
        faults(journal)
    }
}

/// Why a column of that name cannot be had, if the journal has one, or may have.
pub fn why_not(journal: &Journal, asked: &str) -> Option<String> {
    let key = column_name(asked);
    let words = journal.words_of(asked);
    if !words.is_empty() {
        let names = some_of(words.iter().map(|column| column.metric.name), 8);
        Some(format!(
            "The journal's column {key} holds words, and each is an event of its own. Give one of {names}."
        ))
    } else if let Some(LeftOut { reason, .. }) =
        journal.left_out().find(|column| column.name == key)
    {
        Some(format!("The journal's column {key} is left out: {reason}."))
    } else {
        faults(journal).map(|faults| {
            format!(
                "{} may be in a journal that cannot be read. {faults}",
                quoted(asked)
            )
        })
    }
}

/// For a name that the journal does not find.
pub fn no_column(journal: &Journal, asked: &str) -> String {
    why_not(journal, asked)
        .or_else(|| why_unusable(journal))
        .unwrap_or_else(|| {
            let key = column_name(asked);
            let near = nearest(
                &key,
                journal.columns.iter().map(|column| column.metric.name),
            );
            let near = near
                .map(|name| format!(" Did you mean `{name}`?"))
                .unwrap_or_default();
            format!(
                "The journal has no column {}.{near} It has {}. {}",
                quoted(&key),
                column_names(journal, 10),
                sentence(&log::how_to_start(journal.takes_entries))
            )
        })
}

pub fn column_names(journal: &Journal, most: usize) -> String {
    some_of(
        journal.columns.iter().map(|column| column.metric.name),
        most,
    )
}

pub fn doubtful_blanks(metric: &Metric, entered: Days, calendar: Calendar) -> String {
    format!(
        "{} has entries only for {}, and the file's other days count as none. If you did not keep it then, ask about those days alone",
        metric.label,
        calendar.span(entered)
    )
}
