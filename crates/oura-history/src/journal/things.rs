//! The cells of each thing that a journal keeps, whether it has a column to itself or is named row
//! by row.

use std::collections::{BTreeSet, HashMap};

use jiff::civil::Date;

use super::dated::Dated;
use super::entry::Entry;
use super::layout::Layout;
use super::names::{Name, is_unit};
use super::sheet::{Cell, Row, Sheet, Value};
use super::{Fault, limits};

#[rustfmt::skip]
const NAME_HEADINGS: [&str; 27] = [
    "name", "metric", "variable", "item", "thing", "measure", "measurement", "type", "key", "what", "habit", "category",
    "field", "attribute", "nom", "nombre", "nome", "naam", "nimi", "название", "項目", "名称", "supplement",
    "medication", "medicine", "drug", "symptom",
];
const VALUE_HEADINGS: [&str; 12] = [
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
/// These stand for the value only where there is no other column but a unit or a note.
const AMOUNT_HEADINGS: [&str; 6] = ["amount", "quantity", "count", "score", "dose", "dosage"];
const NOTE_HEADINGS: [&str; 5] = ["note", "notes", "comment", "comments", "time"];
const UNIT_HEADINGS: [&str; 5] = ["unit", "units", "einheit", "unité", "unidad"];

#[derive(Clone, Copy)]
pub(super) struct Item<'a> {
    pub day: Date,
    pub row: &'a Row,
    pub value: Value<'a>,
}

pub(super) struct Thing<'a> {
    pub name: Name,
    pub items: Vec<Item<'a>>,
    /// The days that a row which could not be read may have told of.
    pub doubtful_days: Vec<Date>,
    /// From a row of units under the header.
    pub unit: Option<String>,
    /// The column in which each row gives its own unit.
    pub unit_column: Option<usize>,
}

impl Thing<'_> {
    fn new(name: Name) -> Self {
        Self {
            name,
            items: Vec::new(),
            doubtful_days: Vec::new(),
            unit: None,
            unit_column: None,
        }
    }

    /// The unit beside the item's value, if it has one that can be.
    pub fn unit_beside<'s>(&self, sheet: &'s Sheet, item: &Item) -> Option<&'s str> {
        match sheet.get(item.row, self.unit_column?)? {
            Cell::Text(unit) if is_unit(unit) => Some(unit),
            _ => None,
        }
    }
}

pub(super) struct Things<'a> {
    pub each: Vec<Thing<'a>>,
    /// Whether the file has the columns date, name and value.
    pub is_long: bool,
    /// The columns that hold something and are none of these, each with the reason.
    pub others: Vec<(Name, &'static str)>,
}

impl<'a> Things<'a> {
    pub fn new(sheet: &'a Sheet, layout: &Layout, dated: &Dated<'a>) -> Result<Self, Fault> {
        match name_and_value(sheet, layout, dated) {
            Some(columns) => Self::by_name(sheet, layout, dated, columns),
            None => Ok(Self::by_column(sheet, layout, dated)),
        }
    }

    fn by_column(sheet: &'a Sheet, layout: &Layout, dated: &Dated<'a>) -> Self {
        let width = layout.names.keys().next_back().map_or(0, |last| last + 1);
        let lists_periods = layout.lists_periods();
        let thing = |column: usize| {
            let name = layout
                .names
                .get(&column)
                .filter(|_| column != layout.date_column || lists_periods)?;
            Some(Thing {
                unit: layout.units.get(&column).cloned(),
                ..Thing::new(name.clone())
            })
        };
        let (mut things, mut unnamed) = (Vec::from_iter((0..width).map(thing)), BTreeSet::new());
        for &(day, row) in &dated.rows {
            let start = lists_periods.then_some((layout.date_column, Cell::Text("yes")));
            for (column, value) in sheet
                .cells(row)
                .filter(|(column, _)| *column != layout.date_column)
                .chain(start)
            {
                match things.get_mut(column) {
                    Some(Some(thing)) => thing.items.push(Item { day, row, value }),
                    _ => drop(unnamed.insert(column)),
                }
            }
        }
        let doubtful = BTreeSet::from_iter(dated.lost.iter().flat_map(|(days, _)| days.iter()));
        let mut each = Vec::from_iter(things.into_iter().flatten());
        each.iter_mut()
            .for_each(|thing| thing.doubtful_days.extend(&doubtful));
        let others = unnamed
            .into_iter()
            .map(|column| (Name::new("", column), "it has no heading"));
        Self {
            each,
            is_long: false,
            others: others.collect(),
        }
    }

    fn by_name(
        sheet: &'a Sheet,
        layout: &Layout,
        dated: &Dated<'a>,
        [names, values]: [usize; 2],
    ) -> Result<Self, Fault> {
        let unit_column = layout
            .names
            .iter()
            .find(|(_, name)| name.is_among(&UNIT_HEADINGS))
            .map(|(column, _)| *column);
        let (mut each, mut without_value): (Vec<Thing>, Vec<Vec<Item>>) = Default::default();
        // By the text of a cell, and by the name that it makes.
        let (mut by_text, mut by_name) = (HashMap::new(), HashMap::new());
        let mut has_unnamed_rows = false;
        for &(day, row) in &dated.rows {
            let Some(Cell::Text(text)) = sheet.get(row, names) else {
                has_unnamed_rows |= sheet.get(row, values).is_some();
                continue;
            };
            let place = *by_text.entry(text).or_insert_with(|| {
                let name = Name::new(text, each.len());
                *by_name.entry(name.name.clone()).or_insert_with(|| {
                    each.push(Thing {
                        unit_column,
                        ..Thing::new(name)
                    });
                    without_value.push(Vec::new());
                    each.len() - 1
                })
            });
            limits::check(each.len(), limits::COLUMNS, "names")?;
            match sheet.get(row, values) {
                Some(value) => each[place].items.push(Item { day, row, value }),
                None => without_value[place].push(Item {
                    day,
                    row,
                    value: Cell::Text("yes"),
                }),
            }
        }
        for (thing, bare) in each.iter_mut().zip(without_value) {
            // A name that never has a value is an event, and its row says that it happened.
            if thing.items.is_empty() {
                thing.items = bare;
            } else {
                thing.doubtful_days.extend(bare.iter().map(|item| item.day));
            }
        }
        let mut of_any = BTreeSet::new();
        for (days, row) in &dated.lost {
            match sheet
                .get(row, names)
                .and_then(|name| by_text.get(name.shown().as_str()))
            {
                Some(place) => each[*place].doubtful_days.extend(days.iter()),
                None => of_any.extend(days.iter()),
            }
        }
        each.iter_mut()
            .for_each(|thing| thing.doubtful_days.extend(&of_any));
        let used = [
            Some(layout.date_column),
            Some(names),
            Some(values),
            unit_column,
        ];
        let others = layout
            .names
            .iter()
            .filter(|(column, _)| !used.contains(&Some(**column)));
        let mut others = Vec::from_iter(others.map(|(_, name)| {
            (
                name.clone(),
                "only the date, the name and the value of a row are read",
            )
        }));
        if has_unnamed_rows {
            others.push((
                Name::new("rows without a name", 0),
                "what their values are of is not known",
            ));
        }
        Ok(Self {
            each,
            is_long: true,
            others,
        })
    }
}

/// Those two columns, if the headings say so, or if there are no others and a day tends to have a
/// row for each of several words.
fn name_and_value(sheet: &Sheet, layout: &Layout, dated: &Dated) -> Option<[usize; 2]> {
    let is_aside = |name: &Name| name.is_among(&UNIT_HEADINGS) || name.is_among(&NOTE_HEADINGS);
    let columns = layout
        .names
        .iter()
        .filter(|(column, name)| **column != layout.date_column && !is_aside(name));
    let columns = Vec::from_iter(columns.map(|(column, _)| *column));
    let headed = |headings: &[&str]| {
        columns
            .iter()
            .copied()
            .find(|column| layout.names[column].is_among(headings))
    };
    let values =
        headed(&VALUE_HEADINGS).or_else(|| headed(&AMOUNT_HEADINGS).filter(|_| columns.len() == 2));
    if let Some(both) = headed(&NAME_HEADINGS).zip(values) {
        return Some(both.into());
    }
    let [left, right] = columns[..] else {
        return None;
    };
    let holds_names = |column: usize| {
        let sample = dated.rows.iter().take(1000).map(|(day, row)| {
            match Entry::of(sheet.get(row, column)?) {
                Entry::Words(name) => Some((*day, name)),
                _ => None,
            }
        });
        let Some(named) = sample.collect::<Option<BTreeSet<(Date, &str)>>>() else {
            return false;
        };
        let days = BTreeSet::from_iter(named.iter().map(|(day, _)| day)).len();
        let names = BTreeSet::from_iter(named.iter().map(|(_, name)| name)).len();
        values.is_some_and(|values| values != column)
            || (2 * named.len() >= 3 * days && 2 * names <= named.len())
    };
    [[left, right], [right, left]]
        .into_iter()
        .find(|[names, _]| holds_names(*names))
}
