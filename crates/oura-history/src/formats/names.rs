//! What a file's name tells. Within a zip or a folder, it decides whether the file is opened.

use jiff::civil::Date;
use oura_core::Days;

use super::private::is_private_file;

/// Files of an export that hold what the API, and so every tool, lacks. Some are named much like a
/// file that is read.
const UNUSED: [&str; 6] = [
    "temperature",
    "daytimestress",
    "timezone",
    "behaviorcoachingsession",
    "sleepstorysession",
    "dailysmoothedcardiovascularage",
];
/// A kind that is shorter than this is also part of other words, as "tag" is of "stages".
const SHORTEST_TELLING_KIND: usize = 4;

pub enum Name {
    Table(TableName),
    Zip,
    Workbook,
    Private,
    /// What an operating system or an office program leaves beside a file.
    SystemFile,
}

/// The name of a file that may hold a table, or Oura's JSON.
#[derive(Clone)]
pub struct TableName {
    /// Its words before any date or number, run together: `dailysleep` for
    /// `oura_daily-sleep_2023-03-05.csv`.
    pub(super) kind: String,
    pub(super) words: Vec<String>,
    pub(super) extension: String,
    /// What follows the kind, such as a range of dates. The files of one export share it.
    pub suffix: String,
    /// The days that it says it covers.
    pub range: Option<Days>,
    /// Whether it is named like the downloads of 2023 and 2024.
    pub(super) is_download: bool,
    /// Whether it is one of the Hub's files about the cycle, which the user has asked for.
    pub(super) is_of_the_cycle: bool,
}

impl Name {
    pub fn of(file: &str) -> Self {
        let file = file.to_lowercase();
        let (stem, extension) = file.rsplit_once('.').unwrap_or((&file, ""));
        if file.starts_with('.') || file.starts_with("~$") {
            Self::SystemFile
        } else if extension == "zip" {
            Self::Zip
        } else if is_private_file(stem) {
            Self::Private
        } else if ["xlsx", "xls", "xlsm", "ods", "numbers"].contains(&extension) {
            Self::Workbook
        } else {
            Self::Table(TableName::new(stem, extension))
        }
    }
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|each: char| !each.is_alphanumeric())
        .filter(|word| !word.is_empty())
}

impl TableName {
    pub(super) fn new(stem: &str, extension: &str) -> Self {
        // Windows names a copy "NAME - Copy", in the user's language.
        let (original, copy) = stem.split_once(" - ").unwrap_or((stem, ""));
        let own: Vec<&str> = words(original)
            .skip_while(|word| ["copy", "of", "oura"].contains(word))
            .collect();
        let is_suffix =
            |word: &&str| word.starts_with(|first: char| first.is_ascii_digit()) || *word == "copy";
        let (kind, suffix) = own.split_at(own.iter().position(is_suffix).unwrap_or(own.len()));
        let downloaded_on = download_day(suffix);
        Self {
            kind: kind.concat(),
            words: words(stem).map(str::to_owned).collect(),
            extension: extension.to_owned(),
            // Each file of such a download has the second at which it was fetched.
            suffix: downloaded_on.map_or_else(|| suffix.join("-") + copy, |day| day.to_string()),
            range: range(suffix),
            is_download: downloaded_on.is_some() || stem.starts_with("oura_"),
            is_of_the_cycle: false,
        }
    }

    pub(super) fn mentions(&self, kind: &str) -> bool {
        if kind.len() >= SHORTEST_TELLING_KIND {
            self.words.concat().contains(kind)
        } else {
            self.words.iter().any(|word| {
                word.trim_end_matches(char::is_numeric)
                    .trim_end_matches('s')
                    == kind
            })
        }
    }

    pub(super) fn is_unused(&self) -> bool {
        UNUSED.contains(&self.kind.as_str())
    }
}

/// The dates of a name such as `workout_2025-01-01_2025-08-01.csv`.
fn range(words: &[&str]) -> Option<Days> {
    let date = |place: usize| words.get(place..place + 3)?.join("-").parse::<Date>().ok();
    download_day(words).is_none().then_some(Days {
        first: date(0)?,
        last: date(3)?,
    })
}

/// The date of a name such as `oura_sleep_2023-03-05T10-00-00.csv`.
fn download_day(words: &[&str]) -> Option<Date> {
    words.get(..3)?.join("-").split_once('t')?.0.parse().ok()
}
