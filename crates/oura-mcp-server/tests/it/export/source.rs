//! When the export is the source, and what its replies say of their own limits.

use oura_study::Caveat;
use oura_testing::documents::{dates, week};
use oura_testing::{Rig, assert_only_first_says, assert_says, each_kind, has_caveat, notes};
use serde_json::json;

use super::{activity, march, scores, workouts};
use crate::rig::Executable;

#[test]
fn the_export_is_read_while_no_session_is_stored_and_says_why_it_stands_in_for_a_broken_one() {
    let rig = Rig::signed_out();
    let mut server = rig.server();
    assert_says(
        &server.fail("get_daily_sleep", march()),
        &["Not signed in", "`import`"],
    );
    rig.import_files(&[rig.write("dailysleep.csv", scores("a", 1..=2, 70))]);
    assert_eq!(server.call("get_daily_sleep", march())["source"], "export");
    let status = server.call("check_auth_status", json!({}));
    assert_eq!(
        (&status["mode"], &status["history"]["end_date"]),
        (&json!("export"), &json!("2024-03-02"))
    );
    assert_eq!(
        rig.run(&["call", "--source", "api", "get_daily_sleep"])
            .status,
        Some(1)
    );
    let doctor = rig.run(&["doctor"]);
    assert_says(
        &doctor.stdout,
        &["Your own export", "It spans 2 days", "no daily_readiness"],
    );
    assert!(doctor.status == Some(0) && rig.sim.seen("").is_empty());

    rig.write_session(&rig.sim.session());
    assert_eq!(server.call("get_daily_sleep", week())["source"], "api");
    assert_says(
        &rig.run(&["call", "--source", "export", "get_daily_sleep"])
            .stdout,
        &[r#""source":"export""#],
    );
    rig.sim.revoke_grants();
    assert_says(
        &notes(&server.call("get_daily_sleep", march())),
        &["no longer accepts"],
    );
    assert_says(
        &server.fail("get_daily_sleep", week()),
        &["no longer accepts", "ends on 2024-03-02"],
    );
    assert_says(
        &notes(&server.call("check_auth_status", json!({}))),
        &["An export has been imported"],
    );
    rig.write(".oura-mcp-server/session.json", "{");
    assert_says(
        &notes(&server.call("get_daily_sleep", march())),
        &["cannot be read"],
    );

    rig.run(&["login", "--logout"]);
    assert_eq!(server.call("get_daily_sleep", march())["count"], 2);
    rig.run(&["forget"]);
    assert_says(&server.fail("get_daily_sleep", march()), &["Not signed in"]);
}

#[test]
fn with_nothing_imported_it_says_how_to_import() {
    let rig = Rig::new().with("OURA_MCP_SOURCE", "export");
    let cure = [
        "No export has been imported",
        "membership.ouraring.com/data-export",
        "import PATH",
    ];
    for tool in ["get_daily_summary", "get_recovery_status", "get_heart_rate"] {
        assert_says(&rig.fail(tool, json!({})), &cure);
    }
    assert_says(
        rig.call("check_auth_status", json!({}))["next_step"]
            .as_str()
            .unwrap(),
        &cure,
    );
    assert!(rig.sim.seen("").is_empty() && rig.history().is_none());
}

#[test]
fn no_reply_lets_an_old_export_pass_for_this_week_or_blames_a_sync() {
    let rig = Rig::signed_out();
    let wearer = oura_sim::Wearer::new(
        1,
        jiff::tz::TimeZone::UTC,
        "2024-03-20T12:00:00Z".parse().unwrap(),
    );
    wearer
        .since(jiff::civil::date(2024, 3, 10))
        .write_export(rig.home(), Default::default())
        .unwrap();
    rig.import_files(&["App Data"]);
    let mut server = rig.server();
    let unsynced = Rig::new()
        .call("get_recovery_status", json!({}))
        .to_string();
    for tool in server.tools() {
        let name = tool["name"].as_str().unwrap();
        let arguments = match name {
            "setup_authentication" | "get_document" | "get_personal_info" => continue,
            "render_chart" => {
                for picture in each_kind("-6d", "today").map(|arguments| server.picture(arguments))
                {
                    assert_says(
                        &picture.labels().replace('\n', " "),
                        &["ends on 20 March 2024"],
                    );
                    assert_only_first_says(&unsynced, &picture.caption, "sync");
                    assert_says(&picture.caption, &["ends on 20 March 2024"]);
                }
                continue;
            }
            "get_metrics" | "analyze_trend" => json!({"metrics": ["hrv"]}),
            "analyze_effect" => json!({"factor": "steps"}),
            "find_drivers" | "plan_experiment" => json!({"metric": "hrv"}),
            "analyze_experiment" => json!({"code": "x1-20260302-readiness_score-2x7w0-0281"}),
            "query_sql" => json!({"sql": "SELECT * FROM workouts", "start_date": "-7d"}),
            _ => json!({}),
        };
        let reply = server.call(name, arguments);
        assert_eq!(reply["history"]["end_date"], "2024-03-20", "{name}");
        let told = format!("{} {}", reply["summary"], notes(&reply))
            .replace("2024-03-20", "20 March 2024");
        assert_says(&told, &["ends on 20 March 2024"]);
        assert_only_first_says(&unsynced, &reply.to_string(), "sync");
        if let Some(summary) = reply["summary"].as_str() {
            assert!(
                summary.contains("March 2024") || name.ends_with("_experiment"),
                "{summary}"
            );
        }
    }
    let night = server.call("get_heart_rate", json!({"night": "today"}));
    assert_says(&notes(&night), &["in the export"]);
    assert_says(
        &notes(&server.call("get_daily_sleep", json!({}))),
        &["ask about earlier ones"],
    );
    assert_says(
        &server.fail("get_personal_info", json!({})),
        &["never read from an export"],
    );
}

#[test]
fn what_an_export_lacks_is_said_and_never_shown_as_empty() {
    let rig = Rig::signed_out();
    rig.import_files(&[rig.zip(
        "data.zip",
        &[
            ("dailysleep.csv", scores("a", [1, 3], 70)),
            ("workout.csv", String::new()),
        ],
    )]);
    let lacks = "export has no workout data";
    assert_says(&rig.fail("get_workouts", march()), &[lacks]);
    assert_says(
        &rig.fail("query_sql", json!({"sql": "SELECT count(*) FROM workouts"})),
        &[lacks],
    );
    assert_says(
        &rig.fail("get_metrics", json!({"metrics": "workout_min"})),
        &[lacks],
    );
    assert_says(
        &rig.fail("get_heart_rate", json!({})),
        &["export has no heartrate data"],
    );
    let summary = rig.call("get_daily_summary", march());
    assert_says(
        summary["unavailable"]["daily_activity"].as_str().unwrap(),
        &["unknown, not empty"],
    );
    let gaps = notes(&rig.call("get_daily_sleep", march()));
    assert_says(
        &gaps,
        &["No sleep score for 1 of 3 days in the export (missing, not zero): 2024-03-02."],
    );
}

#[test]
fn a_day_is_one_without_a_workout_only_where_an_export_had_workouts() {
    let rig = Rig::signed_out();
    let steps: String = (1..=20)
        .map(|day| format!("2024-03-{day:02},5000,{}\n", 40 + day % 7))
        .collect();
    rig.import_files(&[rig.write("trends.csv", format!("date,Steps,Average HRV\n{steps}"))]);
    let files = [
        (
            "dailyactivity.csv",
            activity((17..=20).map(|day| (day, 9000, 24))),
        ),
        ("workout.csv", workouts("w", &[18])),
    ];
    rig.import_files(&[rig.zip("data.zip", &files)]);

    let reply = rig.call(
        "get_metrics",
        json!({"metrics": "workout_min", "start_date": "2024-03-16", "end_date": "2024-03-18"}),
    );
    assert_eq!(
        reply["rows"],
        json!([["2024-03-16", null], ["2024-03-17", 0], ["2024-03-18", 30]])
    );
    let arguments = json!({"factor": "workout", "metrics": "hrv", "start_date": "2024-03-01", "end_date": "2024-03-20"});
    let finding = &rig.call("analyze_effect", arguments)["findings"][0];
    assert_eq!(
        (&finding["n_with"], &finding["n_without"]),
        (&json!(1), &json!(2))
    );
    let early = rig.call("get_workouts", dates("2024-03-05", "2024-03-17"));
    assert_says(
        &notes(&early),
        &["no workouts for 2024-03-05 to 2024-03-16: unknown, not none"],
    );
}

#[test]
fn the_day_on_which_the_export_was_made_is_left_out_of_means() {
    for (hours, mean) in [(7, 9000), (24, 6300)] {
        let rig = Rig::signed_out();
        rig.import_files(&[rig.write(
            "dailyactivity.csv",
            activity([(1, 9000, 24), (2, 9000, 24), (3, 900, hours)]),
        )]);
        let reply = rig.call(
            "get_metrics",
            json!({"metrics": "steps", "start_date": "2024-03-01", "end_date": "2024-03-03"}),
        );
        assert_eq!(
            (&reply["stats"]["steps"]["mean"], &reply["rows"][2][1]),
            (&json!(mean), &json!(900))
        );
        for tool in ["get_daily_activity", "get_daily_summary"] {
            assert_eq!(
                notes(&rig.call(tool, march())).contains("made before 2024-03-03 had ended"),
                hours < 24
            );
        }
    }
}

#[test]
fn sql_covers_all_of_an_export_unless_told_otherwise() {
    let rig = Rig::signed_out();
    rig.write(
        "export/dailysleep.csv",
        scores("a", 2..=3, 70) + "b;2019-01-01;10\n",
    );
    rig.write(
        "export/enhancedtag.csv",
        "start_day;comment\n2018-12-31;first\n2024-03-09;a plan\n",
    );
    rig.import_files(&["export"]);
    let sql = "SELECT count(sleep_score), (SELECT count(*) FROM tags) FROM days";
    let reply = rig.call("query_sql", json!({"sql": sql}));
    assert_eq!(
        (&reply["rows"], &reply["history"]["end_date"]),
        (&json!([[3, 2]]), &json!("2024-03-03"))
    );
    assert_eq!(
        rig.call("query_sql", json!({"sql": sql, "end_date": "2024-03-02"}))["rows"],
        json!([[2, 1]])
    );
    assert_eq!(
        rig.call("query_sql", json!({"sql": sql, "start_date": "2024-03-03"}))["rows"],
        json!([[1, 1]])
    );
}

#[test]
fn an_unfinished_day_and_an_open_rest_period_stay_with_their_export_when_a_later_one_comes() {
    let rig = Rig::signed_out();
    let resting = "id;start_day;end_day\nr;2024-03-02;\n".to_owned();
    rig.import_files(&[rig.zip(
        "first.zip",
        &[
            ("dailyactivity.csv", activity([(2, 9000, 24), (3, 900, 7)])),
            ("restmodeperiod.csv", resting),
        ],
    )]);
    rig.import_files(&[rig.write("later/dailyactivity.csv", activity([(20, 9000, 24)]))]);
    let reply = rig.call(
        "get_metrics",
        json!({"metrics": "steps", "start_date": "2024-03-01", "end_date": "2024-03-20"}),
    );
    assert_eq!(reply["stats"]["steps"]["mean"], 9000);
    assert_says(
        &notes(&rig.call("get_daily_activity", march())),
        &["made before 2024-03-03 had ended"],
    );
    let periods =
        |first| rig.call("get_rest_mode_periods", dates(first, "2024-03-20"))["count"].take();
    assert_eq!([periods("2024-03-03"), periods("2024-03-04")], [1, 0]);
}

#[test]
fn a_day_whose_workout_could_not_be_read_is_not_a_day_without_one() {
    let rig = Rig::signed_out();
    rig.write(
        "export/dailyactivity.csv",
        activity((1..=3).map(|day| (day, 9000, 24))),
    );
    let minutes = |rows: &str| {
        rig.run(&["forget"]);
        rig.write("export/workout.csv", workouts("w", &[1]) + rows);
        rig.import_files(&["export"]);
        let reply = rig.call(
            "get_metrics",
            json!({"metrics": "workout_min", "start_date": "2024-03-01", "end_date": "2024-03-03"}),
        );
        json!([0, 1, 2].map(|day| &reply["rows"][day][1]))
    };
    assert_eq!(
        minutes("x;run;2024-03-02;2024-03-02 17:00;2024-03-02 18:00\n"),
        json!([30, null, 0])
    );
    assert_eq!(minutes("Total;;;;\n"), json!([30, 0, 0]));
    assert_eq!(
        minutes(&"x;run;2 März;;\n".repeat(3)),
        json!([30, null, null])
    );

    rig.run(&["forget"]);
    rig.write("export/workout.csv", workouts("w", &[]));
    rig.import_files(&["export"]);
    assert_says(
        &notes(&rig.call("get_workouts", march())),
        &["no workouts at all"],
    );
}

#[test]
fn days_between_two_exports_are_never_said_to_have_had_no_tags_or_no_sleep() {
    let rig = Rig::signed_out();
    for (folder, day) in [("early", "2024-01-10"), ("late", "2024-06-10")] {
        rig.write(
            &format!("{folder}/sleepmodel.csv"),
            format!("day;type;average_hrv\n{day};long_sleep;50\n"),
        );
        rig.write(
            &format!("{folder}/enhancedtag.csv"),
            format!("start_day;comment\n{day};beer\n"),
        );
    }
    rig.import_files(&[
        "early",
        "late",
        rig.write("trends.csv", "date,Steps\n2024-03-05,1\n"),
    ]);
    let in_march = |mut arguments: serde_json::Value| {
        (arguments["start_date"], arguments["end_date"]) =
            (json!("2024-03-01"), json!("2024-03-31"));
        arguments
    };
    let error = rig.fail("analyze_effect", in_march(json!({"factor": "alcohol"})));
    assert_says(&error, &["no tags for 2024-03-01 to 2024-03-31"]);
    let drivers = rig.insight("find_drivers", in_march(json!({"metric": "hrv"})));
    assert!(!has_caveat!(drivers, Caveat::NoTags { .. }));
    assert_says(&drivers.summary, &["could not test tags"]);

    let count = rig.call(
        "query_sql",
        in_march(json!({"sql": "SELECT count(*) FROM sleep_periods"})),
    );
    let summary = count["summary"].as_str().unwrap();
    assert_says(summary, &["no nights for 1 to 31 March 2024: unknown"]);
    let recent = rig.call(
        "query_sql",
        json!({"sql": "SELECT count(*) FROM tags WHERE day > date(today(), '-7 days')"}),
    );
    assert_says(recent["summary"].as_str().unwrap(), &["to 10 June 2024"]);
}

#[test]
fn nights_that_no_export_has_tags_for_are_not_nights_without_the_tag() {
    let rig = Rig::signed_out();
    let nights: String = (1..=20)
        .map(|day| format!("2024-03-{day:02},50\n"))
        .collect();
    rig.import_files(&[
        rig.write("trends.csv", format!("date,Average HRV\n{nights}")),
        rig.write(
            "tag_2024-03-01_2024-03-04.csv",
            "start_day,comment\n2024-03-01,beer\n",
        ),
        rig.write(
            "tag_2024-03-17_2024-03-19.csv",
            "start_day,comment\n2024-03-19,beer\n",
        ),
    ]);
    let arguments = json!({"factor": "beer", "metrics": "hrv", "start_date": "2024-03-01", "end_date": "2024-03-20"});
    let finding = &rig.call("analyze_effect", arguments)["findings"][0];
    assert_eq!(
        (&finding["n_with"], &finding["n_without"]),
        (&json!(2), &json!(5))
    );
}
