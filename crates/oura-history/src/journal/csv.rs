//! A CSV as a sheet, through the reader of the export's tables.

use std::io::{BufRead, Read};

use super::Fault;
use super::layout::Layout;
use super::sheet::{Cell, Sheet};
use crate::formats::table::splitter::{Ending, Record, Splitter};
use crate::formats::table::{SEPARATORS, text};

/// So much of a file shows its separator.
const SAMPLE_BYTES: u64 = 256 << 10;

pub(super) fn read(bytes: &[u8]) -> Result<Sheet, Fault> {
    let mut start = Vec::new();
    text::lines(bytes)?
        .take(SAMPLE_BYTES)
        .read_to_end(&mut start)?;
    if start.iter().all(u8::is_ascii_whitespace) {
        return Err(Fault::Empty);
    }
    // The right one leaves the most rows with a date in a cell of its own, and as wide as the
    // header.
    let fit = |separator: &u8| {
        let mut sample = Sheet::default();
        // The sample may end within a quote.
        let outcome = split(&start[..], *separator, Layout::ROWS_TO_FIT, &mut sample);
        let commonness = start.iter().filter(|byte| *byte == separator).count();
        (
            matches!(outcome, Err(Fault::Limit(_))),
            Layout::fit(&sample),
            commonness,
        )
    };
    let fits = SEPARATORS.map(|separator| (fit(&separator), separator));
    let best = fits
        .into_iter()
        .max_by_key(|((is_too_wide, fit, commonness), _)| (*fit, *is_too_wide, *commonness));
    let mut sheet = Sheet::default();
    split(
        text::lines(bytes)?,
        best.map_or(b',', |(_, separator)| separator),
        usize::MAX,
        &mut sheet,
    )?;
    Ok(sheet)
}

fn split(
    mut input: impl BufRead,
    separator: u8,
    most_rows: usize,
    sheet: &mut Sheet,
) -> Result<(), Fault> {
    let (mut splitter, mut record) = (Splitter::new(separator, true), Record::default());
    let mut inner = Splitter::new(separator, true);
    let mut extra_lines = 0;
    sheet.separator = Some(separator);
    while sheet.rows.len() < most_rows && splitter.next(&mut input, &mut record)? {
        // A spreadsheet counts a row once, however many lines its cells have.
        let (number, ending) = (record.lines[0] - extra_lines, record.ending);
        extra_lines += record.lines[1] - record.lines[0];
        if ending == Ending::OpenQuote {
            return Err(Fault::OpenQuote(number));
        }
        // A spreadsheet that expected another separator saves each whole line as one cell.
        if record.raw.starts_with(b"\"") && record.width() == 1 {
            record = inner.split(record.bytes(0))?;
        }
        for column in 0..record.width() {
            sheet.push(number, column, Cell::Text(record.cell(column)))?;
        }
        if let Some(row) = sheet.rows.last_mut().filter(|row| row.number == number) {
            row.width = record.width();
            sheet.is_open_ended = ending == Ending::FileEnd;
        }
    }
    Ok(())
}
