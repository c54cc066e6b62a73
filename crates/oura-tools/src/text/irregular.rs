//! The notes that say what was made of overlapping sleeps, a night in parts, or two documents for
//! one day.

use std::collections::{BTreeMap, BTreeSet};

use jiff::civil::Date;
use oura_analysis::{IrregularDay, Irregularity, Route};
use oura_core::phrases::{counted, dates};

/// More days than this are counted, and not listed.
const MOST_LISTED: usize = 3;

pub fn notes(days: impl IntoIterator<Item = IrregularDay>) -> Vec<String> {
    let mut by_kind: BTreeMap<Irregularity, BTreeSet<Date>> = BTreeMap::new();
    for (kind, day) in days {
        by_kind.entry(kind).or_default().insert(day);
    }
    by_kind
        .into_iter()
        .filter_map(|(kind, days)| note(kind, &days))
        .collect()
}

fn note(kind: Irregularity, days: &BTreeSet<Date>) -> Option<String> {
    let when = match days.len() {
        ..=MOST_LISTED => dates(days.iter().copied()),
        count => format!("{}, last on {}", counted(count, "day"), days.last()?),
    };
    match kind {
        Irregularity::OverlappingSleeps => {
            Some(format!("Sleeps that overlap count once ({when})."))
        }
        Irregularity::SplitNight => Some(format!(
            "A night in parts under two hours apart counts as one night ({when})."
        )),
        Irregularity::Disagreement(route) => {
            let rule = match route {
                Route::DailyActivity => "the one with more steps counts",
                Route::DailyStress => "the one with more time recorded counts",
                Route::DailySpo2 => "their mean counts",
                _ => "the one listed last counts",
            };
            Some(format!(
                "Where two {} documents for one day disagree, {rule} ({when}).",
                route.name()
            ))
        }
    }
}
