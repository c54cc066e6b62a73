//! `--toolsets`: which tools are offered, and that nothing points a model at one that is not.

use oura_testing::{Rig, assert_says};
use serde_json::{Value, json};

use crate::rig::{Executable, Server};

fn names(server: &mut Server) -> Vec<String> {
    server
        .tools()
        .iter()
        .map(|tool| tool["name"].as_str().unwrap().to_owned())
        .collect()
}

#[test]
fn the_flag_overrides_the_variable_and_both_sets_are_the_default() {
    let count = |variable: &str, flags: &[&str]| {
        names(&mut Server::initialize(
            Rig::signed_out()
                .with("OURA_MCP_TOOLSETS", variable)
                .spawn(flags),
        ))
        .len()
    };
    assert_eq!(
        [
            count("", &[]),
            count("${user_config.toolsets}", &[]),
            count("Data, insights,data", &[])
        ],
        [37; 3]
    );
    assert_eq!(
        [
            count("data", &[]),
            count("data", &["--toolsets", "insights"])
        ],
        [22, 15]
    );

    let rig = Rig::signed_out();
    let wrong = rig.run(&["--toolsets", "data,charts"]);
    assert_eq!(wrong.status, Some(2));
    assert_says(&wrong.stderr, &["--toolsets", "charts", "insights, data"]);
    let listed: Value =
        serde_json::from_str(&rig.run(&["--toolsets=insights", "call"]).stdout).unwrap();
    assert_eq!(listed["tools"].as_array().unwrap().len(), 15);
    assert_says(
        &rig.run(&["call", "--demo", "--toolsets=data", "get_metrics"])
            .stderr,
        &["`insights` toolset", "turned off"],
    );
}

#[test]
fn instructions_and_prompts_name_only_tools_that_are_offered() {
    let all = names(&mut Rig::signed_out().server());
    for (sets, start) in [
        ("data", "get_daily_summary"),
        ("insights", "get_recovery_status"),
        ("", "get_recovery_status"),
    ] {
        let mut server = Rig::signed_out().with("OURA_MCP_TOOLSETS", sets).server();
        let offered = names(&mut server);
        let mut texts = vec![server.info["instructions"].to_string()];
        for (name, arguments) in [
            ("weekly_health_review", json!({})),
            ("sleep_deep_dive", json!({"date": "today"})),
        ] {
            texts.push(
                server.request("prompts/get", json!({"name": name, "arguments": arguments}))["result"].to_string(),
            );
        }
        texts.iter().for_each(|text| assert_says(text, &[start]));
        texts.push(
            server.request("prompts/get", json!({"name": "test_a_hunch"}))["result"]["messages"][0]
                .to_string(),
        );
        assert_says(&texts[3], &["ask me what it is"]);
        texts.push(json!(server.tools()).to_string());
        for absent in all.iter().filter(|name| !offered.contains(name)) {
            assert!(
                texts.iter().all(|text| !text.contains(absent)),
                "{sets} mentions {absent}"
            );
        }
    }
}

#[test]
fn setup_passes_the_choice_on_and_keeps_it_until_another_is_made() {
    let rig = Rig::signed_out().with("OURA_MCP_TIMEZONE", "");
    let args_after = |flags: &[&str]| {
        assert_eq!(
            rig.run(&[&["setup", "cursor"], flags].concat()).status,
            Some(0)
        );
        let file = std::fs::read(rig.home().join(".cursor/mcp.json")).unwrap();
        serde_json::from_slice::<Value>(&file).unwrap()["mcpServers"]["oura"]["args"].take()
    };
    assert_eq!(
        args_after(&["--toolsets", "insights"]),
        json!(["--toolsets", "insights"])
    );
    assert_eq!(
        args_after(&["--demo"]),
        json!(["--demo", "--toolsets", "insights"])
    );
    assert_eq!(
        args_after(&["--toolsets", "data,insights"]),
        json!(["--toolsets", "data,insights"])
    );
    for _again in 0..2 {
        assert_eq!(
            args_after(&["--log"]),
            json!(["--toolsets", "data,insights,log"])
        );
    }
}

#[test]
fn only_the_log_writes_and_only_once_it_is_asked_for() {
    let writers = |rig: Rig| {
        let tools = rig.server().tools().into_iter();
        Vec::from_iter(
            tools
                .filter(|tool| tool["annotations"]["readOnlyHint"] != true)
                .map(|tool| json!([tool["name"], tool["annotations"]["destructiveHint"]])),
        )
    };
    assert!(writers(Rig::signed_out()).is_empty());
    assert!(writers(Rig::signed_out().with("OURA_MCP_LOGGING", "false")).is_empty());
    assert_eq!(
        writers(Rig::signed_out().with("OURA_MCP_LOGGING", "true")),
        [json!(["log_entry", false])]
    );
}

#[test]
fn the_list_of_tools_is_small() {
    let tokenizer = tiktoken_rs::o200k_base().unwrap();
    for (sets, most) in [("insights", 3300), ("", 6000)] {
        let tools = json!(
            Rig::signed_out()
                .with("OURA_MCP_TOOLSETS", sets)
                .server()
                .tools()
        );
        let tokens = tokenizer.encode_ordinary(&tools.to_string()).len();
        eprintln!("{tokens:5} tools/list {sets}");
        assert!(tokens <= most);
    }
}
