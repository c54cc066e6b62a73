//! The sleep periods of one day, and the night that they make.

use std::sync::OnceLock;

use jiff::civil::Date;
use oura_core::shift;

use super::by_day::ByDay;
use super::fields::Numbers;
use crate::{Route, SleepAccount, SleepDay, SleepPeriod, measured_pulse};

#[derive(Clone, Debug)]
pub(crate) struct Sleeps {
    day: SleepDay,
    /// Made when it is first wanted, with the night unless that is one whole period.
    settled: OnceLock<(SleepAccount, Option<Box<SleepPeriod>>)>,
}

impl Sleeps {
    pub fn none() -> Self {
        let day = SleepDay {
            periods: Vec::with_capacity(1),
            ..SleepDay::default()
        };
        Self {
            day,
            settled: OnceLock::new(),
        }
    }

    pub fn add(&mut self, period: SleepPeriod) {
        self.day.periods.push(period);
        self.settled.take();
    }

    /// Whether any of its periods ends after one of the next day's has begun.
    fn overlaps(&self, other: &Self) -> bool {
        let span =
            |sleep: &SleepPeriod| Some((sleep.bedtime_start?.instant, sleep.bedtime_end?.instant));
        let last_end = self
            .day
            .periods
            .iter()
            .filter_map(span)
            .map(|(_, end)| end)
            .max();
        let next_start = other
            .day
            .periods
            .iter()
            .filter_map(span)
            .map(|(start, _)| start)
            .min();
        last_end
            .zip(next_start)
            .is_some_and(|(end, start)| start < end)
    }

    fn settled(&self) -> &(SleepAccount, Option<Box<SleepPeriod>>) {
        self.settled.get_or_init(|| {
            let account = SleepAccount::new(&self.day);
            let parts = account
                .night
                .iter()
                .map(|place| (&self.day.periods[*place], account.shares[*place]));
            let is_one_whole =
                account.night.len() <= 1 && parts.clone().all(|(_, share)| share == 1.0);
            let joined = (!is_one_whole).then(|| Box::new(joined(&parts.collect::<Vec<_>>())));
            (account, joined)
        })
    }

    pub fn account(&self) -> &SleepAccount {
        &self.settled().0
    }

    /// A night of several parts has no stages or series of its own. Those are in `night_parts`.
    pub fn night(&self) -> Option<&SleepPeriod> {
        let (account, joined) = self.settled();
        joined
            .as_deref()
            .or_else(|| Some(&self.day.periods[*account.night.first()?]))
    }

    pub fn night_parts(&self) -> impl Iterator<Item = &SleepPeriod> {
        self.account()
            .night
            .iter()
            .map(|place| &self.day.periods[*place])
    }

    /// The sleeps that count and are no part of the night, each with its place and its share.
    pub fn others(&self) -> impl Iterator<Item = (usize, &SleepPeriod, f64)> {
        let account = self.account();
        let is_other =
            |place: &usize| account.shares[*place] > 0.0 && !account.night.contains(place);
        (0..self.day.periods.len())
            .filter(is_other)
            .map(|place| (place, &self.day.periods[place], account.shares[place]))
    }
}

impl ByDay<Sleeps> {
    /// Shows `day` and the day after it each other's periods, if any may overlap.
    pub fn link_to_next(&mut self, day: Date) {
        let next_day = shift(day, 1);
        let Some((first, second)) = self.get(day).zip(self.get(next_day)) else {
            return;
        };
        if !first.overlaps(second) {
            return;
        }
        let earlier = first.day.periods.clone();
        let later = second.day.periods.clone();
        let first = self.get_or_insert(day, Sleeps::none);
        first.day.after = later;
        first.settled.take();
        let second = self.get_or_insert(next_day, Sleeps::none);
        second.day.before = earlier;
        second.settled.take();
    }
}

/// `parts` are in the order of time, each with the share of it that counts. The breaks between them
/// count as neither asleep nor awake in bed, since the ring recorded neither.
fn joined(parts: &[(&SleepPeriod, f64)]) -> SleepPeriod {
    let sleeps = || parts.iter().map(|(sleep, _)| *sleep);
    let numbers = Route::Sleep
        .metric_fields()
        .iter()
        .filter_map(|field| Some((*field, joined_number(parts, field)?)));
    SleepPeriod {
        kind: sleeps().find_map(|sleep| sleep.kind.clone()),
        bedtime_start: sleeps().find_map(|sleep| sleep.bedtime_start),
        bedtime_end: sleeps()
            .filter_map(|sleep| sleep.bedtime_end)
            .max_by_key(|end| end.instant),
        sleep_algorithm_version: sleeps().find_map(|sleep| sleep.sleep_algorithm_version.clone()),
        sleep_phase_30_sec: None,
        sleep_phase_5_min: None,
        heart_rate: None,
        hrv: None,
        numbers: Numbers::from_iter(numbers),
    }
}

fn joined_number(parts: &[(&SleepPeriod, f64)], field: &str) -> Option<f64> {
    // A sum of only some parts would pass for the whole night's.
    let sum = |field| {
        parts
            .iter()
            .map(|(sleep, share)| Some(sleep.numbers.get(field)? * share))
            .sum::<Option<f64>>()
    };
    let is_measured = |value: &f64| match field {
        "lowest_heart_rate" | "average_heart_rate" => measured_pulse(*value),
        "average_hrv" | "average_breath" => *value > 0.0,
        _ => true,
    };
    let measured = parts.iter().filter_map(|(sleep, share)| {
        let value = sleep.numbers.get(field).filter(is_measured)?;
        let length = sleep
            .numbers
            .get("total_sleep_duration")
            .or(sleep.numbers.get("time_in_bed"));
        Some((value, length.unwrap_or(1.0).max(1.0) * share))
    });
    match field {
        "latency" => parts.first()?.0.numbers.get(field),
        "lowest_heart_rate" => measured.map(|(value, _)| value).reduce(f64::min),
        "efficiency"
            if let (Some(asleep), Some(in_bed @ 1.0..)) =
                (sum("total_sleep_duration"), sum("time_in_bed")) =>
        {
            Some((100.0 * asleep / in_bed).round())
        }
        "awake_time" | "time_in_bed" | "restless_periods" => sum(field),
        _ if field.ends_with("_duration") => sum(field),
        _ => {
            let (total, weight) = measured.fold((0.0, 0.0), |sums, (value, weight)| {
                (sums.0 + value * weight, sums.1 + weight)
            });
            (weight > 0.0).then(|| (100.0 * total / weight).round() / 100.0)
        }
    }
}
