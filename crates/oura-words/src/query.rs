//! What a query gave, and what its writer should know of the tables.

use oura_analysis::Partial;
use oura_core::Days;
use oura_core::phrases::{counted, listed, some_of};
use oura_source::Limit;
use oura_study::{Caveat, QueryCaveat};

use crate::calendar::Calendar;
use crate::caveats;
use crate::lacks::unread_reason;
use crate::measures::decimal;
use crate::prose::{was, word_count};
use crate::told::{Form, Told};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Ending {
    Whole,
    /// The reply had no room for more rows.
    Truncated,
    /// Its output is no longer being read.
    Closed,
}

/// `figures` are those of a result that has only one row, of numbers.
/// `range` is that of its tables, if it read any. `journal_lack` is why the journal has no rows.
pub fn told(
    rows: usize,
    figures: &[(&str, f64)],
    ending: Ending,
    range: Option<Days>,
    journal_lack: Option<String>,
    calendar: Calendar,
) -> Told {
    let count = counted(rows, "row");
    let over = range
        .map(|range| format!(", from your data for {}", calendar.span(range)))
        .unwrap_or_default();
    let headline = match ending {
        Ending::Whole => format!(
            "the query gave {}{over}",
            in_words(figures).unwrap_or(count)
        ),
        Ending::Truncated => format!("these are only the first {count} of the result{over}"),
        Ending::Closed => "the query was stopped, as its output is no longer being read".to_owned(),
    };
    let advice = "the reply is full: aggregate, select fewer columns, or page with ORDER BY, LIMIT and OFFSET";
    Told::new([headline])
        .must_say(journal_lack.map(|lack| lack.trim_end_matches('.').to_owned()))
        .must_note((ending == Ending::Truncated).then(|| advice.to_owned()))
}

/// "runs 73 and km 512". Nothing, unless they are few and each has a short name.
fn in_words(figures: &[(&str, f64)]) -> Option<String> {
    let is_a_name = |name: &str| {
        name.len() <= 16
            && name
                .chars()
                .all(|each| each.is_ascii_alphanumeric() || each == '_')
    };
    let each = figures
        .iter()
        .map(|(name, figure)| format!("{} {}", name.replace('_', " "), decimal(*figure, 2)));
    let words = listed(each, "and");
    let is_short = (1..=11).contains(&word_count(&words));
    (is_short && figures.iter().all(|(name, _)| is_a_name(name))).then_some(words)
}

/// A count of 0 reads as "none", so days that an export does not speak for change the answer.
pub fn with_unknown_days(told: Told, calendar: Calendar) -> Told {
    let is_unknown = |caveat: &Caveat| matches!(caveat, Caveat::Limit(Limit::Unknown(_)));
    let unknown = told.caveats().iter().find(|caveat| is_unknown(caveat));
    let line = unknown.and_then(|caveat| caveats::in_words(caveat, Form::Reply, calendar));
    told.without_caveats(is_unknown).must_say(line)
}

pub(crate) fn caveat(caveat: &QueryCaveat, calendar: Calendar) -> String {
    match caveat {
        QueryCaveat::TablesBegin(first) => format!(
            "the tables begin on {}: for earlier days, give a start",
            calendar.date(*first)
        ),
        QueryCaveat::NullColumns(unread, names) => format!(
            "{} {} null, as {}",
            some_of(names.iter().map(|name| format!("`{name}`")), 4),
            was(names.len()),
            unread_reason(*unread)
        ),
        QueryCaveat::NullDays(partial, days) => {
            let what = match partial {
                Partial::Unfinished => "the totals of an unfinished day are",
                Partial::Unworn => "activity with the ring mostly off is",
                Partial::NoNight => "sleep on a day without a night is",
            };
            format!(
                "in `days`, {what} null ({})",
                calendar.dates(days.iter().copied())
            )
        }
        QueryCaveat::PartOfToday => {
            "only part of today is in `heart_rate_days`, so it does not compare with whole days"
                .to_owned()
        }
        QueryCaveat::RepeatedWorkouts => {
            "some workouts were recorded twice, and `workouts` has each once".to_owned()
        }
        QueryCaveat::OverlappingSleeps => {
            "`sleep_periods` lists sleeps that overlap: add up `counted_sleep_min`".to_owned()
        }
        QueryCaveat::SplitNights => {
            "some nights are in parts: `is_main` marks the longest part, and `in_night` all of them"
                .to_owned()
        }
    }
}
