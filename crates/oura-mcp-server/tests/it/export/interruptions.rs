//! An import is all or nothing, however it ends. These need signals and `ulimit`.

use std::os::unix::fs::PermissionsExt;

use oura_testing::{Rig, assert_says, column};
use rustix::process::Signal;
use serde_json::json;

use super::{march, scores, values};
use crate::rig::{Executable, Process};

/// A history with scores of 70, and a folder `big` that would make them 80 and takes a while to
/// read.
fn with_big_export() -> Rig {
    let rig = Rig::signed_out();
    rig.import_files(&[rig.write("dailysleep.csv", scores("a", 1..=2, 70))]);
    rig.write("big/dailysleep.csv", scores("b", 1..=2, 80));
    let start: jiff::Timestamp = "2024-01-01T00:00:00Z".parse().unwrap();
    let rows = (0..150_000).map(|index| {
        format!(
            "{};60;rest\n",
            start + jiff::SignedDuration::from_secs(index * 30)
        )
    });
    rig.write(
        "big/heartrate.csv",
        format!("timestamp;bpm;source\n{}", rows.collect::<String>()),
    );
    rig
}

/// An import of `big` that has read the scores and is at the heart rate.
fn half_way(rig: &Rig) -> Process {
    let mut import = rig.spawn(&["import", "big"]);
    while !import.read_warning().unwrap().contains("heartrate.csv") {}
    import
}

#[test]
fn a_running_server_answers_from_the_old_history_until_the_new_one_is_whole() {
    let rig = with_big_export();
    let mut server = rig.server();
    let import = half_way(&rig);
    import.signal(Signal::STOP);
    assert_eq!(
        column(&server.call("get_daily_sleep", march()), "score"),
        json!([70, 70])
    );
    let mut second = rig.spawn(&[
        "import",
        rig.write("dailystress.csv", "day;stress_high\n2024-03-01;900\n"),
    ]);
    assert_says(
        &second.read_warning().unwrap(),
        &["Waiting for another import"],
    );

    import.signal(Signal::CONT);
    assert_eq!(
        [import.finish().status, second.finish().status],
        [Some(0); 2]
    );
    let summary = server.call("get_daily_summary", march());
    assert_eq!(
        [
            column(&summary, "sleep_score"),
            column(&summary, "stress_high_seconds")
        ],
        [json!([80, 80]), json!([900, null])]
    );
}

#[test]
fn an_import_that_is_stopped_or_killed_changes_nothing_and_leaves_only_private_files() {
    let rig = with_big_export();
    let before = rig.history();
    let import = half_way(&rig);
    import.signal(Signal::INT);
    assert_says(
        &import.finish().stderr,
        &["Interrupted", "Nothing was imported"],
    );
    assert!(rig.history() == before && rig.working_files().is_empty());

    let import = half_way(&rig);
    import.signal(Signal::KILL);
    assert_eq!(import.finish().status, None);
    assert!(rig.history() == before && rig.working_files().len() == 2);
    assert_eq!(values(&rig, "get_daily_sleep", "score"), json!([70, 70]));
    let mode = |name: &str| {
        rig.folder()
            .join(name)
            .metadata()
            .unwrap()
            .permissions()
            .mode()
            & 0o777
    };
    assert!(mode("") == 0o700 && mode("history.sqlite") == 0o600);
    assert!(rig.working_files().iter().all(|name| mode(name) == 0o600));

    assert_says(&rig.run(&["forget"]).stdout, &["Deleted"]);
    assert!(rig.history().is_none() && rig.working_files().is_empty());
}

#[test]
fn a_disk_that_fills_fails_the_import_and_changes_nothing() {
    let rig = with_big_export();
    let before = rig.history();
    // In blocks: too few to copy the history, and too few for the heart rate.
    for blocks in ["8", "400"] {
        let script = [
            "-c",
            r#"ulimit -f "$1" && exec "$0" import big"#,
            env!("CARGO_BIN_EXE_oura-mcp-server"),
            blocks,
        ];
        let ended = Process::spawn(rig.command("/bin/sh", &script)).finish();
        assert_eq!(ended.status, Some(1));
        assert_says(
            &ended.stderr,
            &[
                "cannot be read or written",
                "free space",
                "Nothing was imported",
            ],
        );
        assert!(rig.history() == before && rig.working_files().is_empty());
    }
}
