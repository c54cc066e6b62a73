//! `.xls` and `.ods`, of which calamine holds every sheet whole.

use std::io::{BufReader, Cursor};

use calamine::{Data, DataRef, Ods, Reader, Xls, XlsOptions};
use quick_xml::events::{BytesStart, Event};

use super::sheet::Sheet;
use super::workbook::{self, damaged};
use super::{Fault, limits, sheets, workbook_parts};

pub(super) struct Whole<R>(R);

/// Its first part says so, and is never compressed.
pub(super) fn is_ods(bytes: &[u8]) -> bool {
    let kind = b"application/vnd.oasis.opendocument.spreadsheet";
    bytes[..bytes.len().min(200)]
        .windows(kind.len())
        .any(|window| window == kind)
}

pub(super) fn xls(bytes: &[u8]) -> Result<Whole<Xls<Cursor<&[u8]>>>, Fault> {
    let mut options = XlsOptions::default();
    options.max_cells = limits::CELLS;
    // A workbook with a password has the same first bytes.
    Xls::new_with_options(Cursor::new(bytes), options)
        .map(Whole)
        .map_err(|_| Fault::OtherFormat)
}

pub(super) fn ods(bytes: &[u8]) -> Result<Whole<Ods<Cursor<&[u8]>>>, Fault> {
    workbook_parts::check(bytes)?;
    check_repeats(bytes)?;
    Ods::new(Cursor::new(bytes)).map(Whole).map_err(damaged)
}

impl<'a, R: Reader<Cursor<&'a [u8]>, Error: std::fmt::Display>> sheets::Workbook for Whole<R> {
    fn names(&self) -> Vec<(String, bool)> {
        workbook::names(self.0.sheets_metadata())
    }

    fn sheet(&mut self, name: &str, most_rows: Option<usize>) -> Result<Sheet, Fault> {
        let range = self.0.worksheet_range(name).map_err(damaged)?;
        let (top, left) = range.start().unwrap_or_default();
        let mut sheet = Sheet::named(name);
        for (row, column, data) in range
            .used_cells()
            .take_while(|(row, ..)| most_rows.is_none_or(|most| *row <= most))
        {
            let data = match data {
                Data::String(text) | Data::DateTimeIso(text) => DataRef::SharedString(text),
                Data::DurationIso(text) => DataRef::DurationIso(text.clone()),
                Data::Int(number) => DataRef::Int(*number),
                Data::Float(number) => DataRef::Float(*number),
                Data::Bool(is_true) => DataRef::Bool(*is_true),
                Data::DateTime(moment) => DataRef::DateTime(*moment),
                Data::Error(error) => DataRef::Error(error.clone()),
                Data::Empty => DataRef::Empty,
            };
            workbook::push(
                &mut sheet,
                u64::from(top) + row as u64 + 1,
                left as usize + column,
                &data,
            )?;
        }
        Ok(sheet)
    }
}

/// A few bytes can say that a cell repeats a million times, and calamine would make each of them.
fn check_repeats(bytes: &[u8]) -> Result<(), Fault> {
    let mut archive = zip::ZipArchive::new(Cursor::new(bytes)).map_err(damaged)?;
    let mut reader = quick_xml::Reader::from_reader(BufReader::new(
        archive.by_name("content.xml").map_err(damaged)?,
    ));
    let mut buffer = Vec::new();
    let mut size = Size::default();
    loop {
        match reader.read_event_into(&mut buffer).map_err(damaged)? {
            Event::Start(element) | Event::Empty(element) => size.add(&element)?,
            Event::Text(text) => size.add_text(text.len())?,
            Event::Eof => return Ok(()),
            _ => {}
        }
        buffer.clear();
    }
}

/// How far the filled cells reach, with all repeats counted.
#[derive(Default)]
struct Size {
    earlier_sheets: usize,
    rows: usize,
    columns: usize,
    width: usize,
    height: usize,
    row_repeats: usize,
    cell_repeats: usize,
    text_bytes: usize,
}

impl Size {
    fn add(&mut self, element: &BytesStart) -> Result<(), Fault> {
        let repeats = |name: &str| {
            let attribute = element.try_get_attribute(name).ok().flatten();
            attribute
                .and_then(|attribute| attribute.value.parse::<u32>().ok())
                .unwrap_or(1) as usize
        };
        match element.name().as_ref() {
            "table:table" => {
                *self = Self {
                    earlier_sheets: self.earlier_sheets + self.width * self.height,
                    text_bytes: self.text_bytes,
                    ..Self::default()
                }
            }
            "table:table-row" => {
                self.row_repeats = repeats("table:number-rows-repeated");
                self.rows += self.row_repeats;
                self.columns = 0;
            }
            "table:table-cell" | "table:covered-table-cell" => {
                self.cell_repeats = repeats("table:number-columns-repeated");
                self.columns += self.cell_repeats;
                if element.attributes().flatten().any(|attribute| {
                    !attribute.key.as_ref().starts_with("table:")
                        || attribute.key.as_ref() == "table:formula"
                }) {
                    self.width = self.width.max(self.columns);
                    self.height = self.rows;
                }
            }
            _ => {}
        }
        limits::check(
            self.earlier_sheets
                .saturating_add(self.width.saturating_mul(self.height)),
            limits::CELLS,
            "cells",
        )
    }

    fn add_text(&mut self, bytes: usize) -> Result<(), Fault> {
        self.text_bytes = self.text_bytes.saturating_add(
            bytes
                .saturating_mul(self.row_repeats)
                .saturating_mul(self.cell_repeats),
        );
        limits::check(
            self.text_bytes,
            limits::TEXT_BYTES,
            "bytes of text in its cells",
        )
    }
}
