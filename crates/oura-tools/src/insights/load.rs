//! Loads the routes and days that a question needs. A route is read whole or not at all.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use futures::future::join_all;
use jiff::civil::Date;
use oura_analysis::{
    Metric, Need, Phases, Reading, Records, Route, Series, Tagging, Timing, around_trips,
};
use oura_core::{Collection, Days, Documents};
use oura_source::journal::{Column, Journal};
use oura_source::{Reader, SourceError};
use parking_lot::Mutex;

use crate::call::Call;

#[derive(Default)]
pub struct Plan {
    routes: BTreeMap<Route, (BTreeSet<&'static str>, Days)>,
    /// Those of `routes` without which part of the answer is missing.
    needed: BTreeSet<Route>,
    /// The nights whose tags the answer speaks of.
    tagged_nights: Option<Days>,
    /// The collections that are no `Route`, each with its fields and days.
    lists: Vec<(&'static Collection, &'static [&'static str], Days)>,
    /// The nights of which the answer may say whether they were spent away.
    travelled_nights: Option<Days>,
    reads_periods: bool,
    /// For a page that is handed to others.
    pub disclosure: Option<Disclosure>,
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
    pub fn need(mut self, needs: impl IntoIterator<Item = Need>, days: Days) -> Self {
        let needs = Vec::from_iter(needs);
        self.needed.extend(needs.iter().map(|(route, _)| route));
        self.may_use(needs, days)
    }

    /// For what the answer can do without. If that cannot be read, the caller says so, and the
    /// usual caveats do not.
    pub fn may_use(mut self, needs: impl IntoIterator<Item = Need>, days: Days) -> Self {
        for (route, fields) in needs {
            let (wanted, span) = self.routes.entry(route).or_insert((BTreeSet::new(), days));
            wanted.extend(fields.iter());
            *span = span.hull(days);
        }
        self
    }

    pub fn metrics(self, metrics: &[&Metric], days: Days) -> Self {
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

    pub async fn load(self, call: &Call) -> Result<Loaded, SourceError> {
        // The journal can be asked about while signed out.
        if self.routes.is_empty() && self.lists.is_empty() && !call.journal.columns.is_empty() {
            return Ok(self.nothing_loaded(call));
        }
        self.load_from(call, &call.reader().await?).await
    }

    /// With the journal alone.
    fn nothing_loaded(&self, call: &Call) -> Loaded {
        let mut journal = call.journal.clone();
        if let Some(disclosure) = &self.disclosure {
            journal = Arc::new(journal.only(|column| disclosure.columns.contains(&column.metric)));
        }
        let mut records = call
            .source
            .empty_records(&call.clock, self.routes.keys().copied());
        journal.supply(&mut records);
        let (failures, lists, series) = Default::default();
        Loaded {
            records,
            journal,
            failures,
            needed: self.needed.clone(),
            lists,
            series,
        }
    }

    pub async fn load_from(self, call: &Call, reader: &Reader<'_>) -> Result<Loaded, SourceError> {
        let mut wanted = Vec::from_iter(&self.routes);
        // Tags cannot be read in parts. Begun last, they would keep one core busy while the others
        // wait.
        wanted.sort_by_key(|(route, _)| **route != Route::Tag);
        let routes = join_all(wanted.into_iter().map(|(route, (fields, days))| {
            let days = self.days_to_read(*route, *days);
            async move {
                (
                    route,
                    call.in_time(reader.records(*route, fields, days)).await,
                )
            }
        }));
        let lists = join_all(
            self.lists
                .iter()
                .map(|(collection, fields, days)| async move {
                    (
                        *collection,
                        call.in_time(reader.list_days(collection, fields, *days))
                            .await,
                    )
                }),
        );
        let (routes, lists) = futures::join!(routes, lists);
        let mut loaded = Loaded {
            lists,
            ..self.nothing_loaded(call)
        };
        for (route, read) in BTreeMap::from_iter(routes) {
            match read {
                Ok(read) => read.share_with(&mut loaded.records),
                Err(error) if error.is_of_every_route() => return Err(error),
                Err(error) => loaded.failures.push((*route, error)),
            }
        }
        if self
            .disclosure
            .as_ref()
            .is_some_and(|disclosure| !disclosure.cycle)
        {
            loaded.records.discard_tags_about_the_cycle();
        } else if self.reads_periods {
            let cycle = call.source.cycle().await?;
            loaded
                .records
                .add_period_days([cycle.period_starts, call.journal.period_days()].concat());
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
            && let Err(error) = call
                .source
                .require_covered(Route::Tag.collection(), nights.widened(1, 0))
        {
            loaded.failures.push((Route::Tag, error));
        }
        Ok(loaded)
    }
}

/// `error` as a clause about the data that it kept from being read.
pub fn lack(error: &SourceError) -> &'static str {
    match error {
        SourceError::NotExported(_) | SourceError::NotCovered { .. } => {
            "the export does not have the data"
        }
        SourceError::Oura(oura_api::Error::MissingScope(_)) => {
            "the sign-in does not grant the data"
        }
        _ => "the data could not be read",
    }
}

pub struct Loaded {
    pub records: Records,
    /// The columns that the answer may use.
    pub journal: Arc<Journal>,
    failures: Vec<(Route, SourceError)>,
    needed: BTreeSet<Route>,
    lists: Vec<(&'static Collection, Result<Vec<Documents>, SourceError>)>,
    /// Those made so far. An answer and its caveats ask for each several times.
    series: Mutex<Vec<(&'static str, Days, Series)>>,
}

impl Loaded {
    /// Those of the routes that the plan needed.
    pub fn failures(&self) -> impl Iterator<Item = &(Route, SourceError)> {
        self.failures
            .iter()
            .filter(|(route, _)| self.needed.contains(route))
    }

    /// The error that kept any of `needs` from being read.
    pub fn require(&self, needs: impl IntoIterator<Item = Need>) -> Result<(), SourceError> {
        let failure = |(route, _): Need| self.failures.iter().find(|(failed, _)| *failed == route);
        needs
            .into_iter()
            .find_map(failure)
            .map_or(Ok(()), |(_, error)| Err(error.clone()))
    }

    /// Oldest first. It is empty for a collection that the plan did not name.
    pub fn list(&self, collection: &Collection) -> Result<&[Documents], SourceError> {
        match self.lists.iter().find(|(own, _)| *own == collection) {
            Some((_, parts)) => parts.as_deref().map_err(Clone::clone),
            None => Ok(&[]),
        }
    }

    /// Why `needs` are not there, as a clause about them: "the export lacks its data". Nothing if
    /// they are.
    pub fn lack(&self, needs: impl IntoIterator<Item = Need>) -> Option<&'static str> {
        Some(lack(&self.require(needs).err()?))
    }

    /// Whether the answer has looked at `metric`, and found no value on any day.
    pub fn found_none_of(&self, metric: &Metric) -> bool {
        let made = self.series.lock();
        let mut own = made
            .iter()
            .filter(|(name, ..)| *name == metric.name)
            .peekable();
        own.peek().is_some() && own.all(|(.., series)| series.extent(Days::ALL).is_none())
    }

    /// Those of the journal's columns that the answer has looked at.
    pub fn columns_used(&self) -> Vec<&Column> {
        let made = self.series.lock();
        let used = self
            .journal
            .columns
            .iter()
            .filter(|column| made.iter().any(|(name, ..)| *name == column.metric.name));
        used.map(|column| &**column).collect()
    }

    pub fn has(&self, metric: &Metric) -> bool {
        self.require(metric.needs()).is_ok()
    }

    /// Fails if not one of `metrics` could be read.
    pub fn require_any(&self, metrics: &[&Metric]) -> Result<(), SourceError> {
        metrics
            .iter()
            .map(|metric| self.require(metric.needs()))
            .reduce(|first, next| next.or(first))
            .unwrap_or(Ok(()))
    }

    /// Empty for a metric that could not be read: half of what it is made from would give wrong
    /// values.
    pub fn series(&self, metric: &Metric, days: Days) -> Series {
        let made = || self.series.lock();
        if let Some((.., series)) = made()
            .iter()
            .find(|(name, of, _)| *name == metric.name && *of == days)
        {
            return series.clone();
        }
        let series = if self.has(metric) {
            metric.series(&self.records, days)
        } else {
            Series::default()
        };
        made().push((metric.name, days, series.clone()));
        series
    }

    pub fn values(&self, metric: &Metric, days: Days) -> Vec<f64> {
        self.series(metric, days).values(days)
    }

    pub fn reading(&self, metric: &Metric, day: Date) -> Option<Reading> {
        metric
            .reading(&self.records, day)
            .filter(|_| self.has(metric))
    }
}
