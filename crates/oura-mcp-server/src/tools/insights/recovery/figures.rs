//! The fields of a reply on recovery.

use jiff::civil::Date;
use oura_analysis::{Departure, HrvWeek, Recovery, Route, Strain, Tagging, contributors};
use serde::Serialize;
use serde_json::Value;

use crate::reply::{DateRange, Details, Finding, InTerminal, Named, number};
use crate::text::sanitise::tag_name;
use crate::tools::insights::caveats::Nights;
use crate::tools::insights::findings::{self, rounded};
use crate::tools::insights::load::Loaded;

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
    pub fn new(recovery: &Recovery, day: Date, tags: &[&str], loaded: &Loaded) -> Self {
        let ratings = |route: Route| {
            let moved = contributors(&loaded.records, route, day).into_iter().take(MOST_CONTRIBUTORS);
            moved
                .map(|each| (each.name, Rating { rating: number(each.rating, 0), usual: number(each.usual, 0) }))
                .collect()
        };
        Self {
            strain: recovery.strain.as_ref().map(StrainFigures::new),
            hrv_week: recovery.hrv_week.map(WeekFigures::new),
            readiness_contributors: ratings(Route::DailyReadiness),
            sleep_contributors: ratings(Route::DailySleep),
            tags: loaded.require(Tagging::NEEDS).is_ok().then(|| tags.iter().map(|name| tag_name(name)).collect()),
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
}

#[derive(Serialize)]
struct Precedents {
    earlier_nights: usize,
    earlier_nights_alike: usize,
    last_alike: Option<Date>,
}

impl StrainFigures {
    fn new(strain: &Strain) -> Self {
        let out = strain.out.iter().map(|signal| SignalOut {
            metric: signal.metric.name,
            z: number(signal.z, 1),
            nights: signal.nights,
            recurring: signal.recurring,
        });
        let lasting = strain.lasting.iter().map(|shift| LastingShift {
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
            lasting: lasting.collect(),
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

impl Details for AgainstUsual {
    fn in_terminal(&self) -> InTerminal {
        InTerminal::cell("value", self.value.clone())
    }
}

pub fn describe(Departure { metric, value, usual, finding }: &Departure, loaded: &Loaded) -> Finding {
    let details = AgainstUsual { value: rounded(metric, *value), usual: rounded(metric, *usual) };
    findings::of_metric(metric, finding, loaded).with(&details)
}
