//! What there is to say of a study, and the one place that decides how much of it is said.

use oura_core::{Days, days_between};
use oura_study::{Caveat, Weight};

use crate::calendar::Calendar;
use crate::caveats;
use crate::prose::{MOST_HEADLINE_WORDS, figure_count, joined, sentence, word_count};

const MOST_WORDS: usize = 60;
const MOST_SENTENCES: usize = 4;
const MOST_FIGURES: usize = 8;
const MOST_NOTES: usize = 4;
const MOST_NOTE_WORDS: usize = 60;
/// An answer that ends longer ago than this names its dates.
const PRESENT_DAYS: i64 = 1;

/// Sentences here have neither their capital nor their full stop.
#[derive(Clone, Debug)]
pub struct Told {
    headline: String,
    lines: Vec<Line>,
    /// Notes that only this kind of answer has, each with its weight.
    remarks: Vec<(Weight, String)>,
    caveats: Vec<Caveat>,
    /// The days that it is about, if no sentence names them.
    undated: Option<Days>,
}

/// One sentence after the first.
#[derive(Clone, Debug)]
struct Line {
    /// From the fullest to the briefest.
    wordings: Vec<String>,
    /// Such a line goes in the notes, if the summary has no room for it.
    is_needed: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    /// A summary and a few notes, beside the fields.
    Reply,
    /// The same beside a picture or a table, which need no notation explained.
    Shown,
    /// For a page that is handed to others. It has every caveat, and none of the cures.
    Report,
}

#[derive(Clone, Debug, Default)]
pub struct Telling {
    /// The summary's first sentence.
    pub headline: String,
    pub summary: String,
    pub notes: Vec<String>,
}

impl Told {
    /// With the first of `wordings` that is short enough, or else the last.
    pub(crate) fn new(wordings: impl IntoIterator<Item = String>) -> Self {
        let mut headline = String::new();
        for wording in wordings {
            headline = wording;
            if word_count(&headline) <= MOST_HEADLINE_WORDS {
                break;
            }
        }
        Self {
            headline,
            lines: Vec::new(),
            remarks: Vec::new(),
            caveats: Vec::new(),
            undated: None,
        }
    }

    /// With another headline, after which its own is said if there is room.
    pub(crate) fn led_by(mut self, wordings: impl IntoIterator<Item = String>) -> Self {
        let own = std::mem::replace(&mut self.headline, Self::new(wordings).headline);
        self.lines.insert(
            0,
            Line {
                wordings: vec![own],
                is_needed: false,
            },
        );
        self
    }

    /// A line without which the answer would mislead. With no wordings, there is none.
    pub(crate) fn must_say(self, wordings: impl IntoIterator<Item = String>) -> Self {
        self.with_line(wordings, true)
    }

    /// A line that is said if there is room. Earlier ones get it first.
    pub(crate) fn may_say(self, wordings: impl IntoIterator<Item = String>) -> Self {
        self.with_line(wordings, false)
    }

    fn with_line(mut self, wordings: impl IntoIterator<Item = String>, is_needed: bool) -> Self {
        let wordings = Vec::from_iter(wordings);
        if !wordings.is_empty() {
            self.lines.push(Line {
                wordings,
                is_needed,
            });
        }
        self
    }

    pub(crate) fn must_note(mut self, remarks: impl IntoIterator<Item = String>) -> Self {
        self.remarks.extend(
            remarks
                .into_iter()
                .map(|remark| (Weight::Essential, remark)),
        );
        self
    }

    pub(crate) fn may_note(mut self, remarks: impl IntoIterator<Item = String>) -> Self {
        self.remarks
            .extend(remarks.into_iter().map(|remark| (Weight::Notable, remark)));
        self
    }

    /// For an answer whose sentences do not name its days.
    pub(crate) fn about(self, days: Days) -> Self {
        Self {
            undated: Some(days),
            ..self
        }
    }

    /// Of equal weight, earlier ones get room first.
    pub fn with_caveats(mut self, caveats: &[Caveat]) -> Self {
        self.caveats.extend_from_slice(caveats);
        self
    }

    pub fn without_caveats(mut self, is_dropped: impl Fn(&Caveat) -> bool) -> Self {
        self.caveats.retain(|caveat| !is_dropped(caveat));
        self
    }

    pub fn caveats(&self) -> &[Caveat] {
        &self.caveats
    }

    /// For a report: its notes, and the caveats that its summary would have had.
    pub fn all_caveats(&self, calendar: Calendar) -> Vec<String> {
        let decisive = self
            .caveats
            .iter()
            .filter(|caveat| caveat.weight() == Weight::Decisive);
        let decisive =
            decisive.filter_map(|caveat| caveats::in_words(caveat, Form::Report, calendar));
        let mut all = Vec::from_iter(decisive.map(|words| sentence(&words)));
        let notes = Self {
            lines: Vec::new(),
            undated: None,
            ..self.clone()
        }
        .tell(Form::Report, calendar)
        .notes;
        all.extend(Vec::from_iter(
            notes.into_iter().filter(|note| !all.contains(note)),
        ));
        all
    }

    pub fn tell(&self, form: Form, calendar: Calendar) -> Telling {
        let mut lines = self.lines.clone();
        if let Some(days) = self
            .undated
            .filter(|days| days_between(days.last, calendar.today()) > PRESENT_DAYS)
        {
            let wordings = vec![format!("this covers {}", calendar.period(days))];
            lines.push(Line {
                wordings,
                is_needed: true,
            });
        }
        let mut origin = Vec::new();
        let mut notes = Vec::from_iter(
            self.remarks
                .iter()
                .map(|(weight, remark)| (*weight, sentence(remark))),
        );
        for caveat in &self.caveats {
            if self.caveats.iter().any(|other| caveat.is_implied_by(other)) {
                continue;
            }
            let Some(words) = caveats::in_words(caveat, form, calendar) else {
                continue;
            };
            match (caveat, caveat.weight()) {
                (_, Weight::Decisive) => lines.push(Line {
                    wordings: vec![words],
                    is_needed: true,
                }),
                (Caveat::Demo | Caveat::Sandbox | Caveat::ExportEnds { .. }, _) => {
                    origin.push(sentence(&words))
                }
                (_, weight) => notes.push((weight, sentence(&words))),
            }
        }
        let headline = sentence(&self.headline);
        let (said, left_over) = fit(&headline, &lines);
        notes.sort_by_key(|(weight, _)| *weight);
        Telling {
            summary: joined([&headline].into_iter().chain(&said)),
            headline,
            notes: choose_notes([origin, left_over].concat(), notes, form),
        }
    }
}

/// The sentences that follow the headline, and the needed ones that have no room. Each needed line
/// first gets its briefest wording, and then each line in turn its fullest that fits.
fn fit(headline: &str, lines: &[Line]) -> (Vec<String>, Vec<String>) {
    let mut chosen: Vec<Option<&String>> = vec![None; lines.len()];
    let mut left_over = Vec::new();
    for (place, line) in lines.iter().enumerate().filter(|(_, line)| line.is_needed) {
        chosen[place] = line.wordings.last();
        if !is_short(headline, &chosen, usize::MAX) {
            chosen[place] = None;
            left_over.extend(line.wordings.last().map(|wording| sentence(wording)));
        }
    }
    for (place, line) in lines.iter().enumerate() {
        let before = chosen[place];
        if line.is_needed && before.is_none() {
            continue;
        }
        let fullest = line.wordings.iter().find(|wording| {
            chosen[place] = Some(wording);
            is_short(headline, &chosen, MOST_FIGURES)
        });
        chosen[place] = fullest.or(before);
    }
    (
        chosen
            .into_iter()
            .flatten()
            .map(|wording| sentence(wording))
            .collect(),
        left_over,
    )
}

fn is_short(headline: &str, lines: &[Option<&String>], most_figures: usize) -> bool {
    let all = Vec::from_iter(
        [headline]
            .into_iter()
            .chain(lines.iter().flatten().map(|line| line.as_str())),
    );
    let text = all.join(" ");
    all.len() <= MOST_SENTENCES
        && word_count(&text) <= MOST_WORDS
        && figure_count(&text) <= most_figures
}

/// `told`, and then those of `notes` that are essential or have room. They are heaviest first.
fn choose_notes(mut told: Vec<String>, notes: Vec<(Weight, String)>, form: Form) -> Vec<String> {
    for (weight, note) in notes {
        let words: usize = told
            .iter()
            .chain([&note])
            .map(|note| word_count(note))
            .sum();
        let has_room = told.len() < MOST_NOTES && words <= MOST_NOTE_WORDS;
        let is_told = form == Form::Report
            || weight <= Weight::Essential
            || (weight == Weight::Notable && has_room);
        if is_told && !told.contains(&note) {
            told.push(note);
        }
    }
    told
}

#[cfg(test)]
mod tests {
    use jiff::civil::date;

    use super::*;

    fn words(count: usize, word: &str) -> String {
        vec![word; count].join(" ")
    }

    fn tell(told: &Told) -> Telling {
        told.tell(Form::Reply, Calendar::new(date(2026, 6, 15)))
    }

    #[test]
    fn a_needed_line_takes_room_from_an_earlier_optional_one() {
        let told = Told::new([words(26, "long"), words(20, "head")])
            .may_say([words(30, "full"), words(10, "brief")])
            .must_say([words(20, "needed")]);
        let expected = [words(20, "head"), words(10, "brief"), words(20, "needed")];
        assert_eq!(
            tell(&told).summary,
            joined(expected.map(|text| sentence(&text)))
        );
    }

    #[test]
    fn a_decisive_caveat_without_room_is_the_first_note() {
        let told = Told::new([words(25, "head")])
            .must_say([words(35, "needed")])
            .may_note([words(3, "remark")]);
        let caveat = Caveat::NewRing {
            days: vec![date(2026, 5, 1)],
            may_explain: true,
        };
        let telling = tell(&told.with_caveats(&[caveat]));
        assert_eq!(word_count(&telling.summary), 60);
        assert_eq!(telling.notes.len(), 2);
        assert!(telling.notes[0].contains("1 May"));
    }

    #[test]
    fn essential_notes_are_told_however_many_and_the_others_give_way() {
        let told = Told::new([words(1, "head")])
            .may_note([words(1, "optional")])
            .must_note(["a", "b", "c", "d", "e"].map(|word| words(20, word)));
        assert_eq!(tell(&told).notes.len(), 5);
    }
}
