//! One file, as spreadsheets and other locales save it again: the same result, or a message that
//! names the cause.

use oura_testing::{Rig, assert_says};
use serde_json::{Value, json};

use super::{march, values};
use crate::rig::Executable;

const CLEAN: &str = "id;average_breath;average_heart_rate;bedtime_end;day;low_battery_alert;readiness;time_in_bed;type\n\
    a;14.125;52.5;2024-03-04T06:45:00-05:00;2024-03-04;False;\"{\"\"score\"\": 80, \"\"x\"\": -0.2}\";27600;long_sleep\n\
    b;15.0;54.0;2024-03-13T06:00:00-05:00;2024-03-13;True;;900;sleep\n";

fn imported(content: impl AsRef<[u8]>) -> Value {
    let rig = Rig::signed_out();
    let report = rig.import_files(&[rig.write("sleepmodel.csv", content)]);
    assert_eq!(super::remarks(&report), [""; 0]);
    rig.call("get_sleep_periods", march())["data"].take()
}

fn replaced(changes: &[(&str, &str)]) -> String {
    changes.iter().fold(CLEAN.to_owned(), |text, (old, new)| {
        assert!(text.contains(old), "{old}");
        text.replace(old, new)
    })
}

#[test]
fn a_file_that_was_saved_again_gives_the_same_documents() {
    let expected = imported(CLEAN);
    assert_eq!(
        (&expected[0]["average_breath"], &expected[1]["day"]),
        (&json!(14.125), &json!("2024-03-13"))
    );
    let days = |first, second| replaced(&[(";2024-03-04;", first), (";2024-03-13;", second)]);
    // Opened where the comma separates, every line is cut at the commas of its JSON.
    let cut_at_commas = |line: &str| {
        let pieces: Vec<String> = line
            .split(',')
            .map(|piece| match piece.contains('"') {
                true => format!("\"{}\"", piece.replace('"', "\"\"")),
                false => piece.to_owned(),
            })
            .collect();
        format!(
            "{}{}\n",
            pieces.join(","),
            if pieces.len() == 1 { "," } else { "" }
        )
    };
    for text in [
        replaced(&[(";", ",")]),
        replaced(&[(";", "\t")]),
        replaced(&[(";", "; ")]),
        replaced(&[("\n", "\r\n")]),
        replaced(&[("\n", "\r")]),
        replaced(&[("\n", ";\n\n;;;\n  \n")]),
        replaced(&[
            ("14.125", "14,125"),
            ("52.5", "52,5"),
            ("15.0", "15"),
            ("54.0", "54"),
            ("27600", "27.600"),
        ]),
        replaced(&[("27600", "27,600"), ("900", "900.0"), ("52.5", "5.25E+01")]),
        replaced(&[
            ("False", "FALSE"),
            ("True", "WAHR"),
            ("long_sleep", "LONG_SLEEP"),
            ("time_in_bed", "Time In Bed "),
        ]),
        replaced(&[("T06", " 06"), ("-05:00", "-0500")]),
        days(";04/03/2024;", ";13/03/2024;"),
        days(";3/4/24;", ";3/13/24;"),
        days(";04.03.2024;", ";13.03.2024 00:00;"),
        days(";4 Mar 2024;", ";2024/03/13;"),
        format!(
            "\u{feff}sep=;\nSleep, by day; exported today\n\n{}",
            CLEAN.trim_end()
        ),
        CLEAN.lines().map(cut_at_commas).collect(),
    ] {
        assert_eq!(imported(&text), expected, "{text}");
    }
    let utf16 = format!("\u{feff}{}", replaced(&[(";", "\t"), ("\n", "\r\n")]));
    for bytes in [u16::to_le_bytes, u16::to_be_bytes] {
        assert_eq!(
            imported(utf16.encode_utf16().flat_map(bytes).collect::<Vec<u8>>()),
            expected
        );
    }
}

#[test]
fn what_has_two_readings_stops_the_import_and_names_the_cause() {
    let rig = Rig::signed_out();
    rig.write("export/dailysleep.csv", super::scores("a", 1..=3, 80));
    for (content, phrases) in [
        (
            "id;day;steps\na;04/03/2024;5\nb;05/03/2024;5\n",
            ["line 2, `day` is `04/03/2024`", "day or the month first"],
        ),
        (
            "id;day;steps\na;2024-03-04;950\nb;2024-03-05;8,000\n",
            ["line 3, `steps` is `8,000`", "decimals or thousands"],
        ),
    ] {
        rig.write("export/dailyactivity.csv", content);
        let error = rig.refuse_import(&["export"]);
        assert_says(&error, &phrases);
        assert_says(
            &error,
            &["dailyactivity.csv is ambiguous", "Nothing was imported"],
        );
    }
}

#[test]
fn what_a_spreadsheet_has_destroyed_is_named_and_never_guessed() {
    let rig = Rig::signed_out();
    let serial = rig.write("dailysleep.csv", "day;score\n45355;80\n");
    assert_says(
        &rig.refuse_import(&[serial]),
        &["line 2", "serial number", "YYYY-MM-DD"],
    );
    let no_offset = rig.write("heartrate.csv", "timestamp;bpm\n2024-03-04 05:00:00;50\n");
    assert_says(
        &rig.refuse_import(&[no_offset]),
        &["line 2", "no UTC offset"],
    );
    let no_mark = rig.write(
        "dailysleep.csv",
        "day;score\n"
            .encode_utf16()
            .flat_map(u16::to_le_bytes)
            .collect::<Vec<u8>>(),
    );
    assert_says(&rig.refuse_import(&[no_mark]), &["no row that can be read"]);

    let rounded = rig.write(
        "sleepmodel.csv",
        "day;sleep_phase_5_min;average_breath;latency\n2024-03-04;4,42221E+95;14125;600\n",
    );
    assert_says(
        &rig.import(&[rounded]),
        &["a spreadsheet has rounded", "`average_breath` is `14125`"],
    );
    let night = json!({"average_breath": null, "day": "2024-03-04", "latency": 600, "sleep_phase_5_min": null});
    assert_eq!(
        rig.call("get_sleep_periods", march())["data"],
        json!([night])
    );

    let padded = rig.write(
        "sleepmodel.csv",
        "day;sleep_phase_5_min\n2024-03-05;442221111222233000000\n",
    );
    assert_says(&rig.import(&[padded]), &["a spreadsheet has rounded"]);
    let regrouped = rig.write(
        "workout.csv",
        "day;distance;calories\n2024-03-04;5.168.123;206.625\n",
    );
    assert_says(
        &rig.import(&[regrouped]),
        &["`distance` is `5.168.123`, which is outside"],
    );
    assert_eq!(values(&rig, "get_workouts", "calories"), json!([206.625]));
    let slipped = rig.write(
        "dailyspo2.csv",
        "day;spo2_percentage\n2024-03-04;{'average': 968}\n",
    );
    assert_says(&rig.import(&[slipped]), &["no percentage"]);
}

#[test]
fn bytes_in_another_encoding_stop_the_import_wherever_they_stand() {
    let rig = Rig::signed_out();
    rig.write("export/dailysleep.csv", super::scores("a", 1..=3, 80));
    for rows_before in [0, 10_000] {
        let start = format!(
            "start_day;comment\n{}",
            "2024-03-03;tea\n".repeat(rows_before)
        );
        let file = [start.as_bytes(), b"2024-03-04;ros\xe9\n"].concat();
        for path in [rig.write("export/enhancedtag.csv", &file), "export"] {
            assert_says(&rig.refuse_import(&[path]), &["CSV UTF-8"]);
        }
    }
}
