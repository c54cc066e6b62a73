//! The rows of each table but `heart_rate`. A column that the query cannot see stays null, which costs neither time nor memory.

use jiff::Timestamp;
use jiff::civil::{Date, DateTime};
use jiff::fmt::temporal::DateTimePrinter;
use jiff::tz::{Offset, TimeZone};
use oura_analysis::{Bucket, Days, IrregularDay, Metric, Moment, Night, SleepAccount, SleepDay, Stretch, tag_name};
use oura_api::{Document, Error};
use rusqlite::types::Value as Cell;
use serde_json::Value;

use super::tables::{DAYS, Origin, Table};
use crate::journal::{Column, as_written};
use crate::text::sanitise::visible;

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

/// In the order of the columns of `night_samples`.
pub fn of_night(day: Date, night: &Night, home: &TimeZone) -> Vec<Row> {
    fn at<T: Copy>(stretches: &[Stretch<T>], second: f64) -> Option<T> {
        let stretch = stretches.get(stretches.partition_point(|stretch| stretch.to <= second))?;
        (stretch.from <= second).then_some(stretch.value)
    }
    let (zone, day) = (night.zone(home), day.to_string());
    let mut rows = Vec::new();
    for minute in (0..(night.seconds() / 60.0).ceil() as i64).step_by(5) {
        let start = 60.0 * minute as f64;
        let middle = start.midpoint(night.seconds().min(start + 300.0));
        let (stage, bpm, hrv) = (at(&night.stages, middle), at(&night.pulse, middle), at(&night.hrv, middle));
        if stage.is_some() || bpm.is_some() || hrv.is_some() {
            let time = clock(zone.to_datetime(night.instant(start)));
            let stage = stage.map(|stage| stage.name().to_owned());
            rows.push(vec![day.clone().into(), time, minute.into(), stage.into(), bpm.into(), hrv.into()]);
        }
    }
    rows
}

/// In the order of the columns of `journal`.
pub fn of_column(column: &Column, range: Days) -> Vec<Row> {
    let row = |(day, value): (Date, f64)| {
        vec![day.to_string().into(), column.read.name.clone().into(), as_written(column.metric, value).into()]
    };
    column.values.points(range).map(row).collect()
}

/// `documents` are oldest first, and hold whole days. Their `irregular_days` are added to that list.
pub fn of_documents(
    table: &Table,
    documents: &[Document],
    irregular_days: &mut Vec<IrregularDay>,
) -> Result<Vec<Row>, Error> {
    let has_main = table.columns().any(|column| matches!(column.origin, Origin::IsMain));
    let mut rows = Vec::new();
    for day in documents.chunk_by(|a, b| a.day() == b.day()) {
        let periods = SleepDay(day.iter().filter(|_| has_main).map(Document::view).collect::<Result<_, _>>()?);
        let (main, account) = (periods.main(), SleepAccount::new(&periods));
        irregular_days.extend(account.irregularities().map(|kind| (kind, day[0].day())));
        for (index, document) in day.iter().enumerate() {
            let fields: Value = document.view()?;
            let share = account.shares.get(index).copied().unwrap_or_default();
            let role = SleepRole { is_main: main == Some(index), in_night: account.night.contains(&index), share };
            rows.push(table.columns().map(|column| cell(column.origin, &fields, document.day(), role)).collect());
        }
    }
    Ok(rows)
}

/// What a sleep period is to its day.
#[derive(Clone, Copy)]
struct SleepRole {
    is_main: bool,
    in_night: bool,
    share: f64,
}

fn cell(origin: Origin, fields: &Value, day: Date, role: SleepRole) -> Cell {
    let (number, text) = (|field: &str| fields[field].as_f64(), |field: &str| fields[field].as_str());
    let moment = |field| Moment::try_from(text(field)?.to_owned()).ok();
    match origin {
        Origin::Day => day.to_string().into(),
        Origin::Field(field) => text(field).map_or(number(field).into(), |text| visible(text).into()),
        Origin::FieldOf(metric) => metric.field().and_then(|(_, field)| metric.value_of(number(field)?)).into(),
        Origin::Minutes(field) => number(field).map(|seconds| seconds / 60.0).into(),
        Origin::Local(field) => moment(field).map_or(Cell::Null, |at| clock(at.offset.to_datetime(at.instant))),
        Origin::Utc(field) => moment(field).map_or(Cell::Null, |at| utc(at.instant)),
        Origin::Between(start, end) => {
            let length = moment(start).zip(moment(end)).map(|(start, end)| end.instant.duration_since(start.instant));
            length.map(|length| length.as_secs_f64() / 60.0).into()
        }
        Origin::IsMain => role.is_main.into(),
        Origin::InNight => role.in_night.into(),
        Origin::CountedSleep => number("total_sleep_duration").map(|seconds| role.share * seconds / 60.0).into(),
        Origin::TagName => tag_name(text("tag_type_code"), text("custom_name"), text("comment")).map(visible).into(),
        Origin::Metric(_) | Origin::Bucket(_) | Origin::Sample => Cell::Null,
    }
}
