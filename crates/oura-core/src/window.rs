//! Ranges of days and of time, and the only place that makes up for Oura's inexact bounds.
//!
//! Oura's date bounds differ by route and time zone, and nobody knows exactly how. So a request
//! asks for more than is wanted, and the answer is cut back by each document's own `day`.

use std::collections::HashSet;

use jiff::civil::Date;
use jiff::{SignedDuration, Timestamp};

use crate::{Collection, Dating, Days, Document, Documents, EARLIEST_DAY, shift};

/// Two days cover every reading of the bounds in every zone; the third is for timestamps that
/// disagree with `day`.
const MARGIN_DAYS: i64 = 3;
const SECOND: SignedDuration = SignedDuration::from_secs(1);
/// Oura refuses more than 30 days, and the margin adds two seconds.
const LONGEST_TIME_RANGE: SignedDuration = SignedDuration::from_secs(30 * 86_400 - 2);

/// Whole seconds, with both ends included.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct TimeRange {
    pub start: Timestamp,
    pub end: Timestamp,
}

impl TimeRange {
    /// Parts that are short enough for one request each.
    pub fn requests(self) -> impl Iterator<Item = Self> {
        let starts = std::iter::successors(Some(self.start), |start| {
            start.checked_add(LONGEST_TIME_RANGE + SECOND).ok()
        });
        starts
            .take_while(move |start| *start <= self.end)
            .map(move |start| Self {
                start,
                end: start
                    .checked_add(LONGEST_TIME_RANGE)
                    .unwrap_or(self.end)
                    .min(self.end),
            })
    }
}

/// Which documents of a collection are wanted.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Window {
    Days(Days),
    Times(TimeRange),
    /// The newest row of a time series.
    Latest,
    /// Everything in an undated collection.
    All,
}

impl Window {
    /// What to ask for, so that everything in `self` is among the answers.
    pub fn widen(self, collection: &Collection) -> Self {
        match self {
            Self::Days(range) => {
                let first = match collection.dating {
                    Dating::Span { look_back_days, .. } => {
                        shift(range.first, -look_back_days).max(EARLIEST_DAY)
                    }
                    _ => range.first,
                };
                Self::Days(Days {
                    first: shift(first, -MARGIN_DAYS),
                    last: shift(range.last, MARGIN_DAYS),
                })
            }
            Self::Times(TimeRange { start, end }) => Self::Times(TimeRange {
                start: start.checked_sub(SECOND).unwrap_or(start),
                end: end.checked_add(SECOND).unwrap_or(end),
            }),
            Self::Latest | Self::All => self,
        }
    }

    /// Those of `documents` that belong to this window, oldest first and once each.
    pub fn trim(self, collection: &Collection, mut documents: Vec<Document>) -> Documents {
        // Data can change between two pages, and bring a document round again.
        let mut ids = HashSet::new();
        documents.retain(|document| {
            self.holds(collection, document)
                && document
                    .id()
                    .is_none_or(|id| ids.insert((document.day(), id.to_owned())))
        });
        self.order(documents)
    }

    pub fn order(self, mut documents: Vec<Document>) -> Documents {
        documents.sort_by(|a, b| a.position().cmp(b.position()));
        match self {
            Self::Latest => documents.pop().into_iter().collect(),
            _ => documents.into(),
        }
    }

    fn holds(self, collection: &Collection, document: &Document) -> bool {
        match (self, collection.dating) {
            (Self::Days(range), Dating::Span { open_ended, .. }) => {
                let end =
                    document
                        .end_day()
                        .unwrap_or(if open_ended { Date::MAX } else { Date::MIN });
                document.day() <= range.last && range.first <= end.max(document.day())
            }
            (Self::Days(range), _) => range.contains(document.day()),
            (Self::Times(range), _) => {
                (range.start..=range.end).contains(&document.position().instant())
            }
            (Self::Latest | Self::All, _) => true,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::collection::HEART_RATE;

    #[test]
    fn a_long_time_range_becomes_adjoining_requests_of_at_most_30_days() {
        let range = TimeRange {
            start: Timestamp::constant(0, 0),
            end: Timestamp::constant(90 * 86_400, 0),
        };
        let parts: Vec<TimeRange> = range.requests().collect();
        assert_eq!(
            (parts.len(), parts[0].start, parts[3].end),
            (4, range.start, range.end)
        );
        assert!(
            parts
                .windows(2)
                .all(|pair| pair[1].start == pair[0].end + SECOND)
        );
        for part in parts {
            let Window::Times(asked) = Window::Times(part).widen(&HEART_RATE) else {
                panic!("not a time range")
            };
            assert!(asked.end.duration_since(asked.start) <= SignedDuration::from_hours(30 * 24));
        }
    }
}
