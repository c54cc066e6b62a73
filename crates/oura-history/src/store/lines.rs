//! How one day of one collection is stored: a line of JSON for each document.
//!
//! A row of a time series is an array that begins with its milliseconds into the UTC day:
//! `[ms, bpm, source]` for heart rate, of which there are millions, and `[ms, {fields}]` for the
//! battery.

use std::borrow::Cow;
use std::collections::BTreeMap;

use jiff::civil::Date;
use jiff::tz::Offset;
use jiff::{SignedDuration, Timestamp};
use oura_core::collection::HEART_RATE;
use oura_core::{Collection, Dating, Document, Position};
use serde::de::{MapAccess, Visitor};
use serde::{Deserialize, Deserializer};
use serde_json::value::RawValue;
use serde_json::{Map, Value, json};

use super::HistoryError;
use crate::formats::Entry;

/// Where rings are kept, which have no day.
pub(super) const UNDATED: Date = jiff::civil::date(1970, 1, 1);
const DAY_MILLISECONDS: i64 = 86_400_000;
/// The shortest real day has 23 hours.
const WHOLE_DAY_SECONDS: f64 = 22.5 * 3600.0;

pub(super) fn damaged(error: impl ToString) -> HistoryError {
    HistoryError::Damaged(error.to_string())
}

pub(super) fn write(
    Entry {
        collection,
        instant,
        fields,
        ..
    }: Entry,
    line: &mut Vec<u8>,
) {
    let milliseconds = instant.map(|instant| instant.as_millisecond().rem_euclid(DAY_MILLISECONDS));
    // Writing a value to memory cannot fail.
    let _ = if *collection == HEART_RATE {
        let field = |name| {
            fields
                .iter()
                .find(|(field, _)| *field == name)
                .map(|(_, value)| value)
        };
        serde_json::to_writer(&mut *line, &(milliseconds, field("bpm"), field("source")))
    } else {
        let fields: Value = fields
            .into_iter()
            .filter(|(field, _)| instant.is_none() || *field != "timestamp")
            .collect();
        serde_json::to_writer(
            &mut *line,
            &if instant.is_some() {
                json!([milliseconds, fields])
            } else {
                fields
            },
        )
    };
    line.push(b'\n');
}

pub(super) fn milliseconds(line: &str) -> i64 {
    line.get(1..)
        .and_then(|rest| rest.split(',').next()?.parse().ok())
        .unwrap_or_default()
}

#[derive(Deserialize)]
struct Identified<'a> {
    #[serde(borrow)]
    id: Option<Cow<'a, str>>,
}

pub(super) fn id(line: &str) -> Option<Cow<'_, str>> {
    serde_json::from_str::<Identified>(line).ok()?.id
}

/// In an order that does not depend on the file's, and with only the last of the documents that
/// share an id. Samples all stay, since a real timestamp can repeat.
pub(super) fn tidied(collection: &Collection, lines: &str) -> String {
    if collection.dating == Dating::Instant {
        let mut samples: Vec<&str> = lines.split_inclusive('\n').collect();
        samples.sort_by_cached_key(|line| milliseconds(line));
        return samples.concat();
    }
    let by_id = lines
        .split_inclusive('\n')
        .map(|line| (id(line).unwrap_or(line.into()), line));
    by_id.collect::<BTreeMap<_, _>>().into_values().collect()
}

/// The fields that are most of the bytes, and that no analysis reads.
pub(super) const BULKY: [&str; 8] = [
    "heart_rate",
    "hrv",
    "met",
    "heart_rate_variability",
    "motion_count",
    "movement_30_sec",
    "app_sleep_phase_5_min",
    "readiness",
];

/// Copies the fields that its function picks. It is most of the time that reading takes, so it
/// builds no map.
struct Projection<F>(F);

impl<'a, F: Fn(&str) -> bool> Visitor<'a> for Projection<F> {
    type Value = String;

    fn expecting(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.write_str("a document")
    }

    fn visit_map<M: MapAccess<'a>>(self, mut fields: M) -> Result<String, M::Error> {
        let mut json = String::from("{");
        // The names are our own, and need no escaping.
        while let Some((name, value)) = fields.next_entry::<&str, &RawValue>()? {
            if self.0(name) {
                json.extend([
                    if json.len() > 1 { ",\"" } else { "\"" },
                    name,
                    "\":",
                    value.get(),
                ]);
            }
        }
        Ok(json + "}")
    }
}

/// A document with only the fields that `keep` picks.
pub(super) fn projected(line: &str, keep: impl Fn(&str) -> bool) -> Result<String, HistoryError> {
    serde_json::Deserializer::from_str(line)
        .deserialize_map(Projection(keep))
        .map_err(damaged)
}

/// The documents of a day are stored by id, and wanted by time.
pub(super) fn oldest_first<'a>(
    collection: &'static Collection,
    day: Date,
    lines: &'a str,
) -> Result<Vec<&'a str>, HistoryError> {
    let lines: Vec<&str> = lines.lines().collect();
    if lines.len() < 2 {
        return Ok(lines);
    }
    let mut placed = Vec::new();
    for line in lines {
        let place = projected(line, |name| {
            ["id", "day"].contains(&name) || collection.moment == Some(name)
        })?;
        placed.push((document(collection, day, &place)?, line));
    }
    placed.sort_by(|(a, _), (b, _)| a.position().cmp(b.position()));
    Ok(placed.into_iter().map(|(_, line)| line).collect())
}

/// `lines` without their bulky fields; nothing if they have no series.
pub(super) fn brief(lines: &str) -> Result<Option<String>, HistoryError> {
    let shorten = |line| Ok(projected(line, |name| !BULKY.contains(&name))? + "\n");
    (lines.starts_with('{') && lines.contains("\"items\":"))
        .then(|| lines.lines().map(shorten).collect())
        .transpose()
}

/// Whether a `daily_activity` document shows that its day had not ended.
pub(super) fn is_part_of_a_day(line: &str) -> bool {
    let activity: Value = serde_json::from_str(line).unwrap_or_default();
    let times = [
        "sedentary",
        "resting",
        "low_activity",
        "medium_activity",
        "high_activity",
        "non_wear",
    ];
    let timed: Option<f64> = times
        .iter()
        .map(|kind| activity[format!("{kind}_time")].as_f64())
        .sum();
    let classed = activity["class_5_min"]
        .as_str()
        .map(|classes| classes.len() as f64 * 300.0);
    timed
        .or(classed)
        .is_some_and(|seconds| seconds < WHOLE_DAY_SECONDS)
}

fn instant(day: Date, milliseconds: u32) -> Result<Timestamp, HistoryError> {
    Position::of_day(day)
        .instant()
        .checked_add(SignedDuration::from_millis(milliseconds.into()))
        .map_err(damaged)
}

/// Milliseconds into the UTC day, the pulse and its source.
#[derive(Deserialize)]
pub(super) struct Sample<'a>(
    pub u32,
    pub Option<f64>,
    #[serde(borrow)] pub Option<Text<'a>>,
);

/// Serde borrows a `Cow` only where it stands directly in a struct.
#[derive(Deserialize)]
pub(super) struct Text<'a>(#[serde(borrow)] pub Cow<'a, str>);

/// Of a day of heart rate.
pub(super) fn samples(lines: &str) -> impl Iterator<Item = Result<Sample<'_>, HistoryError>> {
    serde_json::Deserializer::from_str(lines)
        .into_iter()
        .map(|sample| sample.map_err(damaged))
}

/// The line as the API would send it.
pub(super) fn document(
    collection: &'static Collection,
    day: Date,
    line: &str,
) -> Result<Document, HistoryError> {
    if collection.dating != Dating::Instant {
        return Document::new(
            collection,
            RawValue::from_string(line.to_owned()).map_err(damaged)?,
        )
        .map_err(damaged);
    }
    let (milliseconds, fields): (u32, Map<String, Value>) = if *collection == HEART_RATE {
        let (milliseconds, bpm, source) = serde_json::from_str(line).map_err(damaged)?;
        (
            milliseconds,
            [("bpm".to_owned(), bpm), ("source".to_owned(), source)]
                .into_iter()
                .collect(),
        )
    } else {
        serde_json::from_str(line).map_err(damaged)?
    };
    let instant = instant(day, milliseconds)?;
    let timestamp = instant.display_with_offset(Offset::UTC).to_string();
    let mut sample = json!({"timestamp": timestamp, "timestamp_unix": instant.as_millisecond()});
    fields
        .into_iter()
        .for_each(|(name, value)| sample[name] = value);
    Document::from_value(collection, &sample).map_err(damaged)
}
