//! The JSON downloads of 2023 and 2024: a key that names the route, over a list of documents. They
//! are read one at a time, and each like the row of a table.

use std::cell::Cell;
use std::collections::BTreeMap;
use std::fmt;
use std::io::{self, Read};

use jiff::civil::Date;
use oura_core::phrases::some_of;
use oura_core::sanitise::quoted;
use serde::de::{self, DeserializeSeed, Deserializer, IgnoredAny, MapAccess, SeqAccess, Visitor};
use serde_json::{Map, Value};

use super::content::Content;
use super::entry::{Entry, Format};
use super::layouts::{LAYOUTS, Layout};
use super::per_type::PerType;
use super::remarks::{Outcome, Place, Remarks};
use super::rows::Reading;
use super::table::cell::Spelling;
use super::table::{Column, Row, RowReader, Stop, squashed};
use super::{Fault, limits};

const KEYS_OF_AN_API_RESPONSE: [&str; 2] = ["data", "next_token"];
const KEYS_OF_2022: [&str; 3] = ["activity", "readiness", "restful_periods"];

/// A title above a table may also begin with a bracket.
pub(super) fn begins_like_json(start: &str) -> bool {
    let mut marks = start.chars().filter(|each| !each.is_whitespace());
    matches!(
        (marks.next(), marks.next()),
        (Some('{'), None | Some('"' | '}')) | (Some('['), Some('{' | ']'))
    )
}

pub(super) fn read<E: From<Fault>>(
    input: impl Read,
    today: Date,
    take: &mut dyn FnMut(Entry) -> Result<(), E>,
) -> Result<Reading, E> {
    let allowance = Cell::new(limits::ROW_BYTES);
    let mut download = Download {
        today,
        take,
        allowance: &allowance,
        reading: Reading {
            contents: Vec::new(),
            remarks: Remarks::default(),
        },
        other_keys: Vec::new(),
        records: 0,
        has_rows: false,
        stop: None,
    };
    let mut json =
        serde_json::Deserializer::from_reader(io::BufReader::new(Allowed(input, &allowance)));
    let outcome = json
        .deserialize_any(&mut download)
        .and_then(|()| json.end());
    let Download {
        mut reading,
        other_keys,
        records,
        has_rows,
        stop,
        ..
    } = download;
    match (stop, outcome) {
        (Some(stop), _) => return Err(stop),
        (None, Ok(())) => {}
        (None, Err(_)) if allowance.get() == 0 => {
            return Err(Fault::Limit(format!(
                "it has a record of over {} MiB",
                limits::ROW_BYTES >> 20
            ))
            .into());
        }
        (None, Err(error)) if error.is_io() => {
            return Err(Fault::from(io::Error::from(error)).into());
        }
        (None, Err(error)) if error.is_eof() && has_rows => {
            reading.remarks.break_off(Place::Record(records + 1))
        }
        (None, Err(error)) => {
            let place = format!("line {}, column {}", error.line(), error.column());
            let cause = if error.is_eof() {
                "it is cut short at"
            } else {
                "it is not as Oura writes it at"
            };
            return Err(Fault::BrokenJson(format!("{cause} {place}")).into());
        }
    }
    let other_keys = some_of(other_keys.iter().map(|key| quoted(key)), 4);
    if reading.contents.is_empty() {
        let keys = if other_keys.is_empty() {
            "no key".to_owned()
        } else {
            other_keys
        };
        return Err(
            Fault::NotAnExport(format!("it is JSON with {keys}, and no list of Oura's")).into(),
        );
    } else if let (Some(first), false) = (reading.remarks.first_skipped(), has_rows) {
        return Err(Fault::NoRows(first.to_owned()).into());
    } else if !other_keys.is_empty() {
        reading
            .remarks
            .general
            .push(format!("No tool has a use for {other_keys}."));
    }
    Ok(reading)
}

/// Reads no more than its allowance, which each document renews. Without it, one document could
/// fill the memory.
struct Allowed<'a, R>(R, &'a Cell<usize>);

impl<R: Read> Read for Allowed<'_, R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.0.read(buffer)?;
        self.1.set(self.1.get().saturating_sub(count));
        if self.1.get() == 0 {
            Err(io::ErrorKind::FileTooLarge.into())
        } else {
            Ok(count)
        }
    }
}

struct Download<'a, E> {
    today: Date,
    take: &'a mut dyn FnMut(Entry) -> Result<(), E>,
    allowance: &'a Cell<usize>,
    reading: Reading,
    other_keys: Vec<String>,
    records: u64,
    has_rows: bool,
    /// Why the reading was ended. Serde's own errors can carry only a text.
    stop: Option<E>,
}

impl<E: From<Fault>> Download<'_, E> {
    fn stop<D: de::Error>(&mut self, cause: impl Into<E>) -> D {
        self.stop = Some(cause.into());
        D::custom("stopped")
    }

    fn add(&mut self, list: &mut List, document: Map<String, Value>) -> Result<(), E> {
        self.records += 1;
        let (place, remarks) = (Place::Record(self.records), &mut self.reading.remarks);
        let mut cells = cells(document, list.reader.shape.all_columns());
        let mut row = Row::default();
        let read = list.reader.shape.all_columns().try_for_each(|column| {
            let Some((_, cell)) = column.names().find_map(|name| cells.remove(&name)) else {
                return Ok(());
            };
            list.reader
                .add_field(&mut row, column, [cell.as_str()].into_iter(), place)
        });
        match read.and_then(|()| list.reader.date(&row)) {
            Ok(dated) if let Some(flaw) = row.fatal_flaw() => {
                dated
                    .day
                    .into_iter()
                    .for_each(|day| remarks.losses.lose_row_of(day));
                remarks.add(place, flaw, Outcome::RowSkipped);
            }
            Ok(dated) => {
                self.has_rows = true;
                dated
                    .day
                    .into_iter()
                    .for_each(|day| remarks.losses.note_readable_row(day));
                for (key, _) in cells.into_values() {
                    if remarks.unread_columns.len() < limits::COLUMNS
                        && !remarks.unread_columns.contains(&key)
                    {
                        remarks.unread_columns.push(key);
                    }
                }
                let mut entries = Vec::new();
                list.format.add_entries(dated, &mut row, &mut entries);
                row.flaws
                    .iter()
                    .for_each(|(flaw, outcome)| remarks.add(place, flaw, *outcome));
                entries.into_iter().try_for_each(&mut *self.take)?;
            }
            Err(Stop::Row(flaw)) => {
                remarks.losses.lose_undated_rows();
                remarks.add(place, &flaw, Outcome::RowSkipped);
            }
            Err(Stop::File(fault)) => return Err(fault.into()),
        }
        Ok(())
    }
}

/// Each value as the text of a cell, with its key, by the squashed key. An object that is no column
/// is spread out, as in the CSV of the same download.
fn cells(
    document: Map<String, Value>,
    columns: impl Iterator<Item = &'static Column> + Clone,
) -> BTreeMap<String, (String, String)> {
    let mut cells = BTreeMap::new();
    let mut add = |key: String, value: Value| {
        let text = match value {
            Value::Null => String::new(),
            Value::String(text) => text,
            other => other.to_string(),
        };
        cells.insert(squashed(&key), (key, text));
    };
    for (key, value) in document {
        match value {
            Value::Object(inner)
                if !columns
                    .clone()
                    .any(|column| column.is_named(&squashed(&key))) =>
            {
                inner
                    .into_iter()
                    .for_each(|(name, value)| add(format!("{key}_{name}"), value));
            }
            value => add(key, value),
        }
    }
    cells
}

impl<'de, E: From<Fault>> Visitor<'de> for &mut Download<'_, E> {
    type Value = ();

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("an object")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, _: A) -> Result<(), A::Error> {
        Err(self.stop(Fault::NotAnExport(
            "it is a JSON list, which does not say what it holds".to_owned(),
        )))
    }

    fn visit_map<A: MapAccess<'de>>(self, mut keys: A) -> Result<(), A::Error> {
        while let Some(key) = keys.next_key::<String>()? {
            let name = squashed(&key);
            let is_meant = |layout: &&Layout| layout.names().any(|own| own == name);
            let layouts: Vec<&'static Layout> = LAYOUTS.iter().filter(is_meant).collect();
            if KEYS_OF_AN_API_RESPONSE.contains(&key.as_str()) {
                return Err(self.stop(Fault::ApiResponse));
            } else if KEYS_OF_2022.contains(&key.as_str()) {
                return Err(self.stop(Fault::JsonExport));
            } else if layouts.is_empty() {
                // What is ignored takes no memory.
                self.allowance.set(usize::MAX);
                keys.next_value::<IgnoredAny>()?;
                self.allowance.set(limits::ROW_BYTES);
                if self.other_keys.len() < limits::COLUMNS {
                    self.other_keys.push(key.chars().take(100).collect());
                }
            } else {
                keys.next_value_seed(Documents {
                    download: &mut *self,
                    layouts,
                })?;
            }
        }
        Ok(())
    }
}

/// How the documents under one key are read.
struct List {
    reader: RowReader,
    format: PerType,
}

/// The list under one key. Tags have two `layouts`, and the first document shows which it is in.
struct Documents<'a, 'b, E> {
    download: &'a mut Download<'b, E>,
    layouts: Vec<&'static Layout>,
}

impl<'de, E: From<Fault>> DeserializeSeed<'de> for Documents<'_, '_, E> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<(), D::Error> {
        deserializer.deserialize_any(self)
    }
}

impl<'de, E: From<Fault>> Visitor<'de> for Documents<'_, '_, E> {
    type Value = ();

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("a list of documents")
    }

    /// Scripts save several responses in one file, each under its route.
    fn visit_map<A: MapAccess<'de>>(self, mut keys: A) -> Result<(), A::Error> {
        match keys.next_key::<String>()? {
            Some(key) if KEYS_OF_AN_API_RESPONSE.contains(&key.as_str()) => {
                Err(self.download.stop(Fault::ApiResponse))
            }
            _ => Err(de::Error::invalid_type(de::Unexpected::Map, &self)),
        }
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut documents: A) -> Result<(), A::Error> {
        let Self { download, layouts } = self;
        let mut next: Option<Map<String, Value>> = documents.next_element()?;
        let has = |key: &str| next.as_ref().is_some_and(|first| first.contains_key(key));
        if has("summary_date") && !has("day") {
            return Err(download.stop(Fault::JsonExport));
        }
        let layout = layouts
            .iter()
            .find(|layout| has(layout.shape().key))
            .unwrap_or(&layouts[0]);
        let shape = layout.shape();
        let reader = RowReader {
            shape,
            spelling: Spelling::of_json(shape.possible_days(download.today)),
        };
        let mut list = List {
            reader,
            format: PerType::of_json(layout),
        };
        download.reading.contents.push(Content::Route(layout));
        while let Some(document) = next {
            download.allowance.set(limits::ROW_BYTES);
            download
                .add(&mut list, document)
                .map_err(|cause| download.stop(cause))?;
            next = documents.next_element()?;
        }
        download
            .reading
            .remarks
            .general
            .extend(list.format.remarks());
        Ok(())
    }
}
