//! What a plan has read, and why some of it could not be.

use std::collections::BTreeMap;
use std::sync::Arc;

use jiff::civil::Date;
use oura_analysis::{Finding, Metric, Need, Reading, Records, Route, Series, Shortfall, Tagging};
use oura_core::{Collection, Days, Documents};
use oura_source::journal::{Column, Journal};
use oura_source::{Clock, Source, SourceError};
use parking_lot::Mutex;

use crate::plan::Role;

pub struct Loaded {
    pub records: Records,
    /// The columns that the answer may use.
    pub journal: Arc<Journal>,
    pub source: Arc<Source>,
    pub clock: Clock,
    /// The nights' temperatures can show a cycle, even without its tags.
    pub(crate) hides_cycle: bool,
    pub(crate) failures: Vec<(Route, SourceError)>,
    pub(crate) roles: BTreeMap<Route, Role>,
    pub(crate) lists: Vec<(&'static Collection, Result<Vec<Documents>, SourceError>)>,
    /// Those made so far. A study and its caveats ask for each several times.
    pub(crate) series: Mutex<Vec<(&'static str, Days, Series)>>,
}

/// Why some data is not there.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Unread {
    NotExported,
    NotGranted,
    Failed,
}

impl From<&SourceError> for Unread {
    fn from(error: &SourceError) -> Self {
        match error {
            SourceError::NotExported(_) | SourceError::NotCovered { .. } => Self::NotExported,
            SourceError::Oura(oura_api::Error::MissingScope(_)) => Self::NotGranted,
            _ => Self::Failed,
        }
    }
}

/// Why a metric has no figure.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Lack {
    Unread(Unread),
    NoneRecorded,
    /// The days that it was to be compared with have no value.
    NothingToCompare,
    /// It is a time of day whose mean may be one that never occurred. It may gather around two.
    Scattered(Option<[f64; 2]>),
    Short(Shortfall),
}

/// A finding, with the reason if it has no estimate.
#[derive(Clone, Copy, Debug)]
pub struct MetricFinding {
    pub metric: &'static Metric,
    pub finding: Finding,
    pub lack: Option<Lack>,
}

impl Loaded {
    /// The error that kept any of `needs` from being read.
    pub fn require(&self, needs: impl IntoIterator<Item = Need>) -> Result<(), SourceError> {
        for (route, _) in needs {
            if let Some((_, error)) = self.failures.iter().find(|(failed, _)| *failed == route) {
                return Err(error.clone());
            }
        }
        Ok(())
    }

    /// Fails if not one of `metrics` could be read.
    pub fn require_any(&self, metrics: &[&Metric]) -> Result<(), SourceError> {
        match metrics.first() {
            Some(first) if !metrics.iter().any(|metric| self.has(metric)) => {
                self.require(first.needs())
            }
            _ => Ok(()),
        }
    }

    pub fn unread(&self, needs: impl IntoIterator<Item = Need>) -> Option<Unread> {
        self.require(needs).err().as_ref().map(Unread::from)
    }

    pub fn has(&self, metric: &Metric) -> bool {
        self.require(metric.needs()).is_ok()
    }

    /// Oldest first. It is empty for a collection that the plan did not name.
    pub fn list(&self, collection: &Collection) -> Result<&[Documents], SourceError> {
        match self.lists.iter().find(|(own, _)| *own == collection) {
            Some((_, parts)) => parts.as_deref().map_err(Clone::clone),
            None => Ok(&[]),
        }
    }

    /// Empty for a metric that could not be read: half of what it is made from would give wrong
    /// values.
    pub fn series(&self, metric: &Metric, days: Days) -> Series {
        if let Some((.., series)) = self
            .series
            .lock()
            .iter()
            .find(|(name, of, _)| *name == metric.name && *of == days)
        {
            return series.clone();
        }
        let series = if self.has(metric) {
            metric.series(&self.records, days)
        } else {
            Series::default()
        };
        self.series.lock().push((metric.name, days, series.clone()));
        series
    }

    pub fn values(&self, metric: &Metric, days: Days) -> Vec<f64> {
        self.series(metric, days).values(days)
    }

    pub fn reading(&self, metric: &Metric, day: Date) -> Option<Reading> {
        metric
            .reading(&self.records, day)
            .filter(|_| self.has(metric))
    }

    /// Those of the journal's columns that a study has looked at.
    pub fn columns_used(&self) -> Vec<&Column> {
        let made = self.series.lock();
        let columns = self.journal.columns.iter().map(|column| &**column);
        columns
            .filter(|column| made.iter().any(|(name, ..)| *name == column.metric.name))
            .collect()
    }

    /// Why `metric` has no value on some days that were asked about.
    pub fn why_none(&self, metric: &Metric) -> Lack {
        let refused = || {
            metric
                .needs()
                .into_iter()
                .find_map(|(route, _)| self.refused(route))
        };
        self.unread(metric.needs())
            .or_else(refused)
            .map_or(Lack::NoneRecorded, Lack::Unread)
    }

    /// Why `route` is known only as far as an export has it.
    pub(crate) fn refused(&self, route: Route) -> Option<Unread> {
        self.source
            .refusal_of(route.collection())
            .as_ref()
            .map(Unread::from)
    }

    /// Why a finding about `metric` on `days` has no estimate, if it has none.
    pub(crate) fn lack(&self, metric: &Metric, finding: &Finding, days: Days) -> Option<Lack> {
        let shortfall = finding.estimate.err()?;
        let is_empty = !self.has(metric)
            || (shortfall != Shortfall::NoValue && self.values(metric, days).is_empty());
        Some(if is_empty {
            self.why_none(metric)
        } else {
            Lack::Short(shortfall)
        })
    }

    pub(crate) fn finding(
        &self,
        metric: &'static Metric,
        finding: Finding,
        days: Days,
    ) -> MetricFinding {
        MetricFinding {
            metric,
            finding,
            lack: self.lack(metric, &finding, days),
        }
    }

    /// Nothing, if tags could not be read.
    pub fn tagging(&self, range: Days) -> Option<Tagging> {
        self.require(Tagging::NEEDS).ok()?;
        Some(Tagging::new(&self.records, range))
    }
}

/// Fails for times of day that have no useful mean.
pub(crate) fn require_a_middle(metric: &Metric, values: &[f64]) -> Result<(), Lack> {
    if metric.is_scattered(values) {
        Err(Lack::Scattered(metric.two_usual_times(values)))
    } else {
        Ok(())
    }
}
