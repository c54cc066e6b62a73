//! Files that hold one collection each: the Membership Hub's, and the older downloads. A row
//! becomes the API's document.

use jiff::Timestamp;
use jiff::civil::Date;
use oura_core::collection::{ENHANCED_TAG, HEART_RATE, SLEEP, WORKOUT};
use oura_core::phrases::counted;
use oura_core::{Dating, shift};
use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use super::entry::{Entry, Format};
use super::layouts::{Form, Layout};
use super::names::TableName;
use super::table::cell::on_day;
use super::table::{Dated, Fields, Header, Row};

/// The statuses of the bedtime advice of 2023, and the API's words for them.
const BEDTIME_STATUSES: [(&str, &str); 3] = [
    ("not_enough_data", "not_enough_nights"),
    ("low_sleep_scores", "bad_sleep_quality"),
    ("ideal_bedtime_available", "optimal_found"),
];

pub(super) struct PerType {
    layout: &'static Layout,
    /// Whether it is one of the downloads of 2023 and 2024, which have no ids.
    makes_ids: bool,
    has_flattened_columns: bool,
    /// What follows from the columns that it lacks.
    warnings: Vec<String>,
    bad_samples: usize,
}

impl PerType {
    pub fn of_table(layout: &'static Layout, header: &Header, name: &TableName) -> Self {
        let has_flattened_columns = header
            .picks
            .iter()
            .any(|(column, _)| column.field.contains('.'));
        let needed = [
            (
                &SLEEP,
                "type",
                "a sleep counts as neither a night nor a nap",
            ),
            (&WORKOUT, "start_datetime", "a workout's length is unknown"),
            (&WORKOUT, "end_datetime", "a workout's length is unknown"),
            (
                &ENHANCED_TAG,
                "tag_type_code",
                "a tag is known only by its own name or comment",
            ),
        ];
        let lacking = needed.into_iter().filter(|(collection, field, _)| {
            *collection == layout.collection && layout.form == Form::Document && !header.has(field)
        });
        let warn = |(_, field, result)| {
            format!("There is no `{field}` here. Unless the history has it, {result}.")
        };
        Self {
            makes_ids: name.is_download || has_flattened_columns,
            has_flattened_columns,
            warnings: lacking.map(warn).collect(),
            ..Self::of_json(layout)
        }
    }

    pub fn of_json(layout: &'static Layout) -> Self {
        Self {
            layout,
            makes_ids: true,
            has_flattened_columns: true,
            warnings: Vec::new(),
            bad_samples: 0,
        }
    }
}

impl Format for PerType {
    fn add_entries(
        &mut self,
        Dated { day, instant }: Dated,
        row: &mut Row,
        entries: &mut Vec<Entry>,
    ) {
        let (collection, is_flawed) = (self.layout.collection, !row.flaws.is_empty());
        let mut fields = std::mem::take(&mut row.fields);
        if std::ptr::eq(collection, &HEART_RATE) {
            if text(&fields, "quality") == Some("bad") {
                self.bad_samples += 1;
                return;
            }
        } else if self.has_flattened_columns {
            fields = nested(fields);
        }
        let mut add = |mut fields: Fields| {
            if let (Some(day), Dating::Span { .. }) = (day, collection.dating) {
                complete_times(&mut fields, day);
            }
            if let (Some(day), None, true) = (day, instant, self.makes_ids) {
                add_id(&mut fields, collection.route, day);
            }
            entries.push(Entry {
                collection,
                day,
                instant,
                fields,
                is_flawed,
            });
        };
        match self.layout.form {
            Form::Document => add(fields),
            Form::LegacyTags => enhanced_tags(&fields).into_iter().for_each(add),
            Form::Bedtime => add(with_api_status(fields)),
        }
    }

    fn remarks(&self) -> Vec<String> {
        let mut remarks = self.warnings.clone();
        if self.bad_samples > 0 {
            remarks.push(format!(
                "Left out: {} that Oura marks as of bad quality.",
                counted(self.bad_samples, "sample")
            ));
        }
        remarks
    }
}

fn field<'a>(fields: &'a Fields, name: &str) -> Option<&'a Value> {
    fields
        .iter()
        .find(|(own, _)| *own == name)
        .map(|(_, value)| value)
}

fn text<'a>(fields: &'a Fields, name: &str) -> Option<&'a str> {
    field(fields, name)?.as_str()
}

fn set(fields: &mut Fields, name: &'static str, value: Value) {
    match fields.iter_mut().find(|(own, _)| *own == name) {
        Some((_, old)) => *old = value,
        None => fields.push((name, value)),
    }
}

/// Gathers fields such as `contributors.timing` into their objects, and gives a series its interval
/// and its start.
fn nested(fields: Fields) -> Fields {
    let (flattened, mut fields): (Fields, Fields) =
        fields.into_iter().partition(|(path, _)| path.contains('.'));
    let mut objects: Fields = Vec::new();
    for (path, value) in flattened {
        let Some((name, inner)) = path.split_once('.') else {
            continue;
        };
        if field(&objects, name).is_none() {
            objects.push((name, Value::Null));
        }
        if let Some((_, object)) = objects.iter_mut().find(|(own, _)| *own == name) {
            *inner
                .split('.')
                .fold(object, |object, key| &mut object[key]) = value;
        }
    }
    for (name, mut object) in objects {
        if name != "contributors" && !has_a_value(&object) {
            object = Value::Null;
        } else if let Some(items) = object.get_mut("items").map(Value::take) {
            // An activity day begins at 04:00, but these files do not say in which time zone.
            let (interval, start) = if name == "met" {
                (60.0, "timestamp")
            } else {
                (300.0, "bedtime_start")
            };
            object = json!({"interval": interval, "items": items});
            if let Some(start) = field(&fields, start) {
                object["timestamp"] = start.clone();
            }
        }
        if field(&fields, name).is_none_or(Value::is_null) {
            set(&mut fields, name, object);
        }
    }
    fields
}

fn has_a_value(value: &Value) -> bool {
    match value {
        Value::Object(fields) => fields.values().any(has_a_value),
        other => !other.is_null(),
    }
}

/// Puts a start or an end that is only a time of day on its day.
fn complete_times(fields: &mut Fields, start_day: Date) {
    if let Some(start) = text(fields, "start_time").and_then(|time| on_day(time, start_day)) {
        set(fields, "start_time", start.into());
    }
    let instant = |moment: Option<&str>| moment?.parse::<Timestamp>().ok();
    let end_on = |day| on_day(text(fields, "end_time")?, day);
    let end = match text(fields, "end_day").and_then(|day| day.parse().ok()) {
        Some(end_day) => end_on(end_day),
        None if instant(end_on(start_day).as_deref()) < instant(text(fields, "start_time")) => {
            end_on(shift(start_day, 1))
        }
        None => end_on(start_day),
    };
    if let Some(end) = end {
        set(fields, "end_time", end.into());
    }
}

/// The id follows from the values, so that it is the same at each import.
fn add_id(fields: &mut Fields, route: &str, day: Date) {
    if text(fields, "id").is_some() {
        return;
    }
    fields.retain(|(name, _)| *name != "id");
    let digest = Sha256::digest(serde_json::to_vec(fields).unwrap_or_default());
    let mark: String = digest
        .iter()
        .take(4)
        .map(|byte| format!("{byte:02x}"))
        .collect();
    fields.insert(0, ("id", format!("export-{route}-{day}-{mark}").into()));
}

/// One for each code of a legacy row, or one for its text alone.
fn enhanced_tags(row: &Fields) -> Vec<Fields> {
    let mut codes = field(row, "tags")
        .and_then(Value::as_array)
        .cloned()
        .unwrap_or_default();
    if codes.is_empty() {
        codes.push(Value::Null);
    }
    let count = codes.len();
    let tag = |(code, number): (Value, usize)| {
        let id = text(row, "id").map(|id| {
            if count == 1 {
                id.to_owned()
            } else {
                format!("{id}-{number}")
            }
        });
        let renamed = [
            ("start_time", "timestamp"),
            ("start_day", "day"),
            ("comment", "text"),
        ];
        let mut tag: Fields = vec![("id", id.into()), ("tag_type_code", code)];
        tag.extend(
            renamed
                .into_iter()
                .filter_map(|(name, old_name)| Some((name, field(row, old_name)?.clone()))),
        );
        tag
    };
    codes.into_iter().zip(1..).map(tag).collect()
}

fn with_api_status(mut fields: Fields) -> Fields {
    if let Some((_, status)) = BEDTIME_STATUSES
        .iter()
        .find(|(old, _)| text(&fields, "status") == Some(old))
    {
        set(&mut fields, "status", (*status).into());
    }
    fields
}
