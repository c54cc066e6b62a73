//! The night: one night as it unfolded.

use jiff::tz::TimeZone;
use oura_analysis::metric::{HRV, LOWEST_HR, SLEEP_HR};
use oura_analysis::{Metric, Night, Stretch};
use oura_chart::{Body, Hypnogram};
use oura_core::Days;
use oura_core::phrases::listed;
use oura_study::{Loaded, NightQuestion, NightStudy};
use oura_words::measures::level;
use oura_words::prose::capital;
use oura_words::{Calendar, charts};

use super::Figure;
use crate::insights::request::Request;
use crate::request::ArgumentError;

/// The ring takes a pulse this often.
const READOUT_SECONDS: usize = 300;

pub(super) fn read(request: &mut Request) -> Result<NightQuestion, ArgumentError> {
    Ok(NightQuestion {
        day: request.date()?,
    })
}

pub(super) fn figure(study: &NightStudy, _: &Loaded, calendar: Calendar) -> Figure {
    let body = match study.absence {
        Some(_) => Body::Blank("No main sleep for this night"),
        None => Body::Night(Box::new(Hypnogram {
            totals: NightStudy::STAGES.map(|metric| {
                study
                    .value(metric)
                    .map(|minutes| (minutes, level(metric, minutes)))
            }),
            remarks: [
                remark(study, &[("mean", &SLEEP_HR), ("lowest", &LOWEST_HR)]),
                remark(study, &[("mean", &HRV)]),
            ],
            readouts: study
                .night
                .as_ref()
                .map(|night| readouts(night, &study.zone))
                .unwrap_or_default(),
            night: study.night.clone(),
            zone: study.zone.clone(),
            usual: study
                .usual
                .as_ref()
                .map(|usual| [usual.pulse, usual.hrv])
                .unwrap_or_default(),
            low_point: study.low_point,
        })),
    };
    Figure {
        words: charts::of_night(study, calendar),
        body,
        days: Days::single(study.day),
        names: Vec::new(),
    }
}

fn remark(study: &NightStudy, parts: &[(&str, &Metric)]) -> String {
    let known = parts.iter().filter_map(|(name, metric)| {
        Some(format!("{name} {}", level(metric, study.value(metric)?)))
    });
    capital(&Vec::from_iter(known).join("; "))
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
