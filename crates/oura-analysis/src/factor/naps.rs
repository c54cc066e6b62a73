//! What counts as a nap in every answer, and the nights that follow one.

use std::collections::BTreeSet;

use jiff::civil::Date;
use oura_core::{Days, shift};

use crate::records::{SleepPeriod, Sleeps};
use crate::{Records, Series};

/// The ring often records a few minutes of sleep while its wearer sits still.
const LEAST_MINUTES: f64 = 15.0;

impl Records {
    /// The minutes asleep in each nap that is dated `day`. Nothing where the source does not list
    /// naps, or the day has no night: a short sleep may then have been the night.
    pub fn naps(&self, day: Date) -> Option<Vec<f64>> {
        if !self.has_night(day) || !self.knows_naps(day) {
            return None;
        }
        Some(
            naps(self.sleeps.get(day)?)
                .map(|(_, minutes)| minutes)
                .collect(),
        )
    }
}

/// Each with its minutes asleep. A lie-in, or a doze just before bed, is a piece of the night.
fn naps(sleeps: &Sleeps) -> impl Iterator<Item = (&SleepPeriod, f64)> {
    sleeps
        .others()
        .filter(|(place, ..)| !sleeps.account().adjoining.contains(place))
        .filter_map(|(_, sleep, share)| Some((sleep, sleep.minutes_asleep()? * share)))
        .filter(|(_, minutes)| *minutes >= LEAST_MINUTES)
}

/// Unknown where the night before is missing: the ring may have been off, and a short sleep may
/// have been the night.
pub(super) fn series(records: &Records, range: Days) -> Series {
    let napped = nights_after_naps(records, range.widened(1, 0));
    let is_known = |day: &Date| {
        let eve = shift(*day, -1);
        records.has_night(eve) && records.knows_naps(eve)
    };
    range
        .iter()
        .filter(is_known)
        .map(|day| (day, napped.contains(&day).into()))
        .collect()
}

fn nights_after_naps(records: &Records, days: Days) -> BTreeSet<Date> {
    let mut nights = BTreeSet::new();
    for (day, sleeps) in records.sleeps.within(days) {
        for (sleep, _) in naps(sleeps) {
            // Oura dates an evening's nap like the night that follows it.
            let starts = sleep
                .bedtime_start
                .zip(sleeps.night().and_then(|night| night.bedtime_start));
            let is_before_night = match starts {
                Some((nap, night)) => nap.instant < night.instant,
                None => sleep
                    .bedtime_start
                    .is_some_and(|start| start.hours_from(day) < 0.0),
            };
            nights.insert(if is_before_night { day } else { shift(day, 1) });
        }
    }
    nights
}
