//! The noise model with several regressors, and any contrast of their coefficients.

use crate::stats::{Fit, Mixture, Whitened, has_a_spread, residuals, tamed, weekday_columns};
use crate::{Estimate, Point, side_by_side};

/// The work of whitening grows with the square of the columns, so sharing more than these saves
/// nothing.
const MOST_SHARED_COLUMNS: usize = 28;

/// Values, and the regressors that are to explain them beside weekdays and slow drift.
#[derive(Clone, Debug)]
pub(crate) struct Regression {
    points: Vec<Point>,
    /// The regressors, and last the values.
    columns: Vec<Vec<f64>>,
    /// Whether it is fitted a second time, with its wild values pulled in.
    is_robust: bool,
    has_weekdays: bool,
}

impl Regression {
    /// `points` are oldest first, and each regressor has a number for every one of them.
    pub fn new(points: Vec<Point>, mut regressors: Vec<Vec<f64>>) -> Self {
        regressors.push(points.iter().map(|(_, value)| *value).collect());
        Self {
            points,
            columns: regressors,
            is_robust: false,
            has_weekdays: true,
        }
    }

    pub fn robust(self) -> Self {
        Self {
            is_robust: has_a_spread(self.values()),
            ..self
        }
    }

    /// For a regressor that is itself made of weekdays.
    pub fn without_weekdays(self) -> Self {
        Self {
            has_weekdays: false,
            ..self
        }
    }

    fn values(&self) -> &[f64] {
        self.columns.last().map_or(&[], Vec::as_slice)
    }

    /// `regressors` and `values` are the places of its columns in `whitened`.
    fn fit(&self, whitened: &Whitened, regressors: &[usize], values: usize) -> Option<Fit> {
        if self.is_robust
            && let Some(residuals) = residuals(whitened, regressors, values)
            && let Some(tamed) = tamed(self.values(), &residuals)
        {
            let count = regressors.len();
            let whitened = whitened.with_values(regressors, &tamed);
            return Fit::of_columns(&whitened, &Vec::from_iter(0..count), count);
        }
        Fit::of_columns(whitened, regressors, values)
    }

    fn is_well_formed(&self) -> bool {
        let has_every_row = self
            .columns
            .iter()
            .all(|column| column.len() == self.points.len());
        has_every_row && !self.points.is_empty() && self.points.is_sorted_by(|a, b| a.0 < b.0)
    }
}

impl Fit {
    /// Nothing, if the values are too few or all the same, or a regressor cannot be told from the
    /// weekdays and the others.
    pub fn of_regression(regression: &Regression) -> Option<Self> {
        Self::of_regressions(&[regression], Some).pop()?
    }

    /// `read` of each one's model. Those on the same days share most of the work, and all run side
    /// by side.
    pub fn of_regressions<T: Send>(
        regressions: &[&Regression],
        read: impl Fn(Self) -> Option<T> + Sync,
    ) -> Vec<Option<T>> {
        let fitted = side_by_side(&Batch::all(regressions), |batch| {
            let whitened = batch.whitened();
            side_by_side(&batch.members, |(place, columns)| {
                let (values, regressors) = columns.split_last()?;
                let fit = regressions[*place].fit(&whitened, regressors, *values)?;
                Some((*place, read(fit)?))
            })
        });
        let mut results = Vec::from_iter(regressions.iter().map(|_| None));
        for (place, result) in fitted.into_iter().flatten().flatten() {
            results[place] = Some(result);
        }
        results
    }

    /// The coefficient of the regressor at that place.
    pub fn coefficient(&self, place: usize) -> Option<Estimate> {
        self.sum_of_coefficients(&Vec::from_iter(
            (0..=place).map(|each| f64::from(each == place)),
        ))
    }

    /// The sum of the first coefficients, each times its weight.
    pub fn sum_of_coefficients(&self, weights: &[f64]) -> Option<Estimate> {
        self.distribution(weights).map(Estimate::from)
    }

    /// The one-sided p-value against that sum being 0 or less.
    pub(crate) fn p_value_above_zero(&self, weights: &[f64]) -> Option<f64> {
        let distribution = self.distribution(weights)?;
        let half = distribution.p_value() / 2.0;
        Some(if distribution.centre() > 0.0 {
            half
        } else {
            1.0 - half
        })
    }

    fn distribution(&self, weights: &[f64]) -> Option<Mixture> {
        let zeros = self.regressor_count().checked_sub(weights.len())?;
        self.contrast(&[weights, &vec![0.0; zeros]].concat())
    }
}

/// Regressions on the same days, with each column that they have in common only once.
struct Batch<'a> {
    points: &'a [Point],
    has_weekdays: bool,
    columns: Vec<&'a [f64]>,
    /// The place of each regression among all, and those of its columns here.
    members: Vec<(usize, Vec<usize>)>,
}

impl<'a> Batch<'a> {
    fn all(regressions: &[&'a Regression]) -> Vec<Self> {
        let mut batches: Vec<Self> = Vec::new();
        for (place, regression) in regressions.iter().enumerate() {
            if regression.is_well_formed()
                && !batches
                    .iter_mut()
                    .rev()
                    .any(|batch| batch.take(place, regression))
            {
                batches.push(Self::of(place, regression));
            }
        }
        batches
    }

    fn whitened(&self) -> Whitened {
        let controls = match self.has_weekdays {
            true => weekday_columns(self.points),
            false => vec![vec![1.0; self.points.len()]],
        };
        Whitened::new(self.points, &controls, &self.columns)
    }

    fn of(place: usize, regression: &'a Regression) -> Self {
        let columns = Vec::from_iter(regression.columns.iter().map(Vec::as_slice));
        Self {
            points: &regression.points,
            has_weekdays: regression.has_weekdays,
            members: vec![(place, (0..columns.len()).collect())],
            columns,
        }
    }

    /// Whether it has the same days and room for the columns, and so was taken in.
    fn take(&mut self, place: usize, regression: &'a Regression) -> bool {
        let is_same_day = |(own, other): (&Point, &Point)| own.0 == other.0;
        if self.has_weekdays != regression.has_weekdays
            || self.points.len() != regression.points.len()
            || !self.points.iter().zip(&regression.points).all(is_same_day)
        {
            return false;
        }
        let mut columns = self.columns.clone();
        let mut places = Vec::new();
        for column in &regression.columns {
            places.push(
                columns
                    .iter()
                    .position(|known| known == column)
                    .unwrap_or_else(|| {
                        columns.push(column);
                        columns.len() - 1
                    }),
            );
        }
        let has_room = columns.len() <= MOST_SHARED_COLUMNS;
        if has_room {
            self.columns = columns;
            self.members.push((place, places));
        }
        has_room
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Finding;
    use crate::stats::vectors::{NIGHTS, assert_estimate, companion, habit, nights, series};

    fn regression(from: usize, regressors: &[fn(usize) -> f64]) -> Regression {
        let points = series(|index| -6.0 * habit(index))
            .points(nights())
            .skip(from)
            .collect();
        Regression::new(
            points,
            regressors
                .iter()
                .map(|of| (from..NIGHTS).map(of).collect())
                .collect(),
        )
    }

    #[track_caller]
    fn check(estimate: Option<Estimate>, expected: [f64; 3]) {
        assert_estimate(
            &Finding {
                n: NIGHTS,
                estimate: Ok(estimate.unwrap()),
            },
            expected,
        );
    }

    #[test]
    fn a_habit_and_its_companion_give_the_known_estimates() {
        check(
            Fit::of_regression(&regression(0, &[companion]))
                .unwrap()
                .coefficient(0),
            [-4.095, -6.635, -1.567],
        );
        let both = Fit::of_regression(&regression(0, &[companion, habit])).unwrap();
        check(both.coefficient(0), [-0.263, -2.704, 2.177]);
        check(both.coefficient(1), [-6.774, -9.036, -4.510]);
        check(
            both.sum_of_coefficients(&[1.0, 1.0]),
            [-7.037, -8.873, -5.197],
        );
        assert_eq!(both.coefficient(2), None);
    }

    #[test]
    fn wild_nights_are_pulled_in_for_the_known_estimate() {
        let wild = series(|index| -3.0 * habit(index) + 20.0 * f64::from(index % 19 == 5));
        let plain = Regression::new(
            wild.points(nights()).collect(),
            vec![(0..NIGHTS).map(habit).collect()],
        );
        check(
            Fit::of_regression(&plain).unwrap().coefficient(0),
            [-5.522, -8.492, -2.552],
        );
        check(
            Fit::of_regression(&plain.robust()).unwrap().coefficient(0),
            [-4.323, -6.336, -2.307],
        );
    }

    #[test]
    fn sharing_the_work_changes_no_result() {
        let all = [
            regression(0, &[companion, habit]),
            regression(3, &[habit]),
            regression(0, &[habit, habit]),
            regression(0, &[habit]),
            regression(NIGHTS, &[habit]),
            Regression::new(series(habit).points(nights()).collect(), vec![vec![1.0]]),
        ];
        let shared = Fit::of_regressions(&all.each_ref(), |model| model.coefficient(0));
        assert_eq!(
            shared,
            all.each_ref()
                .map(|each| Fit::of_regression(each)?.coefficient(0))
        );
        assert_eq!(
            Vec::from_iter(shared.iter().map(Option::is_some)),
            [true, true, false, true, false, false]
        );
    }
}
