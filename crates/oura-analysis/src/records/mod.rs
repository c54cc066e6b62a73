//! A wearer's documents, read into the few fields that are computed on.

mod by_day;
mod documents;
mod fields;
mod sleep_period;
mod sleeps;
mod tag;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use jiff::civil::Date;
use jiff::tz::Offset;
use oura_core::{ACTIVITY_DAY_HOUR, Days, Moment, shift};

use crate::{Route, Series, SleepAccount, Spo2Day, amount_recorded};
use by_day::ByDay;
pub(crate) use documents::{Daily, Workout};
pub use sleep_period::{SleepDay, SleepPeriod, measured_pulse};
pub(crate) use sleeps::Sleeps;
pub(crate) use tag::Tag;
pub use tag::tag_name;

#[derive(Clone, Debug)]
pub struct Records {
    /// The first day whose daytime is not over.
    pub(crate) unfinished: Date,
    pub(crate) sleeps: ByDay<Sleeps>,
    dailies: BTreeMap<Route, ByDay<Vec<Daily>>>,
    pub(crate) spo2: ByDay<Spo2Day>,
    pub(crate) workouts: ByDay<Vec<Workout>>,
    pub(crate) tags: Vec<Arc<Tag>>,
    pub(crate) ring_set_ups: Vec<Moment>,
    /// By the name of a metric that was made at run time.
    pub(crate) supplied: BTreeMap<&'static str, Arc<Series>>,
    /// The days of a period that are recorded elsewhere than in tags.
    pub(crate) period_days: BTreeSet<Date>,
    /// 1 on a day that Oura calls luteal, and 0 on one in another phase.
    pub(crate) oura_phases: Series,
    /// For a route that is known only on some days, those days.
    known: BTreeMap<Route, Vec<Days>>,
    pub(crate) cut_short: BTreeSet<(Route, Date)>,
    without_naps: Vec<Days>,
}

impl Records {
    /// Empty, as of `now` on the wearer's clock.
    pub fn new(now: jiff::civil::DateTime) -> Self {
        Self {
            unfinished: now
                .saturating_sub(jiff::SignedDuration::from_hours(ACTIVITY_DAY_HOUR.into()))
                .date(),
            sleeps: ByDay::default(),
            dailies: BTreeMap::new(),
            spo2: ByDay::default(),
            workouts: ByDay::default(),
            tags: Vec::new(),
            ring_set_ups: Vec::new(),
            supplied: BTreeMap::new(),
            period_days: BTreeSet::new(),
            oura_phases: Series::default(),
            known: BTreeMap::new(),
            cut_short: BTreeSet::new(),
            without_naps: Vec::new(),
        }
    }

    /// Takes in one document that is dated `day`. Those of a day must come oldest first.
    pub fn add(&mut self, route: Route, day: Date, json: &str) -> Result<(), serde_json::Error> {
        use serde_json::from_str as read;
        match route {
            Route::Sleep => {
                let period = SleepPeriod::read(json)?;
                self.sleeps.get_or_insert(day, Sleeps::none).add(period);
                self.sleeps.link_to_next(shift(day, -1));
                self.sleeps.link_to_next(day);
            }
            Route::DailySpo2 => self
                .spo2
                .get_or_insert(day, || Spo2Day(Vec::new()))
                .0
                .push(read(json)?),
            Route::Workout => self.workouts.get_or_insert(day, Vec::new).push(read(json)?),
            Route::Tag => self.tags.extend(Tag::new(day, read(json)?).map(Arc::new)),
            Route::Ring => self
                .ring_set_ups
                .extend(read::<documents::Ring>(json)?.set_up_at),
            _ => {
                let daily = Daily::read(route, json)?;
                let of_day = self
                    .dailies
                    .entry(route)
                    .or_default()
                    .get_or_insert(day, || Vec::with_capacity(1));
                let amount =
                    |daily: &Daily| amount_recorded(route, |field| daily.numbers.get(field));
                of_day.insert(
                    of_day.partition_point(|other| amount(other) <= amount(&daily)),
                    daily,
                );
            }
        }
        Ok(())
    }

    /// Takes in what `other` has of `route` on `days`, without parsing or copying it. So records
    /// can be read once, and serve any number of questions.
    ///
    /// Tags are those that overlap `days`, and rings are all. Either take the place of any that
    /// were there.
    pub fn share(&mut self, other: &Self, route: Route, days: Days) {
        match route {
            Route::Sleep => {
                self.sleeps.share(&other.sleeps, days);
                self.sleeps.link_to_next(shift(days.first, -1));
                self.sleeps.link_to_next(days.last);
            }
            Route::DailySpo2 => self.spo2.share(&other.spo2, days),
            Route::Workout => self.workouts.share(&other.workouts, days),
            Route::Tag => {
                self.tags = other
                    .tags
                    .iter()
                    .filter(|tag| tag.listed_on.overlap(days).count() > 0)
                    .cloned()
                    .collect();
            }
            Route::Ring => self.ring_set_ups.clone_from(&other.ring_set_ups),
            _ => {
                if let Some(dailies) = other.dailies.get(&route) {
                    self.dailies.entry(route).or_default().share(dailies, days);
                }
            }
        }
    }

    /// Takes in the values of a metric that was made at run time.
    pub fn supply(&mut self, name: &'static str, values: Arc<Series>) {
        self.supplied.insert(name, values);
    }

    /// Takes in days of menstrual periods, or only their first days. Tags that say "period" count
    /// without this.
    pub fn add_period_days(&mut self, days: impl IntoIterator<Item = Date>) {
        self.period_days.extend(days);
    }

    /// Takes in the days to which Oura gives a phase, each with whether that is the luteal one.
    pub fn add_oura_phases(&mut self, is_luteal: Vec<(Date, bool)>) {
        self.oura_phases = is_luteal
            .into_iter()
            .map(|(day, is_luteal)| (day, is_luteal.into()))
            .collect();
    }

    /// Declares that the lack of a workout or a tag means "none" only on these days, as in an
    /// export that covers part of a history.
    pub fn know_only(&mut self, route: Route, days: Vec<Days>) {
        self.known.insert(route, days);
    }

    /// Declares that a route's documents of these days were made before the day had ended, as in an
    /// export.
    pub fn leave_unfinished(&mut self, route: Route, days: impl IntoIterator<Item = Date>) {
        self.cut_short
            .extend(days.into_iter().map(|day| (route, day)));
    }

    /// Declares that the source lists only the night on these days, so that the lack of a nap means
    /// nothing.
    pub fn leave_naps_unknown(&mut self, days: Vec<Days>) {
        self.without_naps = days;
    }

    pub(crate) fn knows(&self, route: Route, day: Date) -> bool {
        self.known
            .get(&route)
            .is_none_or(|known| known.iter().any(|days| days.contains(day)))
    }

    pub(crate) fn knows_naps(&self, day: Date) -> bool {
        !self.without_naps.iter().any(|days| days.contains(day))
    }

    /// The night that ended on `day`.
    pub(crate) fn night(&self, day: Date) -> Option<&SleepPeriod> {
        self.sleeps.get(day)?.night()
    }

    pub(crate) fn nights(
        &self,
        days: Days,
    ) -> impl DoubleEndedIterator<Item = (Date, &SleepPeriod)> {
        self.sleeps
            .within(days)
            .filter_map(|(day, sleeps)| Some((day, sleeps.night()?)))
    }

    /// The periods of `day` that count as sleep: the parts of its night, and then the others.
    pub(crate) fn sleeps(&self, day: Date) -> impl Iterator<Item = &SleepPeriod> {
        let of_day = self.sleeps.get(day).into_iter();
        of_day.flat_map(|sleeps| {
            sleeps
                .night_parts()
                .chain(sleeps.others().map(|(_, sleep, _)| sleep))
        })
    }

    /// Nothing for a day without a sleep period.
    pub fn sleep_account(&self, day: Date) -> Option<&SleepAccount> {
        Some(self.sleeps.get(day)?.account())
    }

    /// In nights and naps together.
    pub fn minutes_asleep(&self, day: Date) -> Option<f64> {
        Some(self.sleep_account(day)?.total_seconds? / 60.0)
    }

    /// In the sleeps that are no part of the night.
    pub(crate) fn minutes_outside_the_night(&self, day: Date) -> Option<f64> {
        let sleeps = self.sleeps.get(day).filter(|_| self.knows_naps(day))?;
        sleeps.account().total_seconds?;
        sleeps.others().try_fold(0.0, |total, (_, sleep, share)| {
            Some(total + sleep.minutes_asleep()? * share)
        })
    }

    /// Whether any night of `days` has its stages over time.
    pub fn has_stages(&self, days: Days) -> bool {
        self.sleeps
            .within(days)
            .any(|(_, sleeps)| sleeps.night_parts().any(|part| part.phases().is_some()))
    }

    /// How many of `days` have one.
    pub fn night_count(&self, days: Days) -> usize {
        self.nights(days).count()
    }

    /// Whether the ring was off for so much of the waking day that its steps, calories and workouts
    /// are not known.
    pub(crate) fn is_unworn(&self, day: Date) -> bool {
        self.daily(Route::DailyActivity, day, Daily::is_unworn) == Some(true)
    }

    /// The offset of the wearer's clock at that instant, going by the nearest bedtime or waking
    /// within a few days.
    pub(crate) fn offset_at(&self, moment: Moment) -> Option<Offset> {
        let nights = self.nights(Days::ending(moment.local().date(), 1).widened(3, 3));
        let known = nights
            .flat_map(|(_, night)| [night.bedtime_start, night.bedtime_end])
            .flatten();
        Some(
            known
                .min_by_key(|known| known.instant.duration_since(moment.instant).abs())?
                .offset,
        )
    }

    pub fn has_night(&self, day: Date) -> bool {
        self.night(day).is_some()
    }

    /// When the latest night of `days` ended.
    pub fn last_waking(&self, days: Days) -> Option<Moment> {
        self.nights(days).next_back()?.1.bedtime_end
    }

    /// Should a day have two documents, a field comes from the one that [counts](amount_recorded),
    /// if that has it.
    pub(crate) fn daily<'a, T>(
        &'a self,
        route: Route,
        day: Date,
        field: impl Fn(&'a Daily) -> Option<T>,
    ) -> Option<T> {
        self.dailies
            .get(&route)?
            .get(day)?
            .iter()
            .rev()
            .find_map(field)
    }

    /// Those of `days` that have several documents of `route`.
    pub(crate) fn doubled_dailies(
        &self,
        route: Route,
        days: Days,
    ) -> impl Iterator<Item = (Date, &Vec<Daily>)> {
        let all = self
            .dailies
            .get(&route)
            .into_iter()
            .flat_map(move |dailies| dailies.within(days));
        all.filter(|(_, documents)| documents.len() > 1)
    }
}
