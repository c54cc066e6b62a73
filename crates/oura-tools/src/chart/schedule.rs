//! The schedule: every night and nap, with the usual times of `analyze_sleep_pattern`.

use jiff::civil::Date;
use oura_analysis::{FreeDays, InBed, WEEKEND};
use oura_chart::{Body, SleepColumn, SleepSchedule};
use oura_study::{Loaded, ScheduleQuestion, ScheduleStudy};
use oura_words::measures::{clock, duration, short_date};
use oura_words::{Calendar, charts};

use super::Figure;
use crate::insights::request::Request;
use crate::request::ArgumentError;

pub(super) fn read(request: &mut Request) -> Result<ScheduleQuestion, ArgumentError> {
    Ok(ScheduleQuestion {
        range: request.range(28)?,
        free: FreeDays::default(),
    })
}

pub(super) fn figure(study: &ScheduleStudy, loaded: &Loaded, calendar: Calendar) -> Figure {
    Figure {
        words: charts::of_schedule(study, calendar),
        body: bars(study, loaded).map_or(Body::Blank("No bedtimes for these days"), Body::Schedule),
        days: study.nights.days,
        names: Vec::new(),
    }
}

/// Nothing, without any sleep to draw.
pub fn bars(study: &ScheduleStudy, loaded: &Loaded) -> Option<SleepSchedule> {
    let range = study.nights.days;
    let columns = range.iter().map(|day| SleepColumn {
        sleeps: InBed::all(&loaded.records, day),
        is_weekend: WEEKEND.contains(&day.weekday()),
    });
    let columns = Vec::from_iter(columns);
    columns.iter().find(|column| !column.sleeps.is_empty())?;
    let usual = study
        .schedule
        .usual
        .filter(|usual| usual.nights > 1 && !usual.is_scattered());
    Some(SleepSchedule {
        range,
        usual: usual.map(|usual| [usual.bedtime, usual.waking]),
        readouts: range
            .iter()
            .zip(&columns)
            .map(|(day, column)| day_readout(loaded, day, &column.sleeps))
            .collect(),
        columns,
    })
}

fn day_readout(loaded: &Loaded, day: Date, sleeps: &[InBed]) -> String {
    let mut lines = vec![short_date(day)];
    if !sleeps.iter().any(|sleep| sleep.is_main) {
        lines.push(
            if loaded.records.has_night(day) {
                "A night without known times"
            } else {
                "No night"
            }
            .to_owned(),
        );
    }
    for sleep in sleeps {
        let asleep = sleep
            .minutes_asleep
            .map(|minutes| format!(", {} asleep", duration(minutes)))
            .unwrap_or_default();
        let name = if sleep.is_main {
            "Night"
        } else {
            "Other sleep"
        };
        lines.push(format!(
            "{name}: {} to {}{asleep}",
            clock(sleep.bedtime),
            clock(sleep.waking)
        ));
    }
    lines.join("\n")
}
