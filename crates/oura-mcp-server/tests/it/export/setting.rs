//! An export and a journal that a setting names, as the bundle's do.

use oura_testing::{Rig, assert_says, column};
use serde_json::json;

fn scores(rig: &Rig) -> serde_json::Value {
    column(
        &rig.call(
            "get_daily_sleep",
            json!({"start_date": "2024-03-01", "end_date": "2024-03-02"}),
        ),
        "score",
    )
}

#[test]
fn an_export_is_imported_at_the_first_call_and_again_only_when_it_has_changed() {
    let rig = Rig::signed_out().with("OURA_MCP_EXPORT", "export.zip");
    rig.zip(
        "export.zip",
        &[("dailysleep.csv", "id;day;score\na;2024-03-01;81\n")],
    );
    assert_eq!(scores(&rig), json!([81]));

    // Another import would wait for this lock.
    let lock = std::fs::File::create(rig.folder().join("history.lock")).unwrap();
    lock.lock().unwrap();
    assert_eq!(scores(&rig), json!([81]));
    rig.zip(
        "export.zip",
        &[(
            "dailysleep.csv",
            "id;day;score\na;2024-03-01;81\nb;2024-03-02;70\n",
        )],
    );
    let rig = rig.with("OURA_MCP_CALL_SECONDS", 1);
    let tools = rig.tools();
    assert_says(
        &tools.fail("get_daily_sleep", json!({})),
        &["still being imported"],
    );
    drop(lock);
    let rig = rig.with("OURA_MCP_CALL_SECONDS", 45);
    assert_eq!(scores(&rig), json!([81, 70]));

    std::fs::remove_file(rig.home().join("export.zip")).unwrap();
    assert_eq!(scores(&rig), json!([81, 70]));
}

#[test]
fn a_file_that_import_refuses_is_refused_and_the_demo_imports_nothing() {
    let rig = Rig::signed_out().with("OURA_MCP_EXPORT", "notes.csv");
    rig.write("notes.csv", "shopping\nmilk\n");
    assert_says(
        &rig.fail("review_period", json!({})),
        &["notes.csv", "Nothing was imported", "OURA_MCP_EXPORT"],
    );
    assert!(rig.history().is_none());
    assert_eq!(
        rig.with("OURA_MCP_SOURCE", "demo")
            .call("review_period", json!({}))["source"],
        "demo"
    );
}

#[test]
fn a_journal_is_read_once_whether_or_not_it_is_linked_as_well() {
    let rig = Rig::signed_out().with("OURA_MCP_JOURNAL", "diary.csv");
    rig.write("diary.csv", "Date,Mood\n2024-03-01,3\n2024-03-02,4\n");
    let sum = || {
        rig.call(
            "query_sql",
            json!({"sql": "SELECT sum(value) FROM journal", "start_date": "2024-01-01"}),
        )["rows"]
            .take()
    };
    assert_eq!(sum(), json!([[7]]));
    rig.link_journal("diary.csv");
    assert_eq!(sum(), json!([[7]]));
}
