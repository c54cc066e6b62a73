//! The `journal` command: links a spreadsheet, lists the links, and removes one.

mod ask;
mod describe;

use std::path::{Path, PathBuf};

use clap::{Args, Subcommand, ValueEnum};
use oura_core::phrases::some_of;
use oura_core::sanitise::quoted;
use oura_history::journal::{self, DateOrder, Decimal, Link, Links, LinksError, Today};
use oura_source::Clock;
use oura_source::journal::{File, Journal, today_of};
use oura_words::advice::Command;

use super::Failure;
use super::terminal::say;
use crate::settings::DataFlags;

#[derive(Args)]
#[command(
    after_help = "Example:\n  oura-mcp-server journal add diary.xlsx --amount coffees --morning \"slept well\""
)]
pub(super) struct Options {
    #[command(subcommand)]
    action: Action,
}

#[derive(Subcommand)]
enum Action {
    /// Link an app's export or a spreadsheet, and show how each column is read. For a linked file,
    /// replace its options
    Add(Addition),
    /// Show the links and their columns
    List,
    /// Unlink a file, which stays as it is
    Remove {
        /// Its path, or just its name
        #[arg(value_name = "FILE", value_hint = clap::ValueHint::FilePath)]
        file: PathBuf,
    },
}

#[derive(Args)]
struct Addition {
    /// A CSV, .xlsx, .xls or .ods. It is never written to
    #[arg(value_name = "FILE", value_hint = clap::ValueHint::FilePath)]
    file: PathBuf,
    /// A column of amounts, such as drinks: a day's rows add up, and a day without any is 0
    /// (repeats)
    #[arg(long, value_name = "COLUMN")]
    amount: Vec<String>,
    /// A column whose rows add up, such as calories: a day without any is unknown (repeats)
    #[arg(long, value_name = "COLUMN")]
    total: Vec<String>,
    /// A column whose rows are averaged, such as weight: a day without any is unknown (repeats)
    #[arg(long, value_name = "COLUMN")]
    reading: Vec<String>,
    /// A column of something felt, which is no habit to allow for (repeats)
    #[arg(long, value_name = "COLUMN")]
    outcome: Vec<String>,
    /// A column whose text is to be kept, for SQL's journal_notes (repeats)
    #[arg(long, value_name = "COLUMN")]
    notes: Vec<String>,
    /// The year of the first date, where the dates have none
    #[arg(long, value_parser = clap::value_parser!(i16).range(2000..2100))]
    year: Option<i16>,
    /// A column that is about the night just ended, and not about the day (repeats)
    #[arg(long, value_name = "COLUMN")]
    morning: Vec<String>,
    /// A column to leave out (repeats)
    #[arg(long, value_name = "COLUMN")]
    ignore: Vec<String>,
    /// The sheet of a workbook to read (repeats) [default: the one that has dates]
    #[arg(long, value_name = "NAME")]
    sheet: Vec<String>,
    /// Whether the day or the month comes first in 03/04/2026 [default: as the other dates show]
    #[arg(long, value_name = "ORDER", ignore_case = true)]
    date_order: Option<Order>,
    /// Which mark parts the decimals, for a number such as 1,250
    /// [default: as the other numbers show]
    #[arg(long, value_name = "MARK", ignore_case = true)]
    decimal: Option<Mark>,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Order {
    Dmy,
    Mdy,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Mark {
    Point,
    Comma,
}

impl From<LinksError> for Failure {
    fn from(error: LinksError) -> Self {
        Self::Failed(error.to_string())
    }
}

pub(super) fn run(Options { action }: Options, flags: &DataFlags) -> Result<(), Failure> {
    let settings = flags.resolve()?;
    let links = settings.source.account.journal_links()?;
    let today = &today_of(&Clock::read(settings.zone.as_ref()));
    match action {
        Action::Add(addition) => add(addition, &links, today),
        Action::List => list(&links.with(settings.source.journal), today),
        Action::Remove { file } => remove(&file, &links),
    }
}

/// From the root, since a server starts in another folder. A symbolic link is kept, as it may be
/// pointed elsewhere.
fn whole_path(path: &Path) -> Result<PathBuf, Failure> {
    let whole = std::path::absolute(path)
        .map_err(|error| Failure::Usage(format!("FILE is no path: {error}.")))?;
    match whole.to_str() {
        Some(_) => Ok(whole),
        None => Err(Failure::Usage(
            "The file's path is not Unicode. Rename the file or its folder.".to_owned(),
        )),
    }
}

fn add(addition: Addition, links: &Links, today: &Today) -> Result<(), Failure> {
    let Addition {
        file,
        total,
        reading,
        outcome,
        notes,
        year,
        amount,
        morning,
        ignore,
        sheet,
        date_order,
        decimal,
    } = addition;
    let (path, earlier) = (whole_path(&file)?, links.read()?);
    let replaced = earlier.iter().position(|link| link.is_of(&path));
    let options = journal::Options {
        total,
        reading,
        outcome,
        notes,
        year,
        amount,
        morning,
        ignore,
        known_columns: None,
        sheets: sheet,
        first_sheet: replaced.and_then(|place| earlier[place].options.first_sheet.clone()),
        date_order: date_order.map(|order| {
            if order == Order::Dmy {
                DateOrder::Dmy
            } else {
                DateOrder::Mdy
            }
        }),
        decimal: decimal.map(|mark| {
            if mark == Mark::Point {
                Decimal::Point
            } else {
                Decimal::Comma
            }
        }),
    };
    let mut file = File::read(Link { path, options }, today);
    if let Ok(reading) = &file.reading
        && reading.unmatched.is_empty()
    {
        let mut link = file.link.clone();
        if ask::about_undecided_columns(reading, &mut link.options)
            .map_err(|error| Failure::Failed(error.to_string()))?
        {
            file = File::read(link, today);
        }
    }
    let unchanged = if replaced.is_some() {
        "The link is as it was."
    } else {
        "Nothing was linked."
    };
    let refusal = |cause: String| format!("{} {cause} {unchanged}", quoted(&file.name()));
    let reading = file
        .reading
        .as_ref()
        .map_err(|fault| Failure::Failed(refusal(fault.to_string())))?;
    if let Some((flag, name)) = reading.unmatched.first() {
        let tables = reading.tables.iter();
        let names = tables.flat_map(|table| {
            table
                .columns
                .iter()
                .map(|column| &column.name)
                .chain(table.left_out.iter().map(|column| &column.name))
        });
        return Err(Failure::Usage(refusal(format!(
            "has no column {} for {flag}. It has {}.",
            quoted(name),
            some_of(names, 30)
        ))));
    } else if reading
        .tables
        .iter()
        .all(|table| table.columns.is_empty() && table.notes.is_empty())
    {
        let reasons = String::from_iter(
            reading
                .tables
                .iter()
                .flat_map(describe::left_out)
                .map(|line| format!("\n{line}")),
        );
        return Err(Failure::Failed(format!(
            "{}{reasons}",
            refusal("has no column that can be used.".to_owned())
        )));
    }
    file.link.options.first_sheet = reading.tables[0].sheet.clone();

    file.link
        .options
        .known_columns
        .clone_from(&reading.known_columns);
    let link = file.link.clone();
    links.change(
        |all| match all.iter_mut().find(|other| other.is_of(&link.path)) {
            Some(other) => *other = link.clone(),
            None => all.push(link.clone()),
        },
    )?;
    // Its columns get their names among those of the others.
    let others = earlier
        .iter()
        .enumerate()
        .filter(|(place, _)| Some(*place) != replaced);
    let mut files = Vec::from_iter(others.map(|(_, link)| File::read(link.clone(), today)));
    let place = replaced.unwrap_or(files.len());
    files.insert(place, file);
    let journal = Journal::of(files);
    let mut lines = vec![describe::file(&journal, place), String::new()];
    if let Some(old) = replaced.map(|place| &earlier[place].options) {
        let dropped = Vec::from_iter(
            old.flags()
                .into_iter()
                .filter(|flag| !link.options.flags().contains(flag)),
        );
        if !dropped.is_empty() {
            lines.push(format!(
                "These options were not given again, and no longer hold: {}.",
                describe::flags(&dropped)
            ));
        }
    }
    lines.push(describe::next_steps(&journal, place));
    say(&lines.join("\n"))
}

fn list(links: &Links, today: &Today) -> Result<(), Failure> {
    let journal = Journal::of(
        links
            .read()?
            .into_iter()
            .map(|link| File::read(link, today))
            .collect(),
    );
    if journal.files.is_empty() {
        return say(&format!(
            "No journal is linked. `{}` links a CSV or an .xlsx.",
            Command("journal add FILE")
        ));
    }
    say(
        &Vec::from_iter((0..journal.files.len()).map(|place| describe::file(&journal, place)))
            .join("\n\n"),
    )
}

/// The file may be gone, so its name alone will do.
fn remove(file: &Path, links: &Links) -> Result<(), Failure> {
    let (path, all) = (whole_path(file)?, links.read()?);
    let mut meant = Vec::from_iter(all.iter().filter(|link| link.is_of(&path)));
    if meant.is_empty() {
        meant.extend(all.iter().filter(|link| link.path.ends_with(file)));
    }
    let [link] = meant[..] else {
        let cause = if meant.is_empty() {
            "is not linked"
        } else {
            "is the name of several links, so give its whole path"
        };
        let (name, list) = (quoted(&file.to_string_lossy()), Command("journal list"));
        return Err(Failure::Failed(format!(
            "{name} {cause}. `{list}` shows the links."
        )));
    };
    links.change(|all| all.retain(|other| other.path != link.path))?;
    say(&format!(
        "Unlinked {}. The file is untouched.",
        describe::path(&link.path)
    ))
}
