//! What a file's name tells. Within a zip or a folder, it decides whether the file is opened.

use jiff::civil::Date;
use oura_analysis::Days;

use super::content::Content;
use super::private::is_private_file;

/// Files of an export that hold what the API, and so every tool, lacks. Some are named much like a file that is read.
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
    /// Its words before any date or number, run together: `dailysleep` for `oura_daily-sleep_2023-03-05.csv`.
    kind: String,
    words: Vec<String>,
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

/// Lower-case ASCII letters and digits, so that `Daily-Sleep` and `daily_sleep` are one name.
pub(super) fn squashed(name: &str) -> String {
    name.chars().filter(char::is_ascii_alphanumeric).map(|each| each.to_ascii_lowercase()).collect()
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

    /// The same, but for the files about the cycle that can be asked for.
    pub(super) fn with_cycle(file: &str) -> Self {
        let lower = file.to_lowercase();
        let name = TableName::new(lower.strip_suffix(".csv").unwrap_or_default(), "csv");
        match Self::of(file) {
            Self::Private if Content::of_the_cycle().any(|content| name.is_name_of(content)) => {
                Self::Table(TableName { is_of_the_cycle: true, ..name })
            }
            other => other,
        }
    }
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|each: char| !each.is_alphanumeric()).filter(|word| !word.is_empty())
}

impl TableName {
    fn new(stem: &str, extension: &str) -> Self {
        // Windows names a copy "NAME - Copy", in the user's language.
        let (original, copy) = stem.split_once(" - ").unwrap_or((stem, ""));
        let own: Vec<&str> = words(original).skip_while(|word| ["copy", "of", "oura"].contains(word)).collect();
        let is_suffix = |word: &&str| word.starts_with(|first: char| first.is_ascii_digit()) || *word == "copy";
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

    /// What a file of this name can hold.
    pub(super) fn contents(&self) -> Vec<Content> {
        if self.is_of_the_cycle { Content::of_the_cycle().collect() } else { Content::all().collect() }
    }

    /// Whether it is Oura's own name for `content`, perhaps with dates or the mark of a copy.
    pub(super) fn is_name_of(&self, content: Content) -> bool {
        match content {
            Content::Route(layout) => layout.names().any(|name| name == self.kind),
            Content::Trends => self.mentions("trends"),
        }
    }

    pub(super) fn mentions(&self, kind: &str) -> bool {
        if kind.len() >= SHORTEST_TELLING_KIND {
            self.words.concat().contains(kind)
        } else {
            self.words.iter().any(|word| word.trim_end_matches(char::is_numeric).trim_end_matches('s') == kind)
        }
    }

    /// Whether it is Oura's own name for a file that is read.
    pub(super) fn is_known(&self) -> bool {
        self.contents().into_iter().any(|content| self.is_name_of(content))
    }

    /// Whether a file of this name is opened within a zip or a folder.
    pub(super) fn suggests_an_export(&self) -> bool {
        if self.is_unused() {
            return false;
        }
        let suggests = |content: Content| match content {
            Content::Route(layout) => layout.names().any(|name| self.mentions(&name)),
            Content::Trends => self.is_name_of(content),
        };
        ["csv", "tsv", "txt", "json"].contains(&self.extension.as_str()) && self.contents().into_iter().any(suggests)
    }

    /// Whether nothing but an export has a file of this name. An account also has sessions.
    pub(super) fn proves_an_export(&self) -> bool {
        self.suggests_an_export() && !self.mentions("session")
    }

    pub(super) fn is_unused(&self) -> bool {
        UNUSED.contains(&self.kind.as_str())
    }
}

/// The dates of a name such as `workout_2025-01-01_2025-08-01.csv`.
fn range(words: &[&str]) -> Option<Days> {
    let date = |place: usize| words.get(place..place + 3)?.join("-").parse::<Date>().ok();
    download_day(words).is_none().then_some(Days { first: date(0)?, last: date(3)? })
}

/// The date of a name such as `oura_sleep_2023-03-05T10-00-00.csv`.
fn download_day(words: &[&str]) -> Option<Date> {
    words.get(..3)?.join("-").split_once('t')?.0.parse().ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn is_opened(name: &str) -> bool {
        matches!(Name::of(name), Name::Table(name) if name.suggests_an_export())
    }

    #[test]
    fn a_name_that_contains_a_known_kind_is_opened_unless_it_is_private() {
        for name in [
            "sleepmodel.csv",
            "sleeptime.CSV",
            "oura_daily-sleep_2023-12-02T18-26-04.json",
            "Copy of dailyspo2 (1).txt",
            "tag_2025-01-01_2025-08-01.csv",
            "sleepmodel - Kopie.csv",
            "sleep_data.csv",
            "dailysleep.csv.csv",
            "Untitled - my tags.csv",
            "bicycle workouts.csv",
            "oura_2020-03-01_2020-03-02_trends2.csv",
            "cycle trends.csv",
        ] {
            assert!(is_opened(name), "{name}");
        }
        for name in [
            "workout_route.csv",
            "workout_2025_locations.csv",
            "sleep_medication.csv",
            "mealtag.csv",
            "dailycyclephases_sleep.csv",
            "login_sessions.csv",
            "stages.csv",
            "._dailysleep.csv",
            "sleep.png",
            "daytimestress.csv",
        ] {
            assert!(!is_opened(name), "{name}");
        }
    }
}
