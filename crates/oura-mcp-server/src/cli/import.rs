//! The `import` and `forget` commands.

use std::cell::Cell;
use std::io::IsTerminal;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use clap::Args;
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use serde_json::{Value, json};

use super::Failure;
use super::render::grid::Grid;
use super::render::table;
use super::stop::{self, Stop};
use super::terminal::{say, warn};
use crate::compute;
use crate::request::Clock;
use crate::settings::{Account, DataFlags, Settings};
use crate::text::advice::{self, Command};
use crate::text::phrases::{counted, some_of};
use crate::text::sanitise::inert;
use oura_history::{Event, History, HistoryError, ImportError, Report};

const WAITING: &str = "Waiting for another import to finish...";

#[derive(Args)]
#[command(after_help = "Request an export at https://membership.ouraring.com/data-export")]
pub(super) struct Options {
    /// The export's zip, its unpacked folder, its CSV files, or a Trends CSV
    #[arg(required = true, value_name = "PATH", value_hint = clap::ValueHint::AnyPath)]
    paths: Vec<PathBuf>,
}

pub(super) async fn run(Options { paths }: Options, flags: DataFlags) -> Result<(), Failure> {
    let settings = Settings::resolve(&flags)?;
    let (history, clock) = (settings.account.history()?, Clock::read(settings.zone.as_ref()));
    let (stop, is_stopped) = (Stop::listen()?, Arc::new(AtomicBool::new(false)));
    stop::survive_file_size_limit();
    let work = {
        let (history, today, is_stopped) = (history.clone(), clock.today(), is_stopped.clone());
        move || {
            let progress = Progress::default();
            history.import(&paths, today, &|event| {
                progress.show(event);
                !is_stopped.load(Ordering::Relaxed)
            })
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
    let cause = match outcome.unwrap_or(Err(ImportError::Interrupted)) {
        Ok(report) => return say(&describe(&report, &history, &clock).join("\n")),
        Err(ImportError::History(error)) => advice::explain_source(&error.into()),
        Err(error) => error.to_string(),
    };
    Err(Failure::Failed(format!("{cause} Nothing was imported, and the history is as it was.")))
}

pub(super) fn forget() -> Result<(), Failure> {
    let (history, progress) = (Account::resolve()?.history()?, Progress::default());
    match history.forget(|| progress.show(Event::Waiting)) {
        Ok(true) => {
            say(&format!("Deleted {}. Your export files and any sign-in are untouched.", history.file().display()))
        }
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
        let bar = style.map(|style| ProgressBar::new(0).with_style(style).with_finish(ProgressFinish::AndClear));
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
            (Event::File(name), Some(bar)) => bar.set_message(inert(name.rsplit(['/', '\\']).next().unwrap_or(name))),
            (Event::File(name), None) => warn(&format!("Reading {name}")),
            (Event::Merging, Some(bar)) => bar.set_message("saving"),
            _ => {}
        }
    }
}

fn describe(report: &Report, history: &History, clock: &Clock) -> Vec<String> {
    let rows = report.tallies.iter().map(|tally| {
        let [from, to] = [tally.days.map(|days| days.first), tally.days.map(|days| days.last)];
        json!({
            "collection": tally.collection.name(), "records": tally.records, "from": from, "to": to,
            "new days": tally.new_days, "changed days": tally.changed_days,
        })
    });
    let rows: Vec<Value> = rows.collect();
    let mut lines = vec![table::in_order(&Grid::new(&rows)), String::new()];
    for tally in &report.tallies {
        let remarks = [
            (tally.emptied_days, "day", "now without a record, as this export has none there"),
            (
                tally.doubtful_days,
                "day",
                "replaced by a file that ends earlier but was saved later. If it is the older export, import the newer again",
            ),
            (tally.kept_days, "day", "not replaced, as the history has newer or fuller data"),
            (tally.repeats, "row", "skipped, as a later row has the same id or values"),
        ];
        let remarks = remarks.into_iter().filter(|(count, ..)| *count > 0);
        lines.extend(
            remarks.map(|(count, noun, what)| format!("{}: {} {what}.", tally.collection.name(), counted(count, noun))),
        );
    }
    for (file, remarks) in &report.remarks {
        let remarks = remarks.lines();
        lines.extend((!remarks.is_empty()).then(|| format!("{file}:")));
        lines.extend(remarks.iter().map(|remark| format!("  {remark}")));
    }
    lines.extend(report.skipped.iter().map(|skipped| format!("Skipped: {skipped}")));
    if !report.not_opened.is_empty() {
        let files = counted(report.not_opened.len(), "file");
        lines.push(format!(
            "Not opened, as only the known CSV files of an export are ({files}): {}.",
            some_of(&report.not_opened, 60)
        ));
    }
    lines.extend(lines.last().is_some_and(|last| !last.is_empty()).then(String::new));
    let skipped = match report.remarks.iter().map(|(_, remarks)| remarks.lines_skipped as usize).sum() {
        0 => String::new(),
        count => format!(", less {} that could not be read", counted(count, "line")),
    };
    match history.open(&clock.zone).map(|snapshot| snapshot.span) {
        Ok(span) => lines.extend([
            if report.is_changed { format!("Imported{skipped}.") } else { "Nothing changed.".to_owned() },
            format!("The history covers {span}, in {}", history.file().display()),
            format!(
                "Tools read it while you are not signed in, or with --source export. `{}` deletes it.",
                Command("forget")
            ),
        ]),
        Err(HistoryError::Missing) => lines.push("Nothing was imported: the files hold no dated record.".to_owned()),
        Err(error) => lines.push(advice::explain_source(&error.into())),
    }
    lines
}
