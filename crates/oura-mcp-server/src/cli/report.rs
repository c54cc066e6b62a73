//! The `report` command: one HTML page, written to the file that was asked for.

use std::path::PathBuf;

use clap::Args;
use oura_api::Progress;
use oura_source::journal::{PREFIX, without_prefix};
use oura_tools::reply::Reply;
use oura_tools::{Toolbox, report};
use serde_json::Value;

use super::output::Output;
use super::{Failure, stop, terminal};
use crate::settings::DataFlags;

#[derive(Args)]
#[command(
    after_help = "Example:\n  oura-mcp-server report --demo --start-date -6m --out report.html"
)]
pub(super) struct Options {
    /// The page's file, which ends in .html. For a PDF, print it from a browser
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// The first day, as YYYY-MM-DD or like -6m [default: 90 days up to the last]
    #[arg(long, value_name = "DATE", allow_hyphen_values = true)]
    start_date: Option<String>,
    /// The last day [default: today, or the end of an export]
    #[arg(long, value_name = "DATE", allow_hyphen_values = true)]
    end_date: Option<String>,
    /// What the first page shows, such as hrv,total_sleep,journal:migraine [default: those that moved]
    #[arg(long, value_name = "METRICS")]
    metrics: Vec<String>,
    /// The date on which something began, to set the time after it against the time before
    #[arg(long, value_name = "DATE", allow_hyphen_values = true)]
    since: Option<String>,
    /// Add a sleep diary of the last two weeks
    #[arg(long)]
    diary: bool,
    /// Also tell of the menstrual cycle. Without this, tags and columns about it are left out too
    #[arg(long)]
    cycle: bool,
    /// Put your journal in, or only these of its columns, with commas between
    #[arg(long, value_name = "COLUMNS", num_args = 0..=1, action = clap::ArgAction::Append, overrides_with = "no_journal")]
    journal: Option<Vec<String>>,
    /// Leave the journal out, as is the default
    #[arg(long, overrides_with = "journal")]
    no_journal: bool,
    /// Also name your notes, and tags about sex, drugs and the like
    #[arg(long)]
    private_tags: bool,
    #[command(flatten)]
    data: DataFlags,
}

/// `leading` are the flags that stood before the word `report`.
pub(super) async fn run(options: Options, leading: DataFlags) -> Result<(), Failure> {
    let toolbox = Toolbox::new(options.data.or(leading).resolve()?)?;
    let out = Output::new(options.out, &["html", "htm"])?;
    // With its prefix, neither an empty name nor "none" can pass for no list, which means every
    // column.
    let names = options
        .journal
        .iter()
        .flatten()
        .flat_map(|list| list.split(','));
    let columns = Vec::from_iter(
        names.map(|name| format!("{PREFIX}{}", without_prefix(name).unwrap_or(name))),
    );
    let arguments: [(&str, Value); 9] = [
        ("metrics", options.metrics.join(",").into()),
        ("since", options.since.into()),
        ("diary", options.diary.into()),
        ("start_date", options.start_date.into()),
        ("end_date", options.end_date.into()),
        ("cycle", options.cycle.into()),
        ("private_tags", options.private_tags.into()),
        ("journal", options.journal.is_some().into()),
        ("columns", columns.into()),
    ];
    let arguments = arguments
        .into_iter()
        .map(|(name, value)| (name.to_owned(), value))
        .collect();
    let work = async {
        match toolbox
            .run_tool(&report::TOOL, arguments, Progress::default())
            .await
            .map_err(Failure::from)
        {
            Err(Failure::Usage(message)) => Err(Failure::Usage(with_flags(&message))),
            outcome => outcome,
        }
    };
    let (outcome, settled) = stop::run_and_settle(&toolbox, work).await;
    let written = outcome.and_then(|reply| {
        let Reply::Report(page) = reply else {
            return Ok(());
        };
        out.write(page.html.as_bytes(), page.source)?;
        page.notes
            .iter()
            .for_each(|note| terminal::warn(&with_flags(note)));
        terminal::say(&format!("Wrote {}: {}", out.name(), page.extent))?;
        page.contents
            .iter()
            .try_for_each(|line| terminal::say(line))
    });
    settled.and(written)
}

/// The text, with the arguments named as this command spells them.
fn with_flags(text: &str) -> String {
    text.replace("start_date", "--start-date")
        .replace("end_date", "--end-date")
        .replace("`since`", "`--since`")
        .replace("`metrics`", "`--metrics`")
}
