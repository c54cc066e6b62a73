//! One file, as entries of Oura's collections.

use std::io::{BufRead, BufReader, Read};

use jiff::civil::Date;

use super::content::{Content, Recogniser};
use super::entry::{Entry, Format};
use super::names::TableName;
use super::per_type::PerType;
use super::table::text::{self, NotText};
use super::table::{Header, Table};
use super::{Fault, Remarks, json, trends};

/// What a file turned out to be.
pub struct Reading {
    /// Only a JSON file can have several.
    pub contents: Vec<Content>,
    pub remarks: Remarks,
}

/// Gives each entry of the file to `take`. Fails if there were rows, and not one could be read.
pub fn read<E: From<Fault>>(
    input: impl Read,
    name: &TableName,
    today: Date,
    take: &mut dyn FnMut(Entry) -> Result<(), E>,
) -> Result<Reading, E> {
    let mut input = as_text(input, name)?;
    let start = String::from_utf8_lossy(input.fill_buf().map_err(Fault::from)?).into_owned();
    if json::begins_like_json(&start) {
        return json::read(input, today, take);
    }
    let (content, mut table) = open_table(input, name, &start, today)?;
    let mut format: Box<dyn Format> = match content {
        Content::Route(layout) => Box::new(PerType::of_table(layout, &table.header, name)),
        Content::Trends => {
            table
                .header
                .unread
                .retain(|name| !trends::is_left_out(name));
            let mut format = trends::Trends::default();
            table.first_rows().for_each(|row| format.learn(&row));
            Box::new(format)
        }
    };
    let mut entries = Vec::new();
    while table.next(|dated, row| format.add_entries(dated, row, &mut entries))? {
        entries.drain(..).try_for_each(&mut *take)?;
    }
    let mut remarks = table.finish()?;
    remarks.general.extend(format.remarks());
    Ok(Reading {
        contents: vec![content],
        remarks,
    })
}

fn as_text<'a>(input: impl Read + 'a, name: &TableName) -> Result<impl BufRead + 'a, Fault> {
    let mut input = BufReader::new(input);
    if input.fill_buf()?.starts_with(b"PK\x03\x04") {
        return Err(Fault::Workbook);
    }
    let has_ouras_name =
        Content::all().any(|content| name.is_name_of(content)) && name.suggests_an_export();
    text::lines(input).map_err(
        |error| match NotText::is_cause_of(&error) && !has_ouras_name {
            true => Fault::foreign(&name.extension, None),
            false => error.into(),
        },
    )
}

fn open_table<'a>(
    mut input: impl BufRead + 'a,
    name: &TableName,
    start: &str,
    today: Date,
) -> Result<(Content, Table<'a>), Fault> {
    let mut recogniser = Recogniser::new(name, start);
    let found = Header::find(&mut input, |headings| recogniser.judge(headings))?;
    let (content, header) = found.ok_or_else(|| recogniser.refusal())?;
    let mut table = Table::new(input, header, content.shape(), today);
    table.look_ahead()?;
    Ok((content, table))
}
