//! The routes and days that a question needs, and their loading. A route is read whole or not at
//! all.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use futures::future::join_all;
use oura_analysis::{Metric, Need, Phases, Route, Tagging, Timing, around_trips};
use oura_api::Progress;
use oura_core::{Collection, Days};
use oura_source::journal::Journal;
use oura_source::{Clock, Reader, Source, SourceError, by_deadline};
use parking_lot::Mutex;

use crate::loaded::Loaded;

/// What one call may read, and for how long.
#[derive(Clone)]
pub struct Access {
    pub source: Arc<Source>,
    pub clock: Clock,
    pub journal: Arc<Journal>,
    pub deadline: tokio::time::Instant,
    pub progress: Progress,
}

#[derive(Default)]
pub struct Plan {
    routes: BTreeMap<Route, (BTreeSet<&'static str>, Days)>,
    roles: BTreeMap<Route, Role>,
    /// The nights whose tags the answer speaks of.
    tagged_nights: Option<Days>,
    /// The collections that are no `Route`, each with its fields and days.
    lists: Vec<(&'static Collection, &'static [&'static str], Days)>,
    /// The nights of which the answer may say whether they were spent away.
    travelled_nights: Option<Days>,
    reads_periods: bool,
    /// Whether the answer is about any metric of the ring, and about any of the journal.
    is_of_the_ring: bool,
    is_of_the_journal: bool,
    /// For a page that is handed to others.
    pub disclosure: Option<Disclosure>,
}

/// What a route is to the answer, which decides how its failure is told. The greatest role counts.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Role {
    /// Its failure is a caveat, but that an export never had it is not.
    Extra,
    /// The study names it among the habits that could not be allowed for.
    Covariate,
    Needed,
}

/// What is private, and its owner has asked to show all the same. The rest is not in the records at
/// all, so that no section of a page can let it slip.
#[derive(Clone)]
pub struct Disclosure {
    pub cycle: bool,
    pub private_tags: bool,
    /// The journal's columns.
    pub columns: Vec<&'static Metric>,
}

impl Plan {
    pub fn need(self, needs: impl IntoIterator<Item = Need>, days: Days) -> Self {
        self.read(Role::Needed, needs, days)
    }

    pub fn may_use(self, needs: impl IntoIterator<Item = Need>, days: Days) -> Self {
        self.read(Role::Extra, needs, days)
    }

    pub(crate) fn may_allow_for(self, needs: impl IntoIterator<Item = Need>, days: Days) -> Self {
        self.read(Role::Covariate, needs, days)
    }

    fn read(mut self, role: Role, needs: impl IntoIterator<Item = Need>, days: Days) -> Self {
        for (route, fields) in needs {
            let (wanted, span) = self.routes.entry(route).or_insert((BTreeSet::new(), days));
            wanted.extend(fields.iter());
            *span = span.hull(days);
            let greatest = self.roles.entry(route).or_insert(role);
            *greatest = role.max(*greatest);
        }
        self
    }

    pub fn metrics(mut self, metrics: &[&Metric], days: Days) -> Self {
        self.is_of_the_ring |= metrics.iter().any(|metric| !metric.is_supplied());
        self.is_of_the_journal |= metrics.iter().any(|metric| metric.is_supplied());
        self.need(metrics.iter().flat_map(|metric| metric.needs()), days)
    }

    /// What shows a change of ring, and for nightly metrics travel and a change of algorithm.
    pub fn circumstances(self, metrics: &[&Metric], days: Days) -> Self {
        let plan = self.travel(days);
        if !metrics.is_empty() && metrics.iter().all(|metric| metric.is_supplied()) {
            return plan;
        }
        let sleep = metrics
            .iter()
            .any(|metric| metric.timing == Timing::Night)
            .then_some((Route::Sleep, &[][..]));
        plan.need([(Route::Ring, &[][..])], days).need(sleep, days)
    }

    /// If any sleep is read, enough of it to tell which of `nights` were away: a few nights alone
    /// cannot show home.
    pub fn travel(self, nights: Days) -> Self {
        Self {
            travelled_nights: Some(
                self.travelled_nights
                    .map_or(nights, |others| others.hull(nights)),
            ),
            ..self
        }
    }

    fn days_to_read(&self, route: Route, days: Days) -> Days {
        let around = self
            .travelled_nights
            .filter(|_| route == Route::Sleep)
            .map(around_trips);
        around.into_iter().fold(route.reads(days), Days::hull)
    }

    /// The tags of `days`, for an answer about `nights`.
    pub fn tags(self, days: Days, nights: Days) -> Self {
        Self {
            tagged_nights: Some(nights),
            ..self.need(Tagging::NEEDS, days)
        }
    }

    /// What the phases of a cycle in `range` rest on, as far as it can be read.
    pub fn phases(self, range: Days) -> Self {
        Self {
            reads_periods: true,
            ..self.may_use(Phases::needs(), Phases::reads(range))
        }
    }

    /// The documents of a collection that analyses have no records for. [`Loaded::list`] gives
    /// them.
    pub fn list(
        mut self,
        collection: &'static Collection,
        fields: &'static [&'static str],
        days: Days,
    ) -> Self {
        self.lists.push((collection, fields, days));
        self
    }

    pub async fn load(self, access: &Access) -> Result<Loaded, SourceError> {
        // The journal can be asked about while signed out.
        if self.routes.is_empty() && self.lists.is_empty() && !access.journal.columns.is_empty() {
            return Ok(self.nothing_loaded(access));
        }
        let without_the_ring = (self.is_of_the_journal && !self.is_of_the_ring).then(|| {
            let collections = Vec::from_iter(self.lists.iter().map(|(collection, ..)| *collection));
            (
                self.nothing_loaded(access),
                Vec::from_iter(self.routes.keys().copied()),
                collections,
            )
        });
        let loaded = match access
            .source
            .reader(&access.clock, access.progress.clone())
            .await
        {
            Ok(reader) => self.load_from(access, &reader).await,
            Err(error) => Err(error),
        };
        match (loaded, without_the_ring) {
            // The ring's habits would only have been allowed for.
            (Err(error), Some((loaded, routes, collections))) => Ok(Loaded {
                failures: routes
                    .into_iter()
                    .map(|route| (route, error.clone()))
                    .collect(),
                lists: collections
                    .into_iter()
                    .map(|collection| (collection, Err(error.clone())))
                    .collect(),
                ..loaded
            }),
            (loaded, _) => loaded,
        }
    }

    /// With the journal alone.
    fn nothing_loaded(&self, access: &Access) -> Loaded {
        let mut journal = access.journal.clone();
        if let Some(disclosure) = &self.disclosure {
            journal = Arc::new(journal.only(|column| disclosure.columns.contains(&column.metric)));
        }
        let mut records = access
            .source
            .empty_records(&access.clock, self.routes.keys().copied());
        journal.supply(&mut records);
        Loaded {
            records,
            journal,
            source: access.source.clone(),
            clock: access.clock.clone(),
            hides_cycle: self
                .disclosure
                .as_ref()
                .is_some_and(|disclosure| !disclosure.cycle),
            failures: Vec::new(),
            roles: self.roles.clone(),
            lists: Vec::new(),
            series: Mutex::default(),
        }
    }

    pub async fn load_from(
        self,
        access: &Access,
        reader: &Reader<'_>,
    ) -> Result<Loaded, SourceError> {
        let mut wanted = Vec::from_iter(&self.routes);
        // Tags cannot be read in parts. Begun last, they would keep one core busy while the others
        // wait.
        wanted.sort_by_key(|(route, _)| **route != Route::Tag);
        let routes = join_all(wanted.into_iter().map(|(route, (fields, days))| {
            let days = self.days_to_read(*route, *days);
            async move {
                (
                    route,
                    by_deadline(access.deadline, reader.records(*route, fields, days)).await,
                )
            }
        }));
        let lists = join_all(
            self.lists
                .iter()
                .map(|(collection, fields, days)| async move {
                    (
                        *collection,
                        by_deadline(access.deadline, reader.list_days(collection, fields, *days))
                            .await,
                    )
                }),
        );
        let (routes, lists) = futures::join!(routes, lists);
        let mut loaded = Loaded {
            lists,
            ..self.nothing_loaded(access)
        };
        for (route, read) in BTreeMap::from_iter(routes) {
            match read {
                Ok(read) => read.share_with(&mut loaded.records),
                Err(error) if error.is_of_every_route() => return Err(error),
                Err(error) => loaded.failures.push((*route, error)),
            }
        }
        if loaded.hides_cycle {
            loaded.records.discard_tags_about_the_cycle();
        } else if self.reads_periods {
            let cycle = access.source.cycle().await?;
            loaded
                .records
                .add_period_days([cycle.period_starts, access.journal.period_days()].concat());
            loaded.records.add_oura_phases(cycle.is_luteal);
        }
        if self
            .disclosure
            .as_ref()
            .is_some_and(|disclosure| !disclosure.private_tags)
        {
            loaded.records.discard_private_tags();
        }
        // Tags count as unread if the source knows none of those evenings. Otherwise an answer
        // would say that there were none.
        if let Some(nights) = self.tagged_nights
            && loaded.require([(Route::Tag, &[][..])]).is_ok()
            && let Err(error) = access
                .source
                .require_covered(Route::Tag.collection(), nights.widened(1, 0))
        {
            loaded.failures.push((Route::Tag, error));
        }
        Ok(loaded)
    }
}
