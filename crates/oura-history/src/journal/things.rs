//! The cells of each thing that a journal keeps, whether it has a column to itself or is named row
//! by row.

use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;

use jiff::civil::Date;

use super::dated::Dated;
use super::kind::Kind;
use super::layout::Layout;
use super::names::{Name, is_unit};
use super::options::Named;
use super::shape::{self, Shape, UNIT_HEADINGS};
use super::sheet::{Cell, Row, Sheet, Value};
use super::span::CALENDAR_HEADINGS;
use super::{Fault, limits};

const NUMBERING_HEADINGS: [&str; 6] = ["id", "row", "index", "nr", "entry", "uuid"];

#[derive(Clone, Copy)]
pub(super) struct Item<'a> {
    pub day: Date,
    pub row: &'a Row,
    pub value: Value<'a>,
}

pub(super) struct Thing<'a> {
    pub name: Name,
    pub items: Vec<Item<'a>>,
    /// Nothing, where its heading and its cells must show that.
    pub kind: Option<Kind>,
    /// A shorter name than its heading.
    pub alias: Option<String>,
    /// The days on which no entry means none, if they are not all that have a row.
    pub answered_days: Option<Arc<[Date]>>,
    /// The days that a row which could not be read may have told of.
    pub doubtful_days: Vec<Date>,
    /// From a row of units under the header.
    pub unit: Option<String>,
    /// The column in which each row gives its own unit.
    pub unit_column: Option<usize>,
}

impl Thing<'_> {
    pub fn new(name: Name) -> Self {
        Self {
            name,
            items: Vec::new(),
            kind: None,
            alias: None,
            answered_days: None,
            doubtful_days: Vec::new(),
            unit: None,
            unit_column: None,
        }
    }

    /// The unit beside the item's value, if it has one that can be.
    pub fn unit_beside<'s>(&self, sheet: &'s Sheet, item: &Item) -> Option<&'s str> {
        Some(sheet.text(item.row, self.unit_column?)).filter(|unit| is_unit(unit))
    }
}

#[derive(Default)]
pub(super) struct Things<'a> {
    pub each: Vec<Thing<'a>>,
    pub shape: Shape,
    /// The columns that hold something and are none of these, each with the reason.
    pub others: Vec<(Name, &'static str)>,
    /// Those that are kept without being asked for, as the log's are.
    pub notes: Vec<super::Notes>,
    /// Sentences on how they were taken.
    pub remarks: Vec<String>,
    /// Their places, by the text that named them and by the name that it makes.
    by_text: HashMap<String, usize>,
    by_name: HashMap<String, usize>,
}

impl<'a> Things<'a> {
    pub fn new(
        sheet: &'a Sheet,
        layout: &Layout,
        dated: &Dated<'a>,
        ignored: &Named,
    ) -> Result<Self, Fault> {
        let mut things = Self::default();
        if let Some(app) = layout.app {
            (app.read)(
                &super::apps::Rows {
                    sheet,
                    layout,
                    dated,
                },
                &mut things,
            )?;
        } else {
            things.shape = shape::of(sheet, layout, dated, ignored)?;
            match things.shape.by_name {
                Some(columns) => things.by_name(sheet, layout, dated, columns)?,
                None => things.by_column(sheet, layout, dated),
            }
        }
        let mut of_any = BTreeSet::new();
        for (days, row) in &dated.lost {
            match things
                .shape
                .by_name
                .and_then(|[names, _]| things.by_text.get(sheet.text(row, names)))
            {
                Some(place) => things.each[*place].doubtful_days.extend(days.iter()),
                None => of_any.extend(days.iter()),
            }
        }
        things
            .each
            .iter_mut()
            .for_each(|thing| thing.doubtful_days.extend(&of_any));
        Ok(things)
    }

    /// The place of the thing that `text` names, which is made if it is new.
    pub fn place_of(&mut self, text: &str) -> Result<usize, Fault> {
        if let Some(place) = self.by_text.get(text) {
            return Ok(*place);
        }
        let name = Name::new(text, self.each.len());
        let place = *self
            .by_name
            .entry(name.name.clone())
            .or_insert(self.each.len());
        if place == self.each.len() {
            self.each.push(Thing::new(name));
        }
        limits::check(self.each.len(), limits::COLUMNS, "names")?;
        self.by_text.insert(text.to_owned(), place);
        Ok(place)
    }

    /// Adds `item` to the thing of that name, which keeps its first kind.
    pub fn add(&mut self, name: &str, kind: Kind, item: Item<'a>) -> Result<&mut Thing<'a>, Fault> {
        let place = self.place_of(name)?;
        let thing = &mut self.each[place];
        thing.kind.get_or_insert(kind);
        thing.items.push(item);
        Ok(thing)
    }

    fn by_column(&mut self, sheet: &'a Sheet, layout: &Layout, dated: &Dated<'a>) {
        let lists_periods = layout.lists_periods();
        let mut places = HashMap::new();
        for (column, name) in &layout.names {
            if layout.is_of_time(*column) && !(lists_periods && *column == layout.date_column) {
                continue;
            }
            if name.is_among(&["timestamp", "zeitstempel"]) {
                self.others
                    .push((name.clone(), "it only says when the row was entered"));
            } else if name.is_among(&CALENDAR_HEADINGS) {
                self.others.push((name.clone(), "it follows from the date"));
            } else if name.is_among(&NUMBERING_HEADINGS)
                || name.name.ends_with("_id")
                || name.heading == "#"
            {
                self.others.push((name.clone(), "it only numbers the rows"));
            } else {
                places.insert(*column, self.each.len());
                self.each.push(Thing {
                    unit: layout.units.get(column).cloned(),
                    ..Thing::new(name.clone())
                });
            }
        }
        let places =
            Vec::from_iter((0..limits::COLUMNS).map(|column| places.get(&column).copied()));
        let mut unnamed = BTreeSet::new();
        for &(day, row) in &dated.rows {
            for (column, value) in sheet.cells(row) {
                let value = if column == layout.date_column {
                    Cell::Text("yes")
                } else {
                    value
                };
                match places[column] {
                    Some(place) => self.each[place].items.push(Item { day, row, value }),
                    None if column == layout.date_column || layout.names.contains_key(&column) => {}
                    None => drop(unnamed.insert(column)),
                }
            }
        }
        self.others.extend(
            unnamed
                .into_iter()
                .map(|column| (Name::new("", column), "it has no heading")),
        );
    }

    fn by_name(
        &mut self,
        sheet: &'a Sheet,
        layout: &Layout,
        dated: &Dated<'a>,
        [names, values]: [usize; 2],
    ) -> Result<(), Fault> {
        let unit_column = layout.columns(&UNIT_HEADINGS).next();
        let mut without_value: Vec<Vec<Item>> = Vec::new();
        let mut has_unnamed_rows = false;
        for &(day, row) in &dated.rows {
            let text = sheet.text(row, names);
            if text.is_empty() {
                has_unnamed_rows |= sheet.get(row, values).is_some();
                continue;
            }
            let place = self.place_of(text)?;
            without_value.resize_with(self.each.len(), Vec::new);
            match sheet.get(row, values) {
                Some(value) => self.each[place].items.push(Item { day, row, value }),
                None => without_value[place].push(Item {
                    day,
                    row,
                    value: Cell::Text("yes"),
                }),
            }
        }
        for (thing, bare) in self.each.iter_mut().zip(without_value) {
            thing.unit_column = unit_column;
            // A name that never has a value is an event, and its row says that it happened.
            if thing.items.is_empty() {
                thing.items = bare;
            } else {
                thing.doubtful_days.extend(bare.iter().map(|item| item.day));
            }
        }
        let used = [Some(names), Some(values), unit_column];
        let others = layout
            .names
            .iter()
            .filter(|(column, _)| !used.contains(&Some(**column)) && !layout.is_of_time(**column));
        self.others.extend(others.map(|(_, name)| {
            (
                name.clone(),
                "only the date, the name and the value of a row are read",
            )
        }));
        if has_unnamed_rows {
            self.others.push((
                Name::new("rows without a name", 0),
                "what their values are of is not known",
            ));
        }
        Ok(())
    }
}
