//! How far an experiment has come, and at its end what it found.
//!
//! Looking every day and stopping at the first finding would nearly treble false alarms. So before
//! the end only overwhelming evidence is shown.

use jiff::civil::Date;
use oura_core::{Days, shift};

use super::{Experiment, UsualNoise};
use crate::stats::{Fit, column, mean};
use crate::{Effect, Finding, Point, Regression, Series, Shortfall, Wanted};

const EARLY_LEVEL: f64 = 0.001;
/// Of the nights on, and of those off.
const LEAST_NIGHTS: usize = 4;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Status {
    /// None of its nights has ended.
    NotStarted,
    Running,
    Finished,
    StoppedEarly,
}

impl Status {
    pub fn name(self) -> &'static str {
        match self {
            Self::NotStarted => "not_started",
            Self::Running => "running",
            Self::Finished => "finished",
            Self::StoppedEarly => "stopped_early",
        }
    }
}

#[derive(Clone, Debug)]
pub struct Trial {
    pub status: Status,
    /// The counted nights that have a value.
    pub recorded_on: usize,
    pub recorded_off: usize,
    /// The mornings of the counted nights that are over and have none.
    pub missed: Vec<Date>,
    /// The nights on against those off, as they were assigned. Only once it has finished or
    /// stopped.
    pub effect: Option<Effect>,
    /// The morning by which the evidence was overwhelming, and the effect until then. A finished
    /// experiment has this only if all its nights together show nothing, as happens when the wearer
    /// stopped on being told to.
    pub early: Option<(Date, Effect)>,
}

impl Trial {
    /// The days that it reads.
    pub fn reads(experiment: &Experiment) -> Days {
        UsualNoise::reads(shift(experiment.mornings.first, -1)).hull(experiment.mornings)
    }

    /// `known_to` is the last day for which `series` could have a value: today, or the end of an
    /// export.
    pub fn new(experiment: &Experiment, series: &Series, today: Date, known_to: Date) -> Self {
        let Days { first, last } = experiment.mornings;
        let so_far = Vec::from_iter(
            experiment
                .assignments()
                .filter(|night| night.is_counted && night.morning <= known_to),
        );
        let (recorded, unrecorded): (Vec<_>, Vec<_>) = so_far
            .into_iter()
            .partition(|night| series.get(night.morning).is_some());
        let recorded_on = recorded.iter().filter(|night| night.is_on).count();
        let look = |morning: Date| {
            Some((morning, effect(experiment, series, morning)))
                .filter(|(_, effect)| is_overwhelming(effect))
        };
        let first_overwhelming = || {
            recorded
                .iter()
                .map(|night| night.morning)
                .filter(|morning| *morning < last)
                .find_map(look)
        };

        let (status, effect, early) = if today < first {
            (Status::NotStarted, None, None)
        } else if known_to > last || (known_to == last && series.get(last).is_some()) {
            let effect = effect(experiment, series, last);
            let early = if effect.finding.verdict().is_clear() {
                None
            } else {
                first_overwhelming()
            };
            (Status::Finished, Some(effect), early)
        } else {
            // Nothing remembers an earlier answer, so the earlier looks are taken again.
            match recorded
                .last()
                .and_then(|night| look(night.morning))
                .or_else(first_overwhelming)
            {
                Some((morning, effect)) => {
                    (Status::StoppedEarly, Some(effect), Some((morning, effect)))
                }
                None => (Status::Running, None, None),
            }
        };
        let missed = unrecorded
            .iter()
            .map(|night| night.morning)
            .filter(|morning| *morning < known_to)
            .collect();
        Self {
            status,
            recorded_on,
            recorded_off: recorded.len() - recorded_on,
            missed,
            effect,
            early,
        }
    }
}

fn is_overwhelming(effect: &Effect) -> bool {
    effect
        .finding
        .estimate
        .is_ok_and(|estimate| estimate.p_value < EARLY_LEVEL)
}

/// From the nights up to `last`. The days before the experiment teach the noise and the weekdays,
/// and have a mean of their own.
fn effect(experiment: &Experiment, series: &Series, last: Date) -> Effect {
    let is_used = |(day, _): &Point| {
        experiment
            .assignment(*day)
            .is_none_or(|night| night.is_counted)
    };
    let points = Vec::from_iter(
        series
            .points(Days {
                last,
                ..Trial::reads(experiment)
            })
            .filter(is_used),
    );
    let side = |is_on: bool| {
        let is_on_side = |day: Date| {
            experiment
                .assignment(day)
                .is_some_and(|night| night.is_on == is_on)
        };
        Vec::from_iter(
            points
                .iter()
                .filter(|(day, _)| is_on_side(*day))
                .map(|(_, value)| *value),
        )
    };
    let (on, off) = (side(true), side(false));
    let estimate = || {
        Shortfall::unless_enough(on.len(), LEAST_NIGHTS, Wanted::WithFactor)?;
        Shortfall::unless_enough(off.len(), LEAST_NIGHTS, Wanted::WithoutFactor)?;
        Shortfall::unless_varied(series, &[&on[..], &off].concat())?;
        let mut regressors = vec![column(&points, |day| {
            experiment
                .assignment(day)
                .is_some_and(|night| night.is_on)
                .into()
        })];
        if points.len() > on.len() + off.len() {
            regressors.push(column(&points, |day| {
                experiment.mornings.contains(day).into()
            }));
        }
        Fit::of_regression(&Regression::new(points.clone(), regressors))
            .and_then(|model| model.coefficient(0))
            .ok_or(Shortfall::UNFIT)
    };
    Effect {
        median_at_the_top: None,
        contrast: 1.0,
        finding: Finding {
            n: on.len() + off.len(),
            estimate: estimate(),
        },
        n_with: on.len(),
        n_without: off.len(),
        mean_with: mean(&on),
        mean_without: mean(&off),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::experiment::tests::CODE;
    use crate::stats::vectors::{assert_estimate, day, series};

    /// On night `today`, for a wearer whose habit adds `size` up to night `kept_to`.
    fn trial(size: f64, kept_to: usize, today: usize) -> Trial {
        let experiment = Experiment::parse(CODE).unwrap();
        let is_on = |index| {
            index <= kept_to
                && experiment
                    .assignment(day(index))
                    .is_some_and(|night| night.is_on)
        };
        Trial::new(
            &experiment,
            &series(|index| size * f64::from(is_on(index))),
            day(today),
            day(today),
        )
    }

    #[test]
    fn an_effect_of_four_gives_the_known_estimate_and_only_at_the_end() {
        let finished = trial(4.0, 83, 83);
        assert_eq!(
            (finished.status, finished.recorded_on, finished.recorded_off),
            (Status::Finished, 14, 14)
        );
        assert_estimate(&finished.effect.unwrap().finding, [2.015, -0.626, 4.660]);
        assert_eq!(trial(4.0, 83, 55).status, Status::NotStarted);
        assert!(
            (56..83)
                .map(|today| trial(4.0, 83, today))
                .all(|each| each.status == Status::Running && each.effect.is_none())
        );
    }

    #[test]
    fn an_early_stop_still_stands_after_the_wearer_has_stopped() {
        let stopped = (56..83)
            .find(|today| trial(14.0, 83, *today).status == Status::StoppedEarly)
            .unwrap();
        assert!(stopped < 70);
        assert!(
            (stopped..83).all(|today| trial(14.0, stopped, today).status == Status::StoppedEarly)
        );
        let finished = trial(14.0, stopped, 90);
        assert_eq!(
            (finished.status, finished.early.map(|(morning, _)| morning)),
            (Status::Finished, Some(day(stopped)))
        );
    }
}
