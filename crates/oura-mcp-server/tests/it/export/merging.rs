//! What a second import does to the first.

use oura_testing::{Rig, assert_only_first_says, assert_says, column, notes};
use serde_json::json;

use super::{activity, scores, values, workouts};
use crate::rig::Executable;

#[test]
fn importing_twice_changes_not_a_byte() {
    let rig = Rig::signed_out();
    rig.write("old/dailysleep.csv", scores("a", 1..=3, 70));
    rig.write(
        "new/dailysleep.csv",
        scores("b", 1..=5, 80) + "c;2024-03-06;bad\n",
    );
    rig.write(
        "new/heartrate.csv",
        "timestamp;bpm\n2024-03-02T05:00:00Z;50\n2024-03-02T05:00:00Z;50\n",
    );
    let paths = [
        "new",
        "old",
        rig.write("trends.csv", "date,Sleep Score\n2024-03-09,50\n"),
        "new",
    ];
    assert_says(&rig.import(&paths), &["Imported."]);
    assert_eq!(
        values(&rig, "get_daily_sleep", "score"),
        json!([80, 80, 80, 80, 80, null, 50])
    );
    let before = rig.history();
    for again in [&paths[..], &["new"], &["trends.csv"]] {
        assert_says(&rig.import(again), &["Nothing changed."]);
        assert!(rig.history() == before);
    }
}

#[test]
fn a_newer_export_replaces_the_days_that_it_covers_whatever_their_ids() {
    let rig = Rig::signed_out();
    rig.import_files(&[rig.zip(
        "old.zip",
        &[
            ("dailysleep.csv", scores("a", 1..=6, 70)),
            ("workout.csv", workouts("a", &[1, 3, 6])),
        ],
    )]);
    let newer = [
        ("dailysleep.csv", scores("b", [3, 4, 6, 7], 80)),
        ("workout.csv", workouts("b", &[4])),
    ];
    let report = rig.import(&[rig.zip("new.zip", &newer)]);
    assert_says(
        &report,
        &["daily_sleep        4  2024-03-03  2024-03-07         1             4"],
    );
    assert_says(&report, &["workout: 2 days now without a record"]);
    assert_eq!(
        values(&rig, "get_daily_sleep", "id"),
        json!(["a1", "a2", "b3", "b4", "b6", "b7"])
    );
    assert_eq!(values(&rig, "get_workouts", "id"), json!(["a1", "b4"]));
}

#[test]
fn an_export_that_ends_earlier_only_fills_gaps_however_fresh_its_files() {
    let tags = |days: &[u8]| {
        let rows = days
            .iter()
            .map(|day| format!("t{day};2024-03-{day:02};tag_generic_beer\n"));
        format!("id;start_day;tag_type_code\n{}", String::from_iter(rows))
    };
    for older in ["older", "older/enhancedtag.csv"] {
        let rig = Rig::signed_out();
        for (name, content) in [
            ("dailysleep.csv", scores("b", 3..=9, 80)),
            ("enhancedtag.csv", tags(&[3, 4, 5, 9])),
        ] {
            rig.set_saved(
                rig.write(&format!("newer/{name}"), content),
                "2024-03-10T00:00:00Z",
            );
        }
        rig.import_files(&["newer"]);
        rig.write("older/dailysleep.csv", scores("a", 1..=5, 70));
        rig.write("older/enhancedtag.csv", tags(&[1, 3, 5]));
        rig.import_files(&[older]);
        assert_eq!(
            values(&rig, "get_enhanced_tags", "id"),
            json!(["t1", "t3", "t4", "t5", "t9"]),
            "{older}"
        );
        rig.import_files(&["older"]);
        assert_eq!(
            values(&rig, "get_daily_sleep", "score"),
            json!([70, 70, 80, 80, 80, 80, 80, 80, 80])
        );
    }
}

#[test]
fn an_older_export_only_adds_the_days_that_no_newer_one_covers() {
    for shows_its_age_by in ["when it was saved", "its unfinished last day"] {
        let rig = Rig::signed_out();
        let whole =
            |days: std::ops::RangeInclusive<u8>, steps| days.map(move |day| (day, steps, 24));
        let newer = [
            ("dailyactivity.csv", activity(whole(2..=5, 9000))),
            ("workout.csv", workouts("b", &[5])),
        ];
        rig.import_files(&[rig.zip("new.zip", &newer)]);
        let hours = if shows_its_age_by == "when it was saved" {
            24
        } else {
            6
        };
        let older = [
            (
                "dailyactivity.csv",
                activity(whole(1..=2, 7000).chain([(3, 800, hours)])),
            ),
            ("workout.csv", workouts("a", &[1, 2])),
        ];
        rig.zip("old.zip", &older);
        if hours == 24 {
            rig.set_saved("old.zip", "2024-03-04T00:00:00Z");
        }
        assert_says(
            &rig.import(&["old.zip"]),
            &["daily_activity: 2 days not replaced"],
        );
        assert_eq!(
            values(&rig, "get_daily_activity", "steps"),
            json!([7000, 9000, 9000, 9000, 9000])
        );
        assert_eq!(values(&rig, "get_workouts", "id"), json!(["a1", "b5"]));
    }
}

#[test]
fn an_empty_or_damaged_file_or_a_stray_date_takes_nothing_away() {
    let rig = Rig::signed_out();
    rig.import_files(&[rig.zip(
        "old.zip",
        &[
            ("dailysleep.csv", scores("a", 1..=4, 70)),
            ("workout.csv", workouts("a", &[2])),
        ],
    )]);
    let damaged =
        "id;day;score\nb1;2024-03-01;80\nb2;2024-03-02;#VALUE!\nb3;03-Mär;80\nb4;2024-03-04;80\n";
    rig.import_files(&[rig.zip(
        "new.zip",
        &[
            ("dailysleep.csv", damaged),
            ("workout.csv", &workouts("b", &[])),
        ],
    )]);
    assert_eq!(
        values(&rig, "get_daily_sleep", "score"),
        json!([80, 70, 70, 80])
    );
    assert_eq!(values(&rig, "get_workouts", "id"), json!(["a2"]));

    rig.import(&[rig.write(
        "dailysleep.csv",
        "id;day;score\nx;2016-01-01;1\ny;2024-04-01;1\n",
    )]);
    assert_eq!(
        values(&rig, "get_daily_sleep", "score"),
        json!([80, 70, 70, 80])
    );
}

#[test]
fn a_day_that_had_not_ended_gives_way_even_to_a_flawed_one() {
    let rig = Rig::signed_out();
    rig.import_files(&[rig.write("old/dailyactivity.csv", activity([(1, 800, 6)]))]);
    rig.import(&[rig.write(
        "new/dailyactivity.csv",
        "day;steps;score\n2024-03-01;9000;bad\n2024-03-02;9000;bad\n",
    )]);
    assert_eq!(
        values(&rig, "get_daily_activity", "steps"),
        json!([9000, 9000])
    );
}

#[test]
fn the_morning_of_a_day_never_replaces_its_evening() {
    let rig = Rig::signed_out();
    rig.import_files(&[rig.zip(
        "evening.zip",
        &[
            ("dailyactivity.csv", activity([(1, 9000, 24)])),
            ("workout.csv", workouts("a", &[1])),
        ],
    )]);
    let morning = [
        ("dailyactivity.csv", activity([(1, 500, 5)])),
        ("workout.csv", workouts("a", &[]) + "b;x;2024-02-01;;\n"),
    ];
    rig.import_files(&[rig.zip("morning.zip", &morning)]);
    assert_eq!(
        [
            values(&rig, "get_daily_activity", "steps"),
            values(&rig, "get_workouts", "id")
        ],
        [json!([9000]), json!(["a1"])]
    );
}

#[test]
fn an_old_file_in_a_folder_of_new_ones_speaks_only_until_it_was_saved() {
    let rig = Rig::signed_out();
    rig.import_files(&[rig.zip(
        "all.zip",
        &[
            ("dailysleep.csv", scores("a", 1..=9, 70)),
            ("workout.csv", workouts("a", &[2, 8])),
        ],
    )]);
    rig.write("mixed/dailysleep.csv", scores("a", 1..=12, 70));
    rig.set_saved(
        rig.write("mixed/workout.csv", workouts("b", &[2])),
        "2024-03-03T12:00:00Z",
    );
    rig.import_files(&["mixed"]);
    let alone = Rig::signed_out();
    alone.import_files(&[rig.home().join("mixed").to_str().unwrap()]);
    let cut_off = alone.call("get_workouts", super::march());
    assert_eq!(values(&rig, "get_workouts", "id"), json!(["a2", "a8"]));

    // A zip that has no dates unpacks into 1980.
    rig.set_saved(
        rig.write("mixed/workout.csv", workouts("a", &[2, 8])),
        "1980-01-01T00:00:00Z",
    );
    rig.import_files(&["mixed"]);
    let march = rig.call("get_workouts", super::march());
    assert_only_first_says(&notes(&cut_off), &notes(&march), "unknown");
}

#[test]
fn heart_rate_in_any_order_is_replaced_without_doubles_and_without_losing_the_edge_of_a_day() {
    let rig = Rig::signed_out();
    let file = |bpm: u8, times: &[&str]| {
        format!(
            "timestamp;bpm\n{}",
            times
                .iter()
                .map(|time| format!("2024-03-{time}:00:00Z;{bpm}\n"))
                .collect::<String>()
        )
    };
    rig.import_files(&[rig.write(
        "a/heartrate.csv",
        file(
            50,
            &[
                "03T23", "01T03", "02T23", "01T12", "02T01", "03T05", "01T18",
            ],
        ),
    )]);
    rig.import_files(&[rig.write(
        "b/heartrate.csv",
        file(60, &["03T05", "01T20", "02T12", "01T10"]),
    )]);
    let all = json!({"start_datetime": "2024-03-01", "end_datetime": "2024-03-03"});
    assert_eq!(
        column(&rig.call("get_heart_rate", all), "bpm"),
        json!([50, 60, 60, 60, 60, 50])
    );
}
