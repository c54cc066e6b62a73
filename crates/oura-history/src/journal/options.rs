//! What the owner has said about a file, where it cannot say so itself. These are stored in its
//! link.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use super::kind::Kind;
use super::name_of;
use super::names::Name;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum DateOrder {
    Dmy,
    Mdy,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Decimal {
    Point,
    Comma,
}

/// Columns are named as the owner typed them.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Options {
    pub amount: Vec<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub total: Vec<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub reading: Vec<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub outcome: Vec<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub notes: Vec<String>,
    /// That of the first date, for dates without one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub year: Option<i16>,
    pub morning: Vec<String>,
    pub ignore: Vec<String>,
    /// With `ignore`: the columns that the file had when it was linked.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub known_columns: Option<KnownColumns>,
    pub sheets: Vec<String>,
    /// The only sheet that had dates when the file was linked. It is still read once there are
    /// others.
    pub first_sheet: Option<String>,
    pub date_order: Option<DateOrder>,
    pub decimal: Option<Decimal>,
}

/// The columns that each flag names.
pub(super) struct Flagged {
    kinds: [(Named, Kind); 3],
    pub mornings: Named,
    pub outcomes: Named,
    pub notes: Named,
    pub ignored: Named,
}

impl Flagged {
    pub fn kind_of(&self, name: &Name) -> Option<Kind> {
        self.kinds
            .iter()
            .find(|(named, _)| named.has(name))
            .map(|(_, kind)| *kind)
    }
}

/// The columns that one flag names.
pub(super) struct Named(Vec<String>);

impl Named {
    /// A value is a heading, which may have commas of its own, or a list of them.
    pub fn by(values: &[String]) -> Self {
        Self(
            values
                .iter()
                .flat_map(|value| value.split(',').chain([value.as_str()]))
                .map(key)
                .collect(),
        )
    }

    pub fn has(&self, name: &Name) -> bool {
        self.0.iter().any(|key| name.answers_to(key))
    }
}

fn key(value: &str) -> String {
    let value = value.trim();
    match name_of(value.strip_prefix("journal:").unwrap_or(value)) {
        no_letters if no_letters.is_empty() => value.to_owned(),
        name => name,
    }
}

impl Options {
    pub(super) fn flagged(&self) -> Flagged {
        Flagged {
            kinds: [
                (Named::by(&self.amount), Kind::AMOUNT),
                (Named::by(&self.total), Kind::TOTAL),
                (Named::by(&self.reading), Kind::READING),
            ],
            mornings: Named::by(&self.morning),
            outcomes: Named::by(&self.outcome),
            notes: Named::by(&self.notes),
            ignored: Named::by(&self.ignore),
        }
    }

    fn of_columns(&self) -> impl Iterator<Item = (&'static str, &String)> {
        let flags = [
            ("--amount", &self.amount),
            ("--total", &self.total),
            ("--reading", &self.reading),
            ("--outcome", &self.outcome),
            ("--notes", &self.notes),
            ("--morning", &self.morning),
            ("--ignore", &self.ignore),
        ];
        flags
            .into_iter()
            .flat_map(|(flag, values)| values.iter().map(move |value| (flag, value)))
    }

    pub(super) fn unmatched(&self, names: &[&Name]) -> Vec<(&'static str, String)> {
        let is_column = |value: &str| {
            let key = key(value);
            names.iter().any(|name| name.answers_to(&key))
        };
        let unmatched = self
            .of_columns()
            .filter(|(_, value)| !is_column(value) && !value.split(',').all(is_column));
        unmatched
            .map(|(flag, value)| (flag, value.clone()))
            .collect()
    }

    /// Each flag that gives these, with its value.
    pub fn flags(&self) -> Vec<(&'static str, &str)> {
        let mut flags = Vec::from_iter(
            self.of_columns()
                .map(|(flag, value)| (flag, value.as_str())),
        );
        flags.extend(self.sheets.iter().map(|sheet| ("--sheet", sheet.as_str())));
        flags.extend(self.date_order.map(|order| {
            (
                "--date-order",
                if order == DateOrder::Dmy {
                    "dmy"
                } else {
                    "mdy"
                },
            )
        }));
        flags.extend(self.decimal.map(|mark| {
            (
                "--decimal",
                if mark == Decimal::Point {
                    "point"
                } else {
                    "comma"
                },
            )
        }));
        flags
    }
}

/// The columns of a file at one time. Names are kept as digests, since in some files they are the
/// content of rows.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct KnownColumns {
    pub(super) digests: BTreeSet<String>,
    /// How many `--ignore` left out, over all sheets.
    pub(super) ignored: usize,
}
