//! The one table of metrics. Arguments, requests and the reference all derive from it.

use super::Better::{Higher, Lower};
use super::Kind::{Count, Minutes, Percentage, Quantity, Score, TemperatureDeviation, TimeOfDay};
use super::Measured::{AboveZero, AsPulse};
use super::Metric;
use super::Origin::{
    AllSleep, Course, Daily, MainSleep, Naps, Number, OtherSleep, Seconds, Spo2, Workouts,
};
use super::Timing::{Day, Night};
use super::margin::Margin::{Fixed, ShareOfMean};
use super::row::{Names, Scale, metric};
use crate::{LowPoint, Route, SleepPeriod, Spo2Day, Waking};

#[rustfmt::skip]
const MOVEMENT: Names = &[
    "activity_score", "steps", "active_kcal", "total_kcal", "sedentary_min", "workout_min", "high_activity_min",
    "medium_activity_min", "walking_equivalent_km", "training_load_met_min",
];
#[rustfmt::skip]
const SLEEP_PARTS: Names = &[
    "total_sleep_min", "sleep_24h_min", "deep_sleep_min", "rem_sleep_min", "light_sleep_min", "awake_min",
    "sleep_latency_min", "sleep_efficiency_pct", "bedtime_h", "wake_time_h", "time_in_bed_min", "midsleep_h",
    "restless_periods", "deep_sleep_pct", "rem_sleep_pct", "wakings", "awake_after_onset_min",
];
/// Readiness also rates the day before's activity.
#[rustfmt::skip]
const READINESS_PARTS: Names = &[
    "hrv_ms", "lowest_hr_bpm", "sleep_hr_bpm", "temperature_deviation_c", "sleep_score", "total_sleep_min",
    "sleep_24h_min", "activity_score", "steps", "active_kcal", "total_kcal", "sedentary_min", "workout_min",
    "time_in_bed_min", "lowest_hr_at_pct", "high_activity_min", "medium_activity_min", "walking_equivalent_km",
    "training_load_met_min",
];

const STAGES: Names = &["sleep_phase_30_sec", "sleep_phase_5_min"];

/// Every metric of the table.
pub fn all() -> impl Iterator<Item = &'static Metric> + Clone {
    METRICS.iter().copied()
}

pub static SLEEP_SCORE: Metric = metric(
    "sleep_score",
    "sleep score",
    Scale(Score, "points", 1, 10.0),
    Night,
    Number(Route::DailySleep, &["score"]),
)
.measured(AboveZero)
.made_of(SLEEP_PARTS)
.better(Higher)
.with_margin(Fixed(4.0));
pub static READINESS_SCORE: Metric = metric(
    "readiness_score",
    "readiness",
    Scale(Score, "points", 1, 10.0),
    Night,
    Number(Route::DailyReadiness, &["score"]),
)
.measured(AboveZero)
.or(&["readiness"])
.made_of(READINESS_PARTS)
.better(Higher)
.with_margin(Fixed(4.0));
pub static ACTIVITY_SCORE: Metric = metric(
    "activity_score",
    "activity score",
    Scale(Score, "points", 1, 10.0),
    Day,
    Number(Route::DailyActivity, &["score"]),
)
.measured(AboveZero)
.or(&["activity"])
.made_of(MOVEMENT)
.better(Higher)
.with_margin(Fixed(4.0));
pub static HRV: Metric = metric(
    "hrv_ms",
    "HRV",
    Scale(Quantity, "ms", 1, 10.0),
    Night,
    Number(Route::Sleep, &["average_hrv"]),
)
.measured(AboveZero)
.or(&["average_hrv", "heart_rate_variability"])
.least_spread(0.05)
.better(Higher)
.with_margin(ShareOfMean(0.1));
pub static LOWEST_HR: Metric = metric(
    "lowest_hr_bpm",
    "lowest pulse",
    Scale(Quantity, "bpm", 1, 5.0),
    Night,
    Number(Route::Sleep, &["lowest_heart_rate"]),
)
.measured(AsPulse)
.or(&[
    "rhr",
    "resting_hr",
    "resting_heart_rate",
    "lowest_heart_rate",
])
.better(Lower)
.with_margin(Fixed(2.0));
pub static SLEEP_HR: Metric = metric(
    "sleep_hr_bpm",
    "sleeping pulse",
    Scale(Quantity, "bpm", 1, 5.0),
    Night,
    Number(Route::Sleep, &["average_heart_rate"]),
)
.measured(AsPulse)
.or(&["hr", "pulse", "heart_rate", "average_heart_rate"])
.made_of(&["lowest_hr_bpm"])
.remarking("about 2 bpm above the Oura app's")
.better(Lower)
.with_margin(Fixed(2.0));
pub static BREATHS: Metric = metric(
    "breaths_per_min",
    "breathing rate",
    Scale(Quantity, "breaths/min", 1, 1.0),
    Night,
    Number(Route::Sleep, &["average_breath"]),
)
.measured(AboveZero)
.or(&["breathing_rate", "respiratory_rate", "average_breath"])
.least_spread(0.25);
pub static TOTAL_SLEEP: Metric = metric(
    "total_sleep_min",
    "total sleep",
    Scale(Minutes, "min", 0, 60.0),
    Night,
    Seconds(Route::Sleep, &["total_sleep_duration"]),
)
.or(&["sleep", "sleep_duration"])
.made_of(&[
    "deep_sleep_min",
    "rem_sleep_min",
    "light_sleep_min",
    "sleep_24h_min",
])
.better(Higher)
.with_margin(Fixed(30.0));
pub static DEEP_SLEEP: Metric = metric(
    "deep_sleep_min",
    "deep sleep",
    Scale(Minutes, "min", 0, 30.0),
    Night,
    Seconds(Route::Sleep, &["deep_sleep_duration"]),
)
.or(&["deep"])
.better(Higher);
pub static REM_SLEEP: Metric = metric(
    "rem_sleep_min",
    "REM sleep",
    Scale(Minutes, "min", 0, 30.0),
    Night,
    Seconds(Route::Sleep, &["rem_sleep_duration"]),
)
.or(&["rem"])
.better(Higher);
pub static LIGHT_SLEEP: Metric = metric(
    "light_sleep_min",
    "light sleep",
    Scale(Minutes, "min", 0, 30.0),
    Night,
    Seconds(Route::Sleep, &["light_sleep_duration"]),
)
.or(&["light"]);
pub static AWAKE: Metric = metric(
    "awake_min",
    "time awake in bed",
    Scale(Minutes, "min", 0, 30.0),
    Night,
    Seconds(Route::Sleep, &["awake_time"]),
)
.or(&["awake_time"])
.made_of(&["sleep_latency_min"])
.better(Lower);
pub static SLEEP_LATENCY: Metric = metric(
    "sleep_latency_min",
    "time to fall asleep",
    Scale(Minutes, "min", 0, 10.0),
    Night,
    Seconds(Route::Sleep, &["latency"]),
)
.or(&["latency"])
.better(Lower)
.with_margin(Fixed(5.0));
pub static SLEEP_EFFICIENCY: Metric = metric(
    "sleep_efficiency_pct",
    "sleep efficiency",
    Scale(Percentage, "%", 1, 5.0),
    Night,
    Number(Route::Sleep, &["efficiency"]),
)
.or(&["efficiency"])
.made_of(&["total_sleep_min", "awake_min", "sleep_latency_min"])
.better(Higher);
pub static BEDTIME: Metric = metric(
    "bedtime_h",
    "bedtime",
    Scale(TimeOfDay, "h", 2, 1.0),
    Night,
    MainSleep(&[], |night, day| Some(night.bedtime_start?.hours_from(day))),
);
pub static WAKE_TIME: Metric = metric(
    "wake_time_h",
    "wake time",
    Scale(TimeOfDay, "h", 2, 1.0),
    Night,
    MainSleep(&[], |night, day| Some(night.bedtime_end?.hours_from(day))),
)
.or(&["wake"]);
pub static SLEEP_24H: Metric = metric(
    "sleep_24h_min",
    "sleep with naps",
    Scale(Minutes, "min", 0, 60.0),
    Night,
    AllSleep,
)
.made_of(&["deep_sleep_min", "rem_sleep_min", "light_sleep_min"])
.better(Higher)
.with_margin(Fixed(30.0));
pub static TEMPERATURE: Metric = metric(
    "temperature_deviation_c",
    "temperature deviation",
    Scale(TemperatureDeviation, "°C", 2, 0.5),
    Night,
    Number(Route::DailyReadiness, &["temperature_deviation"]),
)
.or(&["temperature", "temp"])
.least_spread(0.1);
pub static SPO2: Metric = metric(
    "spo2_pct",
    "blood oxygen",
    Scale(Percentage, "%", 1, 1.0),
    Night,
    Spo2(&["spo2_percentage"], Spo2Day::average),
)
.or(&["blood_oxygen"])
.better(Higher);
pub static BREATHING_DISTURBANCE: Metric = metric(
    "breathing_disturbance_index",
    "breathing disturbance",
    Scale(Score, "points", 1, 5.0),
    Night,
    Spo2(
        &["breathing_disturbance_index"],
        Spo2Day::breathing_disturbance_index,
    ),
)
.or(&["breathing_disturbance", "bdi"])
.better(Lower);
pub static STEPS: Metric = metric(
    "steps",
    "step count",
    Scale(Count, "steps", 0, 1000.0),
    Day,
    Number(Route::DailyActivity, &["steps"]),
)
.made_of(MOVEMENT)
.better(Higher)
.adding_up();
pub static ACTIVE_KCAL: Metric = metric(
    "active_kcal",
    "active burn",
    Scale(Quantity, "kcal", 0, 100.0),
    Day,
    Number(Route::DailyActivity, &["active_calories"]),
)
.or(&["active_calories"])
.made_of(MOVEMENT)
.better(Higher)
.adding_up();
pub static TOTAL_KCAL: Metric = metric(
    "total_kcal",
    "total burn",
    Scale(Quantity, "kcal", 0, 100.0),
    Day,
    Number(Route::DailyActivity, &["total_calories"]),
)
.or(&["total_calories", "calories"])
.made_of(MOVEMENT);
pub static SEDENTARY: Metric = metric(
    "sedentary_min",
    "sedentary time",
    Scale(Minutes, "min", 0, 60.0),
    Day,
    Seconds(Route::DailyActivity, &["sedentary_time"]),
)
.or(&["sedentary_time"])
.made_of(MOVEMENT)
.better(Lower);
pub static WORKOUT_TIME: Metric = metric(
    "workout_min",
    "workout time",
    Scale(Minutes, "min", 0, 30.0),
    Day,
    Workouts,
)
.or(&["workouts"])
.without_usual_range()
.better(Higher)
.adding_up();
pub static STRESS_HIGH: Metric = metric(
    "stress_high_min",
    "time in high stress",
    Scale(Minutes, "min", 0, 60.0),
    Day,
    Daily(Route::DailyStress, &[], |day| {
        day.stress_minutes("stress_high")
    }),
)
.or(&["stress"])
.made_of(&["recovery_high_min"])
.better(Lower);
pub static RECOVERY_HIGH: Metric = metric(
    "recovery_high_min",
    "restorative time",
    Scale(Minutes, "min", 0, 60.0),
    Day,
    Daily(Route::DailyStress, &[], |day| {
        day.stress_minutes("recovery_high")
    }),
)
.better(Higher);
pub static VO2_MAX: Metric = metric(
    "vo2_max",
    "VO2 max",
    Scale(Quantity, "ml/kg/min", 1, 1.0),
    Day,
    Number(Route::Vo2Max, &["vo2_max"]),
)
.measured(AboveZero)
.or(&["vo2max", "vo2"])
.occasional()
.without_usual_range()
.better(Higher);
pub static VASCULAR_AGE: Metric = metric(
    "vascular_age_y",
    "vascular age",
    Scale(Quantity, "years", 1, 1.0),
    Night,
    Number(Route::CardiovascularAge, &["vascular_age"]),
)
.measured(AboveZero)
.or(&["cardiovascular_age"])
.without_usual_range()
.better(Lower);

pub static TIME_IN_BED: Metric = metric(
    "time_in_bed_min",
    "time in bed",
    Scale(Minutes, "min", 0, 60.0),
    Night,
    Seconds(Route::Sleep, &["time_in_bed"]),
)
.measured(AboveZero)
.made_of(SLEEP_PARTS)
.with_margin(Fixed(30.0));
pub static MIDSLEEP: Metric = metric(
    "midsleep_h",
    "middle of sleep",
    Scale(TimeOfDay, "h", 2, 1.0),
    Night,
    MainSleep(&["latency"], SleepPeriod::midsleep),
)
.or(&["sleep_midpoint"])
.made_of(&["bedtime_h", "wake_time_h", "sleep_latency_min"]);
pub static RESTLESS_PERIODS: Metric = metric(
    "restless_periods",
    "restlessness",
    Scale(Count, "restless periods", 0, 50.0),
    Night,
    Number(Route::Sleep, &["restless_periods"]),
)
.or(&["restlessness"])
.made_of(&["total_sleep_min"])
.better(Lower);
pub static DEEP_SLEEP_SHARE: Metric = metric(
    "deep_sleep_pct",
    "share of deep sleep",
    Scale(Percentage, "%", 1, 5.0),
    Night,
    MainSleep(&["deep_sleep_duration"], |night, _| {
        night.percent_of_sleep("deep_sleep_duration")
    }),
)
.or(&["deep_pct"])
.made_of(&["deep_sleep_min", "total_sleep_min", "sleep_24h_min"])
.better(Higher);
pub static REM_SLEEP_SHARE: Metric = metric(
    "rem_sleep_pct",
    "share of REM sleep",
    Scale(Percentage, "%", 1, 5.0),
    Night,
    MainSleep(&["rem_sleep_duration"], |night, _| {
        night.percent_of_sleep("rem_sleep_duration")
    }),
)
.or(&["rem_pct"])
.made_of(&["rem_sleep_min", "total_sleep_min", "sleep_24h_min"])
.better(Higher);
pub static WAKINGS: Metric = metric(
    "wakings",
    "number of wakings",
    Scale(Count, "wakings", 1, 2.0),
    Night,
    Course(STAGES, |records, day| {
        Some(Waking::all(records, day)?.len() as f64)
    }),
)
.or(&["awakenings", "wake_ups"])
.made_of(&["awake_min", "awake_after_onset_min", "sleep_efficiency_pct"])
.least_spread(1.0)
.better(Lower);
pub static AWAKE_AFTER_ONSET: Metric = metric(
    "awake_after_onset_min",
    "time awake in the night",
    Scale(Minutes, "min", 0, 30.0),
    Night,
    Course(STAGES, |records, day| {
        Some(Waking::minutes_in(&Waking::all(records, day)?))
    }),
)
.or(&["waso"])
.made_of(&["awake_min", "sleep_efficiency_pct"])
.better(Lower);
pub static LOWEST_HR_AT: Metric = metric(
    "lowest_hr_at_pct",
    "timing of the pulse's low point",
    Scale(Percentage, "%", 0, 10.0),
    Night,
    Course(&["heart_rate"], |records, day| {
        Some(LowPoint::of(&crate::Night::pulse_only(records, day)?)?.percent)
    }),
)
.or(&["low_point"])
.remarking("0 is bedtime, 100 getting up")
.better(Lower);
pub static NAP_TIME: Metric = metric(
    "nap_min",
    "sleep outside the night",
    Scale(Minutes, "min", 0, 30.0),
    Day,
    OtherSleep,
)
.made_of(&["sleep_24h_min"])
.without_usual_range()
.adding_up();
pub static HIGH_ACTIVITY: Metric = metric(
    "high_activity_min",
    "high activity",
    Scale(Minutes, "min", 0, 15.0),
    Day,
    Seconds(Route::DailyActivity, &["high_activity_time"]),
)
.made_of(MOVEMENT)
.without_usual_range()
.better(Higher)
.adding_up();
pub static MEDIUM_ACTIVITY: Metric = metric(
    "medium_activity_min",
    "medium activity",
    Scale(Minutes, "min", 0, 30.0),
    Day,
    Seconds(Route::DailyActivity, &["medium_activity_time"]),
)
.made_of(MOVEMENT)
.better(Higher)
.adding_up();
pub static WALKING_EQUIVALENT: Metric = metric(
    "walking_equivalent_km",
    "walking equivalent",
    Scale(Quantity, "km", 1, 1.0),
    Day,
    Daily(
        Route::DailyActivity,
        &["equivalent_walking_distance"],
        |day| Some(day.numbers.get("equivalent_walking_distance")? / 1000.0),
    ),
)
.or(&["walking_equivalent"])
.made_of(MOVEMENT)
.better(Higher)
.adding_up();
pub static TRAINING_LOAD: Metric = metric(
    "training_load_met_min",
    "training load",
    Scale(Quantity, "MET min", 0, 100.0),
    Day,
    Daily(
        Route::DailyActivity,
        &["medium_activity_met_minutes", "high_activity_met_minutes"],
        |day| {
            Some(
                day.numbers.get("medium_activity_met_minutes")?
                    + day.numbers.get("high_activity_met_minutes")?,
            )
        },
    ),
)
.or(&["training_load"])
.made_of(MOVEMENT)
.without_usual_range()
.adding_up();

pub static NAPS: Metric = metric(
    "naps",
    "number of naps",
    Scale(Count, "naps", 1, 1.0),
    Day,
    Naps,
)
.made_of(&["sleep_24h_min", "nap_min"])
.without_usual_range()
.adding_up();

/// A new metric goes at the end, since this is the order of the columns of SQL's `days`.
static METRICS: &[&Metric] = &[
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
    &TIME_IN_BED,
    &MIDSLEEP,
    &RESTLESS_PERIODS,
    &DEEP_SLEEP_SHARE,
    &REM_SLEEP_SHARE,
    &WAKINGS,
    &AWAKE_AFTER_ONSET,
    &LOWEST_HR_AT,
    &NAP_TIME,
    &HIGH_ACTIVITY,
    &MEDIUM_ACTIVITY,
    &WALKING_EQUIVALENT,
    &TRAINING_LOAD,
    &NAPS,
];

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn records_keep_the_fields_of_every_metric() {
        for metric in all().filter(|metric| !metric.needs_series()) {
            for (route, fields) in metric.needs() {
                assert!(
                    fields
                        .iter()
                        .all(|field| route.metric_fields().contains(field)),
                    "{}",
                    metric.name
                );
            }
        }
    }

    #[test]
    fn every_name_finds_its_own_metric_and_every_ingredient_is_one() {
        for metric in all() {
            assert!(
                metric
                    .names()
                    .all(|name| Metric::named(name) == Some(metric)),
                "{}",
                metric.name
            );
            assert!(
                metric
                    .ingredients
                    .iter()
                    .all(|name| all().any(|other| other.name == *name))
            );
        }
        assert_eq!(Metric::named(" Resting heart-rate "), Some(&LOWEST_HR));
    }
}
