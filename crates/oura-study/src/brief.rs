//! What to show at an appointment: the few metrics that moved, or those asked for, and when.

use jiff::civil::Date;
use oura_analysis::metric::{
    BEDTIME, BREATHS, HRV, LOWEST_HR, READINESS_SCORE, SLEEP_EFFICIENCY, SLEEP_LATENCY,
    SLEEP_SCORE, SPO2, STEPS, TEMPERATURE, TOTAL_SLEEP,
};
use oura_analysis::{Metric, Review};
use oura_core::{Days, shift};
use oura_source::compute::Job;

use crate::Question;
use crate::caveat::Caveat;
use crate::change::Change;
use crate::comparison::{ComparisonQuestion, ComparisonStudy};
use crate::coverage::Nights;
use crate::episodes::{EpisodesQuestion, EpisodesStudy};
use crate::error::StudyError;
use crate::loaded::{Lack, Loaded};
use crate::overview::Overview;
use crate::plan::Plan;
use crate::since::{SinceQuestion, SinceStudy};
use crate::trend::{MetricTrend, TrendQuestion, TrendStudy};

/// The first three fill the page when little has moved.
static USUAL: [&Metric; 12] = [
    &TOTAL_SLEEP,
    &HRV,
    &LOWEST_HR,
    &SLEEP_EFFICIENCY,
    &SLEEP_LATENCY,
    &BEDTIME,
    &TEMPERATURE,
    &BREATHS,
    &SPO2,
    &STEPS,
    &SLEEP_SCORE,
    &READINESS_SCORE,
];
const FEWEST_SHOWN: usize = 3;
const MOST_SHOWN: usize = 4;
const MOST_SYMPTOMS: usize = 3;
const LARGE_MOVE_MARGINS: f64 = 2.0;

pub struct BriefQuestion {
    /// Nothing, for whichever have moved.
    pub metrics: Option<Vec<&'static Metric>>,
    pub range: Days,
    pub since: Option<Date>,
}

pub struct BriefStudy {
    pub nights: Nights,
    /// The most telling first.
    pub shown: Vec<BriefMetric>,
    /// Those that were looked at as well.
    pub others: Vec<BriefMetric>,
    /// The symptoms, and any other column of the journal that was asked for and has days without.
    pub counted: Vec<Counted>,
    pub episodes: Option<EpisodesStudy>,
    pub trends: TrendStudy,
    pub since: Option<SinceStudy>,
    pub caveats: Vec<Caveat>,
}

#[derive(Clone, Copy)]
pub struct BriefMetric {
    pub metric: &'static Metric,
    pub overview: Result<Overview, Lack>,
    pub change: Option<(When, Change)>,
    /// Whether its test finds the change beyond the owner's usual ups and downs.
    pub is_clear: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum When {
    Since(Date),
    /// A shift, and whether the ring or its algorithm changed then.
    Around(Date, bool),
    /// From the first fifth of the range to the last.
    Across,
    /// Against as many days before the range.
    AgainstBefore,
}

pub struct Counted {
    pub metric: &'static Metric,
    /// The days with it and the days that are known: before the date and since, or in each half
    /// of the range.
    pub parts: [(usize, usize); 2],
}

impl BriefQuestion {
    fn candidates(&self) -> Vec<&'static Metric> {
        self.metrics.clone().unwrap_or_else(|| USUAL.into())
    }

    pub fn trends(&self) -> TrendQuestion {
        TrendQuestion {
            metrics: self.candidates(),
            range: self.range,
        }
    }

    fn since(&self) -> Option<SinceQuestion> {
        self.since.map(|date| SinceQuestion {
            metrics: self.candidates(),
            date,
            range: self.range,
        })
    }

    fn comparison(&self) -> ComparisonQuestion {
        ComparisonQuestion {
            metrics: self.candidates(),
            range: self.range,
            baseline: Review::previous(self.range),
        }
    }

    fn episodes(&self) -> Option<EpisodesQuestion> {
        self.metrics
            .is_none()
            .then_some(EpisodesQuestion { range: self.range })
    }

    /// The plan's disclosure has left only those columns that the owner named.
    fn counted(&self, loaded: &Loaded, days: Days) -> Vec<Counted> {
        let is_asked = |metric| self.metrics.iter().flatten().any(|asked| *asked == metric);
        let mut columns = loaded.journal.fullest(days, usize::MAX);
        columns.retain(|column| is_asked(column.metric) || column.metric.is_outcome);
        columns.sort_by_key(|column| !is_asked(column.metric));
        let metrics = columns.iter().map(|column| column.metric);
        let counted = metrics.filter_map(|metric| Counted::new(loaded, metric, days, self.since));
        counted.take(MOST_SYMPTOMS).collect()
    }
}

impl Question for BriefQuestion {
    type Study = BriefStudy;

    fn add_to(&self, plan: Plan) -> Plan {
        let mut plan = self.trends().add_to(plan);
        if let Some(episodes) = self.episodes() {
            plan = episodes.add_to(plan);
        }
        match self.since() {
            Some(since) => since.add_to(plan),
            None => self.comparison().add_to(plan),
        }
    }

    fn study(&self, loaded: &Loaded, job: &Job) -> Result<BriefStudy, StudyError> {
        let trends = self.trends().study(loaded, job)?;
        let nights = trends.nights;
        let since = self
            .since()
            .map(|since| since.study(loaded, job))
            .transpose()?;
        let comparison = since
            .is_none()
            .then(|| self.comparison().study(loaded, job))
            .transpose()?;
        let mut all = Vec::new();
        for (place, trend) in trends.metrics.iter().enumerate() {
            let mut ways = Vec::new();
            ways.extend(
                since
                    .as_ref()
                    .and_then(|since| since_the_date(since, place)),
            );
            ways.extend(within_the_range(trend).filter(|_| since.is_none()));
            ways.extend(
                comparison
                    .as_ref()
                    .and_then(|comparison| against_before(comparison, place)),
            );
            all.push(BriefMetric::new(loaded, trend.metric, nights.days, ways));
        }
        let (shown, others) = match self.metrics {
            Some(_) => (most_telling_first(all), Vec::new()),
            None => choose(all),
        };
        let is_against_before = shown
            .iter()
            .any(|each| matches!(each.change, Some((When::AgainstBefore, _))));
        let caveats = match (&since, comparison) {
            (Some(since), _) => since.caveats.clone(),
            (None, Some(comparison)) if is_against_before => comparison.caveats,
            (None, _) => trends.caveats.clone(),
        };
        let episodes = self.episodes().filter(|_| loaded.has(&HRV));
        Ok(BriefStudy {
            nights,
            shown,
            others,
            counted: self.counted(loaded, nights.days),
            episodes: episodes
                .map(|episodes| episodes.study(loaded, job))
                .transpose()?,
            trends,
            since,
            caveats,
        })
    }
}

/// One way to tell a metric's change, and whether that is clear.
type Way = (When, Change, bool);

fn since_the_date(study: &SinceStudy, place: usize) -> Option<Way> {
    let each = &study.metrics[place];
    let change = each.change.ok()?;
    let agrees = each
        .since
        .stronger()
        .estimate
        .is_ok_and(|step| step.value * change.size() > 0.0);
    Some((
        When::Since(study.date),
        change,
        agrees && each.since.verdict().is_clear(),
    ))
}

fn within_the_range(trend: &MetricTrend) -> Option<Way> {
    if let Some((Some(date), shift)) = trend.main_move() {
        return Some((When::Around(date, trend.has_a_step_near(date)), shift, true));
    }
    let change = trend.change.ok().filter(|_| trend.is_long_enough())?;
    let finding = trend.trend.finding;
    let agrees = finding
        .estimate
        .is_ok_and(|slope| slope.value * change.size() > 0.0);
    Some((When::Across, change, agrees && finding.verdict().is_clear()))
}

/// Nothing, if the days before are mostly unknown.
fn against_before(study: &ComparisonStudy, place: usize) -> Option<Way> {
    let each = &study.metrics[place];
    let is_known = 2 * each.comparison.n_baseline >= each.comparison.n_range;
    let change = each.change.ok().filter(|_| is_known)?;
    Some((
        When::AgainstBefore,
        change,
        each.comparison.finding.verdict().is_clear(),
    ))
}

/// Of equally telling ones, the earlier stay first.
fn most_telling_first(mut all: Vec<BriefMetric>) -> Vec<BriefMetric> {
    let size = |each: &BriefMetric| each.moved().map_or(0.0, |change| change.in_margins());
    all.sort_by(|a, b| size(b).total_cmp(&size(a)));
    // Oura's scores are made from the measures, and tell a doctor less.
    all.sort_by_key(|each| {
        let is_a_score = [&SLEEP_SCORE, &READINESS_SCORE].contains(&each.metric);
        (
            !each.is_a_finding(),
            each.moved().is_none(),
            is_a_score,
            each.overview.is_err(),
        )
    });
    all
}

/// Those to show, and the others. A small move that may be chance earns no chart.
fn choose(mut all: Vec<BriefMetric>) -> (Vec<BriefMetric>, Vec<BriefMetric>) {
    all.retain(|each| each.overview.is_ok());
    let mut all = most_telling_first(all);
    let findings = all.iter().filter(|each| each.is_a_finding()).count();
    all[findings..].sort_by_key(|each| {
        let is_large = each
            .moved()
            .is_some_and(|change| change.in_margins() >= LARGE_MOVE_MARGINS);
        (
            !is_large,
            USUAL.iter().position(|usual| *usual == each.metric),
        )
    });
    let others = all.split_off(findings.clamp(FEWEST_SHOWN, MOST_SHOWN).min(all.len()));
    (all, others)
}

impl BriefMetric {
    /// By the first of `ways` that is a finding, or else that has moved.
    fn new(loaded: &Loaded, metric: &'static Metric, days: Days, ways: Vec<Way>) -> Self {
        let way = ways.into_iter().min_by_key(|(_, change, is_clear)| {
            (!change.has_moved(), !(change.has_moved() && *is_clear))
        });
        Self {
            metric,
            overview: Overview::new(loaded, metric, days),
            change: way.map(|(when, change, _)| (when, change)),
            is_clear: way.is_some_and(|(.., is_clear)| is_clear),
        }
    }

    pub fn moved(&self) -> Option<Change> {
        self.change
            .map(|(_, change)| change)
            .filter(Change::has_moved)
    }

    pub fn is_a_finding(&self) -> bool {
        self.is_clear && self.moved().is_some()
    }
}

impl Counted {
    /// Both parts together.
    pub fn whole(&self) -> (usize, usize) {
        let [(first, of_first), (second, of_second)] = self.parts;
        (first + second, of_first + of_second)
    }

    /// Nothing for a column such as mood, which no day is without.
    pub fn new(
        loaded: &Loaded,
        metric: &'static Metric,
        days: Days,
        since: Option<Date>,
    ) -> Option<Self> {
        let column = loaded.journal.column_of(metric)?;
        let values = loaded.values(metric, days);
        let has_days_without = column.read.is_blank_none
            || metric.is_event()
            || (metric.is_outcome && values.contains(&0.0));
        let known = column
            .values
            .extent(days)
            .filter(|_| has_days_without && !metric.is_clock())?;
        let middle = since.unwrap_or(shift(known.first, known.count() / 2 - 1));
        let parts = [
            Days {
                last: middle,
                ..days
            },
            Days {
                first: shift(middle, 1),
                ..days
            },
        ]
        .map(|part| {
            let values = column.values.values(part);
            let with = values.iter().filter(|value| **value > 0.0).count();
            let without_amount = column.read.days_without_amount.iter();
            let more = without_amount.filter(|day| part.contains(**day)).count();
            (with + more, values.len() + more)
        });
        Some(Self { metric, parts })
    }
}
