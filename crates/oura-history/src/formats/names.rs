//! What a file is, going by its name alone. Within a zip or a folder, no other file is opened.

use jiff::civil::Date;
use oura_analysis::Days;
use oura_api::Collection;

use super::per_type::{LAYOUTS, Layout};

/// Anywhere in a name, since Oura runs words together.
const PRIVATE: [&str; 9] =
    ["location", "gps", "contact", "address", "payment", "billing", "invoice", "subscription", "transaction"];
/// Only as the first word of a name.
const PRIVATE_KINDS: [&str; 5] = ["account", "profile", "personal", "order", "purchase"];
/// Files of an export that hold measurements which the API, and so every tool, lacks.
const UNUSED: [&str; 3] = ["temperature", "daytimestress", "timezone"];

#[derive(Clone, Copy)]
pub enum Content {
    Route(&'static Layout),
    Trends,
    /// A Trends file if its header says so. Users name those as they like.
    Unknown,
}

/// How much a format tells of a day. Where two exports speak of one day, a higher rank beats a lower one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Rank {
    /// Some figures of each day, and one sleep.
    Trends,
    /// Oura's documents.
    Full,
}

impl Content {
    pub fn rank(self) -> Rank {
        match self {
            Self::Route(_) => Rank::Full,
            Self::Trends | Self::Unknown => Rank::Trends,
        }
    }

    /// The one collection that such a file holds.
    pub fn collection(self) -> Option<&'static Collection> {
        if let Self::Route(layout) = self { Some(layout.collection) } else { None }
    }
}

pub enum Name {
    Table {
        content: Content,
        /// What follows the kind, such as a range of dates. The files of one export share it.
        suffix: String,
        range: Option<Days>,
    },
    Zip,
    Workbook,
    Private,
    Unused,
    /// What an operating system or an office program leaves beside a file.
    SystemFile,
}

/// Lower-case ASCII letters and digits, so that `Daily-Sleep` and `daily_sleep` are one name.
pub(super) fn squashed(name: &str) -> String {
    name.chars().filter(char::is_ascii_alphanumeric).map(|each| each.to_ascii_lowercase()).collect()
}

pub(super) fn is_private_folder(name: &str) -> bool {
    let name = squashed(name);
    PRIVATE.iter().chain(&PRIVATE_KINDS).any(|word| *word == name.trim_end_matches('s') || *word == name)
}

impl Name {
    pub fn of(file: &str) -> Self {
        let file = file.to_lowercase();
        let (stem, extension) = file.rsplit_once('.').unwrap_or((&file, ""));
        if file.starts_with('.') || file.starts_with("~$") {
            return Self::SystemFile;
        } else if extension == "zip" {
            return Self::Zip;
        } else if PRIVATE.iter().any(|word| stem.contains(word))
            || PRIVATE_KINDS.iter().any(|kind| stem.starts_with(kind))
        {
            return Self::Private;
        } else if ["xlsx", "xls", "xlsm", "ods", "numbers"].contains(&extension) {
            return Self::Workbook;
        }
        // Windows names a copy "NAME - Copy", in the user's language.
        let (stem, copy) = stem.split_once(" - ").filter(|(_, copy)| !copy.contains("trends")).unwrap_or((stem, ""));
        let words = stem.split(|each: char| !each.is_alphanumeric()).filter(|word| !word.is_empty());
        let words: Vec<&str> = words.skip_while(|word| ["copy", "of", "oura"].contains(word)).collect();
        let is_suffix = |word: &&str| word.starts_with(|first: char| first.is_ascii_digit()) || *word == "copy";
        let (kind, suffix) = words.split_at(words.iter().position(is_suffix).unwrap_or(words.len()));
        let kind = kind.concat();
        let layout = LAYOUTS.iter().find(|layout| layout.names().any(|name| name == kind));
        let content = match layout {
            _ if !["csv", "tsv", "txt"].contains(&extension) => Content::Unknown,
            Some(layout) => Content::Route(layout),
            None if UNUSED.contains(&kind.as_str()) => return Self::Unused,
            None if words.contains(&"trends") => Content::Trends,
            None => Content::Unknown,
        };
        Self::Table { content, suffix: suffix.join("-") + copy, range: range(suffix) }
    }
}

/// The dates of a name such as `workout_2025-01-01_2025-08-01.csv`.
fn range(words: &[&str]) -> Option<Days> {
    let date = |place: usize| words.get(place..place + 3)?.join("-").parse::<Date>().ok();
    Some(Days { first: date(0)?, last: date(3)? })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_finds_its_route_and_no_longer_name_does() {
        let route = |name| match Name::of(name) {
            Name::Table { content, .. } => content.collection().map(|collection| collection.route),
            _ => None,
        };
        for (name, expected) in [
            ("sleepmodel.csv", Some("sleep")),
            ("sleep_2025-01-01_2025-08-01.csv", Some("sleep")),
            ("sleeptime.CSV", Some("sleep_time")),
            ("oura_daily-sleep_2023-12-02T18-26-04.csv", Some("daily_sleep")),
            ("Copy of dailyspo2 (1).txt", Some("daily_spo2")),
            ("vo2max copy.csv", Some("vO2_max")),
            ("tag_2025-01-01_2025-08-01.csv", Some("enhanced_tag")),
            ("sleepmodel - Kopie.csv", Some("sleep")),
            ("sleepstory.csv", None),
            ("workout_route.csv", None),
            ("workout_2025_locations.csv", None),
            ("._dailysleep.csv", None),
            ("dailysleep.json", None),
        ] {
            assert_eq!(route(name), expected, "{name}");
        }
    }
}
