//! A day's sleep periods, and which of them count as sleep at all. `sleep_account` adds them up and finds the night.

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
    pub(crate) fn stands(&self) -> bool {
        (self.bedtime_end.is_some() || self.bedtime_start.is_none())
            && !matches!(self.kind.as_deref(), Some("rest" | "deleted"))
    }

    /// A night, a nap or a late nap.
    pub(crate) fn counts_as_sleep(&self) -> bool {
        self.is(&["long_sleep", "sleep", "late_nap"])
    }

    pub fn is_long_sleep(&self) -> bool {
        self.is(&["long_sleep"])
    }

    /// The seconds asleep and, to tell equals apart, in bed.
    pub(crate) fn length(&self) -> (i64, i64) {
        (self.total_sleep_duration.unwrap_or(0.0) as i64, self.time_in_bed.unwrap_or(0.0) as i64)
    }

    fn is(&self, kinds: &[&str]) -> bool {
        self.stands() && self.kind.as_deref().is_some_and(|kind| kinds.contains(&kind))
    }
}

/// The periods that Oura dates to one day, and those of the days on either side, which can overlap them. Each list is
/// oldest first.
#[derive(Clone, Debug, Default)]
pub struct SleepDay {
    pub before: Vec<SleepPeriod>,
    pub periods: Vec<SleepPeriod>,
    pub after: Vec<SleepPeriod>,
}

/// Whether a number is a pulse. Oura writes 0, and sometimes 255, where it measured none.
pub fn measured_pulse(bpm: f64) -> bool {
    bpm > 0.0 && bpm < 255.0
}

#[cfg(test)]
mod tests {
    use super::*;

    fn check(periods: &[(Option<&str>, f64, bool)], main: Option<usize>, fallback: Option<usize>, total: Option<f64>) {
        let period = |(hour, (kind, seconds, finished)): (usize, &(Option<&str>, f64, bool))| SleepPeriod {
            kind: kind.map(str::to_owned),
            bedtime_start: Some(format!("2026-01-01T0{hour}:00:00Z")),
            bedtime_end: finished.then(|| format!("2026-01-01T0{hour}:30:00Z")),
            total_sleep_duration: Some(*seconds),
            time_in_bed: None,
        };
        let day = SleepDay { periods: periods.iter().enumerate().map(period).collect(), ..SleepDay::default() };
        let account = crate::SleepAccount::new(&day);
        let found = (account.main, account.main_or_longest, account.total_seconds);
        assert_eq!(found, (main, fallback, total), "{periods:?}");
    }

    #[test]
    fn the_main_sleep_is_the_longest_part_of_the_night() {
        let long = Some("long_sleep");
        check(&[], None, None, None);
        check(&[(long, 100.0, true), (long, 200.0, true), (long, 200.0, true)], Some(1), Some(1), Some(500.0));
        check(&[(Some("sleep"), 900.0, true), (long, 100.0, true)], Some(1), Some(1), Some(1000.0));
        check(&[(long, 900.0, false), (Some("late_nap"), 100.0, true)], None, Some(1), Some(100.0));
        check(&[(Some("rest"), 900.0, true), (Some("deleted"), 900.0, true)], None, None, None);
        check(&[(None, 900.0, true)], None, Some(0), None);
    }
}
