//! The Sleep Regularity Index (Phillips and others, 2017): how often the wearer is in the same
//! state 24 hours apart.

use oura_core::{Days, shift};

use super::wear::{classes, saw_whole};
use crate::{Need, Records, Route, SleepPeriod, Stage};

pub const LEAST_PAIRED_DAYS: f64 = 5.0;
const EPOCH_SECONDS: i64 = 30;
const DAY_SECONDS: i64 = 86_400;
const EPOCHS_A_DAY: usize = (DAY_SECONDS / EPOCH_SECONDS) as usize;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Regularity {
    /// 100 if every day is the same, and 0 for chance. Nothing under `LEAST_PAIRED_DAYS`.
    pub index: Option<f64>,
    /// The time for which the state is known both then and 24 hours later.
    pub paired_days: f64,
}

#[derive(Clone, Copy, PartialEq)]
enum State {
    Unknown,
    Awake,
    Asleep,
}

/// The wearer's state in each half minute.
struct Timeline {
    origin: i64,
    states: Vec<State>,
}

impl Timeline {
    fn epochs(&mut self, start: i64, seconds: i64) -> &mut [State] {
        let index = |second: i64| {
            ((second - self.origin) / EPOCH_SECONDS).clamp(0, self.states.len() as i64) as usize
        };
        let range = index(start)..index(start + seconds.max(0));
        &mut self.states[range]
    }

    /// Within a sleep period the phases know best, but they do not extend the days that count.
    fn add_sleep(&mut self, sleep: &SleepPeriod) {
        let (Some(start), Some(end)) = (sleep.bedtime_start, sleep.bedtime_end) else {
            return;
        };
        let (start, end) = (start.instant.as_second(), end.instant.as_second());
        let (phases, step) = sleep.phases().unwrap_or(("", 300));
        let mut from = start;
        for run in phases.as_bytes().chunk_by(|a, b| a == b) {
            let state = match Stage::from_digit(run[0]) {
                Some(Stage::Awake) => State::Awake,
                Some(_) => State::Asleep,
                None => State::Unknown,
            };
            let seconds = step * run.len() as i64;
            for each in self.epochs(from, seconds.min(end - from)) {
                *each = if *each == State::Unknown {
                    State::Unknown
                } else {
                    state
                };
            }
            from += seconds;
        }
        self.epochs(from, end - from).fill(State::Unknown);
    }
}

impl Regularity {
    /// The second shows when the ring was off.
    pub const NEEDS: [Need; 2] = [
        (
            Route::Sleep,
            &["latency", "sleep_phase_30_sec", "sleep_phase_5_min"],
        ),
        (Route::DailyActivity, &["class_5_min", "timestamp"]),
    ];
    pub fn new(records: &Records, range: Days) -> Self {
        // Part of a day would be mostly night, and so tilt the index.
        let days = range.overlap(Days {
            first: range.first,
            last: shift(records.unfinished, -1),
        });
        let midnight =
            |day: jiff::civil::Date| day.duration_since(jiff::civil::date(1970, 1, 1)).as_secs();
        let length = (days.count() as usize + 3) * EPOCHS_A_DAY;
        let mut timeline = Timeline {
            origin: midnight(days.first) - DAY_SECONDS,
            states: vec![State::Unknown; length],
        };

        // A sleep day runs from 18:00 to 18:00. Without its night's stages, only its waking hours
        // would be compared.
        for day in days.iter().filter(|day| saw_whole(records, *day)) {
            let Some(night) = records
                .sleeps(day)
                .next()
                .filter(|night| night.phases().is_some())
            else {
                continue;
            };
            let offset = night.bedtime_end.map_or(0, |end| end.offset.seconds());
            timeline
                .epochs(midnight(day) - 6 * 3600 - i64::from(offset), DAY_SECONDS)
                .fill(State::Awake);
        }
        for (start, classes) in days
            .widened(1, 0)
            .iter()
            .filter_map(|day| classes(records, day))
        {
            for (index, _) in classes.match_indices('0') {
                timeline
                    .epochs(start.as_second() + index as i64 * 300, 300)
                    .fill(State::Unknown);
            }
        }
        days.widened(0, 1)
            .iter()
            .flat_map(|day| records.sleeps(day))
            .for_each(|sleep| timeline.add_sleep(sleep));

        let (mut pairs, mut same) = (0_u32, 0_u32);
        // Counts as small as the states let the processor compare sixteen at once.
        for (now, later) in timeline
            .states
            .chunks(240)
            .zip(timeline.states[EPOCHS_A_DAY..].chunks(240))
        {
            let (mut known_here, mut same_here) = (0_u8, 0_u8);
            for (now, later) in now.iter().zip(later) {
                let known = (*now != State::Unknown) & (*later != State::Unknown);
                known_here += u8::from(known);
                same_here += u8::from(known & (now == later));
            }
            pairs += u32::from(known_here);
            same += u32::from(same_here);
        }
        let paired_days = f64::from(pairs) / EPOCHS_A_DAY as f64;
        let index = (paired_days >= LEAST_PAIRED_DAYS)
            .then(|| 200.0 * f64::from(same) / f64::from(pairs) - 100.0);
        Self { index, paired_days }
    }
}
