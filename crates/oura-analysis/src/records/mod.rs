//! A wearer's documents, read into the few fields that are computed on.

mod documents;
mod moment;

use std::collections::{BTreeMap, BTreeSet};

use jiff::civil::Date;

pub(crate) use documents::{Daily, Sleep, Workout};
pub use moment::Moment;

use crate::factor::Tag;
use crate::{Days, SleepDay, Spo2Day};

/// The collections that analyses read.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Route {
    Sleep,
    DailySleep,
    DailyReadiness,
    DailyActivity,
    DailyStress,
    DailySpo2,
    CardiovascularAge,
    Vo2Max,
    Workout,
    Tag,
    Ring,
}

impl Route {
    /// As Oura spells it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Sleep => "sleep",
            Self::DailySleep => "daily_sleep",
            Self::DailyReadiness => "daily_readiness",
            Self::DailyActivity => "daily_activity",
            Self::DailyStress => "daily_stress",
            Self::DailySpo2 => "daily_spo2",
            Self::CardiovascularAge => "daily_cardiovascular_age",
            Self::Vo2Max => "vO2_max",
            Self::Workout => "workout",
            Self::Tag => "enhanced_tag",
            Self::Ring => "ring_configuration",
        }
    }

    /// The fields without which a document of this route cannot be placed or trusted, whatever else is wanted of it.
    pub fn basic_fields(self) -> &'static [&'static str] {
        match self {
            Self::Sleep => &[
                "type",
                "bedtime_start",
                "bedtime_end",
                "total_sleep_duration",
                "time_in_bed",
                "sleep_algorithm_version",
            ],
            Self::DailyActivity => &["non_wear_time"],
            Self::DailyStress => &["stress_high", "recovery_high", "day_summary"],
            Self::Workout => &["start_datetime", "end_datetime"],
            Self::Tag => &["tag_type_code", "custom_name", "comment", "start_day", "start_time", "end_day", "end_time"],
            Self::Ring => &["set_up_at"],
            _ => &[],
        }
    }
}

/// A route, and the fields that are wanted of it beside its basic ones.
pub type Need = (Route, &'static [&'static str]);

#[derive(Clone, Debug)]
pub struct Records {
    /// The first day whose daytime is not over.
    pub(crate) unfinished: Date,
    /// Each period twice: what chooses the main one, and all that was measured.
    sleeps: BTreeMap<Date, (SleepDay, Vec<Sleep>)>,
    dailies: BTreeMap<(Route, Date), Vec<Daily>>,
    pub(crate) spo2: BTreeMap<Date, Spo2Day>,
    pub(crate) workouts: BTreeMap<Date, Vec<Workout>>,
    pub(crate) tags: Vec<Tag>,
    pub(crate) ring_set_ups: Vec<Moment>,
    /// For a route that is known only on some days, those days.
    known: BTreeMap<Route, Vec<Days>>,
    pub(crate) cut_short: BTreeSet<(Route, Date)>,
}

impl Records {
    /// Empty, as of `now` on the wearer's clock.
    pub fn new(now: jiff::civil::DateTime) -> Self {
        Self {
            // Oura's activity day runs until 04:00.
            unfinished: now.saturating_sub(jiff::SignedDuration::from_hours(4)).date(),
            sleeps: BTreeMap::new(),
            dailies: BTreeMap::new(),
            spo2: BTreeMap::new(),
            workouts: BTreeMap::new(),
            tags: Vec::new(),
            ring_set_ups: Vec::new(),
            known: BTreeMap::new(),
            cut_short: BTreeSet::new(),
        }
    }

    /// Takes in one document that is dated `day`. Those of a day must come oldest first.
    pub fn add(&mut self, route: Route, day: Date, json: &str) -> Result<(), serde_json::Error> {
        use serde_json::from_str as read;
        match route {
            Route::Sleep => {
                let (period, sleep) = (read(json)?, read(json)?);
                let (periods, sleeps) = self.sleeps.entry(day).or_insert((SleepDay(Vec::new()), Vec::new()));
                periods.0.push(period);
                sleeps.push(sleep);
            }
            Route::DailySpo2 => self.spo2.entry(day).or_insert(Spo2Day(Vec::new())).0.push(read(json)?),
            Route::Workout => self.workouts.entry(day).or_default().push(read(json)?),
            Route::Tag => self.tags.extend(Tag::new(day, read(json)?)),
            Route::Ring => self.ring_set_ups.extend(read::<documents::Ring>(json)?.set_up_at),
            _ => self.dailies.entry((route, day)).or_default().push(read(json)?),
        }
        Ok(())
    }

    /// Declares that the lack of a workout or a tag means "none" only on these days, as in an export that covers part
    /// of a history.
    pub fn know_only(&mut self, route: Route, days: Vec<Days>) {
        self.known.insert(route, days);
    }

    /// Declares that a route's documents of these days were made before the day had ended, as in an export.
    pub fn leave_unfinished(&mut self, route: Route, days: impl IntoIterator<Item = Date>) {
        self.cut_short.extend(days.into_iter().map(|day| (route, day)));
    }

    pub(crate) fn knows(&self, route: Route, day: Date) -> bool {
        self.known.get(&route).is_none_or(|known| known.iter().any(|days| days.contains(day)))
    }

    /// Drops all that was added for a route, for when the rest of it cannot be read.
    pub fn discard(&mut self, route: Route) {
        match route {
            Route::Sleep => self.sleeps.clear(),
            Route::DailySpo2 => self.spo2.clear(),
            Route::Workout => self.workouts.clear(),
            Route::Tag => self.tags.clear(),
            Route::Ring => self.ring_set_ups.clear(),
            _ => self.dailies.retain(|(of, _), _| *of != route),
        }
    }

    /// The main sleep that ended on `day`.
    pub(crate) fn night(&self, day: Date) -> Option<&Sleep> {
        let (periods, sleeps) = self.sleeps.get(&day)?;
        sleeps.get(periods.main()?)
    }

    pub(crate) fn nights(&self, days: Days) -> impl DoubleEndedIterator<Item = (Date, &Sleep)> {
        let dated = (days.first <= days.last).then(|| self.sleeps.range(days.first..=days.last));
        dated.into_iter().flatten().filter_map(|(day, (periods, sleeps))| Some((*day, sleeps.get(periods.main()?)?)))
    }

    /// The nights and naps of `day`.
    pub(crate) fn sleeps(&self, day: Date) -> impl Iterator<Item = &Sleep> {
        let both = self.sleeps.get(&day).into_iter().flat_map(|(periods, sleeps)| periods.0.iter().zip(sleeps));
        both.filter(|(period, _)| period.counts_as_sleep()).map(|(_, sleep)| sleep)
    }

    /// In nights and naps together.
    pub fn minutes_asleep(&self, day: Date) -> Option<f64> {
        Some(self.sleeps.get(&day)?.0.total_seconds()? / 60.0)
    }

    pub fn has_night(&self, day: Date) -> bool {
        self.night(day).is_some()
    }

    /// When the latest night of `days` ended.
    pub fn last_waking(&self, days: Days) -> Option<Moment> {
        self.nights(days).next_back()?.1.bedtime_end
    }

    /// Should a day have two documents, a field comes from the last that has it.
    pub(crate) fn daily<'a, T>(&'a self, route: Route, day: Date, field: impl Fn(&'a Daily) -> Option<T>) -> Option<T> {
        self.dailies.get(&(route, day))?.iter().rev().find_map(field)
    }
}
