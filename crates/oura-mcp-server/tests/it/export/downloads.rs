//! The CSV and JSON downloads of 2023 and 2024, and the Hub's files that only some exports have.

use oura_testing::{Rig, assert_says, column, data};
use serde_json::{Value, json};

use super::{activity, march, values};
use crate::rig::Executable;

const SLEEP: &str = "average_hrv,bedtime_end,bedtime_start,day,score,segment_state,total_sleep_duration,type,\
    heart_rate_5_min,hrv_5_min,contributors_timing,readiness_contributors_hrv_balance,readiness_score\n\
    39,2024-03-04T06:00:00.000+02:00,2024-03-03T23:00:00.000+02:00,2024-03-04,77,active,24000,long_sleep,\
    None;57.0;55.0,None;38.0;40.0,88,61,79\n\
    ,2024-03-04T13:20:00.000+02:00,2024-03-04T13:00:00.000+02:00,2024-03-04,,active,600,,None;None,,,,\n";
const SLEEP_JSON: &str = r#"{"sleep": [{"average_hrv": 39, "bedtime_end": "2024-03-04T06:00:00.000+02:00",
    "bedtime_start": "2024-03-03T23:00:00.000+02:00", "day": "2024-03-04", "lowest_heart_rate": 51.0, "timezone": 120,
    "total_sleep_duration": 24000, "type": "long_sleep"}]}"#;

fn with_series(rig: &Rig, tool: &str) -> Vec<Value> {
    data(&rig.call(
        tool,
        json!({"start_date": "2024-03-01", "end_date": "2024-03-31", "include_time_series": true}),
    ))
    .to_vec()
}

#[test]
fn the_csv_of_2023_gives_nested_values_series_and_ids() {
    let rig = Rig::signed_out();
    for (kind, content) in [
        ("sleep", SLEEP),
        (
            "daily-sleep",
            "score,day,contributors_timing,contributors_latency\n77,2024-03-04,88,\n",
        ),
        (
            "daily-activity",
            "day,steps,contributors_stay_active,met_1_min\n2024-03-04,6000,71,0.9;2.5\n",
        ),
        (
            "daily-readiness",
            "score,day,temperature_trend_deviation,contributors_hrv_balance\n79,2024-03-04,-9999.5,61\n",
        ),
        (
            "heart-rate",
            "timestamp,bpm,quality,source\n2024-03-04T10:00:00.000Z,170,bad,awake\n2024-03-04T10:05:00.000Z,70,good,awake\n",
        ),
        (
            "bedtime",
            "date,status,bedtime_window_start,bedtime_window_end\n2024-03-04,IDEAL_BEDTIME_AVAILABLE,-1800,900\n",
        ),
    ] {
        rig.write(
            &format!("export/oura_{kind}_2024-03-09T08-15-00.csv"),
            content,
        );
    }
    assert_says(
        &rig.import(&["export"]),
        &["1 sample", "column `segment_state`"],
    );
    let samples = rig.call(
        "get_heart_rate",
        json!({"start_datetime": "2024-03-04", "end_datetime": "2024-03-04"}),
    );
    assert_eq!(column(&samples, "bpm"), json!([70]));

    let [night, fragment] = &with_series(&rig, "get_sleep_periods")[..] else {
        panic!()
    };
    let pulse = json!({"interval": 300.0, "items": [null, 57.0, 55.0], "timestamp": "2024-03-03T23:00:00.000+02:00"});
    assert_eq!(
        (&night["heart_rate"], &night["hrv"]["items"]),
        (&pulse, &json!([null, 38.0, 40.0]))
    );
    assert_eq!(
        night["readiness"],
        json!({"contributors": {"hrv_balance": 61}, "score": 79})
    );
    assert_eq!(
        [&fragment["readiness"], &fragment["hrv"], &fragment["type"]],
        [&Value::Null; 3]
    );
    assert_eq!(
        rig.call(
            "get_document",
            json!({"data_type": "sleep", "document_id": night["id"]})
        ),
        *night
    );
    assert_eq!(
        values(&rig, "get_daily_sleep", "contributors"),
        json!([{"latency": null, "timing": 88}])
    );
    assert_eq!(
        with_series(&rig, "get_daily_activity")[0]["met"],
        json!({"interval": 60.0, "items": [0.9, 2.5]})
    );
    assert_eq!(
        values(&rig, "get_daily_readiness", "temperature_trend_deviation"),
        json!([null])
    );
    assert_eq!(
        values(&rig, "get_sleep_time", "optimal_bedtime"),
        json!([{"end_offset": 900, "start_offset": -1800}])
    );
    assert_eq!(
        values(&rig, "get_sleep_time", "status"),
        json!(["optimal_found"])
    );
}

#[test]
fn a_kind_that_is_there_twice_or_in_both_forms_is_one_set_of_documents() {
    let rig = Rig::signed_out();
    rig.write("export/oura_sleep_2024-03-09T08-15-00.csv", SLEEP);
    rig.write("export/oura_sleep_2024-03-09T08-16-30.json", SLEEP_JSON);
    rig.write("export/oura_sleep_2024-03-05T20-00-00.csv", SLEEP);
    rig.write(
        "export/oura_daily-spo2_2024-03-09T08-17-00.json",
        r#"{"daily_spo2": [{"day": "2024-03-04", "spo2_percentage": 96.125}]}"#,
    );
    rig.import_files(&["export"]);
    let [night, _] = &with_series(&rig, "get_sleep_periods")[..] else {
        panic!()
    };
    assert_eq!(
        (&night["lowest_heart_rate"], &night["readiness"]["score"]),
        (&json!(51), &json!(79))
    );
    assert_eq!(
        values(&rig, "get_daily_spo2", "spo2_percentage"),
        json!([{"average": 96.125}])
    );
    assert_says(&rig.import(&["export"]), &["Nothing changed."]);
}

#[test]
fn json_is_checked_like_a_table_and_may_be_cut_short() {
    let rig = Rig::signed_out();
    let file = r#"{"daily_sleep": [{"day": "2024-03-01", "score": 80}, {"day": "2024-03-02", "score": 840},
        {"score": 1}, {"day": "2024-03-04", "score": 8"#;
    let report = rig.import(&[rig.write("download.json", format!("\u{feff}{file}"))]);
    assert_says(
        &report,
        &[
            "At record 2, `score` is `840`",
            "At record 3, `day` is empty",
            "cut short at record 4",
        ],
    );
    assert_eq!(values(&rig, "get_daily_sleep", "score"), json!([80, null]));

    let huge = format!(r#"{{"sleep": [{{"type": "{}"}}]}}"#, "x".repeat(5 << 20));
    for (content, cause) in [
        (
            r#"{"sleep": [{"day": "2024-"#,
            "is JSON that cannot be read (it is cut short at line 1",
        ),
        (
            r#"{"sleep": {"data": []}}"#,
            "is a saved response of Oura's API",
        ),
        (r#"{"weights": [1]}"#, "it is JSON with `weights`"),
        (r#"[{"day": "2024-03-01"}]"#, "it is a JSON list"),
        (&huge, "a record of over 4 MiB"),
    ] {
        assert_says(
            &rig.refuse_import(&[rig.write("download.json", content)]),
            &[cause],
        );
    }
}

#[test]
fn legacy_tags_and_estimates_add_to_the_usual_files() {
    let rig = Rig::signed_out();
    let legacy = "id;day;tags;text;timestamp\n\
        l1;2024-03-02;\"[\"\"tag_generic_beer\"\", \"\"tag_sleep_sauna\"\"]\";one;2024-03-02T20:00:00+02:00\n\
        l2;2024-03-03;[];only words;2024-03-03T09:00:00+02:00\n";
    let enhanced = "id;start_day;start_time;end_time;tag_type_code\n\
        e1;2024-03-02;20:00:00+02:00;;tag_generic_beer\ne2;2024-03-04;22:00:00+02:00;01:30:00+02:00;tag_generic_party\n";
    let zip = rig.zip(
        "data.zip",
        &[
            (
                "App Data/dailyactivity.csv",
                activity((1..=5).map(|day| (day, 9000, 24))).as_str(),
            ),
            ("App Data/tag.csv", legacy),
            ("App Data/enhancedtag.csv", enhanced),
            (
                "App Data/dailyvo2maxestimate.csv",
                "id;day;vo2max\nv1;2024-03-02;38.4\nv2;2024-03-04;38.9\n",
            ),
            (
                "App Data/vo2max.csv",
                "id;day;timestamp;vo2_max\nw;2024-03-04;2024-03-04T10:00:00Z;40\n",
            ),
        ],
    );
    rig.import_files(&[zip]);
    let tags = rig.call("get_enhanced_tags", march());
    assert_eq!(column(&tags, "id"), json!(["e1", "l1-2", "l2", "e2"]));
    assert_eq!(
        column(&tags, "tag_type_code"),
        json!([
            "tag_generic_beer",
            "tag_sleep_sauna",
            null,
            "tag_generic_party"
        ])
    );
    assert_eq!(
        column(&tags, "comment"),
        json!(["one", "one", "only words", null])
    );
    let party = &data(&tags)[3];
    assert_eq!(
        [&party["start_time"], &party["end_time"]],
        ["2024-03-04T22:00:00+02:00", "2024-03-05T01:30:00+02:00"]
    );
    assert_eq!(values(&rig, "get_vo2_max", "vo2_max"), json!([38.4, 40]));
    assert_says(&rig.import(&[zip]), &["Nothing changed."]);
}
