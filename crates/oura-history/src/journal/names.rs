//! A heading as the name of a column.

use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

const LONGEST_NAME: usize = 64;
const LONGEST_UNIT: usize = 16;

/// In lower case, with `_` for each run of other than letters and digits. It is empty for a heading
/// that has neither.
pub fn name_of(heading: &str) -> String {
    let lower = if heading.is_ascii() {
        heading.to_lowercase()
    } else {
        String::from_iter(heading.nfkc()).to_lowercase()
    };
    // Many scripts write vowels and tones as marks on a letter.
    let parts = lower.split(|each: char| !each.is_alphanumeric() && !is_combining_mark(each));
    let words = Vec::from_iter(parts.filter(|part| part.contains(char::is_alphanumeric)));
    let name: String = words.join("_").chars().take(LONGEST_NAME).collect();
    name.trim_end_matches('_').to_owned()
}

#[derive(Clone, Debug)]
pub(super) struct Name {
    /// As it stands in the file.
    pub heading: String,
    pub name: String,
    /// The heading without any closing brackets: "Weight" for "Weight (kg)".
    pub subject: String,
    /// What those brackets hold.
    pub bracketed: Option<String>,
}

impl Name {
    /// `place` counts the columns from 0, and names one whose heading has no letter or digit.
    pub fn new(heading: &str, place: usize) -> Self {
        let brackets = heading
            .strip_suffix([')', ']'])
            .and_then(|rest| rest.rsplit_once(['(', '[']));
        let brackets = brackets.filter(|(subject, _)| subject.contains(char::is_alphanumeric));
        let name = match name_of(heading) {
            no_letters if no_letters.is_empty() => format!("column_{}", place + 1),
            name => name,
        };
        Self {
            heading: heading.to_owned(),
            name,
            subject: brackets
                .map_or(heading, |(subject, _)| subject)
                .trim()
                .to_owned(),
            bracketed: brackets.map(|(_, inner)| inner.trim().to_owned()),
        }
    }

    pub fn answers_to(&self, key: &str) -> bool {
        !key.is_empty()
            && (self.name == key || self.heading == key || name_of(&self.subject) == key)
    }

    /// Whether a word of it is one of `words`, or the plural of one.
    pub fn mentions(&self, words: &[&str]) -> bool {
        self.name.split('_').any(|own| {
            words.contains(&own)
                || own
                    .strip_suffix('s')
                    .is_some_and(|own| words.contains(&own))
        })
    }

    pub fn is_among(&self, names: &[&str]) -> bool {
        names.contains(&name_of(&self.subject).as_str())
    }
}

/// Whether `text` can be a unit: one or two short words, or a sign. Nothing else from a cell gets
/// into a sentence unquoted.
pub(super) fn is_unit(text: &str) -> bool {
    let is_sign = |each: char| "%°€$£¥".contains(each);
    text.starts_with(|first: char| first.is_alphabetic() || is_sign(first))
        && text.chars().all(|each| {
            each.is_alphabetic() || is_sign(each) || is_combining_mark(each) || " /.".contains(each)
        })
        && text.chars().count() <= LONGEST_UNIT
        && text.split(' ').count() <= 2
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_keeps_the_letters_and_digits_of_any_script() {
        for (heading, name) in [
            (" Weight (kg) ", "weight_kg"),
            ("U\u{308}belkeit?", "übelkeit"),
            ("頭痛", "頭痛"),
            ("सिरदर्द", "सिरदर्द"),
            ("a\"; DROP TABLE days; --", "a_drop_table_days"),
            ("☕\u{fe0f}", ""),
        ] {
            assert_eq!(name_of(heading), name);
            assert_eq!(name_of(name), name);
        }
    }
}
