//! The fields of a reply on the course of the nights, and its tables for a terminal.

use oura_analysis::{Course, Profile, Tenths};
use oura_study::{Compared, NightsStudy};
use oura_words::factor::pairing;
use oura_words::measures::clock;
use serde::Serialize;
use serde_json::{Map, Value};

use crate::insights::effect::fields::{adjusted_findings, adjusted_for};
use crate::insights::findings::NightCounts;
use crate::reply::{Block, Body, number};

const MOST_WAKINGS: usize = 15;

#[derive(Serialize)]
pub(super) struct NightsReply {
    #[serde(flatten)]
    nights: NightCounts,
    #[serde(flatten)]
    compared: Sides,
}

#[derive(Serialize)]
#[serde(untagged)]
enum Sides {
    All(ProfileFigures),
    One {
        night: Option<NightFigures>,
        usual: ProfileFigures,
    },
    ByFactor {
        with: ProfileFigures,
        without: ProfileFigures,
        adjusted_for: Vec<String>,
        pairing: &'static str,
    },
}

#[derive(Serialize)]
struct ProfileFigures {
    nights_with_pulse: usize,
    nights_with_stages: usize,
    #[serde(flatten)]
    curves: Curves,
    low_point: Option<LowPoint>,
    wakings_per_night: Option<Value>,
    awake_after_onset_min: Option<Value>,
    wakings_by_hour: Vec<Hour>,
}

#[derive(Serialize)]
struct NightFigures {
    #[serde(flatten)]
    curves: Curves,
    low_point: Option<LowPoint>,
    wakings: Option<Vec<Waking>>,
}

#[derive(Serialize)]
struct Curves {
    pulse_bpm_by_tenth: [Option<Value>; 10],
    hrv_ms_by_tenth: [Option<Value>; 10],
}

#[derive(Serialize)]
struct LowPoint {
    at_pct: Value,
    time: Option<String>,
    bpm: Value,
    /// Half of the nights have theirs between these.
    #[serde(skip_serializing_if = "Option::is_none")]
    middle_half_pct: Option<[Value; 2]>,
}

#[derive(Serialize)]
struct Hour {
    hour: usize,
    /// Those in bed at that hour, and the share of them with a waking.
    nights: usize,
    pct: Value,
}

#[derive(Serialize)]
struct Waking {
    time: String,
    minutes: Value,
}

fn rounded(tenths: &Tenths) -> [Option<Value>; 10] {
    tenths.map(|mean| mean.map(|mean| number(mean, 1)))
}

impl ProfileFigures {
    fn new(profile: &Profile) -> Self {
        let hours = profile.hours.iter().map(|each| Hour {
            hour: each.hour,
            nights: each.nights,
            pct: number(each.percent_woken(), 0),
        });
        Self {
            nights_with_pulse: profile.measured_nights,
            nights_with_stages: profile.staged_nights,
            curves: Curves {
                pulse_bpm_by_tenth: rounded(&profile.pulse),
                hrv_ms_by_tenth: rounded(&profile.hrv),
            },
            low_point: profile.low_point.map(|point| LowPoint {
                at_pct: number(point.percent, 1),
                time: point.hours.map(clock),
                bpm: number(point.bpm, 1),
                middle_half_pct: Some(point.middle_half.map(|percent| number(percent, 0))),
            }),
            wakings_per_night: profile.wakings.map(|mean| number(mean, 2)),
            awake_after_onset_min: profile.minutes_awake.map(|mean| number(mean, 1)),
            wakings_by_hour: hours.collect(),
        }
    }
}

impl NightFigures {
    fn new(night: &Course) -> Self {
        let waking = |each: &oura_analysis::Waking| Waking {
            time: clock(night.hours_at(each.from)),
            minutes: number((each.to - each.from) / 60.0, 0),
        };
        Self {
            curves: Curves {
                pulse_bpm_by_tenth: rounded(&night.pulse),
                hrv_ms_by_tenth: rounded(&night.hrv),
            },
            low_point: night.low_point.map(|point| LowPoint {
                at_pct: number(point.percent, 1),
                time: Some(clock(night.hours_at(point.seconds))),
                bpm: number(point.bpm, 1),
                middle_half_pct: None,
            }),
            wakings: night
                .wakings
                .as_ref()
                .map(|all| all.iter().take(MOST_WAKINGS).map(waking).collect()),
        }
    }
}

/// Each kind of night with its name, the one in question first. All nights together have none.
pub fn profiles(study: &NightsStudy) -> Vec<(&'static str, Profile)> {
    match &study.compared {
        Compared::All(profile) => vec![("", (**profile).clone())],
        Compared::One {
            night: Some(night),
            usual,
            ..
        } => vec![
            ("night", Profile::of([&**night])),
            ("usual", (**usual).clone()),
        ],
        Compared::One { usual, .. } => vec![("usual", (**usual).clone())],
        Compared::ByFactor { with, without, .. } => {
            vec![("with", (**with).clone()), ("without", (**without).clone())]
        }
    }
}

pub(super) fn describe(study: &NightsStudy) -> NightsReply {
    let compared = match &study.compared {
        Compared::All(profile) => Sides::All(ProfileFigures::new(profile)),
        Compared::One { night, usual, .. } => Sides::One {
            night: night.as_deref().map(NightFigures::new),
            usual: ProfileFigures::new(usual),
        },
        Compared::ByFactor {
            study,
            with,
            without,
        } => Sides::ByFactor {
            with: ProfileFigures::new(with),
            without: ProfileFigures::new(without),
            adjusted_for: adjusted_for(&study.effects),
            pairing: pairing(&study.effects.factor),
        },
    };
    NightsReply {
        nights: study.nights.into(),
        compared,
    }
}

pub(super) fn body(study: &NightsStudy) -> Body {
    match &study.compared {
        Compared::ByFactor { study, .. } => {
            Body::findings(study.tested, adjusted_findings(&study.effects))
        }
        _ => Body::Figures(crate::reply::Records {
            rows: rows_by_tenth(study)
                .into_iter()
                .map(Map::from_iter)
                .collect(),
        }),
    }
}

pub(super) fn blocks(study: &NightsStudy) -> Vec<Block> {
    let mut profiles = profiles(study);
    profiles.retain(|(name, _)| *name != "night");
    let hours = profiles
        .iter()
        .map(|(_, profile)| &profile.hours)
        .max_by_key(|hours| hours.len());
    let mut rows = Vec::new();
    for hour in hours.into_iter().flatten().map(|each| each.hour) {
        let mut row = vec![("hour".to_owned(), format!("{hour:02}:00").into())];
        for (name, profile) in &profiles {
            let own = profile.hours.iter().find(|own| own.hour == hour);
            row.push((
                heading(name, "woken"),
                own.map(|own| format!("{:.0}% of {}", own.percent_woken(), own.nights))
                    .into(),
            ));
        }
        rows.push(row);
    }
    vec![Block::Table(rows_by_tenth(study)), Block::Table(rows)]
}

fn rows_by_tenth(study: &NightsStudy) -> Vec<Vec<(String, Value)>> {
    let profiles = profiles(study);
    let mut rows = Vec::new();
    for tenth in 0..10 {
        let mut row = vec![("tenth".to_owned(), (tenth + 1).into())];
        for (name, profile) in &profiles {
            row.push((
                heading(name, "pulse_bpm"),
                profile.pulse[tenth].map(|mean| number(mean, 1)).into(),
            ));
            row.push((
                heading(name, "hrv_ms"),
                profile.hrv[tenth].map(|mean| number(mean, 1)).into(),
            ));
        }
        rows.push(row);
    }
    rows
}

fn heading(kind: &str, figure: &str) -> String {
    if kind.is_empty() {
        figure.to_owned()
    } else {
        format!("{kind}_{figure}")
    }
}
