//! The sheets of an Excel workbook, through calamine. A formula gives the result that was saved
//! with it.

use std::collections::BTreeSet;
use std::io::Cursor;
use std::{panic, thread};

use calamine::{DataRef, Reader, SheetType, SheetVisible, Xlsx};
use jiff::SignedDuration;
use jiff::civil::Date;
use oura_core::sanitise::quoted;

use super::sheet::{Cell, Sheet};
use super::{Fault, limits, merged, sheets, workbook_parts};

type Workbook<'a> = Xlsx<Cursor<&'a [u8]>>;

pub(super) struct Excel<'a> {
    workbook: Workbook<'a>,
    bytes: &'a [u8],
}

/// A smaller number in the format of a date or a time is a length of time, or a time of day.
const FIRST_SERIAL_DATE: f64 = 367.0;

pub(super) fn damaged(error: impl ToString) -> Fault {
    Fault::Damaged(quoted(&error.to_string()))
}

pub(super) fn open(bytes: &[u8]) -> Result<Excel<'_>, Fault> {
    workbook_parts::check(bytes)?;
    Ok(Excel {
        workbook: Xlsx::new(Cursor::new(bytes)).map_err(damaged)?,
        bytes,
    })
}

pub(super) fn names(sheets: &[calamine::Sheet]) -> Vec<(String, bool)> {
    let worksheets = sheets
        .iter()
        .filter(|sheet| sheet.typ == SheetType::WorkSheet);
    worksheets
        .map(|sheet| (sheet.name.clone(), sheet.visible == SheetVisible::Visible))
        .collect()
}

impl sheets::Workbook for Excel<'_> {
    fn names(&self) -> Vec<(String, bool)> {
        names(self.workbook.sheets_metadata())
    }

    fn sheet(&mut self, name: &str, most_rows: Option<usize>) -> Result<Sheet, Fault> {
        match most_rows {
            Some(most) => sheet(&mut self.workbook, name, most),
            None => whole_sheet(&mut self.workbook, self.bytes, name),
        }
    }
}

/// calamine finds the merged cells in a pass of its own, which takes nearly as long as that for the
/// values.
fn whole_sheet(workbook: &mut Workbook, bytes: &[u8], name: &str) -> Result<Sheet, Fault> {
    let regions = || Workbook::new(Cursor::new(bytes))?.merge_cells_by_sheet_name(name);
    let (sheet, regions) = thread::scope(|scope| {
        let regions = scope.spawn(regions);
        (
            sheet(workbook, name, usize::MAX),
            regions
                .join()
                .unwrap_or_else(|cause| panic::resume_unwind(cause)),
        )
    });
    merged::spread(sheet?, &regions.map_err(damaged)?)
}

fn sheet(workbook: &mut Workbook, name: &str, most_rows: usize) -> Result<Sheet, Fault> {
    let percentages = if most_rows == usize::MAX {
        percentages(workbook, name)?
    } else {
        BTreeSet::new()
    };
    let mut cells = workbook.worksheet_cells_reader(name).map_err(damaged)?;
    let mut sheet = Sheet::named(name);
    let mut reached = None;
    // A script that cannot compute saves 0 as the result of every formula.
    let mut placeholders = Some(Vec::new());
    while let Some(cell) = cells.next_cell_with_formula_metadata().map_err(damaged)? {
        if sheet.rows.len() > most_rows {
            break;
        } else if reached.replace(cell.pos) >= Some(cell.pos) {
            return Err(damaged("its cells are out of order"));
        }
        match (&mut placeholders, &cell.value) {
            (Some(places), DataRef::Float(0.0) | DataRef::Int(0)) if cell.formula.is_some() => {
                places.push(sheet.cell_count())
            }
            _ if cell.formula.is_some() => placeholders = None,
            _ => {}
        }
        let [row, column] = [cell.pos.0 + 1, cell.pos.1];
        match &cell.value {
            DataRef::Empty if cell.formula.is_some() => {
                sheet.push(row.into(), column as usize, Cell::Uncomputed)?
            }
            DataRef::Float(share) if percentages.contains(&cell.pos) => sheet.push(
                row.into(),
                column as usize,
                Cell::Percentage(as_shown(100.0 * share)),
            )?,
            other => push(&mut sheet, row.into(), column as usize, other)?,
        }
    }
    sheet.mark_uncomputed(
        &placeholders
            .filter(|places| places.len() > 1)
            .unwrap_or_default(),
    );
    Ok(sheet)
}

/// A time goes in as the text that a CSV would have.
pub(super) fn push(
    sheet: &mut Sheet,
    row: u64,
    column: usize,
    data: &DataRef,
) -> Result<(), Fault> {
    let text;
    let value = match data {
        DataRef::Empty => return Ok(()),
        DataRef::Float(number) => Cell::Number(as_shown(*number)),
        DataRef::Int(number) => Cell::Number(*number as f64),
        DataRef::String(text) | DataRef::DateTimeIso(text) => Cell::Text(text.as_str()),
        DataRef::SharedString(text) => Cell::Text(*text),
        DataRef::Bool(is_true) => Cell::Text(if *is_true { "TRUE" } else { "FALSE" }),
        DataRef::DateTime(moment)
            if moment.is_datetime() && (FIRST_SERIAL_DATE..3e6).contains(&moment.as_f64()) =>
        {
            let (year, month, day, hour, minute, second, _) = moment.to_ymd_hms_milli();
            match Date::new(year as i16, month as i8, day as i8) {
                Ok(date) if [hour, minute, second] == [0; 3] => Cell::Date(date),
                Ok(date) => {
                    text = format!("{date} {hour:02}:{minute:02}:{second:02}");
                    Cell::Text(text.as_str())
                }
                Err(_) => Cell::Error,
            }
        }
        DataRef::DateTime(time) => {
            text = clock(time.as_f64() * 86_400.0);
            Cell::Text(text.as_str())
        }
        DataRef::DurationIso(length) => match length.parse::<SignedDuration>() {
            Ok(length) => {
                text = clock(length.as_secs_f64());
                Cell::Text(text.as_str())
            }
            Err(_) => Cell::Error,
        },
        DataRef::Error(_) => Cell::Error,
    };
    sheet.push(row, column, value)
}

fn clock(seconds: f64) -> String {
    let seconds = seconds.round() as i64;
    format!(
        "{}:{:02}:{:02}",
        seconds / 3600,
        seconds / 60 % 60,
        seconds % 60
    )
}

/// A formula can leave 0.30000000000000004, where its spreadsheet shows 0.3 and writes that to a
/// CSV.
fn as_shown(number: f64) -> f64 {
    (number * 1e9).round() / 1e9
}

/// The places of the cells that show their number as a percentage.
fn percentages(workbook: &mut Workbook, name: &str) -> Result<BTreeSet<(u32, u32)>, Fault> {
    let mut cells = workbook.worksheet_cells_reader(name).map_err(damaged)?;
    // A sign within quotes or after a backslash is only a label.
    let scales = |code: &str| {
        code.split('"')
            .step_by(2)
            .any(|part| part.replace("\\%", "").contains('%'))
    };
    let formats = cells
        .styles()
        .iter()
        .map(|style| style.number_format.as_ref());
    let is_percentage = Vec::from_iter(
        formats.map(|format| format.is_some_and(|format| scales(&format.format_code))),
    );
    let mut places = BTreeSet::new();
    if is_percentage.contains(&true) {
        while let Some((row, column, style)) = cells.next_style_id().map_err(damaged)? {
            if is_percentage.get(style) == Some(&true) {
                places.insert((row, column));
                limits::check(places.len(), limits::CELLS, "filled cells")?;
            }
        }
    }
    Ok(places)
}
