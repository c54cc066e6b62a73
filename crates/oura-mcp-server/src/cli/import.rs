//! The `import` and `forget` commands.

use std::cell::Cell;
use std::io::IsTerminal;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use clap::Args;
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use oura_core::sanitise::inert;
use oura_history::formats::{CYCLE, Search};
use oura_history::{Event, ImportError, ImportMode};
use oura_serve::http::auth::GrantStore;
use oura_source::{Clock, compute};
use oura_words::advice;

use super::Failure;
use super::import_report::describe;
use super::pairing::end_approvals;
use super::stop::{self, Stop};
use super::terminal::{say, warn};
use crate::settings::{self, DataFlags};

const WAITING: &str = "Waiting for another import to finish...";

#[derive(Args)]
#[command(after_help = "Request an export at https://membership.ouraring.com/data-export")]
pub(super) struct Options {
    /// The export's zip, its unpacked folder, its CSV or JSON files, or a Trends CSV
    #[arg(required = true, value_name = "PATH", value_hint = clap::ValueHint::AnyPath)]
    paths: Vec<PathBuf>,
    /// Also read the days on which periods began, and Oura's phases. Without this, no file about
    /// the cycle is opened
    #[arg(long)]
    cycle: bool,
    /// Start the history afresh from these files, in place of adding to it
    #[arg(long)]
    replace: bool,
}

pub(super) async fn run(
    Options {
        paths,
        cycle,
        replace,
    }: Options,
    flags: DataFlags,
) -> Result<(), Failure> {
    let settings = flags.resolve()?;
    let (history, clock) = (
        settings.source.account.history()?,
        Clock::read(settings.zone.as_ref()),
    );
    let (stop, is_stopped) = (Stop::listen()?, Arc::new(AtomicBool::new(false)));
    stop::survive_file_size_limit();
    let work = {
        let (history, today, is_stopped) = (history.clone(), clock.today(), is_stopped.clone());
        let grants = settings
            .source
            .account
            .folder()
            .map(GrantStore::in_folder)?;
        let mode = if replace {
            ImportMode::Replace
        } else {
            ImportMode::Add
        };
        move || {
            let progress = Progress::default();
            let not_disconnected = Cell::new(None);
            let watch = |event: Event| {
                let is_replacing = replace && matches!(event, Event::Saving);
                progress.show(event);
                if is_stopped.load(Ordering::Relaxed) {
                    return false;
                }
                if is_replacing
                    && let Err(failure) = end_approvals(&grants, "the history is replaced")
                {
                    not_disconnected.set(Some(failure));
                    return false;
                }
                true
            };
            let outcome = match Search::of(&paths, cycle) {
                Ok(search) => history.import_found(&search, mode, today, &watch),
                Err(fault) => Err(fault.into()),
            };
            not_disconnected.take().map_or(Ok(outcome), Err)
        }
    };
    // A stopped import is waited for, so that it removes its working files.
    let mut work = std::pin::pin!(compute::unqueued(work));
    let outcome = match stop.unless_stopped(&mut work).await {
        Some(outcome) => outcome,
        None => {
            is_stopped.store(true, Ordering::Relaxed);
            work.await
        }
    };
    let cause = match outcome.unwrap_or(Ok(Err(ImportError::Interrupted)))? {
        Ok(report) => {
            let mut lines = describe(&report, &history, &clock);
            if cycle
                && report
                    .tallies
                    .iter()
                    .all(|tally| !CYCLE.contains(&tally.collection))
            {
                lines.push(
                    "No period was read: this export has neither dailycyclephases.csv nor periodstartdsr.csv. A tag or a \
                     journal can record them."
                        .to_owned(),
                );
            }
            return say(&lines.join("\n"));
        }
        Err(error) => error,
    };
    Err(Failure::Failed(advice::explain_import(&cause)))
}

pub(super) fn forget() -> Result<(), Failure> {
    let account = settings::account()?;
    let history = account.history()?;
    let progress = Progress::default();
    if history.exists() {
        end_approvals(
            &account.folder().map(GrantStore::in_folder)?,
            "the next history may be another person's",
        )?;
    }
    match history.forget(|| progress.show(Event::Waiting)) {
        Ok(true) => say(&format!(
            "Deleted {}. Your export files, any journal and any sign-in are untouched.",
            history.file().display()
        )),
        Ok(false) => say("There is no imported history."),
        Err(error) => Err(Failure::Failed(advice::explain_source(&error.into()))),
    }
}

/// On standard error: a bar for a terminal, and otherwise a line for each file.
struct Progress {
    bar: Option<ProgressBar>,
    has_waited: Cell<bool>,
}

impl Default for Progress {
    fn default() -> Self {
        let style = ProgressStyle::with_template("{bar:30} {percent:>3}% {wide_msg}").ok();
        let bar = style.map(|style| {
            ProgressBar::new(0)
                .with_style(style)
                .with_finish(ProgressFinish::AndClear)
        });
        Self {
            bar: bar.filter(|bar| std::io::stderr().is_terminal() && !bar.is_hidden()),
            has_waited: Cell::new(false),
        }
    }
}

impl Progress {
    fn show(&self, event: Event) {
        match (event, &self.bar) {
            (Event::Waiting, _) if !self.has_waited.replace(true) => warn(WAITING),
            (Event::Begun(bytes), Some(bar)) => bar.set_length(bytes),
            (Event::Read(bytes), Some(bar)) => bar.inc(bytes as u64),
            (Event::File(name), Some(bar)) => {
                bar.set_message(inert(name.rsplit(['/', '\\']).next().unwrap_or(name)))
            }
            (Event::File(name), None) => warn(&format!("Reading {name}")),
            (Event::Merging, Some(bar)) => bar.set_message("saving"),
            (Event::Saving, Some(bar)) => bar.finish_and_clear(),
            _ => {}
        }
    }
}
