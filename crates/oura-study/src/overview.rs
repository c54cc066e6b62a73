//! A metric's plain figures over a range, and the naps in it.

use oura_analysis::metric::NAPS;
use oura_analysis::{Metric, Point};
use oura_core::Days;

use crate::loaded::{Lack, Loaded, require_a_middle};

#[derive(Clone, Copy, Debug)]
pub struct Overview {
    pub metric: &'static Metric,
    /// The days with a value.
    pub count: usize,
    pub mean: f64,
    /// Of equal values, the latest.
    pub lowest: Point,
    pub highest: Point,
}

impl Overview {
    pub fn new(loaded: &Loaded, metric: &'static Metric, range: Days) -> Result<Self, Lack> {
        let series = loaded.series(metric, range);
        let values = series.values(range);
        require_a_middle(metric, &values)?;
        let lowest = series
            .points(range)
            .rev()
            .min_by(|a, b| a.1.total_cmp(&b.1));
        let highest = series.points(range).max_by(|a, b| a.1.total_cmp(&b.1));
        let (Some(mean), Some(lowest), Some(highest)) = (series.mean(range), lowest, highest)
        else {
            return Err(loaded.why_none(metric));
        };
        Ok(Self {
            metric,
            count: values.len(),
            mean,
            lowest,
            highest,
        })
    }

    pub fn total(&self) -> f64 {
        self.mean * self.count as f64
    }
}

/// By the definition of the metric `naps`.
#[derive(Clone, Copy, Debug)]
pub struct Naps {
    pub count: usize,
    pub minutes: f64,
    /// The days on which a nap would have been seen.
    pub known_days: usize,
}

impl Naps {
    /// Nothing, if no day of `range` is known.
    pub(crate) fn within(loaded: &Loaded, range: Days) -> Option<Self> {
        let series = loaded.series(&NAPS, range);
        let days = Vec::from_iter(
            series
                .points(range)
                .filter_map(|(day, _)| loaded.records.naps(day)),
        );
        (!days.is_empty()).then(|| Self {
            count: days.iter().map(Vec::len).sum(),
            minutes: days.iter().flatten().sum(),
            known_days: days.len(),
        })
    }
}
