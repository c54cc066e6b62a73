//! When the ring was on the finger.

use jiff::Timestamp;
use jiff::civil::Date;
use oura_core::{ACTIVITY_DAY_HOUR, Moment, SLEEP_DAY_HOUR, shift};

use crate::{Records, Route};

/// The five-minute slot of an activity day in which the next sleep day begins.
const EVENING_SLOT: usize = (SLEEP_DAY_HOUR - ACTIVITY_DAY_HOUR) as usize * 12;
/// Enough for a charge, and too little for a night.
const MOST_UNSEEN_SLOTS: usize = 2 * 12;

/// When the activity day began, and a digit for each five minutes of it: 0 where the ring was off.
pub(super) fn classes(records: &Records, day: Date) -> Option<(Timestamp, &str)> {
    records.daily(Route::DailyActivity, day, |daily| {
        // The downloads of 2023 have no `timestamp`, and then the nearest night shows the wearer's
        // offset.
        let of_night = || {
            [0, 1, -1]
                .into_iter()
                .find_map(|days| records.night(shift(day, days))?.bedtime_end)
        };
        let start = daily
            .timestamp
            .as_ref()
            .map_or_else(of_night, |timestamp| Moment::parse(timestamp).ok())?;
        // The date in `timestamp` can disagree with `day`; its offset is sound.
        Some((
            start
                .offset
                .to_timestamp(day.at(ACTIVITY_DAY_HOUR, 0, 0, 0))
                .ok()?,
            daily.class_5_min.as_deref()?,
        ))
    })
}

/// Whether the sleeps dated `day` are all that there were. Oura calls none under three hours a main
/// sleep, so a day without one had either a very bad night or no ring.
pub(super) fn saw_whole(records: &Records, day: Date) -> bool {
    let slots = |day| {
        classes(records, day)
            .map_or("", |(_, classes)| classes)
            .bytes()
    };
    let worn = slots(shift(day, -1))
        .skip(EVENING_SLOT)
        .chain(slots(day).take(EVENING_SLOT))
        .filter(|class| *class != b'0');
    records.has_night(day) || worn.count() + MOST_UNSEEN_SLOTS >= 24 * 12
}
