//! Which days an answer rests on, and which are missing, odd or could not be read.

use std::collections::{BTreeMap, BTreeSet};

use jiff::civil::Date;
use oura_analysis::metric::{
    DEEP_SLEEP, DEEP_SLEEP_SHARE, LIGHT_SLEEP, REM_SLEEP, REM_SLEEP_SHARE,
};
use oura_analysis::{InBed, Irregularity, Metric, Partial, Route, Timing};
use oura_core::{Days, days_between};
use oura_source::SourceError;
use oura_source::journal::Journal;

use crate::caveat::{Caveat, Oddity};
use crate::circumstances;
use crate::loaded::{Loaded, Unread};
use crate::plan::Role;

/// With no earlier value in sight, a gap this long at the start of a range is taken as the time
/// before the ring.
const LEAST_LEAD_DAYS: i64 = 28;
static STAGES: [&Metric; 5] = [
    &DEEP_SLEEP,
    &REM_SLEEP,
    &LIGHT_SLEEP,
    &DEEP_SLEEP_SHARE,
    &REM_SLEEP_SHARE,
];

#[derive(Clone, Copy, Debug)]
pub struct Nights {
    /// The range, less any days before the owner's data begins.
    pub days: Days,
    pub present: usize,
}

impl Nights {
    /// For an answer that describes these days, as opposed to testing them.
    pub(crate) fn sparseness(&self, metrics: &[&Metric]) -> Option<Caveat> {
        let is_daily = metrics.iter().any(|metric| metric.is_daily());
        let is_sparse =
            is_daily && self.present > 0 && 2 * (self.present as i64) < self.days.count();
        is_sparse.then_some(Caveat::Sparse {
            present: self.present,
            range: self.days,
        })
    }
}

/// A day without a main sleep.
#[derive(Clone, Copy, Debug)]
pub struct NoNight {
    pub day: Date,
    /// In its shorter sleeps.
    pub minutes_asleep: Option<f64>,
    pub may_sync: bool,
    /// The end of an export that stops before it.
    pub export_end: Option<Date>,
    /// Why Oura's API did not say whether there was one.
    pub unread: Option<Unread>,
}

impl NoNight {
    pub(crate) fn on(loaded: &Loaded, day: Date) -> Option<Self> {
        (!loaded.records.has_night(day)).then(|| Self {
            day,
            minutes_asleep: loaded.records.minutes_asleep(day),
            may_sync: day == loaded.clock.today() && loaded.source.may_sync(),
            export_end: loaded
                .source
                .history()
                .map(|history| history.last)
                .filter(|last| *last < day),
            unread: loaded.refused(Route::Sleep),
        })
    }
}

/// Counts the nights of `range`, and gives the caveats on those that are not whole.
pub(crate) fn coverage(loaded: &Loaded, metrics: &[&Metric], range: Days) -> (Nights, Vec<Caveat>) {
    let today = loaded.clock.today();
    let days = since_first_data(loaded, metrics, range);
    let present = present(loaded, metrics, days);
    let mut caveats = unread(loaded);
    caveats.extend(journal_caveats(&loaded.journal, metrics));
    if days != range {
        caveats.push(Caveat::DataBegins(days.first));
    }
    let unfinished = partial_days(loaded, metrics, days, Partial::Unfinished);
    let known = days.overlap(known_days(loaded, metrics));
    let missing = known
        .iter()
        .filter(|day| *day < today && !present.contains(day) && !unfinished.contains(day));
    let missing = Vec::from_iter(missing);
    if !missing.is_empty() && metrics.iter().any(|metric| metric.is_daily()) {
        caveats.push(Caveat::Gaps {
            missing,
            range: days,
        });
    }
    if metrics
        .iter()
        .any(|metric| metric.timing == Timing::Night && !metric.is_supplied() && loaded.has(metric))
    {
        if days.contains(today) && !present.contains(&today) {
            caveats.push(Caveat::NoNightToday {
                may_sync: loaded.source.may_sync(),
                range: days,
            });
        }
        let absent = days
            .iter()
            .filter(|day| !present.contains(day) && !loaded.records.has_night(*day));
        let short =
            Vec::from_iter(absent.filter(|day| loaded.records.minutes_asleep(*day).is_some()));
        caveats.extend(odd(Oddity::OnlyShortSleeps, short, days));
    }
    for partial in [Partial::Unfinished, Partial::Unworn, Partial::NoNight] {
        caveats.extend(odd(
            Oddity::Partial(partial),
            partial_days(loaded, metrics, days, partial),
            days,
        ));
    }
    caveats.extend(odd_days(loaded, metrics, days));
    caveats.extend(thin(loaded, metrics, days, present.len()));
    caveats.extend(circumstances::zone(loaded, days));
    if metrics.iter().any(|metric| STAGES.contains(metric)) {
        caveats.push(Caveat::StagesUncertain);
    }
    (
        Nights {
            days,
            present: present.len(),
        },
        caveats,
    )
}

/// What lies past an export's end is no gap in the ring's data, and has a caveat of its own.
fn known_days(loaded: &Loaded, metrics: &[&Metric]) -> Days {
    if metrics.iter().any(|metric| metric.is_supplied()) {
        Days::ALL
    } else {
        loaded.source.known_days()
    }
}

fn odd(oddity: Oddity, days: Vec<Date>, range: Days) -> Option<Caveat> {
    (!days.is_empty()).then_some(Caveat::OddDays {
        oddity,
        days,
        range,
    })
}

/// Each route that could not be read, as far as its role has that told here.
pub fn unread(loaded: &Loaded) -> Vec<Caveat> {
    let mut unexported = Vec::new();
    let mut by_error: Vec<(&SourceError, Vec<&'static str>)> = Vec::new();
    let mut caveats = Vec::new();
    for (route, error) in &loaded.failures {
        match (loaded.roles[route], Unread::from(error)) {
            (Role::Covariate, _) | (Role::Extra, Unread::NotExported) => continue,
            (Role::Needed | Role::Extra, _) => {}
        }
        if *route == Route::Ring {
            caveats.push(Caveat::RingUnchecked(error.clone()));
        } else if Unread::from(error) == Unread::NotExported {
            unexported.push(route.name());
        } else if let Some((_, routes)) = by_error.iter_mut().find(|(other, _)| *other == error) {
            routes.push(route.name());
        } else {
            by_error.push((error, vec![route.name()]));
        }
    }
    if !unexported.is_empty() {
        caveats.push(Caveat::NotExported(unexported));
    }
    caveats.extend(by_error.into_iter().map(|(error, routes)| Caveat::Unread {
        routes,
        error: error.clone(),
    }));
    caveats
}

/// What could not be read of those of `metrics` that are the journal's, and blanks that may not
/// mean none.
pub fn journal_caveats(journal: &Journal, metrics: &[&Metric]) -> Vec<Caveat> {
    let columns = Vec::from_iter(
        metrics
            .iter()
            .filter_map(|metric| journal.column_of(metric)),
    );
    let mut caveats = Vec::new();
    let damaged = columns.iter().filter(|column| column.read.unreadable > 0);
    let cells = Vec::from_iter(damaged.map(|column| (column.metric, column.read.unreadable)));
    let rows = columns
        .iter()
        .map(|column| column.skipped_rows)
        .max()
        .unwrap_or(0);
    if !cells.is_empty() || rows > 0 {
        caveats.push(Caveat::JournalUnread { cells, rows });
    }
    let doubtful = columns.iter().filter_map(|column| {
        Some(Caveat::DoubtfulBlanks {
            metric: column.metric,
            entered: column.doubtful_blanks()?,
        })
    });
    caveats.extend(doubtful.take(2));
    let without_amount = columns.iter().filter_map(|column| {
        let days = column.read.days_without_amount.len();
        (days > 0).then_some(Caveat::NoAmount(column.metric, days))
    });
    caveats.extend(without_amount.take(2));
    let readings = journal.files.iter().flat_map(|file| &file.reading);
    if let Some((flag, _)) = readings.flat_map(|reading| &reading.unmatched).next()
        && !columns.is_empty()
    {
        caveats.push(Caveat::ColumnRenamed(flag));
    }
    caveats
}

/// The days of `days` on which the owner has any of the nightly `metrics`, or if there are none
/// such, any at all.
pub(crate) fn present(loaded: &Loaded, metrics: &[&Metric], days: Days) -> BTreeSet<Date> {
    let has_nightly = metrics
        .iter()
        .any(|metric| metric.timing == Timing::Night && loaded.has(metric));
    let mut present = BTreeSet::new();
    for metric in metrics {
        if !has_nightly || metric.timing == Timing::Night {
            present.extend(loaded.series(metric, days).points(days).map(|(day, _)| day));
        }
    }
    present
}

/// The days of `range` on which any of `metrics` is partial in that way.
pub fn partial_days(
    loaded: &Loaded,
    metrics: &[&Metric],
    range: Days,
    partial: Partial,
) -> Vec<Date> {
    let mut days = BTreeSet::new();
    for metric in metrics {
        for day in loaded.series(metric, range).gaps(range) {
            if loaded
                .reading(metric, day)
                .is_some_and(|reading| reading.partial == Some(partial))
            {
                days.insert(day);
            }
        }
    }
    Vec::from_iter(days)
}

/// `range`, less the days before the owner's data begins. Those are not missing: there was no ring
/// to wear.
fn since_first_data(loaded: &Loaded, metrics: &[&Metric], range: Days) -> Days {
    let Some(first) = first_value(loaded, metrics, range).filter(|first| *first > range.first)
    else {
        return range;
    };
    let is_before_export = loaded
        .source
        .history()
        .is_some_and(|history| range.first < history.first);
    let is_before_the_ring = days_between(range.first, first) >= LEAST_LEAD_DAYS
        && first_value(loaded, metrics, Days::ending(range.first, 400)).is_none();
    if metrics.iter().any(|metric| metric.is_daily()) && (is_before_export || is_before_the_ring) {
        Days { first, ..range }
    } else {
        range
    }
}

fn first_value(loaded: &Loaded, metrics: &[&Metric], days: Days) -> Option<Date> {
    let extents = metrics
        .iter()
        .filter_map(|metric| loaded.series(metric, days).extent(days));
    extents.map(|extent| extent.first).min()
}

/// The days of `range` on which any of `metrics` is not simply that of one document.
pub fn odd_days(loaded: &Loaded, metrics: &[&Metric], range: Days) -> Vec<Caveat> {
    let mut by_kind: BTreeMap<Irregularity, BTreeSet<Date>> = BTreeMap::new();
    for (kind, day) in metrics
        .iter()
        .flat_map(|metric| metric.irregular_days(&loaded.records, range))
    {
        by_kind.entry(kind).or_default().insert(day);
    }
    let mut caveats = Vec::new();
    let mut routes = metrics.iter().flat_map(|metric| metric.needs());
    if range.count() == 1 && routes.any(|(route, _)| route == Route::Sleep) {
        let adjoining = InBed::adjoining(&loaded.records, range.first);
        caveats.extend(adjoining.into_iter().take(2).map(Caveat::AdjoiningSleep));
        let parts = InBed::night_parts(&loaded.records, range.first);
        if parts.len() > 1 {
            by_kind.remove(&Irregularity::SplitNight);
            caveats.push(Caveat::NightInParts(parts));
        }
    }
    for (kind, days) in by_kind {
        caveats.extend(odd(Oddity::Irregular(kind), Vec::from_iter(days), range));
    }
    caveats
}

/// Those of `metrics` that have a value on far fewer days of `range` than the `present` ones.
pub(crate) fn thin(
    loaded: &Loaded,
    metrics: &[&Metric],
    range: Days,
    present: usize,
) -> Option<Caveat> {
    let mut thin = Vec::new();
    for metric in metrics {
        let count = loaded.values(metric, range).len();
        // Today's daytime is always missing, and says nothing of the metric.
        if count > 0 && (count + 1) * 10 < present * 9 {
            thin.push((metric.label, count));
        }
    }
    (!thin.is_empty()).then_some(Caveat::Thin(thin))
}
