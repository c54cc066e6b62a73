//! One sheet, read: its columns, what was left out, and how it was taken.

use jiff::civil::Date;
use oura_analysis::side_by_side;
use oura_core::Days;

use super::column::{Column, Reader};
use super::dated::Dated;
use super::layout::Layout;
use super::names::Name;
use super::numbers::FileMarks;
use super::options::Named;
use super::sheet::Sheet;
use super::things::{Thing, Things};
use super::{DateOrder, Fault, KnownColumns, Options, limits, withheld};

/// The limit on columns is checked after each so many.
const THINGS_AT_ONCE: usize = 64;

#[derive(Clone, Debug)]
pub struct LeftOut {
    pub name: String,
    /// A clause, with what to do if anything can be done.
    pub reason: String,
}

#[derive(Debug)]
pub struct Table {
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
        today: Date,
    ) -> Result<Self, Fault> {
        let [amounts, mornings, ignored] =
            [&options.amount, &options.morning, &options.ignore].map(|values| Named::by(values));
        let layout = Layout::find(sheet, &ignored)?;
        let dated = Dated::new(sheet, &layout, options.date_order, today)?;
        let things = Things::new(sheet, &layout, &dated)?;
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
        let read = |thing: &Thing| match ignored.has(&thing.name) {
            true => Err("--ignore names it".to_owned()),
            false if only.is_some_and(|known| !known.has(&thing.name) || has_a_namesake(thing)) => {
                Err(withheld::REASON.to_owned())
            }
            false => Reader::new(thing, sheet, &dated, mornings.has(&thing.name))
                .read(amounts.has(&thing.name), &marks),
        };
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
        left_out.extend(things.others.iter().map(|(name, reason)| LeftOut {
            name: name.name.clone(),
            reason: (*reason).to_owned(),
        }));
        Ok(Self {
            sheet: sheet.name.clone(),
            header_row: sheet.rows[layout.header].number,
            date_heading: layout
                .names
                .get(&layout.date_column)
                .map(|name| name.heading.clone())
                .unwrap_or_default(),
            date_order: dated.order,
            is_long: things.is_long,
            rows: dated.rows.len(),
            skipped_rows: dated.skipped,
            span: dated
                .span
                .kept
                .iter()
                .copied()
                .reduce(Days::hull)
                .ok_or(Fault::NoRows)?,
            columns,
            left_out,
            remarks: dated.remarks.clone(),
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
