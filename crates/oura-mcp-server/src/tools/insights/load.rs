//! Reads just the routes and fields that a question needs. A route is read whole or not at all.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Mutex, PoisonError};

use futures::future::{join_all, try_join_all};
use jiff::civil::Date;
use oura_analysis::{Days, Metric, Need, Reading, Records, Route, Series, Timing, around_trips, shift};
use oura_api::{Collection, Dating, DayRange, Documents, EARLIEST_DAY, Error, Window, collection};

use crate::call::Call;
use crate::source::{Export, Reader, SourceError};

/// Years are read side by side, since the pages of one request can only follow one another.
const PART_DAYS: i64 = 380;

#[derive(Default)]
pub(super) struct Plan(BTreeMap<Route, (BTreeSet<&'static str>, Days)>);

impl Plan {
    pub fn need(mut self, needs: impl IntoIterator<Item = Need>, days: Days) -> Self {
        for (route, fields) in needs {
            let (wanted, span) = self.0.entry(route).or_insert((BTreeSet::new(), days));
            wanted.extend(fields.iter().chain(route.basic_fields()).chain(&of(route).moment));
            *span = span.hull(days);
        }
        self
    }

    pub fn metrics(self, metrics: &[&Metric], days: Days) -> Self {
        self.need(metrics.iter().flat_map(|metric| metric.needs()), days)
    }

    /// What shows a change of ring, and for nightly metrics travel and a change of algorithm.
    pub fn circumstances(self, metrics: &[&Metric], days: Days) -> Self {
        let sleep = metrics.iter().any(|metric| metric.timing == Timing::Night).then_some((Route::Sleep, &[][..]));
        self.need([(Route::Ring, &[][..])], days).need(sleep, around_trips(days))
    }

    pub async fn load(self, call: &Call) -> Result<Loaded, SourceError> {
        self.load_from(call, &call.reader().await?).await
    }

    pub async fn load_from(self, call: &Call, reader: &Reader<'_>) -> Result<Loaded, SourceError> {
        let lists = join_all(self.0.iter().map(|(route, (fields, days))| async move {
            read(call, reader, of(*route), &Vec::from_iter(fields.iter().copied()), *days).await
        }));
        let mut loaded = Loaded {
            records: empty_records(call, self.0.keys().copied()),
            failures: Vec::new(),
            series: Mutex::default(),
        };
        for (route, parts) in self.0.keys().zip(lists.await) {
            match parts.and_then(|parts| loaded.add(*route, &parts)) {
                Ok(()) => {}
                Err(error) if error.is_of_every_route() => return Err(error),
                Err(error) => loaded.failures.push((*route, error)),
            }
        }
        Ok(loaded)
    }
}

/// An export speaks only for the days that it covers, and time stopped when it was made.
fn empty_records(call: &Call, routes: impl Iterator<Item = Route>) -> Records {
    let now = call.clock.zone.to_datetime(call.clock.now);
    let Some(export) = call.source.export() else { return Records::new(now) };
    let is_last = |day: &Date| *day >= shift(export.span().last, -1);
    let made = export.coverage().unfinished(&collection::DAILY_ACTIVITY).find(is_last);
    let mut records = Records::new(made.map_or(now, |day| day.at(12, 0, 0, 0).min(now)));
    for route in routes {
        records.know_only(route, export.coverage().covered(of(route)));
        records.leave_unfinished(route, export.coverage().unfinished(of(route)));
    }
    records
}

fn of(route: Route) -> &'static Collection {
    match route {
        Route::Sleep => &collection::SLEEP,
        Route::DailySleep => &collection::DAILY_SLEEP,
        Route::DailyReadiness => &collection::DAILY_READINESS,
        Route::DailyActivity => &collection::DAILY_ACTIVITY,
        Route::DailyStress => &collection::DAILY_STRESS,
        Route::DailySpo2 => &collection::DAILY_SPO2,
        Route::CardiovascularAge => &collection::DAILY_CARDIOVASCULAR_AGE,
        Route::Vo2Max => &collection::VO2_MAX,
        Route::Workout => &collection::WORKOUT,
        Route::Tag => &collection::ENHANCED_TAG,
        Route::Ring => &collection::RING_CONFIGURATION,
    }
}

/// In parts, oldest first.
pub(super) async fn read(
    call: &Call,
    reader: &Reader<'_>,
    collection: &'static Collection,
    fields: &[&'static str],
    days: Days,
) -> Result<Vec<Documents>, SourceError> {
    let Days { first, last } = days.overlap(Days { first: EARLIEST_DAY, last: call.clock.today() });
    let range = DayRange { first, last };
    let windows: Vec<Window> = match collection.dating {
        Dating::Undated => vec![Window::All],
        _ if first > last => Vec::new(),
        Dating::Day if call.source.has_true_dates() => {
            range.split(std::iter::repeat(PART_DAYS)).map(Window::Days).collect()
        }
        _ => vec![Window::Days(range)],
    };
    let parts = try_join_all(windows.into_iter().map(|window| reader.list(collection, window, fields)));
    tokio::time::timeout_at(call.deadline, parts).await.unwrap_or(Err(Error::TimedOut.into()))
}

pub(super) struct Loaded {
    pub records: Records,
    pub failures: Vec<(Route, SourceError)>,
    /// Those made so far. An answer and its caveats ask for each several times.
    series: Mutex<Vec<(&'static str, Days, Series)>>,
}

impl Loaded {
    fn add(&mut self, route: Route, parts: &[Documents]) -> Result<(), SourceError> {
        let mut documents = parts.iter().flat_map(|part| part.iter());
        let added = documents.try_for_each(|document| self.records.add(route, document.day(), document.json()));
        added.map_err(|_| {
            self.records.discard(route);
            Error::Unreadable { route: of(route).route, problem: "a field has an unexpected type" }.into()
        })
    }

    /// Counts tags as unread if an export has them for none of the evenings before `nights`. Otherwise an answer would
    /// say that there were none.
    pub fn require_tags_for(mut self, call: &Call, nights: Days) -> Self {
        let (tags, days) = (of(Route::Tag), nights.widened(1, 0));
        let is_unknown =
            |export: &&Export| export.coverage().covered(tags).iter().all(|known| known.overlap(days).count() == 0);
        if let Some(export) =
            call.source.export().filter(is_unknown).filter(|_| self.require([(Route::Tag, &[][..])]).is_ok())
        {
            self.failures
                .push((Route::Tag, SourceError::NotCovered { route: tags.route, days, end: export.span().last }));
        }
        self
    }

    /// The error that kept any of `needs` from being read.
    pub fn require(&self, needs: impl IntoIterator<Item = Need>) -> Result<(), SourceError> {
        let failure = |(route, _): Need| self.failures.iter().find(|(failed, _)| *failed == route);
        needs.into_iter().find_map(failure).map_or(Ok(()), |(_, error)| Err(error.clone()))
    }

    pub fn has(&self, metric: &Metric) -> bool {
        self.require(metric.needs()).is_ok()
    }

    /// Fails if not one of `metrics` could be read.
    pub fn require_any(&self, metrics: &[&Metric]) -> Result<(), SourceError> {
        metrics.iter().map(|metric| self.require(metric.needs())).reduce(|first, next| next.or(first)).unwrap_or(Ok(()))
    }

    /// Empty for a metric that could not be read: half of what it is made from would give wrong values.
    pub fn series(&self, metric: &Metric, days: Days) -> Series {
        let made = || self.series.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some((.., series)) = made().iter().find(|(name, of, _)| *name == metric.name && *of == days) {
            return series.clone();
        }
        let series = if self.has(metric) { metric.series(&self.records, days) } else { Series::default() };
        made().push((metric.name, days, series.clone()));
        series
    }

    pub fn values(&self, metric: &Metric, days: Days) -> Vec<f64> {
        self.series(metric, days).values(days)
    }

    pub fn reading(&self, metric: &Metric, day: Date) -> Option<Reading> {
        metric.reading(&self.records, day).filter(|_| self.has(metric))
    }
}

#[cfg(test)]
mod tests {
    use oura_analysis::{METRICS, Route, Tagging};

    /// `oura-analysis` knows nothing of `oura-api`, and so spells the routes itself.
    #[test]
    fn each_route_is_read_from_the_collection_of_its_name() {
        let needs = METRICS.iter().flat_map(|metric| metric.needs()).chain(Tagging::NEEDS);
        for route in needs.map(|(route, _)| route).chain([Route::Ring]) {
            assert_eq!(super::of(route).route, route.name());
        }
    }
}
