//! What a table holds, going by its header. Its name only settles what the header leaves open.

use oura_core::Collection;
use oura_core::phrases::listed;

use super::layouts::{CYCLE_LAYOUTS, LAYOUTS, Layout};
use super::names::{Name, TableName};
use super::table::{Header, Heading, Shape};
use super::{Fault, trends};

/// Columns that tell nothing of a file's kind.
const COMMON: [&str; 5] = ["id", "day", "date", "timestamp", "start_day"];

// The evidence for a kind is the sum of these. So Oura's own name for a file outweighs one column
// that its owner has added, and not two.
const FOR_EACH_COLUMN: usize = 2;
const FOR_A_WORD_IN_THE_NAME: usize = 1;
const FOR_THE_NAME: usize = 2;
const FOR_THE_CONTRIBUTORS: usize = 4;

#[derive(Clone, Copy)]
pub enum Content {
    Route(&'static Layout),
    Trends,
}

/// How much a format tells of a day. Where two exports speak of one day, a higher rank beats a
/// lower one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Rank {
    /// Some figures of each day, and one sleep.
    Trends,
    /// Oura's documents.
    Full,
}

impl Content {
    pub(super) fn of_the_cycle() -> impl Iterator<Item = Self> {
        CYCLE_LAYOUTS.iter().map(Self::Route)
    }

    pub(super) fn all() -> impl Iterator<Item = Self> {
        LAYOUTS.iter().map(Self::Route).chain([Self::Trends])
    }

    pub fn rank(self) -> Rank {
        match self {
            Self::Route(_) => Rank::Full,
            Self::Trends => Rank::Trends,
        }
    }

    /// The one collection that such a file holds.
    pub fn collection(self) -> Option<&'static Collection> {
        if let Self::Route(layout) = self {
            Some(layout.collection)
        } else {
            None
        }
    }

    /// Whether it has only some of its collection, beside the file that Oura has for it.
    pub fn is_supplement(self) -> bool {
        matches!(self, Self::Route(layout) if layout.is_supplement)
    }

    pub(super) fn shape(self) -> Shape {
        match self {
            Self::Route(layout) => layout.shape(),
            Self::Trends => trends::SHAPE,
        }
    }

    /// A name that would make a file of this kind known.
    fn file_name(self) -> String {
        match self {
            Self::Route(layout) => format!("{}.csv", layout.names().next().unwrap_or_default()),
            Self::Trends => "trends.csv".to_owned(),
        }
    }
}

/// One kind of file that a header could be of.
struct Candidate {
    content: Content,
    evidence: usize,
    /// Whether it cannot as well be a table from another tracker.
    is_ouras: bool,
    has_every_column: bool,
}

/// Judges the lines at the top of a file, until one is a header.
pub(super) struct Recogniser<'a> {
    name: &'a TableName,
    /// The start of the file.
    sample: &'a str,
    /// What a line came closest to being the header of.
    resembled: Option<Content>,
}

impl<'a> Recogniser<'a> {
    pub fn new(name: &'a TableName, sample: &'a str) -> Self {
        Self {
            name,
            sample,
            resembled: None,
        }
    }

    /// `headings` are one line, cut at each separator that it has.
    pub fn judge(&mut self, headings: Vec<Heading>) -> Result<Option<(Content, Header)>, Fault> {
        let best_evidence =
            |candidates: &[Candidate]| candidates.iter().map(|candidate| candidate.evidence).max();
        let readings = headings
            .into_iter()
            .map(|heading| (self.candidates(&heading), heading));
        let Some((mut candidates, heading)) =
            readings.max_by_key(|(candidates, _)| best_evidence(candidates))
        else {
            return Ok(None);
        };
        let closest = candidates.iter().max_by_key(|candidate| candidate.evidence);
        self.resembled = self
            .resembled
            .or(closest.map(|candidate| candidate.content));

        candidates.retain(|candidate| candidate.is_ouras);
        let best = best_evidence(&candidates);
        candidates.retain(|candidate| Some(candidate.evidence) == best);
        if candidates
            .iter()
            .any(|candidate| candidate.has_every_column)
        {
            candidates.retain(|candidate| candidate.has_every_column);
        }
        let Some(content) = candidates.first().map(|candidate| candidate.content) else {
            return Ok(None);
        };
        if candidates
            .iter()
            .any(|other| other.content.collection() != content.collection())
        {
            return Err(Fault::SeveralKinds(listed(
                candidates.iter().map(|each| each.content.file_name()),
                "or",
            )));
        }
        Ok(Some((content, heading.into_header(content.shape()))))
    }

    /// Why the file is refused, if no line was a header.
    pub fn refusal(&self) -> Fault {
        if self.name.is_unused() {
            Fault::Unused
        } else if let Some(content) = self
            .name
            .contents()
            .into_iter()
            .find(|content| self.name.is_name_of(*content))
        {
            Fault::NoHeader(content.shape().key)
        } else if let Some(content) = self.resembled {
            Fault::TooFewColumns(content.file_name())
        } else {
            Fault::foreign(&self.name.extension, Some(self.sample))
        }
    }

    fn candidates(&self, heading: &Heading) -> Vec<Candidate> {
        self.name
            .contents()
            .into_iter()
            .filter_map(|content| self.candidate(content, heading))
            .collect()
    }

    fn candidate(&self, content: Content, heading: &Heading) -> Option<Candidate> {
        let shape = content.shape();
        let fields: Vec<&str> = heading
            .picks(shape.columns)
            .iter()
            .map(|(column, _)| column.field)
            .collect();
        let flattened = heading.picks(shape.flattened).len();
        let known = fields.len() + flattened;
        let is_named = self.name.is_name_of(content);
        let telling: Vec<&str> = fields
            .iter()
            .copied()
            .filter(|field| !COMMON.contains(field))
            .collect();
        if !fields.contains(&shape.key)
            || known < 2
            || (telling.is_empty() && flattened == 0 && !is_named)
        {
            return None;
        }

        let is_mostly_known = 2 * (known + heading.picks(shape.extras).len()) > heading.count();
        let (is_mentioned, has_contributors, looks_like_ouras) = match content {
            // Other trackers also have a date and steps.
            Content::Trends => (is_named, false, known >= 4 && is_mostly_known),
            Content::Route(layout) => {
                let is_mentioned = is_named || self.name.mentions(layout.word);
                let has_contributors = fields.contains(&"contributors")
                    && layout
                        .contributors
                        .iter()
                        .any(|contributor| self.sample.contains(contributor));
                // Only Oura spells a column like `spo2_percentage`. Its owner may have added many
                // of their own.
                let own_spellings =
                    flattened + telling.iter().filter(|field| field.contains('_')).count();
                let is_likely =
                    is_mostly_known && (known >= 3 || own_spellings > 0 || is_mentioned);
                (
                    is_mentioned,
                    has_contributors,
                    is_likely || has_contributors || own_spellings >= 3,
                )
            }
        };
        let evidence = FOR_EACH_COLUMN * known
            + FOR_A_WORD_IN_THE_NAME * usize::from(is_mentioned)
            + FOR_THE_NAME * usize::from(is_named)
            + FOR_THE_CONTRIBUTORS * usize::from(has_contributors);
        let has_every_column = fields.len() == shape.columns.len();
        Some(Candidate {
            content,
            evidence,
            is_ouras: is_named || looks_like_ouras,
            has_every_column,
        })
    }
}

impl Name {
    /// The same, but for the files about the cycle that can be asked for.
    pub(super) fn with_cycle(file: &str) -> Self {
        let lower = file.to_lowercase();
        let name = TableName::new(lower.strip_suffix(".csv").unwrap_or_default(), "csv");
        match Self::of(file) {
            Self::Private if Content::of_the_cycle().any(|content| name.is_name_of(content)) => {
                Self::Table(TableName {
                    is_of_the_cycle: true,
                    ..name
                })
            }
            other => other,
        }
    }
}

impl TableName {
    /// What a file of this name can hold.
    pub(super) fn contents(&self) -> Vec<Content> {
        if self.is_of_the_cycle {
            Content::of_the_cycle().collect()
        } else {
            Content::all().collect()
        }
    }

    /// Whether it is Oura's own name for `content`, perhaps with dates or the mark of a copy.
    pub(super) fn is_name_of(&self, content: Content) -> bool {
        match content {
            Content::Route(layout) => layout.names().any(|name| name == self.kind),
            Content::Trends => self.mentions("trends"),
        }
    }

    /// Whether it is Oura's own name for a file that is read.
    pub(super) fn is_known(&self) -> bool {
        self.contents()
            .into_iter()
            .any(|content| self.is_name_of(content))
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
        ["csv", "tsv", "txt", "json"].contains(&self.extension.as_str())
            && self.contents().into_iter().any(suggests)
    }

    /// Whether nothing but an export has a file of this name. An account also has sessions.
    pub(super) fn proves_an_export(&self) -> bool {
        self.suggests_an_export() && !self.mentions("session")
    }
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
