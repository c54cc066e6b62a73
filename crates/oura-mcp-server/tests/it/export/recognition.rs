//! A file is known by what it holds.

use oura_testing::{Rig, assert_says};
use serde_json::json;

use super::{scores, values};
use crate::rig::Executable;

const DAILY_SLEEP: &str =
    "id;contributors;day;score;timestamp\na;\"{\"\"rem_sleep\"\": 9}\";2024-03-02;81;\n";
const READINESS: &str =
    "id;contributors;day;score;timestamp\na;\"{\"\"hrv_balance\"\": 9}\";2024-03-02;81;\n";
const SLEEP: &str = "day,type,average_hrv,total_sleep_duration\n2024-03-02,long_sleep,44,25000\n";

#[test]
fn a_named_file_is_known_by_its_header_whatever_its_name() {
    for (name, content, collection) in [
        (
            "Untitled spreadsheet - Sheet1.csv",
            DAILY_SLEEP,
            "daily_sleep",
        ),
        ("sleep.csv", DAILY_SLEEP, "daily_sleep"),
        ("dailysleep.csv", READINESS, "daily_readiness"),
        (
            "dailysleep.csv",
            "day;score;steps\n2024-03-02;81;9000\n",
            "daily_sleep",
        ),
        (
            "my sleep scores",
            "day;score\n2024-03-02;81\n",
            "daily_sleep",
        ),
        (
            "sleep_data.csv",
            "score,day,contributors_timing\n81,2024-03-02,70\n",
            "daily_sleep",
        ),
        ("nights.json", SLEEP, "sleep"),
        ("workout.csv", SLEEP, "sleep"),
        (
            "a.csv",
            "spo2_percentage,day\n97,2024-03-02\n",
            "daily_spo2",
        ),
        (
            "a.csv",
            "timestamp,bpm,source\n2024-03-02T01:00:00Z,50,rest\n",
            "heartrate",
        ),
        (
            "temperature.csv",
            "day,score,temperature_deviation\n2024-03-02,81,0.1\n",
            "daily_readiness",
        ),
        (
            "dailysleep.csv",
            "date,Sleep Score,Total Sleep Score,REM Sleep Score\n2024-03-02,81,1,1\n",
            "daily_sleep",
        ),
    ] {
        let rig = Rig::signed_out();
        let report = rig.import(&[rig.write(name, content)]);
        assert!(
            report
                .lines()
                .nth(1)
                .unwrap()
                .starts_with(&format!("{collection} ")),
            "{name}: {report}"
        );
    }
}

#[test]
fn in_a_folder_a_name_need_only_contain_a_kind() {
    for name in [
        "dailysleep_edited.csv",
        "dailysleep.csv.csv",
        "SleepData.csv",
        "Personal/dailysleep.csv",
    ] {
        let rig = Rig::signed_out();
        rig.write(&format!("export/{name}"), DAILY_SLEEP);
        rig.write("export/sleepstory.csv", "id;day;title\na;2024-03-02;x\n");
        rig.write(
            "export/oura_2024-03-01_2024-03-02_trends2.csv",
            "date,Steps\n2024-03-02,800\n",
        );
        rig.write(
            "export/sleep_medication.csv",
            DAILY_SLEEP.replace("03-02", "03-03"),
        );
        rig.write(
            "export/Account/session.csv",
            "id;day;type\na;2024-03-02;login\n",
        );
        let report = rig.import(&["export"]);
        assert_says(
            &report,
            &[
                "Skipped: export",
                "sleepstory.csv is not",
                "(2 files): session.csv and sleep_medication.csv",
            ],
        );
        assert_eq!(
            values(&rig, "get_daily_sleep", "score"),
            json!([81]),
            "{name}"
        );
        assert_eq!(values(&rig, "get_daily_activity", "steps"), json!([800]));
    }
}

#[test]
fn a_refusal_says_what_the_file_is_and_what_to_do() {
    let rig = Rig::signed_out();
    for (name, content, phrases) in [
        (
            "scores.csv",
            scores("a", 1..=2, 80).as_str(),
            [
                "several of Oura's files",
                "dailysleep.csv, dailyreadiness.csv or",
            ],
        ),
        (
            "watch.csv",
            "timestamp,bpm\n2024-03-02T01:00:00Z,50\n",
            ["another tracker's", "such as heartrate.csv"],
        ),
        (
            "list.csv",
            "item,price\nmilk,1\n",
            ["it begins with `item,price`", "Give the zip"],
        ),
        (
            "data.csv",
            "<!DOCTYPE html>\n",
            ["it is a web page", "Give the zip"],
        ),
        (
            "data.tar.gz",
            "\u{1f}\u{8b}\u{8}\0",
            ["an archive", "unpacked first"],
        ),
        (
            "periodstartdsr.csv",
            "day;is_start\n",
            ["private file", "never opened"],
        ),
    ] {
        assert_says(&rig.refuse_import(&[rig.write(name, content)]), &phrases);
    }
}
