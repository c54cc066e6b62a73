//! What followed the date on which something began.

use jiff::civil::Date;
use oura_analysis::{Metric, Precedent, Series, Since, judge_together};
use oura_core::{Days, shift};
use oura_source::compute::Job;

use crate::Question;
use crate::caveat::Caveat;
use crate::change::{Change, moved};
use crate::circumstances::{Equipment, in_different_seasons, travel};
use crate::coverage::{Nights, coverage};
use crate::error::StudyError;
use crate::loaded::{Lack, Loaded, MetricFinding};
use crate::plan::Plan;

pub struct SinceQuestion {
    pub metrics: Vec<&'static Metric>,
    pub date: Date,
    pub range: Days,
}

pub struct SinceStudy {
    pub date: Date,
    pub before: Days,
    pub after: Days,
    pub nights: Nights,
    pub metrics: Vec<MetricSince>,
    pub tested: usize,
    pub caveats: Vec<Caveat>,
}

pub struct MetricSince {
    pub metric: &'static Metric,
    /// From the mean before to the mean since.
    pub change: Result<Change, Lack>,
    pub precedent: Option<Precedent>,
    pub since: Since,
    pub series: Series,
    lack: Option<Lack>,
}

impl SinceQuestion {
    fn before(&self) -> Days {
        Since::days_before(self.date).overlap(self.range)
    }

    fn after(&self) -> Days {
        Days {
            first: shift(self.date, 1),
            last: self.range.last,
        }
    }

    fn reads(&self) -> Days {
        Precedent::reads(self.after(), self.before())
    }

    fn of_metric(&self, loaded: &Loaded, metric: &'static Metric) -> MetricSince {
        let before = self.before();
        let after = self.after();
        let series = loaded.series(metric, self.reads());
        let since = Since::new(&series, before, self.range.last);
        let change = Change::between(loaded, metric, &series, before, after);
        MetricSince {
            metric,
            change,
            precedent: change
                .ok()
                .and_then(|_| Precedent::new(metric, &series, after, before)),
            lack: loaded.lack(metric, &since.step, before.hull(after)),
            since,
            series,
        }
    }
}

impl Question for SinceQuestion {
    type Study = SinceStudy;

    fn add_to(&self, plan: Plan) -> Plan {
        plan.metrics(&self.metrics, self.reads())
            .circumstances(&self.metrics, self.range)
    }

    fn study(&self, loaded: &Loaded, job: &Job) -> Result<SinceStudy, StudyError> {
        let metrics = &self.metrics;
        let before = self.before();
        let after = self.after();
        let used = before.hull(after);
        loaded.require_any(metrics)?;
        let mut all = job.each(metrics, |metric| self.of_metric(loaded, metric))?;
        let tested = judge_together(all.iter_mut().flat_map(|each| each.since.findings()));
        let moved = moved(all.iter().map(|each| &each.change));

        let (nights, mut caveats) = coverage(loaded, metrics, used);
        caveats.extend(Equipment::within(loaded, metrics, used).caveats(&moved));
        if !moved.is_empty() && in_different_seasons(before, Days::ending(after.last, 28)) {
            caveats.push(Caveat::DifferentSeasons);
        }
        caveats.extend(travel(loaded, &[used]));
        Ok(SinceStudy {
            date: self.date,
            before,
            after,
            nights,
            metrics: all,
            tested,
            caveats,
        })
    }
}

impl MetricSince {
    /// The step at the date.
    pub fn result(&self) -> MetricFinding {
        MetricFinding {
            metric: self.metric,
            finding: self.since.step,
            lack: self.lack,
        }
    }

    /// From the mean before to that of the last four weeks, for a change that has built up: one
    /// that its own test finds, and that the mean since then understates by half a margin or more.
    pub fn lately(&self) -> Option<Change> {
        let overall = self.change.ok()?;
        let latest = Change {
            to: self.since.mean_latest?,
            ..overall
        };
        let is_found = self
            .since
            .latest
            .estimate
            .is_ok_and(|estimate| estimate.is_clear_alone());
        let is_further =
            !overall.has_moved() || (latest.to - overall.to).abs() >= overall.margin / 2.0;
        (is_found && latest.has_moved() && is_further).then_some(latest)
    }
}
