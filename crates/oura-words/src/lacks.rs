//! Why there is no figure, and what would be enough.

use std::collections::BTreeMap;

use oura_analysis::metric::clock;
use oura_analysis::{LEAST_EVENTS, Metric, Shortfall, Wanted};
use oura_core::phrases::{counted, some_of};
use oura_study::{Lack, NoNight, Unread};

use crate::calendar::Calendar;
use crate::measures::{duration, noun};
use crate::spoken;
use crate::told::Told;

/// As a clause about some data.
pub fn unread_reason(unread: Unread) -> &'static str {
    match unread {
        Unread::NotExported => "your export does not have the data",
        Unread::NotGranted => "your sign-in does not grant the data",
        Unread::Failed => "the data could not be read",
    }
}

pub fn reason(metric: &Metric, lack: Lack) -> String {
    match lack {
        Lack::Unread(unread) => unread_reason(unread).to_owned(),
        Lack::NoneRecorded if metric.is_supplied() => {
            "your journal has no entry for these days".to_owned()
        }
        Lack::NoneRecorded if metric.needs_series() => {
            "the data has no stages or pulse through these nights".to_owned()
        }
        Lack::NoneRecorded => "no value was recorded on these days".to_owned(),
        Lack::NothingToCompare => "there is no value to compare it with".to_owned(),
        Lack::Scattered(Some([commoner, other])) => format!(
            "it was either about {} or about {}",
            clock(commoner),
            clock(other)
        ),
        Lack::Scattered(None) => "it varied too widely".to_owned(),
        Lack::Short(Shortfall::Few { of, more }) => wanted(of, more, noun(metric)),
        Lack::Short(Shortfall::Constant(value)) if metric.is_event() => {
            format!(
                "it takes {LEAST_EVENTS} days {} it, and there are fewer",
                if value > 0.0 { "without" } else { "with" }
            )
        }
        Lack::Short(Shortfall::Constant(value)) => {
            format!("every value is {}", spoken::value(metric, value))
        }
        Lack::Short(Shortfall::Unsupported) => {
            "these days are too alike in your habits to support an estimate".to_owned()
        }
        Lack::Short(Shortfall::NoValue) => "that night has no value".to_owned(),
    }
}

pub fn wanted(of: Wanted, more: usize, noun: &str) -> String {
    let kind = match of {
        Wanted::Any => "with data",
        Wanted::InRange => "with data in the range",
        Wanted::InBaseline => "with data to compare with",
        Wanted::WithFactor => "with it",
        Wanted::WithoutFactor => "without it",
        Wanted::UnusualFactor => "with another amount of it",
        Wanted::OffWeekday => "with it on other weekdays",
        Wanted::Spells => {
            return format!(
                "it takes at least {} of it, as one long spell cannot show which day matters",
                counted(more, "more separate spell")
            );
        }
        Wanted::Free => "before a free day",
        Wanted::Work => "before a workday",
    };
    format!(
        "it takes at least {} {kind}",
        counted(more, &format!("more {noun}"))
    )
}

/// A sentence on a time of day that has no useful mean.
pub fn no_usual_time(metric: &Metric, two_times: Option<[f64; 2]>) -> String {
    match two_times {
        Some([commoner, other]) => format!(
            "your {} was either about {} or about {}",
            metric.label,
            clock(commoner),
            clock(other)
        ),
        None => format!("your {} varied too widely to have an average", metric.label),
    }
}

/// The answer, when none of the metrics has a figure.
pub(crate) fn nothing_told(lacking: &[(&Metric, Lack)], during: &str) -> Told {
    let scattered = lacking
        .iter()
        .find(|(_, lack)| matches!(lack, Lack::Scattered(_)));
    match scattered.or(lacking.first()) {
        Some((metric, Lack::Scattered(two_times))) => Told::new([
            format!("{} {during}", no_usual_time(metric, *two_times)),
            no_usual_time(metric, *two_times),
        ]),
        Some((metric, lack)) => {
            let subject = if lacking.len() == 1 {
                format!("your {}", spoken::name(metric))
            } else {
                "these measures".to_owned()
            };
            Told::new([
                format!("there is nothing to tell of {subject} {during}"),
                format!("there is nothing to tell {during}"),
            ])
            .must_say([reason(metric, *lack)])
        }
        None => Told::new([format!("there is nothing to tell {during}")]),
    }
}

/// Adds the metrics without a figure to an answer that has others. What could not be read has a
/// caveat of its own.
pub(crate) fn with_lacks(mut told: Told, lacking: &[(&Metric, Lack)]) -> Told {
    let mut by_reason: BTreeMap<String, Vec<&str>> = BTreeMap::new();
    for (metric, lack) in lacking {
        match lack {
            Lack::Unread(_) => {}
            Lack::Scattered(two_times) => told = told.must_say([no_usual_time(metric, *two_times)]),
            _ => by_reason
                .entry(reason(metric, *lack))
                .or_default()
                .push(spoken::name(metric)),
        }
    }
    let remarks = by_reason
        .into_iter()
        .map(|(reason, names)| format!("this leaves out {}: {reason}", some_of(names, 4)));
    told.may_note(remarks.take(2))
}

/// Why a day has no night to tell of, and what to do.
pub(crate) fn no_night(absence: &NoNight, calendar: Calendar) -> Told {
    let night = calendar.night(absence.day);
    if let Some(unread) = absence.unread {
        return Told::new([format!(
            "your sleep {night} is unknown, as {}",
            unread_reason(unread)
        )]);
    }
    match (absence.export_end, absence.minutes_asleep) {
        (Some(end), _) => Told::new([format!(
            "your export has nothing of {}, as it ends on {}",
            night.trim_start_matches("in "),
            calendar.date(end)
        )]),
        (None, Some(minutes)) => Told::new([format!(
            "no main sleep was recorded {night}, only {} of shorter sleeps",
            duration(minutes)
        )]),
        (None, None) if absence.may_sync => Told::new([
            "last night has probably not synced yet".to_owned()
        ])
        .must_say(["open the Oura app to sync it, or ask about the night before".to_owned()]),
        (None, None) => Told::new([format!("no sleep was recorded {night}")]),
    }
}
