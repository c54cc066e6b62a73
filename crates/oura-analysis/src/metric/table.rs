//! The one table of metrics. Arguments, requests and the reference all derive from it.

use super::Origin::{AllSleep, Daily, MainSleep, Spo2, Workouts};
use super::Timing::{Day, Night};
use super::{Metric, Origin, Timing};
use crate::{Route, Spo2Day, measured_pulse};

type Names = &'static [&'static str];

const MOVEMENT: Names = &["activity_score", "steps", "active_kcal", "total_kcal", "sedentary_min", "workout_min"];
#[rustfmt::skip]
const SLEEP_PARTS: Names = &[
    "total_sleep_min", "sleep_24h_min", "deep_sleep_min", "rem_sleep_min", "light_sleep_min", "awake_min",
    "sleep_latency_min", "sleep_efficiency_pct", "bedtime_h", "wake_time_h",
];
/// Readiness also rates the day before's activity.
#[rustfmt::skip]
const READINESS_PARTS: Names = &[
    "hrv_ms", "lowest_hr_bpm", "sleep_hr_bpm", "temperature_deviation_c", "sleep_score", "total_sleep_min",
    "sleep_24h_min", "activity_score", "steps", "active_kcal", "total_kcal", "sedentary_min", "workout_min",
];

/// A unit, the decimals worth saying, and the step for which an effect is given.
struct Scale(&'static str, i32, f64);

const fn metric(name: &'static str, label: &'static str, scale: Scale, timing: Timing, origin: Origin) -> Metric {
    let Scale(unit, places, step) = scale;
    Metric { name, aliases: &[], label, unit, places, step, timing, ingredients: &[], origin }
}

impl Metric {
    const fn or(self, aliases: Names) -> Self {
        Self { aliases, ..self }
    }

    const fn made_of(self, ingredients: Names) -> Self {
        Self { ingredients, ..self }
    }
}

/// For readings of which 0 can only mean "not measured".
fn positive(value: Option<f64>) -> Option<f64> {
    value.filter(|value| *value > 0.0)
}

fn pulse(bpm: Option<f64>) -> Option<f64> {
    bpm.filter(|bpm| measured_pulse(*bpm))
}

fn minutes(seconds: Option<f64>) -> Option<f64> {
    seconds.map(|seconds| seconds / 60.0)
}

pub static SLEEP_SCORE: Metric = metric(
    "sleep_score",
    "sleep score",
    Scale("points", 1, 10.0),
    Night,
    Daily(Route::DailySleep, &["score"], |day| positive(day.score)),
)
.made_of(SLEEP_PARTS);
pub static READINESS_SCORE: Metric = metric(
    "readiness_score",
    "readiness",
    Scale("points", 1, 10.0),
    Night,
    Daily(Route::DailyReadiness, &["score"], |day| positive(day.score)),
)
.or(&["readiness"])
.made_of(READINESS_PARTS);
pub static ACTIVITY_SCORE: Metric = metric(
    "activity_score",
    "activity score",
    Scale("points", 1, 10.0),
    Day,
    Daily(Route::DailyActivity, &["score"], |day| positive(day.score)),
)
.or(&["activity"])
.made_of(MOVEMENT);
pub static HRV: Metric = metric(
    "hrv_ms",
    "HRV",
    Scale("ms", 1, 10.0),
    Night,
    MainSleep(&["average_hrv"], |night, _| positive(night.average_hrv)),
)
.or(&["average_hrv", "heart_rate_variability"]);
pub static LOWEST_HR: Metric = metric(
    "lowest_hr_bpm",
    "lowest pulse",
    Scale("bpm", 1, 5.0),
    Night,
    MainSleep(&["lowest_heart_rate"], |night, _| pulse(night.lowest_heart_rate)),
)
.or(&["rhr", "resting_hr", "resting_heart_rate", "lowest_heart_rate"]);
pub static SLEEP_HR: Metric = metric(
    "sleep_hr_bpm",
    "sleeping pulse",
    Scale("bpm", 1, 5.0),
    Night,
    MainSleep(&["average_heart_rate"], |night, _| pulse(night.average_heart_rate)),
)
.or(&["hr", "pulse", "heart_rate", "average_heart_rate"])
.made_of(&["lowest_hr_bpm"]);
pub static BREATHS: Metric = metric(
    "breaths_per_min",
    "breathing rate",
    Scale("breaths/min", 1, 1.0),
    Night,
    MainSleep(&["average_breath"], |night, _| positive(night.average_breath)),
)
.or(&["breathing_rate", "respiratory_rate", "average_breath"]);
pub static TOTAL_SLEEP: Metric = metric(
    "total_sleep_min",
    "total sleep",
    Scale("min", 0, 60.0),
    Night,
    MainSleep(&[], |night, _| minutes(night.total_sleep_duration)),
)
.or(&["sleep", "sleep_duration"])
.made_of(&["deep_sleep_min", "rem_sleep_min", "light_sleep_min", "sleep_24h_min"]);
pub static DEEP_SLEEP: Metric = metric(
    "deep_sleep_min",
    "deep sleep",
    Scale("min", 0, 30.0),
    Night,
    MainSleep(&["deep_sleep_duration"], |night, _| minutes(night.deep_sleep_duration)),
)
.or(&["deep"]);
pub static REM_SLEEP: Metric = metric(
    "rem_sleep_min",
    "REM sleep",
    Scale("min", 0, 30.0),
    Night,
    MainSleep(&["rem_sleep_duration"], |night, _| minutes(night.rem_sleep_duration)),
)
.or(&["rem"]);
pub static LIGHT_SLEEP: Metric = metric(
    "light_sleep_min",
    "light sleep",
    Scale("min", 0, 30.0),
    Night,
    MainSleep(&["light_sleep_duration"], |night, _| minutes(night.light_sleep_duration)),
)
.or(&["light"]);
pub static AWAKE: Metric = metric(
    "awake_min",
    "time awake in bed",
    Scale("min", 0, 30.0),
    Night,
    MainSleep(&["awake_time"], |night, _| minutes(night.awake_time)),
)
.or(&["awake_time"])
.made_of(&["sleep_latency_min"]);
pub static SLEEP_LATENCY: Metric = metric(
    "sleep_latency_min",
    "time to fall asleep",
    Scale("min", 0, 10.0),
    Night,
    MainSleep(&["latency"], |night, _| minutes(night.latency)),
)
.or(&["latency"]);
pub static SLEEP_EFFICIENCY: Metric = metric(
    "sleep_efficiency_pct",
    "sleep efficiency",
    Scale("%", 1, 5.0),
    Night,
    MainSleep(&["efficiency"], |night, _| night.efficiency),
)
.or(&["efficiency"])
.made_of(&["total_sleep_min", "awake_min", "sleep_latency_min"]);
pub static BEDTIME: Metric = metric(
    "bedtime_h",
    "bedtime",
    Scale("h", 2, 1.0),
    Night,
    MainSleep(&[], |night, day| Some(night.bedtime_start?.hours_from(day))),
);
pub static WAKE_TIME: Metric = metric(
    "wake_time_h",
    "wake time",
    Scale("h", 2, 1.0),
    Night,
    MainSleep(&[], |night, day| Some(night.bedtime_end?.hours_from(day))),
)
.or(&["wake"]);
pub static SLEEP_24H: Metric = metric("sleep_24h_min", "sleep with naps", Scale("min", 0, 60.0), Night, AllSleep)
    .made_of(&["deep_sleep_min", "rem_sleep_min", "light_sleep_min"]);
pub static TEMPERATURE: Metric = metric(
    "temperature_deviation_c",
    "temperature",
    Scale("°C", 2, 0.5),
    Night,
    Daily(Route::DailyReadiness, &["temperature_deviation"], |day| day.temperature_deviation),
)
.or(&["temperature", "temp"]);
pub static SPO2: Metric =
    metric("spo2_pct", "blood oxygen", Scale("%", 1, 1.0), Night, Spo2(&["spo2_percentage"], Spo2Day::average))
        .or(&["blood_oxygen"]);
pub static BREATHING_DISTURBANCE: Metric = metric(
    "breathing_disturbance_index",
    "breathing disturbance",
    Scale("points", 1, 5.0),
    Night,
    Spo2(&["breathing_disturbance_index"], Spo2Day::breathing_disturbance_index),
)
.or(&["breathing_disturbance", "bdi"]);
pub static STEPS: Metric = metric(
    "steps",
    "step count",
    Scale("steps", 0, 1000.0),
    Day,
    Daily(Route::DailyActivity, &["steps"], |day| day.steps),
)
.made_of(MOVEMENT);
pub static ACTIVE_KCAL: Metric = metric(
    "active_kcal",
    "active burn",
    Scale("kcal", 0, 100.0),
    Day,
    Daily(Route::DailyActivity, &["active_calories"], |day| day.active_calories),
)
.or(&["active_calories"])
.made_of(MOVEMENT);
pub static TOTAL_KCAL: Metric = metric(
    "total_kcal",
    "total burn",
    Scale("kcal", 0, 100.0),
    Day,
    Daily(Route::DailyActivity, &["total_calories"], |day| day.total_calories),
)
.or(&["total_calories", "calories"])
.made_of(MOVEMENT);
pub static SEDENTARY: Metric = metric(
    "sedentary_min",
    "sedentary time",
    Scale("min", 0, 60.0),
    Day,
    Daily(Route::DailyActivity, &["sedentary_time"], |day| minutes(day.sedentary_time)),
)
.or(&["sedentary_time"])
.made_of(MOVEMENT);
pub static WORKOUT_TIME: Metric =
    metric("workout_min", "workout time", Scale("min", 0, 30.0), Day, Workouts).or(&["workouts"]);
pub static STRESS_HIGH: Metric = metric(
    "stress_high_min",
    "time in high stress",
    Scale("min", 0, 60.0),
    Day,
    Daily(Route::DailyStress, &[], |day| minutes(day.stress_high).filter(|_| day.measured_stress())),
)
.or(&["stress"])
.made_of(&["recovery_high_min"]);
pub static RECOVERY_HIGH: Metric = metric(
    "recovery_high_min",
    "restorative time",
    Scale("min", 0, 60.0),
    Day,
    Daily(Route::DailyStress, &[], |day| minutes(day.recovery_high).filter(|_| day.measured_stress())),
);
pub static VO2_MAX: Metric = metric(
    "vo2_max",
    "VO2 max",
    Scale("ml/kg/min", 1, 1.0),
    Day,
    Daily(Route::Vo2Max, &["vo2_max"], |day| positive(day.vo2_max)),
)
.or(&["vo2max", "vo2"]);
pub static VASCULAR_AGE: Metric = metric(
    "vascular_age_y",
    "vascular age",
    Scale("years", 1, 1.0),
    Night,
    Daily(Route::CardiovascularAge, &["vascular_age"], |day| positive(day.vascular_age)),
)
.or(&["cardiovascular_age"]);

pub static METRICS: [&Metric; 29] = [
    &SLEEP_SCORE,
    &READINESS_SCORE,
    &ACTIVITY_SCORE,
    &HRV,
    &LOWEST_HR,
    &SLEEP_HR,
    &BREATHS,
    &TOTAL_SLEEP,
    &DEEP_SLEEP,
    &REM_SLEEP,
    &LIGHT_SLEEP,
    &AWAKE,
    &SLEEP_LATENCY,
    &SLEEP_EFFICIENCY,
    &BEDTIME,
    &WAKE_TIME,
    &SLEEP_24H,
    &TEMPERATURE,
    &SPO2,
    &BREATHING_DISTURBANCE,
    &STEPS,
    &ACTIVE_KCAL,
    &TOTAL_KCAL,
    &SEDENTARY,
    &WORKOUT_TIME,
    &STRESS_HIGH,
    &RECOVERY_HIGH,
    &VO2_MAX,
    &VASCULAR_AGE,
];

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_name_finds_its_own_metric_and_every_ingredient_is_one() {
        for metric in METRICS {
            assert!(metric.names().all(|name| Metric::named(name) == Some(metric)), "{}", metric.name);
            assert!(metric.ingredients.iter().all(|name| METRICS.iter().any(|other| other.name == *name)));
        }
        assert_eq!(Metric::named(" Resting heart-rate "), Some(&LOWEST_HR));
    }
}
