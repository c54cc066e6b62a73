//! `call`, the settings, and exit statuses.

use oura_testing::documents::week;
use oura_testing::{Rig, assert_says};
use serde_json::{Value, json};

use crate::rig::Executable;

const WEEK: [&str; 2] = ["start_date=2026-03-02", "end_date=2026-03-08"];

fn call(rig: &Rig, tool: &str, format: &str) -> crate::rig::Ended {
    let ended = rig.run(&["call", tool, WEEK[0], WEEK[1], "--format", format]);
    assert_eq!(ended.status, Some(0), "{ended:?}");
    ended
}

#[test]
fn in_a_pipe_call_prints_the_reply_that_mcp_gives() {
    let rig = Rig::new();
    let ended = rig.run(&["call", "get_daily_summary", WEEK[0], WEEK[1]]);
    assert_eq!(
        serde_json::from_str::<Value>(&ended.stdout).unwrap(),
        rig.server().call("get_daily_summary", week())
    );
    let listed: Value = serde_json::from_str(&rig.run(&["call"]).stdout).unwrap();
    assert_eq!(
        listed["tools"].as_array().unwrap().len(),
        rig.server().tools().len()
    );
}

#[test]
fn a_table_shows_a_week_at_a_glance() {
    insta::assert_snapshot!(call(&Rig::new(), "get_daily_summary", "table").stdout);
}

#[test]
fn csv_has_every_row_whatever_the_budget() {
    let rig = Rig::new().with("OURA_MCP_MAX_REPLY_TOKENS", 1);
    let output = call(&rig, "get_daily_summary", "csv").stdout;
    let mut reader = csv::Reader::from_reader(output.as_bytes());
    let headers: Vec<String> = reader
        .headers()
        .unwrap()
        .iter()
        .map(str::to_owned)
        .collect();
    assert!(
        headers.contains(&"main_sleep.average_hrv".to_owned())
            && !headers.contains(&"main_sleep".to_owned())
    );
    let days: Vec<String> = reader
        .records()
        .map(|record| record.unwrap()[0].to_owned())
        .collect();
    assert_eq!(
        days,
        (2..=8)
            .map(|day| format!("2026-03-0{day}"))
            .collect::<Vec<_>>()
    );
}

#[test]
fn the_wearers_text_stays_text_in_a_terminal_and_a_spreadsheet() {
    let rig = Rig::new();
    let comments = [
        "=1+1",
        " @SUM(A1)",
        "wine;-2+3",
        "two\nlines, \"quoted\"",
        "\u{1b}[2J\u{9b}0m\u{202e}",
    ];
    let tag = |(index, comment): (usize, &str)| json!({"id": index.to_string(), "start_day": "2026-03-04", "comment": comment, "n": -1});
    rig.sim.serve(
        "enhanced_tag",
        comments.into_iter().enumerate().map(tag).collect(),
    );

    let outputs =
        ["csv", "table", "json"].map(|format| call(&rig, "get_enhanced_tags", format).stdout);
    assert!(
        outputs
            .iter()
            .all(|output| !output.contains(['\u{1b}', '\u{9b}', '\u{202e}']))
    );
    let records: Vec<csv::StringRecord> = csv::Reader::from_reader(outputs[0].as_bytes())
        .records()
        .map(Result::unwrap)
        .collect();
    let cells: Vec<&str> = records.iter().map(|record| &record[2]).collect();
    assert_eq!(
        cells,
        [
            "'=1+1",
            "' @SUM(A1)",
            "wine;'-2+3",
            "two\nlines, \"quoted\"",
            r"\u{1b}[2J\u{9b}0m\u{202e}"
        ]
    );
    assert_eq!(&records[0][3], "-1");
    assert_eq!(
        oura_testing::column(&serde_json::from_str(&outputs[2]).unwrap(), "comment"),
        json!(comments)
    );
}

#[test]
fn wrong_usage_exits_with_2_and_a_failure_with_1() {
    let rig = Rig::signed_out();
    for (args, status, phrase) in [
        (&["call", "get_daily_sleep"][..], 1, "Not signed in"),
        (&["call", "get_daily_sleep", "start=1"], 2, "`start`"),
        (&["call", "get_daily_sleep", "today"], 2, "NAME=VALUE"),
        (
            &[
                "call",
                "get_daily_sleep",
                "end_date=today",
                "end_date=yesterday",
            ],
            2,
            "twice",
        ),
        (&["call", "sleep"], 2, "no tool"),
        (&["--timezone", "Mars/Olympus"], 2, "--timezone"),
        (&["--source", "ring"], 2, "--source"),
        (&["--transport", "pigeon"], 2, "--transport"),
        (&["--nonsense"], 2, "--nonsense"),
        (&["login", "--status", "--logout"], 2, "--logout"),
        (
            &["login", "--redirect-uri", "localhost:1"],
            2,
            "--redirect-uri",
        ),
    ] {
        let ended = rig.run(args);
        assert_eq!(
            (ended.status, ended.stdout.as_str()),
            (Some(status), ""),
            "{args:?}"
        );
        assert_says(&ended.stderr, &[phrase]);
    }
}

#[test]
fn a_bad_variable_is_named_in_one_line() {
    for (name, value) in [
        ("OURA_MCP_API_URL", "http://oura.invalid"),
        ("OURA_MCP_TOKEN_URL", "http://oura.invalid/token"),
        ("OURA_MCP_AUTHORIZE_URL", "consent"),
        ("OURA_MCP_MAX_REPLY_TOKENS", "0"),
        ("OURA_MCP_CACHE_SECONDS", "-1"),
        ("OURA_MCP_SESSION_STORE", "cloud"),
        ("OURA_MCP_TIMEZONE", "CEST"),
    ] {
        let ended = Rig::signed_out().with(name, value).run(&[]);
        assert_eq!(
            (ended.status, ended.stderr.lines().count()),
            (Some(2), 1),
            "{name}"
        );
        assert_says(&ended.stderr, &[name]);
    }
}

#[test]
fn a_flag_wins_over_its_variable_and_an_unfilled_value_is_unset() {
    let mode = |source: &str, sandbox: &str, flags: &[&str]| {
        let rig = Rig::signed_out()
            .with("OURA_MCP_SOURCE", source)
            .with("OURA_MCP_SANDBOX", sandbox);
        let ended = rig
            .with("OURA_MCP_TIMEZONE", "${user_config.zone}")
            .run(&[flags, &["call", "check_auth_status"]].concat());
        serde_json::from_str::<Value>(&ended.stdout).unwrap()["mode"].take()
    };
    assert_eq!(mode("", "", &[]), "live");
    assert_eq!(mode("${user_config.source}", "0", &[]), "live");
    assert_eq!(mode("", "on", &[]), "sandbox");
    assert_eq!(mode("demo", "1", &[]), "demo");
    assert_eq!(mode("demo", "1", &["--source", "api"]), "live");
    assert_eq!(mode("sandbox", "", &["--demo"]), "demo");
    let both =
        Rig::signed_out().run(&["--demo", "call", "--source", "sandbox", "check_auth_status"]);
    assert_says(&both.stdout, &[r#""mode":"sandbox""#]);
}

#[test]
fn completions_offer_the_commands_the_tools_and_the_values() {
    let rig = Rig::signed_out();
    for shell in ["bash", "zsh", "fish", "powershell", "elvish"] {
        assert_says(
            &rig.run(&["completions", shell]).stdout,
            &["doctor", "allowed-host", "paste"],
        );
    }
    for shell in ["bash", "zsh"] {
        assert_says(
            &rig.run(&["completions", shell]).stdout,
            &["get_daily_summary", "claude-desktop", "sandbox"],
        );
    }
}

#[test]
fn in_a_package_the_advice_names_what_its_user_can_run() {
    let executable = env!("CARGO_BIN_EXE_oura-mcp-server");
    let signed_in = Rig::new().with("OURA_MCP_PACKAGE", "bundle");
    assert_says(
        &signed_in.run(&["call", "setup_authentication"]).stdout,
        &[&format!("'{executable}' login")],
    );
    for (package, command) in [
        ("bundle", "this extension's settings"),
        ("container", "oura-mcp-login --paste"),
    ] {
        let rig = Rig::signed_out()
            .with("OURA_MCP_PACKAGE", package)
            .with("OURA_MCP_DEMO", "false");
        assert_says(&rig.server().fail("get_daily_sleep", json!({})), &[command]);
        assert_says(
            &rig.run(&["call", "setup_authentication"]).stdout,
            &[command],
        );
    }
    let rig = Rig::signed_out()
        .with("OURA_MCP_PACKAGE", "bundle")
        .with("OURA_MCP_DEMO", "true");
    assert_says(
        &rig.run(&["call", "setup_authentication"]).stdout,
        &["turn off Demo"],
    );
}

#[cfg(unix)]
#[test]
fn the_zone_is_the_machines_by_default() {
    let rig = Rig::new()
        .with("OURA_MCP_TIMEZONE", "")
        .with("TZ", "Asia/Tokyo");
    assert_eq!(
        rig.server().call("get_workouts", json!({}))["timezone"],
        "Asia/Tokyo"
    );
}

#[test]
fn csv_has_no_column_for_a_series_that_was_left_out_and_all_that_is_said_of_a_recovery() {
    let rig = Rig::new();
    let header = |args: &[&str]| {
        let csv = rig
            .run(&[&["call", "--format", "csv"], args].concat())
            .stdout;
        Vec::from_iter(csv.lines().next().unwrap().split(',').map(str::to_owned))
    };
    let night = json!({"id": "a", "day": "2026-03-02", "hrv": {"interval": 300, "items": [50]}, "mood": null});
    let recovery = header(&["get_recovery_status", "date=2026-03-02"]);
    assert!(
        ["metric", "date", "status", "hrv_week.mean_ms"]
            .iter()
            .all(|name| recovery.contains(&name.to_string()))
    );
    rig.sim.serve(
        "sleep",
        vec![night, json!({"id": "b", "day": "2026-03-03", "hrv": null})],
    );
    assert_eq!(
        header(&["get_sleep_periods", "end_date=2026-03-03"]),
        ["id", "day", "mood"]
    );
}

#[test]
fn csv_that_takes_several_replies_has_every_row_and_the_columns_of_the_last() {
    let rig = Rig::new();
    let workout = |day: u8| json!({"id": day.to_string(), "day": format!("2026-03-0{day}"), "label": "7".repeat(3_000_000)});
    let late = json!({"id": "5", "day": "2026-03-05", "distance": 12});
    rig.sim.serve(
        "workout",
        vec![workout(1), workout(2), workout(3), workout(4), late],
    );
    let csv = rig
        .run(&[
            "call",
            "get_workouts",
            "end_date=2026-03-05",
            "--format",
            "csv",
        ])
        .stdout
        .replace('7', "");
    let rows = "1,2026-03-01,,\n2,2026-03-02,,\n3,2026-03-03,,\n4,2026-03-04,,\n5,2026-03-05,,12\n";
    assert_eq!(csv, format!("id,day,label,distance\n{rows}"));
}
