//! What a row is, in a sheet that comes from no known app: a day, something that happened, or one
//! named value.

use std::collections::BTreeSet;

use oura_core::phrases::listed;
use oura_core::sanitise::quoted;

use super::dated::Dated;
use super::entry::Entry;
use super::layout::Layout;
use super::names::Name;
use super::options::Named;
use super::sheet::Sheet;
use super::span::CALENDAR_HEADINGS;
use super::{Fault, kind};

const SAMPLE_ROWS: usize = 1000;
/// A word of the first list is surer than one of the second.
const NAME_WORDS: [&[&str]; 2] = [
    &[
        "name",
        "metric",
        "variable",
        "item",
        "thing",
        "measure",
        "measurement",
        "key",
        "what",
        "habit",
        "field",
        "attribute",
        "question",
        "tracker",
        "marker",
        "test",
        "parameter",
        "nom",
        "nombre",
        "nome",
        "naam",
        "nimi",
        "название",
        "項目",
        "名称",
        "supplement",
        "medication",
        "medicine",
        "drug",
        "symptom",
    ],
    &["type", "category"],
];
const VALUE_WORDS: &[&str] = &[
    "value",
    "val",
    "wert",
    "valeur",
    "valor",
    "valore",
    "waarde",
    "värde",
    "arvo",
    "значение",
    "値",
    "值",
];
/// These stand for the value only where no other column holds numbers.
const AMOUNT_HEADINGS: &[&str] = &[
    "amount", "quantity", "count", "score", "dose", "dosage", "result", "rating", "severity",
    "answer", "reading",
];
const NOTE_HEADINGS: &[&str] = &["note", "notes", "comment", "comments", "time"];
pub(super) const UNIT_HEADINGS: [&str; 5] = ["unit", "units", "einheit", "unité", "unidad"];
const LOG_WORDS: &[&str] = &[
    "activity",
    "workout",
    "exercise",
    "sport",
    "training",
    "type",
    "what",
    "event",
    "habit",
    "drink",
    "medication",
    "medicine",
    "drug",
    "supplement",
    "aktivität",
];
const PARTS_OF_A_DAY: &[&str] = &[
    "am",
    "pm",
    "morning",
    "noon",
    "midday",
    "afternoon",
    "evening",
    "night",
];
const DAYS_OFF: &[&str] = &["rest", "off", "rest day", "nothing"];

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Shape {
    /// Whether a row is something that happened, so that nothing did on a day without one.
    pub is_a_log: bool,
    /// Whether the rows of a day are of different things.
    pub is_mixed: bool,
    /// The column that names each row's thing, and that of its value.
    pub by_name: Option<[usize; 2]>,
}

/// A column, by its first cells.
struct Sampled<'a> {
    place: usize,
    name: &'a Name,
    /// Nothing, unless nearly every row has words in it.
    words: Option<Words>,
    has_numbers: bool,
}

struct Words {
    different: usize,
    /// The days, each counted once for each of its different words.
    day_words: usize,
    days: usize,
    has_days_off: bool,
    /// Whether they only say when in the day a row was.
    are_times: bool,
}

impl Words {
    /// Whether a day tends to have a row for each of several, which come again on other days.
    fn part_the_day(&self) -> bool {
        2 * self.day_words >= 3 * self.days && 2 * self.different <= self.day_words
    }
}

impl<'a> Sampled<'a> {
    fn new(sheet: &Sheet, dated: &Dated, place: usize, name: &'a Name) -> Self {
        let rows = &dated.rows[..dated.rows.len().min(SAMPLE_ROWS)];
        let mut named = Vec::new();
        let mut numbers = 0;
        for (day, row) in rows {
            match sheet.get(row, place).map(Entry::of) {
                Some(Entry::Words(word)) => named.push((*day, word)),
                Some(Entry::Number { .. }) => numbers += 1,
                _ => {}
            }
        }
        let words = (10 * named.len() >= 9 * rows.len()).then(|| Words {
            different: BTreeSet::from_iter(named.iter().map(|(_, word)| word)).len(),
            day_words: BTreeSet::from_iter(&named).len(),
            days: BTreeSet::from_iter(named.iter().map(|(day, _)| day)).len(),
            are_times: named
                .iter()
                .all(|(_, word)| PARTS_OF_A_DAY.contains(&word.to_lowercase().as_str())),
            has_days_off: named
                .iter()
                .any(|(_, word)| DAYS_OFF.contains(&word.to_lowercase().as_str())),
        });
        Self {
            place,
            name,
            words,
            has_numbers: numbers > named.len(),
        }
    }
}

pub(super) fn of(
    sheet: &Sheet,
    layout: &Layout,
    dated: &Dated,
    ignored: &Named,
) -> Result<Shape, Fault> {
    let is_aside = |name: &Name| {
        [&UNIT_HEADINGS[..], NOTE_HEADINGS, &CALENDAR_HEADINGS]
            .iter()
            .any(|headings| name.is_among(headings))
            || name.name == "id"
    };
    let columns = layout
        .names
        .iter()
        .filter(|(place, name)| !layout.is_of_time(**place) && !is_aside(name));
    let columns =
        Vec::from_iter(columns.map(|(place, name)| Sampled::new(sheet, dated, *place, name)));
    if let Some(shape) = by_name(&columns, ignored)? {
        return Ok(shape);
    }
    let worded = || {
        columns
            .iter()
            .filter_map(|column| Some((column, column.words.as_ref()?)))
    };
    let is_a_log =
        worded().any(|(column, words)| column.name.mentions(LOG_WORDS) && !words.has_days_off);
    let mixed = worded().find(|(_, words)| words.part_the_day() && !words.are_times);
    Ok(Shape {
        is_a_log: is_a_log || layout.end_column.is_some(),
        is_mixed: mixed.is_some(),
        by_name: None,
    })
}

/// The shape of a sheet with a row for each named thing, if this is one.
fn by_name(columns: &[Sampled], ignored: &Named) -> Result<Option<Shape>, Fault> {
    let numeric = Vec::from_iter(columns.iter().filter(|column| column.has_numbers));
    let is_the_only = |column: &Sampled| numeric.iter().all(|other| other.place == column.place);
    let headed = columns.iter().find(|column| {
        let may_be = column.name.mentions(VALUE_WORDS) || column.name.is_among(AMOUNT_HEADINGS);
        column.name.is_among(VALUE_WORDS) || may_be && is_the_only(column)
    });
    let parts_the_day = |column: &Sampled| column.words.as_ref().is_some_and(Words::part_the_day);
    let (values, candidates) = match (headed, columns) {
        (Some(values), _) => {
            let others = || {
                columns
                    .iter()
                    .filter(|column| column.place != values.place && !ignored.has(column.name))
            };
            let mut named = NAME_WORDS.iter().map(|words| {
                Vec::from_iter(
                    others().filter(|column| !column.has_numbers && column.name.mentions(words)),
                )
            });
            let is_plain = values.name.mentions(VALUE_WORDS) || columns.len() == 2;
            let worded = others()
                .filter(|column| parts_the_day(column) || is_plain && column.words.is_some());
            let named = named.find(|candidates| !candidates.is_empty());
            (values, named.unwrap_or_else(|| worded.collect()))
        }
        (None, [names, values] | [values, names])
            if parts_the_day(names) && values.has_numbers && !kind::is_a_total(values.name) =>
        {
            (values, vec![names])
        }
        (None, _) => return Ok(None),
    };
    let plainest = candidates
        .iter()
        .find(|column| column.name.mentions(&["name"]) || column.name.is_among(NAME_WORDS[0]));
    match (plainest, &candidates[..]) {
        (Some(names), _) | (None, [names]) => Ok(Some(Shape {
            by_name: Some([names.place, values.place]),
            ..Shape::default()
        })),
        (None, []) => Ok(None),
        (None, several) => Err(Fault::WhichNames(listed(
            several
                .iter()
                .take(4)
                .map(|column| quoted(&column.name.heading)),
            "or",
        ))),
    }
}
