//! One cell's text as the value that the API would give.

pub mod date;
mod month_names;
mod nested;
pub mod number;

use jiff::civil::Date;
use oura_core::Days;
use serde_json::{Value, json};

pub use date::on_day;
pub use number::Scale;

const MISSING: [&str; 7] = ["", "none", "null", "nan", "n/a", "na", "#n/a"];
const ROUNDED: Misread =
    Misread::Unreadable("is a row of digits that a spreadsheet has rounded as a number");
const PERCENT: Scale = Scale::real(0, 100);

#[derive(Clone, Copy)]
pub enum Kind {
    Day,
    /// A time with its UTC offset.
    Moment,
    /// The same, or only the time of day with its offset, which `on_day` completes.
    MomentOrTime,
    Number(Scale),
    Flag,
    /// One of Oura's own words, which are in lower case.
    Word,
    /// An id or the like, whose letter case is kept.
    Name,
    /// The wearer's own words, kept as they are.
    Text,
    /// A digit for each interval.
    Digits,
    /// The same, where none is 0.
    Stages,
    Object,
    List,
    /// Numbers with `;` between them.
    Series,
    /// Codes of tags, as a list or with `;` between them.
    Codes,
    /// `{"average": 96.8}`, or that number alone.
    Average,
}

/// Why a cell has no value. The text follows "which".
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Misread {
    Unreadable(&'static str),
    /// It has two readings, and so stops the import.
    Ambiguous(&'static str),
    TooDeep,
}

/// How a file spells dates and numbers, as far as its cells of one reading show.
pub struct Spelling {
    dates: date::Orders,
    numbers: number::Marks,
}

impl Spelling {
    /// A date outside `possible` is no reading at all.
    pub fn new(possible: Days) -> Self {
        Self {
            dates: date::Orders::new(possible),
            numbers: number::Marks::default(),
        }
    }

    /// JSON has one way to write a number.
    pub fn of_json(possible: Days) -> Self {
        Self {
            numbers: number::Marks::POINT,
            ..Self::new(possible)
        }
    }

    pub fn is_possible(&self, day: Date) -> bool {
        self.dates.possible.contains(day)
    }

    pub fn learn(&mut self, kind: Kind, text: &str) {
        match kind {
            Kind::Day => self.dates.learn(text.trim()),
            Kind::Number(scale) => self.numbers.learn(text.trim(), scale),
            _ => {}
        }
    }

    pub fn read(&self, kind: Kind, cell: &str) -> Result<Value, Misread> {
        let text = cell.trim();
        let is_among = |words: &[&str]| words.iter().any(|word| text.eq_ignore_ascii_case(word));
        match kind {
            Kind::Text if is_among(&["#NAME?", "#ERROR!", "#VALUE!"]) => Err(Misread::Unreadable(
                "is what a spreadsheet leaves of text that it took for a formula",
            )),
            Kind::Text => Ok(if text.is_empty() {
                Value::Null
            } else {
                cell.into()
            }),
            _ if is_among(&MISSING) => Ok(Value::Null),
            Kind::Day => Ok(self.dates.read(text)?.to_string().into()),
            Kind::Moment => date::moment(text).map(Value::from),
            Kind::MomentOrTime => date::moment_or_time(text).map(Value::from),
            Kind::Number(scale) => self.numbers.read(text, scale),
            Kind::Flag if is_among(&["true", "1", "yes", "wahr", "vrai", "verdadero", "tosi"]) => {
                Ok(true.into())
            }
            Kind::Flag if is_among(&["false", "0", "no", "falsch", "faux", "falso", "epätosi"]) => {
                Ok(false.into())
            }
            Kind::Flag => Err(Misread::Unreadable("is neither True nor False")),
            Kind::Word | Kind::Name
                if text.len() > 200
                    || text.contains(|each: char| each.is_control() || each == '"') =>
            {
                Err(Misread::Unreadable(
                    "is no single name, so a quote may be misplaced",
                ))
            }
            Kind::Word => Ok(text.to_lowercase().into()),
            Kind::Name => Ok(text.into()),
            // A spreadsheet keeps 15 digits of a number.
            Kind::Stages
                if text.get(15..).is_some_and(|rest| {
                    !rest.is_empty() && rest.bytes().all(|byte| byte == b'0')
                }) =>
            {
                Err(ROUNDED)
            }
            Kind::Digits | Kind::Stages => digits(text),
            Kind::Object => nested::read(text, '{'),
            Kind::List => nested::read(text, '['),
            Kind::Series => series(text),
            Kind::Codes => self.codes(text),
            Kind::Average if !text.starts_with('{') => {
                Ok(json!({"average": self.numbers.read(text, PERCENT)?}))
            }
            Kind::Average => match nested::read(text, '{')? {
                value
                    if value["average"].is_null()
                        || value["average"]
                            .as_f64()
                            .is_some_and(|average| PERCENT.holds(average)) =>
                {
                    Ok(value)
                }
                _ => Err(Misread::Unreadable("has no percentage as its average")),
            },
        }
    }

    fn codes(&self, text: &str) -> Result<Value, Misread> {
        let listed = if text.starts_with('[') {
            nested::read(text, '[')?
        } else {
            text.split([';', ',']).collect()
        };
        let codes: Vec<String> = serde_json::from_value(listed)
            .map_err(|_| Misread::Unreadable("is no list of tags"))?;
        codes
            .iter()
            .filter(|code| !code.trim().is_empty())
            .map(|code| self.read(Kind::Word, code))
            .collect()
    }
}

fn series(text: &str) -> Result<Value, Misread> {
    let item = |item: &str| match item.replace(',', ".").parse::<f64>() {
        Ok(number) if number.is_finite() => Ok(number.into()),
        _ if MISSING.iter().any(|word| item.eq_ignore_ascii_case(word)) => Ok(Value::Null),
        _ => Err(Misread::Unreadable(
            "is not a series of numbers with `;` between them",
        )),
    };
    text.split(';').map(str::trim).map(item).collect()
}

fn digits(text: &str) -> Result<Value, Misread> {
    let bare = text.strip_suffix(".0").unwrap_or(text);
    if bare.bytes().all(|byte| byte.is_ascii_digit()) {
        Ok(bare.into())
    } else if text.replace(',', ".").parse::<f64>().is_ok() {
        Err(ROUNDED)
    } else {
        Err(Misread::Unreadable("is not a row of digits"))
    }
}
