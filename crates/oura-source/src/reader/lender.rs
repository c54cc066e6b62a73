//! The export beside the API. It gives a route that the API refuses, the days that the API has
//! nothing of, and long ranges of pulse, for which the API is slow. Each day of a route comes from
//! one source alone.

use std::collections::BTreeSet;
use std::sync::atomic::{AtomicBool, Ordering};

use futures::future::try_join_all;
use jiff::civil::Date;
use jiff::tz::Offset;
use oura_analysis::{Pulse, Route, Span};
use oura_api::Error;
use oura_core::collection::{DAILY_SLEEP, HEART_RATE};
use oura_core::{
    Collection, Dating, Days, Document, Documents, TimeRange, Window, days_between, shift,
};
use oura_history::is_occasional;
use tokio::sync::OnceCell;

use super::records::RouteRecords;
use crate::loans::Loans;
use crate::{Export, Reader, SourceError, add_seconds};

/// A range of pulse is long from so many days on.
const LONG_DAYS: i64 = 15;
/// The pages of one request can only follow one another. So where the export leaves no more than
/// this to the API, each day is a request of its own.
const MOST_SINGLE_DAYS: i64 = 31;
/// The API knows a time if it has a night within so many days of it.
const NEAR_DAYS: i64 = 3;

pub(crate) struct Lender<'a> {
    pub export: &'a Export,
    pub reader: Reader<'a>,
    pub loans: &'a Loans,
    pub is_pulse_long: AtomicBool,
    /// See [`Reader::may_borrow_from`].
    pub may_lend: OnceCell<bool>,
}

/// A part of a range of pulse, and whether it is taken from the export without asking the API.
type Piece = (TimeRange, bool);

impl Reader<'_> {
    /// The documents of `window`, oldest first. With `fields`, the others may be left out.
    pub async fn list(
        &self,
        collection: &'static Collection,
        window: Window,
        fields: &[&'static str],
    ) -> Result<Documents, SourceError> {
        let Some(lender) = self.lender_of(collection) else {
            return self.own_list(collection, window, fields).await;
        };
        let range = match window {
            Window::Times(range) => range,
            Window::Days(days) => {
                return self
                    .filled_list(lender, collection, (window, days), fields)
                    .await;
            }
            Window::Latest | Window::All => return self.own_list(collection, window, fields).await,
        };
        let read = async |(piece, is_spared): Piece| {
            let (window, days) = (Window::Times(piece), self.clock.days_touched(piece));
            if is_spared
                && let (true, Ok(documents)) = futures::join!(
                    self.may_borrow_from(lender),
                    lender.reader.own_list(collection, window, fields)
                )
            {
                lender.loans.note_export(collection, days.iter());
                return Ok(documents);
            }
            self.filled_list(lender, collection, (window, days), fields)
                .await
        };
        let pieces = if *collection == HEART_RATE {
            lender.pieces(range)
        } else {
            vec![(range, false)]
        };
        Ok(try_join_all(pieces.into_iter().map(read))
            .await?
            .concat()
            .into())
    }

    /// The records of `route` on `days`, up to today, with at least `fields`.
    pub async fn records(
        &self,
        route: Route,
        fields: &BTreeSet<&'static str>,
        days: Days,
    ) -> Result<RouteRecords, SourceError> {
        let collection = route.collection();
        let own = self.own_records(route, fields, days).await;
        let Some(lender) = self.lender_of(collection) else {
            return own;
        };
        let own = match own {
            Ok(own) => own,
            Err(error) => {
                let theirs = lender.reader.own_records(route, fields, days);
                return self.in_place(lender, collection, days, error, theirs).await;
            }
        };
        let theirs = lender
            .reader
            .own_records(route, &BTreeSet::new(), days)
            .await;
        let theirs = theirs.map(|records| records.days()).unwrap_or_default();
        match self
            .lent_days(lender, collection, days, &own.days(), theirs)
            .await
            .is_empty()
        {
            true => Ok(own),
            false => self.records_of_lists(route, fields, days).await,
        }
    }

    /// Says how long a range is that will be read in parts.
    pub fn expect_pulse_of(&self, days: Days) {
        if let Some(lender) = &self.lender {
            lender
                .is_pulse_long
                .store(days.count() >= LONG_DAYS, Ordering::Relaxed);
        }
    }

    /// The samples of `range` that hold a pulse.
    pub async fn pulse(&self, range: TimeRange) -> Result<Pulse, SourceError> {
        let Some(lender) = self.lender_of(&HEART_RATE) else {
            return self.own_pulse(range).await;
        };
        let read = async |(piece, is_spared): Piece| {
            if is_spared
                && let (true, Ok(pulse)) =
                    futures::join!(self.may_borrow_from(lender), lender.reader.own_pulse(piece))
            {
                lender
                    .loans
                    .note_export(&HEART_RATE, self.clock.days_touched(piece).iter());
                return Ok(pulse);
            }
            self.filled_pulse(lender, piece).await
        };
        let mut whole = Pulse::default();
        for pulse in try_join_all(lender.pieces(range).into_iter().map(read)).await? {
            whole.append(&pulse, i64::MIN, i64::MAX);
        }
        Ok(whole)
    }

    /// An old list of rings would hide a new one.
    fn lender_of(&self, collection: &Collection) -> Option<&Lender<'_>> {
        self.lender
            .as_deref()
            .filter(|_| collection.dating != Dating::Undated)
    }

    async fn filled_list(
        &self,
        lender: &Lender<'_>,
        collection: &'static Collection,
        (window, days): (Window, Days),
        fields: &[&'static str],
    ) -> Result<Documents, SourceError> {
        let theirs = lender.reader.own_list(collection, window, fields);
        let own = match self.own_list(collection, window, fields).await {
            Ok(own) => own,
            Err(error) => return self.in_place(lender, collection, days, error, theirs).await,
        };
        let day_of = |document: &Document| match collection.dating {
            Dating::Instant => self.clock.day_of(document.position().instant()),
            _ => document.day(),
        };
        let had = BTreeSet::from_iter(own.iter().map(day_of));
        let may_lend = lender
            .covered(collection, days)
            .any(|day| !had.contains(&day));
        let theirs = if may_lend {
            theirs.await.unwrap_or_default()
        } else {
            Documents::default()
        };
        // Oura may since have moved a document to another day.
        let ids = BTreeSet::from_iter(own.iter().filter_map(Document::id));
        let theirs = Vec::from_iter(
            theirs
                .iter()
                .filter(|document| document.id().is_none_or(|id| !ids.contains(id))),
        );
        let lent = self
            .lent_days(
                lender,
                collection,
                days,
                &had,
                theirs.iter().copied().map(day_of).collect(),
            )
            .await;
        if lent.is_empty() {
            return Ok(own);
        }
        lender.loans.note_export(collection, lent.iter().copied());
        let lent = theirs
            .into_iter()
            .filter(|document| lent.contains(&day_of(document)));
        Ok(window.order(own.iter().chain(lent).cloned().collect()))
    }

    async fn filled_pulse(
        &self,
        lender: &Lender<'_>,
        range: TimeRange,
    ) -> Result<Pulse, SourceError> {
        let days = self.clock.days_touched(range);
        let theirs = lender.reader.own_pulse(range);
        let own = match self.own_pulse(range).await {
            Ok(own) => own,
            Err(error) => {
                return self
                    .in_place(lender, &HEART_RATE, days, error, theirs)
                    .await;
            }
        };
        let days_of = |pulse: &Pulse| {
            BTreeSet::from_iter(
                pulse
                    .buckets(Span::Day, &self.clock.zone)
                    .iter()
                    .map(|bucket| self.clock.day_of(bucket.start)),
            )
        };
        let had = days_of(&own);
        let may_lend = lender
            .covered(&HEART_RATE, days)
            .any(|day| !had.contains(&day));
        let theirs = if may_lend {
            theirs.await.unwrap_or_default()
        } else {
            Pulse::default()
        };
        let lent = self
            .lent_days(lender, &HEART_RATE, days, &had, days_of(&theirs))
            .await;
        let mut whole = Pulse::default();
        for day in days.iter() {
            let TimeRange { start, end } = self.clock.whole_days(Days::single(day));
            whole.append(
                if lent.contains(&day) { &theirs } else { &own },
                start.as_second(),
                end.as_second(),
            );
        }
        lender.loans.note_export(&HEART_RATE, lent);
        Ok(whole)
    }

    /// Those of `theirs` to take from the export, where the API `had` documents on some of `days`.
    /// It notes the rest as the API's.
    async fn lent_days(
        &self,
        lender: &Lender<'_>,
        collection: &Collection,
        days: Days,
        had: &BTreeSet<Date>,
        theirs: BTreeSet<Date>,
    ) -> BTreeSet<Date> {
        let mut lent = &theirs - had;
        for unfinished in lender.export.coverage().unfinished(collection) {
            lent.remove(&unfinished);
        }
        // A tag or a workout that the API lacks in a time that it knows has been deleted.
        if is_occasional(collection)
            && let Some((first, last)) = lent.first().zip(lent.last())
        {
            let around = Days {
                first: *first,
                last: *last,
            }
            .widened(NEAR_DAYS, NEAR_DAYS);
            let nights = self
                .own_records(Route::DailySleep, &BTreeSet::new(), around)
                .await
                .map(|records| records.days());
            let has_nights = lender.export.coverage().records(&DAILY_SLEEP).is_some();
            lent.retain(|day| {
                has_nights
                    && nights.as_ref().is_ok_and(|nights| {
                        nights
                            .range(shift(*day, -NEAR_DAYS)..=shift(*day, NEAR_DAYS))
                            .next()
                            .is_none()
                    })
            });
        }
        if !lent.is_empty() && !self.may_borrow_from(lender).await {
            lent.clear();
        }
        if lent.is_empty() && !had.is_empty() {
            lender
                .loans
                .note_api(days.iter().take_while(|day| *day <= self.clock.today()));
        } else {
            lender.loans.note_api(had.iter().copied());
        }
        lent
    }

    /// What the export has of a route that failed with `error`. If it has none of `days`, the error stands.
    async fn in_place<T>(
        &self,
        lender: &Lender<'_>,
        collection: &Collection,
        days: Days,
        error: SourceError,
        theirs: impl Future<Output = Result<T, SourceError>>,
    ) -> Result<T, SourceError> {
        let SourceError::Oura(cause) = &error else {
            return Err(error);
        };
        // Asking whose the export is would then only mean waiting for the API again.
        let is_out_of_reach = matches!(
            cause,
            Error::Network(_) | Error::TimedOut | Error::RateLimited { .. }
        );
        if !(is_out_of_reach || self.may_borrow_from(lender).await)
            || lender.export.coverage().records(collection).is_none()
            || lender.covered(collection, days).next().is_none()
        {
            return Err(error);
        }
        let theirs = theirs.await.map_err(|_| error.clone())?;
        let lent = lender.covered(collection, days);
        lender.loans.note_refusal(collection, cause.clone(), lent);
        Ok(theirs)
    }
}

impl Lender<'_> {
    fn covered(&self, collection: &Collection, days: Days) -> impl Iterator<Item = Date> + use<> {
        self.export
            .coverage()
            .covered(collection)
            .into_iter()
            .flat_map(move |covered| covered.overlap(days).iter())
    }

    /// The wearer's days of which the export has all the pulse. It is stored by UTC days, and the
    /// first and last of a stretch may be cut short.
    fn whole_days_of_pulse(&self) -> Vec<Days> {
        let (coverage, clock) = (self.export.coverage(), &self.reader.clock);
        let midnight = |day: Date| Offset::UTC.to_timestamp(day.into()).ok();
        let whole = |stretch: Days| {
            let Days { first, last } = stretch.overlap(coverage.records(&HEART_RATE)?);
            Some(Days {
                first: shift(clock.day_of(add_seconds(midnight(shift(first, 1))?, -1)), 1),
                last: shift(clock.day_of(midnight(last)?), -1),
            })
        };
        coverage
            .in_full(&HEART_RATE)
            .into_iter()
            .filter_map(whole)
            .filter(|days| days.count() > 0)
            .collect()
    }

    fn pieces(&self, range: TimeRange) -> Vec<Piece> {
        let clock = &self.reader.clock;
        let whole = self.whole_days_of_pulse();
        let Some(latest) = whole
            .last()
            .filter(|_| self.is_pulse_long.load(Ordering::Relaxed))
        else {
            return vec![(range, false)];
        };
        let is_spared = |day: Date| whole.iter().any(|days| days.contains(day));
        let is_single = |day: Date| {
            day > latest.last
                && days_between(latest.last, clock.today()) <= MOST_SINGLE_DAYS
                && day <= clock.today()
        };
        let days = Vec::from_iter(clock.days_touched(range).iter());
        let runs = days.chunk_by(|a, b| is_spared(*a) == is_spared(*b) && !is_single(*b));
        let piece = |run: &[Date]| {
            let TimeRange { start, end } = clock.whole_days(Days {
                first: run[0],
                last: run[run.len() - 1],
            });
            (
                TimeRange {
                    start: start.max(range.start),
                    end: end.min(range.end),
                },
                is_spared(run[0]),
            )
        };
        runs.map(piece).collect()
    }
}
