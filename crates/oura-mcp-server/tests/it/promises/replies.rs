//! The fields of replies with their types, and the columns of CSV, for calls that reach each kind
//! of reply.

use oura_analysis::{Blocks, Experiment, metric};
use oura_sim::{ExportFormat, Failure, Fault};
use oura_testing::Rig;
use oura_testing::history::{day, hrv_wearer, night, noise, sheet};
use serde_json::{Map, Value, json};

use super::Facts;
use crate::rig::{Executable, Server};

const WEEK: &str = "start_date=2026-03-02 end_date=2026-03-08";
const MONTHS: &str = "start_date=2026-01-01 end_date=2026-05-31";

/// A tool and its arguments, as the `call` command takes them.
fn calls() -> Vec<String> {
    let lists = [
        "get_daily_summary",
        "get_daily_sleep",
        "get_sleep_periods",
        "get_daily_readiness",
        "get_daily_activity",
        "get_daily_stress",
        "get_daily_resilience",
        "get_daily_spo2",
        "get_daily_cardiovascular_age",
        "get_sleep_time",
        "get_workouts",
        "get_metrics metrics=hrv,bedtime",
        "analyze_trend metrics=hrv",
        "analyze_effect factor=workout",
        "analyze_sleep_pattern free_days=mon",
        "query_sql sql=SELECT*FROM`days`",
    ];
    let analyses = [
        "get_vo2_max",
        "get_sessions",
        "get_enhanced_tags",
        "get_rest_mode_periods",
        "get_metrics metrics=hrv,steps by=month",
        "analyze_trend metrics=hrv,rhr,vascular_age",
        "compare_periods",
        "analyze_effect factor=alcohol",
        "analyze_effect factor=total_sleep metrics=sleep_score,hrv",
        "find_drivers metric=hrv",
        "find_drivers metric=sleep_score",
        "analyze_sleep_pattern",
        "review_period",
        "find_episodes",
        "analyze_nights",
        "analyze_nights factor=alcohol",
        "analyze_nights factor=nap",
        "analyze_effect factor=alcohol metrics=hrv breakdown=lag",
        "analyze_effect factor=bedtime metrics=total_sleep breakdown=dose",
        "analyze_effect since=2026-04-01 metrics=hrv",
        "get_metrics metrics=hrv by=weekday",
    ];
    let others = [
        "get_heart_rate night=2026-03-04",
        "get_heart_rate night=2026-03-04 aggregate=hour",
        "get_heart_rate latest=true",
        "get_ring_battery_level",
        "get_ring_configuration",
        "get_personal_info",
        "check_auth_status",
        "get_recovery_status date=2026-03-04",
        "get_recovery_status date=2026-02-13",
        "get_recovery_status date=2026-02-19",
        "get_recovery_status date=2025-08-12",
        "get_recovery_status",
        "analyze_nights date=2026-03-04",
        // These have a change of ring, and so a note.
        "review_period start_date=2025-06-01 end_date=2025-06-30",
        "compare_periods start_date=2025-06-15 end_date=2025-06-30",
        "plan_experiment metric=hrv weeks=4",
    ];
    let lists = lists.map(|call| format!("{call} {WEEK}"));
    let analyses = analyses.map(|call| format!("{call} {MONTHS}"));
    lists
        .into_iter()
        .chain(analyses)
        .chain(others.map(str::to_owned))
        .collect()
}

pub fn observe(rig: Rig) -> Facts {
    let mut facts = Facts::new();
    let mut server = rig.server();
    for call in calls() {
        ask(&mut server, &call, &mut facts);
        describe_csv(&rig, &call, &mut facts);
    }
    let sleeps = ask(
        &mut server,
        &format!("get_sleep_periods include_time_series=true {WEEK}"),
        &mut facts,
    );
    let id = sleeps["data"][0]["id"].as_str().unwrap();
    ask(
        &mut server,
        &format!("get_document data_type=sleep document_id={id}"),
        &mut facts,
    );

    let chart = server.request(
        "tools/call",
        json!({"name": "render_chart", "arguments": {"kind": "schedule"}}),
    );
    describe("reply render_chart result", &chart["result"], &mut facts);
    let printed = rig.run(&["call", "render_chart", "kind=schedule"]).stdout;
    describe(
        "reply render_chart printed",
        &serde_json::from_str(&printed).unwrap(),
        &mut facts,
    );
    describe(
        "reply call printed",
        &serde_json::from_str(&rig.run(&["call"]).stdout).unwrap(),
        &mut facts,
    );

    observe_export(&rig, &mut facts);
    observe_shifts(&mut facts);
    observe_experiment(&mut server, &mut facts);
    observe_journal_and_cycle(&mut facts);
    rig.sim
        .add_fault(Fault::always("daily_spo2", Failure::Status(403)));
    let rig = rig.with("OURA_MCP_MAX_REPLY_TOKENS", 800);
    let mut server = rig.server();
    ask(
        &mut server,
        &format!("get_daily_summary {WEEK}"),
        &mut facts,
    );
    ask(
        &mut server,
        &format!("get_metrics metrics=hrv by=day {MONTHS}"),
        &mut facts,
    );
    std::fs::remove_dir_all(rig.folder()).unwrap();
    ask(&mut server, "check_auth_status", &mut facts);
    facts
}

fn observe_export(rig: &Rig, facts: &mut Facts) {
    let wearer = rig.wearer.clone().since(jiff::civil::date(2026, 6, 10));
    wearer
        .write_export(&rig.home().join("export"), ExportFormat::Hub)
        .unwrap();
    rig.import(&["export"]);
    let mut server = Server::initialize(rig.spawn(&["--source", "export"]));
    for call in [
        "get_daily_sleep",
        "get_metrics metrics=hrv",
        "check_auth_status",
    ] {
        ask(&mut server, call, facts);
    }
}

/// A wearer whose HRV falls for good with a new sleep algorithm, which the simulated one's never
/// does.
fn observe_shifts(facts: &mut Facts) {
    let shifted = hrv_wearer(0, |_| None);
    let night = |index| {
        let (level, version) = if index < 170 {
            (60.0, "v1")
        } else {
            (35.0, "v2")
        };
        night(
            index,
            json!({"average_hrv": level + 3.0 * noise(0, index), "sleep_algorithm_version": version}),
        )
    };
    shifted.sim.serve("sleep", (0..200).map(night).collect());
    let mut server = shifted.server();
    ask(
        &mut server,
        &format!("analyze_trend metrics=hrv end_date={}", day(199)),
        facts,
    );
    ask(
        &mut server,
        &format!("get_recovery_status date={}", day(199)),
        facts,
    );
}

fn observe_experiment(server: &mut Server, facts: &mut Facts) {
    let finished = Experiment::draw(
        &metric::HRV,
        jiff::civil::date(2026, 3, 2),
        Blocks::within(4, false),
        1,
    );
    ask(
        server,
        &format!("analyze_experiment code={}", finished.code),
        facts,
    );
}

fn observe_journal_and_cycle(facts: &mut Facts) {
    let rig = hrv_wearer(200, |index| Some(if index % 28 < 15 { 0.0 } else { -5.0 }));
    let cells = |index: i64| format!("{},{}", u8::from(index % 28 < 4), 1 + index % 5);
    rig.link(&[rig.write("diary.csv", sheet("Period,Mood", 0..200, cells))]);
    let mut server = rig.server();
    for call in [
        "analyze_cycle metrics=hrv",
        "get_metrics metrics=journal",
        "analyze_effect factor=mood metrics=hrv",
    ] {
        ask(&mut server, &format!("{call} end_date={}", day(199)), facts);
    }
}

fn ask(server: &mut Server, call: &str, facts: &mut Facts) -> Value {
    let mut words = call.split(' ');
    let tool = words.next().unwrap();
    let pairs = words.filter_map(|word| word.split_once('='));
    let arguments: Map<String, Value> = pairs
        .map(|(name, value)| (name.to_owned(), value.into()))
        .collect();
    let reply = server.call(tool, arguments.into());
    describe(&format!("reply {tool} json"), &reply, facts);
    reply
}

/// That `path` exists, and unless it is null its type; and the same of all that is in it.
fn describe(path: &str, value: &Value, facts: &mut Facts) {
    let kind = match value {
        Value::Null => {
            facts.insert(format!("{path} exists"));
            return;
        }
        Value::Bool(_) => "boolean",
        Value::Number(_) => "number",
        Value::String(_) => "string",
        Value::Array(items) => {
            items
                .iter()
                .for_each(|item| describe(&format!("{path}[]"), item, facts));
            "array"
        }
        Value::Object(fields) => {
            for (name, value) in fields {
                // These names come from the wearer's data.
                let is_data = path.ends_with(".line") || path.ends_with("_contributors");
                describe(
                    &format!("{path}.{}", if is_data { "*" } else { name }),
                    value,
                    facts,
                );
            }
            "object"
        }
    };
    facts.extend([format!("{path} exists"), format!("{path} is {kind}")]);
}

fn describe_csv(rig: &Rig, call: &str, facts: &mut Facts) {
    let words: Vec<&str> = call.split(' ').collect();
    let csv = rig
        .run(&[&["call", "--format", "csv"], &words[..]].concat())
        .stdout;
    let columns = csv.lines().next().unwrap_or_default().split(',');
    for column in columns.filter(|column| !column.is_empty() && !column.contains("_contributors."))
    {
        facts.insert(format!("reply {} csv has {column}", words[0]));
    }
}
