//! What was logged, and what it will take for a question about it to have an answer.

use oura_core::Days;
use oura_core::phrases::{listed, some_of};
use oura_core::sanitise::tag;
use oura_history::journal::log::{Added, End, Entry, EntryKind};
use oura_source::journal::without_prefix;
use oura_study::{LogStudy, NameProgress};

use crate::advice::Command;
use crate::calendar::Calendar;
use crate::measures::decimal;
use crate::package::Package;
use crate::prose::{joined, so_many};
use crate::told::Told;

pub const NOT_ALLOWED: &str = "Nothing was logged, as this connection may only read. To allow logging, connect again and tick \"Also let it add to my log\" on the consent page.";

/// A clause on how the owner comes to have a habit recorded.
pub fn how_to_start(takes_entries: bool) -> String {
    match Package::current() {
        _ if takes_entries => "the tool log_entry records a habit from the chat".to_owned(),
        Some(Package::Bundle) => {
            "to log habits from the chat, turn on Logging in this extension's settings".to_owned()
        }
        Some(Package::Container) => {
            "to log habits from the chat, add log to OURA_MCP_TOOLSETS".to_owned()
        }
        None => format!(
            "to log habits from the chat, run `{}`",
            Command("setup CLIENT --log")
        ),
    }
}

pub fn told(study: &LogStudy, calendar: Calendar) -> Told {
    let added = &study.added;
    let withdrawal = added.withdrawn.as_ref().map(|entries| match entries.len() {
        0 => "that note is withdrawn".to_owned(),
        _ => format!(
            "withdrawn: {}",
            some_of(
                entries.iter().map(|entry| what_and_when(entry, calendar)),
                2
            )
        ),
    });
    if study.progress.is_empty() {
        return match (&added.id, withdrawal) {
            (Some(_), withdrawal) => {
                Told::new(["your note is logged".to_owned()]).must_say(withdrawal)
            }
            (None, Some(withdrawal)) => {
                Told::new([withdrawal, "those entries are withdrawn".to_owned()])
            }
            (None, None) => Told::new(["those entries were withdrawn already".to_owned()]),
        };
    }
    let each = Vec::from_iter(
        added
            .entries
            .iter()
            .map(|entry| what_and_when(entry, calendar)),
    );
    let kept_kinds = added.kept_kinds.iter().map(|entry| {
        format!(
            "{} stays a {}, as it was first logged",
            tag(&entry.name),
            entry.kind.name()
        )
    });
    let repeats = added.repeats.iter().map(|entry| {
        format!(
            "{} was already logged for that day, and both entries count",
            tag(&entry.name)
        )
    });
    let alike = study.alike.iter().map(|(new, older)| format!("{} is a new name, apart from {}: if they are one thing, undo this and use the older name", tag(new), tag(older)));
    let stops = added
        .stops
        .iter()
        .map(|entry| format!("{} counts as stopped from then on", tag(&entry.name)));
    let of_names = study
        .progress
        .iter()
        .filter_map(|each| how_it_counts(each, added));
    let mut others = study
        .progress
        .iter()
        .filter(|each| !added.stops.contains(&each.entry));
    Told::new([
        format!("logged {}", listed(each, "and")),
        format!("logged {}", so_many(added.entries.len(), "thing")),
    ])
    .must_say(withdrawal)
    .must_say(stops.take(1))
    .must_say(
        others
            .clone()
            .find_map(|each| night_line(&each.entry, calendar)),
    )
    .must_say(others.next().map(progress_line))
    .must_note(
        of_names
            .chain(kept_kinds)
            .chain(repeats)
            .chain(alike)
            .take(3),
    )
}

/// Where an analysis will see an entry otherwise than it was given.
fn how_it_counts(progress: &NameProgress, added: &Added) -> Option<String> {
    let NameProgress { entry, metric, .. } = progress;
    let (name, metric) = (tag(&entry.name), (*metric)?);
    let is_mixed = added.mixed.contains(entry);
    if added.replacements.contains(entry) {
        Some(format!(
            "that takes the place of your usual {name} for the day: if it was on top, undo this and log the day's total"
        ))
    } else if is_mixed && metric.is_event() {
        Some(format!(
            "{name} counts as yes or no, until most of its entries have an amount"
        ))
    } else if is_mixed && entry.value.is_none() {
        Some(format!(
            "{name} is kept in amounts, so that day is unknown without one: undo this, and log how much"
        ))
    } else if without_prefix(metric.name) != Some(&entry.key()) {
        Some(format!(
            "{name} is kept as {}, as a journal has another kind of column of that name",
            metric.name
        ))
    } else {
        None
    }
}

/// `"wine" (2 glasses) yesterday`
fn what_and_when(entry: &Entry, calendar: Calendar) -> String {
    let amount = entry
        .value
        .map(|value| format!("({})", joined([&decimal(value, 3), &entry.unit])));
    let when = match entry.end {
        End::Ongoing => format!("for each day from {} on", calendar.date(entry.date)),
        End::On(last) if last > entry.date => format!(
            "for each day from {}",
            calendar.span(Days {
                first: entry.date,
                last
            })
        ),
        End::On(_) if entry.is_of_a_night() => format!("for {}", night_of(entry, calendar)),
        End::On(_) => format!("for {}", calendar.on(entry.date).trim_start_matches("on ")),
    };
    joined([tag(&entry.name), amount.unwrap_or_default(), when])
}

fn night_of(entry: &Entry, calendar: Calendar) -> String {
    match entry.night() {
        morning if morning > calendar.today() => "the coming night".to_owned(),
        morning => calendar.night(morning).trim_start_matches("in ").to_owned(),
    }
}

fn night_line(entry: &Entry, calendar: Calendar) -> Option<String> {
    let night = night_of(entry, calendar);
    let is_of_one_night = entry.kind == EntryKind::Habit
        && entry.end == End::On(entry.date)
        && !entry.is_of_a_night();
    is_of_one_night.then(|| format!("{} bears on {night}", tag(&entry.name)))
}

fn progress_line(progress: &NameProgress) -> String {
    let NameProgress {
        entry,
        more_entries,
        more_other_days,
        ..
    } = progress;
    let name = tag(&entry.name);
    match (more_entries, more_other_days) {
        (_, 1..) if entry.end != End::On(entry.date) && entry.kind == EntryKind::Habit => format!(
            "to see what {name} did, ask what has changed since {}",
            entry.date
        ),
        (0, 0) => {
            format!("there are now enough days to ask about {name}, and more make the answer surer")
        }
        (0, others) => format!(
            "a question about {name} takes {} of logging without it",
            so_many(*others, "more day")
        ),
        (more, _) => format!(
            "a question about {name} takes at least {} with an entry",
            so_many(*more, "more day")
        ),
    }
}
