//! The Trends CSV, in its spellings of several years.

use oura_testing::{Rig, assert_says, notes};
use serde_json::{Value, json};

use super::{march, scores, values};
use crate::rig::Executable;

const TIMES: &str = "Inactive Time,Rest Time,Low Activity Time,Medium Activity Time,High Activity Time,Non-wear Time";

fn rows(rig: &Rig, metrics: &str, last: &str) -> Value {
    rig.call(
        "get_metrics",
        json!({"metrics": metrics, "start_date": "2024-03-01", "end_date": last}),
    )["rows"]
        .take()
}

#[test]
fn the_headers_of_2020_and_their_slips_are_read_and_a_rating_is_never_a_pulse() {
    let rig = Rig::signed_out();
    let file = "date,Sleep Score,Sleep Tranquility Score,Sleep Timin Score,Sleep Timing,Sleep Timing,Total Sleep Time,\
        Total Bedtime ,Bedtime Start,Bedtime End,Temperature Deviation,Daily Movement,Resting Heart Rate Score,\
        Lowest Resting Heart Rate\n\
        2024-03-01,77,61,93,93,14000,25200,27000,2024-02-29T23:30:00+01:00,2024-03-01T07:00:00+01:00,0.3,6100,100,48.0\n\
        2024-03-02,None,,,,,3000,3600,2024-03-02T03:00:00+01:00,2024-03-02T04:00:00+01:00,,,,55\n\
        2024-03-03,,,,,,,,,,,,,\n";
    assert_eq!(
        super::remarks(&rig.import_files(&[rig.write("my sleep.csv", file)])),
        [""; 0]
    );
    let expected = json!([
        ["2024-03-01", 77, 48, 420, -0.5, 0.3],
        ["2024-03-02", null, null, null, null, null]
    ]);
    assert_eq!(
        rows(
            &rig,
            "sleep_score,rhr,total_sleep,bedtime,temp",
            "2024-03-02"
        ),
        expected
    );
    assert_eq!(
        values(&rig, "get_daily_sleep", "contributors"),
        json!([{"restfulness": 61, "timing": 93}])
    );
    assert_eq!(
        values(&rig, "get_daily_activity", "equivalent_walking_distance"),
        json!([6100])
    );
    assert_says(
        &notes(&rig.call("get_sleep_periods", march())),
        &["Trends file", "no naps"],
    );
}

#[test]
fn activity_times_are_minutes_or_seconds_by_what_a_day_adds_up_to() {
    for (lines, expected) in [
        (
            [
                "600,500,280,40,10,10",
                "540,560,280,40,10,10",
                "100,60,5,0,0,0",
            ],
            json!([36000, 32400, 6000]),
        ),
        (
            [
                "36000,30000,16800,2400,600,600",
                "32400,33600,16800,2400,600,600",
                "600,840,0,0,0,0",
            ],
            json!([36000, 32400, 600]),
        ),
        (
            [
                "600,500,280,40,10,10",
                "540,560,280,40,10,10",
                "36000,30000,16800,2400,600,600",
            ],
            json!([36000, 32400, 36000]),
        ),
        (
            [
                "600,500,280,40,10,10",
                "900,560,280,40,10,10",
                "540,560,280,40,10,10",
            ],
            json!([36000, 54000, 32400]),
        ),
        (
            ["600,,,,,", "540,,,,,", "100,60,5,0,0,0"],
            json!([null, null, null]),
        ),
    ] {
        let rig = Rig::signed_out();
        let body: String = lines
            .iter()
            .zip(1..)
            .map(|(line, day)| format!("2024-03-0{day},9,{line}\n"))
            .collect();
        let report = rig.import(&[rig.write("trends.csv", format!("date,Steps,{TIMES}\n{body}"))]);
        assert_eq!(
            values(&rig, "get_daily_activity", "sedentary_time"),
            expected
        );
        assert_eq!(report.contains("minutes or seconds"), expected[0].is_null());
    }
}

#[test]
fn a_week_of_inactive_times_that_are_all_short_is_in_minutes() {
    let rig = Rig::signed_out();
    let days: String = (1..=7).map(|day| format!("2024-03-0{day},600\n")).collect();
    rig.import_files(&[rig.write(
        "sleep_disorder_trends.csv",
        format!("date,Inactive Time\n{days}"),
    )]);
    assert_eq!(
        rows(&rig, "sedentary", "2024-03-01"),
        json!([["2024-03-01", 600]])
    );
}

#[test]
fn a_nap_stays_a_nap_when_another_file_adds_to_it() {
    for is_first in [true, false] {
        let rig = Rig::signed_out();
        let mut files = [
            "date,Total Sleep Duration\n2024-03-01,3000\n",
            "date,Average HRV\n2024-03-01,20\n",
        ];
        files.rotate_left(usize::from(is_first));
        files
            .iter()
            .for_each(|file| drop(rig.import(&[rig.write("trends.csv", file)])));
        assert_eq!(values(&rig, "get_sleep_periods", "type"), json!(["sleep"]));
    }
}

#[test]
fn a_damaged_or_unfinished_day_does_not_replace_a_sound_one_from_a_trends_file() {
    let rig = Rig::signed_out();
    rig.import_files(&[rig.write(
        "trends.csv",
        "date,Sleep Score,Steps\n2024-03-01,50,8000\n2024-03-02,50,8000\n",
    )]);
    rig.write(
        "export/dailysleep.csv",
        "day;score;contributors;timestamp\n2024-03-01;8x4;{};\n2024-03-02;84;{};bad\n",
    );
    rig.write(
        "export/dailyactivity.csv",
        super::activity([(1, 9000, 24), (2, 500, 5)]),
    );
    rig.import_files(&["export"]);
    assert_eq!(
        rows(&rig, "sleep_score,steps", "2024-03-02"),
        json!([["2024-03-01", 50, 9000], ["2024-03-02", 84, 8000]])
    );
}

#[test]
fn replies_name_only_the_days_that_are_from_it_and_blame_it_for_what_it_lacks() {
    let rig = Rig::signed_out();
    let night =
        |day| format!("2024-03-{day:02},2024-03-{day:02}T00:00:00Z,2024-03-{day:02}T07:00:00Z\n");
    rig.import_files(&[rig.write(
        "trends.csv",
        format!(
            "date,Bedtime Start,Bedtime End\n{}",
            (1..=20).map(night).collect::<String>()
        ),
    )]);
    rig.import(&[rig.write(
        "sleepmodel.csv",
        "day;type\n2024-03-08;long_sleep\n2024-03-09;long_sleep\n",
    )]);
    let reply = rig.call("analyze_sleep_pattern", march());
    assert_says(
        &notes(&reply),
        &["1 to 7 March 2024 and 10 to 20 March 2024 is from a Trends file"],
    );
}

#[test]
fn files_with_different_columns_add_up_and_a_night_needs_no_bedtimes() {
    let rig = Rig::signed_out();
    rig.import_files(&[rig.write(
        "trends.csv",
        "date,Average HRV,Lowest Resting Heart Rate\n2024-03-01,40,50\n",
    )]);
    rig.import_files(&[rig.write(
        "trends 2.csv",
        "date,Average HRV,Total Sleep Duration,Steps\n2024-03-01,41,24000,7000\n",
    )]);
    assert_eq!(
        rows(&rig, "hrv,rhr,total_sleep,steps", "2024-03-01"),
        json!([["2024-03-01", 41, 50, 400, 7000]])
    );
}

#[test]
fn a_trends_file_fills_gaps_and_never_overwrites_richer_data_in_either_order() {
    for is_first in [true, false] {
        let rig = Rig::signed_out();
        let trends = rig.write(
            "trends.csv",
            "date,Sleep Score\n2024-03-01,50\n2024-03-02,50\n2024-03-03,50\n2024-03-09,50\n",
        );
        let mut files = [trends, rig.write("dailysleep.csv", scores("a", [2, 4], 90))];
        files.rotate_left(usize::from(!is_first));
        let reports = files.map(|file| rig.import(&[file]));
        assert_eq!(
            values(&rig, "get_daily_sleep", "score"),
            json!([50, 90, 50, 90, 50])
        );
        assert_eq!(
            reports[1].contains("daily_sleep: 1 day not replaced"),
            !is_first
        );
    }
}
