//! The Trends CSV: one row a day, which becomes up to four documents.

use oura_core::collection::{DAILY_ACTIVITY, DAILY_READINESS, DAILY_SLEEP, SLEEP};
use oura_core::{Collection, Dating};
use serde_json::Value;

use super::entry::{Entry, Format};
use super::layouts::{CELSIUS, COUNT, HRV, MEAN_PULSE, PULSE, RATE, RATING, SECONDS};
use super::remarks::{Flaw, Outcome};
use super::table::cell::Kind::{self, Day, Moment};
use super::table::{Column, Dated, Fields, Row, Shape, squashed};

pub(super) const SHAPE: Shape = Shape {
    columns: COLUMNS,
    flattened: &[],
    extras: &[],
    key: KEY,
    dating: Dating::Day,
};
const KEY: &str = "date";
/// Oura calls no shorter sleep a main one.
const SHORTEST_NIGHT_SECONDS: f64 = 3.0 * 3600.0;
/// What a day's activity times add up to in minutes, with room for a change of clock or a column
/// left out.
const DAY_IN_MINUTES: std::ops::RangeInclusive<f64> = 1200.0..=1560.0;
/// No day has more minutes than this, even with a flight westward.
const MOST_MINUTES: f64 = 2.0 * 1440.0;
/// So many days that are all short for seconds are in minutes, even if none adds up.
const TELLING_DAYS: usize = 7;

const fn column(titles: &'static [&'static str], field: &'static str, kind: Kind) -> Column {
    Column {
        field,
        kind,
        titles,
    }
}

/// A field's path begins with its route.
#[rustfmt::skip]
const COLUMNS: &[Column] = &[
    column(&["date"], KEY, Day),
    column(&["Sleep Score"], "daily_sleep.score", RATING),
    column(&["Deep Sleep Score"], "daily_sleep.contributors.deep_sleep", RATING),
    column(&["Sleep Efficiency Score"], "daily_sleep.contributors.efficiency", RATING),
    column(&["Sleep Latency Score"], "daily_sleep.contributors.latency", RATING),
    column(&["REM Sleep Score"], "daily_sleep.contributors.rem_sleep", RATING),
    column(&["Restfulness Score", "Sleep Tranquility Score"], "daily_sleep.contributors.restfulness", RATING),
    column(&["Sleep Timing Score", "Sleep Timin Score"], "daily_sleep.contributors.timing", RATING),
    column(&["Total Sleep Score"], "daily_sleep.contributors.total_sleep", RATING),
    column(&["Respiratory Rate"], "sleep.average_breath", RATE),
    column(&["Average Resting Heart Rate"], "sleep.average_heart_rate", MEAN_PULSE),
    column(&["Average HRV"], "sleep.average_hrv", HRV),
    column(&["Awake Time", "Awake Duration"], "sleep.awake_time", SECONDS),
    column(&["Bedtime End"], "sleep.bedtime_end", Moment),
    column(&["Bedtime Start"], "sleep.bedtime_start", Moment),
    column(&["Deep Sleep Duration", "Deep Sleep Time"], "sleep.deep_sleep_duration", SECONDS),
    column(&["Sleep Efficiency"], "sleep.efficiency", RATING),
    column(&["Sleep Latency"], "sleep.latency", SECONDS),
    column(&["Light Sleep Duration", "Light Sleep Time"], "sleep.light_sleep_duration", SECONDS),
    column(&["Lowest Resting Heart Rate"], "sleep.lowest_heart_rate", PULSE),
    column(&["REM Sleep Duration", "REM Sleep Time"], "sleep.rem_sleep_duration", SECONDS),
    column(&["Total Bedtime"], "sleep.time_in_bed", SECONDS),
    column(&["Total Sleep Duration", "Total Sleep Time"], "sleep.total_sleep_duration", SECONDS),
    column(&["Readiness Score"], "daily_readiness.score", RATING),
    column(&["Temperature Deviation (°C)", "Temperature Deviation"], "daily_readiness.temperature_deviation", CELSIUS),
    column(&["Temperature Trend Deviation", "Temperature Trend Deviation (°C)"], "daily_readiness.temperature_trend_deviation", CELSIUS),
    column(&["Activity Balance Score"], "daily_readiness.contributors.activity_balance", RATING),
    column(&["Temperature Score"], "daily_readiness.contributors.body_temperature", RATING),
    column(&["HRV Balance Score"], "daily_readiness.contributors.hrv_balance", RATING),
    column(&["Previous Day Activity Score"], "daily_readiness.contributors.previous_day_activity", RATING),
    column(&["Previous Night Score"], "daily_readiness.contributors.previous_night", RATING),
    column(&["Recovery Index Score"], "daily_readiness.contributors.recovery_index", RATING),
    column(&["Resting Heart Rate Score"], "daily_readiness.contributors.resting_heart_rate", RATING),
    column(&["Sleep Balance Score"], "daily_readiness.contributors.sleep_balance", RATING),
    column(&["Activity Score"], "daily_activity.score", RATING),
    column(&["Activity Burn"], "daily_activity.active_calories", COUNT),
    column(&["Average MET"], "daily_activity.average_met_minutes", RATE),
    column(&["Equivalent Walking Distance", "Daily Movement"], "daily_activity.equivalent_walking_distance", COUNT),
    column(&["High Activity Time"], "daily_activity.high_activity_time", SECONDS),
    column(&["Long Periods of Inactivity"], "daily_activity.inactivity_alerts", COUNT),
    column(&["Low Activity Time"], "daily_activity.low_activity_time", SECONDS),
    column(&["Medium Activity Time"], "daily_activity.medium_activity_time", SECONDS),
    column(&["Non-wear Time"], "daily_activity.non_wear_time", SECONDS),
    column(&["Rest Time"], "daily_activity.resting_time", SECONDS),
    column(&["Inactive Time"], "daily_activity.sedentary_time", SECONDS),
    column(&["Steps"], "daily_activity.steps", COUNT),
    column(&["Target Calories"], "daily_activity.target_calories", COUNT),
    column(&["Total Burn"], "daily_activity.total_calories", COUNT),
    column(&["Meet Daily Targets Score"], "daily_activity.contributors.meet_daily_targets", RATING),
    column(&["Move Every Hour Score"], "daily_activity.contributors.move_every_hour", RATING),
    column(&["Recovery Time Score"], "daily_activity.contributors.recovery_time", RATING),
    column(&["Stay Active Score"], "daily_activity.contributors.stay_active", RATING),
    column(&["Training Frequency Score"], "daily_activity.contributors.training_frequency", RATING),
    column(&["Training Volume Score"], "daily_activity.contributors.training_volume", RATING),
];

/// Columns whose meaning has changed over the years under the same name.
pub(super) fn is_left_out(title: &str) -> bool {
    ["sleeptiming", "restlesssleep"].contains(&squashed(title).as_str())
}

fn is_activity_time(field: &str) -> bool {
    field.starts_with("daily_activity.")
        && field.ends_with("_time")
        && !field.contains("contributors")
}

/// Activity times are minutes in older files and seconds in newer ones, under the same headers.
/// This counts the rows that show which.
#[derive(Default)]
pub(super) struct Trends {
    in_minutes: usize,
    in_seconds: usize,
    /// Rows with some inactive time.
    inactive: usize,
}

impl Trends {
    fn activity_time(row: &Row) -> f64 {
        row.fields
            .iter()
            .filter(|(field, _)| is_activity_time(field))
            .filter_map(|(_, value)| value.as_f64())
            .sum()
    }

    fn is_day_in_minutes(row: &Row) -> bool {
        let has = |name: &str| {
            row.fields
                .iter()
                .any(|(field, value)| field.ends_with(name) && !value.is_null())
        };
        has(".sedentary_time")
            && has(".resting_time")
            && DAY_IN_MINUTES.contains(&Self::activity_time(row))
    }

    pub fn learn(&mut self, row: &Row) {
        self.in_minutes += usize::from(Self::is_day_in_minutes(row));
        self.in_seconds += usize::from(Self::activity_time(row) > MOST_MINUTES);
        self.inactive += row
            .fields
            .iter()
            .filter(|(field, time)| field.ends_with(".sedentary_time") && time.as_f64() > Some(0.0))
            .count();
    }

    /// The seconds in one unit of a row's activity times.
    fn unit(&self, row: &Row) -> Option<f64> {
        match Self::activity_time(row) {
            total if total == 0.0 || total > MOST_MINUTES => Some(1.0),
            // One such row among seconds is a day that had only just begun.
            _ if Self::is_day_in_minutes(row) && self.in_minutes > 1 => Some(60.0),
            _ if self.in_seconds == 0 && self.inactive >= TELLING_DAYS => Some(60.0),
            _ if self.in_minutes == self.in_seconds => None,
            _ => Some(if self.in_minutes > self.in_seconds {
                60.0
            } else {
                1.0
            }),
        }
    }
}

impl Format for Trends {
    fn add_entries(&mut self, dated: Dated, row: &mut Row, entries: &mut Vec<Entry>) {
        let Some(day) = dated.day else { return };
        let unit = self.unit(row);
        if unit.is_none() {
            let cause = "the activity times are left empty: no row adds up to a day, to show minutes or seconds";
            row.flaws.push((Flaw::of_row(cause), Outcome::Kept));
        }
        for (_, value) in row
            .fields
            .iter_mut()
            .filter(|(field, _)| is_activity_time(field))
        {
            *value = value
                .as_f64()
                .zip(unit)
                .map(|(time, unit)| (time * unit).round() as i64)
                .into();
        }
        let entry = |collection: &'static Collection| {
            let mut fields = document(collection, &row.fields)?;
            if *collection == SLEEP {
                describe_sleep(&mut fields);
            }
            let id = format!("trends-{}-{day}", collection.route);
            fields.splice(..0, [("id", id.into()), ("day", day.to_string().into())]);
            Some(Entry {
                collection,
                day: Some(day),
                instant: None,
                fields,
                is_flawed: false,
            })
        };
        entries.extend(
            [&DAILY_SLEEP, &SLEEP, &DAILY_READINESS, &DAILY_ACTIVITY]
                .into_iter()
                .filter_map(entry),
        );
    }
}

/// The fields of one route; nothing if all of them are empty.
fn document(collection: &Collection, row: &Fields) -> Option<Fields> {
    let own = row.iter().filter_map(|(path, value)| {
        Some((
            path.strip_prefix(collection.route)?.strip_prefix('.')?,
            value,
        ))
    });
    own.clone().find(|(_, value)| !value.is_null())?;
    let rating = |(path, value): (&'static str, &Value)| {
        Some((path.strip_prefix("contributors.")?, value.clone()))
    };
    let plain = own
        .clone()
        .filter(|(path, _)| !path.contains('.'))
        .map(|(field, value)| (field, value.clone()));
    let contributors =
        (*collection != SLEEP).then(|| ("contributors", own.filter_map(rating).collect()));
    Some(plain.chain(contributors).collect())
}

fn describe_sleep(fields: &mut Fields) {
    let field = |name: &str| {
        fields
            .iter()
            .find(|(field, value)| *field == name && !value.is_null())
    };
    let seconds = field("time_in_bed")
        .or(field("total_sleep_duration"))
        .and_then(|(_, value)| value.as_f64());
    // A start without an end would mean that the wearer is still in bed.
    if field("bedtime_end").is_none() {
        fields.retain(|(field, _)| *field != "bedtime_start");
    }
    let kind = seconds.map(|seconds| {
        if seconds < SHORTEST_NIGHT_SECONDS {
            "sleep"
        } else {
            "long_sleep"
        }
    });
    fields.push(("type", kind.unwrap_or("long_sleep").into()));
}
