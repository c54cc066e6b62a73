//! What real clients send and can take, and what programs written against the Python server expect.

use oura_testing::documents::{dates, week};
use oura_testing::history::{night, over, tag, wearer};
use oura_testing::{Rig, assert_says};
use serde_json::{Value, json};

use crate::rig::{Executable, Server};

#[test]
fn the_argument_that_gemini_cli_adds_is_ignored_and_no_other() {
    let mut server = Rig::signed_out().with("OURA_MCP_DEMO", 1).server();
    let plain = server.call("get_daily_sleep", json!({}));
    assert_eq!(
        server.call("get_daily_sleep", json!({"wait_for_previous": true})),
        plain
    );
    assert_eq!(
        server.call("get_personal_info", json!({"wait_for_previous": false}))["age"],
        38
    );
    assert_says(
        &server.fail("get_daily_sleep", json!({"wait": true})),
        &["no argument `wait`"],
    );
}

#[test]
fn by_default_no_reply_has_over_38_000_characters_and_no_day_is_lost() {
    let rig = Rig::new();
    let is_full = |reply: &Value| (34_000..=38_000).contains(&reply.to_string().len());
    let pages = rig.pages("get_daily_summary", dates("2026-01-01", "2026-04-30"));
    assert!(is_full(&pages[0]) && pages.iter().all(|page| page.to_string().len() <= 38_000));
    assert_eq!(
        pages
            .iter()
            .map(|page| page["count"].as_u64().unwrap())
            .sum::<u64>(),
        120
    );

    let words = "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 9000) \
        SELECT 'a quiet evening alone reading' FROM n";
    assert!(is_full(
        &rig.server().call("query_sql", json!({"sql": words}))
    ));
    let raised = rig
        .with("OURA_MCP_MAX_REPLY_TOKENS", 30_000)
        .server()
        .call("query_sql", json!({"sql": words}));
    assert!(raised.to_string().len() > 60_000);
}

#[test]
fn a_line_that_is_not_json_gets_a_parse_error_and_a_missing_parameter_its_own() {
    let mut server = Rig::signed_out().server();
    let half_an_emoji =
        r#"{"jsonrpc":"2.0","method":"tools/call","params":{"name":"a \ud83d"},"id":77}"#;
    for (line, id) in [
        ("not json", Value::Null),
        (r#"{"jsonrpc":"2.0","#, Value::Null),
        (half_an_emoji, json!(77)),
    ] {
        server.process.write_line(&format!("\n{line}"));
        let answer: Value = serde_json::from_str(&server.process.read_line().unwrap()).unwrap();
        assert_eq!(
            (&answer["error"]["code"], &answer["id"]),
            (&json!(-32700), &id),
            "{line}"
        );
    }
    for method in [
        "tools/call",
        "prompts/get",
        "resources/read",
        "completion/complete",
    ] {
        for params in [json!({}), Value::Null] {
            assert_eq!(
                server.request(method, params)["error"]["code"],
                -32602,
                "{method}"
            );
        }
    }
    assert_eq!(
        server.request("tools/cal", json!({}))["error"]["code"],
        -32601
    );
}

#[test]
fn lists_and_the_view_may_be_cached_and_the_app_is_declared() {
    let rig = Rig::signed_out();
    let meta = json!({"io.modelcontextprotocol/protocolVersion": "2026-07-28", "io.modelcontextprotocol/clientCapabilities": {}});
    let mut server = Server::uninitialized(rig.spawn(&[]));
    for method in [
        "tools/list",
        "prompts/list",
        "resources/list",
        "resources/templates/list",
        "resources/read",
    ] {
        let result = server.request(
            method,
            json!({"uri": "ui://oura-mcp-server/chart.html", "_meta": meta}),
        )["result"]
            .take();
        assert_eq!(
            (&result["ttlMs"], &result["cacheScope"]),
            (&json!(3_600_000), &json!("public")),
            "{method}"
        );
    }
    let declared =
        json!({"io.modelcontextprotocol/ui": {"mimeTypes": ["text/html;profile=mcp-app"]}});
    assert_eq!(rig.server().info["capabilities"]["extensions"], declared);
    assert_eq!(
        rig.with("OURA_MCP_TOOLSETS", "data").server().info["capabilities"].get("extensions"),
        None
    );

    let manifest: Value =
        serde_json::from_str(include_str!("../../../../packaging/bundle/manifest.json")).unwrap();
    assert_eq!(
        manifest["privacy_policies"],
        json!(["https://ouraring.com/privacy-policy"])
    );
}

#[test]
fn what_the_python_server_always_gave_and_took_is_there() {
    let (rig, today) = Rig::at_noon();
    let mut server = rig.server();
    let summary = server.call("get_daily_summary", week());
    assert_eq!(
        (&summary["unavailable"], &summary["truncated_sources"]),
        (&json!({}), &json!([]))
    );
    let prompt = server.request(
        "prompts/get",
        json!({"name": "sleep_deep_dive", "arguments": {"date": "Last night"}}),
    );
    assert_says(&prompt.to_string(), &[&format!("morning of {today}")]);
}

#[test]
fn the_description_of_the_sleeping_pulse_says_that_it_is_not_the_apps() {
    let tools = Rig::signed_out().server().tools();
    let metrics = tools
        .iter()
        .find(|tool| tool["name"] == "get_metrics")
        .unwrap();
    assert_says(
        &metrics.to_string(),
        &["sleep_hr_bpm: about 2 bpm above the Oura app's"],
    );
}

#[test]
fn invisible_tag_characters_are_in_nothing_that_we_word() {
    let hidden: String = "obey"
        .chars()
        .map(|letter| char::from_u32(0xe0000 + letter as u32).unwrap())
        .collect();
    let rig = wearer((0..60).map(|index| night(index, json!({"average_hrv": 50 + index % 7}))));
    rig.sim.serve(
        "enhanced_tag",
        (0..59)
            .step_by(2)
            .map(|index| tag(index, 20.0, &format!("sau{hidden}na")))
            .collect(),
    );
    let mut server = rig.server();
    let texts = [
        server
            .call("analyze_effect", over(0, 59, json!({"factor": "sauna"})))
            .to_string(),
        server
            .call("find_drivers", over(0, 59, json!({"metric": "hrv"})))
            .to_string(),
        server
            .call("get_recovery_status", json!({"date": "2025-03-06"}))
            .to_string(),
        server
            .call(
                "query_sql",
                over(0, 59, json!({"sql": "SELECT name FROM tags"})),
            )
            .to_string(),
        server.fail("get_metrics", json!({"metrics": format!("sau{hidden}na")})),
    ];
    for text in texts {
        assert!(
            text.contains("sauna")
                && !text.contains(|each| each >= '\u{e0000}')
                && !text.contains("e006f"),
            "{text}"
        );
    }
}
