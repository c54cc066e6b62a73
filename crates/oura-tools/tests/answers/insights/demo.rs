//! The demo's wearer: what is planted is found, what is inert is not, and every answer is small.

use oura_testing::demo::{demo, second_demo};
use oura_testing::history::with;
use oura_testing::{Rig, assert_found, assert_near, finding, findings, summary};
use serde_json::{Value, json};

fn three_years(arguments: Value) -> Value {
    with(
        json!({"start_date": "2023-06-16", "end_date": "2026-06-14"}),
        arguments,
    )
}

#[test]
fn the_planted_effects_and_trend_are_found_and_the_inert_tags_are_not() {
    let rig = demo();
    let tools = rig.tools();
    let effect = |factor: &str, metric: &str| {
        tools.call(
            "analyze_effect",
            three_years(json!({"factor": factor, "metrics": metric})),
        )["findings"][0]
            .take()
    };
    assert_found(&effect("alcohol", "pulse"), "up", 4.0);
    assert_found(&effect("alcohol", "hrv"), "down", -9.0);
    assert_found(&effect("late meal", "pulse"), "up", 2.0);
    assert_found(&effect("late_workout", "pulse"), "up", 2.0);
    assert_found(&effect("caffeine", "latency"), "up", 12.0);
    assert_found(&effect("caffeine", "bedtime"), "up", 0.3);
    // Noise spreads a low point towards the flatter side of its curve, so less than the planted 25
    // is measured.
    assert_found(&effect("alcohol", "low_point"), "up", 20.0);
    for inert in ["sauna", "magnesium"] {
        let reply = tools.call("analyze_effect", three_years(json!({"factor": inert})));
        assert!(
            findings(&reply)
                .iter()
                .all(|each| each["verdict"] == "within_noise"),
            "{reply}"
        );
    }

    let ask = |arguments: Value| {
        tools.call("analyze_effect", three_years(arguments))["findings"][0].take()
    };
    let games = ask(json!({"factor": "board games", "metrics": "hrv"}));
    assert_found(&games, "within_noise", 0.0);
    assert_eq!(games["unadjusted"]["verdict"], "down");
    let lasting = ask(json!({"factor": "alcohol", "metrics": "hrv", "breakdown": "lag"}));
    assert_found(&lasting["lags"][1], "down", -4.0);
    assert_eq!(lasting["lasts_nights"], 2);
    let bedtime = ask(json!({"factor": "bedtime", "metrics": "efficiency", "breakdown": "dose"}));
    assert_eq!(bedtime["shape"], "best_at_low_end");
    assert_near(&bedtime["best_range"][1], -0.5, 0.25);

    let drivers = tools.call("find_drivers", three_years(json!({"metric": "pulse"})));
    let clear: Vec<&Value> = findings(&drivers)
        .iter()
        .filter(|each| each["verdict"] != "within_noise")
        .map(|each| &each["factor"])
        .collect();
    assert!(
        ["alcohol", "latemeal", "late_workout", "sick"]
            .iter()
            .all(|name| clear.contains(&&json!(name))),
        "{drivers}"
    );
    assert!(
        ["sauna", "Magnesium", "Board games"]
            .iter()
            .all(|name| !clear.contains(&&json!(name))),
        "{drivers}"
    );

    let trend = tools.call(
        "analyze_trend",
        three_years(json!({"metrics": "hrv,pulse"})),
    );
    // The change of ring takes so much of the power that these are not clear.
    assert_found(
        finding(&trend, "hrv_ms"),
        "within_noise",
        3.5 * 30.0 / 365.25,
    );
    assert_found(
        finding(&trend, "sleep_hr_bpm"),
        "within_noise",
        -0.8 * 30.0 / 365.25,
    );
    assert!(
        findings(&trend)
            .iter()
            .all(|each| each["change_points"] == json!([])),
        "{trend}"
    );
}

#[test]
fn what_is_planted_in_the_journal_and_in_the_second_wearer_is_found() {
    let rig = demo();
    let ask = |arguments: Value| rig.call("analyze_effect", three_years(arguments));
    let coffees = ask(json!({"factor": "coffees", "metrics": "latency", "breakdown": "dose"}));
    assert_eq!(coffees["findings"][0]["best_range"], json!([0, 2]));
    let sleep = ask(json!({"factor": "total_sleep", "metrics": "migraine,mood"}));
    assert_eq!(
        [
            &sleep["findings"][0]["verdict"],
            &sleep["findings"][1]["verdict"]
        ],
        ["down", "up"]
    );
    let weight = ask(json!({"factor": "steps", "metrics": "weight"}));
    insta::assert_snapshot!(summary(&weight));
    assert_eq!(
        rig.call("analyze_cycle", three_years(json!({})))["basis"],
        "none"
    );

    let cycle = second_demo().call("analyze_cycle", three_years(json!({"metrics": "pulse"})));
    assert_eq!(cycle["basis"], "both");
    assert_near(&cycle["findings"][0]["estimate"], 3.0, 0.5);
}

#[test]
fn each_illness_shows_as_strain() {
    let rig = demo();
    let tools = rig.tools();
    let rests = rig.all_rows("get_rest_mode_periods", three_years(json!({})));
    assert_eq!(rests.len(), 3);
    for rest in rests {
        let reply = tools.call("get_recovery_status", json!({"date": rest["start_day"]}));
        assert!(
            reply["status"] == "strain" && reply["strain"]["out"].as_array().unwrap().len() >= 3,
            "{reply}"
        );
    }
}

#[test]
fn each_everyday_question_takes_one_call_and_under_1500_tokens() {
    let rig = Rig::signed_out().with("OURA_MCP_SOURCE", "demo");
    let tools = rig.tools();
    let tokenizer = tiktoken_rs::o200k_base().unwrap();
    let nights = tools.call("get_metrics", json!({"metrics": "hrv"}));
    let night = &nights["rows"]
        .as_array()
        .unwrap()
        .iter()
        .rfind(|row| row[1].is_number())
        .unwrap()[0];
    let ill =
        &tools.call("get_rest_mode_periods", json!({"start_date": "-2y"}))["data"][0]["start_day"];
    let sleep = "sleep_score,total_sleep,deep,rem,efficiency,bedtime,wake_time";
    let questions = [
        ("get_metrics", json!({"metrics": sleep})),
        (
            "analyze_effect",
            json!({"factor": "alcohol", "start_date": "-1y"}),
        ),
        (
            "get_heart_rate",
            json!({"night": night, "aggregate": "hour"}),
        ),
        (
            "analyze_trend",
            json!({"metrics": "hrv", "start_date": "-3y"}),
        ),
        (
            "get_metrics",
            json!({"metrics": "hrv", "start_date": "-3y", "by": "month"}),
        ),
        ("get_recovery_status", json!({"date": night})),
        ("get_recovery_status", json!({"date": ill})),
        ("find_drivers", json!({"metric": "sleep_score"})),
        (
            "find_drivers",
            json!({"metric": "pulse", "start_date": "-3y"}),
        ),
        ("analyze_sleep_pattern", json!({})),
        ("compare_periods", json!({})),
        (
            "find_drivers",
            json!({"metric": "readiness", "start_date": "-3y"}),
        ),
        ("find_drivers", json!({"metric": "readiness"})),
        ("analyze_effect", json!({"factor": "caffeine"})),
        ("analyze_effect", json!({"factor": "board games"})),
        ("analyze_effect", json!({"factor": "total_sleep"})),
        (
            "analyze_effect",
            json!({"factor": "alcohol", "breakdown": "lag"}),
        ),
        (
            "analyze_effect",
            json!({"factor": "bedtime", "breakdown": "dose"}),
        ),
        (
            "analyze_effect",
            json!({"factor": "total_sleep", "breakdown": "dose", "start_date": "-3y"}),
        ),
        ("plan_experiment", json!({"metric": "hrv"})),
        (
            "plan_experiment",
            json!({"metric": "hrv", "effect": 1, "weeks": 12}),
        ),
        (
            "analyze_experiment",
            json!({"code": "x1-20260302-readiness_score-2x7w0-0281"}),
        ),
        ("analyze_effect", json!({"since": "-60d"})),
        ("analyze_effect", json!({"since": "-2y"})),
        ("review_period", json!({})),
        (
            "review_period",
            json!({"start_date": "-1y", "goals": "sleep>=7h"}),
        ),
        ("find_episodes", json!({})),
        ("find_episodes", json!({"start_date": "-3y"})),
        ("analyze_nights", json!({"start_date": "-3y"})),
        ("analyze_nights", json!({"date": night})),
        ("analyze_nights", json!({"factor": "alcohol"})),
        (
            "get_metrics",
            json!({"metrics": "hrv,sleep,steps", "by": "month_of_year"}),
        ),
        ("get_metrics", json!({"metrics": "journal"})),
        ("analyze_effect", json!({"factor": "coffees"})),
        (
            "analyze_effect",
            json!({"factor": "coffees", "breakdown": "dose"}),
        ),
        ("find_drivers", json!({"metric": "migraine"})),
    ];
    let of_second_wearer = [
        ("analyze_cycle", json!({})),
        ("analyze_cycle", json!({"start_date": "-3y"})),
        ("analyze_effect", json!({"factor": "luteal"})),
        ("get_recovery_status", json!({"date": night})),
        ("find_drivers", json!({"metric": "readiness"})),
    ];
    let second_rig = Rig::signed_out()
        .with("OURA_MCP_SOURCE", "demo")
        .with("OURA_MCP_DEMO_WEARER", "cycle");
    let servers = [tools, second_rig.tools()];
    for (wearer, (tool, arguments)) in questions
        .map(|each| (0, each))
        .into_iter()
        .chain(of_second_wearer.map(|each| (1, each)))
    {
        let tokens = tokenizer
            .encode_ordinary(&servers[wearer].call(tool, arguments.clone()).to_string())
            .len();
        eprintln!("{tokens:5} {tool} {arguments}");
        assert!(tokens <= 1500, "{tool} takes {tokens} tokens");
    }
}
