//! The nights that a tag bears on.

use oura_core::{Days, Moment, SLEEP_DAY_HOUR, shift};

use crate::Records;
use crate::records::Tag;

impl Tag {
    /// The dates of its nights, whether or not they were recorded: a tag is never moved to a later
    /// one. `usual_waking`, in hours, stands in for the end of a night that was not.
    pub fn nights(&self, records: &Records, usual_waking: f64) -> Days {
        let midnight_of = |moment: Moment| moment.midnight_of(records.offset_at(moment));
        // A tag for whole days has no times.
        let start = self.start.filter(|start| midnight_of(*start).is_none());
        let end = self
            .end
            .filter(|end| start.is_some() || midnight_of(*end).is_none());
        let end_day = self
            .end_day
            .or(self.end.map(|end| end.local().date()))
            .max(self.end.and_then(midnight_of));
        let start_day = self
            .start
            .and_then(midnight_of)
            .map_or(self.start_day, |day| day.max(self.start_day));
        let first = start.map_or(shift(start_day, 1), |start| {
            let day = start.local().date();
            let before_waking = match records.night(day).and_then(|night| night.bedtime_end) {
                Some(waking) => start.instant < waking.instant,
                None => start.hours_from(day) < usual_waking,
            };
            shift(day, (!before_waking).into())
        });
        let last = match (end.map(Moment::local), end_day) {
            (Some(end), _) => shift(end.date(), (end.hour() >= SLEEP_DAY_HOUR).into()),
            (None, Some(day)) if day > start_day => shift(day, 1),
            (None, _) => first,
        };
        Days {
            first,
            last: last.max(first),
        }
    }
}

#[cfg(test)]
mod tests {
    use jiff::civil::date;
    use serde_json::json;

    use super::*;
    use crate::Route;

    /// In March 2026, with one night recorded: until 09:00 on the 10th.
    fn check(start: &str, end: Option<&str>, first: i8, last: i8) {
        let mut records = Records::new(date(2026, 4, 1).at(0, 0, 0, 0));
        let night = json!({"type": "long_sleep", "bedtime_end": "2026-03-10T09:00:00-08:00"});
        records
            .add(Route::Sleep, date(2026, 3, 10), &night.to_string())
            .unwrap();
        let stamp = |time: &str| format!("2026-03-{time}:00-08:00");
        let document =
            json!({"comment": "x", "start_time": stamp(start), "end_time": end.map(stamp)});
        let tag = Tag::new(
            stamp(start)[..10].parse().unwrap(),
            serde_json::from_value(document).unwrap(),
        )
        .unwrap();
        assert_eq!(
            tag.nights(&records, 7.0),
            Days {
                first: date(2026, 3, first),
                last: date(2026, 3, last)
            },
            "{start}"
        );
    }

    #[test]
    fn a_tag_goes_with_the_night_that_it_falls_in_or_precedes() {
        check("09T20:00", None, 10, 10);
        check("10T00:40", None, 10, 10);
        check("10T08:30", None, 10, 10);
        check("10T09:30", None, 11, 11);
        check("10T00:00", None, 11, 11);
        // Nights that the ring missed.
        check("12T00:40", None, 12, 12);
        check("12T08:30", None, 13, 13);
    }

    #[test]
    fn a_span_covers_each_of_its_nights() {
        check("10T00:00", Some("12T00:00"), 11, 13);
        check("10T00:00", Some("10T00:00"), 11, 11);
        check("10T00:00", Some("12T21:00"), 11, 13);
        check("09T22:00", Some("10T09:30"), 10, 10);
        check("09T20:00", Some("10T00:00"), 10, 10);
        check("10T12:00", Some("10T13:00"), 11, 11);
    }
}
