//! Graded words, such as none, mild and severe, as the steps of one scale.

use super::Reader;
use crate::journal::entry::Entry;
use crate::journal::kind::{Absent, Kind};

/// Each with the value of its first step. The words of one step are parted by `/`.
const SCALES: [(f64, &[&str]); 7] = [
    (
        0.0,
        &[
            "none",
            "mild/slight/minor/leicht",
            "moderate/medium/mittel",
            "severe/strong/bad/stark",
            "very severe/extreme/unbearable",
        ],
    ),
    (
        1.0,
        &[
            "very poor/very bad/terrible/awful/horrible",
            "poor/bad",
            "fair/ok/okay/average/neutral/meh/so-so",
            "good",
            "very good/great/excellent/rad/amazing",
        ],
    ),
    (
        1.0,
        &[
            "very low",
            "low",
            "medium/moderate/normal/average/mid",
            "high",
            "very high",
        ],
    ),
    (
        0.0,
        &["none", "low", "medium/moderate", "high", "very high"],
    ),
    (
        0.0,
        &[
            "none/not at all",
            "little/a little/a bit/slightly",
            "some/moderate/somewhat/moderately",
            "a lot/lots/very/very much",
        ],
    ),
    (
        0.0,
        &[
            "none",
            "spotting/light",
            "medium/moderate",
            "heavy",
            "very heavy",
        ],
    ),
    (0.0, &["never", "rarely", "sometimes", "often", "always"]),
];

impl Reader<'_> {
    /// Turns its words into numbers, if nearly all are steps of one scale.
    pub(super) fn graded(&mut self) -> Option<Kind> {
        let lower = Vec::from_iter(self.entries.iter().map(|entry| match entry {
            Entry::Words(word) if word.len() < 20 => {
                Some(word.trim_end_matches(['.', '!']).to_lowercase())
            }
            Entry::Words(_) => Some(String::new()),
            Entry::None | Entry::Flag(false) => Some("none".to_owned()),
            _ => None,
        }));
        let said = lower.iter().flatten().count();
        let (first, steps) = SCALES.iter().find_map(|(first, scale)| {
            let step_of = |word: &String| {
                scale
                    .iter()
                    .position(|step| step.split('/').any(|own| own == word))
            };
            let steps = Vec::from_iter(lower.iter().map(|word| word.as_ref().and_then(step_of)));
            let known = || steps.iter().flatten();
            let is_graded = 10 * known().count() >= 9 * said && known().min() < known().max();
            is_graded.then_some((*first, steps))
        })?;
        let says_none = steps.contains(&Some(0));
        for (entry, step) in self.entries.iter_mut().zip(steps) {
            *entry = step.map_or(*entry, |step| Entry::plain(first + step as f64));
        }
        self.column.remarks.push(format!(
            "Its words are the steps of one scale, which starts at {first}."
        ));
        // Whoever never writes "none" leaves the cell blank for it.
        Some(if first == 0.0 && !says_none {
            Kind::READING.absent(Absent::NoneIfRow)
        } else {
            Kind::READING
        })
    }
}
