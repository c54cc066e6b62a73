//! What the wearer does on a day, and what that does to the night after it.
//!
//! Every planted effect is here or in `untidy`; `docs/reference/demo.md` lists them for people who want to check
//! an analysis against them.

use std::ops::RangeInclusive;

use jiff::civil::{Date, Weekday, date};
use jiff::tz::{Offset, TimeZone};
use jiff::{SignedDuration, ZonedDateTime};

use super::dice::{Dice, day_number, shift, wander};
use super::{Wearer, after};

/// The things of one day that the wearer tags.
pub(super) struct Habits {
    pub alcohol: bool,
    pub late_meal: bool,
    pub late_caffeine: bool,
    /// Mostly at weekends, and without effect.
    pub sauna: bool,
    /// Taken for a week at a time, and without effect.
    pub magnesium: bool,
    /// Mostly on evenings with alcohol, and without effect.
    pub board_games: bool,
}

/// The body during one night.
pub(super) struct Body {
    pub hrv: f64,
    pub usual_hrv: f64,
    pub pulse: f64,
    pub usual_pulse: f64,
    pub temperature: f64,
    pub breath: f64,
    /// How far through the night the pulse is lowest, from 0 to 1.
    pub low_point: f64,
}

/// When the wearer is in bed, with or without the ring.
pub(super) struct Bedtime {
    pub start: ZonedDateTime,
    /// Hours from the midnight that begins the night's day.
    pub hour: f64,
    pub minutes: i64,
    pub latency_minutes: i64,
}

impl Bedtime {
    /// How much longer each waking lasts, in minutes. Until 23:30 the hour of going to bed makes no
    /// difference.
    pub fn unrest(&self) -> f64 {
        6.0 * (self.hour + 0.5).max(0.0)
    }

    pub fn end(&self) -> ZonedDateTime {
        after(&self.start, self.minutes * 60)
    }
}

pub(super) struct Workout {
    pub activity: &'static str,
    pub start: ZonedDateTime,
    pub minutes: i64,
    pub met: f64,
    pub late: bool,
}

impl Workout {
    pub fn end(&self) -> ZonedDateTime {
        after(&self.start, self.minutes * 60)
    }
}

pub(super) fn is_weekend(day: Date) -> bool {
    matches!(day.weekday(), Weekday::Saturday | Weekday::Sunday)
}

/// Years of slowly growing fitness, counted from the start of 2025.
pub(super) fn years_of_training(day: Date) -> f64 {
    ((day_number(day) - day_number(date(2025, 1, 1))) as f64 / 365.25).clamp(-5.0, 12.0)
}

impl Wearer {
    /// The zone in which the wearer wakes on `day`: home, but for two trips a year.
    pub(super) fn zone(&self, day: Date) -> TimeZone {
        let home_hours = self.home.to_offset(jiff::Timestamp::UNIX_EPOCH).seconds() / 3600;
        let within = |first, last| (first..=last).contains(&(day.month(), day.day()));
        // Written as rules rather than names, so that the demo needs no time zone database.
        let rule = |text| TimeZone::posix(text).ok();
        let abroad = if within((4, 18), (4, 27)) {
            let minutes = if (4..=7).contains(&home_hours) {
                9 * 60
            } else {
                5 * 60 + 45
            };
            Offset::from_seconds(minutes * 60).ok().map(TimeZone::fixed)
        } else if home_hours <= -3 {
            // Each autumn trip takes in the night on which its destination changes the clocks.
            within((10, 23), (11, 2))
                .then(|| rule("CET-1CEST,M3.5.0,M10.5.0/3"))
                .flatten()
        } else {
            within((10, 30), (11, 9))
                .then(|| rule("EST5EDT,M3.2.0,M11.1.0"))
                .flatten()
        };
        abroad.unwrap_or_else(|| self.home.clone())
    }

    /// The moment at which the clock on the wall shows `minutes` past the midnight that begins
    /// `day`.
    pub(super) fn clock(&self, day: Date, minutes: i64) -> ZonedDateTime {
        let zone = self.zone(day);
        let civil = day
            .at(0, 0, 0, 0)
            .saturating_add(SignedDuration::from_mins(minutes));
        zone.to_zoned_datetime(civil)
            .unwrap_or_else(|_| self.now.to_zoned_datetime(zone))
    }

    pub(super) fn flies(&self, day: Date) -> bool {
        self.zone(day) != self.zone(shift(day, 1))
    }

    /// The ring stays in a drawer for five days each August.
    pub(super) fn wears_ring(&self, day: Date) -> bool {
        day >= self.first_day && !(day.month() == 8 && (10..=14).contains(&day.day()))
    }

    /// Whether the ring saw the night that ends on `day`.
    pub(super) fn wears_ring_at_night(&self, day: Date) -> bool {
        let eve = shift(day, -1);
        let forgot = self.dice("forgot", day).chance(0.03) && self.sickness(day) == 0.0;
        self.wears_ring(day) && self.wears_ring(eve) && !self.flies(eve) && !forgot
    }

    /// The days of that year's illness, which comes in February.
    pub(super) fn illness(&self, year: i16) -> RangeInclusive<Date> {
        let first = shift(
            date(year, 2, 6),
            Dice::new(self.seed, "illness", year.into()).between(0, 12),
        );
        first..=shift(first, 5)
    }

    /// From 0 (well) to 1 (the worst day).
    pub(super) fn sickness(&self, day: Date) -> f64 {
        let days_in = day_number(day) - day_number(*self.illness(day.year()).start());
        let course = [0.5, 1.0, 0.95, 0.7, 0.45, 0.2];
        usize::try_from(days_in)
            .ok()
            .and_then(|index| course.get(index).copied())
            .unwrap_or(0.0)
    }

    /// A day with nothing in the way of the usual habits.
    pub(super) fn is_ordinary(&self, day: Date) -> bool {
        self.wears_ring(day) && !self.flies(day) && self.sickness(day) == 0.0
    }

    pub(super) fn habits(&self, day: Date) -> Habits {
        let mut dice = self.dice("habits", day);
        let ordinary = self.is_ordinary(day);
        let mut does = |probability| dice.chance(probability) && ordinary;
        let mut week = Dice::new(self.seed, "magnesium", day_number(day).div_euclid(7));
        let alcohol = does(if is_weekend(shift(day, 1)) {
            0.42
        } else {
            0.08
        });
        Habits {
            alcohol,
            late_meal: does(0.13),
            late_caffeine: does(0.11),
            sauna: does(if is_weekend(day) { 0.35 } else { 0.04 }),
            magnesium: week.chance(0.25) && ordinary,
            board_games: does(if alcohol { 0.6 } else { 0.04 }),
        }
    }

    pub(super) fn workout(&self, day: Date) -> Option<Workout> {
        let mut dice = self.dice("workout", day);
        if !self.is_ordinary(day) || !dice.chance(if is_weekend(day) { 0.6 } else { 0.45 }) {
            return None;
        }
        let kinds = [
            ("running", 9.0),
            ("running", 8.0),
            ("cycling", 6.5),
            ("strengthTraining", 5.0),
            ("walking", 3.8),
        ];
        let (activity, met) = dice.pick(kinds);
        let late = !is_weekend(day) && dice.chance(0.25);
        let hour = match (late, is_weekend(day)) {
            (true, _) => 20,
            (false, true) => 11,
            (false, false) => 17,
        };
        let start = self.clock(day, hour * 60 + dice.between(0, 40));
        Some(Workout {
            activity,
            start,
            minutes: dice.between(25, 60),
            met,
            late,
        })
    }

    /// The time in bed that ends on the morning of `day`.
    pub(super) fn bedtime(&self, day: Date) -> Bedtime {
        let mut dice = self.dice("bedtime", day);
        let habits = self.habits(shift(day, -1));
        let (usual_bed, usual_wake) = if is_weekend(day) {
            (-0.1, 8.2)
        } else {
            (-0.9, 6.9)
        };
        let drift = 0.15 * wander(self.seed, "bedtime drift", day, 20);
        let caffeine = f64::from(habits.late_caffeine);
        let hour = (dice.normal(usual_bed + drift, 0.4) + 0.3 * caffeine).clamp(-1.8, 2.0);
        let wake = (dice.normal(usual_wake, 0.4) + 1.2 * self.sickness(day) + self.lie_in(day))
            .clamp(5.0, 10.5);
        Bedtime {
            start: after(&self.clock(day, (hour * 60.0) as i64), dice.between(0, 59)),
            hour,
            minutes: ((wake - hour) * 60.0) as i64,
            latency_minutes: (dice.normal(2.3, 0.45).exp() + 12.0 * caffeine).min(70.0) as i64,
        }
    }

    /// The body in the night that ends on `day`.
    pub(super) fn body(&self, day: Date) -> Body {
        let mut dice = self.dice("body", day);
        let eve = shift(day, -1);
        let habits = self.habits(eve);
        let (alcohol, late_meal) = (f64::from(habits.alcohol), f64::from(habits.late_meal));
        // Two fifths of what alcohol does to HRV is left on the second night.
        let lingering = alcohol + 0.4 * f64::from(self.habits(shift(day, -2)).alcohol);
        let late_workout = f64::from(self.workout(eve).is_some_and(|workout| workout.late));
        let sickness = self.sickness(day);
        let form =
            0.8 * wander(self.seed, "form", day, 11) + 0.6 * wander(self.seed, "season", day, 45);
        // One shared disturbance moves HRV and pulse in opposite ways, and now and then it is a
        // large one.
        let strain = dice.normal(0.0, 1.0) + if dice.chance(0.02) { 2.5 } else { 0.0 };
        let weekend = f64::from(is_weekend(day));
        let luteal = f64::from(self.is_luteal(day));
        // Oura's baseline lies between the two phases.
        let warmth = if self.has_cycle {
            0.3 * luteal - 0.13
        } else {
            0.0
        };

        let usual_hrv = 46.0 + 3.5 * years_of_training(day);
        let usual_pulse = 57.0 - 0.8 * years_of_training(day);
        let hrv_shift = 0.06 * form
            - 0.08 * strain
            - 0.03 * weekend
            - 0.22 * lingering
            - 0.5 * sickness
            - 0.105 * luteal;
        let habit_pulse = 4.0 * alcohol + 2.0 * late_meal + 2.0 * late_workout + 3.0 * luteal;
        Body {
            hrv: usual_hrv * dice.normal(hrv_shift, 0.08).exp() + self.hrv_of_the_new_ring(day),
            usual_hrv,
            pulse: dice.normal(
                usual_pulse - form + 1.3 * strain + 0.7 * weekend + habit_pulse + 11.0 * sickness,
                1.2,
            ),
            usual_pulse,
            temperature: dice.normal(-0.04 + 0.15 * alcohol + 1.3 * sickness + warmth, 0.14),
            breath: dice.normal(14.2 + 0.3 * alcohol + 2.0 * sickness, 0.3),
            low_point: 0.5 + 0.25 * alcohol,
        }
    }
}
