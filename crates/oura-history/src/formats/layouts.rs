//! The columns of each collection's file, in the Membership Hub's export and in the older
//! downloads.
//!
//! A cell's text does not tell its type: `442` is a string of sleep stages in one column and a
//! number in the next.

use oura_core::{Collection, Dating, collection as oura};

use super::table::cell::Kind::{
    self, Average, Codes, Day, Digits, Flag, List, Moment, MomentOrTime, Name, Number, Object,
    Series, Stages, Text, Word,
};
use super::table::cell::Scale;
use super::table::{Column, Shape, squashed};

pub struct Layout {
    pub collection: &'static Collection,
    /// What Oura calls its files, if not only after the route.
    names: &'static [&'static str],
    /// What a person would call them.
    pub(super) word: &'static str,
    /// Some of the names within its `contributors`. Three files have little else to tell them
    /// apart.
    pub(super) contributors: &'static [&'static str],
    columns: &'static [Column],
    flattened: &'static [Column],
    extras: &'static [Column],
    pub(super) form: Form,
    pub(super) is_supplement: bool,
}

/// How a row differs from the API's document.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Form {
    Document,
    /// Any number of tags, with one text.
    LegacyTags,
    /// The bedtime advice of 2023, with other words for its status.
    Bedtime,
}

impl Layout {
    pub(super) fn names(&self) -> impl Iterator<Item = String> {
        let route = self.names.is_empty().then_some(self.collection.route);
        self.names.iter().copied().chain(route).map(squashed)
    }

    pub(super) fn shape(&self) -> Shape {
        let Self {
            columns,
            flattened,
            extras,
            ..
        } = *self;
        Shape {
            columns,
            flattened,
            extras,
            key: self.key(),
            dating: self.collection.dating,
        }
    }

    fn key(&self) -> &'static str {
        match self.collection.dating {
            Dating::Span { .. } if self.form == Form::Document => "start_day",
            Dating::Day | Dating::Span { .. } => "day",
            Dating::Instant => "timestamp",
            Dating::Undated => "id",
        }
    }
}

// The bounds are far outside what a body does. They catch a slipped decimal mark or column, not an
// odd night.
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
    Column {
        field,
        kind,
        titles: &[],
    }
}

const fn layout(
    collection: &'static Collection,
    word: &'static str,
    columns: &'static [Column],
) -> Layout {
    Layout {
        collection,
        names: &[],
        word,
        contributors: &[],
        columns,
        flattened: &[],
        extras: &[],
        form: Form::Document,
        is_supplement: false,
    }
}

/// The columns into which the downloads of 2023 spread an object of ratings, followed by any
/// others.
macro_rules! ratings {
    ($path:literal, $prefix:literal, [$($name:literal),+] $(, $other:expr)*) => {
        &[$(Column { field: concat!($path, $name), kind: RATING, titles: &[concat!($prefix, $name)] },)+ $($other),*]
    };
}

const fn titled(field: &'static str, kind: Kind, titles: &'static [&'static str]) -> Column {
    Column {
        field,
        kind,
        titles,
    }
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
    column("start_time", MomentOrTime),
    column("end_time", MomentOrTime),
    column("start_day", Day),
    column("end_day", Day),
    column("comment", Text),
    titled("custom_name", Text, &["custom_name", "custom_tag_name"]),
];
const LEGACY_TAGS: &[Column] = &[
    ID,
    DAY,
    column("tags", Codes),
    column("text", Text),
    column("timestamp", MomentOrTime),
];
const BEDTIME: &[Column] = &[
    titled("day", Day, &["date", "day"]),
    titled(
        "optimal_bedtime.end_offset",
        SIGNED,
        &["bedtime_window_end"],
    ),
    titled(
        "optimal_bedtime.start_offset",
        SIGNED,
        &["bedtime_window_start"],
    ),
    column("status", Word),
];
const VO2_MAX: &[Column] = &[
    ID,
    DAY,
    TIMESTAMP,
    column("vo2_max", Number(Scale::whole(0, 200))),
];
const REST: &[Column] = &[
    ID,
    column("end_day", Day),
    column("end_time", MomentOrTime),
    column("episodes", List),
    column("start_day", Day),
    column("start_time", MomentOrTime),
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

#[rustfmt::skip]
const FLAT_DAILY_SLEEP: &[Column] = ratings!("contributors.", "contributors_",
    ["deep_sleep", "efficiency", "latency", "rem_sleep", "restfulness", "timing", "total_sleep"]);
#[rustfmt::skip]
const FLAT_READINESS: &[Column] = ratings!("contributors.", "contributors_",
    ["activity_balance", "body_temperature", "hrv_balance", "previous_day_activity", "previous_night", "recovery_index",
     "resting_heart_rate", "sleep_balance", "sleep_regularity"]);
#[rustfmt::skip]
const FLAT_ACTIVITY: &[Column] = ratings!("contributors.", "contributors_",
    ["meet_daily_targets", "move_every_hour", "recovery_time", "stay_active", "training_frequency", "training_volume"],
    titled("met.items", Series, &["met_1_min"]));
#[rustfmt::skip]
const FLAT_SLEEP: &[Column] = ratings!("readiness.contributors.", "readiness_contributors_",
    ["activity_balance", "body_temperature", "hrv_balance", "previous_day_activity", "previous_night", "recovery_index",
     "resting_heart_rate", "sleep_balance", "sleep_regularity"],
    titled("readiness.score", RATING, &["readiness_score"]),
    titled("readiness.temperature_deviation", CELSIUS, &["readiness_temperature_deviation"]),
    titled("readiness.temperature_trend_deviation", CELSIUS, &["readiness_temperature_trend_deviation"]),
    titled("heart_rate.items", Series, &["heart_rate_5_min"]),
    titled("hrv.items", Series, &["hrv_5_min"]));
/// The downloads of 2023 rate each sleep, where the API rates only the day.
#[rustfmt::skip]
const RATED_SLEEP: &[Column] = ratings!("contributors.", "contributors_",
    ["deep_sleep", "efficiency", "latency", "rem_sleep", "restfulness", "timing", "total_sleep"], CONTRIBUTORS, SCORE);
const FLAT_RESILIENCE: &[Column] = &[
    titled(
        "contributors.daytime_recovery",
        Number(Scale::real(0, 100)),
        &["contributors_daytime_recovery"],
    ),
    titled(
        "contributors.sleep_recovery",
        Number(Scale::real(0, 100)),
        &["contributors_sleep_recovery"],
    ),
    titled(
        "contributors.stress",
        Number(Scale::real(0, 100)),
        &["contributors_stress"],
    ),
];

/// One for each collection, in their order, and then those that only some exports have.
pub(super) static LAYOUTS: [Layout; 20] = [
    Layout {
        contributors: &["deep_sleep", "rem_sleep", "restfulness"],
        flattened: FLAT_DAILY_SLEEP,
        ..layout(
            &oura::DAILY_SLEEP,
            "sleep",
            &[ID, CONTRIBUTORS, DAY, SCORE, TIMESTAMP],
        )
    },
    Layout {
        contributors: &[
            "activity_balance",
            "hrv_balance",
            "recovery_index",
            "resting_heart_rate",
        ],
        flattened: FLAT_READINESS,
        ..layout(&oura::DAILY_READINESS, "readiness", READINESS)
    },
    Layout {
        contributors: &["meet_daily_targets", "stay_active", "training_volume"],
        flattened: FLAT_ACTIVITY,
        ..layout(&oura::DAILY_ACTIVITY, "activity", ACTIVITY)
    },
    layout(
        &oura::DAILY_STRESS,
        "stress",
        &[
            ID,
            DAY,
            column("day_summary", Word),
            column("recovery_high", SECONDS),
            column("stress_high", SECONDS),
        ],
    ),
    Layout {
        contributors: &["daytime_recovery", "sleep_recovery"],
        flattened: FLAT_RESILIENCE,
        ..layout(
            &oura::DAILY_RESILIENCE,
            "resilience",
            &[ID, DAY, CONTRIBUTORS, column("level", Word)],
        )
    },
    layout(
        &oura::DAILY_SPO2,
        "spo2",
        &[
            ID,
            column("breathing_disturbance_index", COUNT),
            DAY,
            titled(
                "spo2_percentage",
                Average,
                &["spo2_percentage", "spo2_percentage_average"],
            ),
        ],
    ),
    layout(
        &oura::DAILY_CARDIOVASCULAR_AGE,
        "vascular",
        &[
            ID,
            DAY,
            column("pulse_wave_velocity", RATE),
            column("vascular_age", Number(Scale::whole(0, 200))),
        ],
    ),
    layout(&oura::VO2_MAX, "vo2", VO2_MAX),
    Layout {
        names: &["sleepmodel", "sleep"],
        flattened: FLAT_SLEEP,
        extras: RATED_SLEEP,
        ..layout(&oura::SLEEP, "sleep", SLEEP)
    },
    layout(
        &oura::SLEEP_TIME,
        "bedtime",
        &[
            ID,
            DAY,
            column("optimal_bedtime", Object),
            column("recommendation", Word),
            column("status", Word),
        ],
    ),
    Layout {
        names: &["workout", "workouts"],
        ..layout(&oura::WORKOUT, "workout", WORKOUT)
    },
    Layout {
        names: &["session", "sessions"],
        ..layout(&oura::SESSION, "session", SESSION)
    },
    Layout {
        names: &["enhancedtag", "tag", "tags"],
        ..layout(&oura::ENHANCED_TAG, "tag", TAG)
    },
    layout(&oura::REST_MODE_PERIOD, "restmode", REST),
    Layout {
        extras: &[column("quality", Word)],
        ..layout(
            &oura::HEART_RATE,
            "heart",
            &[TIMESTAMP, column("bpm", PULSE), column("source", Word)],
        )
    },
    layout(
        &oura::RING_BATTERY_LEVEL,
        "battery",
        &[
            TIMESTAMP,
            column("charging", Flag),
            column("in_charger", Flag),
            column("level", RATING),
        ],
    ),
    layout(&oura::RING_CONFIGURATION, "configuration", RING),
    Layout {
        names: &["dailyvo2maxestimate"],
        is_supplement: true,
        ..layout(&oura::VO2_MAX, "vo2", VO2_MAX)
    },
    Layout {
        names: &["tag", "tags"],
        form: Form::LegacyTags,
        is_supplement: true,
        ..layout(&oura::ENHANCED_TAG, "tag", LEGACY_TAGS)
    },
    Layout {
        names: &["bedtime"],
        form: Form::Bedtime,
        ..layout(&oura::SLEEP_TIME, "bedtime", BEDTIME)
    },
];

/// No route of the API has these.
pub static PERIOD_START: Collection = Collection {
    route: "period_start",
    scope: "",
    dating: Dating::Day,
    moment: None,
    local_moment: false,
};

/// Nor these.
pub static CYCLE_PHASE: Collection = Collection {
    route: "cycle_phase",
    scope: "",
    dating: Dating::Day,
    moment: None,
    local_moment: false,
};

pub static CYCLE: [&Collection; 2] = [&PERIOD_START, &CYCLE_PHASE];

/// They are not among `LAYOUTS`, since a file is read as one of these only on request. The flow and
/// the statistics beside these columns are not kept.
pub(super) static CYCLE_LAYOUTS: [Layout; 2] = [
    Layout {
        names: &["periodstartdsr"],
        ..layout(
            &PERIOD_START,
            "period",
            &[ID, DAY, column("is_start", Flag)],
        )
    },
    Layout {
        names: &["dailycyclephases"],
        ..layout(
            &CYCLE_PHASE,
            "cycle",
            &[
                ID,
                DAY,
                column("cycle_phase", Word),
                column("day_of_cycle", Number(Scale::whole(0, 1000))),
            ],
        )
    },
];

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_collection_has_a_layout_with_its_key_and_its_moment() {
        for (layout, collection) in LAYOUTS.iter().zip(oura::ALL) {
            let has = |field| layout.columns.iter().any(|column| column.field == field);
            assert!(
                layout.collection == collection
                    && has(layout.key())
                    && collection.moment.is_none_or(has)
            );
        }
    }
}
