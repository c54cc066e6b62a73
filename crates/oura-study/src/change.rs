//! What happened to a metric between two times. It is a fact, whatever a test says of it.

use oura_analysis::{Comparison, Metric, Precedent, Series};
use oura_core::Days;

use crate::loaded::{Lack, Loaded, MetricFinding, require_a_middle};

/// What the owner does is mostly far from steady, so its margin is wide. It has also moved if it
/// changed by this factor.
const LEAST_RATIO: f64 = 1.25;

#[derive(Clone, Copy, Debug)]
pub struct Change {
    pub metric: &'static Metric,
    pub from: f64,
    pub to: f64,
    pub margin: f64,
}

impl Change {
    /// `margin_values` are the owner's own, and do not depend on what else was asked.
    pub(crate) fn new(metric: &'static Metric, from: f64, to: f64, margin_values: &[f64]) -> Self {
        Self {
            metric,
            from,
            to,
            margin: metric.margin(margin_values).unwrap_or(0.0),
        }
    }

    /// Between the means of two periods. The margin is that of the year up to the later one.
    pub(crate) fn between(
        loaded: &Loaded,
        metric: &'static Metric,
        series: &Series,
        baseline: Days,
        range: Days,
    ) -> Result<Self, Lack> {
        let to = series.mean(range).ok_or_else(|| loaded.why_none(metric))?;
        let both = range.hull(baseline);
        require_a_middle(metric, &series.values(range))?;
        let from = series.mean(baseline).ok_or(Lack::NothingToCompare)?;
        require_a_middle(metric, &series.values(baseline))?;
        Ok(Self::new(
            metric,
            from,
            to,
            &series.values(both.hull(Days::ending(both.last, 365))),
        ))
    }

    pub fn size(&self) -> f64 {
        self.to - self.from
    }

    /// Its size, in a unit that all metrics share.
    pub fn in_margins(&self) -> f64 {
        if self.size().abs() < 1e-9 {
            0.0
        } else {
            self.size().abs() / self.margin
        }
    }

    pub fn has_moved(&self) -> bool {
        let is_another_amount =
            self.metric.adds_up() && self.from.max(self.to) > LEAST_RATIO * self.from.min(self.to);
        self.in_margins() >= 1.0 - 1e-9 || is_another_amount
    }
}

/// The metrics of those changes that reach their margin.
pub(crate) fn moved<'a>(
    changes: impl Iterator<Item = &'a Result<Change, Lack>>,
) -> Vec<&'static Metric> {
    changes
        .flatten()
        .filter(|change| change.has_moved())
        .map(|change| change.metric)
        .collect()
}

/// One metric in a range and in a baseline.
#[derive(Clone, Copy, Debug)]
pub struct ComparedMetric {
    pub metric: &'static Metric,
    pub change: Result<Change, Lack>,
    pub precedent: Option<Precedent>,
    pub comparison: Comparison,
    lack: Option<Lack>,
}

impl ComparedMetric {
    /// `series` has all that [`Precedent::reads`].
    pub(crate) fn new(
        loaded: &Loaded,
        metric: &'static Metric,
        series: &Series,
        comparison: Comparison,
        baseline: Days,
        range: Days,
    ) -> Self {
        let change = Change::between(loaded, metric, series, baseline, range);
        Self {
            metric,
            change,
            precedent: change
                .ok()
                .and_then(|_| Precedent::new(metric, series, range, baseline)),
            comparison,
            lack: loaded.lack(metric, &comparison.finding, range.hull(baseline)),
        }
    }

    pub fn result(&self) -> MetricFinding {
        MetricFinding {
            metric: self.metric,
            finding: self.comparison.finding,
            lack: self.lack,
        }
    }
}
