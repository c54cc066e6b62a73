//! Decides, for each day of each collection, between what an export brings and what the history has.

use std::collections::{BTreeMap, BTreeSet};
use std::hash::{DefaultHasher, Hash, Hasher};

use jiff::civil::Date;
use jiff::tz::Offset;
use oura_analysis::{Days, days_between, shift};
use oura_api::collection::DAILY_ACTIVITY;
use oura_api::{Collection, Dating, EARLIEST_DAY};
use rusqlite::{Connection, OptionalExtension, params};

use super::stage::{Batch, Stage};
use super::{HistoryError, is_occasional, lines};
use crate::export::Found;

/// An export does not speak for a longer gap, so that one stray date cannot make it replace years.
const LONGEST_GAP_DAYS: i64 = 31;

/// A batch, and the file that it came from.
pub(super) struct Part<'a> {
    pub batch: Batch,
    pub file: &'a Found,
    /// Whether rows of that file were skipped.
    pub lost_rows: bool,
}

/// The files that Oura made together.
pub(super) struct Export<'a> {
    parts: Vec<Part<'a>>,
    /// The days on which the ring measured anything, and the short gaps between them.
    worn: BTreeSet<Date>,
    /// Its last day.
    pub end: Date,
    /// The day during which it was made, if it shows that.
    unfinished: Option<Date>,
}

impl<'a> Export<'a> {
    pub fn new(parts: Vec<Part<'a>>, stage: &Stage) -> Result<Self, HistoryError> {
        let batches = || parts.iter().map(|part| &part.batch);
        let daily =
            batches().filter(|batch| !is_occasional(batch.collection) && batch.collection.dating != Dating::Undated);
        let worn = bridged(daily.flat_map(|batch| batch.days.keys().copied()).collect());
        let any_day = || batches().filter_map(|batch| batch.days.keys().next_back()).max();
        let end = worn.last().or_else(any_day).copied().unwrap_or(lines::UNDATED);
        let mut unfinished = None;
        for batch in batches().filter(|batch| *batch.collection == DAILY_ACTIVITY) {
            if let Some(day) = batch.days.keys().next_back().copied().filter(|day| *day >= shift(end, -1)) {
                unfinished = stage.lines(batch, day)?.lines().any(lines::is_part_of_a_day).then_some(day);
            }
        }
        Ok(Self { parts, worn, end, unfinished })
    }

    pub fn saved(&self) -> Option<jiff::Timestamp> {
        self.parts.iter().map(|part| part.file.saved).max()
    }

    /// The days that a part speaks for: where it has nothing on one of them, there was nothing.
    fn covered(&self, Part { batch, file, .. }: &Part) -> BTreeSet<Date> {
        let own: BTreeSet<Date> = batch.days.keys().copied().collect();
        if file.content.collection().is_none() {
            return own;
        } else if !is_occasional(batch.collection) {
            return bridged(own);
        }
        let possible = Days { first: EARLIEST_DAY, last: Offset::UTC.to_datetime(file.saved).date() };
        let spanned = own.first().zip(own.last()).map(|(&first, &last)| Days { first, last });
        let stated = file.range.or(spanned.filter(|_| self.worn.is_empty())).map(|days| days.overlap(possible));
        let worn = self.worn.iter().filter(|_| file.range.is_none());
        own.iter().chain(worn).copied().chain(stated.into_iter().flat_map(Days::iter)).collect()
    }
}

fn bridged(days: BTreeSet<Date>) -> BTreeSet<Date> {
    let gaps = days.iter().zip(days.iter().skip(1)).filter(|(a, b)| days_between(**a, **b) <= LONGEST_GAP_DAYS + 1);
    gaps.flat_map(|(&first, &last)| Days { first, last }.iter()).chain(days.iter().copied()).collect()
}

/// A row of the table `days`.
#[derive(Clone)]
struct Day {
    from_trends: bool,
    is_whole: bool,
    export_end: String,
    saved_us: i64,
    lines: String,
}

/// What became of one day of one collection.
#[derive(Default)]
struct Fate {
    records: usize,
    /// The digest of its lines before the import, after it, and as they were last offered.
    before: Option<u64>,
    after: Option<u64>,
    offered: u64,
    /// Whether an offer was turned down.
    was_declined: bool,
}

/// What an import did with one collection.
pub struct Tally {
    pub collection: &'static Collection,
    pub records: usize,
    /// From the first record to the last. Nothing for rings.
    pub days: Option<Days>,
    pub new_days: usize,
    pub changed_days: usize,
    /// Days on which the history had something newer or fuller.
    pub kept_days: usize,
    /// Rows that had the id, or all the values, of another.
    pub repeats: usize,
}

pub(super) struct Merge<'a> {
    draft: &'a Connection,
    stage: &'a Stage,
    fates: BTreeMap<&'static str, (BTreeMap<Date, Fate>, usize)>,
}

impl<'a> Merge<'a> {
    pub fn new(draft: &'a Connection, stage: &'a Stage) -> Self {
        Self { draft, stage, fates: BTreeMap::new() }
    }

    pub fn add(&mut self, export: &Export) -> Result<(), HistoryError> {
        for part in &export.parts {
            self.fates.entry(part.batch.collection.route).or_default();
            export.covered(part).into_iter().try_for_each(|day| self.add_day(export, part, day))?;
        }
        Ok(())
    }

    fn add_day(&mut self, export: &Export, part: &Part, day: Date) -> Result<(), HistoryError> {
        let (collection, staged) = (part.batch.collection, self.stage.lines(&part.batch, day)?);
        let offer = Day {
            from_trends: part.file.content.collection().is_none(),
            is_whole: !part.batch.flawed.contains(&day) && export.unfinished.is_none_or(|unfinished| day < unfinished),
            export_end: export.end.to_string(),
            saved_us: part.file.saved.as_microsecond(),
            lines: lines::tidied(collection, &staged),
        };
        let stored = self.stored(collection, day)?;
        let before = stored.as_ref().map(|stored| digest(&stored.lines));
        let (fates, repeats) = self.fates.entry(collection.route).or_default();
        let fate = fates.entry(day).or_insert(Fate { before, ..Fate::default() });
        let records = offer.lines.lines().count();
        *repeats += staged.lines().count() - records;
        if records > 0 {
            (fate.records, fate.offered) = (records, digest(&offer.lines));
        }
        let (chosen, is_taken) = match stored {
            Some(stored) => choose(stored, offer, export, part, day)?,
            None => (offer, true),
        };
        (fate.after, fate.was_declined) = (Some(digest(&chosen.lines)), !is_taken && records > 0);
        let Day { from_trends, is_whole, export_end, saved_us, lines } = chosen;
        let mut write = self.draft.prepare_cached("REPLACE INTO days VALUES (?, ?, ?, ?, ?, ?, ?, ?)")?;
        let (day, brief) = (day.to_string(), lines::brief(&lines)?);
        write.execute(params![collection.route, day, from_trends, is_whole, export_end, saved_us, brief, lines])?;
        Ok(())
    }

    fn stored(&self, collection: &Collection, day: Date) -> rusqlite::Result<Option<Day>> {
        let sql = "SELECT from_trends, is_whole, export_end, saved_us, lines FROM days WHERE route = ? AND day = ?";
        let read = |row: &rusqlite::Row| {
            let (from_trends, is_whole, export_end, saved_us, lines) = row.try_into()?;
            Ok(Day { from_trends, is_whole, export_end, saved_us, lines })
        };
        self.draft.prepare_cached(sql)?.query_one(params![collection.route, day.to_string()], read).optional()
    }

    /// Brings `runs` and `extents` up to date. Gives the tallies, and whether any day is other than it was.
    pub fn finish(self) -> Result<(Vec<Tally>, bool), HistoryError> {
        self.draft.execute_batch(
            "DELETE FROM runs;
             INSERT INTO runs SELECT route, from_trends, min(day), max(day) FROM (
                 SELECT route, from_trends, day,
                     julianday(day) - row_number() OVER (PARTITION BY route, from_trends ORDER BY day) AS run
                 FROM days)
             GROUP BY route, from_trends, run;
             DELETE FROM extents;
             INSERT INTO extents SELECT route, min(day), max(day) FROM days WHERE octet_length(lines) GROUP BY route",
        )?;
        let is_changed =
            self.fates.values().flat_map(|(fates, _)| fates.values()).any(|fate| fate.before != fate.after);
        let tally = |collection: &'static Collection| {
            let (fates, repeats) = self.fates.get(collection.route)?;
            let count = |is_so: &dyn Fn(&Fate) -> bool| fates.values().filter(|fate| is_so(fate)).count();
            let has = |lines: Option<u64>| lines.is_some_and(|lines| lines != digest(""));
            let filled = || fates.iter().filter(|(day, fate)| fate.records > 0 && **day != lines::UNDATED);
            Some(Tally {
                collection,
                records: fates.values().map(|fate| fate.records).sum(),
                days: filled().next().zip(filled().next_back()).map(|((&first, _), (&last, _))| Days { first, last }),
                new_days: count(&|fate| !has(fate.before) && has(fate.after)),
                changed_days: count(&|fate| has(fate.before) && fate.before != fate.after),
                kept_days: count(&|fate| fate.was_declined && fate.after != Some(fate.offered)),
                repeats: *repeats,
            })
        };
        Ok((oura_api::collection::ALL.into_iter().filter_map(tally).collect(), is_changed))
    }
}

fn digest(lines: &str) -> u64 {
    let mut hasher = DefaultHasher::new();
    lines.hash(&mut hasher);
    hasher.finish()
}

/// The day as it is to be stored, and whether the offer won.
fn choose(stored: Day, offer: Day, export: &Export, part: &Part, day: Date) -> Result<(Day, bool), HistoryError> {
    // Ending earlier is not enough: a short range can have been downloaded later.
    let is_older =
        offer.export_end < stored.export_end && (export.unfinished.is_some() || offer.saved_us < stored.saved_us);
    let is_damaged = (part.batch.flawed.contains(&day) && stored.is_whole && !stored.lines.is_empty())
        || (part.lost_rows && offer.lines.lines().count() < stored.lines.lines().count());
    let wins = match (offer.from_trends, stored.from_trends) {
        (true, false) => stored.lines.is_empty(),
        (false, true) => !offer.lines.is_empty(),
        (true, true) => !is_older,
        // Oura also writes empty files for what it has not exported.
        (false, false) => !is_older && !is_damaged && !part.batch.days.is_empty(),
    };
    let (mut winner, loser) = if wins { (offer, stored) } else { (stored, offer) };
    if winner.from_trends && loser.from_trends {
        winner.lines = lines::overlaid(&winner.lines, &loser.lines)?;
    } else if part.batch.collection.dating == Dating::Instant {
        let is_edge = |step| !wins || !part.batch.days.contains_key(&shift(day, step));
        winner.lines = lines::with_edges(&winner.lines, &loser.lines, [-1, 1].map(is_edge));
    }
    Ok((winner, wins))
}
