//! The collections that analyses read, and which of their fields.

use oura_core::{Collection, Days, collection};

/// The collections that analyses read.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Route {
    Sleep,
    DailySleep,
    DailyReadiness,
    DailyActivity,
    DailyStress,
    DailySpo2,
    CardiovascularAge,
    Vo2Max,
    Workout,
    Tag,
    Ring,
}

impl Route {
    pub fn collection(self) -> &'static Collection {
        match self {
            Self::Sleep => &collection::SLEEP,
            Self::DailySleep => &collection::DAILY_SLEEP,
            Self::DailyReadiness => &collection::DAILY_READINESS,
            Self::DailyActivity => &collection::DAILY_ACTIVITY,
            Self::DailyStress => &collection::DAILY_STRESS,
            Self::DailySpo2 => &collection::DAILY_SPO2,
            Self::CardiovascularAge => &collection::DAILY_CARDIOVASCULAR_AGE,
            Self::Vo2Max => &collection::VO2_MAX,
            Self::Workout => &collection::WORKOUT,
            Self::Tag => &collection::ENHANCED_TAG,
            Self::Ring => &collection::RING_CONFIGURATION,
        }
    }

    /// As Oura spells it.
    pub fn name(self) -> &'static str {
        self.collection().route
    }

    /// The fields without which a document of this route cannot be placed or trusted, whatever else
    /// is wanted of it.
    pub fn basic_fields(self) -> &'static [&'static str] {
        match self {
            Self::Sleep => &[
                "type",
                "bedtime_start",
                "bedtime_end",
                "total_sleep_duration",
                "time_in_bed",
                "sleep_algorithm_version",
            ],
            Self::DailyActivity => &["non_wear_time", "resting_time"],
            Self::DailyStress => &["stress_high", "recovery_high", "day_summary"],
            Self::Workout => &["start_datetime", "end_datetime", "activity", "intensity"],
            Self::Tag => &[
                "tag_type_code",
                "custom_name",
                "comment",
                "start_day",
                "start_time",
                "end_day",
                "end_time",
            ],
            Self::Ring => &["set_up_at"],
            _ => &[],
        }
    }

    /// The days whose documents must be read for the values of `days`. A sleep or a workout can
    /// overlap one of the next day.
    pub fn reads(self, days: Days) -> Days {
        if matches!(self, Self::Sleep | Self::Workout) {
            days.widened(1, 1)
        } else {
            days
        }
    }

    /// The numbers that metrics are made from. With the basic fields, they give every metric but
    /// those of a night's series.
    pub fn metric_fields(self) -> &'static [&'static str] {
        match self {
            Self::Sleep => &[
                "average_breath",
                "average_heart_rate",
                "average_hrv",
                "awake_time",
                "deep_sleep_duration",
                "efficiency",
                "latency",
                "light_sleep_duration",
                "lowest_heart_rate",
                "rem_sleep_duration",
                "restless_periods",
                "time_in_bed",
                "total_sleep_duration",
            ],
            Self::DailySleep => &["score"],
            Self::DailyReadiness => &["score", "temperature_deviation"],
            Self::DailyActivity => &[
                "active_calories",
                "equivalent_walking_distance",
                "high_activity_met_minutes",
                "high_activity_time",
                "medium_activity_met_minutes",
                "medium_activity_time",
                "non_wear_time",
                "resting_time",
                "score",
                "sedentary_time",
                "steps",
                "total_calories",
            ],
            Self::DailyStress => &["recovery_high", "stress_high"],
            Self::DailySpo2 => &["breathing_disturbance_index", "spo2_percentage"],
            Self::CardiovascularAge => &["vascular_age"],
            Self::Vo2Max => &["vo2_max"],
            Self::Workout | Self::Tag | Self::Ring => &[],
        }
    }
}

/// A route, and the fields that are wanted of it beside its basic ones.
pub type Need = (Route, &'static [&'static str]);
