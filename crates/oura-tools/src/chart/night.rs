//! The night: one night as it unfolded. Its totals are the metrics', never counted again from the
//! picture.

use jiff::civil::Date;
use jiff::tz::TimeZone;
use oura_analysis::metric::{
    AWAKE, BEDTIME, DEEP_SLEEP, HRV, LIGHT_SLEEP, LOWEST_HR, REM_SLEEP, SLEEP_EFFICIENCY, SLEEP_HR,
    SLEEP_LATENCY, SLEEP_SCORE, TOTAL_SLEEP, WAKE_TIME,
};
use oura_analysis::{Course, InBed, LowPoint, Metric, Night, Profile, Stretch};
use oura_chart::{Body, Hypnogram};
use oura_core::phrases::{counted, listed};
use oura_core::{Days, shift};
use oura_source::compute::Job;

use super::{ChartQuestion, Figure, words};
use crate::ToolError;
use crate::insights::answer::Answer;
use crate::insights::caveats;
use crate::insights::load::{Loaded, Plan};
use crate::insights::nights::USUAL_DAYS;
use crate::request::ArgumentError;
use crate::text::wording::{capital, level, sentence};

/// In the order of `Stage::ALL`.
static STAGES: [&Metric; 4] = [&AWAKE, &REM_SLEEP, &LIGHT_SLEEP, &DEEP_SLEEP];
static READINGS: [&Metric; 6] = [
    &TOTAL_SLEEP,
    &SLEEP_LATENCY,
    &SLEEP_EFFICIENCY,
    &SLEEP_HR,
    &LOWEST_HR,
    &HRV,
];
/// The ring takes a pulse this often.
const READOUT_SECONDS: usize = 300;
/// The mean of fewer nights is no usual course.
const LEAST_USUAL_NIGHTS: usize = 7;

pub(super) struct NightChart {
    day: Date,
}

impl ChartQuestion for NightChart {
    fn read(answer: &mut Answer) -> Result<Self, ArgumentError> {
        Ok(Self {
            day: answer.date()?,
        })
    }

    fn plan(&self) -> Plan {
        let days = Days::ending(self.day, 1);
        let plan = Plan::default().need(Night::NEEDS, days.widened(USUAL_DAYS, 0));
        plan.metrics(&STAGES, days)
            .metrics(&READINGS, days)
            .metrics(&[&SLEEP_SCORE], days)
    }

    fn figure(self, answer: &mut Answer, loaded: &Loaded, _: &Job) -> Result<Figure, ToolError> {
        let Self { day } = self;
        let (days, home) = (Days::ending(day, 1), &answer.call.clock.zone.clone());
        loaded.require(Night::NEEDS)?;
        let title = format!("The night that ended on {}", day.strftime("%A"));
        if !loaded.records.has_night(day) {
            let why = caveats::no_night(answer, loaded, day);
            return Ok(Figure::blank(
                title,
                Body::Blank("No main sleep for this night"),
                sentence(&why),
            ));
        }
        caveats::irregular_days(answer, loaded, &READINGS, days);
        caveats::zone(answer, loaded, days);
        answer.note("Sleep stages are the ring's least certain readings.");

        let value = |metric: &Metric| loaded.reading(metric, day).map(|reading| reading.value);
        let said = |metric: &Metric| value(metric).map(|value| level(metric, value));
        let night = Night::new(&loaded.records, day);
        let in_bed = night
            .as_ref()
            .and(said(&BEDTIME).zip(said(&WAKE_TIME)))
            .map(|(from, to)| format!("in bed from {from} to {to}"));
        let finding = listed(
            in_bed
                .into_iter()
                .chain(said(&TOTAL_SLEEP).map(|time| format!("asleep for {time}"))),
            "and",
        );
        let finding = if finding.is_empty() {
            finding
        } else {
            sentence(&finding)
        };
        let finding = words([
            finding,
            said(&SLEEP_SCORE)
                .map(|score| format!("Sleep score {score}."))
                .unwrap_or_default(),
        ]);
        let zone = night
            .as_ref()
            .map_or_else(|| home.clone(), |night| night.zone(home));
        let method = night
            .as_ref()
            .map(|night| clock(night, &zone))
            .unwrap_or_default();
        let named = |metrics: &[&Metric]| {
            let known = metrics
                .iter()
                .filter_map(|metric| Some(format!("{} {}", metric.label, said(metric)?)));
            Some(listed(known, "and"))
                .filter(|known| !known.is_empty())
                .map(|known| sentence(&known))
                .unwrap_or_default()
        };
        let usual = Profile::of(&Course::all(
            &loaded.records,
            Days::ending(shift(day, -1), USUAL_DAYS),
            home,
        ));
        let usual = (usual.measured_nights >= LEAST_USUAL_NIGHTS).then_some(usual);
        let usual_course = usual
            .as_ref()
            .map(|usual| [usual.pulse, usual.hrv])
            .unwrap_or_default();
        let lowest = night.as_ref().and_then(LowPoint::of);
        let low_point = night.as_ref().zip(lowest).map(|(night, point)| {
            let nearest_minute = night.instant(point.seconds + 30.0);
            let time = zone.to_datetime(nearest_minute).strftime("%H:%M");
            let usually = usual
                .and_then(|usual| usual.low_point)
                .map(|usual| format!(", against a usual {:.0}%", usual.percent));
            format!(
                "The pulse's lowest half hour was around {time}, {:.0}% of the way through{}.",
                point.percent,
                usually.unwrap_or_default()
            )
        });
        let told = [
            finding.clone(),
            named(&STAGES),
            named(&READINGS[1..]),
            low_point.unwrap_or_default(),
        ];
        let figures = vec![words(told), lacks(night.as_ref(), loaded, day)];

        let remark = |parts: &[(&str, &Metric)]| {
            let known = parts
                .iter()
                .filter_map(|(name, metric)| Some(format!("{name} {}", said(metric)?)));
            capital(&known.collect::<Vec<_>>().join("; "))
        };
        let body = Hypnogram {
            totals: STAGES.map(|metric| value(metric).zip(said(metric))),
            remarks: [
                remark(&[("mean", &SLEEP_HR), ("lowest", &LOWEST_HR)]),
                remark(&[("mean", &HRV)]),
            ],
            readouts: night
                .as_ref()
                .map(|night| readouts(night, &zone))
                .unwrap_or_default(),
            night,
            zone,
            usual: usual_course,
            low_point: lowest,
        };
        Ok(Figure {
            title,
            finding,
            body: Body::Night(Box::new(body)),
            method,
            footnote: String::new(),
            figures,
            names: Vec::new(),
        })
    }
}

/// Which clock the axis shows.
fn clock(night: &Night, zone: &TimeZone) -> String {
    let [start, end] =
        [night.start, night.end].map(|at| at.instant.to_zoned_datetime(TimeZone::fixed(at.offset)));
    let (from, to) = (start.strftime("UTC%:z"), end.strftime("UTC%:z"));
    match night.start.offset == night.end.offset {
        true => format!("Times are local, at {from}."),
        false if zone.to_offset(night.end.instant) == night.end.offset => {
            format!("Times are local; the clocks changed in the night from {from} to {to}.")
        }
        false => format!("The axis keeps to the clock at bedtime, {from}; by waking it was {to}."),
    }
}

/// What the picture does not show.
fn lacks(night: Option<&Night>, loaded: &Loaded, day: Date) -> String {
    let Some(night) = night else {
        return "Its times are missing or implausible, so nothing is drawn over time.".to_owned();
    };
    let counts = [night.stages.len(), night.pulse.len(), night.hrv.len()];
    let missing = ["stages", "pulse", "HRV"]
        .into_iter()
        .zip(counts)
        .filter(|(_, count)| *count == 0);
    let missing =
        Some(listed(missing.map(|(name, _)| name), "or")).filter(|names| !names.is_empty());
    let others = InBed::all(&loaded.records, day)
        .iter()
        .filter(|sleep| !sleep.is_main)
        .count();
    let others =
        (others > 0).then(|| format!("Not drawn: {} of that day.", counted(others, "other sleep")));
    words(
        missing
            .map(|names| format!("The data has no {names} over time."))
            .into_iter()
            .chain(others),
    )
}

fn readouts(night: &Night, zone: &TimeZone) -> Vec<Stretch<String>> {
    let readout = |from: f64| {
        let to = night.seconds().min(from + READOUT_SECONDS as f64);
        let mut stages: Vec<&str> = Vec::new();
        for stretch in night
            .stages
            .iter()
            .filter(|stretch| stretch.from < to && from < stretch.to)
        {
            let name = ["awake", "REM", "light", "deep"][stretch.value as usize];
            stages.extend(Some(name).filter(|name| !stages.contains(name)));
        }
        let at_middle = |metric: &Metric, samples: &[Stretch<f64>]| {
            let sample = samples
                .iter()
                .find(|sample| (sample.from..sample.to).contains(&from.midpoint(to)));
            sample.map_or("not measured".to_owned(), |sample| {
                level(metric, sample.value)
            })
        };
        let [start, end] =
            [from, to].map(|seconds| zone.to_datetime(night.instant(seconds)).strftime("%H:%M"));
        let stages = if stages.is_empty() {
            "not known".to_owned()
        } else {
            listed(stages, "and")
        };
        let (pulse, hrv) = (
            at_middle(&SLEEP_HR, &night.pulse),
            at_middle(&HRV, &night.hrv),
        );
        Stretch {
            from,
            to,
            value: format!("{start} to {end}\nStage: {stages}\nPulse: {pulse}\nHRV: {hrv}"),
        }
    };
    (0..night.seconds() as usize)
        .step_by(READOUT_SECONDS)
        .map(|from| readout(from as f64))
        .collect()
}
