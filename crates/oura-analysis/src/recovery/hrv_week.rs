//! The week's HRV against the 60 days before it, as sports science tracks it.

use jiff::civil::Date;
use oura_core::{Days, shift};

use super::baseline::LEAST_NIGHTS;
use super::{BASELINE_DAYS, HISTORY_DAYS};
use crate::stats::mean;
use crate::{Series, Spread};

const LEAST_IN_WEEK: usize = 3;
/// The band's half-width in standard deviations. It is a convention and no test: ordinary weeks
/// often leave it.
const BAND: f64 = 0.5;
/// Eight weeks' worth of overlapping weeks.
const LEAST_EARLIER_WEEKS: usize = 56;

/// In ms. Means are geometric.
#[derive(Clone, Copy, Debug)]
pub struct HrvWeek {
    pub mean: f64,
    pub nights: usize,
    pub band: [f64; 2],
    /// The share of the past year's weeks that lay at least as far from their own baseline, on
    /// either side.
    pub share_as_far: Option<f64>,
}

/// Of ln HRV.
struct Week {
    mean: f64,
    nights: usize,
    usual: f64,
    sd: f64,
}

impl Week {
    fn ending(logs: &Series, day: Date) -> Option<Self> {
        let (week, before) = (
            logs.values(Days::ending(day, 7)),
            logs.values(Days::ending(shift(day, -7), BASELINE_DAYS)),
        );
        let spread = Spread::of(&before)
            .filter(|_| week.len() >= LEAST_IN_WEEK && before.len() >= LEAST_NIGHTS)?;
        // Less spread than this is rounding.
        Some(Self {
            mean: mean(&week)?,
            nights: week.len(),
            usual: spread.mean,
            sd: spread.sd?.max(0.01),
        })
    }

    fn distance(&self) -> f64 {
        (self.mean - self.usual).abs() / self.sd
    }
}

impl HrvWeek {
    pub(super) fn new(hrv: &Series, day: Date) -> Option<Self> {
        let logs: Series = hrv
            .points(Days::ALL)
            .map(|(day, ms)| (day, ms.ln()))
            .collect();
        let week = Week::ending(&logs, day)?;
        let earlier = Days::ending(shift(day, -7), HISTORY_DAYS - 14)
            .iter()
            .filter_map(|day| Week::ending(&logs, day));
        let as_far: Vec<f64> = earlier
            .map(|other| (other.distance() >= week.distance() - 1e-9).into())
            .collect();
        Some(Self {
            mean: week.mean.exp(),
            nights: week.nights,
            band: [-BAND, BAND].map(|side| (week.usual + side * week.sd).exp()),
            share_as_far: mean(&as_far).filter(|_| as_far.len() >= LEAST_EARLIER_WEEKS),
        })
    }
}
