//! Decides, for one day of one collection, between what an export offers and what the history has.

use std::cmp::Ordering;

use jiff::civil::Date;
use oura_analysis::shift;
use oura_api::Dating;

use super::import_scope::{Export, Part};
use super::{HistoryError, lines};
use crate::formats::Rank;

/// A row of the table `days`.
pub(super) struct Day {
    pub rank: Rank,
    pub is_unfinished: bool,
    pub export_end: String,
    pub saved_us: i64,
    pub lines: String,
}

impl Day {
    pub fn offered(export: &Export, part: &Part, day: Date, lines: String) -> Self {
        Self {
            rank: part.rank(),
            // An activity day runs into the next date.
            is_unfinished: export
                .unfinished
                .is_some_and(|unfinished| (unfinished..=shift(unfinished, 1)).contains(&day)),
            export_end: export.end(part).to_string(),
            saved_us: part.file.saved.as_microsecond(),
            lines,
        }
    }
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) enum Verdict {
    #[default]
    Taken,
    /// Taken, although its export ends earlier, because its file was saved later.
    Doubtful,
    Declined,
    /// The export has nothing, and a Trends file has filled the gap.
    KeptTrends,
}

/// Gives the day as it is to be stored.
pub(super) fn choose(
    stored: Day,
    offer: Day,
    export: &Export,
    part: &Part,
    day: Date,
) -> Result<(Day, Verdict), HistoryError> {
    let (ends_earlier, is_saved_earlier) = (offer.export_end < stored.export_end, offer.saved_us < stored.saved_us);
    let is_older = match (offer.is_unfinished, stored.is_unfinished) {
        (true, true) => is_saved_earlier,
        (true, false) => true,
        (false, true) => false,
        // Ending earlier is not enough: a short range can have been downloaded later.
        (false, false) => ends_earlier && (export.unfinished.is_some() || is_saved_earlier),
    };
    let is_poorer =
        || part.is_damaged(day) && !stored.is_unfinished && lines::lacks_values_of(&offer.lines, &stored.lines);
    let wins = match offer.rank.cmp(&stored.rank) {
        Ordering::Less => stored.lines.is_empty(),
        Ordering::Greater => {
            !offer.lines.is_empty() && (stored.is_unfinished || !offer.is_unfinished || !grows(part)) && !is_poorer()
        }
        Ordering::Equal if offer.rank == Rank::Trends => !is_older,
        // Oura also writes empty files for what it has not exported.
        Ordering::Equal => !is_older && !part.batch.days.is_empty() && !is_poorer(),
    };
    let verdict = match wins {
        true if ends_earlier && offer.rank == stored.rank => Verdict::Doubtful,
        true => Verdict::Taken,
        false if stored.rank == Rank::Trends && offer.lines.is_empty() => Verdict::KeptTrends,
        false => Verdict::Declined,
    };
    let (mut winner, loser) = if wins { (offer, stored) } else { (stored, offer) };
    if winner.rank == Rank::Trends && loser.rank == Rank::Trends {
        winner.lines = lines::overlaid(&winner.lines, &loser.lines)?;
    } else if part.batch.collection.dating == Dating::Instant {
        let is_edge = |step| !wins || !part.batch.days.contains_key(&shift(day, step));
        winner.lines = lines::with_edges(&winner.lines, &loser.lines, [-1, 1].map(is_edge));
    }
    Ok((winner, verdict))
}

/// Of what a Trends file has, only activity goes on through the day.
fn grows(part: &Part) -> bool {
    *part.batch.collection == oura_api::collection::DAILY_ACTIVITY
}
