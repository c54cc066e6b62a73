//! Metrics by day or by period.

use oura_analysis::metric::{NAP_TIME, NAPS};
use oura_analysis::{Group, Metric, Route, Series};
use oura_core::Days;
use oura_source::compute::Job;

use crate::Question;
use crate::caveat::Caveat;
use crate::circumstances::equipment_and_travel;
use crate::coverage::{Nights, coverage};
use crate::error::StudyError;
use crate::loaded::{Lack, Loaded};
use crate::overview::{Naps, Overview};
use crate::plan::Plan;

/// A longer table is read for its trend, and so is worth a request to learn of a change of ring.
const LONGEST_GLANCE_DAYS: i64 = 31;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Statistic {
    Mean,
    Sum,
}

impl Statistic {
    pub fn name(self) -> &'static str {
        match self {
            Self::Mean => "mean",
            Self::Sum => "sum",
        }
    }
}

pub struct TableQuestion {
    pub metrics: Vec<&'static Metric>,
    pub range: Days,
    pub statistic: Statistic,
}

pub struct TableStudy {
    pub nights: Nights,
    pub statistic: Statistic,
    pub columns: Vec<TableColumn>,
    /// If a metric of naps was asked for.
    pub naps: Option<Naps>,
    pub caveats: Vec<Caveat>,
}

pub struct TableColumn {
    pub metric: &'static Metric,
    /// The values that count in a mean or a total.
    pub series: Series,
    /// The same with those of days that are unfinished or partly recorded.
    pub readings: Series,
    pub overview: Result<Overview, Lack>,
}

impl Question for TableQuestion {
    type Study = TableStudy;

    fn add_to(&self, plan: Plan) -> Plan {
        let is_of_the_ring = self.metrics.iter().any(|metric| !metric.is_supplied());
        let rings = (is_of_the_ring && self.range.count() > LONGEST_GLANCE_DAYS)
            .then_some((Route::Ring, &[][..]));
        plan.metrics(&self.metrics, self.range)
            .need(rings, self.range)
            .travel(self.range)
    }

    fn study(&self, loaded: &Loaded, job: &Job) -> Result<TableStudy, StudyError> {
        let Self {
            metrics,
            range,
            statistic,
        } = self;
        loaded.require_any(metrics)?;
        let (nights, mut caveats) = coverage(loaded, metrics, *range);
        caveats.extend(nights.sparseness(metrics));
        caveats.extend(equipment_and_travel(loaded, metrics, *range));
        let mut columns = Vec::new();
        for metric in metrics {
            job.checkpoint()?;
            let readings = range
                .iter()
                .filter_map(|day| Some((day, loaded.reading(metric, day)?.value)));
            columns.push(TableColumn {
                metric,
                series: loaded.series(metric, *range),
                readings: readings.collect(),
                overview: Overview::new(loaded, metric, *range),
            });
        }
        let is_about_naps = metrics.contains(&&NAPS) || metrics.contains(&&NAP_TIME);
        let naps = if is_about_naps {
            Naps::within(loaded, *range)
        } else {
            None
        };
        Ok(TableStudy {
            nights,
            statistic: *statistic,
            columns,
            naps,
            caveats,
        })
    }
}

impl TableColumn {
    /// Nothing, for a group without a value: its total is unknown, and not 0.
    pub fn of_group(&self, group: &Group, statistic: Statistic) -> Option<f64> {
        let (mean, count) = group.mean(&self.series);
        match statistic {
            Statistic::Mean => mean,
            Statistic::Sum => Some(mean? * count as f64),
        }
    }

    /// The lowest group and the highest, among those with at least half the days of the fullest.
    pub fn extremes<'a>(
        &self,
        groups: &'a [Group],
        statistic: Statistic,
    ) -> Option<[(&'a Group, f64); 2]> {
        let fullest = groups
            .iter()
            .map(|group| group.mean(&self.series).1)
            .max()?;
        let full = groups
            .iter()
            .filter(|group| 2 * group.mean(&self.series).1 >= fullest);
        let mut values = Vec::from_iter(
            full.filter_map(|group| Some((group, self.of_group(group, statistic)?))),
        );
        values.sort_by(|a, b| a.1.total_cmp(&b.1));
        match values[..] {
            [lowest, .., highest] if lowest.1 < highest.1 => Some([lowest, highest]),
            _ => None,
        }
    }
}
