//! The columns that a terminal shows of each kind of list. Other lists show those that matter most.

use oura_core::{Collection, collection as oura};

use crate::reply::Pick;
use crate::reply::Shown::{AsIs, Clock, Duration, UnlessNight};

pub fn of(collection: &Collection) -> &'static [Pick] {
    let picked = [
        (&oura::SLEEP, SLEEP),
        (&oura::DAILY_ACTIVITY, ACTIVITY),
        (&oura::DAILY_STRESS, STRESS),
        (&oura::WORKOUT, WORKOUT),
    ];
    picked
        .into_iter()
        .find(|(own, _)| *own == collection)
        .map_or(&[], |(_, picks)| picks)
}

pub const SUMMARY: &[Pick] = &[
    ("day", "day", AsIs),
    ("sleep\nscore", "sleep_score", AsIs),
    ("readiness\nscore", "readiness_score", AsIs),
    ("not a\nnight", "main_sleep.type", UnlessNight),
    ("to bed", "main_sleep.bedtime_start", Clock),
    ("up", "main_sleep.bedtime_end", Clock),
    ("asleep", "main_sleep.total_sleep_seconds", Duration),
    ("HRV\nms", "main_sleep.average_hrv", AsIs),
    ("lowest\nbpm", "main_sleep.lowest_heart_rate", AsIs),
    ("steps", "steps", AsIs),
    ("activity\nscore", "activity_score", AsIs),
    ("temp\n°C", "temperature_deviation_c", AsIs),
];

const SLEEP: &[Pick] = &[
    ("day", "day", AsIs),
    ("type", "type", AsIs),
    ("to bed", "bedtime_start", Clock),
    ("up", "bedtime_end", Clock),
    ("asleep", "total_sleep_duration", Duration),
    ("deep", "deep_sleep_duration", Duration),
    ("REM", "rem_sleep_duration", Duration),
    ("awake", "awake_time", Duration),
    ("HRV\nms", "average_hrv", AsIs),
    ("breaths\n/min", "average_breath", AsIs),
];

const ACTIVITY: &[Pick] = &[
    ("day", "day", AsIs),
    ("score", "score", AsIs),
    ("steps", "steps", AsIs),
    ("active\nkcal", "active_calories", AsIs),
    ("total\nkcal", "total_calories", AsIs),
    ("high", "high_activity_time", Duration),
    ("medium", "medium_activity_time", Duration),
    ("low", "low_activity_time", Duration),
    ("inactive", "sedentary_time", Duration),
];

const STRESS: &[Pick] = &[
    ("day", "day", AsIs),
    ("high stress", "stress_high", Duration),
    ("high recovery", "recovery_high", Duration),
    ("summary", "day_summary", AsIs),
];

const WORKOUT: &[Pick] = &[
    ("day", "day", AsIs),
    ("activity", "activity", AsIs),
    ("from", "start_datetime", Clock),
    ("to", "end_datetime", Clock),
    ("intensity", "intensity", AsIs),
    ("kcal", "calories", AsIs),
    ("metres", "distance", AsIs),
    ("label", "label", AsIs),
];
