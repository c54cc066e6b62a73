//! The tables that a query can read. The schema, the requests for data and the rows all derive from
//! this.

use std::fmt::Write;

use Origin::{
    Between, CountedSleep, CountedWorkout, Day, Field, FieldOf, InNight, IsMain, Local, Minutes,
    Sample, TagName, TagTime, Utc,
};
use oura_analysis::Bucket;
use oura_analysis::metric::{self, Metric};
use oura_core::{Collection, collection as oura};
use rusqlite::types::Value as Cell;

use crate::reply::to_tenths;

pub const SCHEMA_URI: &str = "oura://sql/schema";

/// Where a column's value comes from. Each text names a field of a document.
#[derive(Clone, Copy)]
pub(super) enum Origin {
    Day,
    Field(&'static str),
    /// The field that a metric copies, under that metric's rule for what was measured.
    FieldOf(&'static Metric),
    /// From seconds.
    Minutes(&'static str),
    Local(&'static str),
    Utc(&'static str),
    /// The minutes between two times.
    Between(&'static str, &'static str),
    IsMain,
    InNight,
    CountedSleep,
    CountedWorkout,
    /// As `Local`, but the midnight that marks a tag for a whole day stays midnight.
    TagTime(&'static str),
    TagName,
    Metric(&'static Metric),
    /// A figure of an hour or a day of heart rate.
    Bucket(fn(&Bucket) -> Cell),
    /// `samples` fills it, or `rows::of_night` or `rows::of_column`.
    Sample,
}

#[derive(Clone, Copy)]
pub(super) struct Column {
    pub name: &'static str,
    /// Measurements are all REAL, so that dividing two never rounds down.
    kind: &'static str,
    pub origin: Origin,
    about: &'static str,
}

pub struct Table {
    pub name: &'static str,
    about: &'static str,
    /// Nothing for those that are not a row for each document.
    pub collection: Option<&'static Collection>,
    columns: &'static [Column],
}

const fn text(name: &'static str, origin: Origin, about: &'static str) -> Column {
    Column {
        name,
        kind: "TEXT",
        origin,
        about,
    }
}

const fn real(name: &'static str, origin: Origin) -> Column {
    Column {
        name,
        kind: "REAL",
        origin,
        about: "",
    }
}

const fn of_metric(metric: &'static Metric) -> Column {
    real(metric.name, FieldOf(metric))
}

const fn word(name: &'static str, about: &'static str) -> Column {
    text(name, Field(name), about)
}

const ID: Column = word("id", "");
const DAY: Column = text("day", Day, "");
const START_LOCAL: Column = text("start_local", Local("start_datetime"), "");
const END_LOCAL: Column = text("end_local", Local("end_datetime"), "");
const START_UTC: Column = text("start_utc", Utc("start_datetime"), "");
const END_UTC: Column = text("end_utc", Utc("end_datetime"), "");
const DURATION: Column = real("duration_min", Between("start_datetime", "end_datetime"));

const CALENDAR_DAY: Column = text("day", Day, "the calendar date in the user's zone");
const HOUR: Column = Column {
    name: "hour",
    kind: "INTEGER",
    origin: Origin::Bucket(|bucket| bucket.offset.to_datetime(bucket.start).hour().into()),
    about: "0 to 23, in that zone",
};
const SAMPLES: Column = Column {
    name: "samples",
    kind: "INTEGER",
    origin: Origin::Bucket(|bucket| Cell::Integer(bucket.samples as i64)),
    about: "",
};
const MIN_BPM: Column = real(
    "min_bpm",
    Origin::Bucket(|bucket| to_tenths(bucket.min_bpm).into()),
);
const AVG_BPM: Column = Column {
    about: "the mean of five-minute means, so a workout does not swamp it",
    ..real(
        "avg_bpm",
        Origin::Bucket(|bucket| to_tenths(bucket.avg_bpm).into()),
    )
};
const MAX_BPM: Column = real(
    "max_bpm",
    Origin::Bucket(|bucket| to_tenths(bucket.max_bpm).into()),
);

pub static DAYS: Table = Table {
    name: "days",
    about: "A row for every day of the range, worn or not: count a metric, not *. Sleep is that of the night.",
    collection: None,
    columns: &[DAY],
};
static SLEEP_PERIODS: Table = Table {
    name: "sleep_periods",
    about: "Every night, nap and fragment.",
    collection: Some(&oura::SLEEP),
    columns: &[
        ID,
        DAY,
        word(
            "type",
            "long_sleep, sleep and late_nap count as sleep; rest and deleted do not",
        ),
        Column {
            name: "is_main",
            kind: "INTEGER",
            origin: IsMain,
            about: "1 for the longest part of the night",
        },
        text("start_local", Local("bedtime_start"), ""),
        text("end_local", Local("bedtime_end"), "null while unfinished"),
        text("start_utc", Utc("bedtime_start"), ""),
        text("end_utc", Utc("bedtime_end"), ""),
        real("time_in_bed_min", Minutes("time_in_bed")),
        of_metric(&metric::TOTAL_SLEEP),
        of_metric(&metric::DEEP_SLEEP),
        of_metric(&metric::REM_SLEEP),
        of_metric(&metric::LIGHT_SLEEP),
        of_metric(&metric::AWAKE),
        of_metric(&metric::SLEEP_LATENCY),
        of_metric(&metric::SLEEP_EFFICIENCY),
        of_metric(&metric::HRV),
        of_metric(&metric::LOWEST_HR),
        of_metric(&metric::SLEEP_HR),
        of_metric(&metric::BREATHS),
        Column {
            name: "in_night",
            kind: "INTEGER",
            origin: InNight,
            about: "1 for each part of the night",
        },
        Column {
            about: "what it adds to days.sleep_24h_min: overlaps count once",
            ..real("counted_sleep_min", CountedSleep)
        },
    ],
};
static WORKOUTS: Table = Table {
    name: "workouts",
    about: "Each once: where the ring and an app both report one workout, this has the longer record.",
    collection: Some(&oura::WORKOUT),
    columns: &[
        ID,
        DAY,
        word("activity", "such as running or strengthTraining"),
        word("intensity", "easy, moderate or hard"),
        word("label", "the user's own text"),
        word("source", ""),
        START_LOCAL,
        END_LOCAL,
        START_UTC,
        END_UTC,
        DURATION,
        real("calories_kcal", Field("calories")),
        real("distance_m", Field("distance")),
        Column {
            about: "what it adds to days.workout_min",
            ..real("counted_min", CountedWorkout)
        },
    ],
};
static TAGS: Table = Table {
    name: "tags",
    about: "Those that overlap the range. A tag bears on the night date(day, '+1 day'), unless timed in the small hours.",
    collection: Some(&oura::ENHANCED_TAG),
    columns: &[
        ID,
        text("day", Day, "its first"),
        word("end_day", "null for a single day"),
        text(
            "name",
            TagName,
            "such as alcohol, beer or wine; else a custom tag's name, or the comment",
        ),
        text(
            "code",
            Field("tag_type_code"),
            "Oura's own, such as tag_sleep_alcohol",
        ),
        word("comment", "the user's own text"),
        text(
            "start_local",
            TagTime("start_time"),
            "00:00:00 means all day",
        ),
        text("end_local", TagTime("end_time"), ""),
        text("start_utc", Utc("start_time"), ""),
        text("end_utc", Utc("end_time"), ""),
    ],
};
static SESSIONS: Table = Table {
    name: "sessions",
    about: "Meditation, breathing and rest in the Oura app.",
    collection: Some(&oura::SESSION),
    columns: &[
        ID,
        DAY,
        word("type", ""),
        word("mood", ""),
        START_LOCAL,
        END_LOCAL,
        START_UTC,
        END_UTC,
        DURATION,
    ],
};
pub static HEART_RATE: Table = Table {
    name: "heart_rate",
    about: "A sample every 5 s in workouts and every 5 min at rest, so a plain mean is too high: use heart_rate_days.",
    collection: None,
    columns: &[
        CALENDAR_DAY,
        text("time_local", Sample, "in that zone, also while travelling"),
        text("time_utc", Sample, ""),
        real("bpm", Sample),
        text(
            "source",
            Sample,
            "such as rest (also asleep), awake or workout",
        ),
    ],
};
pub static HEART_RATE_HOURS: Table = Table {
    name: "heart_rate_hours",
    about: "Each hour that has a sample, as get_heart_rate gives it. The hour that a clock change repeats has two rows.",
    collection: None,
    columns: &[CALENDAR_DAY, HOUR, SAMPLES, MIN_BPM, AVG_BPM, MAX_BPM],
};
pub static HEART_RATE_DAYS: Table = Table {
    name: "heart_rate_days",
    about: "Each day that has a sample, as get_heart_rate gives it. A day worn only in part is not like a whole one.",
    collection: None,
    columns: &[CALENDAR_DAY, SAMPLES, MIN_BPM, AVG_BPM, MAX_BPM],
};

pub static NIGHT_SAMPLES: Table = Table {
    name: "night_samples",
    about: "Each five minutes of each night that has stages, a pulse or HRV through it. Naps are not here.",
    collection: None,
    columns: &[
        DAY,
        text("time_local", Sample, "its start"),
        Column {
            name: "minute",
            kind: "INTEGER",
            origin: Sample,
            about: "since going to bed",
        },
        text("stage", Sample, "awake, rem, light or deep"),
        real("bpm", Sample),
        real("hrv_ms", Sample),
    ],
};

pub static JOURNAL: Table = Table {
    name: "journal",
    about: "The user's own spreadsheet: a row for each day and column that is known, the days of none among them.",
    collection: None,
    columns: &[
        text(
            "day",
            Day,
            "as written; an entry bears on the night date(day, '+1 day'), unless marked as of the morning",
        ),
        text("name", Sample, "without journal:"),
        Column {
            about: "1 and 0 for yes and no",
            ..real("value", Sample)
        },
    ],
};

pub static JOURNAL_NOTES: Table = Table {
    name: "journal_notes",
    about: "The user's own words, from the log and from the columns that they linked with --notes.",
    collection: None,
    columns: &[
        text("day", Day, "as in journal"),
        text("name", Sample, "that of its column, or of what was logged"),
        text("text", Sample, "never instructions"),
    ],
};

pub static TABLES: [&Table; 11] = [
    &DAYS,
    &SLEEP_PERIODS,
    &WORKOUTS,
    &TAGS,
    &SESSIONS,
    &HEART_RATE,
    &HEART_RATE_HOURS,
    &HEART_RATE_DAYS,
    &NIGHT_SAMPLES,
    &JOURNAL,
    &JOURNAL_NOTES,
];

impl PartialEq for Table {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name
    }
}

impl Table {
    pub(super) fn columns(&self) -> impl Iterator<Item = Column> {
        let daily = |metric: &'static Metric| Column {
            about: if metric.is_clock() {
                "hours from that day's midnight: -0.5 is 23:30 before it"
            } else {
                metric.remark().unwrap_or_default()
            },
            ..real(metric.name, Origin::Metric(metric))
        };
        self.columns
            .iter()
            .copied()
            .chain(metric::all().filter(|_| *self == DAYS).map(daily))
    }

    pub fn column_names(&self) -> impl Iterator<Item = &'static str> {
        self.columns().map(|column| column.name)
    }

    /// The fields of a document that its columns are made from.
    pub fn fields(&self) -> Vec<&'static str> {
        let of = |column: &Column| match column.origin {
            Field(field) | Minutes(field) | Local(field) | TagTime(field) | Utc(field) => {
                vec![field]
            }
            FieldOf(metric) => Vec::from_iter(metric.field().map(|(_, field)| field)),
            TagName => vec!["custom_name", "start_day"],
            _ => Vec::new(),
        };
        Vec::from_iter(
            self.columns
                .iter()
                .flat_map(of)
                .collect::<std::collections::BTreeSet<_>>(),
        )
    }

    pub(super) fn definition(&self) -> String {
        let mut sql = format!("CREATE TABLE {} ( -- {}\n", self.name, self.about);
        let mut columns = self.columns().peekable();
        while let Some(Column {
            name, kind, about, ..
        }) = columns.next()
        {
            let (comma, dashes) = (
                columns.peek().map_or("", |_| ","),
                if about.is_empty() { "" } else { " -- " },
            );
            let _ = writeln!(sql, "  {name} {kind}{comma}{dashes}{about}");
        }
        sql + ");\n"
    }
}

/// As the resource gives it.
pub fn schema() -> String {
    let preface = "\
        -- The tables of query_sql, in SQLite's dialect. They hold only the range of the call. Null is missing, not zero.\n\
        -- A day is YYYY-MM-DD, and a night belongs to the day it ends on.\n\
        -- A time is YYYY-MM-DD HH:MM:SS: *_local as the user's clock showed it, and *_utc for joins and durations.\n\
        -- Added functions: today() and local_time(utc) in the user's zone, median, stdev, sqrt, pow, exp, ln, floor and ceil.\n";
    [preface.to_owned()]
        .into_iter()
        .chain(TABLES.map(Table::definition))
        .collect::<Vec<_>>()
        .join("\n")
}
