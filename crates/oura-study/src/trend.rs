//! How each metric moved over a range, and the days on which it shifted.

use jiff::civil::Date;
use oura_analysis::{ChangePoint, Excursion, Metric, Persistence, Trend, judge_together};
use oura_core::{Days, days_between};
use oura_source::compute::Job;

use crate::Question;
use crate::caveat::Caveat;
use crate::change::Change;
use crate::circumstances::{Equipment, travel};
use crate::coverage::{Nights, coverage};
use crate::error::StudyError;
use crate::loaded::{Lack, Loaded, MetricFinding, require_a_middle};
use crate::plan::Plan;

/// A change point's date is this uncertain.
const NEAR_DAYS: i64 = 10;
const LEAST_TREND_DAYS: i64 = 28;
/// Under this, a range has too little of any season for that to matter.
const LEAST_SEASON_DAYS: i64 = 60;
const TWO_YEARS_OF_DAYS: i64 = 2 * 365 - 30;

pub struct TrendQuestion {
    pub metrics: Vec<&'static Metric>,
    pub range: Days,
}

pub struct TrendStudy {
    pub nights: Nights,
    pub metrics: Vec<MetricTrend>,
    /// The days on which the ring or its algorithm changed.
    pub equipment: Vec<Date>,
    pub tested: usize,
    pub caveats: Vec<Caveat>,
}

pub struct MetricTrend {
    pub metric: &'static Metric,
    /// From the first fifth of the range to the last.
    pub change: Result<Change, Lack>,
    pub persistence: Option<Persistence>,
    pub trend: Trend,
    pub spells: Vec<Excursion>,
    /// The changes of ring or algorithm that its trend allows for.
    pub steps: Vec<Date>,
    lack: Option<Lack>,
}

impl Question for TrendQuestion {
    type Study = TrendStudy;

    fn add_to(&self, plan: Plan) -> Plan {
        plan.metrics(&self.metrics, Trend::reads(self.range))
            .circumstances(&self.metrics, self.range)
    }

    fn study(&self, loaded: &Loaded, job: &Job) -> Result<TrendStudy, StudyError> {
        let Self { ref metrics, range } = *self;
        loaded.require_any(metrics)?;
        let mut trends = job.each(metrics, |metric| MetricTrend::new(loaded, metric, range))?;
        let tested = judge_together(trends.iter_mut().map(|each| &mut each.trend.finding));
        let moved = trends.iter().filter(|each| each.main_move().is_some());
        let moved = Vec::from_iter(moved.map(|each| each.metric));
        let equipment = Equipment::within(loaded, metrics, range);

        let (nights, mut caveats) = coverage(loaded, metrics, range);
        caveats.extend(equipment.caveats(&moved));
        caveats.extend(travel(loaded, &[range]));
        if trends.iter().any(MetricTrend::may_be_seasonal) {
            caveats.push(Caveat::Season);
        }
        Ok(TrendStudy {
            nights,
            metrics: trends,
            equipment: equipment.days(),
            tested,
            caveats,
        })
    }
}

impl TrendStudy {
    pub fn is_at_equipment_change(&self, point: &ChangePoint) -> bool {
        self.equipment
            .iter()
            .any(|day| days_between(*day, point.date).abs() <= NEAR_DAYS)
    }
}

impl MetricTrend {
    fn new(loaded: &Loaded, metric: &'static Metric, range: Days) -> Self {
        let series = loaded.series(metric, Trend::reads(range));
        let steps = Equipment::within(loaded, &[metric], range).steps_in(metric);
        let trend = Trend::new(&series, range, &steps);
        let values = series.values(range);
        let lack = loaded.lack(metric, &trend.finding, range);
        let change = require_a_middle(metric, &values).and_then(|()| {
            let fifths = trend.fifths.ok_or(lack.unwrap_or(Lack::NothingToCompare))?;
            Ok(Change::new(
                metric,
                fifths.first_mean,
                fifths.last_mean,
                &values,
            ))
        });
        Self {
            metric,
            change,
            persistence: trend
                .fifths
                .and_then(|fifths| Persistence::new(&series, &fifths)),
            spells: Excursion::all(&series, range, &trend.change_points),
            trend,
            steps,
            lack,
        }
    }

    /// Whether its ends are several days each. The first and last days of a week are only two days.
    pub fn is_long_enough(&self) -> bool {
        self.trend
            .fifths
            .is_some_and(|fifths| fifths.span.count() >= LEAST_TREND_DAYS)
    }

    /// Whether a change on `date` came with a new ring or algorithm.
    pub fn has_a_step_near(&self, date: Date) -> bool {
        self.steps
            .iter()
            .any(|step| days_between(*step, date).abs() <= NEAR_DAYS)
    }

    pub fn result(&self) -> MetricFinding {
        MetricFinding {
            metric: self.metric,
            finding: self.trend.finding,
            lack: self.lack,
        }
    }

    pub fn is_of_spell(&self, point: &ChangePoint) -> bool {
        self.spells
            .iter()
            .any(|spell| spell.has_edge_at(point.date))
    }

    /// The change points that did not just begin or end a spell, each with its change.
    pub fn shifts(&self) -> Vec<(Date, Change)> {
        let Ok(change) = self.change else {
            return Vec::new();
        };
        let lasting = self
            .trend
            .change_points
            .iter()
            .filter(|point| !self.is_of_spell(point));
        lasting
            .map(|point| {
                (
                    point.date,
                    Change {
                        from: point.before,
                        to: point.after,
                        ..change
                    },
                )
            })
            .collect()
    }

    /// What there is to tell of it, with its date if it came at once. Nothing, if it held steady.
    /// A single shift comes before the change from end to end, if it accounts for most of that.
    pub fn main_move(&self) -> Option<(Option<Date>, Change)> {
        let overall = self.change.ok()?;
        let mut shifts = self.shifts();
        shifts.retain(|(_, shift)| shift.has_moved());
        match shifts[..] {
            [(date, shift)]
                if !overall.has_moved() || shift.size() / overall.size() >= 2.0 / 3.0 =>
            {
                Some((Some(date), shift))
            }
            _ if overall.has_moved() => Some((None, overall)),
            _ => shifts.last().map(|(date, shift)| (Some(*date), *shift)),
        }
    }

    fn may_be_seasonal(&self) -> bool {
        let days = self.trend.fifths.map_or(0, |fifths| fifths.span.count());
        matches!(self.main_move(), Some((None, _)))
            && (LEAST_SEASON_DAYS..TWO_YEARS_OF_DAYS).contains(&days)
    }
}
