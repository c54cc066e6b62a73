//! What the source lacks, and what could not be read.

use jiff::civil::Date;
use oura_analysis::Metric;
use oura_core::days_between;
use oura_core::phrases::{counted, listed, some_of};
use oura_source::{Limit, Loan, Losses, Refusal, SourceError};
use oura_study::Unread;

use crate::advice::{self, Command, explain_source};
use crate::calendar::Calendar;
use crate::told::Form;

pub(super) fn export_end(last: Date, is_passed: bool, calendar: Calendar) -> String {
    let opening = if is_passed {
        "your export ends"
    } else {
        "this is from your export, which ends"
    };
    match days_between(last, calendar.today()) {
        ..=0 => format!("{opening} on {}", calendar.date(last)),
        days => format!(
            "{opening} on {}, {} ago",
            calendar.date(last),
            counted(days as usize, "day")
        ),
    }
}

pub(super) fn limit(limit: &Limit, calendar: Calendar) -> String {
    match limit {
        Limit::AfterEnd => "all of these days are after the export's end: ask about earlier ones, or import a newer export".to_owned(),
        Limit::BeginsOn(first) => format!("your export begins on {}", calendar.date(*first)),
        Limit::Unknown(unknown) => {
            let each = unknown.iter().map(|(name, runs)| {
                format!("{} for {}", route(name), some_of(runs.iter().map(|run| calendar.span(*run)), 3))
            });
            format!("your export has no {}: unknown, not none", some_of(each, 3))
        }
        Limit::NoRows(names) => format!("your export has no {} at all: there never were any, or Oura left them out", routes(names)),
        Limit::Unfinished(days) => {
            format!("an export was made before {} had ended, so those totals are too low", calendar.dates(days.iter().copied()))
        }
        Limit::OpenRestMode => "a period without an end was still on when the export was made".to_owned(),
        Limit::Trends { days, has_sleep } => format!(
            "data for {} is from a Trends file, which has {}no time series",
            calendar.dates(days.iter().copied()),
            if *has_sleep { "one sleep a day, no naps and " } else { "" }
        ),
    }
}

pub(super) fn lent(Loan { routes, days }: &Loan, calendar: Calendar) -> String {
    let what = if routes.len() > 2 {
        "data".to_owned()
    } else {
        self::routes(routes)
    };
    let days = some_of(days.iter().map(|run| calendar.span(*run)), 3);
    format!("your export gave the {what} for {days}, and Oura's API any other")
}

pub(super) fn refused(refusal: &Refusal, form: Form, calendar: Calendar) -> String {
    let opening = format!(
        "your export gave the {}, and knows nothing after {}",
        routes(&refusal.routes),
        calendar.date(refusal.export_end)
    );
    with_cause(&opening, &refusal.error, form)
}

pub(super) fn with_cause(opening: &str, error: &oura_api::Error, form: Form) -> String {
    match form {
        Form::Report => opening.to_owned(),
        Form::Reply | Form::Shown => format!(
            "{opening}. {}",
            advice::explain_beside_an_export(error).trim_end_matches('.')
        ),
    }
}

pub(super) fn import_losses(Losses { lines, cut_files }: Losses) -> String {
    let lines = (lines > 0).then(|| format!("{} could not be read", counted(lines, "line")));
    let files = (cut_files > 0).then(|| format!("{} looked cut short", counted(cut_files, "file")));
    format!(
        "your export is imported, but {}: download it again if days are missing",
        listed(lines.into_iter().chain(files), "and")
    )
}

/// What one of Oura's routes holds.
fn route(name: &str) -> String {
    match name {
        "sleep" => "nights".to_owned(),
        "daily_sleep" => "sleep scores".to_owned(),
        "daily_spo2" => "blood oxygen".to_owned(),
        "enhanced_tag" => "tags".to_owned(),
        "heartrate" => "heart rate".to_owned(),
        "rest_mode_period" => "rest mode".to_owned(),
        "vO2_max" => "VO2 max".to_owned(),
        "workout" | "session" => format!("{name}s"),
        _ => name.trim_start_matches("daily_").replace('_', " "),
    }
}

pub(super) fn routes(names: &[&str]) -> String {
    listed(names.iter().map(|name| route(name)), "and")
}

/// A cure can name this machine's folders, so a report has none.
pub(super) fn unread(names: &[&str], error: &SourceError, form: Form) -> String {
    match form {
        Form::Report => format!("this lacks {}, which could not be read", routes(names)),
        Form::Reply | Form::Shown => format!(
            "this lacks {}. {}",
            routes(names),
            explain_source(error).trim_end_matches('.')
        ),
    }
}

/// Sign-ins from the Python server all lack this scope, so it gets few words.
pub(super) fn ring_unchecked(error: &SourceError, form: Form) -> String {
    let unchecked = "a change of ring could not be checked for";
    match Unread::from(error) {
        _ if form == Form::Report => unchecked.to_owned(),
        Unread::NotGranted => format!("{unchecked}: `{}` grants that", advice::Login),
        Unread::NotExported => format!("{unchecked}, as your export does not list your rings"),
        Unread::Failed => format!("{unchecked}. {}", error.to_string().trim_end_matches('.')),
    }
}

pub(super) fn journal_unread(cells: &[(&Metric, usize)], rows: usize, form: Form) -> String {
    let cells = some_of(
        cells
            .iter()
            .map(|(metric, count)| format!("{} of {}", counted(*count, "cell"), metric.label)),
        3,
    );
    let parts = [
        Some(cells).filter(|cells| !cells.is_empty()),
        (rows > 0).then(|| counted(rows, "row")),
    ];
    let unread = format!(
        "in your journal, {} could not be read: unknown, not zero",
        listed(parts.into_iter().flatten(), "and")
    );
    match form {
        Form::Report => unread,
        Form::Reply | Form::Shown => {
            format!("{unread}. `{}` has the rows", Command("journal list"))
        }
    }
}
