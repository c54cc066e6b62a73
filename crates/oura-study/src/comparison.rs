//! A range against a baseline.

use oura_analysis::{Comparison, Metric, Precedent, judge_together};
use oura_core::Days;
use oura_source::compute::Job;

use crate::Question;
use crate::caveat::Caveat;
use crate::change::{ComparedMetric, moved};
use crate::circumstances::{Equipment, in_different_seasons, travel};
use crate::coverage::{Nights, coverage, present};
use crate::error::StudyError;
use crate::loaded::Loaded;
use crate::plan::Plan;

pub struct ComparisonQuestion {
    pub metrics: Vec<&'static Metric>,
    pub range: Days,
    /// It does not overlap the range.
    pub baseline: Days,
}

pub struct ComparisonStudy {
    pub range: Days,
    pub nights: Nights,
    pub baseline: Nights,
    pub metrics: Vec<ComparedMetric>,
    /// How many were judged together.
    pub tested: usize,
    pub caveats: Vec<Caveat>,
}

impl Question for ComparisonQuestion {
    type Study = ComparisonStudy;

    fn add_to(&self, plan: Plan) -> Plan {
        plan.metrics(&self.metrics, Precedent::reads(self.range, self.baseline))
            .circumstances(&self.metrics, self.range.hull(self.baseline))
    }

    fn study(&self, loaded: &Loaded, job: &Job) -> Result<ComparisonStudy, StudyError> {
        let Self {
            ref metrics,
            range,
            baseline,
        } = *self;
        loaded.require_any(metrics)?;
        let mut compared = job.each(metrics, |metric| {
            let series = loaded.series(metric, Precedent::reads(range, baseline));
            let comparison = Comparison::new(&series, range, baseline);
            ComparedMetric::new(loaded, metric, &series, comparison, baseline, range)
        })?;
        let tested = judge_together(compared.iter_mut().map(|each| &mut each.comparison.finding));
        let moved = moved(compared.iter().map(|each| &each.change));
        let baseline_nights = Nights {
            days: baseline,
            present: present(loaded, metrics, baseline).len(),
        };

        let (nights, mut caveats) = coverage(loaded, metrics, range);
        caveats.extend(nights.sparseness(metrics));
        caveats.extend(baseline_nights.sparseness(metrics));
        caveats.extend(Equipment::within(loaded, metrics, range.hull(baseline)).caveats(&moved));
        caveats.extend(travel(loaded, &[range, baseline]));
        if !moved.is_empty() && in_different_seasons(range, baseline) {
            caveats.push(Caveat::DifferentSeasons);
        }
        Ok(ComparisonStudy {
            range,
            nights,
            baseline: baseline_nights,
            metrics: compared,
            tested,
            caveats,
        })
    }
}
