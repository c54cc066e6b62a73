//! The one table of Oura's collections: where each lives, what it needs, and how it is dated.

/// How the documents of a collection are placed in time.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Dating {
    /// By `day`.
    Day,
    /// By `start_day` and `end_day`. Oura filters on the start alone, so a query must reach back.
    Span {
        look_back_days: i64,
        /// Whether a span without an end is still going on, rather than one day long.
        open_ended: bool,
    },
    /// By `timestamp`. Such rows have no id.
    Instant,
    Undated,
}

#[derive(Debug, PartialEq, Eq, Hash)]
pub struct Collection {
    /// The path under `usercollection/`.
    pub route: &'static str,
    pub scope: &'static str,
    pub dating: Dating,
    /// The field that orders documents within a day.
    pub moment: Option<&'static str>,
    /// Whether `moment` carries the wearer's own UTC offset.
    pub local_moment: bool,
}

impl Collection {
    /// The route in lower case, as users name it.
    pub fn name(&self) -> String {
        self.route.to_ascii_lowercase()
    }

    pub fn has_ids(&self) -> bool {
        self.dating != Dating::Instant
    }
}

const fn daily(route: &'static str, scope: &'static str) -> Collection {
    Collection {
        route,
        scope,
        dating: Dating::Day,
        moment: None,
        local_moment: false,
    }
}

const fn local(
    route: &'static str,
    scope: &'static str,
    dating: Dating,
    moment: &'static str,
) -> Collection {
    Collection {
        route,
        scope,
        dating,
        moment: Some(moment),
        local_moment: true,
    }
}

const fn utc(
    route: &'static str,
    scope: &'static str,
    dating: Dating,
    moment: &'static str,
) -> Collection {
    Collection {
        route,
        scope,
        dating,
        moment: Some(moment),
        local_moment: false,
    }
}

// Some people tag several times a day, so all of their history would be many pages. Rest periods
// are always few.
const TAG_SPAN: Dating = Dating::Span {
    look_back_days: 366,
    open_ended: false,
};
const REST_SPAN: Dating = Dating::Span {
    look_back_days: 100 * 366,
    open_ended: true,
};

pub static DAILY_SLEEP: Collection = daily("daily_sleep", "daily");
pub static DAILY_READINESS: Collection = daily("daily_readiness", "daily");
pub static DAILY_ACTIVITY: Collection = local("daily_activity", "daily", Dating::Day, "timestamp");
pub static DAILY_STRESS: Collection = daily("daily_stress", "daily");
pub static DAILY_RESILIENCE: Collection = daily("daily_resilience", "stress");
pub static DAILY_SPO2: Collection = daily("daily_spo2", "spo2");
pub static DAILY_CARDIOVASCULAR_AGE: Collection = daily("daily_cardiovascular_age", "heart_health");
pub static VO2_MAX: Collection = utc("vO2_max", "heart_health", Dating::Day, "timestamp");
pub static SLEEP: Collection = local("sleep", "daily", Dating::Day, "bedtime_start");
pub static SLEEP_TIME: Collection = daily("sleep_time", "daily");
pub static WORKOUT: Collection = local("workout", "workout", Dating::Day, "start_datetime");
pub static SESSION: Collection = local("session", "session", Dating::Day, "start_datetime");
pub static ENHANCED_TAG: Collection = local("enhanced_tag", "tag", TAG_SPAN, "start_time");
pub static REST_MODE_PERIOD: Collection =
    local("rest_mode_period", "daily", REST_SPAN, "start_time");
pub static HEART_RATE: Collection = utc("heartrate", "heartrate", Dating::Instant, "timestamp");
pub static RING_BATTERY_LEVEL: Collection = utc(
    "ring_battery_level",
    "ring_configuration",
    Dating::Instant,
    "timestamp",
);
pub static RING_CONFIGURATION: Collection = utc(
    "ring_configuration",
    "ring_configuration",
    Dating::Undated,
    "set_up_at",
);

pub static ALL: [&Collection; 17] = [
    &DAILY_SLEEP,
    &DAILY_READINESS,
    &DAILY_ACTIVITY,
    &DAILY_STRESS,
    &DAILY_RESILIENCE,
    &DAILY_SPO2,
    &DAILY_CARDIOVASCULAR_AGE,
    &VO2_MAX,
    &SLEEP,
    &SLEEP_TIME,
    &WORKOUT,
    &SESSION,
    &ENHANCED_TAG,
    &REST_MODE_PERIOD,
    &HEART_RATE,
    &RING_BATTERY_LEVEL,
    &RING_CONFIGURATION,
];
