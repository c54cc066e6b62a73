//! `import`, `forget` and the export source. Every file here is invented, and most dates are in
//! March 2024.

mod cycle;
mod damage;
mod downloads;
mod equivalence;
mod formats;
#[cfg(unix)]
mod interruptions;
mod merging;
mod partial;
mod people;
mod recognition;
mod refusals;
mod setting;
mod source;
mod spellings;
mod storage;
mod together;
mod trends;

use oura_testing::documents::dates;
use oura_testing::{Rig, column};
use serde_json::Value;

fn march() -> Value {
    dates("2024-03-01", "2024-03-31")
}

/// One field of all that a tool lists in March.
fn values(rig: &Rig, tool: &str, field: &str) -> Value {
    column(&rig.call(tool, march()), field)
}

/// A `dailysleep.csv` with that score on each of those days, and ids that begin with `prefix`.
fn scores(prefix: &str, days: impl IntoIterator<Item = u8>, score: u8) -> String {
    let rows = days
        .into_iter()
        .map(|day| format!("{prefix}{day};2024-03-{day:02};{score}\n"));
    format!("id;day;score\n{}", rows.collect::<String>())
}

/// A `dailyactivity.csv` with the steps of each day, and how many of its hours had passed.
fn activity(days: impl IntoIterator<Item = (u8, u32, u32)>) -> String {
    let header = "id;day;steps;sedentary_time;resting_time;low_activity_time;medium_activity_time;high_activity_time;\
        non_wear_time\n";
    let row = |(day, steps, hours)| {
        format!(
            "a{day};2024-03-{day:02};{steps};{};3600;0;0;0;0\n",
            (hours - 1) * 3600
        )
    };
    [header.to_owned()]
        .into_iter()
        .chain(days.into_iter().map(row))
        .collect()
}

/// A `workout.csv` with half an hour on each of those days.
fn workouts(prefix: &str, days: &[u8]) -> String {
    let row = |day: &u8| {
        let date = format!("2024-03-{day:02}");
        format!("{prefix}{day};walking;{date};{date}T17:00:00+00:00;{date}T17:30:00+00:00\n")
    };
    format!(
        "id;activity;day;start_datetime;end_datetime\n{}",
        days.iter().map(row).collect::<String>()
    )
}

/// All that an import had to say about rows and columns, and the files that it skipped.
fn remarks(report: &oura_history::Report) -> Vec<String> {
    let of_rows = report
        .remarks
        .iter()
        .flat_map(|(_, remarks)| remarks.lines());
    of_rows
        .chain(report.skipped.iter().map(ToString::to_string))
        .collect()
}
