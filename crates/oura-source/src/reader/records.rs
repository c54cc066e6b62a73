//! Reads the records of a route, from the dataset as far as that has them.

use jiff::civil::Date;
use std::collections::BTreeSet;
use std::sync::Arc;

use futures::future::try_join_all;
use oura_analysis::{Records, Route};
use oura_api::Error;
use oura_core::{Dating, Days, EARLIEST_DAY, Unreadable, Window, days_between, shift};
use oura_history::Snapshot;

use super::Origin;
use crate::dataset::parts::{Found, Interval};
use crate::dataset::records::{Kind, Part, UNEXPECTED_TYPE};
use crate::{Reader, SourceError, compute};

impl Reader<'_> {
    /// Through [`Reader::list`], for days of more than one source.
    pub(super) async fn records_of_lists(
        &self,
        route: Route,
        fields: &BTreeSet<&'static str>,
        days: Days,
    ) -> Result<RouteRecords, SourceError> {
        let fields = &Vec::from_iter(fields | &usual_fields(route).collect());
        let read = async |window| {
            let documents = self.list(route.collection(), window, fields).await?;
            let part = compute::job(None, move |_| Part::of(route, &documents)).await??;
            Ok::<_, SourceError>((self.days_in(window), Arc::new(part)))
        };
        let parts =
            try_join_all(self.windows(route.collection(), days).into_iter().map(read)).await?;
        Ok(RouteRecords { route, parts })
    }

    pub(super) async fn own_records(
        &self,
        route: Route,
        fields: &BTreeSet<&'static str>,
        days: Days,
    ) -> Result<RouteRecords, SourceError> {
        let comes_anyway = |field: &&str| match self.origin {
            Origin::Export(_) => !Snapshot::is_bulky(field),
            _ => usual_fields(route).any(|usual| usual == *field),
        };
        let kind = Kind {
            route,
            more_fields: fields
                .iter()
                .copied()
                .filter(|field| !comes_anyway(field))
                .collect(),
        };
        let read = async |window| match self.records_of(&kind, window).await {
            // The fault may be in a field that only another metric needs.
            Err(SourceError::Oura(Error::Unreadable(Unreadable {
                problem: UNEXPECTED_TYPE,
                ..
            }))) => {
                let fields = Vec::from_iter(fields | &essential_fields(route).collect());
                let part = Part::of(
                    route,
                    &self.own_list(route.collection(), window, &fields).await?,
                )?;
                Ok(vec![(self.days_in(window), Arc::new(part))])
            }
            outcome => outcome,
        };
        let parts =
            try_join_all(self.windows(route.collection(), days).into_iter().map(read)).await?;
        Ok(RouteRecords {
            route,
            parts: parts.concat(),
        })
    }

    async fn records_of(
        &self,
        kind: &Kind,
        window: Window,
    ) -> Result<Vec<(Days, Arc<Part>)>, SourceError> {
        let collection = kind.route.collection();
        self.begin_reading(collection)?;
        let Some(kept) = &self.kept else {
            return Ok(vec![(
                self.days_in(window),
                Arc::new(self.load_records(kind, window).await?),
            )]);
        };
        let (cache, wanted) = (&kept.dataset.records, interval_of(window));
        let serves = |other: &Kind| {
            other.route == kind.route && other.more_fields.is_superset(&kind.more_fields)
        };
        let mut found = cache.find(&kept.asker, serves, wanted).await;
        // A tag can last for days, and could be in two parts.
        if collection.dating != Dating::Day && !(found.missing.is_empty() && found.parts.len() == 1)
        {
            found = Found::nothing(wanted);
        }
        let end = self
            .clock
            .whole_days(Days::single(days_of(wanted).last))
            .end;
        if !found.missing.is_empty() && kept.may_have_synced(end) {
            found = Found::nothing(wanted);
        }
        let parts = if found.missing.is_empty() {
            found.parts
        } else {
            let Days { first, last } = days_of(found.missing);
            let missing = if window == Window::All {
                window
            } else {
                Window::Days(Days { first, last })
            };
            let load = self.load_records(kind, missing);
            let part = cache
                .get_or_load(&kept.asker, kind.clone(), found.missing, load)
                .await?;
            found.with(part)
        };
        Ok(parts
            .into_iter()
            .map(|(interval, part)| (days_of(interval), part))
            .collect())
    }

    /// The sandbox's dates may lie outside the window, and its documents count all the same.
    fn days_in(&self, window: Window) -> Days {
        if self.has_true_dates {
            days_of(interval_of(window))
        } else {
            Days::ALL
        }
    }

    async fn load_records(&self, kind: &Kind, window: Window) -> Result<Part, SourceError> {
        let (route, collection) = (kind.route, kind.route.collection());
        let fields = Vec::from_iter(BTreeSet::from_iter(
            usual_fields(route).chain(kind.more_fields.iter().copied()),
        ));
        match &self.origin {
            Origin::Oura(connection) => {
                let documents = connection.list(collection, window, &fields).await?;
                compute::job(None, move |_| Part::of(route, &documents)).await?
            }
            Origin::Demo(demo) => {
                let demo = demo.clone();
                compute::job(None, move |_| {
                    Part::of(route, &demo.list(collection, window, &fields)?)
                })
                .await?
            }
            Origin::Export(export) => {
                let (snapshot, whole) = (export.snapshot.clone(), !kind.more_fields.is_empty());
                let read = move |_: &_| {
                    let mut part = Part::empty();
                    snapshot.each_document(collection, window, whole, |day, json| {
                        part.add(route, day, json)
                    })?;
                    Ok(part)
                };
                compute::job(None, read).await?
            }
        }
    }
}

/// What was read of one route.
pub struct RouteRecords {
    route: Route,
    parts: Vec<(Days, Arc<Part>)>,
}

impl RouteRecords {
    /// Those that have a document.
    pub(super) fn days(&self) -> BTreeSet<Date> {
        let each = self
            .parts
            .iter()
            .flat_map(|(days, part)| part.days.iter().filter(|day| days.contains(**day)));
        each.copied().collect()
    }

    pub fn share_with(&self, records: &mut Records) {
        self.parts
            .iter()
            .for_each(|(days, part)| records.share(&part.records, self.route, *days));
    }
}

fn usual_fields(route: Route) -> impl Iterator<Item = &'static str> {
    route
        .metric_fields()
        .iter()
        .copied()
        .chain(essential_fields(route))
}

fn essential_fields(route: Route) -> impl Iterator<Item = &'static str> {
    route
        .basic_fields()
        .iter()
        .chain(&route.collection().moment)
        .copied()
}

/// In days since `EARLIEST_DAY`. What has no dates stands on that day.
fn interval_of(window: Window) -> Interval {
    match window {
        Window::Days(range) => Interval {
            first: days_between(EARLIEST_DAY, range.first),
            last: days_between(EARLIEST_DAY, range.last),
        },
        _ => Interval { first: 0, last: 0 },
    }
}

fn days_of(interval: Interval) -> Days {
    Days {
        first: shift(EARLIEST_DAY, interval.first),
        last: shift(EARLIEST_DAY, interval.last),
    }
}
