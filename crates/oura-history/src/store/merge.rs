//! Brings staged exports into a draft of the history, day by day, and counts what that does.

use std::collections::BTreeMap;
use std::hash::{DefaultHasher, Hash, Hasher};

use jiff::civil::Date;
use oura_analysis::Days;
use oura_api::Collection;
use rusqlite::{Connection, OptionalExtension, params};

use super::import_scope::{Export, Part};
use super::precedence::{Day, Verdict, choose};
use super::stage::Stage;
use super::{HistoryError, coverage, lines};

/// What became of one day of one collection.
#[derive(Default)]
struct DayChange {
    records: usize,
    /// The digest of its lines before the import, after it, and as they were last offered.
    before: Option<u64>,
    after: Option<u64>,
    offered: Option<u64>,
    verdict: Verdict,
}

/// What an import did with one collection.
pub struct Tally {
    pub collection: &'static Collection,
    pub records: usize,
    /// From the first record to the last. Nothing for rings.
    pub days: Option<Days>,
    pub new_days: usize,
    pub changed_days: usize,
    /// Those of them that now have no record.
    pub emptied_days: usize,
    /// Those of them that were changed by an export which ends earlier.
    pub doubtful_days: usize,
    /// Days on which the history had something newer or fuller.
    pub kept_days: usize,
    /// Rows that had the id, or all the values, of another.
    pub repeats: usize,
}

pub(super) struct Merge<'a> {
    draft: &'a Connection,
    stage: &'a Stage,
    /// By route, with its count of repeated rows.
    changes: BTreeMap<&'static str, (BTreeMap<Date, DayChange>, usize)>,
}

impl<'a> Merge<'a> {
    pub fn new(draft: &'a Connection, stage: &'a Stage) -> Self {
        Self { draft, stage, changes: BTreeMap::new() }
    }

    pub fn add(&mut self, export: &Export) -> Result<(), HistoryError> {
        for part in &export.parts {
            self.changes.entry(part.batch.collection.route).or_default();
            export.covered(part).into_iter().try_for_each(|day| self.add_day(export, part, day))?;
        }
        Ok(())
    }

    fn add_day(&mut self, export: &Export, part: &Part, day: Date) -> Result<(), HistoryError> {
        let (collection, staged) = (part.batch.collection, self.stage.lines(&part.batch, day)?);
        let offer = Day::offered(export, part, day, lines::tidied(collection, &staged));
        let (stored, records) = (self.stored(collection, day)?, offer.lines.lines().count());
        let before = stored.as_ref().map(|stored| digest(&stored.lines));
        let (changes, repeats) = self.changes.entry(collection.route).or_default();
        let change = changes.entry(day).or_insert(DayChange { before, ..DayChange::default() });
        *repeats += staged.lines().count() - records;
        (change.records, change.offered) = (change.records.max(records), Some(digest(&offer.lines)));
        let (chosen, verdict) = match stored {
            Some(stored) => choose(stored, offer, export, part, day)?,
            None => (offer, Verdict::Taken),
        };
        (change.after, change.verdict) = (Some(digest(&chosen.lines)), verdict);
        let Day { rank, is_unfinished, export_end, saved_us, lines } = chosen;
        let mut write = self.draft.prepare_cached("REPLACE INTO days VALUES (?, ?, ?, ?, ?, ?, ?, ?)")?;
        let (day, brief) = (day.to_string(), lines::brief(&lines)?);
        write.execute(params![collection.route, day, rank, is_unfinished, export_end, saved_us, brief, lines])?;
        Ok(())
    }

    fn stored(&self, collection: &Collection, day: Date) -> rusqlite::Result<Option<Day>> {
        let sql =
            "SELECT from_trends, is_unfinished, export_end, saved_us, lines FROM days WHERE route = ? AND day = ?";
        let read = |row: &rusqlite::Row| {
            let (rank, is_unfinished, export_end, saved_us, lines) = row.try_into()?;
            Ok(Day { rank, is_unfinished, export_end, saved_us, lines })
        };
        self.draft.prepare_cached(sql)?.query_one(params![collection.route, day.to_string()], read).optional()
    }

    /// Gives the tallies, and whether any day is other than it was.
    pub fn finish(self) -> Result<(Vec<Tally>, bool), HistoryError> {
        coverage::rebuild(self.draft)?;
        let is_changed = |change: &DayChange| change.before != change.after;
        let tally = |collection: &'static Collection| {
            let (changes, repeats) = self.changes.get(collection.route)?;
            let count = |is_so: &dyn Fn(&DayChange) -> bool| changes.values().filter(|change| is_so(change)).count();
            let has = |lines: Option<u64>| lines.is_some_and(|lines| lines != digest(""));
            let filled = || changes.iter().filter(|(day, change)| change.records > 0 && **day != lines::UNDATED);
            Some(Tally {
                collection,
                records: changes.values().map(|change| change.records).sum(),
                days: filled().next().zip(filled().next_back()).map(|((&first, _), (&last, _))| Days { first, last }),
                new_days: count(&|change| !has(change.before) && has(change.after)),
                changed_days: count(&|change| has(change.before) && is_changed(change)),
                emptied_days: count(&|change| has(change.before) && !has(change.after)),
                doubtful_days: count(&|change| {
                    has(change.before) && is_changed(change) && change.verdict == Verdict::Doubtful
                }),
                kept_days: count(&|change| change.verdict == Verdict::Declined && change.after != change.offered),
                repeats: *repeats,
            })
        };
        let tallies = oura_api::collection::ALL.into_iter().filter_map(tally).collect();
        Ok((tallies, self.changes.values().flat_map(|(changes, _)| changes.values()).any(is_changed)))
    }
}

fn digest(lines: &str) -> u64 {
    let mut hasher = DefaultHasher::new();
    lines.hash(&mut hasher);
    hasher.finish()
}
