//! The fields of a reply on recovery.

use jiff::civil::Date;
use oura_analysis::{Departure, HrvWeek, Ongoing, Recovery, Route, Strain, Tagging, contributors};
use oura_core::phrases::{counted, listed};
use serde::Serialize;
use serde_json::Value;

use crate::insights::caveats::Nights;
use crate::insights::findings::{self, rounded};
use crate::insights::load::Loaded;
use crate::reply::{Block, DateRange, Finding, InTerminal, Named, number};
use crate::text::wording::{cell, tag, tag_name};

const MOST_CONTRIBUTORS: usize = 3;

#[derive(Serialize)]
pub struct Figures {
    pub status: &'static str,
    #[serde(flatten)]
    pub nights: Nights,
    pub baseline: Baseline,
    /// Nothing, without a main sleep.
    #[serde(flatten)]
    pub night: Option<NightFigures>,
}

#[derive(Serialize)]
pub struct Baseline {
    #[serde(flatten)]
    pub days: DateRange,
    pub nights: usize,
}

#[derive(Serialize)]
pub struct NightFigures {
    strain: Option<StrainFigures>,
    hrv_week: Option<WeekFigures>,
    readiness_contributors: Named<Rating>,
    sleep_contributors: Named<Rating>,
    /// Null if tags could not be read.
    tags: Option<Vec<String>>,
}

#[derive(Serialize)]
struct Rating {
    rating: Value,
    usual: Value,
}

impl NightFigures {
    pub fn new(
        recovery: &Recovery,
        ongoing: &[Ongoing],
        day: Date,
        tags: &[&str],
        loaded: &Loaded,
    ) -> Self {
        let ratings = |route: Route| {
            let moved = contributors(&loaded.records, route, day)
                .into_iter()
                .take(MOST_CONTRIBUTORS);
            moved
                .map(|each| {
                    (
                        each.name,
                        Rating {
                            rating: number(each.rating, 0),
                            usual: number(each.usual, 0),
                        },
                    )
                })
                .collect()
        };
        Self {
            strain: recovery
                .strain
                .as_ref()
                .map(|strain| StrainFigures::new(strain, ongoing)),
            hrv_week: recovery.hrv_week.map(WeekFigures::new),
            readiness_contributors: ratings(Route::DailyReadiness),
            sleep_contributors: ratings(Route::DailySleep),
            tags: loaded
                .require(Tagging::NEEDS)
                .is_ok()
                .then(|| tags.iter().map(|name| tag_name(name)).collect()),
        }
    }
}

#[derive(Serialize)]
struct StrainFigures {
    checked: usize,
    out: Vec<SignalOut>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    lasting: Vec<LastingShift>,
    /// Nothing, unless a signal is out.
    #[serde(flatten)]
    precedents: Option<Precedents>,
}

#[derive(Serialize)]
struct SignalOut {
    metric: &'static str,
    z: Value,
    nights: usize,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    recurring: bool,
}

#[derive(Serialize)]
struct LastingShift {
    metric: &'static str,
    recent: Value,
    earlier: Value,
    /// Nothing, where it came on too slowly to have a first night.
    #[serde(skip_serializing_if = "Option::is_none")]
    since: Option<Date>,
}

#[derive(Serialize)]
struct Precedents {
    earlier_nights: usize,
    earlier_nights_alike: usize,
    last_alike: Option<Date>,
}

impl StrainFigures {
    fn new(strain: &Strain, ongoing: &[Ongoing]) -> Self {
        let out = strain.out.iter().map(|signal| SignalOut {
            metric: signal.metric.name,
            z: number(signal.z, 1),
            nights: signal.nights,
            recurring: signal.recurring,
        });
        let dated = ongoing.iter().map(|each| LastingShift {
            metric: each.metric.name,
            recent: rounded(each.metric, Some(each.recent)),
            earlier: rounded(each.metric, Some(each.usual)),
            since: Some(each.since),
        });
        let undated = strain
            .lasting
            .iter()
            .filter(|shift| ongoing.iter().all(|each| each.metric != shift.metric));
        let undated = undated.map(|shift| LastingShift {
            since: None,
            metric: shift.metric.name,
            recent: rounded(shift.metric, Some(shift.recent)),
            earlier: rounded(shift.metric, Some(shift.earlier)),
        });
        let precedents = Precedents {
            earlier_nights: strain.earlier_nights,
            earlier_nights_alike: strain.earlier_alike,
            last_alike: strain.last_alike,
        };
        Self {
            checked: strain.judged.len(),
            out: out.collect(),
            lasting: dated.chain(undated).collect(),
            precedents: (!strain.out.is_empty()).then_some(precedents),
        }
    }
}

#[derive(Serialize)]
struct WeekFigures {
    mean_ms: Value,
    nights: usize,
    band_ms: [Value; 2],
    position: &'static str,
    weeks_as_far_pct: Option<Value>,
}

impl WeekFigures {
    fn in_words(&self) -> String {
        let Self {
            mean_ms,
            position,
            band_ms: [low, high],
            weeks_as_far_pct,
            ..
        } = self;
        let share = weeks_as_far_pct
            .as_ref()
            .map(|percent| format!("; weeks_as_far_pct {percent}"))
            .unwrap_or_default();
        format!("{mean_ms} ms, {position} its band of {low} to {high}{share}")
    }

    fn new(week: HrvWeek) -> Self {
        let position = match week.band {
            [low, _] if week.mean < low => "below",
            [_, high] if week.mean > high => "above",
            _ => "within",
        };
        Self {
            mean_ms: number(week.mean, 1),
            nights: week.nights,
            band_ms: week.band.map(|ms| number(ms, 1)),
            position,
            weeks_as_far_pct: week.share_as_far.map(|share| number(100.0 * share, 0)),
        }
    }
}

#[derive(Serialize)]
struct AgainstUsual {
    value: Value,
    usual: Value,
}

pub fn describe(
    Departure {
        metric,
        value,
        usual,
        finding,
    }: &Departure,
    loaded: &Loaded,
) -> Finding {
    let details = AgainstUsual {
        value: rounded(metric, *value),
        usual: rounded(metric, *usual),
    };
    let shown = InTerminal::cells([
        ("value", cell(metric, *value)),
        ("usual", cell(metric, *usual)),
    ]);
    findings::of_metric(metric, finding, loaded).with(&details, shown)
}

impl Figures {
    pub fn for_people(&self) -> Block {
        let Baseline { days, nights } = &self.baseline;
        let mut lines = vec![
            ("status", self.status.to_owned()),
            (
                "baseline",
                format!(
                    "{} from {} to {}",
                    counted(*nights, "night"),
                    days.start_date,
                    days.end_date
                ),
            ),
        ];
        if let Some(night) = &self.night {
            let out = night.strain.iter().flat_map(|strain| &strain.out);
            let out = out.map(|signal| {
                format!(
                    "{} at {} SD, for {}",
                    signal.metric,
                    signal.z,
                    counted(signal.nights, "night")
                )
            });
            let ratings = |Named(ratings): &Named<Rating>| {
                let told = ratings.iter().map(|(name, each)| {
                    format!(
                        "{} {} (usually {})",
                        name.replace('_', " "),
                        each.rating,
                        each.usual
                    )
                });
                listed(told, "and")
            };
            lines.extend([
                ("signals out", listed(out, "and")),
                (
                    "hrv_week",
                    night
                        .hrv_week
                        .as_ref()
                        .map(WeekFigures::in_words)
                        .unwrap_or_default(),
                ),
                (
                    "readiness contributors",
                    ratings(&night.readiness_contributors),
                ),
                ("sleep contributors", ratings(&night.sleep_contributors)),
                (
                    "tags",
                    listed(night.tags.iter().flatten().map(|name| tag(name)), "and"),
                ),
            ]);
        }
        Block::lines(lines)
    }
}
