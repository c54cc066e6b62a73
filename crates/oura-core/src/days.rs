//! Calendar days, and the hours at which Oura's days turn.

use std::ops::Range;

use jiff::SignedDuration;
use jiff::civil::{Date, date};

/// No ring recorded anything before this.
pub const EARLIEST_DAY: Date = date(2015, 1, 1);
/// Oura's activity day runs from this hour to the same hour of the next date. Until then, the
/// evening is still going on.
pub const ACTIVITY_DAY_HOUR: i8 = 4;
/// A sleep that ends after this hour is dated to the next day.
pub const SLEEP_DAY_HOUR: i8 = 18;

#[inline]
pub fn shift(day: Date, days: i64) -> Date {
    day.saturating_add(SignedDuration::from_hours(
        days.saturating_mul(24).clamp(-200_000_000, 200_000_000),
    ))
}

/// Negative if `to` is the earlier.
#[inline]
pub fn days_between(from: Date, to: Date) -> i64 {
    to.duration_since(from).as_hours() / 24
}

/// Consecutive days, with both ends included.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Days {
    pub first: Date,
    pub last: Date,
}

impl Days {
    pub const ALL: Self = Self {
        first: Date::MIN,
        last: Date::MAX,
    };

    pub fn single(day: Date) -> Self {
        Self {
            first: day,
            last: day,
        }
    }

    /// The `count` days up to and including `last`.
    #[inline]
    pub fn ending(last: Date, count: i64) -> Self {
        Self {
            first: shift(last, 1 - count),
            last,
        }
    }

    #[inline]
    pub fn count(self) -> i64 {
        (days_between(self.first, self.last) + 1).max(0)
    }

    #[inline]
    pub fn contains(self, day: Date) -> bool {
        self.first <= day && day <= self.last
    }

    pub fn iter(self) -> impl DoubleEndedIterator<Item = Date> {
        (0..self.count()).map(move |index| shift(self.first, index))
    }

    #[inline]
    pub fn widened(self, before: i64, after: i64) -> Self {
        Self {
            first: shift(self.first, -before),
            last: shift(self.last, after),
        }
    }

    /// The days in both, which may be none.
    pub fn overlap(self, other: Self) -> Self {
        Self {
            first: self.first.max(other.first),
            last: self.last.min(other.last),
        }
    }

    /// Both, and the days between them.
    pub fn hull(self, other: Self) -> Self {
        Self {
            first: self.first.min(other.first),
            last: self.last.max(other.last),
        }
    }

    /// Consecutive parts, of the given lengths in days.
    pub fn split(self, lengths: impl IntoIterator<Item = i64>) -> impl Iterator<Item = Self> {
        lengths.into_iter().scan(self.first, move |first, length| {
            let part = Self {
                first: *first,
                last: shift(*first, length.max(1) - 1).min(self.last),
            };
            *first = shift(part.last, 1);
            (part.first <= self.last).then_some(part)
        })
    }

    /// Where these days lie in `dated`, which is oldest first.
    pub fn places<T>(self, dated: &[(Date, T)]) -> Range<usize> {
        let start = dated.partition_point(|(day, _)| *day < self.first);
        start..start + dated[start..].partition_point(|(day, _)| *day <= self.last)
    }

    pub fn slice<T>(self, dated: &[(Date, T)]) -> &[(Date, T)] {
        &dated[self.places(dated)]
    }

    /// The unbroken stretches of `days`, which must be in order.
    pub fn runs(days: impl IntoIterator<Item = Date>) -> Vec<Self> {
        let mut runs: Vec<Self> = Vec::new();
        for day in days {
            match runs.last_mut() {
                Some(run) if shift(run.last, 1) == day => run.last = day,
                _ => runs.push(Self {
                    first: day,
                    last: day,
                }),
            }
        }
        runs
    }
}

impl std::fmt::Display for Days {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self.first == self.last {
            true => write!(formatter, "{}", self.first),
            false => write!(formatter, "{} to {}", self.first, self.last),
        }
    }
}
