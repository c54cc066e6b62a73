//! The tables that a query can read. The schema, the requests for data and the rows all derive from this.

use std::fmt::Write;

use oura_analysis::{METRICS, Metric};
use oura_api::{Collection, collection as oura};

use Origin::{Between, Day, Field, IsMain, Local, Minutes, Positive, Pulse, TagName, Utc};

pub const SCHEMA_URI: &str = "oura://sql/schema";

/// Where a column's value comes from. Each text names a field of a document.
#[derive(Clone, Copy)]
pub(super) enum Origin {
    Day,
    Field(&'static str),
    /// 0 means that it was not measured.
    Positive(&'static str),
    Pulse(&'static str),
    /// From seconds.
    Minutes(&'static str),
    Local(&'static str),
    Utc(&'static str),
    /// The minutes between two times.
    Between(&'static str, &'static str),
    IsMain,
    TagName,
    Metric(&'static Metric),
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
    /// Nothing for the two that are not a row for each document.
    pub collection: Option<&'static Collection>,
    columns: &'static [Column],
}

const fn text(name: &'static str, origin: Origin, about: &'static str) -> Column {
    Column { name, kind: "TEXT", origin, about }
}

const fn real(name: &'static str, origin: Origin) -> Column {
    Column { name, kind: "REAL", origin, about: "" }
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

pub static DAYS: Table = Table {
    name: "days",
    about: "A row for every day of the range, worn or not: count a metric, not *. Sleep is that of the main sleep.",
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
        word("type", "long_sleep, sleep and late_nap count as sleep; rest and deleted do not"),
        Column { name: "is_main", kind: "INTEGER", origin: IsMain, about: "1 for the day's main sleep" },
        text("start_local", Local("bedtime_start"), ""),
        text("end_local", Local("bedtime_end"), "null while unfinished"),
        text("start_utc", Utc("bedtime_start"), ""),
        text("end_utc", Utc("bedtime_end"), ""),
        real("time_in_bed_min", Minutes("time_in_bed")),
        real("total_sleep_min", Minutes("total_sleep_duration")),
        real("deep_sleep_min", Minutes("deep_sleep_duration")),
        real("rem_sleep_min", Minutes("rem_sleep_duration")),
        real("light_sleep_min", Minutes("light_sleep_duration")),
        real("awake_min", Minutes("awake_time")),
        real("sleep_latency_min", Minutes("latency")),
        real("sleep_efficiency_pct", Field("efficiency")),
        real("hrv_ms", Positive("average_hrv")),
        real("lowest_hr_bpm", Pulse("lowest_heart_rate")),
        real("sleep_hr_bpm", Pulse("average_heart_rate")),
        real("breaths_per_min", Positive("average_breath")),
    ],
};
static WORKOUTS: Table = Table {
    name: "workouts",
    about: "The ring and an app can both report one workout; days.workout_min counts such time once.",
    collection: Some(&oura::WORKOUT),
    columns: &[
        ID,
        DAY,
        word("activity", "such as running or strengthTraining"),
        word("intensity", "easy, moderate or hard"),
        word("label", "the wearer's own text"),
        word("source", ""),
        START_LOCAL,
        END_LOCAL,
        START_UTC,
        END_UTC,
        DURATION,
        real("calories_kcal", Field("calories")),
        real("distance_m", Field("distance")),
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
        text("name", TagName, "such as alcohol, beer or wine; else a custom tag's name, or the comment"),
        text("code", Field("tag_type_code"), "Oura's own, such as tag_sleep_alcohol"),
        word("comment", "the wearer's own text"),
        text("start_local", Local("start_time"), "00:00:00 means all day"),
        text("end_local", Local("end_time"), ""),
        text("start_utc", Utc("start_time"), ""),
        text("end_utc", Utc("end_time"), ""),
    ],
};
static SESSIONS: Table = Table {
    name: "sessions",
    about: "Meditation, breathing and rest in the Oura app.",
    collection: Some(&oura::SESSION),
    columns: &[ID, DAY, word("type", ""), word("mood", ""), START_LOCAL, END_LOCAL, START_UTC, END_UTC, DURATION],
};
pub static HEART_RATE: Table = Table {
    name: "heart_rate",
    about: "A sample every 5 s in workouts and every 5 min at rest, so a plain mean of a day is too high.",
    collection: None,
    columns: &[
        text("day", Day, "the calendar date in the wearer's zone"),
        text("time_local", Local("timestamp"), "in that zone, also while travelling"),
        text("time_utc", Utc("timestamp"), ""),
        real("bpm", Pulse("bpm")),
        word("source", "such as rest (also asleep), awake or workout"),
    ],
};

pub static TABLES: [&Table; 6] = [&DAYS, &SLEEP_PERIODS, &WORKOUTS, &TAGS, &SESSIONS, &HEART_RATE];

impl PartialEq for Table {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name
    }
}

impl Table {
    pub(super) fn columns(&self) -> impl Iterator<Item = Column> {
        let of_metric = |metric: &'static Metric| Column {
            about: if metric.is_clock() { "hours from that day's midnight: -0.5 is 23:30 before it" } else { "" },
            ..real(metric.name, Origin::Metric(metric))
        };
        self.columns.iter().copied().chain(METRICS.into_iter().filter(|_| *self == DAYS).map(of_metric))
    }

    pub fn column_names(&self) -> impl Iterator<Item = &'static str> {
        self.columns().map(|column| column.name)
    }

    /// The fields of a document that its columns are made from.
    pub fn fields(&self) -> Vec<&'static str> {
        let of = |column: &Column| match column.origin {
            Field(field) | Positive(field) | Pulse(field) | Minutes(field) | Local(field) | Utc(field) => vec![field],
            TagName => vec!["custom_name", "start_day"],
            _ => Vec::new(),
        };
        Vec::from_iter(self.columns.iter().flat_map(of).collect::<std::collections::BTreeSet<_>>())
    }

    pub(super) fn definition(&self) -> String {
        let mut sql = format!("CREATE TABLE {} ( -- {}\n", self.name, self.about);
        let mut columns = self.columns().peekable();
        while let Some(Column { name, kind, about, .. }) = columns.next() {
            let (comma, dashes) = (columns.peek().map_or("", |_| ","), if about.is_empty() { "" } else { " -- " });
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
        -- A time is YYYY-MM-DD HH:MM:SS: *_local as the wearer's clock showed it, and *_utc for joins and durations.\n\
        -- Added functions: today() in the wearer's zone, median, stdev, sqrt, pow, exp, ln, floor and ceil.\n";
    [preface.to_owned()].into_iter().chain(TABLES.map(Table::definition)).collect::<Vec<_>>().join("\n")
}
