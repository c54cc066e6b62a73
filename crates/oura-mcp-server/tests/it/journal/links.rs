//! Linking a file, and what answers do as it changes, breaks or goes.

use oura_testing::history::{day, hrv_wearer, over, sheet};
use oura_testing::{Rig, assert_only_first_says, assert_says, notes, summary};
use serde_json::json;

use crate::rig::Executable;

fn moods(days: i64) -> String {
    sheet("Mood,Wine,Notes", 0..days, |index| {
        format!(
            "{},{},day {index}",
            1 + index % 5,
            ["", "2", "3"][index as usize % 3]
        )
    })
}

#[test]
fn add_tells_how_each_column_was_read_and_again_replaces_the_options() {
    let rig = Rig::signed_out();
    let said = rig.link(&[
        rig.write("diary.csv", moods(9)),
        "--amount",
        "wine",
        "--morning",
        "Mood",
    ]);
    let mood = "journal:mood: a reading, 1 to 5 (mean 2.8) on 9 days; a blank day is unknown; an outcome; of the night just ended.";
    assert_says(
        &said,
        &[
            "9 rows, for 2025-01-06 to 2025-01-14",
            mood,
            "journal:wine: an amount",
            "Left out: notes",
        ],
    );
    assert_says(
        &rig.link(&["./diary.csv", "--amount", "wine"]),
        &["no longer hold: --morning Mood"],
    );
    let listed = rig.run(&["journal", "list"]).stdout;
    assert_eq!(
        listed.matches("diary.csv --amount wine\n").count(),
        1,
        "{listed}"
    );
    assert_only_first_says(&said, &listed, "of the night just ended");

    let misspelt = rig.run(&["journal", "add", "diary.csv", "--amount", "vine"]);
    assert_says(
        &misspelt.stderr,
        &[
            "no column `vine` for --amount",
            "mood, wine and notes",
            "The link is as it was",
        ],
    );
    assert_eq!(
        (misspelt.status, rig.run(&["journal", "list"]).stdout),
        (Some(2), listed.clone())
    );
    rig.run(&["forget"]);
    assert_eq!(rig.run(&["journal", "list"]).stdout, listed);

    assert_says(
        &rig.run(&["journal", "remove", "diary.csv"]).stdout,
        &["Unlinked"],
    );
    assert_says(
        &rig.run(&["journal", "list"]).stdout,
        &["No journal is linked"],
    );
    assert_says(
        &rig.fail("get_metrics", json!({"metrics": "journal"})),
        &["journal add FILE"],
    );
    assert_eq!(
        std::fs::read_to_string(rig.home().join("diary.csv")).unwrap(),
        moods(9)
    );
}

#[test]
fn a_running_server_sees_each_link_and_each_save_and_stores_no_row() {
    let rig = hrv_wearer(30, |_| Some(0.0));
    let mut server = rig.server();
    let mut last =
        || server.call("get_metrics", over(9, 9, json!({"metrics": "mood"})))["rows"][0][1].take();
    rig.link(&[rig.write("diary.csv", moods(9))]);
    assert_eq!(last(), json!(null));
    for mood in 2..5 {
        rig.write("diary.csv", format!("{}{},{mood},,\n", moods(9), day(9)));
        assert_eq!(last(), mood);
    }
    assert!(
        !std::fs::read_to_string(rig.folder().join("journal.json"))
            .unwrap()
            .contains("2025")
    );
}

#[test]
fn one_call_says_what_the_journal_holds_and_it_goes_on_where_an_export_ends() {
    let rig = Rig::signed_out();
    rig.import(&[rig.write("dailysleep.csv", format!("id;day;score\na;{};80\n", day(3)))]);
    rig.link(&[rig.write("diary.csv", moods(30)), "--amount", "wine"]);
    let reply = rig.call("get_metrics", json!({"metrics": "journal"}));
    let wine = json!({"name": "journal:wine", "kind": "amount", "blank": "0", "entries": 20, "start_date": day(0), "end_date": day(29)});
    assert_eq!(
        [&reply["journal"][1], &reply["rows"][13]],
        [&wine, &json!([day(29), 5, 3])]
    );
    assert_says(&notes(&reply), &["notes is left out"]);
    insta::assert_snapshot!("past_the_export", summary(&reply));
    assert_eq!(
        rig.call("get_metrics", json!({"metrics": "mood,sleep_score"}))["args"]["end_date"],
        json!(day(3))
    );

    let sql = "SELECT count(*), sum(value), max(score) FROM journal LEFT JOIN (SELECT day, sleep_score score FROM days) USING (day) WHERE name = 'wine'";
    assert_eq!(
        rig.call("query_sql", json!({"sql": sql}))["rows"],
        json!([[30, 50, 80]])
    );
}

#[test]
fn a_file_that_has_moved_is_a_note_an_error_and_a_line_of_the_doctor() {
    let rig = hrv_wearer(30, |_| Some(0.0));
    rig.link(&[rig.write("secret folder/diary.csv", moods(9))]);
    let mut server = rig.server();
    assert_says(
        &rig.run(&["doctor"]).stdout,
        &["ok    journal 1", "It has 2 columns"],
    );
    std::fs::rename(
        rig.home().join("secret folder/diary.csv"),
        rig.home().join("moved.csv"),
    )
    .unwrap();

    let unneeded = notes(&server.call("get_metrics", over(0, 9, json!({"metrics": "hrv"}))));
    assert_says(&unneeded, &["`diary.csv` is not there"]);
    for (tool, arguments) in [
        ("get_metrics", json!({"metrics": "journal"})),
        ("analyze_trend", json!({"metrics": "mood"})),
        ("analyze_effect", json!({"factor": "journal:wine"})),
        ("analyze_effect", json!({"factor": "wine"})),
        ("query_sql", json!({"sql": "SELECT * FROM journal"})),
    ] {
        assert_says(
            &server.fail(tool, arguments),
            &["`diary.csv` is not there", "journal add", "journal remove"],
        );
    }
    let doctor = rig.run(&["doctor"]).stdout;
    assert_says(&doctor, &["warn  journal 1", "is not where it was linked"]);
    assert!(
        !(doctor + &unneeded).contains("secret")
            && !rig
                .report(&["--end-date", &day(29).to_string(), "--journal"])
                .contains("diary")
    );
    assert_eq!(rig.run(&["journal", "remove", "diary.csv"]).status, Some(0));
}

#[test]
fn a_file_for_each_year_makes_one_column_and_a_copy_is_not_counted_twice() {
    let rig = Rig::signed_out();
    let cups = |days| sheet("Cups", days, |index| (2 + index % 2).to_string());
    for (name, days) in [
        ("first.csv", 0..2),
        ("second.csv", 2..4),
        ("copy.csv", 0..2),
    ] {
        rig.link(&[rig.write(name, cups(days)), "--amount", "cups"]);
    }
    let reply = rig.call("get_metrics", over(0, 3, json!({"metrics": "journal"})));
    assert_eq!(
        reply["columns"],
        json!(["day", "journal:cups", "journal:cups_2"])
    );
    assert_eq!(
        [&reply["rows"][1], &reply["rows"][2]],
        [&json!([day(1), 3, 3]), &json!([day(2), 2, null])]
    );
}

#[test]
fn the_demo_has_a_journal_of_its_own_and_neither_it_nor_the_sandbox_reads_the_users() {
    let rig = Rig::signed_out();
    rig.link(&[rig.write("diary.csv", moods(9))]);
    let demo = rig
        .run(&["call", "--demo", "get_metrics", "metrics=journal"])
        .stdout;
    assert!(
        demo.contains("journal:coffees") && !demo.contains("wine"),
        "{demo}"
    );
    assert_says(
        &rig.with("OURA_MCP_SOURCE", "sandbox")
            .fail("get_metrics", json!({"metrics": "journal"})),
        &["No journal"],
    );
}

#[test]
fn an_amount_joins_its_namesake_though_one_year_had_never_more_than_one() {
    let rig = Rig::signed_out();
    for (name, days, cell) in [("first.csv", 0..2, "1"), ("second.csv", 2..4, "3")] {
        rig.link(&[
            rig.write(name, sheet("Beer", days, |_| cell.to_owned())),
            "--amount",
            "beer",
        ]);
    }
    let reply = rig.call("get_metrics", over(1, 2, json!({"metrics": "journal"})));
    assert_eq!(reply["rows"], json!([[day(1), 1], [day(2), 3]]));
    assert_eq!(reply["journal"][0]["kind"], "amount");
}

#[test]
fn linking_points_out_the_starts_of_periods_and_a_column_that_was_begun_late() {
    let rig = Rig::signed_out();
    let mark = |is_so: bool| if is_so { "x" } else { "" };
    let cells = |index| {
        format!(
            "{},{},{}",
            1 + index % 5,
            mark(index % 28 < 5),
            mark(index >= 120 && index % 3 == 0)
        )
    };
    let said = rig.link(&[rig.write("diary.csv", sheet("Mood,Period,Zinc", 0..200, cells))]);
    assert_says(
        &said,
        &["starts of periods", "\"Zinc\" has entries only for"],
    );
}
