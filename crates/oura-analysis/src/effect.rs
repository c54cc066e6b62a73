//! What follows a factor: the difference it goes with, once weekdays and slow drift are allowed
//! for.

use jiff::civil::Date;
use oura_core::Days;

use crate::stats::{less_weekday_means, mean, median};
use crate::{Estimate, Finding, Point, Regressor, Series, Shortfall, Spread, Wanted};

/// Under this many nights with the factor, or without it, one odd night decides the answer.
pub const LEAST_NIGHTS: usize = 8;
pub const LEAST_PAIRS: usize = 21;
/// What eight nights with and eight without tell, as a sum of squares. So much must be left within
/// weekdays.
pub(crate) const LEAST_CONTRAST: f64 = 4.0;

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

    pub fn is_event(&self) -> bool {
        matches!(self, Self::Event(_))
    }

    /// The days of `range` on which both this and `outcome` are known.
    pub fn pairs(&self, outcome: &Series, range: Days) -> Vec<Pair> {
        self.split(outcome, range).0
    }

    /// The same, with where their two sides part.
    fn split(&self, outcome: &Series, range: Days) -> (Vec<Pair>, Divide) {
        let pair = |((day, value), amount): (Point, Option<f64>)| {
            Some(Pair {
                day,
                value,
                amount: amount?,
                is_with: false,
            })
        };
        let amounts = self.series().on(outcome.points(range).map(|(day, _)| day));
        let mut pairs: Vec<Pair> = outcome
            .points(range)
            .zip(amounts)
            .filter_map(pair)
            .collect();
        let divide = match self {
            Self::Event(_) => 0.5,
            Self::Amount(_) => median(&self::amounts(&pairs)).unwrap_or_default(),
        };
        // A rating that is mostly at the top of its scale has no day above its median.
        let is_mostly_highest = !self.is_event()
            && pairs.iter().all(|pair| pair.amount <= divide)
            && pairs.iter().any(|pair| pair.amount < divide);
        for pair in &mut pairs {
            pair.is_with = if is_mostly_highest {
                pair.amount == divide
            } else {
                pair.amount > divide
            };
        }
        (
            pairs,
            Divide {
                amount: divide,
                is_mostly_highest,
            },
        )
    }
}

struct Divide {
    amount: f64,
    is_mostly_highest: bool,
}

/// An outcome's value on one day, and the amount of the factor that goes with it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Pair {
    pub day: Date,
    pub value: f64,
    pub amount: f64,
    pub is_with: bool,
}

#[derive(Clone, Copy, Debug)]
pub struct Effect {
    pub finding: Finding,
    /// For an amount, "with" is above its median, or at it if none is above. The means are plain
    /// ones, and so need not differ by the estimate.
    pub n_with: usize,
    pub n_without: usize,
    pub mean_with: Option<f64>,
    pub mean_without: Option<f64>,
    /// The amount's median over these days, in its steps, if no day is above it.
    pub median_at_the_top: Option<f64>,
    /// How much more of the factor the nights with it had, in its steps. It is 1 for an event.
    pub contrast: f64,
}

impl Effect {
    /// The plain figures, and the pairs if they are enough for an estimate.
    pub(crate) fn unfitted(
        outcome: &Series,
        factor: &Regressor,
        range: Days,
    ) -> (Self, Option<Vec<Pair>>) {
        let exposure = &factor.exposure;
        let (pairs, divide) = exposure.split(outcome, range);
        let side = |with: bool| -> Vec<f64> {
            pairs
                .iter()
                .filter(|pair| pair.is_with == with)
                .map(|pair| pair.value)
                .collect()
        };
        let (with, without) = (side(true), side(false));
        let enough = || {
            Shortfall::unless_enough(outcome.points(range).count(), LEAST_PAIRS, Wanted::Any)?;
            if let Exposure::Event(_) = exposure {
                Shortfall::unless_enough(with.len(), LEAST_NIGHTS, Wanted::WithFactor)?;
                Shortfall::unless_enough(without.len(), LEAST_NIGHTS, Wanted::WithoutFactor)?;
            }
            Shortfall::unless_enough(pairs.len(), LEAST_PAIRS, Wanted::Any)?;
            let unusual = pairs
                .iter()
                .filter(|pair| pair.amount != divide.amount)
                .count();
            Shortfall::unless_enough(unusual, LEAST_NIGHTS, Wanted::UnusualFactor)?;
            Shortfall::unless_varied(outcome, &[&with[..], &without].concat())?;
            if !factor.allows_for_weekdays() {
                return Ok(());
            }
            apart_from_weekdays(
                &Vec::from_iter(pairs.iter().map(|pair| (pair.day, pair.amount))),
                exposure,
            )
        };
        let shortfall = enough().err();
        let effect = Self {
            finding: Finding {
                n: pairs.len(),
                estimate: Err(shortfall.unwrap_or(Shortfall::UNFIT)),
            },
            n_with: with.len(),
            n_without: without.len(),
            mean_with: mean(&with),
            mean_without: mean(&without),
            median_at_the_top: divide.is_mostly_highest.then_some(divide.amount),
            contrast: contrast(&pairs).unwrap_or(1.0),
        };
        (effect, shortfall.is_none().then_some(pairs))
    }
}

/// Fails for an estimate that is larger than the whole range of the outcome, as nearly collinear
/// columns can give. `contrast` is as in [`Effect`].
pub(crate) fn supported(
    estimate: Option<Estimate>,
    contrast: f64,
    pairs: &[Pair],
) -> Result<Estimate, Shortfall> {
    let estimate = estimate.ok_or(Shortfall::UNFIT)?;
    let spread =
        Spread::of(&Vec::from_iter(pairs.iter().map(|pair| pair.value))).ok_or(Shortfall::UNFIT)?;
    match (estimate.value * contrast).abs() <= 1.1 * (spread.max - spread.min) {
        true => Ok(estimate),
        false => Err(Shortfall::Unsupported),
    }
}

fn contrast(pairs: &[Pair]) -> Option<f64> {
    let (with, without): (Vec<Pair>, Vec<Pair>) = pairs.iter().partition(|pair| pair.is_with);
    Some(mean(&amounts(&with))? - mean(&amounts(&without))?)
}

pub(crate) fn outcomes(pairs: &[Pair]) -> Vec<Point> {
    pairs.iter().map(|pair| (pair.day, pair.value)).collect()
}

pub(crate) fn amounts(pairs: &[Pair]) -> Vec<f64> {
    pairs.iter().map(|pair| pair.amount).collect()
}

/// A habit kept every Friday and on no other day cannot be told from Friday.
fn apart_from_weekdays(factor: &[Point], exposure: &Exposure) -> Result<(), Shortfall> {
    let contrast: f64 = less_weekday_means(factor)
        .iter()
        .map(|left| left * left)
        .sum();
    let more = match exposure {
        Exposure::Event(_) if contrast < LEAST_CONTRAST => {
            (LEAST_CONTRAST - contrast).ceil() as usize + 1
        }
        Exposure::Amount(_) if contrast < 1e-9 => LEAST_NIGHTS,
        _ => return Ok(()),
    };
    Err(Shortfall::Few {
        of: Wanted::OffWeekday,
        more,
    })
}
