//! Decides, for one day of one collection, between what an export offers and what the history has.

use std::cmp::Ordering;

use jiff::civil::Date;
use oura_core::collection::{DAILY_ACTIVITY, DAILY_STRESS};
use oura_core::{Dating, shift};

use super::combine::{Keep, Outcome, combined};
use super::import_scope::{Export, Part};
use super::{HistoryError, is_occasional};
use crate::formats::Rank;

/// A row of the table `days`.
pub(super) struct Day {
    pub rank: Rank,
    pub is_unfinished: bool,
    pub export_end: String,
    pub saved_us: i64,
    pub lines: String,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) enum Verdict {
    #[default]
    Taken,
    Declined,
    /// The export has nothing, and a Trends file has filled the gap.
    KeptTrends,
}

/// One day of one file.
pub(super) struct Offer<'a> {
    pub export: &'a Export<'a>,
    pub part: &'a Part<'a>,
    pub day: Date,
    /// Whether the file lacks so many of the history's records that their absence means nothing.
    pub is_filtered: bool,
    /// Whether it is a lone file of workouts, tags or the like that goes as far as the history's
    /// own. Such a file does not show the day on which its export ended.
    pub reaches_last_record: bool,
}

impl Offer<'_> {
    pub fn as_day(&self, lines: String) -> Day {
        // An activity day runs into the next date.
        let reaches_day =
            |unfinished: Date| (unfinished..=shift(unfinished, 1)).contains(&self.day);
        Day {
            rank: self.part.rank(),
            is_unfinished: self.export.unfinished.is_some_and(reaches_day),
            export_end: self.export.end(self.part).to_string(),
            saved_us: self.part.file.saved.as_microsecond(),
            lines,
        }
    }

    /// Gives the day as it is to be stored, and what became of the stored data.
    pub fn choose(
        &self,
        stored: Day,
        offered: Day,
    ) -> Result<(Day, Verdict, Outcome), HistoryError> {
        if self.wins(&stored, &offered) {
            let (day, outcome) = self.replace(stored, offered)?;
            return Ok((day, Verdict::Taken, outcome));
        }
        let keeps_trends = stored.rank == Rank::Trends && offered.lines.is_empty();
        let verdict = if keeps_trends {
            Verdict::KeptTrends
        } else {
            Verdict::Declined
        };
        Ok((self.fill_in(stored, offered)?, verdict, Outcome::default()))
    }

    fn wins(&self, stored: &Day, offered: &Day) -> bool {
        // A file's time changes whenever it is copied, so it only tells apart two exports of one
        // day.
        let is_older = match (offered.is_unfinished, stored.is_unfinished) {
            _ if offered.export_end < stored.export_end => true,
            (true, true) => {
                offered.export_end == stored.export_end && offered.saved_us < stored.saved_us
            }
            (true, false) => true,
            (false, _) => false,
        };
        match offered.rank.cmp(&stored.rank) {
            Ordering::Less => stored.lines.is_empty(),
            Ordering::Greater => {
                !offered.lines.is_empty()
                    && (stored.is_unfinished || !offered.is_unfinished || !self.grows())
            }
            Ordering::Equal if offered.rank == Rank::Trends => !is_older,
            // Oura also writes empty files for what it has not exported.
            Ordering::Equal => !is_older && !self.part.batch.days.is_empty(),
        }
    }

    /// The offer takes the place of the stored day, which keeps what the file does not speak of.
    fn replace(&self, stored: Day, offered: Day) -> Result<(Day, Outcome), HistoryError> {
        let Self {
            export,
            part,
            day,
            is_filtered,
            ..
        } = *self;
        let is_damaged = part.is_damaged(day);
        let open_end = part.losses.open_end.filter(|(last, _)| *last == day);
        let keep = Keep {
            records: is_damaged
                || is_filtered
                || part.content.is_supplement()
                || export.shares_day(part, day),
            where_empty: &|field| {
                is_damaged || part.rank() == Rank::Trends || part.batch.is_blank(field)
            },
            open_field: open_end.map(|(_, field)| field),
            edges: [-1, 1].map(|step| !part.batch.days.contains_key(&shift(day, step))),
        };
        let (lines, mut outcome) =
            combined(part.batch.collection, &offered.lines, &stored.lines, &keep)?;
        let finishes_day = self.grows()
            && stored.is_unfinished
            && !offered.is_unfinished
            && !stored.lines.is_empty();
        if !finishes_day {
            return Ok((Day { lines, ..offered }, outcome));
        }
        // A morning's totals must not pass for the whole day's. If nothing has grown, this is that
        // morning again.
        if outcome.disagree {
            let dropped = std::mem::take(&mut outcome.kept_fields);
            outcome
                .removed_fields
                .extend(dropped.into_iter().filter(|field| field != "id"));
            outcome.removed_records += std::mem::take(&mut outcome.kept_records);
            return Ok((offered, outcome));
        }
        let is_unfinished =
            offered.export_end <= stored.export_end || !outcome.kept_fields.is_empty();
        Ok((
            Day {
                lines,
                is_unfinished,
                ..offered
            },
            outcome,
        ))
    }

    /// The stored day stands, and takes from the offer only what it lacks. So the original of a
    /// partial copy cures it.
    fn fill_in(&self, stored: Day, offered: Day) -> Result<Day, HistoryError> {
        let collection = self.part.batch.collection;
        let is_equal = offered.rank == stored.rank;
        let may_be_original =
            is_equal && (offered.export_end == stored.export_end || self.reaches_last_record);
        // Only the wearer's own entries are ever withdrawn.
        let is_withdrawable = is_occasional(collection) || collection.dating == Dating::Undated;
        let has_own_words = matches!(collection.dating, Dating::Span { .. });
        let keep = Keep {
            records: may_be_original || (stored.lines.is_empty() && !is_withdrawable),
            where_empty: &|_| may_be_original || (offered.rank >= stored.rank && !has_own_words),
            open_field: None,
            edges: [true; 2],
        };
        let (lines, outcome) = combined(collection, &stored.lines, &offered.lines, &keep)?;
        if !(self.grows() && offered.is_unfinished && !stored.is_unfinished) {
            Ok(Day { lines, ..stored })
        } else if outcome.disagree || lines == stored.lines {
            Ok(stored)
        } else {
            Ok(Day {
                lines,
                is_unfinished: true,
                ..stored
            })
        }
    }

    /// Whether the collection's totals go on growing through the day.
    fn grows(&self) -> bool {
        [&DAILY_ACTIVITY, &DAILY_STRESS].contains(&self.part.batch.collection)
    }
}
