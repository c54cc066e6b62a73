//! A metric's mean by week, month or year, or by a weekday, season or month that is pooled over the
//! range.

use std::collections::BTreeMap;

use jiff::civil::Date;
use oura_core::{Days, shift};

use crate::Series;
use crate::stats::mean;

pub const WEEKDAYS: [&str; 7] = [
    "Monday",
    "Tuesday",
    "Wednesday",
    "Thursday",
    "Friday",
    "Saturday",
    "Sunday",
];
const SEASONS: [&str; 4] = ["Dec-Feb", "Mar-May", "Jun-Aug", "Sep-Nov"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Grouping {
    Day,
    /// From Monday.
    Week,
    Month,
    Year,
    Weekday,
    /// Named by its months, since winter in one hemisphere is summer in the other.
    Season,
    MonthOfYear,
}

/// The days of a range that fall in one period.
#[derive(Clone, Debug)]
pub struct Group {
    /// A week goes by the date of its Monday.
    pub label: String,
    pub days: Vec<Date>,
}

impl Group {
    /// The mean, and how many days it is the mean of.
    pub fn mean(&self, series: &Series) -> (Option<f64>, usize) {
        let values: Vec<f64> = self
            .days
            .iter()
            .filter_map(|day| series.get(*day))
            .collect();
        (mean(&values), values.len())
    }
}

impl Grouping {
    pub const ALL: [Self; 7] = [
        Self::Day,
        Self::Week,
        Self::Month,
        Self::Year,
        Self::Weekday,
        Self::Season,
        Self::MonthOfYear,
    ];

    pub fn name(self) -> &'static str {
        match self {
            Self::Day => "day",
            Self::Week => "week",
            Self::Month => "month",
            Self::Year => "year",
            Self::Weekday => "weekday",
            Self::Season => "season",
            Self::MonthOfYear => "month_of_year",
        }
    }

    /// Whether a group takes days from all over the range.
    pub fn is_pooled(self) -> bool {
        matches!(self, Self::Weekday | Self::Season | Self::MonthOfYear)
    }

    /// Every period that `range` touches, in order, whether or not it has data.
    pub fn groups(self, range: Days) -> Vec<Group> {
        let mut groups: BTreeMap<(usize, String), Vec<Date>> = BTreeMap::new();
        range
            .iter()
            .for_each(|day| groups.entry(self.place(day)).or_default().push(day));
        groups
            .into_iter()
            .map(|((_, label), days)| Group { label, days })
            .collect()
    }

    /// Whether `range` begins or ends in the middle of a period.
    pub fn cuts(self, range: Days) -> [bool; 2] {
        [(range.first, -1), (range.last, 1)]
            .map(|(end, outwards)| self.place(end) == self.place(shift(end, outwards)))
    }

    /// A rank, for labels that do not sort by themselves, and the label.
    fn place(self, day: Date) -> (usize, String) {
        let weekday = day.weekday().to_monday_zero_offset();
        match self {
            Self::Day => (0, day.to_string()),
            Self::Week => (0, shift(day, (-weekday).into()).to_string()),
            Self::Month => (0, day.strftime("%Y-%m").to_string()),
            Self::Year => (0, day.year().to_string()),
            Self::Weekday => (weekday as usize, WEEKDAYS[weekday as usize].to_owned()),
            Self::Season => {
                let season = day.month() as usize % 12 / 3;
                (season, SEASONS[season].to_owned())
            }
            Self::MonthOfYear => (day.month() as usize, day.strftime("%B").to_string()),
        }
    }
}
