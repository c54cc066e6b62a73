//! What `import` says when it has succeeded.

use oura_core::Days;
use oura_core::phrases::{counted, some_of};
use oura_history::{Affected, History, HistoryError, Report, Tally};
use oura_source::Clock;
use oura_words::advice::{self, Command};
use serde_json::{Value, json};

use super::render::grid::Grid;
use super::render::table;

pub(super) fn describe(report: &Report, history: &History, clock: &Clock) -> Vec<String> {
    let rows = report.tallies.iter().map(|tally| {
        let [from, to] = [
            tally.days.map(|days| days.first),
            tally.days.map(|days| days.last),
        ];
        json!({
            "collection": tally.collection.name(), "records": tally.records, "from": from, "to": to,
            "new days": tally.new_days, "changed days": tally.changed_days,
        })
    });
    let rows: Vec<Value> = rows.collect();
    let mut lines = vec![table::in_order(&Grid::new(&rows)), String::new()];
    for tally in &report.tallies {
        lines.extend(
            changes(tally)
                .iter()
                .map(|sentence| format!("{}: {sentence}", tally.collection.name())),
        );
    }
    for (file, remarks) in &report.remarks {
        let remarks = remarks.lines();
        lines.extend((!remarks.is_empty()).then(|| format!("{file}:")));
        lines.extend(remarks.iter().map(|remark| format!("  {remark}")));
    }
    lines.extend(
        report
            .skipped
            .iter()
            .map(|skipped| format!("Skipped: {skipped}")),
    );
    if !report.not_opened.is_empty() {
        let files = counted(report.not_opened.len(), "file");
        lines.push(format!(
            "Not opened, as they are private or no tool uses them ({files}): {}.",
            some_of(&report.not_opened, 60)
        ));
    }
    lines.extend(
        lines
            .last()
            .is_some_and(|last| !last.is_empty())
            .then(String::new),
    );
    let (skipped_lines, cut_files) = report.losses();
    let skipped = match skipped_lines {
        0 => String::new(),
        count => format!(", less {} that could not be read", counted(count, "line")),
    };
    let cut = match cut_files {
        0 => String::new(),
        count => format!(
            " Mind the {} that looked cut short.",
            counted(count, "file")
        ),
    };
    match history.open(&clock.zone).map(|snapshot| snapshot.span) {
        Ok(span) => lines.extend([
            if report.is_changed {
                format!("Imported{skipped}.{cut}")
            } else {
                format!("Nothing changed.{cut}")
            },
            format!("The history covers {span}, in {}", history.file().display()),
            format!(
                "Tools read it, together with Oura's API if you sign in. `{}` deletes it.",
                Command("forget")
            ),
            String::new(),
            format!(
                "Try asking \"How was my last month?\", or run `{}`.",
                Command("call --source export review_period")
            ),
        ]),
        Err(HistoryError::Missing) => {
            lines.push("Nothing was imported: the files hold no dated record.".to_owned())
        }
        Err(error) => lines.push(advice::explain_source(&error.into())),
    }
    lines
}

/// What became of the days and the values that the history had of one collection.
fn changes(tally: &Tally) -> Vec<String> {
    let Tally {
        removed_records,
        removed_values,
        kept,
        ..
    } = tally;
    let fields =
        |affected: &Affected| some_of(affected.fields.iter().map(|field| format!("`{field}`")), 40);
    let mut sentences = Vec::new();
    if tally.emptied_days > 0 {
        sentences.push(format!(
            "{} now without a record, as this export has none there.",
            counted(tally.emptied_days, "day")
        ));
    }
    if removed_records.records > 0 {
        let records = counted(removed_records.records, "record");
        sentences.push(format!(
            "{records} that this export lacks removed{}.",
            on_days(removed_records)
        ));
    }
    if !removed_values.fields.is_empty() {
        let (fields, days) = (fields(removed_values), on_days(removed_values));
        sentences.push(format!(
            "{fields} removed{days}, as this export has no value there."
        ));
    }
    if tally.filtered_out > 0 {
        sentences.push(format!(
            "the file lacks {} that the history has, so it looks filtered or cut, and they are kept. If you did delete \
             them in the app, import the newest export with --replace.",
            counted(tally.filtered_out, "record")
        ));
    } else if kept.records > 0 {
        sentences.push(format!(
            "{} kept that the file does not speak of.",
            counted(kept.records, "stored record")
        ));
    }
    if !kept.fields.is_empty() {
        sentences.push(format!(
            "the stored {} kept where the file lacks that column or cell.",
            fields(kept)
        ));
    }
    if tally.kept_days > 0 {
        sentences.push(format!(
            "{} not replaced, as the history has newer or fuller data.",
            counted(tally.kept_days, "day")
        ));
    }
    if tally.repeats > 0 {
        sentences.push(format!(
            "{} skipped, as a later row has the same id or values.",
            counted(tally.repeats, "row")
        ));
    }
    sentences
}

fn on_days(affected: &Affected) -> String {
    let days = some_of(Days::runs(affected.days.iter().copied()), 20);
    if days.is_empty() {
        days
    } else {
        format!(" on {days}")
    }
}
