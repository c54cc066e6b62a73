//! The notes that apply to one answer: what is missing, and what may have moved the readings.

use std::collections::BTreeSet;

use jiff::civil::Date;
use oura_analysis::metric::{
    DEEP_SLEEP, DEEP_SLEEP_SHARE, LIGHT_SLEEP, REM_SLEEP, REM_SLEEP_SHARE,
};
use oura_analysis::{
    InBed, Metric, Partial, Route, Timing, algorithm_change, nights_away, ring_changes, trips,
};
use oura_api::Error;
use oura_core::phrases::{counted, dates, some_of};
use oura_core::{Days, days_between};
use oura_source::SourceError;
use serde::Serialize;

use super::answer::Answer;
use super::journal;
use super::load::Loaded;
use crate::reply::{Caveat, Expected, gap_notes};
use crate::text::wording::{clock, duration};
use crate::text::{advice, irregular};

/// Names each route that could not be read, with its cure.
pub fn failures(answer: &mut Answer, loaded: &Loaded) {
    let (rings, others): (Vec<_>, Vec<_>) = loaded
        .failures()
        .partition(|(route, _)| *route == Route::Ring);
    let (unexported, others): (Vec<_>, Vec<_>) = others.into_iter().partition(|(_, error)| {
        matches!(
            error,
            SourceError::NotExported(_) | SourceError::NotCovered { .. }
        )
    });
    if !unexported.is_empty() {
        let routes = some_of(unexported.iter().map(|(route, _)| route.name()), 11);
        answer.note(format!(
            "This answer lacks {routes}, which the imported export does not have for these days."
        ));
    }
    for (_, error) in &others {
        let routes = others
            .iter()
            .filter(|(_, other)| other == error)
            .map(|(route, _)| route.name());
        answer.note(format!(
            "This answer lacks {}. {}",
            some_of(routes, 11),
            advice::explain_source(error)
        ));
    }
    // Sign-ins from the Python server all lack this scope, so it gets few words.
    for (_, error) in rings {
        let cure = if let SourceError::Oura(Error::MissingScope(_)) = error {
            format!(" `{}` grants it.", advice::Login)
        } else {
            String::new()
        };
        answer.note(format!(
            "A change of ring could not be checked for. {error}{cure}"
        ));
    }
}

/// The days of `days` on which the wearer has any of the nightly `metrics`, or if there are none
/// such, any at all.
pub fn present(loaded: &Loaded, metrics: &[&Metric], days: Days) -> BTreeSet<Date> {
    let nightly = metrics
        .iter()
        .any(|metric| metric.timing == Timing::Night && loaded.has(metric));
    let telling = metrics
        .iter()
        .filter(|metric| !nightly || metric.timing == Timing::Night);
    telling
        .flat_map(|metric| {
            loaded
                .series(metric, days)
                .points(days)
                .map(|(day, _)| day)
                .collect::<Vec<_>>()
        })
        .collect()
}

/// The days of `range` on which any of `metrics` is partial in that way.
pub fn partly(loaded: &Loaded, metrics: &[&Metric], range: Days, kind: Partial) -> BTreeSet<Date> {
    let of = |metric: &&Metric| {
        let whole = loaded.series(metric, range);
        let is_so = |day: &Date| {
            loaded
                .reading(metric, *day)
                .is_some_and(|reading| reading.partial == Some(kind))
        };
        whole.gaps(range).filter(is_so).collect::<Vec<_>>()
    };
    metrics.iter().flat_map(of).collect()
}

#[derive(Clone, Copy, Serialize)]
pub struct Nights {
    pub nights_asked: i64,
    pub nights_present: usize,
    /// The range, less any days before the wearer's data begins.
    #[serde(skip)]
    pub days: Days,
}

/// With no earlier value in sight, a gap this long at the start of a range is taken as the time
/// before the ring.
const LEAST_LEAD_DAYS: i64 = 28;

/// `range`, less the days before the wearer's data begins. Those are not missing: there was no ring
/// to wear.
pub fn since_first_data(
    answer: &mut Answer,
    loaded: &Loaded,
    metrics: &[&Metric],
    range: Days,
) -> Days {
    let recorded = |days: Days| {
        metrics
            .iter()
            .filter_map(move |metric| loaded.series(metric, days).extent(days))
    };
    let Some(first) = recorded(range)
        .map(|days| days.first)
        .min()
        .filter(|first| *first > range.first)
    else {
        return range;
    };
    let is_before_export = answer
        .call
        .source
        .history()
        .is_some_and(|history| range.first < history.first);
    let has_earlier = || recorded(Days::ending(range.first, 400)).next().is_some();
    let is_daily = metrics.iter().any(|metric| metric.is_daily());
    if !is_daily
        || (!is_before_export
            && (days_between(range.first, first) < LEAST_LEAD_DAYS || has_earlier()))
    {
        return range;
    }
    answer.note(format!(
        "The first data in this range is on {first}, so the days before it are left out."
    ));
    Days { first, ..range }
}

/// Counts the nights, and notes which are missing or only partly there.
pub fn coverage(answer: &mut Answer, loaded: &Loaded, metrics: &[&Metric], range: Days) -> Nights {
    let today = answer.call.clock.today();
    failures(answer, loaded);
    journal::note_what_is_unread(answer, metrics);
    let is_of_the_night =
        |metric: &&Metric| metric.timing == Timing::Night && !metric.is_supplied();
    let range = since_first_data(answer, loaded, metrics, range);
    let present = present(loaded, metrics, range);

    let [unfinished, unworn, naps_only] = [Partial::Unfinished, Partial::Unworn, Partial::NoNight]
        .map(|kind| partly(loaded, metrics, range, kind));
    if metrics.iter().any(|metric| metric.is_daily()) {
        let is_missing =
            |day: &Date| *day < today && !present.contains(day) && !unfinished.contains(day);
        answer.notes(gaps(
            &range.iter().filter(is_missing).collect::<Vec<_>>(),
            range,
        ));
    }
    let short = range
        .iter()
        .filter(|day| !present.contains(day) && !loaded.records.has_night(*day));
    let short: Vec<(Date, f64)> = short
        .filter_map(|day| Some((day, loaded.records.minutes_asleep(day)?)))
        .collect();
    if metrics.iter().any(is_of_the_night) && !short.is_empty() {
        let sleeps = some_of(
            short
                .iter()
                .rev()
                .map(|(day, minutes)| format!("{} on {day}", duration(*minutes))),
            3,
        );
        answer.notes_on_single_days(
            range,
            [format!(
                "Days with only short sleeps count as having no night: {sleeps}."
            )],
        );
    }
    thin(answer, loaded, metrics, range, present.len());
    if metrics
        .iter()
        .any(|metric| is_of_the_night(metric) && loaded.has(metric))
        && range.contains(today)
    {
        answer.notes_on_single_days(
            range,
            gap_notes(
                &answer.call,
                Expected::Nightly("night"),
                Days::single(today),
                &present,
            ),
        );
    }
    for (days, what) in [
        (unfinished, "Totals of an unfinished day"),
        (
            unworn,
            "Activity on days with the ring off for much of the waking day",
        ),
        (naps_only, "sleep_24h_min on days with only short sleeps"),
    ] {
        answer.notes_on_single_days(
            range,
            (!days.is_empty())
                .then(|| format!("{what}: left out of means and tests ({}).", dates(days))),
        );
    }
    irregular_days(answer, loaded, metrics, range);
    zone(answer, loaded, range);
    if metrics.iter().any(|metric| {
        [
            &DEEP_SLEEP,
            &REM_SLEEP,
            &LIGHT_SLEEP,
            &DEEP_SLEEP_SHARE,
            &REM_SLEEP_SHARE,
        ]
        .contains(metric)
    }) {
        answer.note("Sleep stages are the ring's least certain readings.");
    }
    Nights {
        nights_asked: range.count(),
        nights_present: present.len(),
        days: range,
    }
}

/// Notes the days of `range` on which any of `metrics` is not simply that of one document.
pub fn irregular_days(answer: &mut Answer, loaded: &Loaded, metrics: &[&Metric], range: Days) {
    answer.notes_on_single_days(
        range,
        irregular::notes(
            metrics
                .iter()
                .flat_map(|metric| metric.irregular_days(&loaded.records, range)),
        ),
    );
    if range.count() == 1
        && metrics.iter().any(|metric| {
            metric
                .needs()
                .iter()
                .any(|(route, _)| *route == Route::Sleep)
        })
    {
        one_night(answer, loaded, range.first);
    }
}

/// Names the parts of the night that ended on `day`, and any shorter sleep beside it, which could
/// make it look short.
fn one_night(answer: &mut Answer, loaded: &Loaded, day: Date) {
    let times = |sleep: &InBed| format!("from {} to {}", clock(sleep.bedtime), clock(sleep.waking));
    let parts = InBed::night_parts(&loaded.records, day);
    if parts.len() > 1 {
        answer.note(format!(
            "Its parts ran {}. Their sleep is added up, and pulse, HRV and breathing are weighted by length.",
            some_of(parts.iter().map(times), 3)
        ));
    }
    for sleep in InBed::adjoining(&loaded.records, day).iter().take(2) {
        let asleep = duration(sleep.minutes_asleep.unwrap_or_default());
        answer.qualify_with(
            Caveat::AdjoiningSleep,
            format!(
                "A shorter sleep of {asleep}, {}, adjoins the night and is not counted in it.",
                times(sleep)
            ),
        );
    }
}

/// Puts `scattered` in the summary.
pub fn qualify_if_scattered(
    answer: &mut Answer,
    loaded: &Loaded,
    metrics: &[&Metric],
    range: Days,
) {
    if let Some(sentence) = scattered(loaded, metrics, range) {
        answer.qualify(sentence);
    }
}

/// A sentence, if any of `metrics` is a time of day that has no usual value.
pub fn scattered(loaded: &Loaded, metrics: &[&Metric], range: Days) -> Option<String> {
    let scattered = metrics
        .iter()
        .filter(|metric| metric.is_scattered(&loaded.values(metric, range)));
    let names =
        Some(some_of(scattered.map(|metric| metric.label), 2)).filter(|names| !names.is_empty())?;
    Some(format!(
        "The {names} varied widely, as in shift work, so a mean may be a time that never occurred."
    ))
}

/// Says that `day` has no main sleep, and gives the same with its likely cause as part of a
/// sentence.
pub fn no_night(answer: &mut Answer, loaded: &Loaded, day: Date) -> String {
    let call = &answer.call.clone();
    answer.notes(gap_notes(
        call,
        Expected::Nightly("main sleep"),
        Days::single(day),
        &Default::default(),
    ));
    let may_sync = day == call.clock.today() && call.source.may_sync();
    let why = match loaded.records.minutes_asleep(day) {
        Some(minutes) => format!(", only shorter sleeps of {} in all", duration(minutes)),
        None if may_sync => ", probably because it has not synced yet".to_owned(),
        None => String::new(),
    };
    format!("there is no main sleep for the night that ended on {day}{why}")
}

/// Says so, if the answer depends on the wearer's zone and the last night of `days` disagrees with
/// it.
pub fn zone(answer: &mut Answer, loaded: &Loaded, days: Days) {
    let waking = loaded
        .records
        .last_waking(days)
        .filter(|_| answer.uses_zone);
    answer.notes(waking.and_then(|waking| answer.call.zone_disagreement(waking)));
}

/// Names those of `metrics` that have a value on far fewer days of `range` than the `present` ones.
pub fn thin(
    answer: &mut Answer,
    loaded: &Loaded,
    metrics: &[&Metric],
    range: Days,
    present: usize,
) {
    let thin = metrics
        .iter()
        .filter(|metric| loaded.has(metric))
        .filter_map(|metric| {
            let series = loaded.series(metric, range);
            let (count, when) = (
                series.values(range).len(),
                series.extent(range).map(|days| format!(" in {days}")),
            );
            // Today's daytime is always missing, and says nothing of the metric.
            ((count + 1) * 10 < present * 9).then(|| {
                format!(
                    "{} has {}{}",
                    metric.name,
                    counted(count, "day"),
                    when.unwrap_or_default()
                )
            })
        });
    let thin = some_of(thin, 4);
    answer.notes(
        (!thin.is_empty()).then(|| format!("Some metrics cover less of the range: {thin}.")),
    );
}

pub fn gaps(missing: &[Date], range: Days) -> Option<String> {
    let runs = Days::runs(missing.iter().copied());
    let longest = runs.iter().max_by_key(|run| run.count())?;
    let which = match (runs.len(), longest.count()) {
        (..=3, _) => format!(": {}", dates(missing.iter().copied())),
        (_, 1) => ", no two in a row".to_owned(),
        _ => format!("; the longest gap is {longest}"),
    };
    Some(format!(
        "No data for {} of {} (missing, not zero){which}.",
        missing.len(),
        counted(range.count() as usize, "day")
    ))
}

/// Notes what changed about the measuring within `days`, and gives the days on which it did.
pub fn equipment(
    answer: &mut Answer,
    loaded: &Loaded,
    metrics: &[&Metric],
    days: Days,
) -> Vec<Date> {
    let metrics = &Vec::from_iter(
        metrics
            .iter()
            .copied()
            .filter(|metric| !metric.is_supplied()),
    );
    let present = present(loaded, metrics, days);
    let Some((&first, &last)) = present.first().zip(present.last()) else {
        return Vec::new();
    };
    let rings = ring_changes(
        &loaded.records,
        Days { first, last },
        &answer.call.clock.zone,
    );
    if !rings.is_empty() {
        answer.note_caveat(
            Caveat::NewRing,
            format!(
                "A new ring was set up on {}. A change of ring can shift readings.",
                dates(rings.clone())
            ),
        );
    }
    let is_nightly = metrics.iter().any(|metric| metric.timing == Timing::Night);
    let algorithm = algorithm_change(&loaded.records, days).filter(|_| is_nightly);
    if let Some(day) = algorithm {
        let note = format!(
            "Oura's sleep algorithm changed on {day}, which can shift stages, durations and scores."
        );
        answer.note_caveat(Caveat::NewAlgorithm, note);
    }
    rings.into_iter().chain(algorithm).collect()
}

/// The same for an answer that compares two times. If it found that they differ, the summary offers
/// that cause.
pub fn equipment_between(
    answer: &mut Answer,
    loaded: &Loaded,
    metrics: &[&Metric],
    days: Days,
    differs: bool,
) {
    if !equipment(answer, loaded, metrics, days).is_empty() && differs {
        answer.qualify("The ring or its algorithm changed in that time, which may account for it.");
    }
}

/// Says in the summary what became of the things that have no data, by the reason that
/// `Loaded::lack` gives for each.
pub fn qualify_lacking<'a>(
    answer: &mut Answer,
    outcome: &str,
    lacking: impl Iterator<Item = (&'a str, &'a str)>,
    most: usize,
) {
    by_lack(outcome, lacking, most)
        .into_iter()
        .for_each(|sentence| answer.qualify(sentence));
}

/// A sentence for each reason why some things have no data, which names those things.
pub fn by_lack<'a>(
    outcome: &str,
    lacking: impl Iterator<Item = (&'a str, &'a str)>,
    most: usize,
) -> Vec<String> {
    let mut lacking = Vec::from_iter(lacking);
    lacking.sort_by_key(|(lack, _)| *lack);
    let sentence = |alike: &[(&str, &str)]| {
        format!(
            "{outcome}, as {}: {}.",
            alike[0].0,
            some_of(alike.iter().map(|(_, name)| name), most)
        )
    };
    lacking.chunk_by(|a, b| a.0 == b.0).map(sentence).collect()
}

/// Notes the nights of `periods` that were spent in another time zone.
pub fn travel(answer: &mut Answer, loaded: &Loaded, periods: &[Days]) {
    let zone = &answer.call.clock.zone;
    let away: BTreeSet<Date> = periods
        .iter()
        .flat_map(|days| nights_away(&loaded.records, *days, zone))
        .collect();
    let (Some(&first), Some(&last)) = (away.first(), away.last()) else {
        return;
    };
    let mut trips = Vec::from_iter(
        periods
            .iter()
            .flat_map(|days| trips(&loaded.records, *days, zone)),
    );
    trips.sort_by_key(|trip| trip.first);
    let when = if trips.len() <= 2 {
        some_of(trips, 2)
    } else {
        format!("{} trips from {first} to {last}", trips.len())
    };
    answer.note_caveat(
        Caveat::Travel,
        format!(
            "Includes travel: {} in another time zone ({when}).",
            counted(away.len(), "night")
        ),
    );
}
