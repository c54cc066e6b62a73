//! What the owner keeps to themselves stays out of the chat and the report.

use oura_testing::history::{day, hrv_wearer, over, sheet, tag, with};
use oura_testing::{Rig, assert_says};
use serde_json::json;

use crate::rig::Executable;

const DAYS: i64 = 90;

fn diary(headings: &str) -> String {
    let cells = |index: i64| {
        Vec::from_iter(
            headings
                .split(',')
                .zip(3..)
                .map(|(_, cycle)| (1 + index % cycle).to_string()),
        )
    };
    sheet(headings, 0..DAYS, |index| cells(index).join(","))
}

/// Which of `words` are in the page, and which in what the command says.
fn disclosed<const N: usize>(rig: &Rig, flags: &[&str], words: [&str; N]) -> [[bool; N]; 2] {
    let end = day(DAYS - 1).to_string();
    let ended = rig.run(
        &[
            &["report", "--out", "report.html", "--end-date", &end],
            flags,
        ]
        .concat(),
    );
    assert_eq!(ended.status, Some(0), "{ended:?}");
    let page = std::fs::read_to_string(rig.home().join("report.html")).unwrap();
    [page, ended.stdout].map(|text| words.map(|word| text.contains(word)))
}

#[test]
fn while_an_ignored_column_is_missing_new_columns_are_withheld() {
    let rig = Rig::signed_out();
    rig.link(&[
        rig.write("diary.csv", diary("Mood,Sex,Sleep")),
        "--ignore",
        "sex",
    ]);
    let mut server = rig.server();
    for (headings, shown) in [
        (
            "Mood,Sex,Energy",
            json!(["day", "journal:mood", "journal:energy"]),
        ),
        ("Mood,Intimacy", json!(["day", "journal:mood"])),
        ("Intimacy,Energy,Mood", json!(["day", "journal:mood"])),
        ("Mood", json!(["day", "journal:mood"])),
        ("Mood,Sleep,Sleep", json!(["day", "journal:mood",])),
    ] {
        rig.write("diary.csv", diary(headings));
        assert_eq!(
            server.call("get_metrics", over(0, 3, json!({"metrics": "journal"})))["columns"],
            shown
        );
        let names = server.call(
            "query_sql",
            over(
                0,
                3,
                json!({"sql": "SELECT count(DISTINCT name) FROM journal"}),
            ),
        );
        assert_eq!(
            names["rows"][0][0],
            shown.as_array().unwrap().len() - 1,
            "{headings}"
        );
    }
    rig.link(&[
        rig.write("diary.csv", diary("Intimacy,Energy,Mood")),
        "--ignore",
        "intimacy",
    ]);
    let reply = server.call("get_metrics", over(0, 3, json!({"metrics": "journal"})));
    assert_eq!(
        reply["columns"],
        json!(["day", "journal:energy", "journal:mood"])
    );
}

#[test]
fn a_column_is_in_the_report_only_when_it_is_asked_for_and_the_command_names_it() {
    let rig = hrv_wearer(DAYS, |index| Some(-8.0 * ((index + 2) % 3) as f64));
    let without_a_journal = rig.report(&["--end-date", &day(DAYS - 1).to_string()]);
    let words = ["Quokka", "Wombat"];
    rig.link(&[
        rig.write("diary.csv", diary(&words.join(","))),
        "--amount",
        "quokka",
    ]);
    assert!(rig.report(&["--end-date", &day(DAYS - 1).to_string()]) == without_a_journal);
    for (flags, expected) in [
        (&[][..], [false, false]),
        (&["--no-journal"], [false, false]),
        (&["--journal"], [true, true]),
        (&["--journal", "wombat"], [false, true]),
        (&["--journal", "Quokka,journal:wombat"], [true, true]),
    ] {
        assert_eq!(disclosed(&rig, flags, words), [expected; 2], "{flags:?}");
    }
    for misspelt in ["wombot", "", "none"] {
        let ended = rig.run(&["report", "--out", "other.html", "--journal", misspelt]);
        assert!(
            ended.status == Some(2) && !rig.home().join("other.html").exists(),
            "{ended:?}"
        );
    }
    assert_says(
        &rig.run(&["report", "--out", "report.html", "--end-date", "2025-04-01"])
            .stdout,
        &["--journal"],
    );
}

#[test]
fn a_private_tag_or_a_note_is_in_the_report_only_when_it_is_asked_for() {
    let rig = hrv_wearer(DAYS, |_| Some(0.0));
    let mut tags = Vec::new();
    for (name, cycle) in [("Quokka", 3), ("Cannabis oil", 4), ("zed@example.com", 5)] {
        tags.extend((0..DAYS).step_by(cycle).map(|index| tag(index, 20.0, name)));
    }
    tags.push(with(
        tag(50, 20.0, "note"),
        json!({"tag_type_code": null, "custom_name": null, "comment": "Row with Zed"}),
    ));
    rig.sim.serve("enhanced_tag", tags);
    let words = ["Quokka", "Cannabis", "Row with Zed", "example.com"];
    assert_eq!(
        disclosed(&rig, &[], words),
        [[true, false, false, false]; 2]
    );
    assert_eq!(disclosed(&rig, &["--private-tags"], words), [[true; 4]; 2]);
}
