//! The built-in wearer: offline, labelled, and the same whenever it is asked.

use jiff::ToSpan;
use oura_testing::documents::dates;
use oura_testing::{Rig, assert_says, data, notes};
use serde_json::json;

use crate::rig::Executable;

#[test]
fn every_tool_answers_offline_and_every_list_says_that_it_is_the_demo() {
    let rig = Rig::signed_out().with("OURA_MCP_SOURCE", "demo");
    let mut server = rig.server();
    for tool in server.tools() {
        let (name, properties) = (
            tool["name"].as_str().unwrap(),
            &tool["inputSchema"]["properties"],
        );
        let arguments = match name {
            "setup_authentication" | "render_chart" => continue,
            "get_document" => {
                json!({"data_type": "sleep", "document_id": server.call("get_sleep_periods", dates("-20d", "today"))["data"][0]["id"]})
            }
            "get_metrics" | "analyze_trend" => json!({"metrics": ["hrv"]}),
            "analyze_effect" => json!({"factor": "alcohol"}),
            "query_sql" => json!({"sql": "SELECT count(*) FROM workouts"}),
            "find_drivers" | "plan_experiment" => json!({"metric": "hrv"}),
            "analyze_experiment" => json!({"code": "x1-20260302-readiness_score-2x7w0-0281"}),
            _ if properties["start_date"].is_object() => json!({"start_date": "-1y"}),
            "get_heart_rate" => json!({"start_datetime": "-10d"}),
            _ => json!({}),
        };
        let reply = server.call(name, arguments);
        if reply["data"].is_array() || reply["summary"].is_string() {
            assert!(
                reply["source"] == "demo"
                    && (reply["summary"].is_string() || !data(&reply).is_empty()),
                "{name}"
            );
            assert_says(&notes(&reply), &["Demo data"]);
        }
    }
    assert_eq!(server.call("check_auth_status", json!({}))["mode"], "demo");
    assert!(rig.sim.seen("").is_empty() && !rig.folder().exists());
}

#[test]
fn the_demo_covers_the_three_years_that_end_today() {
    let (rig, today) = Rig::at_noon();
    let days = rig
        .with("OURA_MCP_SOURCE", "demo")
        .all_rows("get_daily_stress", dates("-4y", "today"));
    let day = |index: usize| {
        days[index]["day"]
            .as_str()
            .unwrap()
            .parse::<jiff::civil::Date>()
            .unwrap()
    };
    // The ring has a few days off in August, which may fall at either end.
    assert!(
        (today - 3.years()..=today - 3.years() + 5.days()).contains(&day(0)),
        "{}",
        day(0)
    );
    assert!((today - 5.days()..=today + 1.day()).contains(&day(days.len() - 1)));
    assert!(days.len() > 1070);
}
