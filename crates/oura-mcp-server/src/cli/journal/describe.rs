//! How a journal was read, for its owner to check.

use std::path::Path;

use oura_analysis::Spread;
use oura_core::Days;
use oura_core::phrases::{counted, some_of};
use oura_core::sanitise::{inert, quoted};
use oura_history::journal::{DateOrder, Role, Scale, Table};
use oura_source::journal::{Column, Journal};
use oura_words::Calendar;
use oura_words::advice::Command;
use oura_words::measures::{between, level};

/// On one line, whatever it has in it.
pub(super) fn path(path: &Path) -> String {
    inert(&path.to_string_lossy())
}

pub(super) fn flags(flags: &[(&str, &str)]) -> String {
    let flag = |(flag, value): &(&str, &str)| match value.chars().all(char::is_alphanumeric) {
        true => format!("{flag} {value}"),
        false => format!("{flag} {value:?}"),
    };
    Vec::from_iter(flags.iter().map(flag)).join(" ")
}

/// The file at that place among the journal's.
pub(super) fn file(journal: &Journal, place: usize) -> String {
    let file = &journal.files[place];
    let mut lines = vec![
        format!(
            "{} {}",
            path(&file.link.path),
            flags(&file.link.options.flags())
        )
        .trim_end()
        .to_owned(),
    ];
    let reading = match &file.reading {
        Ok(reading) => reading,
        Err(fault) => return format!("{}\n  It {fault}", lines[0]),
    };
    for table in &reading.tables {
        lines.push(format!("  {}", outline(table)));
        lines.extend(table.remarks.iter().map(|remark| format!("  {remark}")));
    }
    if is_open_in_a_spreadsheet(&file.link.path) {
        lines.push(
            "  It seems to be open in a spreadsheet, where changes count once they are saved."
                .to_owned(),
        );
    }
    for (flag, name) in &reading.unmatched {
        lines.push(format!(
            "  It no longer has the column {} that {flag} names.",
            quoted(name)
        ));
    }
    lines.push(String::new());
    let mut told_group = None;
    for column in journal
        .columns
        .iter()
        .filter(|column| column.files.contains(&place))
    {
        lines.push(format!("  {}: {}", column.metric.name, in_words(column)));
        lines.extend(column.doubtful_blanks().map(|entered| {
            format!(
                "    {}.",
                oura_words::journal::doubtful_blanks(
                    column.metric,
                    entered,
                    Calendar::iso(entered.last)
                )
            )
        }));
        // The words of one column share its remarks.
        if column.read.group.is_none() || told_group != column.read.group.as_ref() {
            lines.extend(
                column
                    .read
                    .remarks
                    .iter()
                    .map(|remark| format!("    {remark}")),
            );
        }
        told_group = column.read.group.as_ref();
    }
    for notes in reading.tables.iter().flat_map(|table| &table.notes) {
        lines.push(format!(
            "  Kept as text: {}, with {}.",
            notes.name,
            counted(notes.texts.len(), "note")
        ));
    }
    lines.extend(reading.tables.iter().flat_map(left_out));
    lines.join("\n")
}

pub(super) fn left_out(table: &Table) -> impl Iterator<Item = String> {
    table
        .left_out
        .iter()
        .map(|column| format!("  Left out: {}, as {}.", column.name, column.reason))
}

fn outline(table: &Table) -> String {
    if let Some(app) = table.app {
        return format!(
            "An export from {app}: {}, for {}.",
            counted(table.rows, "row"),
            table.span
        );
    }
    let sheet = table
        .sheet
        .as_ref()
        .map(|name| format!(" of the sheet {}", quoted(name)))
        .unwrap_or_default();
    let order = match table.date_order {
        Some(DateOrder::Dmy) => ", with the day first",
        Some(DateOrder::Mdy) => ", with the month first",
        None => "",
    };
    let column = if table.date_heading.is_empty() {
        "a column without a heading".to_owned()
    } else {
        quoted(&table.date_heading)
    };
    let shape = if table.is_long {
        " Each row has a name and its value."
    } else {
        ""
    };
    format!(
        "{}, for {}. The headings are in row {}{sheet}, and the dates in {column}{order}.{shape}",
        counted(table.rows, "row"),
        table.span,
        table.header_row
    )
}

/// "an amount, 0 to 4 cups, on 612 days; a blank day is 0"
fn in_words(column: &Column) -> String {
    let (metric, values) = (column.metric, column.values.values(Days::ALL));
    let Some(Spread { mean, min, max, .. }) = Spread::of(&values) else {
        return "it has no value".to_owned();
    };
    let days = counted(values.len(), "day");
    let figures = match column.read.role {
        Role::Event => format!(
            "an event, yes on {} of {days}",
            values.iter().filter(|value| **value > 0.0).count()
        ),
        role => {
            let kind = match (column.read.scale, role, column.read.is_blank_none) {
                (Scale::TimeOfDay, ..) => "a time of day",
                (Scale::Minutes, ..) => "a length of time",
                (_, Role::Amount, true) => "an amount",
                (_, Role::Amount, false) => "a total",
                _ => "a reading",
            };
            format!(
                "{kind}, {} (mean {}) on {days}",
                between(metric, [min, max]),
                level(metric, mean)
            )
        }
    };
    let is_sparse = column
        .span()
        .is_some_and(|span| span.count() as usize > values.len());
    let blank = match column.read.is_blank_none && is_sparse && column.read.unreadable == 0 {
        true => format!(
            "any other day that was filled in is {}",
            column.blank_name()
        ),
        false => format!("a blank day is {}", column.blank_name()),
    };
    let felt = if column.read.is_outcome {
        "; an outcome"
    } else {
        ""
    };
    let night = if column.read.is_morning {
        "; of the night just ended"
    } else {
        ""
    };
    let periods = if column.period_days().is_empty() {
        ""
    } else {
        "; it gives the starts of periods"
    };
    let joined = if column.files.len() > 1 {
        "; joined with its namesake in another sheet or file"
    } else {
        ""
    };
    format!("{figures}; {blank}{felt}{night}{periods}{joined}.")
}

/// Excel and LibreOffice each keep a lock beside it.
fn is_open_in_a_spreadsheet(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    [format!("~${name}"), format!(".~lock.{name}#")]
        .iter()
        .any(|lock| path.with_file_name(lock).exists())
}

pub(super) fn next_steps(journal: &Journal, place: usize) -> String {
    let undecided = journal
        .columns
        .iter()
        .filter(|column| column.files.contains(&place) && column.read.is_undecided);
    let names = some_of(undecided.map(|column| &column.read.name), 8);
    let hint = match names.is_empty() {
        true => String::new(),
        false => format!(
            "The file does not show what {names} holds, so each is taken as a reading. Add the file again with --amount COLUMN if a blank is 0, with --total COLUMN if a day's rows add up and a blank is unknown, or with --reading COLUMN.\n"
        ),
    };
    format!(
        "{hint}Linked. Keep the file where it is and go on filling it in: each answer reads it as it was last saved.\n\
         Try asking \"What does my journal hold?\", or run `{}`.",
        Command("call get_metrics metrics=journal")
    )
}
