//! When the wearer sleeps: usual times, chronotype and social jetlag. Times are hours on a 24-hour
//! circle.

use std::collections::BTreeSet;

use jiff::civil::{Date, Weekday};
use oura_core::Days;

use crate::stats::{
    Fit, SCATTERED_SD_MINUTES, circular_mean, column, later_by, mean, two_usual_times,
};
use crate::{Estimate, Finding, Need, Point, Records, Route, Shortfall, Spread, Wanted};

pub const WEEKEND: [Weekday; 2] = [Weekday::Saturday, Weekday::Sunday];
const LEAST_FREE_NIGHTS: usize = 2;
const LEAST_WORK_NIGHTS: usize = 4;

struct Night {
    day: Date,
    free: bool,
    bedtime: f64,
    waking: f64,
    /// From falling asleep to getting up. Nothing, for a night without its time to fall asleep.
    hours: Option<f64>,
    minutes_asleep: Option<f64>,
}

impl Night {
    fn midsleep(&self) -> Option<f64> {
        Some(self.waking - self.hours? / 2.0)
    }
}

/// Circular means, from 0 to 24.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Times {
    pub nights: usize,
    pub bedtime: f64,
    pub waking: f64,
    /// Of the nights whose time to fall asleep is known.
    pub midsleep: Option<f64>,
    pub bedtime_sd_minutes: Option<f64>,
    pub waking_sd_minutes: Option<f64>,
    pub minutes_asleep: Option<f64>,
    hours: Option<f64>,
    nights_with_midsleep: usize,
    /// If the nights gather around two bedtimes, as in shift work, those two, with the commoner
    /// first.
    pub two_bedtimes: Option<[f64; 2]>,
}

impl Times {
    /// Whether the mean times may be ones at which the wearer never slept.
    pub fn is_scattered(&self) -> bool {
        self.bedtime_sd_minutes > Some(SCATTERED_SD_MINUTES) || self.two_bedtimes.is_some()
    }

    fn of(nights: &[&Night]) -> Option<Self> {
        nights.first()?;
        let midsleeps = Vec::from_iter(nights.iter().filter_map(|night| night.midsleep()));
        let each =
            |time: fn(&Night) -> f64| nights.iter().map(|night| time(night)).collect::<Vec<_>>();
        let (bedtimes, wakings) = (each(|night| night.bedtime), each(|night| night.waking));
        let sd = |times: &[f64]| {
            let centre = circular_mean(times);
            Spread::of(
                &times
                    .iter()
                    .map(|time| 60.0 * later_by(*time, centre))
                    .collect::<Vec<_>>(),
            )?
            .sd
        };
        Some(Self {
            nights: nights.len(),
            bedtime: circular_mean(&bedtimes),
            waking: circular_mean(&wakings),
            midsleep: (!midsleeps.is_empty()).then(|| circular_mean(&midsleeps)),
            bedtime_sd_minutes: sd(&bedtimes),
            waking_sd_minutes: sd(&wakings),
            minutes_asleep: mean(
                &nights
                    .iter()
                    .filter_map(|night| night.minutes_asleep)
                    .collect::<Vec<_>>(),
            ),
            hours: mean(&Vec::from_iter(
                nights.iter().filter_map(|night| night.hours),
            )),
            nights_with_midsleep: midsleeps.len(),
            two_bedtimes: two_usual_times(&bedtimes),
        })
    }
}

/// The days on whose mornings the wearer needs no alarm.
#[derive(Clone, Debug)]
pub enum FreeDays {
    Weekdays(Vec<Weekday>),
    /// As in shift work.
    Dates(BTreeSet<Date>),
}

impl Default for FreeDays {
    fn default() -> Self {
        Self::Weekdays(WEEKEND.into())
    }
}

impl FreeDays {
    fn contains(&self, day: Date) -> bool {
        match self {
            Self::Weekdays(weekdays) => weekdays.contains(&day.weekday()),
            Self::Dates(dates) => dates.contains(&day),
        }
    }

    fn share_of(&self, range: Days) -> f64 {
        match self {
            Self::Weekdays(weekdays) => weekdays.len() as f64 / 7.0,
            Self::Dates(_) => {
                range.iter().filter(|day| self.contains(*day)).count() as f64 / range.count() as f64
            }
        }
    }
}

#[derive(Clone, Debug)]
pub struct Schedule {
    pub usual: Option<Times>,
    pub workdays: Option<Times>,
    pub free_days: Option<Times>,
    /// Midsleep on free days, corrected for catching up (MSFsc).
    pub chronotype: Option<f64>,
    /// Midsleep on free days less that on workdays, in minutes. It has no estimate if either kind
    /// of night is scattered.
    pub social_jetlag: Finding,
}

impl Schedule {
    pub const NEEDS: [Need; 1] = [(Route::Sleep, &["latency"])];

    /// A night is free if the day that it ends on is among `free`. Nights `away` are left out.
    pub fn new(records: &Records, range: Days, free: &FreeDays, away: &BTreeSet<Date>) -> Self {
        let nights = records
            .nights(range)
            .filter(|(day, _)| !away.contains(day))
            .filter_map(|(day, sleep)| {
                Some(Night {
                    day,
                    free: free.contains(day),
                    bedtime: sleep.bedtime_start?.hours_from(day),
                    waking: sleep.bedtime_end?.hours_from(day),
                    hours: sleep.hours_from_onset(),
                    minutes_asleep: sleep.minutes_asleep(),
                })
            });
        let nights: Vec<Night> = nights.collect();
        let times =
            |keep: fn(&&Night) -> bool| Times::of(&nights.iter().filter(keep).collect::<Vec<_>>());
        let (workdays, free_days) = (times(|night| !night.free), times(|night| night.free));
        let chronotype =
            free_days.and_then(|free_days| chronotype(workdays, free_days, free.share_of(range)));
        let with_midsleep = Vec::from_iter(
            nights
                .iter()
                .filter_map(|night| Some((night, night.midsleep()?))),
        );
        let social_jetlag = Finding {
            n: with_midsleep.len(),
            estimate: social_jetlag(&with_midsleep, workdays, free_days),
        };
        Self {
            usual: times(|_| true),
            workdays,
            free_days,
            chronotype,
            social_jetlag,
        }
    }
}

fn chronotype(work: Option<Times>, free: Times, free_share: f64) -> Option<f64> {
    if free.nights_with_midsleep < LEAST_FREE_NIGHTS || free.is_scattered() {
        return None;
    }
    match work {
        // The days that were called free cannot then be the ones off work.
        Some(work) if work.is_scattered() => None,
        Some(work) if work.nights_with_midsleep >= LEAST_WORK_NIGHTS => {
            let weekly = free_share * free.hours? + (1.0 - free_share) * work.hours?;
            Some(corrected_midsleep(
                free.midsleep?,
                work.hours?,
                free.hours?,
                weekly,
            ))
        }
        _ => free.midsleep.filter(|_| free_share >= 1.0),
    }
}

/// Each of `nights` comes with its midsleep.
fn social_jetlag(
    nights: &[(&Night, f64)],
    work: Option<Times>,
    free: Option<Times>,
) -> Result<Estimate, Shortfall> {
    let count = |times: Option<Times>| times.map_or(0, |times| times.nights_with_midsleep);
    Shortfall::unless_enough(count(free), LEAST_FREE_NIGHTS, Wanted::Free)?;
    Shortfall::unless_enough(count(work), LEAST_WORK_NIGHTS, Wanted::Work)?;
    let usual = |times: Option<Times>| times.filter(|times| !times.is_scattered())?.midsleep;
    let (on_workdays, on_free_days) = usual(work).zip(usual(free)).ok_or(Shortfall::UNFIT)?;
    let gap = 60.0 * later_by(on_free_days, on_workdays);
    let minutes = |night: &Night, midsleep: f64| match night.free {
        true => gap + 60.0 * later_by(midsleep, on_free_days),
        false => 60.0 * later_by(midsleep, on_workdays),
    };
    let points: Vec<Point> = nights
        .iter()
        .map(|(night, midsleep)| (night.day, minutes(night, *midsleep)))
        .collect();
    let nights = Vec::from_iter(nights.iter().map(|(night, _)| *night));
    if crate::stats::is_constant(
        &points
            .iter()
            .map(|(_, minutes)| *minutes)
            .collect::<Vec<_>>(),
    ) {
        return Ok(Estimate::NONE_AT_ALL);
    }
    let weight = |night: &Night| {
        if night.free {
            1.0 / count(free) as f64
        } else {
            -1.0 / count(work) as f64
        }
    };
    let fit = Fit::new(
        &points,
        vec![column(&points, |_| 1.0)],
        nights.iter().map(|night| night.free.into()).collect(),
    );
    let weights: Vec<f64> = nights.iter().copied().map(weight).collect();
    fit.and_then(|fit| fit.weighted_sum(gap, &weights, 0.0))
        .map(Estimate::from)
        .ok_or(Shortfall::UNFIT)
}

/// Roenneberg's MSFsc. Sleeping longer on free days is catching up, which pushes their midsleep
/// later than the body would.
fn corrected_midsleep(
    free_midsleep: f64,
    work_hours: f64,
    free_hours: f64,
    weekly_hours: f64,
) -> f64 {
    let catching_up = if free_hours > work_hours {
        (free_hours - weekly_hours) / 2.0
    } else {
        0.0
    };
    (free_midsleep - catching_up).rem_euclid(24.0)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_chronotype_is_that_of_the_r_package_mctq() {
        let seconds = |hours: f64| (hours * 3600.0).round() as i64;
        assert_eq!(
            seconds(corrected_midsleep(4.0, 6.0, 7.0, 6.29)),
            3 * 3600 + 38 * 60 + 42
        );
        assert_eq!(
            seconds(corrected_midsleep(1.0, 5.5, 9.0, 6.75)),
            23 * 3600 + 52 * 60 + 30
        );
        assert_eq!(corrected_midsleep(4.0, 8.0, 7.0, 7.7), 4.0);
    }
}
