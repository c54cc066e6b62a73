//! When the owner sleeps, how regularly, and how much of late.

use std::collections::BTreeSet;

use jiff::civil::Date;
use oura_analysis::metric::{BEDTIME, SLEEP_24H};
use oura_analysis::{
    Debt, FreeDays, Regularity, Schedule, Spread, Times, around_trips, nights_away,
};
use oura_core::{Days, shift};
use oura_source::compute::Job;

use crate::Question;
use crate::caveat::Caveat;
use crate::circumstances::{Equipment, travel};
use crate::coverage::{Nights, coverage};
use crate::error::StudyError;
use crate::loaded::{Loaded, Unread};
use crate::overview::Naps;
use crate::plan::Plan;

/// The middle of the 7 to 9 hours that are commonly advised for adults.
const DEFAULT_NEED_HOURS: f64 = 8.0;
const USUAL_DAYS: i64 = 180;
const LEAST_USUAL_NIGHTS: usize = 14;

pub struct ScheduleQuestion {
    pub range: Days,
    pub free: FreeDays,
}

pub struct ScheduleStudy {
    pub nights: Nights,
    pub schedule: Schedule,
    /// The nights of travel that the usual times leave out.
    pub away: BTreeSet<Date>,
    pub naps: Option<Naps>,
    /// Whether any night is from a Trends file, which need not have bedtimes.
    pub is_of_trends: bool,
    pub caveats: Vec<Caveat>,
}

pub struct PatternQuestion {
    pub times: ScheduleQuestion,
    /// Nothing, unless the owner has given it.
    pub need_hours: Option<f64>,
}

pub struct PatternStudy {
    pub times: ScheduleStudy,
    pub regularity: Regularity,
    pub lacks_stages: bool,
    /// Why it is not known when the ring was off, so that those hours count as awake.
    pub wear_unread: Option<Unread>,
    pub debt: Debt,
    pub need_hours: Option<f64>,
    pub recent: Option<RecentSleep>,
}

/// Minutes a day, with naps.
#[derive(Clone, Copy, Debug)]
pub struct RecentSleep {
    /// Over the days of the debt.
    pub mean: f64,
    /// Over the half year before them.
    pub usual: Option<f64>,
}

impl Question for ScheduleQuestion {
    type Study = ScheduleStudy;

    fn add_to(&self, plan: Plan) -> Plan {
        plan.need(Schedule::NEEDS, around_trips(self.range))
    }

    fn study(&self, loaded: &Loaded, _: &Job) -> Result<ScheduleStudy, StudyError> {
        let range = self.range;
        loaded.require(Schedule::NEEDS)?;
        let (nights, mut caveats) = coverage(loaded, &[&BEDTIME], range);
        let mut away = nights_away(&loaded.records, range, &loaded.clock.zone);
        // A range that was spent wholly away is described as it is.
        if away.len() == nights.present {
            caveats.extend(travel(loaded, &[range]));
            away.clear();
        }
        Ok(ScheduleStudy {
            nights,
            schedule: Schedule::new(&loaded.records, range, &self.free, &away),
            away,
            naps: Naps::within(loaded, range),
            is_of_trends: loaded.source.has_trends_sleep(range),
            caveats,
        })
    }
}

impl ScheduleStudy {
    /// Whether the nights before workdays, or those before free days, have no one usual time.
    pub fn is_of_shifts(&self) -> bool {
        [self.schedule.workdays, self.schedule.free_days]
            .iter()
            .flatten()
            .any(Times::is_scattered)
    }
}

impl PatternQuestion {
    /// What the debt is counted against.
    pub fn need_or_default(&self) -> f64 {
        self.need_hours.unwrap_or(DEFAULT_NEED_HOURS)
    }
}

impl Question for PatternQuestion {
    type Study = PatternStudy;

    fn add_to(&self, plan: Plan) -> Plan {
        let range = self.times.range;
        let usual = Days::ending(range.last, Debt::DAYS + USUAL_DAYS);
        self.times
            .add_to(plan)
            .need(Regularity::NEEDS, range.widened(1, 1))
            .metrics(&[&SLEEP_24H], usual)
    }

    fn study(&self, loaded: &Loaded, job: &Job) -> Result<PatternStudy, StudyError> {
        let range = self.times.range;
        let mut times = self.times.study(loaded, job)?;
        times
            .caveats
            .extend(Equipment::within(loaded, &[&BEDTIME], range).caveats(&[]));
        let debt = Debt::new(&loaded.records, range, self.need_or_default());
        let before = loaded.values(
            &SLEEP_24H,
            Days::ending(shift(debt.days.first, -1), USUAL_DAYS),
        );
        let usual = Spread::of(&before).filter(|_| before.len() >= LEAST_USUAL_NIGHTS);
        let has_nights = loaded.records.night_count(range) > 0;
        Ok(PatternStudy {
            regularity: Regularity::new(&loaded.records, range),
            lacks_stages: times.is_of_trends || (has_nights && !loaded.records.has_stages(range)),
            wear_unread: loaded.unread(Regularity::NEEDS),
            recent: debt.minutes.map(|minutes| RecentSleep {
                mean: 60.0 * self.need_or_default() - minutes / debt.recorded as f64,
                usual: usual.map(|spread| spread.mean),
            }),
            debt,
            need_hours: self.need_hours,
            times,
        })
    }
}
