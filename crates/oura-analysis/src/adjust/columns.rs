//! A question's covariates as columns, less those that cannot be in one model with its factor.
//!
//! Two habits cannot be told apart if weekdays and covariates leave the factor a sum of squares
//! under 4, which is about four nights on which they part. It must also be under half of what
//! weekdays alone leave. The estimate is then the sum of their coefficients. A covariate that comes
//! on nearly all the nights *without* the factor is dropped instead, since it is what the factor is
//! set against.

use jiff::civil::Date;

use super::EffectQuestion;
use crate::effect::{LEAST_CONTRAST, amounts};
use crate::stats::{Basis, correlation, sum_of_squares};
use crate::{Pair, Predictor, Series, Timing};

/// The weekdays and the factor take up so many nights, and each covariate so many more.
const NIGHTS_WITHOUT_COVARIATES: usize = 14;
const NIGHTS_FOR_A_COVARIATE: usize = 5;

/// The values of `series` on `days`, with their mean for those that are missing. Nothing, if all
/// are.
pub(crate) fn filled(series: &Series, days: &[Date]) -> Option<Vec<f64>> {
    let mut values = Vec::from_iter(
        series
            .on(days.iter().copied())
            .map(|value| value.unwrap_or(f64::NAN)),
    );
    let (sum, count) = values
        .iter()
        .filter(|value| !value.is_nan())
        .fold((0.0, 0), |(sum, count), value| (sum + value, count + 1));
    values
        .iter_mut()
        .filter(|value| value.is_nan())
        .for_each(|value| *value = sum / f64::from(count));
    (count > 0).then_some(values)
}

pub(crate) struct Covariate {
    /// Among those of the question.
    pub place: usize,
    pub values: Vec<f64>,
    /// With the factor, within weekdays.
    pub correlation: f64,
    /// How much more of it there is for each unit of the factor.
    pub slope: f64,
    is_event: bool,
}

pub(crate) struct Columns {
    pub days: Vec<Date>,
    pub covariates: Vec<Covariate>,
    pub twins: Vec<Covariate>,
    pub opposites: Vec<usize>,
    weekdays: Basis,
}

impl Columns {
    pub fn new(question: &EffectQuestion, pairs: &[Pair]) -> Self {
        let days = Vec::from_iter(pairs.iter().map(|pair| pair.day));
        let weekdays = if question.factor.allows_for_weekdays() {
            Basis::of_weekdays(&days)
        } else {
            Basis::of_a_constant(days.len())
        };
        let factor = weekdays.residuals(&amounts(pairs));
        let mut covariates = Vec::new();
        for (place, covariate) in question.covariates.iter().enumerate() {
            // Yesterday's steps would stand in for what the factor did to them.
            let is_outcome = covariate.predictor.metric().is_some_and(|of| {
                of == question.metric
                    || (question.metric.timing == Timing::Day && of.is_linked_to(question.metric))
            });
            let is_beside_the_point = matches!(covariate.predictor, Predictor::Control(control) if !control.bears_on(question.metric));
            if !is_outcome
                && !is_beside_the_point
                && let Some(values) = filled(covariate.exposure.series(), &days)
            {
                let residuals = weekdays.residuals(&values);
                let correlation = correlation(&factor, &residuals);
                let slope =
                    correlation * (sum_of_squares(&residuals) / sum_of_squares(&factor)).sqrt();
                covariates.push(Covariate {
                    place,
                    values,
                    correlation,
                    slope,
                    is_event: covariate.exposure.is_event(),
                });
            }
        }
        covariates.truncate(
            days.len().saturating_sub(NIGHTS_WITHOUT_COVARIATES) / NIGHTS_FOR_A_COVARIATE,
        );
        let mut columns = Self {
            days,
            covariates,
            twins: Vec::new(),
            opposites: Vec::new(),
            weekdays,
        };
        if let Some(twin) = columns
            .covariates
            .iter()
            .position(|each| Some(each.place) == question.twin)
        {
            columns.twins.push(columns.covariates.remove(twin));
        }
        columns.set_apart_the_inseparable(&factor, question.factor.exposure.is_event());
        columns
    }

    /// Takes out the likest covariates until enough of the factor is left to measure.
    fn set_apart_the_inseparable(&mut self, factor: &[f64], is_event: bool) {
        let whole = sum_of_squares(factor);
        // A rare factor has little to spare, and is not to lose that to a chance likeness.
        let least = if is_event {
            LEAST_CONTRAST.min(whole / 2.0)
        } else {
            whole / 100.0
        };
        loop {
            let mut basis = self.weekdays.clone();
            for covariate in &self.covariates {
                basis.add(&covariate.values);
            }
            let left = sum_of_squares(&basis.residuals(factor));
            let likeness = |place: &usize| self.covariates[*place].correlation.abs();
            let likest =
                (0..self.covariates.len()).max_by(|a, b| likeness(a).total_cmp(&likeness(b)));
            let Some(likest) = likest.filter(|_| left < least) else {
                return;
            };
            let covariate = self.covariates.remove(likest);
            if covariate.correlation > 0.0 {
                self.twins.push(covariate);
            } else {
                self.opposites.push(covariate.place);
            }
        }
    }

    /// For each twin that is an event, its values less those of `factor`.
    pub fn twins_less(&self, factor: &[f64]) -> Vec<Vec<f64>> {
        let less = |twin: &Covariate| {
            twin.values
                .iter()
                .zip(factor)
                .map(|(own, factor)| own - factor)
                .collect()
        };
        let mut columns = Vec::from_iter(self.twins.iter().filter(|twin| twin.is_event).map(less));
        if !columns.is_empty() {
            let mut basis = self.weekdays.clone();
            basis.add(factor);
            columns.retain(|column: &Vec<f64>| basis.add(column));
        }
        columns
    }

    /// `own`, and then the covariates that say something new. It drops the others.
    pub fn after(&mut self, mut own: Vec<Vec<f64>>) -> Vec<Vec<f64>> {
        let mut basis = self.weekdays.clone();
        for column in &own {
            basis.add(column);
        }
        self.covariates
            .retain(|covariate| basis.add(&covariate.values));
        own.extend(
            self.covariates
                .iter()
                .map(|covariate| covariate.values.clone()),
        );
        own
    }

    /// Adds another column of the covariate at `place`, such as its values a night earlier.
    pub fn add(&mut self, place: usize, values: Vec<f64>) {
        self.covariates.push(Covariate {
            place,
            values,
            correlation: 0.0,
            slope: 0.0,
            is_event: false,
        });
    }

    pub fn places(&self) -> Vec<usize> {
        self.covariates
            .iter()
            .map(|covariate| covariate.place)
            .collect()
    }
}
