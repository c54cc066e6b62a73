//! One sheet, read: its columns, what was left out, and how it was taken.

use jiff::civil::Date;
use oura_analysis::side_by_side;
use oura_core::{Days, shift};

use super::column::{Column, Reader};
use super::dated::Dated;
use super::layout::Layout;
use super::names::Name;
use super::numbers::FileMarks;
use super::sheet::Sheet;
use super::things::{Thing, Things};
use super::{DateOrder, Fault, KnownColumns, Options, Today, limits, withheld};

/// The limit on columns is checked after each so many.
const THINGS_AT_ONCE: usize = 64;

#[derive(Clone, Debug)]
pub struct LeftOut {
    pub name: String,
    /// A clause, with what to do if anything can be done.
    pub reason: String,
}

/// The texts of a column that the owner has asked to keep.
#[derive(Clone, Debug)]
pub struct Notes {
    pub name: String,
    pub texts: Vec<(Date, String)>,
}

#[derive(Debug)]
pub struct Table {
    /// The app that it was exported from, if it is a known one.
    pub app: Option<&'static str>,
    /// Nothing for a CSV.
    pub sheet: Option<String>,
    pub header_row: u64,
    pub date_heading: String,
    /// Nothing, where the dates leave no room for doubt.
    pub date_order: Option<DateOrder>,
    /// Whether it has the columns date, name and value.
    pub is_long: bool,
    pub rows: usize,
    /// Those that could not be read, and are neither totals nor notes.
    pub skipped_rows: usize,
    pub span: Days,
    /// Two may have one name.
    pub columns: Vec<Column>,
    pub left_out: Vec<LeftOut>,
    pub notes: Vec<Notes>,
    /// Sentences on its rows.
    pub remarks: Vec<String>,
    /// All that a flag can name.
    pub(super) names: Vec<Name>,
}

impl Table {
    /// With `only`, any other column is withheld, and so are two that share one of its names.
    pub(super) fn new(
        sheet: &Sheet,
        options: &Options,
        only: Option<&KnownColumns>,
        today: &Today,
    ) -> Result<Self, Fault> {
        let flags = options.flagged();
        let layout = Layout::find(sheet, &flags.ignored)?;
        let dated = Dated::new(sheet, &layout, options.date_order, today)?;
        let mut things = Things::new(sheet, &layout, &dated, &flags.ignored)?;
        for thing in &mut things.each {
            // What is entered at 03:30 about the night just ended is of that morning.
            if flags.mornings.has(&thing.name) && !dated.late_rows.is_empty() {
                for item in thing
                    .items
                    .iter_mut()
                    .filter(|item| dated.late_rows.contains(&item.row.number))
                {
                    item.day = shift(item.day, 1).min(today.date);
                }
            }
        }
        let marks = FileMarks::new(sheet, options.decimal);
        let (mut columns, mut left_out) = (Vec::new(), Vec::new());
        let has_a_namesake = |thing: &Thing| {
            things
                .each
                .iter()
                .filter(|other| other.name.name == thing.name.name)
                .count()
                > 1
        };
        let why_withheld = |name: &Name, has_a_namesake: bool| match flags.ignored.has(name) {
            true => Some("--ignore names it"),
            false => only
                .is_some_and(|known| !known.has(name) || has_a_namesake)
                .then_some(withheld::REASON),
        };
        let read = |thing: &Thing| {
            if let Some(reason) = why_withheld(&thing.name, only.is_some() && has_a_namesake(thing))
            {
                return Err(reason.to_owned());
            }
            if flags.notes.has(&thing.name) {
                return Ok(Vec::new());
            }
            let mut columns = Reader::new(thing, sheet, &dated, things.shape)
                .read(flags.kind_of(&thing.name), &marks)?;
            for column in &mut columns {
                column.is_morning |= flags.mornings.has(&thing.name);
                column.is_outcome |= flags.outcomes.has(&thing.name);
            }
            Ok(columns)
        };
        let mut notes = notes(sheet, &layout, &dated, &things, |name| {
            flags.notes.has(name) && why_withheld(name, false).is_none()
        });
        notes.append(&mut things.notes.clone());
        for batch in things.each.chunks(THINGS_AT_ONCE) {
            for (thing, read) in batch.iter().zip(side_by_side(batch, read)) {
                match read {
                    Ok(read) => columns.extend(read),
                    Err(reason) => left_out.push(LeftOut {
                        name: thing.name.name.clone(),
                        reason,
                    }),
                }
            }
            limits::check(
                columns.len(),
                limits::COLUMNS,
                "columns, with one for each word of a column of words",
            )?;
        }
        left_out.extend(
            things
                .others
                .iter()
                .filter(|(name, _)| !flags.notes.has(name))
                .map(|(name, reason)| LeftOut {
                    name: name.name.clone(),
                    reason: (*reason).to_owned(),
                }),
        );
        let extents = columns
            .iter()
            .filter_map(|column: &Column| column.values.extent(Days::ALL));
        let span = dated
            .span
            .kept
            .iter()
            .copied()
            .chain(extents)
            .reduce(Days::hull)
            .ok_or(Fault::NoRows)?;
        Ok(Self {
            app: layout.app.map(|app| app.name),
            notes,
            sheet: sheet.name.clone(),
            header_row: sheet.rows[layout.header].number,
            date_heading: layout
                .names
                .get(&layout.date_column)
                .map(|name| name.heading.clone())
                .unwrap_or_default(),
            date_order: dated.order,
            is_long: things.shape.by_name.is_some(),
            rows: dated.rows.len(),
            skipped_rows: dated.skipped,
            span,
            columns,
            left_out,
            remarks: [&dated.remarks[..], &things.remarks].concat(),
            names: things
                .each
                .iter()
                .map(|thing| &thing.name)
                .chain(layout.names.values())
                .cloned()
                .collect(),
        })
    }
}

/// Of each column of the sheet, or name in its rows, that `is_wanted`.
fn notes(
    sheet: &Sheet,
    layout: &Layout,
    dated: &Dated,
    things: &Things,
    is_wanted: impl Fn(&Name) -> bool,
) -> Vec<Notes> {
    let mut all = Vec::new();
    for (column, name) in layout.names.iter().filter(|(_, name)| is_wanted(name)) {
        let texts = dated
            .rows
            .iter()
            .filter_map(|(day, row)| Some((*day, sheet.get(row, *column)?.shown())));
        all.push(Notes {
            name: name.name.clone(),
            texts: texts.collect(),
        });
    }
    for thing in things.each.iter().filter(|thing| is_wanted(&thing.name)) {
        if all.iter().all(|notes| notes.name != thing.name.name) {
            let texts = thing
                .items
                .iter()
                .map(|item| (item.day, item.value.shown()));
            all.push(Notes {
                name: thing.name.name.clone(),
                texts: texts.collect(),
            });
        }
    }
    all
}
