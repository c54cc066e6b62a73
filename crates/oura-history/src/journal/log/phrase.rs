//! One entry as it is said: "wine 2 glasses", "2 glasses of wine", "migraine", "mood 3/5".

use oura_core::sanitise::{is_active, visible};

use super::EntryKind;
use crate::journal::entry::Entry;
use crate::journal::kind::{self, Kind, Scale};
use crate::journal::limits;
use crate::journal::names::{Name, name_of};
use crate::journal::sheet::Cell;

const DAY_WORDS: [&str; 9] = [
    "monday",
    "tuesday",
    "wednesday",
    "thursday",
    "friday",
    "saturday",
    "sunday",
    "yesterday",
    "ago",
];
/// Neither does a name end in one of these, nor a unit of two words begin with one.
const JOINING_WORDS: [&str; 13] = [
    "of", "to", "or", "and", "at", "on", "in", "with", "before", "after", "last", "this", "-",
];

/// A name that has one of these, and no word outside the next list, tells how a night went.
const NIGHT_WORDS: &[&str] = &[
    "insomnia",
    "nightmare",
    "snoring",
    "snored",
    "sleepless",
    "sleep",
    "slept",
    "night",
];
const HOW_IT_WENT: &[&str] = &[
    "quality", "rating", "score", "well", "good", "bad", "badly", "poor", "poorly", "restless",
    "mild", "severe", "sweat", "waking", "terror", "no",
];
/// These come and go, so a day without one is none even if each is rated. Of pain or fatigue, it
/// would be unknown.
const ATTACKS: &[&str] = &[
    "migraine", "headache", "aura", "seizure", "hangover", "crash", "flare", "panic", "vertigo",
];

#[derive(Clone, Debug, PartialEq)]
pub struct Phrase {
    /// As it was said. It is a name as a whole, if the log has one such as "omega 3".
    pub text: String,
    pub name: String,
    pub value: Option<f64>,
    pub unit: String,
}

/// A message follows the entry, in quotes.
#[derive(Debug, thiserror::Error)]
pub enum PhraseError {
    #[error("has no name. Write such as `wine 2 glasses`.")]
    NoName,
    #[error(
        "is over {} characters long. Give a short name, and put the rest in `note`.",
        limits::LOG_NAME_CHARACTERS
    )]
    TooLong,
    #[error("has a number whose comma may part decimals or thousands. Write such as 1500 or 1.5.")]
    TwoReadings,
    #[error("has a time of day. Give that as `time`, or a length as in `nap 1h 20m`.")]
    TimeOfDay,
    #[error("names a day. Give that as `date`.")]
    Day,
    #[error(
        "ends in an amount that cannot be read. Write one number and a unit, as in `wine 0.5 glasses` or `run 5 km`."
    )]
    NoAmount,
}

impl Phrase {
    pub fn parse(text: &str) -> Result<Self, PhraseError> {
        if text.chars().count() > limits::LOG_NAME_CHARACTERS {
            return Err(PhraseError::TooLong);
        }
        let text = visible(text).replace(is_active, " ");
        let text = with_rating_as_a_fraction(&Vec::from_iter(text.split_whitespace()));
        let words = Vec::from_iter(text.split(' '));
        if names_a_day(&words) {
            return Err(PhraseError::Day);
        }
        let mut splits = Vec::from_iter(
            (1..words.len())
                .filter(|place| is_a_number(words[*place]))
                .map(|place| (words[..place].join(" "), words[place..].join(" "))),
        );
        let ends_in_a_number = !splits.is_empty();
        if let Some((amount, name)) = text
            .split_once(" of ")
            .or(text.split_once(' '))
            .filter(|_| is_a_number(words[0]))
        {
            splits.push((name.to_owned(), amount.to_owned()));
        }
        for (name, rest) in splits {
            if let Some((value, unit)) = amount(&rest)? {
                if is_joining(name.rsplit_once(' ').map(|(_, last)| last))
                    || is_joining(unit.split_once(' ').map(|(first, _)| first))
                {
                    return Err(PhraseError::NoAmount);
                }
                return Self::checked(
                    text,
                    name.trim_end_matches([':', '=', ',', ' '])
                        .trim_end_matches(" for"),
                    Some(value),
                    unit,
                );
            }
        }
        if ends_in_a_number {
            return Err(PhraseError::NoAmount);
        }
        Self::checked(text.clone(), &text, None, String::new())
    }

    pub fn is_of_a_night(&self) -> bool {
        is_of_a_night(&self.name)
    }

    fn checked(
        text: String,
        name: &str,
        value: Option<f64>,
        unit: String,
    ) -> Result<Self, PhraseError> {
        match name_of(name).contains(char::is_alphabetic) {
            true => Ok(Self {
                text,
                name: name.to_owned(),
                value,
                unit,
            }),
            false => Err(PhraseError::NoName),
        }
    }
}

fn is_a_number(word: &str) -> bool {
    word.trim_start_matches(['+', '-', '.'])
        .starts_with(char::is_numeric)
}

fn is_joining(word: Option<&str>) -> bool {
    word.is_some_and(|word| JOINING_WORDS.contains(&word.to_lowercase().as_str()))
}

/// "mood 3/5" for "mood 3 out of 5"
fn with_rating_as_a_fraction(words: &[&str]) -> String {
    match words {
        [name @ .., value, "out", "of", top] | [name @ .., value, "of", top]
            if is_a_number(value) && is_a_number(top) =>
        {
            [name, &[&format!("{value}/{top}")]].concat().join(" ")
        }
        _ => words.join(" "),
    }
}

/// "Sunday roast" is a name, and "beer on Sunday" is not.
fn names_a_day(words: &[&str]) -> bool {
    words
        .iter()
        .skip(1)
        .any(|word| DAY_WORDS.contains(&word.to_lowercase().as_str()))
}

/// Nothing, if `text` is no number with an optional unit.
fn amount(text: &str) -> Result<Option<(f64, String)>, PhraseError> {
    match Entry::of(Cell::Text(text)) {
        Entry::Number {
            readings: [Some(point), Some(comma)],
            ..
        } if point != comma && text.contains(',') => Err(PhraseError::TwoReadings),
        Entry::Number {
            readings: [point, comma],
            unit,
        } => Ok(point.or(comma).map(|value| (value, unit.to_owned()))),
        Entry::Time(clock) if clock.scale == Some(Scale::Minutes) => {
            Ok(Some((clock.minutes, "min".to_owned())))
        }
        Entry::Time(_) => Err(PhraseError::TimeOfDay),
        _ => Ok(None),
    }
}

/// Such an entry is dated by the morning, as the ring's own night is. "Sleep mask" is none.
pub(super) fn is_of_a_night(name: &str) -> bool {
    let is_of_sleep = |word: &str| {
        let word = Name::new(word, 0);
        word.mentions(NIGHT_WORDS) || word.mentions(HOW_IT_WENT)
    };
    Name::new(name, 0).mentions(NIGHT_WORDS) && name_of(name).split('_').all(is_of_sleep)
}

/// The kind of an entry that was given none. A mood that counted as a habit would be 0 on every
/// other day.
pub(super) fn implied_kind(name: &str, value: Option<f64>, unit: &str) -> EntryKind {
    let is_of_a_night = is_of_a_night(name);
    let name = Name::new(name, 0);
    let is_an_attack = name.mentions(ATTACKS) && kind::is_felt(&name);
    let is_rated =
        value.is_some() && kind::shown_by(&name, unit, false, false) == Some(Kind::READING);
    if is_rated && !is_an_attack {
        EntryKind::Reading
    } else if is_of_a_night || kind::is_felt(&name) || name.mentions(&["feel", "feeling", "felt"]) {
        EntryKind::Symptom
    } else {
        EntryKind::Habit
    }
}
