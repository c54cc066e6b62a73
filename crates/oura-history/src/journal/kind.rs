//! What a column is: how the rows of a day are combined, and what a day without any means.

use oura_analysis::is_symptom;

use super::names::Name;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Reading,
    /// The rows of one day add up.
    Amount,
    /// Its values are 1 and 0.
    Event,
}

/// What its numbers are.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scale {
    Plain,
    /// Hours from midnight.
    TimeOfDay,
    Minutes,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Combine {
    Mean,
    Sum,
    Highest,
    Lowest,
}

/// What a day without an entry is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Absent {
    Unknown,
    /// On every day that the file speaks for.
    None,
    /// On a day that has a row.
    NoneIfRow,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Kind {
    pub role: Role,
    pub combine: Combine,
    pub absent: Absent,
    pub scale: Scale,
    /// A unit, and what the file's numbers are multiplied by to be in it.
    pub unit: Option<(&'static str, f64)>,
    pub is_morning: bool,
    pub is_outcome: bool,
}

impl Kind {
    pub const READING: Self = Self {
        role: Role::Reading,
        combine: Combine::Mean,
        absent: Absent::Unknown,
        scale: Scale::Plain,
        unit: None,
        is_morning: false,
        is_outcome: false,
    };
    /// Such as a day's calories, of which a day without any says nothing.
    pub const TOTAL: Self = Self {
        role: Role::Amount,
        combine: Combine::Sum,
        ..Self::READING
    };
    pub const AMOUNT: Self = Self::TOTAL.absent(Absent::None);
    pub const EVENT: Self = Self {
        role: Role::Event,
        ..Self::READING
    };

    /// With what a flag says of its rows and its blanks, which means nothing for a time of day.
    pub fn as_flagged(self, flagged: Option<Self>) -> Self {
        match flagged.filter(|_| self.scale != Scale::TimeOfDay) {
            Some(Self {
                role,
                combine,
                absent,
                ..
            }) => Self {
                role,
                combine,
                absent,
                ..self
            },
            None => self,
        }
    }

    pub const fn absent(self, absent: Absent) -> Self {
        Self { absent, ..self }
    }

    pub const fn combined(self, combine: Combine) -> Self {
        Self { combine, ..self }
    }

    pub const fn on(self, scale: Scale) -> Self {
        Self { scale, ..self }
    }

    pub const fn in_unit(self, unit: &'static str, factor: f64) -> Self {
        Self {
            unit: Some((unit, factor)),
            ..self
        }
    }

    pub const fn morning(self) -> Self {
        Self {
            is_morning: true,
            ..self
        }
    }

    pub const fn outcome(self) -> Self {
        Self {
            is_outcome: true,
            ..self
        }
    }
}

const RATED: &[&str] = &[
    "mood",
    "rating",
    "score",
    "level",
    "quality",
    "scale",
    "severity",
    "craving",
    "cravings",
    "feeling",
    "stress",
    "energy",
    "weight",
    "gewicht",
    "pressure",
    "temperature",
    "temp",
    "pulse",
    "hr",
    "hrv",
    "glucose",
    "body",
    "waist",
    "bmi",
    "cycle",
    "sleep",
    "slept",
    "pace",
    "speed",
    "average",
    "avg",
    "max",
    "last",
    "first",
    "stimmung",
];
const CONSUMED: &[&str] = &[
    "drink",
    "alcohol",
    "beer",
    "wine",
    "cocktail",
    "shot",
    "pint",
    "glass",
    "glasses",
    "cup",
    "mug",
    "coffee",
    "espresso",
    "caffeine",
    "tea",
    "soda",
    "cola",
    "cigarette",
    "smoke",
    "joint",
    "pill",
    "tablet",
    "capsule",
    "dose",
    "mg",
    "unit",
    "serving",
    "km",
    "mi",
    "mile",
    "kaffee",
    "tasse",
    "tassen",
    "bier",
    "wein",
    "glas",
    "gläser",
    "alkohol",
    "café",
    "cafe",
];
const NUTRIENTS: &[&str] = &[
    "calorie",
    "kcal",
    "kalorien",
    "protein",
    "carb",
    "carbohydrate",
    "fiber",
    "fibre",
    "sodium",
];
const OF_AN_ACTIVITY: &[&str] = &[
    "distance", "duration", "minute", "min", "calorie", "kcal", "km", "mile", "load", "effort",
];

/// The kind that a column of numbers plainly is, by its heading and the unit in its cells. `is_logged`
/// is whether each row of its sheet is something that happened.
pub(super) fn shown_by(name: &Name, unit: &str, is_logged: bool, has_a_zero: bool) -> Option<Kind> {
    let unit = Name::new(unit, 0);
    let has = |words: &[&str]| name.mentions(words) || unit.mentions(words);
    let is_a_ratio = name
        .bracketed
        .iter()
        .chain([&unit.heading])
        .any(|unit| unit.contains(['/', '%']) || unit.starts_with("out of"));
    let is_energy = has(&["kcal"]);
    if is_a_ratio || (has(RATED) && !is_energy) {
        Some(Kind::READING)
    } else if is_felt(name) {
        has_a_zero.then_some(Kind::READING)
    } else if is_logged && has(OF_AN_ACTIVITY) {
        Some(Kind::AMOUNT)
    } else if has(NUTRIENTS) || (has(&["fat", "sugar"]) && has(&["g"])) {
        Some(Kind::TOTAL)
    } else if has(CONSUMED) {
        // Whoever writes 0 for none means something else by a blank.
        Some(if has_a_zero {
            Kind::TOTAL
        } else {
            Kind::AMOUNT
        })
    } else {
        None
    }
}
/// Energy is felt, unless it is that of food.
pub(super) fn is_felt(name: &Name) -> bool {
    is_symptom(&name.subject) && !name.mentions(&["kcal", "kj"])
}

/// Whether its rows are parts of one sum, whatever else tells them apart.
pub(super) fn is_a_total(name: &Name) -> bool {
    name.mentions(NUTRIENTS)
}
