//! Counts what an import did with one collection.

use std::collections::{BTreeMap, BTreeSet};
use std::hash::{DefaultHasher, Hash, Hasher};

use jiff::civil::Date;
use oura_core::{Collection, Days};

use super::combine::Outcome;
use super::lines;
use super::precedence::Verdict;

/// What became of one day of one collection.
#[derive(Default)]
pub(super) struct DayChange {
    pub records: usize,
    /// The digest of its lines before the import, after it, and as they were last offered.
    pub before: Option<u64>,
    pub after: Option<u64>,
    pub offered: Option<u64>,
    pub verdict: Verdict,
    /// Most days have none, and there are thousands.
    pub outcome: Option<Box<Outcome>>,
}

pub(super) fn digest(lines: &str) -> u64 {
    let mut hasher = DefaultHasher::new();
    lines.hash(&mut hasher);
    hasher.finish()
}

impl DayChange {
    pub fn is_changed(&self) -> bool {
        self.before != self.after
    }

    fn had_records(&self) -> bool {
        self.before.is_some_and(|lines| lines != digest(""))
    }

    fn has_records(&self) -> bool {
        self.after.is_some_and(|lines| lines != digest(""))
    }
}

#[derive(Default)]
pub(super) struct Changes {
    pub days: BTreeMap<Date, DayChange>,
    pub repeats: usize,
    pub filtered_out: usize,
}

/// Records or values of the history.
#[derive(Default)]
pub struct Affected {
    pub records: usize,
    pub fields: BTreeSet<String>,
    /// None for rings.
    pub days: BTreeSet<Date>,
}

pub struct Tally {
    pub collection: &'static Collection,
    pub records: usize,
    /// From the first record to the last. Nothing for rings.
    pub days: Option<Days>,
    pub new_days: usize,
    pub changed_days: usize,
    /// Those of them that now have no record.
    pub emptied_days: usize,
    /// Days on which the history had something newer or fuller.
    pub kept_days: usize,
    /// Rows that had the id, or all the values, of another.
    pub repeats: usize,
    pub removed_records: Affected,
    pub removed_values: Affected,
    /// What the history had and the files did not speak of.
    pub kept: Affected,
    /// The records that are kept because a file lacks too many to be believed.
    pub filtered_out: usize,
}

impl Changes {
    pub fn tally(&self, collection: &'static Collection) -> Tally {
        let count = |is_so: &dyn Fn(&DayChange) -> bool| {
            self.days.values().filter(|change| is_so(change)).count()
        };
        let is_replaced = |change: &DayChange| change.had_records() && change.is_changed();
        let filled = || {
            self.days
                .iter()
                .filter(|(day, change)| change.records > 0 && **day != lines::UNDATED)
        };
        let [mut removed_records, mut removed_values, mut kept] = <[Affected; 3]>::default();
        for (day, change) in self.days.iter().filter(|(_, change)| change.had_records()) {
            let Some(outcome) = &change.outcome else {
                continue;
            };
            kept.add(*day, outcome.kept_records, &outcome.kept_fields);
            // Where several exports are imported at once, a later one may put back what an earlier
            // one removed.
            if change.is_changed() {
                removed_records.add(*day, outcome.removed_records, &BTreeSet::new());
                removed_values.add(*day, 0, &outcome.removed_fields);
            }
        }
        Tally {
            collection,
            records: self.days.values().map(|change| change.records).sum(),
            days: filled()
                .next()
                .zip(filled().next_back())
                .map(|((&first, _), (&last, _))| Days { first, last }),
            new_days: count(&|change| !change.had_records() && change.has_records()),
            changed_days: count(&is_replaced),
            emptied_days: count(&|change| change.had_records() && !change.has_records()),
            kept_days: count(&|change| {
                change.verdict == Verdict::Declined && change.after != change.offered
            }),
            repeats: self.repeats,
            removed_records,
            removed_values,
            kept,
            filtered_out: self.filtered_out,
        }
    }
}

impl Affected {
    fn add(&mut self, day: Date, records: usize, fields: &BTreeSet<String>) {
        self.records += records;
        self.fields.extend(fields.iter().cloned());
        if (records > 0 || !fields.is_empty()) && day != lines::UNDATED {
            self.days.insert(day);
        }
    }
}
