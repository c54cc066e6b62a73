//! MCP itself: revisions, schemas, prompts, and staying up.

use jiff::ToSpan;
use oura_testing::{Rig, assert_says};
use serde_json::{Value, json};

use crate::rig::{Executable, Server};

fn inline_meta() -> Value {
    json!({"io.modelcontextprotocol/protocolVersion": "2026-07-28", "io.modelcontextprotocol/clientCapabilities": {}})
}

#[test]
fn every_older_revision_is_served_through_initialize() {
    let rig = Rig::new();
    for revision in ["2024-11-05", "2025-03-26", "2025-06-18", "2025-11-25"] {
        let mut server = Server::uninitialized(rig.spawn(&[]));
        server.handshake(revision);
        assert_eq!(server.info["protocolVersion"], revision);
        assert_eq!(
            server.info["serverInfo"],
            json!({"name": "oura-mcp-server", "version": env!("CARGO_PKG_VERSION")})
        );
        assert_eq!(
            server.call("get_personal_info", json!({})),
            rig.wearer.personal_info()
        );
    }
}

#[test]
fn the_newest_revision_is_served_without_initialize() {
    let rig = Rig::new();
    let mut server = Server::uninitialized(rig.spawn(&[]));
    let found = server.request("server/discover", json!({"_meta": inline_meta()}))["result"].take();
    assert!(
        found["supportedVersions"]
            .as_array()
            .unwrap()
            .contains(&json!("2026-07-28"))
    );
    for arguments in [json!({}), Value::Null] {
        let id = server.send(
            "tools/call",
            json!({"name": "get_personal_info", "arguments": arguments, "_meta": inline_meta()}),
        );
        assert_eq!(server.outcome(id), Ok(rig.wearer.personal_info()));
    }
}

#[test]
fn the_server_stays_up_through_whatever_comes_before_initialize() {
    let rig = Rig::new();
    let mut server = Server::uninitialized(rig.spawn(&[]));
    server.process.write_line("not json");
    server
        .process
        .write_line(r#"{"jsonrpc":"2.0","id":99,"result":{}}"#);
    server.notify("notifications/initialized", json!({}));
    server.request("server/discover", json!({}));
    server.request("server/discover", json!({"_meta": inline_meta()}));
    server.request("logging/setLevel", json!({"level": "debug"}));
    server.handshake("2025-06-18");
    assert_eq!(
        server.call("check_auth_status", json!({}))["authenticated"],
        true
    );
}

#[test]
fn closing_stdin_is_a_clean_and_silent_end() {
    let rig = Rig::signed_out();
    let unused = rig.run(&[]);
    assert_eq!(
        (
            unused.status,
            unused.stdout.as_str(),
            unused.stderr.as_str()
        ),
        (Some(0), "", "")
    );

    let mut server = rig.server();
    server.tools();
    let ended = server.process.finish();
    assert_eq!((ended.status, ended.stdout.lines().count()), (Some(0), 2));
    assert!(!rig.folder().exists() && rig.sim.seen("").is_empty());
}

/// A client may keep them from its first connection.
#[test]
fn the_instructions_and_the_tools_are_the_same_for_every_source() {
    let told = |source: &str| {
        let mut server = Rig::signed_out().with("OURA_MCP_SOURCE", source).server();
        (
            server.info["instructions"].as_str().unwrap().to_owned(),
            server.tools(),
        )
    };
    let usual = told("api");
    assert!((200..=2048).contains(&usual.0.len()));
    for source in ["demo", "sandbox", "export"] {
        assert!(told(source) == usual, "{source}");
    }
}

#[test]
fn a_client_that_searches_for_oura_finds_every_tool() {
    for tool in Rig::signed_out().server().tools() {
        assert_says(tool["description"].as_str().unwrap(), &["Oura"]);
    }
}

#[test]
fn input_schemas_use_only_what_every_client_accepts() {
    let tools = Rig::signed_out().server().tools();
    // Cursor allows about 40 tools over all servers.
    assert_eq!(tools.len(), 37);
    for tool in tools {
        assert!(
            tool["title"].is_string() && tool["annotations"]["readOnlyHint"] == true,
            "{tool}"
        );
        let schema = tool["inputSchema"].as_object().unwrap();
        assert!(
            schema["type"] == "object"
                && schema
                    .keys()
                    .all(|key| ["type", "properties", "required"].contains(&key.as_str()))
        );
        for property in schema["properties"].as_object().unwrap().values() {
            let allowed = ["type", "description", "enum", "minimum", "maximum", "items"];
            assert!(
                property
                    .as_object()
                    .unwrap()
                    .keys()
                    .all(|key| allowed.contains(&key.as_str())),
                "{property}"
            );
            let is_list =
                property["type"] == "array" && property["items"] == json!({"type": "string"});
            let kinds = ["string", "boolean", "integer", "number"];
            assert!(
                is_list || kinds.contains(&property["type"].as_str().unwrap()),
                "{property}"
            );
        }
    }
}

#[test]
fn prompts_work_out_their_dates() {
    let (rig, today) = Rig::at_noon();
    let mut server = rig.server();
    let mut get = |name: &str, arguments: Value| {
        server.request("prompts/get", json!({"name": name, "arguments": arguments}))
    };
    let text = |reply: Value| {
        reply["result"]["messages"][0]["content"]["text"]
            .as_str()
            .unwrap()
            .to_owned()
    };
    let error = |reply: Value| reply["error"]["message"].as_str().unwrap().to_owned();

    assert_says(
        &text(get("weekly_health_review", json!({}))),
        &[
            &format!("7 days from {} to {today}", today - 6.days()),
            "to try",
        ],
    );
    assert_says(
        &text(get("weekly_health_review", json!({"days": "30"}))),
        &[&format!("30 days from {}", today - 29.days())],
    );
    assert_says(
        &text(get("sleep_deep_dive", json!({"date": "2026-03-15"}))),
        &["morning of 2026-03-15", "2026-03-01 to 2026-03-14"],
    );
    assert_says(
        &error(get("weekly_health_review", json!({"days": "0"}))),
        &["`days`", "from 1"],
    );
    assert_says(
        &error(get("sleep_deep_dive", json!({}))),
        &["`date` is required"],
    );
    assert_says(&error(get("nap", json!({}))), &["sleep_deep_dive"]);
}

#[test]
fn prompt_arguments_are_completed_without_reading_anything() {
    let (rig, today) = Rig::at_noon();
    let mut server = rig.server();
    assert!(server.info["capabilities"]["completions"].is_object());
    let mut complete = |prompt: &str, name: &str, value: &str| {
        let params = json!({"ref": {"type": "ref/prompt", "name": prompt}, "argument": {"name": name, "value": value}});
        server.request("completion/complete", params)
    };
    let values = |mut reply: Value| reply["result"]["completion"]["values"].take();
    assert_eq!(
        values(complete("weekly_health_review", "days", "3")),
        json!(["30", "365"])
    );
    assert_eq!(
        values(complete("weekly_health_review", "weeks", "")),
        json!([])
    );
    assert_eq!(
        values(complete("sleep_deep_dive", "date", "Y")),
        json!(["yesterday"])
    );
    assert_eq!(
        values(complete("sleep_deep_dive", "date", ""))[2],
        today.to_string()
    );
    let january = values(complete(
        "sleep_deep_dive",
        "date",
        &format!("{}-01", today.year() - 1),
    ));
    assert_eq!(january.as_array().unwrap().len(), 31);
    assert_says(
        complete("nap", "date", "")["error"]["message"]
            .as_str()
            .unwrap(),
        &["sleep_deep_dive"],
    );
    assert!(rig.sim.seen("").is_empty());
}

#[test]
fn setup_authentication_is_prose_that_begins_with_the_terms() {
    let result = Rig::signed_out()
        .server()
        .request("tools/call", json!({"name": "setup_authentication"}))["result"]
        .take();
    assert_eq!(result.get("structuredContent"), None);
    let phrases = [
        "legal/api-agreement",
        "oura-mcp-server login",
        "http://localhost:8765/callback",
        "--demo",
    ];
    assert_says(result["content"][0]["text"].as_str().unwrap(), &phrases);
}
