//! The Hub's files and the per-type ones, with the oddities that real ones have.

use oura_testing::{Rig, assert_says, column, data};
use serde_json::json;

use super::{march, remarks, scores, values};
use crate::rig::Executable;

const TAGS: &str = "id;comment;custom_tag_name;end_day;end_time;start_day;start_time;tag_type_code\n\
    t1;\"@late; \"\"café\"\"\n  and None \";None;;;2024-03-04;2024-03-04T21:15:00+02:00;custom\n";

#[test]
fn a_hub_zip_gives_documents_in_the_shape_of_the_api() {
    let rig = Rig::signed_out();
    let sleep = "\u{feff}id;average_heart_rate;average_hrv;bedtime_end;bedtime_start;day;hrv;low_battery_alert;\
        sleep_phase_5_min;type;latitude\n\
        s1;51;63.0;2024-03-05T06:00:00+02:00;2024-03-04T22:30:00.000+02:00;2024-03-05;\
        \"{\"\"interval\"\": 300.0, \"\"items\"\": [null, 61.0]}\";False;0421;long_sleep;60.17\n";
    let report = rig.import(&[rig.zip(
        "data.zip",
        &[
            ("App Data/sleepmodel.csv", sleep),
            ("App Data/enhancedtag.csv", TAGS),
            (
                "App Data\\heartrate.csv",
                "timestamp,bpm,source\n2024-03-05T01:00:00.250Z,50,rest\n2024-03-05T01:00:00.250Z,50,rest\n",
            ),
            ("App Data/session.csv", ""),
            ("App Data/temperature.csv", "timestamp;skin_temp\n"),
            ("__MACOSX/App Data/._sleepmodel.csv", "\0\0"),
        ],
    )]);
    assert_says(
        &report,
        &[
            "sleep               1  2024-03-05  2024-03-05",
            "session.csv is empty",
            "(1 file): temperature.csv",
        ],
    );
    assert_says(
        &report,
        &[
            "column `latitude`",
            "The history covers 2024-03-04 to 2024-03-05",
        ],
    );

    let night = json!({
        "id": "s1", "average_heart_rate": 51.0, "average_hrv": 63, "bedtime_end": "2024-03-05T06:00:00+02:00",
        "bedtime_start": "2024-03-04T22:30:00.000+02:00", "day": "2024-03-05", "hrv": {"interval": 300.0, "items": [null, 61.0]},
        "low_battery_alert": false, "sleep_phase_5_min": "0421", "type": "long_sleep",
    });
    assert_eq!(
        rig.call(
            "get_document",
            json!({"data_type": "sleep", "document_id": "s1"})
        ),
        night
    );
    assert_says(
        &rig.fail(
            "get_document",
            json!({"data_type": "sleep", "document_id": "s"}),
        ),
        &["no such document"],
    );
    let tag = json!({
        "id": "t1", "tag_type_code": "custom", "start_time": "2024-03-04T21:15:00+02:00", "end_time": null,
        "start_day": "2024-03-04", "end_day": null, "comment": "@late; \"café\"\n  and None ", "custom_name": "None",
    });
    assert_eq!(data(&rig.call("get_enhanced_tags", march())), [tag]);
    let beat = json!({"timestamp": "2024-03-05T01:00:00.25+00:00", "timestamp_unix": 1_709_600_400_250_i64, "bpm": 50, "source": "rest"});
    assert_eq!(
        data(&rig.call("get_heart_rate", json!({"night": "2024-03-05"}))),
        [beat.clone(), beat]
    );
}

#[test]
fn per_type_files_have_python_literals_rows_without_ids_and_two_rows_for_a_day() {
    let rig = Rig::signed_out();
    let spo2 = "day,spo2_percentage,breathing_disturbance_index,id\n\"2024-03-02\",\"{'average': 95.0}\",4,\"a\"\n\
        \"2024-03-02\",\"{'average': 97.5}\",\"\",\"b\"\n\"2024-03-02\",\"{'average': None}\",\"\",\"c\"\n";
    rig.import_files(&[
        rig.write("dailyspo2_2024-03-01_2024-03-09.csv", spo2),
        rig.write(
            "dailycardiovascularage_2024-03-01_2024-03-09.csv",
            "day,vascular_age\n2024-03-02,33\n2024-03-03,34\n",
        ),
        rig.write(
            "vo2max_2024-03-01_2024-03-09.csv",
            "day,timestamp,vo2_max,id\n2024-03-02,2024-03-02T10:00:00+00:00,41.0,v\n",
        ),
        rig.write("workout_2024-03-01_2024-03-09.csv", "day,activity,id\n"),
        rig.write(
            "oura_daily-sleep_2024-03-09T18-26-04.csv",
            "day,score\n2024-03-02,71\n",
        ),
    ]);
    let reply = rig.call(
        "get_metrics",
        json!({"metrics": "spo2,vascular_age,vo2,sleep_score", "start_date": "2024-03-02", "end_date": "2024-03-02"}),
    );
    assert_eq!(reply["rows"], json!([["2024-03-02", 96.25, 33, 41, 71]]));
    assert_eq!(values(&rig, "get_daily_spo2", "id"), json!(["a", "b", "c"]));
    assert_eq!(values(&rig, "get_vo2_max", "vo2_max"), json!([41]));
    assert_eq!(values(&rig, "get_workouts", "id"), json!([]));
}

#[test]
fn lines_in_quotes_and_rows_without_their_first_cells_are_read() {
    let rig = Rig::signed_out();
    let lines = [
        "\"id;contributors;day;score\"",
        r#""a;""{""""timing"""": 1, """"latency"""": 2}"";2024-03-01;81""#,
        r#""b;"{""timing"": 3}";2024-03-02;82""#,
        r#""c;;2024-03-03;83";;;"#,
        r#""{""timing"": 4}";2024-03-04;84"#,
        "2024-03-05;85",
        "f;;2024-03-06",
        "id;contributors;day;score",
        "g;;2024-03-07;87;;\n",
    ];
    let report = rig.import(&[rig.write("dailysleep.csv", lines.join("\n"))]);
    assert_says(
        &report,
        &[
            "At line 6, the first cells are missing",
            "At line 7, the last cells are missing",
            "Imported.\n",
        ],
    );
    let reply = rig.call("get_daily_sleep", march());
    assert_eq!(
        column(&reply, "score"),
        json!([81, 82, 83, 84, 85, null, 87])
    );
    assert_eq!(
        column(&reply, "id"),
        json!(["a", "b", "c", null, null, "f", "g"])
    );
    assert_eq!(
        column(&reply, "contributors")[0],
        json!({"timing": 1, "latency": 2})
    );
    assert_eq!(column(&reply, "contributors")[1], json!({"timing": 3}));
}

#[test]
fn a_bad_row_or_cell_is_reported_with_its_file_and_line_and_the_rest_is_kept() {
    let rig = Rig::signed_out();
    let tags = format!(
        "My tags\r\n\r\n{TAGS}t2;;;;;2024-02-30;;custom\n\nt3;#NAME?;x;;;2024-03-06;;custom\nt4;\"open;;;;2024-03-07;;\n"
    );
    let sleep = "id;day;score\na;2024-03-01;8x\nb;2024-03-02;840\nc;1970-01-01;80\nd;;80\ne;2024-03-03;80;1\nf;2024-03-04;70\nf;2024-03-04;74\ng;2024-03-0";
    rig.write("export/enhancedtag.csv", tags);
    rig.write("export/dailysleep.csv", sleep);
    let report = rig.import(&["export"]);
    assert_says(
        &report,
        &[
            "dailysleep.csv:\n  At line 2, `score` is `8x`, which is not a number. That value is left empty.",
            "At line 3, `score` is `840`, which is outside",
            "At line 4, `day` is `1970-01-01`, which is before any ring was made, or in the future. The row was skipped.",
            "At line 5, `day` is empty.",
            "At line 6, there are more cells",
            "At line 9, there are fewer cells",
            "daily_sleep: 1 row skipped, as a later row has the same id",
            "enhancedtag.csv:\n  At line 6, `start_day` is `2024-02-30`",
            "At line 8, `comment` is `#NAME?`",
            "At line 9, a quote opens and is never closed",
            "Imported, less 6 lines that could not be read.",
        ],
    );
    assert_eq!(
        values(&rig, "get_daily_sleep", "score"),
        json!([null, null, 74])
    );
    assert_eq!(values(&rig, "get_enhanced_tags", "id"), json!(["t1", "t3"]));

    let swallowed = rig.write(
        "dailysleep.csv",
        "id;day;score\na;2024-03-01;1\nb;2024-03-02;\"2\nc;2024-03-03;3\n",
    );
    assert_says(
        &rig.refuse_import(&[swallowed]),
        &["a quote at line 3 that is never closed"],
    );
}

#[test]
fn a_fault_in_every_row_is_counted_and_does_not_hide_another() {
    let rig = Rig::signed_out();
    let file = scores("a", 1..=25, 200) + "z;never;5\n";
    let report = rig.import(&[rig.write("dailysleep.csv", file)]);
    assert_says(
        &report,
        &[
            "At line 11, `score`",
            "In 15 more rows, `score` is outside",
            "At line 27, `day` is `never`",
        ],
    );
    // Ten examples of the first fault, its count, and the second fault.
    assert_eq!(remarks(&rig.import_files(&["dailysleep.csv"])).len(), 12);
    assert_says(
        report.lines().last().unwrap(),
        &["Try asking", "review_period"],
    );
}

#[test]
fn a_row_that_could_lack_its_first_cell_or_its_last_is_not_guessed_at() {
    let rig = Rig::signed_out();
    let file = "id;bedtime_end;bedtime_start;day;latency;time_in_bed\n;;;2024-03-01;600;28000\na;;;2024-03-02;28";
    assert_says(
        &rig.import(&[rig.write("sleepmodel.csv", file)]),
        &["At line 3, there are fewer cells"],
    );
    let file = "vo2_max;id;day\n40;a;2024-03-01\n41;2024-03-02\n";
    rig.import_files(&[rig.write("vo2max.csv", file)]);
    assert_eq!(values(&rig, "get_vo2_max", "vo2_max"), json!([40, null]));
}
