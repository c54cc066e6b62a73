//! The schedule: every night and nap, with the usual times of `analyze_sleep_pattern`.

use oura_analysis::metric::BEDTIME;
use oura_analysis::{FreeDays, InBed, Schedule, Times, WEEKEND, around_trips, trips};
use oura_chart::{Body, SleepColumn, SleepSchedule};
use oura_core::Days;
use oura_core::phrases::{counted, some_of};
use oura_source::compute::Job;

use super::{ChartQuestion, Figure, words};
use crate::ToolError;
use crate::insights::answer::Answer;
use crate::insights::load::{Loaded, Plan};
use crate::insights::pattern;
use crate::request::ArgumentError;
use crate::text::wording::{self, clock, duration, sentence};

pub const METHOD: &str = "Each bar runs from going to bed to getting up, on the clock where the wearer was, and is dated \
    by the morning. A nap that ends after 18:00 goes with the next day.";

pub(super) struct ScheduleChart {
    range: Days,
}

impl ChartQuestion for ScheduleChart {
    fn read(answer: &mut Answer) -> Result<Self, ArgumentError> {
        Ok(Self {
            range: answer.range(28)?,
        })
    }

    fn plan(&self) -> Plan {
        Plan::default().need(Schedule::NEEDS, around_trips(self.range))
    }

    fn figure(self, answer: &mut Answer, loaded: &Loaded, _: &Job) -> Result<Figure, ToolError> {
        let Self { range } = self;
        loaded.require(Schedule::NEEDS)?;
        let range = super::drawn_days(answer, loaded, &[&BEDTIME], range);
        let away = pattern::away(answer, loaded, range, "their bars are drawn");
        let schedule = Schedule::new(&loaded.records, range, &FreeDays::default(), &away);

        let title = "Time in bed".to_owned();
        let Some(body) = body(loaded, &schedule, range) else {
            let blank = Body::Blank("No bedtimes for these days");
            return Ok(Figure::blank(
                title,
                blank,
                "There is no sleep with known times to draw.".to_owned(),
            ));
        };
        let trips = trips(&loaded.records, range, &answer.call.clock.zone);
        let travel = (!away.is_empty()).then(|| {
            format!(
                "Those times leave out {} of travel ({}).",
                counted(away.len(), "night"),
                some_of(trips.into_iter().map(wording::span), 2)
            )
        });
        let finding = words(
            schedule
                .usual
                .map(|usual| sentence(&pattern::usual_times(usual)))
                .into_iter()
                .chain(travel),
        );
        let kinds = [
            ("Before workdays", schedule.workdays),
            ("Before free days (Saturday and Sunday)", schedule.free_days),
        ];
        let kinds = kinds
            .into_iter()
            .filter(|_| range.count() > 1)
            .filter_map(|(name, times)| {
                let Times {
                    nights,
                    bedtime,
                    waking,
                    ..
                } = times.filter(|times| !times.is_scattered())?;
                Some(format!(
                    "{name}: {} to {}, over {}.",
                    clock(bedtime),
                    clock(waking),
                    counted(nights, "night")
                ))
            });
        let others: Vec<&InBed> = body
            .columns
            .iter()
            .flat_map(|day| &day.sleeps)
            .filter(|sleep| !sleep.is_main)
            .collect();
        let asleep: Option<f64> = others.iter().map(|sleep| sleep.minutes_asleep).sum();
        let asleep = asleep
            .map(|minutes| format!(", with {} asleep in all", duration(minutes)))
            .unwrap_or_default();
        let others = match others.len() {
            0 if answer.call.source.has_trends_sleep(range) => "Naps are not known.".to_owned(),
            0 => "No nap was recorded.".to_owned(),
            count => format!("Naps and other short or second sleeps: {count}{asleep}."),
        };
        let jetlag = pattern::jetlag(&schedule).map(|jetlag| sentence(&jetlag));
        let figures = vec![
            words([finding.clone()].into_iter().chain(kinds).chain(jetlag)),
            others,
        ];
        Ok(Figure {
            title,
            finding,
            body: Body::Schedule(body),
            method: METHOD.to_owned(),
            footnote: String::new(),
            figures,
            names: Vec::new(),
        })
    }
}

/// Nothing, without any sleep to draw.
pub fn body(loaded: &Loaded, schedule: &Schedule, range: Days) -> Option<SleepSchedule> {
    let column = |day| SleepColumn {
        sleeps: InBed::all(&loaded.records, day),
        is_weekend: WEEKEND.contains(&day.weekday()),
    };
    let columns: Vec<SleepColumn> = range.iter().map(column).collect();
    let line = |sleep: &InBed| {
        let asleep = sleep
            .minutes_asleep
            .map(|minutes| format!(", {} asleep", duration(minutes)))
            .unwrap_or_default();
        let name = if sleep.is_main {
            "Night"
        } else {
            "Other sleep"
        };
        format!(
            "{name}: {} to {}{asleep}",
            clock(sleep.bedtime),
            clock(sleep.waking)
        )
    };
    let readout = |(day, SleepColumn { sleeps, .. }): (_, &SleepColumn)| {
        let lack = if loaded.records.has_night(day) {
            "A night without known times"
        } else {
            "No night"
        };
        let none = (!sleeps.iter().any(|sleep| sleep.is_main)).then(|| lack.to_owned());
        [wording::day(day)]
            .into_iter()
            .chain(none)
            .chain(sleeps.iter().map(line))
            .collect::<Vec<_>>()
            .join("\n")
    };
    let usual = schedule
        .usual
        .filter(|usual| usual.nights > 1 && !usual.is_scattered());
    let (usual, readouts) = (
        usual.map(|usual| [usual.bedtime, usual.waking]),
        range.iter().zip(&columns).map(readout).collect(),
    );
    columns
        .iter()
        .any(|column| !column.sleeps.is_empty())
        .then_some(SleepSchedule {
            range,
            columns,
            usual,
            readouts,
        })
}
