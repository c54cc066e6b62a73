//! The history holds nothing from the API, and its format stays readable.

use oura_testing::documents::week;
use oura_testing::{Rig, assert_says, column, data};
use serde_json::json;

use super::{march, scores, values};
use crate::rig::Executable;

#[test]
fn api_data_never_reaches_the_history_and_forget_leaves_the_sign_in() {
    let rig = Rig::new();
    assert_says(
        &rig.run(&["forget"]).stdout,
        &["There is no imported history"],
    );
    rig.import_files(&[rig.write("dailysleep.csv", scores("a", 1..=2, 70))]);
    let before = rig.history();
    assert!(rig.sim.seen("").is_empty());
    assert_eq!(data(&rig.call("get_daily_sleep", week())).len(), 7);
    rig.call(
        "query_sql",
        json!({"sql": "SELECT * FROM days ORDER BY steps", "end_date": "2026-03-08"}),
    );
    assert!(rig.history() == before && rig.working_files().is_empty());

    assert_eq!(rig.run(&["forget"]).status, Some(0));
    assert!(
        rig.history().is_none()
            && rig.session().is_some()
            && rig.home().join("dailysleep.csv").exists()
    );
}

#[test]
fn a_history_that_is_damaged_or_of_a_later_format_is_named_and_left_alone() {
    let rig = Rig::signed_out();
    let file = rig.write("dailysleep.csv", scores("a", 1..=2, 70));
    rig.import_files(&[file]);
    let database = rusqlite::Connection::open(rig.folder().join("history.sqlite")).unwrap();
    database.pragma_update(None, "user_version", 99).unwrap();
    drop(database);
    assert_says(
        &rig.fail("get_daily_sleep", march()),
        &["format 99", "Update the program"],
    );
    assert_says(&rig.refuse_import(&[file]), &["format 99"]);

    for junk in ["not a database at all", ""] {
        rig.write(".oura-mcp-server/history.sqlite", junk);
        assert_says(
            &rig.fail("get_metrics", json!({"metrics": "hrv"})),
            &["damaged", "forget"],
        );
        assert_says(&rig.refuse_import(&[file]), &["damaged", "forget"]);
        assert_eq!(rig.run(&["doctor"]).status, Some(1));
    }
    rig.run(&["forget"]);
    rig.import_files(&[file]);
}

/// The file beside this one must never be edited: it stands for the histories that users have.
#[test]
fn a_history_of_format_1_opens_whole_and_takes_further_imports() {
    let rig = Rig::signed_out();
    std::fs::create_dir(rig.folder()).unwrap();
    let database = rusqlite::Connection::open(rig.folder().join("history.sqlite")).unwrap();
    database
        .execute_batch(include_str!("format-1.sql"))
        .unwrap();
    drop(database);
    rig.import_files(&[rig.write("dailysleep.csv", scores("a", 1..=2, 70))]);

    assert_eq!(
        values(&rig, "get_daily_sleep", "score"),
        json!([70, 70, 55])
    );
    let night = rig.call(
        "get_document",
        json!({"data_type": "sleep", "document_id": "s"}),
    );
    assert_eq!(night["hrv"]["items"], json!([44.0]));
    let sql = "SELECT hrv_ms, (SELECT time_utc || ' ' || bpm FROM heart_rate), (SELECT count(*) FROM workouts) FROM days WHERE hrv_ms";
    assert_eq!(
        rig.call("query_sql", json!({"sql": sql}))["rows"],
        json!([[44, "2024-03-02 01:00:00 52.0", 0]])
    );
    assert_eq!(
        column(&rig.call("get_ring_battery_level", json!({})), "level"),
        json!([64])
    );
    assert_eq!(
        rig.call("get_ring_configuration", json!({}))["current_id"],
        "r"
    );
}

#[test]
fn the_doctor_finds_any_page_that_has_been_zeroed() {
    let rig = Rig::signed_out();
    let wearer = oura_sim::Wearer::new(
        1,
        jiff::tz::TimeZone::UTC,
        "2024-03-04T12:00:00Z".parse().unwrap(),
    );
    wearer
        .since(jiff::civil::date(2024, 3, 1))
        .write_export(rig.home(), Default::default())
        .unwrap();
    rig.import_files(&["App Data"]);
    let (sound, history) = (
        rig.history().unwrap(),
        oura_history::History::in_folder(rig.folder()),
    );
    assert_eq!(history.check(), Ok(()));
    for page in 0..sound.len() / 4096 {
        let mut bytes = sound.clone();
        bytes[page * 4096..][..4096].fill(0);
        rig.write(".oura-mcp-server/history.sqlite", bytes);
        assert!(
            matches!(history.check(), Err(oura_history::HistoryError::Damaged(_))),
            "page {page}"
        );
    }
    let doctor = rig.run(&["doctor"]);
    assert_says(&doctor.stdout, &["is damaged", "forget"]);
    assert_eq!(doctor.status, Some(1));
}

#[test]
fn calls_that_run_together_share_one_open_file_until_an_import_replaces_it() {
    let rig = Rig::signed_out();
    rig.import_files(&[rig.write("dailysleep.csv", scores("a", 1..=2, 70))]);
    let history = oura_history::History::in_folder(rig.folder());
    let open = || history.open_shared(&jiff::tz::TimeZone::UTC).unwrap();
    let first = open();
    assert!(std::sync::Arc::ptr_eq(&first, &open()));
    rig.import_files(&[rig.write("dailysleep.csv", scores("a", 1..=3, 70))]);
    assert_eq!([first.span.count(), open().span.count()], [2, 3]);
}
