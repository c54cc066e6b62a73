//! A history is one person's.

use oura_testing::{Rig, assert_says};
use serde_json::json;

use super::{activity, scores, values, workouts};
use crate::rig::Executable;

/// A `sleepmodel.csv` with, for each day, the minutes after 22:00 at which the night began, its
/// lowest pulse and its HRV.
fn nights(
    prefix: &str,
    days: std::ops::RangeInclusive<u8>,
    night: impl Fn(u8) -> (u8, u8, u8),
) -> String {
    let row = |day: u8| {
        let (minute, pulse, hrv) = night(day);
        let times = format!(
            "2024-03-{:02}T22:{minute:02}:00+01:00;2024-03-{day:02}T07:00:00+01:00",
            day - 1
        );
        format!("{prefix}{day};2024-03-{day:02};long_sleep;{times};27000;{pulse};{hrv}\n")
    };
    let header =
        "id;day;type;bedtime_start;bedtime_end;total_sleep_duration;lowest_heart_rate;average_hrv";
    format!("{header}\n{}", String::from_iter(days.map(row)))
}

fn with_the_owners_nights() -> Rig {
    let rig = Rig::signed_out();
    rig.import_files(&[rig.write("owner/sleepmodel.csv", nights("a", 2..=6, |_| (10, 50, 40)))]);
    rig
}

#[test]
fn another_persons_export_changes_nothing_until_replace_is_given() {
    // A partner may share the bedtime, or happen to have the pulse.
    for night in [(50, 62, 90), (10, 62, 90), (50, 50, 90)] {
        let rig = with_the_owners_nights();
        rig.write("partner/sleepmodel.csv", nights("b", 4..=8, |_| night));
        rig.write("partner/dailysleep.csv", scores("b", 4..=8, 70));
        assert_says(
            &rig.refuse_import(&["partner"]),
            &["OURA_MCP_SESSION_DIR", "--replace"],
        );
        for together in [
            &["owner", "partner"][..],
            &["--replace", "partner", "owner"],
        ] {
            rig.refuse_import(together);
        }
        rig.import(&["--replace", "partner"]);
        assert_eq!(
            values(&rig, "get_sleep_periods", "id"),
            json!(["b4", "b5", "b6", "b7", "b8"])
        );
    }
}

#[test]
fn an_export_that_oura_has_reprocessed_goes_in() {
    let rig = with_the_owners_nights();
    let reprocessed = |day| {
        if day == 3 {
            (45, 55, 44)
        } else {
            (10 + day, 50 + day % 2, 44)
        }
    };
    rig.import_files(&[rig.write("later/sleepmodel.csv", nights("new", 2..=7, reprocessed))]);
    assert_eq!(
        values(&rig, "get_sleep_periods", "average_hrv"),
        json!([44, 44, 44, 44, 44, 44])
    );
}

#[test]
fn without_nights_the_days_tell_whose_it_is() {
    let steps =
        |of_day: fn(u32) -> u32| activity((1..=12).map(|day| (day, of_day(day.into()), 24)));
    let rig = Rig::signed_out();
    rig.import_files(&[rig.write("owner/dailyactivity.csv", steps(|day| 4000 + 700 * day))]);
    rig.refuse_import(&[rig.write("partner/dailyactivity.csv", steps(|day| 15_000 - 900 * day))]);
    rig.refuse_import(&[rig.write("partner/dailyactivity.csv", steps(|day| 24_000 + 700 * day))]);
    rig.import_files(&[rig.write(
        "reprocessed/dailyactivity.csv",
        steps(|day| 4800 + 710 * day),
    )]);
    assert_eq!(values(&rig, "get_daily_activity", "steps")[0], 5510);
}

#[test]
fn a_lone_file_of_workouts_is_told_by_their_times() {
    let days = [1, 2, 4, 5, 7, 9];
    let rig = Rig::signed_out();
    rig.import_files(&[rig.write("owner/workout.csv", workouts("a", &days))]);
    rig.refuse_import(&[rig.write(
        "partner/workout.csv",
        workouts("b", &days).replace("T17", "T06"),
    )]);
    rig.import_files(&[rig.write(
        "reprocessed/workout.csv",
        workouts("c", &days).replace("17:00", "17:02"),
    )]);
    assert_eq!(
        values(&rig, "get_workouts", "id"),
        json!(days.map(|day| format!("c{day}")))
    );
}

#[test]
fn replace_takes_an_older_export_too_but_nothing_that_is_empty_or_broken() {
    let rig = with_the_owners_nights();
    for (name, content) in [
        ("dailysleep.csv", "id;day;score\n"),
        ("export.zip", "PK\x03\x04"),
    ] {
        rig.refuse_import(&["--replace", rig.write(name, content)]);
    }
    rig.import(&[
        "--replace",
        rig.write(
            "older/sleepmodel.csv",
            nights("old", 2..=3, |_| (10, 50, 41)),
        ),
    ]);
    assert_eq!(
        values(&rig, "get_sleep_periods", "id"),
        json!(["old2", "old3"])
    );
}
