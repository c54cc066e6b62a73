//! What a call added to the log, and how far each name is from answering a question.

use oura_analysis::{LEAST_NIGHTS, LEAST_PAIRS, Metric};
use oura_core::Days;
use oura_history::journal::log::{Added, Entry, EntryKind};
use oura_source::journal::Column;

pub struct LogStudy {
    pub added: Added,
    /// One for each entry that was added.
    pub progress: Vec<NameProgress>,
    /// The log's names, the most used first.
    pub names: Vec<String>,
    /// Each new name that shares a word with an older one, and that one.
    pub alike: Vec<(String, String)>,
}

pub struct NameProgress {
    pub entry: Entry,
    pub metric: Option<&'static Metric>,
    /// The days that have an entry.
    pub days: usize,
    /// How many more of those an effect takes, and how many more days without one.
    pub more_entries: usize,
    pub more_other_days: usize,
}

impl LogStudy {
    /// `columns` are those of the log, with what was added.
    pub fn new(added: Added, mut columns: Vec<&Column>) -> Self {
        columns.sort_by_cached_key(|column| std::cmp::Reverse(column.entries(Days::ALL)));
        let progress = Vec::from_iter(added.entries.iter().map(|entry| {
            let key = entry.key();
            NameProgress::new(
                entry,
                columns
                    .iter()
                    .copied()
                    .find(|column| column.read.alias == key || column.read.name == key),
            )
        }));
        let mut alike = Vec::new();
        for new in progress.iter().filter(|each| each.days <= 1) {
            let key = new.entry.key();
            let shares_a_word = |other: &str| {
                other != key
                    && other
                        .split('_')
                        .any(|word| word.len() > 2 && key.split('_').any(|own| own == word))
            };
            let older = columns
                .iter()
                .find(|column| shares_a_word(&column.read.alias));
            alike.extend(older.map(|column| (new.entry.name.clone(), column.read.label.clone())));
        }
        Self {
            names: columns
                .iter()
                .map(|column| column.read.alias.clone())
                .collect(),
            added,
            progress,
            alike,
        }
    }
}

impl NameProgress {
    fn new(entry: &Entry, column: Option<&Column>) -> Self {
        let days = column.map_or(0, |column| column.entries(Days::ALL));
        let known = column.map_or(0, |column| column.values.points(Days::ALL).count());
        let (more_entries, more_other_days) = match entry.kind {
            EntryKind::Reading => (LEAST_PAIRS.saturating_sub(days), 0),
            EntryKind::Habit | EntryKind::Symptom => {
                let others = LEAST_PAIRS
                    .saturating_sub(days.max(LEAST_NIGHTS))
                    .max(LEAST_NIGHTS);
                (
                    LEAST_NIGHTS.saturating_sub(days),
                    others.saturating_sub(known - days),
                )
            }
        };
        Self {
            entry: entry.clone(),
            metric: column.map(|column| column.metric),
            days,
            more_entries,
            more_other_days,
        }
    }
}
