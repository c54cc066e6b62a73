//! A sleep diary: each night's times, wakings, latency and efficiency, and the owner's own entries.

use jiff::civil::Date;
use oura_analysis::metric::{
    AWAKE, AWAKE_AFTER_ONSET, BEDTIME, SLEEP_EFFICIENCY, SLEEP_LATENCY, TOTAL_SLEEP, WAKE_TIME,
    WAKINGS,
};
use oura_analysis::{InBed, Metric, Night, Stage, Timing};
use oura_core::{Days, shift};
use oura_source::compute::Job;

use crate::Question;
use crate::caveat::Caveat;
use crate::circumstances::travel;
use crate::coverage::{Nights, coverage, journal_caveats};
use crate::error::StudyError;
use crate::loaded::{Lack, Loaded};
use crate::overview::Overview;
use crate::plan::Plan;

static COLUMNS: [&Metric; 7] = [
    &BEDTIME,
    &WAKE_TIME,
    &SLEEP_LATENCY,
    &WAKINGS,
    &AWAKE_AFTER_ONSET,
    &TOTAL_SLEEP,
    &SLEEP_EFFICIENCY,
];

pub struct DiaryQuestion {
    pub range: Days,
    /// The metrics to put beside each night, which are mostly the journal's.
    pub entries: Vec<&'static Metric>,
}

pub struct DiaryStudy {
    pub nights: Nights,
    /// Where no night has its stages, all the time awake stands in for the wakings.
    pub columns: Vec<(&'static Metric, Result<Overview, Lack>)>,
    pub rows: Vec<DiaryNight>,
    pub caveats: Vec<Caveat>,
}

pub struct DiaryNight {
    /// The morning.
    pub day: Date,
    /// One for each column.
    pub values: Vec<Option<f64>>,
    pub in_bed: Option<InBed>,
    /// In hours, as `in_bed` is. Nothing, if its stages are not known.
    pub asleep: Option<Vec<[f64; 2]>>,
    /// How much longer the time in bed was than its two clock times show.
    pub minutes_off_the_clock: Option<f64>,
    pub other_sleeps: Vec<InBed>,
    /// The habits of the day that led up to it.
    pub day_before: Vec<(&'static Metric, f64)>,
    pub that_day: Vec<(&'static Metric, f64)>,
}

impl DiaryQuestion {
    pub const USUAL_DAYS: i64 = 14;

    fn row(&self, loaded: &Loaded, columns: &[&Metric], day: Date) -> DiaryNight {
        let value = |metric: &Metric, day| loaded.series(metric, self.range.widened(1, 0)).get(day);
        let entries = |is_before: bool| {
            let those = self.entries.iter().filter(|metric| {
                is_before
                    == (metric.timing == Timing::Day
                        && !metric.is_outcome
                        && (metric.is_habit || !metric.is_supplied()))
            });
            those
                .filter_map(|metric| {
                    Some((*metric, value(metric, shift(day, -i64::from(is_before)))?))
                })
                .collect()
        };
        let (main, other_sleeps): (Vec<InBed>, _) = InBed::all(&loaded.records, day)
            .into_iter()
            .partition(|sleep| sleep.is_main);
        let in_bed = main.first().copied();
        let night = in_bed.zip(Night::new(&loaded.records, day));
        let off_the_clock = night.as_ref().map(|(in_bed, night)| {
            (night.seconds() / 60.0 - 60.0 * (in_bed.waking - in_bed.bedtime)).round()
        });
        DiaryNight {
            day,
            values: columns.iter().map(|metric| value(metric, day)).collect(),
            in_bed,
            asleep: night.and_then(|(in_bed, night)| asleep(in_bed, &night)),
            minutes_off_the_clock: off_the_clock.filter(|minutes| minutes.abs() >= 15.0),
            other_sleeps,
            day_before: entries(true),
            that_day: entries(false),
        }
    }
}

impl Question for DiaryQuestion {
    type Study = DiaryStudy;

    fn add_to(&self, plan: Plan) -> Plan {
        let days = self.range.widened(1, 0);
        plan.metrics(&COLUMNS, days)
            .metrics(&[&AWAKE], days)
            .metrics(&self.entries, days)
            .need(Night::NEEDS, self.range)
            .travel(self.range)
    }

    fn study(&self, loaded: &Loaded, _: &Job) -> Result<DiaryStudy, StudyError> {
        loaded.require(Night::NEEDS)?;
        let (nights, mut caveats) = coverage(loaded, &[&TOTAL_SLEEP], self.range);
        caveats.extend(journal_caveats(&loaded.journal, &self.entries));
        caveats.extend(travel(loaded, &[self.range]));
        let mut columns = Vec::from(COLUMNS);
        if loaded.values(&WAKINGS, nights.days).is_empty() {
            columns.splice(3..5, [&AWAKE]);
        }
        Ok(DiaryStudy {
            nights,
            rows: nights
                .days
                .iter()
                .map(|day| self.row(loaded, &columns, day))
                .collect(),
            columns: columns
                .into_iter()
                .map(|metric| (metric, Overview::new(loaded, metric, nights.days)))
                .collect(),
            caveats,
        })
    }
}

impl DiaryStudy {
    pub fn mean(&self, metric: &Metric) -> Option<f64> {
        let (_, overview) = self.columns.iter().find(|(own, _)| *own == metric)?;
        overview.ok().map(|overview| overview.mean)
    }
}

fn asleep(in_bed: InBed, night: &Night) -> Option<Vec<[f64; 2]>> {
    let hours = |seconds: f64| {
        in_bed.bedtime + (in_bed.waking - in_bed.bedtime) * seconds / night.seconds()
    };
    let stages = Vec::from_iter(
        night
            .stages
            .iter()
            .filter(|stretch| stretch.value != Stage::Awake),
    );
    let runs = stages.chunk_by(|a, b| a.to == b.from);
    (!night.stages.is_empty()).then(|| {
        runs.map(|run| [run[0].from, run[run.len() - 1].to].map(hours))
            .collect()
    })
}
