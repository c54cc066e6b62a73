//! What one cell says, before its column is known.

use super::names::is_unit;
use super::sheet::{Cell, Value, is_date};
use super::time::Clock;
use crate::formats::table::cell::number::{Readings, readings};

#[rustfmt::skip]
const YES: [&str; 27] = [
    "yes", "y", "true", "done", "ja", "j", "oui", "sí", "si", "sì", "sim", "kyllä", "tak", "evet", "да", "はい", "是", "有",
    "예", "wahr", "vrai", "verdadero", "vero", "waar", "tosi", "истина", "あり",
];
#[rustfmt::skip]
const NO: [&str; 27] = [
    "no", "n", "false", "nein", "non", "não", "nee", "nej", "nei", "ei", "nie", "hayır", "нет", "いいえ", "否", "無", "无",
    "아니요", "falsch", "faux", "falso", "onwaar", "epätosi", "ложь", "☐", "👎", "なし",
];
const TICKS: [&str; 7] = ["✓", "✔", "✅", "☑", "○", "〇", "👍"];
const CROSSES: [&str; 7] = ["x", "×", "х", "❌", "✗", "✘", "❎"];
const STARS: [char; 2] = ['★', '⭐'];
const BLANK: [&str; 4] = ["-", "--", "–", "—"];
const UNKNOWN: [&str; 9] = [
    "?", "??", "n/a", "na", "nan", "null", "#n/a", "unknown", "forgot",
];
pub(super) const UNCOMPUTED: &str =
    "was saved without its result (open the file in a spreadsheet, and save it)";
const ERROR: &str = "is a spreadsheet's error";
/// A series holds nothing larger.
const LARGEST: f64 = 1e11;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Entry<'a> {
    /// A dash, which says no more than an empty cell.
    Blank,
    /// The word, which is 0 or no wherever those can be meant.
    None,
    /// It says that the value is not known.
    Unknown,
    /// With a clause that follows "which".
    Unreadable(&'static str),
    Number {
        readings: Readings,
        unit: &'a str,
    },
    Flag(bool),
    Tick,
    /// Yes, unless its column has another way of saying that.
    Cross,
    Date,
    Time(Clock),
    Words(&'a str),
}

impl<'a> Entry<'a> {
    pub fn of(value: Value<'a>) -> Self {
        match value {
            Cell::Text(text) => Self::of_text(text),
            Cell::Number(number) => Self::number([Some(number); 2], ""),
            Cell::Percentage(number) => Self::number([Some(number); 2], "%"),
            Cell::Error => Self::Unreadable(ERROR),
            Cell::Date(_) => Self::Date,
            Cell::Merged => Self::Unreadable("is one number for several days"),
            Cell::Uncomputed => Self::Unreadable(UNCOMPUTED),
        }
    }

    pub fn plain(number: f64) -> Self {
        Self::number([Some(number); 2], "")
    }

    fn number(readings: Readings, unit: &'a str) -> Self {
        match readings
            .into_iter()
            .flatten()
            .all(|number| number.abs() < LARGEST)
        {
            true => Self::Number { readings, unit },
            false => Self::Unreadable("is too large a number"),
        }
    }

    fn of_text(text: &'a str) -> Self {
        // Most cells hold a count or a mark, and the general way takes ten times as long.
        if let Ok(count) = text.parse::<u32>() {
            return Self::number([Some(count.into()); 2], "");
        } else if text == "x" {
            return Self::Cross;
        } else if let Some((readings, unit)) = number_and_unit(text) {
            return Self::number(readings, unit);
        }
        let lower = text.to_lowercase();
        match lower.trim_end_matches(['.', '!']) {
            word if YES.contains(&word) => Self::Flag(true),
            word if NO.contains(&word) => Self::Flag(false),
            word if TICKS.contains(&word) => Self::Tick,
            word if CROSSES.contains(&word) => Self::Cross,
            word if BLANK.contains(&word) => Self::Blank,
            "none" => Self::None,
            word if is_stars(word) => {
                Self::number([Some(word.matches(STARS).count() as f64); 2], "")
            }
            word if UNKNOWN.contains(&word) => Self::Unknown,
            word if is_error(word) => Self::Unreadable(ERROR),
            word if let Some(clock) = Clock::parse(word) => Self::Time(clock),
            _ if is_date(Cell::Text(text)) => {
                Clock::after_a_date(text).map_or(Self::Date, Self::Time)
            }
            _ => Self::Words(text),
        }
    }

    /// Nothing for what is neither, as 2 is.
    pub fn as_flag(self, cross: bool) -> Option<bool> {
        match self {
            Self::Flag(flag) => Some(flag),
            Self::Tick
            | Self::Number {
                readings: [Some(1.0), Some(1.0) | None] | [None, Some(1.0)],
                unit: "",
            } => Some(true),
            Self::Number {
                readings: [Some(0.0), _] | [_, Some(0.0)],
                unit: "",
            } => Some(false),
            Self::None => Some(false),
            Self::Cross => Some(cross),
            _ => None,
        }
    }
}

/// `#DIV/0!` in any language, and LibreOffice's `Err:502`.
fn is_error(word: &str) -> bool {
    let is_known = [
        "#error", "#div/0", "#value", "#ref", "#name?", "#num", "#null", "#wert", "#bezug", "#nv",
        "#valeur",
    ];
    is_known.contains(&word) || word.starts_with("###") || word.starts_with("err:")
}

/// "★★★☆☆"
fn is_stars(word: &str) -> bool {
    word.starts_with(STARS)
        && word
            .trim_start_matches(STARS)
            .trim_start_matches('☆')
            .is_empty()
}

/// "71.5", "2 cups", "45%", "€12", "3/5", "3 - Moderate"
fn number_and_unit(text: &str) -> Option<(Readings, &str)> {
    let signs = ['€', '$', '£', '¥'];
    let after_sign = text.trim_start_matches(signs);
    let (sign, text) = (
        &text[..text.len() - after_sign.len()],
        after_sign.trim_start(),
    );
    if !text.starts_with(|first: char| first.is_ascii_digit() || "+-−.,".contains(first)) {
        return None;
    }
    let (number, unit) = match text.rsplit_once('/') {
        Some((number, "5")) => (number, "out of 5"),
        Some((number, "10")) => (number, "out of 10"),
        _ => {
            let (number, unit) = text.split_at(text.rfind(|each: char| each.is_ascii_digit())? + 1);
            // A form gives the meaning of a rating after its number.
            let is_explained = [" - ", " – ", " = "]
                .iter()
                .any(|mark| unit.starts_with(mark));
            let unit = if is_explained {
                ""
            } else {
                unit.trim_start().trim_end_matches('.')
            };
            // "5k" would be read as 5, and "3 pm" as 3.
            let is_no_unit = ["k", "am", "pm", "uhr"].iter().any(|word| {
                unit.split(' ')
                    .next()
                    .is_some_and(|first| first.eq_ignore_ascii_case(word))
            });
            if !unit.is_empty() && (!is_unit(unit) || is_no_unit) {
                return None;
            }
            (number, if unit.is_empty() { sign } else { unit })
        }
    };
    let readings = readings(number.trim_end());
    (readings != [None, None]).then_some((readings, unit))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_number_is_parted_from_its_unit_and_nothing_else_passes_for_one() {
        for (text, number, unit) in [
            ("2 cups", 2.0, "cups"),
            ("71.5kg", 71.5, "kg"),
            ("45 %", 45.0, "%"),
            ("€12", 12.0, "€"),
            ("3/5", 3.0, "out of 5"),
            ("3 - Moderate", 3.0, ""),
            ("★★☆", 2.0, ""),
            ("7.15E+01", 71.5, ""),
        ] {
            let Entry::Number {
                readings,
                unit: found,
            } = Entry::of_text(text)
            else {
                panic!("{text}")
            };
            assert_eq!((readings[0], found), (Some(number), unit));
        }
        for text in [
            "5k", "2-3", "1/2", "120/80", "about 5", "7h30", "23:30", "3 pm", "2+", "inf", "1e999",
            "2 <b>",
        ] {
            assert!(
                !matches!(Entry::of_text(text), Entry::Number { .. }),
                "{text}"
            );
        }
    }
}
