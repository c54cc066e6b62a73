//! Files with columns or rows missing, cut short or filtered: they erase nothing unsaid, and make
//! no zero.

use oura_testing::{Rig, assert_says, column};
use serde_json::{Value, json};

use super::{activity, march, scores, values, workouts};
use crate::rig::Executable;

const NIGHT: &str =
    "2024-03-02;long_sleep;2024-03-01T23:10:00-05:00;2024-03-02T07:10:00-05:00;27600";
const NAP: &str = "2024-03-02;sleep;2024-03-02T14:00:00-05:00;2024-03-02T14:40:00-05:00;1800";
const SLEEP_HEADER: &str = "day;type;bedtime_start;bedtime_end;total_sleep_duration";

fn metric(rig: &Rig, name: &str, last: u8) -> Value {
    let arguments = json!({"metrics": name, "start_date": "2024-03-01", "end_date": format!("2024-03-{last:02}")});
    rig.call("get_metrics", arguments)["rows"]
        .as_array()
        .unwrap()
        .iter()
        .map(|row| row[1].clone())
        .collect()
}

fn with_a_night_and_a_nap() -> Rig {
    let rig = Rig::signed_out();
    rig.import(&[rig.write(
        "full/sleepmodel.csv",
        format!("id;{SLEEP_HEADER};average_hrv\nn;{NIGHT};47\np;{NAP};30\n"),
    )]);
    rig
}

/// An export of eight days, with these workouts.
fn import_workouts(rig: &Rig, file: &str) -> String {
    rig.import(&[write_workouts(rig, file)])
}

/// Gives the folder of the export.
fn write_workouts(rig: &Rig, file: &str) -> &'static str {
    rig.write(
        "export/dailyactivity.csv",
        activity((1..=8).map(|day| (day, 9000, 24))),
    );
    rig.write("export/workout.csv", file);
    "export"
}

#[test]
fn a_column_that_a_file_lacks_keeps_its_stored_values_whatever_identifies_the_rows() {
    for trimmed in [
        format!("{SLEEP_HEADER}\n{NAP}\n{NIGHT}\n"),
        format!(
            "id;{SLEEP_HEADER}\nnew1;{}\nnew2;{NAP}\n",
            NIGHT.replace("23:10", "23:15")
        ),
        "day;total_sleep_duration\n2024-03-02;1800\n2024-03-02;27600\n"
            .replace("day;", "id;day;")
            .replace("\n2", "\n;2"),
        "id;day;latency\np;2024-03-02;60\nn;2024-03-02;600\n".to_owned(),
    ] {
        let rig = with_a_night_and_a_nap();
        let report = rig.import(&[rig.write("trimmed/sleepmodel.csv", &trimmed)]);
        assert_says(
            &report,
            &["`average_hrv`", "kept where the file lacks that column"],
        );
        assert_eq!(
            values(&rig, "get_sleep_periods", "average_hrv"),
            json!([47, 30]),
            "{trimmed}"
        );
        assert_eq!(metric(&rig, "hrv", 2), json!([null, 47]));
    }
}

#[test]
fn an_empty_cell_or_a_missing_row_removes_and_is_reported() {
    let rig = with_a_night_and_a_nap();
    let report = rig.import(&[rig.write(
        "sleepmodel.csv",
        format!("id;{SLEEP_HEADER};average_hrv\nn;{NIGHT};\n"),
    )]);
    assert_says(
        &report,
        &[
            "1 record that this export lacks removed on 2024-03-02",
            "`average_hrv` removed on 2024-03-02",
        ],
    );
    assert_eq!(
        values(&rig, "get_sleep_periods", "average_hrv"),
        json!([null])
    );
}

#[test]
fn a_cleared_column_a_trends_value_and_the_source_of_a_pulse_are_kept_too() {
    let rig = Rig::signed_out();
    rig.import_files(&[rig.write("a/dailysleep.csv", scores("a", 1..=3, 70))]);
    rig.import(&[rig.write(
        "b/dailysleep.csv",
        scores("a", 1..=3, 70).replace(";70", ";"),
    )]);
    assert_eq!(metric(&rig, "sleep_score", 3), json!([70, 70, 70]));

    rig.import_files(&[rig.write("trends.csv", "date,Average HRV\n2024-03-02,41\n")]);
    rig.import_files(&[rig.write("sleepmodel.csv", format!("{SLEEP_HEADER}\n{NIGHT}\n"))]);
    assert_eq!(metric(&rig, "hrv", 2), json!([null, 41]));

    let samples = "2024-03-02T01:00:00Z;50;rest\n2024-03-02T02:00:00Z;150;workout\n2024-03-02T03:00:00Z;52;rest\n";
    rig.import(&[rig.write(
        "a/heartrate.csv",
        format!("timestamp;bpm;source\n{samples}"),
    )]);
    rig.import(&[rig.write(
        "b/heartrate.csv",
        "timestamp;bpm\n2024-03-02T01:00:00Z;50\n2024-03-02T03:00:00Z;52\n",
    )]);
    let day = rig.call(
        "get_heart_rate",
        json!({"start_datetime": "2024-03-02", "end_datetime": "2024-03-02"}),
    );
    assert_eq!(column(&day, "source"), json!(["rest", "workout", "rest"]));
}

#[test]
fn a_file_that_breaks_off_covers_only_up_to_its_last_good_row() {
    let rising = workouts("w", &[1, 3, 4]);
    let early = json!([30, 0, 30, 30, null, null, null, null]);
    for (file, expected) in [
        (rising.clone() + "w6;walk", early.clone()),
        (rising.clone() + "w6;walk\n", early.clone()),
        (rising.clone() + "w6;\"walk", early.clone()),
        (rising.clone() + "ab", early.clone()),
        (
            rising.clone() + "w6;walking;2024-03-06;2024-03-06T17:00:00+00:00;2024-03-06T17:",
            early.clone(),
        ),
        (
            workouts("w", &[7, 5]) + "w3;wal",
            json!([null, null, null, null, 30, 0, 30, 0]),
        ),
        (
            workouts("w", &[3, 7, 1]) + "w5;wal",
            json!([30, null, 30, null, null, null, 30, null]),
        ),
    ] {
        let rig = Rig::signed_out();
        assert_says(&import_workouts(&rig, &file), &["looks cut short at line"]);
        assert_eq!(metric(&rig, "workout_min", 8), expected, "{file}");

        import_workouts(&rig, &workouts("w", &[1, 3, 4, 5, 7, 8]));
        import_workouts(&rig, &file);
        assert_eq!(
            metric(&rig, "workout_min", 8),
            json!([30, 0, 30, 30, 30, 0, 30, 30]),
            "{file}"
        );
    }
}

#[test]
fn a_whole_file_needs_no_line_end_and_a_row_without_a_day_leaves_its_neighbourhood_unknown() {
    let whole = workouts("w", &[1, 3, 4, 7]);
    for (file, expected) in [
        (
            whole.trim_end().to_owned(),
            json!([30, 0, 30, 30, 0, 0, 30, 0]),
        ),
        (
            whole.clone() + "Exported from Oura",
            json!([30, 0, 30, 30, 0, 0, 30, 0]),
        ),
        (
            whole.replace("w7;", "w5;walking;;;\nw7;"),
            json!([30, 0, 30, 30, null, null, 30, 0]),
        ),
        (
            workouts("w", &[]),
            json!([null, null, null, null, null, null, null, null]),
        ),
    ] {
        let rig = Rig::signed_out();
        let report = rig.import_files(&[write_workouts(&rig, &file)]);
        assert!(
            report.remarks.iter().all(|(_, remarks)| !remarks.is_cut),
            "{file}"
        );
        assert_eq!(metric(&rig, "workout_min", 8), expected, "{file}");
    }
}

#[test]
fn nights_after_a_file_of_tags_breaks_off_are_not_nights_without_the_tag() {
    let rig = Rig::signed_out();
    let nights: String = (1..=20)
        .map(|day| format!("2024-03-{day:02};long_sleep;50\n"))
        .collect();
    rig.write(
        "export/sleepmodel.csv",
        format!("day;type;average_hrv\n{nights}"),
    );
    rig.write(
        "export/enhancedtag.csv",
        "id;start_day;comment\nt1;2024-03-02;beer\nt2;2024-03-05;beer\nt3;2024-0",
    );
    rig.import_files(&["export"]);
    assert_says(
        &oura_testing::notes(&rig.call("get_enhanced_tags", march())),
        &["2024-03-06 to 2024-03-20: unknown"],
    );
}

#[test]
fn the_start_of_a_number_or_a_date_is_not_taken_for_all_of_it() {
    let rig = Rig::signed_out();
    let cut = scores("a", 1..=6, 81);
    assert_says(
        &rig.import(&[rig.write("dailysleep.csv", &cut[..cut.len() - 2])]),
        &["`8`", "seems to be cut off"],
    );
    assert_eq!(
        metric(&rig, "sleep_score", 6),
        json!([81, 81, 81, 81, 81, null])
    );
    // Too few rows to tell by, but the history knows better.
    rig.import(&[rig.write("dailysleep.csv", "id;day;score\na5;2024-03-05;8")]);
    rig.import(&[rig.write("dailysleep.csv", "score;day\n90;2024-03-04\n55;2024-03-1")]);
    assert_eq!(metric(&rig, "sleep_score", 5), json!([81, 81, 81, 81, 81]));
}

#[test]
fn a_tail_far_longer_than_any_gap_before_it_is_unknown() {
    let day = |index| jiff::civil::date(2024, 1, 1) + jiff::Span::new().days(index);
    let last_known = |workout_days: Vec<i64>| {
        let rig = Rig::signed_out();
        let steps = String::from_iter((0..200).map(|index| format!("{};9000\n", day(index))));
        let row = |date| format!("{date};walking;{date}T17:00:00+00:00;{date}T17:30:00+00:00\n");
        let workouts = String::from_iter(workout_days.into_iter().map(|index| row(day(index))));
        rig.write("export/dailyactivity.csv", format!("day;steps\n{steps}"));
        rig.write(
            "export/workout.csv",
            format!("day;activity;start_datetime;end_datetime\n{workouts}"),
        );
        rig.import_files(&["export"]);
        let sql = "SELECT max(day) FROM days WHERE workout_min IS NOT NULL";
        rig.call("query_sql", json!({"sql": sql}))["rows"][0][0].take()
    };
    assert_eq!(last_known((0..=90).step_by(3).collect()), json!(day(90)));
    assert_eq!(last_known((0..=170).collect()), json!(day(170)));
    assert_eq!(last_known((0..=189).step_by(3).collect()), json!(day(199)));
    assert_eq!(last_known(vec![0, 60, 130]), json!(day(199)));
}

#[test]
fn a_filtered_file_removes_nothing_and_says_so() {
    let rig = Rig::signed_out();
    import_workouts(&rig, &workouts("w", &[1, 2, 3, 5, 6, 8]));
    assert_says(
        &import_workouts(&rig, &workouts("w", &[1, 5])),
        &["lacks 4 records", "looks filtered or cut"],
    );
    assert_eq!(
        metric(&rig, "workout_min", 8),
        json!([30, 30, 30, 0, 30, 30, 0, 30])
    );
}

#[test]
fn a_morning_stays_a_morning_in_a_trimmed_copy_and_lends_nothing_to_the_whole_day() {
    let rig = Rig::signed_out();
    let mean = |rig: &Rig| {
        let arguments =
            json!({"metrics": "steps", "start_date": "2024-03-01", "end_date": "2024-03-02"});
        rig.call("get_metrics", arguments)["stats"]["steps"]["mean"].take()
    };
    rig.import_files(&[rig.write(
        "a/dailyactivity.csv",
        activity([(1, 9000, 24), (2, 500, 5)]),
    )]);
    rig.import(&[rig.write(
        "b/dailyactivity.csv",
        "day;steps\n2024-03-01;9000\n2024-03-02;500\n",
    )]);
    assert_eq!(mean(&rig), 9000);
    let report = rig.import(&[rig.write(
        "c/dailyactivity.csv",
        "day;steps\n2024-03-01;9000\n2024-03-02;7000\n",
    )]);
    assert_says(&report, &["`sedentary_time` removed on 2024-03-02"]);
    assert_eq!(
        (mean(&rig), metric(&rig, "sedentary", 2)),
        (json!(8000), json!([1380, null]))
    );
}

/// The history is edited into what version 1.0 left: the copy's day in place of the original's,
/// with the copy's dates.
#[test]
fn importing_the_original_again_cures_a_history_that_lost_values() {
    let damage = |rig: &Rig, sql: &str| {
        rusqlite::Connection::open(rig.folder().join("history.sqlite"))
            .unwrap()
            .execute_batch(sql)
            .unwrap();
    };
    let later = "saved_us = saved_us + 100000000000";
    let rig = with_a_night_and_a_nap();
    damage(
        &rig,
        &format!(
            "UPDATE days SET lines = replace(lines, '\"average_hrv\":47,', ''), export_end = '2024-04-01', {later}"
        ),
    );
    assert_eq!(metric(&rig, "hrv", 2), json!([null, null]));
    rig.import_files(&["full"]);
    assert_eq!(metric(&rig, "hrv", 2), json!([null, 47]));

    for original in ["export", "export/workout.csv"] {
        let rig = Rig::signed_out();
        import_workouts(&rig, &workouts("w", &[1, 4, 6]));
        damage(
            &rig,
            &format!(
                "UPDATE days SET {later}; UPDATE days SET lines = '' WHERE route = 'workout' AND day > '2024-03-02'"
            ),
        );
        rig.import_files(&[original]);
        assert_eq!(
            metric(&rig, "workout_min", 8),
            json!([30, 0, 0, 30, 0, 30, 0, 0]),
            "{original}"
        );
    }
}
