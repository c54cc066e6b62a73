//! What is never opened, what is refused by name, and the limits.

use oura_testing::{Rig, assert_says};

use super::scores;
use crate::rig::Executable;

#[test]
fn a_file_that_is_not_an_export_is_refused_by_name_and_takes_the_import_with_it() {
    let rig = Rig::signed_out();
    let good = rig.write("good/dailysleep.csv", scores("a", 1..=3, 80));
    let response =
        r#"{"data": [{"id": "a", "day": "2024-03-01", "score": 80}], "next_token": null}"#;
    for (name, content, cause) in [
        (
            "daily_sleep.json",
            response,
            "is a saved response of Oura's API",
        ),
        (
            "dailysleep.csv",
            response,
            "is a saved response of Oura's API",
        ),
        (
            "oura.json",
            r#"{"sleep": [{"summary_date": "2021-01-01"}], "activity": []}"#,
            "is Oura's JSON export of 2022",
        ),
        (
            "shopping.csv",
            "item,price\nmilk,1\n",
            "is not a file of an Oura export",
        ),
        (
            "other tracker.csv",
            "Date,Steps,Floors\n2024-03-01,5000,3\n",
            "is not a file of an Oura export",
        ),
        (
            "photo.png",
            "\u{89}PNG\0\0\0",
            "is not a file of an Oura export",
        ),
        (
            "sleep.csv",
            "when,hours\nMonday,8\n",
            "has no header with the column `day`",
        ),
        ("trends.xlsx", "", "is a spreadsheet's own file"),
        (
            "rawlocation.csv",
            "date,Steps,Sleep Score,Average HRV\n2024-03-01,1,1,1\n",
            "has the name of a location",
        ),
        ("cut.zip", "PK\x03\x04", "is a damaged or locked zip"),
    ] {
        assert_says(
            &rig.refuse_import(&[good, rig.write(name, content)]),
            &[&format!("error: {name} {cause}")],
        );
    }
    assert_says(
        &rig.refuse_import(&["nowhere"]),
        &["nowhere cannot be read"],
    );
    assert_says(
        &rig.refuse_import(&[rig.write("workout.csv", "\n")]),
        &["workout.csv is empty"],
    );
    rig.write("saved/sleep.json", response);
    assert_says(
        &rig.refuse_import(&["saved"]),
        &["sleep.json is a saved response of Oura's API"],
    );
    rig.write("other/notes.csv", "");
    assert_says(
        &rig.refuse_import(&["other"]),
        &["other holds no file of an Oura export, only notes.csv"],
    );
    assert_says(
        &rig.refuse_import(&[rig.write("temperature.csv", "a;b")]),
        &["no tool reads"],
    );
    assert_eq!(rig.run(&["import"]).status, Some(2));

    assert_says(
        &rig.import(&[rig.write("workout.csv", "id;day\n")]),
        &["Nothing was imported"],
    );
    assert_eq!(rig.history(), None);
}

#[test]
fn one_file_of_an_unknown_layout_does_not_make_a_whole_export_useless() {
    let rig = Rig::signed_out();
    let files = [
        ("dailysleep.csv", scores("a", 1..=3, 80)),
        ("tag.csv", "id;when;what\na;2024-03-01;x\n".to_owned()),
    ];
    assert_says(
        &rig.import(&[rig.zip("data.zip", &files)]),
        &["Skipped: data.zip/tag.csv has no header", "Imported."],
    );
}

/// Changes a byte of the packed data of each file of that name, so that reading it must fail.
fn corrupt(rig: &Rig, zip: &str, name: &str) {
    let mut bytes = std::fs::read(rig.home().join(zip)).unwrap();
    let start = bytes
        .windows(name.len())
        .position(|window| window == name.as_bytes())
        .unwrap();
    bytes[start + name.len() + 4] ^= 0x10;
    rig.write(zip, bytes);
}

#[test]
fn location_contact_and_payment_files_are_never_opened() {
    let rig = Rig::signed_out();
    let private = [
        "App Data/rawlocation.csv",
        "Subscriptions/session.csv",
        "contact.csv",
        "App Data/payment_trends.csv",
    ];
    let files = ["App Data/dailysleep.csv"]
        .iter()
        .chain(&private)
        .map(|name| (name, scores("a", 1..=9, 80)));
    let zip = rig.zip("data.zip", &files.collect::<Vec<_>>());
    private.iter().for_each(|name| corrupt(&rig, zip, name));
    assert_says(
        &rig.import(&[zip]),
        &[
            "Not opened",
            "rawlocation.csv, session.csv, contact.csv and payment_trends.csv",
        ],
    );

    corrupt(&rig, zip, "App Data/dailysleep.csv");
    assert_says(
        &rig.refuse_import(&[zip]),
        &["data.zip/App Data/dailysleep.csv cannot be read"],
    );
}

#[cfg(unix)]
#[test]
fn a_link_in_a_folder_is_not_followed_and_a_name_stays_text() {
    let rig = Rig::signed_out();
    rig.write(
        "export/dailysleep.csv",
        scores("a", 1..=3, 80) + "b;\x1b[2J;1\n",
    );
    rig.write("export/\x1b[31m\nImported nothing.csv", "");
    let target = rig
        .home()
        .join(rig.write("location.csv", "id;day\na;2024-03-01\n"));
    std::os::unix::fs::symlink(target, rig.home().join("export/workout.csv")).unwrap();
    let report = rig.import(&["export"]);
    assert_says(
        &report,
        &["workout.csv (a link", r"\u{1b}[31m\nImported nothing.csv"],
    );
    assert!(!report.contains('\x1b'));
    let tallies = rig.import_files(&["export"]).tallies;
    assert_eq!(
        Vec::from_iter(tallies.iter().map(|tally| tally.collection.name())),
        ["daily_sleep"]
    );
}

#[test]
fn each_limit_is_named_when_it_is_passed() {
    let rig = Rig::signed_out();
    let with_cell = |cell: String| format!("id;day;contributors\na;2024-03-01;{cell}\n");
    for (content, limit) in [
        (
            with_cell("x".repeat((1 << 20) + 1)),
            "line 2 has a cell of over 1 MiB",
        ),
        (
            with_cell(format!("{};", "x".repeat(1 << 19)).repeat(9)),
            "line 2 has a row of over 4 MiB",
        ),
        (with_cell(";".repeat(1000)), "line 2 has over 1000 cells"),
        (
            with_cell("{'a':".repeat(17)),
            "line 2 has a value nested over 16 deep",
        ),
        (
            with_cell(format!("{{'a': '{}'}}\nb;2024-03-01;", "x".repeat(1_000_000)).repeat(9)),
            "it has over 8 MiB for one day",
        ),
    ] {
        assert_says(
            &rig.refuse_import(&[rig.write("dailysleep.csv", content)]),
            &["dailysleep.csv is past a limit", limit],
        );
    }
    let many: Vec<(String, &str)> = (0..10_001).map(|index| (format!("{index}/"), "")).collect();
    assert_says(
        &rig.refuse_import(&[rig.zip("many.zip", &many)]),
        &["over 10000 entries"],
    );
    let deep = format!("{}dailysleep.csv", "a/".repeat(17));
    assert_says(
        &rig.refuse_import(&[rig.zip("deep.zip", &[(&deep, "")])]),
        &["over 16 deep"],
    );
}

#[test]
fn a_zip_is_refused_by_the_size_that_it_declares_and_cannot_lie_about_it() {
    let rig = Rig::signed_out();
    for (declared, cause) in [
        (3_u32 << 30, "over 2 GiB unpacked"),
        (20, "data.zip/dailysleep.csv"),
    ] {
        let zip = rig.zip("data.zip", &[("dailysleep.csv", scores("a", 1..=9, 80))]);
        let mut bytes = std::fs::read(rig.home().join(zip)).unwrap();
        let directory = bytes
            .windows(4)
            .position(|window| window == b"PK\x01\x02")
            .unwrap();
        bytes[directory + 24..directory + 28].copy_from_slice(&declared.to_le_bytes());
        assert_says(&rig.refuse_import(&[rig.write(zip, bytes)]), &[cause]);
    }
}
