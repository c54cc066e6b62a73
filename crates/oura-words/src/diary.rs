//! The sleep diary's headings, cells and means.

use oura_analysis::Metric;
use oura_analysis::metric::{
    AWAKE, AWAKE_AFTER_ONSET, BEDTIME, SLEEP_EFFICIENCY, SLEEP_LATENCY, TOTAL_SLEEP, WAKE_TIME,
    WAKINGS,
};
use oura_study::{DiaryNight, DiaryStudy, Lack};

use crate::calendar::Calendar;
use crate::charts::ChartWords;
use crate::lacks::nothing_told;
use crate::measures::{clock, decimal, duration, hours_and_minutes, level_of_a_day};
use crate::prose::{clauses, joined, so_many};
use crate::spoken;
use crate::told::Told;

pub const TITLE: &str = "Sleep diary";
const UNKNOWN: &str = "–";

pub fn told(study: &DiaryStudy, calendar: Calendar) -> Told {
    let Some(sleep) = study.mean(&TOTAL_SLEEP) else {
        let when = calendar.during(study.nights.days);
        return nothing_told(&[(&TOTAL_SLEEP, Lack::NoneRecorded)], &when)
            .with_caveats(&study.caveats);
    };
    let efficiency = study
        .mean(&SLEEP_EFFICIENCY)
        .map(|mean| format!(", or {mean:.0}% of the time in bed"));
    let latency = study
        .mean(&SLEEP_LATENCY)
        .map(|mean| format!("falling asleep took {}", duration(mean)));
    let wakings = study.mean(&WAKINGS).zip(study.mean(&AWAKE_AFTER_ONSET));
    let wakings = wakings.map(|(count, minutes)| {
        format!(
            "time awake in the night came to {}, in {count:.1} wakings",
            duration(minutes)
        )
    });
    let details = clauses(latency.into_iter().chain(wakings).collect());
    Told::new([format!(
        "over {}, sleep averaged {}{}",
        so_many(study.nights.present, "night"),
        duration(sleep),
        efficiency.unwrap_or_default()
    )])
    .may_say(Some(details).filter(|details| !details.is_empty()))
    .with_caveats(&study.caveats)
}

pub fn key(study: &DiaryStudy) -> &'static str {
    match study.mean(&WAKINGS) {
        Some(_) => {
            "A night is dated by its morning. Time awake lies between first falling asleep and last waking. A ring counts brief stirrings, and can take lying still for sleep."
        }
        None => {
            "A night is dated by its morning. The data has no stages, so wakings are unknown, and time awake is all of it in bed."
        }
    }
}

pub fn of_chart(study: &DiaryStudy, calendar: Calendar) -> ChartWords {
    let headings = Vec::from_iter(
        study
            .columns
            .iter()
            .map(|(metric, _)| joined(heading(metric)).to_lowercase()),
    );
    let rows = study.rows.iter().map(|night| {
        joined([
            format!("{}: {}.", night.day, cells(study, night).join(", ")),
            entries(night),
        ])
    });
    ChartWords {
        title: TITLE.to_owned(),
        told: told(study, calendar),
        key: key(study).to_owned(),
        details: [format!("Each night: {}.", headings.join(", "))]
            .into_iter()
            .chain(rows)
            .collect(),
    }
}

/// On two lines.
pub fn heading(metric: &Metric) -> [&'static str; 2] {
    let headings = [
        (&BEDTIME, ["To", "bed"]),
        (&WAKE_TIME, ["Got", "up"]),
        (&SLEEP_LATENCY, ["Min to", "sleep"]),
        (&WAKINGS, ["Times", "woken"]),
        (&AWAKE_AFTER_ONSET, ["Min", "awake"]),
        (&AWAKE, ["Min", "awake"]),
        (&TOTAL_SLEEP, ["Time", "asleep"]),
    ];
    headings
        .into_iter()
        .find(|(own, _)| *own == metric)
        .map_or(["", "Efficiency"], |(_, heading)| heading)
}

fn cell(metric: &Metric, value: Option<f64>) -> String {
    match value {
        None => UNKNOWN.to_owned(),
        Some(hours) if metric.is_clock() => clock(hours),
        Some(minutes) if *metric == TOTAL_SLEEP => hours_and_minutes(minutes),
        Some(percent) if *metric == SLEEP_EFFICIENCY => format!("{}%", decimal(percent, 0)),
        Some(count) => decimal(count, i32::from(*metric == WAKINGS)),
    }
}

pub fn cells(study: &DiaryStudy, night: &DiaryNight) -> Vec<String> {
    study
        .columns
        .iter()
        .zip(&night.values)
        .map(|((metric, _), value)| cell(metric, *value))
        .collect()
}

pub fn means(study: &DiaryStudy) -> Vec<String> {
    study
        .columns
        .iter()
        .map(|(metric, _)| cell(metric, study.mean(metric)))
        .collect()
}

/// `Day before: "wine" 2 glasses. That day: "mood" 3. Also slept 14:10 to 14:50.`
pub fn entries(night: &DiaryNight) -> String {
    let list = |opening: &str, each: Vec<String>| {
        (!each.is_empty()).then(|| format!("{opening} {}.", each.join(", ")))
    };
    let named = |entries: &[(&Metric, f64)]| {
        Vec::from_iter(entries.iter().map(|(metric, value)| {
            format!(
                "{} {}",
                spoken::name(metric),
                level_of_a_day(metric, *value)
            )
        }))
    };
    let sleeps = night.other_sleeps.iter().map(|sleep| {
        let day = if sleep.bedtime < 0.0 {
            " the evening before"
        } else {
            ""
        };
        format!("{} to {}{day}", clock(sleep.bedtime), clock(sleep.waking))
    });
    let clocks = night.minutes_off_the_clock.map(|minutes| {
        let way = if minutes > 0.0 { "back" } else { "forward" };
        format!("The clocks went {way} {}.", duration(minutes.abs()))
    });
    let all = [
        clocks,
        list("Day before:", named(&night.day_before)),
        list("That day:", named(&night.that_day)),
        list("Also slept", sleeps.collect()),
    ];
    joined(all.into_iter().flatten())
}
