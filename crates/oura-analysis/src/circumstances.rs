//! What can move readings without any change in the wearer: travel, a new ring, a new sleep
//! algorithm.

use std::collections::BTreeSet;

use jiff::civil::Date;
use jiff::tz::TimeZone;
use oura_core::{Days, Moment, days_between};

use crate::Records;

/// After this long in one place, the wearer lives there.
const SETTLED_DAYS: i64 = 42;

/// The days whose nights tell a trip within `days` from home.
pub fn around_trips(days: Days) -> Days {
    days.widened(2 * SETTLED_DAYS, SETTLED_DAYS)
}

/// The nights of `days` that were spent in another time zone than home.
///
/// Home is `zone`, unless no night agrees with it or it is a mere offset, as a server's UTC is.
/// Then home is the commonest offset, give or take the hour of daylight saving.
pub fn nights_away(records: &Records, days: Days, zone: &TimeZone) -> BTreeSet<Date> {
    let nights = records
        .nights(around_trips(days))
        .filter_map(|(day, night)| Some((day, night.bedtime_end?)));
    let nights: Vec<(Date, Moment)> = nights.collect();
    let agrees = |waking: &Moment| zone.to_offset(waking.instant) == waking.offset;
    let is_a_place = zone.to_fixed_offset().is_err()
        && !zone.iana_name().is_some_and(|name| name.ends_with("UTC"));
    let zone_is_home = is_a_place && nights.iter().any(|(_, waking)| agrees(waking));
    let mut offsets: Vec<i32> = nights
        .iter()
        .map(|(_, waking)| waking.offset.seconds())
        .collect();
    offsets.sort_unstable();
    let commonest = offsets
        .chunk_by(|a, b| a == b)
        .max_by_key(|same| same.len())
        .map_or(0, |same| same[0]);
    let is_away = |waking: &Moment| {
        if zone_is_home {
            !agrees(waking)
        } else {
            (waking.offset.seconds() - commonest).abs() > 3600
        }
    };
    let stays = nights.chunk_by(|a, b| a.1.offset == b.1.offset);
    let trips = stays.filter(|stay| days_between(stay[0].0, stay[stay.len() - 1].0) < SETTLED_DAYS);
    trips
        .flatten()
        .filter(|(day, waking)| days.contains(*day) && is_away(waking))
        .map(|(day, _)| *day)
        .collect()
}

/// The same nights as trips, each from its first recorded night to its last.
pub fn trips(records: &Records, days: Days, zone: &TimeZone) -> Vec<Days> {
    let away = Vec::from_iter(nights_away(records, days, zone));
    // Missing nights in the middle do not make two trips, but a night at home does.
    let is_one_trip = |a: &Date, b: &Date| {
        days_between(*a, *b) <= 7
            && records
                .nights(
                    Days {
                        first: *a,
                        last: *b,
                    }
                    .widened(-1, -1),
                )
                .next()
                .is_none()
    };
    away.chunk_by(is_one_trip)
        .map(|trip| Days {
            first: trip[0],
            last: trip[trip.len() - 1],
        })
        .collect()
}

/// The days within `worn`, after its first, on which a ring was set up.
pub fn ring_changes(records: &Records, worn: Days, zone: &TimeZone) -> BTreeSet<Date> {
    let days = records
        .ring_set_ups
        .iter()
        .map(|moment| zone.to_datetime(moment.instant).date());
    days.filter(|day| worn.widened(-1, 0).contains(*day))
        .collect()
}

/// The nights within `days` from which Oura staged with another algorithm than before. Versions can
/// alternate around an update, so one between two others counts only if it lasts a week.
pub fn algorithm_changes(records: &Records, days: Days) -> Vec<Date> {
    let versions = Vec::from_iter(
        records
            .nights(days)
            .filter_map(|(day, night)| Some((day, night.sleep_algorithm_version.as_ref()?))),
    );
    let runs = Vec::from_iter(versions.chunk_by(|a, b| a.1 == b.1));
    let lasting = runs
        .iter()
        .enumerate()
        .filter(|(place, run)| run.len() >= 7 || *place == 0 || place + 1 == runs.len());
    let mut firsts = Vec::from_iter(lasting.map(|(_, run)| run[0]));
    firsts.dedup_by_key(|(_, version)| *version);
    firsts.into_iter().skip(1).map(|(day, _)| day).collect()
}
