//! How sure the answer to "why?" is, including the answer that there is no effect to speak of.

use crate::finding::Finding;

const ALMOST_CERTAIN_LEVEL: f64 = 0.001;
/// An effect of so many standard errors is found four times in five.
const ERRORS_TO_FIND: f64 = 2.8;

/// The first that holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Grade {
    AlmostCertain,
    Likely,
    /// Its 92% interval lies within the margin either way.
    UnderMargin,
    /// It would be likely, had nothing else been tested.
    Hint,
    Unclear,
}

impl Grade {
    pub fn name(self) -> &'static str {
        match self {
            Self::AlmostCertain => "almost_certain",
            Self::Likely => "likely",
            Self::UnderMargin => "under_margin",
            Self::Hint => "hint",
            Self::Unclear => "unclear",
        }
    }

    pub fn is_clear(self) -> bool {
        matches!(self, Self::AlmostCertain | Self::Likely)
    }
}

/// A finding, set against the margin of its metric.
#[derive(Clone, Copy, Debug)]
pub struct Graded {
    pub finding: Finding,
    pub margin: Option<f64>,
    /// The steps of the factor that the estimate is scaled to, as in [`Effect`](crate::Effect).
    pub contrast: f64,
}

impl Graded {
    pub fn grade(&self) -> Grade {
        match self.finding.estimate {
            Ok(estimate) if estimate.q_value < ALMOST_CERTAIN_LEVEL => Grade::AlmostCertain,
            Ok(_) if self.finding.verdict().is_clear() => Grade::Likely,
            Ok(_) if self.is_within_margin() => Grade::UnderMargin,
            Ok(estimate) if estimate.is_clear_alone() => Grade::Hint,
            _ => Grade::Unclear,
        }
    }

    pub fn is_within_margin(&self) -> bool {
        let (Ok(estimate), Some(margin)) = (self.finding.estimate, self.margin) else {
            return false;
        };
        estimate
            .interval_at_92()
            .iter()
            .all(|end| (end * self.contrast).abs() < margin)
    }

    /// The size of the estimate, in a unit that all metrics and factors share.
    pub fn in_margins(&self) -> f64 {
        match (self.finding.estimate, self.margin) {
            (Ok(estimate), Some(margin)) => (estimate.value * self.contrast).abs() / margin,
            _ => 0.0,
        }
    }

    /// How many more nights with the factor, beside the `nights` so far, would show an effect as
    /// large as the margin. It is at least half as many again, or the answer would hardly change.
    pub fn more_nights(&self, nights: usize) -> Option<usize> {
        let error = self.finding.estimate.ok()?.standard_error() * self.contrast;
        let growth = (ERRORS_TO_FIND * error / self.margin?).powi(2).max(1.5);
        Some((nights as f64 * (growth - 1.0)).ceil() as usize)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::stats::Mixture;
    use crate::{Estimate, judge_together};

    fn finding(value: f64, error: f64) -> Finding {
        let estimate = Estimate::from(Mixture::new([(1.0, value, error)], 1000.0).unwrap());
        Finding {
            n: 100,
            estimate: Ok(estimate),
        }
    }

    fn graded(finding: Finding, contrast: f64) -> Graded {
        Graded {
            finding,
            margin: Some(4.0),
            contrast,
        }
    }

    #[test]
    fn the_grade_is_the_first_that_holds() {
        let grade = |value, error| graded(finding(value, error), 1.0).grade();
        assert_eq!(grade(-8.0, 2.0), Grade::AlmostCertain);
        assert_eq!(grade(5.0, 2.0), Grade::Likely);
        assert_eq!(grade(0.4, 2.0), Grade::UnderMargin);
        assert_eq!(grade(0.8, 2.0), Grade::Unclear);
        assert_eq!(grade(1.0, 0.2), Grade::AlmostCertain);
        assert!(graded(finding(1.0, 0.2), 1.0).is_within_margin());
        let mut several = [finding(4.2, 2.0), finding(0.0, 2.0), finding(0.0, 2.0)];
        judge_together(&mut several);
        assert_eq!(graded(several[0], 1.0).grade(), Grade::Hint);
    }

    #[test]
    fn an_amount_is_graded_for_the_gap_between_its_halves() {
        assert_eq!(graded(finding(0.2, 0.5), 3.0).grade(), Grade::UnderMargin);
        assert_eq!(graded(finding(0.2, 0.5), 5.0).grade(), Grade::Unclear);
    }

    #[test]
    fn halving_the_error_takes_four_times_the_nights() {
        let more = graded(finding(1.0, 2.0 * 4.0 / 2.8), 1.0)
            .more_nights(10)
            .unwrap();
        assert!((30..=31).contains(&more), "{more}");
    }
}
