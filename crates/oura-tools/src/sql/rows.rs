//! The rows of each table but `heart_rate`. A column that the query cannot see stays null, which
//! costs neither time nor memory.

use jiff::Timestamp;
use jiff::civil::{Date, DateTime};
use jiff::fmt::temporal::DateTimePrinter;
use jiff::tz::{Offset, TimeZone};
use oura_analysis::{
    Bucket, Irregularity, Metric, Night, SleepAccount, Stretch, WorkoutAccount, tag_name,
};
use oura_api::Error;
use oura_core::collection::{SLEEP, WORKOUT};
use oura_core::sanitise::visible;
use oura_core::{Days, Document, Moment};
use oura_source::journal::{Column, as_written};
use rusqlite::types::Value as Cell;
use serde_json::Value;

use super::tables::{DAYS, Origin, Table};
use crate::data::sleep_day;

pub type Row = Vec<Cell>;

/// As SQLite's own functions write it, so that their results compare with it. With an offset they
/// would all answer in UTC.
pub fn time_text(time: DateTime) -> String {
    let mut text = String::with_capacity(19);
    // Writing to memory cannot fail.
    let _ = DateTimePrinter::new()
        .separator(b' ')
        .precision(Some(0))
        .print_datetime(&time, &mut text);
    text
}

fn clock(time: DateTime) -> Cell {
    time_text(time).into()
}

fn utc(instant: Timestamp) -> Cell {
    clock(Offset::UTC.to_datetime(instant))
}

/// Any but `metrics` stay null.
pub fn of_days(
    range: Days,
    metrics: &[&Metric],
    value: impl Fn(&Metric, Date) -> Option<f64>,
) -> Vec<Row> {
    let is_read =
        |origin: &Origin| !matches!(origin, Origin::Metric(metric) if !metrics.contains(metric));
    let origins: Vec<(Origin, bool)> = DAYS
        .columns()
        .map(|column| (column.origin, is_read(&column.origin)))
        .collect();
    let cell = |origin: &(Origin, bool), day: Date| match origin {
        (_, false) => Cell::Null,
        (Origin::Metric(metric), _) => value(metric, day).into(),
        _ => day.to_string().into(),
    };
    range
        .iter()
        .map(|day| origins.iter().map(|origin| cell(origin, day)).collect())
        .collect()
}

pub fn of_buckets(table: &Table, buckets: &[Bucket]) -> Vec<Row> {
    let cell = |origin, bucket: &Bucket| match origin {
        Origin::Bucket(figure) => figure(bucket),
        _ => bucket
            .offset
            .to_datetime(bucket.start)
            .date()
            .to_string()
            .into(),
    };
    buckets
        .iter()
        .map(|bucket| {
            table
                .columns()
                .map(|column| cell(column.origin, bucket))
                .collect()
        })
        .collect()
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
        let (stage, bpm, hrv) = (
            at(&night.stages, middle),
            at(&night.pulse, middle),
            at(&night.hrv, middle),
        );
        if stage.is_some() || bpm.is_some() || hrv.is_some() {
            let time = clock(zone.to_datetime(night.instant(start)));
            let stage = stage.map(|stage| stage.name().to_owned());
            rows.push(vec![
                day.clone().into(),
                time,
                minute.into(),
                stage.into(),
                bpm.into(),
                hrv.into(),
            ]);
        }
    }
    rows
}

/// In the order of the columns of `journal`.
pub fn of_column(column: &Column, range: Days) -> Vec<Row> {
    let row = |(day, value): (Date, f64)| {
        vec![
            day.to_string().into(),
            column.read.name.clone().into(),
            as_written(column.metric, value).into(),
        ]
    };
    column.values.points(range).map(row).collect()
}

/// Where a table's rows are not simply one for each thing that happened.
#[derive(Default)]
pub struct Irregularities {
    pub of_sleep: Vec<Irregularity>,
    pub has_repeated_workouts: bool,
}

/// `documents` are oldest first, and hold whole days. Those outside `range` only bear on the
/// others.
pub fn of_documents(
    table: &Table,
    documents: &[Document],
    range: Days,
    zone: &TimeZone,
    irregularities: &mut Irregularities,
) -> Result<Vec<Row>, Error> {
    let mut workouts = if table.collection == Some(&WORKOUT) {
        accounts_of(documents)?
    } else {
        Vec::new()
    }
    .into_iter();
    let mut rows = Vec::new();
    for of_day in documents.chunk_by(|a, b| a.day() == b.day()) {
        let day = of_day[0].day();
        let each: Vec<Value> = of_day
            .iter()
            .map(Document::view)
            .collect::<Result<_, _>>()?;
        let mut roles = vec![Role::default(); each.len()];
        if table.collection == Some(&SLEEP) {
            if !range.contains(day) {
                continue;
            }
            let account = SleepAccount::new(&sleep_day(documents, day)?);
            irregularities.of_sleep.extend(account.irregularities());
            for (place, role) in roles.iter_mut().enumerate() {
                role.is_main = account.main == Some(place);
                role.in_night = account.night.contains(&place);
                role.share = account.shares[place];
            }
        } else if table.collection == Some(&WORKOUT) {
            roles
                .iter_mut()
                .for_each(|role| role.workout = workouts.next());
            if !range.contains(day) {
                continue;
            }
            irregularities.has_repeated_workouts |= roles
                .iter()
                .flat_map(|role| role.workout)
                .any(|own| own.is_repeat);
        }
        for (fields, role) in each
            .iter()
            .zip(roles)
            .filter(|(_, role)| role.workout.is_none_or(|own| !own.is_repeat))
        {
            rows.push(
                table
                    .columns()
                    .map(|column| cell(column.origin, fields, day, role, zone))
                    .collect(),
            );
        }
    }
    Ok(rows)
}

fn accounts_of(workouts: &[Document]) -> Result<Vec<WorkoutAccount>, Error> {
    let mut times = Vec::new();
    for workout in workouts {
        let fields: Value = workout.view()?;
        times.push(moment(&fields, "start_datetime").zip(moment(&fields, "end_datetime")));
    }
    Ok(WorkoutAccount::of_times(&times))
}

/// What a sleep period or a workout is to its day.
#[derive(Clone, Copy, Default)]
struct Role {
    is_main: bool,
    in_night: bool,
    share: f64,
    workout: Option<WorkoutAccount>,
}

fn moment(fields: &Value, field: &str) -> Option<Moment> {
    Moment::try_from(fields[field].as_str()?.to_owned()).ok()
}

fn cell(origin: Origin, fields: &Value, day: Date, role: Role, zone: &TimeZone) -> Cell {
    let (number, text) = (
        |field: &str| fields[field].as_f64(),
        |field: &str| fields[field].as_str(),
    );
    let moment = |field| moment(fields, field);
    match origin {
        Origin::Day => day.to_string().into(),
        Origin::Field(field) => {
            text(field).map_or(number(field).into(), |text| visible(text).into())
        }
        Origin::FieldOf(metric) => metric
            .field()
            .and_then(|(_, field)| metric.value_of(number(field)?))
            .into(),
        Origin::Minutes(field) => number(field).map(|seconds| seconds / 60.0).into(),
        Origin::Local(field) => {
            moment(field).map_or(Cell::Null, |at| clock(at.offset.to_datetime(at.instant)))
        }
        Origin::Utc(field) => moment(field).map_or(Cell::Null, |at| utc(at.instant)),
        Origin::Between(start, end) => {
            let length = moment(start)
                .zip(moment(end))
                .map(|(start, end)| end.instant.duration_since(start.instant));
            length.map(|length| length.as_secs_f64() / 60.0).into()
        }
        Origin::IsMain => role.is_main.into(),
        Origin::InNight => role.in_night.into(),
        Origin::CountedSleep => number("total_sleep_duration")
            .map(|seconds| role.share * seconds / 60.0)
            .into(),
        Origin::CountedWorkout => role.workout.and_then(|account| account.minutes).into(),
        Origin::TagTime(field) => moment(field).map_or(Cell::Null, |at| {
            let midnight = at.midnight_of(Some(zone.to_offset(at.instant)));
            clock(midnight.map_or(at.offset.to_datetime(at.instant), DateTime::from))
        }),
        Origin::TagName => tag_name(text("tag_type_code"), text("custom_name"), text("comment"))
            .map(visible)
            .into(),
        Origin::Metric(_) | Origin::Bucket(_) | Origin::Sample => Cell::Null,
    }
}
