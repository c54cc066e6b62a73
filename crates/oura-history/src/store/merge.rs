//! Brings staged exports into a draft of the history, day by day.

use std::collections::{BTreeMap, BTreeSet};

use jiff::civil::Date;
use oura_core::{Collection, Dating};
use rusqlite::{Connection, OptionalExtension, params};

use super::combine::Outcome;
use super::import_scope::{Export, Part};
use super::precedence::{Day, Offer, Verdict};
use super::stage::Stage;
use super::tally::{Changes, DayChange, Tally, digest};
use super::{HistoryError, coverage, lines};
use crate::formats::{CYCLE, Rank};

/// Between two exports, a wearer may delete this many records, or one in `DELETED_ONE_IN`. A file
/// that lacks more has been filtered or cut.
const MOST_DELETED: usize = 2;
const DELETED_ONE_IN: usize = 100;

pub(super) struct Merge<'a> {
    draft: &'a Connection,
    stage: &'a Stage,
    /// By route.
    changes: BTreeMap<&'static str, Changes>,
}

impl<'a> Merge<'a> {
    pub fn new(draft: &'a Connection, stage: &'a Stage) -> Self {
        Self {
            draft,
            stage,
            changes: BTreeMap::new(),
        }
    }

    pub fn add(&mut self, export: &Export) -> Result<(), HistoryError> {
        for part in &export.parts {
            let mut days = export.covered(part);
            let filtered_out = self.filtered_out(export, part, &days)?;
            if filtered_out > 0 {
                days.retain(|day| part.batch.days.contains_key(day));
            }
            self.changes
                .entry(part.batch.collection.route)
                .or_default()
                .filtered_out += filtered_out;
            let is_filtered = filtered_out > 0;
            let reaches_last_record = !export.shows_its_end() && self.reaches_last_record(part)?;
            for day in days {
                self.add_day(&Offer {
                    export,
                    part,
                    day,
                    is_filtered,
                    reaches_last_record,
                })?;
            }
        }
        Ok(())
    }

    fn reaches_last_record(&self, part: &Part) -> Result<bool, HistoryError> {
        let sql = "SELECT max(day) FROM days WHERE route = ? AND lines != ''";
        let stored: Option<String> =
            self.draft
                .query_one(sql, [part.batch.collection.route], |row| row.get(0))?;
        Ok(part.batch.days.keys().next_back().map(Date::to_string) >= stored)
    }

    /// The number of stored records of `days` that the file lacks, if it is too many for the wearer
    /// to have deleted.
    fn filtered_out(
        &self,
        export: &Export,
        part: &Part,
        days: &BTreeSet<Date>,
    ) -> Result<usize, HistoryError> {
        let batch = &part.batch;
        let may_remove =
            part.rank() == Rank::Full && !part.content.is_supplement() && !batch.days.is_empty();
        if !may_remove || batch.collection.dating == Dating::Instant {
            return Ok(0);
        }
        let mut select = self.draft.prepare_cached(
            "SELECT day, octet_length(text) - octet_length(replace(text, char(10), ''))
             FROM (SELECT day, coalesce(brief, lines) AS text FROM days WHERE route = ? AND NOT from_trends)",
        )?;
        let (mut stored, mut lacking) = (0, 0);
        for row in select.query_map([batch.collection.route], |row| {
            <(String, u32)>::try_from(row)
        })? {
            let (day, count) = row?;
            let (day, count) = (day.parse().map_err(lines::damaged)?, count as usize);
            if days.contains(&day) && !export.shares_day(part, day) {
                stored += count;
                lacking +=
                    count.saturating_sub(batch.days.get(&day).map_or(0, |size| size.rows as usize));
            }
        }
        Ok(if lacking > MOST_DELETED.max(stored / DELETED_ONE_IN) {
            lacking
        } else {
            0
        })
    }

    fn add_day(&mut self, offer: &Offer) -> Result<(), HistoryError> {
        let (collection, day) = (offer.part.batch.collection, offer.day);
        let staged = self.stage.lines(&offer.part.batch, day)?;
        let offered = offer.as_day(lines::tidied(collection, &staged));
        let (stored, records) = (self.stored(collection, day)?, offered.lines.lines().count());
        let before = stored.as_ref().map(|stored| digest(&stored.lines));
        let changes = self.changes.entry(collection.route).or_default();
        let change = changes.days.entry(day).or_insert(DayChange {
            before,
            ..DayChange::default()
        });
        changes.repeats += staged.lines().count() - records;
        change.records = change.records.max(records);
        change.offered = Some(digest(&offered.lines));
        let (chosen, verdict, outcome) = match stored {
            Some(stored) => offer.choose(stored, offered)?,
            None => (offered, Verdict::Taken, Outcome::default()),
        };
        change.after = Some(digest(&chosen.lines));
        change.verdict = verdict;
        if !outcome.is_empty() {
            change.outcome.get_or_insert_default().add(outcome);
        }
        let Day {
            rank,
            is_unfinished,
            export_end,
            saved_us,
            lines,
        } = chosen;
        let mut write = self
            .draft
            .prepare_cached("REPLACE INTO days VALUES (?, ?, ?, ?, ?, ?, ?, ?)")?;
        let (day, brief) = (day.to_string(), lines::brief(&lines)?);
        write.execute(params![
            collection.route,
            day,
            rank,
            is_unfinished,
            export_end,
            saved_us,
            brief,
            lines
        ])?;
        Ok(())
    }

    fn stored(&self, collection: &Collection, day: Date) -> rusqlite::Result<Option<Day>> {
        let sql = "SELECT from_trends, is_unfinished, export_end, saved_us, lines FROM days WHERE route = ? AND day = ?";
        let read = |row: &rusqlite::Row| {
            let (rank, is_unfinished, export_end, saved_us, lines) = row.try_into()?;
            Ok(Day {
                rank,
                is_unfinished,
                export_end,
                saved_us,
                lines,
            })
        };
        self.draft
            .prepare_cached(sql)?
            .query_one(params![collection.route, day.to_string()], read)
            .optional()
    }

    /// Gives the tallies, and whether any day is other than it was.
    pub fn finish(self) -> Result<(Vec<Tally>, bool), HistoryError> {
        coverage::rebuild(self.draft)?;
        let tally = |collection: &'static Collection| {
            Some(self.changes.get(collection.route)?.tally(collection))
        };
        let tallies = oura_core::collection::ALL
            .into_iter()
            .chain(CYCLE)
            .filter_map(tally)
            .collect();
        Ok((
            tallies,
            self.changes
                .values()
                .flat_map(|changes| changes.days.values())
                .any(DayChange::is_changed),
        ))
    }
}
