//! The exports of known apps. To add one, write its entry, name it in `APPS`, and put a sample in
//! `tests/journal/apps.rs`.

mod food;
mod habits;
mod symptoms;
mod workouts;

use std::collections::BTreeSet;

use jiff::civil::Date;

use super::dated::Dated;
use super::entry::Entry;
use super::kind::Kind;
use super::layout::Layout;
use super::names::name_of;
use super::sheet::{Cell, Row, Sheet, Value};
use super::things::{Item, Things};
use super::time::Stamp;
use super::{Fault, limits};

static APPS: [&App; 10] = [
    &habits::DAYLIO,
    &habits::WHOOP,
    &symptoms::BEARABLE,
    &symptoms::VISIBLE,
    &workouts::STRAVA,
    &workouts::GARMIN,
    &food::CRONOMETER_BIOMETRICS,
    &food::CRONOMETER_SERVINGS,
    &food::CRONOMETER_DAYS,
    &food::MY_FITNESS_PAL,
];

/// A column, by its name in each language or version. Earlier names are preferred.
type Heading = &'static [&'static str];

pub(super) struct App {
    pub name: &'static str,
    date: Heading,
    /// With the date, these tell it from any other sheet.
    marks: &'static [Heading],
    stamp: Stamp,
    /// Makes the things that matter, each with its kind.
    pub read: for<'a> fn(&Rows<'a, '_>, &mut Things<'a>) -> Result<(), Fault>,
}

pub(super) fn by_headings(sheet: &Sheet) -> Option<Layout> {
    sheet
        .rows
        .iter()
        .enumerate()
        .take(limits::TITLE_ROWS + 1)
        .find_map(|(place, row)| {
            let names = BTreeSet::from_iter(
                sheet
                    .cells(row)
                    .map(|(column, _)| name_of(sheet.text(row, column))),
            );
            let has = |heading: &Heading| heading.iter().any(|name| names.contains(*name));
            let app = APPS
                .into_iter()
                .find(|app| has(&app.date) && app.marks.iter().all(has))?;
            let layout = Layout::headed_at(sheet, place, 0);
            let date_column = app
                .date
                .iter()
                .find_map(|name| layout.columns(&[name]).next())?;
            Some(Layout {
                app: Some(app),
                stamp: app.stamp,
                date_column,
                ..layout
            })
        })
}

/// For an app whose headings are the owner's own.
pub(super) fn by_cells(sheet: &Sheet, layout: &Layout) -> Option<&'static App> {
    habits::is_of_loop(sheet, layout).then_some(&habits::LOOP)
}

pub(super) struct Rows<'a, 'b> {
    pub sheet: &'a Sheet,
    pub layout: &'b Layout,
    pub dated: &'b Dated<'a>,
}

#[derive(Clone, Copy)]
struct Line<'a> {
    sheet: &'a Sheet,
    day: Date,
    row: &'a Row,
}

impl<'a> Rows<'a, '_> {
    fn column(&self, heading: Heading) -> Option<usize> {
        self.layout.columns(heading).next()
    }

    fn lines(&self) -> impl Iterator<Item = Line<'a>> {
        self.dated.rows.iter().map(|&(day, row)| Line {
            sheet: self.sheet,
            day,
            row,
        })
    }
}

impl<'a> Line<'a> {
    fn text(self, column: Option<usize>) -> &'a str {
        column.map_or("", |column| self.sheet.text(self.row, column))
    }

    fn get(self, column: Option<usize>) -> Option<Value<'a>> {
        self.sheet.get(self.row, column?)
    }

    /// For a cell that has one reading, as a code has.
    fn number(self, column: Option<usize>) -> Option<f64> {
        match Entry::of(self.get(column)?) {
            Entry::Number {
                readings: [point, comma],
                ..
            } => point.or(comma),
            _ => None,
        }
    }

    fn item(self, value: Value<'a>) -> Item<'a> {
        Item {
            day: self.day,
            row: self.row,
            value,
        }
    }

    fn yes(self) -> Item<'a> {
        self.item(Cell::Number(1.0))
    }

    /// Adds the cell in `column`, if it is filled.
    fn copy(
        self,
        column: Option<usize>,
        name: &str,
        kind: Kind,
        things: &mut Things<'a>,
    ) -> Result<(), Fault> {
        match self.get(column) {
            Some(value) => things.add(name, kind, self.item(value)).map(drop),
            None => Ok(()),
        }
    }
}

/// The parts of "swim | pottery".
fn parts(text: &str) -> impl Iterator<Item = &str> {
    text.split('|')
        .map(str::trim)
        .filter(|part| !part.is_empty())
}
