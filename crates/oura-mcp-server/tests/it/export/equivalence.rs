//! One wearer, through the API and through an export: every tool must give the same.

use jiff::ToSpan;
use jiff::civil::{Date, date};
use jiff::tz::TimeZone;
use oura_analysis::metric::HRV;
use oura_analysis::{Blocks, Experiment};
use oura_sim::{ExportFormat, Wearer};
use oura_testing::{Rig, each_kind};
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::{Config, RngAlgorithm, TestRng, TestRunner};
use serde_json::{Value, json};

use crate::rig::{Executable, Server};

const DAYS: i64 = 70;
const ZONES: [&str; 5] = [
    "UTC",
    "America/Los_Angeles",
    "Asia/Kathmandu",
    "Pacific/Kiritimati",
    "Europe/Helsinki",
];

/// The history ends as an activity day does, since the API has finished that day and an export has
/// not.
fn wearer(seed: u64, zone: &str, last: Date) -> Rig {
    let home = TimeZone::get(zone).unwrap();
    let now = home.to_timestamp(last.at(3, 59, 59, 0)).unwrap();
    let rig = Rig::as_wearer(Wearer::new(seed, home, now).since(last - DAYS.days()));
    rig.with("OURA_MCP_TIMEZONE", zone)
        .with("OURA_MCP_MAX_REPLY_TOKENS", 5_000_000)
}

fn servers(rig: &Rig) -> [Server; 2] {
    ["api", "export"].map(|source| Server::initialize(rig.spawn(&["--source", source])))
}

/// With 54 and 54.0 as one number, as they are in JSON.
fn canonical(value: &Value) -> Value {
    match value {
        Value::Number(number) => number.as_f64().into(),
        Value::Array(items) => items.iter().map(canonical).collect(),
        Value::Object(fields) => fields
            .iter()
            .map(|(name, value)| (name, canonical(value)))
            .collect(),
        other => other.clone(),
    }
}

/// Less what a reply says of its source. A failed call fails the test: two equal errors would show
/// no agreement.
#[track_caller]
fn answer(server: &mut Server, tool: &str, arguments: &Value) -> Value {
    let mut reply = canonical(&server.call(tool, arguments.clone()));
    if reply["tool"].is_string() {
        let notes = reply["notes"].as_array().into_iter().flatten();
        let is_of_source = |note: &str| {
            ["export", "no samples", "hours old"]
                .iter()
                .any(|words| note.contains(words))
        };
        reply["notes"] = notes
            .filter(|note| !is_of_source(note.as_str().unwrap()))
            .cloned()
            .collect();
        (reply["source"], reply["history"]) = Default::default();
    }
    reply
}

#[track_caller]
fn assert_same([api, export]: &mut [Server; 2], tool: &str, arguments: Value) -> Value {
    let mut expected = answer(api, tool, &arguments);
    let found = answer(export, tool, &arguments);
    // The note on the export's end may take the room of an insight's least important one.
    if expected["summary"].is_string()
        && let [.., least] = &expected["notes"].as_array().unwrap()[..]
        && !found["notes"].as_array().unwrap().contains(least)
    {
        expected["notes"].as_array_mut().unwrap().pop();
    }
    for (name, value) in expected.as_object().unwrap() {
        let items = value
            .as_array()
            .into_iter()
            .flatten()
            .zip(found[name].as_array().into_iter().flatten());
        items.for_each(|(expected, found)| {
            assert_eq!(expected, found, "{name} of {tool} {arguments}")
        });
    }
    assert_eq!(expected, found, "{tool} {arguments}");
    expected
}

fn compare_every_tool(rig: &Rig, first: Date, last: Date) {
    let mut both = servers(rig);
    let over = |mut arguments: Value| {
        (arguments["start_date"], arguments["end_date"]) = (json!(first), json!(last));
        arguments
    };
    let (metrics, mut records) = (
        Vec::from_iter(oura_analysis::metric::all().map(|metric| metric.name)),
        0,
    );
    for tool in both[0].tools() {
        let (name, takes) = (
            tool["name"].as_str().unwrap(),
            &tool["inputSchema"]["properties"],
        );
        let calls = match name {
            "render_chart" => {
                for arguments in each_kind(&first.to_string(), &last.to_string()) {
                    let [api, export] = both
                        .each_mut()
                        .map(|server| server.picture(arguments.clone()));
                    assert_eq!(api.readouts(), export.readouts(), "{arguments}");
                }
                continue;
            }
            // These are about the source, and an export's personal file is never opened.
            "check_auth_status" | "setup_authentication" | "get_personal_info" => continue,
            "get_document" => {
                let night = both[0].call("get_sleep_periods", over(json!({})));
                vec![json!({"data_type": "sleep", "document_id": night["data"][0]["id"]})]
            }
            "get_heart_rate" => vec![
                json!({"start_datetime": last, "end_datetime": last}),
                json!({"start_datetime": last - 9.days(), "end_datetime": last, "aggregate": "day"}),
                json!({"night": last, "aggregate": "hour"}),
                json!({"start_datetime": first, "end_datetime": last, "latest": true}),
            ],
            "get_ring_battery_level" => vec![
                json!({"start_datetime": first, "end_datetime": last}),
                json!({}),
            ],
            "get_ring_configuration" => vec![json!({})],
            "get_recovery_status" => vec![json!({"date": last})],
            "get_metrics" => vec![
                over(json!({"metrics": metrics})),
                over(json!({"metrics": metrics, "by": "week"})),
            ],
            "analyze_trend" => vec![over(json!({"metrics": ["hrv", "steps", "workout_min"]}))],
            "compare_periods" => vec![json!({"start_date": last - 9.days(), "end_date": last})],
            "analyze_effect" => ["alcohol", "workout", "hard_workout", "nap", "session"]
                .map(|factor| over(json!({"factor": factor})))
                .into(),
            // Each plan is drawn anew, and an export's is sized on other days.
            "plan_experiment" => continue,
            "analyze_experiment" => {
                let experiment =
                    Experiment::draw(&HRV, last - 14.days(), Blocks::within(2, false), 0);
                vec![json!({"code": experiment.code})]
            }
            "find_drivers" => vec![over(json!({"metric": "hrv"}))],
            "query_sql" => [
                "days",
                "sleep_periods",
                "workouts",
                "tags",
                "sessions",
                "heart_rate WHERE rowid % 97 = 0",
            ]
            .map(|table| over(json!({"sql": format!("SELECT * FROM {table}")})))
            .into(),
            _ if takes["include_time_series"].is_object() => {
                vec![over(json!({})), over(json!({"include_time_series": true}))]
            }
            _ => vec![over(json!({}))],
        };
        for arguments in calls {
            records += assert_same(&mut both, name, arguments)["count"]
                .as_f64()
                .unwrap_or_default() as usize;
        }
    }
    assert!(records > 500, "{records} records prove little");
}

#[test]
fn an_imported_export_gives_what_the_api_gives() {
    let rng = TestRng::from_seed(RngAlgorithm::ChaCha, &[5; 32]);
    let config = Config {
        cases: 2,
        max_shrink_iters: 0,
        failure_persistence: None,
        ..Config::default()
    };
    let mut runner = TestRunner::new_with_rng(config, rng);
    let cases = (
        any::<u64>(),
        select(&ZONES[..]),
        0..700_i64,
        2..20_i64,
        2..12_i64,
    );
    for format in [ExportFormat::Hub, ExportFormat::PerType] {
        let check = |(seed, zone, later, skipped, left): (u64, &str, i64, i64, i64)| {
            let last = date(2024, 1, 1) + later.days();
            let rig = wearer(seed, zone, last);
            rig.wearer
                .write_export(&rig.home().join("export"), format)
                .unwrap();
            let is_hub = format == ExportFormat::Hub;
            let report = rig.import_files(&[if is_hub {
                rig.zip_folder("export.zip", "export/App Data")
            } else {
                "export"
            }]);
            assert!(
                report.skipped.is_empty()
                    && report
                        .remarks
                        .iter()
                        .all(|(_, remarks)| remarks.flaw_count() == 0)
            );
            compare_every_tool(&rig, last - (DAYS - skipped).days(), last - left.days());
            Ok(())
        };
        // A runner counts its cases once, so each format gets one of its own from the same stream.
        TestRunner::new_with_rng(runner.config().clone(), runner.new_rng())
            .run(&cases, check)
            .unwrap();
    }
}

#[test]
fn a_trends_file_gives_the_metrics_that_it_has_as_the_api_does() {
    let rig = wearer(3, "America/Los_Angeles", date(2025, 4, 1));
    rig.wearer
        .write_export(&rig.home().join("export"), ExportFormat::Trends)
        .unwrap();
    rig.import_files(&["export"]);
    // A Trends file has none of the later metrics.
    let others = [
        "sleep_24h",
        "spo2",
        "breathing_dist",
        "workout",
        "stress",
        "recovery",
        "vo2",
        "vascular",
    ];
    // From time in bed on, a Trends file has few of the metrics.
    let metrics = Vec::from_iter(
        oura_analysis::metric::all()
            .take_while(|metric| metric.name != "time_in_bed_min")
            .map(|metric| metric.name),
    );
    let metrics = Vec::from_iter(
        metrics
            .iter()
            .filter(|name| !others.iter().any(|other| name.starts_with(other))),
    );
    let arguments =
        json!({"metrics": metrics, "start_date": "2025-01-25", "end_date": "2025-03-30"});
    let [api, export] =
        servers(&rig).map(|mut server| server.call("get_metrics", arguments.clone()));
    // The file has one sleep a day, and so only the longer part of a night in two.
    let sql = "SELECT day FROM sleep_periods GROUP BY day HAVING sum(in_night) > 1";
    let split = rig.call(
        "query_sql",
        json!({"sql": sql, "start_date": "2025-01-25", "end_date": "2025-03-30"}),
    );
    let [expected, found] = [&api, &export].map(|reply| {
        let is_whole = |row: &&Value| !split["rows"].as_array().unwrap().contains(&json!([row[0]]));
        Vec::from_iter(reply["rows"].as_array().unwrap().iter().filter(is_whole))
    });
    assert_eq!((metrics.len(), &found), (21, &expected));
    assert!(found.len() > 60);
    assert!(api["nights_present"].as_u64() > Some(55));
}

#[test]
fn a_download_of_2023_gives_what_the_api_gives_of_the_collections_that_it_has() {
    let last = date(2024, 4, 1);
    for format in [ExportFormat::Csv2023, ExportFormat::Json2023] {
        let rig = wearer(4, "Europe/Helsinki", last);
        rig.wearer
            .write_export(&rig.home().join("export"), format)
            .unwrap();
        assert_eq!(super::remarks(&rig.import_files(&["export"])), [""; 0]);
        let mut both = servers(&rig);
        let over = |mut arguments: Value| {
            (arguments["start_date"], arguments["end_date"]) =
                (json!("2024-01-28"), json!("2024-03-29"));
            arguments
        };
        let others = ["workout", "stress", "recovery", "vo2", "vascular"];
        let metrics = oura_analysis::metric::all().map(|metric| metric.name);
        let metrics = Vec::from_iter(
            metrics.filter(|name| !others.iter().any(|other| name.starts_with(other))),
        );
        assert_same(&mut both, "get_metrics", over(json!({"metrics": metrics})));
        assert_same(&mut both, "analyze_sleep_pattern", over(json!({})));
        assert_same(
            &mut both,
            "get_heart_rate",
            json!({"night": "2024-03-20", "aggregate": "hour"}),
        );
        let [api, export] = both
            .each_mut()
            .map(|server| server.picture(json!({"kind": "night", "date": "2024-03-20"})));
        assert_eq!(api.readouts(), export.readouts());

        // The files have no ids, and say neither when a day began nor, with decimals, when a series
        // did.
        for tool in [
            "get_daily_sleep",
            "get_daily_readiness",
            "get_daily_activity",
            "get_daily_spo2",
            "get_sleep_periods",
        ] {
            let has_series = ["get_daily_activity", "get_sleep_periods"].contains(&tool);
            let arguments = over(if has_series {
                json!({"include_time_series": true})
            } else {
                json!({})
            });
            let [api, export] = both
                .each_mut()
                .map(|server| without_stamps(&answer(server, tool, &arguments)["data"]));
            assert!(
                api == export && api.as_array().unwrap().len() > 50,
                "{tool} {format:?}"
            );
        }
    }
}

fn without_stamps(value: &Value) -> Value {
    match value {
        Value::Array(items) => items.iter().map(without_stamps).collect(),
        Value::Object(fields) => {
            let kept = fields
                .iter()
                .filter(|(name, _)| !["id", "timestamp"].contains(&name.as_str()));
            let kept = kept.map(|(name, value)| (name, without_stamps(value)));
            let kept: Vec<_> = kept.filter(|(_, value)| !value.is_null()).collect();
            if kept.is_empty() {
                Value::Null
            } else {
                kept.into_iter().collect()
            }
        }
        other => other.clone(),
    }
}
