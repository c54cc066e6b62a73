//! Dates and periods as a person says them on one day.

use jiff::civil::Date;
use oura_core::phrases::some_of;
use oura_core::{Days, days_between};

use crate::prose::so_many;

/// A date within so many days of today needs no year.
const NEAR_DAYS: i64 = 180;

#[derive(Clone, Copy, Debug)]
pub struct Calendar {
    today: Date,
    is_spoken: bool,
    has_every_year: bool,
}

impl Calendar {
    pub fn new(today: Date) -> Self {
        Self {
            today,
            is_spoken: true,
            has_every_year: false,
        }
    }

    /// For the notes of a list, whose dates are to match those of its rows.
    pub fn iso(today: Date) -> Self {
        Self {
            today,
            is_spoken: false,
            has_every_year: true,
        }
    }

    /// For a sentence with several dates. One without its year would be read as in that of another.
    pub(crate) fn for_all(self, days: impl IntoIterator<Item = Date>) -> Self {
        let has_every_year = days.into_iter().any(|day| !self.is_near(day));
        Self {
            has_every_year,
            ..self
        }
    }

    pub fn today(self) -> Date {
        self.today
    }

    /// "8 April", with its year unless it is near today.
    pub fn date(self, day: Date) -> String {
        if self.is_spoken {
            format!("{} {}", day.day(), self.month(day))
        } else {
            day.to_string()
        }
    }

    /// "April", "April 2025"
    pub fn month(self, day: Date) -> String {
        day.strftime(if self.is_near(day) { "%B" } else { "%B %Y" })
            .to_string()
    }

    fn is_near(self, day: Date) -> bool {
        !self.has_every_year && days_between(day, self.today).abs() <= NEAR_DAYS
    }

    /// "8 to 15 February", "8 April to 7 May 2025"
    pub fn span(self, days: Days) -> String {
        let Days { first, last } = days;
        if !self.is_spoken {
            days.to_string()
        } else if first == last {
            self.date(last)
        } else if first.year() != last.year() && !self.is_near(first) {
            format!(
                "{} to {}",
                first.strftime("%-d %B %Y"),
                last.strftime("%-d %B %Y")
            )
        } else if first.month() != last.month() {
            format!("{} to {}", first.strftime("%-d %B"), self.date(last))
        } else {
            format!("{} to {}", first.day(), self.date(last))
        }
    }

    /// Up to three runs of them.
    pub fn dates(self, days: impl IntoIterator<Item = Date>) -> String {
        some_of(Days::runs(days).into_iter().map(|run| self.span(run)), 3)
    }

    /// "today", "on 8 April"
    pub fn on(self, day: Date) -> String {
        match days_between(day, self.today) {
            0 => "today".to_owned(),
            1 => "yesterday".to_owned(),
            _ => format!("on {}", self.date(day)),
        }
    }

    /// Of the night that ended on `day`: "last night", "in the night to 8 April".
    pub fn night(self, day: Date) -> String {
        if day == self.today {
            "last night".to_owned()
        } else {
            format!("in the night to {}", self.date(day))
        }
    }

    /// "May", "the last two weeks", "the year to 15 June 2025", "8 to 19 February"
    pub fn period(self, days: Days) -> String {
        self.named_period(days).unwrap_or_else(|| self.span(days))
    }

    /// "in May", "since 3 March", "between 8 January and 19 June"
    pub fn during(self, days: Days) -> String {
        match self.named_period(days) {
            Some(name) => format!("in {name}"),
            None if days.count() == 1 => self.on(days.last),
            None if self.is_present(days) => format!("since {}", self.date(days.first)),
            None => format!("between {}", self.span(days).replace(" to ", " and ")),
        }
    }

    pub(crate) fn is_present(self, days: Days) -> bool {
        (0..=1).contains(&days_between(days.last, self.today))
    }

    fn named_period(self, days: Days) -> Option<String> {
        let Days { first, last } = days;
        if first == first.first_of_year() && last == first.last_of_year() {
            return Some(first.year().to_string());
        } else if first == first.first_of_month() && last == first.last_of_month() {
            return Some(self.month(first));
        }
        let length = exact_length(days.count())?;
        Some(if self.is_present(days) {
            format!("the last {length}")
        } else {
            format!("the {length} to {}", self.date(last))
        })
    }
}

/// "week", "ten days", "three months". Nothing for one day, or for a long time that is not round.
pub(crate) fn exact_length(days: i64) -> Option<String> {
    let years = (days as f64 / 365.25).round();
    let months = (days as f64 / 30.44).round();
    let (count, unit) = match days {
        ..=1 => return None,
        7 | 14 | 21 | 28 | 42 | 56 | 84 => (days / 7, "week"),
        _ if years >= 1.0 && (days as f64 - 365.25 * years).abs() <= 2.0 => (years as i64, "year"),
        30.. if months < 24.0 && (days as f64 - 30.44 * months).abs() <= 1.8 => {
            (months as i64, "month")
        }
        _ if days <= 120 => (days, "day"),
        _ => return None,
    };
    Some(if count == 1 {
        unit.to_owned()
    } else {
        so_many(count as usize, unit)
    })
}

/// "ten days", "five weeks", "a year". It never says more than there were, but for a few days.
pub(crate) fn rough_length(days: i64) -> String {
    match days {
        ..14 => so_many(days as usize, "day"),
        14..75 => so_many((days as f64 / 7.0).round() as usize, "week"),
        350..420 => "a year".to_owned(),
        75..700 => so_many((days as f64 / 30.44 + 0.2) as usize, "month"),
        _ => so_many((days as f64 / 365.25 + 0.1) as usize, "year"),
    }
}

/// What a period of that length is called.
pub(crate) fn period_noun(days: Days) -> &'static str {
    match days.count() {
        1 => "day",
        7..=8 => "week",
        14..=15 => "fortnight",
        28..=32 => "month",
        89..=93 => "quarter",
        365..=367 => "year",
        _ => "period",
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_period_that_is_not_the_present_names_its_date() {
        let calendar = Calendar::new("2026-06-15".parse().unwrap());
        for (first, last, expected) in [
            ("2026-06-02", "2026-06-15", "in the last two weeks"),
            ("2023-06-15", "2026-06-15", "in the last three years"),
            ("2026-01-10", "2026-06-15", "since 10 January"),
            ("2026-05-01", "2026-05-31", "in May"),
            ("2025-05-01", "2025-05-31", "in May 2025"),
            ("2025-01-01", "2025-12-31", "in 2025"),
            ("2025-05-17", "2025-06-15", "in the month to 15 June 2025"),
            (
                "2024-11-20",
                "2025-06-01",
                "between 20 November 2024 and 1 June 2025",
            ),
            ("2026-06-14", "2026-06-14", "yesterday"),
        ] {
            let days = Days {
                first: first.parse().unwrap(),
                last: last.parse().unwrap(),
            };
            assert_eq!(calendar.during(days), expected);
        }
    }
}
