//! The Membership Hub's export and the older per-type download: a file for each collection, and a row for each document.
//!
//! A cell's text does not tell its type: `442` is a string of sleep stages in one column and a number in the next.

use oura_api::{Collection, Dating, collection as oura};

use super::names::squashed;
use super::remarks::Outcome;
use super::rows::{Entry, Format};
use super::table::cell::Kind::{
    self, Average, Day, Digits, Flag, List, Moment, Name, Number, Object, Stages, Text, Word,
};
use super::table::cell::Scale;
use super::table::{Column, Dated, Row, Shape};

pub struct Layout {
    pub collection: &'static Collection,
    /// What its files are called beside the name of its route.
    other_name: Option<&'static str>,
    columns: &'static [Column],
}

impl Layout {
    pub(super) fn names(&self) -> impl Iterator<Item = String> {
        [self.collection.route].into_iter().chain(self.other_name).map(squashed)
    }

    pub(super) fn shape(&self) -> Shape {
        Shape { columns: self.columns, key: self.key(), dating: self.collection.dating }
    }

    fn key(&self) -> &'static str {
        match self.collection.dating {
            Dating::Day => "day",
            Dating::Span { .. } => "start_day",
            Dating::Instant => "timestamp",
            Dating::Undated => "id",
        }
    }
}

impl Format for &'static Layout {
    fn add_entries(&self, Dated { day, instant }: Dated, row: &mut Row, entries: &mut Vec<Entry>) {
        let is_flawed = row.flaws.iter().any(|(_, outcome)| *outcome == Outcome::CellEmptied);
        let fields = std::mem::take(&mut row.fields);
        entries.push(Entry { collection: self.collection, day, instant, fields, is_flawed });
    }
}

// The bounds are far outside what a body does. They catch a slipped decimal mark or column, not an odd night.
pub(super) const RATING: Kind = Number(Scale::whole(0, 100));
pub(super) const SECONDS: Kind = Number(Scale::whole(0, 2 * 86_400));
pub(super) const COUNT: Kind = Number(Scale::whole(0, 1_000_000));
pub(super) const PULSE: Kind = Number(Scale::whole(0, 300));
pub(super) const MEAN_PULSE: Kind = Number(Scale::real(0, 300));
pub(super) const HRV: Kind = Number(Scale::whole(0, 999));
pub(super) const RATE: Kind = Number(Scale::real(0, 99));
pub(super) const CELSIUS: Kind = Number(Scale::real(-30, 30));
const SIGNED: Kind = Number(Scale::whole(-1_000_000, 1_000_000));

const fn column(field: &'static str, kind: Kind) -> Column {
    Column { field, kind, titles: &[] }
}

const fn layout(collection: &'static Collection, columns: &'static [Column]) -> Layout {
    Layout { collection, other_name: None, columns }
}

const ID: Column = column("id", Name);
const DAY: Column = column("day", Day);
const TIMESTAMP: Column = column("timestamp", Moment);
const SCORE: Column = column("score", RATING);
const CONTRIBUTORS: Column = column("contributors", Object);

const READINESS: &[Column] = &[
    ID,
    CONTRIBUTORS,
    DAY,
    SCORE,
    column("temperature_deviation", CELSIUS),
    column("temperature_trend_deviation", CELSIUS),
    TIMESTAMP,
];
const ACTIVITY: &[Column] = &[
    ID,
    column("active_calories", COUNT),
    column("average_met_minutes", RATE),
    column("class_5_min", Digits),
    CONTRIBUTORS,
    DAY,
    column("equivalent_walking_distance", COUNT),
    column("high_activity_met_minutes", COUNT),
    column("high_activity_time", SECONDS),
    column("inactivity_alerts", COUNT),
    column("low_activity_met_minutes", COUNT),
    column("low_activity_time", SECONDS),
    column("medium_activity_met_minutes", COUNT),
    column("medium_activity_time", SECONDS),
    column("met", Object),
    column("meters_to_target", SIGNED),
    column("non_wear_time", SECONDS),
    column("resting_time", SECONDS),
    SCORE,
    column("sedentary_met_minutes", COUNT),
    column("sedentary_time", SECONDS),
    column("steps", COUNT),
    column("target_calories", COUNT),
    column("target_meters", COUNT),
    TIMESTAMP,
    column("total_calories", COUNT),
];
const SLEEP: &[Column] = &[
    ID,
    column("average_breath", RATE),
    column("average_heart_rate", MEAN_PULSE),
    column("average_hrv", HRV),
    column("awake_time", SECONDS),
    column("bedtime_end", Moment),
    column("bedtime_start", Moment),
    DAY,
    column("deep_sleep_duration", SECONDS),
    column("efficiency", RATING),
    column("heart_rate", Object),
    column("hrv", Object),
    column("latency", SECONDS),
    column("light_sleep_duration", SECONDS),
    column("low_battery_alert", Flag),
    column("lowest_heart_rate", PULSE),
    column("movement_30_sec", Stages),
    column("period", SIGNED),
    column("readiness", Object),
    column("readiness_score_delta", SIGNED),
    column("rem_sleep_duration", SECONDS),
    column("restless_periods", COUNT),
    column("sleep_algorithm_version", Word),
    column("sleep_analysis_reason", Word),
    column("sleep_phase_30_sec", Stages),
    column("sleep_phase_5_min", Stages),
    column("sleep_score_delta", SIGNED),
    column("time_in_bed", SECONDS),
    column("total_sleep_duration", SECONDS),
    column("type", Word),
    column("ring_id", Name),
    column("app_sleep_phase_5_min", Stages),
];
const WORKOUT: &[Column] = &[
    ID,
    column("activity", Name),
    column("calories", Number(Scale::real(0, 20_000))),
    DAY,
    column("distance", Number(Scale::real(0, 999_000))),
    column("end_datetime", Moment),
    column("intensity", Word),
    column("label", Text),
    column("source", Word),
    column("start_datetime", Moment),
];
const SESSION: &[Column] = &[
    ID,
    DAY,
    column("end_datetime", Moment),
    column("heart_rate", Object),
    column("heart_rate_variability", Object),
    column("mood", Word),
    column("motion_count", Object),
    column("start_datetime", Moment),
    column("type", Word),
];
const TAG: &[Column] = &[
    ID,
    column("tag_type_code", Word),
    column("start_time", Moment),
    column("end_time", Moment),
    column("start_day", Day),
    column("end_day", Day),
    column("comment", Text),
    Column { field: "custom_name", kind: Text, titles: &["custom_name", "custom_tag_name"] },
];
const REST: &[Column] = &[
    ID,
    column("end_day", Day),
    column("end_time", Moment),
    column("episodes", List),
    column("start_day", Day),
    column("start_time", Moment),
];
const RING: &[Column] = &[
    ID,
    column("color", Word),
    column("design", Word),
    column("firmware_version", Name),
    column("hardware_type", Word),
    column("set_up_at", Moment),
    column("size", RATING),
];

pub(super) static LAYOUTS: [Layout; 17] = [
    layout(&oura::DAILY_SLEEP, &[ID, CONTRIBUTORS, DAY, SCORE, TIMESTAMP]),
    layout(&oura::DAILY_READINESS, READINESS),
    layout(&oura::DAILY_ACTIVITY, ACTIVITY),
    layout(
        &oura::DAILY_STRESS,
        &[ID, DAY, column("day_summary", Word), column("recovery_high", SECONDS), column("stress_high", SECONDS)],
    ),
    layout(&oura::DAILY_RESILIENCE, &[ID, DAY, CONTRIBUTORS, column("level", Word)]),
    layout(
        &oura::DAILY_SPO2,
        &[ID, column("breathing_disturbance_index", COUNT), DAY, column("spo2_percentage", Average)],
    ),
    layout(
        &oura::DAILY_CARDIOVASCULAR_AGE,
        &[ID, DAY, column("pulse_wave_velocity", RATE), column("vascular_age", Number(Scale::whole(0, 200)))],
    ),
    layout(&oura::VO2_MAX, &[ID, DAY, TIMESTAMP, column("vo2_max", Number(Scale::whole(0, 200)))]),
    Layout { other_name: Some("sleepmodel"), ..layout(&oura::SLEEP, SLEEP) },
    layout(
        &oura::SLEEP_TIME,
        &[ID, DAY, column("optimal_bedtime", Object), column("recommendation", Word), column("status", Word)],
    ),
    Layout { other_name: Some("workouts"), ..layout(&oura::WORKOUT, WORKOUT) },
    Layout { other_name: Some("sessions"), ..layout(&oura::SESSION, SESSION) },
    Layout { other_name: Some("tag"), ..layout(&oura::ENHANCED_TAG, TAG) },
    layout(&oura::REST_MODE_PERIOD, REST),
    layout(&oura::HEART_RATE, &[TIMESTAMP, column("bpm", PULSE), column("source", Word)]),
    layout(
        &oura::RING_BATTERY_LEVEL,
        &[TIMESTAMP, column("charging", Flag), column("in_charger", Flag), column("level", RATING)],
    ),
    layout(&oura::RING_CONFIGURATION, RING),
];

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_collection_has_a_layout_with_its_key_and_its_moment() {
        for (layout, collection) in LAYOUTS.iter().zip(oura::ALL) {
            let has = |field| layout.columns.iter().any(|column| column.field == field);
            assert!(layout.collection == collection && has(layout.key()) && collection.moment.is_none_or(has));
        }
    }
}
