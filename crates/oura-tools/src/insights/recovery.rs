//! `get_recovery_status`: one night against the owner's own baseline.

use jiff::civil::Date;
use oura_analysis::metric::{READINESS_SCORE, SLEEP_SCORE};
use oura_analysis::{Departure, HrvWeek, LastingShift, Metric, Strain};
use oura_core::Days;
use oura_core::phrases::{counted, listed};
use oura_core::sanitise::tag;
use oura_study::{NightReading, Nights, RecoveryQuestion, RecoveryStudy, ScoreReasons};
use oura_words::grades::night_label;
use serde::Serialize;
use serde_json::Value;

use super::ask::ask;
use super::findings::{self, NightCounts, cell, rounded};
use super::request::Request;
use crate::reply::{Block, Body, DateRange, Finding, Findings, InTerminal, Insight, Named, number};
use crate::request::{ArgumentError, Kind, Param};
use crate::tool::Tool;

const MOST_CONTRIBUTORS: usize = 3;

pub static TOOL: Tool = Tool {
    name: "get_recovery_status",
    title: "Recovery",
    description: "\"How did I sleep? Should I train? Why is my readiness low?\" One Oura night against the user's usual: scores \
        and their reasons, and signs of strain. Do not diagnose.",
    params: &[Param::new(
        "date",
        Kind::Text,
        "The morning. Default: today",
    )],
    run: |call| ask(call, read, reply),
};

#[derive(Serialize)]
struct RecoveryReply {
    status: &'static str,
    #[serde(flatten)]
    nights: NightCounts,
    baseline: BaselineFields,
    load_ratio: Option<Value>,
    /// Nothing, without a main sleep.
    #[serde(flatten)]
    night: Option<NightFields>,
}

#[derive(Serialize)]
struct BaselineFields {
    #[serde(flatten)]
    days: DateRange,
    nights: usize,
}

#[derive(Serialize)]
struct NightFields {
    strain: Option<StrainFields>,
    hrv_week: Option<WeekFields>,
    readiness_contributors: Named<Rating>,
    sleep_contributors: Named<Rating>,
    /// Null if tags could not be read.
    tags: Option<Vec<String>>,
}

#[derive(Serialize)]
struct Rating {
    rating: Value,
    /// Null for one that Oura rates poorly, and that has no baseline yet.
    usual: Value,
}

#[derive(Serialize)]
struct StrainFields {
    checked: usize,
    out: Vec<SignalFields>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    lasting: Vec<ShiftFields>,
    /// Nothing, unless a signal is out.
    #[serde(flatten)]
    precedents: Option<Precedents>,
}

#[derive(Serialize)]
struct SignalFields {
    metric: &'static str,
    z: Value,
    nights: usize,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    recurring: bool,
}

#[derive(Serialize)]
struct ShiftFields {
    metric: &'static str,
    recent: Value,
    earlier: Value,
    #[serde(skip_serializing_if = "Option::is_none")]
    since: Option<Date>,
}

#[derive(Serialize)]
struct Precedents {
    earlier_nights: usize,
    earlier_nights_alike: usize,
    last_alike: Option<Date>,
}

#[derive(Serialize)]
struct WeekFields {
    mean_ms: Value,
    nights: usize,
    band_ms: [Value; 2],
    position: &'static str,
    weeks_as_far_pct: Option<Value>,
}

#[derive(Serialize)]
struct AgainstUsual {
    value: Value,
    usual: Value,
}

fn read(request: &mut Request) -> Result<RecoveryQuestion, ArgumentError> {
    Ok(RecoveryQuestion {
        day: request.date()?,
    })
}

fn reply(request: &Request, _: &RecoveryQuestion, study: &RecoveryStudy) -> Insight {
    let has_night = study.absence.is_none();
    let figures = RecoveryReply {
        status: study.status.name(),
        nights: Nights {
            days: Days::single(study.day),
            present: has_night.into(),
        }
        .into(),
        baseline: BaselineFields {
            days: study.baseline.days.into(),
            nights: study.baseline.present,
        },
        load_ratio: study.load.map(|load| number(load.ratio, 2)),
        night: has_night.then(|| describe_night(study)),
    };
    let tested = study
        .readings
        .iter()
        .filter(|reading| reading.result.lack.is_none())
        .count();
    let body = Body::Findings(Findings {
        tested: has_night.then_some(tested),
        findings: study.readings.iter().map(describe_reading).collect(),
        repeats_figures: true,
        parts: Vec::new(),
    });
    request
        .reply(
            oura_words::recovery::told(study, request.calendar()),
            &figures,
            body,
        )
        .showing(vec![lines(&figures)])
}

fn describe_reading(reading: &NightReading) -> Finding {
    let Departure {
        metric,
        value,
        usual,
        ..
    } = reading.departure;
    let fields = AgainstUsual {
        value: rounded(metric, value),
        usual: rounded(metric, usual),
    };
    let cells = InTerminal::cells([
        ("value", cell(metric, value)),
        ("usual", cell(metric, usual)),
    ]);
    let mut finding = findings::describe(reading.result).with(&fields, cells);
    if reading.result.lack.is_none() {
        finding.sureness = night_label(reading.is_unusual()).to_owned();
    }
    finding
}

fn describe_night(study: &RecoveryStudy) -> NightFields {
    NightFields {
        strain: study
            .strain
            .as_ref()
            .map(|strain| describe_strain(strain, &study.lasting)),
        hrv_week: study.hrv_week.map(describe_week),
        readiness_contributors: ratings(study, &READINESS_SCORE, &study.readiness_reasons),
        sleep_contributors: ratings(study, &SLEEP_SCORE, &study.sleep_reasons),
        tags: study.tags.as_ref().map(|tags| {
            tags.iter()
                .map(|name| oura_core::sanitise::tag_name(name))
                .collect()
        }),
    }
}

/// Those that moved, or for a score without a baseline those that Oura rates poorly.
fn ratings(study: &RecoveryStudy, score: &Metric, reasons: &ScoreReasons) -> Named<Rating> {
    if study
        .reading(score)
        .is_some_and(|reading| reading.departure.usual.is_none())
    {
        let low = reasons.low.iter().take(MOST_CONTRIBUTORS);
        return low
            .map(|(name, rating)| {
                (
                    name,
                    Rating {
                        rating: number(*rating, 0),
                        usual: Value::Null,
                    },
                )
            })
            .collect();
    }
    let moved = reasons.moved.iter().take(MOST_CONTRIBUTORS);
    moved
        .map(|each| {
            (
                &each.name,
                Rating {
                    rating: number(each.rating, 0),
                    usual: number(each.usual, 0),
                },
            )
        })
        .collect()
}

fn describe_strain(strain: &Strain, lasting: &[LastingShift]) -> StrainFields {
    let out = strain.out.iter().map(|signal| SignalFields {
        metric: signal.metric.name,
        z: number(signal.z, 1),
        nights: signal.nights,
        recurring: signal.recurring,
    });
    let lasting = lasting.iter().map(|shift| ShiftFields {
        metric: shift.metric.name,
        recent: rounded(shift.metric, Some(shift.recent)),
        earlier: rounded(shift.metric, Some(shift.earlier)),
        since: shift.since,
    });
    let precedents = Precedents {
        earlier_nights: strain.earlier_nights,
        earlier_nights_alike: strain.earlier_alike,
        last_alike: strain.last_alike,
    };
    StrainFields {
        checked: strain.judged.len(),
        out: out.collect(),
        lasting: lasting.collect(),
        precedents: (!strain.out.is_empty()).then_some(precedents),
    }
}

fn describe_week(week: HrvWeek) -> WeekFields {
    let position = match week.band {
        [low, _] if week.mean < low => "below",
        [_, high] if week.mean > high => "above",
        _ => "within",
    };
    WeekFields {
        mean_ms: number(week.mean, 1),
        nights: week.nights,
        band_ms: week.band.map(|ms| number(ms, 1)),
        position,
        weeks_as_far_pct: week.share_as_far.map(|share| number(100.0 * share, 0)),
    }
}

fn lines(figures: &RecoveryReply) -> Block {
    let BaselineFields { days, nights } = &figures.baseline;
    let mut lines = vec![
        ("status", figures.status.to_owned()),
        (
            "baseline",
            format!(
                "{} from {} to {}",
                counted(*nights, "night"),
                days.start_date,
                days.end_date
            ),
        ),
        (
            "load ratio",
            figures
                .load_ratio
                .as_ref()
                .map(Value::to_string)
                .unwrap_or_default(),
        ),
    ];
    if let Some(night) = &figures.night {
        let out = night.strain.iter().flat_map(|strain| &strain.out);
        let out = out.map(|signal| {
            format!(
                "{} at {} SD, for {}",
                signal.metric,
                signal.z,
                counted(signal.nights, "night")
            )
        });
        let week = night.hrv_week.as_ref().map(|week| {
            format!(
                "{} ms, {} {} to {}",
                week.mean_ms, week.position, week.band_ms[0], week.band_ms[1]
            )
        });
        lines.extend([
            ("signs of strain", listed(out, "and")),
            ("week's HRV", week.unwrap_or_default()),
            (
                "readiness ratings",
                ratings_line(&night.readiness_contributors),
            ),
            ("sleep ratings", ratings_line(&night.sleep_contributors)),
            (
                "tags",
                listed(night.tags.iter().flatten().map(|name| tag(name)), "and"),
            ),
        ]);
    }
    Block::lines(lines)
}

fn ratings_line(Named(ratings): &Named<Rating>) -> String {
    let each = ratings.iter().map(|(name, each)| match each.usual {
        Value::Null => format!("{} {}", name.replace('_', " "), each.rating),
        _ => format!(
            "{} {} (usually {})",
            name.replace('_', " "),
            each.rating,
            each.usual
        ),
    });
    listed(each, "and")
}
