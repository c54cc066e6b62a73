//! A short, fixed history, and the running of a tool on it.

use std::path::Path;
use std::sync::LazyLock;
use std::time::Duration;

use jiff::civil::{Date, date};
use jiff::tz::TimeZone;
use oura_api::{Endpoints, Progress};
use oura_history::History;
use oura_sim::{ExportFormat, Wearer};
use oura_source::{Account, SourceConfig, SourceKind};
use oura_tools::reply::Reply;
use oura_tools::{ToolError, Toolbox, ToolboxConfig, report};
use serde_json::{Map, Value};
use tempfile::TempDir;
use tokio::runtime::{Builder, Runtime};

pub(super) const FIRST_DAY: Date = date(2026, 5, 1);
pub(super) const LAST_DAY: Date = date(2026, 6, 15);

pub(super) static RUNTIME: LazyLock<Runtime> =
    LazyLock::new(|| Builder::new_current_thread().enable_all().build().unwrap());

/// The folder into which the wearer's export has been imported.
pub(super) static IMPORTED: LazyLock<TempDir> = LazyLock::new(|| {
    let folder = TempDir::new().unwrap();
    let export = folder.path().join("export");
    wearer().write_export(&export, ExportFormat::Hub).unwrap();
    History::in_folder(folder.path().into())
        .import(&[export], LAST_DAY, &|_| true)
        .unwrap();
    folder
});

pub(super) fn wearer() -> Wearer {
    let now = TimeZone::UTC
        .to_timestamp(LAST_DAY.at(12, 0, 0, 0))
        .unwrap();
    Wearer::new(1, TimeZone::UTC, now).since(FIRST_DAY)
}

/// Replies are small, so that most lists are cut.
pub(super) fn settings(source: SourceKind, folder: &Path, origin: &str) -> ToolboxConfig {
    let account = Account::in_folder(
        folder.into(),
        Endpoints::new(Some(origin), None, None).unwrap(),
    );
    let source = SourceConfig {
        cache_life: Duration::ZERO,
        ..SourceConfig::of(Some(source), account)
    };
    ToolboxConfig {
        zone: Some(TimeZone::UTC),
        reply_tokens: 2_000,
        ..ToolboxConfig::of(source)
    }
}

pub(super) fn export_settings(folder: &Path) -> ToolboxConfig {
    settings(SourceKind::Export, folder, "http://127.0.0.1:0")
}

/// From `name=value` pairs. A value is JSON if it can be read as such.
pub(super) fn arguments<'a>(pairs: impl Iterator<Item = &'a str>) -> Map<String, Value> {
    let value = |text: &str| serde_json::from_str(text).unwrap_or_else(|_| Value::from(text));
    pairs
        .filter_map(|pair| pair.split_once('='))
        .map(|(name, text)| (name.to_owned(), value(text)))
        .collect()
}

pub(super) fn run(
    toolbox: &Toolbox,
    name: &str,
    arguments: Map<String, Value>,
) -> Result<Reply, ToolError> {
    let tool = if name == report::TOOL.name {
        &report::TOOL
    } else {
        toolbox.find(name)?
    };
    RUNTIME.block_on(toolbox.run_tool(tool, arguments, Progress::default()))
}

/// Runs a call such as `analyze_trend metrics=hrv` over the wearer's days.
pub(super) fn ask(toolbox: &Toolbox, call: &str) -> Result<Reply, ToolError> {
    let mut words = call.split(' ');
    let (name, mut given) = (words.next().unwrap_or_default(), arguments(words));
    let takes = |argument| {
        toolbox
            .find(name)
            .map_or(argument == "start_date", |tool| tool.takes(argument))
    };
    let is_dated = given.contains_key("date") || given.contains_key("night");
    for [start, end] in [
        ["start_date", "end_date"],
        ["start_datetime", "end_datetime"],
    ] {
        if takes(start) && !is_dated {
            given.entry(start).or_insert(FIRST_DAY.to_string().into());
            given.entry(end).or_insert(LAST_DAY.to_string().into());
        }
    }
    run(toolbox, name, given)
}

/// For each route, the calls that read it.
pub(super) const CALLS: [(&str, &[&str]); 17] = [
    (
        "sleep",
        &[
            "get_sleep_periods start_date=2026-06-14 include_time_series=true",
            "get_daily_summary start_date=2026-06-12",
            "get_heart_rate night=2026-06-15 aggregate=hour",
            "get_metrics metrics=hrv,rhr,total_sleep,bedtime_h,wake_time_h,sleep_24h_min,breaths by=week",
            "get_recovery_status date=2026-06-15",
            "analyze_trend metrics=hrv,bedtime_h",
            "analyze_sleep_pattern",
            "query_sql sql=SELECT*FROM`sleep_periods`",
            "render_chart kind=night date=2026-06-15",
            "render_chart kind=schedule",
            "render_chart kind=curve date=2026-06-15",
            "analyze_nights",
            "analyze_effect factor=nap breakdown=lag",
            "render_chart kind=dose factor=bedtime",
            "find_episodes",
            "review_period metrics=wakings,nap_min,midsleep_h",
            "query_sql sql=SELECT*FROM`night_samples`",
            "render_chart kind=timeline metrics=hrv,bedtime_h",
            "render_chart kind=calendar metrics=total_sleep",
        ],
    ),
    (
        "daily_sleep",
        &[
            "get_daily_sleep",
            "compare_periods start_date=2026-05-25",
            "report",
        ],
    ),
    (
        "daily_readiness",
        &[
            "get_recovery_status date=2026-06-15",
            "analyze_trend metrics=readiness,temperature",
        ],
    ),
    (
        "daily_activity",
        &[
            "get_daily_activity",
            "analyze_effect factor=steps",
            "render_chart kind=scatter metrics=steps,hrv",
        ],
    ),
    (
        "daily_stress",
        &[
            "get_daily_summary start_date=2026-06-12",
            "get_metrics metrics=stress_high_min",
        ],
    ),
    ("daily_resilience", &["get_daily_resilience"]),
    (
        "daily_spo2",
        &[
            "get_daily_spo2",
            "get_metrics metrics=spo2,breathing_disturbance_index",
        ],
    ),
    (
        "daily_cardiovascular_age",
        &["get_metrics metrics=vascular_age_y by=month"],
    ),
    ("vO2_max", &["get_metrics metrics=vo2_max"]),
    ("sleep_time", &["get_sleep_time"]),
    (
        "workout",
        &[
            "query_sql sql=SELECT*FROM`workouts`",
            "analyze_effect factor=late_workout",
            "find_drivers metric=hrv",
        ],
    ),
    (
        "session",
        &["get_sessions", "query_sql sql=SELECT*FROM`sessions`"],
    ),
    (
        "enhanced_tag",
        &[
            "get_enhanced_tags",
            "query_sql sql=SELECT*FROM`tags`",
            "find_drivers metric=hrv",
            "render_chart kind=effect factor=alcohol",
            "render_chart kind=timeline metrics=hrv",
        ],
    ),
    ("rest_mode_period", &["get_rest_mode_periods"]),
    (
        "heartrate",
        &[
            "get_heart_rate start_datetime=2026-06-14",
            "get_heart_rate start_datetime=2026-06-14 aggregate=hour",
            "query_sql sql=SELECT*FROM`heart_rate` start_date=2026-06-15",
        ],
    ),
    (
        "ring_battery_level",
        &["get_ring_battery_level latest=true"],
    ),
    (
        "ring_configuration",
        &["get_ring_configuration", "analyze_trend metrics=hrv"],
    ),
];
