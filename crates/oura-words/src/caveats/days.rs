//! Days that are missing or odd, and what else happened on them.

use std::collections::{BTreeMap, BTreeSet};

use jiff::civil::Date;
use oura_analysis::metric::clock;
use oura_analysis::{InBed, IrregularDay, Irregularity, Partial, Route};
use oura_core::Days;
use oura_core::phrases::{counted, listed, some_of};
use oura_study::Oddity;

use super::source::routes;
use crate::calendar::Calendar;
use crate::prose::sentence;

/// More days than this are counted, and not listed.
const MOST_LISTED: usize = 3;

pub(super) fn gaps(missing: &[Date], range: Days, calendar: Calendar) -> String {
    let runs = Days::runs(missing.iter().copied());
    let which = match runs.iter().max_by_key(|run| run.count()) {
        _ if runs.len() <= MOST_LISTED => format!(": {}", calendar.dates(missing.iter().copied())),
        Some(longest) if longest.count() >= 7 => format!(", including {}", calendar.span(*longest)),
        _ => String::new(),
    };
    format!(
        "there is no data for {} of {}{which}",
        missing.len(),
        counted(range.count() as usize, "day")
    )
}

pub(super) fn odd(oddity: Oddity, days: &[Date], calendar: Calendar) -> String {
    let when = match days {
        [.., last] if Days::runs(days.iter().copied()).len() > MOST_LISTED => {
            format!(
                "{}, last on {}",
                counted(days.len(), "day"),
                calendar.date(*last)
            )
        }
        _ => calendar.dates(days.iter().copied()),
    };
    let what = match oddity {
        Oddity::OnlyShortSleeps => {
            "a day with only short sleeps counts as having no night".to_owned()
        }
        Oddity::Partial(Partial::Unfinished) => {
            "an unfinished day is left out of averages and totals".to_owned()
        }
        Oddity::Partial(Partial::Unworn) => {
            "activity with the ring mostly off is left out of averages and totals".to_owned()
        }
        Oddity::Partial(Partial::NoNight) => {
            "sleep on a day without a night is left out of averages and totals".to_owned()
        }
        Oddity::Irregular(Irregularity::OverlappingSleeps) => {
            "sleeps that overlap count once".to_owned()
        }
        Oddity::Irregular(Irregularity::SplitNight) => {
            "a night in parts under two hours apart counts as one night".to_owned()
        }
        Oddity::Irregular(Irregularity::Disagreement(route)) => {
            let rule = match route {
                Route::DailyActivity => "the one with more steps counts",
                Route::DailyStress => "the one with more time recorded counts",
                Route::DailySpo2 => "their mean counts",
                _ => "the one listed last counts",
            };
            format!(
                "where two records of {} for one day disagree, {rule}",
                routes(&[route.name()])
            )
        }
    };
    format!("{what} ({when})")
}

/// The notes of a list on what was made of overlapping sleeps, a night in parts, or two documents
/// for one day.
pub fn irregular_days(days: impl IntoIterator<Item = IrregularDay>, today: Date) -> Vec<String> {
    let mut by_kind: BTreeMap<Irregularity, BTreeSet<Date>> = BTreeMap::new();
    for (kind, day) in days {
        by_kind.entry(kind).or_default().insert(day);
    }
    let notes = by_kind.into_iter().map(|(kind, days)| {
        odd(
            Oddity::Irregular(kind),
            &Vec::from_iter(days),
            Calendar::iso(today),
        )
    });
    notes.map(|note| sentence(&note)).collect()
}

pub(super) fn thin(metrics: &[(&str, usize)]) -> String {
    let each = metrics
        .iter()
        .map(|(label, count)| format!("{} of {label}", counted(*count, "day")));
    format!("there are only {}", some_of(each, 3))
}

pub(super) fn times(sleep: &InBed) -> String {
    format!("from {} to {}", clock(sleep.bedtime), clock(sleep.waking))
}

pub(super) fn equipment(what: &str, when: String, may_explain: bool) -> String {
    let effect = if may_explain {
        "may account for some of the change"
    } else {
        "can shift readings"
    };
    format!("{what} on {when} {effect}")
}

pub(super) fn travel(nights: usize, trips: &[Days], calendar: Calendar) -> String {
    let when = match trips.len() {
        ..=2 => listed(trips.iter().map(|trip| calendar.span(*trip)), "and"),
        count => counted(count, "trip"),
    };
    format!(
        "this includes {} in another time zone ({when})",
        counted(nights, "night")
    )
}
