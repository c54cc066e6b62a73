//! The rows of each table but `heart_rate`. A column that the query cannot see stays null, which costs neither time nor memory.

use jiff::Timestamp;
use jiff::civil::{Date, DateTime};
use jiff::fmt::temporal::DateTimePrinter;
use jiff::tz::Offset;
use oura_analysis::{Bucket, Days, Metric, Moment, SleepDay, tag_name};
use oura_api::{Document, Error};
use rusqlite::types::Value as Cell;
use serde_json::Value;

use super::tables::{DAYS, Origin, Table};

pub type Row = Vec<Cell>;

/// As SQLite's own functions write it, so that their results compare with it. With an offset they would all answer in UTC.
pub fn time_text(time: DateTime) -> String {
    let mut text = String::with_capacity(19);
    // Writing to memory cannot fail.
    let _ = DateTimePrinter::new().separator(b' ').precision(Some(0)).print_datetime(&time, &mut text);
    text
}

fn clock(time: DateTime) -> Cell {
    time_text(time).into()
}

fn utc(instant: Timestamp) -> Cell {
    clock(Offset::UTC.to_datetime(instant))
}

/// Any but `metrics` stay null.
pub fn of_days(range: Days, metrics: &[&Metric], value: impl Fn(&Metric, Date) -> Option<f64>) -> Vec<Row> {
    let is_read = |origin: &Origin| !matches!(origin, Origin::Metric(metric) if !metrics.contains(metric));
    let origins: Vec<(Origin, bool)> = DAYS.columns().map(|column| (column.origin, is_read(&column.origin))).collect();
    let cell = |origin: &(Origin, bool), day: Date| match origin {
        (_, false) => Cell::Null,
        (Origin::Metric(metric), _) => value(metric, day).into(),
        _ => day.to_string().into(),
    };
    range.iter().map(|day| origins.iter().map(|origin| cell(origin, day)).collect()).collect()
}

pub fn of_buckets(table: &Table, buckets: &[Bucket]) -> Vec<Row> {
    let cell = |origin, bucket: &Bucket| match origin {
        Origin::Bucket(figure) => figure(bucket),
        _ => bucket.offset.to_datetime(bucket.start).date().to_string().into(),
    };
    buckets.iter().map(|bucket| table.columns().map(|column| cell(column.origin, bucket)).collect()).collect()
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
        Origin::FieldOf(metric) => metric.field().and_then(|(_, field)| metric.value_of(number(field)?)).into(),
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
        Origin::Metric(_) | Origin::Bucket(_) | Origin::Sample => Cell::Null,
    }
}
