//! A metric's mean by week, month, year or weekday.

use std::collections::BTreeMap;

use jiff::civil::Date;

use crate::stats::mean;
use crate::{Days, Series, shift};

pub const WEEKDAYS: [&str; 7] = ["Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Grouping {
    Day,
    /// From Monday.
    Week,
    Month,
    Year,
    Weekday,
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
        let values: Vec<f64> = self.days.iter().filter_map(|day| series.get(*day)).collect();
        (mean(&values), values.len())
    }
}

impl Grouping {
    pub const ALL: [Self; 5] = [Self::Day, Self::Week, Self::Month, Self::Year, Self::Weekday];

    pub fn name(self) -> &'static str {
        match self {
            Self::Day => "day",
            Self::Week => "week",
            Self::Month => "month",
            Self::Year => "year",
            Self::Weekday => "weekday",
        }
    }

    /// Every period that `range` touches, in order, whether or not it has data.
    pub fn groups(self, range: Days) -> Vec<Group> {
        let mut groups: BTreeMap<(usize, String), Vec<Date>> = BTreeMap::new();
        range.iter().for_each(|day| groups.entry(self.place(day)).or_default().push(day));
        groups.into_iter().map(|((_, label), days)| Group { label, days }).collect()
    }

    /// Whether `range` begins or ends in the middle of a period.
    pub fn cuts(self, range: Days) -> [bool; 2] {
        [(range.first, -1), (range.last, 1)].map(|(end, outwards)| self.place(end) == self.place(shift(end, outwards)))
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
        }
    }
}

/// A part of the year, taken together across years.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum TimeOfYear {
    /// Named by its months, since winter in one hemisphere is summer in the other.
    Season,
    Month,
}

impl TimeOfYear {
    pub fn name(self) -> &'static str {
        match self {
            Self::Season => "season",
            Self::Month => "month_of_year",
        }
    }

    /// Those that `range` touches, in the order of the year.
    pub fn groups(self, range: Days) -> Vec<Group> {
        let mut groups: BTreeMap<usize, Group> = BTreeMap::new();
        for day in range.iter() {
            let month = day.month() as usize;
            let place = if self == Self::Season { month % 12 / 3 } else { month };
            let label = || match self {
                Self::Season => ["Dec-Feb", "Mar-May", "Jun-Aug", "Sep-Nov"][place].to_owned(),
                Self::Month => day.strftime("%B").to_string(),
            };
            groups.entry(place).or_insert_with(|| Group { label: label(), days: Vec::new() }).days.push(day);
        }
        groups.into_values().collect()
    }
}
