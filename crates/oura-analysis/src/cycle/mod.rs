//! A menstrual cycle: which nights lie in its warm (luteal) phase, by the temperature or by
//! recorded periods.
//!
//! Oura's own phase stands where it gives one. Ours differs from it on about a third of days, so
//! nothing here is a date of ovulation, or of use as contraception.

mod periods;
mod rhythm;

use std::ops::RangeInclusive;

use jiff::civil::Date;
use oura_core::{Days, days_between, shift};

use crate::metric::TEMPERATURE;
use crate::stats::median;
use crate::{Need, Records, Route, Series};
pub use periods::{is_about_the_cycle, names_a_period, period_starts, starts_by_day_of_cycle};
use rhythm::{Rhythm, WARM_DAYS, WINDOW_DAYS};

/// The latest nights have no say, so that a fever cannot become a phase.
const WITHHELD_DAYS: i64 = 4;
/// A phase is carried no further than this past the last temperature that had a say.
const LONGEST_CARRY_DAYS: i64 = 14;
/// The warm phase varies less than the cool one does.
const WARM_DAYS_BEFORE_A_PERIOD: i64 = 13;
/// The calendar gives phases only to a cycle of such a length. A longer one may be two, with a
/// start not recorded.
const PLAUSIBLE_DAYS: RangeInclusive<i64> = 21..=45;
/// Starts that are further apart than this are a pause in the records or in the cycle.
const LONGEST_CYCLE_DAYS: i64 = 90;
/// A recorded start this near to where the temperature fell is that same start.
const SAME_START_DAYS: i64 = 10;
/// After a recorded start, so many nights are cool whatever was expected.
const SURELY_COOL_DAYS: i64 = 8;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CycleBasis {
    Temperature,
    PeriodStarts,
    Both,
    None,
}

impl CycleBasis {
    pub fn name(self) -> &'static str {
        match self {
            Self::Temperature => "temperature",
            Self::PeriodStarts => "period_starts",
            Self::Both => "both",
            Self::None => "none",
        }
    }
}

/// A cycle that has ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct OneCycle {
    pub days: Days,
    /// Whether it runs from one recorded start to the next. Otherwise it is a cool spell and the
    /// warm one after it.
    pub is_recorded: bool,
}

impl OneCycle {
    pub fn has_a_plausible_length(&self) -> bool {
        PLAUSIBLE_DAYS.contains(&self.days.count())
    }

    /// In days.
    pub fn median_length(cycles: &[Self]) -> Option<f64> {
        median(&Vec::from_iter(
            cycles.iter().map(|cycle| cycle.days.count() as f64),
        ))
    }
}

/// The phases of a range, as they were known on its last day.
///
/// ```
/// use jiff::civil::date;
/// use oura_analysis::{CycleBasis, Phases, Records};
/// use oura_core::Days;
///
/// let mut records = Records::new(date(2026, 4, 20).at(12, 0, 0, 0));
/// records.add_period_days([date(2026, 2, 1), date(2026, 3, 1), date(2026, 3, 30)]);
/// let phases = Phases::new(&records, Days::ending(date(2026, 4, 20), 90));
/// assert_eq!(phases.basis(), CycleBasis::PeriodStarts);
/// assert_eq!((phases.day_of_cycle(), phases.is_warm(date(2026, 4, 20))), (Some(22), Some(true)));
/// ```
#[derive(Clone, Debug)]
pub struct Phases {
    range: Days,
    rhythms: Vec<Rhythm>,
    starts: Vec<Date>,
    nights: Series,
    /// How many of the range's nights have their phase from Oura.
    nights_from_oura: usize,
}

impl Phases {
    pub fn needs() -> Vec<Need> {
        [TEMPERATURE.needs(), vec![(Route::Tag, &[])]].concat()
    }

    /// The days that the phases of `range` rest on.
    pub fn reads(range: Days) -> Days {
        range
            .widened(LONGEST_CYCLE_DAYS, 0)
            .hull(Days::ending(range.last, WINDOW_DAYS + WITHHELD_DAYS))
    }

    pub fn new(records: &Records, range: Days) -> Self {
        let read = Self::reads(range);
        let temperature = TEMPERATURE.series(records, read);
        let mut rhythms = Rhythm::detect_over(&temperature, range.widened(0, -WITHHELD_DAYS));
        if let Some(latest) = rhythms.last_mut()
            && days_between(latest.days.last, range.last) <= LONGEST_CARRY_DAYS
        {
            latest.carry_forward(range.last);
        }
        let from_oura = Vec::from_iter(records.oura_phases.points(read));
        let mut phases = Self {
            range,
            rhythms,
            starts: period_starts(records, read),
            nights: Series::default(),
            nights_from_oura: records.oura_phases.points(range).count(),
        };
        // Of two values for one night, the later stays.
        phases.nights = [
            phases.by_calendar(),
            phases.by_temperature(),
            phases.since_the_last_start(),
            from_oura,
        ]
        .concat()
        .into_iter()
        .collect();
        phases
    }

    fn by_temperature(&self) -> Vec<(Date, f64)> {
        let nights = self.rhythms.iter().flat_map(|rhythm| {
            rhythm
                .days
                .iter()
                .map(|day| (day, rhythm.is_warm(day).into()))
        });
        nights.collect()
    }

    fn by_calendar(&self) -> Vec<(Date, f64)> {
        let plausible = Vec::from_iter(
            self.recorded_cycles()
                .filter(OneCycle::has_a_plausible_length),
        );
        let mut cycles = Vec::from_iter(plausible.iter().map(|cycle| cycle.days));
        // The cycle that is going on is taken to be as long as the others, and is not known once it
        // is overdue.
        if let Some((first, length)) = self.last_start().zip(OneCycle::median_length(&plausible)) {
            cycles.push(Days {
                first,
                last: shift(first, length.round() as i64 - 1),
            });
        }
        let of_cycle = |cycle: Days| {
            let warm = Days::ending(cycle.last, WARM_DAYS_BEFORE_A_PERIOD);
            cycle
                .iter()
                .map(move |day| (day, warm.contains(day).into()))
        };
        cycles
            .into_iter()
            .flat_map(of_cycle)
            .filter(|(day, _)| *day <= self.range.last)
            .collect()
    }

    /// A period that has just begun ends a warm phase which was only carried forward.
    fn since_the_last_start(&self) -> Vec<(Date, f64)> {
        let Some(first) = self.last_start() else {
            return Vec::new();
        };
        let is_recent = days_between(first, self.range.last) < SURELY_COOL_DAYS;
        Days {
            first,
            last: self.range.last,
        }
        .iter()
        .filter(|_| is_recent)
        .map(|day| (day, 0.0))
        .collect()
    }

    pub fn basis(&self) -> CycleBasis {
        let has_starts = self.starts.iter().any(|start| self.range.contains(*start))
            || self.day_of_cycle().is_some()
            || self.follow_oura();
        match (self.follow_temperature(), has_starts) {
            (true, true) => CycleBasis::Both,
            (true, false) => CycleBasis::Temperature,
            (false, true) => CycleBasis::PeriodStarts,
            (false, false) => CycleBasis::None,
        }
    }

    /// Whether any of the range's phases were read from the temperature, which is then warmer in
    /// one by construction.
    pub fn follow_temperature(&self) -> bool {
        self.rhythms
            .iter()
            .any(|rhythm| rhythm.days.overlap(self.range).count() > 0)
    }

    /// Whether any of the range's phases are Oura's own. Those rest on the temperature too.
    pub fn follow_oura(&self) -> bool {
        self.nights_from_oura > 0
    }

    /// Whether all of them are.
    pub fn are_all_ouras(&self) -> bool {
        self.follow_oura() && self.nights.points(self.range).count() == self.nights_from_oura
    }

    pub fn has_recorded_periods(&self) -> bool {
        !self.starts.is_empty()
    }

    /// 1 for a warm night and 0 for a cool one. It is missing where the phase is not known.
    pub fn nights(&self) -> &Series {
        &self.nights
    }

    pub fn is_warm(&self, day: Date) -> Option<bool> {
        Some(self.nights.get(day)? > 0.0)
    }

    /// Those within `days`, oldest first.
    pub fn warm_spells(&self, days: Days) -> Vec<Days> {
        Days::runs(
            self.nights
                .points(days)
                .filter(|(_, warm)| *warm > 0.0)
                .map(|(day, _)| day),
        )
    }

    pub fn last_start(&self) -> Option<Date> {
        self.starts.last().copied()
    }

    /// On the range's last day, counted from 1 on the day that the last recorded period began.
    pub fn day_of_cycle(&self) -> Option<i64> {
        let day = days_between(self.last_start()?, self.range.last) + 1;
        (day <= LONGEST_CYCLE_DAYS).then_some(day)
    }

    fn recorded_cycles(&self) -> impl Iterator<Item = OneCycle> {
        let between = self.starts.windows(2).map(|pair| Days {
            first: pair[0],
            last: shift(pair[1], -1),
        });
        between
            .filter(|days| days.count() <= LONGEST_CYCLE_DAYS)
            .map(|days| OneCycle {
                days,
                is_recorded: true,
            })
    }

    /// The recorded start that an `estimated` one stands for, or else the estimate.
    fn recorded_near(&self, estimated: Date) -> Date {
        let distance = |start: &Date| days_between(*start, estimated).abs();
        self.starts
            .iter()
            .copied()
            .min_by_key(distance)
            .filter(|start| distance(start) <= SAME_START_DAYS)
            .unwrap_or(estimated)
    }

    /// Those that ended within the range, oldest first. The temperature stands in where no periods
    /// were recorded.
    pub fn cycles(&self) -> Vec<OneCycle> {
        let mut cycles = Vec::from_iter(self.recorded_cycles());
        let settled = shift(self.range.last, -WITHHELD_DAYS);
        for pair in self
            .rhythms
            .iter()
            .flat_map(|rhythm| rhythm.warm.windows(2))
        {
            let next_start = self.recorded_near(shift(pair[1].last, 1));
            let days = Days {
                first: self.recorded_near(shift(pair[0].last, 1)),
                last: shift(next_start, -1),
            };
            let has_ended = pair[1].last < settled && pair[1].count() >= *WARM_DAYS.start() as i64;
            // A period that began within it ended it, whatever the temperature did.
            let holds_a_start = self
                .starts
                .iter()
                .any(|start| days.widened(-1, 0).contains(*start));
            let is_recorded = self
                .recorded_cycles()
                .any(|cycle| cycle.days.overlap(days).count() > 0);
            if has_ended && days.count() > 0 && !holds_a_start && !is_recorded {
                cycles.push(OneCycle {
                    days,
                    is_recorded: false,
                });
            }
        }
        cycles.retain(|cycle| self.range.contains(cycle.days.last));
        cycles.sort_by_key(|cycle| cycle.days.first);
        cycles
    }

    /// The nights whose phase was not just carried forward.
    pub(crate) fn settled(&self) -> Days {
        Days {
            last: shift(self.range.last, -WITHHELD_DAYS),
            ..Days::ALL
        }
    }
}
