//! Which of a day's sleep periods is the night, and which count as sleep at all.

use jiff::Timestamp;
use serde::Deserialize;

/// The fields of a `sleep` document that choosing among periods needs.
#[derive(Clone, Debug, Deserialize)]
pub struct SleepPeriod {
    #[serde(rename = "type")]
    pub kind: Option<String>,
    pub bedtime_start: Option<String>,
    pub bedtime_end: Option<String>,
    pub total_sleep_duration: Option<f64>,
    pub time_in_bed: Option<f64>,
}

impl SleepPeriod {
    pub const FIELDS: [&str; 5] = ["type", "bedtime_start", "bedtime_end", "total_sleep_duration", "time_in_bed"];

    /// From going to bed to getting up; nothing for an unfinished period.
    pub fn bedtimes(&self) -> Option<(Timestamp, Timestamp)> {
        Some((self.bedtime_start.as_ref()?.parse().ok()?, self.bedtime_end.as_ref()?.parse().ok()?))
    }

    /// Finished, and neither rejected nor deleted by the wearer. A Trends file can have a night with neither time.
    fn stands(&self) -> bool {
        (self.bedtime_end.is_some() || self.bedtime_start.is_none())
            && !matches!(self.kind.as_deref(), Some("rest" | "deleted"))
    }

    /// A night, a nap or a late nap.
    pub(crate) fn counts_as_sleep(&self) -> bool {
        self.is(&["long_sleep", "sleep", "late_nap"])
    }

    fn is(&self, kinds: &[&str]) -> bool {
        self.stands() && self.kind.as_deref().is_some_and(|kind| kinds.contains(&kind))
    }
}

/// The periods that Oura dates to one day, oldest first.
#[derive(Clone, Debug)]
pub struct SleepDay(pub Vec<SleepPeriod>);

impl SleepDay {
    /// The index of the main sleep: the longest `long_sleep`. Oura's `period` field does not identify it.
    pub fn main(&self) -> Option<usize> {
        self.longest(|period| period.is(&["long_sleep"]))
    }

    /// The index of the main sleep or, on a day without one, of the longest shorter sleep.
    pub fn main_or_longest(&self) -> Option<usize> {
        self.main().or_else(|| self.longest(SleepPeriod::stands))
    }

    /// Seconds asleep in nights and naps together; nothing if none was measured.
    pub fn total_seconds(&self) -> Option<f64> {
        self.0
            .iter()
            .filter(|period| period.counts_as_sleep())
            .filter_map(|period| period.total_sleep_duration)
            .reduce(|a, b| a + b)
    }

    fn longest(&self, eligible: impl Fn(&SleepPeriod) -> bool) -> Option<usize> {
        let length = |period: &SleepPeriod| {
            (period.total_sleep_duration.unwrap_or(0.0) as i64, period.time_in_bed.unwrap_or(0.0) as i64)
        };
        // Reversed so that the earlier of two equals wins.
        let periods = self.0.iter().enumerate().rev().filter(|(_, period)| eligible(period));
        periods.max_by_key(|(_, period)| length(period)).map(|(index, _)| index)
    }
}

/// Whether a number is a pulse. Oura writes 0, and sometimes 255, where it measured none.
pub fn measured_pulse(bpm: f64) -> bool {
    bpm > 0.0 && bpm < 255.0
}

#[cfg(test)]
mod tests {
    use super::*;

    fn check(periods: &[(Option<&str>, f64, bool)], main: Option<usize>, fallback: Option<usize>, total: Option<f64>) {
        let period = |(kind, seconds, finished): &(Option<&str>, f64, bool)| SleepPeriod {
            kind: kind.map(str::to_owned),
            bedtime_start: Some("2026-01-01T00:00:00Z".to_owned()),
            bedtime_end: finished.then(|| "2026-01-01T08:00:00Z".to_owned()),
            total_sleep_duration: Some(*seconds),
            time_in_bed: None,
        };
        let day = SleepDay(periods.iter().map(period).collect());
        assert_eq!((day.main(), day.main_or_longest(), day.total_seconds()), (main, fallback, total), "{periods:?}");
    }

    #[test]
    fn the_main_sleep_is_the_longest_finished_long_sleep() {
        let long = Some("long_sleep");
        check(&[], None, None, None);
        check(&[(long, 100.0, true), (long, 200.0, true), (long, 200.0, true)], Some(1), Some(1), Some(500.0));
        check(&[(Some("sleep"), 900.0, true), (long, 100.0, true)], Some(1), Some(1), Some(1000.0));
        check(&[(long, 900.0, false), (Some("late_nap"), 100.0, true)], None, Some(1), Some(100.0));
        check(&[(Some("rest"), 900.0, true), (Some("deleted"), 900.0, true)], None, None, None);
        check(&[(None, 900.0, true)], None, Some(0), None);
    }
}
