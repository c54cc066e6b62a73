//! What follows a factor: the difference it goes with, once weekdays and slow drift are allowed for.

use crate::stats::{Fit, less_weekday_means, mean, median, weekday_columns};
use crate::{Days, Estimate, Finding, Point, Series, Shortfall, Wanted};

/// Under this many nights with the factor, or without it, one odd night decides the answer.
pub const LEAST_NIGHTS: usize = 8;
const LEAST_PAIRS: usize = 21;
/// What eight nights with and eight without tell, as a sum of squares. So much must be left within weekdays.
const LEAST_CONTRAST: f64 = 4.0;

/// A factor's values, each dated like the outcome that it pairs with.
#[derive(Clone, Debug)]
pub enum Exposure {
    /// 1 with it, 0 without it, and missing where that is not known.
    Event(Series),
    /// In the steps that the effect is to be given for.
    Amount(Series),
}

impl Exposure {
    pub fn series(&self) -> &Series {
        let (Self::Event(series) | Self::Amount(series)) = self;
        series
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Effect {
    pub finding: Finding,
    /// For an amount, "with" is above its median. The means are plain ones, and so need not differ by the estimate.
    pub n_with: usize,
    pub n_without: usize,
    pub mean_with: Option<f64>,
    pub mean_without: Option<f64>,
}

impl Effect {
    pub fn new(outcome: &Series, exposure: &Exposure, range: Days) -> Self {
        let pairs = outcome.points(range).filter_map(|point| Some((point, (point.0, exposure.series().get(point.0)?))));
        let (points, factor): (Vec<Point>, Vec<Point>) = pairs.unzip();
        let amounts: Vec<f64> = factor.iter().map(|(_, amount)| *amount).collect();
        let divide = match exposure {
            Exposure::Event(_) => 0.5,
            Exposure::Amount(_) => median(&amounts).unwrap_or_default(),
        };
        let side = |with: bool| -> Vec<f64> {
            let chosen = points.iter().zip(&amounts).filter(|(_, amount)| (**amount > divide) == with);
            chosen.map(|((_, value), _)| *value).collect()
        };
        let (with, without) = (side(true), side(false));
        let estimate = || {
            Shortfall::unless_enough(outcome.values(range).len(), LEAST_PAIRS, Wanted::Any)?;
            if let Exposure::Event(_) = exposure {
                Shortfall::unless_enough(with.len(), LEAST_NIGHTS, Wanted::WithFactor)?;
                Shortfall::unless_enough(without.len(), LEAST_NIGHTS, Wanted::WithoutFactor)?;
            }
            Shortfall::unless_enough(points.len(), LEAST_PAIRS, Wanted::Any)?;
            let unusual = amounts.iter().filter(|amount| **amount != divide).count();
            Shortfall::unless_enough(unusual, LEAST_NIGHTS, Wanted::UnusualFactor)?;
            Shortfall::unless_varied(&[&with[..], &without].concat())?;
            apart_from_weekdays(&factor, exposure)?;
            let fit = Fit::new(&points, weekday_columns(&points), amounts.clone());
            fit.and_then(|fit| fit.effect()).map(Estimate::from).ok_or(Shortfall::UNFIT)
        };
        Self {
            finding: Finding { n: points.len(), estimate: estimate() },
            n_with: with.len(),
            n_without: without.len(),
            mean_with: mean(&with),
            mean_without: mean(&without),
        }
    }
}

/// A habit kept every Friday and on no other day cannot be told from Friday.
fn apart_from_weekdays(factor: &[Point], exposure: &Exposure) -> Result<(), Shortfall> {
    let contrast: f64 = less_weekday_means(factor).iter().map(|left| left * left).sum();
    let more = match exposure {
        Exposure::Event(_) if contrast < LEAST_CONTRAST => (LEAST_CONTRAST - contrast).ceil() as usize + 1,
        Exposure::Amount(_) if contrast < 1e-9 => LEAST_NIGHTS,
        _ => return Ok(()),
    };
    Err(Shortfall::Few { of: Wanted::OffWeekday, more })
}
