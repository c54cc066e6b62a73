//! What each kind takes, and what is said when it gets something else.

use jiff::civil::date;
use oura_testing::{Rig, assert_says};
use serde_json::{Value, json};

use crate::rig::Executable;

#[test]
fn a_wrong_argument_gets_the_right_ones_of_that_kind_before_any_request() {
    let rig = Rig::new();
    let mut server = rig.server();
    let mut check = |arguments: Value, phrases: &[&str]| {
        assert_says(&server.fail("render_chart", arguments), phrases)
    };
    let usual = "Its arguments are: metrics, start_date, end_date.";
    let of_timeline = "Its arguments are: metrics, since, start_date, end_date.";
    check(
        json!({}),
        &[
            "`kind` is required",
            "timeline, night, calendar, schedule, effect, scatter",
        ],
    );
    check(
        json!({"kind": "pie"}),
        &[
            "`pie`",
            "timeline, night, calendar, schedule, effect, scatter",
        ],
    );
    check(
        json!({"kind": "night", "metrics": "hrv", "end_date": "today"}),
        &["`end_date` or `metrics`", "are: date."],
    );
    check(
        json!({"kind": "schedule", "date": "today"}),
        &[
            "kind=schedule does not take `date`",
            "are: start_date, end_date.",
        ],
    );
    check(
        json!({"kind": "timeline", "metrics": "hrv", "factor": "alcohol"}),
        &["`factor`", of_timeline],
    );
    check(
        json!({"kind": "timeline"}),
        &["needs `metrics`", of_timeline],
    );
    check(
        json!({"kind": "timeline", "metrics": "hrv,rhr,hr,sleep,deep,rem,light,steps,temp"}),
        &["at most 8", "not 9"],
    );
    check(
        json!({"kind": "calendar", "metrics": "hrv,steps"}),
        &["exactly one", usual],
    );
    check(
        json!({"kind": "scatter", "metrics": "hrv"}),
        &["two different", "are: metrics, adjust, start_date"],
    );
    check(
        json!({"kind": "scatter", "metrics": "hrv,hrv_ms"}),
        &["two different"],
    );
    check(
        json!({"kind": "scatter", "metrics": "hrv,stpes"}),
        &["Did you mean `steps`?"],
    );
    for arguments in [
        json!({"kind": "effect"}),
        json!({"kind": "effect", "factor": "wine", "days": "-3d"}),
    ] {
        check(
            arguments,
            &[
                "either `factor`",
                "are: factor, days, metrics, lag, adjust, start_date, end_date.",
            ],
        );
    }
    check(
        json!({"kind": "calendar", "metric": "hrv"}),
        &["no argument `metric`", "metrics"],
    );
    check(
        json!({"kind": "night", "date": "2999-01-01"}),
        &["to today"],
    );
    assert!(rig.sim.seen("usercollection").is_empty());
}

#[test]
fn empty_arguments_of_other_kinds_are_absent_and_each_kind_has_its_own_default_range() {
    let (rig, today) = Rig::at_noon();
    let mut server = rig.server();
    let empty =
        json!({"kind": "Night", "metrics": [], "factor": "", "days": null, "start_date": "null"});
    assert_says(
        &server.picture(empty).caption,
        &[&format!(", {today} (Etc/GMT")],
    );
    for (kind, metrics, days) in [
        ("timeline", "hrv", 90),
        ("calendar", "hrv", 365),
        ("schedule", "", 28),
        ("scatter", "hrv,rhr", 365),
    ] {
        let first = oura_core::shift(today, 1 - days);
        assert_says(
            &server
                .picture(json!({"kind": kind, "metrics": metrics}))
                .caption,
            &[&format!("{first} to {today}")],
        );
    }
}

#[test]
fn the_tool_names_its_view_which_is_there_only_with_the_insights() {
    let rig = Rig::signed_out();
    let mut server = rig.server();
    let with_view: Vec<Value> = server
        .tools()
        .into_iter()
        .filter(|tool| tool.get("_meta").is_some())
        .collect();
    let [tool] = &with_view[..] else {
        panic!("{with_view:?}")
    };
    let uri = json!({"uri": tool["_meta"]["ui"]["resourceUri"]});
    let view = server.request("resources/read", uri.clone())["result"]["contents"][0].take();
    assert_eq!(view["mimeType"], "text/html;profile=mcp-app");
    assert!(!view["text"].as_str().unwrap().contains("://"));
    assert!(
        rig.with("OURA_MCP_TOOLSETS", "data")
            .server()
            .request("resources/read", uri)["error"]
            .is_object()
    );
}

#[test]
fn a_very_dense_chart_gives_up_layouts_of_the_view_to_stay_small() {
    let metrics = [
        "hrv",
        "rhr",
        "total_sleep",
        "sleep_score",
        "readiness",
        "temperature",
        "breaths",
        "spo2",
    ];
    let rig = Rig::new();
    let mut server = rig.server();
    let mut layouts = |count: usize| {
        let asked = json!({"kind": "timeline", "metrics": metrics[..count], "start_date": "2023-06-15", "end_date": "2026-06-14"});
        server.picture(asked).view.len()
    };
    assert_eq!([layouts(3), layouts(5), layouts(8)], [2, 1, 0]);

    let veteran = Rig::as_wearer(rig.wearer.clone().since(date(2016, 1, 1)));
    let picture = veteran
        .server()
        .picture(json!({"kind": "timeline", "metrics": metrics, "start_date": "2016-01-01"}));
    assert!(picture.png.len() > 50_000 && picture.view.is_empty());
}
