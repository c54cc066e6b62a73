//! The answer to one statistical question: an estimate with its uncertainty, or what is lacking for
//! one.

use statrs::distribution::{ContinuousCDF, Normal};

use crate::Series;
use crate::metric::YES;
use crate::stats::{Mixture, benjamini_hochberg, is_constant};

/// The share of false findings that is accepted.
pub(crate) const LEVEL: f64 = 0.05;
/// An event is tested only with so many days of yes, and as many of no. The model is far from true
/// of fewer.
pub const LEAST_EVENTS: usize = 10;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    Up,
    Down,
    WithinNoise,
    CannotTell,
}

impl Verdict {
    pub fn name(self) -> &'static str {
        match self {
            Self::Up => "up",
            Self::Down => "down",
            Self::WithinNoise => "within_noise",
            Self::CannotTell => "cannot_tell",
        }
    }

    pub fn is_clear(self) -> bool {
        matches!(self, Self::Up | Self::Down)
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Estimate {
    pub value: f64,
    /// At 95%, for this estimate taken alone.
    pub interval: [f64; 2],
    pub p_value: f64,
    /// The p-value, allowing for all that was tested with it.
    pub q_value: f64,
    tests: usize,
}

impl Estimate {
    /// For values that are exactly alike.
    pub(crate) const NONE_AT_ALL: Self = Self {
        value: 0.0,
        interval: [0.0; 2],
        p_value: 1.0,
        q_value: 1.0,
        tests: 1,
    };

    /// Whether it would be a finding had nothing else been tested, which is when its interval
    /// misses 0.
    pub fn is_clear_alone(&self) -> bool {
        self.p_value < LEVEL
    }

    /// As its interval implies, if that is taken as normal.
    pub fn standard_error(&self) -> f64 {
        (self.interval[1] - self.interval[0]) / (2.0 * z(0.975))
    }

    /// The interval that must lie within a margin, narrowed as a normal one would be. At 90%, an
    /// effect of just the margin would pass in 5% of questions, and by chance in a few more.
    pub(crate) fn interval_at_92(&self) -> [f64; 2] {
        let narrowing = z(0.96) / z(0.975);
        self.interval
            .map(|end| self.value + (end - self.value) * narrowing)
    }

    /// The size of change that would be found four times in five, were it the only real one among
    /// those tested.
    pub fn detectable(&self) -> f64 {
        self.standard_error() * (z(1.0 - LEVEL / 2.0 / self.tests as f64) + z(0.8))
    }
}

fn z(share: f64) -> f64 {
    Normal::standard().inverse_cdf(share)
}

impl From<Mixture> for Estimate {
    fn from(mixture: Mixture) -> Self {
        let p_value = mixture.p_value();
        Self {
            value: mixture.centre(),
            interval: mixture.interval(),
            p_value,
            q_value: p_value,
            tests: 1,
        }
    }
}

/// The days that there can be too few of.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Wanted {
    Any,
    InRange,
    InBaseline,
    WithFactor,
    WithoutFactor,
    /// On which a metric that is mostly the same differs from its usual value.
    UnusualFactor,
    /// Which part the factor from the weekdays that it keeps to.
    OffWeekday,
    /// Times of doing it, with nights between. One long spell cannot show how an effect fades.
    Spells,
    Free,
    Work,
}

/// Why there is no estimate.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Shortfall {
    Few {
        of: Wanted,
        more: usize,
    },
    /// Every value is this one. Of an event, all are but for fewer than [`LEAST_EVENTS`].
    Constant(f64),
    /// The one night in question has no value.
    NoValue,
    /// The model gives an effect that is larger than the whole range of the values.
    Unsupported,
}

impl Shortfall {
    pub(crate) fn unless_enough(have: usize, need: usize, of: Wanted) -> Result<(), Self> {
        if have >= need {
            Ok(())
        } else {
            Err(Self::Few {
                of,
                more: need - have,
            })
        }
    }

    /// `values` are some of those of `series`.
    pub(crate) fn unless_varied(series: &Series, values: &[f64]) -> Result<(), Self> {
        let Some(first) = values.first() else {
            return Ok(());
        };
        if is_constant(values) {
            return Err(Self::Constant(*first));
        }
        if series.is_event {
            let noes = values.iter().filter(|value| **value == 0.0).count();
            if noes.min(values.len() - noes) < LEAST_EVENTS {
                return Err(Self::Constant(if 2 * noes > values.len() {
                    0.0
                } else {
                    YES
                }));
            }
        }
        Ok(())
    }

    /// For values that are enough in number, but lie so that the model cannot be fitted. A whole
    /// week always cures that.
    pub(crate) const UNFIT: Self = Self::Few {
        of: Wanted::Any,
        more: 7,
    };
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Finding {
    /// The days behind it.
    pub n: usize,
    pub estimate: Result<Estimate, Shortfall>,
}

impl Finding {
    pub fn verdict(&self) -> Verdict {
        match self.estimate {
            Err(_) => Verdict::CannotTell,
            Ok(estimate) if estimate.q_value >= LEVEL => Verdict::WithinNoise,
            Ok(estimate) if estimate.value > 0.0 => Verdict::Up,
            Ok(_) => Verdict::Down,
        }
    }

    /// Whether its own interval misses 0, and only the allowance for several tests holds it back.
    pub fn is_borderline(&self) -> bool {
        self.verdict() == Verdict::WithinNoise
            && self
                .estimate
                .is_ok_and(|estimate| estimate.is_clear_alone())
    }
}

/// Makes the verdicts of findings that are reported together allow for their number, and gives that
/// number.
pub fn judge_together<'a>(findings: impl IntoIterator<Item = &'a mut Finding>) -> usize {
    let estimates: Vec<&mut Estimate> = findings
        .into_iter()
        .filter_map(|each| each.estimate.as_mut().ok())
        .collect();
    let q_values = benjamini_hochberg(
        &estimates
            .iter()
            .map(|estimate| estimate.p_value)
            .collect::<Vec<_>>(),
    );
    for (estimate, q_value) in estimates.into_iter().zip(&q_values) {
        (estimate.q_value, estimate.tests) = (*q_value, q_values.len());
    }
    q_values.len()
}
