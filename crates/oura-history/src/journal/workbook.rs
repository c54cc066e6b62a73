//! The sheets of an Excel workbook, through calamine. A formula gives the result that was saved
//! with it.

use std::collections::BTreeSet;
use std::io::Cursor;
use std::{panic, thread};

use calamine::{DataRef, Reader, SheetType, SheetVisible, Xlsx};
use jiff::civil::Date;
use oura_core::phrases::some_of;
use oura_core::sanitise::quoted;

use super::layout::Layout;
use super::sheet::{Cell, Sheet};
use super::{Fault, Options, limits, merged, workbook_parts};

type Workbook<'a> = Xlsx<Cursor<&'a [u8]>>;

/// A smaller number in the format of a date or a time is a length of time, or a time of day.
const FIRST_SERIAL_DATE: f64 = 367.0;

pub(super) fn damaged(error: impl ToString) -> Fault {
    Fault::Damaged(quoted(&error.to_string()))
}

/// Those that `options` name, or else the one that has dates.
pub(super) fn read(bytes: &[u8], options: &Options) -> Result<Vec<Sheet>, Fault> {
    workbook_parts::check(bytes)?;
    let mut workbook: Workbook = Xlsx::new(Cursor::new(bytes)).map_err(damaged)?;
    let mut all = workbook.sheets_metadata().to_vec();
    all.retain(|sheet| sheet.typ == SheetType::WorkSheet);
    let mut chosen: Vec<&str> = Vec::new();
    for asked in &options.sheets {
        let found = all
            .iter()
            .find(|sheet| sheet.name.trim().to_lowercase() == asked.trim().to_lowercase());
        let names = || some_of(all.iter().map(|sheet| quoted(&sheet.name)), 8);
        let found = found.ok_or_else(|| Fault::NoSuchSheet {
            asked: quoted(asked),
            names: names(),
        })?;
        if !chosen.contains(&found.name.as_str()) {
            chosen.push(&found.name);
        }
    }
    if chosen.is_empty() {
        let visible = all
            .iter()
            .filter(|sheet| sheet.visible == SheetVisible::Visible);
        let visible = Vec::from_iter(visible.map(|sheet| sheet.name.as_str()));
        chosen.push(with_dates(
            &mut workbook,
            &visible,
            options.first_sheet.as_deref(),
        )?);
    }
    chosen
        .into_iter()
        .map(|name| whole_sheet(&mut workbook, bytes, name))
        .collect()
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

fn with_dates<'a>(
    workbook: &mut Workbook,
    names: &[&'a str],
    preferred: Option<&str>,
) -> Result<&'a str, Fault> {
    if let Some(only) = names
        .iter()
        .find(|name| names.len() == 1 || Some(**name) == preferred)
    {
        return Ok(only);
    }
    let mut dated = Vec::new();
    for name in names {
        if sheet(workbook, name, Layout::ROWS_TO_FIT)
            .is_ok_and(|sample| Layout::fit(&sample).is_some())
        {
            dated.push(*name);
        }
    }
    match dated[..] {
        // The first one's own fault says more than that none has dates.
        [] => names.first().copied().ok_or(Fault::Empty),
        [only] => Ok(only),
        _ => Err(Fault::SeveralSheets(some_of(
            dated.iter().map(|name| quoted(name)),
            8,
        ))),
    }
}

fn sheet(workbook: &mut Workbook, name: &str, most_rows: usize) -> Result<Sheet, Fault> {
    let percentages = if most_rows == usize::MAX {
        percentages(workbook, name)?
    } else {
        BTreeSet::new()
    };
    let mut cells = workbook.worksheet_cells_reader(name).map_err(damaged)?;
    let (mut sheet, mut reached) = (Sheet::named(name), None);
    while let Some(cell) = cells.next_cell_with_formula_metadata().map_err(damaged)? {
        if sheet.rows.len() > most_rows {
            break;
        } else if reached.replace(cell.pos) >= Some(cell.pos) {
            return Err(damaged("its cells are out of order"));
        }
        let value = match &cell.value {
            DataRef::Empty if cell.formula.is_none() => continue,
            DataRef::Empty => Cell::Uncomputed,
            DataRef::Float(share) if percentages.contains(&cell.pos) => {
                Cell::Percentage(as_shown(100.0 * share))
            }
            DataRef::Float(number) => Cell::Number(as_shown(*number)),
            DataRef::Int(number) => Cell::Number(*number as f64),
            DataRef::String(text) | DataRef::DateTimeIso(text) => Cell::Text(text.as_str()),
            DataRef::SharedString(text) => Cell::Text(*text),
            DataRef::Bool(is_true) => Cell::Text(if *is_true { "TRUE" } else { "FALSE" }),
            DataRef::DateTime(moment)
                if moment.is_datetime() && (FIRST_SERIAL_DATE..3e6).contains(&moment.as_f64()) =>
            {
                let (year, month, day, ..) = moment.to_ymd_hms_milli();
                Date::new(year as i16, month as i8, day as i8).map_or(Cell::Time, Cell::Date)
            }
            DataRef::DateTime(_) | DataRef::DurationIso(_) => Cell::Time,
            DataRef::Error(_) => Cell::Error,
        };
        sheet.push(u64::from(cell.pos.0) + 1, cell.pos.1 as usize, value)?;
    }
    Ok(sheet)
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
