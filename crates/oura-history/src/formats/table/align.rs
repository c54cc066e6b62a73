//! Places the cells of a record under the header's columns.

use super::Table;
use super::row::{Row, Stop};
use super::splitter::{Ending, Record};
use crate::formats::Fault;
use crate::formats::remarks::{Flaw, Outcome, Place};

const CUT_OFF: &str =
    "ends the file with no line end, and seems to be cut off (if it is whole, add a line end)";

impl Table<'_> {
    /// A row with another number of cells than the header is taken only if just one placing of them
    /// reads without flaw.
    pub(super) fn align(&self, record: &Record) -> Result<Row, Stop> {
        let (width, cells) = (self.header.width, record.width());
        let refuse = |cause| Err(Stop::Row(Flaw::of_row(cause)));
        if record.ending == Ending::OpenQuote && record.lines[1] > record.lines[0] {
            return Err(Stop::File(Fault::OpenQuote(record.lines[0])));
        } else if record.ending == Ending::OpenQuote {
            return refuse("a quote opens and is never closed");
        } else if cells == width {
            return self.read(record, 0);
        } else if record.filled() > width {
            return refuse("there are more cells than the header has");
        }
        let clean = |missing| match self.read(record, missing) {
            Err(Stop::File(fault)) => Err(Stop::File(fault)),
            row => Ok(row
                .ok()
                .filter(|row| row.flaws.is_empty() && self.reader.date(row).is_ok())),
        };
        if cells > width {
            return clean(0)?.map_or(refuse("there are more cells than the header has"), Ok);
        }
        // A row at the very end was probably cut, unless the file has shown that its rows lack
        // their first cells.
        let (lacking_last, lacking_first) = match record.ending {
            Ending::FileEnd if self.short_rows == 0 => (None, None),
            Ending::FileEnd => (None, clean(width - cells)?),
            _ => (clean(0)?, clean(width - cells)?),
        };
        let (mut row, remark) = match (lacking_last, lacking_first) {
            (Some(row), None) => (
                Row {
                    lacks_last_cells: true,
                    ..row
                },
                "the last cells are missing, and were taken as empty",
            ),
            (None, Some(row)) => (row, "the first cells are missing, and were taken as empty"),
            _ => {
                return refuse(
                    "there are fewer cells than the header has, and which are missing cannot be told",
                );
            }
        };
        row.flaws.push((Flaw::of_row(remark), Outcome::Kept));
        Ok(row)
    }

    /// `missing` cells are taken to have been left out at the start.
    fn read(&self, record: &Record, missing: usize) -> Result<Row, Stop> {
        let mut row = Row {
            fields: Vec::with_capacity(self.header.picks.len()),
            ..Row::default()
        };
        let cut_column = self.cut_column(record);
        for (column, places) in &self.header.picks {
            if cut_column.is_some_and(|cut| cut.field == column.field) {
                self.reader.add_unreadable(
                    &mut row,
                    column,
                    record.cell(record.width() - 1),
                    CUT_OFF,
                )?;
            } else {
                let cells = places
                    .iter()
                    .filter_map(|place| Some(record.cell(place.checked_sub(missing)?)));
                self.reader
                    .add_field(&mut row, column, cells, Place::Lines(record.lines))?;
            }
        }
        Ok(row)
    }
}
