//! The rows of each table. A column that the query cannot see stays null, which costs neither time nor memory.

use jiff::Timestamp;
use jiff::civil::{Date, DateTime};
use jiff::tz::{Offset, TimeZone};
use oura_analysis::{Beat, Days, Metric, Moment, SleepDay, measured_pulse, tag_name};
use oura_api::{Document, Error};
use rusqlite::types::Value as Cell;
use serde_json::Value;

use super::tables::{DAYS, HEART_RATE, Origin};
use super::{Needs, Table};

pub type Row = Vec<Cell>;

/// As SQLite's own functions write it, so that their results compare with it. With an offset they would all answer in UTC.
fn clock(time: DateTime) -> Cell {
    format!("{} {:.0}", time.date(), time.time()).into()
}

fn utc(instant: Timestamp) -> Cell {
    clock(Offset::UTC.to_datetime(instant))
}

pub fn of_days(range: Days, value: impl Fn(&Metric, Date) -> Option<f64>) -> Vec<Row> {
    let cell = |origin, day: Date| match origin {
        Origin::Metric(metric) => value(metric, day).into(),
        _ => day.to_string().into(),
    };
    range.iter().map(|day| DAYS.columns().map(|column| cell(column.origin, day)).collect()).collect()
}

pub fn of_beats(beats: Vec<Beat>, zone: TimeZone, needs: &Needs) -> impl Iterator<Item = Row> + use<> {
    let origins: Vec<Option<Origin>> =
        HEART_RATE.columns().map(|column| needs.reads(&HEART_RATE, column.name).then_some(column.origin)).collect();
    beats.into_iter().map(move |Beat { instant, bpm, mut source }| {
        let cell = |origin: &Option<Origin>| match origin {
            None => Cell::Null,
            Some(Origin::Day) => zone.to_datetime(instant).date().to_string().into(),
            Some(Origin::Local(_)) => clock(zone.to_datetime(instant)),
            Some(Origin::Utc(_)) => utc(instant),
            Some(Origin::Pulse(_)) => bpm.into(),
            Some(_) => std::mem::take(&mut source).into(),
        };
        origins.iter().map(cell).collect()
    })
}

/// `documents` are oldest first, and hold whole days.
pub fn of_documents(table: &Table, documents: &[Document]) -> Result<Vec<Row>, Error> {
    let has_main = table.columns().any(|column| matches!(column.origin, Origin::IsMain));
    let mut rows = Vec::new();
    for day in documents.chunk_by(|a, b| a.day() == b.day()) {
        let main = SleepDay(day.iter().filter(|_| has_main).map(Document::view).collect::<Result<_, _>>()?).main();
        for (index, document) in day.iter().enumerate() {
            let fields: Value = document.view()?;
            rows.push(
                table
                    .columns()
                    .map(|column| cell(column.origin, &fields, document.day(), main == Some(index)))
                    .collect(),
            );
        }
    }
    Ok(rows)
}

fn cell(origin: Origin, fields: &Value, day: Date, is_main: bool) -> Cell {
    let (number, text) = (|field: &str| fields[field].as_f64(), |field: &str| fields[field].as_str());
    let moment = |field| Moment::try_from(text(field)?.to_owned()).ok();
    match origin {
        Origin::Day => day.to_string().into(),
        Origin::Field(field) => text(field).map_or(number(field).into(), |text| text.to_owned().into()),
        Origin::Positive(field) => number(field).filter(|value| *value > 0.0).into(),
        Origin::Pulse(field) => number(field).filter(|bpm| measured_pulse(*bpm)).into(),
        Origin::Minutes(field) => number(field).map(|seconds| seconds / 60.0).into(),
        Origin::Local(field) => moment(field).map_or(Cell::Null, |at| clock(at.offset.to_datetime(at.instant))),
        Origin::Utc(field) => moment(field).map_or(Cell::Null, |at| utc(at.instant)),
        Origin::Between(start, end) => {
            let length = moment(start).zip(moment(end)).map(|(start, end)| end.instant.duration_since(start.instant));
            length.map(|length| length.as_secs_f64() / 60.0).into()
        }
        Origin::IsMain => is_main.into(),
        Origin::TagName => {
            tag_name(text("tag_type_code"), text("custom_name"), text("comment")).map(str::to_owned).into()
        }
        Origin::Metric(_) => Cell::Null,
    }
}
