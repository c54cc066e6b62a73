//! Replies end within their budget of tokens and of time, and go on where they ended.

use oura_sim::{Failure, Fault};
use oura_testing::documents::{dates, steady_beats, week};
use oura_testing::{Rig, assert_says, column, data, notes};
use serde_json::{Value, json};

#[test]
fn no_reply_passes_its_budget_in_real_tokens() {
    let tokenizer = tiktoken_rs::o200k_base().unwrap();
    let mut rig = Rig::new();
    let comments = [
        "睡眠の質が悪い。頭痛がする。",
        "😴🍷🏃‍♀️🛌",
        "Päänsärkyä, heräilin yöllä",
        "xqzjkvwp Zx9QmT bcdfg",
        "late dinner with friends",
    ];
    let tag = |index: usize| json!({"id": index.to_string(), "start_day": "2026-03-04", "comment": comments[index / 200].repeat(30)});
    let quarter = dates("2026-01-01", "2026-04-30");
    let with_series =
        json!({"start_date": "2026-01-01", "end_date": "2026-01-31", "include_time_series": true});
    let times = |aggregate: &str| json!({"start_datetime": "2026-01-01", "end_datetime": "2026-01-25", "aggregate": aggregate});
    for budget in [20_000, 9000] {
        rig = rig.with("OURA_MCP_MAX_REPLY_TOKENS", budget);
        let check = |tool: &str, arguments: &Value| {
            let reply = rig.call(tool, arguments.clone());
            let tokens = tokenizer.encode_ordinary(&reply.to_string()).len();
            assert!(
                reply["truncated"] == true && tokens <= budget && tokens > budget / 6,
                "{tool}: {tokens} of {budget}"
            );
        };
        check("get_daily_summary", &quarter);
        check("get_sleep_periods", &quarter);
        check("get_sleep_periods", &with_series);
        check("get_daily_activity", &with_series);
        check("get_heart_rate", &times(""));
        check("get_heart_rate", &times("hour"));
        for kind in 0..comments.len() {
            rig.sim.serve(
                "enhanced_tag",
                (kind * 200..(kind + 1) * 200).map(tag).collect(),
            );
            check("get_enhanced_tags", &week());
        }
    }
}

#[test]
fn a_cut_summary_continues_to_the_same_rows_and_reports_each_gap_once() {
    let range = dates("2025-07-20", "2025-11-20");
    let whole = Rig::new()
        .with("OURA_MCP_MAX_REPLY_TOKENS", 1_000_000)
        .call("get_daily_summary", range.clone());
    let pages = Rig::new()
        .with("OURA_MCP_MAX_REPLY_TOKENS", 8000)
        .pages("get_daily_summary", range);
    assert!(pages.len() > 3 && whole["truncated"] == false);
    assert_eq!(
        pages.iter().flat_map(data).cloned().collect::<Vec<_>>(),
        data(&whole)
    );
    assert_says(&notes(&pages[0]), &["next_token"]);

    let missing = |reply: &Value| {
        notes(reply)
            .split_once("No main sleep for ")
            .map_or(0, |(_, rest)| {
                rest.split(' ').next().unwrap().parse().unwrap()
            })
    };
    assert!(missing(&whole) > 5);
    assert_eq!(pages.iter().map(missing).sum::<u32>(), missing(&whole));
}

#[test]
fn data_that_arrives_between_two_replies_shifts_nothing() {
    let rig = Rig::new().with("OURA_MCP_MAX_REPLY_TOKENS", 1);
    let workout = |id: &str, day: u8| json!({"id": id, "day": format!("2026-03-0{day}")});
    rig.sim.serve(
        "workout",
        vec![workout("b", 4), workout("c", 4), workout("d", 5)],
    );
    let first = rig.call("get_workouts", week());
    rig.sim.serve(
        "workout",
        vec![
            workout("a", 3),
            workout("b", 4),
            workout("c", 4),
            workout("d", 5),
        ],
    );
    let rest = rig.all_rows("get_workouts", json!({"next_token": first["next_token"]}));
    assert_eq!(
        (column(&first, "id"), rest),
        (json!(["b"]), vec![workout("c", 4), workout("d", 5)])
    );
}

#[test]
fn a_token_pins_a_window_that_moves_with_the_clock() {
    let rig = Rig::new()
        .with("OURA_MCP_SOURCE", "demo")
        .with("OURA_MCP_MAX_REPLY_TOKENS", 2000);
    let first = rig.call("get_ring_battery_level", json!({"start_datetime": "-20d"}));
    // Another zone makes `-20d` mean another moment, as the passing of midnight would.
    let later = rig.with("OURA_MCP_TIMEZONE", "Asia/Tokyo");
    let second = later.call(
        "get_ring_battery_level",
        json!({"start_datetime": "-20d", "next_token": first["next_token"]}),
    );
    let instant = |reply: &Value, name: &str| {
        reply["args"][name]
            .as_str()
            .unwrap()
            .parse::<jiff::Timestamp>()
            .unwrap()
    };
    for name in ["start_datetime", "end_datetime"] {
        assert_eq!(instant(&first, name), instant(&second, name));
    }
}

#[test]
fn a_token_is_ours_and_is_refused_anywhere_but_in_its_own_call() {
    let rig = Rig::new().with("OURA_MCP_MAX_REPLY_TOKENS", 500);
    rig.sim.change(|oura| oura.page_size = 2);
    let tools = rig.tools();
    let reply = tools.call("get_daily_sleep", week());
    assert!(!reply.to_string().contains("oura-page"));
    let token = reply["next_token"].as_str().unwrap();
    let with = |mut arguments: Value, token: &str| {
        arguments["next_token"] = token.into();
        arguments
    };
    assert_eq!(
        tools.call("get_daily_sleep", with(reply["args"].clone(), token))["args"],
        reply["args"]
    );
    for (tool, arguments) in [
        ("get_daily_readiness", with(week(), token)),
        (
            "get_daily_sleep",
            with(dates("2026-01-01", "2026-03-08"), token),
        ),
        ("get_daily_sleep", with(week(), &token[..token.len() - 4])),
        ("get_daily_sleep", with(week(), "oura-page-2")),
    ] {
        assert_says(&tools.fail(tool, arguments), &["`next_token`"]);
    }
}

#[test]
fn a_call_that_runs_out_of_time_ends_with_what_it_has_and_a_way_to_go_on() {
    let rig = Rig::new().with("OURA_MCP_CALL_SECONDS", 4);
    rig.sim.serve(
        "ring_battery_level",
        steady_beats("2026-01-01T00:00:00Z", 10)
            .into_iter()
            .step_by(288)
            .collect(),
    );
    // A wait that is short enough to sit out, and longer than the call.
    rig.sim
        .add_fault(Fault::always("battery", Failure::RateLimit(9)).after(1));
    let mut arguments = json!({"start_datetime": "2026-01-01", "end_datetime": "2026-01-10"});
    let first = rig.call("get_ring_battery_level", arguments.clone());
    assert_eq!(
        (&first["count"], &first["truncated"]),
        (&json!(2), &json!(true))
    );
    assert_says(&notes(&first), &["slow", "next_token"]);

    arguments["next_token"] = first["next_token"].clone();
    assert_says(
        &rig.fail("get_ring_battery_level", arguments.clone()),
        &["did not answer in time"],
    );
    rig.sim.change(|oura| oura.faults.clear());
    let rest = rig.call("get_ring_battery_level", arguments);
    assert_eq!(
        (&rest["count"], &rest["data"][0]["timestamp"]),
        (&json!(8), &json!("2026-01-03T00:00:00Z"))
    );
}

#[test]
fn a_record_that_comes_back_changed_between_two_replies_is_not_lost() {
    let rig = Rig::new().with("OURA_MCP_MAX_REPLY_TOKENS", 1);
    let workout = |id: &str, day: u8, time: &str| json!({"id": id, "day": format!("2026-03-0{day}"), "start_datetime": format!("2026-03-0{day}T{time}:00+00:00")});
    let given = workout("m1", 4, "08:00");
    let new_id = (workout("m2", 4, "18:00"), workout("a", 4, "18:00"));
    let new_id_and_time = (workout("m2", 5, "18:00"), workout("a", 5, "17:50"));
    for (before, after) in [new_id, new_id_and_time] {
        rig.sim.serve("workout", vec![given.clone(), before]);
        let token = rig.call("get_workouts", week())["next_token"].take();
        rig.sim.serve("workout", vec![given.clone(), after.clone()]);
        assert_eq!(
            rig.all_rows("get_workouts", json!({"next_token": token})),
            [after]
        );
    }
}

#[test]
fn notes_speak_only_of_the_rows_that_are_in_the_reply() {
    let (rig, today) = Rig::at_noon();
    let rig = rig.with("OURA_MCP_MAX_REPLY_TOKENS", 1);
    let activity = |day: jiff::civil::Date| json!({"id": day, "day": day, "steps": 100});
    rig.sim.serve(
        "daily_activity",
        vec![activity(today.yesterday().unwrap()), activity(today)],
    );
    let pages = rig.pages("get_daily_summary", dates("yesterday", "today"));
    assert_eq!(
        pages
            .iter()
            .map(|page| notes(page).contains("unfinished"))
            .collect::<Vec<_>>(),
        [false, true]
    );
}
