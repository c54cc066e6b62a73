//! A value for some of the days.

use std::collections::BTreeMap;

use jiff::civil::Date;
use oura_core::{Days, shift};

/// Where `day` is among `entries`, which are oldest first, or else where it would go.
pub(crate) fn place_of<T>(day: Date, entries: &[(Date, T)]) -> Result<usize, usize> {
    // One number compares without a branch, and searching is much of the time of a simple question.
    let rank = |day: Date| {
        i32::from(day.year()) << 16 | i32::from(day.month()) << 8 | i32::from(day.day())
    };
    entries.binary_search_by_key(&rank(day), |(own, _)| rank(*own))
}

/// A day and its value.
pub type Point = (Date, f64);

/// At most one finite value a day. A day without one is missing, never zero.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Series {
    points: std::sync::Arc<Vec<Point>>,
    /// Whether it is the wearer's own record. A weight or a mood can drift in ways that the ring's
    /// readings do not.
    pub(crate) is_supplied: bool,
    /// Whether each value is a yes or a no. The values cannot tell, since a dose too may be 0 or
    /// 100.
    pub(crate) is_event: bool,
}

impl Series {
    /// Marks it as the wearer's own record, which the series of a supplied metric is.
    pub fn supplied(self) -> Self {
        Self {
            is_supplied: true,
            ..self
        }
    }

    /// Marks it as the values of an [event](crate::metric::Kind::Event).
    pub fn of_an_event(self) -> Self {
        Self {
            is_event: true,
            ..self
        }
    }

    /// With `change` of each value in its place.
    pub fn map(&self, change: impl Fn(Point) -> f64) -> Self {
        let Self { points, .. } = self
            .points
            .iter()
            .map(|point| (point.0, change(*point)))
            .collect();
        Self { points, ..*self }
    }

    /// With only the days that `keep` accepts.
    pub fn only(&self, keep: impl Fn(Date) -> bool) -> Self {
        Self {
            points: Vec::from_iter(self.points.iter().copied().filter(|(day, _)| keep(*day)))
                .into(),
            ..*self
        }
    }

    pub fn get(&self, day: Date) -> Option<f64> {
        Some(self.points[place_of(day, &self.points).ok()?].1)
    }

    /// Oldest first.
    pub fn points(&self, days: Days) -> impl DoubleEndedIterator<Item = Point> {
        days.slice(&self.points).iter().copied()
    }

    pub fn values(&self, days: Days) -> Vec<f64> {
        self.points(days).map(|(_, value)| value).collect()
    }

    /// The value on each of `days`, which must be in order.
    pub(crate) fn on(
        &self,
        days: impl IntoIterator<Item = Date>,
    ) -> impl Iterator<Item = Option<f64>> {
        let mut points = self.points.iter().peekable();
        days.into_iter().map(move |day| {
            while points.next_if(|(own, _)| *own < day).is_some() {}
            points
                .peek()
                .filter(|(own, _)| *own == day)
                .map(|(_, value)| *value)
        })
    }

    /// With each value dated so many days later.
    pub(crate) fn shifted(&self, days: i64) -> Self {
        self.points
            .iter()
            .map(|(day, value)| (shift(*day, days), *value))
            .collect()
    }

    /// Nothing, if none of `days` has a value.
    pub fn mean(&self, days: Days) -> Option<f64> {
        crate::stats::mean(&self.values(days))
    }

    /// Those of `days` that have no value.
    pub fn gaps(&self, days: Days) -> impl Iterator<Item = Date> {
        let mut present = self.points(days).peekable();
        days.iter()
            .filter(move |day| present.next_if(|(own, _)| own == day).is_none())
    }

    /// The mean of the `window` days centred on each day that has a value, where half of them have
    /// one. Days before the first value or after the last do not count, so the mean reaches both
    /// ends.
    pub fn running_mean(&self, window: i64) -> Self {
        let extent = self.extent(Days::ALL).unwrap_or(Days::ALL);
        let around = |(day, _): &Point| {
            let days = Days::ending(*day, 1)
                .widened(window / 2, window / 2)
                .overlap(extent);
            let values = self.values(days);
            let is_enough = 2 * values.len() as i64 >= days.count().max(window / 2 + 1);
            Some((*day, crate::stats::mean(&values).filter(|_| is_enough)?))
        };
        self.points.iter().filter_map(around).collect()
    }

    /// From the first of `days` that has a value to the last.
    pub fn extent(&self, days: Days) -> Option<Days> {
        Some(Days {
            first: self.points(days).next()?.0,
            last: self.points(days).next_back()?.0,
        })
    }
}

impl FromIterator<Point> for Series {
    fn from_iter<I: IntoIterator<Item = Point>>(points: I) -> Self {
        // No reading comes near this bound, and below it no sum of squares can overflow.
        let mut points: Vec<Point> = points
            .into_iter()
            .filter(|(_, value)| value.abs() < 1e12)
            .collect();
        if !points.is_sorted_by(|a, b| a.0 < b.0) {
            // Of two values for one day, the later stays.
            points = points
                .into_iter()
                .collect::<BTreeMap<Date, f64>>()
                .into_iter()
                .collect();
        }
        Self {
            points: points.into(),
            ..Self::default()
        }
    }
}
