//! What the files of one export speak for: which days, and as of when.

use std::collections::BTreeSet;

use jiff::Timestamp;
use jiff::civil::Date;
use jiff::tz::Offset;
use oura_core::collection::{DAILY_ACTIVITY, SLEEP};
use oura_core::{Dating, Days, EARLIEST_DAY, days_between, shift};

use super::stage::{Batch, Stage};
use super::{HistoryError, LONGEST_GAP_DAYS, is_occasional, lines};
use crate::formats::{Content, Found, Losses, Rank};

/// A batch, and the file that it came from.
pub(super) struct Part<'a> {
    pub batch: Batch,
    pub file: &'a Found,
    pub content: Content,
    pub losses: Losses,
}

impl Part<'_> {
    pub fn rank(&self) -> Rank {
        self.content.rank()
    }

    /// Whether a cell or a row of that day may have been unreadable, or cut off.
    pub fn is_damaged(&self, day: Date) -> bool {
        let follows_open_end = self.losses.open_end.is_some_and(|(last, _)| day > last)
            && self
                .batch
                .days
                .keys()
                .next_back()
                .is_some_and(|last| day > *last);
        self.batch.flawed.contains(&day)
            || self.losses.has_undated()
            || self.losses.may_include(day)
            || follows_open_end
    }

    /// The last day that the file can know of. A time before its own rows, such as a zip's 1980,
    /// shows nothing.
    fn horizon(&self, today: Date) -> Date {
        let saved = shift(Offset::UTC.to_datetime(self.file.saved).date(), 1);
        let first = self
            .batch
            .days
            .keys()
            .next()
            .copied()
            .unwrap_or(EARLIEST_DAY);
        let last = self
            .batch
            .days
            .keys()
            .next_back()
            .filter(|_| self.batch.collection.dating == Dating::Day);
        if saved < *last.unwrap_or(&first) {
            today
        } else {
            saved
        }
    }
}

/// The files that Oura made together.
pub(super) struct Export<'a> {
    pub parts: Vec<Part<'a>>,
    /// The days on which the ring measured anything, and the short gaps between them.
    worn: BTreeSet<Date>,
    end: Date,
    /// The day during which it was made, if it shows that.
    pub unfinished: Option<Date>,
    today: Date,
}

impl<'a> Export<'a> {
    pub fn new(mut parts: Vec<Part<'a>>, stage: &Stage, today: Date) -> Result<Self, HistoryError> {
        // Where two files have one document, the one that is merged last stands.
        parts.sort_by_key(|part| {
            (
                !part.content.is_supplement(),
                part.batch.days.keys().next_back().copied(),
            )
        });
        let batches = || parts.iter().map(|part| &part.batch);
        let is_daily = |batch: &&Batch| {
            !is_occasional(batch.collection) && batch.collection.dating != Dating::Undated
        };
        let worn = bridged(
            batches()
                .filter(is_daily)
                .flat_map(|batch| batch.days.keys().copied())
                .collect(),
        );
        let any_day = || {
            batches()
                .filter_map(|batch| batch.days.keys().next_back())
                .max()
        };
        let end = worn
            .last()
            .or_else(any_day)
            .copied()
            .unwrap_or(lines::UNDATED);
        let mut unfinished = None;
        for batch in batches().filter(|batch| *batch.collection == DAILY_ACTIVITY) {
            if let Some(&day) = batch.days.keys().next_back() {
                unfinished = stage
                    .lines(batch, day)?
                    .lines()
                    .any(lines::is_part_of_a_day)
                    .then_some(day);
            }
        }
        Ok(Self {
            parts,
            worn,
            end,
            unfinished,
            today,
        })
    }

    /// That of its sleeps, if it has any.
    pub fn file_name(&self) -> String {
        let part = self
            .parts
            .iter()
            .find(|part| *part.batch.collection == SLEEP)
            .or(self.parts.first());
        part.map(|part| part.file.name.clone()).unwrap_or_default()
    }

    /// Lower for an older export.
    pub fn age(&self) -> (Date, Option<Timestamp>) {
        (
            self.end,
            self.parts.iter().map(|part| part.file.saved).max(),
        )
    }

    /// Its last day, as far as one part goes: an old file can lie in a folder of new ones.
    pub fn end(&self, part: &Part) -> Date {
        self.end.min(part.horizon(self.today))
    }

    /// Whether it has a file with a row for each day, whose last row shows when it was made.
    pub fn shows_its_end(&self) -> bool {
        !self.worn.is_empty()
    }

    /// Whether another of its files has records of the same collection on `day`. Two such files add
    /// up.
    pub fn shares_day(&self, part: &Part, day: Date) -> bool {
        let mut others = self
            .parts
            .iter()
            .filter(|other| !std::ptr::eq(*other, part));
        others.any(|other| {
            other.batch.collection == part.batch.collection && other.batch.days.contains_key(&day)
        })
    }

    /// The days that a part speaks for: where it has nothing on one of them, there was nothing.
    pub fn covered(&self, part: &Part) -> BTreeSet<Date> {
        let own = BTreeSet::from_iter(part.batch.days.keys().copied());
        if part.rank() == Rank::Trends {
            return own;
        } else if !is_occasional(part.batch.collection) {
            return bridged(own);
        }
        let range = part.file.table_name.range;
        let spanned = own
            .first()
            .zip(own.last())
            .map(|(&first, &last)| Days { first, last });
        let possible = Days {
            first: EARLIEST_DAY,
            last: part.horizon(self.today).min(self.today),
        };
        let stated = range
            .or(spanned.filter(|_| self.worn.is_empty()))
            .map(|days| days.overlap(possible));
        let worn = self
            .worn
            .iter()
            .copied()
            .filter(|day| range.is_none() && *day <= self.end(part));
        let quiet = worn
            .chain(stated.into_iter().flat_map(Days::iter))
            .filter(|day| !part.losses.may_include(*day));
        quiet.chain(own).collect()
    }
}

fn bridged(days: BTreeSet<Date>) -> BTreeSet<Date> {
    let gaps = days
        .iter()
        .zip(days.iter().skip(1))
        .filter(|(a, b)| days_between(**a, **b) <= LONGEST_GAP_DAYS + 1);
    gaps.flat_map(|(&first, &last)| Days { first, last }.iter())
        .chain(days.iter().copied())
        .collect()
}
