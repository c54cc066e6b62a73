//! One import, from paths to a report: every file is read before anything is merged, and merged
//! before anything is kept.

use std::collections::BTreeMap;
use std::io::{self, Read};
use std::path::PathBuf;

use jiff::civil::Date;
use oura_core::Collection;

use super::import_scope::{Export, Part};
use super::merge::Merge;
use super::schema::MIGRATIONS;
use super::stage::{Batch, DAY_BYTES, Stage};
use super::wearer::{Comparison, Overlap};
use super::{History, HistoryError, Tally};
use crate::formats::{
    self, Content, Entry, Fault, FileFault, Found, Rank, Reading, Remarks, Search,
};

/// What an import is doing.
pub enum Event<'a> {
    /// Another import has the lock.
    Waiting,
    /// It will read this many bytes.
    Begun(u64),
    File(&'a str),
    /// It has read this many more.
    Read(usize),
    Merging,
    /// All has been read and merged, and is about to take the history's place.
    Saving,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum ImportMode {
    Add,
    /// The history is started afresh.
    Replace,
}

/// Is told of each event, and says whether to go on.
type Watcher<'a> = &'a dyn Fn(Event) -> bool;

#[derive(Debug, thiserror::Error)]
pub enum ImportError {
    #[error(transparent)]
    File(#[from] FileFault),
    #[error(transparent)]
    History(#[from] HistoryError),
    /// `file` is one of the export's.
    #[error(
        "{file} seems to be another person's: of the {} days that it shares with {}, {} do not match.",
        overlap.shared,
        if *is_against_history { "the history" } else { "the other files" },
        overlap.differing
    )]
    OtherPerson {
        file: String,
        overlap: Overlap,
        is_against_history: bool,
    },
    #[error("The files hold no dated record to start the history afresh from.")]
    NothingToReplaceWith,
    #[error("Interrupted.")]
    Interrupted,
}

#[derive(Default)]
pub struct Report {
    pub tallies: Vec<Tally>,
    /// By the name of the file.
    pub remarks: Vec<(String, Remarks)>,
    /// Files that were opened, and are of no use.
    pub skipped: Vec<FileFault>,
    pub not_opened: Vec<String>,
    pub is_changed: bool,
}

impl Report {
    /// The lines that could not be read, and the files that looked cut short.
    pub fn losses(&self) -> (usize, usize) {
        let remarks = || self.remarks.iter().map(|(_, remarks)| remarks);
        (
            remarks().map(|each| each.lines_skipped as usize).sum(),
            remarks().filter(|each| each.is_cut).count(),
        )
    }
}

/// Why the reading of one file ended early.
#[derive(Debug, thiserror::Error)]
enum Stopped {
    #[error(transparent)]
    Fault(#[from] Fault),
    #[error(transparent)]
    History(#[from] HistoryError),
}

impl History {
    pub fn import(
        &self,
        paths: &[PathBuf],
        today: Date,
        watch: Watcher,
    ) -> Result<Report, ImportError> {
        self.import_found(&Search::of(paths, false)?, ImportMode::Add, today, watch)
    }

    pub fn import_found(
        &self,
        search: &Search,
        mode: ImportMode,
        today: Date,
        watch: Watcher,
    ) -> Result<Report, ImportError> {
        let go_on = |event: Event| {
            if watch(event) {
                Ok(())
            } else {
                Err(ImportError::Interrupted)
            }
        };
        let lock = self
            .lock(|| watch(Event::Waiting))?
            .ok_or(ImportError::Interrupted)?;
        let keeps_history = mode == ImportMode::Add && self.exists();
        let draft = if keeps_history {
            lock.draft(MIGRATIONS)?
        } else {
            lock.empty_draft(MIGRATIONS)?
        };
        let (mut stage, mut report) = (Stage::new(lock.stage()?)?, Report::default());
        let mut parts: BTreeMap<&str, Vec<Part>> = BTreeMap::new();
        go_on(Event::Begun(search.bytes()))?;
        for file in &search.found {
            go_on(Event::File(&file.name))?;
            let outcome = file.read(|input| read(file, Watched(input, watch), today, &mut stage));
            go_on(Event::Read(0))?;
            match outcome {
                Ok((batches, Reading { contents, remarks })) => {
                    let is_trends = contents
                        .iter()
                        .any(|content| content.rank() == Rank::Trends);
                    let export = parts
                        .entry(if is_trends { &file.name } else { &file.export })
                        .or_default();
                    for batch in batches {
                        let own = contents
                            .iter()
                            .find(|content| content.collection() == Some(batch.collection));
                        let content = own.copied().unwrap_or(Content::Trends);
                        export.push(Part {
                            batch,
                            file,
                            content,
                            losses: remarks.losses.clone(),
                        });
                    }
                    report.remarks.push((file.name.clone(), remarks));
                }
                Err(Stopped::Fault(fault))
                    if matches!(fault, Fault::Empty | Fault::Unused)
                        || (fault.is_foreign() && !file.is_named) =>
                {
                    report.skipped.push(FileFault {
                        file: file.name.clone(),
                        fault,
                    });
                }
                Err(Stopped::Fault(fault)) => {
                    return Err(FileFault {
                        file: file.name.clone(),
                        fault,
                    }
                    .into());
                }
                Err(Stopped::History(error)) => return Err(error.into()),
            }
        }
        // With nothing read, a file of another kind says more than an empty one.
        if parts.is_empty() && !report.skipped.is_empty() {
            let foreign = report
                .skipped
                .iter()
                .position(|skipped| skipped.fault.is_foreign());
            return Err(report
                .skipped
                .swap_remove(foreign.unwrap_or(report.skipped.len() - 1))
                .into());
        }

        go_on(Event::Merging)?;
        stage.flush()?;
        let mut exports = parts
            .into_values()
            .map(|parts| Export::new(parts, &stage, today))
            .collect::<Result<Vec<_>, _>>()?;
        exports.sort_by_key(Export::age);
        let refuse_another_person = |export: &Export, is_against_history: bool| {
            let Some(overlap) = Comparison {
                export,
                stage: &stage,
                draft: &draft,
            }
            .conflict()?
            else {
                return Ok(());
            };
            Err(ImportError::OtherPerson {
                file: export.file_name(),
                overlap,
                is_against_history,
            })
        };
        if keeps_history {
            exports
                .iter()
                .try_for_each(|export| refuse_another_person(export, true))?;
        }
        let mut merge = Merge::new(&draft, &stage);
        for (place, export) in exports.iter().enumerate() {
            if place > 0 {
                refuse_another_person(export, false)?;
            }
            merge.add(export)?;
        }
        let (tallies, is_changed) = merge.finish()?;
        let is_of_the_ring =
            |tally: &Tally| tally.days.is_some() && !formats::CYCLE.contains(&tally.collection);
        // A history without a record would only hide the advice to sign in.
        report.is_changed = is_changed && (keeps_history || tallies.iter().any(is_of_the_ring));
        if mode == ImportMode::Replace && !report.is_changed {
            return Err(ImportError::NothingToReplaceWith);
        }
        go_on(Event::Saving)?;
        if report.is_changed {
            lock.commit(draft)?;
        }
        Ok(Report {
            tallies,
            not_opened: search.passed_over.clone(),
            ..report
        })
    }
}

fn read(
    file: &Found,
    mut input: impl Read,
    today: Date,
    stage: &mut Stage,
) -> Result<(Vec<Batch>, Reading), Stopped> {
    let mut batches: Vec<Batch> = Vec::new();
    let mut take = |entry: Entry| -> Result<(), Stopped> {
        let batch = batch_of(entry.collection, &mut batches, stage);
        if stage.add(batch, entry)? > DAY_BYTES {
            return Err(
                Fault::Limit(format!("it has over {} MiB for one day", DAY_BYTES >> 20)).into(),
            );
        }
        Ok(())
    };
    let outcome = formats::read(&mut input, &file.table_name, today, &mut take);
    // A zip's checksum is at the end of each file, and damage must not pass for an unknown format.
    if !file.is_named && matches!(&outcome, Err(Stopped::Fault(fault)) if fault.is_foreign()) {
        io::copy(&mut input, &mut io::sink()).map_err(Fault::from)?;
    }
    let reading = outcome?;
    // A file without rows still speaks of its collection.
    for collection in reading
        .contents
        .iter()
        .filter_map(|content| content.collection())
    {
        batch_of(collection, &mut batches, stage);
    }
    Ok((batches, reading))
}

fn batch_of<'a>(
    collection: &'static Collection,
    batches: &'a mut Vec<Batch>,
    stage: &mut Stage,
) -> &'a mut Batch {
    let place = batches
        .iter()
        .position(|batch| std::ptr::eq(batch.collection, collection))
        .unwrap_or_else(|| {
            batches.push(stage.batch(collection));
            batches.len() - 1
        });
    &mut batches[place]
}

struct Watched<'a>(&'a mut dyn Read, Watcher<'a>);

impl Read for Watched<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.0.read(buffer)?;
        if self.1(Event::Read(count)) {
            Ok(count)
        } else {
            Err(io::Error::other("interrupted"))
        }
    }
}
