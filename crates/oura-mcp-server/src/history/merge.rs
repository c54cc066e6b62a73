//! Brings staged exports into a draft of the history, day by day, and counts what that does.

use std::collections::BTreeMap;
use std::hash::{DefaultHasher, Hash, Hasher};

use jiff::civil::Date;
use oura_analysis::Days;
use oura_api::Collection;
use rusqlite::{Connection, OptionalExtension, params};

use super::claim::{Export, Part};
use super::precedence::{Day, Verdict, choose};
use super::stage::Stage;
use super::{HistoryError, coverage, lines};

/// What became of one day of one collection.
#[derive(Default)]
struct Fate {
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
        let offer = Day::offered(export, part, day, lines::tidied(collection, &staged));
        let (stored, records) = (self.stored(collection, day)?, offer.lines.lines().count());
        let before = stored.as_ref().map(|stored| digest(&stored.lines));
        let (fates, repeats) = self.fates.entry(collection.route).or_default();
        let fate = fates.entry(day).or_insert(Fate { before, ..Fate::default() });
        *repeats += staged.lines().count() - records;
        (fate.records, fate.offered) = (fate.records.max(records), Some(digest(&offer.lines)));
        let (chosen, verdict) = match stored {
            Some(stored) => choose(stored, offer, export, part, day)?,
            None => (offer, Verdict::Taken),
        };
        (fate.after, fate.verdict) = (Some(digest(&chosen.lines)), verdict);
        let Day { from_trends, is_unfinished, export_end, saved_us, lines } = chosen;
        let mut write = self.draft.prepare_cached("REPLACE INTO days VALUES (?, ?, ?, ?, ?, ?, ?, ?)")?;
        let (day, brief) = (day.to_string(), lines::brief(&lines)?);
        write.execute(params![
            collection.route,
            day,
            from_trends,
            is_unfinished,
            export_end,
            saved_us,
            brief,
            lines
        ])?;
        Ok(())
    }

    fn stored(&self, collection: &Collection, day: Date) -> rusqlite::Result<Option<Day>> {
        let sql =
            "SELECT from_trends, is_unfinished, export_end, saved_us, lines FROM days WHERE route = ? AND day = ?";
        let read = |row: &rusqlite::Row| {
            let (from_trends, is_unfinished, export_end, saved_us, lines) = row.try_into()?;
            Ok(Day { from_trends, is_unfinished, export_end, saved_us, lines })
        };
        self.draft.prepare_cached(sql)?.query_one(params![collection.route, day.to_string()], read).optional()
    }

    /// Gives the tallies, and whether any day is other than it was.
    pub fn finish(self) -> Result<(Vec<Tally>, bool), HistoryError> {
        coverage::rebuild(self.draft)?;
        let is_changed = |fate: &Fate| fate.before != fate.after;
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
                changed_days: count(&|fate| has(fate.before) && is_changed(fate)),
                emptied_days: count(&|fate| has(fate.before) && !has(fate.after)),
                doubtful_days: count(&|fate| has(fate.before) && is_changed(fate) && fate.verdict == Verdict::Doubtful),
                kept_days: count(&|fate| fate.verdict == Verdict::Declined && fate.after != fate.offered),
                repeats: *repeats,
            })
        };
        let tallies = oura_api::collection::ALL.into_iter().filter_map(tally).collect();
        Ok((tallies, self.fates.values().flat_map(|(fates, _)| fates.values()).any(is_changed)))
    }
}

fn digest(lines: &str) -> u64 {
    let mut hasher = DefaultHasher::new();
    lines.hash(&mut hasher);
    hasher.finish()
}
